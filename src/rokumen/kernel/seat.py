"""Who is asking, as far as the rules care."""

from typing import Final, TypeAlias

from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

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


def gm_only() -> Refusal:
    return Refusal("gm_only", _("Only the GM can do that."))


def not_yours() -> Refusal:
    return Refusal("not_yours", _("You do not control that character."))
