"""One challenge (チャレンジ): the only place where 20D's dice are read.

The table, the odds and the simulator all call ``resolve``.
"""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct

POOL: Final = 20
"""The dice that a character owns (20D-POL-01)."""


class Spec(Struct, frozen=True, cache_hash=True):
    """All that a character and their effects bring to a check."""

    bonus: int = 0
    """Added once to the successes of the whole series."""
    reduction: int = 0
    success_faces: tuple[int, ...] = (6,)
    foul_faces: tuple[int, ...] = (1,)
    convert: int = 0
    """Blanks that become successes in each challenge."""
    double: bool = False
    """Fireball: successes and fouls count twice, as far as there are blanks to supply them."""
    strain: bool = False
    """Seduce, repeated: each foul tires two dice, rolled or not."""
    wound: int = 0
    """Unarmed: fouls of each challenge that become wounds."""
    fatigue_cost: int = 0
    wound_cost: int = 0
    """Both costs are paid before each challenge, and must leave a die to roll (ruling R12)."""


class Outcome(Struct, frozen=True):
    """``successes`` are held until the series ends; ``fatigue`` and ``wounds`` leave the pool."""

    successes: int
    fatigue: int
    wounds: int
    fumble: bool


def sort_faces(spec: Spec, faces: Sequence[int]) -> tuple[int, int, int]:
    """How many successes, fouls and blanks were rolled (20D-CHK-02)."""
    successes = sum(map(faces.count, spec.success_faces))
    fouls = sum(map(faces.count, spec.foul_faces))
    return successes, fouls, len(faces) - successes - fouls


def resolve(spec: Spec, successes: int, fouls: int, blanks: int, spare: int = POOL) -> Outcome:
    """What a roll comes to, in the order of our ruling R14.

    ``spare`` counts the Active dice that were neither rolled nor held. Only ``strain`` takes any.

    >>> resolve(Spec(reduction=1), successes=2, fouls=3, blanks=5)
    Outcome(successes=2, fatigue=2, wounds=0, fumble=False)
    """
    if not successes and not blanks:  # 20D-CHK-08; rulings R13 and R36
        wounds = min(spec.wound, fouls)
        return Outcome(0, fouls - wounds, wounds, fumble=True)
    converted = min(spec.convert, blanks)
    successes, blanks = successes + converted, blanks - converted
    if spec.double:  # Ruling R38: successes are served first.
        gained = min(successes, blanks)
        spoilt = min(fouls, blanks - gained)
        successes, fouls, blanks = successes + gained, fouls + spoilt, blanks - gained - spoilt
    wounds = min(spec.wound, fouls)
    fouls -= wounds
    tiring = (2 * fouls if spec.strain else fouls) - spec.reduction  # 20D-CHK-04
    return Outcome(successes, max(0, min(tiring, fouls + blanks + spare)), wounds, fumble=False)


def achievement(spec: Spec, successes: int, *, fumbled: bool = False) -> int:
    """The result (達成度) of a series (20D-CHK-03). A fumble voids the bonus too (ruling R13)."""
    return 0 if fumbled else max(0, successes + spec.bonus)
