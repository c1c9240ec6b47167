"""Packs as readable TOML, alone or in an archive with their media."""

import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import IO, Any, Final

import tomli_w

from rokumen.i18n import say
from rokumen.kernel.pack import Pack
from rokumen.kernel.text import LANGUAGES
from rokumen.media import Media
from rokumen.packs.references import files_in
from rokumen.packs.shapes import Shape, as_data
from rokumen.packs.shipped import parts_of, shipped
from rokumen.systems import system

PACK_FILE: Final = "pack.toml"
WIDTH: Final = 100


def to_toml(pack: Pack) -> str:
    """What differs from the pack that it extends, under its system's credit."""
    credit = dict.fromkeys(say(system(pack.system).credit, language) for language in LANGUAGES)
    head = [f"# {line}" for text in credit for line in text.splitlines()]
    sections: dict[str, Mapping[str, Any]] = {}
    omit = {}
    base = shipped(pack.system, pack.extends) if pack.extends else None
    for name, part in parts_of(pack.system).items():
        own, inherited = getattr(pack, name), getattr(base, name, part.default)
        if part.kind == "table":
            if left_out := _left_out(own, inherited):
                omit[name] = [str(key) for key in inherited if key in left_out]
            changed = {k: v for k, v in own.items() if k in left_out or inherited.get(k) != v}
            sections |= {f"{name}.{_key(k)}": _name_first(v) for k, v in as_data(changed).items()}
        elif part.kind == "struct" and own != inherited:
            sections[name] = _changed_fields(part, own, inherited)
        elif own != inherited or part.required:
            head += _lines(name, as_data(own))
    blocks = [head] + [
        [
            f"[{title}]",
            *(line for key, value in fields.items() for line in _lines(_key(key), value)),
        ]
        for title, fields in (({"omit": omit} if omit else {}) | sections).items()
    ]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def write_archive(pack: Pack, media: Media, file: IO[bytes]) -> None:
    """The pack, and the pictures and music that it uses."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(PACK_FILE, to_toml(pack), zipfile.ZIP_DEFLATED)
        for name in sorted(files_in(pack)):
            if path := media.path(name):
                archive.write(path, f"media/{name}")


def _left_out(own: Mapping[Any, Any], inherited: Mapping[Any, Any]) -> set[Any]:
    """Entries that are gone, and those that have moved: to restate one puts it at the end."""
    in_order, staying = iter(inherited), set()
    for key in own:
        if key not in in_order:
            break
        staying.add(key)
    return inherited.keys() - staying


def _name_first(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(entry.items(), key=lambda field: field[0] != "name"))


def _changed_fields(shape: Shape, own: object, inherited: object) -> dict[str, Any]:
    values = {name: getattr(own, name) for name in shape.fields}
    return {name: as_data(v) for name, v in values.items() if v != getattr(inherited, name, None)}


def _lines(key: str, value: Any) -> Iterator[str]:
    """A value on one line if it fits, and otherwise a line for each of its parts."""
    line = f"{key} = {_inline(value)}"
    if isinstance(value, str):
        yield f"{key} = {_literal(value, multiline=True)}"
    elif len(line) <= WIDTH or not value or not isinstance(value, dict | list):
        yield line
    elif isinstance(value, list):
        yield from (f"{key} = [", *(f"  {_inline(item)}," for item in value), "]")
    else:
        for name, part in value.items():
            yield from _lines(f"{key}.{_key(name)}", part)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_inline(part)}" for key, part in value.items())
        return f"{{ {pairs} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return _literal(value)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _literal(key)


def _literal(value: object, *, multiline: bool = False) -> str:
    return tomli_w.dumps({"_": value}, multiline_strings=multiline)[len("_ = ") : -1]
