"""Who is asking, as far as the rules care."""

from typing import Final, TypeAlias

from msgspec import Struct

Id: TypeAlias = str
"""Names a character within one game."""

THE_GM: Final[Id] = "gm"
"""Stands among the ids that a game waits for when the choice is the GM's."""


class Seat(Struct, frozen=True):
    gm: bool = False
    characters: frozenset[Id] = frozenset()

    def controls(self, who: Id) -> bool:
        return self.gm or who in self.characters


GM: Final = Seat(gm=True)
ONLOOKER: Final = Seat()
