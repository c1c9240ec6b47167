from playwright.sync_api import expect

from tests.support.browser import within_taps
from tests.support.server import Server


def test_the_host_starts_a_game_and_a_new_player_rolls_within_five_taps(person):
    gm = person().become_host()
    gm.tap(gm.page.locator('form:has([value="brave"]) button').first, settle=False)
    gm.arrive()
    invite = gm.page.get_by_label("Invite").input_value()
    gm.api.invite = invite.rpartition("/")[2]
    assert invite == f"{gm.server.url}/r/{gm.api.room}/join/{gm.api.invite}"

    aya = person(phone=True)
    with within_taps(5, aya):
        aya.join(gm.api, "Aya")
        aya.do("take_ready")
        aya.do("check")
        aya.confirm()
    expect(gm.page.locator("#log .die")).to_have_count(2)


def test_links_use_the_shared_address_and_copy_without_the_clipboard_api(tmp_path, person):
    with Server(tmp_path / "shared", public_url="https://table.example") as server:
        seat = server.room("brave")
        gm = person(at=server, permissions=["clipboard-read"]).sit(seat)
        gm.page.evaluate("""() => {
            window.realClipboard = navigator.clipboard;
            Object.defineProperty(navigator, "clipboard", {value: undefined});
        }""")
        gm.tap("Copy")
        copied = gm.page.evaluate("realClipboard.readText()")
        assert copied == f"https://table.example/r/{seat.room}/join/{seat.invite}"


def test_a_personal_link_carries_a_seat_to_another_browser(server, person):
    gm = server.room("brave")
    in_line, in_safari = person(phone=True).join(gm, "Aya"), person(phone=True)
    in_line.do("take_ready")
    in_line.show("room")
    in_line.unfold()
    in_safari.page.goto(in_line.page.get_by_label("Your personal link").last.input_value())
    in_safari.arrive()
    assert in_safari.api.look()["seat"] == in_line.api.look()["seat"]
    assert in_safari.api.token not in in_safari.page.url


def test_a_player_asks_for_their_seat_at_a_new_address(server, person):
    seat = server.room("brave")
    gm, old = person().sit(seat), seat.join("Aya")
    was = old.look()["seat"]
    aya = person(phone=True)
    aya.page.goto(f"/r/{seat.room}/join/{seat.invite}")
    aya.check_accessibility()
    aya.tap("Aya", settle=False)
    gm.tap("Refuse")
    expect(aya.page.get_by_role("alert")).to_contain_text("did not let")
    aya.page.goto(f"/r/{seat.room}/join/{seat.invite}")
    aya.page.get_by_label("Your name").fill("Aya")
    aya.tap("Sit down", settle=False)
    expect(gm.page.locator(".notice[role=alert]")).to_contain_text(
        aya.page.locator(".code").inner_text()
    )
    gm.tap("Let them in")
    assert aya.arrive().api.look()["seat"] == was
    assert old.request("GET", "/api/rooms/{room}").status_code == 401


def test_the_gm_reissues_removes_locks_and_replaces(server, person):
    seat = server.room("brave")
    gm, aya, tablet = person().sit(seat), person().join(seat, "Aya"), person()
    gm.show("room")
    expect(gm.page.locator(".seats .present")).to_have_count(2)
    gm.tap("New link")
    expect(aya.page.get_by_role("alert")).to_contain_text("no seat here")
    expect(gm.page.locator(".seats .present")).to_have_count(1)
    tablet.page.goto(gm.page.locator("#new-link input").input_value())
    tablet.arrive()
    gm.tap("Remove")
    expect(tablet.page.get_by_role("alert")).to_contain_text("no seat here")

    gm.tap(gm.page.get_by_role("switch", name="Lock the room"))
    aya.page.goto(f"/r/{seat.room}/join/{seat.invite}")
    expect(aya.page.locator("main")).to_contain_text("locked")
    gm.tap("Replace the invite")
    assert (
        gm.page.locator("#panel")
        .get_by_label("Invite")
        .input_value()
        .endswith(seat.look()["invite"])
    )
    aya.page.reload()
    expect(aya.page.get_by_role("alert")).to_contain_text("not valid")


def test_a_spectator_watches(server, person):
    gm, mio = server.room("brave"), person()
    mio.page.goto(f"/r/{gm.room}/join/{gm.invite}")
    mio.page.get_by_label("Your name").fill("Mio")
    mio.tap("Just watch")
    gm.do(**gm.offers("take_ready")[0])
    expect(mio.page.locator(".character")).to_have_count(1)
    assert mio.page.locator("[data-send], [data-ask]").count() == 0
