"""Casting a spell, using an item and using a skill (ACT-05, ACT-06, X-04, X-05)."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.fields import Fields, Picks
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import gear, harm, stats
from rokumen.systems.two_dr.blows import Delivery, Working
from rokumen.systems.two_dr.character import COLLAPSE, Character
from rokumen.systems.two_dr.commands.base import BARRED, SUPPORT, Action, named, require, trial_odds
from rokumen.systems.two_dr.pack import Power
from rokumen.systems.two_dr.terms import Basis, Purpose
from rokumen.systems.two_dr.wording import describe

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


def within_reach(game: TwoDr, actor: Character, power: Power) -> Iterable[Character]:
    """Whom it can be used on. Distance matters only in a fight."""
    if power.aim == "self":
        yield actor
        return
    for other in game.state.cast.values():
        if not other.present or (game.state.combat and actor.distance_to(other) > power.range):
            continue
        if _may_help(actor, other) if power.aim == "friend" else _may_harm(actor, other):
            yield other


def _may_help(actor: Character, other: Character) -> bool:
    """A fallen foe can be healed, to be taken alive."""
    return bool(actor.charmer) or not actor.opposes(other) or other.out


def _may_harm(actor: Character, other: Character) -> bool:
    if other.id in (actor.id, actor.charmer) or other.dead:
        return False
    return bool(actor.charmer) or actor.opposes(other) or not other.fighting


def _likely(game: TwoDr, actor: Character, power: Power) -> list[Character]:
    """The targets to suggest: foes who still stand, or the friends who need it most."""
    near = list(islice(within_reach(game, actor, power), 20))
    if power.aim == "foe":
        return [other for other in near if not other.out] or near
    # The numbers of an unrevealed friend are no secret from whoever controls an unrevealed actor.
    friends = [c for c in near if not actor.opposes(c) and (c.revealed or not actor.revealed)]
    return sorted(friends, key=lambda friend: -_need(game, friend, power)) or near


def _need(game: TwoDr, friend: Character, power: Power) -> int:
    if harm.beyond_help(game, friend):
        return -1
    cured = sum(e.kind == "cure" and e.status in friend.statuses for e in power.effects)
    pools = [effect.pool for effect in power.effects if effect.kind == "heal"]
    return cured + sum(stats.maximum(game.pack, friend, p) - getattr(friend, p) for p in pools)


class Invoke(Action, frozen=True):
    """Bring a power to bear. ``key`` names the spell or skill, or the item among the gear."""

    combat_only: ClassVar[bool] = False
    purpose: ClassVar[Purpose] = "skill"

    key: str
    targets: tuple[Id, ...] = ()

    @classmethod
    def keys(cls, game: TwoDr, actor: Character) -> Iterable[str]:
        raise NotImplementedError

    def power(self, game: TwoDr) -> Power:
        raise NotImplementedError

    def cost(self, game: TwoDr) -> int:
        return 0

    def basis(self, game: TwoDr) -> Basis | None:
        """The check that it takes, if any."""
        return None

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        for key in cls.keys(game, actor):
            power = cls(actor.id, key).power(game)
            if likely := _likely(game, actor, power):
                yield cls(actor.id, key, tuple(c.id for c in likely[: power.targets]))

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(self.key in self.keys(game, actor))
        if not any(within_reach(game, actor, self.power(game))):
            raise Refusal("out_of_reach", _("Nobody is in range."))
        if self.cost(game) > actor.mp:  # MP-05
            yield Refusal("no_mp", _("Not enough MP: it takes {n}.", n=self.cost(game)))
        if self.attempt in actor.barred:
            yield Refusal("barred", BARRED)

    @property
    def attempt(self) -> str:
        return f"{self.purpose}:{self.key}"

    def label(self, game: TwoDr) -> Words:
        return self.power(game).name

    def picture(self, game: TwoDr) -> str:
        return self.power(game).icon or self.icon

    def note(self, game: TwoDr, seat: Seat) -> Words:
        about, cost = describe(self.power(game)), self.cost(game)
        if cost and game.state.cast[self.who].mp - cost <= COLLAPSE:
            return _("{about} · leaves you unable to act!", about=about)
        return about

    def fields(self, game: TwoDr) -> Fields:
        power = self.power(game)
        options = named(within_reach(game, game.state.cast[self.who], power))
        if [option.value for option in options] == [*self.targets] and len(options) == 1:
            return {}
        if power.targets == 1:
            return {"targets": Picks(_("Target"), options, 1, 1)}
        return {
            "targets": Picks(_("Up to {n} targets", n=power.targets), options, 1, power.targets)
        }

    def trial(self, game: TwoDr, delivery: Delivery) -> Working | None:
        if not (basis := self.basis(game)):
            return None
        return Working(
            who=self.who,
            purpose=self.purpose,
            basis=basis,
            about=delivery.name,
            attempt=self.attempt,
            delivery=delivery,
            targets=self.targets,
        )

    def delivery(self, game: TwoDr) -> Delivery:
        return Delivery.of(self.who, self.power(game).name, self.power(game))

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        trial = self.trial(game, self.delivery(game))
        return trial_odds(game, trial) if trial else None

    def perform(self, game: TwoDr, actor: Character) -> None:
        delivery = self.delivery(game)
        trial, targets = self.trial(game, delivery), [game.state.cast[x].name for x in self.targets]
        told = _(
            "{who} uses {power} on {targets}.", who=actor.name, power=delivery.name, targets=targets
        )
        game.tell(told, reveals=not actor.revealed)
        self.pay(game, actor)
        if trial:
            trial.retry(game)
        else:
            delivery.to(game, self.targets)

    def pay(self, game: TwoDr, actor: Character) -> None:
        if cost := self.cost(game):
            mp = max(0, actor.mp - cost)
            told = _("{who}: MP {old} → {new}", who=actor.name, old=actor.mp, new=mp)
            game.report(actor, told, unrevealed=None)
            harm.become(game, replace(actor, mp=mp))


class Cast(Invoke, frozen=True):
    """MP is paid first, and then WIS is checked (X-05)."""

    group: ClassVar[Words] = _("Spells")
    icon: ClassVar[str] = "magic-swirl"
    purpose: ClassVar[Purpose] = "cast"

    @classmethod
    def keys(cls, game: TwoDr, actor: Character) -> Iterable[str]:
        return actor.spells

    def power(self, game: TwoDr) -> Power:
        return game.pack.spells[self.key]

    def cost(self, game: TwoDr) -> int:
        return game.pack.spells[self.key].mp

    def basis(self, game: TwoDr) -> Basis | None:
        return "WIS"

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        yield from super().hindrances(game, actor)
        if actor.mount:
            yield Refusal("mounted", _("Spells cannot be cast from the saddle."))


class UseSkill(Invoke, frozen=True):
    group: ClassVar[Words] = SUPPORT
    icon: ClassVar[str] = "star-swirl"

    @classmethod
    def keys(cls, game: TwoDr, actor: Character) -> Iterable[str]:
        return [key for key in actor.skills if game.pack.skills[key].effects]

    def power(self, game: TwoDr) -> Power:
        return game.pack.skills[self.key]

    def cost(self, game: TwoDr) -> int:
        return game.pack.skills[self.key].mp

    def basis(self, game: TwoDr) -> Basis | None:
        return game.pack.skills[self.key].check


class UseItem(Invoke, frozen=True):
    """In a fight the item must have been taken out first (ACT-04)."""

    group: ClassVar[Words] = SUPPORT
    icon: ClassVar[str] = "round-potion"

    @classmethod
    def keys(cls, game: TwoDr, actor: Character) -> Iterable[str]:
        items = (piece for piece in actor.gear if piece.kind == "item")
        return [piece.id for piece in items if piece.place == "ready" or not game.state.combat]

    def power(self, game: TwoDr) -> Power:
        return game.pack.items[game.state.cast[self.who].owned(self.key).key]

    def label(self, game: TwoDr) -> Words:
        uses = game.state.cast[self.who].owned(self.key).uses
        return _("{name} ×{n}", name=self.power(game).name, n=uses)

    def pay(self, game: TwoDr, actor: Character) -> None:
        """The next potion must be taken out; a wand with charges left stays at hand."""
        piece = actor.owned(self.key)
        left = piece.uses - 1
        place = piece.place if left % game.pack.items[piece.key].uses else "stowed"
        owned = gear.altered(actor.gear, piece.id, uses=left, place=place)
        game.change(actor.id, gear=owned if left else gear.without(owned, piece.id))
