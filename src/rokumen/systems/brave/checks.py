"""Plain checks, and Brave's extra die."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Place
from rokumen.kernel.fields import Choice, Fields, Option, Toggle
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import odds, tray
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.dice import Throw
from rokumen.systems.brave.terms import ABILITIES, DIFFICULTY, Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


def report(game: Brave, thrown: Throw) -> None:
    """Log an ability check that was rolled in the open."""
    assert thrown.ability
    told: Words = _(
        "{who}, {ability}: {roll}", who=thrown.name, ability=ABILITIES[thrown.ability], roll=thrown
    )
    if thrown.passed is None:
        game.tell(told, roll=thrown.roll)
        return
    told = _(
        "{check} against {n}: success" if thrown.passed else "{check} against {n}: failure",
        check=told,
        n=thrown.difficulty,
    )
    game.tell(told, roll=thrown.roll, tone="success" if thrown.passed else "failure")


def no_check() -> Refusal:
    return Refusal("no_check", _("No check of yours is coming up."))


def no_brave() -> Refusal:
    return Refusal("no_brave", _("No Brave is left."))


class Check(Act["Brave"], frozen=True):
    """BRV-CHK-01."""

    icon: ClassVar[str] = "rolling-dices"
    always_asks: ClassVar[bool] = True

    ability: Ability = Ability.VALOR
    difficulty: int = 9
    extra_die: bool = False

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        hero = game.character(who)
        if isinstance(hero, Hero) and not hero.down and not game.top:
            yield cls(who, extra_die=hero.extra_die)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        hero = game.standing_hero(self.who)
        game.require_idle()
        if self.extra_die and not hero.brave:
            raise no_brave()
        return ()

    def label(self, game: Brave) -> Words:
        return _("Check")

    def fields(self, game: Brave) -> Fields:
        hero = game.hero(self.who)
        scores = tuple(
            Option(a.value, _("{ability} {n}", ability=ABILITIES[a], n=hero.score(a)))
            for a in Ability
        )
        fields: Fields = {
            "ability": Choice(_("Ability"), scores),
            "difficulty": replace(DIFFICULTY, low=0, note=_("0 if the GM has named none")),
        }
        if hero.brave:
            return {**fields, "extra_die": Toggle(_("Brave: one more die"))}
        return fields

    def _hero(self, game: Brave) -> Hero:
        return replace(game.hero(self.who), poised=self.extra_die)

    def odds(self, game: Brave, seat: Seat) -> Odds:
        return odds.of_check(self._hero(game).check(self.ability), self.difficulty or None)

    def run(self, game: Brave) -> None:
        tray.clear(game)
        hero = self._hero(game)
        if self.extra_die:
            game.tell(_("{who} calls on Brave for one more die.", who=hero.name))
        difficulty = self.difficulty or None
        report(game, tray.throw_check(game, "check", hero, "check", self.ability, difficulty))
        tray.open_to_rerolls(game)


class ExtraDie(Act["Brave"], frozen=True):
    """BRV-PNT-02. Brave is paid when the dice fall, so until then this can be withdrawn."""

    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "perspective-dice-six-faces-random"
    aside: ClassVar[bool] = True

    wanted: bool = True

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        hero = game.character(who)
        if isinstance(hero, Hero) and hero.brave and (hero.poised or game.awaits(who)):
            yield cls(who, not hero.poised)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        if not game.hero(self.who).brave:
            raise no_brave()
        if self not in self.candidates(game, self.who):
            raise no_check()
        return ()

    def label(self, game: Brave) -> Words:
        return _("Brave: one more die" if self.wanted else "Keep the Brave after all")

    def note(self, game: Brave, seat: Seat) -> Words:
        return game.character(self.who).name

    def run(self, game: Brave) -> None:
        game.change(self.who, poised=self.wanted)
        name = game.hero(self.who).name
        game.tell(
            _(
                "{who} calls on Brave for one more die."
                if self.wanted
                else "{who} keeps the Brave.",
                who=name,
            )
        )
