"""A 20D chain against icepool and dyce: ``python -m benchmarks.chain``.

Twenty dice, reduction 1 and five challenges; success, fumble and fatigue for each target from 1 to
12, one call each. Every side starts with empty caches, may share work between targets, and must
give the same exact fractions.
"""

import warnings
from collections import Counter
from fractions import Fraction
from functools import cache

import icepool
from dyce import H
from dyce.evaluation import expand

from benchmarks.timing import best_time, report
from rokumen.systems.twenty_d import check_odds, odds

DICE, REDUCTION, CHALLENGES, TARGETS = 20, 1, 5, range(1, 13)

# The peers are far faster on integers than on tuples, so a roll is sixes × HELD + ones, and a
# position is held × HELD + lost, plus FUMBLED.
HELD, FUMBLED = 32, 1024
FACES = [1, 0, 0, 0, 0, HELD]


def rokumen():
    answers = [
        check_odds(dice=DICE, target=target, reduction=REDUCTION, challenges=CHALLENGES)
        for target in TARGETS
    ]
    return [(answer.success, answer.fumble, answer.fatigue) for answer in answers]


def change(roll, count):
    if roll == count:
        return FUMBLED + roll
    return roll - min(roll % HELD, REDUCTION)


def summary(weights, target):
    total, fatigue = sum(weights.values()), Counter()
    for position, weight in weights.items():
        fatigue[position % HELD] += weight
    return (
        Fraction(sum(w for at, w in weights.items() if target * HELD <= at < FUMBLED), total),
        Fraction(sum(w for at, w in weights.items() if at >= FUMBLED), total),
        {lost: Fraction(weight, total) for lost, weight in fatigue.items() if weight},
    )


def stepper(die, relabel):
    """One challenge from a position, as a peer's distribution. Every target shares the results."""
    changes = cache(lambda count: relabel(count @ die, lambda roll: change(roll, count)))

    @cache
    def onward(position):
        count = DICE - sum(divmod(position, HELD))
        return changes(count) + position if count else position

    return lambda position, target: position if position >= target * HELD else onward(position)


def with_icepool():
    step = stepper(icepool.Die(FACES), icepool.Die.map)

    def chain(target):
        return icepool.Die([0]).map(lambda position: step(position, target), repeat=CHALLENGES)

    return [summary(dict(chain(target).items()), target) for target in TARGETS]


def with_dyce():
    step = stepper(H(Counter(FACES)), H.apply)

    def chain(target):
        positions = H({0: 1})
        for _challenge in range(CHALLENGES):
            positions = expand(
                lambda result: step(result.outcome, target),
                positions,
                min_path_probability=Fraction(0),
            )
        return positions

    return [summary(dict(chain(target).items()), target) for target in TARGETS]


def forget():
    for function in vars(odds).values():
        if hasattr(function, "cache_clear"):
            function.cache_clear()


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # dyce calls expand experimental.
    peers = {"icepool": with_icepool, "dyce": with_dyce}
    for name, peer in peers.items():
        assert peer() == rokumen(), f"{name} disagrees"
    times = {name: best_time(peer, rounds=3) for name, peer in peers.items()}
    report("20D chain", best_time(rokumen, before=forget), times, target=5)
