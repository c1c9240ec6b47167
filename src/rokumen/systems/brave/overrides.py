"""The GM is above the rules: statuses, items, secrets, and who is at the table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.fields import Fields, Option, Picks, Range, Record
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM, Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import combat, health, tray
from rokumen.systems.brave.attrition import Attrition
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.pack import MOST_OF_AN_ITEM, Midway
from rokumen.systems.brave.terms import STATUS_EFFECTS, STATUSES, Status

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


class _Override(Act["Brave"], frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.character(self.who)
        if not any(self.candidates(game, self.who)):
            raise Refusal("not_applicable", _("That does not apply to this character now."))
        return ()


class SetStatuses(_Override, frozen=True):
    icon: ClassVar[str] = "poison-bottle"

    statuses: tuple[Status, ...] = ()

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls(who, game.character(who).statuses)]

    def label(self, game: Brave) -> Words:
        return _("Statuses")

    def fields(self, game: Brave) -> Fields:
        options = tuple(Option(s.value, STATUSES[s], STATUS_EFFECTS[s]) for s in Status)
        return {"statuses": Picks(_("Statuses"), options, 0, len(options))}

    def run(self, game: Brave) -> None:
        health.cure(game, self.who, set(Status) - set(self.statuses))
        for status in self.statuses:
            health.inflict(game, self.who, Status(status))


class SetItems(_Override, frozen=True):
    icon: ClassVar[str] = "knapsack"

    items: dict[str, int] = {}

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if isinstance(hero := game.character(who), Hero) and game.pack.items:
            yield cls(who, dict.fromkeys(game.pack.items, 0) | hero.items)

    def label(self, game: Brave) -> Words:
        return _("Give or take items")

    def fields(self, game: Brave) -> Fields:
        counts = {
            key: Range(item.name, 0, MOST_OF_AN_ITEM) for key, item in game.pack.items.items()
        }
        return {"items": Record(_("Items"), counts, changes_only=True)}

    def run(self, game: Brave) -> None:
        hero = game.hero(self.who)
        for key, new in self.items.items():
            if new != (old := hero.items.get(key, 0)):
                game.stock(self.who, key, new)
                item = game.pack.items[key].name
                told = _("{who}: {item} {old} → {new}", who=hero.name, item=item, old=old, new=new)
                game.tell(told, tone="override")


def resume(game: Brave, who: Id, midway: Midway) -> None:
    """Give a newcomer what it had at another table, in the log for the GM to see."""
    name = game.hero(who).name
    wanted = {"max_hp": midway.max_hp, "max_mp": midway.max_mp}
    wanted |= {str(ability): score for ability, score in midway.abilities.items()}
    for number in game.numbers(GM, who):
        if (new := wanted.get(number.key)) is not None and new != number.value:
            game.set_number(who, number.key, new)
            game.tell(number.change(name, new), tone="override")
    hero = game.hero(who)
    game.change(who, hp=hero.max_hp, mp=hero.max_mp, released=midway.released)
    SetItems(who, {key: n for key, n in midway.items.items() if key in game.pack.items}).run(game)
    if foreign := [key for key, n in midway.items.items() if n and key not in game.pack.items]:
        told = _(
            "{who} leaves behind what this game does not have: {items}", who=name, items=foreign
        )
        game.tell(told, tone="override")


class RevealFoe(_Override, frozen=True):
    icon: ClassVar[str] = "semi-closed-eye"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls(who)] if game.character(who).secret else []

    def label(self, game: Brave) -> Words:
        return _("Reveal its numbers")

    def run(self, game: Brave) -> None:
        game.change(self.who, revealed=True)
        name = game.character(self.who).name
        game.tell(_("{who}'s numbers are revealed.", who=name), reveals=True)


def _excuse(game: Brave, who: Id) -> None:
    if isinstance(called := game.top, Attrition):
        game.pop()
        game.push(replace(called, party=tuple(other for other in called.party if other != who)))
    elif progress := game.staged:
        party = tuple(other for other in progress.party if other != who)
        game.update(staged=replace(progress, party=party))


class Excuse(_Override, frozen=True):
    """A prepared check calls on the whole party. This leaves one PC out (BRV-STG-01)."""

    icon: ClassVar[str] = "exit-door"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls(who)] if not game.fight and game.awaits(who) else []

    def label(self, game: Brave) -> Words:
        return _("Leave out of this check")

    def run(self, game: Brave) -> None:
        _excuse(game, self.who)
        name = game.character(self.who).name
        game.tell(_("{who} sits this check out.", who=name), tone="override")


class Remove(_Override, frozen=True):
    icon: ClassVar[str] = "trash-can"

    def label(self, game: Brave) -> Words:
        return _("Remove from the table")

    def run(self, game: Brave) -> None:
        characters = dict(game.state.characters)
        game.tell(_("{who} leaves the table.", who=characters.pop(self.who).name), tone="override")
        game.update(characters=characters)
        _excuse(game, self.who)
        if fight := game.fight:
            # The next newcomer may be given the same id.
            combat.amend(
                game,
                order=tuple(who for who in fight.order if who != self.who),
                done=fight.done - {self.who},
                fled=fight.fled - {self.who},
            )


class Cancel(Command["Brave"], frozen=True):
    """Drop the check that is under way, with no result."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "cancel"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if isinstance(game.top, Attrition) or game.staged else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        if not any(self.candidates(game, "")):
            raise Refusal("nothing_pending", _("Nobody is being asked for that."))
        return ()

    def label(self, game: Brave) -> Words:
        return _("Call off the check")

    def run(self, game: Brave) -> None:
        if not isinstance(game.top, Attrition):
            game.update(staged=None)
        game.update(stack=())
        tray.clear(game)
        game.tell(_("The check is called off."), tone="override")
