"""“The Bell of Mistfall”, played to its end by a GM, a desktop player and a phone player."""

from playwright.sync_api import expect

from tests.support.browser import within_taps

HIT, MISS = "11 55", "55"


def waited_for(gm):
    return next(iter(gm.api.look()["waiting"]), None)


def open_group(player, name):
    player.catch_up()
    player.tap(player.page.locator("summary", has_text=name))


def test_the_scenario_within_the_tap_budgets(server, person):
    room = server.room("2dr", "fantasy")
    gm = person().sit(room)
    aya = person(language="ja", theme="dark").join(room, "アヤ")
    ren = person(phone=True, language="ja").join(room, "レン")
    table = (gm, aya, ren)
    aya.do("take_ready", key="garo")
    ren.do("take_ready", key="mira")

    def party_check(key, *dice):
        with within_taps(3, *table):
            gm.do("call_prepared", key=key)
            for player, faces in zip((aya, ren), dice, strict=True):
                player.catch_up()
                server.load_dice(faces)
                player.answer()

    gm.do("show_scene", key="inn")
    party_check("rumours", "61", "62")
    gm.do("show_scene", key="forest")
    party_check("tracks", "63", "64")

    # Mira is first. Her fireball fells three goblins.
    server.load_dice("21 4321")
    gm.do("start_fight", key="ambush")
    ren.do("cast", key="fireball")
    server.load_dice("61" + " 55 55" * 3)
    ren.confirm()
    gm.sees("Goblin 3 falls unconscious")

    # An archer's arrow costs one tap more, for the dodge. Garo's 6 brings him to 5 EP.
    gm.api.do("set_numbers", who="garo", values={"ep": 4})
    with within_taps(2, *table):
        server.load_dice("11 64")
        gm.do("attack", who="goblin-archer", target="garo")
        aya.catch_up()
        aya.check_accessibility()
        aya.answer()
    gm.sees("EP +1")
    assert gm.api.look()["view"]["cards"]["garo"]["vitals"]["hp"] == 32
    with within_taps(1, gm):
        server.load_dice("11 55")
        gm.do("attack", who="goblin-archer-2", target="garo")
    aya.answer()
    expect(aya.page.locator("#card-garo")).to_contain_text("27/32")
    with within_taps(1, aya):
        aya.do("boost")
    expect(aya.page.locator("#card-garo")).to_contain_text("32/32")

    with within_taps(1, *table):
        server.load_dice(MISS)
        aya.do("attack", target="goblin-4")
    with within_taps(1, *table):
        server.load_dice(MISS)
        gm.do("attack", who="goblin-4", target="mira")
    with within_taps(1, *table):
        server.load_dice(HIT)
        ren.do("attack", target="goblin-archer")
    gm.sees("Goblin archer 1: Quarterstaff, Damage 8")

    gm.api.do("set_numbers", who="mira", values={"ep": 25})
    with within_taps(2, ren):
        open_group(ren, "魔法の品を一時入手")
        ren.do("conjure", ware="weapon:flame-sword")
    gm.sees("Mira gets Flame")
    with within_taps(2, ren):
        open_group(ren, "ザコ敵が逃げる")
        ren.do("sway", effect="rout")
    for _mook in range(2):
        ren.do("sway", effect="rout")
    gm.sees("Victory!")

    gm.do("show_scene", key="mine")
    assert gm.api.look()["view"]["cards"]["mira"]["vitals"]["damage"] == 8
    party_check("bridge", "11", "55 3")
    with within_taps(1, aya):
        server.load_dice("11 6")
        aya.do("first_aid")
    gm.sees("HP 24 → 27")

    gm.do("show_scene", key="shrine")
    server.load_dice("21")
    gm.do("start_fight", key="bell-thief")
    ren.catch_up()
    ren.check_accessibility()
    while who := waited_for(gm):
        server.load_dice(HIT if who in {"garo", "mira"} else MISS)
        player = {"garo": aya, "mira": ren}.get(who, gm)
        attacks = player.api.offers("attack", who=who)
        if [attack["target"] for attack in attacks] == ["ogre"]:
            break
        with within_taps(1, *table):
            player.do("attack", who=who, target=attacks[-1]["target"])
    party_check("lullaby", "61", "12")
    gm.do("show_scene", key="dusk")
    gm.api.do("change_side", who="ogre", side="neutral")

    gm.api.do("set_numbers", who="garo", values={"ep": 5})
    gm.show("gm")
    gm.unfold()
    gm.do("end_scenario")
    aya.sees("使わないEPは失われます")
    with within_taps(2, aya):
        open_group(aya, "その他のエフェクト")
        aya.do("twist", effect="treasure")
    gm.answer()

    ren.do("learn_spell")
    ren.confirm()
    gm.sees("Mira gains: Lightning")
    ren.check_accessibility()
    gm.check_accessibility()


def test_a_secret_check_and_a_gift(server, person):
    room = server.room("2dr", "fantasy")
    gm, aya = person().sit(room), person(phone=True, language="ja").join(room, "アヤ")
    aya.do("take_ready", key="garo")
    room.do("take_ready", key="mira")

    gm.catch_up()
    gm.unfold()
    gm.do("call_check")
    gm.page.locator("#dialog").get_by_label("In secret").check()
    server.load_dice("61 55")
    gm.confirm()
    gm.sees("Garo, SEN check in secret: 1 against")

    aya.show("sheet")
    aya.unfold()
    aya.do("hand_over")
    aya.confirm()
    aya.sees("を渡した。")
    gm.sees("Garo hands")
    expect(aya.page.locator("#log")).not_to_contain_text("判定")
