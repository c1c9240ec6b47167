import os

import pytest
from playwright.sync_api import expect

from rokumen.packs import Library
from rokumen.packs.reading import parse_pack
from tests.packs.samples import picture
from tests.support.server import Server


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def field(page, label):
    return page.get_by_label(label, exact=True)


def test_a_new_20d_world_travels_to_another_server_and_into_a_fight(person, tmp_path):
    author = person().become_host()
    page = author.page
    press(page, "Make your own game", "link")
    page.get_by_label("Title of your copy of The Bell Rivers").fill("Stormlands")
    page.keyboard.press("Enter")

    press(page, "World sheet", "link")
    field(page, "Myth").fill("The sky fell once.")
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Saved.")

    page.locator(".contents").get_by_role("link", name="Effects").click()
    press(page, "Add to Swordsman", "link")
    field(page, "Name").fill("Thunderclap")
    field(page, "Unlocks at ★").fill("soon")
    press(page, "Icon")
    page.get_by_role("searchbox").fill("thunder")
    press(page, "thunder-blade")
    press(page, "Add to Uses")
    field(page, "What it does").select_option(label="Attack")
    page.locator(".box summary").click()
    field(page, "Multiply the result by").fill("３")
    press(page, "Save")
    expect(field(page, "Unlocks at ★")).to_be_focused()
    expect(field(page, "Unlocks at ★")).to_have_accessible_description(
        "Give a whole number from 1 to 100, not “soon”."
    )
    author.check_accessibility()
    field(page, "Unlocks at ★").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Saved “Thunderclap”.")

    press(page, "Scenes", "link")
    press(page, "Add", "link")
    field(page, "Name").fill("The storm")
    sky = {"name": "sky.png", "mimeType": "image/png", "buffer": picture()}
    page.locator("[data-use=backdrop]").set_input_files(sky)
    expect(field(page, "Upload 1")).to_be_checked()
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Saved “The storm”.")

    press(page, "Stormlands", "link")
    with page.expect_download() as download:
        press(page, "Archive", "link")
    download.value.save_as(archive := tmp_path / download.value.suggested_filename)

    with Server(tmp_path / "second") as second:
        gm = person(second).become_host()
        gm.page.goto("/packs")
        for result in ("Imported “Stormlands”", "“Stormlands” is already in your library."):
            gm.page.get_by_label("Import a pack").set_input_files(archive)
            expect(gm.page.get_by_role("status")).to_contain_text(result)
        press(gm.page, "Play this")
        gm.arrive()

        gm.api.do("show_scene", key="the-storm")
        gm.api.do("take_ready", key="hilda")
        gm.api.do("add_foes", foe="pirate")
        gm.api.do("start_fight", foes=["pirate"], distance="close")
        gm.do("take_turn", effect="thunderclap", target="pirate")
        gm.pick_dice(4)
        second.load_dice("6666")
        gm.answer()
        gm.sees("Thunderclap")
        gm.do("finish")
        gm.sees("The fight is won.")
        expect(gm.page.locator("img[src$='.webp']").first).to_have_js_property("naturalWidth", 64)
        gm.page.goto("about:blank")
        assert Library.of(second.data).get("20d", "stormlands").world.myth == "The sky fell once."


def test_a_gm_prepares_a_scene_by_keyboard_and_loses_nothing_offline(server, person):
    room = server.room("2dr", "fantasy")
    gm = person().sit(room)
    page, keys = gm.page, gm.page.keyboard
    page.goto(f"/r/{room.room}/pack/parts/scenes/entry")
    field(page, "Name").focus()
    keys.type("Volley")
    keys.press("Tab")
    keys.type("Arrows!")
    for key in ("Tab", "Tab", "ArrowRight", "Tab", "Tab", "Tab", "Tab"):
        keys.press(key)
    expect(page.get_by_label("Add to Prepared")).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
    expect(page.locator(".pick")).to_have_count(1)
    expect(page.get_by_label("Add to Prepared")).to_be_focused()
    expect(page.get_by_label("Add to Prepared")).to_have_value("")

    gm.context.set_offline(True)
    field(page, "Name").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    gm.context.set_offline(False)
    field(page, "Name").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Saved “Volley”.")

    for place in (4, 3):
        page.get_by_label("Move Volley up").press("Enter")
        expect(page.locator(".entries li").nth(place)).to_contain_text("Volley")
        expect(page.get_by_label("Move Volley up")).to_be_focused()
    pack = parse_pack(room.request("GET", "/r/{room}/pack/export.toml").content)
    scene = pack.scenes["volley"]
    assert (scene.text, scene.backdrop) == ("Arrows!", "castle")
    assert scene.prepared == (list(pack.prepared())[1],)


@pytest.mark.parametrize(
    "options", [{"language": "ja"}, {"phone": True, "theme": "dark"}], ids=["desktop", "phone"]
)
def test_every_kind_of_page_is_accessible_and_fits(server, person, options):
    Library.of(server.data).start("20d", "zombie", "Mine")
    host = person(**options).become_host()
    parts = ["scenes", "scenes/entry", "relationships", "effects/entry?key=SWD1"]
    for path in ["", "/20d/mine", *(f"/20d/mine/parts/{part}" for part in parts)]:
        host.page.goto(f"/packs{path}")
        host.unfold()
        host.check_accessibility()
        assert host.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    host.page.locator("[data-pick-icon]").click()
    host.page.locator(".icon-grid button").first.wait_for()
    host.check_accessibility()


@pytest.mark.parametrize(
    ("language", "save", "other", "overwrite"),
    [
        ("en", "Save", "See the other version", "Overwrite it with mine"),
        ("ja", "保存", "もう一方の内容", "自分の内容で上書き"),
    ],
)
def test_the_second_tab_to_save_chooses_between_the_versions(
    server, person, language, save, other, overwrite
):
    (library := Library.of(server.data)).start("2dr", "fantasy", "Mine")
    host = person(language=language).become_host()
    first, second, hp = host.context.new_page(), host.page, '[name="v.hp"]'
    for page, typed in (first, "21"), (second, "33"):
        page.goto("/packs/2dr/mine/parts/foes/entry?key=wolf")
        page.fill(hp, typed)
    press(first, save)
    first.wait_for_url("**/foes?saved=wolf")
    press(second, save)
    with second.expect_popup() as opened:
        press(second, other, "link")
    expect(opened.value.locator(hp)).to_have_value("21")
    host.check_accessibility()
    with second.expect_response("**/entry?key=wolf") as again:
        second.press(hp, "Enter")
    assert again.value.status == 409

    press(second, overwrite)
    second.wait_for_url("**/foes?saved=wolf")
    assert library.get("2dr", "mine").foes["wolf"].hp == 33


@pytest.mark.parametrize(
    ("options", "link", "delete"),
    [
        ({"phone": True}, "Pictures and music", "Delete the ticked ones"),
        ({"language": "ja"}, "画像とBGM", "チェックしたものを削除"),
    ],
)
def test_an_unused_upload_is_deleted_and_a_fresh_one_is_not(server, person, options, link, delete):
    library = Library.of(server.data)
    files = library.media(library.start("2dr", "core", "Mine"))
    old, fresh = (files.path(files.add_image(picture(colour))) for colour in ("red", "blue"))
    os.utime(old, (0, 0))
    host = person(**options).become_host()
    host.page.goto("/packs/2dr/mine")
    press(host.page, link, "link")
    expect(host.page.locator(".unused li")).to_have_count(2)
    host.check_accessibility()
    press(host.page, delete)
    expect(host.page.locator(".unused li")).to_have_count(1)
    assert files.files() == [fresh]
