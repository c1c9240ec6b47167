"""The game's vocabulary: abilities, statuses, and what a check can be for."""

from typing import Final, Literal, TypeAlias, get_args

from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)

Ability: TypeAlias = Literal["STR", "DEX", "SEN", "WIS"]
ABILITIES: Final[tuple[Ability, ...]] = get_args(Ability)
Basis: TypeAlias = Literal["STR", "DEX", "SEN", "WIS", "luck"]
"""What a check is made against."""
BASES: Final[tuple[Basis, ...]] = get_args(Basis)
Stat: TypeAlias = Literal["STR", "DEX", "SEN", "WIS", "hit", "dodge", "damage", "armor"]
Pool: TypeAlias = Literal["hp", "mp"]
POOLS: Final[tuple[Pool, ...]] = get_args(Pool)
Slot: TypeAlias = Literal["mail", "helmet", "gauntlet", "shield", "overwear"]
Status: TypeAlias = Literal[
    "sleep", "paralysis", "stone", "poison", "bad_poison", "charm", "berserk"
]
Purpose: TypeAlias = Literal[
    "task", "contest", "hit", "dodge", "cast", "skill", "resist", "first_aid", "recovery", "riding"
]

NAMES: Final[dict[str, Words]] = {
    **{ability: ability for ability in ABILITIES},
    "luck": _("Luck"),
    "hp": "HP",
    "mp": "MP",
    "hit": _("Hit"),
    "dodge": _("Dodge"),
    "damage": _("Damage"),
    "armor": _("Armor"),
    "mail": _("Mail"),
    "helmet": _("Helmet"),
    "gauntlet": _("Gauntlet"),
    "shield": _("Shield"),
    "overwear": _("Overwear"),
}

PURPOSES: Final[dict[Purpose, Words]] = {
    "task": _("Check"),
    "contest": _("Contest"),
    "hit": _("Hit check"),
    "dodge": _("Dodge check"),
    "cast": _("Casting check"),
    "skill": _("Skill check"),
    "resist": _("Resistance check"),
    "first_aid": _("First aid"),
    "recovery": _("Recovery check"),
    "riding": _("Landing check"),
}

USES: Final[dict[Basis, Words]] = {
    "STR": _("Force, grip, menace, stamina"),
    "DEX": _("Balance, leaps, handiwork, speed"),
    "SEN": _("Noticing, searching, reflexes, hunches"),
    "WIS": _("Lore, judgement, memory, persuasion"),
    "luck": _("Whatever no ability covers"),
}

ICONS: Final[dict[Basis, str]] = {
    "STR": "biceps",
    "DEX": "acrobatic",
    "SEN": "semi-closed-eye",
    "WIS": "brain",
    "luck": "clover",
}
