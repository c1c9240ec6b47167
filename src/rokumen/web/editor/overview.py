"""A pack's front page: playing it, sharing it, and bringing a room's copy up to date."""

import asyncio
from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile
from typing import Any, Final

from litestar import Response, get, post
from litestar.params import FromQuery
from litestar.response import Stream

from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.media import MB
from rokumen.packs import Mistake, Mistakes, copy_media, edits, to_toml
from rokumen.packs.references import is_file, media_in, redirect
from rokumen.packs.shapes import as_data
from rokumen.packs.writing import write_archive
from rokumen.web.backdrops import cover_of
from rokumen.web.editor.desk import Desk, desk_of, library_of, sole_use
from rokumen.web.editor.forms import sent_form
from rokumen.web.editor.outline import Outline
from rokumen.web.editor.versions import is_outdated
from rokumen.web.entrance import see_other
from rokumen.web.errors import not_found
from rokumen.web.render import to_json
from rokumen.web.site import Request


async def _library_version(request: Request, desk: Desk) -> Any:
    """The pack that a room was made from, as it is now, if that can still be played."""
    if not desk.room:
        return None
    try:
        return await asyncio.to_thread(library_of(request).get, desk.pack.system, desk.pack.id)
    except Refusal:
        return None


def _differences(pack: Pack, newer: Pack) -> list[object]:
    """Both sides of whatever an update could replace."""
    sides = (as_data(pack), as_data(newer))
    return [
        (at, side.get(at[0], {}).get(at[1]) if at[1:] else side.get(at[0]))
        for at in edits.news(pack, newer)
        for side in sides
    ]


async def _page(
    request: Request, desk: Desk, status: int = 200, in_the_way: Sequence[Mistake] = ()
) -> Response[str]:
    newer = await _library_version(request, desk)
    return await Outline(desk).page(
        request,
        "overview",
        status,
        part=None,
        cover=cover_of(desk.pack),
        mistakes=await desk.mistakes(desk.pack),
        has_media=any(media_in(desk.pack)),
        newer=newer,
        news=list(edits.news(desk.pack, newer)) if newer else [],
        differences=_differences(desk.pack, newer) if newer else [],
        in_the_way=in_the_way,
        outdated=status == 409,
        updated="updated" in request.query_params,
    )


@get("/")
async def overview(request: Request) -> Response[str]:
    return await _page(request, await desk_of(request))


@post("/update")
async def update(request: Request, was: FromQuery[str | None] = None) -> Response[Any]:
    """Take the chosen entries from the library's version. What only the room has, it keeps."""
    async with sole_use(request) as desk:
        if not (newer := await _library_version(request, desk)):
            raise not_found()
        if is_outdated(was, _differences(desk.pack, newer)):
            return await _page(request, desk, 409)
        chosen = set((await sent_form(request)).get("take", ()))
        places = {at for at in edits.news(desk.pack, newer) if chosen & {"all", to_json(at)}}
        pack = edits.updated(desk.pack, newer, places)
        await asyncio.to_thread(copy_media, pack, library_of(request).media(newer), desk.media)
        if in_the_way := await desk.mistakes(pack):
            return await _page(request, desk, 422, in_the_way)
        await desk.save(pack)
    return see_other(desk.url(updated=1))


async def _finished(request: Request) -> Desk:
    """Nobody could import a pack with mistakes."""
    desk = await desk_of(request)
    if found := await desk.mistakes(desk.pack):
        raise Mistakes(desk.pack.id, found)
    return desk


def _download(desk: Desk, suffix: str) -> dict[str, str]:
    name = f"{desk.pack.id}.{desk.pack.system}.{suffix}"
    return {"content-disposition": f'attachment; filename="{name}"'}


@get("/export.toml")
async def export_file(request: Request) -> Response[bytes]:
    """One file has no room for pictures and music, so it does not name them either."""
    desk = await _finished(request)
    pack = redirect(desk.pack, lambda use: None if is_file(use) else use.key)
    text = await asyncio.to_thread(to_toml, pack)
    return Response(text.encode(), media_type="application/toml", headers=_download(desk, "toml"))


@get("/export.zip")
async def export_archive(request: Request) -> Stream:
    desk = await _finished(request)

    def chunks() -> Iterator[bytes]:
        with TemporaryFile() as file:
            write_archive(desk.pack, desk.media, file)
            file.seek(0)
            yield from iter(lambda: file.read(MB), b"")

    return Stream(chunks(), media_type="application/zip", headers=_download(desk, "zip"))


HANDLERS: Final = [overview, update, export_file, export_archive]
