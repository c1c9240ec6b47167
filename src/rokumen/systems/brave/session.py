"""The ways in which a session ends, and the next one's start."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Literal, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import clock, combat
from rokumen.systems.brave.prompts import GoAhead

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

Fate: TypeAlias = Literal["escaped", "stranded", "fallen"]
FATES: Final[dict[Fate, Words]] = {
    "escaped": _("The party escapes! Session cleared."),
    "stranded": _("The way home has closed. Session failed."),
    "fallen": _("The whole party has fallen. Session failed."),
}


class Ending(Struct, frozen=True):
    fate: Fate
    elapsed: float
    """The clock's reading. The clock itself is left alone, so that an undo loses no time."""


def end(game: Brave, fate: Fate) -> None:
    """Whatever is under way ends with the session."""
    game.update(ending=Ending(fate, game.state.clock.elapsed(game.now)))
    game.update(stack=(), staged=None, tray={})
    if game.fight:
        combat.finish(game, combat.outcome(game) or "stopped")
    game.tell(FATES[fate], tone="heading")


def party_is_down(game: Brave) -> bool:
    heroes = game.heroes
    return bool(heroes) and all(hero.down for hero in heroes)


class Defeat(Frame["Brave"], frozen=True):
    """BRV-X-07. Waits, so that a re-roll or the GM can still save the party."""

    def waits_for(self, game: Brave) -> Sequence[Id]:
        return (THE_GM,) if party_is_down(game) else ()

    def resolve(self, game: Brave) -> None:
        """Someone got up again."""


class ConfirmDefeat(GoAhead, frozen=True):
    icon: ClassVar[str] = "tombstone"
    step: ClassVar[type[object]] = Defeat

    def label(self, game: Brave) -> Words:
        return _("Confirm the party's defeat")

    def run(self, game: Brave) -> None:
        end(game, "fallen")


class ConfirmTimeOut(Command["Brave"], frozen=True):
    """BRV-TIM-01. The clock alone ends nothing: the GM has the last word."""

    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "empty-hourglass"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if clock.phase(game) == "time_up" and not game.state.ending else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_session()
        if clock.phase(game) != "time_up":
            raise Refusal("time_left", _("There is still time."))
        return ()

    def label(self, game: Brave) -> Words:
        return _("Confirm the time-out")

    def run(self, game: Brave) -> None:
        end(game, "stranded")


class NewSession(Command["Brave"], frozen=True):
    """BRV-X-01: everyone starts full, and nobody grows."""

    group: ClassVar[Words] = _("Rules and session")
    icon: ClassVar[str] = "sunrise"

    def objections(self, game: Brave) -> Iterable[Refusal]:
        if not game.state.ending:
            yield Refusal("not_over", _("This session is not over yet."))

    def label(self, game: Brave) -> Words:
        return _("Start a new session")

    def note(self, game: Brave, seat: Seat) -> Words:
        return _("Resets the clock, the triggers and every PC")

    def run(self, game: Brave) -> None:
        old, heroes = game.state, game.heroes
        game.update_to(replace(game.opening(), settings=old.settings, session=old.session + 1))
        game.update(characters={hero.id: game.new_hero(hero.id, hero.sheet) for hero in heroes})
        game.tell(_("A new session begins."), tone="heading")
        clock.announce(game)
