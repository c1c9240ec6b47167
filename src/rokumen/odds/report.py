"""Answers laid out for reading. The terminal and the web page draw the same report."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby
from math import lcm
from typing import Final

from msgspec import Struct

from rokumen.kernel.text import Words, phrasebook
from rokumen.notation.sums import Target
from rokumen.odds.distribution import Distribution
from rokumen.odds.expressions import DiceOdds
from rokumen.odds.questions import Answer, Question

_ = phrasebook(__name__)

MOST_ROWS: Final = 100
"""A longer table is grouped into about half as many ranges."""

_TAIL: Final = 100_000
"""In a grouped table, the rarest one in this many outcomes share a row at each end."""


class Figure(Struct, frozen=True):
    label: Words
    shown: str
    exact: str = ""
    """The fraction, where it is short enough to read."""


class Row(Struct, frozen=True):
    label: str
    height: float
    """From 0 to 1, for a bar."""
    chance: str
    at_least: str = ""
    at_most: str = ""
    succeeds: bool = False

    @property
    def tick(self) -> str:
        """The first value, to label an axis with."""
        return self.label.partition("~")[0]


class Chart(Struct, frozen=True):
    label: Words
    rows: list[Row]

    @property
    def cumulative(self) -> bool:
        return bool(self.rows[0].at_least)


class Report(Struct, frozen=True):
    title: Words
    figures: list[Figure]
    charts: list[Chart]


def percent(ways: int, total: int) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%.

    >>> percent(7, 12), percent(1, 6**20), percent(0, 6)
    ('58.33%', '<0.01%', '0%')
    """
    if ways in (0, total):
        return "100%" if ways else "0%"
    shown = f"{ways / total:.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown, shown)


def dice_report(odds: DiceOdds) -> Report:
    outcomes, target = odds.outcomes, odds.target
    figures = [_chance(_("Success"), outcomes.chance(target.met_by))] if target else []
    if odds.counts:
        figures.append(_chance(_("At least one success"), outcomes.at_least(1)))
    figures.append(_amount(_("Average"), outcomes.mean()))
    figures.append(Figure(_("Range"), _between(outcomes.low, outcomes.high)))
    label = _("Successes") if odds.counts else _("Total")
    return Report(odds.command, figures, [Chart(label, _rows(outcomes, target))])


def question_report(question: Question, answers: Mapping[str, Answer]) -> Report:
    figures, charts = [], []
    for key, answer in answers.items():
        label = question.labels[key]
        if not isinstance(answer, Mapping):
            amount = isinstance(answer, int) or key in question.amounts
            figures.append((_amount if amount else _chance)(label, Fraction(answer)))
        elif sum(answer.values()) == 1:
            total = lcm(*(chance.denominator for chance in answer.values()))
            spread = Distribution.of({value: int(p * total) for value, p in answer.items()})
            figures.append(_amount(_("{what}, on average", what=label), spread.mean()))
            charts.append(Chart(label, _rows(spread)))
        elif answer:
            rows = [
                Row(str(n), float(p), percent(*p.as_integer_ratio())) for n, p in answer.items()
            ]
            charts.append(Chart(label, rows))
    return Report(question.title, figures, charts)


def _exact(number: Fraction) -> str:
    return str(number) if 1 < number.denominator < 10**9 else ""


def _chance(label: Words, chance: Fraction) -> Figure:
    return Figure(label, percent(*chance.as_integer_ratio()), _exact(chance))


def _amount(label: Words, amount: Fraction) -> Figure:
    whole, thousandths = divmod(round(abs(amount) * 1000), 1000)
    shown = f"{'-' * (amount < 0)}{whole}.{thousandths:03}".rstrip("0").rstrip(".")
    return Figure(label, shown, _exact(amount))


def _between(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}~{high}"


def _rows(outcomes: Distribution, target: Target | None = None) -> list[Row]:
    groups = _groups(outcomes, target)
    weights = [sum(outcomes.weights[value] for value in group) for group in groups]
    total, tallest, below, rows = sum(weights), max(weights), 0, []
    for group, weight in zip(groups, weights, strict=True):
        label, succeeds = _between(group[0], group[-1]), bool(target and target.met_by(group[0]))
        at_least, at_most = percent(total - below, total), percent(below + weight, total)
        rows.append(
            Row(label, weight / tallest, percent(weight, total), at_least, at_most, succeeds)
        )
        below += weight
    return rows


def _groups(outcomes: Distribution, target: Target | None) -> list[list[int]]:
    """Runs of values that share a row. None holds both a success and a failure."""
    values = list(outcomes.weights)
    if len(values) <= MOST_ROWS:
        return [[value] for value in values]
    total, below, likely = outcomes.total, 0, []
    for value, weight in outcomes.weights.items():
        if min(below + weight, total - below) * _TAIL > total:
            likely.append(value)
        below += weight
    low, high = likely[0], likely[-1]
    width = 2 * (high - low) // MOST_ROWS + 1
    # Ranges start from where the verdict changes, so that it cuts none of them short.
    edge = target.number + (target.comparison in (">", "<=")) if target else low

    def row(value: int) -> tuple[int, bool]:
        place = (min(max(value, low - width), high + width) - edge) // width
        return place, bool(target and target.met_by(value))

    return [list(group) for _row, group in groupby(values, row)]
