"""Spending EP (EFF-01 to EFF-17). It can be done at any moment, even by the dead (EP-01)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Place
from rokumen.kernel.fields import Choice, Fields, Option
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import ep, gear, harm, npcs
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST, BOOST_COST, Check
from rokumen.systems.two_dr.commands.base import (
    Deed,
    Direction,
    choice,
    named,
    not_now,
    require,
    require_top,
    top,
)
from rokumen.systems.two_dr.commands.equipment import acquire, catalogue
from rokumen.systems.two_dr.ep import MIRACLES
from rokumen.systems.two_dr.pack import MOST_MONEY
from rokumen.systems.two_dr.petitions import MookPetition, Petition, RewindPetition
from rokumen.systems.two_dr.terms import NAMES, Pool
from rokumen.systems.two_dr.trials import Rolling, boostable

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

MORE: Final = _("More effects for EP")


class Boost(Deed, frozen=True):
    """EFF-01 after the dice: as many times +5 as the failed check needs."""

    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "sparkles"
    amends: ClassVar[bool] = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return [cls(who)] if boostable(game, who) else ()

    def failure(self, game: TwoDr) -> Check:
        if not (check := boostable(game, self.who)):
            raise not_now()
        return check

    def label(self, game: TwoDr) -> Words:
        return _("Succeed for {n} EP", n=BOOST_COST * self.failure(game).boosts_needed)

    def note(self, game: TwoDr, seat: Seat) -> Words:
        check = self.failure(game)
        return _("Target {old} → {new}", old=check.target, new=check.boosted().target)

    def run(self, game: TwoDr) -> None:
        frame = require_top(game, Rolling)
        game.pop()
        check = next(check for check in frame.rolls if check.who == self.who)
        ep.spend(game, self.who, "boost", check.boosts_needed)
        game.push(
            replace(frame, rolls=tuple(c.boosted() if c is check else c for c in frame.rolls))
        )


def _afford(spender: Character, effect: str) -> None:
    if spender.ep < MIRACLES[effect].cost:
        raise Refusal("no_ep", _("Not enough EP: it takes {n}.", n=MIRACLES[effect].cost))


class Miracle(Act["TwoDr"], frozen=True):
    """``effect`` is one of ``effects``, which are keys of ``MIRACLES``."""

    icon: ClassVar[str] = "sparkles"
    effects: ClassVar[tuple[str, ...]]

    effect: str

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        spender = game.state.cast[who]
        if spender.ep < ep.CHEAPEST or not spender.is_pc:
            return ()
        wanted = (cls(who, effect) for effect in cls.effects if MIRACLES[effect].cost <= spender.ep)
        return [found for command in wanted if (found := command.completed(game))]

    def completed(self, game: TwoDr) -> Self | None:
        """The command with a first choice filled in, or ``None`` if it has no use now."""
        return self

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        spender = game.character(self.who)
        require(spender.is_pc and self.effect in self.effects)
        _afford(spender, self.effect)
        require(self.completed(game))
        return ()

    def label(self, game: TwoDr) -> Words:
        return MIRACLES[self.effect].name

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("{n} EP", n=MIRACLES[self.effect].cost)

    def run(self, game: TwoDr) -> None:
        ep.spend(game, self.who, self.effect)
        self.work(game, game.state.cast[self.who])

    def work(self, game: TwoDr, spender: Character) -> None:
        pass


class BoostAhead(Miracle, frozen=True):
    """EFF-01 before the dice. It waits for the next check, whatever that is."""

    effects: ClassVar[tuple[str, ...]] = ("boost",)

    effect: str = "boost"

    def label(self, game: TwoDr) -> Words:
        return _("Target +{n} on the next check", n=BOOST)

    def work(self, game: TwoDr, spender: Character) -> None:
        game.change(self.who, boosts=spender.boosts + 1)


class ActAgain(Miracle, frozen=True):
    """EFF-02, taken at once. A turn given to recovering or being treated allows none (R-29)."""

    effects: ClassVar[tuple[str, ...]] = ("extra_action",)

    effect: str = "extra_action"

    def completed(self, game: TwoDr) -> Self | None:
        spender = game.state.cast[self.who]
        able = not (spender.out or spender.frozen or self.who in game.state.spent)
        return self if game.state.combat and able else None

    def work(self, game: TwoDr, spender: Character) -> None:
        if combat := game.state.combat:
            game.update(combat=replace(combat, queue=(self.who, *combat.queue)))


class Sway(Miracle, frozen=True):
    """Make a foe hesitate, flee, stand down or leave (EFF-05, EFF-09, EFF-15, EFF-17)."""

    effects: ClassVar[tuple[str, ...]] = ("hesitation", "rout", "truce", "banishment")

    target: Id = ""

    def foes(self, game: TwoDr) -> Iterable[Character]:
        asking = top(game, MookPetition)
        if asking or (self.effect == "hesitation" and not game.state.combat):
            return ()
        return (
            c for c in game.state.cast.values() if c.side is Side.FOE and c.present and not c.out
        )

    def completed(self, game: TwoDr) -> Self | None:
        return next((replace(self, target=foe.id) for foe in self.foes(game)), None)

    def fields(self, game: TwoDr) -> Fields:
        return choice("target", _("Target"), named(self.foes(game)), self.target)

    def run(self, game: TwoDr) -> None:
        if self.effect == "rout" and not game.pack.foes[game.state.cast[self.target].kind].mook:
            petition = MookPetition(who=self.who, foe=self.target)
            game.tell(petition.question(game), reveals=True)
            game.push(petition)
        else:
            super().run(game)

    def work(self, game: TwoDr, spender: Character) -> None:
        foe = game.state.cast[self.target]
        if self.effect == "hesitation":
            game.change(foe.id, hesitations=foe.hesitations + 1)
            game.tell(_("{who} will lose the next action.", who=foe.name))
        elif self.effect == "truce":
            game.change(foe.id, side=Side.NEUTRAL)
            game.tell(_("{who} stands down.", who=foe.name))
        else:
            npcs.flee(game, foe.id)


class Revive(Miracle, frozen=True):
    """EFF-08, EFF-14, R-27: one pool from 0 to 1. ``target`` is such as ``aya:hp``."""

    icon: ClassVar[str] = "angel-wings"
    effects: ClassVar[tuple[str, ...]] = ("cling", "rescue")

    target: str = ""

    def emptied(self, game: TwoDr) -> Iterable[tuple[Character, Pool]]:
        own = self.effect == "cling"
        for other in [game.state.cast[self.who]] if own else game.state.cast.values():
            if (
                own == (other.id == self.who)
                and other.present
                and not harm.beyond_help(game, other)
            ):
                if other.dead:
                    yield other, "hp"
                if other.fainted:
                    yield other, "mp"

    def completed(self, game: TwoDr) -> Self | None:
        return next(
            (replace(self, target=f"{c.id}:{pool}") for c, pool in self.emptied(game)), None
        )

    def fields(self, game: TwoDr) -> Fields:
        options = [Option(f"{c.id}:{pool}", c.name, NAMES[pool]) for c, pool in self.emptied(game)]
        return choice("target", _("Target"), options, self.target)

    def work(self, game: TwoDr, spender: Character) -> None:
        who, _colon, pool = self.target.rpartition(":")
        harm.heal(game, who, "hp" if pool == "hp" else "mp", 1, "EP")


class Conjure(Miracle, frozen=True):
    """EFF-06 gives an ordinary item to keep; EFF-07 and EFF-11 lend for the scene (R-30)."""

    group: ClassVar[Words] = MORE
    effects: ClassVar[tuple[str, ...]] = ("supplies", "arms", "magic")

    ware: str = ""

    def wares(self, game: TwoDr) -> Iterable[str]:
        for code, (kind, key) in gear.wares(game.pack).items():
            magic = gear.ware(game.pack, kind, key).magic
            if self.effect == ("magic" if magic else "supplies" if kind == "item" else "arms"):
                yield code

    def completed(self, game: TwoDr) -> Self | None:
        return next((replace(self, ware=code) for code in self.wares(game)), self)

    def fields(self, game: TwoDr) -> Fields:
        listed = catalogue(game, self.wares(game))
        other = Option("", _("Something else"), _("Tell the GM what."))
        return {"ware": replace(listed, options=(*listed.options, other))}

    def work(self, game: TwoDr, spender: Character) -> None:
        if self.ware:
            acquire(game, self.who, self.ware, temporary=self.effect != "supplies", wield=True)


class Twist(Miracle, frozen=True):
    """EFF-03, EFF-04, EFF-12 and EFF-13 are logged for the GM to tell (R-30). EFF-10 pays out."""

    group: ClassVar[Words] = MORE
    aside: ClassVar[bool] = True
    effects: ClassVar[tuple[str, ...]] = ("help", "goodwill", "treasure", "arrival", "devotion")

    def work(self, game: TwoDr, spender: Character) -> None:
        if self.effect == "treasure":
            game.change(self.who, money=min(MOST_MONEY, spender.money + ep.TREASURE))


class Rewind(Miracle, frozen=True):
    """EFF-16. The GM picks the moment, since the list of them could give away secrets."""

    group: ClassVar[Words] = MORE
    icon: ClassVar[str] = "backward-time"
    effects: ClassVar[tuple[str, ...]] = ("rewind",)

    effect: str = "rewind"

    def completed(self, game: TwoDr) -> Self | None:
        return None if top(game, RewindPetition) else self

    def run(self, game: TwoDr) -> None:
        petition = RewindPetition(who=self.who, at=game.now)
        game.tell(petition.question(game))
        game.push(petition)


class GrantRewind(Direction, frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "backward-time"

    revision: int

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        petition = top(game, RewindPetition)
        return [cls(moment.revision) for moment in petition.moments(game)[:1]] if petition else ()

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        petition = require_top(game, RewindPetition)
        _afford(game.state.cast[petition.who], "rewind")
        if not petition.moments(game):
            raise Refusal("no_past", _("Nothing in the last ten minutes can be undone."))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Turn back time")

    def fields(self, game: TwoDr) -> Fields:
        petition = require_top(game, RewindPetition)
        options = tuple(
            Option(
                m.revision, m.action, _("{n} min ago", n=max(0, round((petition.at - m.at) / 60)))
            )
            for m in petition.moments(game)
        )
        return {"revision": Choice(_("Go back to just before"), options)}

    def run(self, game: TwoDr) -> None:
        petition = require_top(game, RewindPetition)
        petition.grant(game, next(m for m in petition.moments(game) if m.revision == self.revision))


class GrantRout(Direction, frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "run"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        _afford(game.state.cast[require_top(game, MookPetition).who], "rout")
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Let it flee")

    def run(self, game: TwoDr) -> None:
        petition = require_top(game, MookPetition)
        game.pop()
        ep.spend(game, petition.who, "rout")
        npcs.flee(game, petition.foe)


class Decline(Direction, frozen=True):
    """Say no to a petition. It costs the player nothing."""

    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "cancel"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_top(game, Petition)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Not this time")

    def run(self, game: TwoDr) -> None:
        game.pop()
        game.tell(_("The GM says not this time."))
