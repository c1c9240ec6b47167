"""The packs that come with Rokumen: the TOML files in each system's ``packs`` folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from rokumen import systems
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)


def _folder(system_id: str) -> Path:
    return Path(systems.__file__).with_name(systems.package(system_id).rpartition(".")[2]) / "packs"


def shipped_ids(system_id: str) -> list[str]:
    return sorted(path.stem for path in _folder(system_id).glob("*.toml"))


def _data(system_id: str, pack_id: str) -> dict[str, Any]:
    if pack_id not in shipped_ids(system_id):
        raise Refusal("unknown_pack", _("There is no pack “{id}”.", id=pack_id))
    path = _folder(system_id) / f"{pack_id}.toml"
    return _extended(system_id, tomllib.loads(path.read_text(encoding="utf-8")))


def _extended(system_id: str, data: dict[str, Any]) -> dict[str, Any]:
    base = _data(system_id, data["extends"]) if "extends" in data else {}
    return base | {
        key: base[key] | value if type(base.get(key)) is type(value) is dict else value
        for key, value in data.items()
    }


def pack_from(system_id: str, data: dict[str, Any]) -> Any:
    """The pack that parsed TOML describes, complete with whatever it extends."""
    pack_type = systems.system(system_id).pack_type
    return msgspec.convert(_extended(system_id, data), pack_type, str_keys=True)


@cache
def shipped(system_id: str, pack_id: str) -> Any:
    return pack_from(system_id, _data(system_id, pack_id))
