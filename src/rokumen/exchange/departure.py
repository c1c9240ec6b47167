"""Writing a character out, for Rokumen or for another tool."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Final

from msgspec import Struct

from rokumen import notation
from rokumen.exchange import ccfolia, characters, udonarium
from rokumen.exchange.characters import Character
from rokumen.exchange.foreign import CREDIT, NOTES, Foreign, Slot, lines_of
from rokumen.exchange.names import file_name
from rokumen.exchange.spelling import Spelling
from rokumen.exchange.ways import ways
from rokumen.i18n import say
from rokumen.kernel.common import AnyGame
from rokumen.kernel.dice import GivenDice
from rokumen.kernel.pack import Sheet
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Kind, Number, Side
from rokumen.kernel.seat import GM, Id, Seat
from rokumen.kernel.text import Language, phrasebook
from rokumen.packs.shapes import Shape, as_data, shape_of
from rokumen.rolling import dice_system
from rokumen.table import labels
from rokumen.table.commands.base import MAX_TEXT
from rokumen.table.log import folded

_ = phrasebook(__name__)

FORMS: Final = ("rokumen", "ccfolia", "udonarium")


class File(Struct, frozen=True):
    name: str
    media_type: str
    content: bytes


def own_file(character: Character, language: Language) -> File:
    name = file_name(say(character.sheet.name, language), f".{character.system}.toml")
    return File(name, "application/toml", characters.write(character))


def foreign_file(character: Foreign, form: str) -> File:
    if form == "ccfolia":
        name = file_name(character.name, ".ccfolia.json")
        return File(name, "application/json", ccfolia.write(character))
    if form == "udonarium":
        name = file_name(character.name, ".udonarium.zip")
        return File(name, "application/zip", udonarium.write(character))
    reason = _("{who} has no sheet, so only other tools can take it.", who=character.name)
    raise Refusal("no_sheet", reason)


def written_fields(game: AnyGame) -> dict[str, Shape]:
    fields = shape_of(game.sheet_type).fields
    return {name: fields[name] for name in (*ways(game.id).WRITTEN, "icon")}


def written_slots(game: AnyGame, sheet: Sheet, language: Language) -> dict[str, Slot]:
    """The parts of a sheet that are not numbers, by field."""
    spelling, data = Spelling(game.pack, language), as_data(sheet)
    return {
        name: Slot(say(shape.title, language), spelling.write(shape, data[name]))
        for name, shape in written_fields(game).items()
        if name in data
    }


def character_as_foreign(game: AnyGame, character: Character, language: Language) -> Foreign:
    """Its numbers are worked out by having it join ``game``."""
    who = character.join(game)
    return Departure(game, who, language, character.palette, character.notes).foreign


class Departure:
    """A character in a game, as a seat may know it. Only a PC has a sheet."""

    def __init__(
        self,
        game: AnyGame,
        who: Id,
        language: Language,
        palette: str = "",
        notes: str = "",
        seat: Seat = GM,
    ) -> None:
        self.game, self.who, self.language, self.seat = game, who, language, seat
        self.palette, self.notes = palette, notes
        self.token = game.token(who, seat)

    def file(self, form: str) -> File:
        if form != "rokumen" or self.token.side is not Side.PC:
            return foreign_file(self.foreign, form)
        return own_file(self.character, self.language)

    @cached_property
    def character(self) -> Character:
        return Character.of(self.game, self.who, self.palette, self.notes)

    @cached_property
    def foreign(self) -> Foreign:
        game, language = self.game, self.language
        sheet = game.sheet(self.who) if self.token.side is Side.PC else None
        numbers = game.numbers(self.seat, self.who)
        credit = " ".join(say(text, language) for text in (game.credit, game.pack.credit))
        slots = (
            *map(self._slot, numbers),
            *(written_slots(game, sheet, language).values() if sheet else ()),
            *([Slot(say(NOTES, language), self.notes)] if self.notes else ()),
            Slot(say(CREDIT, language), credit.strip()),
        )
        palette = (
            *(say(line, language) for line in game.palette(self.who)),
            *self._own_lines(labels.by_label(numbers)),
        )
        memo = say(sheet.profile, language) if sheet else ""
        return Foreign(say(self.token.name, language), slots, memo, palette)

    def _slot(self, number: Number) -> Slot:
        counter = number.capped or number.kind is Kind.RESOURCE
        maximum = str(number.high) if number.capped else ""
        return Slot(say(number.label, self.language), str(number.value), counter, maximum)

    def _own_lines(self, numbers: Mapping[str, Number]) -> Iterator[str]:
        """The player's palette as other tools can run it.

        They know each number by one label only, and none of our systems' commands.
        """
        for line in lines_of(self.palette[:MAX_TEXT]):
            if not self._is_ours(labels.REFERENCE.sub("1", line)):
                yield labels.REFERENCE.sub(lambda found: self._respelled(found[1], numbers), line)

    def _respelled(self, label: str, numbers: Mapping[str, Number]) -> str:
        number = numbers.get(folded(label))
        return f"{{{say(number.label, self.language) if number else label}}}"

    def _is_ours(self, line: str) -> bool:
        systems = (dice_system(self.game.id), notation.DICE_BOT)
        ours, common = (_is_command(line, system) for system in systems)
        return ours and not common


def _is_command(line: str, system: notation.DiceSystem) -> bool:
    """With no dice to draw on, a command stops at its first roll."""
    with suppress(Refusal):
        return notation.roll(line, system, GivenDice(())) is not None
    return True


def generated_lines(game: AnyGame, who: Id) -> set[str]:
    return {say(line, language) for line in game.palette(who) for language in ("ja", "en")}
