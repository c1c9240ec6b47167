"""Escape triggers (BRV-TRG)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Literal, Self, TypeAlias

from msgspec import Struct

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.fields import Fields, Line, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id, Seat
from rokumen.kernel.text import Text, Words, fresh_id, phrasebook
from rokumen.systems.brave import clock, session
from rokumen.systems.brave.pack import MAX_TRIGGERS, Trigger

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

USUAL_TRIGGERS: Final = 3  # BRV-TRG-01

Mark: TypeAlias = Literal["revealed", "cleared", "removed"]


class EscapeTrigger(Struct, frozen=True):
    name: Text
    after: tuple[str, ...]
    revealed: bool
    cleared: bool


def every(game: Brave) -> dict[str, EscapeTrigger]:
    """The pack's, as it now reads, and those that the GM has made up."""
    marks = game.state.marks
    return {
        key: EscapeTrigger(each.name, each.after, each.revealed or key in marks, mark == "cleared")
        for key, each in (game.pack.triggers | game.state.own_triggers).items()
        if (mark := marks.get(key)) != "removed"
    }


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
        return [cls(key) for key, trigger in every(game).items() if cls.applies(trigger)]

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_session()
        if self not in self.candidates(game, THE_GM):
            raise Refusal("no_such_trigger", _("That trigger is gone or already dealt with."))
        return ()

    def note(self, game: Brave, seat: Seat) -> Words:
        return every(game)[self.trigger].name

    def mark(self, game: Brave, mark: Mark) -> EscapeTrigger:
        """Returns the trigger as it was."""
        trigger = every(game)[self.trigger]
        game.update(marks=game.state.marks | {self.trigger: mark})
        return trigger


def _escape_if_clear(game: Brave) -> None:
    """BRV-R-16, our ruling."""
    if {trigger.cleared for trigger in every(game).values()} == {True}:
        session.end(game, "escaped")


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
        triggers = every(game)
        for earlier in filter(None, map(triggers.get, triggers[self.trigger].after)):
            if not earlier.cleared:
                yield Refusal("out_of_order", _("“{name}” comes first.", name=earlier.name))
        if clock.phase(game) == "time_up":
            yield Refusal("time_up", _("Time is up!"))

    def label(self, game: Brave) -> Words:
        return _("Clear")

    def note(self, game: Brave, seat: Seat) -> Words:
        name = super().note(game, seat)
        if sum(not trigger.cleared for trigger in every(game).values()) > 1:
            return name
        return _("“{name}” is the last one: the party escapes, and the session ends.", name=name)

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

    def is_aside(self, game: Brave) -> bool:
        """Unless it was all that stood between the party and its escape."""
        return any(not t.cleared for key, t in every(game).items() if key != self.trigger)

    def run(self, game: Brave) -> None:
        removed = self.mark(game, "removed")
        told = _("Escape trigger removed: {name}", name=removed.name)
        game.tell(told if removed.revealed else None, secret=told, tone="override")
        if clock.phase(game) != "time_up":
            _escape_if_clear(game)


class AddTrigger(Command["Brave"], frozen=True):
    group: ClassVar[Words] = _("Escape triggers")
    icon: ClassVar[str] = "magic-portal"
    aside: ClassVar[bool] = True

    name: str = ""
    ordered: bool = False

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_session()
        if len(every(game)) >= MAX_TRIGGERS:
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
        added = Trigger(name=self.name.strip(), after=tuple(every(game)) if self.ordered else ())
        game.update(own_triggers=own | {fresh_id("trigger", game.pack.triggers | own): added})
        game.tell(None, secret=_("Escape trigger added: {name}", name=added.name))
