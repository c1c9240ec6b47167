"""A sheet's field as a line that people can read and edit in another tool, and back.

A list reads "Sword (Stowed, Hit upgrades 1), Bow", and a table "Potion × 2, Antidote × 1".
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, Final
from urllib.parse import quote

from rokumen.exchange.foreign import glossary, meaning, plain, whole
from rokumen.i18n import say
from rokumen.kernel.pack import Pack
from rokumen.kernel.text import Bilingual, Language
from rokumen.packs.shapes import Shape

MAX_MARKS: Final = 300
"""A list with more punctuation than this is not worth the time to read."""

_PUNCTUATION: Final = re.compile(r"[,、()×:\n]")
_ITEM: Final = re.compile(r"(?:[^,、(\n]|\([^()\n]*\)?)+")
_LAST_NUMBER: Final = re.compile(r"[-+−]?(?<!\d)\d+$")


class Spelling:
    """Entries of the pack go by their names. ``unknown`` collects what could not be read."""

    def __init__(self, pack: Pack, language: Language = "ja") -> None:
        self.pack, self.language = pack, language
        self.unknown: list[str] = []
        self._glossaries: dict[int, dict[str, Any]] = {}

    def _glossary(self, shape: Shape) -> dict[str, Any]:
        """The words for a table's entries, a choice's options, or a struct's fields."""
        if id(shape) not in self._glossaries:
            names = {key: field.title for key, field in shape.fields.items()} | dict(shape.options)
            if shape.refers:
                names = {key: entry.name for key, entry in getattr(self.pack, shape.refers).items()}
            keys = [(key, [key, _escaped(key)]) for key in names]
            labels = [(key, [name]) for key, name in names.items()]
            self._glossaries[id(shape)] = glossary([*keys, *labels])
        return self._glossaries[id(shape)]

    def write(self, shape: Shape, value: Any) -> str:
        """``value`` is as a file spells it."""
        if shape.refers:
            name = say(getattr(self.pack, shape.refers)[value].name, self.language)
            unique = self._glossary(shape).get(plain(name)) == value
            return name if unique and not _PUNCTUATION.search(_narrow(name)) else _escaped(value)
        match shape.kind:
            case "list":
                return say([self.write(shape.item, item) for item in value], self.language)
            case "table":
                sign = " × " if shape.key.refers else ": "
                pairs = [
                    self.write(shape.key, key) + sign + self.write(shape.item, item)
                    for key, item in value.items()
                ]
                return say(pairs, self.language)
            case "struct":
                return self._write_struct(shape, value)
            case "choice":
                return say(shape.options[value], self.language)
        return say(Bilingual(**value) if isinstance(value, dict) else value, self.language)

    def _write_struct(self, shape: Shape, value: dict[str, Any]) -> str:
        first, *rest = value
        marks = [
            say(shape.fields[key].title, self.language)
            + ("" if value[key] is True else f" {value[key]}")
            for key in rest
        ]
        name = self.write(shape.fields[first], value[first])
        return f"{name} ({say(marks, self.language)})" if marks else name

    def read(self, shape: Shape, text: str) -> Any:
        """The value as a file spells it, or ``None``."""
        if shape.kind in ("list", "table") and len(_PUNCTUATION.findall(_narrow(text))) > MAX_MARKS:
            self.unknown.append(text)
            return None
        match shape.kind:
            case "list":
                items = (self.read(shape.item, item) for item in _items(text))
                return [item for item in items if item is not None]
            case "table":
                return dict(filter(None, (self._read_pair(shape, item) for item in _items(text))))
            case "struct":
                return self._read_struct(shape, text)
        if (value := self._read_one(shape, text.strip())) is None:
            self.unknown.append(text.strip())
        return value

    def _read_one(self, shape: Shape, text: str) -> Any:
        if shape.refers or shape.kind == "choice":
            return meaning(text, self._glossary(shape))
        return whole(text) if shape.kind == "number" else text

    def _read_pair(self, shape: Shape, text: str) -> tuple[Any, Any] | None:
        name, sign, amount = text.replace("×", ":").partition(":")
        if (key := self.read(shape.key, name)) is None:
            return None
        item = self.read(shape.item, amount if sign else "1")
        return None if item is None else (key, item)

    def _read_struct(self, shape: Shape, text: str) -> dict[str, Any] | None:
        first, head = next(iter(shape.fields.items()))
        name, _bracket, marks = text.partition("(")
        if (found := self.read(head, name)) is None:
            return None
        value = {first: found}
        for mark in _items(marks.removesuffix(")")):
            number = _LAST_NUMBER.search(mark)
            key = meaning(mark[: number.start()] if number else mark, self._glossary(shape))
            if key and key != first:
                value[key] = whole(number[0]) if number else True
            else:
                self.unknown.append(mark)
        return value


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _items(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, _ITEM.findall(_narrow(text))))


def _escaped(key: str) -> str:
    return quote(key) if _PUNCTUATION.search(_narrow(key)) else key
