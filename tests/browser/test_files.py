"""Taking things out of a table and into one, as people do it."""

import re

import pytest
from playwright.sync_api import expect

from rokumen.systems import SYSTEMS


def saved(person, link, folder):
    with person.page.expect_download() as download:
        person.page.get_by_role("link", name=link).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_character_made_outside_joins_a_room(server, person, tmp_path):
    aya = person(phone=True)
    aya.page.goto("/characters/20d/fantasy")
    form = aya.page.locator("details[open] form")
    form.get_by_label("Name", exact=True).fill("アキ")
    form.get_by_role("checkbox", name="Intellect").check()
    expect(form.locator(".note")).to_contain_text("Intellect ★0")
    form.get_by_role("button", name="Finish").click()
    file = saved(aya, "Save the character file", tmp_path)
    assert file.name == "アキ.20d.toml"
    aya.check_accessibility()

    gm = server.room("20d")
    aya.join(gm, "Aya")
    aya.page.get_by_role("link", name="Bring a character").first.click()
    aya.page.locator("[type=file]").set_input_files(file)
    expect(aya.page.locator("#outcome")).to_contain_text("Now at the table")
    aya.check_accessibility()
    aya.page.locator("#outcome a").click()
    aya.arrive().show("sheet")
    expect(aya.page.locator(".sheet-name")).to_contain_text("アキ")


def test_copying_for_ccfolia_needs_no_clipboard_api(server, person):
    gm = server.room("2dr")
    aya = person().join(gm, "Aya")
    aya.context.add_init_script("delete Navigator.prototype.clipboard")
    aya.do("take_ready")
    aya.api.do("say", text=":HP=21")
    aya.show("sheet")
    aya.page.goto(aya.page.get_by_role("link", name="Save or export").get_attribute("href"))
    aya.page.get_by_role("button", name="Copy").click()
    aya.check_accessibility()

    aya.page.goto(f"/r/{gm.room}/bring")
    aya.page.locator("textarea").press("ControlOrMeta+v")
    aya.page.get_by_role("button", name="Bring it").click()
    expect(aya.page.locator("#outcome")).to_contain_text("Carried over: HP 21/")


def test_picking_from_an_udonarium_room(server, person):
    one = (
        '<character><data><data name="common"><data name="name">{}</data></data></data></character>'
    )
    room = f"<room>{one.format('Orc')}{one.format('Elf')}</room>".encode()
    gm = server.room("brave")
    page = person().sit(gm).page
    page.goto(f"/r/{gm.room}/bring")
    for content, shown in ((b"<room", "not valid XML"), (room, "Who should join?")):
        file = {"name": "data.xml", "mimeType": "text/xml", "buffer": content}
        page.locator("[type=file]").set_input_files(file)
        expect(page.locator("#outcome")).to_contain_text(shown)
    page.get_by_role("button", name="Untick all").click()
    page.get_by_label("Elf").check()
    page.get_by_role("button", name="Bring those ticked").click()
    expect(page.locator("#outcome")).to_contain_text("Now at the table")
    assert gm.texts() == ["Elf joins as a plain token."]


def test_saving_a_room_and_importing_it(server, person, tmp_path):
    gm = server.room("brave")
    gm.do("say", text="<img src=x onerror=alert(1)> Once upon a time")
    host = person().become_host().sit(gm)
    host.show("room")
    log = saved(host, "As a page", tmp_path)
    archive = saved(host, "Save the room as one file", tmp_path)

    host.page.goto("/")
    host.page.locator("[data-post-file]").set_input_files(archive)
    host.arrive().sees("Once upon a time")
    assert host.api.room != gm.room

    host.page.goto(log.as_uri())
    expect(host.page.locator("article")).to_contain_text("<img src=x onerror=alert(1)> Once")


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_sheets_and_cut_outs_fit_their_a4_pages(server, person, system_id):
    gm = server.room(system_id)
    for command in gm.offers("take_ready"):
        gm.do(**command)
    reader = person().sit(gm)
    reader.page.goto(f"/r/{gm.room}/print")
    reader.check_accessibility()
    for page in re.findall(r"\?page=(\w*(?:sheets|blank|passes))", reader.page.content()):
        reader.page.goto(f"/r/{gm.room}/print?page={page}")
        pdf = reader.page.pdf(prefer_css_page_size=True)
        boxes = re.findall(rb"/MediaBox \[0 0 59[45]\.\d+ 84[12]\.\d+\]", pdf)
        assert len(boxes) == reader.page.locator(".leaf").count() > 0, page
