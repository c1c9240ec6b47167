"""Two games that differ only in their secrets look the same to a player."""

import msgspec
import pytest

from rokumen.i18n import in_both
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM, Seat
from tests.twenty_d.table import EVERY_OPTION, admit, do, new_game

PLAYER = Seat(characters=frozenset({"a"}))

SECRETS = (
    {"vitality": 30, "melee": 3, "ranged": 0, "armour": 0, "notes": "A coward."},
    {
        "vitality": 50,
        "melee": 6,
        "ranged": 2,
        "armour": 1,
        "meteor": 9,
        "other_stars": 4,
        "tactic": "weakest",
        "infectivity": 3,
    },
)
SCRIPT = (
    ("introduce", {"key": "spy"}),
    ("oppose", {"who": "spy", "characters": ["a"]}),
    ("challenge", {"who": "a", "dice": 2, "faces": "23"}),
    ("run_check", {"key": "trap", "characters": ["a"]}),
    ("challenge", {"who": "a", "dice": 3, "faces": "623"}),
    ("finish", {"who": "a"}),
    ("open_fight", {"key": "ambush"}),
    ("set_numbers", {"who": "orc", "values": {"damage": 1}}),
    ("take_turn", {"who": "a", "effect": "MEL2", "target": "orc"}),
    ("challenge", {"who": "a", "dice": 3, "faces": "666"}),
    ("pass", {"who": "orc"}),
    ("pass", {"who": "orc-2"}),
)


def game_with(secret):
    game = new_game(
        settings=EVERY_OPTION,
        foes={"orc": {"name": "Orc", **SECRETS[secret]}},
        npcs={"spy": {"name": "Spy", **SECRETS[secret]}},
        fights={"ambush": {"name": "Ambush", "foes": {"orc": 2}}},
        checks={
            "trap": {
                "name": "Trap",
                "ability": "intellect",
                "target": 4 + 5 * secret,
                "secret": True,
            }
        },
    )
    admit(game, "a", stars={"melee": 2, "intellect": 3, "rapport": 2}, meteor=2)
    if secret:
        do(game, "add_foes", foe="orc", count=3, off_stage=True)
        do(game, "enter_npc", name="Lurker", relationship="good", off_stage=True)
    return game


def seen(game, events):
    offers = [
        (
            offer.command,
            offer.label,
            offer.group,
            offer.fields,
            offer.refusal and offer.refusal.reason,
            offer.command.note(game, PLAYER),
            offer.command.odds(game, PLAYER),
        )
        for offer in game.offers(PLAYER)
    ]
    roster = game.roster(PLAYER)
    sheets = [(game.details(PLAYER, each.id), game.numbers(PLAYER, each.id)) for each in roster]
    told = [(event.text, event.roll, event.tone) for event in events if event.text]
    everything = (game.view(PLAYER), roster, sheets, offers, told, game.waiting())
    return msgspec.to_builtins(everything, enc_hook=lambda words: str(in_both(words)))


def test_nothing_that_a_player_sees_depends_on_a_secret():
    games = game_with(0), game_with(1)
    for type_, fields in SCRIPT:
        one, other = (seen(game, do(game, type_, **fields)) for game in games)
        assert one == other, type_
    assert games[0].view(GM).cards["orc"] != games[1].view(GM).cards["orc"]


@pytest.mark.parametrize("target", ["orc-x", "nobody"])
def test_someone_off_stage_is_refused_like_someone_who_does_not_exist(target):
    game = game_with(1)
    with pytest.raises(Refusal, match="no such character"):
        game.details(PLAYER, target)
    with pytest.raises(Refusal, match="not possible"):
        do(game, "declare", PLAYER, who="a", effect="RAP2", target=target)


def test_showing_a_secret_is_marked_so_that_only_the_gm_can_take_it_back():
    game = game_with(1)
    do(game, "open_fight", key="ambush")
    assert game.view(PLAYER).cards["orc"].might is None
    for type_, fields in (
        ("reveal", {"who": "orc"}),
        ("bring_on", {"who": "orc-x"}),
    ):
        assert any(event.reveals for event in do(game, type_, **fields))
    assert game.view(PLAYER).cards["orc"].might.vitality == 50
    assert [token.name for token in game.roster(PLAYER)] == ["a", "Orc 3", "Orc 1", "Orc 2"]


def test_what_was_worked_out_for_the_gm_is_not_reused_for_a_player():
    watched, unwatched = game_with(1), game_with(1)
    for type_, fields in SCRIPT:
        events = [do(game, type_, **fields) for game in (watched, unwatched)]
        watched.view(GM)
        for offer in watched.offers(GM):
            offer.command.odds(watched, GM)
        assert seen(watched, events[0]) == seen(unwatched, events[1]), type_


@pytest.mark.parametrize(
    ("type_", "fields"),
    [
        ("add_foes", {"foe": "imp", "off_stage": True}),
        ("generate_npc", {"count": 3, "off_stage": True}),
        ("enter_npc", {"stars": {}, "off_stage": True}),
        ("copy_npc", {"who": "imp-x"}),
        ("roll_for_npc", {"who": "imp-x"}),
        ("set_condition", {"who": "imp-x", "fate": "dead"}),
        ("remove", {"who": "imp-x"}),
    ],
)
def test_work_off_stage_leaves_a_roll_open_and_outlasts_its_boost(type_, fields):
    game = new_game(foes={"imp": {"name": "Imp"}})
    admit(game, "a", meteor=1)
    do(game, "add_foes", foe="imp", off_stage=True)
    do(game, "call_check", characters=["a"], target=3, instant=True)
    do(game, "challenge", who="a", dice=4, faces="6622")
    offers = repr(list(game.offers(PLAYER)))

    game.dice = SeededDice(1)
    do(game, type_, **fields)
    assert repr(list(game.offers(PLAYER))) == offers
    backstage = [who for who in game.characters if not who.on_stage]
    do(game, "boost_roll", PLAYER, who="a", parameter="bonus", faces="")
    assert game.view(GM).tray.check.verdict == "success"
    assert [who for who in game.characters if not who.on_stage] == backstage
