"""How a pack is laid out in the editor: its parts, its entries, and what is folded away."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any, Final
from urllib.parse import urlencode

from litestar import Response
from msgspec import Struct

from rokumen.asking import questions
from rokumen.kernel.text import Words, phrasebook
from rokumen.packs import shipped, shipped_ids
from rokumen.packs.edits import IDENTITY
from rokumen.packs.mistakes import Place
from rokumen.packs.references import MEDIA, PREPARED, built_in_backdrops, prepared_tables
from rokumen.packs.shapes import Shape, shape_of
from rokumen.packs.shipped import parts_of
from rokumen.systems import system
from rokumen.web.backdrops import picture_url
from rokumen.web.editor.controls import Control
from rokumen.web.editor.desk import Desk
from rokumen.web.editor.versions import version_of
from rokumen.web.errors import not_found
from rokumen.web.render import page
from rokumen.web.site import Request

_ = phrasebook(__name__)

ABOUT: Final = "about"
RARE: Final = 0.2
"""A field is folded away if fewer of the shipped entries than this use it."""
GROUPED_FROM: Final = 13
CHECK_FIELDS: Final = frozenset({"ability", "abilities"})
"""Something prepared that has one of these is a check."""
ICONS: Final = {
    ABOUT: "quill-ink",
    "scenes": "theater-curtains",
    "handouts": "envelope",
    "tables": "rolling-dices",
    "characters": "swordman",
    "foes": "goblin-head",
    "fights": "crossed-swords",
    "npcs": "person",
    "checks": "dice-target",
    "rewards": "trophy-cup",
    "world": "world",
    "settings": "settings-knobs",
    "basics": "settings-knobs",
    "lists": "open-book",
    "effects": "magic-swirl",
    "stars": "round-star",
    "relationships": "shaking-hands",
    "requests": "talk",
    "circumstances": "scales",
    "weapons": "broadsword",
    "armour": "breastplate",
    "items": "potion-ball",
    "jobs": "graduate-cap",
    "classes": "graduate-cap",
    "skills": "skills",
    "spells": "spell-book",
    "triggers": "key",
    "attrition": "footsteps",
    "staged": "hourglass",
}


class Part(Struct, frozen=True):
    """One item of the editor's menu."""

    name: str
    shape: Shape

    @property
    def title(self) -> Words:
        return self.shape.title

    @property
    def icon(self) -> str:
        return ICONS.get(self.name, "scroll-unfurled")

    @property
    def has_entries(self) -> bool:
        """Each entry has a page. Any other part is one form."""
        return self.shape.kind == "table" and self.shape.key.kind == "string"


@cache
def parts(system_id: str) -> dict[str, Part]:
    """A pack's tables and sheets, after one part that gathers its single values."""
    fields = {name: shape for name, shape in parts_of(system_id).items() if name not in IDENTITY}
    own_page = {name for name, shape in fields.items() if shape.kind in ("table", "struct")}
    single = {name: shape for name, shape in fields.items() if name not in own_page}
    about = Shape(kind="struct", title=_("Title and basics"), fields=single)
    pages = {ABOUT: about} | {name: fields[name] for name in fields if name in own_page}
    return {name: Part(name, shape) for name, shape in pages.items()}


def structs_in(value: object) -> Iterator[Struct]:
    if isinstance(value, Struct):
        yield value
        value = [getattr(value, name) for name in value.__struct_fields__]
    if isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from structs_in(each)


@cache
def rare_fields(system_id: str) -> set[tuple[type, str]]:
    """The fields that the shipped packs, taken as typical, seldom set."""
    packs = (shipped(system_id, pack_id) for pack_id in shipped_ids(system_id))
    distinct = {repr(struct): struct for pack in packs for struct in structs_in(pack)}.values()
    seen = Counter(type(struct) for struct in distinct)
    used = Counter(
        (type(struct), name)
        for struct in distinct
        for name, field in shape_of(type(struct)).fields.items()
        if getattr(struct, name) != field.default
    )
    return {
        (cls, name)
        for cls, count in seen.items()
        for name in shape_of(cls).fields
        if count >= 4 and used[cls, name] < RARE * count and name not in ("icon", *MEDIA)
    }


class Outline:
    """What the templates ask about the pack on a desk."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.pack = desk, desk.pack
        self.system, self.parts = system(desk.pack.system), parts(desk.pack.system)
        self._prepared = prepared_tables(desk.pack)

    async def page(
        self, request: Request, name: str, status: int = 200, **more: Any
    ) -> Response[str]:
        """Drawn in a thread, so that a large pack's pages never hold up a game."""
        context = {"desk": self.desk, "outline": self, "version_of": version_of, **more}
        return await asyncio.to_thread(page, request, f"editor/{name}.html", status, **context)

    def part(self, name: str) -> Part:
        if name not in self.parts:
            raise not_found()
        return self.parts[name]

    @property
    def menu(self) -> list[tuple[Words, list[Part]]]:
        cast = ["characters", "foes", *self._prepared]
        story = list(dict.fromkeys([ABOUT, "scenes", "handouts", *cast, "tables"]))
        return [
            (_("Story"), [self.parts[name] for name in story]),
            (_("World and rules"), [p for name, p in self.parts.items() if name not in story]),
        ]

    def entries(self, part: Part) -> Mapping[str, Any]:
        found: Mapping[str, Any] = getattr(self.pack, part.name)
        return found

    def grouping(self, part: Part) -> str:
        """The field that a long table is grouped by: the entry that each one belongs to."""
        fields = part.shape.item.fields.items()
        owners = (name for name, field in fields if field.required and field.refers)
        return next(owners, "") if len(self.entries(part)) >= GROUPED_FROM else ""

    def groups(self, part: Part) -> list[tuple[str, Words, dict[str, Any]]]:
        if not (field := self.grouping(part)):
            return [("", "", dict(self.entries(part)))]
        owners = self.options(part.shape.item.fields[field])
        grouped: dict[str, dict[str, Any]] = {owner: {} for owner in owners}
        for key, entry in self.entries(part).items():
            grouped.setdefault(getattr(entry, field), {})[key] = entry
        return [(owner, owners.get(owner, owner), held) for owner, held in grouped.items()]

    def facts(self, part: Part, entry: Any) -> list[tuple[Words, Any]]:
        """A few numbers and choices to know an entry by."""
        if part.name == "fights":
            foes = self.options(part.shape.item.fields["foes"].key)
            return [(foes.get(key, key), f"×{count}") for key, count in entry.foes.items()]
        held = ((field, getattr(entry, name)) for name, field in part.shape.item.fields.items())
        return [
            (field.title, field.options.get(value, value))
            for field, value in held
            if field.kind in ("number", "choice") and value != field.default
        ][:3]

    @staticmethod
    def blurb(entry: Any) -> Words:
        return next(filter(None, (getattr(entry, f, "") for f in ("text", "profile", "notes"))), "")

    def options(self, shape: Shape) -> dict[str, Words]:
        """What a choice or a reference may be."""
        if shape.refers == PREPARED:
            return dict(self.pack.prepared())
        if shape.refers:
            entries = getattr(self.pack, shape.refers).items()
            return {key: getattr(entry, "name", key) for key, entry in entries}
        return {str(value): label for value, label in shape.options.items()}

    def media(self, use: str) -> list[str]:
        """What a backdrop, an image or music may be."""
        own = [name for name in self._files if name.endswith(".webp") != (use == "music")]
        return own + (built_in_backdrops() if use == "backdrop" else [])

    @cached_property
    def _files(self) -> list[str]:
        paths = sorted(self.desk.media.files(), key=lambda path: path.stat().st_mtime)
        return [path.name for path in paths]

    def picture(self, name: str) -> str:
        return picture_url(self.desk.home, name)

    def unfolded(self, control: Control) -> tuple[list[Control], list[Control]]:
        """A struct's everyday fields, and its rare ones if they are worth folding."""
        rare, fields = rare_fields(self.pack.system), list(control.parts.values())
        fields.sort(key=lambda field: (field.step != "name", field.step != "icon"))
        folded = [field for field in fields if (control.shape.cls, field.step) in rare]
        if len(folded) < 2 or len(fields) < 7:
            return fields, []
        return [field for field in fields if field not in folded], folded

    def find(self, path: Place) -> tuple[list[Words], str]:
        """What to call a place in the pack, and where it is edited."""
        name = str(path[0]) if path else ABOUT
        if not (part := self.parts.get(name)) or name == ABOUT:
            about = self.parts[ABOUT]
            field = about.shape.fields.get(name) if path else None
            return [(field or about).title], self.desk.url("parts", ABOUT)
        if part.has_entries and path[1:] and (entry := self.entries(part).get(str(path[1]))):
            return [part.title, entry.name], self.desk.url("parts", name, "entry", key=path[1])
        return [part.title, *map(str, path[1:2])], self.desk.url("parts", name)

    def trial(self, part: Part, key: str) -> tuple[Words, str] | None:
        """Where to try an entry out: a fight in the simulator, a check on the odds page."""
        if part.name == "fights":
            return _("Simulate"), self.desk.simulation(key)
        if part.name not in self._prepared or CHECK_FIELDS.isdisjoint(part.shape.item.fields):
            return None
        entry, question = self.entries(part)[key], questions(self.pack.system)[self.pack.system]
        known = {name: getattr(entry, name, None) for name in question.example}
        asked = {**question.example, **{n: str(v) for n, v in known.items() if type(v) is int}}
        return _("Odds"), f"/odds/{self.pack.system}?{urlencode(asked)}"
