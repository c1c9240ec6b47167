import pytest
from playwright.sync_api import expect

from rokumen.systems import SYSTEMS
from tests.support.browser import within_taps

TOO_WIDE = """[...document.querySelectorAll("body, .panel, .scroll, .party")]
    .filter((pane) => pane.scrollWidth > pane.clientWidth + 1).map((pane) => pane.className)"""


@pytest.fixture
def gm(server):
    return server.room("brave")


@pytest.fixture
def aya(person, gm):
    aya = person(phone=True).join(gm, "Aya")
    aya.do("take_ready")
    aya.who = gm.look()["roster"][0]["id"]
    return aya


def rolls(seat):
    return [entry for entry in seat.log() if entry["roll"] and not entry["struck"]]


def test_a_double_tap_acts_once_even_if_the_same_button_comes_back(gm, aya):
    gm.do("call_check", party=[aya.who], abilities=["valor", "agility"])
    aya.catch_up()
    aya.page.evaluate("""async () => {
        const tap = () => {
            const click = new MouseEvent("click", {bubbles: true, cancelable: true});
            Object.defineProperty(click, "timeStamp", {value: 1e9});
            document.getElementById("answer").dispatchEvent(click);
        };
        tap();
        await new Promise((done) => document.addEventListener("redrawn", () => setTimeout(done)));
        tap();
    }""")
    aya.settle()
    assert len(rolls(gm)) == 1
    expect(aya.page.locator("#answer")).to_be_visible()


def test_undo_is_two_taps_and_strikes_out_the_log(person, gm, aya):
    master = person().sit(gm)
    aya.api.do("check", who=aya.who)
    with within_taps(2, master):
        master.tap("Undo")
        master.do("undo")
    expect(aya.page.locator("#log .struck")).to_have_count(1)
    assert rolls(gm) == []


def test_the_gm_answers_for_a_player_and_sets_any_number(person, gm, aya):
    master = person().sit(gm)
    gm.do("call_check", party=[aya.who])
    master.tap("Answer for")
    master.answer()
    assert len(rolls(gm)) == 1

    master.tap(master.page.locator(".who"))
    master.do("set_numbers")
    master.page.get_by_role("spinbutton", name="HP", exact=True).fill("７")
    aya.api.do("set_resources", who=aya.who, values={"mp": 1})
    master.catch_up()
    master.confirm()
    numbers = gm.look()["numbers"][aya.who]
    assert (numbers["hp"], numbers["mp"]) == (7, 1)


def test_real_dice(person, gm, aya):
    master = person().sit(gm)
    master.show("room")
    master.tap(master.page.get_by_role("switch", name="Allow real dice"))
    aya.page.get_by_role("switch", name="Real dice").check()
    gm.do("call_check", party=[aya.who])
    aya.answer()
    aya.page.get_by_label("Die 1").fill("6")
    aya.page.get_by_label("Die 2").fill("5")
    aya.page.keyboard.press("Enter")
    master.sees("Real dice")
    assert rolls(gm)[0]["roll"]["faces"] == [6, 5]


def test_the_gm_switches_odds_off(gm, aya):
    gm.do("call_check", party=[aya.who])
    expect(aya.page.locator("#action .figures").first).to_be_visible()
    gm.do("set_room", odds=False)
    expect(aya.page.locator("#action .figures")).to_have_count(0)
    assert not any(offer["odds"] for offer in aya.api.look()["offers"])


def test_a_command_sent_while_the_server_is_away_acts_once_it_is_back(server, gm, aya):
    gm.do("call_check", party=[aya.who])
    aya.catch_up()
    server.stop()
    expect(aya.page.get_by_text("Reconnecting")).to_be_visible()
    aya.page.locator("#answer").click()
    server.start()
    aya.settle()
    assert len(rolls(gm)) == 1


def test_a_whole_check_by_keyboard(person, gm):
    ren = person().join(gm, "Ren")

    def tab_to(target):
        for _press in range(60):
            if target.evaluate("e => e === document.activeElement"):
                ren.page.keyboard.press("Enter")
                return ren.settle()
            ren.page.keyboard.press("Tab")
        pytest.fail("It cannot be reached by keyboard.")

    tab_to(ren.offer("take_ready"))
    tab_to(ren.offer("check"))
    expect(ren.page.locator("#dialog")).to_be_visible()
    ren.page.keyboard.press("ArrowRight")
    tab_to(ren.page.locator("#dialog .primary"))
    ren.sees("Agility")


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "look",
    [
        pytest.param({"language": "ja", "theme": "dark"}, id="desktop"),
        pytest.param({"language": "en", "theme": "light", "phone": True}, id="phone"),
    ],
)
def test_every_view_is_accessible_and_fits(server, person, system, look):
    seat = server.room(system)
    for take in seat.offers("take_ready")[:2]:
        seat.do(**take)
    gm = person(**look).sit(seat)
    gm.do("show_scene")
    prepared = [o["command"] for o in seat.look()["offers"] if o["place"] == "prepared"]
    seat.do(**next(command for command in prepared if "fight" in command["type"]))
    seat.do("say", text="S2D6")
    gm.catch_up()
    for view in ("act", "chat", "notes", "room", "gm", "table", "sheet"):
        if view == "sheet":
            gm.tap(gm.page.locator(".who").first)
        elif gm.phone or view not in {"act", "chat"}:
            gm.show(view)
        else:
            continue
        gm.unfold()
        gm.check_accessibility()
        assert not gm.page.evaluate(TOO_WIDE), view
    gm.do("set_numbers")
    gm.check_accessibility()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_other_pages_are_accessible(server, person, theme):
    server.room("brave")
    host = person(theme=theme)
    for address in ("/", "/credits", "/nowhere"):
        host.page.goto(address)
        host.check_accessibility()
    host.become_host().check_accessibility()
    host.page.get_by_text("日本語").click()
    expect(host.page.locator("main")).to_contain_text("ゲームを始める")


def test_cards_keep_their_content_as_the_cast_changes(person, gm, aya):
    master = person().sit(gm)

    def shows():
        cast = [token["id"] for token in gm.look()["roster"]]
        expect(master.page.locator("#party .who")).to_have_count(len(cast))
        shown = master.page.locator("#party .who").evaluate_all("w => w.map(b => b.dataset.focus)")
        assert shown == cast

    gm.do("set_numbers", who=aya.who, values={"hp": 3})
    gm.do("start_fight", key=gm.offers("start_fight")[0]["key"])
    shows()
    gm.do("take_ready", key=gm.offers("take_ready")[0]["key"])  # It goes before the foes.
    shows()
    gm.do("undo")
    shows()
    expect(master.page.locator(f"#card-{aya.who} .bar b").first).to_contain_text("3/")


def test_a_folded_group_is_drawn_once_opened_and_then_kept_up_to_date(person, gm, aya):
    master = person().sit(gm)
    master.show("gm")
    ready = master.page.locator("#gm-party [data-send*=take_ready]")
    expect(ready).to_have_count(0)
    master.tap(master.page.locator("#gm-party summary"))
    left = gm.offers("take_ready")
    expect(ready).to_have_count(len(left))
    gm.do(**left[0])
    expect(ready).to_have_count(len(left) - 1)
    expect(ready.first).to_be_visible()
