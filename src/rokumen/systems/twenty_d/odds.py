"""Exact odds of a series of challenges, and the best way to play one.

No rule is restated here: every possible roll goes through ``challenge.resolve``. Weights count
equally likely ways, in Python integers.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Final, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.fields import Range
from rokumen.kernel.text import Bilingual
from rokumen.odds import Distribution, Whole, afford
from rokumen.systems.twenty_d.challenge import POOL, Spec, achievement, resolve

NUMBERS: Final = (
    Whole("dice", Bilingual("振るダイス", "Dice to roll"), 1, 200),
    Whole("target", Bilingual("目標値", "Target"), 0, 999),
    Whole("active", Bilingual("アクティブダイス", "Active dice"), 1, 200, POOL),
    Whole("bonus", Bilingual("達成ボーナス", "Bonus"), -999, 999, 0),
    Whole("reduction", Bilingual("疲労軽減", "Fatigue reduction"), 0, 999, 0),
    Whole("challenges", Bilingual("チャレンジ回数の上限", "Most challenges"), 1, 9999, 1),
)
"""What ``check_odds`` takes, and the bounds of each."""

Losses: TypeAlias = tuple[tuple[int, int], ...]
"""Pairs of dice lost and the ways to lose them."""


class SeriesOdds(Struct, frozen=True):
    """How the rest of a series may end."""

    success: Fraction
    """Of reaching the target or, without one, of not fumbling."""
    fumble: Fraction
    collapse: Fraction
    """Of being left with no Active dice."""
    lost: Distribution
    """Dice that leave the Active pool: fatigue, costs and self-inflicted wounds."""
    achievement: Distribution

    @property
    def fatigue(self) -> dict[int, Fraction]:
        """The chance of losing each number of dice."""
        return self.lost.probabilities()


class BestPlay(Struct, frozen=True):
    value: Fraction
    """The chance of success, less the price of the dice that one expects to lose."""
    dice: int
    """How many to roll now: the fewest, if several counts are as good. 0 if none can be rolled."""


class _Challenge(NamedTuple):
    """Every way that one challenge can go."""

    rolled: int
    fumbles: Losses
    by_successes: tuple[Losses, ...]
    gains: tuple[int, ...]
    """The ways to each number of successes, whatever is lost."""
    losses: tuple[int, ...]
    """The ways to lose each number of dice, fumbled or not."""


class _Plan(NamedTuple):
    """All that decides how a series' dice move. The target only decides where it stops."""

    spec: Spec
    free: int
    dice: int
    challenges: int


def check_odds(
    *,
    dice: int,
    target: int,
    active: int = POOL,
    bonus: int = 0,
    reduction: int = 0,
    challenges: int = 1,
) -> SeriesOdds:
    """The odds of a check that no effect alters.

    >>> odds = check_odds(dice=2, target=1)
    >>> odds.success, odds.fumble, odds.fatigue[1]
    (Fraction(11, 36), Fraction(1, 36), Fraction(5, 18))

    Each challenge rolls ``dice``, or all the unheld ones if they are fewer. The series stops at a
    pass, at a fumble, or with no dice or challenges left. Raises ``Refusal`` for impossible numbers
    and for a question that would take more than a few seconds.
    """
    given = (dice, target, active, bonus, reduction, challenges)
    for number, value in zip(NUMBERS, given, strict=True):
        Range(number.label, number.low, number.high).check(value)
    spec = Spec(bonus=bonus, reduction=reduction)
    return series_odds(spec, free=active, dice=dice, target=target, challenges=challenges)


@lru_cache(maxsize=2048)
def series_odds(
    spec: Spec,
    *,
    free: int,
    dice: int,
    target: int | None = None,
    held: int = 0,
    challenges: int = 1,
) -> SeriesOdds:
    """The odds of rolling ``dice`` up to ``challenges`` more times, from any point in a series.

    ``free`` counts the Active dice that are not among the ``held`` successes, before the cost of
    the next challenge. That challenge is rolled even if the bonus alone would pass. Without a
    ``target`` every challenge is.
    """
    needed = _needed(spec, free, held, target)
    if not needed:
        needed, challenges = free + 1, min(challenges, 1)
    plan = _Plan(replace(spec, bonus=0), free, min(dice, free), challenges)
    _afford(free, plan.dice, challenges, needed, counts=1)
    by_gain, lost, fumbles = _endings(plan, needed)

    results = {achievement(spec, held, fumbled=True): fumbles}
    passes, total = 0, 6 ** (plan.dice * challenges)
    for gained, ways in enumerate(by_gain):
        if ways:
            result = achievement(spec, held + gained)
            results[result] = results.get(result, 0) + ways
            passes += ways if target is None or result >= target else 0
    # Held successes are still Active (ruling R11), and those yet to be rolled are not lost.
    collapses = 0 if held else lost[free]
    return SeriesOdds(
        success=Fraction(passes, total),
        fumble=Fraction(fumbles, total),
        collapse=Fraction(collapses, total),
        lost=Distribution.of(dict(enumerate(lost))),
        achievement=Distribution.of(results),
    )


def chance_to_pass(
    spec: Spec, free: int, dice: int, target: int, held: int, challenges: int
) -> Fraction:
    """The ``success`` of ``series_odds`` alone, for a chart. ``free`` is at most ``POOL``."""
    if not (needed := _needed(spec, free, held, target)):
        return series_odds(spec, free=free, dice=dice, target=target, held=held).success
    if needed > free:
        return Fraction(0)
    by_free = _ways_to_gain(replace(spec, bonus=0), dice, needed, challenges)
    return Fraction(by_free[free], 6 ** (dice * challenges))


@lru_cache(maxsize=256)
def best_play(
    spec: Spec, *, free: int, target: int, price: Fraction, held: int = 0, challenges: int = 1
) -> BestPlay:
    """The best count for the next challenge, when each die lost costs ``price`` of a success.

    The count is chosen anew before every challenge, and after the next one the player may give up.

    >>> best_play(Spec(), free=20, target=1, price=Fraction(1, 4)).dice
    8
    """
    needed = _needed(spec, free, held, target)
    _afford(free, free, challenges, needed, counts=free // 4 + 1)
    spec, unit = replace(spec, bonus=0), 6**free
    # later[gained][lost] is what the challenges after this one are worth, in units of 1/scale.
    later = [[0] * (free + 1)] * needed
    scale = price.denominator

    def best_count(gained: int, lost: int) -> tuple[int, int]:
        options = []
        die = int(price * scale)
        for count in range(1, free - gained - lost - _cost(spec) + 1):
            challenge = _challenge(spec, free - gained - lost, count)
            value = -sum(die * loss * ways for loss, ways in challenge.fumbles)
            for now, losses in enumerate(challenge.by_successes, gained):
                for loss, ways in losses:
                    worth = scale if now >= needed else later[now][lost + loss]
                    value += (worth - die * loss) * ways
            options.append((value * 6 ** (free - count), count))
        return max(options, key=lambda option: option[0], default=(0, 0))

    for _later in range(challenges - 1):
        later = [
            [max(0, best_count(gained, lost)[0]) for lost in range(free - gained + 1)]
            for gained in range(needed)
        ]
        scale *= unit
    value, count = best_count(0, 0)
    return BestPlay(Fraction(value, scale * unit), count)


def most_lost(spec: Spec, dice: int) -> int:
    """No challenge of so many dice can cost more than this."""
    return _cost(spec) + (2 * dice if spec.strain else dice)


def _needed(spec: Spec, free: int, held: int, target: int | None) -> int:
    """The further successes that pass, or more than there are dice if none do."""
    enough = (n for n in range(free + 1) if achievement(spec, held + n) >= (target or 0))
    return free + 1 if target is None else next(enough, free + 1)


def _afford(free: int, dice: int, challenges: int, needed: int, counts: int) -> None:
    """Each position leads on in about ``dice``² ways, and each challenge lengthens the numbers."""
    rolls = dice**3 * 3 if challenges > 1 or counts > 1 else dice**2 * 10
    positions = (challenges - 1) * needed * (free + 1 - needed / 2)
    afford(rolls + positions * counts * (dice + 8) ** 2 / 8 * (1 + challenges * dice / 1500))


def _cost(spec: Spec) -> int:
    return spec.fatigue_cost + spec.wound_cost


def _endings(plan: _Plan, needed: int) -> tuple[list[int], list[int], int]:
    """The ways to end with each number of successes, with each number of dice lost, and fumbled."""
    by_gain, by_loss, fumbles = [0] * (plan.free + 1), [0] * (plan.free + 1), 0
    only = _challenge(plan.spec, plan.free, plan.dice)
    if plan.challenges == 1 and only.rolled == plan.dice > 0:
        by_gain[: len(only.gains)], by_loss[: len(only.losses)] = only.gains, only.losses
        return by_gain, by_loss, sum(ways for _loss, ways in only.fumbles)
    unit = 6**plan.dice
    for gained in range(needed):
        *earlier, last = _paths(plan, gained)
        for lost, stopped in enumerate(last):
            going = 0  # The ways to be here with a challenge in hand, after however many.
            for by_lost in earlier:
                going = going * unit + by_lost[lost]
            if going:
                challenge = _challenge(plan.spec, plan.free - gained - lost, plan.dice)
                going *= 6 ** (plan.dice - challenge.rolled)
                stopped += 0 if challenge.rolled else going
                for loss, ways in challenge.fumbles:
                    by_loss[lost + loss] += going * ways
                    fumbles += going * ways
                for now, losses in enumerate(challenge.by_successes[needed - gained :], needed):
                    for loss, ways in losses:
                        by_loss[lost + loss] += (passing := going * ways)
                        by_gain[now] += passing
            by_gain[gained] += stopped
            by_loss[lost] += stopped
    return by_gain, by_loss, fumbles


@lru_cache(maxsize=8192)
def _ways_to_gain(spec: Spec, dice: int, needed: int, challenges: int) -> list[int]:
    """By free dice, up to a whole pool. Worked backwards, so it serves the later rolls too."""
    later = [
        _ways_to_gain(spec, dice, needed - gained, challenges - 1)
        for gained in range(needed if challenges > 1 else 0)
    ]
    # Where there are too few dice for this count, it comes to the same as one less.
    short = _ways_to_gain(spec, dice - 1, needed, challenges) if dice > 1 else []
    by_free = [ways * 6**challenges for ways in short[: dice + _cost(spec)]]
    unit = 6 ** (dice * (challenges - 1))
    for free in range(len(by_free), POOL + 1):
        challenge = _challenge(spec, free, dice)
        passes = sum(challenge.gains[needed:]) * unit
        for gained, (losses, after) in enumerate(zip(challenge.by_successes, later, strict=False)):
            for loss, ways in losses:
                passes += ways * after[free - gained - loss]
        by_free.append(passes)
    return by_free


@lru_cache(maxsize=1024)
def _paths(plan: _Plan, gained: int) -> list[list[int]]:
    """The ways to have exactly ``gained`` successes, by challenges made and then by dice lost.

    Successes never go down, so these are the same for every target that they fall short of.
    """
    width = plan.free - gained + 1
    paths = [[int(not gained)] + [0] * (width - 1)]
    fewest = max(0, gained - plan.dice)
    sources = [*(_paths(plan, fewer) for fewer in range(fewest, gained)), paths]
    for made in range(plan.challenges):
        after = [0] * width
        for before, source in enumerate(sources, fewest):
            for lost, here in enumerate(source[made][:width]):
                if here:
                    challenge = _challenge(plan.spec, plan.free - before - lost, plan.dice)
                    if gained - before < len(challenge.by_successes):
                        here *= 6 ** (plan.dice - challenge.rolled)
                        for loss, ways in challenge.by_successes[gained - before]:
                            after[lost + loss] += here * ways
        paths.append(after)
    return paths


@lru_cache(maxsize=4096)
def _challenge(spec: Spec, free: int, dice: int) -> _Challenge:
    """Pay the costs and roll ``dice``, or as many as are left (ruling R12)."""
    rolled = min(dice, free - _cost(spec))
    if rolled < 1:
        return _Challenge(0, (), (), (), ())
    return _rolls(spec, rolled, free - _cost(spec) - rolled if spec.strain else 0)


@lru_cache(maxsize=256)
def _ways_to_foul(dice: int, bad: int, blank: int) -> list[int]:
    """By the number of fouls, among dice that are not successes."""
    return [comb(dice, n) * bad**n * blank ** (dice - n) for n in range(dice + 1)]


@lru_cache(maxsize=1024)
def _rolls(spec: Spec, rolled: int, spare: int) -> _Challenge:
    good, bad, cost = len(spec.success_faces), len(spec.foul_faces), _cost(spec)
    fumbles: dict[int, int] = {}
    by_successes: list[dict[int, int]] = [{} for _count in range(rolled + 1)]
    lost = [0] * (cost + rolled + spare + 1)
    for successes in range(rolled + 1):
        rest = rolled - successes
        ways = comb(rolled, successes) * good**successes
        for fouls, rest_ways in enumerate(_ways_to_foul(rest, bad, 6 - good - bad)):
            outcome = resolve(spec, successes, fouls, rest - fouls, spare)
            losses = fumbles if outcome.fumble else by_successes[outcome.successes]
            loss = cost + outcome.fatigue + outcome.wounds
            losses[loss] = losses.get(loss, 0) + ways * rest_ways
            lost[loss] += ways * rest_ways
    gains = tuple(sum(losses.values()) for losses in by_successes)
    kept = tuple(tuple(losses.items()) for losses in by_successes)
    return _Challenge(rolled, tuple(fumbles.items()), kept, gains, tuple(lost))
