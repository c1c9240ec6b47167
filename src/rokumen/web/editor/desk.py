"""The pack being edited, wherever it is kept, and who may edit it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

from rokumen.kernel.pack import Pack
from rokumen.media import Media
from rokumen.packs import Library, Mistake, mistakes_in, to_toml
from rokumen.packs.archive import check_size
from rokumen.packs.convert import MAX_FILE_BYTES
from rokumen.packs.references import files_in
from rokumen.packs.writing import PACK_FILE
from rokumen.table.draft import Draft
from rokumen.table.room import Room
from rokumen.web import access
from rokumen.web.errors import not_found
from rokumen.web.site import Request, site_of


class Desk(ABC):
    room: Room | None = None
    """A room's pack must stay playable. One in the library may be saved with mistakes."""
    printing: str
    """The address of its print pages."""

    def __init__(self, home: str, pack: Any, media: Media) -> None:
        self.home, self.pack, self.media = home, pack, media

    def url(self, *steps: str, **query: object) -> str:
        path = "/".join((self.home, *steps))
        return f"{path}?{urlencode(query)}" if query else path

    async def mistakes(self, pack: Pack) -> list[Mistake]:
        def look() -> list[Mistake]:
            return mistakes_in(pack, {path.name for path in self.media.files()})

        return await asyncio.to_thread(look)

    def files_in_use(self) -> set[str]:
        return files_in(self.pack)

    @abstractmethod
    async def save(self, pack: Pack) -> None: ...

    @abstractmethod
    async def delete_uploads(self, names: Iterable[str]) -> None:
        """Any that is in use by now, or fresh, stays."""

    @abstractmethod
    def simulation(self, fight: str) -> str:
        """The address at which one of the pack's fights is simulated."""


class LibraryDesk(Desk):
    def __init__(self, library: Library, pack: Pack) -> None:
        super().__init__(home_of(pack.system, pack.id), pack, library.media(pack))
        self.library, self.printing = library, f"/print/{pack.system}/{pack.id}"

    async def save(self, pack: Pack) -> None:
        await asyncio.to_thread(self.library.save, pack)

    async def delete_uploads(self, names: Iterable[str]) -> None:
        await asyncio.to_thread(self.library.delete_uploads, self.pack, names)

    def simulation(self, fight: str) -> str:
        query = {"system": self.pack.system, "pack": self.pack.id, "fight": fight}
        return f"/simulate?{urlencode(query)}"


class RoomDesk(Desk):
    room: Room

    def __init__(self, room: Room) -> None:
        super().__init__(f"/r/{room.id}/pack", room.pack, room.media)
        self.room, self.printing = room, f"/r/{room.id}/print"

    async def save(self, pack: Pack) -> None:
        check_size(
            PACK_FILE, len((await asyncio.to_thread(to_toml, pack)).encode()), MAX_FILE_BYTES
        )
        await self.room.replace_pack(pack)

    def files_in_use(self) -> set[str]:
        setup = self.room.setup
        return files_in(self.room.pack) | {setup.backdrop, setup.music, *setup.portraits.values()}

    async def delete_uploads(self, names: Iterable[str]) -> None:
        async def while_nothing_changes(_draft: Draft) -> None:
            await asyncio.to_thread(lambda: self.media.delete(names, self.files_in_use()))

        await self.room.change(while_nothing_changes)

    def simulation(self, fight: str) -> str:
        return f"/r/{self.room.id}/simulate?{urlencode({'fight': fight})}"


def home_of(system_id: str, pack_id: str) -> str:
    return f"/packs/{system_id}/{pack_id}"


def library_of(request: Request) -> Library:
    return Library.of(site_of(request).data)


async def desk_of(request: Request) -> Desk:
    """The pack that the address names, for the host or that room's GM."""
    place = request.path_params
    if "room" in place:
        return RoomDesk(await access.require_gm(request, place["room"]))
    access.require_host(request)
    library, named = library_of(request), (place["system"], place["pack"])
    if not await asyncio.to_thread(library.owns, *named):
        raise not_found()
    return LibraryDesk(library, await asyncio.to_thread(library.draft, *named))


@asynccontextmanager
async def sole_use(request: Request) -> AsyncIterator[Desk]:
    """The desk for one change at a time, so that two tabs cannot undo each other's entries."""
    home = (await desk_of(request)).home
    await request.body()  # A slow sender must not keep the others waiting.
    async with site_of(request).one_at_a_time("editing", home):
        yield await desk_of(request)
