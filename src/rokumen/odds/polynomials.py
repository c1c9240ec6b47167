"""Weights as polynomials: item ``n`` of a list is the number of ways to roll ``n``.

Adding dice multiplies their polynomials. Where that pays, the coefficients are packed side by side
into one integer, so that Python's long multiplication does the inner loops.
"""

from itertools import accumulate, pairwise
from math import comb


def _width(total: int) -> int:
    """Bytes enough for any coefficient."""
    return total.bit_length() // 8 + 1


def _packed(weights: list[int], width: int) -> int:
    return int.from_bytes(b"".join(w.to_bytes(width, "little") for w in weights), "little")


def _unpacked(packed: int, width: int, length: int) -> list[int]:
    data = packed.to_bytes(width * length, "little")
    return [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]


def product(left: list[int], right: list[int]) -> list[int]:
    width = _width(sum(left) * sum(right))
    packed = _packed(left, width) * _packed(right, width)
    return _unpacked(packed, width, len(left) + len(right) - 1)


def power(die: list[int], count: int) -> list[int]:
    """The sum of ``count`` dice. The first weight must not be zero.

    If Q = Pⁿ then P·Q′ = n·P′·Q, which gives each coefficient of Q from the ones before it.
    """
    if die.count(1) == len(die):
        return _fair_power(len(die), count)
    faces = [(face, weight) for face, weight in enumerate(die) if face and weight]
    ways = [die[0] ** count]
    for n in range(1, count * (len(die) - 1) + 1):
        terms = ((face * (count + 1) - n) * w * ways[n - face] for face, w in faces if face <= n)
        ways.append(sum(terms) // (n * die[0]))
    return ways


def _fair_power(sides: int, count: int) -> list[int]:
    """With P = (1 − xˢ) / (1 − x) that recurrence has three terms, and the result is symmetric."""
    last = count * (sides - 1)
    ways = [0] * sides + [1]  # Padded, so that ways[n] is the coefficient one die's width back.
    for n in range(last // 2):
        ways.append(
            (
                (n + count) * ways[-1]
                + (n + 1 - sides - count * sides) * ways[n + 1]
                + (last + sides - n) * ways[n]
            )
            // (n + 1)
        )
    rising = ways[sides:]
    return rising + rising[: (last + 1) // 2][::-1]


def highest(die: list[int], count: int, kept: int) -> list[int]:
    """The sum of the highest ``kept`` of ``count`` dice.

    Rolls are grouped by the lowest kept face and by how many dice are above it. Those dice make a
    power of the polynomial of the higher faces, so the groups add up by Horner's rule.
    """
    if not kept:
        return [sum(die) ** count]
    if kept == 1:
        at_most = [ways**count for ways in accumulate(die, initial=0)]
        return [after - before for before, after in pairwise(at_most)]
    dropped, width = count - kept, _width(sum(die) ** count)
    bits, higher, below, packed = 8 * width, 0, sum(die), 0
    for face, weight in reversed(list(enumerate(die))):
        below -= weight
        # The ways for `rest` dice to show this face or less, with at most `dropped` showing less.
        ways, too_low, group = (weight + below) ** dropped, below ** (dropped + 1), 0
        for rest in range(dropped + 1, count + 1):
            ways = (weight + below) * ways - comb(rest - 1, dropped) * too_low
            too_low *= weight
            group = group * higher + comb(count, rest) * ways
        packed += group << bits * kept * face
        higher = (higher + weight) << bits
    return _unpacked(packed, width, kept * (len(die) - 1) + 1)
