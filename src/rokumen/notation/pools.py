"""Commands that look at each die on its own: B, R, U and the tally."""

from collections import Counter, deque
from typing import Final

from msgspec import Struct

from rokumen.kernel.dice import Dice
from rokumen.notation.limits import check_term
from rokumen.notation.result import Result, listed, steps
from rokumen.notation.sums import Target

MOST_TALLY_SIDES: Final = 20


class Pool(Struct, frozen=True):
    count: int
    sides: int


def _echo(pools: list[Pool], letter: str) -> str:
    return "+".join(f"{pool.count}{letter}{pool.sides}" for pool in pools)


def _successes(values: list[int], target: Target | None) -> str:
    return f"成功数{sum(map(target.met_by, values)) if target else 0}"


class SeparateDice(Struct, frozen=True):
    """``4B6>=5``."""

    pools: list[Pool]
    target: Target | None

    def roll(self, dice: Dice) -> Result:
        faces = [face for pool in self.pools for face in dice.roll(pool.count, pool.sides)]
        text = f"({_echo(self.pools, 'B')}{self.target or ''}) ＞ {listed(faces)}"
        return Result(f"{text} ＞ {_successes(faces, self.target)}" if self.target else text)


class ExtraDice(Struct, frozen=True):
    """``3R6[5]>=5``: each die that meets the threshold adds one to a later batch."""

    pools: list[Pool]
    threshold: Target | None
    target: Target | None
    typed: str

    def workable_threshold(self) -> Target | None:
        """The threshold, unless it is missing or would add dice for ever."""
        threshold = self.threshold
        endless = threshold and any(_always_met(threshold, pool.sides) for pool in self.pools)
        return None if endless else threshold

    def roll(self, dice: Dice) -> Result:
        threshold, target = self.workable_threshold(), self.target
        if threshold is None:
            advice = "2R6>=5 あるいは 2R6[5] のように振り足し目標値を指定してください。"
            return Result(f"{self.typed} ＞ 条件が間違っています。{advice}")
        waiting, batches = deque(self.pools), []
        while waiting:
            pool = waiting.popleft()
            batches.append(dice.roll(pool.count, pool.sides))
            if extra := sum(map(threshold.met_by, batches[-1])):
                waiting.append(Pool(extra, pool.sides))
        implied = target and target.comparison == threshold.comparison
        echo = f"{_echo(self.pools, 'R')}[{threshold.number if implied else threshold}]"
        shown = " + ".join(map(listed, batches))
        faces = [face for batch in batches for face in batch]
        return Result(steps(f"({echo}{target or ''})", shown, _successes(faces, target)))


def _always_met(threshold: Target, sides: int) -> bool:
    """If any face fails a comparison, then an end face does, or the one nearest its number."""
    nearest = min(max(threshold.number, 1), sides)
    return all(map(threshold.met_by, (1, nearest, sides) if sides > 0 else (0,)))


class ExplodingDice(Struct, frozen=True):
    """``2U6[6]+1``: a die is rolled again, and added, while it reaches the threshold."""

    pools: list[Pool]
    threshold: int
    modifier: int
    target: Target | None

    def roll(self, dice: Dice) -> Result:
        modifier = f"{self.modifier:+}" if self.modifier else ""
        echo = f"({_echo(self.pools, 'U')}[{self.threshold}]{modifier}{self.target or ''})"
        if self.threshold < 2:
            return Result(steps(echo, "無限ロールの条件がまちがっています"))
        runs = [run for pool in self.pools for run in self._runs(pool, dice)]
        totals = [sum(run) for run in runs]
        shown = ",".join(f"{sum(run)}[{listed(run)}]" if run[1:] else str(run[0]) for run in runs)
        if self.target:
            verdict = _successes([total + self.modifier for total in totals], self.target)
        else:
            highest = max(totals, default=0)
            verdict = f"{highest + self.modifier}/{sum(totals) + self.modifier}(最大/合計)"
        return Result(steps(echo, shown + modifier, verdict))

    def _runs(self, pool: Pool, dice: Dice) -> list[list[int]]:
        check_term(pool.count, pool.sides)
        runs = []
        for _die in range(pool.count):
            runs.append(run := dice.roll(1, pool.sides))
            while run[-1] >= self.threshold:
                run += dice.roll(1, pool.sides)
        return runs


class Tally(Struct, frozen=True):
    """``20TY6``, or ``20TZ6`` to list the faces that did not come up as well."""

    pool: Pool
    letters: str

    def roll(self, dice: Dice) -> Result:
        echo = f"({_echo([self.pool], self.letters)})"
        if self.pool.sides > MOST_TALLY_SIDES:
            return Result(steps(echo, f"面数は1以上、{MOST_TALLY_SIDES}以下としてください"))
        faces = dice.roll(self.pool.count, self.pool.sides)
        times = Counter(faces)
        shown = range(1, self.pool.sides + 1) if self.letters == "TZ" else sorted(times)
        tally = ", ".join(f"[{face}]×{times[face]}" for face in shown)
        return Result(steps(echo, listed(faces), tally))
