"""The seven statuses (STS-01 to STS-07)."""

from typing import Final

from msgspec import Struct

from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr.terms import Ability, Status

_ = phrasebook(__name__)

PARALYSIS: Final = -3
STONE_ARMOR: Final = 10
RAGE: Final = 3
"""What berserk adds to Hit and Damage, and takes from WIS."""


class StatusRule(Struct, frozen=True):
    name: Words
    icon: str
    text: Words
    ability: Ability
    modifier: int = 0
    """With ``ability``, the recovery check."""
    damage: int = 0


STATUSES: Final[dict[Status, StatusRule]] = {
    "sleep": StatusRule(_("Sleep"), "sleepy", _("Cannot act. Attacks always hit."), "WIS"),
    "paralysis": StatusRule(_("Paralysis"), "electric", _("All checks −3."), "STR", -3),
    "stone": StatusRule(
        _("Stone"), "stone-bust", _("Cannot act. Attacks always hit. Armor +10."), "WIS", -3
    ),
    "poison": StatusRule(_("Poison"), "poison-bottle", _("1 damage a turn."), "STR", damage=1),
    "bad_poison": StatusRule(
        _("Bad poison"), "death-juice", _("5 damage a turn."), "STR", -3, damage=5
    ),
    "charm": StatusRule(
        _("Charm"), "charm", _("Obeys the charmer and cannot attack them."), "WIS", -3
    ),
    "berserk": StatusRule(
        _("Berserk"),
        "enrage",
        _("Must attack the nearest. Hit and Damage +3, WIS −3. Never falls unconscious."),
        "WIS",
        -3,
    ),
}
