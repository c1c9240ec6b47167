"""Exact odds for a command of the dice language, from the same tree that rolls it."""

import re
from typing import Final

from msgspec import Struct

from rokumen.kernel.text import phrasebook
from rokumen.notation import sums
from rokumen.notation.limits import MOST_CHARACTERS, too_long
from rokumen.notation.parser import Command, parse
from rokumen.notation.pools import ExplodingDice, ExtraDice, SeparateDice
from rokumen.notation.result import DiceError
from rokumen.notation.width import as_command
from rokumen.odds.counts import successes
from rokumen.odds.distribution import Distribution
from rokumen.odds.estimates import estimate
from rokumen.odds.work import afford

_ = phrasebook(__name__)

_SPACED_SIGN: Final = re.compile(r" ?([-+*/<>=!]) ?")


class DiceOdds(Struct, frozen=True):
    command: str
    """The text as it was understood, without any comment."""
    outcomes: Distribution
    target: sums.Target | None = None
    """What a sum must meet to succeed."""
    counts: bool = False
    """The outcomes are numbers of successes, not totals."""


def distribution(text: str) -> Distribution:
    """The exact distribution of a command's total, or of its number of successes.

    >>> distribution("2D6KH1").weights
    {1: 1, 2: 3, 3: 5, 4: 7, 5: 9, 6: 11}
    >>> distribution("2B6>=5").probabilities()
    {0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 9)}

    Raises ``DiceError`` if there is no finite answer, or it would take more than a few seconds.
    """
    return dice_odds(text).outcomes


def dice_odds(text: str) -> DiceOdds:
    word, command = _read(text)
    match command:
        case sums.Sum(node, target):
            return DiceOdds(word, _checked(node), target)
        case sums.Calculation(node):
            return DiceOdds(word, _checked(node))
        case sums.TensAndUnits(order):
            return DiceOdds(word, Distribution.die(sums.d66_values(order)))
        case SeparateDice() | ExtraDice() | ExplodingDice():
            return DiceOdds(word, successes(command), counts=True)
    reason = _("“{text}” is not a sum or a success count, such as 3D6>=12 or 4B6>=5.", text=text)
    raise DiceError("no_exact_odds", reason)


def _read(text: str) -> tuple[str, Command | None]:
    """This is not chat, so ``3D6 >= 11`` can only be meant as one command."""
    if len(text) > MOST_CHARACTERS:
        raise too_long()
    line = " ".join(as_command(text.removeprefix("\ufeff")).split()).upper().removeprefix("S")
    word = (_SPACED_SIGN.sub(r"\1", line) if " " in line else line).partition(" ")[0]
    if not word.isascii():  # The sign began a comment.
        word = line.partition(" ")[0]
    return word, parse(word) if word.isascii() else None


def _checked(node: sums.Node) -> Distribution:
    afford(estimate(node).steps)
    return _solve(node)


def _solve(node: sums.Node) -> Distribution:
    match node:
        case sums.DiceTerm(count):
            return _die(node).times(max(count, 0))
        case sums.Keep(term):
            keep = Distribution.lowest if node.counted().start is None else Distribution.highest
            return keep(_die(term), node.kept, of=max(term.count, 0))
        case sums.Number(value):
            return Distribution.certain(value)
        case sums.Negated(inner):
            return -_solve(inner)
        case sums.Parenthesised(inner):
            return _solve(inner)
        case sums.Chain(first, rest):
            result = _solve(first)
            for sign, operand, rounding in rest:
                result = _joined(result, sign + rounding, _solve(operand))
            return result


def _die(term: sums.DiceTerm) -> Distribution:
    if term.count < 1 or term.sides < 1:
        return Distribution.certain(0)
    if term.sides == sums.D66:
        return Distribution.die(sums.d66_values())
    return Distribution(dict.fromkeys(range(1, term.sides + 1), 1))


def _joined(left: Distribution, operation: str, right: Distribution) -> Distribution:
    if operation in ("+", "-"):
        return left + right if operation == "+" else left - right
    return left.combine(right, sums.OPERATIONS[operation])
