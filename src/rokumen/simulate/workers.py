"""Processes that play trials at low priority, and never outlive the one that started them."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from typing import Any, Final, TypeVar

from rokumen.kernel.pack import Fight
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.simulate.matchup import Matchup
from rokumen.simulate.trial import Arena, Outcome

_ = phrasebook(__name__)

T = TypeVar("T")

MAX_WORKERS: Final = 61
"""Windows can wait for no more."""
BATCH_SECONDS: Final = 0.05
"""Long enough that messages cost little, short enough that nobody waits for a straggler."""


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


class Workers:
    """Hands out calls to an ``Arena``'s methods, and takes the answers back in order."""

    def __init__(self, submit: Callable[..., Future[Any]], count: int) -> None:
        self._submit, self._count = submit, count

    def ask(self, method: Callable[..., T], *arguments: object) -> T:
        answer: T = self._submit(method, *arguments).result()
        return answer

    def outcomes(self, fight: Fight, numbers: range) -> Iterator[Outcome]:
        """Only a few batches are under way at a time, so it is cheap to stop reading."""
        under_way: deque[Future[tuple[list[Outcome], float]]] = deque()
        size = 1
        while numbers or under_way:
            while numbers and len(under_way) < 3 * self._count:
                under_way.append(self._submit(_timed_outcomes, fight, numbers[:size]))
                numbers = numbers[size:]
            batch, seconds = under_way.popleft().result()
            size = min(2 * size, 1 + int(len(batch) * BATCH_SECONDS / max(seconds, 1e-6)))
            yield from batch


@contextmanager
def hire(matchup: Matchup, seed: int, count: int) -> Iterator[Workers]:
    """``count`` new processes or, with 0, this one."""
    if not count:
        yield _this_process(Arena(matchup, seed))
        return
    # Spawned everywhere: Windows has nothing else, and a server's threads must not be forked.
    context = get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    # In shared memory, since a large argument would make each process wait for the last to start.
    start = (lifeline, context.RawArray("c", pickle.dumps(matchup)), seed)
    try:
        with lifeline, ProcessPoolExecutor(count, context, _start, start) as pool, our_end:
            for _worker in range(count):  # The pool starts a process only when it has work.
                pool.submit(int)
            yield Workers(lambda *call: pool.submit(_work, *call), count)
    except BrokenExecutor:
        reason = _("A process of the simulator was ended from outside, or could not start.")
        raise Refusal("worker_lost", reason) from None


def _this_process(arena: Arena) -> Workers:
    def submit(method: Callable[..., T], *arguments: object) -> Future[T]:
        done = Future[T]()
        done.set_result(method(arena, *arguments))
        return done

    return Workers(submit, 1)


def _timed_outcomes(arena: Arena, fight: Fight, numbers: range) -> tuple[list[Outcome], float]:
    began = time.perf_counter()
    return arena.outcomes(fight, numbers), time.perf_counter() - began


# The rest runs in the workers.

_arena: Arena


def _start(lifeline: Any, matchup: Any, seed: int) -> None:
    """The matchup comes pickled, so that its system is imported at low priority too."""
    global _arena
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    threading.Thread(target=_exit_when_cut, args=[lifeline], daemon=True).start()
    _give_way()
    gc.set_threshold(50_000)  # Trials leave next to nothing for the collector.
    _arena = Arena(pickle.loads(matchup.raw), seed)


def _work(method: Callable[..., T], *arguments: object) -> T:
    return method(_arena, *arguments)


def _exit_when_cut(lifeline: Any) -> None:
    """Nothing is ever sent. The pipe closes when the parent is done, or is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def _give_way() -> None:
    if sys.platform == "win32":
        from ctypes import windll, wintypes

        this_process, below_normal = wintypes.HANDLE(-1), 0x4000
        windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)
