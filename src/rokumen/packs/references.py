"""Where one part of a pack names another: an entry's key, or a picture or music."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, Final, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rokumen.i18n import ROOT
from rokumen.kernel.pack import Handout, Pack, Scene
from rokumen.packs.mistakes import Place
from rokumen.packs.shapes import Shape, shape_of

P = TypeVar("P", bound=Pack)

PREPARED: Final = "prepared"
MEDIA: Final = ("backdrop", "image", "music")
_KERNEL_FIELDS: Final[dict[type, tuple[str, ...]]] = {
    Scene: (PREPARED, "backdrop", "music"),
    Handout: ("image",),
}


class Reference(Struct, frozen=True):
    path: Place
    to: str
    """A table's name, ``PREPARED``, or one of ``MEDIA``."""
    key: str


@cache
def built_in_backdrops() -> list[str]:
    return sorted(path.stem for path in (ROOT / "web/static/backdrops").glob("*.svg"))


def fields_of(struct: Shape) -> Mapping[str, Shape]:
    """A struct's fields, where those of scenes and handouts also say what they refer to."""
    fields = dict(struct.fields)
    for owner, names in _KERNEL_FIELDS.items():
        for name in names if struct.cls and issubclass(struct.cls, owner) else ():
            if (field := fields[name]).kind == "list":
                fields[name] = replace(field, fields={"item": replace(field.item, refers=name)})
            else:
                fields[name] = replace(field, refers=name)
    return fields


def references(pack: Pack) -> list[Reference]:
    found: list[Reference] = []

    def note(reference: Reference) -> str:
        found.append(reference)
        return reference.key

    redirect(pack, note)
    return found


def media_in(pack: Pack) -> Iterator[Reference]:
    """Each use of a picture or music file."""
    return (reference for reference in references(pack) if is_file(reference))


def files_in(pack: Pack) -> set[str]:
    return {reference.key for reference in media_in(pack)}


def is_file(reference: Reference) -> bool:
    built_in = reference.to == "backdrop" and reference.key in built_in_backdrops()
    return reference.to in MEDIA and not built_in


def prepared_tables(pack: Pack) -> list[str]:
    """The tables whose entries a scene can list as prepared, found by offering each one."""
    tables = (name for name, part in shape_of(type(pack)).fields.items() if part.kind == "table")
    probe = {"": Handout(name="")}
    return [name for name in tables if "" in replace(pack, **{name: probe}).prepared()]


def redirect(pack: P, to: Callable[[Reference], str | None]) -> P:
    """Replace every reference. ``None`` drops it, unless its field is required."""

    def walk(shape: Shape, value: Any, path: Place) -> Any:
        if value is None or value == shape.default:
            return value
        if shape.refers:
            return to(Reference(path, shape.refers, value))
        match shape.kind:
            case "struct" | "union":
                return _struct(value, path, walk)
            case "list":
                items = (walk(shape.item, item, (*path, n)) for n, item in enumerate(value))
                return tuple(item for item in items if item is not None)
            case "table":
                rows = (
                    (walk(shape.key, key, at), walk(shape.item, item, at))
                    for key, item in value.items()
                    for at in [(*path, str(key))]
                )
                return {key: item for key, item in rows if key is not None and item is not None}
        return value

    redirected: P = walk(shape_of(type(pack)), pack, ())
    return redirected


def _struct(value: Any, path: Place, walk: Callable[[Shape, Any, Place], Any]) -> Any:
    changes = {}
    for name, field in _referring_fields(value.__class__).items():
        if (new := walk(field, getattr(value, name), (*path, name))) is not None:
            changes[name] = new
        elif not field.required and getattr(value, name) is not None:
            changes[name] = field.default
    return replace(value, **changes)


@cache
def _referring_fields(struct: type) -> dict[str, Shape]:
    fields = fields_of(shape_of(struct)).items()
    return {name: field for name, field in fields if field.refers or field.fields}
