"""A character's numbers, as chat, overrides and other tools know them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.roster import Kind, Number
from rokumen.kernel.text import Bilingual, Words, phrasebook
from rokumen.systems.two_dr import harm, mounts, sheets, stats
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.pack import MOST_MONEY
from rokumen.systems.two_dr.terms import ABILITIES, NAMES

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

LABELS: Final = {  # CHR-01. Chat knows a number by its key too, so {STR} and {筋力} both work.
    "STR": Bilingual("筋力", "STR"),
    "DEX": Bilingual("敏捷", "DEX"),
    "SEN": Bilingual("感覚", "SEN"),
    "WIS": Bilingual("知恵", "WIS"),
}


def listed(game: TwoDr, c: Character, *, known: bool) -> list[Number]:
    pack = game.pack
    position = Number("position", _("Position"), c.position, low=-999, high=999)
    if not known:
        return [position]
    most_hp, most_mp = stats.maximum(pack, c, "hp"), stats.maximum(pack, c, "mp")
    derived = stats.combat_values(pack, c)
    fortune = [
        Number("ep", "EP", c.ep, Kind.RESOURCE, high=999),
        Number("exp", "EXP", c.exp, high=9999),
        Number("jp", "JP", c.jp),
        Number("money", _("Money"), c.money, Kind.RESOURCE, high=MOST_MONEY),
    ]
    return [
        Number("hp", "HP", c.hp, Kind.RESOURCE, high=most_hp, capped=True),
        Number("mp", "MP", c.mp, Kind.RESOURCE, high=most_mp, capped=True),
        *(fortune if c.is_pc else ()),
        *(Number(a, LABELS[a], stats.natural(c, a), low=1) for a in ABILITIES),
        *(Number(key, NAMES[key], n, Kind.DERIVED, -999, 9999) for key, n in derived.items()),
        position,
    ]


def assign(game: TwoDr, character: Character, key: str, value: int) -> None:
    """HP taken off by hand is a wound like any other."""
    ability = next((ability for ability in ABILITIES if ability == key), None)
    if ability:
        harm.become(game, sheets.with_ability(game.pack, character, ability, value))
    elif key == "position":
        mounts.move(game, character.id, value)
    elif key == "hp" and value < character.hp:
        wounds = (*character.wounds, character.hp - value)
        harm.become(game, replace(character, hp=value, wounds=wounds))
    else:
        harm.become(game, replace(character, **{key: value}))


def palette() -> list[Words]:
    """Other tools have no die whose 6 is 0. ``1D6-1`` is as fair, with 0 standing for the 6."""
    checks: list[Words] = [*LABELS.values(), NAMES["hit"], NAMES["dodge"]]
    return [
        *(_("2D6-2<={{{number}}} {number} (each 1 is a 6)", number=name) for name in checks),
        _("1D6 Fumble table or first aid"),
    ]
