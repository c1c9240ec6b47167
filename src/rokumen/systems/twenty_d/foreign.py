"""20D away from the table: in other tools, and on paper."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Final

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.text import Text, Words
from rokumen.systems.twenty_d.challenge import POOL
from rokumen.systems.twenty_d.characters import cast
from rokumen.systems.twenty_d.characters.kit import offered_lists
from rokumen.systems.twenty_d.characters.passes import PASSES
from rokumen.systems.twenty_d.checks.deeds import price
from rokumen.systems.twenty_d.effects import Effect, EffectList
from rokumen.systems.twenty_d.game import TwentyD
from rokumen.systems.twenty_d.pack import STARTING_STARS, Pack
from rokumen.systems.twenty_d.terms import CHOSEN_LISTS, NUMBERED, Ability

WRITTEN: Final = ("gender", "age", "lists")


def aliases(pack: Pack) -> Iterable[tuple[str, Iterable[Words]]]:
    """Sheets call an ability by the name of its list, which then also says which list that is."""
    for key, found in pack.lists.items():
        chosen = found.ability in CHOSEN_LISTS
        yield (f"{found.ability}:{key}" if chosen else found.ability.value), [found.name]


def sheet_data(numbers: Mapping[str, int], written: dict[str, Any]) -> dict[str, Any]:
    named = [key.partition(":") for key in numbers if key.partition(":")[0] in CHOSEN_LISTS]
    by_list = {ability: key for ability, _colon, key in named if key and ability not in numbers}
    stars = {
        ability.value: numbers[f"{ability}:{by_list[ability]}" if ability in by_list else ability]
        for ability in NUMBERED.values()
    }
    meteor = numbers[next((k for k in ("meteor_stars", "max_meteor") if k in numbers), "meteor")]
    return written | {
        "stars": stars | {Ability.MADNESS.value: numbers.get(Ability.MADNESS, 1)},
        "meteor": meteor,
        "lists": by_list | written.get("lists", {}),
        "growth": max(0, meteor + sum(stars.values()) - STARTING_STARS),
    }


class PrintedList(Struct, frozen=True):
    number: str
    list: EffectList
    effects: tuple[tuple[Effect, tuple[Words, ...]], ...]
    """Each with its cost."""


class Catalogue(Struct, frozen=True):
    abilities: list[tuple[str, Words, list[Text]]]
    """Each number and name, with the lists to choose from if there are several."""
    lists: list[PrintedList]
    pool: int = POOL
    passes: int = PASSES


def catalogue(game: TwentyD, gm: bool) -> Catalogue:
    pack, numbers = game.pack, {ability: str(n) for n, ability in NUMBERED.items()}
    offered = {each: offered_lists(pack, game.state.world, each) for each in game.abilities}
    held = [who.lists.values() for who in (game.characters if gm else game.pcs)]
    wanted = {key for keys in (*offered.values(), *held) for key in keys}
    effects: dict[str, list[Effect]] = {key: [] for key in pack.lists}
    for effect in sorted(pack.effects.values(), key=lambda effect: effect.stars):
        effects[effect.list].append(effect)

    def names(ability: Ability) -> tuple[Words, list[Text]]:
        first, *others = (pack.lists[key].name for key in offered[ability])
        return (ability.label, [first, *others]) if others else (first, [])

    return Catalogue(
        [(numbers.get(ability, "EX"), *names(ability)) for ability in offered],
        [
            PrintedList(
                numbers.get(ability, "EX"), pack.lists[key], tuple(map(_priced, effects[key]))
            )
            for ability in Ability
            for key in pack.lists_of(ability)
            if key in wanted
        ],
    )


def _priced(effect: Effect) -> tuple[Effect, tuple[Words, ...]]:
    return effect, tuple(price(effect.uses[0].cost) if effect.uses else ())


def cast_npcs(game: TwentyD, most: int) -> None:
    tables = ((Side.NEUTRAL, game.pack.npcs), (Side.FOE, game.pack.foes))
    entries = ((side, key, npc) for side, table in tables for key, npc in table.items())
    for side, key, npc in islice(entries, most):
        cast.add_npc(game, npc, key, npc.name, side, off_stage=False)
