"""Random play with every list and every optional rule."""

from collections import Counter

from rokumen.kernel.seat import GM, ONLOOKER, Seat
from rokumen.systems.twenty_d.game import TwentyD
from tests.support.contract import random_play
from tests.support.drawing import draw_table
from tests.twenty_d.table import WEIGHTS, crowded_game, invariants

NEVER_LISTED = {"admit", "set_resources", "set_friendship", "edit_npc", "write_world"}
KINDS = {kind.__struct_config__.tag for kind in TwentyD.commands} - NEVER_LISTED
DISRUPTIVE = {"remove", "set_condition", "end_fight", "next_game", "configure", "set_world"}


def draw(game):
    draw_table(game, (GM, Seat(characters=frozenset({"pc0"})), ONLOOKER))


def test_random_play():
    played = Counter()
    for seed in range(1, 7):
        game = crowded_game(seed)
        for stretch in range(10):
            # Whatever has not been reached yet is the likeliest thing to do.
            weights = WEIGHTS | dict.fromkeys(KINDS - set(played) - DISRUPTIVE, 40)
            weights |= dict.fromkeys(DISRUPTIVE - set(played), 40) if stretch > 7 else {}
            played += random_play(
                game, f"{seed}/{stretch}", 12, invariants=invariants, weights=weights
            )
            draw(game)
    assert len(KINDS - set(played)) <= len(KINDS) // 10, KINDS - set(played)
