"""The three fumble tables, as data that the table applies and the odds weigh."""

from typing import Final, Literal

from msgspec import Struct

from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)


class Mishap(Struct, frozen=True):
    text: Words
    retry: Literal["free", "harder", "never"] = "free"
    hp: int = 0
    mp: int = 0
    prone: bool = False
    gear: Literal["kept", "dropped", "thrown", "ruined"] = "kept"
    strikes: Literal["nobody", "self", "opponent"] = "nobody"
    doubled: bool = False
    unarmoured: bool = False
    fatal: bool = False


class FumbleTable(Struct, frozen=True):
    name: Words
    rows: tuple[Mishap, ...]

    def row(self, face: int, instant_death: bool = True) -> Mishap:
        """R-16: without ``instant_death`` a fatal row is a plain hit."""
        row = self.rows[face - 1]
        if row.fatal and not instant_death:
            return Mishap(_("The blow lands as a plain hit."), strikes=row.strikes)
        return row


NO_MISHAP: Final = Mishap("")
SETBACK: Final = -2  # FGN-02
THROWN: Final = 10  # FHT-03

GENERAL: Final = FumbleTable(  # FGN-01 to FGN-06
    _("General fumble table"),
    (
        Mishap(_("No harm done. It can be tried again.")),
        Mishap(_("Things get worse: the next try is at −2."), retry="harder"),
        Mishap(_("Botched for good. It can never be tried again."), retry="never"),
        Mishap(_("An injury: HP −5."), hp=5),
        Mishap(_("A nasty shock: MP −5."), mp=5),
        Mishap(_("Something big is set in motion. Over to the GM!")),
    ),
)

HIT: Final = FumbleTable(  # FHT-01 to FHT-06
    _("Hit fumble table"),
    (
        Mishap(_("The attack strikes the attacker."), strikes="self"),
        Mishap(_("The weapon falls to the ground."), gear="dropped"),
        Mishap(_("The weapon flies 10 m and its owner falls."), gear="thrown", prone=True),
        Mishap(_("A bitten lip, and nothing worse.")),
        Mishap(_("The weapon breaks beyond use."), gear="ruined"),
        Mishap(_("A freak blow kills the opponent outright."), strikes="opponent", fatal=True),
    ),
)

DODGE: Final = FumbleTable(  # FDG-01 to FDG-06
    _("Dodge fumble table"),
    (
        Mishap(_("A vital spot: double damage after Armor, and a fall."), doubled=True, prone=True),
        Mishap(_("A weapon or shield is knocked to the ground."), gear="dropped"),
        Mishap(_("A piece of armour, or else clothing, is destroyed."), gear="ruined"),
        Mishap(_("The pain turns the stomach, and nothing worse.")),
        Mishap(_("The blow finds a gap: Armor counts as 0."), unarmoured=True),
        Mishap(_("The worst of luck: killed outright."), fatal=True),
    ),
)
