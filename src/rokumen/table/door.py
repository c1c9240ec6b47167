"""Getting a seat with an invite."""

import secrets
from typing import Final

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.table.commands.base import tidy_name
from rokumen.table.draft import Draft
from rokumen.table.records import (
    COLOURS,
    GM_SEAT,
    Claim,
    Member,
    Role,
    SeatId,
    Setup,
    digest,
    new_secret,
)
from rokumen.table.room import Room

_ = phrasebook(__name__)

MAX_SEATS: Final = 32
GM_DEVICES: Final = 16


def check_invite(setup: Setup, invite: str) -> None:
    if not secrets.compare_digest(digest(invite), digest(setup.invite)):
        raise Refusal("bad_invite", _("That invite is not valid. Ask the GM for a new one."))


async def join(room: Room, invite: str, name: str, *, spectator: bool = False) -> str:
    """Take a new seat, and get its token."""
    token = new_secret()

    async def edit(draft: Draft) -> None:
        members = draft.setup.members
        check_invite(draft.setup, invite)
        if draft.setup.locked:
            raise Refusal("room_locked", _("The GM has locked this room."))
        if len(members) >= MAX_SEATS:
            raise Refusal("room_full", _("A room has at most {n} seats.", n=MAX_SEATS))
        role = Role.SPECTATOR if spectator else Role.PLAYER
        colour = len(members) % COLOURS
        member = Member(secrets.token_hex(4), tidy_name(name), role, colour, (), (digest(token),))
        draft.update(members=members | {member.id: member})
        draft.announce(_("{name} sits down.", name=member.name))

    await room.change(edit)
    return token


async def claim(room: Room, invite: str, seat: SeatId) -> str:
    """Ask for an old seat. The token starts to work when the GM agrees."""
    token = new_secret()

    async def edit(draft: Draft) -> None:
        check_invite(draft.setup, invite)
        if draft.member(seat).role is Role.GM:
            raise Refusal("gm_only", _("The GM's seat needs the host key."))
        others = [claim for claim in draft.setup.claims if claim.seat != seat]
        asked = Claim(f"{secrets.randbelow(10_000):04}", seat, digest(token))
        draft.update(claims=(*others, asked))

    await room.change(edit)
    return token


async def gm_token(room: Room) -> str:
    """Another token for the GM's seat, for someone who has shown the host key."""
    token = new_secret()

    async def edit(draft: Draft) -> None:
        digests = (*draft.sender.token_digests, digest(token))
        draft.update_member(GM_SEAT, token_digests=digests[-GM_DEVICES:])

    await room.change(edit)
    return token
