"""What the table knows of characters without knowing their system."""

from enum import StrEnum, auto
from typing import Final

from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, Words, phrasebook

_ = phrasebook(__name__)

MAX_CHARACTERS: Final = 200


class Side(StrEnum):
    PC = auto()
    ALLY = auto()
    NEUTRAL = auto()
    FOE = auto()


class Token(Struct, frozen=True):
    id: Id
    name: Text
    side: Side
    icon: str = ""
    down: bool = False
    hidden: bool = False
    """Off stage: only the GM's roster holds it."""


class Kind(StrEnum):
    RESOURCE = auto()
    """Goes up and down in play. Its player may type a change, such as ``:HP-3``."""
    STAT = auto()
    """Only the GM may set it."""
    DERIVED = auto()


class Number(Struct, frozen=True):
    """A number on a sheet, known in chat by its label in either language."""

    key: str
    label: Words
    value: int
    kind: Kind = Kind.STAT
    low: int = 0
    high: int = 99
    capped: bool = False
    """``high`` is a maximum that the sheet shows, as in HP 7/12."""

    def change(self, who: Text, new: int) -> Words:
        return _(
            "{who}: {number} {old} → {new}", who=who, number=self.label, old=self.value, new=new
        )


def joins_party(name: Text) -> Words:
    return _("{who} joins the party.", who=name)


def no_such_character() -> Refusal:
    """The same for a hidden character as for one that never was."""
    return Refusal("no_such_character", _("There is no such character."))
