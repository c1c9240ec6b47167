"""Telling what a character file is by its content, whatever it is called."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Final, TypeAlias

import msgspec

from rokumen.exchange import ccfolia, characters, udonarium
from rokumen.exchange.characters import Character
from rokumen.exchange.foreign import Foreign
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import MAX_CHARACTERS
from rokumen.kernel.text import Text, phrasebook
from rokumen.media import MB
from rokumen.packs import Archive, is_archive, parse_toml
from rokumen.packs.archive import check_size
from rokumen.packs.convert import MAX_FILE_BYTES
from rokumen.packs.mistakes import brief

_ = phrasebook(__name__)

Found: TypeAlias = Character | Foreign

MAX_ZIPPED_BYTES: Final = 8 * MB
"""For all the characters in one zip: a whole Udonarium room is a single entry."""


def read_characters(file: IO[bytes], name: str) -> list[Found]:
    """Every character in a file of Rokumen's, CCFOLIA's or Udonarium's, or in a zip of them."""
    if is_archive(file):
        each = _unzipped(Archive(file), name)
    else:
        check_size(name, len(content := file.read(MAX_FILE_BYTES + 1)), MAX_FILE_BYTES)
        each = _read(content, name)
    found = list(islice(each, MAX_CHARACTERS + 1))
    if len(found) > MAX_CHARACTERS:
        reason = _("{file} holds more than {n} characters.", file=name, n=MAX_CHARACTERS)
        raise Refusal("too_large", reason)
    if not found:
        raise Refusal("bad_file", _("There is no character in {file}.", file=name))
    return found


def name_of(found: Found) -> Text:
    return found.sheet.name if isinstance(found, Character) else found.name


def _unzipped(archive: Archive, file: str) -> Iterator[Found]:
    if "room.json" in archive.names:
        raise Refusal("bad_file", _("{file} is a whole room. Import it in the lobby.", file=file))
    size = 0
    for name in archive.names:
        if name.lower().endswith((".xml", ".json", ".toml")) and not name.endswith("chat.xml"):
            content = archive.read(name, MAX_ZIPPED_BYTES)
            check_size(file, size := size + len(content), MAX_ZIPPED_BYTES)
            yield from _read(content, f"{file}/{brief(name)}")


def _read(content: bytes, file: str) -> Iterator[Found]:
    try:
        text = content.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        reason = _("{file} is not UTF-8 text. Save it with the encoding UTF-8.", file=file)
        raise Refusal("bad_file", reason) from None
    if text.startswith("<"):
        yield from udonarium.read(text, file)
    elif text.startswith("{"):
        try:
            data = msgspec.json.decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            reason = _("{file} is not valid JSON: {why}", file=file, why=str(error))
            raise Refusal("bad_file", reason) from None
        yield characters.read(data, file) if "format" in data else ccfolia.read(data, file)
    elif text:
        yield characters.read(parse_toml(content, file), file)
