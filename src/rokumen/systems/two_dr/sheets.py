"""From a sheet or a foe's entry to a character in play, and back."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from rokumen.kernel.dice import Dice, pick
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Bilingual, Text, phrasebook
from rokumen.systems.two_dr import gear, stats
from rokumen.systems.two_dr.character import Character, Gear
from rokumen.systems.two_dr.pack import (
    LOWEST,
    POINTS,
    Abilities,
    OwnedArmour,
    OwnedWeapon,
    Pack,
    Sheet,
)
from rokumen.systems.two_dr.terms import ABILITIES, Ability

_ = phrasebook(__name__)

FIRST_JP = 1  # CHR-05
NAMES = (
    Bilingual("アルド", "Aldo"),
    Bilingual("ベル", "Belle"),
    Bilingual("カイ", "Kai"),
    Bilingual("ニナ", "Nina"),
    Bilingual("ロイ", "Roy"),
    Bilingual("ユノ", "Yuno"),
)


def _refreshed(pack: Pack, character: Character) -> Character:
    hp, mp = stats.maximum(pack, character, "hp"), stats.maximum(pack, character, "mp")
    return replace(character, hp=hp, mp=mp)


def _absent(*needs: tuple[Iterable[str], Mapping[str, object]]) -> list[str]:
    return [key for keys, table in needs for key in keys if key not in table]


def lacking(pack: Pack, character: Character) -> list[str]:
    """The keys that a character needs and the pack does not have."""
    return _absent(
        (filter(None, [character.kind]), pack.foes),
        (character.jobs, pack.jobs),
        (character.skills, pack.skills),
        (character.spells, pack.spells),
        *(([piece.key], gear.table(pack, piece.kind)) for piece in character.gear),
    )


def _check(pack: Pack, sheet: Sheet) -> None:
    for _path, problem in pack.sheet_problems(sheet):
        raise Refusal("bad_sheet", problem)
    if missing := _absent(
        (sheet.jobs, pack.jobs),
        (sheet.skills, pack.skills),
        (sheet.spells, pack.spells),
        (sheet.items, pack.items),
        ([weapon.key for weapon in sheet.weapons], pack.weapons),
        ([piece.key for piece in sheet.armour], pack.armour),
    ):
        raise Refusal("bad_sheet", _("This game's pack has no {keys}.", keys=missing))


def _distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for group in groups for key in group))


def from_sheet(pack: Pack, sheet: Sheet, who: Id) -> Character:
    """Whatever does not fit in the hands or the slots is stowed."""
    _check(pack, sheet)
    owned: gear.Belongings = ()
    for w in sheet.weapons:
        weapon = Gear("", "weapon", w.key, might=w.damage_upgrades, finesse=w.hit_upgrades)
        owned = gear.gained(pack, owned, weapon, stowed=w.stowed)
    for a in sheet.armour:
        piece = Gear("", "armour", a.key, might=a.armor_upgrades, finesse=a.dodge_upgrades)
        owned = gear.gained(pack, owned, piece, stowed=a.stowed)
    for key, uses in sheet.items.items():
        if uses:
            owned = gear.gained(pack, owned, Gear("", "item", key, uses=uses))
    character = Character(
        id=who,
        name=sheet.name,
        icon=sheet.icon or (pack.jobs[sheet.jobs[0]].icon if sheet.jobs else ""),
        profile=sheet.profile,
        side=Side.PC,
        revealed=True,
        created=sheet.abilities,
        growth=sheet.growth,
        exp=sheet.exp,
        jp=(0 if sheet.jobs else FIRST_JP) if sheet.jp is None else sheet.jp,
        money=sheet.money,
        jobs=_distinct(sheet.jobs),
        skills=_distinct(*(pack.jobs[job].skills for job in sheet.jobs), sheet.skills),
        spells=_distinct(sheet.spells),
        free_spells=sheet.free_spells,
        gear=owned,
    )
    return _refreshed(pack, character)


def to_sheet(character: Character) -> Sheet:
    """Temporary things stay behind."""
    kept = [piece for piece in character.gear if not piece.temporary]
    return Sheet(
        name=character.name,
        icon=character.icon,
        profile=character.profile,
        abilities=character.created,
        growth=character.growth,
        jobs=character.jobs,
        skills=character.skills,
        spells=character.spells,
        free_spells=character.free_spells,
        weapons=tuple(
            OwnedWeapon(
                key=g.key,
                stowed=g.place != "ready",
                damage_upgrades=g.might,
                hit_upgrades=g.finesse,
            )
            for g in kept
            if g.kind == "weapon"
        ),
        armour=tuple(
            OwnedArmour(
                key=g.key,
                stowed=g.place != "ready",
                armor_upgrades=g.might,
                dodge_upgrades=g.finesse,
            )
            for g in kept
            if g.kind == "armour"
        ),
        items={g.key: g.uses for g in kept if g.kind == "item"},
        money=character.money,
        exp=character.exp,
        jp=character.jp,
    )


def from_foe(pack: Pack, key: str, who: Id, side: Side) -> Character:
    foe = pack.foes[key]
    character = Character(
        id=who,
        name=foe.name,
        icon=foe.icon,
        side=side,
        revealed=side is Side.ALLY,
        kind=key,
        created=foe.abilities,
        spells=_distinct(foe.spells),
        gear=gear.from_kit(pack, foe.kit),
    )
    return _refreshed(pack, character)


def with_job(pack: Pack, character: Character, key: str) -> Character:
    """CHR-05, X-03. The first job comes with its kit."""
    job, owned = pack.jobs[key], character.gear
    for piece in () if character.jobs else gear.from_kit(pack, job.kit):
        owned = gear.gained(pack, owned, replace(piece, place="stowed"))
    return replace(
        character,
        icon=character.icon or job.icon,
        jp=max(0, character.jp - job.jp_cost),
        jobs=(*character.jobs, key),
        skills=_distinct(character.skills, job.skills),
        free_spells=character.free_spells + job.spell_count,
        gear=owned,
    )


def with_ability(pack: Pack, character: Character, ability: Ability, score: int) -> Character:
    """R-07: HP and MP rise with their maxima. If those fall, they are only capped."""
    growth = character.growth | {ability: score - character.created[ability]}
    grown = replace(character, growth=growth)
    for pool in ("hp", "mp"):
        old, new = stats.maximum(pack, character, pool), stats.maximum(pack, grown, pool)
        current = getattr(character, pool)
        grown = replace(grown, **{pool: min(new, current and current + max(0, new - old))})
    return grown


def first_jobs(pack: Pack) -> list[str]:
    return [key for key, job in pack.jobs.items() if job.jp_cost <= FIRST_JP]


def newcomer(pack: Pack, name: Text, abilities: Abilities, job: str) -> Character:
    sheet = Sheet(name=name, abilities=abilities, money=pack.starting_money)
    character = from_sheet(pack, sheet, "")
    return with_job(pack, character, job) if job else character


def learnable_spells(pack: Pack, character: Character) -> list[str]:
    """MP-06: those on the lists of its jobs."""
    listed = _distinct(*(pack.jobs[job].spell_list for job in character.jobs))
    return [key for key in listed if key not in character.spells]


def learnable_skills(pack: Pack, character: Character) -> list[str]:
    return [
        key
        for key, skill in pack.skills.items()
        if key not in character.skills and (not skill.job or skill.job in character.jobs)
    ]


def _least_for(pack: Pack, job: str) -> dict[str, int]:
    """The lowest abilities that meet the requirements of a job's kit, as far as points allow."""
    scores: dict[str, int] = dict.fromkeys(ABILITIES, LOWEST)
    for piece in gear.from_kit(pack, pack.jobs[job].kit) if job else ():
        for ability, needed in gear.requirements(gear.ware(pack, piece.kind, piece.key)).items():
            scores[ability] += max(0, min(needed - scores[ability], POINTS - sum(scores.values())))
    return scores


def suited_to(pack: Pack, job: str) -> dict[str, int]:
    """The evenest abilities with which a job's kit can be used."""
    scores = _least_for(pack, job)
    while sum(scores.values()) < POINTS:
        scores[min(scores, key=scores.__getitem__)] += 1
    return scores


def rolled_up(pack: Pack, dice: Dice) -> Sheet:
    """A random job, with abilities that suit its kit."""
    jobs = first_jobs(pack)
    job = pick(dice, jobs) if jobs else ""
    scores = _least_for(pack, job)
    while sum(scores.values()) < POINTS:
        scores[pick(dice, ABILITIES)] += 1
    character = newcomer(pack, pick(dice, NAMES), Abilities(**scores), job)
    while character.free_spells and (learnable := learnable_spells(pack, character)):
        spells, left = (*character.spells, pick(dice, learnable)), character.free_spells - 1
        character = replace(character, spells=spells, free_spells=left)
    return to_sheet(character)
