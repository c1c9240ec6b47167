"""20D-SYSTEM: twenty dice that are at once a character's effort, stamina and life.

>>> from rokumen.systems.twenty_d import check_odds
>>> check_odds(dice=6, target=2, bonus=1, reduction=1).success
Fraction(31031, 46656)

Names are imported when first used, so that rolling a chat command does not load the whole game.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.challenge import Spec
    from rokumen.systems.twenty_d.game import TwentyD
    from rokumen.systems.twenty_d.odds import best_play, check_odds, series_odds
    from rokumen.systems.twenty_d.sheets import Sheet
    from rokumen.systems.twenty_d.terms import Ability

_HOMES = {
    "Ability": "terms",
    "Sheet": "sheets",
    "Spec": "challenge",
    "TwentyD": "game",
    "best_play": "odds",
    "check_odds": "odds",
    "series_odds": "odds",
}

__all__ = ["Ability", "Sheet", "Spec", "TwentyD", "best_play", "check_odds", "series_odds"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
