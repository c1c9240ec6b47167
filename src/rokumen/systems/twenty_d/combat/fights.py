"""The start and end of a fight, and joining or leaving one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.twenty_d.characters import cast, friendship
from rokumen.systems.twenty_d.characters.character import Mark
from rokumen.systems.twenty_d.characters.pools import die, test_fall
from rokumen.systems.twenty_d.checks.marvels import Reverting
from rokumen.systems.twenty_d.combat.battlefield import Battle, change_battle
from rokumen.systems.twenty_d.combat.openings import close_where
from rokumen.systems.twenty_d.terms import Band, Relationship

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class Verdict(Struct, frozen=True):
    """How the last fight ended."""

    won: bool
    rounds: int


def usual_band(game: TwentyD, foe: Id) -> Band:
    """20D-CMB-03."""
    return Band.RANGE if game.role(foe).shooter else Band.CLOSE


def join(game: TwentyD, foe: Id, distance: Band | None = None) -> None:
    """Bring an NPC into the fight, as an enemy of all."""
    if game.character(foe).side is not Side.FOE:
        friendship.meet(game, game.change(foe, side=Side.FOE), Relationship.HOSTILE)
    cast.unveil(game, foe)
    change_battle(game, foes=game.battle.foes | {foe: distance or usual_band(game, foe)})


def leave(game: TwentyD, who: Id) -> None:
    """Take a character out of any fight. Plans that were aimed at them then lapse."""
    close_where(game, lambda opening: who in (opening.who, opening.other))
    if battle := game.state.battle:
        change_battle(
            game,
            foes={foe: usual for foe, usual in battle.foes.items() if foe != who},
            bands={
                one: {other: apart for other, apart in row.items() if other != who}
                for one, row in battle.bands.items()
                if one != who
            },
            plans=tuple(plan for plan in battle.plans if plan.who != who),
            next="" if battle.next == who else battle.next,
        )


def start_fight(game: TwentyD, foes: Iterable[Id], distance: Band | None, name: Text = "") -> None:
    game.update(battle=Battle(name=name, foes={}), openings=(), last=None, verdict=None)
    for foe in foes:
        join(game, foe, distance)
    names = [game.name_of(foe) for foe in game.battle.foes]
    game.tell(_("A fight begins, against {foes}.", foes=names), tone="heading", reveals=True)


def end_fight(game: TwentyD, *, won: bool) -> None:
    game.update(verdict=Verdict(won, game.battle.round), battle=None)
    close_where(game, lambda opening: opening.kind in ("slip", "step"))
    game.tell(_("The fight is won.") if won else _("The fight is over."), tone="heading")
    for who in reversed(game.party):
        if who.buffs or who.barrier:
            game.change(who.id, buffs=(), barrier=0)
        if Mark.DOOMED in who.marks and not who.gone:  # 20D-FX-KUR5
            die(game, who.id)
        elif Mark.TRANSFORMED in who.marks and not who.gone:
            game.push(Reverting(who.id))
        test_fall(game, who.id)
