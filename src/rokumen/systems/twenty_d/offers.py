"""The bases of 20D's commands. Each is listed exactly when it is pertinent."""

from __future__ import annotations

from collections.abc import Iterable
from types import NoneType
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Act, Command
from rokumen.kernel.fields import Option
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d.characters.character import Character

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

IDLE: Final = NoneType
"""For ``during``: nothing is pending."""


def not_now() -> Refusal:
    return Refusal("not_now", _("That is not possible just now."))


def named(characters: Iterable[Character]) -> tuple[Option, ...]:
    return tuple(Option(character.id, character.name) for character in characters)


def list_options(game: TwentyD, keys: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(key, game.pack.lists[key].name) for key in keys)


def ability_options(game: TwentyD) -> tuple[Option, ...]:
    return tuple(ability.option for ability in game.abilities)


class Order(Command["TwentyD"], frozen=True):
    """A command about nobody in particular."""

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        """The commands that might be pertinent."""
        return (cls(),)

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        """Why a pertinent command is disabled."""
        return ()

    @classmethod
    def candidates(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [draft for draft in cls.drafts(game) if draft.pertinent(game)]

    def objections(self, game: TwentyD) -> Iterable[Refusal]:
        if not self.pertinent(game):
            raise not_now()
        return self.hindrances(game)


class Play(Act["TwentyD"], frozen=True):
    """A command by or about one character."""

    during: ClassVar[type] = object
    """The kind of frame that must be on top. Most commands are ruled out by this alone."""

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        """The commands that might be pertinent."""
        return (cls(who),)

    def pertinent(self, game: TwentyD) -> bool:
        return True

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        """Why a pertinent command is disabled."""
        return ()

    @classmethod
    def candidates(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        drafts = cls.drafts(game, who) if isinstance(game.top, cls.during) else ()
        return [draft for draft in drafts if draft.pertinent(game)] if drafts else ()

    def objections(self, game: TwentyD) -> Iterable[Refusal]:
        game.character(self.who)
        if not (isinstance(game.top, self.during) and self.pertinent(game)):
            raise not_now()
        return self.hindrances(game)


class Answer(Play, frozen=True):
    """A character's answer to a frame that is about them, and waits."""

    def pertinent(self, game: TwentyD) -> bool:
        return game.asking(self.during, self.who) is not None
