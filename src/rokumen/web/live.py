"""The WebSocket: commands in, and each seat's own picture of the table out."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Annotated, Any, Final

import msgspec
from litestar import Router, WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect
from litestar.params import FromPath, FromQuery
from msgspec import Meta, Struct
from msgspec.structs import replace

from rokumen.i18n import say
from rokumen.kernel.commands import malformed
from rokumen.kernel.refusal import Refusal
from rokumen.table import saved
from rokumen.table.perspective import Perspective
from rokumen.table.records import NOBODY, Member
from rokumen.table.room import Request, Room, Watcher
from rokumen.web import access
from rokumen.web.errors import described, fault
from rokumen.web.regions import log_lines, regions
from rokumen.web.render import language_of, to_json
from rokumen.web.screen import Screen, Watching
from rokumen.web.site import site_of

NO_SEAT: Final = 4401
"""Closed with this code, a browser reloads the page to learn why, instead of reconnecting."""
TRY_LATER: Final = 1013
MAX_SCREENS: Final = 16
"""For each seat."""
STALL_SECONDS: Final = 30


class Message(Struct, frozen=True):
    """From the browser. An empty one is its heartbeat."""

    key: Annotated[str, Meta(max_length=200)] | None = None
    request: Request | None = None
    watching: Watching | None = None


class Live:
    """One connection. It draws only when it can send, so a slow reader holds up nobody."""

    def __init__(self, socket: WebSocket[Any, Any, Any], room: Room, member: Member, tv: bool):
        self.socket, self.room, self.tv = socket, room, tv
        self.site, self.language = site_of(socket), language_of(socket)
        self.token = access.credential(socket)
        self.seat = member.id
        self.watcher = Watcher(NOBODY.id if tv else member.id)
        self.watching = Watching()
        self.replies: deque[dict[str, Any]] = deque(maxlen=256)
        self.drawn: dict[str, str] = {}
        self.drawn_from: tuple[object, ...] = ()
        self.read_to = 0
        self.answering = False
        """While it is, news waits to go out in one frame with the reply."""

    async def run(self) -> None:
        await self.room.watch(self.watcher)
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._tell())]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                with suppress(WebSocketDisconnect, OSError):
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            self.room.unwatch(self.watcher)
        if not self.tv and not self.room.closed:
            with suppress(Refusal):
                bookmark = (self.room.id, self.seat, self.read_to)
                await self.room.store.write(saved.put_bookmark, *bookmark)

    async def _listen(self) -> None:
        while True:
            text = await self.socket.receive_text()
            reply: dict[str, Any] = {}
            self.answering = True
            try:
                message = _decode(text)
                reply["key"] = message.key
                self.site.commands.spend((self.room.id, self.seat))
                self.watching = message.watching or self.watching
                if message.request:
                    reply |= await self._carry_out(replace(message.request, key=message.key))
            except Refusal as refusal:
                reply["refused"] = described(refusal, self.language)
            except Exception:  # Unanswered, the command would be sent again for ever.
                reply["refused"] = described(fault(), self.language)
            self.replies.append(reply)
            self.answering = False
            self.watcher.changed.set()

    async def _carry_out(self, request: Request) -> dict[str, str]:
        if not self.room.member_with(self.token):
            raise access.no_seat()
        reply = await self.room.send(self.seat, request)
        return {name: say(words, self.language) for name, words in reply.items()}

    async def _tell(self) -> None:
        while True:
            await self.watcher.changed.wait()
            self.watcher.changed.clear()
            if self.answering and not self.replies:
                continue
            member = self.room.member_with(self.token)
            if not member or self.room.closed:
                return await self.socket.close(NO_SEAT)
            if update := self._update(NOBODY if self.tv else member):
                async with asyncio.timeout(STALL_SECONDS):
                    await self.socket.send_text(to_json(update))

    def _update(self, member: Member) -> dict[str, Any]:
        room, update = self.room, dict[str, Any]()
        address = self.site.shared_url(self.socket)
        screen = Screen(
            Perspective(room, member), self.language, self.watching, address, self.token
        )
        present = {watcher.seat for watcher in room.watchers}
        sources = (room.head.number, room.setup, room.pack, present, self.watching, address)
        if sources != self.drawn_from:
            drawn = regions(screen, tv=self.tv)
            drawn["step"] = str(room.head.step)
            changed = {name: html for name, html in drawn.items() if html != self.drawn.get(name)}
            if changed:
                update["regions"] = changed
            self.drawn, self.drawn_from = drawn, sources
        if lines := self.watcher.lines:
            update["lines"], self.watcher.lines = log_lines(screen, lines), []
            self.read_to = max(self.read_to, lines[-1].seq)
        if self.replies:
            update["replies"] = list(self.replies)
            self.replies.clear()
        return update


def _decode(text: str) -> Message:
    try:
        return msgspec.json.decode(text, type=Message)
    except (msgspec.DecodeError, RecursionError) as error:
        raise malformed(error) from None


@websocket("/r/{room:str}/live")
async def live(
    socket: WebSocket[Any, Any, Any], room: FromPath[str], tv: FromQuery[bool] = False
) -> None:
    await socket.accept()
    try:
        found, member = await access.require_seat(socket, room)
    except Refusal:
        await socket.close(NO_SEAT)
        return None
    seat = NOBODY.id if tv else member.id
    with suppress(Refusal):  # Each connection has the whole table drawn for it.
        site_of(socket).commands.spend((found.id, member.id, "reading"))
        if sum(watcher.seat == seat for watcher in found.watchers) < MAX_SCREENS:
            return await Live(socket, found, member, tv).run()
    return await socket.close(TRY_LATER)


router = Router("/", route_handlers=[live])
