"""Servers for tests, on loopback, and seats that talk to them through the JSON API."""

import os
import socket
import subprocess
import sys
import threading
import time

import httpx
import uvicorn

from rokumen.kernel.dice import SeededDice
from rokumen.web.app import server_config
from rokumen.web.site import Site

HOST_KEY = "key-for-tests"


class LoadedDice(SeededDice):
    """Seeded dice that show the faces in ``next`` first."""

    def __init__(self):
        super().__init__(0)
        self.next = []

    def roll(self, count, sides=6, *, matter=()):
        faces, self.next = self.next[:count], self.next[count:]
        return faces + super().roll(count - len(faces), sides)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


class ApiSeat:
    def __init__(self, server, room, token, invite=None):
        self.server, self.room, self.token, self.invite = server, room, token, invite

    def request(self, method, path, headers=None, **more):
        """Any address, with this seat's token. ``{room}`` stands for the room's id."""
        headers = {"authorization": f"Bearer {self.token}", **(headers or {})}
        return self.server.http.request(
            method, path.format(room=self.room), headers=headers, **more
        )

    def post(self, command, key=None, **params):
        headers = {"idempotency-key": key} if key else {}
        return self.request(
            "POST", "/api/rooms/{room}/commands", headers, json=command, params=params
        )

    def do(self, type, **fields):
        reply = self.post({"type": type, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def refused(self, type, **fields):
        """The code that a command is refused with."""
        reply = self.post({"type": type, **fields})
        assert 400 <= reply.status_code < 500, reply.text
        return reply.json()["code"]

    def look(self):
        return self.request("GET", "/api/rooms/{room}").raise_for_status().json()

    def offers(self, type=None, **fields):
        """The commands on offer, of a type and with some values."""
        wanted = ({"type": type} if type else {}) | fields
        commands = (offer["command"] for offer in self.look()["offers"] if not offer["disabled"])
        return [c for c in commands if all(c.get(key) == wanted[key] for key in wanted)]

    def log(self):
        entries = []
        while page := self.request(
            "GET", "/api/rooms/{room}/log", params={"after": len(entries)}
        ).json()["entries"]:
            entries += page
        return entries

    def texts(self):
        return [entry["text"] for entry in self.log()]

    def join(self, name, **more):
        """Seat someone with this seat's invite."""
        body = {"invite": self.invite, "name": name, **more}
        reply = self.server.http.post(f"/api/rooms/{self.room}/seats", json=body)
        return ApiSeat(
            self.server, self.room, reply.raise_for_status().json()["token"], self.invite
        )


class _Server:
    def __init__(self, data):
        self.data = data
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60, verify=False)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self.http.close()

    def room(self, system, pack=None):
        """A new room, as its GM's seat."""
        made = self.http.post(
            "/api/rooms",
            json={"system": system, "name": "Test room", "pack": pack},
            headers={"authorization": f"Bearer {HOST_KEY}"},
        )
        assert made.status_code == 201, made.text
        return ApiSeat(self, **made.json())


class Server(_Server):
    """In a thread of this process, so that its dice can be loaded."""

    def __init__(self, data, public_url=""):
        super().__init__(data)
        self.public_url, self.dice = public_url, LoadedDice()

    def load_dice(self, faces):
        self.dice.next = [int(face) for face in faces.replace(" ", "")]

    def start(self):
        self.site = Site(self.data, host_key=HOST_KEY, public_url=self.public_url)
        self.site.rooms.dice = self.dice
        self._server = uvicorn.Server(server_config(self.site, port=self.port))
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()
        wait_until(lambda: self._server.started or not self._thread.is_alive())
        assert self._server.started

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


class ServerProcess(_Server):
    """The real ``rokumen serve``, which can be killed."""

    def start(self):
        options = ["--port", str(self.port), "--data", str(self.data), "--no-browser"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rokumen", "serve", *options],
            env=os.environ | {"ROKUMEN_HOST_KEY": HOST_KEY},
            stdout=subprocess.DEVNULL,
        )
        wait_until(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "the server died"
        try:
            return self.http.get("/host").is_success
        except httpx.TransportError:
            return False
