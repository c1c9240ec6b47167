"""CCFOLIA's clipboard character. It is written as documented, and read as exporters write it."""

from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from rokumen.exchange.foreign import Foreign, Slot, lines_of, plain, tidied
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

Loose: TypeAlias = str | int | float | bool | None


class _Value(Struct):
    label: Loose = None
    value: Loose = None
    max: Loose = None


class _Data(Struct):
    name: Loose = None
    memo: Loose = None
    commands: Loose = None
    externalUrl: Loose = None
    status: list[_Value] | None = None
    params: list[_Value] | None = None


class _Clipboard(Struct):
    data: _Data


def read(data: Any, file: str) -> Foreign:
    if plain(str(data.get("kind"))) != "character":
        raise Refusal("bad_file", _("{file} is JSON, but not a CCFOLIA character.", file=file))
    try:
        found = msgspec.convert(data, _Clipboard).data
    except msgspec.ValidationError as error:
        reason = _("{file} is not laid out as CCFOLIA's are: {why}", file=file, why=str(error))
        raise Refusal("bad_file", reason) from None
    slots = (
        *(Slot(_text(s.label), _text(s.value), True, _text(s.max)) for s in found.status or ()),
        *(Slot(_text(param.label), _text(param.value)) for param in found.params or ()),
        *([Slot("URL", _text(found.externalUrl))] if found.externalUrl else ()),
    )
    return Foreign(_text(found.name), slots, _text(found.memo), lines_of(_text(found.commands)))


def _text(value: Loose) -> str:
    return "" if value is None else tidied(str(value))


def write(character: Foreign) -> bytes:
    """The text to paste on a board."""
    status = [
        {"label": slot.label, "value": slot.amount[0] or 0, "max": slot.amount[1] or 0}
        for slot in character.slots
        if slot.counter
    ]
    data = {
        "name": character.name,
        "memo": character.memo,
        "status": status,
        "params": [{"label": s.label, "value": s.value} for s in character.slots if not s.counter],
        "commands": "\n".join(character.palette),
    }
    return msgspec.json.encode({"kind": "character", "data": data})
