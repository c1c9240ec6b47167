"""Exact odds of single rolls, from the ``Formula`` that the table rolls."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from msgspec.structs import replace

from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import phrasebook
from rokumen.odds import Distribution
from rokumen.systems.brave.characters import Hero, after_loss
from rokumen.systems.brave.dice import FACES, Formula, Throw, passes
from rokumen.systems.brave.terms import Ability

_ = phrasebook(__name__)


@lru_cache(maxsize=1024)
def ways(formula: Formula) -> tuple[tuple[int, int], ...]:
    """Each total, and in how many of the ``6 ** count`` ways it falls."""
    pips = Distribution.die(map(formula.pips, FACES)).times(formula.count)
    return tuple(pips.map(formula.finish).weights.items())


def spread(formula: Formula) -> tuple[tuple[int, Fraction], ...]:
    return tuple((total, Fraction(count, 6**formula.count)) for total, count in ways(formula))


def mean(formula: Formula) -> Fraction:
    return Fraction(sum(total * count for total, count in ways(formula)), 6**formula.count)


@lru_cache(maxsize=1024)
def chance(formula: Formula, difficulty: int) -> Fraction:
    """
    >>> chance(Formula(2, 2), 9)
    Fraction(7, 12)
    """
    passing = sum(count for total, count in ways(formula) if passes(total, difficulty))
    return Fraction(passing, 6**formula.count)


def rerolled(formula: Formula, faces: Sequence[int], die: int) -> Formula:
    """What is left to chance when one die is rolled again."""
    kept = sum(map(formula.pips, faces)) - formula.pips(faces[die])
    return replace(formula, count=1, modifier=formula.modifier + kept)


def weakest(formula: Formula, faces: Sequence[int]) -> int:
    """The die to re-roll: under Misfortune that may be a six."""
    return min(range(len(faces)), key=lambda die: formula.pips(faces[die]))


def best_reroll(thrown: Throw) -> int | None:
    """The die worth a point of Brave, if any. It never depends on a hidden difficulty's value."""
    die = weakest(thrown.formula, thrown.faces)
    again = rerolled(thrown.formula, thrown.faces, die)
    if thrown.difficulty is None:
        return die if mean(again) >= thrown.total + 1 else None
    aim = thrown.total + 1 if thrown.secret else thrown.difficulty
    return die if not thrown.passed and chance(again, aim) else None


def chance_with_reroll(formula: Formula, difficulty: int) -> Fraction:
    """The chance of a check whose weakest die is rolled again if it fails."""
    chances = [
        Fraction(1)
        if passes(formula.total(faces), difficulty)
        else chance(rerolled(formula, faces, weakest(formula, faces)), difficulty)
        for faces in product(FACES, repeat=formula.count)
    ]
    return sum(chances, Fraction()) / len(chances)


def of_check(formula: Formula, difficulty: int | None) -> Odds:
    """With the difficulty unknown, how the total is spread."""
    if difficulty is None:
        return Odds((Figure(_("Average total"), mean(formula), "mean"),), spread(formula))
    return Odds((Figure(_("Success"), chance(formula, difficulty)),))


def of_reroll(thrown: Throw, die: int, seat: Seat) -> Odds:
    again = rerolled(thrown.formula, thrown.faces, die)
    if thrown.difficulty is None and not thrown.ability:
        return Odds((Figure(_("Average"), mean(again), "mean"),), spread(again))
    return of_check(again, None if thrown.secret and not seat.gm else thrown.difficulty)


def of_attack(attack: Formula, blows: Sequence[tuple[int, Formula]]) -> Odds:
    """``blows`` holds each target's Guard, and the damage that a hit would deal it."""
    hit = chance(attack, min(guard for guard, _damage in blows))
    damage = sum((chance(attack, guard) * mean(dealt) for guard, dealt in blows), Fraction())
    return Odds((Figure(_("Hit"), hit), Figure(_("Average damage"), damage, "mean")))


@lru_cache(maxsize=1024)
def toll(
    hp: int, mp: int, passing: tuple[Fraction, ...], hp_dice: Formula, mp_dice: Formula
) -> tuple[Fraction, Fraction, Fraction]:
    """The mean HP and MP that checks with these chances cost, and the risk of going down."""
    blows = [(a, b, x * y) for (a, x), (b, y) in product(ways(hp_dice), ways(mp_dice))]
    falls, whole = 6 ** (hp_dice.count + mp_dice.count), 1
    pools = Counter({(hp, mp): 1})
    for passed in passing:
        before, pools = pools, Counter()
        whole *= passed.denominator * falls
        for (hp_now, mp_now), weight in before.items():
            spared = passed.numerator if hp_now else passed.denominator
            pools[hp_now, mp_now] += weight * spared * falls
            failed = weight * (passed.denominator - spared)
            for hp_lost, mp_lost, count in blows:
                pools[after_loss(hp_now, mp_now, hp_lost, mp_lost)] += failed * count
    return (
        hp - Fraction(sum(left * weight for (left, _mp), weight in pools.items()), whole),
        mp - Fraction(sum(left * weight for (_hp, left), weight in pools.items()), whole),
        Fraction(sum(weight for (left, _mp), weight in pools.items() if not left), whole),
    )


def of_attrition(
    party: Sequence[Hero],
    abilities: Iterable[Ability],
    difficulty: int,
    hp_dice: Formula,
    mp_dice: Formula,
    *,
    mandatory: bool = False,
) -> Odds:
    """One attempt, without re-rolls. Losses are averages over the party."""
    chances = [tuple(chance(hero.check(a), difficulty) for a in abilities) for hero in party]
    every = [passing for each in chances for passing in each]
    if not every:
        return Odds(())
    hp = mp = Fraction()
    all_stand = Fraction(1)
    for hero, passing in zip(party, chances, strict=True):
        hp_lost, mp_lost, down = toll(hero.hp, hero.mp, passing, hp_dice, mp_dice)
        hp, mp, all_stand = hp + hp_lost, mp + mp_lost, all_stand * (1 - down)
    costs = (
        Figure(_("Average HP lost"), hp / len(party), "mean"),
        Figure(_("Average MP lost"), mp / len(party), "mean"),
        Figure(_("Going down"), 1 - all_stand, "risk"),
    )
    label = _("Success" if len(every) == 1 else "Average chance")
    success = Figure(label, sum(every, Fraction()) / len(every))
    if mandatory:
        all_fail = [prod(1 - p for p in ability) for ability in zip(*chances, strict=True)]
        success = Figure(_("Through at the first try"), Fraction(prod(1 - p for p in all_fail)))
    return Odds((success, *(figure for figure in costs if figure.value)))
