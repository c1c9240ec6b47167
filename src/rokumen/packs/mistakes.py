"""What is wrong with a file, said so that its author can find it."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Final, TypeAlias

from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Phrase, Words, phrasebook

_ = phrasebook(__name__)

Place: TypeAlias = tuple[str | int, ...]

MAX_MISTAKES: Final = 100
MAX_COMPARED: Final = 500


class Mistake(Struct, frozen=True):
    path: Place
    """The table, the entry and the field, as far as they apply. Lists count from 0."""
    what: Words

    @property
    def where(self) -> str:
        """The path as an author counts.

        >>> Mistake(("effects", "fire", "uses", 0, "does"), "").where
        'effects.fire.uses[1].does'
        """
        steps = (f"[{step + 1}]" if type(step) is int else f".{brief(step)}" for step in self.path)
        return "".join(steps).removeprefix(".")


class Mistakes(Refusal):
    """The mistakes in one file. Its ``reason`` has a line for each."""

    def __init__(self, file: str, mistakes: Iterable[Mistake]) -> None:
        self.file = file
        self.mistakes: Sequence[Mistake] = list(islice(mistakes, MAX_MISTAKES))
        lines = {
            f"line{n}": Phrase(__name__, "{at}{what}", {"at": self._at(each), "what": each.what})
            for n, each in enumerate(self.mistakes)
        }
        template = "\n".join(f"{{{name}}}" for name in lines)
        super().__init__("bad_file", Phrase(__name__, template, lines))

    def _at(self, mistake: Mistake) -> str:
        return "".join(f"{part}: " for part in (self.file, mistake.where) if part)


def brief(value: object) -> str:
    """A value short enough to quote."""
    text = str(value)
    return text if len(text) <= 80 else f"{text[:80]}…"


def with_suggestion(what: Words, typed: object, known: Iterable[object]) -> Words:
    """Add "Did you mean …?" to a message, if something known is like what was typed."""
    folded = {str(each).casefold(): each for each in islice(known, MAX_COMPARED)}
    if alike := get_close_matches(brief(typed).casefold(), folded, n=1):
        return _("{what} Did you mean “{alike}”?", what=what, alike=folded[alike[0]])
    return what
