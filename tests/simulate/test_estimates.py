from collections import Counter
from math import comb

import pytest

from rokumen.simulate import Amount, Chance


@pytest.mark.parametrize(
    ("times", "trials", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1)],
)
def test_wilson_intervals(times, trials, low, high):
    assert Chance(times, trials).interval() == pytest.approx((low, high), abs=1e-4)


@pytest.mark.parametrize("truth", [0.03, 0.5, 0.85])
def test_the_interval_holds_the_truth_about_95_times_in_100(truth):
    def holds(times):
        low, high = Chance(times, 300).interval()
        return low <= truth <= high

    covered = sum(
        comb(300, k) * truth**k * (1 - truth) ** (300 - k) for k in range(301) if holds(k)
    )
    assert covered == pytest.approx(0.95, abs=0.015)


def test_what_happened_once_is_not_shown_as_never():
    shown = [str(Chance(times, 10_000)) for times in (0, 1, 9_999, 10_000)]
    assert shown == ["0%", "<0.1%", ">99.9%", "100%"]


def test_a_mean_and_its_interval():
    amount = Amount(Counter({2: 50, 4: 50}))
    assert amount.value == 3
    assert amount.interval() == pytest.approx((2.803, 3.197), abs=1e-3)


def test_a_single_trial_has_a_mean():
    assert Amount(Counter({7: 1})).interval() == (7, 7)


@pytest.mark.parametrize("amounts", [[0], [-3, 0, 4], range(14), range(15), [1, 500]])
def test_a_histogram_leaves_nothing_out(amounts):
    columns = Amount(Counter(amounts)).columns(14)
    assert len(columns) <= 14
    assert sum(chance.times for _span, chance in columns) == len(amounts)
