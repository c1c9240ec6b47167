"""Outcomes, counted up."""

from collections import Counter
from typing import Final

from msgspec import Struct

from rokumen.kernel.fields import Option
from rokumen.kernel.pack import Foe, Sheet
from rokumen.kernel.text import Words, phrasebook
from rokumen.simulate.estimates import Amount, Chance
from rokumen.simulate.matchup import POLICIES, Matchup
from rokumen.simulate.trial import MAX_COMMANDS, MAX_ROUNDS, Briefing, Line, Outcome

_ = phrasebook(__name__)

_CANDIDATES: Final = 500
"""The typical fight is one of the first so many."""


class Typical(Struct, frozen=True):
    """The trial that came closest to the usual result."""

    number: int
    outcome: Outcome
    log: list[Line]

    @property
    def title(self) -> Words:
        if not self.outcome.finished:
            return _("A typical fight: unfinished")
        rounds = self.outcome.rounds
        if self.outcome.won:
            return _("A typical fight: won in {n:round/rounds}", n=rounds)
        return _("A typical fight: lost in {n:round/rounds}", n=rounds)


class Search(Struct, frozen=True):
    """The victories against each number of one foe that was tried.

    ``count`` is the most that the party beats with the ``wanted`` chance: 0 if even one is too
    many, and ``None`` until it is known. No more than ``most`` can be tried.
    """

    foe: str
    wanted: float
    most: int
    tried: dict[int, Chance]
    count: int | None = None

    def verdict(self, foe: Words) -> Words:
        values = {"foe": foe, "n": self.count, "win": f"{self.wanted * 100:g}%"}
        if not self.count:
            return _("{foe}: even one is too many for a win of {win}", **values)
        if self.count == self.most:
            return _("{foe}: even {n}, the limit, leave a win of {win} or better", **values)
        return _("{foe}: up to {n} for a win of {win} or better", **values)


class Report(Struct, frozen=True):
    """What the trials so far have shown. The last report of a run has the ``typical`` fight."""

    matchup: Matchup
    seed: int
    victory: Chance
    unfinished: Chance
    any_death: Chance
    deaths: list[tuple[Sheet, Chance]]
    rounds: Amount
    spent: list[tuple[Words, Amount]]
    unused: tuple[Words, ...]
    typical: Typical | None = None
    search: Search | None = None

    @property
    def trials(self) -> int:
        return self.victory.trials

    @property
    def policy(self) -> Option:
        return next(option for option in POLICIES.options if option.value == self.matchup.policy)

    @property
    def foes(self) -> list[tuple[Foe, int]]:
        return [(self.matchup.pack.foes[key], n) for key, n in self.matchup.fight.foes.items()]

    @property
    def basis(self) -> Words:
        return _(
            "Trials: {trials}. Tactics: {policy}. Seed: {seed}."
            " Ranges are 95% confidence intervals.",
            trials=f"{self.trials:,}",
            policy=self.policy.label,
            seed=self.seed,
        )

    @property
    def caveat(self) -> Words:
        """For when some fights are ``unfinished``."""
        return _(
            "{share} of the fights were stopped after {rounds} rounds or {moves} moves."
            " They count as not won.",
            share=self.unfinished,
            rounds=MAX_ROUNDS,
            moves=f"{MAX_COMMANDS:,}",
        )


class Sample:
    """Trials 0, 1, 2... of one matchup."""

    def __init__(self, matchup: Matchup, seed: int, briefing: Briefing) -> None:
        self.matchup, self._seed, self._briefing = matchup, seed, briefing
        self.trials = self._won = self._unfinished = self._fatal = 0
        self._deaths = [0] * len(matchup.party)
        self._rounds = Counter[int]()
        self._spent = [Counter[int]() for _resource in briefing.resources]
        self._first: list[Outcome] = []

    def add(self, outcome: Outcome) -> None:
        self.trials += 1
        self._won += outcome.won
        self._unfinished += not outcome.finished
        self._fatal += any(outcome.dead)
        self._deaths = [n + dead for n, dead in zip(self._deaths, outcome.dead, strict=True)]
        self._rounds[outcome.rounds] += 1
        for counts, amount in zip(self._spent, outcome.spent, strict=True):
            counts[amount] += 1
        if self.trials <= _CANDIDATES:
            self._first.append(outcome)

    @property
    def victory(self) -> Chance:
        return Chance(self._won, self.trials)

    def report(self) -> Report:
        """A snapshot, which further trials leave as it is."""
        deaths = (Chance(times, self.trials) for times in self._deaths)
        spent = (Amount(counts.copy()) for counts in self._spent)
        return Report(
            self.matchup,
            self._seed,
            victory=self.victory,
            unfinished=Chance(self._unfinished, self.trials),
            any_death=Chance(self._fatal, self.trials),
            deaths=list(zip(self.matchup.party, deaths, strict=True)),
            rounds=Amount(self._rounds.copy()),
            spent=list(zip(self._briefing.resources, spent, strict=True)),
            unused=self._briefing.unused,
        )

    def most_typical(self) -> tuple[int, Outcome]:
        """It ends the likelier way; then its deaths, length and cost are nearest the mean."""
        won, deaths = 2 * self._won >= self.trials, sum(self._deaths) / self.trials
        rounds = Amount(self._rounds).value
        means = [Amount(counts).value for counts in self._spent]

        def oddness(outcome: Outcome) -> tuple[float, ...]:
            gaps = zip(outcome.spent, means, strict=True)
            return (
                outcome.won != won,
                abs(sum(outcome.dead) - deaths),
                abs(outcome.rounds - rounds),
                sum(abs(amount - mean) / (abs(mean) + 1) for amount, mean in gaps),
            )

        return min(enumerate(self._first), key=lambda numbered: oddness(numbered[1]))
