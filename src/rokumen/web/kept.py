"""Drawings, kept by the data that they were drawn from.

Most of a table looks the same to several seats, and as it did a moment ago. Since the key is the
data itself, no seat can be given another's drawing.
"""

from collections import OrderedDict
from collections.abc import Callable
from fractions import Fraction
from sys import getsizeof
from typing import Final

import msgspec
from jinja2.runtime import Macro

from rokumen.kernel.text import Phrase

MAX_BYTES: Final = 48 * 2**20


def _as_data(value: object) -> object:
    if type(value) is Phrase:
        return value.module, value.template, value.values
    if type(value) is Fraction:
        return str(value)
    if type(value) is Macro:
        return id(value)  # Templates are loaded once, for good.
    raise TypeError(f"A macro that is kept takes plain data, not {value!r}.")


fingerprint: Final = msgspec.msgpack.Encoder(enc_hook=_as_data).encode


class Drawings:
    """When full, it forgets those unused for longest."""

    def __init__(self, room: int) -> None:
        self.room = room
        """In bytes."""
        self._kept = OrderedDict[tuple[object, bytes], str]()

    def draw(self, macro: Callable[..., str], *data: object) -> str:
        """Call a macro, unless it has drawn the same data before."""
        key = (macro, fingerprint(data))
        if (drawing := self._kept.get(key)) is not None:
            self._kept.move_to_end(key)
            return drawing
        drawing = self._kept[key] = macro(*data)
        self.room -= _size(key, drawing)
        while self.room < 0:
            self.room += _size(*self._kept.popitem(last=False))
        return drawing


def _size(key: tuple[object, bytes], drawing: str) -> int:
    return len(key[1]) + getsizeof(drawing)


kept: Final = Drawings(MAX_BYTES).draw
