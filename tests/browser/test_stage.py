import re

from playwright.sync_api import expect

from tests.web.test_media import picture, tune


def upload(someone, label, data):
    file = {"name": "../<b>.bin", "mimeType": "application/octet-stream", "buffer": data}
    someone.page.get_by_label(label).set_input_files(file)
    someone.settle()


def test_scenes_handouts_and_the_memo(server, person):
    seat = server.room("brave")
    gm, aya, ren = person().sit(seat), person(phone=True).join(seat, "Aya"), seat.join("Ren")
    pack = server.site.rooms._open[seat.room].pack
    scene, handout = next(iter(pack.scenes.values())), next(iter(pack.handouts.values()))
    assert str(scene.name) not in aya.page.content()

    gm.do("show_scene")
    aya.sees(str(scene.text))
    expect(aya.page.locator(".backdrop")).to_have_attribute("src", re.compile(scene.backdrop))
    assert str(scene.notes)[:30] not in aya.page.content()

    gm.show("notes")
    gm.tap(gm.page.locator("#panel [data-ask*=hand_out]").first)
    gm.page.get_by_label("Aya").check()
    gm.confirm()
    aya.show("notes")
    expect(aya.page.locator("#panel")).to_contain_text(str(handout.text))
    assert ren.look()["handouts"] == {}

    aya.do("write_memo")
    aya.page.get_by_label("Text").fill("Wind the <b>watch</b>")
    aya.confirm()
    expect(gm.page.locator("#panel")).to_contain_text("Wind the <b>watch</b>")


def test_portraits_backdrops_and_music(server, person):
    seat = server.room("brave")
    gm, aya = person().sit(seat), person().join(seat, "Aya")
    aya.do("take_ready")
    aya.show("sheet")
    for _same_file_twice in range(2):
        aya.page.evaluate("toast.textContent = ''")
        upload(aya, "Upload a portrait", b"not a picture")
        expect(aya.page.locator("#toast")).to_contain_text("not a readable")
    upload(aya, "Upload a portrait", picture((30, 60)))
    expect(gm.page.locator("#party img")).to_have_js_property("naturalHeight", 60)

    gm.show("gm")
    gm.unfold()
    upload(gm, "Upload a backdrop", picture((300, 100)))
    expect(aya.page.locator(".backdrop")).to_have_js_property("naturalWidth", 300)
    upload(gm, "Upload music", tune())
    aya.show("room")
    aya.page.get_by_label("Music volume").fill("0.1")
    expect(aya.page.locator("#music")).to_have_js_property("paused", False)
    expect(aya.page.locator("#music")).to_have_js_property("volume", 0.1)
    expect(gm.page.locator("#music")).to_have_js_property("volume", 0.4)
    gm.tap("Stop the music")
    expect(aya.page.locator("#music")).to_have_js_property("paused", True)


def test_the_tv_spoils_nothing_though_it_runs_on_the_gms_laptop(server, person):
    seat = server.room("brave")
    gm = person().sit(seat)
    gm.unfold()
    seat.do(**seat.offers("take_ready")[0])
    seat.do(**seat.offers("start_fight")[0])
    seat.do("say", text="S1D6 hush")
    seat.do("say", text="All can hear")
    gm.page.goto(f"/r/{seat.room}/tv")
    gm.sees("All can hear")
    expect(gm.page.locator(".qr")).to_be_visible()
    assert "hush" not in gm.page.content()
    assert gm.page.locator("[data-send], [data-ask], .foe progress").count() == 0
    gm.check_accessibility()
