"""Kill a busy server again and again, then check that nothing was lost or done twice.

Run: python -m benchmarks.crash [KILLS]
"""

import json
import multiprocessing
import sqlite3
import sys
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx
import uvicorn

from rokumen.systems import SYSTEMS, package
from rokumen.web.app import server_config
from rokumen.web.site import Site
from tests.support.server import HOST_KEY, ServerProcess, wait_until

WEIGHTS = {"prompt": 30, "turn": 20, "answer": 8, "standing": 8, "prepared": 6, "direct": 2}
BY_THE_CLOCK = "announce"
"""The one command that the server plays by itself."""


def serve(data, port):
    uvicorn.Server(server_config(Site(data, host_key=HOST_KEY), port=port)).run()


class Restartable(ServerProcess):
    """Forked where possible from a process that has done the imports, to restart quickly."""

    def start(self):
        forks = "forkserver" in multiprocessing.get_all_start_methods()
        context = multiprocessing.get_context("forkserver" if forks else "spawn")
        games = [f"{package(system)}.game" for system in SYSTEMS]
        context.set_forkserver_preload(["tests.support.server", "rokumen.web.api", *games])
        self.process = context.Process(target=serve, args=(self.data, self.port), daemon=True)
        self.process.start()
        wait_until(self._answers)

    def stop(self):
        self.process.kill()
        self.process.join()

    def _answers(self):
        assert self.process.is_alive(), "the server died"
        try:
            return self.http.get("/v2/version").is_success
        except httpx.TransportError:
            return False


class Sender:
    """Sends one command at a time, again and again under one key until it is answered."""

    def __init__(self, seat, random):
        self.seat, self.random = seat, random
        self.acknowledged, self.counts = [], Counter()

    def insist(self, request):
        def answered():
            try:
                reply = request()
            except httpx.TransportError:
                return None
            assert reply.status_code < 500, reply.text
            return reply.status_code != 429 and [reply]

        return wait_until(answered, 180)[0]

    def send(self, command):
        key, cut_off = f"{self.random.getrandbits(64):x}", set()

        def post():
            try:
                return self.seat.post(command, key)
            except (httpx.ReadError, httpx.RemoteProtocolError):
                cut_off.add(key)
                raise

        if self.insist(post).is_success:
            self.acknowledged.append(command)
            if self.random.random() < 0.1:  # As if the answer had been lost on its way.
                assert self.insist(post).is_success
        self.counts["cut off in flight"] += len(cut_off)

    def keep_on(self, done):
        while not done.is_set():
            self.move()


class Player(Sender):
    def move(self):
        look = self.insist(lambda: self.seat.request("GET", "/api/rooms/{room}"))
        offers = look.raise_for_status().json()["offers"]
        offers = [o for o in offers if not o["disabled"] and o["command"]["type"] != BY_THE_CLOCK]
        shares = Counter(offer["command"]["type"] for offer in offers)
        weights = [WEIGHTS.get(o["place"], 0.3) / shares[o["command"]["type"]] for o in offers]
        command = self.random.choices(offers, weights)[0]["command"]
        self.send({"type": "undo", "whole": True} if self.random.random() < 0.05 else command)

    def check(self, db):
        query = "SELECT body FROM revisions WHERE room = ? AND number > 0 ORDER BY number"
        rows = db.execute(query, (self.seat.room,))
        saved = [json.loads(zlib.decompress(body))["command"] for (body,) in rows]
        assert [each for each in saved if each["type"] != BY_THE_CLOCK] == self.acknowledged


class Talker(Sender):
    def move(self):
        self.send({"type": "say", "text": f"2D6 line-{len(self.acknowledged)}"})
        time.sleep(0.03)

    def check(self, db):
        said = [line for line in self.log if line["kind"] == "chat" and " line-" in line["text"]]
        numbers = [line["text"].split()[1] for line in said]
        assert numbers == [command["text"].split()[1] for command in self.acknowledged]
        assert [line["seq"] for line in self.log] == list(range(1, len(self.log) + 1))

    def read_log(self):
        self.log = []

        def next_page():
            params = {"after": len(self.log)}
            return self.seat.request("GET", "/api/rooms/{room}/log", params=params)

        while page := self.insist(next_page).json()["entries"]:
            self.log += page


def seat_everyone(server, random):
    for system in SYSTEMS:
        gm = server.room(system)
        player = Player(gm, Random(random.random()))
        for command in gm.offers("take_ready")[:3]:
            player.send(command)
        yield player
        yield Talker(gm.join("Aya"), Random(random.random()))


def everyone_moves(senders, running):
    """Wait until each has had one more command acknowledged: every room plays on."""
    before = [len(sender.acknowledged) for sender in senders]

    def moved():
        for ended in filter(lambda future: future.done(), running):
            ended.result()
        return all(len(s.acknowledged) > n for s, n in zip(senders, before, strict=True))

    wait_until(moved, 180)


def crash(folder, kills, seed=0):
    """Raises ``AssertionError`` unless every acknowledged command is saved exactly once."""
    random, done = Random(seed), threading.Event()
    with Restartable(folder) as server:
        senders = list(seat_everyone(server, random))
        with ThreadPoolExecutor(len(senders)) as threads:
            running = [threads.submit(sender.keep_on, done) for sender in senders]
            try:
                for _kill in range(kills):
                    everyone_moves(senders, running)
                    time.sleep(random.uniform(0, 0.3))
                    server.stop()
                    server.start()
                everyone_moves(senders, running)
            finally:
                done.set()
        for future in running:
            future.result()
        for talker in senders[1::2]:
            talker.read_log()
    with closing(sqlite3.connect(folder / "rokumen.sqlite3")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        for sender in senders:
            sender.check(db)
    return {
        "kills": kills,
        "rules commands": sum(len(player.acknowledged) for player in senders[::2]),
        "chat lines": sum(len(talker.acknowledged) for talker in senders[1::2]),
        **sum((sender.counts for sender in senders), Counter()),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        figures = crash(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200)
    print(", ".join(f"{count} {name}" for name, count in figures.items()))
    print("Every acknowledged command was saved exactly once, and every room played on.")
