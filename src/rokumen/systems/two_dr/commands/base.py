"""What 2DR's commands share: guards, choices, and the rules of taking an action."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self, TypeVar

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.fields import Choice, Fields, Option
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import odds, turns
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST_COST
from rokumen.systems.two_dr.trials import Trial

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

F = TypeVar("F")
C = TypeVar("C", bound=Command["TwoDr"])

CHECKS: Final = _("Checks")
COMBAT: Final = _("Combat")
SUPPORT: Final = _("Aid, skills and items")
READYING: Final = _("Ready or wait")
OTHER_ACTIONS: Final = _("Other actions")
STORY: Final = _("Time and story")
EQUIPMENT: Final = _("Equipment")
GM_TOOLS: Final = _("GM's tools")

BARRED: Final = _("After that fumble it cannot be tried again.")


def require(found: F | None) -> F:
    if not found:
        raise Refusal("not_now", _("That cannot be done now."))
    return found


def require_peace(game: TwoDr) -> None:
    game.require_idle()
    if game.state.combat:
        raise Refusal("in_combat", _("Not during a fight."))


def at_peace(game: TwoDr) -> bool:
    return not (game.state.stack or game.state.combat)


def require_top(game: TwoDr, kind: type[F]) -> F:
    return require(game.top_if(kind))


def named(characters: Iterable[Character]) -> tuple[Option, ...]:
    return tuple(Option(character.id, character.name) for character in characters)


def choice(name: str, label: Words, options: Sequence[Option], value: object) -> Fields:
    """A field, unless there is nothing to choose, so that the offer stays one tap."""
    if len(options) == 1 and options[0].value == value:
        return {}
    return {name: Choice(label, tuple(options))}


def trial_odds(game: TwoDr, trial: Trial) -> Odds:
    """For whoever controls the roller, and so knows its numbers."""
    has_ep = game.state.cast[trial.who].ep >= BOOST_COST
    return odds.shown_check(trial.target(game), has_ep=has_ep)


def allowed(game: TwoDr, commands: Iterable[C]) -> list[C]:
    """Those that the GM could play now, if only by making an exception."""
    offers = ((command, game.offer(command)) for command in commands)
    return [command for command, offer in offers if offer.waivable or not offer.refusal]


class Direction(Command["TwoDr"], frozen=True):
    """Something that the GM does to the game as a whole. It is listed while it is allowed."""

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return allowed(game, cls.choices(game))

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return (cls(),)


class Deed(Act["TwoDr"], frozen=True):
    """Something about one character, allowed exactly when ``candidates`` lists it.

    It may differ from the one listed in the values that ``fields`` leaves open.
    """

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        game.character(self.who)
        listed = game.remember((type(self), self.who), lambda: [*self.candidates(game, self.who)])
        require(self in listed or any(self._fills_in(game, offered) for offered in listed))
        return ()

    def _fills_in(self, game: TwoDr, offered: Self) -> bool:
        chosen = {name: getattr(self, name) for name in offered.fields(game)}
        return replace(offered, **chosen) == self


class Action(Act["TwoDr"], frozen=True):
    """One of the actions that a turn allows (TRN-01)."""

    place: ClassVar[Place] = Place.TURN
    combat_only: ClassVar[bool] = True
    while_frozen: ClassVar[bool] = False
    while_berserk: ClassVar[bool] = False
    while_prone: ClassVar[bool] = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        state = game.state
        actor, combat = state.cast[who], state.combat
        if state.stack or (combat.queue[0] != cls.turn_of(actor) if combat else cls.combat_only):
            return ()
        return () if not actor.present or cls.incapacity(actor) else cls.choices(game, actor)

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return (cls(actor.id),)

    @classmethod
    def turn_of(cls, actor: Character) -> Id:
        """Whose action this uses up in a fight."""
        return actor.id

    @classmethod
    def incapacity(cls, actor: Character) -> Refusal | None:
        if actor.out or (actor.frozen and not cls.while_frozen):
            return Refusal("cannot_act", _("{who} cannot act.", who=actor.name))
        if "berserk" in actor.statuses and not cls.while_berserk:  # STS-07
            return Refusal("berserk", _("{who} is berserk and must attack.", who=actor.name))
        if actor.prone and not cls.while_prone:
            return Refusal("prone", _("{who} must stand up first.", who=actor.name))
        return None

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        actor, combat = game.character(self.who), game.state.combat
        game.require_idle()
        require(actor.present and (combat or not self.combat_only))
        if incapacity := self.incapacity(actor):
            yield incapacity
        if combat and combat.queue[0] != self.turn_of(actor):
            yield Refusal("not_your_turn", _("It is not {who}'s turn.", who=actor.name))
        yield from self.hindrances(game, actor)

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        return ()

    def whole_turn(self, game: TwoDr) -> Sequence[Id]:
        """Those who can do nothing else this turn."""
        return ()

    def run(self, game: TwoDr) -> None:
        before = game.state.cast[self.who]
        payer = self.turn_of(before) if game.state.combat else self.who
        turns.take_action(game, payer, self.whole_turn(game))
        actor = game.state.cast[self.who]
        if before.out or not actor.out:  # The turn that has just passed may have felled them.
            self.perform(game, actor)

    def perform(self, game: TwoDr, actor: Character) -> None:
        raise NotImplementedError
