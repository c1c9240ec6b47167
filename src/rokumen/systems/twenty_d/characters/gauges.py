"""What stars are worth to a character, and the gauges that they fill."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec import Struct

from rokumen.kernel.roster import Side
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
    return sum([part.amount for part in parts]) if parts else 0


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
    return total(own_parts(game, who, ability, Parameter.LIMIT))


def gauge(game: TwentyD, who: Character, ability: Ability) -> int:
    """The challenges left in an ability (20D-ABL-03)."""
    if who.side is not Side.PC:
        return UNLIMITED
    return max(0, limit(game, who, ability) - who.spent.get(ability, 0))


def spend_gauge(game: TwentyD, who: Character, ability: Ability, amount: int = 1) -> None:
    if who.side is Side.PC:
        game.change(who.id, spent=who.spent | {ability: who.spent.get(ability, 0) + amount})


def meteor_locked(game: TwentyD, who: Character) -> bool:
    """20D-OPT-02."""
    return game.settings.ethics and Mark.TABOO in who.marks


def vitality_parts(game: TwentyD, who: Character) -> list[Part]:
    """10 and the meteor stars (20D-CRE-05). Symptom B takes at most half (20D-OPT-07)."""
    if who.role:
        parts = [Part(BASE, who.role.vitality)]
    else:
        parts = [Part(BASE, BASE_VITALITY), Part(METEOR, who.meteor_stars)]
        modifiers = game.kit(who).modifiers
        parts += [Part(key, m.amount) for key, m in modifiers if m.stat is Stat.VITALITY]
    if who.symptoms and game.settings.symptoms:
        lost = sum(symptom.amount for symptom in who.symptoms if symptom.kind is Ailment.DEADLY)
        parts.append(Part(SYMPTOM, -min(lost, max(0, total(parts)) // 2)))
    return parts


def vitality(game: TwentyD, who: Character) -> int:
    return max(1, total(vitality_parts(game, who)))
