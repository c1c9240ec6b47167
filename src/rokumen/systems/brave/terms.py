"""The book's vocabulary: abilities, statuses and the sizes of a loss."""

from enum import StrEnum, auto
from typing import Final, Literal, TypeAlias

from rokumen.kernel.fields import Option, Range
from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)

Pool: TypeAlias = Literal["hp", "mp"]
Rounding: TypeAlias = Literal["up", "down"]
Loss: TypeAlias = Literal["none", "1D/2", "1D", "2D"]


class Ability(StrEnum):
    VALOR = auto()
    AGILITY = auto()
    PIONEERING = auto()
    MAGIC = auto()


class Status(StrEnum):
    POISON = auto()
    PARALYSIS = auto()
    MISFORTUNE = auto()
    CURSE = auto()


POOLS: Final[dict[Pool, Words]] = {"hp": _("HP"), "mp": _("MP")}
LOSSES: Final[dict[Loss, Words]] = {"none": _("None"), "1D/2": "1D÷2", "1D": "1D", "2D": "2D"}
LOSS_OPTIONS: Final = tuple(Option(size, label) for size, label in LOSSES.items())
ABILITIES: Final[dict[Ability, Words]] = {
    Ability.VALOR: _("Valor"),
    Ability.AGILITY: _("Agility"),
    Ability.PIONEERING: _("Pioneering"),
    Ability.MAGIC: _("Magic"),
}
ABILITY_USES: Final[dict[Ability, Words]] = {
    Ability.VALOR: _("Strength and stamina"),
    Ability.AGILITY: _("Running and athletics"),
    Ability.PIONEERING: _("Inquiry, machines and fieldcraft"),
    Ability.MAGIC: _("Wisdom and magical power"),
}
ABILITY_OPTIONS: Final = tuple(Option(a.value, ABILITIES[a], ABILITY_USES[a]) for a in Ability)
STATUSES: Final[dict[Status, Words]] = {
    Status.POISON: _("Poison"),
    Status.PARALYSIS: _("Paralysis"),
    Status.MISFORTUNE: _("Misfortune"),
    Status.CURSE: _("Curse"),
}
STATUS_EFFECTS: Final[dict[Status, Words]] = {
    Status.POISON: _("1D damage as each turn ends. A recovery item cures it."),
    Status.PARALYSIS: _("No action. Shaken off with 4 or more on 1D when one's go comes."),
    Status.MISFORTUNE: _("Sixes count as ones, except for harm taken. A recovery item cures it."),
    Status.CURSE: _("Some skills feed on it. Ends with the fight."),
}
STATUS_ICONS: Final = {
    Status.POISON: "poison-bottle",
    Status.PARALYSIS: "electric",
    Status.MISFORTUNE: "raven",
    Status.CURSE: "cursed-star",
}
GRADES: Final[tuple[tuple[range, Words], ...]] = (
    (range(7, 9), _("Easy")),  # BRV-DIF-01
    (range(9, 11), _("Ordinary")),  # BRV-DIF-02
    (range(11, 13), _("Hard even for experts")),  # BRV-DIF-03
)
MAX_DIFFICULTY: Final = 40
DIFFICULTY: Final = Range(
    _("Difficulty"), 1, MAX_DIFFICULTY, note=_("7–8 easy, 9–10 ordinary, 11–12 hard")
)
MAX_UNITS: Final = 10
UNITS_THAT_REFILL_BRAVE: Final = 2  # BRV-RST-02
