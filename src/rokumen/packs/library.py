"""The host's own packs, kept beside the shipped ones as folders that can be edited by hand."""

import os
import re
import secrets
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Final, Self

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Language, Text, Words, fresh_id, phrasebook
from rokumen.media import Media, not_saved
from rokumen.packs.archive import check_size
from rokumen.packs.check import mistakes_in
from rokumen.packs.convert import MAX_FILE_BYTES
from rokumen.packs.edits import in_one_language, slug
from rokumen.packs.mistakes import Mistake, Mistakes
from rokumen.packs.reading import parse_pack, source_in, unreadable
from rokumen.packs.references import files_in, media_in
from rokumen.packs.shipped import CORE, no_such_pack, shipped, shipped_ids
from rokumen.packs.writing import PACK_FILE, to_toml, write_archive
from rokumen.systems import SYSTEMS

_ = phrasebook(__name__)

_WRITING: Final = threading.RLock()


class Listed(Struct, frozen=True):
    system: str
    id: str
    own: bool
    """The host's, rather than shipped."""
    pack: Any = None
    """``None`` if its file cannot be read."""
    trouble: Words = ""
    """Why it cannot be played yet."""

    @property
    def ready(self) -> bool:
        """It is a ready-made game."""
        return not self.trouble and bool(self.pack.characters)


class Library:
    """Everything here reads or writes the disk: call it off the event loop."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, data: Path) -> Self:
        """The library in a server's data folder."""
        return cls(data / "packs")

    def listing(self) -> list[Listed]:
        """The host's packs, then the shipped ones."""
        own = [self._listed(each, id_) for each in SYSTEMS for id_ in self._own_ids(each)]
        return own + [
            Listed(each, id_, False, shipped(each, id_))
            for each in SYSTEMS
            for id_ in shipped_ids(each)
        ]

    def get(self, system_id: str, pack_id: str) -> Any:
        """A pack that can be played, the host's or shipped."""
        pack = self.draft(system_id, pack_id)
        if self.owns(system_id, pack_id) and (found := self.mistakes(pack)):
            raise Mistakes(pack_id, found)
        return pack

    def draft(self, system_id: str, pack_id: str) -> Any:
        """A pack for editing, which may still have ``mistakes``."""
        if not self.owns(system_id, pack_id):
            if pack_id not in shipped_ids(system_id):
                raise Refusal("unknown_pack", no_such_pack(pack_id, self._ids(system_id)))
            return shipped(system_id, pack_id)
        path = self._home(system_id, pack_id) / PACK_FILE
        try:
            pack = _parsed(path.read_bytes(), f"{path.parent.name}/{PACK_FILE}")
        except OSError as error:
            raise unreadable(path, error) from error
        if pack.system != system_id:
            raise Refusal("bad_file", _("{file} is for another system.", file=path.parent.name))
        return replace(pack, id=pack_id)  # A folder copied by hand is a pack of its own.

    def mistakes(self, pack: Pack) -> list[Mistake]:
        return mistakes_in(pack, {path.name for path in self.media(pack).files()})

    def owns(self, system_id: str, pack_id: str) -> bool:
        return pack_id in self._own_ids(system_id)

    def media(self, pack: Pack) -> Media:
        return Media(self._home(pack.system, pack.id) / "media")

    def start(self, system_id: str, pack_id: str, name: Text, only: Language | None = None) -> Pack:
        """A new pack of the host's: a copy of another, with its story in ``only`` one language."""
        original = self.get(system_id, pack_id)
        with _WRITING:
            pack = copy_of(original, self._free_id(system_id, new_id(name)), name)
            pack = in_one_language(pack, only) if only else pack
            copy_media(pack, self.media(original), self.media(pack))
            self.save(pack)
        return pack

    def save(self, pack: Pack) -> None:
        """Write a pack, mistakes and all. If that fails, the previous version stays."""
        if pack.id in shipped_ids(pack.system):
            raise Refusal("shipped", _("A shipped pack cannot be changed. Edit a copy."))
        content = to_toml(pack).encode()
        check_size(PACK_FILE, len(content), MAX_FILE_BYTES)
        home = self._home(pack.system, pack.id)
        _parsed(content, f"{home.name}/{PACK_FILE}")  # Never write what cannot be read back.
        with _saving():
            home.mkdir(parents=True, exist_ok=True)
            with (home / ".saving").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            (home / ".saving").replace(home / PACK_FILE)

    def delete(self, system_id: str, pack_id: str) -> None:
        """Rooms that play it keep their own copies."""
        with _saving():
            if not self.owns(system_id, pack_id):
                raise Refusal("unknown_pack", no_such_pack(pack_id, []))
            (self._home(system_id, pack_id) / PACK_FILE).unlink()
            shutil.rmtree(self._home(system_id, pack_id), ignore_errors=True)

    def delete_uploads(self, pack: Pack, names: Iterable[str]) -> None:
        """The pack is read again, since an import may just have replaced it."""
        with _saving():
            self.media(pack).delete(names, files_in(self.draft(pack.system, pack.id)))

    def add(self, file: IO[bytes], name: str, *, overwrite: bool = False) -> tuple[Pack, bool]:
        """Import a TOML file or an archive, wholly or not at all, and say whether it was new.

        A pack whose id is taken gets another, unless ``overwrite`` lets it replace the host's.
        """
        source = source_in(file, name)
        with TemporaryDirectory() as scratch:
            pack = source.into(staged := Media(Path(scratch)))
            with _WRITING:
                versions = (source.pack, pack)
                for old in (entry.pack for entry in self.listing() if entry.own and entry.pack):
                    related = re.fullmatch(rf"{re.escape(pack.id)}(-\d+)?", old.id)
                    if related and replace(old, id=pack.id) in versions and not overwrite:
                        return old, False
                if not (overwrite and self.owns(pack.system, pack.id)):
                    pack = replace(pack, id=self._free_id(pack.system, pack.id))
                copy_media(pack, staged, self.media(pack))
                self.save(pack)
        return pack, True

    def export(self, system_id: str, pack_id: str, file: IO[bytes]) -> None:
        """Write a pack and its media as an archive."""
        pack = self.get(system_id, pack_id)
        write_archive(pack, self.media(pack), file)

    def _home(self, system_id: str, pack_id: str) -> Path:
        return self.folder / f"{system_id}-{pack_id}"

    def _own_ids(self, system_id: str) -> list[str]:
        reserved = shipped_ids(system_id)
        homes = (path.parent.name for path in self.folder.glob(f"{system_id}-*/{PACK_FILE}"))
        ids = sorted(home.removeprefix(f"{system_id}-") for home in homes)
        return [
            id_ for id_ in ids if re.fullmatch("[a-z0-9][a-z0-9_-]*", id_) and id_ not in reserved
        ]

    def _ids(self, system_id: str) -> list[str]:
        return [*self._own_ids(system_id), *shipped_ids(system_id)]

    def _free_id(self, system_id: str, stem: str) -> str:
        taken = self._ids(system_id)
        return fresh_id(stem[:56], taken) if stem in taken else stem

    def _listed(self, system_id: str, pack_id: str) -> Listed:
        pack = None
        try:
            pack = self.draft(system_id, pack_id)
            return Listed(system_id, pack_id, True, self.get(system_id, pack_id))
        except Refusal as refusal:
            return Listed(system_id, pack_id, True, pack, refusal.reason)


def new_id(name: Text) -> str:
    """Japanese titles give no slug, and strangers' packs should not all share one id."""
    return slug(name, f"game-{secrets.token_hex(3)}")


def copy_of(pack: Pack, pack_id: str, name: Text) -> Pack:
    """A pack to make one's own. It holds all of the original but its system's core data."""
    if pack.id == CORE:
        return replace(pack, id=pack_id, name=name, extends=CORE, about="")
    return replace(pack, id=pack_id, name=name)


def copy_media(pack: Pack, source: Media, target: Media) -> None:
    """Give another folder, such as a new room's, the pictures and music that a pack uses."""
    with _saving():
        for use in media_in(pack):
            if (path := source.path(use.key)) and not target.path(use.key):
                target.copy(path)


@lru_cache(maxsize=32)
def _parsed(content: bytes, file: str) -> Any:
    return parse_pack(content, file)


@contextmanager
def _saving() -> Iterator[None]:
    try:
        with _WRITING:
            yield
    except OSError as error:
        raise not_saved(error) from error
