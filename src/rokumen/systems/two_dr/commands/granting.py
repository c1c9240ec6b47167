"""The GM's answers to a player's petition: a rewind, or a foe's flight."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Moment
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import ep, npcs
from rokumen.systems.two_dr.commands.base import (
    Direction,
    require_top,
)
from rokumen.systems.two_dr.petitions import LastCall, MookPetition, Petition, RewindPetition
from rokumen.systems.two_dr.wording import joined

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


def _when(moment: Moment, now: float) -> Words:
    """An action's label alone would not tell one attack on a goblin from the next."""
    state, minutes = moment.state, round((now - moment.at) / 60)
    ago = _("{n} min ago", n=minutes) if minutes else _("just now")
    if not (combat := state.combat) or not combat.queue:
        return ago
    up = state.cast.get(combat.acting) or state.cast[combat.queue[0]]
    return joined(ago, _("Turn {n}", n=combat.number(state.turn)), _("{who} is up", who=up.name))


class GrantRewind(Direction, frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "backward-time"

    revision: int

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        """Listed even with nowhere to go back to, so that the GM reads why."""
        if not (petition := game.top_if(RewindPetition)):
            return ()
        try:
            return [cls(petition.moments(game)[0].revision)]
        except Refusal:
            return [cls(0)]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        petition = require_top(game, RewindPetition)
        ep.afford(game.state.cast[petition.who], "rewind")
        petition.moments(game)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Turn back time")

    def fields(self, game: TwoDr) -> Fields:
        petition = require_top(game, RewindPetition)
        options = tuple(
            Option(moment.revision, moment.action, _when(moment, petition.at))
            for moment in petition.moments(game)
        )
        return {"revision": Choice(_("Go back to just before"), options)}

    def run(self, game: TwoDr) -> None:
        petition = require_top(game, RewindPetition)
        petition.grant(game, next(m for m in petition.moments(game) if m.revision == self.revision))


class GrantRout(Direction, frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "run"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        ep.afford(game.state.cast[require_top(game, MookPetition).who], "rout")
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Let it flee")

    def run(self, game: TwoDr) -> None:
        petition = require_top(game, MookPetition)
        game.pop()
        ep.spend(game, petition.who, "rout")
        npcs.flee(game, petition.foe)


class Decline(Direction, frozen=True):
    """Say no to a petition. It costs the player nothing."""

    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "cancel"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_top(game, Petition)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Play on" if game.top_if(LastCall) else "Not this time")

    def run(self, game: TwoDr) -> None:
        ending = isinstance(game.pop(), LastCall)
        game.tell(_("The scenario goes on." if ending else "The GM says not this time."))
