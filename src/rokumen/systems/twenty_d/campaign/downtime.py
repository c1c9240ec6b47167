"""Game time: rest, sleep, and what the hours do."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.events import Roll
from rokumen.kernel.fields import Choice, Fields, Picks, Range, Record, Toggle
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import THE_GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character, Fate
from rokumen.systems.twenty_d.characters.pools import (
    Recovery,
    drain,
    restore,
    seriously_wounded,
    wake,
)
from rokumen.systems.twenty_d.offers import Order, named
from rokumen.systems.twenty_d.settings import GaugeRecovery
from rokumen.systems.twenty_d.terms import Ailment, Term

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

HOUR: Final = 60
DAY: Final = 24 * HOUR
DAILY_WOUNDS: Final = 3


class Rest(Term):
    COMFORTABLE = "comfortable", _("Resting in comfort: a die every 20 minutes")
    MAKESHIFT = "makeshift", _("Resting anywhere: a die an hour")
    BUSY = "busy", _("Resting while busy: a die every 3 hours")
    NONE = "none", _("No rest")


_PACE: Final = {Rest.COMFORTABLE: 9, Rest.MAKESHIFT: 3, Rest.BUSY: 1, Rest.NONE: 0}
_ONE_DIE: Final = 180
"""Minutes times pace (20D-POL-03)."""


def today(game: TwentyD) -> int:
    return game.state.minutes // DAY + 1


def _stretches(start: int, minutes: int) -> Iterable[tuple[int, bool]]:
    """A span cut at each full hour of the clock, and whether each piece ends on one."""
    now, end = start, start + minutes
    while now < end:
        until = min(end, (now // HOUR + 1) * HOUR)
        yield until - now, until % HOUR == 0
        now = until


def _spend_time(game: TwentyD, who: Character, minutes: int, rest: Rest) -> None:
    """Fainting counts as rest (20D-POL-09). Symptom A turns fatigue into wounds (20D-OPT-07)."""
    wasting = game.settings.symptoms and any(s.kind is Ailment.WASTING for s in who.symptoms)
    fainted = who.fate is Fate.UNCONSCIOUS
    rested, regained, wasted = who.rested, 0, 0
    for length, on_the_hour in _stretches(game.state.minutes, minutes):
        pace = max(_PACE[rest], _PACE[Rest.MAKESHIFT] if fainted and not regained else 0)
        dice, rested = divmod(rested + length * pace if pace else 0, _ONE_DIE)
        regained += min(dice, who.fatigue - regained - wasted)
        wasted += wasting and on_the_hour and who.fatigue > regained + wasted
    game.change(who.id, rested=rested if who.fatigue > regained + wasted else 0)
    restore(game, who.id, fatigue=regained)
    if wasted:
        drain(game, who.id, -wasted, wasted)
        game.tell(
            _("{who} wastes away: {n} fatigue to wounds.", who=who.name, n=wasted), tone="harm"
        )
    if fainted and not regained and who.active and minutes >= HOUR:
        wake(game, who.id)


def pass_time(game: TwentyD, minutes: int, resting: Mapping[Id, Rest]) -> None:
    told = _("{h} h {m} min pass.", h=minutes // HOUR, m=minutes % HOUR)
    game.tell(told, tone="heading")
    for who in game.living:
        _spend_time(game, who, minutes, resting.get(who.id, Rest.NONE))
    game.update(minutes=game.state.minutes + minutes, openings=(), last=None)


class _Downtime(Order, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = _("Time and recovery")

    characters: tuple[Id, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(tuple(who.id for who in game.living))]

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack and not game.state.battle

    def picks(self, game: TwentyD) -> Picks:
        return Picks(_("Who"), named(game.living), 0, len(game.living))


class PassTime(_Downtime, frozen=True):
    icon: ClassVar[str] = "hourglass"

    hours: int = 1
    minutes: int = 0
    rest: Rest = Rest.MAKESHIFT

    def label(self, game: TwentyD) -> Words:
        return _("Rest, or let time pass")

    def fields(self, game: TwentyD) -> Fields:
        return {
            "hours": Range(_("Hours"), 0, 72),
            "minutes": Range(_("Minutes"), 0, 59),
            "rest": Choice(_("How"), Rest.options()),
            "characters": self.picks(game),
        }

    def run(self, game: TwentyD) -> None:
        resting = dict.fromkeys(self.characters, Rest(self.rest))
        pass_time(game, self.hours * HOUR + self.minutes, resting)
        game.test_everyone()


class Sleep(_Downtime, frozen=True):
    """20D-POL-04. It is rest too, and its cap is per day (ruling R20)."""

    icon: ClassVar[str] = "night-sleep"

    hours: int = 8
    good: bool = True

    def label(self, game: TwentyD) -> Words:
        return _("Sleep")

    def fields(self, game: TwentyD) -> Fields:
        return {
            "hours": Range(_("Hours"), 1, 24),
            "good": Toggle(
                _("In a good bed"), _("Five hours then heal 3 wounds, not 1 every 3 hours.")
            ),
            "characters": self.picks(game),
        }

    def _heal(self, game: TwentyD, who: Character) -> None:
        day, healed = who.slept if who.slept[0] == today(game) else (today(game), 0)
        earned = DAILY_WOUNDS if self.good and self.hours >= 5 else self.hours // 3
        recovery = Recovery.healing(game, who.id, min(earned, DAILY_WOUNDS - healed), fatigue=False)
        points = sum(recovery.wisest(game).values())  # Only what is healed counts against the cap.
        if seriously_wounded(game, who):  # 20D-REV-02
            game.tell(_("{who} is too badly wounded for sleep to heal.", who=who.name))
        elif points:
            game.change(who.id, slept=(day, healed + points))
            game.push(recovery)

    def run(self, game: TwentyD) -> None:
        rest = Rest.COMFORTABLE if self.good else Rest.MAKESHIFT
        pass_time(game, self.hours * HOUR, dict.fromkeys(self.characters, rest))
        sleepers = [game.character(who) for who in self.characters]
        if game.settings.gauge_recovery is GaugeRecovery.SLEEP and self.good and self.hours >= 6:
            due = [pc for pc in sleepers if pc.side is Side.PC and pc.refreshed < today(game)]
            game.push(Appraisal(tuple(pc.id for pc in due if any(pc.spent.values()))))
        for who in reversed(sleepers):
            self._heal(game, who)
        game.test_everyone()


class Appraisal(Frame["TwentyD"], frozen=True):
    """The GM rates what each sleeper has done for the party (20D-OPT-09)."""

    pcs: tuple[Id, ...]

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return (THE_GM,) if self.pcs else ()

    def resolve(self, game: TwentyD) -> None:
        """Nobody has gauge to regain."""


class Appraise(Order, frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "sunrise"

    dice: dict[Id, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(dict.fromkeys(game.top.pcs, 1))] if isinstance(game.top, Appraisal) else []

    def pertinent(self, game: TwentyD) -> bool:
        return isinstance(game.top, Appraisal)

    def label(self, game: TwentyD) -> Words:
        return _("Roll for gauge")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("0 dice: no help. 1: a little. 2: a great deal. 3: turned the tide.")

    def fields(self, game: TwentyD) -> Fields:
        ranges = {pc: Range(game.name_of(pc), 0, 3) for pc in game.pending(Appraisal).pcs}
        return {"dice": Record(_("Dice"), ranges)}

    def run(self, game: TwentyD) -> None:
        """These are not pool dice (ruling R58)."""
        recoveries = []
        for pc in game.take(Appraisal).pcs:
            name = game.change(pc, refreshed=today(game)).name
            if faces := game.roll(self.dice.get(pc, 0)):
                game.tell(_("{who} regains {n} gauge.", who=name, n=sum(faces)), roll=Roll(faces))
                recoveries.append(
                    Recovery(pc, sum(faces), fatigue=False, wounds=False, gauges=True)
                )
        game.push(*recoveries)
