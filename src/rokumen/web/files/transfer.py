"""Moving files in and out without holding them in memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote

from rokumen.media import MB
from rokumen.packs.archive import MAX_ARCHIVE_BYTES, check_size
from rokumen.packs.convert import MAX_FILE_BYTES
from rokumen.web.site import Request


def attachment(name: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


@asynccontextmanager
async def received(request: Request, name: str) -> AsyncIterator[IO[bytes]]:
    """The request's body in a temporary file. Only a zip may be larger than a pack."""
    start = b""
    with TemporaryFile() as file:
        async for chunk in request.stream():
            start = (start + chunk[:2])[:2]
            limit = MAX_ARCHIVE_BYTES if start == b"PK" else MAX_FILE_BYTES
            check_size(name, file.tell() + len(chunk), limit)
            await asyncio.to_thread(file.write, chunk)
        yield file


async def sent(file: IO[bytes]) -> AsyncIterator[bytes]:
    """A file's content. The file is closed afterwards."""
    with file:
        file.seek(0)
        while chunk := await asyncio.to_thread(file.read, MB):
            yield chunk
