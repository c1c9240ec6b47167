"""Characters joining the game, changing what they are, and leaving it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side, joins_party
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, free_names, fresh_id, phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.approval import irregularities
from rokumen.systems.twenty_d.characters.character import Character, Role
from rokumen.systems.twenty_d.characters.gauges import vitality
from rokumen.systems.twenty_d.characters.pools import test_fall
from rokumen.systems.twenty_d.pack import STARTING_STARS
from rokumen.systems.twenty_d.sheets import Npc, Sheet
from rokumen.systems.twenty_d.tables import Column, by_stars
from rokumen.systems.twenty_d.terms import Ability, Relationship

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_ABILITIES: Final = tuple(Ability)
_RANKS: Final = (("EX", 51), ("S", 35), ("A", 20), ("B", 8), ("C", 0))


def rank(who: Character) -> str:
    """Only a label (20D-NPC-06, ruling R29)."""
    stars = who.total_stars
    return next(name for name, least in _RANKS if stars >= least)


def _lists(game: TwentyD, chosen: Mapping[Ability, str]) -> dict[Ability, str]:
    """The era, not the character, fixes No.11 (20D-CRE-06)."""
    usual = game.armoury.usual_lists(game.state.world)
    return {ability: chosen.get(ability) or key for ability, key in usual.items()}


def admit(game: TwentyD, sheet: Sheet, stem: str) -> Id:
    game.room_for(1)
    for fault in game.pack.faults(sheet):
        raise Refusal("bad_sheet", fault)
    pc = Character(
        id=fresh_id(stem, game.state.characters),
        name=sheet.name,
        icon=sheet.icon,
        profile=sheet.profile,
        gender=sheet.gender,
        age=sheet.age,
        side=Side.PC,
        stars={ability: sheet.stars.get(ability, 1) for ability in Ability},
        meteor_stars=sheet.meteor,
        lists=_lists(game, sheet.lists),
        unapproved=sheet not in game.pack.characters.values(),
    )
    game.put(pc)
    game.tell(joins_party(pc.name))
    if pc.unapproved and (found := list(irregularities(game, pc))):
        told = _("{who} needs the GM's leave: {points}", who=pc.name, points=found)
        game.tell(told, tone="override")
    for npc in game.characters:
        friendship.meet(game, npc)
    test_fall(game, pc.id)
    return pc.id


def sheet_of(who: Character) -> Sheet:
    return Sheet(
        name=who.name,
        icon=who.icon,
        profile=who.profile,
        gender=who.gender,
        age=who.age,
        stars={ability: stars for ability, stars in who.stars.items() if stars != 1},
        meteor=who.meteor_stars,
        lists=who.lists,
        growth=max(0, who.total_stars - STARTING_STARS),
    )


def opposed(game: TwentyD, stars: Mapping[Ability, int], *abilities: Ability) -> int:
    """The highest T2 of some abilities: the guide for attack and armour (20D-NPC-09)."""
    return max(by_stars(game, Column.TARGET, stars[ability]) for ability in abilities)


def npc_stars(npc: Npc) -> dict[Ability, int]:
    usual = dict.fromkeys(_ABILITIES, npc.other_stars) | {Ability.MADNESS: 0}
    return usual | npc.stars


def add_npc(game: TwentyD, npc: Npc, stem: str, name: Text, side: Side, *, off_stage: bool) -> Id:
    stars = npc_stars(npc)
    melee = opposed(game, stars, Ability.MELEE) if npc.melee is None else npc.melee
    ranged = opposed(game, stars, Ability.RANGED) if npc.ranged is None else npc.ranged
    usual = Relationship.HOSTILE if side is Side.FOE else Relationship.NEUTRAL
    role = Role(
        kind=npc.name,
        relationship=npc.relationship or usual,
        vitality=npc.vitality,
        melee=melee,
        ranged=ranged,
        shooter=ranged > melee,
        armour=npc.armour,
        traits=npc.traits,
        tactic=npc.tactic,
        infectivity=npc.infectivity,
        symptom=npc.symptom,
        notes=npc.notes,
        off_stage=off_stage,
    )
    new = Character(
        id=fresh_id(f"{stem}-x" if off_stage else stem, game.state.characters),
        name=name,
        icon=npc.icon,
        side=side,
        stars=stars,
        meteor_stars=npc.meteor,
        lists=_lists(game, npc.lists),
        role=role,
    )
    game.put(new)
    friendship.meet(game, new)
    return new.id


def npc_names(game: TwentyD, kind: Text, *, on_stage: bool) -> Iterator[Text]:
    """Those off stage are numbered apart, or a gap in the numbers would betray them."""
    taken = {who.name for who in game.characters if who.on_stage == on_stage}
    return free_names(kind, taken)


def unveil(game: TwentyD, who: Id) -> Character:
    """Bring an NPC on stage, under another number if its own is in use there."""
    npc = game.character(who)
    if not npc.on_stage:
        if any(other.name == npc.name for other in game.npcs):
            game.change(
                who, name=next(npc_names(game, game.role(who).kind or npc.name, on_stage=True))
            )
        game.recast(who, off_stage=False)
    return game.character(who)


def forget(game: TwentyD, pc: Id) -> None:
    """End a PC's passes and ties."""
    for other in game.characters:
        if pc in other.passes:
            game.change(other.id, passes={k: n for k, n in other.passes.items() if k != pc})
        if other.role and pc in other.role.ties:
            game.recast(other.id, ties={k: tie for k, tie in other.role.ties.items() if k != pc})


def make_npc_of(game: TwentyD, pc: Character) -> None:
    melee, ranged = (opposed(game, pc.stars, each) for each in (Ability.MELEE, Ability.RANGED))
    role = Role(
        relationship=Relationship.NEUTRAL,
        vitality=vitality(game, replace(pc, symptoms=())),
        melee=melee,
        ranged=ranged,
        shooter=ranged > melee,
        revealed=True,
    )
    forget(game, pc.id)
    friendship.meet(
        game,
        game.change(pc.id, role=role, side=Side.NEUTRAL, passes={}, spent={}, unapproved=False),
    )


def change_background(game: TwentyD, who: Id, key: str) -> None:
    changed = game.change(who, lists=game.character(who).lists | {Ability.BACKGROUND: key})
    told = _("{who}'s No.12 becomes {list}.", who=changed.name, list=game.pack.lists[key].name)
    game.tell(told)
    test_fall(game, who)
