"""Plain checks, and what changes their dice: Brave and Jamming."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.fields import Choice, Fields, Toggle
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import odds, tray
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.dice import Throw
from rokumen.systems.brave.terms import ABILITIES, ABILITY_OPTIONS, DIFFICULTY, Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

JAMMINGS: Final = 2  # BRV-MST-01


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


def no_brave() -> Refusal:
    return Refusal("no_brave", _("No Brave is left."))


def can_jam(game: Brave) -> bool:
    return game.state.jammed < JAMMINGS and game.unlocked


class Check(Act["Brave"], frozen=True):
    """BRV-CHK-01."""

    icon: ClassVar[str] = "rolling-dices"

    ability: Ability = Ability.VALOR
    difficulty: int = 9
    extra_die: bool = False

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        hero = game.character(who)
        if isinstance(hero, Hero) and not hero.down and not game.pending:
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
        fields: Fields = {
            "ability": Choice(_("Ability"), ABILITY_OPTIONS),
            "difficulty": DIFFICULTY,
        }
        if game.hero(self.who).brave:
            return {**fields, "extra_die": Toggle(_("Brave: one more die"))}
        return fields

    def _hero(self, game: Brave) -> Hero:
        return replace(game.hero(self.who), poised=self.extra_die)

    def odds(self, game: Brave, seat: Seat) -> Odds:
        return odds.of_check(self._hero(game).check(self.ability), self.difficulty)

    def run(self, game: Brave) -> None:
        tray.clear(game)
        hero = self._hero(game)
        report(game, tray.throw_check(game, "check", hero, "check", self.ability, self.difficulty))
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
            raise Refusal("no_check", _("No check of yours is coming up."))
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


def _loose_dice(thrown: Throw) -> list[int]:
    return [die for die in range(len(thrown.faces)) if die not in thrown.pinned]


def _require_die(game: Brave, key: str, die: int) -> Throw:
    thrown = game.state.tray.get(key)
    if not (thrown and thrown.by_player and 0 <= die < len(thrown.faces)):
        raise Refusal("no_such_die", _("That is not a player's die."))
    if die in thrown.pinned:
        raise Refusal("too_late", _("That die has already set off an event."))
    return thrown


def _report_again(game: Brave, key: str) -> None:
    """An open check is logged before the checkpoint, so no frame will do it again."""
    thrown = game.state.tray.get(key)
    if thrown and thrown.purpose in ("check", "effort"):
        report(game, thrown)


class Reroll(Act["Brave"], frozen=True):
    """BRV-PNT-03: only a die of one's own ability check (BRV-R-03, our ruling)."""

    place: ClassVar[Place] = Place.INLINE
    icon: ClassVar[str] = "cycle"
    amends: ClassVar[bool] = True

    throw: str = "check"
    die: int = 0

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if cls._can_pay(game, who):
            for key, thrown in game.state.tray.items():
                if thrown.who == who and thrown.ability:
                    yield from (cls(who, key, die) for die in cls._dice(thrown))

    @staticmethod
    def _can_pay(game: Brave, who: Id) -> bool:
        """It is paid at the checkpoint, so Brave that came later does not count."""
        then = game.state.checkpoint
        hero = then.characters.get(who) if then else None
        return isinstance(hero, Hero) and hero.brave > 0

    @staticmethod
    def _dice(thrown: Throw) -> list[int]:
        return _loose_dice(thrown)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.hero(self.who)
        if not self._can_pay(game, self.who):
            raise no_brave()
        thrown = _require_die(game, self.throw, self.die)
        if thrown.who != self.who or not thrown.ability or self.die not in self._dice(thrown):
            raise Refusal("not_your_check", _("Brave re-rolls only a die of your own check."))
        return ()

    def label(self, game: Brave) -> Words:
        return _("Brave: re-roll the {face}", face=game.state.tray[self.throw].faces[self.die])

    def note(self, game: Brave, seat: Seat) -> Words:
        return game.character(self.who).name

    def odds(self, game: Brave, seat: Seat) -> Odds:
        return odds.of_reroll(game.state.tray[self.throw], self.die, seat)

    def run(self, game: Brave) -> None:
        hero = game.hero(self.who)
        game.change(self.who, brave=hero.brave - 1, poised=hero.poised and hero.brave > 1)
        old, new = tray.reroll(game, self.throw, self.die)
        game.tell(_("Brave! {who} re-rolls a die: {old} → {new}", who=hero.name, old=old, new=new))
        _report_again(game, self.throw)


class BestReroll(Reroll, frozen=True):
    """The one re-roll worth a button of its own."""

    place: ClassVar[Place] = Place.STANDING

    @staticmethod
    def _dice(thrown: Throw) -> list[int]:
        die = odds.best_reroll(thrown)
        return [] if die is None or die in thrown.pinned else [die]


class Jam(Command["Brave"], frozen=True):
    """BRV-MST-01. It takes any die that a player rolled (BRV-R-04, our ruling)."""

    place: ClassVar[Place] = Place.INLINE
    icon: ClassVar[str] = "lightning-frequency"
    amends: ClassVar[bool] = True

    throw: str = "check"
    die: int = 0

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.state.checkpoint and can_jam(game):
            for key, thrown in game.state.tray.items():
                if thrown.by_player:
                    yield from (cls(key, die) for die in _loose_dice(thrown))

    def objections(self, game: Brave) -> Iterable[Refusal]:
        _require_die(game, self.throw, self.die)
        yield from game.locked()
        if game.state.jammed >= JAMMINGS:
            yield Refusal("no_jamming", _("Jamming is used up."))

    def label(self, game: Brave) -> Words:
        return _("Jam the {face}", face=game.state.tray[self.throw].faces[self.die])

    def odds(self, game: Brave, seat: Seat) -> Odds:
        return odds.of_reroll(game.state.tray[self.throw], self.die, seat)

    def run(self, game: Brave) -> None:
        game.update(jammed=game.state.jammed + 1)
        old, new = tray.reroll(game, self.throw, self.die)
        game.tell(_("Jamming! A die is rolled again: {old} → {new}", old=old, new=new), tone="harm")
        _report_again(game, self.throw)
