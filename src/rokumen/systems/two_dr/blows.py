"""What lands on a target: a blow's damage, or the effects of a spell, item or skill."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from rokumen.kernel.events import Roll
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.two_dr import harm, stats
from rokumen.systems.two_dr.character import Modifier
from rokumen.systems.two_dr.fumbles import DODGE, NO_MISHAP, Mishap
from rokumen.systems.two_dr.pack import Effect, Payload
from rokumen.systems.two_dr.terms import Purpose
from rokumen.systems.two_dr.trials import Trial, boostable
from rokumen.systems.two_dr.wording import signed

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


def loss(hp: int, damage: int, armor: int, mishap: Mishap = NO_MISHAP) -> int:
    """ATK-03, and what a fumble makes of it."""
    if mishap.fatal:
        return hp
    through = max(0, damage - (0 if mishap.unarmoured else armor))
    return min(hp, 2 * through if mishap.doubled else through)


class Impact(Struct, frozen=True, tag=True):
    """A blow that has landed, for the table to show."""

    who: Id
    damage: int
    loss: int


class Blow(Frame["TwoDr"], frozen=True, kw_only=True):
    """Damage about to be taken. It waits if it would kill a PC whose EP could still prevent it."""

    source: Id
    victim: Id
    name: Text
    damage: int
    pierce: bool = False
    fumble: int = 0
    """The row of the dodge fumble table that applies."""
    on_hit: Payload | None = None

    def _worked_out(self, game: TwoDr) -> tuple[int, int]:
        victim = game.state.cast[self.victim]
        armor = 0 if self.pierce else stats.armor(game.pack, victim)
        instant_death = game.state.settings.instant_death
        mishap = DODGE.row(self.fumble, instant_death) if self.fumble else NO_MISHAP
        return armor, loss(victim.hp, self.damage, armor, mishap)

    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        hp = game.state.cast[self.victim].hp
        can_save = boostable(game, self.victim) and 0 < hp == self._worked_out(game)[1]
        return (self.victim,) if can_save else ()

    def resolve(self, game: TwoDr) -> None:
        armor, lost = self._worked_out(game)
        cause = _("{name}, Damage {n}, Armor {armor}", name=self.name, n=self.damage, armor=armor)
        victim = game.state.cast[self.victim]
        seen = _("{who}: {name}, Damage {n}", who=victim.name, name=self.name, n=self.damage)
        game.show(Impact(self.victim, self.damage, lost))
        harm.hurt(game, self.victim, "hp", lost, cause, seen)
        if lost and self.on_hit and not game.state.cast[self.victim].dead:
            Delivery(self.source, self.name, self.on_hit).to(game, [self.victim])


class Delivery(Struct, frozen=True):
    """A payload on its way from someone, under a name (X-05, X-07)."""

    source: Id
    name: Text
    payload: Payload

    @classmethod
    def of(cls, source: Id, name: Text, power: Payload) -> Delivery:
        return cls(
            source, name, Payload(effects=power.effects, resist=power.resist, turns=power.turns)
        )

    def to(self, game: TwoDr, targets: Iterable[Id]) -> None:
        game.push(*(Arrival(delivery=self, who=who) for who in targets))

    def take_effect(self, game: TwoDr, who: Id) -> None:
        game.push(*(TakeEffect(delivery=self, who=who, effect=e) for e in self.payload.effects))


class Arrival(Frame["TwoDr"], frozen=True, kw_only=True):
    """The helpless cannot resist (ours)."""

    delivery: Delivery
    who: Id

    def resolve(self, game: TwoDr) -> None:
        resist = self.delivery.payload.resist
        if not resist or game.state.cast[self.who].helpless:
            self.delivery.take_effect(game, self.who)
            return
        game.push(
            Resisting(
                who=self.who,
                basis=resist.ability,
                modifier=resist.modifier,
                about=self.delivery.name,
                delivery=self.delivery,
            )
        )


class Resisting(Trial, frozen=True, kw_only=True):
    forced: ClassVar[bool] = True

    purpose: Purpose = "resist"
    delivery: Delivery

    def failed(self, game: TwoDr) -> None:
        self.delivery.take_effect(game, self.who)


class Working(Trial, frozen=True, kw_only=True):
    """The check to cast a spell or use a skill, once its MP is paid."""

    delivery: Delivery
    targets: tuple[Id, ...]

    def passed(self, game: TwoDr) -> None:
        self.delivery.to(game, self.targets)


class TakeEffect(Frame["TwoDr"], frozen=True, kw_only=True):
    delivery: Delivery
    who: Id
    effect: Effect

    def resolve(self, game: TwoDr) -> None:
        effect, name, turns = self.effect, self.delivery.name, self.delivery.payload.turns
        until = game.state.turn + turns if turns else None  # TRN-03
        if effect.kind == "heal":
            harm.heal(game, self.who, effect.pool, self._amount(game), name)
        elif effect.kind == "damage" and effect.pool == "mp":
            harm.hurt(game, self.who, "mp", self._amount(game), name)
        elif effect.kind == "damage":
            source, damage = self.delivery.source, self._amount(game)
            game.push(
                Blow(source=source, victim=self.who, name=name, damage=damage, pierce=effect.pierce)
            )
        elif effect.kind == "status" and effect.status:
            harm.afflict(game, self.who, effect.status, self.delivery.source, until)
        elif effect.kind == "cure" and effect.status:
            harm.cure(game, self.who, effect.status)
        elif effect.stat:
            modify(game, self.who, Modifier(name, effect.stat, effect.amount, until))

    def _amount(self, game: TwoDr) -> int:
        if not self.effect.dice:
            return self.effect.amount
        faces = game.roll(self.effect.dice)
        amount = sum(faces) + self.effect.amount
        told = _("{name}: {n}", name=self.delivery.name, n=amount)
        game.report(game.state.cast[self.who], told, roll=Roll(faces))
        return amount


def modify(game: TwoDr, who: Id, new: Modifier) -> None:
    """The same modifier from the same source is renewed, not doubled (ours)."""
    character = game.state.cast[who]
    others = [old for old in character.modifiers if (old.name, old.stat) != (new.name, new.stat)]
    game.change(who, modifiers=(*others, new))
    what = _("{name} ({about})", name=new.name, about=signed(new.stat, new.amount))
    game.report(character, _("{who}: {what}", who=character.name, what=what))
