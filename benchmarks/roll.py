"""Rolling against the d20 package: ``python -m benchmarks.roll``."""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import d20

import rokumen
from benchmarks.timing import best_time, report

SHAPES = (
    "{n}d{s}",
    "{n}d{s}+{m}",
    "{n}d{s}+{m}>={t}",
    "{n}d{s}kh{k}+{m}",
    "{n}d{s}+{k}d6-{m}",
    "({n}d{s}+{m})*{k}",
)


def distinct_commands(count: int) -> list[str]:
    """Commands that both languages read alike, none twice, so that no cache can help."""
    pick, commands = random.Random(0), {}
    while len(commands) < count:
        n, s = pick.randint(1, 8), pick.choice((4, 6, 6, 6, 8, 10, 12, 20, 100))
        numbers = {"k": pick.randint(1, n), "m": pick.randint(1, 20), "t": pick.randint(2, n * s)}
        commands[pick.choice(SHAPES).format(n=n, s=s, **numbers)] = None
    return list(commands)


def whole_process(*command: str) -> float:
    def run() -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return best_time(run, rounds=15, clock=time.perf_counter)


def main() -> None:
    commands = distinct_commands(1000)
    ours = best_time(lambda: [rokumen.roll(command).text for command in commands], rounds=15)
    # d20 remembers only 256 commands, and words its result when asked.
    theirs = best_time(lambda: [str(d20.roll(command)) for command in commands], rounds=15)
    report("1,000 distinct commands", ours, {"d20": theirs}, 9)

    script = shutil.which("rokumen", path=Path(sys.executable).parent)
    ours = whole_process(script, "roll", "2D6")
    theirs = whole_process(sys.executable, "-c", "import d20; print(d20.roll('2d6'))")
    report("rokumen roll 2D6, whole process", ours, {"d20": theirs}, 1)


if __name__ == "__main__":
    main()
