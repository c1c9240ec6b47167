"""Rooms in the database, apart from their logs."""

import sqlite3
import zlib
from functools import cache, lru_cache
from typing import Any, cast

import msgspec
from msgspec import Struct

from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.state import State
from rokumen.kernel.text import phrasebook
from rokumen.systems import SYSTEMS, system
from rokumen.table.records import Revision, SeatId, Setup
from rokumen.table.store import damaged

_ = phrasebook(__name__)


class SavedRoom(Struct, frozen=True):
    id: str
    system: str
    setup: Setup
    pack: Pack
    head: Revision


def no_such_room() -> Refusal:
    return Refusal("no_such_room", _("There is no such room."))


def add_room(db: sqlite3.Connection, room: SavedRoom) -> None:
    setup = msgspec.json.encode(room.setup)
    db.execute("INSERT INTO rooms VALUES (?, ?, ?)", (room.id, room.system, setup))
    put_pack(db, room.id, room.pack)
    add_revision(db, room.id, room.head)


def get_room(db: sqlite3.Connection, room: str) -> SavedRoom:
    row = db.execute(
        "SELECT system, setup, body, (SELECT max(number) FROM revisions WHERE room = id)"
        " FROM rooms LEFT JOIN packs ON room = id WHERE id = ?",
        (room,),
    ).fetchone()
    if not row:
        raise no_such_room()
    system_id, setup, pack, head = row
    if system_id not in SYSTEMS:
        raise damaged(_("its system, “{id}”, is unknown.", id=system_id))
    return SavedRoom(
        room,
        system_id,
        msgspec.json.decode(setup, type=Setup),
        _pack(system_id, pack or b""),
        get_revision(db, room, head, system(system_id).state_type),
    )


def list_rooms(db: sqlite3.Connection) -> list[tuple[str, str, Setup | None]]:
    """Each room's id, system and setup, newest first. One that cannot be read has no setup.

    A room that is still being imported has no system yet, and is left out.
    """

    def readable(system_id: str, setup: bytes) -> Setup | None:
        try:
            return msgspec.json.decode(setup, type=Setup) if system_id in SYSTEMS else None
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    rows = db.execute("SELECT id, system, setup FROM rooms WHERE system != '' ORDER BY rowid DESC")
    return [(id_, system_id, readable(system_id, setup)) for id_, system_id, setup in rows]


def delete_room(db: sqlite3.Connection, room: str) -> None:
    if not db.execute("DELETE FROM rooms WHERE id = ?", (room,)).rowcount:
        raise no_such_room()


def put_setup(db: sqlite3.Connection, room: str, setup: Setup) -> None:
    db.execute("UPDATE rooms SET setup = ? WHERE id = ?", (msgspec.json.encode(setup), room))


def put_pack(db: sqlite3.Connection, room: str, pack: Pack) -> None:
    db.execute("REPLACE INTO packs VALUES (?, ?)", (room, _squeezed(pack, type(pack))))


def add_revision(db: sqlite3.Connection, room: str, revision: Revision) -> None:
    state_type: type[State] = type(revision.state)
    row = (room, revision.number, _squeezed(revision, revision_of(state_type)))
    db.execute("INSERT INTO revisions VALUES (?, ?, ?)", row)


def get_revision(
    db: sqlite3.Connection, room: str, number: int, state_type: type[State]
) -> Revision:
    query = "SELECT body FROM revisions WHERE room = ? AND number = ?"
    if not (row := db.execute(query, (room, number)).fetchone()):
        raise damaged(_("a part of its history is missing."))
    return msgspec.json.decode(zlib.decompress(row[0]), type=revision_of(state_type))


def get_receipt(db: sqlite3.Connection, room: str, seat: SeatId, key: str) -> int | None:
    """The checksum of the command that a seat already sent under a key."""
    query = "SELECT command FROM receipts WHERE room = ? AND seat = ? AND key = ?"
    row = db.execute(query, (room, seat, key)).fetchone()
    return int(row[0]) if row else None


def add_receipt(db: sqlite3.Connection, room: str, seat: SeatId, key: str, command: int) -> None:
    db.execute("INSERT INTO receipts VALUES (?, ?, ?, ?)", (room, seat, key, command))


def get_bookmark(db: sqlite3.Connection, room: str, seat: SeatId) -> int | None:
    """How far a seat had read when it last left."""
    query = "SELECT seq FROM bookmarks WHERE room = ? AND seat = ?"
    row = db.execute(query, (room, seat)).fetchone()
    return int(row[0]) if row else None


def put_bookmark(db: sqlite3.Connection, room: str, seat: SeatId, seq: int) -> None:
    query = "REPLACE INTO bookmarks SELECT id, ?, ? FROM rooms WHERE id = ?"
    db.execute(query, (seat, seq, room))


def _squeezed(value: Struct, kind: type[Struct]) -> bytes:
    """Structs are checked only when read. One out of bounds would play on, then never reopen."""
    body = msgspec.json.encode(value)
    try:
        msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError as error:
        raise AssertionError("This could not be opened again, so it was not saved.") from error
    return zlib.compress(body, 1)


@lru_cache(64)
def _pack(system_id: str, body: bytes) -> Pack:
    """Rooms with the same pack share one copy in memory."""
    return msgspec.json.decode(zlib.decompress(body), type=system(system_id).pack_type)


@cache
def revision_of(state_type: type[State]) -> type[Revision]:
    fields: Any = [("state", state_type)]
    typed = msgspec.defstruct("Revision", fields, bases=(Revision,), kw_only=True)
    return cast(type[Revision], typed)
