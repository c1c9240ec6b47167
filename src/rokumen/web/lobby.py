"""The host's front page: rooms, and games to start."""

from litestar import Response, Router, get, post
from litestar.params import FromPath, URLEncodedBody
from litestar.response import Redirect
from msgspec import Struct

from rokumen.i18n import say
from rokumen.packs import shipped, shipped_ids
from rokumen.systems import SYSTEMS, system
from rokumen.table import saved
from rokumen.table.room import Room
from rokumen.web import access
from rokumen.web.entrance import see_other
from rokumen.web.render import language_of, page
from rokumen.web.screen import BACKDROPS
from rokumen.web.site import Request, site_of


class NewGame(Struct):
    system: str
    pack: str
    name: str = ""


def _games(system_id: str):
    try:
        return [p for p in (shipped(system_id, i) for i in shipped_ids(system_id)) if p.characters]
    except Exception:
        return []


async def open_room(
    request: Request, system_id: str, pack_id: str | None, name: str
) -> tuple[Room, str]:
    """A new room and its GM's token, for the host."""
    access.require_host(request)
    system(system_id)
    pack = shipped(system_id, pack_id) if pack_id else _games(system_id)[0]
    name = name.strip() or say(pack.name, language_of(request))[:60]
    return await site_of(request).rooms.create(pack, name)


@get("/")
async def lobby(request: Request) -> Response[str]:
    if not access.is_host(request):
        return page(request, "enter.html", host=True)
    rooms = await site_of(request).rooms.store.read(saved.list_rooms)
    games = [(system(id_), _games(id_)) for id_ in SYSTEMS if _games(id_)]
    return page(request, "lobby.html", games=games, rooms=rooms, system=system, built_in=BACKDROPS)


@post("/rooms")
async def start_game(request: Request, data: URLEncodedBody[NewGame]) -> Redirect:
    room, token = await open_room(request, data.system, data.pack, data.name)
    return access.with_seat(see_other(f"/r/{room.id}"), request, room.id, token)


@post("/r/{room:str}/delete")
async def delete_room(request: Request, room: FromPath[str]) -> Redirect:
    await site_of(request).rooms.delete((await access.require_gm(request, room)).id)
    return see_other("/")


@get("/credits")
async def credits_page(request: Request) -> Response[str]:
    return page(request, "credits.html", systems=[system(id_) for id_ in SYSTEMS])


router = Router(
    "/", route_handlers=[lobby, start_game, delete_room, credits_page], include_in_schema=False
)
