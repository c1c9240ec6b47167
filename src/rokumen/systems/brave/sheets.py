"""A character's numbers, for overrides, chat and other tools."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rokumen.kernel.roster import Kind, Number
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import combat
from rokumen.systems.brave.characters import Character, Hero
from rokumen.systems.brave.pack import MAX_POOL, MAX_SCORE
from rokumen.systems.brave.terms import ABILITIES, POOLS, Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


def numbers(game: Brave, seat: Seat, who: Character) -> list[Number]:
    if not seat.gm and who.secret:
        return []
    hp = Number("hp", POOLS["hp"], who.hp, Kind.RESOURCE, high=who.max_hp, capped=True)
    max_hp = Number("max_hp", _("MaxHP"), who.max_hp, low=1, high=MAX_POOL)
    guard = Number("guard", _("Guard"), combat.guard(game, who), Kind.DERIVED)
    if isinstance(who, Hero):
        most = game.state.settings.brave_max
        return [
            hp,
            Number("mp", POOLS["mp"], who.mp, Kind.RESOURCE, high=who.max_mp, capped=True),
            Number("brave", _("Brave"), who.brave, Kind.RESOURCE, high=most, capped=True),
            *(Number(str(a), ABILITIES[a], who.score(a), high=MAX_SCORE) for a in Ability),
            max_hp,
            Number("max_mp", _("MaxMP"), who.max_mp, high=MAX_POOL),
            guard,
        ]
    return [
        hp,
        Number("key", _("Key"), who.key, high=MAX_SCORE),
        Number("agility", ABILITIES[Ability.AGILITY], who.agility, high=MAX_SCORE),
        Number("damage_dice", _("Damage dice"), who.damage_dice, high=10),
        Number("damage_bonus", _("Damage bonus"), who.damage_bonus),
        max_hp,
        guard,
    ]


def palette(game: Brave, who: Character) -> list[Words]:
    def rolled(dice: int, number: Words, purpose: Words) -> Words:
        return _("{n}D6+{{{number}}} {purpose}", n=dice, number=number, purpose=purpose)

    if isinstance(who, Hero):
        key = ABILITIES[game.main_class(who).key]
        return [
            *(rolled(2, name, _("{ability} check", ability=name)) for name in ABILITIES.values()),
            rolled(2, key, _("Attack")),
            rolled(game.pack.basics.damage_dice, key, _("Damage")),
        ]
    return [
        rolled(2, _("Key"), _("Attack")),
        rolled(who.damage_dice, _("Damage bonus"), _("Damage")),
    ]
