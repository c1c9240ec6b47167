"""The effects that only offer a check, and effects as a pack's author might write them."""

from random import Random

import msgspec
import pytest

from rokumen.kernel.seat import GM, Seat
from rokumen.packs import pack_from, shipped
from rokumen.systems.twenty_d import effects
from rokumen.systems.twenty_d.checks.calls import price_target
from rokumen.systems.twenty_d.terms import Ability, Trait
from tests.support.contract import random_play
from tests.twenty_d.table import (
    WEIGHTS,
    admit,
    crowded_game,
    do,
    invariants,
    new_game,
    numbers,
    offered,
)

CORE = shipped("20d", "core")

DECLARED = """
    20D-FX-SRV1 20D-FX-SRV5 20D-FX-THF1 20D-FX-THF2 20D-FX-PRI3 20D-FX-SEN2 20D-FX-CRM2 20D-FX-CRM4
    20D-FX-CRM5 20D-FX-ATH1 20D-FX-ATH2 20D-FX-ATH4 20D-FX-TEC1 20D-FX-TEC2 20D-FX-TEC5 20D-FX-INT1
    20D-FX-INT2 20D-FX-INT4 20D-FX-INT5 20D-FX-SOM1 20D-FX-SOO1 20D-FX-SOO2 20D-FX-SOO3 20D-FX-GLD1
    20D-FX-GLD2 20D-FX-GLD3 20D-FX-GLD4 20D-FX-GLD5 20D-FX-MAD3 20D-FX-MAD4
"""
CALLED = "20D-FX-SEN1 20D-FX-SEN3 20D-FX-SEN4 20D-FX-SEN5 20D-FX-ATH5 20D-FX-RAP4a 20D-FX-MAD1"
PLAYER = Seat(characters=frozenset({"a"}))


def keys(ids):
    return [id_.removeprefix("20D-FX-") for id_ in ids.split()]


def owner(key, short=0):
    """A game whose one PC has the stars that the effect's key names, or ``short`` fewer."""
    chosen = CORE.effects[key].list
    ability = CORE.lists[chosen].ability
    world = {"society": chosen} if ability is Ability.SOCIETY else {}
    game = new_game(settings={"madness": True}, world=world)
    admit(game, "a", stars={ability: int(key[3]) - short}, lists={ability: chosen})
    return game, ability


def declarable(game):
    return {offer.command.effect: offer for offer in offered(game, "declare", PLAYER)}


def test_the_core_pack_has_every_printed_effect():
    assert (len(CORE.effects), len(CORE.lists)) == (108, 21)
    assert all(effect.text.ja and effect.text.en for effect in CORE.effects.values())
    assert not list(CORE.problems())


@pytest.mark.parametrize("key", keys(DECLARED))
def test_a_task_unlocks_at_its_star_and_spends_its_gauge(key):
    """20D-ABL-07"""
    assert key not in declarable(owner(key, short=1)[0])
    game, ability = owner(key)
    before = numbers(game, "a")[f"{ability}_gauge"]
    game.play(declarable(game)[key].command, PLAYER)
    do(game, "challenge", PLAYER, who="a", dice=2, faces="62")
    assert numbers(game, "a")[f"{ability}_gauge"] == before - 1


@pytest.mark.parametrize("key", keys(CALLED))
def test_only_the_gm_starts_a_passive_check(key):
    game, ability = owner(key)
    assert key not in declarable(game)
    do(game, "call_check", characters=["a"], check=key, target=1)
    assert game.top.deed.ability is ability
    (call,) = offered(owner(key, short=1)[0], "call_check")
    assert key not in [option.value for option in call.fields["check"].options]


@pytest.mark.parametrize(
    ("id_", "task"),
    [
        ("20D-FX-THF3", "THF1"),
        ("20D-FX-TEC3", "TEC1"),
        ("20D-FX-SOM5", "SOM1"),
        ("20D-FX-SEN2", "SEN2"),
    ],
)
def test_an_effect_allows_a_chain(id_, task):
    (key,) = keys(id_)
    for short in (0,) if key == task else (0, 1):
        game, _ability = owner(key, short)
        do(game, "call_check", characters=["a"], check=task, target=9)
        do(game, "challenge", who="a", dice=2, faces="62")
        assert bool(game.waiting()) == (not short)


@pytest.mark.parametrize("key", keys("20D-FX-TEC4 20D-FX-SOM3"))
def test_a_possession_shows_on_the_sheet(key):
    for short in (0, 1):
        game, ability = owner(key, short)
        row = next(row for row in game.details(PLAYER, "a").abilities if row.id is ability)
        shown = next(effect for effect in row.effects if effect.name == CORE.effects[key].name)
        assert shown.unlocked == (not short)


def test_the_price_sets_the_target():
    """20D-FX-SOM1, 20D-R55"""
    prices = (4_999, 5_000, 29_999, 30_000, 99_999, 100_000, 199_999, 200_000)
    assert [price_target(yen) for yen in prices] == [1, 2, 3, 4, 5, 6, 6, 7]
    game, _ability = owner("SOM1")
    do(game, "declare", who="a", effect="SOM1", yen=60_000)
    assert game.top.target == 5


def test_a_total_says_where_it_comes_from():
    game = new_game()
    admit(game, "a", stars={"athletics": 5, "special": 2}, meteor=1, lists={"special": "swordsman"})
    do(game, "hazard", characters=["a"], damage=9)
    do(game, "defend", who="a", effect="ATH2")
    do(game, "boost", who="a", parameter="bonus")
    check = game.view(GM).tray.check
    assert [(str(label), n) for label, n in check.bonus] == [
        ("Stars", 1),
        ("Meteor", 1),
        ("Shieldwall", 1),
    ]
    assert [str(label) for label, _n in check.reduction] == ["Stars", "Shieldwall", "Robust"]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"characters": {"a": {"name": "A", "stars": {"melee": 17}}}}, "add up to 27"),
        ({"characters": {"a": {"name": "A", "lists": {"tech": "mage"}}}}, "not a list for"),
        ({"world": {"special": ["guild"]}}, "not a list for"),
        ({"foes": {"a": {"name": "A", "symptom": {"kind": "change"}}}}, "not a list for"),
        ({"npcs": {"a": {"name": "A"}}, "rewards": {"a": {"name": "A"}}}, "share the key"),
        ({"lists": {"sense": {"name": "A", "ability": "crime"}}}, "Sense has no effect list"),
        (
            {
                "effects": {
                    "A": {"name": "A", "list": "mage", "stars": 1, "uses": [{"does": "bless"}]}
                }
            },
            "needs modifiers to grant",
        ),
    ],
)
def test_a_mistake_in_a_pack_is_named(table, said):
    (problem,) = pack_from("20d", {"extends": "core", **table}).problems()
    assert said in str(problem[1])


def arbitrary_effects(random):
    """Every kind of use, with its other fields filled in by someone who has not read the help."""

    def sometimes(**choices):
        return {
            key: random.choice(list(values))
            for key, values in choices.items()
            if random.random() < 0.3
        }

    def modifiers():
        return [
            {"stat": random.choice([stat for stat in effects.Stat if stat != "retire"])}
            | sometimes(amount=range(-9, 10), on=effects.Scope, when=effects.Condition)
            for _each in range(2)
        ]

    def use(does):
        grants = does in {"enchant", "bless", "empower"}
        cost = sometimes(**dict.fromkeys(effects.Cost.__struct_fields__, (1, 2)))
        return (
            {"does": does, "cost": cost, "modifiers": modifiers(), "grants": modifiers() * grants}
            | sometimes(reach=effects.Reach, only=Trait, times=(2, 5), chain=effects.Chain)
            | sometimes(target=(1, 9), per_game=(1, 3), fixed=(1, 19), twist=effects.Twist)
            | (sometimes(scalable=[True]) if cost else {})
            | (sometimes(split=effects.Split) if does in {"attack", "befriend", "banish"} else {})
        )

    kinds = [*effects.Does, *["attack", "defend"] * 3]
    made = {
        f"new{index}": {
            "name": does,
            "stars": 1,
            "uses": [use(does)],
            "passive": modifiers()[: index % 2],
        }
        | {"list": random.choice(("sense", "crime", "athletics", "melee", "intellect"))}
        | sometimes(limit_break=(10, 17))
        for index, does in enumerate(kinds)
    }
    return msgspec.to_builtins(made)


@pytest.mark.parametrize("seed", range(2))
def test_a_pack_that_passes_its_checks_can_be_played(seed):
    game = crowded_game(seed, effects=arbitrary_effects(Random(seed)))
    assert not list(game.pack.problems())
    assert random_play(game, seed, 60, invariants=invariants, weights=WEIGHTS).total() == 60
