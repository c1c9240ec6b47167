"""Commands, and the offers that list them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum, auto
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.fields import Fields
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook

if TYPE_CHECKING:
    from rokumen.kernel.game import Game

_ = phrasebook(__name__)

G = TypeVar("G", bound="Game[Any, Any]")


class Place(StrEnum):
    """Where an offer belongs on the table."""

    JOIN = auto()
    """A way to get a character."""
    PROMPT = auto()
    """The main answer to what the game is asking: the large button. Its fields are laid open."""
    ANSWER = auto()
    """Any other answer, such as finishing or declining."""
    STANDING = auto()
    """Open for now, and passed up by moving on: a boost, a re-roll."""
    TURN = auto()
    """What to do with one's turn."""
    ACTION = auto()
    """Anything else that a character might do."""
    PREPARED = auto()
    """A fight or check from the scenario, named by the command's ``key``."""
    DIRECT = auto()
    """What the GM needs at hand to keep play moving."""
    SCREEN = auto()
    """Behind the GM's screen or, if it is about a character, on that sheet."""
    INLINE = auto()
    """Drawn by the system's own templates."""


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def malformed(error: Exception) -> Refusal:
    return Refusal("malformed", _("That command is malformed: {error}", error=str(error)))


class Command(
    Struct, Generic[G], frozen=True, tag_field="type", tag=snake_case, forbid_unknown_fields=True
):
    """Something a seat asks of the rules. In JSON, ``type`` is the class name in snake case.

    The same ``objections`` and ``fields`` disable an offer and refuse a command. Objections may
    not depend on a value that ``fields`` leaves open: whatever the fields admit is accepted.
    """

    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = ""
    icon: ClassVar[str] = ""
    gm_only: ClassVar[bool] = True
    always_asks: ClassVar[bool] = False
    """It never lacks ``fields``, so its button can be drawn without working them out."""
    amends: ClassVar[bool] = False
    """Runs on the game as it was at the checkpoint; the consequences are then worked out anew."""
    aside: ClassVar[bool] = False
    """Leaves the last roll amendable. Runs on the checkpoint too, with the same faces."""

    @classmethod
    def candidates(cls, game: G, who: Id) -> Iterable[Self]:
        """The commands worth showing now, their open fields at sensible defaults."""
        return (cls(),)

    def label(self, game: G) -> Words:
        raise NotImplementedError

    def picture(self, game: G) -> str:
        """The icon, for a command that has no single one."""
        return self.icon

    def heading(self, game: G) -> Words:
        """The group, for a command that has no single one."""
        return self.group

    def note(self, game: G, seat: Seat) -> Words:
        """A second line: a cost, a description, or what the chosen values come to."""
        return ""

    def fields(self, game: G) -> Fields:
        """The attributes that the sender chooses, and their bounds."""
        return {}

    def objections(self, game: G) -> Iterable[Refusal]:
        """Yield what the rules forbid, which the GM may waive. Raise what cannot be done at all."""
        return ()

    def odds(self, game: G, seat: Seat) -> Odds | None:
        """The odds of the roll this would make, from no more than the seat may know."""
        return None

    def is_aside(self, game: G) -> bool:
        """For a command that is an ``aside`` only sometimes, such as when it is done in secret."""
        return self.aside

    def run(self, game: G) -> None:
        raise NotImplementedError

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Act(Command[G], frozen=True):
    """A command by or about one character. Players may send it for their own."""

    place: ClassVar[Place] = Place.ACTION
    gm_only: ClassVar[bool] = False

    who: Id

    @classmethod
    def candidates(cls, game: G, who: Id) -> Iterable[Self]:
        return (cls(who),)

    def is_aside(self, game: G) -> bool:
        """A boost that vanished for no visible reason would betray someone off stage."""
        return self.aside or (self.gm_only and game.token(self.who).hidden)


class Offer(Struct, frozen=True):
    """A command that a seat may send as it stands or with other values, or the reason it cannot."""

    game: Game[Any, Any]
    command: Command[Any]
    refusal: Refusal | None = None
    waivable: bool = False

    @property
    def label(self) -> Words:
        return self.command.label(self.game)

    @property
    def icon(self) -> str:
        return self.command.picture(self.game)

    @property
    def group(self) -> Words:
        return self.command.heading(self.game)

    @property
    def fields(self) -> Fields:
        """Empty for a command that cannot be done at all."""
        return self.command.fields(self.game) if self.waivable or not self.refusal else {}

    def sample(self, random: Random) -> Command[Any]:
        """The command with arbitrary admissible values."""
        values = {name: field.sample(random) for name, field in self.fields.items()}
        return replace(self.command, **values)

    def __repr__(self) -> str:
        words = ": ".join(str(part) for part in (self.group, self.label) if part)
        return f"<Offer {words} ({self.refusal})>" if self.refusal else f"<Offer {words}>"
