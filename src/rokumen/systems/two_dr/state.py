"""Everything that is saved of a game."""

from __future__ import annotations

from typing import TypeAlias

from rokumen.kernel import state as common
from rokumen.kernel.seat import Id
from rokumen.systems.two_dr.attack import Dodging, Ducking, Hitting, Losing, Stray, Strays
from rokumen.systems.two_dr.blows import Arrival, Blow, Impact, Resisting, TakeEffect, Working
from rokumen.systems.two_dr.care import Aiding, Recovering
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import Check
from rokumen.systems.two_dr.mounts import Landing
from rokumen.systems.two_dr.petitions import LastCall, MookPetition, RewindPetition
from rokumen.systems.two_dr.settings import Settings
from rokumen.systems.two_dr.tasks import Call, Contesting, Task
from rokumen.systems.two_dr.turns import Combat

AnyFrame: TypeAlias = (
    Task | Call | Contesting
    | Hitting | Dodging | Stray | Ducking | Losing | Blow | Landing
    | Working | Arrival | Resisting | TakeEffect
    | Aiding | Recovering
    | MookPetition | RewindPetition | LastCall
)  # fmt: skip


class State(common.State, frozen=True, kw_only=True):
    settings: Settings = Settings()
    stack: tuple[AnyFrame, ...] = ()
    checkpoint: State | None = None

    cast: dict[Id, Character] = {}
    combat: Combat | None = None
    turn: int = 0
    """The story's clock, in turns of 10 seconds. It runs in and out of combat."""
    acted: tuple[Id, ...] = ()
    """Those who have taken an action this turn."""
    spent: tuple[Id, ...] = ()
    """Those whose whole turn is gone: on a recovery check, or as a patient."""
    latest: tuple[Check | Impact, ...] = ()
    """The course of the latest action, for the table to show."""
    strays: Strays = Strays()
    finished: bool = False
    """The scenario is over, so characters may grow (EP-03)."""
    rewinds: int = 0
