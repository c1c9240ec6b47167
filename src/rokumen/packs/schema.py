"""A JSON Schema of a system's pack files, for text editors."""

from typing import Any

import msgspec

from rokumen.kernel.pack import PACK_FORMAT
from rokumen.packs.shipped import parts_of, shipped_ids
from rokumen.systems import system


def schema(system_id: str) -> dict[str, Any]:
    (root,), types = msgspec.json.schema_components([system(system_id).pack_type])
    pack = types.pop(root["$ref"].rpartition("/")[2])
    keys = {"type": "array", "items": {"type": "string"}}
    tables = {name: keys for name, part in parts_of(system_id).items() if part.kind == "table"}
    pack["properties"] |= {
        "format": {"const": PACK_FORMAT},
        "system": {"const": system_id},
        "extends": {
            "description": "The shipped pack that supplies whatever this one leaves out.",
            "enum": shipped_ids(system_id),
        },
        "omit": {
            "description": "Inherited entries to leave out, by table.",
            "type": "object",
            "properties": tables,
            "additionalProperties": False,
        },
    }
    types["Bilingual"]["required"] = []
    for described in (pack, *types.values()):
        described.pop("description", None)  # A docstring, which is for programmers.
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **pack, "$defs": types}
