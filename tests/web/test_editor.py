import re
from html import unescape
from html.parser import HTMLParser
from io import BytesIO
from typing import Literal

import pytest
from msgspec import Struct

from rokumen.i18n import say
from rokumen.kernel.text import Phrase
from rokumen.packs import Library, Mistakes, convert, shipped
from rokumen.packs.reading import source_in
from rokumen.packs.shapes import as_data, shape_of
from rokumen.systems import SYSTEMS, system
from rokumen.web.editor.controls import Control, Reading, filled_in
from rokumen.web.editor.outline import parts
from rokumen.web.editor.pictures import find_icons
from tests.packs.samples import CELLAR, picture
from tests.support.server import HOST_KEY, ApiSeat

GAMES = [("20d", "zombie"), ("2dr", "fantasy"), ("brave", "escape")]


class Page(HTMLParser):
    """A page, with what a browser would send from its form."""

    def __init__(self, reply):
        super().__init__()
        self.status, self.text, self.form, self._open = reply.status_code, reply.text, {}, None
        self.feed(reply.text)
        self.text = unescape(self.text)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        unticked = has.get("type") in ("checkbox", "radio") and "checked" not in has
        if tag == "input" and "name" in has and not unticked:
            self.form.setdefault(has["name"], []).append(has.get("value", "on"))
        elif tag in ("select", "textarea") and "name" in has:
            self._open = tag, self.form.setdefault(has["name"], [])
        elif tag == "option" and ("selected" in has or not self._open[1]):
            self._open[1][:] = [has["value"]]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._open[1].append(data.removeprefix("\n"))
            self._open = None


class Editor:
    def __init__(self, seat, home):
        self.seat, self.home = seat, home

    def get(self, path=""):
        return self.seat.request("GET", self.home + path)

    def post(self, path, **more):
        return self.seat.request("POST", self.home + path, **more)

    def edit(self, path, changes=(), save=""):
        """Open a form, change some of it and send it."""
        form = Page(self.get(f"/parts/{path}")).form | dict(changes)
        return Page(
            self.post(f"/parts/{path}", data=form | ({} if save is None else {"save": save}))
        )


@pytest.fixture
def library(server):
    return Library.of(server.data)


@pytest.fixture
def host(server):
    return ApiSeat(server, "", HOST_KEY)


@pytest.fixture
def start(host):
    def start(system_id, pack_id):
        chosen = {"system": system_id, "pack": pack_id, "name": "Mine", "both": "true"}
        return Editor(host, host.request("POST", "/packs", data=chosen).headers["location"])

    return start


@pytest.mark.parametrize(("system_id", "pack_id"), GAMES)
def test_saving_any_page_untouched_changes_nothing(start, library, system_id, pack_id):
    editor = start(system_id, pack_id)
    pack = library.get(system_id, "mine")
    assert editor.get().is_success
    for name, part in parts(system_id).items():
        path = name
        if part.has_entries:
            assert editor.get(f"/parts/{name}").is_success
            assert "“Name” is missing." in editor.edit(f"{name}/entry").text
            entries = getattr(pack, name)
            path += f"/entry?key={max(entries, key=lambda key: len(repr(as_data(entries[key]))))}"
        assert editor.edit(path).status == 303
    assert library.get(system_id, "mine") == pack


@pytest.mark.parametrize(("system_id", "pack_id"), GAMES)
def test_every_entry_comes_back_from_its_form(system_id, pack_id):
    for name, part in parts(system_id).items():
        for entry in (
            getattr(shipped(system_id, pack_id), name).values() if part.has_entries else ()
        ):
            form = filled_in(part.shape.item, "v", as_data(entry), "ja")
            assert convert(Reading(Control(part.shape.item, "v", form)).data, type(entry)) == entry


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_every_label_has_japanese(system_id):
    def labels(shape):
        yield from (shape.title, shape.help, *shape.options.values())
        for field in shape.fields.values():
            yield from labels(field)

    phrases = [w for w in labels(shape_of(system(system_id).pack_type)) if isinstance(w, Phrase)]
    assert {str(w) for w in phrases if say(w, "ja") == str(w) and not str(w).isupper()} == set()


class Circle(Struct, tag="circle", forbid_unknown_fields=True):
    radius: int


class Cone(Struct, tag="cone", forbid_unknown_fields=True):
    towards: Literal["north", "south"] = "north"


class Blast(Struct):
    area: Circle | Cone | None = None


def test_a_tagged_union_keeps_what_was_typed_for_each_kind():
    def read():
        return Reading(Control(shape_of(Blast), "v", form))

    form = filled_in(shape_of(Blast), "v", as_data(Blast(Cone("south"))), "en")
    assert convert(read().data, Blast) == Blast(Cone("south"))
    form |= {"v.area.0": ["circle"], "v.area.0.circle.radius": ["wide"]}
    with pytest.raises(Mistakes) as wrong:
        convert(read().data, Blast)
    assert read().control_for(wrong.value.mistakes[0]).name == "v.area.0.circle.radius"
    form["v.area.0"] = ["cone"]
    assert convert(read().data, Blast) == Blast(Cone("south"))


def test_a_mistake_is_shown_at_its_field_and_nothing_typed_is_lost(start, library):
    editor, typed = start("2dr", "core"), {"v.name.en": "<b>Rat</b>", "v.notes.en": "　a\r\n\r\nb"}
    page = editor.edit("foes/entry", typed | {"v.hp": "lots"})
    assert page.status == 422
    assert '<div class="error" id="v.hp:errors" tabindex="-1"><p>Give a whole number' in page.text
    assert (page.form["v.hp"], page.form["v.name.en"]) == (["lots"], ["<b>Rat</b>"])

    editor.post("/parts/foes/entry", data=page.form | {"v.hp": "１２", "save": ""})
    rat = library.get("2dr", "mine").foes["b-rat-b"]
    assert as_data(rat) == {"name": "<b>Rat</b>", "notes": "　a\n\nb", "hp": 12}
    assert "<b>Rat" not in editor.get("/parts/foes").text


def test_entries_are_copied_renamed_and_deleted(start, library):
    editor = start("20d", "fantasy")
    editor.edit("foes/entry?copy=eel")
    assert "Another entry has" in editor.edit("foes/entry?key=eel", {"key": "pirate"}).text
    editor.edit("foes/entry?key=eel", {"key": "ウナギ/?"})
    pack = library.get("20d", "mine")
    assert pack.foes["giant-eel"] == pack.foes["ウナギ/?"]
    assert pack.fights["eels"].foes == {"ウナギ/?": 4}

    assert editor.post("/parts/foes/delete?key=giant-eel").status_code == 303
    assert "these still need it" in editor.post("/parts/lists/delete?key=mage").text
    pack = library.get("20d", "mine")
    assert ("giant-eel" in pack.foes, "mage" in pack.lists) == (False, True)


def test_a_random_table_gets_a_row_for_each_result(start):
    editor = start("brave", "core")
    written = {"v.rows": ["0", "1"], "v.rows.0.key": "７", "v.rows.0.item.en": "Rain"}
    changes = written | {"v.rows.1.key": "1", "v.dice": "2d6", "changed": "v.dice"}
    form = editor.edit("tables/entry", changes, save=None).form
    keys = [form[f"v.rows.{step}.key"][0] for step in form["v.rows"]]
    assert keys == ["2", "3", "4", "5", "6", "７", "8", "9", "10", "11", "12"]


def test_a_change_that_upsets_other_entries_is_saved_only_as_a_draft(start, host, library):
    editor = start("brave", "escape")
    assert "Ready characters › Garo" in editor.edit("basics", {"v.points": "11"}).text
    assert library.get("brave", "mine").basics.points == 10
    assert editor.edit("basics", {"v.points": "11"}, save="anyway").status == 303
    assert "Mend these" in editor.get().text
    assert editor.get("/export.zip").status_code == 400
    assert host.request("POST", "/rooms", data={"system": "brave", "pack": "mine"}).is_client_error

    for key, sheet in shipped("brave", "escape").characters.items():
        more = (
            {"v.pioneering": str(sheet.pioneering + 1)} if sheet.pioneering < 4 else {"v.magic": 3}
        )
        assert editor.edit(f"characters/entry?key={key}", more).status == 303
    assert library.get("brave", "mine").basics.points == 11


def test_a_picture_goes_into_the_archive_and_into_a_room(server, start):
    editor = start("2dr", "core")
    assert editor.post("/upload/backdrop", content=b"<svg/>").json()["code"] == "bad_media"
    name = editor.post("/upload/backdrop", content=picture()).json()["name"]
    editor.edit("scenes/entry", {"v.name.en": "Pool", "v.backdrop": name})

    def exported(suffix):
        return source_in(BytesIO(editor.get(f"/export.{suffix}").content), "").pack.scenes["pool"]

    assert (exported("zip").backdrop, exported("toml").backdrop) == (name, "")
    assert server.room("2dr", "mine").request("GET", f"/r/{{room}}/media/{name}").is_success


def test_only_the_host_and_a_rooms_own_gm_get_in(server, start):
    home, gm = start("2dr", "fantasy").home, server.room("2dr", "mine")
    player, stranger = gm.join("Aya"), server.room("2dr")
    stranger.room = gm.room
    pages = ["", "/parts/foes", "/parts/foes/entry", "/export.toml", "/export.zip", "/icons"]
    pages += ["/uploads"]
    changes = ["/parts/about", "/parts/foes/delete?key=wolf", "/parts/foes/move?key=wolf&to=0"]
    for seat, at in [(gm, home), (player, "/r/{room}/pack"), (stranger, "/r/{room}/pack")]:
        editor = Editor(seat, at)
        replies = [editor.get(path) for path in [*pages, "/media/a.webp"]]
        replies += [
            editor.post(path) for path in [*changes, "/update", "/upload/image", "/uploads"]
        ]
        assert {reply.status_code for reply in replies} <= {401, 403}
    shelf, chosen = Editor(gm, "/packs"), {"system": "2dr", "pack": "mine", "name": "x"}
    replies = [shelf.get(), shelf.post("/import", content=CELLAR)]
    replies += [shelf.post(path, data=chosen) for path in ("", "/delete")]
    assert {reply.status_code for reply in replies} == {401}
    assert all(Editor(gm, "/r/{room}/pack").get(path).is_success for path in pages)


def test_a_room_keeps_its_copy_until_its_gm_takes_the_news(server, start):
    theirs, gm = start("2dr", "fantasy"), server.room("2dr", "mine")
    ours = Editor(gm, "/r/{room}/pack")
    name = theirs.post("/upload/image", content=picture()).json()["name"]
    theirs.edit("handouts/entry", {"v.name.en": "Chart", "v.image": name})
    ours.edit("scenes/entry", {"v.name.en": "Detour"})
    ours.edit("about", {"v.starting_money": "777"})
    assert gm.refused("hand_out", key="chart", seats=[]) == "not_prepared"

    ours.post("/update", data=Page(ours.get()).form)
    gm.do("hand_out", key="chart", seats=[])
    gm.do("show_scene", key="detour")
    assert ours.get(f"/media/{name}").is_success
    assert Page(ours.get("/parts/about")).form["v.starting_money"] == ["777"]
    ours.post("/update", data={"take": "all"})
    gm.do("show_scene", key="detour")
    assert "version differs" not in Page(ours.get()).text


def test_an_edit_that_would_break_the_game_in_play_is_refused(server):
    gm = server.room("brave", "escape")
    editor = Editor(gm, "/r/{room}/pack")
    gm.do("take_ready", key="garo")
    page = editor.edit("classes/entry?key=fighter", {"key": "brawler"})
    assert (page.status, page.form["key"]) == (422, ["brawler"])
    assert "The game in play needs" in page.text
    assert editor.edit("basics", {"v.points": "11"}, save="anyway").status == 422
    assert gm.offers()


def test_a_new_handout_is_secret_even_under_a_deleted_ones_key(server):
    gm = server.room("2dr")
    editor, aya = Editor(gm, "/r/{room}/pack"), gm.join("Aya")
    editor.edit("handouts/entry", {"v.name.en": "Note", "v.text.en": "Open news"})
    gm.do("hand_out", key="note", seats=[aya.look()["seat"]])
    assert "Open news" in str(aya.look())
    editor.post("/parts/handouts/delete?key=note")
    assert (
        editor.edit("handouts/entry", {"v.name.en": "Note", "v.text.en": "Whodunit"}).status == 303
    )
    assert "Whodunit" not in str(aya.look())


@pytest.mark.parametrize(
    ("typed", "icon"),
    [("ＷＯＬＦ head", "wolf-head"), ("剣", "katana"), ("ゴブリン", "goblin-head")],
)
def test_icons_are_found_in_either_language(typed, icon):
    assert icon in find_icons(typed)


@pytest.mark.parametrize(("system_id", "pack_id"), GAMES)
def test_links_for_trying_a_pack_out_lead_somewhere(server, start, system_id, pack_id):
    for editor in start(system_id, pack_id), Editor(server.room(system_id), "/r/{room}/pack"):
        paths = ["", "/parts/fights", "/parts/checks", "/parts/attrition"]
        pages = "".join(editor.get(path).text for path in paths)
        links = re.findall(r'href="([^"]*)" target="_blank"', unescape(pages))
        kinds = {re.sub("=[^&]*", "", link): link for link in links}
        assert len(kinds) == 4
        assert [to for to in kinds.values() if editor.seat.request("GET", to).is_error] == []


@pytest.fixture(params=["library", "room"])
def editor(request, server):
    """2DR's ready-made game, in either place where a pack is edited."""
    if request.param == "room":
        return Editor(server.room("2dr", "fantasy"), "/r/{room}/pack")
    return request.getfixturevalue("start")("2dr", "fantasy")


def button(reply, ending):
    """Where a page's first button of one kind posts, from the editor's home."""
    return re.search(rf'action="[^"]*?({ending}[^"]*)"', unescape(reply.text))[1]


@pytest.mark.parametrize(
    ("path", "field"), [("foes/entry?key=wolf", "v.hp"), ("about", "v.starting_money")]
)
def test_a_form_overwrites_another_tabs_save_only_on_purpose(editor, path, field):
    def send(page, **pressed):
        return Page(editor.post(f"/parts/{path}", data=page.form | {field: "33"} | pressed))

    def overwrite(page):
        return send(page, overwrite=re.search(r'name="overwrite" value="(\w+)"', page.text)[1])

    def stored():
        return Page(editor.get(f"/parts/{path}")).form[field]

    mine = Page(editor.get(f"/parts/{path}"))
    editor.edit(path, {field: "21"})
    mine = send(send(mine), save="anyway")  # Redrawing the form does not bring it up to date.
    assert (mine.status, mine.form[field], stored()) == (409, ["33"], ["21"])
    assert "changed elsewhere after you opened it" in mine.text

    editor.edit(path, {field: "22"})
    mine = overwrite(mine)
    assert (mine.status, stored()) == (409, ["22"])
    assert (overwrite(mine).status, stored()) == (303, ["33"])


def test_changes_to_other_entries_do_not_outdate_a_form(editor):
    paths = ["/parts/about", "/parts/foes/entry?key=wolf", "/parts/foes/entry?copy=wolf"]
    forms = [Page(editor.get(path)).form for path in paths]
    assert editor.edit("foes/entry", {"v.name.en": "Rat"}).status == 303
    for path, form in zip(paths, forms, strict=True):
        assert editor.post(path, data=form | {"save": ""}).status_code == 303


def test_an_entry_deleted_meanwhile_comes_back_only_on_purpose(editor):
    editor.edit("handouts/entry", {"v.name.en": "Note"})
    form = Page(editor.get(path := "/parts/handouts/entry?key=note")).form
    editor.post("/parts/handouts/delete?key=note")
    page = Page(editor.post(path, data=form | {"v.text.en": "Mine", "save": ""}))
    assert (page.status, editor.get(path).status_code) == (409, 404)
    assert "this entry was deleted" in page.text
    editor.post("/parts/handouts/entry", data=page.form | {"overwrite": ""})
    assert Page(editor.get(path)).form["v.text.en"] == ["Mine"]


def test_an_outdated_list_neither_deletes_nor_reorders(editor):
    def scenes():
        return source_in(BytesIO(editor.get("/export.toml").content), "").pack.scenes

    old, (first, *_others, last) = editor.get("/parts/scenes"), scenes()
    editor.edit(f"scenes/entry?key={first}", {"v.notes.en": "An hour's work"})
    editor.post(f"/parts/scenes/move?key={last}&to=1")
    before = list(scenes().items())
    for action in (f"/parts/scenes/delete.key={first}", f"/parts/scenes/move.key={first}&to=1"):
        refused = editor.post(button(old, action))
        assert (refused.status_code, list(scenes().items())) == (409, before)
    assert editor.post(button(refused, f"/parts/scenes/move.key={first}&to=1")).status_code == 303
    assert editor.post(button(refused, f"/parts/scenes/delete.key={first}")).status_code == 303
    assert first not in scenes()


def test_an_outdated_page_neither_takes_the_librarys_version_nor_deletes_a_pack(
    server, host, start, library
):
    theirs, ours = start("2dr", "fantasy"), Editor(server.room("2dr", "mine"), "/r/{room}/pack")
    shelf = Page(host.request("GET", "/packs")).form
    theirs.edit("about", {"v.starting_money": "777"})
    old = ours.get()
    ours.edit("foes/entry?key=wolf", {"v.hp": "33"})
    refused = ours.post(button(old, "/update"), data={"take": "all"})
    assert refused.status_code == 409
    assert Page(ours.get("/parts/foes/entry?key=wolf")).form["v.hp"] == ["33"]
    assert ours.post(button(refused, "/update"), data={"take": "all"}).status_code == 303

    def delete(form):
        chosen = {"system": "2dr", "pack": "mine", "was": form["was"]}
        return Page(host.request("POST", "/packs/delete", data=chosen))

    refused = delete(shelf)
    assert (refused.status, library.owns("2dr", "mine")) == (409, True)
    assert (delete(refused.form).status, library.owns("2dr", "mine")) == (303, False)
