"""One PC hands something to another."""

import pytest

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Seat
from rokumen.systems.two_dr import gear
from tests.two_dr.party import do, example_game

PLAYER = Seat(characters=frozenset("A"))


def held(game, who, key):
    return [piece for piece in game.state.cast[who].gear if piece.key == key]


def test_a_weapon_goes_with_its_upgrades():
    game = example_game("A", "B")
    game.change("A", gear=gear.altered(game.state.cast["A"].gear, "sword", might=2))
    do(game, "hand_over", seat=PLAYER, who="A", gear="sword", to="B")
    (sword,) = held(game, "B", "sword")
    assert (held(game, "A", "sword"), sword.might, sword.place) == ([], 2, "stowed")


def test_uses_of_an_item_are_shared_out_and_none_is_made_or_lost():
    game = example_game("A", "B")
    for ware in ["item:potion"] * 3 + ["item:antidote"] * 5:
        do(game, "give_gear", who="A", ware=ware)
    for uses, expected in (1, [[2], [1]]), (5, [[], [3]]):
        do(game, "hand_over", seat=PLAYER, who="A", gear="potion", to="B", uses=uses)
        assert [[piece.uses for piece in held(game, who, "potion")] for who in "AB"] == expected


def test_only_ones_own_things_go_to_another_pc_and_not_in_a_fight():
    game = example_game("A", "B")
    do(game, "bring_npcs", key="pony", side="ally")
    for wrong in {"to": "A"}, {"to": "pony"}, {"gear": "bow"}, {"uses": -1}:
        with pytest.raises(Refusal):
            do(game, "hand_over", seat=PLAYER, **{"who": "A", "gear": "sword", "to": "B"} | wrong)
    with pytest.raises(Refusal):
        do(game, "hand_over", seat=PLAYER, who="B", gear="bow", to="A")
    do(game, "start_fight", key="duel")
    with pytest.raises(Refusal):
        do(game, "hand_over", seat=PLAYER, who="A", gear="sword", to="B")
