"""Words that are put into a language only when someone reads them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import count
from string import Formatter
from typing import Any, Literal, TypeAlias

from msgspec import Struct

Language: TypeAlias = Literal["ja", "en"]
LANGUAGES: tuple[Language, ...] = ("ja", "en")


class Bilingual(Struct, frozen=True, forbid_unknown_fields=True):
    """Content written in both languages."""

    ja: str
    en: str

    def __str__(self) -> str:
        return self.en


Text: TypeAlias = str | Bilingual
"""What packs and states hold: a user's own text, or content in both languages."""


class Phrase:
    """An English template and its values, to be looked up in a catalogue when read.

    ``{n:die/dice}`` gives "1 die" or "2 dice". A list or tuple reads as a list.
    """

    __slots__ = ("module", "template", "values")

    def __init__(self, module: str, template: str, values: Mapping[str, object]) -> None:
        self.module = module
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return worded(self, "en", lambda phrase: phrase.template)

    def __repr__(self) -> str:
        return f"_({str(self)!r})"


Words: TypeAlias = str | Bilingual | Phrase


def phrasebook(module: str) -> Callable[..., Phrase]:
    """Make a module's ``_``, whose phrases are translated by the nearest ``ja.po``.

    >>> _ = phrasebook(__name__)
    >>> str(_("{who} rolls {n:die/dice}.", who="Aya", n=1))
    'Aya rolls 1 die.'
    """
    return lambda template, /, **values: Phrase(module, template, values)


class _Counter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "/" not in format_spec:
            return format(value, format_spec)
        one, many = format_spec.split("/")
        return f"{value} {one if value == 1 else many}"


def worded(words: object, language: Language, translate: Callable[[Phrase], str]) -> str:
    """Put words into a language. Values are never read as templates themselves."""
    if isinstance(words, Phrase):
        values = {
            name: value if isinstance(value, (int, float)) else worded(value, language, translate)
            for name, value in words.values.items()
        }
        template = translate(words)
        return (
            _Counter().format(template, **values) if "/" in template else template.format(**values)
        )
    if isinstance(words, Bilingual):
        return words.ja if language == "ja" else words.en
    if isinstance(words, (list, tuple)):
        comma = "、" if language == "ja" else ", "
        return comma.join(worded(item, language, translate) for item in words)
    return str(words)


def numbered(name: Text, number: int) -> Text:
    """Tell one of several apart: "Goblin 2"."""
    if isinstance(name, Bilingual):
        return Bilingual(f"{name.ja}{number}", f"{name.en} {number}")
    return f"{name} {number}"


def free_names(name: Text, taken: Container[Text], first: int = 1) -> Iterator[Text]:
    """The numbered names that nobody has, from ``first`` up."""
    return (free for n in count(first) if (free := numbered(name, n)) not in taken)


def fresh_id(stem: str, taken: Iterable[str]) -> str:
    """The first free id of ``stem``, ``stem-2``, ... A shared counter would betray hidden foes."""
    used = {*taken, "gm"}
    candidates = (stem, *(f"{stem}-{n}" for n in range(2, len(used) + 2)))
    return next(id_ for id_ in candidates if id_ not in used)
