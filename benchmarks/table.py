"""How fast the table answers, through real sockets to ``rokumen serve`` on loopback.

python -m benchmarks.table [action] [crowd] [history] [characters]

Fights are played by the bots beforehand and replayed with the same faces, as real dice.
"""

import asyncio
import gc
import json
import random
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import psutil
from msgspec.structs import replace
from websockets.asyncio.client import connect

from rokumen.kernel.commands import Place
from rokumen.kernel.common import Admit
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import GM
from rokumen.packs import shipped
from rokumen.systems import system
from rokumen.table import door
from rokumen.table.records import GM_SEAT, Line
from rokumen.table.room import Request
from rokumen.table.rooms import Rooms
from tests.support.server import ApiSeat, ServerProcess

GAMES = {"20d": "fantasy", "2dr": "fantasy", "brave": "escape"}
STEP = re.compile(r'"step":"(\d+)"')
FIGHTS = 16
MOST_MOVES = 80  # Within one seat's burst of commands.


def fight_script(pack, seed, party=4):
    """The requests that admit a party and open the pack's first fight, and those that play it."""
    game = system(pack.system)(pack, dice=SeededDice(seed))
    bot, sheets = game.bot_type(game, "cautious"), list(pack.characters.values())

    def played(command):
        game.play(command)
        return Request(msgspec.json.decode(msgspec.json.encode(command)), faces=game.rolled)

    opening = [played(Admit(msgspec.to_builtins(sheets[n % len(sheets)]))) for n in range(party)]
    prepared = (offer.command for offer in game.offers() if offer.command.place is Place.PREPARED)
    opening.append(played(next(c for c in prepared if c.key == next(iter(pack.fights)))))
    moves = []
    while len(moves) < MOST_MOVES and (command := bot.choose()):
        moves.append(played(command))
    return opening, moves


async def prepare(rooms, pack, seats, script, *, lines=0, head_start=0):
    """A room in mid-fight. Returns its id, invite, tokens and remaining moves."""
    opening, moves = script
    room, token = await rooms.create(pack, "Benchmark")
    tokens = [token] + [await door.join(room, room.setup.invite, f"P{n}") for n in range(1, seats)]
    await room.send(GM_SEAT, Request({"type": "set_room", "real_dice": True}))
    players = list(room.setup.members)[1:]

    async def chatter(draft):
        for n in range(lines):
            draft.write(Line(kind="chat", text=f"Line {n}", private=n % 10 == 0), (GM_SEAT,))

    await room.change(chatter)
    for request in opening:
        await room.send(GM_SEAT, request)
    party = [token.id for token in room.game().roster(GM) if token.side is Side.PC]
    for seat, who in zip(players, party, strict=False):
        await room.send(GM_SEAT, Request({"type": "assign_character", "who": who, "seat": seat}))
    for request in moves[:head_start]:
        await room.send(GM_SEAT, request)
    return room.id, room.setup.invite, tokens, moves[head_start:]


@asynccontextmanager
async def serving(*plans):
    """A server whose data holds a room for each plan: the arguments of ``prepare``."""
    with TemporaryDirectory() as folder:
        rooms = Rooms(Path(folder))
        async with rooms.running():
            made = [await prepare(rooms, *plan[:3], **plan[3]) for plan in plans]
        with ServerProcess(Path(folder)) as server:
            yield server, made


class Table:
    """A room's sockets. The first is the GM's, who makes every move."""

    def __init__(self, sockets):
        self.sockets, self.steps, self.refused = sockets, [None] * len(sockets), []
        self.answered, self.changed = False, asyncio.Event()
        self.readers = [asyncio.create_task(self._read(n)) for n in range(len(sockets))]

    @classmethod
    async def open(cls, stack, address, tokens):
        headers = [{"authorization": f"Bearer {t}", "accept-language": "ja"} for t in tokens]
        options = {"max_size": None, "ping_interval": None, "proxy": None, "open_timeout": 60}
        sockets = [connect(address, additional_headers=h, **options) for h in headers]
        table = cls([await stack.enter_async_context(socket) for socket in sockets])
        await table._until(lambda: None not in table.steps)
        return table

    async def _read(self, seat):
        async for frame in self.sockets[seat]:
            if step := STEP.search(frame):
                self.steps[seat] = step[1]
            if seat == 0 and '"replies"' in frame:
                self.answered = True
                self.refused += [frame[-300:]] if '"refused":' in frame else []
            self.changed.set()

    async def _until(self, condition):
        while not condition():
            self.changed.clear()
            await asyncio.wait_for(self.changed.wait(), 120)

    async def open_panels(self):
        """The GM looks behind the screen, and the players at their sheets."""
        for seat, socket in enumerate(self.sockets):
            await socket.send(json.dumps({"watching": {"panel": "sheet" if seat else "gm"}}))
        await asyncio.sleep(0.3)

    async def act(self, request):
        """Seconds from sending a command until every seat has its update."""
        message, self.answered = {"key": str(random.random()), "request": request}, False
        start = time.perf_counter()
        await self.sockets[0].send(msgspec.json.encode(message).decode())
        await self._until(lambda: self.answered and len(set(self.steps)) == 1)
        assert not self.refused, self.refused
        return time.perf_counter() - start


def address(server, room):
    return f"ws://127.0.0.1:{server.port}/r/{room}/live"


async def move_times(server, made, panels=False):
    times = []
    for room, _invite, tokens, moves in made:
        async with AsyncExitStack() as stack:
            table = await Table.open(stack, address(server, room), tokens)
            if panels:
                await table.open_panels()
            times += [await table.act(move) for move in moves]
    return times


@asynccontextmanager
async def floor():
    """A table that only commits each message durably and broadcasts it, on the same stack."""
    with TemporaryDirectory() as folder:
        script = Path(__file__).with_name("floor_server.py")
        with subprocess.Popen([sys.executable, script, folder], stdout=subprocess.PIPE) as bare:
            try:
                port = int(bare.stdout.readline())
                async with AsyncExitStack() as stack:
                    yield await Table.open(stack, f"ws://127.0.0.1:{port}/", "123456")
            finally:
                bare.kill()


def size_on_disk(server):
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with closing(sqlite3.connect(server.data / "rokumen.sqlite3")) as db:
        return db.execute(query).fetchone()[0]


async def action():
    for panels in (False, True):
        print("With six panels open:" if panels else "With no panel open (target 10x):")
        for system_id, pack_id in GAMES.items():
            await action_in(shipped(system_id, pack_id), panels)


async def action_in(pack, panels):
    """The floor is timed between the fights, so that a busy moment slows both alike."""
    plans = [(pack, 6, fight_script(pack, seed), {}) for seed in range(FIGHTS)]
    async with floor() as bare, serving(*plans) as (server, made):
        before, times, floors = size_on_disk(server), [], []
        for room in made:
            times += await move_times(server, [room], panels)
            await asyncio.sleep(0.1)  # Until the server has seen the room's seats off.
            floors += [await bare.act({}) for _ in range(100)]
        growth = (size_on_disk(server) - before) / len(times)
    median, least = statistics.median(times), statistics.median(floors)
    print(
        f"  {pack.system}: median {median * 1000:.1f} ms to six seats, {median / least:.1f}x the"
        f" floor of {least * 1000:.2f} ms, over {len(times)} actions;"
        f" {growth / 1024:.1f} KB on disk each"
    )


async def crowd():
    for count in (250, 500):
        await crowd_of(count)


async def crowd_of(count, seconds=40, period=5):
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    packs = [shipped(*game) for game in GAMES.items()]
    scripts = [(pack, fight_script(pack, seed)) for seed in range(count // 3 + 5) for pack in packs]
    turns, chance = seconds // period, random.Random(0)
    plans = [
        (pack, 5, script, {"head_start": chance.randrange(max(1, len(script[1]) - turns))})
        for pack, script in scripts[:count]
    ]
    spare = [(pack, 5, script, {}) for pack, script in scripts[count : count + 9]]
    async with serving(*spare, *plans) as (server, made), AsyncExitStack() as stack:
        idle = statistics.median(await move_times(server, made[: len(spare)]))
        made, times = made[len(spare) :], []
        tables = [await Table.open(stack, address(server, r), tokens) for r, _, tokens, _ in made]

        async def play(table, moves):
            due = time.perf_counter() + chance.uniform(0, period)
            for move in moves[:turns]:
                await asyncio.sleep(due - time.perf_counter())
                await table.act(move)
                times.append(time.perf_counter() - due)
                due += period

        gc.disable()  # A pause in this process would be counted against the server.
        await asyncio.gather(*(play(t, room[3]) for t, room in zip(tables, made, strict=True)))
        gc.enable()
        memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
    p99 = statistics.quantiles(times, n=100)[-1]
    print(
        f"{count} rooms of five: median {statistics.median(times) * 1000:.1f} ms,"
        f" p99 {p99 * 1000:.0f} ms, {p99 / idle:.0f}x the idle median of {idle * 1000:.1f} ms"
        f" (target 10x); {memory:.0f} MB (target 500)"
    )


async def history():
    pack = shipped("20d", "fantasy")
    script, undo = fight_script(pack, 0), Request({"type": "undo", "whole": False})
    plans = [(pack, 6, script, {"lines": lines}) for lines in (500, 500, 50_000)]
    medians = []
    async with serving(*plans) as (server, made):
        for room, invite, tokens, moves in made:
            async with AsyncExitStack() as stack:
                table = await Table.open(stack, address(server, room), tokens)
                acting = [await table.act(move) for move in moves[:40]]
                undoing = [await table.act(undo) for _ in moves[:40]]
            joining = [await join_time(server, room, invite) for _ in range(15)]
            medians.append([statistics.median(times) for times in (acting, joining, undoing)])
    _warm_up, short, long = medians
    for work, few, many in zip(("Acting", "Joining", "Undoing"), short, long, strict=True):
        print(f"{work} with 50,000 entries: {many / few:.2f}x that with 500 (target 1.5x)")


async def join_time(server, room, invite):
    start = time.perf_counter()
    seat = ApiSeat(server, room, "", invite).join("Late")
    seat.request("GET", "/r/{room}").raise_for_status()
    async with AsyncExitStack() as stack:
        await Table.open(stack, address(server, room), [seat.token])
        return time.perf_counter() - start


async def characters():
    for system_id, pack_id in GAMES.items():
        pack, medians = shipped(system_id, pack_id), []
        fight = next(iter(pack.fights.values()))
        for a_side in (3, 30):
            sized = replace(fight, foes={next(iter(fight.foes)): a_side})
            crowded = replace(pack, fights={"fight": sized})
            plans = [(crowded, 6, fight_script(crowded, seed, a_side), {}) for seed in range(3)]
            async with serving(*plans) as (server, made):
                medians.append(statistics.median(await move_times(server, made)))
        print(f"{system_id}: 60 characters take {medians[1] / medians[0]:.1f}x 6 (linear is 10x)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (action, history, characters, crowd)}
    for name in sys.argv[1:] or parts:
        asyncio.run(parts[name]())
