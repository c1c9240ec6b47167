"""The world that the GM sets, and the characters who join it."""

import pytest
from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM, ONLOOKER
from rokumen.kernel.text import Bilingual
from rokumen.systems.twenty_d.game import TwentyD
from tests.twenty_d.table import admit, do, new_game, numbers, offered


def lists_of(game, who):
    return [
        str(row.name)
        for row in game.details(GM, who).abilities
        if row.number in {"2", "9", "11", "12"}
    ]


def test_a_world_falls_back_on_the_era_and_the_general_lists():
    """20D-WLD-01, 20D-WLD-02"""
    do(game := new_game(), "create", name="Aya")
    assert lists_of(game, "pc") == ["Survivor", "Tech", "Society (modern)", "Protagonist"]
    do(game, "set_world", era="medieval")
    do(game, "create", name="Ren")
    assert lists_of(game, "pc-2") == ["Survivor", "Tamer", "Society (old)", "Protagonist"]


def test_a_new_character_picks_from_the_lists_on_offer():
    """20D-CRE-06"""
    do(game := new_game(), "set_world", special=["mage", "thief"], background=["guild"])
    with pytest.raises(Refusal, match="Mage, Thief"):
        do(game, "create", name="Aya", special="priest")
    with pytest.raises(Refusal, match="does not offer"):
        do(game, "create", name="Aya", special="thief", background="kurikara")
    do(game, "create", name="Aya", special="thief")
    assert lists_of(game, "pc")[::3] == ["Thief", "Guild Adventurer"]


def test_the_world_sheet_has_choices_and_the_gms_own_words():
    """20D-WLD-03"""
    game = new_game(world={"genre": "Noir"})
    do(game, "write_world", sheet={"genres": ["gothic", "comedy"], "myth": "It always rains."})
    shown = {str(label): str(text) for label, text in game.screen().world}
    assert (shown["Genre"], shown["Myth"]) == ("Gothic horror, Comedy\nNoir", "It always rains.")
    assert str(game.screen().world_edits["en"].note(game, GM)).endswith("Symptoms, Madness")
    assert "Myth: It always rains." in [str(event.text) for event in do(game, "show_world")]
    with pytest.raises(Refusal, match="choose one of"):
        do(game, "write_world", sheet={"genres": ["opera"]})


def test_the_world_sheet_is_edited_in_one_language_and_keeps_the_other():
    game = new_game(world={"myth": {"ja": "雨。", "en": "Rain."}, "morals": ["grey"]})
    form, before = game.screen().world_edits["en"], game.state.world
    assert form.sheet["myth"] == "Rain."
    game.play(replace(form, sheet=form.sheet | {"myth": "Snow."}))
    assert game.state.world == replace(before, myth=Bilingual("雨。", "Snow."))


def points_to_check(game):
    return [str(offer.command.note(game, GM)) for offer in offered(game, "approve")]


def test_a_new_character_is_flagged_until_the_gm_approves():
    """20D-CRE-06"""
    game = new_game(characters={"ready": {"name": "Ready"}})
    do(game, "take_ready", key="ready")
    do(game, "create", name="Aya")
    assert points_to_check(game) == ["Made by the rules"]
    assert [card.unapproved for card in game.view(ONLOOKER).cards.values()] == [False, True]
    with pytest.raises(Refusal, match="Only the GM"):
        do(game, "approve", ONLOOKER, pc="pc")
    do(game, "approve", pc="pc")
    assert (points_to_check(game), game.view(ONLOOKER).cards["pc"].unapproved) == ([], False)


@pytest.mark.parametrize("one_specialty", [False, True])
def test_whatever_the_dice_make_is_regular(one_specialty):
    game = new_game(settings={"one_specialty": one_specialty})
    for _character in range(60):
        game.admit(game.random_sheet())
    assert points_to_check(game) == ["Made by the rules"] * 60


SWORD_ARM = {"melee": 12, "athletics": 3, "rapport": 3}


@pytest.mark.parametrize(
    ("sheet", "point"),
    [
        ({"stars": SWORD_ARM, "meteor": 4, "growth": 4}, "4 stars more than a new character"),
        ({"stars": SWORD_ARM | {"madness": 2}}, "1 star more than a new character"),
        ({"stars": {"melee": 16}}, "stars that creation cannot give"),
        ({"stars": SWORD_ARM | {"melee": 9}, "meteor": 3}, "stars that creation cannot give"),
        ({"stars": SWORD_ARM, "lists": {"special": "mage"}}, "Mage is not on offer in this world"),
    ],
)
def test_an_irregular_character_does_not_come_in_unnoticed(sheet, point):
    told = do(game := new_game(), "admit", ONLOOKER, sheet={"name": "Ace", **sheet})
    assert f"Ace needs the GM's leave: {point}" in map(str, told)
    assert points_to_check(game) == [f"Check first: {point}"]


def test_a_character_carries_its_growth_to_another_game():
    game = new_game(seed=3)
    who = game.admit(game.random_sheet())
    do(game, "award", characters=[who], stars=2)
    do(game, "place_stars", who=who, stars={"melee": 2})
    other = TwentyD(game.pack)
    assert numbers(other, other.admit(game.sheet(who))) == numbers(game, who)
    with pytest.raises(Refusal, match="add up to 27"):
        admit(other, "cheat", stars={"melee": 17}, growth=0)
