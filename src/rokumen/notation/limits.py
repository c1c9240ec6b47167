"""How much one command may ask for, and the dice cup that holds it to that."""

import re
from typing import Final

from rokumen.kernel.dice import Dice
from rokumen.kernel.text import phrasebook
from rokumen.notation.result import DiceError

_ = phrasebook(__name__)

MOST_CHARACTERS: Final = 10_000
MOST_DICE_A_TERM: Final = 200
MOST_SIDES: Final = 10_000
MOST_DICE: Final = 10_000
MOST_REPEATS: Final = 100
MOST_REPEATED_CHARACTERS: Final = 100_000
MOST_NESTING: Final = 50
MOST_DIGITS: Final = 100
TOO_LARGE: Final[int] = 10**MOST_DIGITS


def too_large() -> DiceError:
    return DiceError("number_too_large", _("A number can have at most {n} digits.", n=MOST_DIGITS))


def too_many_dice() -> DiceError:
    reason = _("One command can roll at most {most:,} dice.", most=MOST_DICE)
    return DiceError("too_many_dice", reason)


def too_long() -> DiceError:
    reason = _("A line can have at most {n:,} characters.", n=MOST_CHARACTERS)
    return DiceError("line_too_long", reason)


def check_digits(text: str) -> None:
    if re.search(f"(?<![0-9])[0-9]{{{MOST_DIGITS + 1}}}", text):
        raise too_large()


def check_term(count: int, sides: int) -> None:
    if count > MOST_DICE_A_TERM:
        reason = _(
            "One term can roll at most {most} dice, not {n}.", most=MOST_DICE_A_TERM, n=count
        )
        raise DiceError("too_many_dice", reason)
    if sides > MOST_SIDES:
        reason = _("A die can have at most {most:,} sides, not {n:,}.", most=MOST_SIDES, n=sides)
        raise DiceError("too_many_sides", reason)


class Cup:
    """The dice of one command: keeps them within the limits and notes them in ``throws``."""

    __slots__ = ("_dice", "_left", "throws")

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._left = MOST_DICE
        self.throws: list[tuple[int, tuple[int, ...]]] = []

    def roll(self, count: int, sides: int = 6, *, matter: tuple[int, ...] = ()) -> list[int]:
        if not 0 < count <= MOST_DICE_A_TERM or sides > MOST_SIDES:
            check_term(count, sides)
            return []
        self._left -= count
        if self._left < 0:
            raise too_many_dice()
        if sides < 1:  # As in BCDice, a die without sides shows 0.
            return [0] * count
        faces = self._dice.roll(count, sides, matter=matter)
        self.throws.append((sides, tuple(faces)))
        return faces
