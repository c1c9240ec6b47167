"""The real dice source. Each check would fail fair dice less than once in a billion runs."""

import multiprocessing
from collections import Counter
from math import log, sqrt

import pytest

from rokumen.kernel.dice import SystemDice

SURPRISE = log(10**10)


def is_fair(outcomes, kinds):
    """A chi-squared test, with Laurent and Massart's bound on the upper tail."""
    expected, seen, freedom = len(outcomes) / kinds, Counter(outcomes), kinds - 1
    statistic = sum((count - expected) ** 2 / expected for count in seen.values())
    limit = freedom + 2 * sqrt(freedom * SURPRISE) + 2 * SURPRISE
    return len(seen) == kinds and statistic < limit


@pytest.mark.parametrize("sides", [2, 6, 10, 100, 129, 255, 256, 300])
def test_every_face_is_as_likely(sides):
    faces = SystemDice().roll(2_000_000 if sides == 6 else 60_000, sides)
    assert set(faces) == set(range(1, sides + 1))
    assert is_fair(faces, sides)


def test_the_check_would_notice_bytes_taken_modulo_six():
    assert not is_fair([byte % 6 for byte in range(256)] * 7812, 6)


def test_one_die_says_nothing_about_the_next():
    assert is_fair([tuple(SystemDice().roll(2)) for _roll in range(20_000)], 36)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_rolls_its_own_dice():
    dice = SystemDice()
    dice.roll(1)  # Leaves the rest of a block of faces for the child to inherit.
    with multiprocessing.get_context("fork").Pool(1) as child:
        theirs = child.apply(dice.roll, (60_000,))
    ours = dice.roll(60_000)
    assert theirs[:30] != ours[:30]
    assert is_fair(theirs, 6)
    assert is_fair(list(zip(ours, theirs, strict=True)), 36)
