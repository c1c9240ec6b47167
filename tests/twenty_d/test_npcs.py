"""NPCs, and the world that the GM sets around them."""

import pytest

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import MAX_CHARACTERS
from rokumen.kernel.seat import GM
from rokumen.systems.twenty_d.combat.foes import suggestions
from rokumen.systems.twenty_d.game import TwentyD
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


def test_the_world_sheet_is_on_the_gms_screen():
    """20D-WLD-03"""
    do(game := new_game(world={"genre": "Noir"}), "write_world", sheet={"myth": "It always rains."})
    shown = {str(label): text for label, text in game.screen().world}
    assert (shown["Genre"], shown["Myth"]) == ("Noir", "It always rains.")


def test_a_character_carries_its_growth_to_another_game():
    game = new_game(seed=3)
    who = game.admit(game.random_sheet())
    do(game, "award", characters=[who], stars=2)
    do(game, "place_stars", who=who, stars={"melee": 2})
    other = TwentyD(game.pack)
    assert numbers(other, other.admit(game.sheet(who))) == numbers(game, who)
    with pytest.raises(Refusal, match="add up to 27"):
        admit(other, "cheat", stars={"melee": 17}, growth=0)
