"""The ready-made scenario from the tavern to the escape: a GM, a desktop and a phone."""

from playwright.sync_api import expect

from tests.support.browser import within_taps


def scene(gm, key):
    gm.api.do("show_scene", key=key)


def fight_to_the_end(server, gm):
    """The rest of a fight, through the API: every PC hits hard, and every foe misses."""
    party = {"garo", "suzu", "toma", "mira"}
    while attacks := gm.api.offers("attack"):
        command = attacks[0]
        if command["who"] in party:
            gm.api.do("set_numbers", who=command["target"], values={"hp": 1})
        server.load_dice("666" if command["who"] in party else "11")
        gm.api.do(**command)
        if gm.api.offers("end_turn"):
            gm.api.do("end_turn")


def everyone_rolls(gm, aya, ren):
    aya.answer()
    ren.answer()
    gm.do("endure", who="toma")
    gm.answer()


def clear(gm, trigger):
    gm.do("clear_trigger", trigger=trigger)
    gm.confirm()


def test_the_clocktower_is_escaped_within_the_tap_budgets(server, person):
    room = server.room("brave", "escape")
    gm = person().sit(room)
    aya = person(language="ja", theme="dark").join(room, "アヤ")
    ren = person(phone=True).join(room, "Ren")
    everyone = (gm, aya, ren)
    aya.do("take_ready", key="garo")
    ren.do("take_ready", key="suzu")
    gm.api.do("take_ready", key="toma")
    gm.api.do("take_ready", key="mira")
    players = {"garo": aya, "suzu": ren, "toma": gm, "mira": gm}
    gm.do("start_clock")
    expect(ren.page.locator(".brave-clock")).to_contain_text("2:59:")

    scene(gm, "dunes")
    server.load_dice("14" "15" "66" "66" "2" "3")  # fmt: skip
    with within_taps(5, *everyone):
        gm.do("start_attrition", key="dunes")
        everyone_rolls(*everyone)
    ren.sees("Suzu is worn down. (HP 16 → 14)")
    ren.check_accessibility()
    server.load_dice("6")
    with within_taps(2, *everyone):  # Two others have rolled since, and the die is still Ren's.
        ren.do("reroll", die=0)
        ren.confirm()
    expect(ren.page.locator(".brave-throws .failed")).to_have_count(0)

    gm.do("start_fight", key="scorpions")
    server.load_dice("334")
    with within_taps(1, *everyone):
        ren.do("attack", target="foe")
    ren.sees("Sand scorpion 1 is down.")
    expect(ren.page.locator("body")).not_to_contain_text("Guard 8")
    fight_to_the_end(server, gm)
    aya.sees("勝利！")

    scene(gm, "town")
    expect(ren.page.locator("body")).not_to_contain_text("Find Neji")
    gm.do("reveal_trigger", trigger="keeper")
    gm.confirm()
    server.load_dice("34" * 12)
    with within_taps(13, *everyone):
        gm.do("start_staged", key="search")
        for _round in range(3):
            for who, player in players.items():
                player.do("strive", who=who, action="dig" if who == "garo" else "ask")
    ren.sees("the baker's cellar")
    ren.sees("The staged check succeeds!")
    gm.check_accessibility()
    clear(gm, "keeper")

    scene(gm, "cistern")
    gm.do("start_attrition", key="seal")
    server.load_dice("66" * 4)
    everyone_rolls(*everyone)
    gm.do("start_fight", key="sentries")
    fight_to_the_end(server, gm)
    clear(gm, "spring")

    scene(gm, "tower")
    gm.api.do("adjust_clock", minutes=-125)
    aya.sees("解放スキル、ジャミング、バーストが解放された")
    gm.do("start_fight", key="eater")
    server.load_dice("25" "33")  # fmt: skip
    ren.do("use_skill", skill="shadow-pin")
    ren.confirm()
    server.load_dice("1")
    with within_taps(2, *everyone):
        gm.do("jam", throw="check", die=1)
        gm.confirm()
    ren.sees("Suzu misses Hour Eater.")
    fight_to_the_end(server, gm)
    gm.do("start_staged", key="winding")
    while offers := gm.api.offers("strive") or gm.api.offers("let_stand"):
        server.load_dice("66" if offers[0]["type"] == "strive" else "")
        gm.api.do(**offers[0])
    clear(gm, "bell")
    expect(ren.page.locator(".brave-banner")).to_contain_text("The party escapes!")
    expect(aya.page.locator(".brave-banner")).to_contain_text("脱出成功")
