"""How large a distribution will be and how long it will take, known before it is worked out.

The constants were fitted to timings. They only need to be right within a small factor.
"""

from math import inf, log2
from typing import Final

from msgspec import Struct

from rokumen.notation import sums
from rokumen.notation.limits import MOST_DICE, check_term, too_many_dice

MOST_BITS: Final = 14_000
"""Python will not print an integer much longer than this."""

_LIMB: Final = 30
"""The bits in one digit of a Python integer."""


class Estimate(Struct, frozen=True):
    low: int
    high: int
    values: int
    """At most this many different values."""
    bits: float = 0
    """The length of the total weight."""
    steps: float = 0
    dice: int = 0


def multiplying(left_bits: float, right_bits: float) -> float:
    """The steps of one long multiplication: schoolbook, or Karatsuba if that is less."""
    short, long = sorted((left_bits / _LIMB + 1, right_bits / _LIMB + 1))
    return long * min(short / 120, float(short**0.585) / 18)


def handling(values: float, bits: float) -> float:
    """The steps to make and store this many weights."""
    return values * (4 + bits / 100) if bits <= MOST_BITS else inf


def printing(values: int, bits: float) -> float:
    """The steps to reduce this many fractions and write them out."""
    return values * (20 + bits / 10 + (bits / 150) ** 2)


def estimate(node: sums.Node) -> Estimate:
    """Raises ``DiceError`` if the dice are over the limits for rolling."""
    match node:
        case sums.Number(value):
            return Estimate(value, value, 1)
        case sums.Parenthesised(inner):
            return estimate(inner)
        case sums.Negated(inner):
            return _joined(Estimate(0, 0, 1), "-", estimate(inner))
        case sums.DiceTerm(count):
            check_term(count, node.sides)
            return _dice(node, count)
        case sums.Keep(term):
            check_term(term.count, term.sides)
            return _dice(term, node.kept)
        case sums.Chain(first, rest):
            result = estimate(first)
            for sign, operand, rounding in rest:
                result = _joined(result, sign + rounding, estimate(operand))
            return result


def _dice(term: sums.DiceTerm, kept: int) -> Estimate:
    count, sides = term.count, term.sides
    if count < 1 or sides < 1:
        return Estimate(0, 0, 1)
    low, ways, dice = (11, 36, 2 * count) if sides == sums.D66 else (1, sides, count)
    values, bits = kept * (sides - low) + 1, count * log2(ways)
    steps = handling(sides, 0) + handling(values, bits) * (15 if sides == sums.D66 else 1)
    if kept == 1 < count:
        steps += sides * multiplying(bits, bits)
    elif kept < count:
        horner = (kept - 1) * multiplying(values * bits / 4, sides * bits / 2)
        steps += sides * (horner + 10 * kept + values * bits / 1500)
    return Estimate(kept * low, kept * sides, values, bits, steps, dice)


def _joined(left: Estimate, operation: str, right: Estimate) -> Estimate:
    if left.dice + right.dice > MOST_DICE:
        raise too_many_dice()
    # The extremes come from the ends of each range or, in a division, from dividing by 1 or -1.
    rights = [n for n in (right.low, right.high, -1, 1) if right.low <= n <= right.high]
    if operation[0] == "/":  # Whether zero can really come up is found out when solving.
        rights = [n for n in rights if n] or [1]
    ends = [sums.OPERATIONS[operation](a, b) for a in (left.low, left.high) for b in rights]
    span, pairs = max(ends) - min(ends) + 1, left.values * right.values
    values, bits = min(span, pairs), left.bits + right.bits
    if operation in ("+", "-") and pairs > 4 * span:
        packed = ((side.high - side.low + 1) * (bits + 8) for side in (left, right))
        steps = multiplying(*packed) + handling(span, bits)
    else:
        steps = pairs * (2 + bits / 500 + multiplying(left.bits, right.bits))
    steps += left.steps + right.steps + handling(values, bits)
    return Estimate(min(ends), max(ends), values, bits, steps, left.dice + right.dice)
