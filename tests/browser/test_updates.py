"""What an update must leave alone."""

from playwright.sync_api import expect


def test_a_whisper_to_someone_who_has_left_is_refused_and_kept(server, person):
    gm = server.room("brave")
    ren, aki = gm.join("Ren"), gm.join("Aki")
    aya = person().join(gm, "Aya")
    (seat,) = aya.page.locator("#listener").select_option(label="Whisper to Aki")
    box = aya.page.locator("#composer textarea")
    box.fill("I am the traitor")
    gm.do("remove_seat", seat=seat)
    assert aki.request("GET", "/api/rooms/{room}").is_client_error
    expect(aya.page.locator(".top .person")).to_have_count(3)

    box.press("Enter")
    expect(aya.page.locator("#toast")).to_have_text("There is no such seat.")
    expect(box).to_have_value("I am the traitor")
    assert not [text for text in ren.texts() if "traitor" in text]


def test_focus_follows_its_command_and_never_lands_on_another(server, person):
    gm = server.room("brave")
    aya = person().join(gm, "Aya")
    first, second, *_others = gm.offers("take_ready")
    aya.offer(**second).focus()
    gm.do(**first)
    aya.catch_up()
    expect(aya.offer(**second)).to_be_focused()

    gm.do(**second)
    aya.catch_up()
    expect(aya.page.locator("button:focus")).to_have_count(0)


def test_a_boost_changes_the_suggested_dice_but_not_those_picked(server, person):
    gm = server.room("20d")
    aya = person().join(gm, "Aya")
    aya.do("take_ready", key="pip")
    gm.do("call_check", characters=["pip"], target=4, instant=True)
    picked = aya.page.locator(".counts input:checked")

    def suggested():
        return gm.offers("challenge")[0]["dice"]

    before = suggested()
    aya.do("boost", parameter="bonus")
    assert suggested() != before
    expect(picked).to_have_value(str(suggested()))

    before = suggested()
    aya.pick_dice(2)
    aya.do("boost", parameter="bonus")
    assert suggested() not in (before, 2)
    expect(picked).to_have_value("2")


def test_a_panel_comes_back_as_it_was_left(server, person):
    master = person().sit(server.room("2dr"))
    master.show("gm")
    master.unfold()
    ready = master.page.locator("#gm-party [data-send*=take_ready]").first
    expect(ready).to_be_visible()
    master.page.evaluate(
        "async () => { panel.scrollTop = 500; await new Promise(requestAnimationFrame) }"
    )

    master.show("sheet")
    expect(master.page.locator("#panel-sheet")).to_be_visible()
    master.show("gm")
    expect(ready).to_be_visible()
    expect(master.page.locator("#panel details:not([open])")).to_have_count(0)
    assert master.page.evaluate("panel.scrollTop") == 500
