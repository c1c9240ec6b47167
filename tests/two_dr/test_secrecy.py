"""Two games that differ only in the GM's secrets must look the same to a player."""

import msgspec
import pytest

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM, Seat
from tests.two_dr.party import do, example_game

PLAYER = Seat(characters=frozenset("A"))
OTHER_G = {
    "abilities": {"STR": 9, "DEX": 6, "SEN": 4, "WIS": 5},
    "hp": 19,
    "mp": 40,
    "armor": 1,
    "mook": True,
    "immune": ["sleep"],
    "notes": "The butler in disguise.",
    "spells": ["spark"],
    "kit": {"items": ["potion"]},
}


def seen(game, events=(), seat=PLAYER):
    offers = [
        (
            o.command,
            o.label,
            o.refusal,
            o.fields,
            o.command.note(game, seat),
            o.command.odds(game, seat),
        )
        for o in game.offers(seat)
    ]
    sheets = [(t, game.details(seat, t.id), game.numbers(seat, t.id)) for t in game.roster(seat)]
    log = [(event.text, event.roll, event.tone) for event in events if event.text]
    return msgspec.to_builtins((game.view(seat), game.waiting(), offers, sheets, log), enc_hook=str)


def test_a_player_cannot_tell_hidden_numbers_or_waiting_foes():
    plain, secretive = example_game("A", "B"), example_game("A", "B", G=OTHER_G)
    secrets = [
        ("bring_npcs", "", {"key": "G", "hidden": True}),
        ("bring_npcs", "", {"key": "pony", "side": "ally", "hidden": True}),
        ("harm", "", {"who": "G-waiting", "amount": 3}),
        ("afflict", "", {"who": "G-waiting", "status": "poison"}),
        ("make_check", "66 4", {"who": "G-waiting", "ability": "SEN"}),
        ("call_check", "61", {"rollers": ["G-waiting"]}),
        ("call_check", "66 4 61", {"rollers": ["A", "B"], "secret": True}),
        ("check_for_npc", "16", {"secret": True}),
        ("set_numbers", "", {"who": "G", "values": {"mp": 7}}),
        ("give_gear", "", {"who": "G", "ware": "item:antidote"}),
    ]
    shared = [
        ("set_numbers", "", {"who": "A", "values": {"ep": 40}}),
        ("start_fight", "", {"key": "duel"}),
        ("attack", "11 55", {"who": "B", "weapon": "bow", "target": "G"}),
        ("attack", "11", {"who": "G", "weapon": "#1", "target": "A"}),
        ("roll_dice", "11", {"who": "A"}),
        ("attack", "11 11", {"who": "A", "weapon": "sword", "target": "G"}),
        ("attack", "55", {"who": "B", "weapon": "bow", "target": "G"}),
        ("roll_dice", "11", {"who": "A"}),
        ("harm", "", {"who": "G", "amount": 4}),
        ("wait", "", {"who": "G"}),
        ("wait", "", {"who": "A"}),
    ]
    for step, (type, dice, fields) in enumerate(shared):
        told = [do(game, type, dice, **fields) for game in (plain, secretive)]
        assert seen(plain, told[0]) == seen(secretive, told[1]), step
        for type, dice, fields in secrets if step == 2 else ():
            assert seen(plain) == seen(secretive, do(secretive, type, dice, **fields)), type
    assert seen(plain, seat=GM) != seen(secretive, seat=GM)

    for game in (plain, secretive):
        assert do(game, "reveal", who="G")[0].reveals
    assert seen(plain) != seen(secretive)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "attack", "weapon": "sword", "target": "?"},
        {"type": "attack_freely", "weapon": "sword", "target": "?"},
        {"type": "ride", "mount": "?"},
        {"type": "sway", "effect": "banishment", "target": "?"},
        {"type": "first_aid", "wound": "?:3"},
    ],
)
def test_naming_a_hidden_foe_is_refused_like_naming_nobody(command):
    game = example_game("A")
    do(game, "set_numbers", who="A", values={"ep": 40})
    do(game, "start_fight", key="duel")
    do(game, "bring_npcs", key="pony", hidden=True)
    do(game, "harm", who="pony-waiting", amount=3)
    do(game, "wait", who="G")

    def refusal(name):
        with pytest.raises(Refusal) as refused:
            do(game, seat=PLAYER, who="A", **{k: v.replace("?", name) for k, v in command.items()})
        return refused.value.code, str(refused.value)

    assert refusal("pony-waiting") == refusal("nobody")


@pytest.mark.parametrize(
    "override", ["harm", "afflict", "topple", "change_side", "remove", "set_numbers"]
)
def test_an_override_off_stage_leaves_a_boost_standing(override):
    game = example_game("A")
    do(game, "set_numbers", who="A", values={"ep": 5})
    do(game, "bring_npcs", key="G", hidden=True)
    do(game, "make_check", "22", who="A", ability="WIS")
    before = game.state.cast.get("G-waiting")
    values = {"values": {"hp": 9}} if override == "set_numbers" else {}
    do(game, override, who="G-waiting", **values)
    after = game.state.cast.get("G-waiting")
    do(game, "boost", who="A")
    assert game.state.cast.get("G-waiting") == after != before


def test_preparing_foes_does_not_take_away_a_boost():
    game = example_game("A")
    do(game, "set_numbers", who="A", values={"ep": 5})
    do(game, "make_check", "22", who="A", ability="WIS")
    do(game, "bring_npcs", key="G", hidden=True)
    do(game, "boost", who="A")
    assert [token.id for token in game.roster(GM)] == ["A", "G-waiting"]


def test_a_secret_check_does_not_take_away_a_boost():
    game = example_game("A")
    do(game, "set_numbers", who="A", values={"ep": 5})
    do(game, "make_check", "22", who="A", ability="WIS")
    (told,) = do(game, "call_check", "11", rollers=["A"], secret=True)
    assert told.roll.faces == (1, 1)
    do(game, "boost", who="A")
    assert game.state.latest[-1].outcome == "success"


def test_a_secret_check_tells_the_gm_everything_and_changes_nothing():
    game = example_game("A", "B")
    game.change("A", boosts=1)
    before, target = game.state, game.state.cast["A"].created.SEN - 1
    events = do(game, "call_check", "66 4 55", rollers=["A", "B"], modifier=-1, secret=True)
    assert game.state == before
    assert [(event.text, event.known_to, event.tone) for event in events] == [
        (None, (), tone) for tone in ("fumble", "fumble", "failure")
    ]
    assert f"0 against {target} → Fumble (EP +2 is yours" in str(events[0].secret)
