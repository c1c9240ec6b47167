"""Offers as a seat is shown them: plain data, with the rules already asked."""

import zlib
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Offer
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.figures import Odds
from rokumen.kernel.text import Words
from rokumen.table.perspective import Perspective
from rokumen.web.kept import fingerprint


class Face(Struct, frozen=True):
    """An offer as a button. One tap sends it, unless it ``asks`` for values or the GM's leave."""

    command: Any
    icon: str
    label: Words
    group: Words
    note: Words
    odds: Odds | None = None
    asks: bool = False
    refused: bool = False
    blocked: bool = False


class Form(Struct, frozen=True):
    """A command with its fields laid open, as a prompt or in a dialog."""

    title: Words
    command: Any
    fields: Fields
    note: Words = ""
    odds: Odds | None = None
    counts: dict[str, dict[int, Odds | None]] = {}
    """For each field that picks dice, the odds of every count. They take the place of ``odds``."""
    objection: Words = ""
    """Why the rules forbid it. Sending the form waives that."""

    @property
    def id(self) -> str:
        return form_id(self.command, self.fields)


def form_id(command: Any, fields: Fields) -> str:
    """Stays the same while the question does, so that an update keeps what was chosen."""
    question = replace(command, **dict.fromkeys(fields))
    return f"form-{zlib.crc32(fingerprint((question, fields))):x}"


def face(table: Perspective, offer: Offer) -> Face:
    command, game = offer.command, offer.game
    named = (command, command.picture(game), command.label(game), command.heading(game))
    if offer.refusal:
        may_waive = offer.waivable and table.gm
        return Face(*named, offer.refusal.reason, None, may_waive, True, not may_waive)
    note = command.note(game, table.seat)
    if command.always_asks or offer.fields:
        return Face(*named, note, asks=True)
    return Face(*named, note, table.odds(command))


def form(table: Perspective, offer: Offer, mistake: Words = "") -> Form:
    """With a ``mistake`` in its values, it says that instead of what they come to."""
    command, fields = offer.command, offer.fields
    counts = {
        name: {
            count: table.odds(replace(command, **{name: count}))
            for count in range(field.low, field.high + 1)
        }
        for name, field in fields.items()
        if isinstance(field, Range) and field.dice
    }
    note = mistake or command.note(offer.game, table.seat)
    odds = None if mistake or counts else table.odds(command)
    objection = offer.refusal.reason if offer.refusal else ""
    return Form(offer.label, command, fields, note, odds, counts, objection)
