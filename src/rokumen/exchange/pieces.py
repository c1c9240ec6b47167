"""Plain tokens, to and from other tools' characters."""

from collections.abc import Iterable

import msgspec

from rokumen.exchange.foreign import NOTES, Foreign, Slot, lines_of, role
from rokumen.i18n import say
from rokumen.kernel.text import Language
from rokumen.table.commands.base import MAX_NAME, MAX_TEXT
from rokumen.table.records import Counter, Piece


def as_piece(name: str, slots: Iterable[Slot]) -> tuple[Piece, list[Slot]]:
    """A token with the counters and short values that fit on one, and the slots left over."""
    counters: list[Counter] = []
    params: dict[str, str] = {}
    room, rest = MAX_TEXT - len(msgspec.json.encode(Piece(name))), []
    for slot in sorted((slot for slot in slots if slot.value), key=lambda slot: not slot.counter):
        value, maximum = slot.amount
        counter = Counter(slot.label, value or 0, maximum)
        size = len(msgspec.json.encode([counter, slot.value]))
        short = all(0 < len(t) <= MAX_NAME and "\n" not in t for t in (slot.label, slot.value))
        if size > room or not short or slot.label in params or role(slot):
            rest.append(slot)
            continue
        room -= size
        if slot.counter and value is not None:
            counters.append(counter)
        else:
            params[slot.label] = slot.value
    return Piece(name, tuple(counters), params), rest


def piece_as_foreign(piece: Piece, language: Language, palette: str, notes: str) -> Foreign:
    slots = (
        *(Slot(c.label, str(c.value), True, str(c.maximum or "")) for c in piece.counters),
        *(Slot(label, value) for label, value in piece.params.items()),
        *([Slot(say(NOTES, language), notes)] if notes else ()),
    )
    return Foreign(piece.name, slots, "", lines_of(palette))
