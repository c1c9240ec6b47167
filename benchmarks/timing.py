"""What the benchmarks share: timing that a busy machine disturbs little, and one way to report."""

import time
from collections.abc import Callable


def best_time(
    work: Callable[[], object],
    *,
    before: Callable[[], object] = lambda: None,
    rounds: int = 5,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """The seconds that ``work`` takes at best. ``before`` runs untimed, to empty caches.

    The clock counts this process's CPU time. Pass ``time.perf_counter`` for work that waits, or
    that runs in other processes.
    """
    times = []
    for _round in range(rounds):
        before()
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def report(work: str, ours: float, peers: dict[str, float], target: float) -> None:
    """Print how many times faster we were than the fastest peer."""
    ratio = min(peers.values()) / ours
    times = ", ".join(f"{who} {s * 1000:,.2f} ms" for who, s in {"rokumen": ours, **peers}.items())
    verdict = "met" if ratio >= target else "MISSED"
    print(f"{work}: {ratio:,.1f}x (target {target:g}x, {verdict}); {times}")
