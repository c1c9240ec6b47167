"""Games to start a test from."""

import tomllib
from pathlib import Path

import msgspec

from rokumen.kernel.dice import GivenDice
from rokumen.kernel.seat import GM
from rokumen.packs import pack_from, shipped
from rokumen.systems.two_dr.game import TwoDr
from rokumen.systems.two_dr.pack import Sheet

CAST = tomllib.loads(Path(__file__).with_name("cast.toml").read_text(encoding="utf-8"))


def example_game(*party, **foes):
    """The worked examples' pack, with changes to some of its foes."""
    known = CAST["pack"]["foes"]
    changed = known | {key: known[key] | changes for key, changes in foes.items()}
    game = TwoDr(pack_from("2dr", CAST["pack"] | {"extends": "core", "foes": changed}))
    for who in party:
        game.admit(msgspec.convert({"name": who} | CAST["characters"][who], Sheet), who)
    return game


def ready_party():
    game = TwoDr(shipped("2dr", "fantasy"))
    for key, sheet in game.pack.characters.items():
        game.admit(sheet, key)
    return game


def do(game, type, dice="", seat=GM, **fields):
    game.dice = GivenDice(int(face) for face in dice.replace(" ", ""))
    return game.play(game.parse({"type": type, **fields}), seat)
