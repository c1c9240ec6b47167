"""Exact odds against icepool and dyce: ``python -m benchmarks.odds``.

Every timing is the first call in a new process, after its imports, so all caches are cold.
"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import dyce
import icepool

from benchmarks.timing import best_time, report
from rokumen import distribution

WORK = {
    "20D6KH10": (
        10,
        lambda: dict(icepool.d(6).highest(20, 10).items()),
        lambda: dict((20 @ dyce.P(6)).at(slice(-10, None)).items()),
    ),
    "100D6": (
        50,
        lambda: dict((100 @ icepool.d(6)).items()),
        lambda: dict((100 @ dyce.H(6)).items()),
    ),
    "50D100": (
        50,
        lambda: dict((50 @ icepool.d(100)).items()),
        lambda: dict((50 @ dyce.H(100)).items()),
    ),
}


def first_call(text: str, who: str) -> tuple[float, dict[int, int]]:
    _target, by_icepool, by_dyce = WORK[text]
    ways = {"rokumen": lambda: distribution(text).weights, "icepool": by_icepool, "dyce": by_dyce}
    answers = []
    return best_time(lambda: answers.append(ways[who]()), rounds=1), answers[0]


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for text, (target, *_peers) in WORK.items():
            times, answers = {}, []
            for who in ("rokumen", "icepool", "dyce"):
                runs = [fresh.submit(first_call, text, who).result() for _round in range(3)]
                times[who] = min(seconds for seconds, _answer in runs)
                answers.append(runs[0][1])
            assert answers[0] == answers[1] == answers[2], f"The answers for {text} differ."
            report(text, times.pop("rokumen"), times, target)


if __name__ == "__main__":
    main()
