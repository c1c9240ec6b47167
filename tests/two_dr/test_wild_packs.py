"""No pack that passes its checks may crash the engine, however odd its numbers and keys."""

from random import Random
from typing import get_args

import pytest

from rokumen.kernel.dice import SeededDice
from rokumen.packs import mistakes_in, pack_from
from rokumen.systems.two_dr.game import TwoDr
from rokumen.systems.two_dr.pack import CheckTag
from rokumen.systems.two_dr.terms import ABILITIES, BASES, Slot, Stat, Status
from tests.support.contract import random_play
from tests.two_dr.test_contract import WEIGHTS, invariants

KEYS = ("a", "a-2", "gm")
"""The same in every table, and each close to an id that the game makes for itself."""


def wild_pack(seed):
    random = Random(seed)
    pick = random.choice

    def some(options=KEYS):
        return random.choices(options, k=random.randint(0, 3))

    def table(make):
        return {key: {"name": "{x}"} | make() for key in KEYS}

    def effect():
        return {
            "kind": pick(["damage", "heal", "status", "status", "cure", "modifier"]),
            "amount": pick([0, 3, 999]),
            "dice": pick([0, 20]),
            "pool": pick(["hp", "mp"]),
            "status": pick(get_args(Status)),
            "stat": pick(get_args(Stat)),
        }

    def payload():
        resist = pick([None, {"ability": pick(BASES), "modifier": pick([-99, 0, 99])}])
        return {"effects": [effect() for _key in some()], "resist": resist, "turns": pick([0, 1])}

    def power():
        aim = pick(["self", "friend", "foe"])
        return payload() | {"aim": aim, "range": pick([0, 999]), "targets": pick([1, 20])}

    def numbers():
        requires = {pick(ABILITIES): pick([1, 99])}
        return {"hit": pick([-99, 0, 0, 99]), "dodge": pick([-99, 0, 99]), "requires": requires}

    def strike():
        return {"damage": pick([0, 9, 999]), "ranged": pick([True, False]), "on_hit": payload()}

    def kit():
        return {"weapons": some(), "armour": some(), "items": some()}

    def foe():
        return {
            "abilities": {ability: pick([1, 5, 99]) for ability in ABILITIES},
            "hp": pick([None, 6, 9999]),
            "attacks": [{"name": "?"} | strike() for _key in some()],
            "kit": kit(),
            "spells": some(),
            "mount": pick([True, False]),
        }

    def sheet():
        owned = {kind: [{"key": key} for key in some()] for kind in ("weapons", "armour")}
        return owned | {
            "jobs": some(),
            "spells": some(),
            "items": dict.fromkeys(some(), pick([0, 2])),
        }

    tables = {
        "weapons": lambda: (
            strike() | numbers() | {"hands": pick([1, 2]), "load_turns": pick([0, 1])}
        ),
        "armour": lambda: numbers() | {"slot": pick(get_args(Slot))},
        "items": lambda: power() | {"uses": pick([1, 99])},
        "spells": lambda: power() | {"mp": pick([0, 15, 999])},
        "skills": lambda: (
            power() | {"check_tag": pick(get_args(CheckTag)), "bonus": pick([-99, 99])}
        ),
        "jobs": lambda: {"skills": some(), "spell_list": some(), "spell_count": 20, "kit": kit()},
        "foes": foe,
        "characters": sheet,
        "fights": lambda: {"foes": {pick(KEYS): 2}, "distance": pick([0, 10, 999])},
    }
    checks = {"trap": {"name": "?", "ability": pick(BASES), "on_failure": payload()}}
    header = {"format": 1, "system": "2dr", "id": "wild", "name": "Wild", "checks": checks}
    return pack_from("2dr", header | {name: table(make) for name, make in tables.items()})


@pytest.mark.parametrize("seed", range(3))
def test_a_wild_pack_can_be_played(seed):
    game = TwoDr(wild_pack(seed), dice=SeededDice(seed))
    assert not list(mistakes_in(game.pack, ()))
    game.admit(game.random_sheet())
    for key, sheet in game.pack.characters.items():
        game.change(game.admit(sheet, key), ep=20)

    simulated = TwoDr(game.pack, game.state, dice=game.dice)
    bot = simulated.bot_type(simulated, "cautious")
    bot.begin(game.pack.fights["a"])
    while simulated.state.turn < 10 and (command := bot.choose()):
        simulated.play(command)

    assert random_play(game, seed, 80, invariants=invariants, weights=WEIGHTS).total() == 80
