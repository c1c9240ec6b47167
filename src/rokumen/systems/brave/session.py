"""Escape triggers, and the ways in which a session ends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Literal, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.fields import Fields, Line, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Text, Words, fresh_id, phrasebook
from rokumen.systems.brave import clock, tray
from rokumen.systems.brave.pack import MAX_TRIGGERS, Trigger

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

USUAL_TRIGGERS: Final = 3  # BRV-TRG-01

Fate: TypeAlias = Literal["escaped", "stranded", "fallen"]
Mark: TypeAlias = Literal["revealed", "cleared", "removed"]
FATES: Final[dict[Fate, Words]] = {
    "escaped": _("The party escapes! Session cleared."),
    "stranded": _("The way home has closed. Session failed."),
    "fallen": _("The whole party has fallen. Session failed."),
}


class Ending(Struct, frozen=True):
    fate: Fate
    elapsed: float
    """The clock's reading. The clock itself is left alone, so that an undo loses no time."""


class EscapeTrigger(Struct, frozen=True):
    name: Text
    after: tuple[str, ...]
    revealed: bool
    cleared: bool


def triggers(game: Brave) -> dict[str, EscapeTrigger]:
    """The pack's, as it now reads, and those that the GM has made up."""
    marks = game.state.marks
    return {
        key: EscapeTrigger(each.name, each.after, each.revealed or key in marks, mark == "cleared")
        for key, each in (game.pack.triggers | game.state.own_triggers).items()
        if (mark := marks.get(key)) != "removed"
    }


def end(game: Brave, fate: Fate) -> None:
    game.update(ending=Ending(fate, game.state.clock.elapsed(game.now)))
    if game.at_ease:
        tray.clear(game)
    game.tell(FATES[fate], tone="heading")


def party_is_down(game: Brave) -> bool:
    heroes = game.heroes
    return bool(heroes) and all(hero.down for hero in heroes)


class Defeat(Frame["Brave"], frozen=True):
    """BRV-X-07. Waits, so that a re-roll or the GM can still save the party."""

    def waits_for(self, game: Brave) -> Sequence[Id]:
        return (THE_GM,) if party_is_down(game) and not game.state.ending else ()

    def resolve(self, game: Brave) -> None:
        """Someone got up again."""


class ConfirmDefeat(Command["Brave"], frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "tombstone"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if isinstance(game.pending, Defeat) else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require(Defeat)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Confirm the party's defeat")

    def run(self, game: Brave) -> None:
        end(game, "fallen")


class ConfirmTimeOut(Command["Brave"], frozen=True):
    """BRV-TIM-01. The clock alone ends nothing: the GM has the last word."""

    place: ClassVar[Place] = Place.DIRECT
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


class _AboutTrigger(Command["Brave"], frozen=True):
    place: ClassVar[Place] = Place.INLINE
    group: ClassVar[Words] = _("Escape triggers")

    trigger: str

    @staticmethod
    def applies(trigger: EscapeTrigger) -> bool:
        return not trigger.cleared

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.state.ending:
            return []
        return [cls(key) for key, trigger in triggers(game).items() if cls.applies(trigger)]

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_session()
        if self not in self.candidates(game, THE_GM):
            raise Refusal("no_such_trigger", _("That trigger is gone or already dealt with."))
        return ()

    def note(self, game: Brave, seat: Seat) -> Words:
        return triggers(game)[self.trigger].name

    def mark(self, game: Brave, mark: Mark) -> EscapeTrigger:
        """Returns the trigger as it was."""
        trigger = triggers(game)[self.trigger]
        game.update(marks=game.state.marks | {self.trigger: mark})
        return trigger


def _escape_if_clear(game: Brave) -> None:
    """BRV-R-16, our ruling."""
    if {trigger.cleared for trigger in triggers(game).values()} == {True}:
        end(game, "escaped")


class RevealTrigger(_AboutTrigger, frozen=True):
    """BRV-TRG-02."""

    icon: ClassVar[str] = "semi-closed-eye"
    aside: ClassVar[bool] = True

    @staticmethod
    def applies(trigger: EscapeTrigger) -> bool:
        return not trigger.revealed

    def label(self, game: Brave) -> Words:
        return _("Reveal")

    def run(self, game: Brave) -> None:
        name = self.mark(game, "revealed").name
        game.tell(_("Escape trigger: {name}", name=name), tone="heading", reveals=True)


class ClearTrigger(_AboutTrigger, frozen=True):
    """BRV-TRG-01, BRV-TRG-02."""

    icon: ClassVar[str] = "check-mark"

    def objections(self, game: Brave) -> Iterable[Refusal]:
        yield from super().objections(game)
        every = triggers(game)
        for earlier in filter(None, map(every.get, every[self.trigger].after)):
            if not earlier.cleared:
                yield Refusal("out_of_order", _("“{name}” comes first.", name=earlier.name))
        if clock.phase(game) == "time_up":
            yield Refusal("time_up", _("Time is up!"))

    def label(self, game: Brave) -> Words:
        return _("Clear")

    def run(self, game: Brave) -> None:
        trigger = self.mark(game, "cleared")
        told = _("Escape trigger cleared: {name}", name=trigger.name)
        game.tell(told, tone="heading", reveals=not trigger.revealed)
        _escape_if_clear(game)


class RemoveTrigger(_AboutTrigger, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    icon: ClassVar[str] = "trash-can"

    def label(self, game: Brave) -> Words:
        return _("Remove a trigger")

    def run(self, game: Brave) -> None:
        removed = self.mark(game, "removed")
        told = _("Escape trigger removed: {name}", name=removed.name)
        game.tell(told if removed.revealed else None, secret=told, tone="override")
        _escape_if_clear(game)


class AddTrigger(Command["Brave"], frozen=True):
    group: ClassVar[Words] = _("Escape triggers")
    icon: ClassVar[str] = "magic-portal"
    aside: ClassVar[bool] = True

    name: str = ""
    ordered: bool = False

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_session()
        if len(triggers(game)) >= MAX_TRIGGERS:
            reason = _("A world holds at most {n} triggers.", n=MAX_TRIGGERS)
            raise Refusal("too_many_triggers", reason)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Add a trigger")

    def fields(self, game: Brave) -> Fields:
        return {
            "name": Line(_("What the party must do"), required=True),
            "ordered": Toggle(_("Only after the others")),
        }

    def run(self, game: Brave) -> None:
        own = game.state.own_triggers
        added = Trigger(name=self.name, after=tuple(triggers(game)) if self.ordered else ())
        game.update(own_triggers=own | {fresh_id("trigger", game.pack.triggers | own): added})
        game.tell(None, secret=_("Escape trigger added: {name}", name=self.name))


class NewSession(Command["Brave"], frozen=True):
    """BRV-X-01: everyone starts full, and nobody grows."""

    group: ClassVar[Words] = _("Room")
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
