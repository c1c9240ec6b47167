"""A room's log for any seat, and the whole room for its GM."""

from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Final, Literal

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Stream

from rokumen.exchange import logs
from rokumen.exchange.names import file_name
from rokumen.exchange.room_export import export_room
from rokumen.exchange.room_import import import_room
from rokumen.packs.archive import MAX_ARCHIVE_BYTES
from rokumen.web import access
from rokumen.web.files.transfer import attachment, received, sent
from rokumen.web.render import language_of
from rokumen.web.site import Request, site_of


@get("/r/{room:str}/export/log")
async def export_log(
    request: Request,
    room: FromPath[str],
    layout: FromQuery[Literal["page", "text", "ccfolia"]] = "page",
) -> Stream:
    table = await access.perspective(request, room, cost=20)
    found = await site_of(request).rooms.get(room)
    writer = logs.LAYOUTS[layout](found, language_of(request), logs.local_zone())
    return Stream(
        logs.written(found, table.member.id, writer),
        media_type=writer.media_type,
        headers=attachment(file_name(table.name, writer.suffix)),
    )


@get("/r/{room:str}/export/room")
async def export_archive(request: Request, room: FromPath[str]) -> Stream:
    found = await access.require_gm(request, room)
    site_of(request).commands.spend((found.id, "archive"), cost=30)
    with ExitStack() as unless_sent:
        await export_room(found, file := unless_sent.enter_context(TemporaryFile()))
        unless_sent.pop_all()
    headers = attachment(file_name(found.setup.name, ".room.zip"))
    return Stream(sent(file), media_type="application/zip", headers=headers)


@post("/rooms/import", request_max_body_size=MAX_ARCHIVE_BYTES)
async def import_archive(request: Request, name: FromQuery[str] = "") -> Response[dict[str, str]]:
    """The body is the archive itself. The reply is as for a new room."""
    access.require_host(request)
    async with received(request, name or "room.zip") as file:
        room, token = await import_room(site_of(request).rooms, file)
    reply = {"room": room.id, "token": token, "invite": room.setup.invite}
    response = Response(reply, headers={"location": f"/r/{room.id}"})
    return access.with_seat(response, request, room.id, token)


HANDLERS: Final = [export_log, export_archive, import_archive]
