"""Commands that every system has. Each lists ``COMMON`` among its own."""

from collections.abc import Iterable
from typing import Any, ClassVar, Final, Self

import msgspec
from msgspec.structs import asdict, replace

from rokumen.kernel.commands import Act, Command, G, Place
from rokumen.kernel.fields import Choice, Fields, Line, Range, Record
from rokumen.kernel.game import Game
from rokumen.kernel.pack import Sheet
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Kind, Number
from rokumen.kernel.seat import GM, ONLOOKER, Id, Seat
from rokumen.kernel.text import LANGUAGES, Words, phrasebook, worded

_ = phrasebook(__name__)

AnyGame = Game[Any, Any]

MAX_LABEL: Final = 200


class TakeReady(Command[AnyGame], frozen=True):
    """Bring one of the pack's ready characters into play. Its key becomes its id."""

    place: ClassVar[Place] = Place.JOIN
    gm_only: ClassVar[bool] = False

    key: str

    @classmethod
    def candidates(cls, game: AnyGame, who: Id) -> Iterable[Self]:
        def absent() -> list[Self]:
            present = {token.id for token in game.roster(GM)}
            return [cls(key) for key in game.pack.characters if key not in present]

        return game.remember(cls, absent)

    def objections(self, game: AnyGame) -> Iterable[Refusal]:
        if self not in self.candidates(game, ""):
            raise Refusal("taken", _("That character is not on offer any more."))
        game.room_for(1)
        return ()

    def label(self, game: AnyGame) -> Words:
        return self.sheet(game).name

    def note(self, game: AnyGame, seat: Seat) -> Words:
        return self.sheet(game).profile

    def run(self, game: AnyGame) -> None:
        game.admit(self.sheet(game), self.key)

    def sheet(self, game: AnyGame) -> Sheet:
        sheet: Sheet = game.pack.characters[self.key]
        return sheet


class Admit(Command[AnyGame], frozen=True):
    """Bring in a character that was made elsewhere."""

    place: ClassVar[Place] = Place.JOIN
    gm_only: ClassVar[bool] = False

    sheet: dict[str, Any]

    @classmethod
    def candidates(cls, game: AnyGame, who: Id) -> Iterable[Self]:
        return ()

    def objections(self, game: AnyGame) -> Iterable[Refusal]:
        game.room_for(1)
        return ()

    def label(self, game: AnyGame) -> Words:
        return _("Bring a character")

    def run(self, game: AnyGame) -> None:
        try:
            sheet = msgspec.convert(self.sheet, game.sheet_type, str_keys=True)
        except msgspec.ValidationError as error:
            reason = _("That character cannot be read: {error}", error=str(error))
            raise Refusal("bad_sheet", reason) from None
        for language in LANGUAGES:  # These two go into every line that it speaks.
            name = worded(sheet.name, language, str)
            Line(_("Name"), limit=MAX_LABEL).check(name)
        Line(_("Icon"), limit=MAX_LABEL).check(sheet.icon)
        game.admit(sheet)


class SetResources(Act[AnyGame], frozen=True):
    """Set one's own HP or the like by hand, as ``:HP-3`` does in chat."""

    place: ClassVar[Place] = Place.INLINE
    kinds: ClassVar[tuple[Kind, ...]] = (Kind.RESOURCE,)

    values: dict[str, int] = {}

    @classmethod
    def candidates(cls, game: AnyGame, who: Id) -> Iterable[Self]:
        return ()

    def numbers(self, game: AnyGame) -> dict[str, Number]:
        return {n.key: n for n in game.numbers(GM, self.who) if n.kind in self.kinds}

    def objections(self, game: AnyGame) -> Iterable[Refusal]:
        game.token(self.who)
        return ()

    def label(self, game: AnyGame) -> Words:
        return _("Set numbers")

    def fields(self, game: AnyGame) -> Fields:
        ranges = {
            key: Range(n.label, min(n.low, n.value), max(n.high, n.value))
            for key, n in self.numbers(game).items()
        }
        return {"values": Record(game.token(self.who).name, ranges, changes_only=True)}

    def run(self, game: AnyGame) -> None:
        token, before = game.token(self.who), self.numbers(game)
        public = set() if token.hidden else {n.key for n in game.numbers(ONLOOKER, self.who)}
        for key, wanted in self.values.items():
            # One change can move another number, and its bounds.
            number = self.numbers(game).get(key)
            if number and wanted != before[key].value:
                new = max(number.low, min(wanted, number.high))
                told = number.change(token.name, new)
                text = told if key in public else None
                game.tell(text, secret=told, known_to=(self.who,), tone="override")
                game.set_number(self.who, key, new)


class SetNumbers(SetResources, frozen=True):
    """The GM's override of any number on a sheet."""

    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    kinds: ClassVar[tuple[Kind, ...]] = (Kind.RESOURCE, Kind.STAT)

    @classmethod
    def candidates(cls, game: AnyGame, who: Id) -> Iterable[Self]:
        return [cls(who, {key: n.value for key, n in cls(who).numbers(game).items()})]


class Configure(Command[AnyGame], frozen=True):
    """Change the room's house rules and optional rules."""

    group: ClassVar[Words] = _("Rules and session")

    settings: dict[str, bool | int | str] = {}

    @classmethod
    def candidates(cls, game: AnyGame, who: Id) -> Iterable[Self]:
        return [cls(msgspec.to_builtins(asdict(game.state.settings)))]

    def objections(self, game: AnyGame) -> Iterable[Refusal]:
        game.require_idle()
        return ()

    def label(self, game: AnyGame) -> Words:
        return _("Rule settings")

    def fields(self, game: AnyGame) -> Fields:
        return {"settings": Record(self.label(game), game.setting_fields)}

    def run(self, game: AnyGame) -> None:
        old = game.state.settings
        changes = {key: new for key, new in self.settings.items() if new != getattr(old, key)}
        game.update(settings=replace(old, **changes))
        for key, new in changes.items():
            field = game.setting_fields[key]
            shown: Words = {"True": _("on"), "False": _("off")}.get(str(new), str(new))
            if isinstance(field, Choice):
                shown = next(option.label for option in field.options if option.value == new)
            game.tell(_("{setting}: {value}", setting=field.label, value=shown), tone="override")
        game.settings_changed(old)


COMMON = (TakeReady, Admit, SetResources, SetNumbers, Configure)


class PreparedFight(Command[G], frozen=True):
    """Start one of the pack's fights. A system adds when that is allowed, and how it begins."""

    place: ClassVar[Place] = Place.PREPARED
    icon: ClassVar[str] = "crossed-swords"

    key: str

    @classmethod
    def candidates(cls, game: G, who: Id) -> Iterable[Self]:
        return map(cls, game.pack.fights)

    def label(self, game: G) -> Words:
        name: Words = game.pack.fights[self.key].name
        return name

    def require_room(self, game: G) -> None:
        game.room_for(sum(game.pack.fights[self.key].foes.values()))
