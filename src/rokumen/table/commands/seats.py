"""Seats, their characters, and who gets in."""

from typing import Annotated, ClassVar, Final

from msgspec import Meta
from msgspec.structs import asdict

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import ONLOOKER, Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.table.commands.base import EVERYONE, PLAYERS, Key, TableCommand, tidy_name
from rokumen.table.draft import Draft
from rokumen.table.records import COLOURS, STANDARD_TABS, Member, Role, digest, new_secret

_ = phrasebook(__name__)

MAX_TABS: Final = 8


def _playable(draft: Draft, who: Id, *sides: Side) -> Text:
    if who in draft.head.pieces:
        return draft.head.pieces[who].name
    token = draft.game().token(who, ONLOOKER)
    if token.side not in sides:
        raise Refusal("not_playable", _("A player cannot take {who}.", who=token.name))
    return token.name


def _guest(draft: Draft, seat: str) -> Member:
    member = draft.member(seat)
    if member.role is Role.GM:
        raise Refusal("gm_seat", _("That cannot be done to the GM's seat."))
    return member


class TakeCharacter(TableCommand, frozen=True):
    """Play a member of the party whom nobody plays."""

    roles: ClassVar[frozenset[Role]] = PLAYERS

    who: Key

    async def run(self, draft: Draft) -> None:
        name = _playable(draft, self.who, Side.PC)
        if any(self.who in member.characters for member in draft.setup.members.values()):
            raise Refusal("taken", _("Someone already plays {who}.", who=name))
        draft.assign(self.who, draft.sender.id)
        draft.announce(_("{name} plays {who}.", name=draft.sender.name, who=name))


class AssignCharacter(TableCommand, frozen=True):
    """Hand a PC or an ally to a seat, or back to the GM."""

    who: Key
    seat: Key

    async def run(self, draft: Draft) -> None:
        name, member = _playable(draft, self.who, Side.PC, Side.ALLY), draft.member(self.seat)
        if member.role is Role.SPECTATOR:
            draft.update_member(member.id, role=Role.PLAYER)
        draft.assign(self.who, member.id)
        draft.announce(_("{name} plays {who}.", name=member.name, who=name))


class SetProfile(TableCommand, frozen=True):
    """Change one's own name and its colour."""

    roles: ClassVar[frozenset[Role]] = EVERYONE

    name: str
    colour: Annotated[int, Meta(ge=0, lt=COLOURS)]

    async def run(self, draft: Draft) -> None:
        old, new = draft.sender.name, tidy_name(self.name)
        draft.update_member(draft.sender.id, name=new, colour=self.colour)
        if new != old:
            draft.announce(_("{old} is now called {new}.", old=old, new=new))


class RemoveSeat(TableCommand, frozen=True):
    seat: Key

    async def run(self, draft: Draft) -> None:
        gone, setup = _guest(draft, self.seat), draft.setup
        draft.update(
            members={seat: member for seat, member in setup.members.items() if member is not gone},
            claims=tuple(claim for claim in setup.claims if claim.seat != gone.id),
        )
        draft.announce(_("{name} leaves the table.", name=gone.name))


class ReissueSeat(TableCommand, frozen=True):
    """Hand a seat to a new device. The reply holds its token; older ones stop working."""

    seat: Key

    async def run(self, draft: Draft) -> None:
        draft.reply["token"] = token = new_secret()
        draft.update_member(_guest(draft, self.seat).id, token_digests=(digest(token),))


class AnswerClaim(TableCommand, frozen=True):
    """Let a new device have an old seat, or not."""

    seat: Key
    code: Key
    approve: bool

    async def run(self, draft: Draft) -> None:
        claims = draft.setup.claims
        asked = next((c for c in claims if (c.seat, c.code) == (self.seat, self.code)), None)
        if not asked:
            raise Refusal("no_such_claim", _("That request has been withdrawn."))
        draft.update(claims=tuple(claim for claim in claims if claim is not asked))
        if self.approve:
            draft.update_member(asked.seat, token_digests=(asked.token_digest,))


class ReplaceInvite(TableCommand, frozen=True):
    async def run(self, draft: Draft) -> None:
        draft.update(invite=new_secret(), claims=())


class SetRoom(TableCommand, frozen=True):
    """Change the room's options. Whatever is left out stays as it is."""

    name: str | None = None
    locked: bool | None = None
    real_dice: bool | None = None
    odds: bool | None = None

    async def run(self, draft: Draft) -> None:
        changes = {key: value for key, value in asdict(self).items() if value is not None}
        if self.name is not None:
            changes["name"] = tidy_name(self.name)
        draft.update(**changes)


class AddTab(TableCommand, frozen=True):
    name: str

    async def run(self, draft: Draft) -> None:
        name, tabs = tidy_name(self.name), draft.setup.tabs
        if len(tabs) >= MAX_TABS:
            raise Refusal("too_many_tabs", _("A room has at most {n} tabs of its own.", n=MAX_TABS))
        if name not in STANDARD_TABS + tabs:
            draft.update(tabs=(*tabs, name))


class RemoveTab(TableCommand, frozen=True):
    """Its lines stay in the log, and are shown with the main tab's."""

    name: str

    async def run(self, draft: Draft) -> None:
        draft.update(tabs=tuple(tab for tab in draft.setup.tabs if tab != self.name))
