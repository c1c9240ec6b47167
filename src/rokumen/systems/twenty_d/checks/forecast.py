"""What a player is shown before a roll."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.challenge import POOL, Spec
from rokumen.systems.twenty_d.characters.kit import DEFENCES
from rokumen.systems.twenty_d.checks.deeds import added, ammunition, shortfall
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.effects import Twist
from rokumen.systems.twenty_d.odds import SeriesOdds, series_odds

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

FARTHEST: Final = 12
"""The most challenges that the table looks ahead, so that a row of 20 counts stays quick."""


def usual_count(game: TwentyD, series: Series) -> int:
    """Six dice for each success still needed and two to spare; with nothing to beat, twelve."""
    wanted = 12
    if series.target and not series.secret:
        wanted = max(4, 6 * (series.target - series.result(game)) + 2)
    return min(wanted, series.most_dice(game))


def challenges_left(game: TwentyD, series: Series) -> int:
    """As far as gauge, ammunition and costs other than dice go. A paid chain must have begun."""
    if not series.chains(game) or (series.paid_chain(game) and not series.challenges):
        return 1
    most = min(series.gauge_left(game), FARTHEST)
    rounds = ammunition(game, game.character(series.who), series.deed.how(game))
    most = most if rounds is None else min(most, rounds)
    if series.deed.how(game).twist is Twist.HERD and not series.challenges:
        return max(1, most)
    cost = replace(series.cost(game), fatigue=0, wounds=0)
    while most > 1 and shortfall(game, series.who, added(*[cost] * most)):
        most -= 1
    return max(1, most)


def odds(game: TwentyD, series: Series, dice: int, seat: Seat) -> Odds:
    """Against a hidden target, a player gets only the spread of the result."""
    spec, factor = series.sums(game).spec, series.factor(game)
    known = series.target and (seat.gm or not series.secret)
    target = -(-series.target // factor) if known else None

    def look(spec: Spec, challenges: int = 1) -> SeriesOdds:
        return series_odds(
            spec,
            free=min(POOL, game.unheld(series.who)),
            dice=dice,
            target=target,
            held=series.successes,
            challenges=challenges,
        )

    now = look(spec)
    results = now.achievement.probabilities()
    spread = tuple((factor * result, chance) for result, chance in sorted(results.items()))
    if target is None:
        figures = [Figure(_("Expected result"), factor * now.achievement.mean(), "mean")]
    else:
        figures = [Figure(_goal(game, series), now.success)]
        if (left := challenges_left(game, series)) > 1:
            figures.append(Figure(_("Within {n} rolls", n=left), look(spec, left).success))
        if series.may_boost(game):
            boosted = look(replace(spec, bonus=spec.bonus + 1))
            figures.append(Figure(_("With 1 meteor"), boosted.success))
    if target is None and series.may_boost(game):
        boosted = look(replace(spec, bonus=spec.bonus + 1))
        mean = factor * boosted.achievement.mean()
        figures.append(Figure(_("With 1 meteor"), mean, "mean"))
    figures.append(Figure(_("Expected fatigue"), now.lost.mean(), "mean"))
    figures.append(Figure(_("Fumble"), now.fumble, "risk"))
    if now.collapse:
        figures.append(Figure(_("Collapse"), now.collapse, "risk"))
    return Odds(tuple(figures), spread if target is None else ())


def _goal(game: TwentyD, series: Series) -> Words:
    return _("Unhurt") if series.deed.how(game).does in DEFENCES else _("Success")
