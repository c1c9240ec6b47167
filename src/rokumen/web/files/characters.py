"""Taking a character out of a room, and bringing some in."""

import asyncio
from typing import IO, Final, Literal
from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery

from rokumen.exchange.arrival import Arrival, Reception
from rokumen.exchange.bringing import bring
from rokumen.exchange.departure import FORMS, Departure, File, foreign_file
from rokumen.exchange.pieces import piece_as_foreign
from rokumen.exchange.reading import read_characters
from rokumen.i18n import say
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side, no_such_character
from rokumen.kernel.seat import Id, not_yours
from rokumen.kernel.text import phrasebook
from rokumen.packs.archive import MAX_ARCHIVE_BYTES
from rokumen.packs.mistakes import brief
from rokumen.table.commands.base import PLAYERS, only_watching
from rokumen.table.perspective import Perspective
from rokumen.web import access
from rokumen.web.files.transfer import attachment, received
from rokumen.web.render import language_of, page, render
from rokumen.web.site import Request, site_of

_ = phrasebook(__name__)


async def _file(request: Request, table: Perspective, who: Id, form: str) -> File:
    language = language_of(request)
    if who not in table.tokens:
        raise no_such_character()
    if not table.seat.controls(who):
        raise not_yours()
    if who in table.pieces:
        return foreign_file(piece_as_foreign(table.pieces[who], language, *table.notes(who)), form)
    game = (await site_of(request).rooms.get(table.room_id)).game()
    departure = Departure(game, who, language, *table.notes(who), table.seat)
    return await asyncio.to_thread(departure.file, form)


@get("/r/{room:str}/export")
async def export_page(request: Request, room: FromPath[str], who: FromQuery[str]) -> Response[str]:
    table = await access.perspective(request, room, cost=5)
    clipboard = (await _file(request, table, who, "ccfolia")).content.decode()
    token, path = table.tokens[who], f"/r/{table.room_id}"
    links = {
        form: (f"{path}/export/character?{urlencode({'who': who, 'form': form})}", "")
        for form in FORMS
        if form != "rokumen" or token.side is Side.PC
    }
    return page(
        request, "files/export.html", table=table, token=token, links=links, clipboard=clipboard
    )


@get("/r/{room:str}/export/character")
async def export_character(
    request: Request,
    room: FromPath[str],
    who: FromQuery[str],
    form: FromQuery[Literal["rokumen", "ccfolia", "udonarium"]] = "rokumen",
) -> Response[bytes]:
    table = await access.perspective(request, room, cost=5)
    file = await _file(request, table, who, form)
    return Response(file.content, media_type=file.media_type, headers=attachment(file.name))


async def _playing(request: Request, room: str, cost: int) -> Perspective:
    table = await access.perspective(request, room, cost)
    if table.member.role not in PLAYERS:
        raise only_watching()
    return table


@get("/r/{room:str}/bring")
async def bring_page(request: Request, room: FromPath[str]) -> Response[str]:
    return page(request, "files/bring.html", table=await _playing(request, room, 1))


@post(
    "/r/{room:str}/bring",
    media_type="text/html",
    status_code=200,
    request_max_body_size=MAX_ARCHIVE_BYTES,
)
async def bring_characters(
    request: Request,
    room: FromPath[str],
    name: FromQuery[str] = "",
    pick: FromQuery[list[int] | None] = None,
) -> str:
    """The body is the file itself. A lone character that fits joins at once.

    Otherwise the reply asks which to bring, and the file is sent again with ``pick``.
    """
    table, language = await _playing(request, room, 10), language_of(request)
    found, name = (
        await site_of(request).rooms.get(room),
        brief(name) or say(_("The text"), language),
    )
    reception = Reception(found.game(), language)

    def tried(file: IO[bytes]) -> list[Arrival]:
        return list(map(reception.receive, read_characters(file, name)))

    async with received(request, name) as file, site_of(request).one_at_a_time(f"bring {room}"):
        arrivals = await asyncio.to_thread(tried, file)
    if pick is not None:
        arrivals = [arrival for number, arrival in enumerate(arrivals) if number in pick]
        if not arrivals:
            raise Refusal("bad_value", _("Choose at least one character."))
    elif len(arrivals) > 1 or arrivals[0].obstacle:
        return str(
            render("files/arrivals.html", language, table=table, arrivals=arrivals, ask=True)
        )
    await bring(found, table.member.id, arrivals)
    return str(render("files/arrivals.html", language, table=table, arrivals=arrivals, ask=False))


HANDLERS: Final = [export_page, export_character, bring_page, bring_characters]
