"""Two games that differ only in their secrets look the same to a player."""

import msgspec

from rokumen.i18n import in_both
from rokumen.kernel.seat import GM, Seat
from tests.brave.party import do, game_of

AYA = Seat(characters=frozenset({"garo"}))


def world(secret):
    """``secret`` is 0 or 1."""
    word = ["SECRET", "HUSH"][secret]
    foe = {"name": "Thing", "notes": word, "key": 1 + secret, "agility": secret, "hp": 30 + secret}
    foe |= {"damage_dice": 1 + secret, "damage_bonus": 2 - secret, "skills": ["hex"] * secret}
    actions = {
        "push": {"name": "Push", "ability": "valor"},
        word: {"name": word, "ability": "magic"},
    }
    event = {"text": word, "at": 25 + secret, "opens": [word], "bonus": {"push": 5 * secret}}
    return game_of(
        "garo",
        foes={word: foe},
        fights={"it": {"name": "Ambush", "foes": {word: 1}}},
        staged={
            "door": {
                "name": "Door",
                "rounds": 4,
                "target": 45,
                "actions": actions,
                "events": [event],
            }
        },
        items={word: {"name": word, "dice": 3}},
        triggers={f"{word}{n}": {"name": word} for n in range(1 + secret)},
    )


def seen(game, seat, events):
    offers = [
        (o.command, o.label, o.fields, o.refusal and o.refusal.reason)
        if o.refusal
        else (o.command, o.label, o.fields, o.command.note(game, seat), o.command.odds(game, seat))
        for o in game.offers(seat)
    ]
    sheets = [
        (token, game.details(seat, token.id), game.numbers(seat, token.id))
        for token in game.roster(seat)
    ]
    log = [(event.text, event.roll, event.tone) for event in events if event.text]
    everything = (game.view(seat), game.waiting(), offers, sheets, log)
    return msgspec.json.encode(everything, enc_hook=in_both).decode()


def test_nothing_that_a_player_gets_depends_on_a_secret():
    games = [world(0), world(1)]
    steps = [
        ("start_staged", ["", ""], {"key": "door"}),
        ("strive", ["33", "33"], {"who": "garo", "action": "push"}),
        ("strive", ["12", "12"], {"who": "garo", "action": "push"}),
        ("cancel", ["", ""], {}),
        ("start_fight", ["", ""], {"key": "it"}),
        ("attack", ["11", "11"], {"who": "garo", "target": "foe"}),
        ("reroll", ["62", "62"], {"who": "garo", "die": 0}),
        ("attack", ["664", "6632"], {"who": "foe", "target": "garo"}),
        ("set_numbers", ["", ""], {"who": "foe", "values": {"hp": 5}}),
        ("flee", ["11", "11"], {"who": "garo"}),
    ]
    for type, dice, fields in steps:
        logs = [do(game, type, faces, **fields) for game, faces in zip(games, dice, strict=True)]
        first, second = (seen(game, AYA, log) for game, log in zip(games, logs, strict=True))
        assert first == second, type
        assert "SECRET" not in first
        assert seen(games[0], GM, []) != seen(games[1], GM, [])


def test_what_the_gm_reveals_is_marked_and_then_seen():
    game = world(0)
    assert [e.reveals for e in do(game, "reveal_trigger", trigger="SECRET0")] == [True]
    assert [slot.name for slot in game.view(AYA).triggers] == ["SECRET", "", ""]
    do(game, "start_fight", key="it")
    assert game.numbers(AYA, "foe") == []
    assert [e.reveals for e in do(game, "reveal_foe", who="foe")] == [True]
    assert game.numbers(AYA, "foe")[0].value == 30


def test_an_event_is_never_read_out_provisionally():
    game = world(0)
    do(game, "start_staged", key="door")
    do(game, "strive", "66", who="garo", action="push")
    events = do(game, "strive", "66", who="garo", action="push")
    assert [(e.text, e.provisional) for e in events if e.reveals] == [("SECRET", False)]


def test_healing_does_not_tell_whether_a_hidden_foe_was_hurt():
    medic = {"name": "Medic", "key": 1, "agility": 9, "hp": 30, "skills": ["patch"]}
    logs = []
    for hp in (30, 5):
        game = game_of("garo", foes={"medic": medic})
        do(game, "call_fight", foes={"medic": 1})
        do(game, "set_numbers", who="foe", values={"hp": hp})
        events = do(game, "use_skill", "3", who="foe", skill="patch", target="foe")
        logs.append(seen(game, AYA, events))
    assert logs[0] == logs[1]


def test_players_see_the_damage_that_they_have_dealt_to_a_hidden_foe():
    game = world(0)
    do(game, "start_fight", key="it")
    do(game, "attack", "662", who="garo", target="foe")
    do(game, "pass", who="foe")
    do(game, "attack", "661", who="garo", target="foe")
    assert str(game.view(AYA).cards["foe"].wounds) == "11 damage so far"


def test_removing_an_unknown_trigger_leaves_a_roll_open():
    game = world(1)
    do(game, "check", "11", who="garo")
    do(game, "remove_trigger", trigger="HUSH0")
    do(game, "reroll", "6", who="garo", die=0)
    assert "HUSH0" not in [slot.id for slot in game.view(GM).triggers]
