"""What a system says about leaving the table, in its ``foreign.py``."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any, Protocol

from rokumen.kernel.text import Words
from rokumen.systems import package


class Ways(Protocol):
    WRITTEN: Sequence[str]
    """The sheet's fields that other tools hold as text. The rest follows from its numbers."""

    def aliases(self, pack: Any) -> Iterable[tuple[str, Iterable[Words]]]:
        """Other labels that people give to numbers, by key."""

    def sheet_data(self, numbers: Mapping[str, int], written: dict[str, Any]) -> dict[str, Any]:
        """A sheet as a file spells it. A maximum is under "max_KEY".

        Looking up a key that is not there refuses the character as another game's.
        """

    def catalogue(self, game: Any, gm: bool) -> Any:
        """The lists that ``print.html`` draws: all for the GM, and for others what is on offer."""

    def cast_npcs(self, game: Any, most: int) -> None:
        """Bring one of each of the pack's NPCs into a game, for a printed roster."""


def ways(system_id: str) -> Ways:
    found: Ways = import_module(f"{package(system_id)}.foreign")
    return found
