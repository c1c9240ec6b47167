"""Rolling a die again: a player's Brave, and the GM's Jamming."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import checks, odds, tray
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.dice import Throw

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

JAMMINGS: Final = 2  # BRV-MST-01


def can_jam(game: Brave) -> bool:
    return game.state.jammed < JAMMINGS and game.unlocked


def _require_die(game: Brave, key: str, die: int) -> Throw:
    thrown = game.state.tray.get(key)
    if not (thrown and thrown.by_player and 0 <= die < len(thrown.faces)):
        raise Refusal("no_such_die", _("That is not a player's die."))
    return thrown


def _report_again(game: Brave, key: str) -> None:
    """An open check is logged before the checkpoint, so no frame will do it again."""
    thrown = game.state.tray.get(key)
    if thrown and thrown.purpose in ("check", "effort"):
        checks.report(game, thrown)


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
    def _dice(thrown: Throw) -> Sequence[int]:
        return range(len(thrown.faces))

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.hero(self.who)
        if not self._can_pay(game, self.who):
            raise checks.no_brave()
        thrown = _require_die(game, self.throw, self.die)
        if thrown.who != self.who or not thrown.ability or self.die not in self._dice(thrown):
            raise Refusal("not_your_check", _("Brave re-rolls only a die of your own check."))
        return ()

    def label(self, game: Brave) -> Words:
        return _("Brave: re-roll the {face}", face=game.state.tray[self.throw].faces[self.die])

    def note(self, game: Brave, seat: Seat) -> Words:
        thrown = game.state.tray[self.throw]
        return _("{who}: {roll}", who=thrown.name, roll=thrown)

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
    def _dice(thrown: Throw) -> Sequence[int]:
        die = odds.best_reroll(thrown)
        return [] if die is None else [die]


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
                    yield from (cls(key, die) for die in range(len(thrown.faces)))

    def objections(self, game: Brave) -> Iterable[Refusal]:
        _require_die(game, self.throw, self.die)
        yield from game.locked()
        if game.state.jammed >= JAMMINGS:
            yield Refusal("no_jamming", _("Jamming is used up."))

    def label(self, game: Brave) -> Words:
        return _("Jam the {face}", face=game.state.tray[self.throw].faces[self.die])

    def note(self, game: Brave, seat: Seat) -> Words:
        thrown = game.state.tray[self.throw]
        left = max(0, JAMMINGS - game.state.jammed)
        return _("{who}: {roll} ({n:Jamming/Jammings} left)", who=thrown.name, roll=thrown, n=left)

    def odds(self, game: Brave, seat: Seat) -> Odds:
        return odds.of_reroll(game.state.tray[self.throw], self.die, seat)

    def run(self, game: Brave) -> None:
        game.update(jammed=game.state.jammed + 1)
        old, new = tray.reroll(game, self.throw, self.die)
        game.tell(_("Jamming! A die is rolled again: {old} → {new}", old=old, new=new), tone="harm")
        _report_again(game, self.throw)
