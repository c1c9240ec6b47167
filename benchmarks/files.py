"""Import, export and print, on an input and on one ten times its size. Linear cost is 10x."""

import asyncio
import io
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks.timing import best_time
from rokumen.exchange import logs
from rokumen.exchange.arrival import Reception
from rokumen.exchange.bringing import bring
from rokumen.exchange.departure import Departure
from rokumen.exchange.reading import read_characters
from rokumen.exchange.room_export import export_room
from rokumen.exchange.room_import import import_room
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.seat import GM
from rokumen.packs import shipped
from rokumen.systems import system
from rokumen.table.records import GM_SEAT
from rokumen.table.room import Request, Room
from rokumen.table.rooms import Rooms
from rokumen.web.printing import Book
from rokumen.web.render import environment

ACTIONS = 1000
CHARACTERS = 20
PACK = shipped("20d", "fantasy")


async def played(rooms: Rooms, actions: int) -> Room:
    """A party of four, with a line of chat for each action."""
    room, _token = await rooms.create(PACK, "Room")
    for who in PACK.characters:
        await room.send(GM_SEAT, Request({"type": "take_ready", "key": who}))
    for n in range(actions):
        await room.send(GM_SEAT, Request({"type": "say", "text": f"2D6+{n} 判定"}))
        await room.send(GM_SEAT, Request({"type": "say", "text": f":疲労={n % 2 + 1}", "who": who}))
    return room


async def longest_wait(work: Awaitable[object], bystander: Room) -> float:
    """How long another room's slowest commit takes meanwhile."""
    task, longest = asyncio.ensure_future(work), 0.0
    while not task.done():
        start = time.perf_counter()
        await bystander.send(GM_SEAT, Request({"type": "say", "text": "2D6"}))
        longest = max(longest, time.perf_counter() - start)
    await task
    return longest


def room_times(runner: asyncio.Runner, rooms: Rooms, scale: int) -> dict[str, float]:
    room, archive = runner.run(played(rooms, ACTIONS * scale)), io.BytesIO()
    runner.run(export_room(room, archive))

    async def write_log(layout: logs.Layout) -> None:
        async for _piece in logs.written(room, GM_SEAT, layout):
            pass

    jobs: dict[str, Callable[[], object]] = {
        **{
            f"log as {name}": lambda kind=kind: runner.run(write_log(kind(room, "ja")))
            for name, kind in logs.LAYOUTS.items()
        },
        "room export": lambda: runner.run(export_room(room, io.BytesIO())),
        "room import": lambda: runner.run(import_room(rooms, archive)),
    }
    times = {name: best_time(job, rounds=2) for name, job in jobs.items()}
    waiting = longest_wait(import_room(rooms, archive), runner.run(played(rooms, 0)))
    return times | {"another room's slowest commit during it (wall time)": runner.run(waiting)}


def character_times(runner: asyncio.Runner, rooms: Rooms, scale: int) -> dict[str, float]:
    game = system("20d")(PACK, dice=SeededDice(1))
    party = [game.admit(game.random_sheet()) for _pc in range(CHARACTERS * scale)]

    def export() -> list[bytes]:
        return [Departure(game, who, "ja").file("udonarium").content for who in party]

    def read() -> list[object]:
        reception = Reception(system("20d")(PACK), "ja")
        found = (each for file in files for each in read_characters(io.BytesIO(file), "file"))
        return list(map(reception.receive, found))

    def join() -> None:
        runner.run(bring(runner.run(rooms.create(PACK, "Room"))[0], GM_SEAT, arrivals))

    files, macros = export(), environment("ja").get_template("twenty_d/print.html").module
    arrivals = read()
    jobs = {
        "character export": export,
        "character import": read,
        "characters joining a room": join,
        "printed sheets": lambda: macros.sheets(Book(game, GM, "Room")),
    }
    return {name: best_time(job, rounds=2) for name, job in jobs.items()}


def main() -> None:
    print(f"{ACTIONS:,} actions or {CHARACTERS} characters, then ten times as many")
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        rooms = Rooms(Path(folder))
        for measure in (room_times, character_times):
            small, large = (measure(runner, rooms, scale) for scale in (1, 10))
            for name, first in small.items():
                second = large[name]
                print(
                    f"{name}: {second / first:.1f}x; {first * 1e3:,.0f} ms, {second * 1e3:,.0f} ms"
                )
        rooms.store.close()


if __name__ == "__main__":
    main()
