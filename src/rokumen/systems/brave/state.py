"""Everything that a game of Brave remembers."""

from __future__ import annotations

from typing import Final

from msgspec import Struct

from rokumen.kernel import state as kernel
from rokumen.kernel.fields import Choice, Fields, Option, Range, Toggle
from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.brave.attrition import Attrition
from rokumen.systems.brave.characters import Character
from rokumen.systems.brave.clock import MAX_MINUTES, Clock
from rokumen.systems.brave.combat import Battle, NextGo, TurnEnd
from rokumen.systems.brave.dice import Throw
from rokumen.systems.brave.health import Resting
from rokumen.systems.brave.pack import Trigger
from rokumen.systems.brave.progress import Progress
from rokumen.systems.brave.session import Defeat, Ending
from rokumen.systems.brave.staged import LastWord, Reckoning
from rokumen.systems.brave.strikes import Aid, Dose, Flight, Strike
from rokumen.systems.brave.terms import Rounding
from rokumen.systems.brave.triggers import Mark

_ = phrasebook(__name__)

Step = (
    Attrition | Reckoning | LastWord | Resting | Defeat
    | NextGo | TurnEnd | Strike | Flight | Aid | Dose
)  # fmt: skip


class Settings(Struct, frozen=True):
    """The defaults are our rulings."""

    brave_max: int = 1  # BRV-R-02
    act_after_paralysis: bool = True  # BRV-R-07
    half_die_rounding: Rounding = "up"  # BRV-R-09
    time_limit: int = 180  # BRV-R-10
    release_at: int = 60  # BRV-R-10


SETTING_FIELDS: Final[Fields] = {
    "time_limit": Range(_("Time limit in minutes"), 1, MAX_MINUTES),
    "release_at": Range(_("Minutes left at the unlock"), 0, MAX_MINUTES),
    "brave_max": Range(_("Most Brave a PC can hold"), 1, 9),
    "act_after_paralysis": Toggle(_("Act in the go that shakes off Paralysis")),
    "half_die_rounding": Choice(
        _("Rounding of 1D÷2"), (Option("up", _("Round up")), Option("down", _("Round down")))
    ),
}


class State(kernel.State, frozen=True, kw_only=True):
    settings: Settings = Settings()
    stack: tuple[Step, ...] = ()
    checkpoint: State | None = None

    characters: dict[Id, Character] = {}
    tray: dict[str, Throw] = {}
    remembered: dict[str, tuple[int, ...]] = {}
    """At a checkpoint, the faces of what was thrown after it."""
    fight: Battle | None = None
    staged: Progress | None = None

    session: int = 1
    clock: Clock = Clock()
    own_triggers: dict[str, Trigger] = {}
    """Made up at the table, beside those of the pack."""
    marks: dict[str, Mark] = {}
    jammed: int = 0
    ending: Ending | None = None
