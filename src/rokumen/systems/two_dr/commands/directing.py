"""The GM sets up, begins and ends fights."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.common import PreparedFight
from rokumen.kernel.fields import Choice, Fields, Option, Range, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import npcs, turns
from rokumen.systems.two_dr.commands.base import (
    COMBAT,
    Direction,
    allowed,
    require,
    require_peace,
)
from rokumen.systems.two_dr.petitions import Petition
from rokumen.systems.two_dr.wording import SIDES

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


def _require_party(game: TwoDr) -> None:
    require_peace(game)
    if not turns.standing(game, foes=False):
        raise Refusal("no_party", _("Nobody in the party can fight."))


class StartFight(PreparedFight["TwoDr"], frozen=True):
    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return allowed(game, super().candidates(game, who))

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(self.key in game.pack.fights)
        _require_party(game)
        self.require_room(game)
        return ()

    def note(self, game: TwoDr, seat: Seat) -> Words:
        fight = game.pack.fights[self.key]
        return _("{foes} · {n} m", foes=npcs.headcount(game, fight.foes), n=fight.distance)

    def run(self, game: TwoDr) -> None:
        npcs.start_fight(game, game.pack.fights[self.key])


class BringNpcs(Direction, frozen=True):
    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "goblin-head"
    aside: ClassVar[bool] = True

    key: str
    count: int = 1
    side: Side = Side.FOE
    position: int = 10
    hidden: bool = False

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return [cls(key) for key in list(game.pack.foes)[:1]]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(game.pack.foes)
        game.room_for(1)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Bring in foes, allies or mounts")

    def fields(self, game: TwoDr) -> Fields:
        note = _("The party starts a fight at 0.")
        return {
            "key": Choice(
                _("Who"), tuple(Option(k, foe.name) for k, foe in game.pack.foes.items())
            ),
            "count": Range(_("How many"), 1, min(20, game.room_for(1))),
            "side": SIDES,
            "position": Range(_("Position in metres"), -999, 999, note=note),
            "hidden": Toggle(_("Keep off stage"), _("Only the GM sees them until they enter.")),
        }

    def run(self, game: TwoDr) -> None:
        npcs.bring(game, {self.key: self.count}, self.side, self.position, hidden=self.hidden)


class BeginFight(Direction, frozen=True):
    """Against the foes who are already on stage."""

    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "crossed-swords"

    distance: int = 10

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        _require_party(game)
        require(turns.standing(game, foes=True))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Begin the fight")

    def fields(self, game: TwoDr) -> Fields:
        note = _("Melee is up to 10 m, shooting up to 100 m.")
        return {"distance": Range(_("Opening distance in metres"), 0, 999, note=note)}

    def run(self, game: TwoDr) -> None:
        turns.begin_fight(game, self.distance)


class EndFight(Direction, frozen=True):
    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "flying-flag"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(game.state.combat)
        game.require_idle()
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("End the fight")

    def run(self, game: TwoDr) -> None:
        turns.end_fight(game)


class Cancel(Direction, frozen=True):
    """Drop whatever is pending. What has been paid stays paid; undo takes that back."""

    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "cancel"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(game.state.stack and not game.top_if(Petition))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Cancel the pending action")

    def run(self, game: TwoDr) -> None:
        game.update(stack=())
        game.tell(_("The GM cancels the pending action."), tone="override")
