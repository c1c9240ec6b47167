"""Exact odds, by putting all 36 rolls and every fumble row through the table's own functions."""

from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Final

from msgspec import Struct

from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr.blows import loss
from rokumen.systems.two_dr.character import COLLAPSE
from rokumen.systems.two_dr.check import BOOST, OUTCOMES, Outcome, contest_winner, judge
from rokumen.systems.two_dr.fumbles import DODGE, HIT, NO_MISHAP, Mishap

_ = phrasebook(__name__)

ROLLS: Final = tuple(product(range(1, 7), repeat=2))


class CheckOdds(Struct, frozen=True):
    """``failure`` leaves out the fumbles."""

    success: Fraction
    failure: Fraction
    fumble: Fraction

    def items(self) -> tuple[tuple[Outcome, Fraction], ...]:
        return ("success", self.success), ("failure", self.failure), ("fumble", self.fumble)


class ContestOdds(Struct, frozen=True):
    win: Fraction
    draw: Fraction
    lose: Fraction


class AttackOdds(Struct, frozen=True):
    """For the target alone: stray shots and blows to oneself are left out."""

    lands: Fraction
    damage: Fraction
    """The HP that the target can expect to lose."""
    fells: Fraction
    """The chance of leaving it at 5 HP or less."""


@lru_cache(maxsize=256)
def check_odds(target: int) -> CheckOdds:
    """
    >>> check_odds(5).success
    Fraction(5, 9)
    """
    outcomes = [judge(faces, target) for faces in ROLLS]
    return CheckOdds(*(Fraction(outcomes.count(outcome), len(ROLLS)) for outcome in OUTCOMES))


def contest_odds(
    first: int, second: int, first_bonus: int = 0, second_bonus: int = 0
) -> ContestOdds:
    """A rolled contest between two targets. The bonuses count for the first round only."""
    ends = dict.fromkeys(("first", "draw", "second"), Fraction(0))
    going, targets = Fraction(1), (first + first_bonus, second + second_bonus)
    while going:
        reached, going = going, Fraction(0)
        for (a, p), (b, q) in product(*(check_odds(target).items() for target in targets)):
            if (winner := contest_winner(a, b)) == "again":
                going += reached * p * q
            else:
                ends[winner] += reached * p * q
        targets = first, second = first - 1, second - 1
    return ContestOdds(*ends.values())


@lru_cache(maxsize=4096)
def attack_odds(
    hit: int,
    dodge: int,
    damage: int,
    armor: int = 0,
    hp: int = 30,
    *,
    helpless: bool = False,
    instant_death: bool = True,
) -> AttackOdds:
    """One attack, with both fumble tables."""
    landings: list[tuple[Fraction, Mishap]] = [(Fraction(1), NO_MISHAP)]
    if not helpless:
        hitting, dodging = check_odds(hit), check_odds(dodge)
        landings = [(hitting.success * dodging.failure, NO_MISHAP)]
        for face in range(1, 7):
            landings.append((hitting.success * dodging.fumble / 6, DODGE.row(face, instant_death)))
            if (mishap := HIT.row(face, instant_death)).strikes == "opponent":
                landings.append((hitting.fumble / 6, mishap))
    losses = [(p, loss(hp, damage, armor, mishap)) for p, mishap in landings]
    return AttackOdds(
        lands=sum((p for p, _lost in losses), Fraction(0)),
        damage=sum((p * lost for p, lost in losses), Fraction(0)),
        fells=sum((p for p, lost in losses if hp - lost <= COLLAPSE), Fraction(0)),
    )


def _with_ep(chance: Fraction, boosted: Fraction) -> Words:
    return _("With 5 EP: {n}%", n=round(100 * boosted)) if boosted > chance else ""


def shown_check(target: int, *, has_ep: bool) -> Odds:
    odds = check_odds(target)
    return Odds(
        (Figure(_("Success"), odds.success), Figure(_("Fumble"), odds.fumble, "risk")),
        advice=_with_ep(odds.success, check_odds(target + BOOST).success) if has_ep else "",
    )


def shown_hit(target: int | None, *, has_ep: bool) -> Odds:
    """All that can be said of an attack on hidden numbers. The helpless need no target."""
    if target is None:
        return Odds((Figure(_("Lands"), Fraction(1)),))
    figure = Figure(_("Hit {n}", n=target), check_odds(target).success)
    return Odds((figure,), advice=shown_check(target, has_ep=has_ep).advice)


def shown_attack(odds: AttackOdds, boosted: AttackOdds | None) -> Odds:
    figures = [Figure(_("Lands"), odds.lands), Figure(_("Expected damage"), odds.damage, "mean")]
    return Odds(tuple(figures), advice=_with_ep(odds.lands, boosted.lands) if boosted else "")


def shown_contest(odds: ContestOdds) -> Odds:
    return Odds(
        (
            Figure(_("Win"), odds.win),
            Figure(_("Draw"), odds.draw),
            Figure(_("Lose"), odds.lose, "risk"),
        )
    )
