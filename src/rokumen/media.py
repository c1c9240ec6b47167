"""A folder of uploaded pictures and music, checked on the way in and named by content."""

import hashlib
import io
import os
import re
import threading
import time
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import filetype
from msgspec import Struct
from PIL import Image, ImageOps

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

MB: Final = 2**20
MAX_IMAGE_BYTES: Final = 10 * MB
MAX_PIXELS: Final = 40_000_000
MAX_AUDIO_BYTES: Final = 30 * MB
MAX_FOLDER_BYTES: Final = 500 * MB
FRESH_SECONDS: Final = 3600
"""A new upload may belong to a form that is not saved yet."""
BACKDROP_SIDE: Final = 1920
PORTRAIT_SIDE: Final = 768

MEDIA_TYPES: Final = {
    "webp": "image/webp",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
}
_NAME: Final = re.compile(rf"[0-9a-f]{{32}}\.({'|'.join(MEDIA_TYPES)})")
_DELETING: Final = threading.Lock()


class Upload(Struct, frozen=True):
    name: str
    size: int
    fresh: bool


class Media:
    """Adding is slow: call it off the event loop."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path | None:
        """Where a file is, if the name is one of ours."""
        path = self.folder / name
        return path if _NAME.fullmatch(name) and path.is_file() else None

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.glob("*") if _NAME.fullmatch(path.name))

    def uploads(self) -> list[Upload]:
        """The largest first."""
        with _DELETING:
            return sorted(map(_upload, self.files()), key=lambda upload: -upload.size)

    def delete(self, names: Iterable[str], in_use: Collection[str]) -> None:
        """Delete those of ``names`` that are neither in use nor fresh."""
        for name in names:
            with _DELETING:
                path = None if name in in_use else self.path(name)
                if path and not (upload := _upload(path)).fresh:
                    left = self._bytes - upload.size
                    path.unlink()
                    self._bytes = left

    def add_image(self, data: bytes, side: int = BACKDROP_SIDE) -> str:
        """Keep a picture, upright, scaled to fit ``side`` and without its metadata."""
        _limit(len(data), MAX_IMAGE_BYTES)
        too_big = Refusal("too_large", _("A picture may have at most 40 megapixels."))
        try:
            with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise too_big
                image.thumbnail((side, side))
                upright = ImageOps.exif_transpose(image).convert("RGBA")
        except Image.DecompressionBombError:
            raise too_big from None
        except (OSError, SyntaxError, ValueError):
            reason = _("That is not a readable PNG, JPEG, GIF or WebP picture.")
            raise Refusal("bad_media", reason) from None
        upright.info.clear()
        upright.save(scaled := io.BytesIO(), "WEBP", quality=85)
        return self._keep(scaled.getvalue(), "webp")

    def add_audio(self, data: bytes) -> str:
        _limit(len(data), MAX_AUDIO_BYTES)
        kind = filetype.audio_match(data)
        if not kind or kind.extension not in MEDIA_TYPES:
            raise Refusal("bad_media", _("That is not an MP3, M4A, Ogg or WAV file."))
        return self._keep(data, kind.extension)

    def copy(self, path: Path) -> str:
        """Keep a file from another such folder as it is, under the same name."""
        return self._keep(path.read_bytes(), path.suffix[1:])

    def _keep(self, data: bytes, suffix: str) -> str:
        name = f"{hashlib.sha256(data).hexdigest()[:32]}.{suffix}"
        with _DELETING:
            if path := self.path(name):
                path.touch()  # Uploaded again, it is fresh again.
                return name
            if self._bytes + len(data) > MAX_FOLDER_BYTES:
                reason = _(
                    "Pictures and music may take at most 500 MB in all. "
                    "The GM can delete unused ones on the pack editor's front page."
                )
                raise Refusal("too_large", reason)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.folder) as scratch:
                with (unfinished := Path(scratch, name)).open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                unfinished.replace(self.folder / name)
        except OSError as error:
            raise not_saved(error) from error
        with _DELETING:
            self._bytes += len(data)
        return name

    @cached_property
    def _bytes(self) -> int:
        return sum(path.stat().st_size for path in self.files())


def not_saved(error: Exception) -> Refusal:
    """Players may read this, so it leaves out the path, which holds the host's user name."""
    why = getattr(error, "strerror", None) or str(error)
    return Refusal("storage", _("Nothing was saved: {error}", error=why))


def _upload(path: Path) -> Upload:
    found = path.stat()
    return Upload(path.name, found.st_size, time.time() - found.st_mtime < FRESH_SECONDS)


def _limit(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal("too_large", _("That file is over the limit of {n} MB.", n=limit // MB))
