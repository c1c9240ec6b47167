"""What a player is shown before a roll."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.challenge import Spec
from rokumen.systems.twenty_d.characters.gauges import total, vitality
from rokumen.systems.twenty_d.characters.kit import DEFENCES
from rokumen.systems.twenty_d.checks.deeds import added, ammunition, shortfall
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.checks.strikes import halved
from rokumen.systems.twenty_d.effects import Does
from rokumen.systems.twenty_d.odds import SeriesOdds, series_odds

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

FARTHEST: Final = 12
"""The most challenges that the table looks ahead, so that a row of 20 counts stays quick."""

_WORTH_REPEATING: Final = Fraction(1, 1000)
"""A rarer collapse that only a fumble can bring is not shown beside it."""


def usual_count(game: TwentyD, series: Series) -> int:
    """Six dice for each success still needed and two to spare; with nothing to beat, twelve."""
    wanted = 12
    if series.target and not series.secret:
        wanted = max(4, 6 * (series.target - series.result(game)) + 2)
    return min(wanted, series.most_dice(game))


def challenges_left(game: TwentyD, series: Series) -> int:
    """How far ahead the odds are exact: while gauge, ammunition, costs and life are sure to last.

    A chain that has to be paid for counts only once it has begun.
    """
    who, spec, cost = game.character(series.who), series.sums(game).spec, series.cost(game)
    # The odds charge the dice of ``spec`` before every challenge.
    later = replace(series, challenges=1).cost(game)
    uneven = (later.fatigue, later.wounds) != (spec.fatigue_cost, spec.wound_cost)
    if uneven or not series.chains(game) or (series.paid_chain(game) and not series.challenges):
        return 1
    most = min(series.gauge_left(game), FARTHEST)
    if (rounds := ammunition(game, who, series.deed.how(game))) is not None:
        most = min(most, rounds)
    if wounds := spec.wound + spec.wound_cost:
        most = min(most, -(-(vitality(game, who) - who.wounds) // wounds))
    for challenges in range(most, 1, -1):
        whole = replace(added(cost, *[later] * (challenges - 1)), fatigue=0, wounds=0)
        if not shortfall(game, who.id, whole, target=series.deed.target):
            return challenges
    return 1


class Forecast:
    """The odds of a series' next challenge, for any count of dice."""

    def __init__(self, game: TwentyD, series: Series, *, sees_secrets: bool) -> None:
        self.factor, self.held = series.factor(game), series.successes
        known = series.target and (sees_secrets or not series.secret)
        self.target = -(-series.target // self.factor) if known else None
        cost = series.cost(game)
        self.spec = replace(
            series.sums(game).spec, fatigue_cost=cost.fatigue, wound_cost=cost.wounds
        )
        self.free = game.unheld(series.who)
        self.challenges = challenges_left(game, series) if known else 1
        self.may_boost = series.may_boost(game)
        self.goal = _("Unhurt") if series.deed.how(game).does in DEFENCES else _("Success")
        self.advice = _advice(game, series)

    def odds(self, dice: int) -> Odds:
        """Against a hidden target, a player gets only the spread of the result."""
        spec, now = self.spec, self._look(self.spec, dice)
        figures = [self._headline(self.goal if self.target else _("Expected result"), now)]
        if self.challenges > 1:
            label = _("Within {n} such rolls", n=self.challenges)
            figures.append(Figure(label, self._look(spec, dice, self.challenges).success))
        if self.may_boost:
            boosted = self._look(replace(spec, bonus=spec.bonus + 1), dice)
            figures.append(self._headline(_("With 1 meteor"), boosted))
        wounding = spec.wound or spec.wound_cost
        lost = _("Expected fatigue and wounds") if wounding else _("Expected fatigue")
        figures += [Figure(lost, now.lost.mean(), "mean"), Figure(_("Fumble"), now.fumble, "risk")]
        if now.collapse > now.fumble or now.collapse >= _WORTH_REPEATING:
            figures.append(Figure(_("Collapse"), now.collapse, "risk"))
        results = () if self.target else sorted(now.achievement.probabilities().items())
        spread = tuple((self.factor * result, chance) for result, chance in results)
        return Odds(tuple(figures), spread, self.advice)

    def _look(self, spec: Spec, dice: int, challenges: int = 1) -> SeriesOdds:
        return series_odds(
            spec,
            free=self.free,
            dice=dice,
            target=self.target,
            held=self.held,
            challenges=challenges,
        )

    def _headline(self, label: Words, odds: SeriesOdds) -> Figure:
        if self.target:
            return Figure(label, odds.success)
        return Figure(label, self.factor * odds.achievement.mean(), "mean")


def _advice(game: TwentyD, series: Series) -> Words:
    who, spec = game.character(series.who), series.sums(game).spec
    life = vitality(game, who) - who.wounds
    if life <= spec.wound_cost:
        return _("The cost is a fatal wound.")
    if life <= spec.wound_cost + spec.wound:
        return _("A foul could be a fatal wound.")
    left_out = list(_left_out(game, series))
    return _("Not counted: {things}", things=left_out) if left_out else ""


def _left_out(game: TwentyD, series: Series) -> Iterator[Words]:
    """What a player can see bearing on the outcome, but the figures do not reckon with."""
    who, deed, use = game.character(series.who), series.deed, series.deed.how(game)
    if use.does is Does.ATTACK and deed.target and halved(game, who.id, use.reach, deed.target):
        yield _("halving at long range")
    if extra := total(series.sums(game).damage):
        yield _("{n:+} damage on a hit", n=extra)
    if use.does in DEFENCES and who.barrier:
        yield _("the barrier")
    if series.wards_off_infection(game):
        yield _("the 4s against infection")
    if any(not shortfall(game, who.id, each.use.cost) for each in game.kit(who).doing(Does.REROLL)):
        yield _("re-rolls")
    if series.target and series.chains(game) and game.kit(who).breaks_later:
        yield _("a limit break on the way")
