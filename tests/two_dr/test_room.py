"""What needs a real room: its history, for the rewind, and its scenes."""


def test_the_gm_picks_the_moment_and_the_price_survives(server):
    gm = server.room("2dr", "fantasy")
    aya = gm.join("Aya")
    aya.do("take_ready", key="garo")
    gm.do("set_numbers", who="garo", values={"ep": 23})
    gm.do("harm", who="garo", amount=99)
    aya.do("rewind", who="garo")
    assert not aya.offers("grant_rewind")

    (latest,) = gm.offers("grant_rewind")
    gm.do(**latest)
    garo = aya.look()["view"]["cards"]["garo"]["vitals"]
    assert (garo["hp"], garo["ep"]) == (32, 3)


def test_what_lasts_the_scene_ends_when_the_next_is_shown(server):
    gm = server.room("2dr", "fantasy")
    gm.do("take_ready", key="mira")

    def damage_after(type, **fields):
        gm.do(type, **fields)
        return gm.look()["view"]["cards"]["mira"]["vitals"]["damage"]

    lend = {"who": "mira", "ware": "weapon:flame-sword", "wield": True, "temporary": True}
    assert damage_after("give_gear", **lend) == 17
    assert damage_after("show_scene", key="inn") == 17
    assert damage_after("show_scene", key="inn") == 17
    assert damage_after("show_scene", key="forest") == 8
    assert damage_after("undo") == 17

    gm.do("start_fight", key="spiders")
    assert damage_after("show_scene", key="mine") == 17


def test_a_redirected_stray_is_struck_from_the_log_and_undone_with_its_shot(server):
    gm = server.room("2dr", "fantasy")
    gm.do("take_ready", key="rin")
    server.load_dice("321")
    gm.do("start_fight", key="spiders")

    def spiders():
        cards = gm.look()["view"]["cards"].values()
        return [card["vitals"]["hp"] for card in cards if card["side"] == "foe"]

    server.load_dice("55 55 55")
    gm.do("attack", who="rin", weapon="shortbow", target="giant-spider")
    assert spiders() == [30, 22, 30]
    gm.do("aim_stray", who="rin", target="giant-spider-3")
    assert spiders() == [30, 30, 22]
    strays = [line for line in gm.log() if "strays towards" in line["text"]]
    assert [bool(line.get("struck")) for line in strays] == [True, False]
    gm.do("undo")
    assert spiders() == [30, 30, 30]
    assert gm.look()["waiting"] == ["rin"]


def test_chat_knows_abilities_by_both_of_the_books_names(server):
    aya = server.room("2dr", "fantasy").join("Aya")
    aya.do("take_ready", key="rin")
    aya.do("say", text="{敏捷}/{DEX}/{感覚}", who="rin")
    assert "7/7/6" in aya.texts()[-1]


def test_a_boost_after_harm_off_stage_still_strikes_the_first_outcome(server):
    gm = server.room("2dr", "fantasy")
    gm.do("take_ready", key="garo")
    gm.do("set_numbers", who="garo", values={"ep": 5})
    gm.do("bring_npcs", key="giant-spider", hidden=True)
    server.load_dice("33")
    gm.do("make_check", who="garo", ability="WIS")
    gm.do("harm", who="giant-spider-waiting")
    gm.do("boost", who="garo")
    (struck,) = [line["text"] for line in gm.log() if line.get("struck")]
    assert "Garo" in struck
