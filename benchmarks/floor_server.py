"""The least that a table must do: commit each message durably, then tell every socket."""

import asyncio
import socket
import sqlite3
import sys
from pathlib import Path

import uvicorn
from litestar import Litestar, WebSocket, websocket

db = sqlite3.connect(Path(sys.argv[1], "floor.sqlite3"), check_same_thread=False)
db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (body)")
seats = []


def commit(text):
    with db:
        return db.execute("INSERT INTO log VALUES (?)", (text,)).lastrowid


@websocket("/")
async def live(socket: WebSocket) -> None:
    await socket.accept()
    seats.append(socket)
    await socket.send_text('{"step":"0"}')
    async for text in socket.iter_data("text"):
        step = await asyncio.to_thread(commit, text)
        for seat in seats:
            await seat.send_text(f'{{"step":"{step}","replies":[]}}')


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
config = uvicorn.Config(Litestar([live]), log_level="warning", ws_per_message_deflate=False)
uvicorn.Server(config).run([listener])
