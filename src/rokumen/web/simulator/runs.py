"""The simulations that a server is running, or has lately run."""

import asyncio
import logging
import secrets
import time
from collections.abc import Mapping
from contextlib import closing
from typing import Final

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.simulate import Report, Simulation
from rokumen.web.errors import not_found

_ = phrasebook(__name__)

MAX_RUNNING: Final = 2
MAX_KEPT: Final = 20
MAX_MINUTES: Final = 10


class Run:
    """Worker processes play the fights. A thread here only counts up their outcomes."""

    def __init__(
        self, owner: str, simulation: Simulation, typed: Mapping[str, str], pools: asyncio.Semaphore
    ) -> None:
        self.id = secrets.token_urlsafe(9)
        self.owner, self.simulation, self.typed = owner, simulation, typed
        self.report: Report | None = None
        self.stopped: Words = ""
        """Why it ended before its last trial."""
        self._task = asyncio.create_task(self._see_through(pools))

    @property
    def running(self) -> bool:
        return not (self.stopped or self._task.done())

    def stop(self, why: Words) -> None:
        if self.running:
            self.stopped = why

    async def _see_through(self, pools: asyncio.Semaphore) -> None:
        try:
            async with pools:  # A run that was just stopped may not have let go of its pool yet.
                if not self.stopped:
                    await asyncio.to_thread(self._follow)
        except asyncio.CancelledError:
            self.stop(_("The server is shutting down."))
            raise
        except Refusal as refusal:
            self.stop(refusal.reason)
        except Exception:
            logging.getLogger(__name__).exception("A simulation failed.")
            self.stop(_("The simulator met a fault. The server's log has the details."))

    def _follow(self) -> None:
        deadline = time.monotonic() + 60 * MAX_MINUTES
        with closing(self.simulation.reports()) as reports:
            for report in reports:
                if self.stopped:
                    return
                self.report = report
                if time.monotonic() > deadline and not report.typical:
                    self.stopped = _("Stopped at the limit of {n} minutes.", n=MAX_MINUTES)


class Runs:
    """The owner of a run is the address of the page that started it: the host's, or a room's."""

    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._pools = asyncio.Semaphore(MAX_RUNNING)

    def start(self, owner: str, simulation: Simulation, typed: Mapping[str, str]) -> Run:
        """It takes the place of whatever the same owner has running."""
        if sum(run.running and run.owner != owner for run in self._runs) >= MAX_RUNNING:
            reason = _("At most {n} simulations run at once. Try again soon.", n=MAX_RUNNING)
            raise Refusal("too_fast", reason)
        for run in self._runs:
            if run.owner == owner:
                run.stop(_("Stopped for a newer simulation."))
        if len(self._runs) >= MAX_KEPT:
            self._runs.remove(next(run for run in self._runs if not run.running))
        self._runs.append(Run(owner, simulation, typed, self._pools))
        return self._runs[-1]

    def find(self, owner: str, run_id: str) -> Run | None:
        return next((run for run in self._runs if (run.owner, run.id) == (owner, run_id)), None)

    def get(self, owner: str, run_id: str) -> Run:
        if not (run := self.find(owner, run_id)):
            raise not_found()
        return run
