"""Riding, and falling off (MNT-02)."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.two_dr import harm
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.terms import Basis, Purpose
from rokumen.systems.two_dr.trials import Trial

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Landing(Trial, frozen=True, kw_only=True):
    forced: ClassVar[bool] = True

    purpose: Purpose = "riding"
    basis: Basis = "DEX"

    def failed(self, game: TwoDr) -> None:
        harm.knock_down(game, self.who)


def move(game: TwoDr, who: Id, position: int) -> None:
    """Rider and mount go together."""
    character = game.state.cast[who]
    for mover in filter(None, (who, character.mount, character.rider)):
        game.change(mover, position=position)


def part(game: TwoDr, character: Character) -> None:
    """Separate a rider or a mount from the other."""
    for who in filter(None, (character.id, character.mount, character.rider)):
        game.change(who, mount="", rider="")


def can_carry(mount: Character) -> bool:
    return mount.present and not (mount.prone or mount.helpless)


def unseat(game: TwoDr) -> bool:
    """Throw one rider who, or whose mount, has gone down. Says whether there was one."""
    for rider in game.state.cast.values():
        if rider.mount and (rider.prone or not can_carry(game.state.cast[rider.mount])):
            part(game, rider)
            game.report(rider, _("{who} is thrown from the saddle.", who=rider.name), tone="harm")
            if rider.helpless:
                harm.knock_down(game, rider.id)
            elif not rider.prone:
                game.push(Landing(who=rider.id))
            return True
    return False
