"""Rokumen's own character file: TOML that holds everything on a sheet."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Final

import msgspec
import tomli_w
from msgspec import Struct

from rokumen.i18n import in_both
from rokumen.kernel.common import AnyGame, SetResources
from rokumen.kernel.pack import Data, Sheet
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Kind
from rokumen.kernel.seat import GM, Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.packs import Mistake, Mistakes, convert
from rokumen.packs.shapes import as_data
from rokumen.systems import system

_ = phrasebook(__name__)

CHARACTER_FORMAT: Final = 1
MAX_SHEET_BYTES: Final = 64 * 1024
"""A sheet is saved again with every action in its room."""


class Character(Struct, frozen=True, kw_only=True):
    """A character between games."""

    system: str
    sheet: Sheet
    pack: str = ""
    world: Text = ""
    """The id and the name of the pack that it was made for."""
    credit: Text = ""
    current: dict[str, int] = {}
    """The resources that are not as a fresh character's, by key."""
    notes: str = ""
    palette: str = ""

    @classmethod
    def of(cls, game: AnyGame, who: Id, palette: str = "", notes: str = "") -> "Character":
        """A member of a party, as it is now."""
        sheet, fresh = game.sheet(who), type(game)(game.pack)
        full: dict[str, int] = {}
        with suppress(Refusal):  # The pack may have changed since it joined.
            full = _resources(fresh, fresh.admit(sheet))
        credits = (_("{a} {b}", a=game.credit, b=game.pack.credit), game.credit)
        return cls(
            system=game.id,
            sheet=sheet,
            pack=game.pack.id,
            world=game.pack.name,
            credit=in_both(credits[not game.pack.credit]),
            current={key: n for key, n in _resources(game, who).items() if n != full.get(key)},
            notes=notes,
            palette=palette,
        )

    def join(self, game: AnyGame) -> Id:
        """Add it to a game's party, with as much of its current values as fits there."""
        if len(msgspec.json.encode(self.sheet)) > MAX_SHEET_BYTES:
            reason = _("A sheet may take at most {n} KB.", n=MAX_SHEET_BYTES // 1024)
            raise Refusal("bad_sheet", reason)
        who = game.admit(self.sheet)
        if command := self.catching_up(game, who):
            game.play(command)
        return who

    def catching_up(self, game: AnyGame, who: Id) -> SetResources | None:
        """The command that gives a newly admitted character its current values."""
        values = {
            key: wanted
            for key, number in SetResources(who).numbers(game).items()
            for wanted in [max(number.low, min(self.current.get(key, number.value), number.high))]
            if wanted != number.value
        }
        return SetResources(who, values) if values else None


class _Header(Struct):
    format: int


class _File(Data, frozen=True, kw_only=True):
    format: int
    system: str
    pack: str = ""
    world: Text = ""
    credit: Text = ""
    notes: str = ""
    palette: str = ""
    current: dict[str, int] = {}
    character: dict[str, Any]


def _resources(game: AnyGame, who: Id) -> dict[str, int]:
    return {n.key: n.value for n in game.numbers(GM, who) if n.kind is Kind.RESOURCE}


def as_file(character: Character) -> dict[str, Any]:
    """What the file holds, as plain data."""
    fields = msgspec.structs.asdict(character)
    sheet = as_data(fields.pop("sheet"))
    data: dict[str, Any] = as_data(_File(format=CHARACTER_FORMAT, character=sheet, **fields))
    return data


def write(character: Character) -> bytes:
    return tomli_w.dumps(as_file(character), multiline_strings=True).encode()


def read(data: Mapping[str, Any], file: str) -> Character:
    if "character" not in data and "format" not in data:
        reason = _("{file} is not a character from Rokumen, CCFOLIA or Udonarium.", file=file)
        raise Refusal("bad_file", reason)
    if (format_ := convert(data, _Header, file).format) > CHARACTER_FORMAT:
        reason = _("A newer Rokumen made this file. Update Rokumen to open it.")
        raise Refusal("newer_format", reason)
    if format_ != CHARACTER_FORMAT:
        raise Mistakes(file, [Mistake(("format",), _("there is no format {n}.", n=format_))])
    if "character" not in data:
        raise Refusal("bad_file", _("{file} has no [character]. Is it a pack?", file=file))
    fields = msgspec.structs.asdict(convert(data, _File, file))
    try:
        sheet = convert(fields.pop("character"), system(fields["system"]).sheet_type)
    except Mistakes as found:
        inner = (Mistake(("character", *each.path), each.what) for each in found.mistakes)
        raise Mistakes(file, inner) from None
    if not str(sheet.name).strip():
        raise Mistakes(file, [Mistake(("character", "name"), _("A character needs a name."))])
    del fields["format"]
    return Character(sheet=sheet, **fields)
