"""The book's rules of thumb for a GM, in our words."""

from typing import Final

from msgspec import Struct

from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)

ATTACK_HINT: Final = _(
    "Attack 1 tutorial, 2 minion, 3 a threat, 4 strong, 5 raid boss, 6 murderous."
)
VITALITY_HINT: Final = _("6 tutorial, 8 minion, 10 standard, 14 tough, 20 session boss.")
REWARD_HINT: Final = _("One star for each midpoint, side quest and ending: about 2 in five hours.")


class Guide(Struct, frozen=True):
    title: Words
    rows: tuple[tuple[int, Words], ...]
    note: Words = ""


GUIDES: Final = (
    Guide(  # 20D-CHK-09
        _("Target number"),
        (
            (1, _("Trivial")),
            (2, _("Easy")),
            (3, _("Testing")),
            (4, _("Hard")),
            (5, _("Very hard")),
            (6, _("Extreme")),
            (7, _("Near impossible")),
        ),
    ),
    Guide(  # 20D-CMB-11
        _("A foe's attack"),
        (
            (1, _("Tutorial")),
            (2, _("Minion")),
            (3, _("A threat: equal numbers may kill a weak PC")),
            (4, _("Strong")),
            (5, _("Raid boss")),
            (6, _("Murderous")),
            (7, _("A scripted loss, in which nobody dies")),
        ),
        _("Usually 2 to 4 in melee, and 1 to 3 at range."),
    ),
    Guide(  # 20D-CMB-12
        _("A foe's vitality"),
        (
            (6, _("Tutorial")),
            (8, _("Minion")),
            (10, _("Standard")),
            (12, _("Sturdy")),
            (14, _("Tough")),
            (16, _("Raid boss")),
            (18, _("Tank")),
            (20, _("Session boss")),
        ),
        _("A new PC has 11 to 13."),
    ),
)
