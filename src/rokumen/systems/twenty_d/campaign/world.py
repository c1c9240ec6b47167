"""The world sheet (世界観設定) of a room. It starts as the pack's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.fields import Choice, Fields, Line, Option, Picks, Record
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.campaign.managing import editable, retyped
from rokumen.systems.twenty_d.offers import Order
from rokumen.systems.twenty_d.terms import Ability, Era

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

WRITTEN: Final = {  # 20D-WLD-03
    "genre": Line(_("Genre"), limit=200),
    "morality": Line(_("Morality"), limit=200),
    "social_order": Line(_("Social order"), limit=200),
    "taboos": Line(_("Taboos"), limit=1000),
    "rules": Line(_("Original rules"), limit=10_000),
    "myth": Line(_("Myth"), limit=10_000),
}


class SetWorld(Order, frozen=True):
    """The era and the lists on offer (20D-WLD-01 and 02)."""

    group: ClassVar[Words] = _("Room")
    icon: ClassVar[str] = "world"

    era: Era = Era.MODERN
    special: tuple[str, ...] = ()
    tech: tuple[str, ...] = ()
    society: str = ""
    background: tuple[str, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        world = game.state.world
        return [cls(world.era, world.special, world.tech, world.society, world.background)]

    def label(self, game: TwentyD) -> Words:
        return _("Era and effect lists")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("With nothing picked, a list follows the era, or is the book's fallback.")

    def fields(self, game: TwentyD) -> Fields:
        def options(keys: list[str]) -> tuple[Option, ...]:
            return tuple(Option(key, game.pack.lists[key].name) for key in keys)

        def picks(label: Words, ability: Ability, also: tuple[str, ...] = ()) -> Picks:
            keys = list(dict.fromkeys([*game.pack.lists_of(ability), *also]))
            return Picks(label, options(keys), 0, len(keys))

        societies = (Option("", _("By the era")), *options(game.pack.lists_of(Ability.SOCIETY)))
        return {
            "era": Choice(_("Era"), Era.options()),
            "special": picks(_("No.2 lists"), Ability.SPECIAL),
            "tech": picks(_("No.9 lists"), Ability.TECH),
            "society": Choice(_("No.11 list"), societies),
            "background": picks(_("No.12 lists"), Ability.BACKGROUND, game.pack.world.background),
        }

    def run(self, game: TwentyD) -> None:
        world = replace(
            game.state.world,
            era=Era(self.era),
            special=self.special,
            tech=self.tech,
            society=self.society,
            background=self.background,
        )
        game.update(world=world)
        game.tell(_("The GM changes the world settings."), tone="override")
        game.test_everyone()


class WriteWorld(Order, frozen=True):
    group: ClassVar[Words] = _("Room")
    icon: ClassVar[str] = "scroll-quill"

    sheet: dict[str, str] = {}

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls({key: editable(getattr(game.state.world, key)) for key in WRITTEN})]

    def pertinent(self, game: TwentyD) -> bool:
        return True

    def label(self, game: TwentyD) -> Words:
        return _("World sheet")

    def fields(self, game: TwentyD) -> Fields:
        return {"sheet": Record(self.label(game), WRITTEN)}

    def run(self, game: TwentyD) -> None:
        world = game.state.world
        written = {key: retyped(getattr(world, key), text) for key, text in self.sheet.items()}
        game.update(world=replace(world, **written))
        game.tell(_("The GM changes the world settings."), tone="override")
