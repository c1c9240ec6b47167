"""Random play under varied settings, with every page drawn for every kind of seat."""

from collections import Counter

from rokumen.kernel.common import Configure
from rokumen.kernel.seat import GM, ONLOOKER, Seat
from rokumen.packs import shipped
from rokumen.systems.two_dr import gear, stats
from rokumen.systems.two_dr.commands.directing import BringNpcs
from rokumen.systems.two_dr.game import TwoDr
from tests.support.contract import random_play
from tests.support.drawing import draw_table

SETTINGS = [
    {},
    {"ep_per_six": 2, "aid_until_healed": True},
    {"boost_after_roll": False, "instant_death": False, "upgrade_cap": 1},
    {"recovery_min_1": True, "recovery_retry_next_scene": True},
]
WEIGHTS = {
    "configure": 0.1, "create": 0.1, "bring_npcs": 0.3, "remove": 0.3, "end_fight": 0.7,
    "start_fight": 2, "cancel": 3, "end_scenario": 3, "ride": 10, "load": 60, "boost": 60,
    "twist": 1, "rewind": 1, "boost_ahead": 0.5, "conjure": 1, "revive": 20, "wait": 5,
    "learn_spell": 8, "learn_skill": 4, "train": 4, "upgrade": 4, "earn_jp": 4, "take_job": 8,
    "choose_spell": 10, "begin_fight": 3, "rest": 3, "pass_turns": 2, "end_scene": 2, "buy": 4,
}  # fmt: skip
RARE = {"admit", "set_resources", "give_up", "take_blow"}
"""Never listed, or needing a run of bad dice. The worked examples play these."""


def invariants(game):
    state, pack = game.state, game.pack
    for c in state.cast.values():
        assert 0 <= c.hp <= stats.maximum(pack, c, "hp")
        assert 0 <= c.mp <= stats.maximum(pack, c, "mp")
        assert min(c.ep, c.exp, c.jp, c.money) >= 0
        assert c.is_pc or not c.ep
        assert not (c.dead and c.statuses)
        assert not {"poison", "bad_poison"} <= c.statuses.keys()
        assert sum(gear.hands(pack, g) for g in c.gear if g.place == "ready") <= 2
        assert len({g.id for g in c.gear}) == len(c.gear)
        assert not c.mount or state.cast[c.mount].rider == c.id
        assert not c.rider or state.cast[c.rider].mount == c.id
        if c.is_pc:
            TwoDr(pack).admit(game.sheet(c.id))
    if state.combat and not state.stack:
        assert not state.cast[game.waiting()[0]].out


def draw_everything(game):
    if not game.state.stack and int(game.now) % 4:
        return  # Quiet moments are much alike.
    draw_table(game, (GM, ONLOOKER, Seat(characters=frozenset({"garo"}))))


def played(seed, steps=180):
    game = TwoDr(shipped("2dr", "fantasy"))
    game.play(Configure(SETTINGS[seed % len(SETTINGS)]))
    for key in list(game.pack.characters)[seed % 2 :]:
        game.admit(game.pack.characters[key], key)
        game.change(key, ep=40, exp=60)
    game.change("mira", skills=("lore", "war-cry", "frenzy"), spells=tuple(game.pack.spells)[3:12])
    game.play(
        game.parse({"type": "give_gear", "who": "theo", "ware": "weapon:crossbow", "wield": True})
    )
    game.play(BringNpcs("warhorse", side="ally"))
    game.play(BringNpcs("ghoul", hidden=True))
    return random_play(
        game, seed, steps, invariants=invariants, weights=WEIGHTS, each_step=draw_everything
    )


SEEDS = range(6)


def test_random_play_keeps_the_contract_and_reaches_nearly_every_command():
    reached = sum(map(played, SEEDS), Counter())
    missed = {kind.__struct_config__.tag for kind in TwoDr.commands} - set(reached) - RARE
    assert len(missed) <= 2, missed
