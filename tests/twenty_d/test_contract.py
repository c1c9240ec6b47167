"""Random play with every list and every optional rule."""

from collections import Counter

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import GM
from rokumen.systems.twenty_d.characters.pools import dying
from rokumen.systems.twenty_d.game import TwentyD
from tests.support.contract import random_play
from tests.twenty_d.table import crowded_game

WEIGHTS = {
    "open_fight": 6,
    "take_turn": 90,
    "pass": 5,
    "hold": 5,
    "flee": 2,
    "declare": 12,
    **dict.fromkeys(("remove", "set_condition", "set_numbers", "cancel", "configure"), 0.3),
    **dict.fromkeys(("create", "roll_up", "add_foes", "generate_npc", "enter_npc"), 0.2),
    "copy_npc": 0.2,
}


def invariants(game):
    for who in game.characters:
        assert min(who.fatigue, who.wounds, who.grace, who.barrier, who.rounds, who.spares) >= 0
        assert (who.role is None) == (who.side is Side.PC)
        if who.in_party:  # 20D-POL-01
            assert who.active >= 0
            assert game.state.stack or who.gone or not dying(game, who)
            assert game.state.stack or who.fate or who.active
    if tray := game.view(GM).tray:
        assert len(tray.dice) == 20
    assert not game.state.battle or game.waiting()


def test_random_play():
    played = Counter()
    for seed in range(6):
        played += random_play(crowded_game(seed), seed, 200, invariants=invariants, weights=WEIGHTS)
    never = {kind.__struct_config__.tag for kind in TwentyD.commands} - set(played)
    assert len(never) <= 12, never
