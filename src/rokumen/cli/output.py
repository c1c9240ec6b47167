"""What every subcommand shares."""

import locale
import os
from fractions import Fraction
from pathlib import Path

import click
import msgspec

from rokumen.kernel.text import Language

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON value and nothing else."
)
"""Adds ``--json``, which reaches the command as ``as_json``."""


def data_folder(given: Path | None) -> Path:
    """Where games are kept: the folder given with ``--data``, or the system's usual place."""
    import platformdirs

    return (given or platformdirs.user_data_path("rokumen", appauthor=False)).expanduser().resolve()


def language() -> Language:
    """The language of whoever is at the terminal."""
    settings = map(os.environ.get, ("ROKUMEN_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "ja" if name.lower().startswith("ja") else "en"


def tell(words: object) -> str:
    """Word a phrase or a text for the terminal."""
    from rokumen.i18n import say

    return say(words, language())


def echo_json(value: object) -> None:
    """Print anything msgspec can encode. Fractions become strings such as ``"7/12"``."""
    click.echo(msgspec.json.encode(value, enc_hook=_as_text).decode())


def _as_text(value: object) -> str:
    return str(value) if isinstance(value, Fraction) else tell(value)
