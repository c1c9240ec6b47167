"""Brave away from the table: in other tools, and on paper."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Final

from msgspec import Struct

from rokumen.kernel.text import Words
from rokumen.systems.brave import combat
from rokumen.systems.brave.game import Brave
from rokumen.systems.brave.pack import Item, MainClass, Pack, Skill
from rokumen.systems.brave.terms import ABILITIES, ABILITY_USES, STATUS_EFFECTS, STATUSES, Ability

WRITTEN: Final = ("main_class", "items")


def aliases(pack: Pack) -> Iterable[tuple[str, Iterable[Words]]]:
    return {"valor": ["Valour"], "brave": ["ブレイブポイント", "Brave points"]}.items()


def sheet_data(numbers: Mapping[str, int], written: dict[str, Any]) -> dict[str, Any]:
    scores = {ability.value: numbers[ability] for ability in Ability}
    return written | scores | {"main_class": written["main_class"]}


class PrintedClass(Struct, frozen=True):
    main: MainClass
    key: Words
    skills: list[Skill]
    release: list[Skill]


class Catalogue(Struct, frozen=True):
    abilities: list[tuple[Words, Words]]
    statuses: list[tuple[Words, Words]]
    classes: list[PrintedClass]
    items: list[Item]
    brave: int


def catalogue(game: Brave, gm: bool) -> Catalogue:
    """Any item but a starting one is the scenario's, and the players' to find."""
    pack = game.pack

    def printed(main: MainClass) -> PrintedClass:
        skills, release = ([pack.skills[k] for k in keys] for keys in (main.skills, main.release))
        return PrintedClass(main, ABILITIES[main.key], skills, release)

    return Catalogue(
        abilities=[(ABILITIES[ability], ABILITY_USES[ability]) for ability in Ability],
        statuses=[(name, STATUS_EFFECTS[status]) for status, name in STATUSES.items()],
        classes=list(map(printed, pack.classes.values())),
        items=[item for item in pack.items.values() if gm or item.starting],
        brave=game.state.settings.brave_max,
    )


def cast_npcs(game: Brave, most: int) -> None:
    game.update(fight=combat.Battle(""))
    combat.add_foes(game, dict.fromkeys(islice(game.pack.foes, most), 1))
