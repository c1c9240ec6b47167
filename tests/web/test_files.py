"""Logs, room archives, characters and print pages, over HTTP."""

import io
import json
import re
import zipfile

import pytest
from msgspec.structs import replace
from PIL import Image

from rokumen.exchange import logs, room_export, room_import
from rokumen.i18n import say
from rokumen.kernel.refusal import Refusal
from rokumen.packs import shipped, shipped_ids
from rokumen.systems import SYSTEMS, system
from rokumen.table import saved
from rokumen.table.records import digest
from tests.support.server import HOST_KEY, ApiSeat, Server

HOST = {"authorization": f"Bearer {HOST_KEY}"}
SCRIPT = "<script>alert(1)</script>"


def get(seat, path, **params):
    return seat.request("GET", f"/r/{{room}}/{path}", params=params).raise_for_status()


def room_of(seat):
    return seat.server.site.rooms._open[seat.room]


def seat_id(seat):
    return room_of(seat).member_with(seat.token).id


def take_ready(seat):
    command = seat.offers("take_ready")[0]
    seat.do(**command)
    return command["key"]


def table(server, system_id="2dr"):
    gm = server.room(system_id)
    aya, ren = gm.join("Aya"), gm.join("Ren")
    aya.who, ren.who = take_ready(aya), take_ready(ren)
    aya.do("say", text=f"{SCRIPT}\nsecond line")
    aya.do("say", text="between us", to=[seat_id(ren)])
    gm.do("say", text="S2D6 behind the screen")
    ren.do("say", text="x2 1D6")
    return gm, aya, ren


# Logs


@pytest.mark.parametrize("layout", logs.LAYOUTS)
def test_a_log_holds_what_its_seat_may_read(server, layout, monkeypatch):
    monkeypatch.setattr(logs, "LINES_AT_ONCE", 2)
    gm, aya, _ren = table(server)
    gms, ayas = (get(seat, "export/log", layout=layout).text for seat in (gm, aya))
    assert [text.count("between us") for text in (gms, ayas)] == [0, 1]
    assert [text.count("behind the screen") for text in (gms, ayas)] == [1, 0]
    assert ayas.count("second line") == ayas.count("x2 1D6") == 1
    assert (SCRIPT in ayas) == (layout == "text")
    assert say(system("2dr").credit, "en") in ayas


def test_ccfolias_layout_is_three_spans_a_message(server):
    _gm, aya, _ren = table(server)
    page = get(aya, "export/log", layout="ccfolia").text
    message = (
        r'<p style="color:#\w{6};">\n  <span> \[(\w+)\]</span>\n  <span>[^<\n]+</span> :\n'
        r"  <span>\n    ((?:[^<]|<br>)*)\n  </span>\n</p>\n"
    )
    found = re.findall(message, page)
    assert "<title>ccfolia - logs</title>" in page
    assert len(found) == page.count("<p ") == len(aya.log()) + 1  # The credit.
    assert ("main", "&lt;script&gt;alert(1)&lt;/script&gt;<br>second line") in found
    assert found[-2][1].startswith("x2 1D6 #1\n(1D6) ＞ ")


def test_a_rooms_name_cannot_shape_a_header(server):
    gm = server.room("2dr")
    gm.do("set_room", name='../a"; b=卓')
    disposition = get(gm, "export/log").headers["content-disposition"]
    assert disposition == "attachment; filename*=UTF-8''a-b-%E5%8D%93.html"


# Rooms


def send_archive(server, content):
    return server.http.post("/rooms/import", content=content, headers=HOST)


def imported(server, content):
    return ApiSeat(server, **send_archive(server, content).raise_for_status().json())


def unpacked(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def packed(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def reclaim(gm, seat):
    """Ask for an old seat through the new invite."""
    asked = gm.server.http.post(f"/r/{gm.room}/join/{gm.invite}", data={"seat": seat})
    gm.do("answer_claim", seat=seat, code=room_of(gm).setup.claims[0].code, approve=True)
    return ApiSeat(gm.server, gm.room, asked.cookies["seat"])


def picture():
    Image.effect_noise((40, 40), 80).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_a_room_plays_on_at_another_server(server, tmp_path, system_id, monkeypatch):
    monkeypatch.setattr(room_export, "PART_BYTES", 1000)
    monkeypatch.setattr(room_import, "ROWS_AT_ONCE", 3)
    gm, aya, _ren = table(server, system_id)
    take_ready(gm)
    gm.do("undo")
    before_fight = room_of(gm).head.state
    fights = room_of(gm).pack.fights
    gm.do(**next(offer for offer in gm.offers() if offer.get("key") in fights))
    aya.request("POST", f"/r/{{room}}/upload/portrait?who={aya.who}", content=picture())

    with Server(tmp_path / "other") as other:
        new = imported(other, get(gm, "export/room").content)
        assert (new.room, new.invite) != (gm.room, gm.invite)
        assert room_of(new).head.state == room_of(gm).head.state != before_fight
        assert new.log()[:-1] == gm.log()
        assert any(entry.get("struck") for entry in new.log())
        assert ApiSeat(other, new.room, aya.token).refused("undo") == "no_seat"

        back = reclaim(new, seat_id(aya))
        assert back.texts() == [text for text in aya.texts() if "between us" not in text]
        assert [entry["seq"] for entry in back.log()] == list(range(1, len(back.log()) + 1))
        portrait = get(back, f"media/{room_of(new).setup.portraits[aya.who]}").content
        assert Image.open(io.BytesIO(portrait)).size == (40, 40)

        new.do("undo")
        assert room_of(new).head.state == before_fight


@pytest.mark.parametrize("ahead", [5000, -5000])
def test_the_clock_carries_on_whichever_server_is_older(server, tmp_path, ahead):
    with Server(tmp_path / "other") as other:
        (other if ahead > 0 else server).site.rooms.store._started -= abs(ahead)
        gm = server.room("brave")
        earliest, content, latest = (
            room_of(gm).now(),
            get(gm, "export/room").content,
            room_of(gm).now(),
        )
        assert earliest <= room_of(imported(other, content)).now() < latest + 60


def test_an_archive_holds_no_credentials_and_no_whispers(server):
    gm, aya, ren = table(server)
    aya.do("add_piece", piece={"name": "Cart", "counters": [{"label": "HP", "value": 5}]})
    aya.do("say", text=":HP-1 between us", who="@piece", to=[seat_id(ren)])
    aya.do("say", text=f"{server.url}/r/{gm.room}/enter#{aya.token} or just {gm.invite}")
    server.http.post(f"/r/{gm.room}/join/{gm.invite}", data={"seat": seat_id(ren)})
    everything = b"".join(unpacked(get(gm, "export/room").content).values()).decode()
    tokens = [seat.token for seat in (gm, aya, ren)]
    claim = room_of(gm).setup.claims[0].token_digest
    for secret in (*tokens, *map(digest, tokens), claim, gm.invite, HOST_KEY, "between us"):
        assert secret not in everything
    assert "behind the screen" in everything


def test_only_the_gm_exports_and_only_the_host_imports(server):
    gm, aya, _ren = table(server)
    assert aya.request("GET", "/r/{room}/export/room").status_code == 403
    content = get(gm, "export/room").content
    assert gm.request("POST", "/rooms/import", content=content).status_code == 401


def edited(name, old, new):
    def edit(files):
        (found,) = [each for each in files if each.startswith(name)]
        assert old in files[found]
        files[found] = files[found].replace(old, new, 1)

    return edit


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (edited("room", b'"format": 1', b'"format": 2'), "newer Rokumen"),
        (edited("pack", b'"format":1', b'"format":2'), "newer Rokumen"),
        (edited("room", b'"role": "player"', b'"role": "gm"'), "seats"),
        (edited("room", b'"entries": ', b'"entries": 1'), "not as long"),
        (edited("history", b'"number":1', b'"number":7'), "out of order"),
        (edited("history", b'"hp":', b'"hp":"many","was":'), "hp"),
        (edited("log", b'"kind":"chat"', b'"kind":"shout"'), "shout"),
        (lambda files: files.update({"media/a.webp": SCRIPT}), "media/a.webp"),
        (lambda files: files.update({"../room.json": "{}"}), "outside"),
        (lambda files: files.update(dict.fromkeys(map(str, range(5000)), "")), "5000 entries"),
        (lambda files: files.pop("room.json"), "not a Rokumen room"),
    ],
)
def test_a_damaged_archive_leaves_nothing_behind(server, damage, cause):
    files = unpacked(get(table(server)[0], "export/room").content)
    damage(files)
    reply = send_archive(server, packed(files))
    assert reply.is_client_error
    assert cause in reply.json()["reason"]
    assert len(saved.list_rooms(server.site.rooms.store.db)) == 1
    assert not (server.data / "importing").exists()


def test_a_disk_that_fills_halfway_leaves_nothing_behind(server, monkeypatch):
    def full(*_arguments):
        raise Refusal("storage", "The disk is full.")

    gm = table(server)[0]
    gm.request("POST", "/r/{room}/upload/backdrop", content=picture())
    content = get(gm, "export/room").content
    monkeypatch.setattr(saved, "put_setup", full)
    assert send_archive(server, content).status_code == 507
    rooms = server.site.rooms.store.db.execute("SELECT DISTINCT room FROM entries").fetchall()
    assert rooms == [(gm.room,)]
    assert [path.name for path in (server.data / "media").iterdir()] == [gm.room]


# Characters


def bring(seat, content, **params):
    return seat.request("POST", "/r/{room}/bring", content=content, params=params)


def strangers(count):
    one = (
        '<character><data name="character"><data name="common">'
        '<data name="name">Orc {}</data></data>'
        '<data name="detail"><data type="numberResource" currentValue="7" name="HP">9</data></data>'
        "</data></character>"
    )
    return f"<room>{''.join(map(one.format, range(count)))}</room>"


@pytest.mark.parametrize("form", ["rokumen", "ccfolia", "udonarium"])
def test_a_character_goes_to_another_room_and_one_undo_takes_it_back(server, form):
    _gm, aya, ren = table(server)
    aya.do("say", text=":HP=21 :EP=2")
    aya.do("write_notes", who=aya.who, notes="Owes Ren.", palette="1D6+{STR}")
    content = get(aya, "export/character", who=aya.who, form=form).content
    assert ren.request("GET", f"/r/{{room}}/export/character?who={aya.who}").status_code == 403

    guest = server.room("2dr").join("Aya")
    assert "Carried over: HP 21/" in bring(guest, content).text
    guest.do("say", text="{HP} and {EP}")
    assert guest.texts()[-1].endswith("21 and 2")
    assert room_of(guest).setup.notes == {"pc": "Owes Ren."}
    guest.do("undo")
    assert not room_of(guest).head.state.cast


def test_tokens_join_only_when_picked(server):
    aya = server.room("brave").join("Aya")
    assert bring(aya, strangers(3)).text.count('type="checkbox"') == 3
    assert bring(aya, strangers(3), pick=-1).status_code == 400
    assert not room_of(aya).head.pieces
    bring(aya, strangers(3), pick=[0, 2]).raise_for_status()
    assert [piece.name for piece in room_of(aya).head.pieces.values()] == ["Orc 0", "Orc 2"]
    aya.do("say", text=":HP-3", who="@piece-2")
    data = get(aya, "export/character", who="@piece-2", form="ccfolia").json()["data"]
    assert data["status"] == [{"label": "HP", "value": 4, "max": 9}]


def test_more_than_a_room_holds_brings_nobody(server):
    gm = server.room("brave")
    take_ready(gm)
    assert bring(gm, strangers(200), pick=list(range(200))).json()["code"] == "too_many_characters"
    assert not room_of(gm).head.pieces


def test_spectators_bring_nobody(server):
    watcher = server.room("brave").join("Tom", spectator=True)
    assert bring(watcher, strangers(1), pick=0).status_code == 403


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_anyone_can_make_a_character_but_play_nothing_else(server, system_id):
    path = re.search(f'href="(/characters/{system_id}/.+?)"', server.http.get("/characters").text)[
        1
    ]
    forms = re.findall(r'data-command="(.+?)"', server.http.get(path).text)
    assert len(forms) > 1
    for form in forms:
        command = json.loads(form.replace("&#34;", '"'))
        command |= {"name": SCRIPT} if "name" in command else {}
        made = server.http.post(path, json=command).raise_for_status().text
        assert made.count('href="data:') == 3
        assert SCRIPT not in made
    assert server.http.post(path, json={"type": "configure"}).status_code == 404


# Printing


def pages_in(html):
    return re.findall(r'href="\?page=(\w+)"', html)


@pytest.mark.parametrize(("system_id", "pack"), [(s, p) for s in SYSTEMS for p in shipped_ids(s)])
def test_every_page_of_a_pack_prints_with_its_credit(server, system_id, pack):
    def printed(**params):
        reply = server.http.get(f"/print/{system_id}/{pack}", params=params, headers=HOST)
        return reply.raise_for_status().text

    assert server.http.get(f"/print/{system_id}/{pack}").status_code == 401
    for page in pages_in(printed()):
        empty = "sheets" in page and not shipped(system_id, pack).characters
        assert empty or say(system(system_id).credit, "en")[:40] in printed(page=page)


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_a_players_pages_do_not_change_with_the_gms_secrets(server, system_id):
    gm, aya, _ren = table(server, system_id)
    pages = pages_in(get(aya, "print").text)
    before = [get(aya, "print", page=page).text for page in pages]
    pack = room_of(gm).pack
    fight = next(offer for offer in gm.offers() if offer.get("key") in pack.fights)
    gm.do(**fight)
    foe = say(pack.foes[next(iter(pack.fights[fight["key"]].foes))].name, "en")
    assert foe in get(gm, "print", page="roster").text
    assert [get(aya, "print", page=page).text for page in pages] == before
    for page in ("roster", "world"):
        assert aya.request("GET", f"/r/{{room}}/print?page={page}").status_code == 404


def test_magic_items_are_only_on_the_gms_list(server):
    gm, aya, _ren = table(server)
    magic = next(say(w.name, "en") for w in room_of(gm).pack.weapons.values() if w.magic)
    assert [magic in get(seat, "print", page="equipment").text for seat in (gm, aya)] == [
        True,
        False,
    ]


def test_a_packs_npcs_are_on_its_roster_but_not_on_the_players_sheets(server):
    npc = say(next(iter(shipped("20d", "fantasy").npcs.values())).name, "en")
    pages = (f"/print/20d/fantasy?page={page}" for page in ("roster", "sheets"))
    assert [npc in server.http.get(page, headers=HOST).text for page in pages] == [True, False]


def test_a_scenarios_remedy_is_only_on_the_gms_list(server):
    gm, aya, _ren = table(server, "brave")
    room = room_of(gm)
    elixir = replace(room.pack.items["potion"], name="Elixir", starting=False)
    room.pack = replace(room.pack, items=room.pack.items | {"elixir": elixir})
    assert ["Elixir" in get(seat, "print", page="classes").text for seat in (gm, aya)] == [
        True,
        False,
    ]


def test_a_brave_hero_changes_rooms_in_mid_session_with_all_it_has(server):
    here, there = server.room("brave", "escape"), server.room("brave", "escape")
    here.do("take_ready", key="garo")
    here.do("set_items", who="garo", items={"potion": 7})
    here.do("set_numbers", who="garo", values={"max_hp": 40, "valor": 9})
    file = here.request("GET", "/r/{room}/export/character?who=garo").content
    assert b"[character.midway.abilities]\nvalor = 9" in file

    aya = there.join("Aya")
    broken = aya.request("POST", "/r/{room}/bring", content=file.replace(b"= 40", b"= 0"))
    assert "midway.max_hp" in broken.json()["reason"]
    aya.request("POST", "/r/{room}/bring", content=file).raise_for_status()
    assert aya.request("GET", "/r/{room}/export/character?who=pc").content == file
