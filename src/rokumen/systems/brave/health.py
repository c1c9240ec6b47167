"""Damage, healing, statuses and rest."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import tray
from rokumen.systems.brave.characters import Character, Enemy, Hero
from rokumen.systems.brave.dice import Purpose, Throw, recovery
from rokumen.systems.brave.terms import (
    MAX_UNITS,
    POOLS,
    STATUSES,
    UNITS_THAT_REFILL_BRAVE,
    Pool,
    Status,
)

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

CURED_BY_ITEMS: Final = (Status.POISON, Status.MISFORTUNE)  # BRV-STS-01, BRV-STS-03
ENDED_WITH_FIGHT: Final = (Status.CURSE, Status.PARALYSIS)  # BRV-STS-04; BRV-R-08, our ruling


def set_pool(game: Brave, who: Id, pool: Pool, wanted: int, cause: Words) -> None:
    """Move HP or MP as far as it can go, and log it after ``cause``."""
    before = game.character(who)
    old = getattr(before, pool)
    new = max(0, min(wanted, getattr(before, f"max_{pool}")))
    game.change(who, **{pool: new})
    told = _("{cause} ({pool} {old} → {new})", cause=cause, pool=POOLS[pool], old=old, new=new)
    text, secret = (cause, told) if before.secret else (told, None)
    game.tell(text, secret=secret, tone="harm" if wanted < old else "plain")
    if pool == "hp" and new == 0 < old:
        game.tell(_("{who} is down.", who=before.name), tone="harm")


def hurt(game: Brave, who: Id, damage: int) -> None:
    victim = game.character(who)
    if isinstance(victim, Enemy):
        game.change(who, wounds=victim.wounds + damage)
    cause = _("{who} takes {n} damage.", who=victim.name, n=damage)
    set_pool(game, who, "hp", victim.hp - damage, cause)


def wounds(who: Character) -> Words:
    """What the players can tell of an enemy, without adding up the log."""
    return _("{n} damage so far", n=who.wounds) if isinstance(who, Enemy) and who.wounds else ""


def restore(game: Brave, who: Id, pool: Pool, thrown: Throw) -> None:
    """Any HP at all gets a downed character up (BRV-X-06)."""
    patient = game.character(who)
    told = _("{who}, {pool} regained: {roll}", who=patient.name, pool=POOLS[pool], roll=thrown)
    tray.show(game, thrown, told, None)
    old = getattr(patient, pool)
    if patient.secret or old < getattr(patient, f"max_{pool}"):  # Silence would say "unhurt".
        set_pool(game, who, pool, old + thrown.total, _("{who} recovers.", who=patient.name))


def roll_recovery(game: Brave, who: Id, pool: Pool, count: int) -> None:
    """The recipient rolls, under any Misfortune of their own (BRV-R-05, BRV-R-06)."""
    patient = game.character(who)
    formula = recovery(count, unlucky=patient.unlucky)
    purpose: Purpose = "hp_gain" if pool == "hp" else "mp_gain"
    thrown = tray.throw(game, f"{pool}/{who}", patient, purpose, formula, secret=patient.secret)
    restore(game, who, pool, thrown)


def recover(game: Brave, who: Id, units: int) -> None:
    """BRV-RST-01, BRV-RST-02. All the HP dice come first (BRV-R-12, our ruling)."""
    roll_recovery(game, who, "hp", units)
    if isinstance(hero := game.character(who), Hero):
        roll_recovery(game, who, "mp", units)
        most = game.state.settings.brave_max
        if units >= UNITS_THAT_REFILL_BRAVE and hero.brave < most:
            game.change(who, brave=most)
            game.tell(_("{who}'s Brave is restored.", who=hero.name), tone="success")


def inflict(game: Brave, who: Id, status: Status) -> None:
    """Nothing stacks (BRV-R-08, our ruling)."""
    victim = game.character(who)
    if status not in victim.statuses:
        game.change(who, statuses=(*victim.statuses, status))
        told = _("{who} suffers {status}.", who=victim.name, status=STATUSES[status])
        game.tell(told, tone="harm")


def cure(game: Brave, who: Id, statuses: Container[Status]) -> None:
    patient = game.character(who)
    if cured := [STATUSES[status] for status in patient.statuses if status in statuses]:
        game.change(who, statuses=tuple(s for s in patient.statuses if s not in statuses))
        game.tell(_("{who} is free of {statuses}.", who=patient.name, statuses=cured))


class Resting(Frame["Brave"], frozen=True):
    party: tuple[Id, ...]
    units: int

    def resolve(self, game: Brave) -> None:
        for who in self.party:
            recover(game, who, self.units)


class Rest(Command["Brave"], frozen=True):
    """The GM rates each rest in recovery units (BRV-RST-01). It cures nothing (BRV-R-06)."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "campfire"

    units: int = 1
    party: tuple[Id, ...] = ()

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        party = tuple(hero.id for hero in game.heroes)
        return [cls(party=party)] if party and game.at_ease else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_ease()
        if not game.heroes:
            raise Refusal("no_party", _("No PC can take part."))
        return ()

    def label(self, game: Brave) -> Words:
        return _("Rest")

    def note(self, game: Brave, seat: Seat) -> Words:
        if self.units >= UNITS_THAT_REFILL_BRAVE:
            return _("{n}D of HP and of MP, and Brave is restored", n=self.units)
        return _("{n}D of HP and of MP", n=self.units)

    def fields(self, game: Brave) -> Fields:
        return {
            "units": Range(_("Recovery units"), 1, MAX_UNITS),
            "party": game.party_field(game.heroes),
        }

    def run(self, game: Brave) -> None:
        game.tell(_("A rest of {n:recovery unit/recovery units}", n=self.units), tone="heading")
        tray.clear(game)
        tray.open_to_rerolls(game, Resting(self.party, self.units))
