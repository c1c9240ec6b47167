"""Bringing characters into a room."""

from collections.abc import Sequence

from msgspec.structs import replace

from rokumen.exchange.arrival import Arrival
from rokumen.exchange.characters import Character
from rokumen.kernel.common import Admit
from rokumen.kernel.seat import GM, Id
from rokumen.packs.shapes import as_data
from rokumen.table.commands.base import MAX_TEXT, PLAYERS, only_watching
from rokumen.table.commands.pieces import AddPiece
from rokumen.table.commands.stage import WriteNotes
from rokumen.table.draft import Draft
from rokumen.table.records import Mark, SeatId
from rokumen.table.room import Room


async def bring(room: Room, seat: SeatId, arrivals: Sequence[Arrival]) -> None:
    """Give a seat all of these or none, as one action that one undo takes back."""

    async def edit(draft: Draft) -> None:
        if draft.sender.role not in PLAYERS:
            raise only_watching()
        before: Mark | None = None
        for arrival in arrivals:
            guest = arrival.guest
            if isinstance(guest, Character):
                who = _admit(draft, guest)
            else:
                await AddPiece(guest).run(draft)
                who = draft.reply["who"]
            before = before or draft.head.last_action
            draft.sender = draft.member(seat)  # Who now controls the newcomer.
            if isinstance(guest, Character) and (command := guest.catching_up(draft.game(), who)):
                draft.play(command)
            if arrival.notes or arrival.palette:
                palette, notes = arrival.palette[:MAX_TEXT], arrival.notes[:MAX_TEXT]
                await WriteNotes(who, palette, notes).run(draft)
        if before:
            draft.head = replace(draft.head, last_choice=before, last_action=before)

    await room.change(edit, seat)


def _admit(draft: Draft, character: Character) -> Id:
    present = {token.id for token in draft.game().roster(GM)}
    draft.play(Admit(as_data(character.sheet)))
    return next(token.id for token in draft.game().roster(GM) if token.id not in present)
