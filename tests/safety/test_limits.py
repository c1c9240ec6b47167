"""Every limit refuses under a memory cap, and heavy work in one room holds up no other."""

import asyncio
import io
import struct
import threading
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import pytest
from websockets.exceptions import ConnectionClosed

from rokumen.media import MB, Media
from rokumen.table import log
from rokumen.table.perspective import Perspective
from tests.safety.probes import (
    as_json,
    lift_rate_limits,
    limit,
    open_socket,
    picture,
    room_of,
    seat_player,
)
from tests.support.server import HOST_KEY, ApiSeat, ServerProcess, wait_until

MEMORY = 800 * MB


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("data")) as server, limit(server, "DATA", MEMORY):
        yield server


@pytest.fixture
def gm(capped):
    seat = capped.room("2dr")
    yield seat
    wait_until(lambda: seat.post({"type": "say", "text": "Still here"}).is_success)


def reason(reply):
    assert 400 <= reply.status_code < 500, reply.text[:300]
    return reply.text


def say(seat, text):
    return seat.post({"type": "say", "text": text})


@pytest.mark.parametrize(
    ("most", "past", "named"),
    [
        ("あ" * 10_000, "あ" * 10_001, "10000"),
        ("200D6", "201D6", "200"),
        ("1D10000", "1D10001", "10,000"),
        ("x100 100D6", "x100 101D6", "10,000"),
        ("(" * 50 + "1D6" + ")" * 50, "(" * 51 + "1D6" + ")" * 51, "50"),
        (":HP+200D1 " * 50, ":HP+200D1 " * 51, "10,000"),
        ("{a}", "{a}{a}", "10000"),
        ("{self}", "{twice}", "10000"),
    ],
    ids=["line", "term", "sides", "dice", "nesting", "changes", "labels", "recursion"],
)
def test_chat(gm, most, past, named):
    aya = seat_player(gm, "Aya")
    palette = f"//a={'x' * 6000}\n//self={{self}}\n//twice={'{twice}' * 4}"
    aya.do("write_notes", who=aya.who, palette=palette)
    assert say(aya, most).is_success
    assert named in reason(say(aya, past))


def test_repeats(gm):
    """As in BCDice, the answer to too many is the line's result."""
    gm.do("say", text="x101 1D6")
    assert "100" in gm.log()[-1]["result"]
    assert "1D6" not in gm.log()[-1]["result"]


def test_exact_odds(capped):
    reply = capped.http.get("/odds", params={"text": "200D10000KH100*200D10000"})
    assert "a few seconds" in reason(reply)


def test_characters(gm):
    foe = gm.offers("bring_npcs")[0]
    for _twenty in range(10):
        gm.do(**foe | {"count": 20})
    for command in (foe, {"type": "add_piece", "piece": {"name": "Cart"}}):
        assert "200" in reason(gm.post(command))


def test_a_name(gm):
    aya = seat_player(gm, "Aya")
    sheet = {"name": "x" * 201, "abilities": {"STR": 1, "DEX": 1, "SEN": 1, "WIS": 1}}
    assert "200" in reason(aya.post({"type": "admit", "sheet": sheet}))


def blank_png(width, height):
    """See-through, which costs the most to scale. Made without ever holding its pixels."""

    def chunk(body):
        return struct.pack(f">I{len(body)}sI", len(body) - 4, body, zlib.crc32(body))

    squeezer = zlib.compressobj(1)
    rows = b"".join(map(squeezer.compress, repeat(bytes(1 + 4 * width), height))) + squeezer.flush()
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def upload(seat, use, content):
    return seat.request("POST", f"/r/{seat.room}/upload/{use}", content=content)


def test_pictures_and_music(gm):
    assert "10 MB" in reason(upload(gm, "backdrop", picture(0) + bytes(10 * MB)))
    assert "40 megapixels" in reason(upload(gm, "backdrop", blank_png(8000, 5001)))
    assert "30 MB" in reason(upload(gm, "music", b"ID3" + bytes(30 * MB)))
    with ThreadPoolExecutor(3) as threads:
        largest = threads.map(upload, repeat(gm), repeat("backdrop"), [blank_png(8000, 5000)] * 3)
        assert [reply.status_code for reply in largest] == [200] * 3


def test_a_rooms_media(gm):
    folder = gm.server.data / "media" / gm.room
    folder.mkdir(parents=True)
    with (folder / f"{'0' * 32}.wav").open("wb") as sparse:
        sparse.truncate(500 * MB)
    assert "500 MB" in reason(upload(gm, "backdrop", picture(0)))


def test_requests_without_end(gm):
    for path in ("/api/rooms/{room}/commands", "/r/{room}/dialog"):
        assert "256 KB" in reason(gm.request("POST", path, content=repeat(b" " * 1024, 300)))


def zipped(entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_:
        for name, megabytes in entries.items():
            with zip_.open(name, "w") as entry:
                entry.writelines(repeat(bytes(MB), megabytes))
    return file.getvalue()


def test_files_and_archives(gm, capped):
    host = ApiSeat(capped, gm.room, HOST_KEY)
    files = {
        "600 MB": zipped({"room.json": 601}),
        "5000": zipped(dict.fromkeys(map(str, range(5001)), 0)),
        "../": zipped({"room.json": 0, "pack.toml": 0, "../../outside.xml": 0}),
        "2 MB": b"#" * (2 * MB + 1),
    }
    for seat, path in [(host, "/rooms/import"), (host, "/packs/import"), (gm, "/r/{room}/bring")]:
        for named, content in files.items():
            assert named in reason(seat.request("POST", path, content=content)), path
    assert not list(capped.data.parent.rglob("outside*"))


def test_rates(server, monkeypatch):
    clock = type("Clock", (), {"monotonic": staticmethod(lambda: 0)})
    monkeypatch.setattr("rokumen.web.limits.time", clock)
    gm = server.room("brave")
    aya = gm.join("Aya")

    def accepted(request, most):
        return next(count for count in range(most + 1) if request().status_code == 429)

    assert accepted(lambda: say(aya, "Hello"), 100) == 100
    assert say(gm, "Others still can").is_success
    clock.monotonic = lambda: 1
    assert accepted(lambda: say(aya, "Hello"), 20) == 20
    assert accepted(lambda: aya.request("GET", "/r/{room}/tv"), 100) == 100
    with open_socket(aya) as socket, pytest.raises(ConnectionClosed, match="1013"):
        socket.recv(60)
    joining = {"invite": gm.invite, "name": "Again"}
    assert accepted(lambda: server.http.post(f"/api/rooms/{gm.room}/seats", json=joining), 64)
    long_roll = {"command": "1D6 " + "x" * 9000}
    assert accepted(lambda: server.http.post("/v2/game_system/DiceBot/roll", data=long_roll), 9)


# Stalls. The heavy work is held still, so that these need no stopwatch.


@pytest.mark.parametrize(
    ("owner", "work", "method", "path"),
    [
        (log, "search", "GET", "/r/{room}/search?text=x"),
        (log, "lines", "GET", "/r/{room}/export/log"),
        (zipfile.ZipFile, "writestr", "GET", "/r/{room}/export/room"),
        (Media, "add_image", "POST", "/r/{room}/upload/backdrop"),
    ],
)
def test_another_room_plays_during_heavy_work(server, monkeypatch, owner, work, method, path):
    lift_rate_limits(server)
    busy, other = server.room("brave"), seat_player(server.room("brave"), "Aya")
    say(busy, "Something to read")
    begun, let_go, real = threading.Event(), threading.Event(), getattr(owner, work)

    def held(*arguments):
        if other.room not in arguments:
            begun.set()
            let_go.wait(120)
        return real(*arguments)

    monkeypatch.setattr(owner, work, held)
    body = picture(0) if method == "POST" else None
    with ThreadPoolExecutor(12) as threads:
        heavy = [threads.submit(busy.request, method, path, content=body) for _n in range(12)]
        try:
            assert begun.wait(60)
            for _round in range(3):
                other.do("say", text=":HP-1")
                other.do("undo")
                assert other.log()
                assert other.request("GET", "/r/{room}").is_success
                assert server.http.get("/v2/game_system/DiceBot/roll?command=2D6").is_success
            assert not any(request.done() for request in heavy)
        finally:
            let_go.set()
    assert [request.result().status_code for request in heavy] == [200] * 12


def test_listing_a_crowds_offers_lets_others_in_between(server, monkeypatch):
    gm, turns = server.room("brave"), []
    sheet = as_json(next(iter(room_of(gm).pack.characters.values())))
    for _character in range(10):
        gm.do("admit", sheet=sheet)
    real = Perspective.offers

    def offers(table, who):
        turns.append("offers")
        asyncio.get_running_loop().call_soon(turns.append, "others")
        return real(table, who)

    monkeypatch.setattr(Perspective, "offers", offers)
    gm.look()
    assert turns == ["offers", "others"] * 11
