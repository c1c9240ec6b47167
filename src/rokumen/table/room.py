"""A room in play: one writer, which commits each change and only then tells the seats."""

from __future__ import annotations

import asyncio
import sqlite3
import zlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Final, TypeVar

import msgspec
from msgspec import Struct

from rokumen.kernel.commands import Act, Command
from rokumen.kernel.dice import Dice, GivenDice
from rokumen.kernel.game import Game
from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id
from rokumen.kernel.state import Moment
from rokumen.kernel.text import phrasebook
from rokumen.media import Media
from rokumen.systems import system
from rokumen.table import log, saved
from rokumen.table.commands import TableCommand, parse
from rokumen.table.commands.base import only_watching
from rokumen.table.commands.history import Undo, check_fit
from rokumen.table.draft import Draft
from rokumen.table.records import GM_SEAT, Line, Member, Role, SeatId, digest
from rokumen.table.store import Store

_ = phrasebook(__name__)

T = TypeVar("T")

ALARM_RETRY_SECONDS: Final = 5


class Request(Struct, frozen=True):
    """A command as a seat sends it."""

    command: dict[str, Any]
    key: str | None = None
    """Sent again under the same key, a command acts once."""
    step: int | None = None
    """The step that the sender was looking at, so that a late answer is refused."""
    waive: bool = False
    faces: list[int] | None = None
    """What the sender rolled with real dice."""


class Watcher:
    """A connected screen. ``changed`` is set whenever it has something new to show."""

    def __init__(self, seat: SeatId) -> None:
        self.seat = seat
        self.lines: list[Line] = []
        self.changed = asyncio.Event()


class _AlreadyDone(Exception):
    pass


class Room:
    def __init__(self, store: Store, room: saved.SavedRoom, media: Media, dice: Dice) -> None:
        self.store, self.media, self.dice = store, media, dice
        self.id, self.system = room.id, system(room.system)
        self.setup, self.pack, self.head = room.setup, room.pack, room.head
        self.watchers: set[Watcher] = set()
        self.closed = False
        # A crash can lose the last few seconds of uptime, and time must not run backwards.
        self._offset = max(room.setup.clock_offset, room.head.at - store.uptime())
        self._lock = asyncio.Lock()
        self._touched: dict[Id, int] = {THE_GM: room.head.step}
        self._shown = self.game()
        self._alarm: asyncio.Task[None] | None = None
        self._set_alarm()

    def now(self) -> float:
        return self.store.uptime() + self._offset

    def game(self, state: Any = None, dice: Dice | None = None) -> Game[Any, Any]:
        """The game as it stands, to look at or to try commands on."""
        state = state or self.head.state
        return self.system(self.pack, state, dice=dice, now=self.now(), past=self._past)

    def shown_game(self) -> Game[Any, Any]:
        """One game for all seats to look at, so that what it works out is worked out once."""
        if self._shown.state is not self.head.state or self._shown.pack is not self.pack:
            self._shown = self.game()
        self._shown.now = self.now()
        return self._shown

    def member_with(self, token: str) -> Member | None:
        wanted, members = digest(token), self.setup.members.values()
        return next((member for member in members if wanted in member.token_digests), None)

    # Changing

    async def send(self, seat: SeatId, request: Request) -> dict[str, Any]:
        """Carry out a seat's command. It is on disk when this returns."""
        command = parse(request.command, self.system)
        checksum = zlib.crc32(msgspec.json.encode(command))

        def check_receipt(db: sqlite3.Connection) -> None:
            earlier = saved.get_receipt(db, self.id, seat, request.key) if request.key else None
            if earlier == checksum:
                raise _AlreadyDone
            if earlier is not None:
                raise Refusal("key_reused", _("That key was already used for another command."))

        def sign_receipt(db: sqlite3.Connection) -> None:
            if request.key:
                check_receipt(db)
                saved.add_receipt(db, self.id, seat, request.key, checksum)

        async def carry_out(draft: Draft) -> dict[str, Any]:
            try:
                await self._carry_out(draft, command, request)
            except Refusal:
                await self.store.read(check_receipt)
                raise
            return draft.reply

        try:
            return await self.change(carry_out, seat, request.faces, sign_receipt)
        except _AlreadyDone:
            return {}

    async def change(
        self,
        edit: Callable[[Draft], Awaitable[T]],
        seat: SeatId = GM_SEAT,
        faces: Sequence[int] | None = None,
        before_saving: Callable[[sqlite3.Connection], None] = lambda db: None,
    ) -> T:
        """Let ``edit`` draft a change, then save it and tell everyone."""

        async def transaction() -> T:
            async with self._lock:
                if self.closed:
                    raise saved.no_such_room()
                draft = Draft(self, seat, faces)
                result = await edit(draft)
                await self._commit(draft, before_saving)
                return result

        # A sender who hangs up must not leave memory behind the disk.
        return await asyncio.shield(transaction())

    async def replace_pack(self, pack: Pack) -> None:
        """Play on with another version of the pack, unless that would break the game."""

        async def edit(draft: Draft) -> None:
            check_fit(self.system(pack, draft.head.state, now=self.now(), past=self._past))
            draft.pack = pack
            # A later scene or handout with a deleted one's key must not reach the players unasked.
            handed, scene = draft.setup.handed, draft.setup.scene
            draft.update(
                handed={key: handed[key] for key in handed if key in pack.handouts},
                scene=scene if scene in pack.scenes else "",
            )

        await self.change(edit)

    async def close(self) -> None:
        async with self._lock:
            self.closed = True
            self._set_alarm()
            self._wake()

    async def _carry_out(
        self, draft: Draft, command: TableCommand | Command[Any], request: Request
    ) -> None:
        if draft.real_dice and not self.setup.real_dice:
            raise Refusal("no_real_dice", _("The GM has not enabled real dice."))
        if isinstance(command, Command | Undo):
            self._check_fresh(command, request.step)
        if isinstance(command, TableCommand):
            command.authorise(draft.sender)
            await command.run(draft)
        elif draft.sender.role is Role.SPECTATOR:
            raise only_watching()
        else:
            draft.play(command, waive=request.waive)
        if isinstance(draft.dice, GivenDice) and draft.dice.unused:
            raise Refusal("bad_face", _("More faces were given than dice were rolled."))

    def _check_fresh(self, command: Command[Any] | Undo, step: int | None) -> None:
        """Players may cross each other's moves, but not the GM's or their own character's."""
        if step is None:
            return
        if isinstance(command, Undo) or command.gm_only:
            latest = self.head.step
        elif isinstance(command, Act):
            latest = max(self._touched[THE_GM], self._touched.get(command.who, 0))
        else:
            return
        if step < latest:
            raise Refusal("stale", _("The table changed just before that. Please look again."))

    async def _commit(
        self, draft: Draft, before_saving: Callable[[sqlite3.Connection], None]
    ) -> None:
        def save_and_deliver(db: sqlite3.Connection) -> dict[SeatId, list[Line]]:
            before_saving(db)
            filed = draft.save(db)
            return {seat: list(log.lines_for(db, self.id, seat, filed)) for seat in seats}

        seats = {watcher.seat for watcher in self.watchers}
        news = await self.store.write(save_and_deliver)
        if draft.head.step != self.head.step:
            self._touched[_subject(draft.head.command)] = draft.head.step
        self.setup, self.pack, self.head = draft.setup, draft.pack, draft.head
        for watcher in self.watchers:
            watcher.lines += news[watcher.seat]
        self._wake()
        self._set_alarm()

    # Watching

    async def watch(self, watcher: Watcher) -> None:
        """Start sending a screen every new line, after the latest page of old ones."""
        async with self._lock:
            watcher.lines = await self.store.read(log.page_before, self.id, watcher.seat)
            self.watchers.add(watcher)
        self._wake()

    def unwatch(self, watcher: Watcher) -> None:
        self.watchers.discard(watcher)
        self._wake()

    def _wake(self) -> None:
        for watcher in self.watchers:
            watcher.changed.set()

    # Time

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        due = None if self.closed else self.shown_game().alarm()
        self._alarm = due and asyncio.create_task(self._ring(*due))

    async def _ring(self, at: float, command: Command[Any]) -> None:
        async def edit(draft: Draft) -> None:
            draft.play(command)

        await asyncio.sleep(at - self.now() + 0.01)
        while True:  # Until it is saved, which sets the next alarm and cancels this one.
            with suppress(Refusal):
                await self.change(edit)
            await asyncio.sleep(ALARM_RETRY_SECONDS)

    def _past(self, since: float) -> list[Moment]:
        """Rules are synchronous, so this alone reads on the event loop. Only a rewind asks."""

        def moments() -> Iterator[Moment]:
            mark = self.head.last_action
            while mark and mark.at >= since:
                then = saved.get_revision(
                    self.store.db, self.id, mark.revision, self.system.state_type
                )
                yield Moment(mark.revision, mark.at, mark.label, then.state)
                mark = then.last_action

        return list(moments())[::-1]


def _subject(command: object) -> Id:
    """Whose business a command is: a character's, the GM's, or (joining) nobody's."""
    if isinstance(command, Command) and not command.gm_only:
        return command.who if isinstance(command, Act) else ""
    return THE_GM
