"""Making room: the pictures and music that nothing uses any more."""

import asyncio
from typing import Any, Final

from litestar import Response, get, post

from rokumen.media import MAX_FOLDER_BYTES, MB
from rokumen.web.editor.desk import desk_of, sole_use
from rokumen.web.editor.forms import sent_form
from rokumen.web.editor.outline import Outline
from rokumen.web.entrance import see_other
from rokumen.web.site import Request


def megabytes(size: int) -> str:
    """Rounded up, so that a small file does not read as nothing.

    >>> megabytes(1), megabytes(500 * MB)
    ('0.1 MB', '500 MB')
    """
    return f"{-(-10 * size // MB) / 10:g} MB"


@get("/uploads")
async def uploads_page(request: Request) -> Response[str]:
    desk = await desk_of(request)
    uploads, in_use = await asyncio.to_thread(lambda: (desk.media.uploads(), desk.files_in_use()))
    return await Outline(desk).page(
        request,
        "uploads",
        part=None,
        taken=sum(upload.size for upload in uploads),
        most=MAX_FOLDER_BYTES,
        megabytes=megabytes,
        unused=[upload for upload in uploads if upload.name not in in_use],
    )


@post("/uploads")
async def delete_uploads(request: Request) -> Response[Any]:
    async with sole_use(request) as desk:
        await desk.delete_uploads((await sent_form(request)).get("name", ()))
    return see_other(desk.url("uploads"))


HANDLERS: Final = [uploads_page, delete_uploads]
