"""Whatever a file holds, it is read or refused, and what is read can be written out again."""

import asyncio
import io
import json
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rokumen.exchange import udonarium
from rokumen.exchange.arrival import Reception, as_foreign, shipped_games
from rokumen.exchange.characters import as_file
from rokumen.exchange.departure import FORMS, Departure, foreign_file
from rokumen.exchange.foreign import Slot
from rokumen.exchange.reading import read_characters
from rokumen.exchange.room_export import export_room
from rokumen.exchange.room_import import import_room
from rokumen.kernel.refusal import Refusal
from rokumen.systems import SYSTEMS
from rokumen.table import saved
from rokumen.table.records import GM_SEAT
from rokumen.table.room import Request
from rokumen.table.rooms import Rooms

quickly = settings(max_examples=40, deadline=None)
TEXTS = st.text("0159-+/,、()（）×:: \n★７aSTRHP戦士", max_size=12) | st.text(max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-2, 30) | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=3,
)


@cache
def departure(system_id):
    game = next(shipped_games(system_id))
    return Departure(game, game.admit(next(iter(game.pack.characters.values()))), "ja")


def read_or_refused(system_id, content):
    with suppress(Refusal):
        for found in read_characters(io.BytesIO(content), "file"):
            game = next(shipped_games(system_id))
            arrival = Reception(game, "en").receive(found)
            try:
                again = foreign_file(as_foreign(game, arrival, "en"), "udonarium").content
                assert len(read_characters(io.BytesIO(again), "file")) == 1
            except Refusal as refusal:
                pytest.fail(f"It was accepted, and then: {refusal}")


def mutated(value, draw):
    """Plain data with one of its parts replaced."""
    if not (value and isinstance(value, dict | list) and draw(st.integers(0, 9))):
        return draw(VALUES)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = mutated(value[key], draw)
    return copy


@pytest.mark.parametrize("system_id", SYSTEMS)
@quickly
@given(data=st.data())
def test_json_with_a_part_replaced(system_id, data):
    made = departure(system_id)
    for original in (as_file(made.character), json.loads(made.file("ccfolia").content)):
        read_or_refused(system_id, json.dumps(mutated(original, data.draw)).encode())


@pytest.mark.parametrize("system_id", SYSTEMS)
@quickly
@given(data=st.data())
def test_slots_with_any_text(system_id, data):
    foreign = departure(system_id).foreign
    slots = list(foreign.slots)
    for index in data.draw(st.lists(st.integers(0, len(slots) - 1), min_size=1, max_size=3)):
        slot = slots[index]
        value = data.draw(st.sampled_from(["", slot.value])) + data.draw(TEXTS)
        slots[index] = Slot(slot.label, value, slot.counter, data.draw(TEXTS))
    read_or_refused(system_id, udonarium.write(replace(foreign, slots=tuple(slots))))


@pytest.mark.parametrize("form", FORMS)
@quickly
@given(start=st.integers(0, 1500), cut=st.integers(0, 9), patch=st.binary(max_size=4))
def test_damaged_bytes(form, start, cut, patch):
    content = departure("2dr").file(form).content
    read_or_refused("2dr", content[:start] + patch + content[start + cut :])


def with_rooms(work):
    async def run(folder):
        rooms = Rooms(Path(folder))
        async with rooms.running():
            return await work(rooms)

    with TemporaryDirectory() as folder:
        return asyncio.run(run(folder))


@cache
def room_files():
    async def export(rooms):
        room, _token = await rooms.create(departure("brave").game.pack, "Room")
        key = next(iter(room.pack.characters))
        for command in ({"type": "take_ready", "key": key}, {"type": "say", "text": "S2D6"}):
            await room.send(GM_SEAT, Request(command))
        await export_room(room, file := io.BytesIO())
        archive = zipfile.ZipFile(file)
        return {name: archive.read(name) for name in archive.namelist()}

    return with_rooms(export)


@quickly
@given(data=st.data())
def test_a_room_archive_with_a_part_replaced(data):
    files = dict(room_files())
    name = data.draw(st.sampled_from(sorted(files)))
    lines = files[name].splitlines() if name.endswith("l") else [files[name]]
    index = data.draw(st.integers(0, len(lines) - 1))
    lines[index] = json.dumps(mutated(json.loads(lines[index]), data.draw)).encode()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for each, content in (files | {name: b"\n".join(lines)}).items():
            archive.writestr(each, content)

    async def attempt(rooms):
        made = []
        with suppress(Refusal):
            made.append((await import_room(rooms, file))[0].id)
        assert [room[0] for room in await rooms.store.read(saved.list_rooms)] == made

    with_rooms(attempt)
