"""Games to test with."""

from rokumen.kernel.common import Configure, TakeReady
from rokumen.kernel.dice import GivenDice
from rokumen.packs import pack_from
from rokumen.systems.brave.game import Brave


def game_of(*party, settings=None, **tables):
    """Ready characters in the shipped scenario, with some of its tables changed."""
    game = Brave(pack_from("brave", {"extends": "escape", **tables}))
    game.play(Configure(settings or {}))
    for key in party:
        game.play(TakeReady(key))
    return game


def do(game, type, dice=(), **fields):
    game.dice = GivenDice(map(int, dice))
    events = game.play(game.parse({"type": type, **fields}))
    assert not game.dice.unused
    return events
