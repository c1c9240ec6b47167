"""What happened, and who may know."""

from typing import Literal, TypeAlias

from msgspec import Struct

from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words

Tone: TypeAlias = Literal["plain", "success", "failure", "fumble", "harm", "heading", "override"]


class Roll(Struct, frozen=True, omit_defaults=True):
    """Faces to draw as dice. ``good`` and ``bad`` name the faces that stand out."""

    faces: tuple[int, ...]
    good: tuple[int, ...] = ()
    bad: tuple[int, ...] = ()


class Event(Struct, frozen=True):
    """One line of the log.

    Everyone reads ``text``. The GM and the players of ``known_to`` read ``secret`` instead, if
    there is one. An event with no ``text`` does not exist for the others, dice and all.
    """

    text: Words | None
    secret: Words | None = None
    known_to: tuple[Id, ...] = ()
    roll: Roll | None = None
    tone: Tone = "plain"
    reveals: bool = False
    """Gives away something that was hidden, so only the GM can take it back."""
    provisional: bool = False
    """Follows from a roll that can still be amended, and is struck out if it is."""

    def __str__(self) -> str:
        """What the GM reads, in English."""
        return str(self.secret or self.text)
