"""One open form: reshaping it, saving it, and putting each mistake beside its field."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Final

from litestar import Response

from rokumen.kernel.pack import Pack, RandomTable
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Language, phrasebook
from rokumen.notation import half_width
from rokumen.notation.tables import table_numbers
from rokumen.packs import Mistake, Mistakes, edits
from rokumen.packs.mistakes import Place
from rokumen.packs.shapes import Shape
from rokumen.web.editor.controls import WITH_ROWS, Control, Form, Reading
from rokumen.web.editor.desk import Desk
from rokumen.web.editor.outline import ABOUT, Outline, Part
from rokumen.web.editor.versions import is_outdated
from rokumen.web.site import Request

_ = phrasebook(__name__)

ROOT: Final = "v"
KEY: Final = Shape(
    kind="string",
    title=_("Key"),
    help=_("Its name in the pack's file. Whatever refers to it follows a change."),
    default="",
)
MAX_OFFERED_ROWS: Final = 400


class Editing:
    """A form for a part or, with a ``key``, for one of its entries. A new entry's key is ``""``."""

    def __init__(self, outline: Outline, part: Part, key: str | None, form: Form) -> None:
        self.outline, self.part, self.key, self.form = outline, part, key, form
        self.root = Control(part.shape if key is None else part.shape.item, ROOT, form)
        self.key_control = Control(KEY, "key", form)
        self.elsewhere: list[Mistake] = []
        """Mistakes that saving would cause in other parts of the pack."""
        self.refusal: Refusal | None = None
        self.outdated = False
        """Saving was refused, because it would undo a change made since the form was opened."""
        self.focus = ""

    @property
    def stored(self) -> object:
        """What saving would replace."""
        pack = self.outline.pack
        if self.part.name == ABOUT:
            return [getattr(pack, name) for name in self.root.parts]
        whole = getattr(pack, self.part.name)
        return whole if self.key is None else whole.get(self.key)

    @property
    def has_errors(self) -> bool:
        return self.root.has_errors or self.key_control.has_errors

    def reshaped(self, language: Language) -> "Editing":
        """Carry out the button that was pressed: add or remove a row."""
        controls = {c.name: c for c in self.root.all() if c.widget in WITH_ROWS}
        focus, _dot, step = self.root.sent("remove").rpartition(".")
        if table := controls.get(focus):
            table.remove_row(step)
        if table := controls.get(self.root.sent("add")):
            focus = table.add_row(_new_row(table), language)
        if self.root.shape.cls is RandomTable and self.root.sent("changed") == f"{ROOT}.dice":
            _offer_rows(self.root, language)
        again = Editing(self.outline, self.part, self.key, self.form)
        again.focus = focus
        return again

    async def save(self, *, anyway: bool) -> str | None:
        """Give the saved entry's key, or ``None`` with the mistakes noted on the controls."""
        if is_outdated(self.form.get("was", [None])[-1], self.stored):
            self.outdated = True
            return None
        desk, reading = self.outline.desk, Reading(self.root)
        for control, what in reading.mistakes:
            control.errors.append(what)
        key = self._chosen_key(reading.data)
        try:
            pack = await asyncio.to_thread(self._edited, reading.data, key)
        except Mistakes as wrong:
            self.root.errors += [other.what for other in self.note(wrong.mistakes, key, reading)]
            return None
        others = self.note(await desk.mistakes(pack), key, reading)
        self.elsewhere = await new_among(others, desk)
        if self.has_errors or (self.elsewhere and (desk.room or not anyway)):
            return None
        try:
            await desk.save(pack)
        except Refusal as refusal:
            self.refusal = refusal
            return None
        return key

    def note(self, mistakes: Iterable[Mistake], key: str, reading: Reading) -> list[Mistake]:
        """Put mistakes beside their controls, and give back those that are not on this form."""
        place, others = self._place(key), []
        for mistake in mistakes:
            inner = mistake.path[len(place) :]
            if mistake.path[: len(place)] == place and (place or {*inner[:1]} & {*self.root.parts}):
                reading.control_for(Mistake(inner, "")).errors.append(mistake.what)
            else:
                others.append(mistake)
        return others

    def _place(self, key: str) -> Place:
        if self.part.name == ABOUT:
            return ()
        return (self.part.name,) if self.key is None else (self.part.name, key)

    def _chosen_key(self, data: dict[str, Any]) -> str:
        if self.key is None:
            return ""
        pack, typed = self.outline.pack, self.key_control.typed.strip()
        if typed != self.key and typed in self.outline.entries(self.part):
            self.key_control.errors.append(_("Another entry has this key."))
            typed = ""
        name = data.get("name", "")
        name = name["en"] if isinstance(name, dict) else name
        return typed or self.key or edits.free_key(pack, self.part.name, name)

    def _edited(self, data: dict[str, Any], key: str) -> Pack:
        pack: Pack = self.outline.pack
        if self.part.name == ABOUT:
            return edits.rewritten(pack, {(name,): data.get(name) for name in self.root.parts})
        if self.key and self.key != key:
            pack = edits.renamed(pack, self.part.name, self.key, key)
        return edits.rewritten(pack, {self._place(key): data})

    async def page(
        self, request: Request, status: int = 200, *, saved: bool = False
    ) -> Response[str]:
        return await self.outline.page(
            request, "form", status, part=self.part, editing=self, saved=saved
        )


async def new_among(mistakes: list[Mistake], desk: Desk) -> list[Mistake]:
    """Mistakes that were there already do not stand in the way of other changes."""
    old = {(m.path, str(m.what)) for m in await desk.mistakes(desk.pack)} if mistakes else set()
    return [mistake for mistake in mistakes if (mistake.path, str(mistake.what)) not in old]


def _new_row(table: Control) -> Any:
    """A row starts with what is most likely wanted: the next number, and a count of one."""
    if table.widget != "table":
        return None
    shape, keys = table.shape, [half_width(row.parts["key"].typed) for row in table.parts.values()]
    numbers = [int(key) for key in keys if key.isdecimal() and len(key) < 9]
    key = None if shape.key.options or shape.key.refers else max(numbers, default=0) + 1
    return {"key": key, "item": 1 if shape.item.kind == "number" else None}


def _offer_rows(table: Control, language: Language) -> None:
    """A row for each result of a random table's dice. Rows with text in them always stay."""
    rows = table.parts["rows"]
    with suppress(Refusal):
        if len(numbers := table_numbers(table.parts["dice"].typed)) > MAX_OFFERED_ROWS:
            return
        written = {
            step: half_width(row.parts["key"].typed).strip()
            for step, row in rows.parts.items()
            if Reading(row.parts["item"]).data
        }
        rows.form[rows.name] = list(written)
        for number in numbers:
            if str(number) not in written.values():
                step = rows.add_row({"key": number}, language).rpartition(".")[2]
                written[step] = str(number)
        rows.form[rows.name].sort(key=lambda step: written[step].zfill(9))
