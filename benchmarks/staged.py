"""A Brave staged check, 4 PCs × 5 rounds with a threshold bonus, against icepool and dyce.

Each PC takes the better of two actions. Once the first has a sum of 16, the second has +2.
The peers get the state packed into one integer, and every roll worked out beforehand.
"""

from fractions import Fraction

import icepool
from dyce import H

from benchmarks.timing import best_time, report
from rokumen.systems.brave import odds
from rokumen.systems.brave.questions import QUESTIONS

PARTY = ((3, 4), (3, 2), (4, 2), (2, 1))
ROUNDS, TARGET, THRESHOLD, BONUS = 5, 220, 16, 2
TOTAL = 32  # A state is total * TOTAL + the first action's sum, capped at the threshold.


def ours() -> Fraction:
    first, second = zip(*PARTY, strict=True)
    question = next(each for each in QUESTIONS if each.name == "staged")
    return question.answer(
        first=first, second=second, rounds=ROUNDS, target=TARGET, threshold=THRESHOLD, bonus=BONUS
    )["success"]


def effort(first: int, second: int):
    def step(state: int, dice: int) -> int:
        asked = state % TOTAL
        other = second + BONUS * (asked >= THRESHOLD)
        if first < other:
            return state + (dice + other) * TOTAL
        return state + (dice + first) * TOTAL + min(dice + first, THRESHOLD - asked)

    return step


def with_icepool() -> Fraction:
    state, dice = icepool.Die([0]), icepool.Die(range(1, 7)) + icepool.Die(range(1, 7))
    for abilities in PARTY * ROUNDS:
        state = icepool.map(effort(*abilities), state, dice, star=False)
    return state.probability(">=", TARGET * TOTAL)


def with_dyce() -> Fraction:
    state, dice = H({0: 1}), 2 @ H(6)
    for abilities in PARTY * ROUNDS:
        state = state.apply(effort(*abilities), dice)
    return Fraction(sum(n for packed, n in state.items() if packed >= TARGET * TOTAL), state.total)


if __name__ == "__main__":
    assert ours() == with_icepool() == with_dyce()
    report(
        "Brave staged check, 4 PCs x 5 rounds",
        best_time(ours, before=odds.ways.cache_clear),
        {"icepool": best_time(with_icepool), "dyce": best_time(with_dyce)},
        10,
    )
