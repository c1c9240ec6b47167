"""What the simulator needs from a system: someone to play both sides of a fight."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any, Generic, Literal, Self, TypeAlias

from msgspec import Struct

from rokumen.kernel.commands import Command, G
from rokumen.kernel.dice import Dice
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words

Policy: TypeAlias = Literal["cautious", "reckless"]


class Tally(Struct, frozen=True):
    """How a fight ended. ``spent`` lists the same resources, in the same order, every time."""

    won: bool
    rounds: int
    dead: frozenset[Id]
    spent: tuple[tuple[Words, int], ...]


class Bot(ABC, Generic[G]):
    """Picks among the game's offers. It holds tactics only: no rules, and no dice of its own.

    Whatever it keeps in mind it replaces and never alters, so that a ``fork`` can share it.
    """

    def __init__(self, game: G, policy: Policy) -> None:
        self.game = game
        self.policy = policy

    def fork(self, dice: Dice) -> Self:
        """A bot at the same point of the same fight, in a game of its own."""
        twin, game = copy(self), self.game
        twin.game = type(game)(game.pack, game.state, dice=dice, now=game.now)
        return twin

    @abstractmethod
    def begin(self, fight: Any) -> None:
        """Start a fight, which need not be in the pack, against the party already admitted."""

    @abstractmethod
    def choose(self) -> Command[Any] | None:
        """The next command for whoever the game waits for, or ``None`` once the fight is over."""

    @abstractmethod
    def tally(self) -> Tally:
        """The result so far. A fight that is not over has not been won."""

    @abstractmethod
    def unused(self) -> Sequence[Words]:
        """The party's effects that could bear on a fight but that this policy never uses."""
