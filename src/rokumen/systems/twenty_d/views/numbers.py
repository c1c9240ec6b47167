"""A character's numbers, for overrides, chat and other tools."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from rokumen.kernel.roster import Kind, Number, Side
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.challenge import POOL
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import MAGAZINE, Character, Fate, Role
from rokumen.systems.twenty_d.characters.gauges import gauge, limit, own_parts, total, vitality
from rokumen.systems.twenty_d.characters.pools import test_fall, wake
from rokumen.systems.twenty_d.effects import Does
from rokumen.systems.twenty_d.terms import Ability, Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_ROLE: Final = {
    "vitality": "vitality",
    "melee_attack": "melee",
    "ranged_attack": "ranged",
    "armour": "armour",
    "infectivity": "infectivity",
}


def may_read(seat: Seat, who: Character) -> bool:
    """An NPC's numbers are the GM's secret until they are shown."""
    return seat.gm or who.role is None or who.role.revealed


def prays(game: TwentyD, who: Character) -> bool:
    return who.grace > 0 or bool(game.kit(who).doing(Does.PRAY))


def numbers(game: TwentyD, seat: Seat, who: Character) -> list[Number]:
    ties = [
        Number(
            f"friendship:{pc}",
            _("Friendship with {pc}", pc=game.name_of(pc)),
            tie.points,
            low=-999,
            high=999,
        )
        for pc, tie in (who.role.ties if who.role else {}).items()
    ]
    if not may_read(seat, who):
        return ties
    own = _party_numbers(game, who) if who.in_party else _foe_numbers(game, who, game.role(who.id))
    return [*own, *_star_numbers(game, who), *ties]


def _resource(key: str, label: Words, value: int, high: int, *, capped: bool = False) -> Number:
    return Number(key, label, value, Kind.RESOURCE, 0, high, capped)


def _party_numbers(game: TwentyD, who: Character) -> Iterator[Number]:
    free = game.unheld(who.id)
    yield Number("active", _("Active"), who.active, Kind.DERIVED, 0, POOL, capped=True)
    yield _resource("fatigue", _("Fatigue"), who.fatigue, who.fatigue + free)
    yield _resource("wounds", _("Wounds"), who.wounds, who.wounds + free)
    if who.role:
        yield Number("vitality", _("Vitality"), who.role.vitality, low=1, high=999)
    else:
        yield Number("vitality", _("Vitality"), vitality(game, who), Kind.DERIVED, 1, 999)
    yield _resource("meteor", _("Meteor"), who.meteor, who.meteor_stars, capped=True)
    if prays(game, who):
        yield _resource("grace", _("Grace"), who.grace, 99)
    if game.state.battle:
        yield Number("barrier", _("Barrier"), who.barrier)
    if game.settings.magazines:
        yield _resource("rounds", _("Rounds"), who.rounds, MAGAZINE, capped=True)
        yield _resource("spares", _("Spare magazines"), who.spares, 99)


def _foe_numbers(game: TwentyD, who: Character, role: Role) -> Iterator[Number]:
    yield _resource("damage", _("Damage"), who.wounds, role.vitality, capped=True)
    yield Number("vitality", _("Vitality"), role.vitality, low=1, high=999)
    yield Number("melee_attack", _("Melee attack"), role.melee)
    yield Number("ranged_attack", _("Ranged attack"), role.ranged)
    yield Number("armour", _("Armour"), role.armour)
    yield _resource("meteor", _("Meteor"), who.meteor, who.meteor_stars, capped=True)
    if game.settings.infection:
        yield Number("infectivity", _("Infectivity"), role.infectivity)


def _star_numbers(game: TwentyD, who: Character) -> Iterator[Number]:
    yield Number("meteor_stars", _("Meteor stars"), who.meteor_stars, high=100)
    for ability in game.abilities:
        yield Number(ability.value, ability.label, who.stars[ability], high=100)
    for ability in game.abilities if who.side is Side.PC else ():
        label, left = _("{ability} gauge", ability=ability.label), gauge(game, who, ability)
        yield _resource(f"{ability}_gauge", label, left, limit(game, who, ability), capped=True)


def set_number(game: TwentyD, who: Character, key: str, value: int) -> None:
    name, _sep, pc = key.partition(":")
    if name == "friendship":
        friendship.retie(game, who.id, pc, points=value)
    elif key in _ROLE:
        role = game.recast(who.id, **{_ROLE[key]: value})
        if key.endswith("_attack"):
            game.recast(who.id, shooter=role.ranged > role.melee)
    elif key.endswith("_gauge"):
        ability = Ability(key.removesuffix("_gauge"))
        game.change(who.id, spent=who.spent | {ability: limit(game, who, ability) - value})
    elif key in who.stars:
        game.change(who.id, stars=who.stars | {Ability(key): value})
    elif key == "meteor":
        game.change(who.id, meteor_spent=who.meteor_stars - value)
    else:
        game.change(who.id, **{"wounds" if key == "damage" else key: value})
    _consequences(game, who, game.character(who.id))


def _consequences(game: TwentyD, before: Character, now: Character) -> None:
    if now.in_party:
        if now.fate is Fate.UNCONSCIOUS and now.active > before.active:
            wake(game, now.id)
        test_fall(game, now.id)
    elif now.wounds >= vitality(game, now) and not now.fate:
        game.change(now.id, fate=Fate.DEFEATED)
        game.tell_of(now.id, _("{who} is defeated!", who=now.name))
    elif (
        now.wounds < vitality(game, now)
        and now.fate is Fate.DEFEATED
        and now.wounds < before.wounds
    ):
        game.change(now.id, fate=None)


def palette(game: TwentyD, who: Character) -> list[Words]:
    """For tools that know no 20D command: count the sixes, and add up by hand."""
    if not who.in_party:
        return []
    lines: list[Words] = [_(":Fatigue+1"), _(":Wounds+1"), _(":Meteor-1")]
    for ability in game.abilities:
        if who.stars[ability]:
            bonus, reduction = (
                total(own_parts(game, who, ability, each))
                for each in (Parameter.BONUS, Parameter.REDUCTION)
            )
            name = game.ability_name(who.id, ability)
            lines.append(
                _(
                    "10B6>=6 {ability} (bonus +{b}, reduction {r}; dice only)",
                    ability=name,
                    b=bonus,
                    r=reduction,
                )
            )
    return lines
