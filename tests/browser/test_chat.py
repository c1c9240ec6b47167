import pytest
from playwright.sync_api import expect

from tests.support.server import wait_until


@pytest.fixture
def gm(server):
    return server.room("brave")


@pytest.fixture
def aya(person, gm):
    aya = person().join(gm, "Aya")
    aya.do("take_ready")
    return aya


def below_the_fold(someone):
    return someone.page.evaluate("log.scrollHeight - log.scrollTop - log.clientHeight")


def test_the_log_follows_the_newest_unless_the_reader_has_scrolled_up(gm, aya):
    for number in range(80):
        gm.do("say", text=f"line {number}" + "\nand more" * (number % 3))
    aya.sees("line 79")
    assert below_the_fold(aya) < 2
    aya.page.evaluate(
        "async () => { log.scrollTop = 400; await new Promise(requestAnimationFrame) }"
    )
    gm.do("say", text="newest")
    aya.sees("newest")
    assert aya.page.evaluate("log.scrollTop") == 400


def test_older_history_arrives_on_scrolling_and_can_be_searched(person, gm):
    ren = gm.join("Ren")
    for number in range(130):
        (gm, ren)[number % 2].do("say", text=f"Ｌｉｎｅ {number}.")
    aya = person().join(gm, "Aya")
    assert "Ｌｉｎｅ 0." not in aya.page.locator("#log").inner_text()
    aya.page.evaluate("log.scrollTop = 0")
    aya.sees("Ｌｉｎｅ 0.")
    aya.tap("Search the log")
    aya.page.keyboard.type("line 7.\n")
    expect(aya.page.locator("#found li")).to_have_count(1)


@pytest.mark.parametrize("key", ["{isComposing: true}", "{keyCode: 229}"])
def test_confirming_an_ime_conversion_sends_nothing(aya, key):
    box = aya.page.locator("#composer textarea")
    box.fill("こんにちは")
    box.evaluate(f"e => e.dispatchEvent(new KeyboardEvent('keydown', {{key: 'Enter', ...{key}}}))")
    expect(box).to_have_value("こんにちは")
    box.press("Enter")
    aya.sees("こんにちは")
    assert aya.api.texts().count("こんにちは") == 1


def test_an_update_takes_away_no_focus_or_text_and_nor_does_a_refusal(gm, aya):
    box = aya.page.locator("#composer textarea")
    box.fill("201D6")
    gm.do(**gm.offers("start_fight")[0])
    aya.catch_up()
    expect(box).to_be_focused()
    box.press("Enter")
    expect(aya.page.locator("#toast")).to_contain_text("200")
    expect(box).to_have_value("201D6")


def test_tabs_mark_what_is_unread(gm, aya):
    gm.do("add_tab", name="<i>Clues</i>")
    gm.do("say", text="<script>alert(1)</script>", tab="<i>Clues</i>")
    tab = aya.page.get_by_role("button", name="<i>Clues</i>")
    expect(tab).to_have_attribute("data-unread", "1")
    expect(aya.page.get_by_text("<script>alert(1)</script>")).to_be_hidden()
    aya.tap(tab)
    expect(aya.page.get_by_text("<script>alert(1)</script>")).to_be_visible()
    expect(tab).not_to_have_attribute("data-unread", "1")


def test_whispers_secret_rolls_and_speakers(person, gm, aya):
    ren = person(phone=True).join(gm, "Ren")
    aya.page.select_option("#speaker", label="Aya")
    aya.page.select_option("#listener", label="Whisper to Ren")
    gm.join("Someone else")
    aya.say("psst")
    expect(ren.page.locator("[data-show=chat]")).to_have_attribute("data-unread", "1")
    assert (ren.api.log()[-1]["speaker"], "psst" in gm.texts()) == ("Aya", False)

    aya.page.select_option("#listener", label="To everyone")
    aya.say("S2D6")
    assert "S2D6" not in ren.api.texts()[-1]
    aya.tap("Reveal")
    ren.sees("(2D6) ＞")


def test_a_palette_line_is_one_tap(server, gm, aya):
    aya.tap("Chat palette")
    aya.do("write_notes")
    aya.page.get_by_role("textbox", name="Chat palette").fill("//edge=3\n1D6+{edge} Hunch")
    aya.confirm()
    server.load_dice("4")
    aya.tap("1D6+{edge} Hunch")
    aya.sees("4[4]+3 ＞ 7")
    aya.say("3D6 >= 11")
    expect(aya.page.locator("#toast")).to_contain_text("read as a comment")


def test_a_name_has_a_colour(aya):
    aya.show("room")
    aya.do("set_profile")
    aya.page.get_by_label("Teal").check()
    aya.confirm()
    aya.say("Hello")
    expect(aya.page.locator("#log b.colour-6")).to_be_visible()


def test_a_returning_player_sees_what_they_missed_and_their_choice(server, gm, aya):
    who, table = gm.look()["roster"][0]["id"], aya.page.url
    aya.page.goto("about:blank")
    wait_until(lambda: server.site.rooms.store.db.execute("SELECT * FROM bookmarks").fetchone())
    gm.do("say", text="While you were out")
    gm.do("call_check", party=[who])
    aya.page.goto(table)
    expect(aya.page.locator("#log li[data-missed]")).to_contain_text("While you were out")
    expect(aya.page.locator(".waiting.mine")).to_contain_text("Waiting for")
    expect(aya.page.locator("#answer")).to_be_visible()
