"""Plain tokens: characters from other games, which bring their counters but no rules."""

from collections.abc import Mapping
from typing import ClassVar, Final

import msgspec
from msgspec.structs import replace

from rokumen.kernel.events import Event
from rokumen.kernel.fields import Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Kind, Number
from rokumen.kernel.seat import Id
from rokumen.kernel.text import fresh_id, phrasebook
from rokumen.table.commands.base import (
    MAX_TEXT,
    PLAYERS,
    Key,
    TableCommand,
    own_character,
    tidy_name,
)
from rokumen.table.draft import Draft
from rokumen.table.records import Piece, Role

_ = phrasebook(__name__)

LARGEST: Final = 999_999_999


def piece_numbers(piece: Piece) -> list[Number]:
    return [
        Number(str(place), c.label, c.value, Kind.RESOURCE, -LARGEST, c.maximum or LARGEST)
        for place, c in enumerate(piece.counters)
    ]


def set_counters(draft: Draft, command: TableCommand, who: Id, values: Mapping[str, int]) -> None:
    piece = draft.head.pieces[who]
    numbers = piece_numbers(piece)
    counters = tuple(
        replace(counter, value=values.get(number.key, number.value))
        for counter, number in zip(piece.counters, numbers, strict=True)
    )
    told = [n.change(piece.name, values[n.key]) for n in numbers if n.key in values]
    events = [Event(change, tone="override") for change in told]
    pieces = draft.head.pieces | {who: replace(piece, counters=counters)}
    draft.revise(command, told[0], events, pieces=pieces)


class AddPiece(TableCommand, frozen=True):
    """Put a plain token on the table. The reply holds its id as ``who``."""

    roles: ClassVar[frozenset[Role]] = PLAYERS

    piece: Piece

    async def run(self, draft: Draft) -> None:
        pieces, piece = draft.head.pieces, replace(self.piece, name=tidy_name(self.piece.name))
        draft.game().room_for(len(pieces) + 1)
        if len(msgspec.json.encode(piece)) > MAX_TEXT:
            raise Refusal("too_large", _("That token has too many counters."))
        for counter in piece.counters:
            Range(counter.label, -LARGEST, LARGEST).check(counter.value)
            Range(counter.label, -LARGEST, LARGEST).check(counter.maximum or 0)
        draft.reply["who"] = who = fresh_id("@piece", pieces)
        draft.welcome(who, draft.sender.id)
        told = _("{who} joins as a plain token.", who=piece.name)
        draft.revise(self, told, [Event(told)], pieces=pieces | {who: piece})


class RemovePiece(TableCommand, frozen=True):
    roles: ClassVar[frozenset[Role]] = PLAYERS

    who: Key

    async def run(self, draft: Draft) -> None:
        told = _("{who} leaves play.", who=own_character(draft, self.who))
        if self.who not in draft.head.pieces:
            raise Refusal("no_such_character", _("That is not a plain token."))
        pieces = {who: piece for who, piece in draft.head.pieces.items() if who != self.who}
        draft.revise(self, told, [Event(told)], pieces=pieces)
