"""From what people wrote to a msgspec type, or to a list of everything that is wrong with it."""

import io
import re
import tomllib
from collections.abc import Mapping
from typing import Any, Final, TypeVar

import msgspec

from rokumen.kernel.text import LANGUAGES, Words, phrasebook
from rokumen.media import MB
from rokumen.notation.width import as_command
from rokumen.packs.mistakes import MAX_MISTAKES, Mistake, Mistakes, Place, brief, with_suggestion
from rokumen.packs.shapes import Shape, shape_of

_ = phrasebook(__name__)

T = TypeVar("T")

MAX_FILE_BYTES: Final = 2 * MB

# Full-width quotes are kept, and so refused: narrowing them would narrow the text inside too.
_TOML_PARTS: Final = re.compile(
    r'''(?P<kept>"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?'''
    r"""|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?|[#＃][^\n]*|[＂＇])|[^"'#＃＂＇]+""",
    re.DOTALL,
)
# A dotted key or a number takes time and memory by the square of its length.
_ENDLESS: Final = re.compile(r"\.(?:[^.=,\n]*+\.){32}|\b\w{200}")


def parse_toml(content: bytes, file: str = "") -> dict[str, Any]:
    """Read TOML as people save it. Full-width characters count as ASCII outside strings.

    >>> parse_toml('\\ufeffhp　＝　１２\\r\\nname = "１２"'.encode())
    {'hp': 12, 'name': '１２'}
    """

    def refuse(what: Words) -> Mistakes:
        return Mistakes(file, [Mistake((), what)])

    if len(content) > MAX_FILE_BYTES:
        raise refuse(_("The file is over the limit of {n} MB.", n=MAX_FILE_BYTES // MB))
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise refuse(_("This is not UTF-8 text. Save it with the encoding UTF-8.")) from None
    if _ENDLESS.search(_TOML_PARTS.sub(lambda part: "" if part["kept"] else _narrowed(part), text)):
        raise refuse(_("A key or a number is far too long."))
    try:
        return tomllib.loads(_TOML_PARTS.sub(_narrowed, text))
    except RecursionError:
        raise refuse(_("The file is nested too deeply.")) from None
    except ValueError as error:
        raise refuse(_bad_syntax(str(error), text)) from None


def _narrowed(part: re.Match[str]) -> str:
    if part[0].startswith("＃"):
        return "#"
    return part["kept"] or as_command(part[0]).replace("\N{NO-BREAK SPACE}", " ")


def _bad_syntax(error: str, text: str) -> Words:
    cause, _at, position = error.partition(" (at line ")
    if not (number := re.match(r"\d+", position)):
        return _("This is not valid TOML ({cause}).", cause=brief(error))
    line = text.split("\n")[int(number[0]) - 1].strip()
    if cause.startswith("Cannot"):
        return _("Line {n} repeats an earlier key: {line}", n=number[0], line=brief(line))
    return _(
        'Line {n} is not valid TOML ({cause}). Text, and keys in Japanese, go in "quotes": {line}',
        n=number[0],
        cause=brief(cause),
        line=brief(line),
    )


def convert(data: object, type_: type[T], file: str = "") -> T:
    """``msgspec.convert`` for what people write. Raises ``Mistakes``, with all of them.

    A number may be quoted or full-width, a choice in any case, and text in one language only.
    """
    try:
        return msgspec.convert(data, type_, str_keys=True)
    except msgspec.ValidationError:
        reader = _Reader()
        tidied = reader.read(shape_of(type_), data, ())
    if reader.mistakes:
        raise Mistakes(file, reader.mistakes)
    try:
        return msgspec.convert(tidied, type_, str_keys=True)
    except msgspec.ValidationError as error:
        raise Mistakes(file, [Mistake((), str(error))]) from None


class _Wrong(Exception):
    def __init__(self, what: Words) -> None:
        self.what = what


class _Reader:
    """Walks data beside its shape, tidying what it can and noting what it cannot."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []

    def read(self, shape: Shape, value: Any, path: Place) -> Any:
        if (value is None and shape.optional) or len(self.mistakes) >= MAX_MISTAKES:
            return value
        try:
            match shape.kind:
                case "struct" | "union":
                    return self._struct(shape, _mapping(value), path)
                case "table":
                    return self._table(shape, _mapping(value), path)
                case "list":
                    return self._list(shape, value, path)
                case "text" if isinstance(value, Mapping):
                    return self._bilingual(value, path)
            return _scalar(shape, value)
        except _Wrong as wrong:
            self.mistakes.append(Mistake(path, wrong.what))
            return value

    def _struct(self, shape: Shape, value: Mapping[str, Any], path: Place) -> dict[str, Any]:
        given, read = dict(value), {}
        if shape.tag_field and shape.tag_field in given:
            read[shape.tag_field] = given.pop(shape.tag_field)
        if shape.kind == "union":
            read[shape.tag_field] = _choice(shape, read.get(shape.tag_field, ""))
            shape = shape.fields[read[shape.tag_field]]
        if shape.closed:
            self._unknown(given, list(shape.fields), path)
        for name, field in shape.fields.items():
            if name in given:
                read[name] = self.read(field, given[name], (*path, name))
            elif field.required:
                what = _("“{field}” is missing.", field=field.title or name)
                self.mistakes.append(Mistake((*path, name), what))
        return read

    def _unknown(self, given: Mapping[str, Any], known: list[str], path: Place) -> None:
        for name in [name for name in given if name not in known][:MAX_MISTAKES]:
            what = _("There is no field “{name}” here.", name=brief(name))
            self.mistakes.append(Mistake((*path, name), with_suggestion(what, name, known)))

    def _table(self, shape: Shape, value: Mapping[str, Any], path: Place) -> dict[str, Any]:
        read = {}
        for key, item in value.items():
            place = (*path, str(key))
            if (tidied := str(self.read(shape.key, key, place))) in read:
                self.mistakes.append(Mistake(place, given_twice(tidied)))
            read[tidied] = self.read(shape.item, item, place)
        _check_length(shape, len(read))
        return read

    def _list(self, shape: Shape, value: Any, path: Place) -> list[Any]:
        if not isinstance(value, list | tuple):
            raise _Wrong(_("This must be a list, in [brackets]."))
        _check_length(shape, len(value))
        return [self.read(shape.item, item, (*path, n)) for n, item in enumerate(value)]

    def _bilingual(self, value: Mapping[str, Any], path: Place) -> Any:
        self._unknown(value, list(LANGUAGES), path)
        read = {key: self.read(shape_of(str), text, (*path, key)) for key, text in value.items()}
        return read if len(read) > 1 else next(iter(read.values()), "")


def given_twice(key: object) -> Words:
    return _("“{key}” is given twice.", key=brief(key))


def _mapping(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise _Wrong(_("This must be a table of keys and values."))
    return value


def _scalar(shape: Shape, value: Any) -> Any:
    match shape.kind:
        case "text" | "string":
            return _string(shape, value)
        case "number":
            return _number(shape, value)
        case "choice":
            return _choice(shape, value)
        case "switch" if not isinstance(value, bool):
            raise _Wrong(_("This must be true or false, without quotes."))
    return value


def _string(shape: Shape, value: Any) -> str:
    if type(value) not in (str, int):
        raise _Wrong(_('This must be text, in "quotes".'))
    text = str(value)
    if shape.high is not None and len(text) > shape.high:
        raise _Wrong(_("Write at most {n} characters.", n=shape.high))
    if shape.pattern and not re.search(shape.pattern, text):
        rule = _("“{text}” must match {pattern}.", text=brief(text), pattern=shape.pattern)
        raise _Wrong(rule)
    return text


def _number(shape: Shape, value: Any) -> int:
    if type(value) is str and re.fullmatch(r"[+-]?[0-9]{1,18}", as_command(value).strip()):
        value = int(as_command(value))
    low = -(2**63) if shape.low is None else shape.low
    high = 2**63 - 1 if shape.high is None else shape.high
    if type(value) is int and low <= value <= high:
        return value
    typed = brief(value)
    if shape.low is not None and shape.high is not None:
        rule = _("Give a whole number from {a} to {b}, not “{text}”.", a=low, b=high, text=typed)
    elif shape.low is not None:
        rule = _("Give a whole number of {a} or more, not “{text}”.", a=low, text=typed)
    else:
        rule = _("Give a whole number, not “{text}”.", text=typed)
    raise _Wrong(rule)


def _choice(shape: Shape, value: Any) -> Any:
    typed = as_command(str(value)).strip().casefold()
    for option in shape.options:
        if str(option).casefold() == typed:
            return option
    what = _("“{text}” is not one of: {options}.", text=brief(value), options=list(shape.options))
    raise _Wrong(with_suggestion(what, typed, shape.options))


def _check_length(shape: Shape, length: int) -> None:
    if shape.low is not None and length < shape.low:
        raise _Wrong(_("There must be at least {n}.", n=shape.low))
    if shape.high is not None and length > shape.high:
        raise _Wrong(_("There may be at most {n}.", n=shape.high))
