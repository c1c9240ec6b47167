"""Random play, under varied settings."""

from collections import Counter

from rokumen.kernel.common import Configure, TakeReady
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.seat import GM, Seat
from rokumen.packs import pack_from, shipped
from rokumen.systems.brave.characters import Enemy
from rokumen.systems.brave.game import Brave
from tests.support.contract import random_play
from tests.support.drawing import draw_table

SETTINGS = [
    {},
    {"time_limit": 30, "release_at": 25, "brave_max": 3},
    {"time_limit": 10, "release_at": 10, "half_die_rounding": "down"},
    {"release_at": 500, "act_after_paralysis": False, "brave_max": 2},
]
WEIGHTS = {
    "reroll": 6, "jam": 6, "burst": 30, "start_fight": 6, "start_staged": 4, "start_attrition": 3,
    "call_fight": 0.2, "call_staged": 0.3, "create": 0.3, "configure": 0.2, "cancel": 2,
    "set_numbers": 0.5, "remove": 0.5, "end_fight": 2, "end_turn": 10, "retarget": 2,
}  # fmt: skip


# What a pack may do that the shipped ones do not.
ODD = {
    "extends": "escape",
    "basics": {"guard": 0, "damage_dice": 0, "items": 20},
    "items": {"potion": {"name": ""}, "tonic": {"name": "x", "recovery": False, "dice": 10}},
    "skills": {
        "smash": {"name": "a", "target": "all_foes", "bonus_dice": 10, "bonus_if": "poison"},
        "hex": {
            "name": "b",
            "target": "all_allies",
            "needs_status": "curse",
            "heal": 1,
            "units": 2,
        },
        "sandstorm": {"name": "c", "target": "ally", "units": 1},
        "stopped-second": {"name": "d", "target": "all_foes", "status": "paralysis"},
    },
}


def invariants(game):
    state = game.state
    for each in state.characters.values():
        assert 0 <= each.hp <= each.max_hp
        assert len(set(each.statuses)) == len(each.statuses)
        assert game.awaits(each.id) == (each.id in game.waiting())
        assert game.fight or not isinstance(each, Enemy)
    for hero in game.heroes:
        assert 0 <= hero.mp <= hero.max_mp
        assert 0 <= hero.brave <= state.settings.brave_max
        assert all(hero.items.values())
    assert state.jammed <= 2
    assert not (game.fight and game.staged)
    assert bool(game.waiting()) == bool(game.fight or game.staged or state.stack)
    if game.fight:
        assert sorted(game.fight.order) == sorted(state.characters)


def draw(game):
    draw_table(game, (GM, Seat(characters=frozenset({"garo"}))))


def play(seed, steps):
    game = Brave(
        pack_from("brave", ODD) if seed % 5 == 4 else shipped("brave", "escape"),
        dice=SeededDice(seed),
    )
    game.play(Configure(SETTINGS[seed % len(SETTINGS)]))
    for key in list(game.pack.characters)[: 1 + seed % 3]:
        game.play(TakeReady(key))
    return random_play(
        game,
        seed,
        steps,
        invariants=invariants,
        weights=WEIGHTS,
        each_step=draw if seed in (1, 2) else None,
    )


def test_random_play_keeps_the_contract_and_reaches_nearly_every_command():
    played = sum((play(seed, 200) for seed in range(12)), Counter())
    never_offered = {"admit", "set_resources", "announce"}
    missed = {kind.__struct_config__.tag for kind in Brave.commands} - never_offered - set(played)
    assert len(missed) <= 2, missed
