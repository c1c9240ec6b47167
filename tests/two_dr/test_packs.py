"""The shipped data, what a pack may not hold, sheets, and the balance of the ready fights."""

import pytest
from msgspec.structs import replace

from rokumen.kernel.dice import SeededDice
from rokumen.kernel.refusal import Refusal
from rokumen.packs import pack_from, shipped
from rokumen.packs.shapes import shape_of
from rokumen.systems.two_dr import gear, stats
from rokumen.systems.two_dr.game import TwoDr
from rokumen.systems.two_dr.pack import Abilities, Fight, OwnedWeapon, Sheet
from tests.two_dr.party import do, ready_party


def fought(start, fight, policy, seed):
    game = TwoDr(start.pack, start.state, dice=SeededDice(seed))
    bot = game.bot_type(game, policy)
    bot.begin(fight)
    while command := bot.choose():
        game.play(command)
        assert game.state.turn < 60, fight
    return bot.tally()


def test_every_value_that_a_field_can_hold_has_a_name():
    def values(shape):
        yield from shape.options
        for field in shape.fields.values():
            yield from values(field)

    held = set(values(shape_of(TwoDr.pack_type)))
    assert {"bad_poison", "overwear", "chosen", "friend", "heal"} <= held
    assert held <= TwoDr.pack_type.labels.keys()


@pytest.mark.parametrize(
    ("table", "entry", "path"),
    [
        ("characters", {"abilities": {"STR": 6}}, ("abilities",)),
        ("characters", {"growth": {"STR": -5}}, ("growth",)),
        ("fights", {"foes": {}}, ("foes",)),
        ("skills", {"bonus": 1}, ("check_tag",)),
        ("items", {"effects": [{"kind": "cure"}]}, ("effects", 0, "status")),
        ("items", {"effects": [{"kind": "modifier"}]}, ("effects", 0, "stat")),
        ("items", {"effects": [{"kind": "heal", "amount": -1}]}, ("effects", 0, "amount")),
    ],
)
def test_problems_say_where(table, entry, path):
    pack = pack_from("2dr", {"extends": "fantasy", table: {"x": {"name": "X"} | entry}})
    assert [where for where, _problem in pack.problems()] == [(table, "x", *path)]


def test_ready_characters_and_monsters_meet_their_gear_requirements():
    game = ready_party()
    for key in game.pack.foes:
        do(game, "bring_npcs", key=key)
    for c in game.state.cast.values():
        equipment = [gear.ware(game.pack, g.kind, g.key) for g in c.gear if g.kind != "item"]
        assert not any(stats.unmet(c, ware) for ware in equipment), c.id


def test_a_sheet_carries_growth_but_nothing_borrowed():
    game = ready_party()
    do(game, "set_numbers", who="garo", values={"exp": 22})
    do(game, "end_scenario")
    do(game, "train", who="garo", key="STR")
    do(game, "upgrade", who="garo", key="longsword:might")
    before = game.character("garo")
    do(game, "give_gear", who="garo", ware="weapon:flame-sword", temporary=True)
    elsewhere = TwoDr(shipped("2dr", "core"))
    assert elsewhere.character(elsewhere.admit(game.sheet("garo"), "garo")) == before


@pytest.mark.parametrize(
    "changes",
    [
        {"abilities": Abilities(STR=12, DEX=2, SEN=3, WIS=3)},
        {"weapons": (OwnedWeapon(key="laser"),)},
    ],
)
def test_a_bad_sheet_is_refused(changes):
    with pytest.raises(Refusal) as refused:
        ready_party().admit(replace(Sheet(name="X"), **changes))
    assert refused.value.code == "bad_sheet"


def test_random_characters_are_legal_and_ready_to_play():
    game = TwoDr(shipped("2dr", "core"), dice=SeededDice(1))
    made = [game.character(game.admit(game.random_sheet())) for _each in range(40)]
    assert {job for c in made for job in c.jobs} == set(game.pack.jobs)
    assert all(stats.arm_in_use(game.pack, c).hit >= 0 and not c.free_spells for c in made)


def test_an_empty_pack_can_be_played():
    game = TwoDr(pack_from("2dr", {"format": 1, "system": "2dr", "id": "x", "name": "X"}))
    game.admit(game.random_sheet())
    assert {"make_check", "call_check"} < {o.command.type for o in game.offers() if o.label}


@pytest.mark.parametrize("key", ["ambush", "spiders", "bell-thief"])
def test_ready_fights_hurt_but_are_usually_won(key):
    start = ready_party()
    tallies = [fought(start, start.pack.fights[key], "cautious", seed) for seed in range(40)]
    assert sum(tally.won for tally in tallies) >= 34
    assert sum(dict(tally.spent)["HP"] for tally in tallies) >= 40 * 8


@pytest.mark.parametrize("policy", ["cautious", "reckless"])
def test_bots_finish_a_fight_against_every_monster_from_afar(policy):
    start = ready_party()
    for seed, key in enumerate(start.pack.foes):
        fight = Fight(name="", foes={key: 3}, distance=40)
        tally = fought(start, fight, policy, seed)
        assert tally == fought(start, fight, policy, seed)


def test_bots_name_what_they_leave_unused():
    game = ready_party()
    cautious, reckless = (
        {*map(str, game.bot_type(game, p).unused())} for p in ("cautious", "reckless")
    )
    assert {"War cry", "Protection"} < cautious
    assert reckless - cautious == {"Healing hands", "Healing potion"}
