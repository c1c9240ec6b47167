"""What an action leaves open: a step back, a free move, a foe's fate, a fumble's faint."""

from __future__ import annotations

from collections.abc import Callable
from itertools import filterfalse
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from rokumen.kernel.seat import Id
from rokumen.systems.twenty_d.combat.battlefield import band
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD


OpeningKind: TypeAlias = Literal["fate", "slip", "step", "fumble"]


class Opening(Struct, frozen=True, omit_defaults=True):
    """A standing offer that something has opened, and that moving on passes up."""

    kind: OpeningKind
    who: Id
    other: Id = ""
    round: int = 0


def open_up(game: TwentyD, opening: Opening) -> None:
    if opening not in game.state.openings:
        game.update(openings=(*game.state.openings, opening))


def close(game: TwentyD, opening: Opening) -> None:
    close_where(game, lambda other: other == opening)


def close_where(game: TwentyD, over: Callable[[Opening], bool]) -> None:
    if any(map(over, openings := game.state.openings)):
        game.update(openings=tuple(filterfalse(over, openings)))


def move_on(game: TwentyD) -> None:
    """Pass up the openings of the last action. A foe's fate can wait."""
    close_where(game, lambda opening: opening.kind != "fate")


def after_attack(game: TwentyD, who: Id, target: Id) -> None:
    """Whoever has not moved may still step back (20D-CMB-04 and 05)."""
    if who not in game.battle.moved and band(game, who, target) is Band.CLOSE:
        open_up(game, Opening("step", who, target, game.battle.round))
