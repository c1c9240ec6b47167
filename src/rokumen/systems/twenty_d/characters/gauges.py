"""What stars are worth to a character, and the gauges that they fill."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character, Mark
from rokumen.systems.twenty_d.effects import Does, Stat
from rokumen.systems.twenty_d.tables import by_stars
from rokumen.systems.twenty_d.terms import Ability, Ailment, Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

BASE_VITALITY: Final = 10
UNLIMITED: Final = 99
_AMOUNT: Final = attrgetter("amount")

STARS, METEOR, BASE, SYMPTOM, RELIC = "*stars", "*meteor", "*base", "*symptom", "*relic"
_SOURCES: Final = {
    STARS: _("Stars"),
    METEOR: _("Meteor"),
    BASE: _("Base"),
    SYMPTOM: _("Symptom"),
    RELIC: Does.RELIC.label,
}


class Part(Struct, frozen=True):
    """One term of a total. ``source`` is an effect's key, or one of the constants above."""

    source: str
    amount: int

    def label(self, game: TwentyD) -> Words:
        return _SOURCES.get(self.source) or game.pack.effects[self.source].name


def total(parts: list[Part] | tuple[Part, ...]) -> int:
    return sum(map(_AMOUNT, parts)) if parts else 0


def own_parts(game: TwentyD, who: Character, ability: Ability, parameter: Parameter) -> list[Part]:
    """A parameter from stars and Relics. An NPC has only the bonus (20D-NPC-02, ruling R63)."""
    if who.role and parameter is not Parameter.BONUS:
        return []
    parts = [Part(STARS, by_stars(game, parameter, who.stars[ability]))]
    if relics := who.relics.count((ability, parameter)):
        source = next((power.key for power in game.kit(who).doing(Does.RELIC)), RELIC)
        parts.append(Part(source, relics))
    return parts


def limit(game: TwentyD, who: Character, ability: Ability) -> int:
    if who.role or who.relics:
        return total(own_parts(game, who, ability, Parameter.LIMIT))
    return by_stars(game, Parameter.LIMIT, who.stars[ability])


def gauge(game: TwentyD, who: Character, ability: Ability) -> int:
    """The challenges left in an ability (20D-ABL-03). Only a PC counts them."""
    if who.role:
        return UNLIMITED
    left = limit(game, who, ability) - who.spent.get(ability, 0)
    return left if left > 0 else 0


def spend_gauge(game: TwentyD, who: Character, ability: Ability, amount: int = 1) -> None:
    if not who.role:
        game.change(who.id, spent=who.spent | {ability: who.spent.get(ability, 0) + amount})


def meteor_locked(game: TwentyD, who: Character) -> bool:
    """20D-OPT-02."""
    return game.state.settings.ethics and Mark.TABOO in who.marks


def vitality(game: TwentyD, who: Character) -> int:
    """10 and the meteor stars (20D-CRE-05), or an NPC's own number."""
    if who.role:
        whole = who.role.vitality
    else:
        whole = BASE_VITALITY + who.meteor_stars + game.kit(who).vitality
    if who.symptoms:
        whole -= _sapped(game, who, whole)
    return whole if whole > 1 else 1


def _sapped(game: TwentyD, who: Character, whole: int) -> int:
    """Symptom B takes at most half (20D-OPT-07)."""
    lost = sum(symptom.amount for symptom in who.symptoms if symptom.kind is Ailment.DEADLY)
    return min(lost, max(0, whole) // 2) if game.settings.symptoms else 0


def vitality_parts(game: TwentyD, who: Character) -> list[Part]:
    """Where it comes from, for the sheet to show."""
    if who.role:
        parts = [Part(BASE, who.role.vitality)]
    else:
        parts = [Part(BASE, BASE_VITALITY), Part(METEOR, who.meteor_stars)]
        modifiers = game.kit(who).modifiers
        parts += [Part(key, m.amount) for key, m in modifiers if m.stat is Stat.VITALITY]
    if lost := _sapped(game, who, total(parts)):
        parts.append(Part(SYMPTOM, -lost))
    return parts
