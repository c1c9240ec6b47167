"""A real `rokumen serve` process, and a friend who visits it."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
from websockets.sync.client import connect

from tests.support.server import wait_until

ROKUMEN = [sys.executable, "-m", "rokumen"]
LINK = r"http://127\.0\.0\.1:(\d+)/host(?:#(\S+))?"


class Terminal:
    """What the GM sees of the server."""

    def __init__(self, process, log):
        self.process, self.log = process, log

    @property
    def output(self):
        return self.log.read_text("utf-8", errors="replace")

    def says(self, pattern):
        wait_until(lambda: re.search(pattern, self.output) or self.process.poll() is not None)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found

    def started(self):
        self.says(r"Ctrl\+C")
        port, self.key = self.says(LINK).groups()
        self.port = int(port)
        return self

    def refusal(self):
        assert self.process.wait(60) == 1
        assert "Traceback" not in self.output
        return self.output


@contextmanager
def serving(folder, *options, program=ROKUMEN, browser=False, **environment):
    folder.mkdir(exist_ok=True)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("ROKUMEN_")}
    command = [*program, "serve", "--port", "0", "--data", "data", *map(str, options)]
    with (folder / "output").open("wb") as log:
        process = subprocess.Popen(
            command if browser else [*command, "--no-browser"],
            cwd=folder,
            env=inherited | {"ROKUMEN_LANG": "en"} | environment,
            stdout=log,
            stderr=log,
        )
    try:
        yield Terminal(process, folder / "output")
    finally:
        process.terminate()
        process.wait(30)


def client(port, address="127.0.0.1", **headers):
    return httpx.Client(
        base_url=f"http://{address}:{port}", headers=headers, trust_env=False, timeout=60
    )


def new_room(server, system="2dr"):
    with client(server.port, authorization=f"Bearer {server.key}") as host:
        made = host.post("/api/rooms", json={"system": system, "name": "Night game"})
    return made.raise_for_status().json()


def table_page(server, room, language="en"):
    with client(server.port, cookie=f"seat={room['token']}; language={language}") as gm:
        return gm.get(f"/r/{room['room']}").raise_for_status().text


def join_and_chat(room, origin, port, address="127.0.0.1"):
    """Do what a browser at ``origin`` does, on a loopback connection. Return the seat's token."""
    host, path = origin.partition("://")[2], f"/r/{room['room']}"
    with client(port, address, host=host, origin=origin) as friend:
        joined = friend.post(f"{path}/join/{room['invite']}", data={"name": "Aya"})
    assert (joined.status_code, joined.headers.get("location")) == (303, path)
    cookie = joined.headers["set-cookie"].partition(";")[0]

    with connect(
        f"ws://{host}{path}/live",
        sock=socket.create_connection((address, port)),
        origin=origin,
        additional_headers={"cookie": cookie},
        max_size=None,
    ) as live:
        say = {"type": "say", "text": "Good evening"}
        live.send(json.dumps({"request": {"key": "1", "command": say}}))
        wait_until(lambda: "Good evening" in str(json.loads(live.recv(60)).get("lines")))
    return cookie.partition("=")[2]
