"""Friendship points (友好ポイント) between each PC and each NPC."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d.characters.character import Character, Fate, Tie
from rokumen.systems.twenty_d.effects import Stat
from rokumen.systems.twenty_d.tables import Column, by_relationship, relationship_of
from rokumen.systems.twenty_d.terms import Relationship, Trait

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def tie(npc: Character, pc: Id) -> Tie | None:
    """Only a PC has ties, and only with NPCs."""
    return npc.role.ties.get(pc) if npc.role else None


def points(npc: Character, pc: Id) -> int:
    found = tie(npc, pc)
    return found.points if found else 0


def approachable(npc: Character, pc: Id) -> bool:
    """Enemies allow neither befriending nor negotiation (20D-FRN-05)."""
    found = tie(npc, pc)
    listening = npc.on_stage and not npc.gone and npc.fate is not Fate.UNCONSCIOUS
    return found is not None and not found.hostile and listening


def first_impression(game: TwentyD, npc: Character, pc: Character, how: Relationship) -> Tie:
    start = by_relationship(game, Column.START, how)
    if how is Relationship.HOSTILE:
        return Tie(start, hostile=True)
    totals = game.kit(pc).totals
    charm = totals[Stat.CHARM] if npc.side is not Side.FOE else 0
    return Tie(start + charm + (totals[Stat.FAME] if Trait.TOWNSFOLK in npc.traits else 0))


def meet(game: TwentyD, npc: Character, how: Relationship | None = None) -> None:
    """Give an NPC a tie with each PC that has none or, with ``how``, start them all afresh."""
    if role := npc.role:
        ties = {
            pc.id: (None if how else role.ties.get(pc.id))
            or first_impression(game, npc, pc, how or role.relationship)
            for pc in game.pcs
        }
        game.recast(npc.id, ties=ties, relationship=how or role.relationship)


def retie(game: TwentyD, npc: Id, pc: Id, **changes: Any) -> Tie:
    ties = game.role(npc).ties
    changed = replace(ties[pc], **changes)
    game.recast(npc, ties=ties | {pc: changed})
    return changed


def shift(game: TwentyD, npc: Id, pc: Id, amount: int) -> None:
    """Change friendship, and tell the table if it knows of the NPC."""
    other = game.character(npc)
    if not amount or not (old := tie(other, pc)):
        return
    new = retie(game, npc, pc, points=old.points + amount)
    told = _(
        "{npc}'s friendship with {pc}: {old} → {new} ({relationship})",
        npc=other.name,
        pc=game.character(pc).name,
        old=old.points,
        new=new.points,
        relationship=relationship_of(game, new).label,
    )
    game.tell_of(npc, told)


def animals(game: TwentyD, pc: Id) -> list[Character]:
    """The animals that a PC can call on, the fondest first (ruling R53)."""
    willing = [
        npc
        for npc in game.characters
        if Trait.ANIMAL in npc.traits and approachable(npc, pc) and not npc.fate
    ]
    return sorted(willing, key=lambda npc: -points(npc, pc))
