"""Reading a pack from a TOML file, a folder or an archive."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Final

from msgspec import Struct

from rokumen.kernel.pack import PACK_FORMAT, Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.media import MAX_AUDIO_BYTES, MAX_IMAGE_BYTES, Media
from rokumen.packs.archive import Archive, check_size, is_archive
from rokumen.packs.check import mistakes_in
from rokumen.packs.convert import MAX_FILE_BYTES, convert, parse_toml
from rokumen.packs.mistakes import Mistake, Mistakes, brief, with_suggestion
from rokumen.packs.references import is_file, media_in, redirect
from rokumen.packs.shipped import pack_from
from rokumen.packs.writing import PACK_FILE
from rokumen.systems import SYSTEMS

_ = phrasebook(__name__)

OWN_FIELDS: Final = ("id", "name")
"""What a file may not leave to the pack that it extends."""


class _Format(Struct):
    format: int


class _System(Struct):
    system: str


class Folder:
    """The files in a folder and in its ``media``, read as an ``Archive``'s are."""

    def __init__(self, folder: Path) -> None:
        self._paths = {
            unicodedata.normalize("NFC", path.relative_to(folder).as_posix()): path
            for path in sorted([*folder.glob("[!.]*"), *folder.glob("media/[!.]*")])
            if path.is_file()
        }
        self.names = list(self._paths)

    def read(self, name: str, limit: int) -> bytes:
        check_size(name, self._paths[name].stat().st_size, limit)
        return self._paths[name].read_bytes()


class Source:
    """A pack that has been read and checked, with the files that came with it."""

    def __init__(self, content: bytes, file: str, files: Archive | Folder | None = None) -> None:
        self.file, self._files = file, files
        self._names = {name.removeprefix("media/"): name for name in files.names} if files else {}
        self.pack: Pack = parse_pack(content, file)
        if found := mistakes_in(self.pack, self._names):
            raise Mistakes(file, found)

    def into(self, media: Media) -> Pack:
        """Put its pictures and music in a folder, and give the pack with their names there."""
        stored: dict[tuple[str, bool], str] = {}
        found = []
        for use in media_in(self.pack):
            if (file := (use.key, use.to == "music")) in stored:
                continue
            try:
                stored[file] = self._store(*file, media)
            except Refusal as refusal:
                if refusal.code == "storage":
                    raise
                stored[file] = ""
                found.append(Mistake(use.path, refusal.reason))
        if found:
            raise Mistakes(self.file, found)
        return redirect(
            self.pack, lambda use: stored[use.key, use.to == "music"] if is_file(use) else use.key
        )

    def _store(self, name: str, music: bool, media: Media) -> str:
        assert self._files, "a pack that names a file has been checked to have it"
        if music:
            return media.add_audio(self._files.read(self._names[name], MAX_AUDIO_BYTES))
        return media.add_image(self._files.read(self._names[name], MAX_IMAGE_BYTES))


def read_pack(path: Path | str) -> Any:
    """The pack in a TOML file, a folder or an archive, checked down to its pictures."""
    with open_pack(Path(path)) as source, TemporaryDirectory() as scratch:
        source.into(Media(Path(scratch)))
        return source.pack


@contextmanager
def open_pack(path: Path) -> Iterator[Source]:
    try:
        if path.is_dir():
            yield _source_among(Folder(path), str(path))
        else:
            with path.open("rb") as file:
                yield source_in(file, str(path), Folder(path.parent))
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> Refusal:
    reason = _("“{path}” cannot be read: {error}", path=str(path), error=error.strerror)
    return Refusal("unreadable", reason)


def source_in(file: IO[bytes], name: str, beside: Folder | None = None) -> Source:
    """The pack in an open TOML file or archive, whatever its name ends in."""
    if is_archive(file):
        return _source_among(Archive(file), name)
    return Source(file.read(MAX_FILE_BYTES + 1), name, beside)


def _source_among(files: Archive | Folder, name: str) -> Source:
    found = [each for each in files.names if each.lower().endswith(".toml") and "/" not in each]
    found = [PACK_FILE] if PACK_FILE in found else found
    if len(found) != 1:
        several = _("There are several TOML files. Name the pack's own pack.toml.")
        raise Mistakes(name, [Mistake((), several if found else _("There is no pack.toml here."))])
    return Source(files.read(found[0], MAX_FILE_BYTES), f"{name}/{found[0]}", files)


def parse_pack(content: bytes, file: str = "") -> Any:
    """The pack in a TOML file, with only its types checked."""
    data = parse_toml(content, file)
    if (format_ := convert(data, _Format, file).format) > PACK_FORMAT:
        reason = _("{file} needs a newer Rokumen. Update Rokumen to open it.", file=file)
        raise Refusal("newer_format", reason)
    system_id = convert(data, _System, file).system
    if found := list(_bad_header(data, format_, system_id)):
        raise Mistakes(file, found)
    return pack_from(system_id, data, file)


def _bad_header(data: Mapping[str, Any], format_: int, system_id: str) -> Iterator[Mistake]:
    if format_ != PACK_FORMAT:
        yield Mistake(("format",), _("The format is {n}.", n=PACK_FORMAT))
    if system_id not in SYSTEMS:
        what = _("“{text}” is not one of: {options}.", text=brief(system_id), options=list(SYSTEMS))
        yield Mistake(("system",), with_suggestion(what, system_id, SYSTEMS))
    for name in OWN_FIELDS:
        if name not in data:
            yield Mistake((name,), _("“{field}” is missing.", field=name))
