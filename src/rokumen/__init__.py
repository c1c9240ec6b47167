"""Rokumen (六面): a rules engine and shared table for 20D-SYSTEM, 2DR BASIC and Brave.

>>> import rokumen
>>> rokumen.roll("2D6>=7", dice=[6, 3]).text
'(2D6>=7) ＞ 9[6,3] ＞ 9 ＞ 成功'
>>> rokumen.distribution("2D6").weights[7]
6
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rokumen.kernel.dice import GivenDice, SeededDice
    from rokumen.kernel.refusal import Refusal
    from rokumen.kernel.seat import Seat
    from rokumen.notation import DiceError, Result
    from rokumen.odds import Distribution
    from rokumen.odds.expressions import distribution
    from rokumen.playing import new_game
    from rokumen.rolling import roll

__all__ = [
    "DiceError",
    "Distribution",
    "GivenDice",
    "Refusal",
    "Result",
    "Seat",
    "SeededDice",
    "distribution",
    "new_game",
    "roll",
]

_HOMES = {
    "DiceError": "notation",
    "Result": "notation",
    "Distribution": "odds",
    "distribution": "odds.expressions",
    "roll": "rolling",
    "new_game": "playing",
    "GivenDice": "kernel.dice",
    "SeededDice": "kernel.dice",
    "Refusal": "kernel.refusal",
    "Seat": "kernel.seat",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that a program pays only for the parts it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]
