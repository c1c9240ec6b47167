import doctest
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import icepool
import pytest

from rokumen.kernel.refusal import Refusal
from rokumen.systems import twenty_d
from rokumen.systems.twenty_d import Spec, best_play, check_odds, odds, series_odds
from rokumen.systems.twenty_d.challenge import achievement, resolve, sort_faces
from rokumen.systems.twenty_d.questions import QUESTIONS

SPECS = {
    "plain": Spec(),
    "skilled": Spec(bonus=1, reduction=1),
    "hindered": Spec(bonus=-1, foul_faces=(1, 2, 3)),
    "surge": Spec(success_faces=(5, 6), reduction=1),
    "great weapon": Spec(convert=1),
    "fireball": Spec(double=True, fatigue_cost=1),
    "seduce again": Spec(strain=True, reduction=1),
    "unarmed": Spec(wound=1, reduction=1),
    "blood magic": Spec(wound_cost=1, fatigue_cost=1),
}


@pytest.mark.parametrize("module", [twenty_d, odds])
def test_the_docstrings_are_true(module):
    names = {"check_odds": check_odds}
    failed, tried = doctest.testmod(module, extraglobs=names)
    assert tried
    assert not failed


def by_icepool(active, dice, target, bonus, reduction, challenges):
    """The rules written out afresh, over states of (successes, fatigue, verdict)."""
    die = icepool.d6.map(lambda face: icepool.Vector((int(face == 6), int(face == 1))))

    def challenge(held, lost, verdict):
        rolled = min(dice, active - held - lost)
        if verdict or not rolled:
            return held, lost, verdict

        def read(sixes, ones):
            if ones == rolled:
                return held, lost + ones, "fumble"
            passed = held + sixes + bonus >= target
            return held + sixes, lost + max(0, ones - reduction), "pass" if passed else ""

        return (rolled @ die).map(read, star=True)

    return icepool.Die([(0, 0, "")]).map(challenge, star=True, repeat=challenges)


@pytest.mark.parametrize(
    ("active", "dice", "target", "bonus", "reduction", "challenges"),
    [
        (20, 20, 4, 0, 0, 1),
        (20, 20, 7, 1, 1, 3),
        (20, 3, 3, 0, 0, 9),
        (30, 26, 6, 0, 2, 2),
        (7, 10, 4, 1, 0, 6),
        (5, 2, 1, 2, 1, 4),  # The bonus is enough, but the first roll can still fumble.
        (3, 3, 9, 0, 0, 5),
        (1, 1, 1, 0, 3, 7),
    ],
)
def test_agrees_with_icepool(active, dice, target, bonus, reduction, challenges):
    ends = by_icepool(active, dice, target, bonus, reduction, challenges)
    ours = check_odds(
        active=active,
        dice=dice,
        target=target,
        bonus=bonus,
        reduction=reduction,
        challenges=challenges,
    )
    lost = ends.marginals[1]
    assert ours.success == ends.marginals[2].probability("pass")
    assert ours.fumble == ends.marginals[2].probability("fumble")
    assert ours.fatigue == {n: lost.probability(n) for n in lost}
    assert ours.collapse == lost.probability(active)


@cache
def every_roll(spec, free, dice):
    """The chance of each (outcome, dice lost), face by face."""
    cost = spec.fatigue_cost + spec.wound_cost
    rolled = min(dice, free - cost)
    chances = Counter()
    for faces in product(range(1, 7), repeat=rolled) if rolled > 0 else ():
        outcome = resolve(spec, *sort_faces(spec, faces), free - cost - rolled)
        chances[outcome, cost + outcome.fatigue + outcome.wounds] += Fraction(1, 6**rolled)
    return chances


def every_ending(spec, free, dice, target, held, challenges):
    """(chance, achievement, dice lost, fumbled) for each course that the series can take."""
    rolls = every_roll(spec, free, dice) if challenges else {}
    if not rolls:
        yield Fraction(1), achievement(spec, held), 0, False
    for (outcome, loss), chance in rolls.items():
        now = held + outcome.successes
        result = achievement(spec, now, fumbled=outcome.fumble)
        if outcome.fumble or (target is not None and result >= target):
            yield chance, result, loss, outcome.fumble
            continue
        rest = every_ending(
            spec, free - outcome.successes - loss, dice, target, now, challenges - 1
        )
        yield from ((chance * p, result, loss + lost, end) for p, result, lost, end in rest)


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
@pytest.mark.parametrize(("target", "held"), [(None, 0), (None, 2), (1, 0), (3, 0), (4, 1)])
@pytest.mark.parametrize(
    ("free", "dice", "challenges"), [(6, 3, 3), (4, 4, 1), (2, 5, 4), (0, 1, 1)]
)
def test_agrees_with_every_roll_of_a_small_pool(spec, target, held, free, dice, challenges):
    results, losses, verdicts = Counter(), Counter(), Counter()
    for chance, result, lost, fumbled in every_ending(spec, free, dice, target, held, challenges):
        results[result] += chance
        losses[lost] += chance
        verdicts["fumble" if fumbled else result >= (target or 0)] += chance
    ours = series_odds(spec, free=free, dice=dice, target=target, held=held, challenges=challenges)
    assert (ours.success, ours.fumble) == (verdicts[True], verdicts["fumble"])
    assert ours.achievement.probabilities() == results
    assert ours.fatigue == losses
    assert ours.collapse == losses[free + held]


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_the_chance_to_pass_is_that_of_the_whole_odds(spec):
    cases = product((0, 3, 20), (1, 4, 20), (1, 4, 25), (0, 2), (1, 3))
    for free, dice, target, held, challenges in cases:
        whole = series_odds(
            spec, free=free, dice=dice, target=target, held=held, challenges=challenges
        )
        assert odds.chance_to_pass(spec, free, dice, target, held, challenges) == whole.success


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_dice_beyond_the_most_that_can_be_lost_make_no_difference(spec):
    for dice in (1, 2, 5):
        few = series_odds(spec, free=odds.most_lost(spec, dice) + 1, dice=dice, target=2)
        assert few == series_odds(spec, free=20, dice=dice, target=2)


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
@pytest.mark.parametrize("price", [Fraction(0), Fraction(1, 20), Fraction(1, 3), Fraction(2)])
@pytest.mark.parametrize(("target", "challenges"), [(1, 1), (1, 3), (3, 3), (9, 2)])
def test_best_play_is_the_best_of_all_choices(spec, price, target, challenges):
    @cache
    def values(free, held, left):
        found = {}
        for count in range(1, free - spec.fatigue_cost - spec.wound_cost + 1):
            found[count] = 0
            for (outcome, loss), chance in every_roll(spec, free, count).items():
                now, worth = held + outcome.successes, 0
                if not outcome.fumble and achievement(spec, now) >= target:
                    worth = 1
                elif not outcome.fumble and left > 1:
                    worth = max(
                        [0, *values(free - outcome.successes - loss, now, left - 1).values()]
                    )
                found[count] += chance * (worth - price * loss)
        return found

    first = values(5, 0, challenges)
    best = best_play(spec, free=5, target=target, price=price, challenges=challenges)
    assert (best.value, best.dice) == (max(first.values()), max(first, key=first.get))


def test_the_question_answers_in_either_form():
    (question,) = QUESTIONS
    assert question.ask({"dice": "２", "target": "1"}) == {
        "success": Fraction(11, 36),
        "fumble": Fraction(1, 36),
        "fatigue": {0: Fraction(25, 36), 1: Fraction(10, 36), 2: Fraction(1, 36)},
    }
    best = question.ask({"fatigue_price": "1/4", "target": "1"})
    assert best == {"value": 1 - Fraction(5, 6) ** 8 - Fraction(8, 6) / 4, "dice": 8}
    assert question.ask({"fatigue_price": "0", "target": "1"})["dice"] == 20


@pytest.mark.parametrize(
    ("numbers", "code"),
    [
        ({"dice": 0}, "bad_value"),
        ({"dice": 2.5}, "bad_value"),
        ({"reduction": -1}, "bad_value"),
        ({"challenges": 0}, "bad_value"),
        ({"challenges": 9999}, "too_much_work"),
        ({"active": 200, "dice": 200, "target": 90, "challenges": 5}, "too_much_work"),
    ],
)
def test_refuses_impossible_or_endless_questions(numbers, code):
    with pytest.raises(Refusal) as refusal:
        check_odds(**{"dice": 20, "target": 9} | numbers)
    assert refusal.value.code == code


def test_refuses_an_endless_search_for_the_best_play():
    with pytest.raises(Refusal, match="limit"):
        best_play(Spec(), free=100, target=30, price=Fraction(1, 20), challenges=5)
