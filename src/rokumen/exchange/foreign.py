"""A character as other tools hold one: a name, counters and labelled texts, with no rules."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Final, TypeVar

from msgspec import Struct

from rokumen.i18n import say
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import LANGUAGES, Words, phrasebook
from rokumen.notation import as_command

_ = phrasebook(__name__)

T = TypeVar("T")

MAX_SLOTS: Final = 1000
NOTES: Final = _("Notes")
CREDIT: Final = _("Credit")

_BRACKETS: Final = re.compile(r"[][(){}<>【】〔〕〈〉《》「」『』/|]")
_DECORATION: Final = re.compile(r"[\s_:・★☆-]|^no\.?\d+")
_WHOLE: Final = re.compile(r"[★☆$]?([-+]?)(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})(?:\.0+)?")


class Slot(Struct, frozen=True):
    """A labelled value, as it was written."""

    label: str
    value: str
    counter: bool = False
    """Goes up and down in play: CCFOLIA's status, Udonarium's resource."""
    maximum: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.value}{f'/{self.maximum}' if whole(self.maximum) else ''}"

    @property
    def amount(self) -> tuple[int | None, int | None]:
        """The value and its maximum, if they are numbers. People also write "21/33"."""
        value, _slash, maximum = unicodedata.normalize("NFKC", self.value).partition("/")
        if maximum and whole(maximum) is None:
            return None, None
        return whole(value), whole(self.maximum or maximum) or None


class Foreign(Struct, frozen=True):
    name: str
    slots: tuple[Slot, ...] = ()
    memo: str = ""
    palette: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.slots) > MAX_SLOTS:
            raise Refusal("too_large", _("A character has at most {n} values.", n=MAX_SLOTS))


def whole(text: str) -> int | None:
    """A whole number however it is typed.

    >>> [whole(text) for text in ("７", " +3", "★2", "1,200", "2D6")]
    [7, 3, 2, 1200, None]
    """
    found = _WHOLE.fullmatch("".join(as_command(unicodedata.normalize("NFKC", text)).split()))
    return found and int(found[1] + found[2].replace(",", ""))


def plain(label: str) -> str:
    """A label without its width, case, spaces and brackets."""
    return "".join(_parts(label))


def _parts(label: str) -> list[str]:
    parts = _BRACKETS.split(unicodedata.normalize("NFKC", label).casefold())
    return list(filter(None, (_DECORATION.sub("", part) for part in parts)))


def glossary(labels: Iterable[tuple[T, Iterable[Words]]]) -> dict[str, T]:
    """What each label means, in either language. An earlier meaning wins."""
    found: dict[str, T] = {}
    for meaning, names in labels:
        for name in names:
            for language in LANGUAGES:
                found.setdefault(plain(say(name, language)), meaning)
    found.pop("", None)
    return found


def meaning(label: str, known: Mapping[str, T]) -> T | None:
    """Look a label up. "筋力(STR)" is known if both halves agree, but "HP(馬)" is not."""
    parts = _parts(label)
    meanings = {known.get(part) for part in parts}
    return known.get("".join(parts), meanings.pop() if len(meanings) == 1 else None)


def role(slot: Slot) -> str | None:
    """Whether a slot holds "notes" or a "credit", which belong to no game's sheet."""
    return meaning(slot.label, _roles())


@cache
def _roles() -> dict[str, str]:
    return glossary([("notes", [NOTES, "note", "memo"]), ("credit", [CREDIT])])


def notes_in(slots: Iterable[Slot]) -> list[str]:
    return [slot.value for slot in slots if role(slot) == "notes"]


def lines_of(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def tidied(text: str) -> str:
    return "\n".join(text.strip().splitlines())
