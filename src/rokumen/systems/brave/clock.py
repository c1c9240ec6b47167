"""The real-time limit, and the last hour's unlock (BRV-TIM-01, BRV-TIM-02)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Literal, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

MAX_MINUTES: Final = 7 * 24 * 60
JUST_AFTER: Final = 0.01
"""Both limits are strict, so nothing has happened yet at the very second."""

Phase: TypeAlias = Literal["locked", "unlocked", "time_up"]


class Clock(Struct, frozen=True):
    spent: float = 0.0
    """Seconds used before ``since``."""
    since: float | None = None
    """When it was last set going, or ``None`` while it stands."""
    announced: Phase = "locked"

    def elapsed(self, now: float) -> float:
        return self.spent + (0 if self.since is None else now - self.since)


def remaining(game: Brave) -> float:
    """Seconds left; negative once time is up. An ending stops the clock (BRV-R-16)."""
    state = game.state
    elapsed = state.ending.elapsed if state.ending else state.clock.elapsed(game.now)
    return state.settings.time_limit * 60 - elapsed


def phase(game: Brave) -> Phase:
    """BRV-R-10, our ruling: strictly under the hour, and strictly past the limit."""
    left = remaining(game)
    if left < 0:
        return "time_up"
    return "unlocked" if left < game.state.settings.release_at * 60 else "locked"


def next_announcement(game: Brave) -> float | None:
    clock, now = game.state.clock, phase(game)
    if game.state.ending:
        return None
    if now != clock.announced:
        return game.now
    if clock.since is None or now == "time_up":
        return None
    margin = game.state.settings.release_at * 60 if now == "locked" else 0
    return game.now + remaining(game) - margin + JUST_AFTER


def announce(game: Brave) -> None:
    """Tell the table, once, that the clock has entered another phase."""
    now = phase(game)
    if now == game.state.clock.announced:
        return
    game.update(clock=replace(game.state.clock, announced=now))
    told = {
        "locked": _("Release skills, Jamming and Burst are locked again."),
        "unlocked": _(
            "Under {n:minute/minutes} left! Release skills, Jamming and Burst are unlocked.",
            n=game.state.settings.release_at,
        ),
        "time_up": _("Time is up!"),
    }
    game.tell(told[now], tone="heading")


def as_time(seconds: float) -> str:
    minutes, second = divmod(max(0, round(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"


class _ClockCommand(Command["Brave"], frozen=True):
    group: ClassVar[Words] = _("Clock")
    icon: ClassVar[str] = "sands-of-time"
    aside: ClassVar[bool] = True

    @classmethod
    def applies(cls, game: Brave) -> bool:
        return True

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if cls.applies(game) and not game.state.ending else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_session()
        if not self.applies(game):
            raise Refusal("clock_unchanged", _("The clock is already as you ask."))
        return ()


class StartClock(_ClockCommand, frozen=True):
    """Normally as the party crosses to the other world (BRV-TIP-03)."""

    place: ClassVar[Place] = Place.DIRECT

    @classmethod
    def applies(cls, game: Brave) -> bool:
        return game.state.clock.since is None

    def label(self, game: Brave) -> Words:
        return _("Resume the clock" if game.state.clock.spent else "Start the clock")

    def run(self, game: Brave) -> None:
        game.update(clock=replace(game.state.clock, since=game.now))
        game.tell(_("The clock is running: {time} left.", time=as_time(remaining(game))))


class PauseClock(_ClockCommand, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "pause-button"

    @classmethod
    def applies(cls, game: Brave) -> bool:
        return game.state.clock.since is not None

    def label(self, game: Brave) -> Words:
        return _("Pause the clock")

    def run(self, game: Brave) -> None:
        clock = game.state.clock
        game.update(clock=replace(clock, spent=clock.elapsed(game.now), since=None))
        game.tell(_("The clock is paused: {time} left.", time=as_time(remaining(game))))


class AdjustClock(_ClockCommand, frozen=True):
    minutes: int = 10

    def label(self, game: Brave) -> Words:
        return _("Adjust the clock")

    def fields(self, game: Brave) -> Fields:
        limit = game.state.settings.time_limit
        note = _("A negative number takes time away.")
        return {"minutes": Range(_("Minutes to add"), -limit, limit, note=note)}

    def run(self, game: Brave) -> None:
        """Time that is added after the limit counts from the 0:00:00 on show."""
        clock, overdue = game.state.clock, max(0, -remaining(game)) if self.minutes > 0 else 0
        game.update(clock=replace(clock, spent=clock.spent - overdue - self.minutes * 60))
        told = _("The clock is set to {time}.", time=as_time(remaining(game)))
        game.tell(told, tone="override")
        announce(game)


class Announce(_ClockCommand, frozen=True):
    """Played by the table when the game's alarm is due."""

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return ()

    def label(self, game: Brave) -> Words:
        return _("Announce the time")

    def run(self, game: Brave) -> None:
        announce(game)
