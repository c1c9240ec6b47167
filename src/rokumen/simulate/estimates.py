"""What a number of trials says about the truth, with 95% confidence."""

from collections import Counter
from math import sqrt
from statistics import NormalDist
from typing import Final

from msgspec import Struct

CONFIDENCE: Final = 0.95


def _z(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


class Chance(Struct, frozen=True):
    """Something that happened ``times`` in ``trials``.

    >>> chance = Chance(81, 263)
    >>> str(chance), chance.bounds
    ('30.8%', '25.5–36.6%')
    """

    times: int
    trials: int

    @property
    def value(self) -> float:
        return self.times / self.trials

    def interval(self, confidence: float = CONFIDENCE) -> tuple[float, float]:
        """Wilson's, which stays honest about something that never happened, or always did."""
        z, hits, misses = _z(confidence), self.times, self.trials - self.times
        reach = z * sqrt(hits * misses / self.trials + z * z / 4)
        low, high = ((hits + z * z / 2 + way) / (self.trials + z * z) for way in (-reach, reach))
        return low if hits else 0.0, high if misses else 1.0

    @property
    def bounds(self) -> str:
        low, high = self.interval()
        return f"{low * 100:.1f}–{high:.1%}"

    def __str__(self) -> str:
        """Only what never happened reads 0%, and only what always did 100%."""
        if self.times in (0, self.trials):
            return f"{self.value:.0%}"
        shown = f"{self.value:.1%}"
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(shown, shown)


class Amount(Struct, frozen=True):
    """In how many trials each amount came up. Its ``value`` is the mean."""

    counts: Counter[int]

    @property
    def value(self) -> float:
        return sum(amount * times for amount, times in self.counts.items()) / self.counts.total()

    def interval(self) -> tuple[float, float]:
        """From the normal approximation, so it is too narrow for a mere handful of trials."""
        mean, trials = self.value, self.counts.total()
        squares = sum((amount - mean) ** 2 * times for amount, times in self.counts.items())
        reach = _z(CONFIDENCE) * sqrt(squares / max(trials - 1, 1) / trials)
        return mean - reach, mean + reach

    @property
    def bounds(self) -> str:
        return "{:z.1f}–{:z.1f}".format(*self.interval())

    def __str__(self) -> str:
        return f"{self.value:z.1f}"

    def columns(self, most: int) -> list[tuple[range, Chance]]:
        """A histogram with at most so many columns, all equally wide."""
        low, high, trials = min(self.counts), max(self.counts), self.counts.total()
        width = (high - low) // most + 1
        spans = (range(start, start + width) for start in range(low, high + 1, width))
        return [(span, Chance(sum(self.counts[n] for n in span), trials)) for span in spans]
