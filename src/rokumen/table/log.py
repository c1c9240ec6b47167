"""The log in the database, and each seat's numbering of it.

A seat's ``seq`` counts only what it may see: the public entries so far, plus the private ones
delivered to it. Both counts are stored, so any page is found without reading what precedes it.
"""

import sqlite3
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import islice
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rokumen.i18n import in_both
from rokumen.kernel.text import phrasebook
from rokumen.table.records import Entry, Line, SeatId

_ = phrasebook(__name__)

PAGE: Final = 100


class Filed(Struct, frozen=True):
    """An entry and its place in the log."""

    number: int
    public_number: int
    entry: Entry
    struck: bool = False


def lines_for(
    db: sqlite3.Connection, room: str, seat: SeatId, entries: Iterable[Filed]
) -> Iterator[Line]:
    """What a seat reads of some entries. A run of them takes one query."""
    delivered, following = 0, None
    for filed in entries:
        if filed.number != following:
            delivered = _delivered(db, room, seat, filed.number - 1)
        following, private = filed.number + 1, filed.entry.line.private
        if not private or seat in filed.entry.readers:
            delivered += private
            yield _as_read(filed.entry, seat, filed.public_number + delivered, filed.struck)


def append(db: sqlite3.Connection, room: str, entries: Iterable[Entry]) -> list[Filed]:
    number, public_number = _end(db, room)
    filed = []
    for entry in entries:
        private = entry.line.private
        number, public_number = number + 1, public_number + (not private)
        body = msgspec.json.encode(entry).decode()
        db.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, NULL, ?)",
            (room, number, public_number, private, entry.revision, entry.provisional, body),
        )
        for seat in entry.readers if private else ():
            delivered = _delivered(db, room, seat, number) + 1
            db.execute(
                "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?)",
                (room, seat, public_number + delivered, delivered, number),
            )
        filed.append(Filed(number, public_number, entry))
    return filed


def strike_provisional(db: sqlite3.Connection, room: str, revision: int, by: int) -> list[Filed]:
    """Strike out what followed from a roll that has been amended."""
    return _strike(db, room, by, "revision = ? AND provisional AND struck_by IS NULL", revision)


def strike_since(
    db: sqlite3.Connection, room: str, revision: int, last_roll: int, by: int
) -> list[Filed]:
    """Strike out all that has been undone, and restore what an undone amendment had struck."""
    return [
        *_strike(db, room, None, "revision = ? AND struck_by > ?", last_roll, revision),
        *_strike(db, room, by, "revision > ? AND struck_by IS NULL", revision),
    ]


def last_seq(db: sqlite3.Connection, room: str, seat: SeatId) -> int:
    number, public_number = _end(db, room)
    return public_number + _delivered(db, room, seat, number)


def lines(db: sqlite3.Connection, room: str, seat: SeatId, after: int = 0) -> Iterator[Line]:
    """Everything that a seat may read after ``seq``, in order."""
    (delivered,) = db.execute(
        "SELECT private_number FROM deliveries WHERE room = ? AND seat = ? AND seq <= ?"
        " ORDER BY seq DESC LIMIT 1",
        (room, seat, after),
    ).fetchone() or (0,)
    public = db.execute(
        "SELECT number, struck_by, body FROM entries INDEXED BY public_entries"
        " WHERE room = ? AND public_number > ? AND NOT private ORDER BY public_number",
        (room, after - delivered),
    )
    private = db.execute(
        "SELECT number, struck_by, body FROM deliveries d"
        " CROSS JOIN entries e ON e.room = d.room AND e.number = d.entry"
        " WHERE d.room = ? AND seat = ? AND seq > ? ORDER BY seq",
        (room, seat, after),
    )
    for seq, (_number, struck_by, body) in enumerate(merge(public, private), after + 1):
        yield _as_read(decode(body), seat, seq, struck_by is not None)


def page(
    db: sqlite3.Connection, room: str, seat: SeatId, after: int, size: int = PAGE
) -> list[Line]:
    return list(islice(lines(db, room, seat, after), size))


def page_before(
    db: sqlite3.Connection, room: str, seat: SeatId, before: int | None = None
) -> list[Line]:
    """The page that ends just before a ``seq``, or the latest one."""
    last = last_seq(db, room, seat) if before is None else before - 1
    return page(db, room, seat, max(0, last - PAGE), max(0, min(last, PAGE)))


def search(db: sqlite3.Connection, room: str, seat: SeatId, wanted: str) -> list[Line]:
    """The latest lines that hold some text, in either language, ignoring case and width."""
    needle = folded(wanted)
    found = (
        line
        for line in lines(db, room, seat)
        if any(
            needle in folded(text if isinstance(text, str) else f"{text.ja}\n{text.en}")
            for text in (line.text, line.speaker, line.result)
        )
    )
    return list(deque(found, PAGE))


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def decode(body: str) -> Entry:
    """One damaged line must not close the room."""
    try:
        return msgspec.json.decode(body, type=Entry)
    except msgspec.DecodeError:
        return Entry(Line(kind="table", text=in_both(_("This line of the log is damaged."))))


def _as_read(entry: Entry, seat: SeatId, seq: int, struck: bool) -> Line:
    text = entry.secret if entry.secret and seat in entry.readers else entry.line.text
    return replace(entry.line, text=text, seq=seq, struck=struck)


def _end(db: sqlite3.Connection, room: str) -> tuple[int, int]:
    query = "SELECT number, public_number FROM entries WHERE room = ? ORDER BY number DESC LIMIT 1"
    return db.execute(query, (room,)).fetchone() or (0, 0)


def _delivered(db: sqlite3.Connection, room: str, seat: SeatId, up_to_entry: int) -> int:
    row = db.execute(
        "SELECT private_number FROM deliveries INDEXED BY deliveries_by_entry"
        " WHERE room = ? AND seat = ? AND entry <= ? ORDER BY entry DESC LIMIT 1",
        (room, seat, up_to_entry),
    ).fetchone()
    return int(row[0]) if row else 0


def _strike(
    db: sqlite3.Connection, room: str, by: int | None, which: str, *values: int
) -> list[Filed]:
    rows = db.execute(
        f"UPDATE entries INDEXED BY entries_by_revision SET struck_by = ?"
        f" WHERE room = ? AND {which} RETURNING number, public_number, body",
        (by, room, *values),
    )
    return [Filed(n, public, decode(body), by is not None) for n, public, body in rows]
