"""Refusing a question before starting on it, if it would take too long."""

from typing import Final

from rokumen.kernel.text import phrasebook
from rokumen.notation.result import DiceError

_ = phrasebook(__name__)

MOST_STEPS: Final = 20_000_000
"""A few seconds. A step is one pass of a Python loop that multiplies and adds small integers."""


def afford(steps: float) -> None:
    """Raise ``DiceError`` if an estimate of the work ahead is past the limit."""
    if steps > MOST_STEPS:
        reason = _(
            "Exact odds for this would take more than the limit of a few seconds. "
            "Try fewer dice or smaller numbers."
        )
        raise DiceError("too_much_work", reason)
