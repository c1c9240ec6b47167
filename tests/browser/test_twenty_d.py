"""A GM, a desktop player and a phone player fight to the end, within 20D's tap budgets."""

import re

from playwright.sync_api import expect

from tests.support.browser import within_taps


def dice_in(person, zone):
    person.catch_up()
    return person.page.locator(f".td-zone.{zone} .die")


def test_a_fight(server, person):
    room = server.room("20d", "fantasy")
    gm = person(language="ja", theme="dark").sit(room)
    aya = person().join(room, "Aya")
    ren = person(phone=True, language="ja").join(room, "レン")
    everyone = gm, aya, ren
    aya.do("take_ready", key="hilda")
    ren.do("take_ready", key="pip")
    aya.api.do("give_pass", who="hilda", to="pip")
    room.do("add_foes", foe="pirate")
    room.do("start_fight", foes=["pirate"], distance="range")

    with within_taps(3, *everyone):  # A single attack
        ren.do("take_turn", effect="RNG2", target="pirate")
        ren.pick_dice(8)
        expect(ren.page.locator(".readout.picked")).to_contain_text("疲労の期待値")
        server.load_dice("6111 2345")
        ren.answer()
    gm.sees("累計2／10")
    expect(aya.page.locator("body")).not_to_contain_text("of 10")
    expect(dice_in(aya, "held")).to_have_count(1)
    expect(dice_in(aya, "fatigue")).to_have_count(2)

    with within_taps(7, *everyone):  # An attack with a move, three challenges and a boost
        aya.do("take_turn", effect="MEL2", target="pirate")
        aya.pick_dice(6)
        for faces in ("623452", "6234 5234 5234", "6234 5234 5234"):
            server.load_dice(faces)
            aya.answer()
        aya.do("boost_roll", parameter="bonus")
        aya.do("finish")
    gm.sees("累計7／10")
    aya.tap(aya.page.locator("#td-score summary"))
    expect(aya.page.locator("#td-score dd").first.locator("span")).to_have_text(
        ["Successes 3", "Stars +1", "Meteor +1"]
    )

    room.do("set_range", these=["hilda"], those=["pip"], band="range")
    with within_taps(4, *everyone):  # An enemy's hit, and a defence
        gm.do("strike", target="pip", shoot=False)
        ren.answer()
        ren.pick_dice(4)
        ren.check_accessibility()
        server.load_dice("6623")
        ren.answer()
    aya.sees("Pip is unharmed.")

    with within_taps(4, *everyone):  # A friendly pass
        ren.do("shoulder", giver="hilda")
        ren.confirm()
        aya.answer()
    aya.sees("Hilda shoulders 1 fatigue for Pip.")

    aya.do("take_turn", effect="SWD5", target="pirate")
    server.load_dice("2345 2345 2345")
    aya.answer()
    aya.do("finish")
    aya.sees("The fight is won.")
    aya.do("decide_fate")
    aya.confirm()
    ren.sees("河賊：気絶")

    aya.show("sheet")
    gm.show("gm")
    for each in (aya, gm):
        each.unfold()
        each.check_accessibility()
    expect(gm.page.locator("#td-tables")).to_contain_text("六面が推定した表")
    assert ren.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_gm_approves_a_character_edits_in_english_and_hands_over_an_ally(server, person):
    room = server.room("20d", "fantasy")
    gm, ren = person().sit(room), person(phone=True, language="ja").join(room, "レン")
    ren.do("create")
    ren.page.locator("#dialog [data-name=name] input").fill("レンカ")
    ren.confirm()
    expect(ren.page.locator("#card-pc")).to_contain_text("GMの承認待ち")
    gm.do("approve")
    expect(ren.page.locator("#card-pc")).not_to_contain_text("GMの承認待ち")

    room.do("introduce", key="berta")
    gm.tap(gm.page.locator("#card-berta .who"))
    gm.show("sheet")
    gm.do("edit_npc")
    name = gm.page.locator("#dialog [data-name=name] input")
    expect(name).to_have_value(re.compile("Berta"))
    name.fill("Old Berta")
    gm.confirm()

    with within_taps(4, gm):
        gm.do("hand_over")
        gm.do("assign_character", who="berta")
        gm.tap(gm.page.locator("#dialog").get_by_label("レン"))
        gm.confirm()
    gm.sees("レン plays Old Berta.")
    ren.sees("町長ベルタが仲間に加わった。")
    assert ren.api.offers("try_ability", who="berta")
