"""The packs that come with Rokumen, and how another pack extends one."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Final

from msgspec import Struct

from rokumen import systems
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.packs.convert import convert
from rokumen.packs.mistakes import Mistake, Mistakes, brief, with_suggestion
from rokumen.packs.shapes import Shape, shape_of

_ = phrasebook(__name__)

CORE: Final = "core"
"""The pack that holds a system's data and no story."""


class _Extension(Struct):
    extends: str = ""
    omit: dict[str, list[str]] = {}
    """The inherited entries to leave out, by table."""


def _folder(system_id: str) -> Path:
    return Path(systems.__file__).with_name(systems.package(system_id).rpartition(".")[2]) / "packs"


def shipped_ids(system_id: str) -> list[str]:
    return sorted(path.stem for path in _folder(system_id).glob("*.toml"))


def no_such_pack(pack_id: str, known: list[str]) -> Words:
    return with_suggestion(_("There is no pack “{id}”.", id=brief(pack_id)), pack_id, known)


@cache
def shipped(system_id: str, pack_id: str) -> Any:
    if pack_id not in (known := shipped_ids(system_id)):
        raise Refusal("unknown_pack", no_such_pack(pack_id, known))
    return pack_from(system_id, _data(system_id, pack_id), f"{pack_id}.toml")


def pack_from(system_id: str, data: Mapping[str, Any], file: str = "") -> Any:
    """The pack that parsed TOML describes, complete with whatever it extends.

    Only its types are checked; ``mistakes_in`` looks for the rest.
    """
    return convert(_extended(system_id, data, file), systems.system(system_id).pack_type, file)


def parts_of(system_id: str) -> Mapping[str, Shape]:
    """The top-level fields of a system's packs."""
    return shape_of(systems.system(system_id).pack_type).fields


@cache
def _data(system_id: str, pack_id: str) -> dict[str, Any]:
    return tomllib.loads((_folder(system_id) / f"{pack_id}.toml").read_text(encoding="utf-8"))


def _extended(system_id: str, data: Mapping[str, Any], file: str) -> dict[str, Any]:
    """An entry replaces the inherited one whole. A sheet such as ``[world]`` goes by field."""
    extension, known = convert(data, _Extension, file), shipped_ids(system_id)
    if extension.extends and extension.extends not in known:
        raise Mistakes(file, [Mistake(("extends",), no_such_pack(extension.extends, known))])
    parts = parts_of(system_id)
    whole = (
        _extended(system_id, _data(system_id, extension.extends), "") if extension.extends else {}
    )
    if wrong := list(_bad_omissions(extension.omit, whole, parts)):
        raise Mistakes(file, wrong)
    for name, keys in extension.omit.items():
        left_out = set(keys)
        whole[name] = {k: entry for k, entry in whole.get(name, {}).items() if k not in left_out}
    for name, value in data.items():
        merges = name in whole and parts[name].kind in ("table", "struct") and type(value) is dict
        if name != "omit":
            whole[name] = whole[name] | value if merges else value
    return whole


def _bad_omissions(
    omit: Mapping[str, list[str]], base: Mapping[str, Any], parts: Mapping[str, Shape]
) -> Iterator[Mistake]:
    tables = [name for name, part in parts.items() if part.kind == "table"]
    for name, keys in omit.items():
        if name not in tables:
            what = _("There is no table “{name}”.", name=brief(name))
            yield Mistake(("omit", name), with_suggestion(what, name, tables))
            continue
        inherited = base.get(name, {})
        for key in [key for key in keys if key not in inherited][:10]:
            what = _("There is no inherited “{key}” to leave out.", key=brief(key))
            yield Mistake(("omit", name), with_suggestion(what, key, inherited))
