"""Exact odds against icepool, and against every way that the roller can go."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rokumen
from rokumen import DiceError, notation
from rokumen.kernel.dice import DiceNeeded, GivenDice
from rokumen.odds import Distribution, expressions

d = icepool.d


def chances(die):
    return {int(value): Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def by_brute_force(text, faces=(), chance=Fraction(1)):
    try:
        result = notation.roll(text, notation.DICE_BOT, GivenDice(faces))
    except DiceNeeded as needed:
        found, each = Counter(), chance / needed.sides**needed.count
        for more in product(range(1, needed.sides + 1), repeat=needed.count):
            found.update(by_brute_force(text, faces + more, each))
        return found
    return {int(re.findall(r"-?\d+", result.text)[-1]): chance}


@pytest.mark.parametrize(
    "text",
    """
    3D6 1D1 0D6+2 2D0 -2D4*3 2D6-1D4-1 1D6*1D6/1D3U (1D6-3)/2R 2D4/-3 1D4*100+1D3 3D4+3D3 4D4KH2
    4D4KL3 4D4DH1 4D4DL9 3D6MAX+2D3MIN 3D3KH0 3D3KH7 D66 D66A D66D 2D66 2D66KH1 2D66DH1+1D2
    3B6>=5 2B4+2B6<>3 2B6>6 2B6+0B4+1B0<3 2U4[5]+1>=4 2R4[5]>=3 C(7/2U)
    """.split(),  # noqa: SIM905
)
def test_agrees_with_the_roller(text):
    assert rokumen.distribution(text).probabilities() == by_brute_force(text)


terms = st.sampled_from(["1D4", "2D3", "2", "-3", "3D2KH2", "2D3DH", "(1D3-2)", "(1D2*5+1)"])
operations = st.sampled_from(["+{}", "-{}", "*{}", "/{}", "/{}U", "/{}R"])


@settings(max_examples=60, deadline=None)
@given(st.lists(st.builds(str.format, operations, terms), max_size=2))
def test_any_arithmetic_agrees_with_the_roller(parts):
    text = "1D3" + "".join(parts)
    try:
        expected = by_brute_force(text)
    except DiceError:
        with pytest.raises(DiceError, match="zero"):
            rokumen.distribution(text)
    else:
        assert rokumen.distribution(text).probabilities() == expected


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("40D6", lambda: 40 @ d(6)),
        ("7D100", lambda: 7 @ d(100)),
        ("20D6KH10", lambda: d(6).highest(20, 10)),
        ("9D12DH4", lambda: d(12).lowest(9, 5)),
        ("3D66KH2", lambda: (10 * d(6) + d(6)).highest(3, 2)),
        ("10D10-12D8+3", lambda: 10 @ d(10) - 12 @ d(8) + 3),
        ("30B10+5B8>=8", lambda: 30 @ (d(10) >= 8) + 5 @ (d(8) >= 8)),
        ("4R6[<=2]>=5", lambda: 4 @ (d(6).reroll([1, 2], depth="inf") >= 5)),
        ("3U6[6]+2>=15", lambda: 3 @ (d(6).explode(depth=5) + 2 >= 15)),
        ("3U6[4]=12", lambda: 3 @ (d(6).explode([4, 5, 6], depth=5) == 12)),
        ("2U4[2]<7", lambda: 2 @ (d(4).explode([2, 3, 4], depth=5) < 7)),
        ("2U6[6]>-3", lambda: icepool.Die([2])),
    ],
)
def test_agrees_with_icepool(text, die):
    assert rokumen.distribution(text).probabilities() == chances(die())


@given(st.lists(st.integers(-4, 6), min_size=1, max_size=6), st.integers(1, 5), st.data())
@settings(deadline=None)
def test_dice_with_any_faces(faces, count, data):
    ours, theirs = Distribution.die(faces), icepool.Die(faces)
    kept = data.draw(st.integers(1, count))
    assert ours.times(count).probabilities() == chances(count @ theirs)
    assert ours.highest(kept, of=count).probabilities() == chances(theirs.highest(count, kept))
    assert ours.lowest(kept, of=count).probabilities() == chances(theirs.lowest(count, kept))


def test_weights_count_the_ways_and_never_overflow():
    weights = rokumen.distribution("200D6").weights
    assert (weights[200], weights[201], sum(weights.values())) == (1, 200, 6**200)


@pytest.mark.parametrize(
    "text", ["２ｄ６＋１＞＝７　回避", "S2D6+1>=7", "2D6 + 1 >= 7", "2D6+1>=7 -回避-"]
)
def test_reads_a_command_as_people_type_it(text):
    assert expressions.dice_odds(text).command == "2D6+1>=7"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "not a sum"),
        ("4TY6", "not a sum"),
        ("x2 1D6", "not a sum"),
        ("4B6", "Add a target"),
        ("3R6>=5", "no end"),
        ("3R6>=1", "for ever"),
        ("3U6>=7", "for ever"),
        ("6/(1D3-2)", "zero"),
        ("201D6KH1", "at most 200"),
        ("201B6>=1", "at most 200"),
        ("+".join(["200D1"] * 51), "at most 10,000"),
        ("1U6[6]>=99999999999", "few seconds"),
    ],
    ids=lambda value: value[:20],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(DiceError, match=cause):
        rokumen.distribution(text)


@pytest.mark.parametrize(
    "text", ["200D10000", "200D10000KH100", "1D10000*1D10000", "2D6+100D100*100D100"]
)
def test_too_much_work_is_refused_before_any_is_done(text, monkeypatch):
    monkeypatch.setattr(expressions, "_solve", lambda node: pytest.fail("work began"))
    with pytest.raises(DiceError, match="few seconds"):
        rokumen.distribution(text)
