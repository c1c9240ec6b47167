"""A fight's distances, and when in the round each kind of attack lands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.twenty_d.characters.character import PARTY, Character, Mark
from rokumen.systems.twenty_d.characters.kit import FOLLOWERS
from rokumen.systems.twenty_d.checks.deeds import Deed
from rokumen.systems.twenty_d.effects import Reach, Twist, Use
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

LAST: Final = 5
"""The step for everything but an attack."""


class Plan(Struct, frozen=True, omit_defaults=True):
    """An action that waits for its step of the round. Without a deed, it advances on ``foe``."""

    who: Id
    deed: Deed | None = None
    foe: Id = ""


class Battle(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Text = ""
    foes: dict[Id, Band]
    """Each foe's distance from the party, until ``bands`` says otherwise for a pair."""
    bands: dict[Id, dict[Id, Band]] = {}
    round: int = 1
    plans: tuple[Plan, ...] = ()
    acted: frozenset[Id] = frozenset()
    moved: frozenset[Id] = frozenset()
    holding: frozenset[Id] = frozenset()
    """Those who let the foes go first."""
    recovering: frozenset[Id] = frozenset()
    hasted: frozenset[Id] = frozenset()
    extras: frozenset[tuple[Id, str]] = frozenset()
    """The once-a-round effects that have been used."""
    next: Id = ""
    """Whom the GM has put first."""

    def band(self, one: Id, other: Id) -> Band:
        """Distance is kept per pair (ruling R31). Allies are close until the GM parts them."""
        first, second = (one, other) if one < other else (other, one)
        if first in self.bands and second in self.bands[first]:
            return self.bands[first][second]
        return self.foes.get(one) or self.foes.get(other) or Band.CLOSE

    def approach(self, who: Id, reach: Reach, target: Id) -> Approach | None:
        """How an attack gets to its target this round, if it can."""
        found = _APPROACHES[reach].get(self.band(who, target))
        if found and who in self.moved:
            # Walking up first does not bring a blow forward.
            return None if found.move else Approach(4) if reach is Reach.MELEE else found
        return found

    def approach_with(self, who: Id, use: Use, target: Id) -> Approach | None:
        if use.twist in FOLLOWERS:  # They do their own walking (ruling R61).
            apart = self.band(who, target)
            return None if apart is Band.OUT else Approach(2 if apart is Band.CLOSE else 4)
        found = self.approach(who, use.reach, target)
        return Approach(0, found.move) if found and use.twist is Twist.FIRST else found


class Approach(Struct, frozen=True):
    """When an attack lands, and the band that its attacker must first move to."""

    step: int
    move: Band | None = None


_APPROACHES: Final[dict[Reach, dict[Band, Approach]]] = {  # 20D-CMB-02 and 04; rulings R31 and R60
    Reach.MELEE: {Band.CLOSE: Approach(2), Band.RANGE: Approach(4, Band.CLOSE)},
    Reach.NEAR: {
        Band.CLOSE: Approach(3),
        Band.RANGE: Approach(1),
        Band.LONG: Approach(1, Band.RANGE),
        Band.COVER: Approach(1, Band.RANGE),
    },
    Reach.RANGED: {
        Band.CLOSE: Approach(3),
        Band.RANGE: Approach(1),
        Band.LONG: Approach(1),
        Band.COVER: Approach(1, Band.RANGE),
    },
    Reach.ANY: {band: Approach(LAST) for band in Band if band is not Band.OUT},
}

EARLIEST: Final = {
    reach: min(way.step for way in ways.values()) for reach, ways in _APPROACHES.items()
}
"""The first step on which each reach can land."""

FAR: Final = (Band.LONG, Band.COVER)
"""Where melee can only come nearer."""

NEIGHBOURS: Final = {  # 20D-CMB-05. Leaving the fight is for the GM to allow.
    Band.CLOSE: (Band.RANGE,),
    Band.RANGE: (Band.CLOSE, Band.LONG, Band.COVER),
    Band.LONG: (Band.RANGE, Band.COVER),
    Band.COVER: (Band.RANGE, Band.LONG),
    Band.OUT: (),
}


def change_battle(game: TwentyD, **changes: Any) -> None:
    game.update_to(replace(game.state, battle=replace(game.battle, **changes)))


def band(game: TwentyD, one: Id, other: Id) -> Band:
    return game.battle.band(one, other)


def set_band(game: TwentyD, one: Id, other: Id, new: Band) -> None:
    bands = game.battle.bands
    first, second = sorted((one, other))
    change_battle(game, bands=bands | {first: bands.get(first, {}) | {second: new}})


def move(game: TwentyD, who: Id, other: Id, to: Band) -> None:
    set_band(game, who, other, to)
    names = {"who": game.name_of(who), "other": game.name_of(other)}
    game.tell(_("{who} moves. Distance to {other}: {band}", band=to.label, **names))


def standing_foes(game: TwentyD) -> list[Character]:
    characters = game.state.characters
    return [foe for id_ in game.battle.foes if not (foe := characters[id_]).fate]


def standing_party(game: TwentyD) -> list[Character]:
    return [who for who in game.state.characters.values() if who.side in PARTY and not who.fate]


def opponents(game: TwentyD, who: Character) -> list[Character]:
    return standing_foes(game) if who.in_party else standing_party(game)


def hiding(who: Character) -> bool:
    return bool(who.marks) and Mark.HIDDEN in who.marks


def is_exposed(who: Character) -> bool:
    """Whom a foe can target: the fallen too (ruling R19), but nobody in hiding."""
    return who.side in PARTY and not who.gone and not hiding(who)


def exposed(game: TwentyD) -> list[Character]:
    return list(filter(is_exposed, game.party))
