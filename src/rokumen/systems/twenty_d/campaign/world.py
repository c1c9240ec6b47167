"""The world sheet (世界観設定) of a room. It starts as the pack's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self, TypeAlias

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Line, Option, Picks, Record
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Language, Text, Words, phrasebook
from rokumen.systems.twenty_d.campaign.wording import reworded, wording
from rokumen.systems.twenty_d.characters.kit import offered_lists
from rokumen.systems.twenty_d.offers import Order, list_options
from rokumen.systems.twenty_d.terms import Ability, Era, Genre, Moral, Regime, Term

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_CHOSEN: Final[dict[str, type[Term]]] = {"genres": Genre, "morals": Moral, "regimes": Regime}
_SHEET: Final[Fields] = {  # 20D-WLD-03
    "genres": Picks(_("Genre"), Genre.options(), 0, len(Genre)),
    "genre": Line(_("Genre, in your words"), limit=200),
    "morals": Picks(_("Morality"), Moral.options(), 0, len(Moral)),
    "morality": Line(_("Morality, in your words"), limit=1000),
    "regimes": Picks(_("Social order"), Regime.options(), 0, len(Regime)),
    "social_order": Line(_("Social order, in your words"), limit=1000),
    "taboos": Line(_("Taboos"), limit=1000),
    "rules": Line(_("Original rules"), limit=10_000),
    "myth": Line(_("Myth"), limit=10_000),
}
_SUITED: Final[dict[Term, tuple[str, ...]]] = {  # 20D-OPT-01
    Regime.LAWLESS: ("ethics", "tolerance"),
    Genre.WESTERN: ("magazines",),
    Genre.ZOMBIE: ("magazines", "infection", "symptoms"),
    Genre.GOTHIC: ("infection", "symptoms", "madness"),
    Genre.HORROR: ("madness",),
}

Row: TypeAlias = tuple[Words, Words]


def world_sheet(game: TwentyD) -> tuple[Row, ...]:
    """What is filled in, with each choice above the GM's own words about it."""
    world = game.state.world

    def lists(ability: Ability) -> Words:
        keys = offered_lists(game.pack, world, ability)
        return _("{notes}", notes=[game.pack.lists[key].name for key in keys])

    def chosen(terms: Sequence[Term], own: Text) -> Words:
        if not terms:
            return own
        labels = _("{notes}", notes=[term.label for term in terms])
        return _("{chosen}\n{own}", chosen=labels, own=own) if own else labels

    rows: tuple[Row, ...] = (
        (_("Genre"), chosen(world.genres, world.genre)),
        (_("Morality"), chosen(world.morals, world.morality)),
        (_("Social order"), chosen(world.regimes, world.social_order)),
        (_("Era"), world.era.label),
        (_("No.2 lists"), lists(Ability.SPECIAL)),
        (_("No.9 lists"), lists(Ability.TECH)),
        (_("No.11 list"), lists(Ability.SOCIETY)),
        (_("No.12 lists"), lists(Ability.BACKGROUND)),
        (_("Taboos"), world.taboos),
        (_("Original rules"), world.rules),
        (_("Myth"), world.myth),
    )
    return tuple((label, text) for label, text in rows if text)


class SetWorld(Order, frozen=True):
    """The era and the lists on offer (20D-WLD-01 and 02)."""

    group: ClassVar[Words] = _("Rules and session")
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
        def picks(label: Words, ability: Ability, also: tuple[str, ...] = ()) -> Picks:
            keys = list(dict.fromkeys([*game.pack.lists_of(ability), *also]))
            return Picks(label, list_options(game, keys), 0, len(keys))

        societies = (
            Option("", _("By the era")),
            *list_options(game, game.pack.lists_of(Ability.SOCIETY)),
        )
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
    """The screen draws its button, since only a page knows which language is being edited."""

    place: ClassVar[Place] = Place.INLINE

    sheet: dict[str, str | tuple[str, ...]] = {}
    language: Language = "ja"

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return ()

    @classmethod
    def filled(cls, game: TwentyD, language: Language) -> Self:
        now = {key: getattr(game.state.world, key) for key in _SHEET}
        return cls(
            {k: v if k in _CHOSEN else wording(v, language) for k, v in now.items()}, language
        )

    def pertinent(self, game: TwentyD) -> bool:
        return True

    def label(self, game: TwentyD) -> Words:
        return _("World sheet")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        picked = {term for key in _CHOSEN for term in self.sheet.get(key, ())}
        suited = {rule for term, rules in _SUITED.items() if term in picked for rule in rules}
        labels = [field.label for rule, field in game.setting_fields.items() if rule in suited]
        return _("Optional rules that suit it: {rules}", rules=labels) if labels else ""

    def fields(self, game: TwentyD) -> Fields:
        return {"sheet": Record(_("Pick any that fit. The options are Rokumen's."), _SHEET)}

    def run(self, game: TwentyD) -> None:
        world = game.state.world
        written = {
            key: reworded(getattr(world, key), str(new), self.language)
            if key not in _CHOSEN
            else tuple(map(_CHOSEN[key], new))
            for key, new in self.sheet.items()
        }
        game.update(world=replace(world, **written))
        game.tell(_("The GM changes the world settings."), tone="override")


class ShowWorld(Order, frozen=True):
    """The sheet is meant for the players, but like all that is prepared it starts hidden."""

    group: ClassVar[Words] = _("Rules and session")
    icon: ClassVar[str] = "scroll-quill"

    def label(self, game: TwentyD) -> Words:
        return _("Show the world sheet")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("All of it goes into the log.")

    def run(self, game: TwentyD) -> None:
        game.tell(_("World sheet"), tone="heading", reveals=True)
        for label, text in world_sheet(game):
            game.tell(_("{heading}: {text}", heading=label, text=text))
