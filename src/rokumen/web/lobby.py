"""The host's front page: rooms, and games to start."""

import asyncio

from litestar import Response, Router, get, post
from litestar.params import FromPath, URLEncodedBody
from litestar.response import Redirect
from msgspec import Struct

from rokumen.i18n import say
from rokumen.kernel.pack import Pack
from rokumen.packs import Library, copy_media, shipped, shipped_ids
from rokumen.systems import SYSTEMS, system
from rokumen.table import saved
from rokumen.table.commands.base import MAX_NAME
from rokumen.table.room import Room
from rokumen.web import access
from rokumen.web.backdrops import cover_of, picture_url
from rokumen.web.editor.desk import home_of
from rokumen.web.entrance import see_other
from rokumen.web.render import language_of, page
from rokumen.web.site import Request, site_of


class NewGame(Struct):
    system: str
    pack: str
    name: str = ""


def _games(library: Library) -> list[Pack]:
    return [
        listed.pack
        for listed in library.listing()
        if listed.ready or (listed.own and not listed.trouble)
    ]


def _chosen(library: Library, system_id: str, pack_id: str | None) -> Pack:
    if pack_id:
        pack: Pack = library.get(system_id, pack_id)
        return pack
    packs: list[Pack] = [shipped(system_id, id_) for id_ in shipped_ids(system_id)]
    return next(pack for pack in packs if pack.characters)


async def open_room(
    request: Request, system_id: str, pack_id: str | None, name: str
) -> tuple[Room, str]:
    """A new room and its GM's token, for the host."""
    access.require_host(request)
    site = site_of(request)
    library = Library.of(site.data)
    pack = await asyncio.to_thread(_chosen, library, system(system_id).id, pack_id)
    name = name.strip() or say(pack.name, language_of(request))[:MAX_NAME]
    room, token = await site.rooms.create(pack, name)
    await asyncio.to_thread(copy_media, pack, library.media(pack), room.media)
    return room, token


@get("/")
async def lobby(request: Request) -> Response[str]:
    if not access.is_host(request):
        return page(request, "enter.html", host=True)
    site = site_of(request)
    rooms = await site.rooms.store.read(saved.list_rooms)
    games = await asyncio.to_thread(_games, Library.of(site.data))
    covered = [(p, picture_url(home_of(p.system, p.id), cover_of(p))) for p in games]
    return page(request, "lobby.html", games=covered, rooms=rooms, systems=SYSTEMS, system=system)


@post("/rooms")
async def start_game(request: Request, data: URLEncodedBody[NewGame]) -> Redirect:
    room, token = await open_room(request, data.system, data.pack, data.name)
    return access.with_seat(see_other(f"/r/{room.id}"), request, room.id, token)


@post("/r/{room:str}/delete")
async def delete_room(request: Request, room: FromPath[str]) -> Redirect:
    await access.delete_room(request, room)
    return see_other("/")


@get("/credits")
async def credits_page(request: Request) -> Response[str]:
    return page(request, "credits.html", systems=[system(id_) for id_ in SYSTEMS])


router = Router(
    "/", route_handlers=[lobby, start_game, delete_room, credits_page], include_in_schema=False
)
