"""A whole character sheet, as one seat may know it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import LANGUAGES, Language, Text, Words, phrasebook
from rokumen.systems.twenty_d.campaign.managing import EditNpc
from rokumen.systems.twenty_d.characters import gauges
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.gauges import Part, total
from rokumen.systems.twenty_d.characters.passes import PASSES
from rokumen.systems.twenty_d.checks.deeds import price
from rokumen.systems.twenty_d.effects import Stat, Use
from rokumen.systems.twenty_d.tables import Column, by_stars
from rokumen.systems.twenty_d.terms import NUMBERED, Ability, Parameter
from rokumen.systems.twenty_d.views.glance import Card, Feeling, cards, feelings
from rokumen.systems.twenty_d.views.numbers import may_read
from rokumen.systems.twenty_d.views.tray import Line, lines

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class Total(Struct, frozen=True):
    value: int
    parts: tuple[Line, ...]


class EffectRow(Struct, frozen=True):
    name: Text
    stars: int
    text: Text
    cost: list[Words]
    limit_break: int
    unlocked: bool


class AbilityRow(Struct, frozen=True):
    id: Ability
    number: str
    name: Words
    stars: int
    bonus: Total
    reduction: Total | None
    gauge: int | None
    limit: Total | None
    opposed: int | None
    alone: int | None
    """An NPC's target number in a contest, and what it achieves by itself (ruling R26)."""
    effects: tuple[EffectRow, ...]


class Details(Struct, frozen=True):
    id: Id
    name: Text
    gender: Text
    age: Text
    profile: Text
    card: Card
    vitality: Total | None
    abilities: tuple[AbilityRow, ...]
    passes_left: int | None
    passes: tuple[tuple[Text, int], ...]
    feelings: tuple[Feeling, ...]
    """An NPC's for each PC, or each NPC's for this PC."""
    notes: Text
    edits: dict[Language, EditNpc]


def _total(game: TwentyD, parts: list[Part]) -> Total:
    return Total(total(parts), lines(game, parts))


def _ability(game: TwentyD, who: Character, ability: Ability) -> AbilityRow:
    kit, is_pc = game.kit(who), who.side is Side.PC

    def parameter(which: Parameter, stat: Stat | None = None) -> Total:
        """With the modifiers that bear on any check of the ability."""
        extra = [
            Part(key, m.amount) for key, m in kit.bearing_on(ability, "", Use()) if m.stat is stat
        ]
        return _total(game, gauges.own_parts(game, who, ability, which) + extra)

    effects = [
        EffectRow(
            effect.name,
            effect.stars,
            effect.text,
            price(effect.uses[0].cost) if effect.uses else [],
            effect.limit_break,
            key in kit.unlocked,
        )
        for key, effect in game.pack.effects.items()
        if effect.list == kit.lists[ability]
    ]
    return AbilityRow(
        id=ability,
        number=next((str(n) for n, each in NUMBERED.items() if each is ability), "EX"),
        name=game.ability_name(who.id, ability),
        stars=who.stars[ability],
        bonus=parameter(Parameter.BONUS, Stat.BONUS),
        reduction=parameter(Parameter.REDUCTION, Stat.REDUCTION) if is_pc else None,
        gauge=gauges.gauge(game, who, ability) if is_pc else None,
        limit=parameter(Parameter.LIMIT) if is_pc else None,
        opposed=None if is_pc else by_stars(game, Column.TARGET, who.stars[ability]),
        alone=None if is_pc else max(1, parameter(Parameter.BONUS).value),
        effects=tuple(sorted(effects, key=lambda effect: effect.stars)),
    )


def details(game: TwentyD, seat: Seat, who: Character) -> Details:
    readable, is_pc = may_read(seat, who), who.side is Side.PC
    backstage = who.role if seat.gm else None
    felt = feelings(game, who) or [
        Feeling(npc.id, npc.name, feeling.points, feeling.relationship)
        for npc in game.npcs
        if npc.side is not Side.FOE and not npc.gone
        for feeling in feelings(game, npc, among=(who.id,))
    ]
    return Details(
        id=who.id,
        name=who.name,
        gender=who.gender,
        age=who.age,
        profile=who.profile,
        card=cards(game, seat)[who.id],
        vitality=_total(game, gauges.vitality_parts(game, who)) if readable else None,
        abilities=tuple(_ability(game, who, each) for each in game.abilities) if readable else (),
        passes_left=PASSES - who.passes_given if is_pc else None,
        passes=tuple((game.name_of(giver), held) for giver, held in who.passes.items()),
        feelings=tuple(felt),
        notes=backstage.notes if backstage else "",
        edits={each: EditNpc.filled(game, who.id, each) for each in LANGUAGES if backstage},
    )
