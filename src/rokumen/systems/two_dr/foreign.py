"""2DR away from the table: in other tools, and on paper."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Final

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.text import Words, fresh_id, phrasebook
from rokumen.systems.two_dr import sheets
from rokumen.systems.two_dr.ep import MIRACLES, Miracle
from rokumen.systems.two_dr.game import TwoDr
from rokumen.systems.two_dr.pack import LOWEST, POINTS, Job, Pack
from rokumen.systems.two_dr.terms import ABILITIES, USES
from rokumen.systems.two_dr.wording import describe, joined

_ = phrasebook(__name__)

WRITTEN: Final = (
    *("jobs", "skills", "spells", "free_spells"),
    *("weapons", "armour", "items", "growth"),
)


def aliases(pack: Pack) -> Iterable[tuple[str, Iterable[Words]]]:
    """The book's Japanese (CHR-01), and the usual English."""
    return {
        "STR": ["筋力", "Strength"],
        "DEX": ["敏捷", "Dexterity"],
        "SEN": ["感覚", "Sense"],
        "WIS": ["知恵", "Wisdom"],
        "exp": ["経験点", "経験値"],
    }.items()


def sheet_data(numbers: Mapping[str, int], written: dict[str, Any]) -> dict[str, Any]:
    """Other tools hold abilities as they are now. What exceeds a new character's is growth."""
    scores = {str(ability): numbers[ability] for ability in ABILITIES}
    created = {key: score - written.get("growth", {}).get(key, 0) for key, score in scores.items()}
    if sum(created.values()) != POINTS or min(created.values()) < LOWEST:
        created = {key: min(score, POINTS) for key, score in scores.items()}
        while sum(created.values()) > POINTS:
            created[max(created, key=created.__getitem__)] -= 1
    return written | {
        "abilities": created,
        "growth": {
            key: scores[key] - score for key, score in created.items() if scores[key] != score
        },
        **{key: numbers[key] for key in ("money", "exp", "jp") if key in numbers},
    }


class Row(Struct, frozen=True):
    name: Words
    about: Words
    price: int | None = None


class Catalogue(Struct, frozen=True):
    abilities: list[tuple[str, Words]]
    miracles: list[Miracle]
    equipment: list[tuple[Words, list[Row]]]
    powers: list[tuple[Words, list[Row]]]


def catalogue(game: TwoDr, gm: bool) -> Catalogue:
    """Magic items, and spells that no job teaches, are the scenario's secrets."""
    pack = game.pack

    def wares(table: Mapping[str, Any]) -> list[Row]:
        return [
            Row(ware.name, describe(ware), None if ware.magic else ware.price)
            for ware in table.values()
            if gm or not ware.magic
        ]

    def job(each: Job) -> Row:
        skills = [pack.skills[key].name for key in each.skills]
        spells = [pack.spells[key].name for key in each.spell_list]
        lists = (
            _("{title}: {names}", title=t, names=n)
            for t, n in zip(titles, (skills, spells), strict=True)
            if n
        )
        return Row(each.name, joined(f"JP {each.jp_cost}", each.text, *lists))

    titles = (_("Skills"), _("Spells"))
    taught = {key for each in pack.jobs.values() for key in each.spell_list}
    spells = [spell for key, spell in pack.spells.items() if gm or key in taught]
    return Catalogue(
        abilities=[(ability, USES[ability]) for ability in ABILITIES],
        miracles=list(MIRACLES.values()),
        equipment=[
            (_("Weapons"), wares(pack.weapons)),
            (_("Armour"), wares(pack.armour)),
            (_("Items"), wares(pack.items)),
        ],
        powers=[
            (_("Jobs"), list(map(job, pack.jobs.values()))),
            (_("Skills"), [Row(skill.name, describe(skill)) for skill in pack.skills.values()]),
            (_("Spells"), [Row(spell.name, describe(spell)) for spell in spells]),
        ],
    )


def cast_npcs(game: TwoDr, most: int) -> None:
    for key in islice(game.pack.foes, most):
        game.put(sheets.from_foe(game.pack, key, fresh_id(key, game.state.cast), Side.FOE))
