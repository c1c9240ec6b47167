"""The host's library: starting, importing and deleting packs."""

import asyncio
from tempfile import TemporaryFile
from typing import Annotated, Any, Final

from litestar import Response, get, post
from litestar.params import FromQuery, URLEncodedBody
from msgspec import Meta, Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.packs.archive import MAX_ARCHIVE_BYTES
from rokumen.packs.mistakes import brief
from rokumen.systems import system
from rokumen.web import access
from rokumen.web.backdrops import cover_of, picture_url
from rokumen.web.editor.desk import home_of, library_of
from rokumen.web.editor.versions import is_outdated, version_of
from rokumen.web.entrance import see_other
from rokumen.web.errors import STATUS
from rokumen.web.render import language_of, page
from rokumen.web.site import Request, site_of

_ = phrasebook(__name__)


class Chosen(Struct):
    system: str
    pack: str
    name: Annotated[str, Meta(max_length=200)] = ""
    both: bool = False
    was: str | None = None


async def _page(
    request: Request, done: Words = "", refusal: Refusal | None = None, *, outdated: bool = False
) -> Response[str]:
    listing = await asyncio.to_thread(library_of(request).listing)
    homes = [(each, home_of(each.system, each.id)) for each in listing]
    return page(
        request,
        "editor/shelf.html",
        STATUS.get(refusal.code, 422) if refusal else 409 if outdated else 200,
        books=[(each, home, picture_url(home, cover_of(each.pack))) for each, home in homes],
        system=system,
        version_of=version_of,
        done=done,
        refusal=refusal,
        outdated=outdated,
    )


@get("/")
async def shelf(request: Request) -> Response[str]:
    access.require_host(request)
    return await _page(request)


@post("/")
async def start(request: Request, data: URLEncodedBody[Chosen]) -> Response[Any]:
    access.require_host(request)
    if not (name := data.name.strip()):
        return await _page(request, refusal=Refusal("no_name", _("Give your game a title.")))
    only = None if data.both else language_of(request)
    pack = await asyncio.to_thread(library_of(request).start, data.system, data.pack, name, only)
    return see_other(home_of(pack.system, pack.id))


@post("/delete")
async def delete(request: Request, data: URLEncodedBody[Chosen]) -> Response[Any]:
    access.require_host(request)
    library, named = library_of(request), (data.system, data.pack)
    async with site_of(request).one_at_a_time("editing", home_of(*named)):
        listing = await asyncio.to_thread(library.listing)
        if any(is_outdated(data.was, b.pack) for b in listing if (b.system, b.id) == named):
            return await _page(request, outdated=True)
        await asyncio.to_thread(library.delete, *named)
    return see_other("/packs")


@post("/import", request_max_body_size=MAX_ARCHIVE_BYTES)
async def import_pack(
    request: Request, name: FromQuery[str] = "", overwrite: FromQuery[bool] = False
) -> Response[str]:
    """The body is the file itself."""
    access.require_host(request)
    try:
        with TemporaryFile() as file:
            async for chunk in request.stream():
                await asyncio.to_thread(file.write, chunk)
            add = library_of(request).add
            async with site_of(request).one_at_a_time("pictures"):
                pack, new = await asyncio.to_thread(add, file, brief(name), overwrite=overwrite)
    except Refusal as refusal:
        return await _page(request, refusal=refusal)
    if new:
        return await _page(request, _("Imported “{name}” as {id}.", name=pack.name, id=pack.id))
    return await _page(request, _("“{name}” is already in your library.", name=pack.name))


HANDLERS: Final = [shelf, start, delete, import_pack]
