"""Making NPCs, and the GM's hand on them."""

import pytest
from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import MAX_CHARACTERS
from rokumen.kernel.seat import GM, Seat
from rokumen.kernel.text import Bilingual
from rokumen.systems.twenty_d.combat.foes import suggestions
from rokumen.systems.twenty_d.terms import NUMBERED
from tests.twenty_d.table import admit, do, new_game, numbers, offered


def newest(game):
    npc = game.characters[-1].id
    found = numbers(game, npc)
    return [found[ability] for ability in NUMBERED.values()], found, game.view(GM).cards[npc].might


def test_a_stock_npc_has_one_star_everywhere():
    """20D-NPC-01"""
    do(game := new_game(), "generate_npc", name="Guard", rank="stock", faces="")
    stars, found, _might = newest(game)
    assert (stars, found["meteor"]) == ([1] * 11, 1)


def test_rank_b():
    """20D-NPC-07, 20D-R28"""
    do(game := new_game(), "generate_npc", name="Face", rank="b", faces="4 33 33 66")
    stars, found, might = newest(game)
    assert stars == [0, 1, 1, 1, 2, 1, 0, 1, 1, 1, 1]
    assert (found["meteor"], found["vitality"], might.rank) == (1, 10, "B")


def test_rank_c_redoes_a_third_star_and_the_two_special_abilities():
    """20D-NPC-08"""
    do(game := new_game(), "generate_npc", name="Mob", rank="c", faces="3 33 11 33 33 66 44")
    stars, found, might = newest(game)
    assert stars == [0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0]
    assert (found["meteor"], found["vitality"], might.rank) == (0, 8, "C")


def test_rank_a_is_built_as_a_pc_and_fights_by_its_stars():
    """20D-NPC-06, 20D-NPC-09"""
    faces = "33 33 34 44 12  22 34 34 45  33 66"
    do(
        game := new_game(),
        "generate_npc",
        name="Rival",
        rank="a",
        extra=1,
        armoured=True,
        faces=faces,
    )
    stars, found, might = newest(game)
    assert (sum(stars) + found["meteor"], found["vitality"], might.rank) == (26, 11, "A")
    assert (might.melee, might.ranged, might.armour) == (5, 3, 5)


@pytest.mark.parametrize(("melee", "rank"), [(23, "A"), (24, "S"), (39, "S"), (40, "EX")])
def test_the_great_are_typed_in(melee, rank):
    """20D-R29"""
    do(game := new_game(), "enter_npc", name="Dragon", stars={"melee": melee}, vitality=60)
    assert newest(game)[2].rank == rank


def test_more_of_the_same_are_numbered_and_unhurt():
    do(game := new_game(), "enter_npc", name="Rat", count=2, vitality=6)
    first = game.characters[0].id
    do(game, "set_numbers", who=first, values={"damage": 3})
    do(game, "copy_npc", who=first, count=4)
    assert [token.name for token in game.roster(GM)] == [f"Rat {n}" for n in range(1, 7)]
    assert (newest(game)[2].damage, newest(game)[2].vitality) == (0, 6)


def test_a_full_room_refuses_more():
    game = new_game()
    for _batch in range(MAX_CHARACTERS // 20):
        do(game, "enter_npc", name="Rat", count=20)
    with pytest.raises(Refusal, match="at most 200"):
        do(game, "enter_npc", name="Rat")


def test_each_targeting_pattern_has_its_pick():
    """20D-CMB-10"""
    game = new_game(
        foes={"orc": {"name": "Orc", "tactic": "weakest"}},
        fights={"raid": {"name": "Raid", "foes": {"orc": 1}, "distance": "range"}},
    )
    for id_, stars in {
        "near": {},
        "rude": {},
        "hurt": {},
        "ace": {"melee": 6},
        "blind": {"ranged": 0},
        "far": {},
    }.items():
        admit(game, id_, stars=stars)
    do(game, "open_fight", key="raid")
    do(game, "set_range", these=["near"], those=["orc"], band="close")
    do(game, "set_range", these=["far"], those=["orc"], band="long")
    do(game, "set_numbers", who="hurt", values={"wounds": 5})
    do(game, "edit_npc", who="orc", name="Orc", tactic="weakest", grudge="rude")
    assert list(suggestions(game, "orc").values()) == [
        "near",
        "rude",
        "hurt",
        "ace",
        "blind",
        "far",
    ]
    do(game, "give_turn", to="orc")
    assert offered(game, "strike")[0].command.target == "hurt"


def test_the_gm_may_roll_for_an_npc_as_a_pc_would():
    """20D-NPC-03"""
    do(
        game := new_game(npcs={"spy": {"name": "Spy", "stars": {"crime": 3}}}),
        "introduce",
        key="spy",
    )
    check = {"who": "spy", "ability": "crime", "dice": 3, "target": 3}
    (told,) = do(game, "roll_for_npc", **check, faces="611")
    assert str(told.text) == "Spy, Crime: result 2 against 3. Failure"
    (told,) = do(game, "roll_for_npc", **check, meteor=1, secret=True, faces="611")
    assert (told.text, str(told)) == (None, "Spy, Crime: result 3 against 3. Success")
    assert numbers(game, "spy")["meteor"] == 0
    (told,) = do(game, "roll_for_npc", **check, faces="111")
    assert (told.tone, str(told)) == ("fumble", "Spy, Crime: result 0 against 3. Failure")


def test_a_player_has_no_say_over_an_ally_that_the_gm_has_taken_back():
    """20D-NPC-05"""
    game = new_game(npcs={"pal": {"name": "Pal", "relationship": "good"}})
    player = Seat(characters=frozenset({admit(game, "a"), "pal"}))
    do(game, "introduce", key="pal")
    do(game, "hand_over", who="pal")
    do(game, "set_resources", player, who="pal", values={"meteor": 0})
    do(game, "take_back", who="pal")
    with pytest.raises(Refusal, match="do not control"):
        do(game, "set_resources", player, who="pal", values={"damage": 9})


@pytest.mark.parametrize(
    ("language", "shown", "edited"),
    [("ja", "密偵", Bilingual("Mr X", "Spy")), ("en", "Spy", Bilingual("密偵", "Mr X"))],
)
def test_an_npc_is_edited_in_one_language_and_keeps_the_other(language, shown, edited):
    spy = {"name": {"ja": "密偵", "en": "Spy"}, "notes": {"ja": "臆病。\n", "en": "Timid.\n"}}
    do(game := new_game(npcs={"spy": spy}), "introduce", key="spy")
    form, before = game.details(GM, "spy").edits[language], game.character("spy")
    assert form.name == shown
    game.play(form)
    assert game.character("spy") == before
    game.play(replace(form, name="Mr X"))
    assert game.character("spy") == replace(before, name=edited)


def test_npcs_need_no_name():
    do(game := new_game(), "generate_npc", count=2)
    assert [token.name for token in game.roster(GM)] == ["NPC 1", "NPC 2"]
