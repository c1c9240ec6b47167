"""Making a character. Our completion (BRV-X-01)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.dice import pick
from rokumen.kernel.fields import Allocation, Choice, Fields, Line, Option, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.brave.pack import Sheet
from rokumen.systems.brave.terms import ABILITIES, ABILITY_USES, Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


def _sheet(name: Text, main_class: str, scores: dict[str, int], items: Iterable[str]) -> Sheet:
    valor, agility, pioneering, magic = (scores.get(ability, 0) for ability in Ability)
    return Sheet(
        name=name,
        main_class=main_class,
        valor=valor,
        agility=agility,
        pioneering=pioneering,
        magic=magic,
        items=tuple(items),
    )


def _starting_items(game: Brave) -> list[str]:
    return [key for key, item in game.pack.items.items() if item.starting]


def random_sheet(game: Brave) -> Sheet:
    """The key ability is filled first, and the rest falls where the dice say."""
    basics = game.pack.basics
    key = pick(game.dice, list(game.pack.classes))
    main = game.pack.classes[key]
    scores = dict.fromkeys(map(str, Ability), basics.lowest)
    while sum(scores.values()) < basics.points:
        roomy = [ability for ability, score in scores.items() if score < basics.highest]
        scores[main.key if main.key in roomy else pick(game.dice, roomy)] += 1
    on_offer = _starting_items(game)
    items = [pick(game.dice, on_offer) for _slot in range(basics.items if on_offer else 0)]
    return _sheet(main.name, key, scores, sorted(items))


class Create(Command["Brave"], frozen=True):
    place: ClassVar[Place] = Place.JOIN
    icon: ClassVar[str] = "quill-ink"
    gm_only: ClassVar[bool] = False
    always_asks: ClassVar[bool] = True

    name: str = ""
    main_class: str = ""
    abilities: dict[str, int] = {}
    items: dict[str, int] = {}

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        basics = game.pack.basics
        each, odd = divmod(basics.points, len(Ability))
        scores = {str(ability): each + (index < odd) for index, ability in enumerate(Ability)}
        items = dict.fromkeys(_starting_items(game)[:1], basics.items)
        return [cls("", next(iter(game.pack.classes)), scores, items)]

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.room_for(1)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Create a character")

    def note(self, game: Brave, seat: Seat) -> Words:
        return _("Creation and combat are Rokumen's own rules.")

    def fields(self, game: Brave) -> Fields:
        pack, basics = game.pack, game.pack.basics
        classes = tuple(
            Option(key, _("{name}: HP {hp}, MP {mp}", name=c.name, hp=c.hp, mp=c.mp), c.text)
            for key, c in pack.classes.items()
        )
        scores = {
            str(a): Range(ABILITIES[a], basics.lowest, basics.highest, note=ABILITY_USES[a])
            for a in Ability
        }
        items = {
            key: Range(pack.items[key].name, 0, basics.items, note=pack.items[key].text)
            for key in _starting_items(game)
        }
        slots = basics.items if items else 0
        return {
            "name": Line(_("Name"), required=True, limit=40),
            "main_class": Choice(_("Main class"), classes),
            "abilities": Allocation(_("Abilities"), scores, basics.points, basics.points),
            "items": Allocation(_("Items"), items, slots, slots),
        }

    def run(self, game: Brave) -> None:
        items = Counter(self.items).elements()
        game.admit(_sheet(self.name.strip(), self.main_class, self.abilities, items))
