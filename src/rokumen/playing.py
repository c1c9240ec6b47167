"""Starting a game from a script."""

from pathlib import Path
from typing import Any

from rokumen import systems
from rokumen.kernel.dice import Dice
from rokumen.kernel.game import Game
from rokumen.packs import read_pack, shipped


def new_game(system: str, pack: str | Path = "core", *, dice: Dice | None = None) -> Game[Any, Any]:
    """A game of a shipped pack, or of the pack at a ``Path``, with nobody in it yet.

    >>> game = new_game("brave", "escape")
    >>> print(*game.do("take_ready", key="garo"))
    Garo joins the party.
    """
    rules = systems.system(system)
    found = read_pack(pack) if isinstance(pack, Path) else shipped(system, pack)
    if found.system != system:
        raise ValueError(f"{pack} is a pack for {found.system}, not {system}")
    return rules(found, dice=dice)
