"""What a player is shown before a roll."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.challenge import Spec
from rokumen.systems.twenty_d.characters.gauges import total, vitality
from rokumen.systems.twenty_d.characters.kit import DEFENCES
from rokumen.systems.twenty_d.checks.deeds import added, ammunition, shortfall
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.checks.strikes import halved
from rokumen.systems.twenty_d.effects import Does
from rokumen.systems.twenty_d.odds import SeriesOdds, chance_to_pass, most_lost, series_odds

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


class _Stakes(Struct, frozen=True, cache_hash=True):
    """All that the figures of one challenge depend on, besides the dice."""

    spec: Spec
    held: int
    factor: int
    target: int | None
    defence: bool
    may_boost: bool


class Forecast:
    """The odds of a series' next challenge, for any count of dice."""

    def __init__(self, game: TwentyD, series: Series, *, knows_target: bool) -> None:
        factor, cost = series.factor(game), series.cost(game)
        self._stakes = _Stakes(
            replace(series.sums(game).spec, fatigue_cost=cost.fatigue, wound_cost=cost.wounds),
            held=series.successes,
            factor=factor,
            target=-(-series.target // factor) if knows_target else None,
            defence=series.deed.how(game).does in DEFENCES,
            may_boost=series.may_boost(game),
        )
        self._free = game.unheld(series.who)
        self._challenges = challenges_left(game, series) if knows_target else 1
        self._advice = _advice(game, series)
        self._by_count: dict[int, Odds] = {}

    def odds(self, dice: int) -> Odds:
        if dice not in self._by_count:
            self._by_count[dice] = self._odds(dice)
        return self._by_count[dice]

    def _odds(self, dice: int) -> Odds:
        stakes, free, rolls = self._stakes, self._free, self._challenges
        # Dice beyond those that one challenge could lose make no difference to it.
        once = _once(stakes, min(free, most_lost(stakes.spec, dice) + 1), dice)
        figures = once.figures
        if rolls > 1 and stakes.target:
            chance = chance_to_pass(stakes.spec, free, dice, stakes.target, stakes.held, rolls)
            within = Figure(_("Within {n} such rolls", n=rolls), chance)
            figures = (figures[0], within, *figures[1:])
        return Odds(figures, once.spread, self._advice)


def forecast(game: TwentyD, seat: Seat) -> Forecast:
    """Of the series on top, shared by all seats that know as much."""
    series = game.pending(Series)
    known = bool(series.target) and (seat.gm or not series.secret)
    return game.remember(("forecast", known), lambda: Forecast(game, series, knows_target=known))


@lru_cache(maxsize=4096)
def _once(stakes: _Stakes, free: int, dice: int) -> Odds:
    """Against a hidden target, a player gets only the spread of the result."""
    spec, target = stakes.spec, stakes.target

    def look(spec: Spec) -> SeriesOdds:
        return series_odds(spec, free=free, dice=dice, target=target, held=stakes.held)

    def headline(label: Words, odds: SeriesOdds) -> Figure:
        if target:
            return Figure(label, odds.success)
        return Figure(label, stakes.factor * odds.achievement.mean(), "mean")

    now, goal = look(spec), _("Unhurt") if stakes.defence else _("Success")
    figures = [headline(goal if target else _("Expected result"), now)]
    if stakes.may_boost:
        figures.append(headline(_("With 1 meteor"), look(replace(spec, bonus=spec.bonus + 1))))
    wounding = spec.wound or spec.wound_cost
    lost = _("Expected fatigue and wounds") if wounding else _("Expected fatigue")
    figures += [Figure(lost, now.lost.mean(), "mean"), Figure(_("Fumble"), now.fumble, "risk")]
    if now.collapse and (now.collapse > now.fumble or now.collapse >= _WORTH_REPEATING):
        figures.append(Figure(_("Collapse"), now.collapse, "risk"))
    results = () if target else now.achievement.probabilities().items()
    return Odds(tuple(figures), tuple((stakes.factor * n, chance) for n, chance in results))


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
