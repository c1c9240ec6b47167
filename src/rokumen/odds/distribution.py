"""Exact distributions over integers, in Python integers throughout."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from msgspec import Struct

from rokumen.odds import polynomials


class Distribution(Struct, frozen=True):
    """How many equally likely ways lead to each value.

    >>> two_dr = Distribution.die([1, 2, 3, 4, 5, 0]).times(2)
    >>> two_dr.chance(lambda total: total <= 7)
    Fraction(5, 6)
    >>> (two_dr + 3).mean()
    Fraction(8, 1)

    Nothing here checks how long it will take. Call ``afford`` first where people choose the sizes.
    """

    weights: dict[int, int]
    """Ascending by value, with no zeros."""

    @classmethod
    def of(cls, weights: Mapping[int, int]) -> Distribution:
        """From weights in any order."""
        return cls({value: weights[value] for value in sorted(weights) if weights[value]})

    @classmethod
    def die(cls, faces: Iterable[int]) -> Distribution:
        """One die, given what each face is worth."""
        return cls.of(Counter(faces))

    @classmethod
    def certain(cls, value: int) -> Distribution:
        return cls({value: 1})

    @classmethod
    def _from_run(cls, low: int, weights: list[int]) -> Distribution:
        return cls({value: weight for value, weight in enumerate(weights, low) if weight})

    def _run(self) -> list[int]:
        """The weight of every value from the lowest to the highest."""
        return [self.weights.get(value, 0) for value in range(self.low, self.high + 1)]

    @property
    def low(self) -> int:
        return next(iter(self.weights))

    @property
    def high(self) -> int:
        return next(reversed(self.weights))

    @property
    def total(self) -> int:
        return sum(self.weights.values())

    def chance(self, wanted: Callable[[int], bool]) -> Fraction:
        return Fraction(sum(w for value, w in self.weights.items() if wanted(value)), self.total)

    def at_least(self, target: int) -> Fraction:
        return self.chance(lambda value: value >= target)

    def mean(self) -> Fraction:
        return Fraction(sum(value * w for value, w in self.weights.items()), self.total)

    def probabilities(self) -> dict[int, Fraction]:
        total = self.total
        return {value: Fraction(weight, total) for value, weight in self.weights.items()}

    def map(self, change: Callable[[int], int]) -> Distribution:
        """The distribution of ``change(value)``."""
        return self.combine(Distribution.certain(0), lambda value, _zero: change(value))

    def combine(self, other: Distribution, join: Callable[[int, int], int]) -> Distribution:
        """The distribution of ``join(a, b)`` for independent ``a`` and ``b``."""
        weights: dict[int, int] = {}
        for right, right_weight in other.weights.items():
            for left, left_weight in self.weights.items():
                value = join(left, right)
                weights[value] = weights.get(value, 0) + left_weight * right_weight
        return Distribution.of(weights)

    def __neg__(self) -> Distribution:
        return Distribution({-value: self.weights[value] for value in reversed(self.weights)})

    def __add__(self, other: Distribution | int) -> Distribution:
        if isinstance(other, int):
            return Distribution({value + other: w for value, w in self.weights.items()})
        span = self.high - self.low + other.high - other.low
        if len(self.weights) * len(other.weights) <= 4 * span + 4:  # Few values, or far apart.
            return self.combine(other, operator.add)
        run = polynomials.product(self._run(), other._run())
        return self._from_run(self.low + other.low, run)

    def __sub__(self, other: Distribution | int) -> Distribution:
        return self + -other

    def times(self, count: int) -> Distribution:
        """The sum of ``count`` independent rolls."""
        return self._from_run(count * self.low, polynomials.power(self._run(), count))

    def highest(self, kept: int, *, of: int) -> Distribution:
        """The sum of the highest ``kept`` of several independent rolls."""
        run = polynomials.highest(self._run(), of, kept)
        return self._from_run(kept * self.low, run)

    def lowest(self, kept: int, *, of: int) -> Distribution:
        """The sum of the lowest ``kept`` of several independent rolls."""
        return -(-self).highest(kept, of=of)
