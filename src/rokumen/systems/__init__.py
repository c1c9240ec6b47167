"""The games that Rokumen knows. A system's package is imported when it is first asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, Final

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

if TYPE_CHECKING:
    from rokumen.kernel.game import Game

_ = phrasebook(__name__)

SYSTEMS: Final = {"20d": "twenty_d", "2dr": "two_dr", "brave": "brave"}
"""Each system's package, by id."""


def package(system_id: str) -> str:
    """The dotted name of a system's package."""
    if system_id not in SYSTEMS:
        reason = _("There is no system “{id}”. Use one of {ids}.", id=system_id, ids=list(SYSTEMS))
        raise Refusal("unknown_system", reason)
    return f"{__name__}.{SYSTEMS[system_id]}"


def system(system_id: str) -> type[Game[Any, Any]]:
    game: type[Game[Any, Any]] = import_module(f"{package(system_id)}.game").GAME
    return game
