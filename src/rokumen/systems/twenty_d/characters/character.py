"""A character in play: a PC, or an NPC with a ``Role``."""

from typing import Final

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.twenty_d.challenge import POOL
from rokumen.systems.twenty_d.sheets import Symptom
from rokumen.systems.twenty_d.terms import (
    NUMBERED,
    Ability,
    Parameter,
    Relationship,
    Tactic,
    Term,
    Trait,
)

_ = phrasebook(__name__)

MAGAZINE: Final = 10
"""Rounds in a magazine (20D-OPT-04)."""


class Mark(Term):
    HIDDEN = "hidden", _("Hiding")
    TRANSFORMED = "transformed", _("Transformed")
    SERVING = "serving", _("Serving the liege")
    MELEE_WEAPON = "melee_weapon", _("Melee weapon")
    RANGED_WEAPON = "ranged_weapon", _("Ranged weapon")
    MADE_MELEE = "made_melee", _("Makeshift weapon")
    MADE_RANGED = "made_ranged", _("Makeshift bow")
    DISARMED = "disarmed", _("Weapon ruined")
    DOOMED = "doomed", _("Doomed")
    TABOO = "taboo", _("Ethics penalty")
    INFECTED = "infected", _("Infected")


class Fate(Term):
    """Why a character is out of action."""

    UNCONSCIOUS = "unconscious", _("Unconscious")
    RESTRAINED = "restrained", _("Restrained")
    DEAD = "dead", _("Dead")
    DEFEATED = "defeated", _("Defeated")
    BROKEN = "broken", _("Lost the will to fight")
    RETIRED = "retired", _("Retired")


PARTY: Final = frozenset({Side.PC, Side.ALLY})
_GONE: Final = frozenset({Fate.DEAD, Fate.RETIRED})


class Buff(Struct, frozen=True, omit_defaults=True):
    """What a use grants. It ends with the fight, or sooner if it counts ``rounds``."""

    effect: str
    use: int
    rounds: int = 0
    begun: bool = True


class Tie(Struct, frozen=True, omit_defaults=True):
    """How an NPC feels about one PC (20D-FRN-01)."""

    points: int
    hostile: bool = False
    seduced: bool = False


class Role(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What only an NPC has. All but ``traits``, ``shooter`` and ``ties`` starts secret."""

    kind: Text = ""
    """Its name without a number."""
    relationship: Relationship
    vitality: int
    melee: int
    ranged: int
    shooter: bool
    armour: int = 0
    traits: tuple[Trait, ...] = ()
    tactic: Tactic = Tactic.NEAREST
    grudge: Id = ""
    infectivity: int = 0
    symptom: Symptom | None = None
    notes: Text = ""
    off_stage: bool = False
    revealed: bool = False
    ties: dict[Id, Tie] = {}


class Character(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Gauges count what was spent, so that new stars raise them at once (ruling R57)."""

    id: Id
    name: Text
    side: Side
    stars: dict[Ability, int]
    meteor_stars: int
    lists: dict[Ability, str]
    icon: str = ""
    profile: Text = ""
    gender: Text = ""
    age: Text = ""
    role: Role | None = None
    unapproved: bool = False

    fatigue: int = 0
    wounds: int = 0
    """For a foe, which has no dice, the damage it has taken."""
    fate: Fate | None = None
    spent: dict[Ability, int] = {}
    meteor_spent: int = 0
    grace: int = 0
    barrier: int = 0
    rounds: int = MAGAZINE
    spares: int = 0
    passes: dict[Id, int] = {}
    """The friendly passes held face up, by giver."""
    passes_given: int = 0
    marks: frozenset[Mark] = frozenset()
    buffs: tuple[Buff, ...] = ()
    relics: tuple[tuple[Ability, Parameter], ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    used: tuple[tuple[str, int], ...] = ()
    """Each time that a use with a limit per game was made."""
    rested: int = 0
    """Rest that has not yet earned a die."""
    slept: tuple[int, int] = (0, 0)
    """A day, and the wounds that sleep has healed on it."""
    refreshed: int = 0
    """The last day on which sleep restored gauge."""

    @property
    def active(self) -> int:
        return POOL - self.fatigue - self.wounds

    @property
    def meteor(self) -> int:
        left = self.meteor_stars - self.meteor_spent
        return left if left > 0 else 0

    @property
    def total_stars(self) -> int:
        """With meteor, and without Madness."""
        return self.meteor_stars + sum(map(self.stars.__getitem__, NUMBERED.values()))

    @property
    def in_party(self) -> bool:
        """Whether they roll dice: a PC, or an ally in the players' hands (20D-NPC-05)."""
        return self.side in PARTY

    @property
    def gone(self) -> bool:
        return self.fate in _GONE

    @property
    def on_stage(self) -> bool:
        return not (self.role and self.role.off_stage)

    @property
    def traits(self) -> tuple[Trait, ...]:
        return self.role.traits if self.role else ()
