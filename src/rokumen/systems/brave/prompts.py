"""Where play waits for one word from the GM."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave


class GoAhead(Command["Brave"], frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    step: ClassVar[type[object]]
    """The frame that is waiting."""

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if isinstance(game.top, cls.step) else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require(self.step)
        return ()
