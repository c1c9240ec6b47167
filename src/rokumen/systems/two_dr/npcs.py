"""NPCs coming on stage and leaving it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, Words, free_names, fresh_id, phrasebook
from rokumen.systems.two_dr import harm, mounts, sheets, turns
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.pack import Fight

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


def bring(
    game: TwoDr, foes: Mapping[str, int], side: Side, position: int, *, hidden: bool = False
) -> None:
    """Those off stage have ids of their own, so that no gap in the numbering betrays them."""
    game.room_for(sum(foes.values()))
    for key, number in foes.items():
        for _copy in range(number):
            who = fresh_id(f"{key}-waiting" if hidden else key or "npc", game.state.cast)
            npc = sheets.from_foe(game.pack, key, who, side)
            name = stage_name(game, npc, hidden=hidden, several=number > 1)
            game.put(replace(npc, name=name, position=position, hidden=hidden))
    names = headcount(game, foes)
    if hidden:
        game.tell(None, secret=_("Waiting off stage: {who}", who=names))
    else:
        game.tell(_("Enter {who}.", who=names), reveals=True)


def headcount(game: TwoDr, foes: Mapping[str, int]) -> list[Words]:
    names = ((game.pack.foes[key].name, n) for key, n in foes.items())
    return [_("{name} ×{n}", name=name, n=n) if n > 1 else name for name, n in names]


def stage_name(game: TwoDr, npc: Character, *, hidden: bool, several: bool = False) -> Text:
    """A name that tells it from its like on the same side of the curtain."""
    name = game.pack.foes[npc.kind].name if npc.kind else npc.name
    taken = Counter(
        other.name
        for other in game.state.cast.values()
        if other.kind == npc.kind and other.hidden == hidden and other.id != npc.id
    )
    if not (taken or several):
        return name
    return next(free_names(name, taken, 1 + taken[name]))


def withdraw(game: TwoDr, who: Id) -> None:
    """Cut every tie that would still point at someone who is leaving the table."""
    harm.release_charmed(game, who)
    mounts.part(game, game.state.cast[who])
    game.update(latest=tuple(shown for shown in game.state.latest if shown.who != who))
    if combat := game.state.combat:
        order, queue = (tuple(x for x in ids if x != who) for ids in (combat.order, combat.queue))
        ties = {other: faces for other, faces in combat.ties.items() if other != who}
        game.update(combat=replace(combat, order=order, queue=queue, ties=ties))


def remove(game: TwoDr, who: Id) -> None:
    withdraw(game, who)
    game.update(cast={key: other for key, other in game.state.cast.items() if key != who})


def flee(game: TwoDr, who: Id) -> None:
    """A rider takes its mount along."""
    npc = game.state.cast[who]
    for leaver in filter(None, (who, npc.mount)):
        game.change(leaver, fled=True)
    if npc.mount:
        mounts.part(game, npc)
    game.report(npc, _("{who} leaves the scene.", who=npc.name), reveals=True)


def beaten(game: TwoDr) -> list[Id]:
    return [
        npc.id
        for npc in game.state.cast.values()
        if npc.fled or (npc.side is Side.FOE and npc.out and not npc.hidden)
    ]


def start_fight(game: TwoDr, fight: Fight) -> None:
    for who in beaten(game):
        remove(game, who)
    bring(game, fight.foes, Side.FOE, fight.distance)
    turns.begin_fight(game, fight.distance)
