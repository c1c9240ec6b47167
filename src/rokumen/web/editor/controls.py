"""Forms for any msgspec type. What was typed stays as typed until all of it can be saved.

A form is flat, as a browser sends it. A control's name is its parent's with one more step; a
control with rows holds their steps, in order, under its own name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, Final, TypeAlias

from msgspec.structs import replace

from rokumen.kernel.text import LANGUAGES, Language, Words, phrasebook
from rokumen.packs import Mistake
from rokumen.packs.convert import given_twice
from rokumen.packs.mistakes import Place
from rokumen.packs.references import fields_of
from rokumen.packs.shapes import Shape, as_data

_ = phrasebook(__name__)

Form: TypeAlias = dict[str, list[str]]

WITH_ROWS: Final = ("list", "picks", "table", "optional")


def widget_for(shape: Shape) -> str:
    """A shape's kind, or a handier way to fill it in."""
    if shape.kind in ("struct", "union") and shape.optional:
        return "optional"
    if shape.kind == "list" and (shape.item.refers or shape.item.kind == "choice"):
        return "picks"
    if shape.kind == "table" and shape.key.options and shape.item.kind in ("number", "struct"):
        return "grid"
    return shape.kind


def _row_of(shape: Shape) -> Shape:
    match widget_for(shape):
        case "optional":
            return replace(shape, optional=False)
        case "table":
            return Shape(kind="struct", fields=shape.fields)
    return shape.item


def filled_in(shape: Shape, name: str, data: Any, language: Language) -> Form:
    """The form for some data, or for the default if that is ``None``."""
    if data is None and not shape.required:
        data = as_data(shape.default)
    widget, form = widget_for(shape), {}
    if widget in WITH_ROWS:
        rows = [] if data is None else [data] if widget == "optional" else data
        if widget == "table":
            rows = [{"key": key, "item": item} for key, item in dict(rows).items()]
        form[name] = [str(step) for step in range(len(rows))]
        parts = [(step, _row_of(shape), row) for step, row in zip(form[name], rows, strict=True)]
    elif widget == "grid":
        parts = [(str(key), shape.item, (data or {}).get(str(key))) for key in shape.key.options]
    elif widget == "union":
        form[name] = [str(tag := (data or {}).get(shape.tag_field, next(iter(shape.fields))))]
        parts = [(str(t), kind, data if t == tag else None) for t, kind in shape.fields.items()]
    elif widget == "struct":
        parts = [(step, field, (data or {}).get(step)) for step, field in shape.fields.items()]
    elif widget == "text":
        texts = data if isinstance(data, dict) else {language: data or ""}
        return {f"{name}.{each}": [text] for each, text in texts.items()}
    else:
        return {name: ["" if data is None or data is False else str(data)]}
    for step, part, held in parts:
        form |= filled_in(part, f"{name}.{step}", held, language)
    return form


class Control:
    def __init__(self, shape: Shape, name: str, form: Form) -> None:
        self.shape, self.name, self.form = shape, name, form
        self.widget, self.step = widget_for(shape), name.rpartition(".")[2]
        self.typed = self.sent(name)
        self.errors: list[Words] = []
        self.parts = {
            step: Control(part, f"{name}.{step}", form) for step, part in self._part_shapes()
        }
        if self.widget == "picks":
            self.parts = {step: part for step, part in self.parts.items() if part.typed}

    @property
    def _rows(self) -> list[str]:
        steps = dict.fromkeys(self.form.get(self.name, ()))
        return [step for step in steps if re.fullmatch("[0-9]{1,8}", step)]

    def _part_shapes(self) -> Iterable[tuple[str, Shape]]:
        shape = self.shape
        if self.widget in WITH_ROWS:
            return [(step, _row_of(shape)) for step in self._rows]
        if self.widget == "grid":
            return [(str(k), replace(shape.item, title=t)) for k, t in shape.key.options.items()]
        if self.widget == "union":
            return [(str(tag), kind) for tag, kind in shape.fields.items()]
        return fields_of(shape).items() if self.widget == "struct" else ()

    def sent(self, name: str) -> str:
        return (self.form.get(name) or [""])[-1].replace("\r\n", "\n")

    def text(self, language: Language) -> str:
        return self.sent(f"{self.name}.{language}")

    @property
    def next_row(self) -> str:
        return str(max(map(int, self._rows), default=-1) + 1)

    @property
    def full(self) -> bool:
        most = 1 if self.widget == "optional" else self.shape.high
        return most is not None and len(self.parts) >= most

    def all(self) -> Iterator[Control]:
        yield self
        for part in self.parts.values():
            yield from part.all()

    @property
    def has_errors(self) -> bool:
        return any(control.errors for control in self.all())

    @property
    def is_set(self) -> bool:
        """It holds something other than its default."""
        blank = Control(self.shape, self.name, filled_in(self.shape, self.name, None, "en"))
        return bool(Reading(self).data != Reading(blank).data)

    def add_row(self, data: Any = None, language: Language = "en") -> str:
        """Add a row to the form, for the next ``Control`` made from it, and give its name."""
        step = self.next_row
        self.form[self.name] = [*self._rows, step]
        self.form |= filled_in(_row_of(self.shape), f"{self.name}.{step}", data, language)
        return f"{self.name}.{step}"

    def remove_row(self, step: str) -> None:
        self.form[self.name] = [other for other in self._rows if other != step]


class Reading:
    """A form as data, where ``None`` is blank, and the way back from a mistake to its control."""

    def __init__(self, root: Control) -> None:
        self._controls: dict[Place, Control] = {}
        self.mistakes: list[tuple[Control, Words]] = []
        """Those that the data cannot express."""
        self.data = self._read(root, ())

    def control_for(self, mistake: Mistake) -> Control:
        places = (mistake.path[:depth] for depth in range(len(mistake.path), -1, -1))
        return next(self._controls[place] for place in places if place in self._controls)

    def _read(self, control: Control, path: Place) -> Any:
        self._controls[path] = control
        parts = control.parts
        match control.widget:
            case "struct" | "grid":
                read = {step: self._read(part, (*path, step)) for step, part in parts.items()}
                blank: list[object] = [None, {}] if control.widget == "grid" else [None]
                return {step: value for step, value in read.items() if value not in blank}
            case "union":
                chosen = self._read(parts[control.typed], path) if control.typed in parts else {}
                return chosen | {control.shape.tag_field: control.typed}
            case "optional":
                return next((self._read(part, path) for part in parts.values()), None)
            case "list" | "picks":
                items = (self._read(part, (*path, n)) for n, part in enumerate(parts.values()))
                return ["" if item is None else item for item in items]
            case "table":
                return self._table(control, path)
            case "text":
                texts = {each: text for each in LANGUAGES if (text := control.text(each)).strip()}
                return texts if len(texts) > 1 else next(iter(texts.values()), None)
            case "switch":
                return bool(control.typed)
        return control.typed.strip() or None

    def _table(self, control: Control, path: Place) -> dict[str, Any]:
        table = {}
        for row in control.parts.values():
            key, item = row.parts["key"], row.parts["item"]
            typed = key.typed.strip()
            if not typed or typed in table:
                what = given_twice(typed) if typed else _("Fill this in, or remove the row.")
                self.mistakes.append((key, what))
            else:
                value = self._read(item, (*path, typed))
                table[typed] = "" if value is None else value
        return table
