"""Opening a room archive as a new room.

The whole room is first built and checked in a scratch database. Its rows are then copied over in
short transactions, between which other rooms commit. Until the last of them the room has no system,
so nobody can open it.
"""

import asyncio
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Final, TypeVar
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rokumen.exchange.room_export import (
    PACK_FILE,
    ROOM_FILE,
    ROOM_FORMAT,
    Logged,
    Manifest,
    without_credentials,
)
from rokumen.kernel.pack import PACK_FORMAT, Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.media import MAX_AUDIO_BYTES, MAX_IMAGE_BYTES, MB, Media, not_saved
from rokumen.packs import Archive, Mistakes, mistakes_in
from rokumen.packs.references import is_file, redirect
from rokumen.systems import system
from rokumen.table import door, log, saved
from rokumen.table.commands.base import tidy_name
from rokumen.table.commands.history import check_fit
from rokumen.table.draft import Draft
from rokumen.table.migrations import migrate
from rokumen.table.records import GM_SEAT, Revision, Role, Setup, new_secret
from rokumen.table.room import Room
from rokumen.table.rooms import Rooms

_ = phrasebook(__name__)

T = TypeVar("T")

MAX_PART_BYTES: Final = 16 * MB
ROWS_AT_ONCE: Final = 500
TABLES: Final = ("packs", "revisions", "entries", "deliveries")
LAST_DATE: Final = 2**34

_one_at_a_time: Final[WeakKeyDictionary[Rooms, asyncio.Lock]] = WeakKeyDictionary()


class _Format(Struct):
    format: int


async def import_room(rooms: Rooms, file: IO[bytes]) -> tuple[Room, str]:
    """A new room and its GM's token. Players ask for their old seats through its new invite."""
    async with _one_at_a_time.setdefault(rooms, asyncio.Lock()):
        await _sweep(rooms)
        try:
            room_id = await _move_in(rooms, file)
        except BaseException:
            with suppress(Refusal):
                await _sweep(rooms)
            raise

    async def welcome(draft: Draft) -> None:
        told = _("This room was imported. Send the new invite: players ask for their old seats.")
        draft.announce(told, (GM_SEAT,))

    room = await rooms.get(room_id)
    await room.change(welcome)
    return room, await door.gm_token(room)


async def _move_in(rooms: Rooms, file: IO[bytes]) -> str:
    room_id, store = rooms.fresh_id(), rooms.store
    try:
        _scratch(rooms).mkdir(exist_ok=True)
        with (
            TemporaryDirectory(dir=_scratch(rooms)) as folder,
            closing(sqlite3.connect(Path(folder, "room"), check_same_thread=False)) as staged,
        ):
            media = Media(Path(folder, "media"))
            room, now = await asyncio.to_thread(_stage, file, room_id, staged, media)
            await store.write(_insert, "rooms", [(room_id, "", b"")])
            for table in TABLES:
                rows = staged.execute(f"SELECT * FROM {table}")
                while batch := await asyncio.to_thread(rows.fetchmany, ROWS_AT_ONCE):
                    await store.write(_insert, table, batch)
            if media.folder.exists():
                rooms.media(room_id).folder.parent.mkdir(exist_ok=True)
                media.folder.replace(rooms.media(room_id).folder)
    except (OSError, sqlite3.Error) as error:
        raise not_saved(error) from error

    def finish(db: sqlite3.Connection) -> None:
        saved.put_setup(db, room_id, replace(room.setup, clock_offset=now - store.uptime()))
        db.execute("UPDATE rooms SET system = ? WHERE id = ?", (room.system, room_id))

    await store.write(finish)
    return room_id


def _insert(db: sqlite3.Connection, table: str, rows: list[Any]) -> None:
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _scratch(rooms: Rooms) -> Path:
    return rooms.folder / "importing"


async def _sweep(rooms: Rooms) -> None:
    """Remove what an import left behind when it failed, or when the server died."""
    query = "SELECT id FROM rooms WHERE system = ''"
    for (room_id,) in await rooms.store.read(lambda db: db.execute(query).fetchall()):
        await asyncio.to_thread(shutil.rmtree, rooms.media(room_id).folder, ignore_errors=True)
        await rooms.store.write(saved.delete_room, room_id)
    await asyncio.to_thread(shutil.rmtree, _scratch(rooms), ignore_errors=True)


# Checking


def _stage(
    file: IO[bytes], room_id: str, db: sqlite3.Connection, media: Media
) -> tuple[saved.SavedRoom, float]:
    """Build the room in an empty database. Gives it, and the time on its clock."""
    archive = Archive(file)
    if ROOM_FILE not in archive.names:
        raise Refusal("bad_archive", _("That archive is not a Rokumen room: it has no room.json."))
    _check_format(archive, ROOM_FILE, ROOM_FORMAT)
    _check_format(archive, PACK_FILE, PACK_FORMAT)
    manifest = _read(archive, ROOM_FILE, Manifest)
    rules, pack = system(manifest.system), _pack(archive, manifest)
    _check_seats(manifest.setup)

    migrate(db, media.folder)
    db.execute("PRAGMA synchronous = OFF")
    head = _stage_history(archive, manifest, room_id, db)
    _stage_log(archive, manifest, room_id, db)
    check_fit(rules(pack, head.state, now=manifest.now))

    renamed = _stage_media(archive, media)
    pack = redirect(pack, lambda use: renamed[use.key] if is_file(use) else use.key)
    room = saved.SavedRoom(room_id, rules.id, _fresh(manifest.setup, renamed), pack, head)
    saved.put_pack(db, room_id, pack)
    return room, max(manifest.now, head.at)


def _damaged(name: str, why: Words) -> Refusal:
    return Refusal(
        "bad_archive", _("“{name}” in the archive is damaged: {why}", name=name, why=why)
    )


def _decoded(name: str, content: bytes, type_: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=type_)
    except (ValueError, RecursionError) as error:
        raise _damaged(name, str(error)) from None


def _read(archive: Archive, name: str, type_: type[T]) -> T:
    return _decoded(name, archive.read(name, MAX_PART_BYTES).removeprefix(b"\xef\xbb\xbf"), type_)


def _records(archive: Archive, folder: str, type_: type[T], count: int) -> Iterator[tuple[str, T]]:
    """Each record of a folder of JSON Lines, with the name of its file."""
    for name in sorted(name for name in archive.names if name.startswith(f"{folder}/")):
        for line in filter(bytes.strip, archive.read(name, MAX_PART_BYTES).splitlines()):
            yield name, _decoded(name, line, type_)
            count -= 1
    if count:
        raise _damaged(folder, _("it is not as long as room.json says."))


def _check_format(archive: Archive, name: str, ours: int) -> None:
    if (found := _read(archive, name, _Format).format) > ours:
        reason = _("A newer Rokumen made this file. Update Rokumen to open it.")
        raise Refusal("newer_format", reason)
    if found != ours:
        raise _damaged(name, _("there is no format {n}.", n=found))


def _pack(archive: Archive, manifest: Manifest) -> Pack:
    pack = _read(archive, PACK_FILE, system(manifest.system).pack_type)
    if pack.system != manifest.system:
        raise _damaged(PACK_FILE, _("it is for another system."))
    if found := mistakes_in(pack, set(_media_in(archive))):
        raise Mistakes(PACK_FILE, found)
    return pack


def _check_seats(setup: Setup) -> None:
    members = setup.members
    gms = [seat for seat, member in members.items() if member.role is Role.GM]
    if gms != [GM_SEAT] or any(seat != member.id for seat, member in members.items()):
        raise _damaged(ROOM_FILE, _("its seats do not add up."))
    if len(members) > door.MAX_SEATS:
        raise Refusal("room_full", _("A room has at most {n} seats.", n=door.MAX_SEATS))
    for name in (setup.name, *(member.name for member in members.values())):
        try:
            tidy_name(name)
        except Refusal as refusal:
            raise _damaged(ROOM_FILE, refusal.reason) from None


def _fresh(setup: Setup, renamed: Mapping[str, str]) -> Setup:
    return replace(
        without_credentials(setup),
        invite=new_secret(),
        backdrop=renamed.get(setup.backdrop, setup.backdrop),
        music=renamed.get(setup.music, setup.music),
        portraits={who: renamed.get(name, "") for who, name in setup.portraits.items()},
    )


def _stage_history(
    archive: Archive, manifest: Manifest, room_id: str, db: sqlite3.Connection
) -> Revision:
    """Undo follows marks, so each must point back at a revision that is there."""
    typed, head = saved.revision_of(system(manifest.system).state_type), None
    for number, (name, head) in enumerate(_records(archive, "history", typed, manifest.revisions)):
        marks = [mark.revision for mark in (head.last_choice, head.last_action) if mark]
        in_order = head.number == number >= head.last_roll >= 0 and abs(head.at) < LAST_DATE
        if not (in_order and all(0 <= mark < number for mark in marks)):
            raise _damaged(name, _("its history is out of order."))
        saved.add_revision(db, room_id, head)
    if head is None:
        raise _damaged("history", _("its history is out of order."))
    return head


def _stage_log(archive: Archive, manifest: Manifest, room_id: str, db: sqlite3.Connection) -> None:
    """Filing each entry afresh numbers every seat's log without gaps."""
    for name, logged in _records(archive, "log", Logged, manifest.entries):
        entry = replace(logged.entry, readers=tuple(dict.fromkeys(logged.entry.readers)))
        if not (0 <= (entry.revision or 0) < manifest.revisions and 0 <= entry.line.at < LAST_DATE):
            raise _damaged(name, _("its history is out of order."))
        (filed,) = log.append(db, room_id, [entry])
        if logged.struck_by is not None:
            query = "UPDATE entries SET struck_by = ? WHERE room = ? AND number = ?"
            db.execute(query, (logged.struck_by, room_id, filed.number))


def _media_in(archive: Archive) -> list[str]:
    return [name.removeprefix("media/") for name in archive.names if name.startswith("media/")]


def _stage_media(archive: Archive, media: Media) -> dict[str, str]:
    """Everything is checked as an upload is, which can give a picture a new name."""
    renamed = {}
    for name in _media_in(archive):
        picture = name.endswith(".webp")
        content = archive.read(f"media/{name}", MAX_IMAGE_BYTES if picture else MAX_AUDIO_BYTES)
        try:
            renamed[name] = media.add_image(content) if picture else media.add_audio(content)
        except Refusal as refusal:
            if refusal.code != "bad_media":
                raise
            raise _damaged(f"media/{name}", refusal.reason) from None
    return renamed
