"""What a msgspec type looks like to people: the one description behind messages and forms."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import NODEFAULT, Struct, inspect
from msgspec.structs import replace

from rokumen.kernel.text import Bilingual, Phrase, Words

Kind: TypeAlias = Literal[
    "text", "string", "number", "switch", "choice", "struct", "union", "list", "table", "other"
]


class Shape(Struct, frozen=True, kw_only=True):
    kind: Kind
    title: Words = ""
    help: Words = ""
    refers: str = ""
    """The pack's table that a string is a key of."""
    optional: bool = False
    default: Any = msgspec.field(default_factory=lambda: NODEFAULT)
    low: int | None = None
    high: int | None = None
    """Bounds on a number, or on the length of anything else."""
    pattern: str | None = None
    options: Mapping[Any, Words] = {}
    cls: type | None = None
    fields: Mapping[str, Shape] = {}
    """A struct's fields, a union's structs by tag, a list's ``item``, a table's ``key`` too."""
    tag_field: str = ""
    closed: bool = False
    """A struct that forbids unknown fields."""

    @property
    def required(self) -> bool:
        return self.default is NODEFAULT

    @property
    def key(self) -> Shape:
        return self.fields["key"]

    @property
    def item(self) -> Shape:
        return self.fields["item"]


def shape_of(type_: Any) -> Shape:
    """Describe a type. Its ``labels``, if it has any, name the values of its literals."""
    return _described(type_)


@cache
def _described(type_: Any) -> Shape:
    module = getattr(type_, "__module__", __name__)
    return _shape(inspect.type_info(type_), module, getattr(type_, "labels", {}))


def as_data(value: Any) -> Any:
    """A value as a file spells it, without the fields that are at their defaults."""
    if isinstance(value, Struct):
        config, fields = value.__struct_config__, shape_of(type(value)).fields
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        if isinstance(value, Bilingual):
            return {"ja": value.ja, "en": value.en}
        held = zip(fields.items(), msgspec.structs.astuple(value), strict=True)
        return tag | {name: as_data(own) for (name, field), own in held if own != field.default}
    if isinstance(value, Mapping):
        return {str(as_data(key)): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    return value.value if isinstance(value, Enum) else value


def _shape(info: inspect.Type, module: str, labels: Mapping[Any, Words]) -> Shape:
    def inner(part: inspect.Type) -> Shape:
        return _shape(part, module, labels)

    def label(value: object) -> Words:
        spelled = str(value).replace("_", " ")
        return labels.get(value) or Phrase(module, spelled[:1].upper() + spelled[1:], {})

    match info:
        case inspect.Metadata():
            return _annotated(inner(info.type), info, module)
        case inspect.UnionType():
            shapes = [inner(part) for part in info.types if not isinstance(part, inspect.NoneType)]
            return replace(_either(shapes, label), optional=info.includes_none)
        case inspect.StructType():
            return _struct(info, labels)
        case inspect.LiteralType():
            # msgspec sorts a literal's values; the labels have them in the players' order.
            values = [value for value in (*labels, *info.values) if value in info.values]
            return Shape(kind="choice", options={as_data(v): label(v) for v in values})
        case inspect.EnumType():
            options = {m.value: getattr(m, "label", None) or label(m.value) for m in info.cls}
            return Shape(kind="choice", options=options)
        case inspect.VarTupleType() | inspect.ListType():
            fields = {"item": inner(info.item_type)}
            return Shape(kind="list", fields=fields, low=info.min_length, high=info.max_length)
        case inspect.DictType():
            fields = {"key": inner(info.key_type), "item": inner(info.value_type)}
            return Shape(kind="table", fields=fields, low=info.min_length, high=info.max_length)
    return _scalar(info)


def _scalar(info: inspect.Type) -> Shape:
    match info:
        case inspect.StrType(min_length=low, max_length=high, pattern=pattern):
            return Shape(kind="string", low=low, high=high, pattern=pattern)
        case inspect.IntType():
            return Shape(kind="number", low=info.ge, high=info.le)
        case inspect.BoolType():
            return Shape(kind="switch")
    return Shape(kind="other")


def _struct(info: inspect.StructType, labels: Mapping[Any, Words]) -> Shape:
    fields = {}
    for field in info.fields:
        made = field.default_factory
        default = field.default if made is NODEFAULT else made()
        shape = _shape(field.type, info.cls.__module__, labels)
        fields[field.encode_name] = replace(shape, default=default)
    tag_field, closed = info.tag_field or "", info.forbid_unknown_fields
    return Shape(kind="struct", cls=info.cls, fields=fields, tag_field=tag_field, closed=closed)


def _either(shapes: list[Shape], label: Any) -> Shape:
    if len(shapes) == 1:
        return shapes[0]
    if {shape.cls for shape in shapes} == {None, Bilingual}:
        return Shape(kind="text")
    if not all(shape.tag_field for shape in shapes):
        return Shape(kind="other")
    structs: list[Any] = [shape.cls for shape in shapes]
    tags = [struct.__struct_config__.tag for struct in structs]
    return Shape(
        kind="union",
        fields=dict(zip(tags, shapes, strict=True)),
        options={tag: label(tag) for tag in tags},
        tag_field=shapes[0].tag_field,
    )


def _annotated(shape: Shape, info: inspect.Metadata, module: str) -> Shape:
    schema = info.extra_json_schema or {}
    for attribute, name in (("title", "title"), ("help", "description")):
        if name in schema:
            shape = replace(shape, **{attribute: Phrase(module, schema[name], {})})
    if not (refers := (info.extra or {}).get("refers")):
        return shape
    if part := {"list": "item", "table": "key"}.get(shape.kind):
        referring = replace(shape.fields[part], refers=refers)
        return replace(shape, fields={**shape.fields, part: referring})
    return replace(shape, refers=refers)
