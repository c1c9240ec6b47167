"""House rules. The defaults are the book's, or our rulings where it is silent."""

from typing import Final

from msgspec import Struct

from rokumen.kernel.fields import Fields, Range, Toggle
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)


class Settings(Struct, frozen=True):
    ep_per_six: int = 1  # EP-04
    boost_after_roll: bool = True
    recovery_min_1: bool = False
    instant_death: bool = True
    aid_until_healed: bool = False
    upgrade_cap: int = 0
    recovery_retry_next_scene: bool = False


SETTING_FIELDS: Final[Fields] = {
    "ep_per_six": Range(
        _("EP for each 6"), 1, 2, note=_("The book suggests 2 for online games with few rolls.")
    ),
    "boost_after_roll": Toggle(
        _("Target +5 after the roll"), _("When off, it must be bought before the dice are rolled.")
    ),
    "recovery_min_1": Toggle(
        _("Recovery targets are at least 1"), _("When off, a target of 0 or less cannot be rolled.")
    ),
    "instant_death": Toggle(
        _("Fumbles can kill outright"), _("When off, a 6 on either combat table is a plain hit.")
    ),
    "aid_until_healed": Toggle(
        _("First aid until a wound is healed"), _("When off, one success closes the wound.")
    ),
    "upgrade_cap": Range(
        _("Most upgrades of one kind on an item"), 0, 20, note=_("0 is no limit.")
    ),
    "recovery_retry_next_scene": Toggle(
        _("A botched recovery can be retried next scene"),
        _("When off, only an outside cure will do."),
    ),
}
