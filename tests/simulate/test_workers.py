import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rokumen.kernel.refusal import Refusal
from rokumen.packs import shipped
from rokumen.simulate import Matchup, Simulation
from tests.support.server import wait_until

ENDLESS = """
import multiprocessing
from tests.simulate.test_workers import long_simulation

for report in long_simulation().reports(workers=2):
    print(*(child.pid for child in multiprocessing.active_children()), flush=True)
"""


def long_simulation():
    pack = shipped("brave", "escape")
    return Simulation(Matchup(pack, (*pack.characters.values(),), pack.fights["eater"]), 100_000)


@pytest.fixture
def under_way():
    """A simulation's reports, and its one worker."""
    others = set(multiprocessing.active_children())
    reports = long_simulation().reports(workers=1)
    next(reports)
    (worker,) = set(multiprocessing.active_children()) - others
    yield reports, worker
    reports.close()


def test_cancelling_ends_the_workers(under_way):
    reports, worker = under_way
    reports.close()
    assert not worker.is_alive()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no nice values.")
def test_workers_give_way_to_the_table(under_way):
    ours, theirs = (os.getpriority(os.PRIO_PROCESS, pid) for pid in (0, under_way[1].pid))
    assert theirs == min(ours + 10, 19)


def test_a_lost_worker_is_reported(under_way):
    reports, worker = under_way
    worker.kill()
    with pytest.raises(Refusal, match="ended from outside"):
        list(reports)


@pytest.mark.skipif(sys.platform != "linux", reason="Looks at /proc.")
def test_workers_die_with_a_parent_that_is_killed():
    def running(pid):
        try:
            return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return False

    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as parent:
        workers = next(pids for pids in map(str.split, parent.stdout) if len(pids) == 2)
        assert all(map(running, workers))
        parent.kill()
    wait_until(lambda: not any(map(running, workers)))
