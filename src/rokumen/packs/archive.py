"""Reading zip archives from anyone. Nothing is unpacked onto the disk."""

import io
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Final

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.media import MB
from rokumen.packs.mistakes import brief

_ = phrasebook(__name__)

MAX_ARCHIVE_BYTES: Final = 600 * MB
MAX_ENTRIES: Final = 5000

_DAMAGE: Final = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    ValueError,
)
_ENCRYPTED: Final = 0x1
_UTF8_NAME: Final = 0x800


def is_archive(file: IO[bytes]) -> bool:
    file.seek(0)
    signature = file.read(4)
    file.seek(0)
    return signature in (b"PK\x03\x04", b"PK\x05\x06")


class Archive:
    """The files of a zip, without the folder around them or what macOS adds.

    The caller keeps ``file`` open while reading, and closes it.
    """

    def __init__(self, file: IO[bytes]) -> None:
        try:
            _check_directory(file)
            self._zip = zipfile.ZipFile(file)
        except _DAMAGE:
            raise Refusal("bad_archive", _("That is not a readable zip archive.")) from None
        entries = self._zip.infolist()
        if len(entries) > MAX_ENTRIES:
            raise _too_many()
        if sum(entry.file_size for entry in entries) > MAX_ARCHIVE_BYTES:
            reason = _("An archive may unpack to at most {n} MB.", n=MAX_ARCHIVE_BYTES // MB)
            raise Refusal("too_large", reason)
        self._entries = _by_name(entries)
        self.names = list(self._entries)

    def read(self, name: str, limit: int) -> bytes:
        """One file's content, unless it is over ``limit`` bytes."""
        if not (entry := self._entries.get(name)):
            raise Refusal("bad_archive", _("The archive has no “{name}”.", name=brief(name)))
        check_size(name, entry.file_size, limit)
        if entry.flag_bits & _ENCRYPTED:
            raise Refusal("bad_archive", _("The archive has a password. Zip it again without."))
        # Only these two can be stopped from unpacking to more than they declare.
        if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with suppress(*_DAMAGE), self._zip.open(entry) as content:
                return content.read(entry.file_size + 1)
        reason = _("“{name}” in the archive is damaged or unusually compressed.", name=brief(name))
        raise Refusal("bad_archive", reason)


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        reason = _("“{name}” is over the limit of {n} MB.", name=brief(name), n=limit // MB)
        raise Refusal("too_large", reason)


def _too_many() -> Refusal:
    return Refusal("too_large", _("An archive may hold at most {n} entries.", n=MAX_ENTRIES))


def _check_directory(file: IO[bytes]) -> None:
    """zipfile loads the whole list of entries, so look first at how long it says it is."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - 2**16 - 22))
    _before, found, end = file.read().rpartition(b"PK\x05\x06")
    if found and len(end) >= 12:
        count, size = struct.unpack_from("<HI", end, 6)
        if count > MAX_ENTRIES or size > MAX_ENTRIES * 1024:
            raise _too_many()


def _by_name(entries: Iterable[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    found: dict[tuple[str, ...], zipfile.ZipInfo] = {}
    for entry in entries:
        name = _name(entry)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if name.startswith("/") or ".." in parts or name[1:3] == ":/":
            reason = _("“{name}” points outside the archive.", name=brief(name))
            raise Refusal("bad_archive", reason)
        if name.endswith("/") or not parts or any(map(_is_clutter, parts)):
            continue
        if found.setdefault(parts, entry) is not entry:
            raise Refusal("bad_archive", _("The archive holds “{name}” twice.", name=brief(name)))
    folders = zip(*(parts[:-1] for parts in found), strict=False)
    depth = next(n for n, names in enumerate([*folders, ()]) if len(set(names)) != 1)
    return {"/".join(parts[depth:]): entry for parts, entry in found.items()}


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _name(entry: zipfile.ZipInfo) -> str:
    """Neither macOS (UTF-8, decomposed) nor Japanese Windows (cp932) marks its encoding."""
    name = entry.orig_filename
    if not entry.flag_bits & _UTF8_NAME:
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeDecodeError:
            name = name.encode("cp437").decode("cp932", "replace")
    return unicodedata.normalize("NFC", name).replace("\\", "/")
