"""The table's page, and what it fetches beside the socket."""

import asyncio
from typing import Annotated, Any, Literal, cast

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.types import ASGIApp
from msgspec.structs import replace
from starlette.responses import FileResponse

from rokumen.media import BACKDROP_SIDE, MAX_AUDIO_BYTES, MEDIA_TYPES, PORTRAIT_SIDE
from rokumen.table import log, saved
from rokumen.table.commands import parse
from rokumen.table.commands.stage import ClearPortrait, SetStage, set_portrait
from rokumen.table.draft import Draft
from rokumen.table.perspective import Perspective
from rokumen.table.records import NOBODY, digest
from rokumen.web import access
from rokumen.web.dialogs import dialog
from rokumen.web.errors import not_found
from rokumen.web.regions import log_lines, regions
from rokumen.web.render import language_of, macros, page
from rokumen.web.screen import Screen, Watching
from rokumen.web.site import Request, site_of


def _screen(request: Request, table: Perspective) -> Screen:
    address, token = site_of(request).shared_url(request), access.credential(request)
    return Screen(table, language_of(request), Watching(), address, token)


@get("/")
async def table_page(request: Request, room: FromPath[str]) -> Response[str]:
    found = await site_of(request).rooms.get(room)
    held = digest(access.credential(request))
    for claim in found.setup.claims:
        if claim.token_digest == held:
            return page(request, "claimed.html", code=claim.code)
    table = await access.perspective(request, room)
    screen, seat = _screen(request, table), table.member.id
    lines = log_lines(screen, await found.store.read(log.page_before, room, seat))
    read_to = await found.store.read(saved.get_bookmark, room, seat)
    return page(
        request, "table.html", screen=screen, regions=regions(screen), lines=lines, read_to=read_to
    )


@get("/tv")
async def tv_page(request: Request, room: FromPath[str]) -> Response[str]:
    found, member = await access.require_seat(request, room)
    site_of(request).commands.spend((found.id, member.id, "reading"))
    screen = _screen(request, Perspective(found, NOBODY))
    invite = not found.setup.locked and _screen(request, Perspective(found, member)).invite
    return page(request, "tv.html", screen=screen, regions=regions(screen, tv=True), invite=invite)


@get("/lines", media_type="text/html")
async def older_lines(
    request: Request, room: FromPath[str], before: Annotated[int, QueryParameter(ge=1, le=2**53)]
) -> str:
    table = await access.perspective(request, room)
    lines = await site_of(request).rooms.store.read(log.page_before, room, table.member.id, before)
    return str(log_lines(_screen(request, table), lines))


@get("/search", media_type="text/html")
async def search(request: Request, room: FromPath[str], text: FromQuery[str]) -> str:
    table = await access.perspective(request, room, cost=20)
    lines = await site_of(request).rooms.store.scan(log.search, room, table.member.id, text)
    found = log_lines(_screen(request, table), lines)
    return str(macros(language_of(request), "table/log.html").found(found))


@post("/dialog", media_type="text/html", status_code=200)
async def open_dialog(request: Request, room: FromPath[str], data: JSONBody[dict[str, Any]]) -> str:
    table = await access.perspective(request, room)
    form = dialog(table, parse(data, table.system))
    return str(macros(language_of(request), "table/offers.html").dialog(form))


@get("/media/{name:str}")
async def media(request: Request, room: FromPath[str], name: FromPath[str]) -> ASGIApp:
    """Safari plays only what it can fetch in ranges, which Litestar's own files do not offer."""
    found, member = await access.require_seat(request, room)
    if not (Perspective(found, member).may_fetch(name) and (path := found.media.path(name))):
        raise not_found()
    headers = {"cache-control": "private, max-age=86400"}
    return cast(ASGIApp, FileResponse(path, 200, headers, MEDIA_TYPES[path.suffix[1:]]))


@post("/upload/{use:str}", status_code=200, request_max_body_size=MAX_AUDIO_BYTES)
async def upload(
    request: Request,
    room: FromPath[str],
    use: FromPath[Literal["portrait", "backdrop", "music"]],
    who: FromQuery[str] = "",
) -> dict[str, str]:
    """The body is the file itself."""
    found, member = await access.require_seat(request, room)
    site_of(request).commands.spend((found.id, member.id), cost=10)
    command = ClearPortrait(who) if use == "portrait" else SetStage()
    command.authorise(member)
    await command.run(Draft(found, member.id))  # Refuse before anything is read or kept.
    async with site_of(request).one_at_a_time("upload", found.id, member.id):
        data = await request.body()
        if use == "music":
            name = await asyncio.to_thread(found.media.add_audio, data)
        else:
            side = PORTRAIT_SIDE if use == "portrait" else BACKDROP_SIDE
            async with site_of(request).one_at_a_time("pictures"):  # Each may take 300 MB.
                name = await asyncio.to_thread(found.media.add_image, data, side)

    async def show(draft: Draft) -> None:
        if use == "portrait":
            set_portrait(draft, who, name)
        else:
            await replace(command, **{use: name}).run(draft)

    await found.change(show, member.id)
    return {}


router = Router(
    "/r/{room:str}",
    route_handlers=[table_page, tv_page, older_lines, search, open_dialog, media, upload],
    include_in_schema=False,
)
