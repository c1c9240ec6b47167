"""A room as one zip archive: its setup, pack, history, log and media, and no credentials."""

import asyncio
import re
import sqlite3
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Annotated, Final, TypeAlias

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Text, phrasebook
from rokumen.media import MB, not_saved
from rokumen.packs.archive import MAX_ARCHIVE_BYTES, MAX_ENTRIES
from rokumen.table import log, saved
from rokumen.table.records import GM_SEAT, Entry, Revision, Setup
from rokumen.table.room import Room

_ = phrasebook(__name__)

ROOM_FORMAT: Final = 1
ROOM_FILE: Final = "room.json"
PACK_FILE: Final = "pack.json"
PART_BYTES: Final = 2 * MB
"""The history and the log are cut into parts of about this size, to be read one at a time."""

Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**31)]

_SECRET_LINK: Final = re.compile(rb"(/r/\w+/(?:enter#|join/)|/host#)[\w%.~-]+")


class Manifest(Struct, frozen=True, kw_only=True):
    format: int
    system: str
    credit: Text
    now: Annotated[float, Meta(ge=0, le=2**40)]
    """The room's own clock."""
    revisions: Count
    entries: Count
    setup: Setup


class Logged(Struct, frozen=True, omit_defaults=True):
    entry: Entry
    struck_by: Count | None = None


def without_credentials(setup: Setup) -> Setup:
    members = {seat: replace(member, token_digests=()) for seat, member in setup.members.items()}
    return replace(setup, invite="", members=members, claims=(), clock_offset=0.0)


async def export_room(room: Room, file: IO[bytes]) -> None:
    """Write the room as it is at one instant, while play goes on."""
    try:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            await room.store.scan(_write_records, room, archive)
            await asyncio.to_thread(_write_media, room, archive)
    except OSError as error:
        raise not_saved(error) from error


def _write_records(db: sqlite3.Connection, room: Room, archive: zipfile.ZipFile) -> None:
    kept = saved.get_room(db, room.id)

    def write(name: str, content: bytes) -> None:
        """People paste invites and personal links into chat and notes."""
        content = _SECRET_LINK.sub(rb"\1", content).replace(kept.setup.invite.encode(), b"")
        archive.writestr(name, content)
        _check_size(archive)

    history = (
        _without_whisper(saved.get_revision(db, room.id, number, room.system.state_type))
        for number in range(kept.head.number + 1)
    )
    manifest = Manifest(
        format=ROOM_FORMAT,
        system=kept.system,
        credit=room.system.credit,
        now=room.now(),
        revisions=_write_parts(write, "history", history),
        entries=_write_parts(write, "log", _log(db, room.id)),
        setup=without_credentials(kept.setup),
    )
    write(ROOM_FILE, msgspec.json.format(msgspec.json.encode(manifest)))
    write(PACK_FILE, msgspec.json.encode(kept.pack))


def _write_parts(
    write: Callable[[str, bytes], None], folder: str, records: Iterable[Struct]
) -> int:
    """Write records as JSON Lines, and count them. A part is named after the count so far."""
    part, count = bytearray(), 0
    for count, record in enumerate(records, 1):
        part += msgspec.json.encode(record) + b"\n"
        if len(part) >= PART_BYTES:
            write(f"{folder}/{count:010}.jsonl", bytes(part))
            part.clear()
    if part:
        write(f"{folder}/{count:010}.jsonl", bytes(part))
    return count


def _log(db: sqlite3.Connection, room: str) -> Iterator[Logged]:
    """The archive is the GM's, so it holds no whisper between players."""
    query = "SELECT body, struck_by FROM entries WHERE room = ? ORDER BY number"
    for body, struck_by in db.execute(query, (room,)):
        entry = log.decode(body)
        if GM_SEAT in entry.readers or not entry.line.private:
            yield Logged(entry, struck_by)


def _without_whisper(revision: Revision) -> Revision:
    """A whisper that changes a counter is also that revision's command."""
    match revision.command:
        case {"type": "say", "to": [_first, *_rest]}:
            return replace(revision, command=None)
    return revision


def _write_media(room: Room, archive: zipfile.ZipFile) -> None:
    for path in room.media.files():
        archive.write(path, f"media/{path.name}", zipfile.ZIP_STORED)
    _check_size(archive)


def _check_size(archive: zipfile.ZipFile) -> None:
    """Never hand out a file that could not be imported."""
    entries = archive.infolist()
    if len(entries) > MAX_ENTRIES or sum(entry.file_size for entry in entries) > MAX_ARCHIVE_BYTES:
        reason = _(
            "This room is past an archive's limit of {size} MB and {n} entries."
            " Copy the data folder instead.",
            size=MAX_ARCHIVE_BYTES // MB,
            n=MAX_ENTRIES,
        )
        raise Refusal("too_large", reason)
