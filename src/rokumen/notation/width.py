"""Text as a Japanese keyboard types it."""

from typing import Final

_HALF_WIDTH: Final = {0x3000: " ", **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}}
_SIGNS: Final = str.maketrans({"−": "-", "ー": "-", "≧": ">=", "≦": "<=", "≥": ">=", "≤": "<="})


def half_width(text: str) -> str:
    """Turn full-width letters, digits, signs and spaces into ASCII, one for one."""
    return text if text.isascii() else text.translate(_HALF_WIDTH)


def as_command(text: str) -> str:
    """Half width, and with what an IME makes of ``-``, ``>=`` and ``<=`` turned back.

    >>> as_command("２ｄ６ー１≧７")
    '2d6-1>=7'
    """
    return text if text.isascii() else half_width(text).translate(_SIGNS)
