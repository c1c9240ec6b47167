"""The game's fixed vocabulary."""

from enum import StrEnum
from typing import Final, Self

from rokumen.kernel.fields import Option
from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)


class Term(StrEnum):
    """A word that files spell as its value and people read as its ``label``."""

    label: Words

    def __new__(cls, value: str, label: Words = "") -> Self:
        term = str.__new__(cls, value)
        term._value_ = value
        term.label = label
        return term

    @property
    def option(self) -> Option:
        return Option(self, self.label)

    @classmethod
    def options(cls) -> tuple[Option, ...]:
        return tuple(term.option for term in cls)


class Ability(Term):
    """能力, in the order of their numbers (20D-ABL-01)."""

    SPECIAL = "special", _("Special")
    SENSE = "sense", _("Sense")
    CRIME = "crime", _("Crime")
    ATHLETICS = "athletics", _("Athletics")
    MELEE = "melee", _("Melee")
    RAPPORT = "rapport", _("Rapport")
    RANGED = "ranged", _("Ranged")
    TECH = "tech", _("Tech or Tamer")
    INTELLECT = "intellect", _("Intellect")
    SOCIETY = "society", _("Society")
    BACKGROUND = "background", _("Background")
    MADNESS = "madness", _("Madness")


NUMBERED: Final = dict(zip(range(2, 13), Ability, strict=False))
"""The ability that each total of 2D6 names. Madness has no number (ruling R56)."""

CHOSEN_LISTS: Final = (Ability.SPECIAL, Ability.TECH, Ability.BACKGROUND)
"""The abilities whose effect list is the player's choice (20D-CRE-06)."""


class Parameter(Term):
    """What stars set and meteor boosts (20D-ABL-02)."""

    BONUS = "bonus", _("Bonus")
    REDUCTION = "reduction", _("Fatigue reduction")
    LIMIT = "limit", _("Limit")


class Band(Term):
    """間隔: how far apart two characters are (20D-CMB-01)."""

    CLOSE = "close", _("Close")
    RANGE = "range", _("In range")
    LONG = "long", _("Long range")
    COVER = "cover", _("Behind cover")
    OUT = "out", _("Out of the fight")


class Era(Term):
    ANCIENT = "ancient", _("Ancient")
    MEDIEVAL = "medieval", _("Medieval")
    MODERN = "modern", _("Modern")
    FUTURE = "future", _("Future")


class Relationship(Term):
    """関係性, from worst to best (20D-FRN-01)."""

    HOSTILE = "hostile", _("Hostile")
    WARY = "wary", _("Wary")
    INDIFFERENT = "indifferent", _("Indifferent")
    NEUTRAL = "neutral", _("Neutral")
    GOOD = "good", _("Good")
    AFFECTION = "affection", _("Affection")
    DEVOTION = "devotion", _("Devotion")


class Trait(Term):
    """What anyone can see that an NPC is, where an effect cares."""

    ANIMAL = "animal", _("Animal")
    UNDEAD = "undead", _("Undead")
    SPIRIT = "spirit", _("Spirit")
    TOWNSFOLK = "townsfolk", _("Townsfolk")


class Tactic(Term):
    """How a foe picks its target, boldest first (20D-CMB-10)."""

    NEAREST = "nearest", _("The nearest")
    GRUDGE = "grudge", _("Its grudge")
    WEAKEST = "weakest", _("The weakest")
    DANGEROUS = "dangerous", _("The most dangerous")
    POOR_SHOT = "poor_shot", _("The poorest shot")
    SKIRMISH = "skirmish", _("Shoot and flee")


class Ailment(Term):
    """The symptoms of 20D-OPT-07."""

    WASTING = "wasting", _("A: wasting")
    DEADLY = "deadly", _("B: deadly")
    CHANGE = "change", _("C: change of kind")
    PALSY = "palsy", _("D: palsy")
    AGONY = "agony", _("E: agony")


class Genre(Term):
    """The world sheet's own options are lost, so those of its three choices are ours."""

    FANTASY = "fantasy", _("Fantasy")
    OCCULT = "occult", _("Modern occult")
    SCIENCE_FICTION = "science_fiction", _("Science fiction")
    PERIOD = "period", _("Period drama")
    WESTERN = "western", _("Western")
    MYSTERY = "mystery", _("Mystery")
    HORROR = "horror", _("Horror")
    GOTHIC = "gothic", _("Gothic horror")
    ZOMBIE = "zombie", _("Zombies")
    EVERYDAY = "everyday", _("Everyday life")
    COMEDY = "comedy", _("Comedy")


class Moral(Term):
    HEROIC = "heroic", _("Good triumphs")
    HONOUR = "honour", _("Duty and compassion")
    LAWFUL = "lawful", _("The law comes first")
    GREY = "grey", _("Shades of grey")
    SURVIVAL = "survival", _("Survival comes first")
    VILLAINOUS = "villainous", _("The PCs are villains")


class Regime(Term):
    PEACEFUL = "peaceful", _("Peace and order")
    FEUDAL = "feudal", _("Lords and subjects")
    FREE_TOWNS = "free_towns", _("Free towns")
    CONTROLLED = "controlled", _("A watchful state")
    AT_WAR = "at_war", _("At war")
    LAWLESS = "lawless", _("Dog eat dog")
