"""Making what a file holds into a character of this game, or else into a plain token."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.exchange.characters import Character
from rokumen.exchange.departure import (
    character_as_foreign,
    generated_lines,
    written_fields,
    written_slots,
)
from rokumen.exchange.foreign import NOTES, Foreign, Slot, glossary, meaning, notes_in, role
from rokumen.exchange.names import printable
from rokumen.exchange.pieces import as_piece, piece_as_foreign
from rokumen.exchange.reading import Found
from rokumen.exchange.report import carried, listed, shown
from rokumen.exchange.spelling import Spelling
from rokumen.exchange.ways import ways
from rokumen.i18n import say
from rokumen.kernel.common import AnyGame
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Kind, Number
from rokumen.kernel.seat import GM, Id
from rokumen.kernel.text import Language, Words, phrasebook
from rokumen.packs import convert, shipped, shipped_ids
from rokumen.packs.mistakes import brief
from rokumen.systems import system
from rokumen.table.commands.base import MAX_NAME, MAX_TEXT
from rokumen.table.labels import REFERENCE, variables
from rokumen.table.log import folded
from rokumen.table.records import Piece

_ = phrasebook(__name__)

MAX_PROFILE: Final = 1000


class Arrival(Struct, frozen=True, kw_only=True):
    """What would join a room, and what its player should know about that."""

    name: str
    guest: Character | Piece
    notes: str = ""
    palette: str = ""
    obstacle: Words = ""
    """Why it can only be a plain token."""
    report: Sequence[Words] = ()


def shipped_games(system_id: str, first: str = "") -> Iterator[AnyGame]:
    """A new game of each shipped pack: the one named, the ready-made games, then the rest."""
    packs = [shipped(system_id, id_) for id_ in shipped_ids(system_id)]
    return map(system(system_id), sorted(packs, key=lambda p: (p.id != first, not p.characters)))


def as_foreign(game: AnyGame, arrival: Arrival, language: Language) -> Foreign:
    if isinstance(arrival.guest, Character):
        return character_as_foreign(game, arrival.guest, language)
    return piece_as_foreign(arrival.guest, language, arrival.palette, arrival.notes)


class Reception:
    """Tries characters on copies of a game, which stays as it is."""

    def __init__(self, game: AnyGame, language: Language) -> None:
        self.game, self.language = game, language
        self.ways = ways(game.id)

    def receive(self, found: Found) -> Arrival:
        try:
            return self._own(found) if isinstance(found, Character) else self._matched(found)
        except Refusal as refusal:
            if refusal.code not in ("bad_sheet", "bad_file"):
                raise
            if isinstance(found, Foreign):
                return self._token(found, refusal.reason)
            world = found.world or system(found.system).name
            why = _("It was made for “{world}”. {why}", world=world, why=refusal.reason)
            return self._token(self._as_foreign(found), why if found.world else refusal.reason)

    def _trial(self) -> AnyGame:
        game = self.game
        return type(game)(game.pack, game.state, dice=SeededDice(0), now=game.now)

    # Rokumen's own files

    def _own(self, character: Character) -> Arrival:
        if character.system != self.game.id:
            theirs = system(character.system).name
            reason = _("It plays {theirs}, not {ours}.", theirs=theirs, ours=self.game.name)
            raise Refusal("bad_sheet", reason)
        who = character.join(game := self._trial())
        numbers = {number.key: number for number in game.numbers(GM, who)}
        left = [key for key in character.current if key not in numbers]
        report = [
            *carried(character.current, numbers),
            *listed(_("Not counted in this game"), left),
        ]
        return self._arrival(character.sheet.name, character, report, character.notes)

    def _as_foreign(self, character: Character) -> Foreign:
        """Its numbers can be worked out only in a game that admits it."""
        for game in shipped_games(character.system, character.pack):
            with suppress(Refusal):
                return character_as_foreign(game, character, self.language)
        sheet = character.sheet
        slots = (
            *(Slot(key, str(value), counter=True) for key, value in character.current.items()),
            Slot(say(NOTES, self.language), character.notes),
        )
        return Foreign(say(sheet.name, self.language), slots, say(sheet.profile, self.language))

    # Other tools' files

    @cached_property
    def _usual_numbers(self) -> Sequence[Number]:
        game = self._trial()
        return game.numbers(GM, game.admit(game.random_sheet()))

    @cached_property
    def _usual_labels(self) -> dict[str, str]:
        return self._labels(self._usual_numbers)

    def _labels(self, numbers: Iterable[Number]) -> dict[str, str]:
        own = [(number.key, [number.label, number.key]) for number in numbers]
        return glossary([*own, *self.ways.aliases(self.game.pack)])

    def _matched(self, found: Foreign) -> Arrival:
        written, misread, slots = self._written(found.slots)
        numbers, _rest = _numbers(slots, self._usual_labels)
        titles = {number.key: number.label for number in self._usual_numbers}
        titles |= {name: shape.title for name, shape in written_fields(self.game).items()}
        name, brief_memo = self._name(found), len(found.memo) <= MAX_PROFILE
        data = self.ways.sheet_data(
            *(_Needed(each, titles, self.game.name) for each in (numbers, written))
        )
        data |= {"name": name, "profile": found.memo if brief_memo else ""}
        character = Character(system=self.game.id, sheet=convert(data, self.game.sheet_type))

        # Which numbers it has, such as a priest's grace, is known only once it has a sheet.
        who = character.join(game := self._trial())
        numbers, rest = _numbers(slots, self._labels(game.numbers(GM, who)))
        who = replace(character, current=numbers).join(game := self._trial())
        kept = [slot for slot in rest if not role(slot)]
        report = [
            *self._compared(game, who, numbers, written),
            *listed(_("Not in this game, so kept as notes"), [w for _s, w in misread]),
            *listed(_("Not understood, so kept as notes"), [slot.label for slot in kept]),
        ]
        notes = [
            *_cut_name(found, name),
            *([] if brief_memo else [found.memo]),
            *notes_in(rest),
            *map(str, (*dict.fromkeys(slot for slot, _word in misread), *kept)),
        ]
        character = Character.of(game, who, self._palette(game, who, found, kept), "\n".join(notes))
        return self._arrival(name, character, report, character.notes)

    def _written(
        self, slots: Iterable[Slot]
    ) -> tuple[dict[str, Any], list[tuple[Slot, str]], list[Slot]]:
        """The sheet's fields, the words in them that this game lacks, and the other slots."""
        fields, spelling = written_fields(self.game), self._spelling
        titles = glossary((name, [shape.title, name]) for name, shape in fields.items())
        written: dict[str, Any] = {}
        misread, rest = [], []
        for slot in filter(lambda slot: slot.value, slots):
            name = meaning(slot.label, titles)
            if name is None or name in written or len(slot.value) > MAX_TEXT:
                rest.append(slot)
                continue
            spelling.unknown.clear()
            if (value := spelling.read(fields[name], slot.value)) is not None:
                written[name] = value
            elif fields[name].required:
                reason = _("This game has no “{what}”.", what=brief(slot.value))
                raise Refusal("bad_sheet", reason)
            misread += [(slot, word) for word in spelling.unknown]
        return written, misread, rest

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.game.pack)

    def _compared(
        self, game: AnyGame, who: Id, given: Mapping[str, int], written: Mapping[str, Any]
    ) -> Iterator[Words]:
        """Everything about the new character that is not just as the file has it."""
        numbers = {number.key: number for number in game.numbers(GM, who)}
        yield from carried(given, numbers)
        assumed: list[object] = [
            shown(n)
            for key, n in numbers.items()
            if not {key, f"max_{key}"} & given.keys() and n.kind is not Kind.DERIVED
            if n.value and not n.capped
        ]
        slots = written_slots(game, game.sheet(who), self.language)
        assumed += [str(slot) for name, slot in slots.items() if name not in (*written, "icon")]
        yield from listed(_("Not in the file, so filled in by the rules"), assumed)

    def _palette(self, game: AnyGame, who: Id, found: Foreign, kept: Iterable[Slot]) -> str:
        """The lines that the game does not supply itself, with labels that work in its chat."""
        ours = generated_lines(game, who)
        text = "\n".join(line for line in found.palette if line not in ours)
        numbers = {number.key: number for number in game.numbers(GM, who)}
        known = self._labels(numbers.values())
        undefined = {*map(folded, REFERENCE.findall(text))} - {*map(folded, variables(text))}

        def respelled(reference: re.Match[str]) -> str:
            number = numbers.get(meaning(reference[1], known) or "")
            if not number or folded(reference[1]) not in undefined:
                return reference[0]
            return f"{{{say(number.label, self.language)}}}"

        values = [
            f"//{slot.label}={slot.value}"
            for slot in kept
            if folded(slot.label) in undefined and "\n" not in slot.label + slot.value
        ]
        return "\n".join([REFERENCE.sub(respelled, text), *values])

    def _token(self, found: Foreign, obstacle: Words) -> Arrival:
        name = self._name(found)
        piece, rest = as_piece(name, found.slots)
        others = [slot for slot in rest if role(slot) != "notes"]
        notes = (*_cut_name(found, name), found.memo, *notes_in(rest), *map(str, others))
        report = list(listed(_("Kept as notes"), [slot.label for slot in others]))
        palette = "\n".join(found.palette)
        arrival = self._arrival(name, piece, report, "\n".join(filter(None, notes)), palette)
        return replace(arrival, obstacle=obstacle)

    def _name(self, found: Foreign) -> str:
        name = printable(" ".join(found.name.split()))[:MAX_NAME].strip()
        return name or say(_("Nameless"), self.language)

    def _arrival(
        self,
        name: Words,
        guest: Character | Piece,
        report: list[Words],
        notes: str,
        palette: str = "",
    ) -> Arrival:
        palette = guest.palette if isinstance(guest, Character) else palette
        if max(len(notes), len(palette)) > MAX_TEXT:
            cut = _("A room keeps only the first {n} characters of notes or a palette.", n=MAX_TEXT)
            report = [*report, cut]
        name = say(name, self.language)
        return Arrival(name=name, guest=guest, notes=notes, palette=palette, report=report)


class _Needed(dict[str, Any]):
    """A character that lacks what its sheet needs is never given a default instead."""

    def __init__(self, found: Mapping[str, Any], titles: Mapping[str, Words], game: Words) -> None:
        super().__init__(found)
        self.titles, self.game = titles, game

    def __missing__(self, key: str) -> Any:
        reason = _(
            "It has no “{label}”, which {game} needs.",
            label=self.titles.get(key, key),
            game=self.game,
        )
        raise Refusal("bad_sheet", reason)


def _numbers(slots: Iterable[Slot], labels: Mapping[str, str]) -> tuple[dict[str, int], list[Slot]]:
    """The numbers and maxima that the slots give by key, and the slots that give none."""
    numbers: dict[str, int] = {}
    maxima, rest = {}, []
    for slot in slots:
        key, (value, maximum) = meaning(slot.label, labels), slot.amount
        if key is None or value is None or key in numbers:
            rest.append(slot)
            continue
        numbers[key] = value
        if maximum:
            maxima[f"max_{key}"] = maximum
    return maxima | numbers, rest


def _cut_name(found: Foreign, name: str) -> list[str]:
    """The whole name, if it could not be kept as it was."""
    return [] if " ".join(found.name.split()) in ("", name) else [found.name]
