"""All the rooms of one data folder."""

import asyncio
import secrets
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final

from rokumen.kernel.dice import Dice, SystemDice
from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.media import Media
from rokumen.systems import system
from rokumen.table import saved
from rokumen.table.commands.base import tidy_name
from rokumen.table.records import GM_SEAT, Member, Revision, Role, Setup, digest, new_secret
from rokumen.table.room import Room
from rokumen.table.store import Store

HEARTBEAT_SECONDS: Final = 2


class Rooms:
    def __init__(self, folder: Path, dice: Dice | None = None) -> None:
        self.folder, self.dice = folder, dice or SystemDice()
        self.store = Store(folder)
        self._open: dict[str, Room] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keep the clock while the server runs, and close everything afterwards."""
        heartbeat = asyncio.create_task(self._keep_time())
        try:
            yield
        finally:
            heartbeat.cancel()
            for room in list(self._open.values()):
                await room.close()
            with suppress(Refusal):
                await self.store.save_uptime()
            self.store.close()

    async def create(self, pack: Pack, name: str) -> tuple[Room, str]:
        """A new room, and its GM's token."""
        token = new_secret()
        gm = Member(GM_SEAT, "GM", Role.GM, token_digests=(digest(token),))
        setup = Setup(name=tidy_name(name), invite=new_secret(), members={gm.id: gm})
        head = Revision(number=0, at=self.store.uptime(), state=system(pack.system)(pack).state)
        room = saved.SavedRoom(self.fresh_id(), pack.system, setup, pack, head)
        await self.store.write(saved.add_room, room)
        return await self.get(room.id), token

    async def get(self, room_id: str) -> Room:
        if room_id not in self._open:
            room = await self.store.read(saved.get_room, room_id)
            if room_id not in self._open:  # Someone else may have opened it meanwhile.
                self._open[room_id] = Room(self.store, room, self.media(room_id), self.dice)
        return self._open[room_id]

    async def delete(self, room_id: str) -> None:
        """Works on a room too damaged to open."""
        await self.store.write(saved.delete_room, room_id)
        if room := self._open.pop(room_id, None):
            await room.close()
        await asyncio.to_thread(shutil.rmtree, self.media(room_id).folder, ignore_errors=True)

    def media(self, room_id: str) -> Media:
        return Media(self.folder / "media" / room_id)

    @staticmethod
    def fresh_id() -> str:
        return secrets.token_hex(6)

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            with suppress(Refusal):  # A full disk is reported to whoever next acts.
                await self.store.save_uptime()
