"""Making what people typed safe as a file's name, and in a terminal."""

import re
import unicodedata
from typing import Final

_UNSAFE: Final = re.compile(r"[^\w-]+")
_DEVICE: Final = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)
_CONTROLS: Final = dict.fromkeys({*range(32), *range(127, 160)} - {9}, "\N{REPLACEMENT CHARACTER}")


def file_name(name: str, suffix: str) -> str:
    """A name that every system can save, and that points nowhere.

    >>> file_name("../アキ <見習い>", ".zip")
    'アキ-見習い.zip'
    """
    stem = _UNSAFE.sub("-", unicodedata.normalize("NFKC", name)).strip("-")[:60] or "rokumen"
    return f"{stem}_{suffix}" if _DEVICE.fullmatch(stem) else f"{stem}{suffix}"


def printable(line: str) -> str:
    """A terminal would obey control characters."""
    return line.translate(_CONTROLS)
