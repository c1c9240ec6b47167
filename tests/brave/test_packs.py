"""The shipped packs, mistakes in one's own, and the bots that play them."""

import pytest

from rokumen.i18n import say
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM
from rokumen.packs import pack_from, shipped, shipped_ids
from rokumen.packs.shapes import shape_of
from rokumen.systems.brave.game import Brave
from tests.brave.party import do, game_of

ACTIONS = {key: {"name": key, "ability": "valor"} for key in "ab"}


def staged(*events):
    plan = {"name": "x", "rounds": 2, "target": 9, "actions": ACTIONS}
    return {"staged": {"x": plan | {"events": [{"text": "!"} | event for event in events]}}}


@pytest.mark.parametrize("pack", shipped_ids("brave"))
def test_shipped_packs_have_no_problems(pack):
    assert list(shipped("brave", pack).problems()) == []


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        ({"basics": {"points": 17}}, "cannot add up"),
        ({"skills": {"x": {"name": "x", "heal": 1}}}, "harms the other side or heals"),
        ({"fights": {"x": {"name": "x", "foes": {}}}}, "needs a foe"),
        ({"triggers": {"x": {"name": "x", "after": ["x"]}}}, "wait for each other"),
        ({"attrition": {"x": {"name": "x", "abilities": ["valor"] * 2, "difficulty": 9}}}, "once"),
        (staged() | {"fights": {"x": {"name": "x", "foes": {"boss": 1}}}}, "has this key"),
        (staged({}), "either a sum or a round"),
        (staged({"after_round": 2}), "over by the end"),
        (staged({"at": 5, "bonus": {"c": 1}}), "no action “c”"),
        (staged({"at": 5, "opens": ["a", "b"]}), "open from the start"),
        (staged({"at": 5, "closes": ["a"]}, {"at": 9, "opens": ["b"]}), "no action open"),
    ],
)
def test_a_mistake_is_named(tables, problem):
    [(_where, what)] = pack_from("brave", {"extends": "core"} | tables).problems()
    assert problem in str(what)


def test_random_characters_are_legal_and_varied():
    game = Brave(shipped("brave", "core"), dice=SeededDice(1))
    sheets = [game.random_sheet() for _each in range(30)]
    assert [game.sheet(game.admit(sheet)) for sheet in sheets] == sheets
    assert {sheet.main_class for sheet in sheets} == set(game.pack.classes)


@pytest.mark.parametrize("policy", ["cautious", "reckless"])
@pytest.mark.parametrize("key", list(shipped("brave", "escape").fights))
def test_bots_play_only_offers_and_mostly_win_the_ready_fights(key, policy):
    fresh, tallies = game_of("garo", "suzu", "toma", "mira"), []
    for seed in range(20):
        game = Brave(fresh.pack, fresh.state, dice=SeededDice(seed))
        bot = Brave.bot_type(game, policy)
        bot.begin(game.pack.fights[key])
        while command := bot.choose():
            assert type(command) in {
                type(o.command) for o in game.offers_for(getattr(command, "who", None))
            }
            game.play(command)
        assert not game.fight
        tallies.append(bot.tally())
    assert sum(tally.won for tally in tallies) >= 14
    assert ("Patch" in map(str, bot.unused())) == (policy == "reckless")


def test_triggers_follow_a_pack_that_is_edited_in_play():
    game = game_of()
    do(game, "clear_trigger", trigger="keeper")
    edited = game_of(triggers={"keeper": {"name": "Reworded"}, "new": {"name": "New"}}).pack
    slots = Brave(edited, game.state).view(GM).triggers
    assert [(slot.name, slot.cleared) for slot in slots[::3]] == [
        ("Reworded", True),
        ("New", False),
    ]


def choices(shape):
    yield from shape.options.items()
    for field in shape.fields.values():
        yield from choices(field)


def test_the_editor_has_japanese_for_every_choice():
    labels = {value: say(label, "ja") for value, label in choices(shape_of(Brave.pack_type))}
    assert len(labels) == 18
    assert [value for value, label in labels.items() if label.isascii()] == ["1D", "2D"]


def test_a_new_character_takes_all_three_items():
    scores = {"valor": 4, "agility": 2, "pioneering": 3, "magic": 1}
    with pytest.raises(Refusal, match="exactly 3"):
        do(game_of(), "create", name="F", main_class="fighter", abilities=scores, items={})
