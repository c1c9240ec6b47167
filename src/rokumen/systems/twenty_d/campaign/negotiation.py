"""Negotiation (交渉): no roll, only a price in friendship."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Allocation, Choice, Fields, Option, Picks, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import Character, Tie
from rokumen.systems.twenty_d.combat.fights import leave
from rokumen.systems.twenty_d.offers import IDLE, Answer, Order, Play
from rokumen.systems.twenty_d.tables import Column, by_relationship, cells, negotiation_cost
from rokumen.systems.twenty_d.terms import Relationship

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class Bargain(Frame["TwentyD"], frozen=True):
    """The price is on the table, where the GM can still change it."""

    who: Id
    npc: Id
    request: str
    cost: int

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return (self.who,)

    def own(self, game: TwentyD) -> int:
        return max(0, friendship.points(game.character(self.npc), self.who))

    def loans(self, game: TwentyD) -> dict[Id, int]:
        """A point for each pass, and nobody below 0 (20D-PAS-02, ruling R24)."""
        npc, passes = game.character(self.npc), game.character(self.who).passes
        most = {giver: min(held, friendship.points(npc, giver)) for giver, held in passes.items()}
        return {giver: points for giver, points in most.items() if points > 0}


def _modifier(divisor: int, addend: int) -> str:
    return (f"÷{divisor}" if divisor > 1 else "") + (f"{addend:+}" if addend else "")


class Negotiate(Play, frozen=True):
    """Barred with an enemy, or at 0 friendship or less (20D-FRN-03 and 05)."""

    during: ClassVar[type] = IDLE
    icon: ClassVar[str] = "conversation"

    npc: Id = ""
    request: str = ""
    circumstances: tuple[str, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        first = next(iter(game.pack.requests))
        return [cls(who, npc.id, first) for npc in cls(who)._willing(game)[:1]]

    def _willing(self, game: TwentyD) -> list[Character]:
        who = game.character(self.who)
        if who.side is not Side.PC or who.fate:
            return []
        known = [npc for npc in game.npcs if friendship.approachable(npc, who.id)]
        return [npc for npc in known if friendship.points(npc, who.id) > 0]

    def pertinent(self, game: TwentyD) -> bool:
        return bool(self._willing(game))

    def label(self, game: TwentyD) -> Words:
        return _("Negotiate")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        cost = negotiation_cost(game, self.request, self.circumstances)
        return _("Costs {n} friendship.", n=cost)

    def fields(self, game: TwentyD) -> Fields:
        npcs = tuple(
            Option(npc.id, npc.name, _("friendship {n}", n=friendship.points(npc, self.who)))
            for npc in self._willing(game)
        )
        requests = tuple(Option(c.row, c.label, str(c.value)) for c in cells(game, Column.COST))
        fitting = tuple(
            Option(adds.row, adds.label, _modifier(divides.value, adds.value))
            for divides, adds in zip(
                cells(game, Column.DIVIDE), cells(game, Column.ADD), strict=True
            )
        )
        return {
            "npc": Choice(_("Whom"), npcs),
            "request": Choice(_("Request"), requests),
            "circumstances": Picks(_("Circumstances"), fitting, 0, len(fitting)),
        }

    def run(self, game: TwentyD) -> None:
        cost = negotiation_cost(game, self.request, self.circumstances)
        told = _(
            "{who} asks {npc}: {request}. It costs {n} friendship.",
            who=game.name_of(self.who),
            npc=game.name_of(self.npc),
            request=[
                game.pack.requests[self.request].name,
                *(game.pack.circumstances[key].name for key in self.circumstances),
            ],
            n=cost,
        )
        game.tell(told)
        game.push(Bargain(self.who, self.npc, self.request, cost))


class PayFriendship(Play, frozen=True):
    during: ClassVar[type] = Bargain
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "shaking-hands"

    borrow: dict[Id, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        if not (bargain := game.asking(Bargain, who)):
            return ()
        short, borrow = max(0, bargain.cost - bargain.own(game)), {}
        for giver, most in bargain.loans(game).items():
            borrow[giver] = min(short, most)
            short -= borrow[giver]
        return [cls(who, borrow)]

    def pertinent(self, game: TwentyD) -> bool:
        bargain = game.asking(Bargain, self.who)
        return bargain is not None and (not self.borrow or bool(bargain.loans(game)))

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        bargain = game.pending(Bargain)
        if bargain.own(game) + sum(bargain.loans(game).values()) < bargain.cost:
            raise Refusal("no_friendship", _("There is not enough friendship, even with passes."))
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Pay {n} friendship", n=game.pending(Bargain).cost)

    def fields(self, game: TwentyD) -> Fields:
        bargain = game.pending(Bargain)
        loans = bargain.loans(game)
        shares = {giver: Range(game.name_of(giver), 0, most) for giver, most in loans.items()}
        low, high = max(0, bargain.cost - bargain.own(game)), min(bargain.cost, sum(loans.values()))
        return (
            {"borrow": Allocation(_("Borrow through passes"), shares, low, high)} if loans else {}
        )

    def run(self, game: TwentyD) -> None:
        bargain = game.take(Bargain)
        game.tell(_("{npc} agrees.", npc=game.name_of(bargain.npc)), tone="success")
        friendship.shift(game, bargain.npc, self.who, sum(self.borrow.values()) - bargain.cost)
        for giver, points in self.borrow.items():
            friendship.shift(game, bargain.npc, giver, -points)


class Withdraw(Answer, frozen=True):
    during: ClassVar[type] = Bargain
    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "cancel"

    def label(self, game: TwentyD) -> Words:
        return _("Do not ask")

    def run(self, game: TwentyD) -> None:
        game.pop()
        game.tell(_("{who} thinks better of it.", who=game.name_of(self.who)))


class Reprice(Order, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "scales"

    cost: int = 1

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(min(99, game.top.cost))] if isinstance(game.top, Bargain) else []

    def pertinent(self, game: TwentyD) -> bool:
        return isinstance(game.top, Bargain)

    def label(self, game: TwentyD) -> Words:
        return _("Change the cost")

    def fields(self, game: TwentyD) -> Fields:
        return {"cost": Range(_("Cost"), 1, 99)}

    def run(self, game: TwentyD) -> None:
        game.push(replace(game.take(Bargain), cost=self.cost))
        game.tell(_("Costs {n} friendship.", n=self.cost), tone="override")


class SetFriendship(Play, frozen=True):
    """One cell of the GM's grid."""

    place: ClassVar[Place] = Place.INLINE
    gm_only: ClassVar[bool] = True

    pc: Id
    points: int = 0

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return ()

    def pertinent(self, game: TwentyD) -> bool:
        return friendship.tie(game.character(self.who), self.pc) is not None

    def label(self, game: TwentyD) -> Words:
        return _("{npc} and {pc}", npc=game.name_of(self.who), pc=game.name_of(self.pc))

    def fields(self, game: TwentyD) -> Fields:
        return {"points": Range(_("Friendship"), -999, 999)}

    def run(self, game: TwentyD) -> None:
        old = friendship.points(game.character(self.who), self.pc)
        friendship.shift(game, self.who, self.pc, self.points - old)


class Reconcile(Play, frozen=True):
    """With the cause of its enmity gone, an NPC is only wary (20D-FRN-05)."""

    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    icon: ClassVar[str] = "peace-dove"

    def pertinent(self, game: TwentyD) -> bool:
        npc = game.character(self.who)
        hostile = npc.role is not None and any(tie.hostile for tie in npc.role.ties.values())
        return hostile and not npc.gone and not game.state.stack

    def label(self, game: TwentyD) -> Words:
        return _("Remove the cause of enmity")

    def run(self, game: TwentyD) -> None:
        npc = game.character(self.who)
        wary = Tie(by_relationship(game, Column.START, Relationship.WARY))
        ties = {pc: wary if tie.hostile else tie for pc, tie in game.role(npc.id).ties.items()}
        game.recast(npc.id, ties=ties, relationship=Relationship.WARY)
        if npc.side is Side.FOE:
            leave(game, npc.id)
            game.change(npc.id, side=Side.NEUTRAL)
        game.tell_of(npc.id, _("{who} is no longer an enemy, only wary.", who=npc.name))
