"""Many trials of a fight, and the search for the right number of foes."""

import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.fields import Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.simulate.matchup import MAX_OF_A_KIND, Matchup
from rokumen.simulate.report import Report, Sample, Search, Typical
from rokumen.simulate.trial import Arena
from rokumen.simulate.workers import Workers, cores, hire

_ = phrasebook(__name__)

TRIALS: Final = Range(_("Trials"), 1, 100_000)
SEEDS: Final = Range(_("Seed"), 0, 10**18 - 1)
USUAL_TRIALS: Final = 2_500
"""Enough to know any chance within 2 points."""
USUAL_WIN: Final = 0.85

_REPORT_SECONDS: Final = 0.1
_BETWEEN_LOOKS: Final = 50
_SURE: Final = 0.999
"""A search looks many times at whether a number of foes is settled, so each look asks for more."""


class Simulation(Struct, frozen=True):
    """A question about a matchup. The same one always gets the same answer.

    With ``find``, the key of a foe, it asks how many of those the party can face and still ``win``
    so often. The fight's other foes stay as they are.
    """

    matchup: Matchup
    trials: int = USUAL_TRIALS
    seed: int = 0
    find: str = ""
    win: float = USUAL_WIN

    def __post_init__(self) -> None:
        TRIALS.check(self.trials)
        SEEDS.check(self.seed)
        if not 0 < self.win < 1:
            raise Refusal("bad_value", _("The chance to aim for must lie between 0 and 100%."))
        if self.find:
            self.matchup.against(self.find, 1)
        self.matchup.mustered()

    def run(self, workers: int | None = None) -> Report:
        """Play it out on so many processes: by default one for each core, and with 0 just this."""
        return deque(self.reports(workers), maxlen=1)[0]

    def reports(self, workers: int | None = None) -> Generator[Report, None, None]:
        """Running estimates, and last the full report. Close the generator to cancel."""
        with hire(self.matchup, self.seed, cores() if workers is None else workers) as hands:
            if self.find:
                yield from self._search(hands)
            else:
                sample = self._sample(hands, self.matchup)
                yield from self._fill(hands, sample)
                yield _with_typical(hands, sample)

    def _sample(self, hands: Workers, matchup: Matchup) -> Sample:
        return Sample(matchup, self.seed, hands.ask(Arena.briefing, matchup.fight))

    def _fill(self, hands: Workers, sample: Sample, *, hasty: bool = False) -> Iterator[Report]:
        """Play the remaining trials or, if ``hasty``, until it is clear which side of ``win``."""
        due = 0.0
        for outcome in hands.outcomes(sample.matchup.fight, range(sample.trials, self.trials)):
            sample.add(outcome)
            if time.monotonic() >= due:
                yield sample.report()
                due = time.monotonic() + _REPORT_SECONDS
            if hasty and sample.trials % _BETWEEN_LOOKS == 0:
                low, high = sample.victory.interval(_SURE)
                if not low <= self.win <= high:
                    return

    def _search(self, hands: Workers) -> Iterator[Report]:
        """Double the number until it is too many, then halve the gap: more are never easier."""
        most = min(MAX_OF_A_KIND, 1 + self.matchup.against(self.find, 1).room)
        samples: dict[int, Sample] = {}

        def search(count: int | None = None) -> Search:
            tried = {n: samples[n].victory for n in sorted(samples)}
            return Search(self.find, self.win, most, tried, count)

        def beats(count: int, *, hasty: bool) -> Generator[Report, None, bool]:
            if count not in samples:
                samples[count] = self._sample(hands, self.matchup.against(self.find, count))
            for report in self._fill(hands, samples[count], hasty=hasty):
                yield replace(report, search=search())
            return samples[count].victory.value >= self.win

        enough, too_many = 0, most + 1
        while too_many - enough > 1:
            count = min(2 * enough or 1, most) if too_many > most else (enough + too_many) // 2
            if (yield from beats(count, hasty=True)):
                enough = count
            else:
                too_many = count
        # The answer gets all its trials, which once in a while overturn a hasty verdict.
        count = enough or 1
        while not (beaten := (yield from beats(count, hasty=False))) and count > 1:
            count -= 1
        yield replace(_with_typical(hands, samples[count]), search=search(count if beaten else 0))


def _with_typical(hands: Workers, sample: Sample) -> Report:
    number, outcome = sample.most_typical()
    log = hands.ask(Arena.log, sample.matchup.fight, number)
    return replace(sample.report(), typical=Typical(number, outcome, log))
