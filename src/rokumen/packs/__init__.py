"""Reading, checking, writing and keeping packs."""

from rokumen.packs.archive import Archive, is_archive
from rokumen.packs.check import mistakes_in
from rokumen.packs.convert import convert, parse_toml
from rokumen.packs.library import Library, Listed, copy_media
from rokumen.packs.mistakes import Mistake, Mistakes, with_suggestion
from rokumen.packs.reading import read_pack
from rokumen.packs.schema import schema
from rokumen.packs.shipped import pack_from, shipped, shipped_ids
from rokumen.packs.writing import to_toml

__all__ = [
    "Archive",
    "Library",
    "Listed",
    "Mistake",
    "Mistakes",
    "convert",
    "copy_media",
    "is_archive",
    "mistakes_in",
    "pack_from",
    "parse_toml",
    "read_pack",
    "schema",
    "shipped",
    "shipped_ids",
    "to_toml",
    "with_suggestion",
]
