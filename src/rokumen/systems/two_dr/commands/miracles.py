"""Spending EP (EFF-01 to EFF-17). It can be done at any moment, even by the dead (EP-01)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Place
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import ep, gear, harm, npcs, turns
from rokumen.systems.two_dr.blows import Blow
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST, BOOST_COST, Check
from rokumen.systems.two_dr.commands.base import (
    Deed,
    require,
    require_top,
)
from rokumen.systems.two_dr.commands.equipment import acquire, appraisal
from rokumen.systems.two_dr.ep import MIRACLES
from rokumen.systems.two_dr.pack import MOST_MONEY, Item
from rokumen.systems.two_dr.petitions import MookPetition, RewindPetition
from rokumen.systems.two_dr.terms import NAMES, POOLS, Pool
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
        return require(boostable(game, self.who))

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


class Miracle(Act["TwoDr"], frozen=True):
    """``effect`` is one of ``effects``, which are keys of ``MIRACLES``.

    Every foe or piece of gear that it could be about has an offer of its own, so that spending EP
    takes at most two taps: the group, and then the choice.
    """

    icon: ClassVar[str] = "sparkles"
    effects: ClassVar[tuple[str, ...]]

    effect: str

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        spender = game.state.cast[who]
        if spender.ep < ep.CHEAPEST or not spender.is_pc or cls.must_wait(game):
            return ()
        wanted = (cls(who, effect) for effect in cls.effects if MIRACLES[effect].cost <= spender.ep)
        return [c for command in wanted for c in command.variants(game) if c.has_use(game)]

    @classmethod
    def must_wait(cls, game: TwoDr) -> bool:
        """Making the last roll final would let a deadly blow land before its victim answers."""
        return not cls.aside and game.top_if(Blow) is not None

    def variants(self, game: TwoDr) -> Iterable[Self]:
        """This effect, for each thing that it might be about."""
        return (self,)

    def has_use(self, game: TwoDr) -> bool:
        return True

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        spender = game.character(self.who)
        require(spender.is_pc and self.effect in self.effects)
        ep.afford(spender, self.effect)
        require(self.has_use(game) and not self.must_wait(game))
        return ()

    @property
    def price(self) -> Words:
        return _("{n} EP", n=MIRACLES[self.effect].cost)

    @property
    def priced_name(self) -> Words:
        return _("{name} ({about})", name=MIRACLES[self.effect].name, about=self.price)

    def label(self, game: TwoDr) -> Words:
        return MIRACLES[self.effect].name

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return self.price

    def run(self, game: TwoDr) -> None:
        ep.spend(game, self.who, self.effect)
        self.work(game, game.state.cast[self.who])

    def work(self, game: TwoDr, spender: Character) -> None:
        pass


class BoostAhead(Miracle, frozen=True):
    """EFF-01 before the dice. It waits for the next check, whatever that is."""

    aside: ClassVar[bool] = True
    effects: ClassVar[tuple[str, ...]] = ("boost",)

    effect: str = "boost"

    def has_use(self, game: TwoDr) -> bool:
        """Beside the offer to save the last check, it would be mistaken for that."""
        return not boostable(game, self.who)

    def label(self, game: TwoDr) -> Words:
        return _("Target +{n} on the next check", n=BOOST)

    def work(self, game: TwoDr, spender: Character) -> None:
        game.change(self.who, boosts=spender.boosts + 1)


class ActAgain(Miracle, frozen=True):
    """EFF-02, taken at once. A turn given to recovering or being treated allows none (R-29)."""

    effects: ClassVar[tuple[str, ...]] = ("extra_action",)

    effect: str = "extra_action"

    def has_use(self, game: TwoDr) -> bool:
        state = game.state
        return bool(state.combat) and state.cast[self.who].able and self.who not in state.spent

    def work(self, game: TwoDr, spender: Character) -> None:
        if combat := game.state.combat:
            game.update(combat=replace(combat, queue=(self.who, *combat.queue)))


class Sway(Miracle, frozen=True):
    """Make a foe hesitate, flee, stand down or leave (EFF-05, EFF-09, EFF-15, EFF-17)."""

    effects: ClassVar[tuple[str, ...]] = ("hesitation", "rout", "truce", "banishment")

    target: Id = ""

    def variants(self, game: TwoDr) -> Iterable[Self]:
        return [replace(self, target=other.id) for other in game.present()]

    def has_use(self, game: TwoDr) -> bool:
        foe = game.state.cast.get(self.target)
        asking = game.top_if(MookPetition)
        if asking or not (foe and foe.side is Side.FOE and foe.present) or foe.out:
            return False
        return self.effect != "hesitation" or bool(game.state.combat and turns.takes_turns(foe))

    def heading(self, game: TwoDr) -> Words:
        return self.priced_name

    def label(self, game: TwoDr) -> Words:
        who = game.state.cast[self.target].name
        return {
            "hesitation": _("Make {who} hesitate", who=who),
            "rout": _("Make {who} flee", who=who),
            "truce": _("Make {who} stand down", who=who),
            "banishment": _("Make {who} leave", who=who),
        }[self.effect]

    def picture(self, game: TwoDr) -> str:
        return game.state.cast[self.target].icon or self.icon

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

    def variants(self, game: TwoDr) -> Iterable[Self]:
        fallen = [other.id for other in game.present() if other.dead or other.fainted]
        return [replace(self, target=f"{who}:{pool}") for who in fallen for pool in POOLS]

    def emptied(self, game: TwoDr) -> tuple[Character, Pool] | None:
        who, _colon, name = self.target.rpartition(":")
        if (other := game.state.cast.get(who)) and other.present:
            return next(((other, p) for p in POOLS if p == name and not getattr(other, p)), None)
        return None

    def has_use(self, game: TwoDr) -> bool:
        if not (found := self.emptied(game)) or harm.beyond_help(game, found[0]):
            return False
        return (self.effect == "cling") == (found[0].id == self.who)

    def label(self, game: TwoDr) -> Words:
        other, pool = require(self.emptied(game))
        return _("{who}'s {pool} from 0 to 1", who=other.name, pool=NAMES[pool])

    def work(self, game: TwoDr, spender: Character) -> None:
        other, pool = require(self.emptied(game))
        harm.heal(game, other.id, pool, 1, "EP")


class Conjure(Miracle, frozen=True):
    """EFF-06 gives an ordinary item to keep; EFF-07 and EFF-11 lend for the scene (R-30).

    With no ``ware`` it is something that the pack does not list, for the GM to tell.
    """

    effects: ClassVar[tuple[str, ...]] = ("supplies", "arms", "magic")

    ware: str = ""

    def variants(self, game: TwoDr) -> Iterable[Self]:
        return [replace(self, ware=code) for code in (*gear.wares(game.pack), "")]

    def thing(self, game: TwoDr) -> gear.Ware | None:
        piece = gear.from_code(game.pack, self.ware)
        return gear.ware(game.pack, piece.kind, piece.key) if piece else None

    def has_use(self, game: TwoDr) -> bool:
        if not (thing := self.thing(game)):
            return not self.ware
        ordinary = "supplies" if isinstance(thing, Item) else "arms"
        return self.effect == ("magic" if thing.magic else ordinary)

    def heading(self, game: TwoDr) -> Words:
        return self.priced_name

    def label(self, game: TwoDr) -> Words:
        thing = self.thing(game)
        return _("Get {thing}", thing=thing.name) if thing else _("Something else")

    def picture(self, game: TwoDr) -> str:
        return thing.icon if (thing := self.thing(game)) and thing.icon else self.icon

    def note(self, game: TwoDr, seat: Seat) -> Words:
        thing = self.thing(game)
        return appraisal(game.state.cast[self.who], thing) if thing else _("Tell the GM what.")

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

    def has_use(self, game: TwoDr) -> bool:
        return not game.top_if(RewindPetition)

    def run(self, game: TwoDr) -> None:
        petition = RewindPetition(who=self.who, at=game.now)
        game.tell(petition.question(game))
        game.push(petition)
