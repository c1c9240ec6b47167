"""Whatever befalls the server or its clients ends in the right state or a clear message."""

import json
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks.crash import crash
from rokumen.systems import system
from tests.safety.probes import (
    Screen,
    lift_rate_limits,
    limit,
    open_socket,
    picture,
    room_of,
    seat_player,
)
from tests.support.server import HOST_KEY, Server, ServerProcess, wait_until

AS_HOST = {"authorization": f"Bearer {HOST_KEY}"}


def test_killed_under_load(tmp_path):
    figures = crash(tmp_path, kills=3)
    assert figures["rules commands"] > 9
    assert figures["chat lines"] > 9


def test_a_full_disk_refuses_and_play_goes_on_once_there_is_room(tmp_path):
    with ServerProcess(tmp_path) as server:
        gm = server.room("brave")
        aya = seat_player(gm, "Aya")
        before, hurt = gm.look(), {"type": "set_resources", "who": aya.who, "values": {"hp": 3}}
        with limit(server, "FSIZE", 1):
            for reply in (
                aya.post(hurt, "hurt"),
                aya.post({"type": "say", "text": "Lost"}),
                aya.request(
                    "POST", f"/r/{gm.room}/upload/portrait?who={aya.who}", content=picture(0)
                ),
                gm.request("GET", "/r/{room}/export/room"),
                server.http.post(
                    "/api/rooms", json={"system": "2dr", "name": "x"}, headers=AS_HOST
                ),
            ):
                assert (reply.status_code, reply.json()["code"]) == (507, "storage")
                assert str(tmp_path) not in reply.text
            assert gm.look() == before
        assert not list(tmp_path.glob("media/*/*"))
        assert aya.post(hurt, "hurt").is_success
        server.stop()
        server.start()
        assert gm.look()["numbers"][aya.who]["hp"] == 3
        assert "Lost" not in gm.texts()


def refusal_to_serve(data, port=0):
    command = [sys.executable, "-m", "rokumen", "serve", "--no-browser"]
    options = ["--data", str(data), "--port", str(port)]
    ended = subprocess.run(command + options, capture_output=True, encoding="utf-8", timeout=120)
    assert ended.returncode
    assert "Traceback" not in ended.stderr
    return ended.stderr


def test_a_second_server_leaves_the_first_alone(server, tmp_path):
    gm = server.room("brave")
    assert str(server.data.resolve()) in refusal_to_serve(server.data)
    assert str(server.port) in refusal_to_serve(tmp_path / "other", server.port)
    gm.do("say", text="Still here")


@pytest.mark.parametrize("name", ["rokumen.sqlite3", "host-key"])
def test_a_damaged_file_is_named_and_left_alone(tmp_path, name, monkeypatch):
    monkeypatch.delenv("ROKUMEN_HOST_KEY", raising=False)
    (tmp_path / name).write_bytes(b"\xff" * 5000)
    assert name in refusal_to_serve(tmp_path)
    assert (tmp_path / name).read_bytes() == b"\xff" * 5000


def damage(server, statement, room):
    server.stop()
    with closing(sqlite3.connect(server.data / "rokumen.sqlite3")) as db, db:
        assert db.execute(statement, (room,)).rowcount
    server.start()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE rooms SET setup = x'ff00' WHERE id = ?",
        "UPDATE rooms SET system = 'unheard-of' WHERE id = ?",
        "UPDATE packs SET body = substr(body, 1, 99) WHERE room = ?",
        "DELETE FROM packs WHERE room = ?",
        "UPDATE revisions SET body = x'00' WHERE room = ?",
        "DELETE FROM revisions WHERE room = ?",
    ],
)
def test_one_damaged_room_spoils_no_other_and_can_be_deleted(server, statement):
    bad, good = server.room("brave"), server.room("brave")
    damage(server, statement, bad.room)
    refused = bad.request("GET", "/api/rooms/{room}").json()
    assert refused["code"] == "storage"
    assert "damaged" in refused["reason"]
    seat_player(good, "Aya")
    lobby = server.http.get("/", headers=AS_HOST).text
    assert f"/r/{good.room}/enter" in lobby
    assert f"/r/{bad.room}/delete" in lobby
    assert server.http.post(f"/r/{bad.room}/delete", headers=AS_HOST).status_code == 303
    assert bad.room not in server.http.get("/", headers=AS_HOST).text


def test_a_damaged_line_or_old_revision_does_not_stop_play(server):
    gm = server.room("brave")
    aya = seat_player(gm, "Aya")
    damage(server, "UPDATE entries SET body = '{' WHERE room = ? AND number = 1", gm.room)
    damage(server, "UPDATE revisions SET body = x'00' WHERE room = ? AND number = 0", gm.room)
    assert "This line of the log is damaged." in aya.request("GET", "/r/{room}").text
    assert gm.post({"type": "undo"}).json()["code"] == "storage"
    aya.do("set_resources", who=aya.who, values={"hp": 3})


def test_a_state_that_could_not_be_opened_again_is_never_saved(tmp_path, monkeypatch):
    def slip(game, who, key, value):
        game.update(replay=("not a face",))

    with Server(tmp_path) as server:
        aya = seat_player(server.room("brave"), "Aya")
        monkeypatch.setattr(system("brave"), "set_number", slip)
        assert aya.post({"type": "say", "text": ":HP-1"}).json()["code"] == "fault"
        server.stop()
        server.start()
        assert aya.look()["step"] == 1


# Clients


def raw_command(seat, command, key, cut=0):
    """Send a request by hand, less its last ``cut`` bytes, and read nothing."""
    body = json.dumps(command)
    request = (
        f"POST /api/rooms/{seat.room}/commands HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {seat.token}\r\nIdempotency-Key: {key}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    )
    connection = socket.create_connection(("127.0.0.1", seat.server.port))
    connection.sendall(request[: len(request) - cut].encode())
    return connection


def test_a_client_that_hangs_up_and_retries_acts_once(server):
    gm = server.room("brave")
    for number in range(12):
        command = {"type": "say", "text": f"line {number}"}
        raw_command(gm, command, f"key-{number}", cut=number % 3).close()
        assert gm.post(command, f"key-{number}").is_success
    assert gm.texts() == [f"line {number}" for number in range(12)]


def test_retries_at_once_and_over_the_socket_act_once(server):
    aya = seat_player(server.room("brave"), "Aya")
    hurt, before = {"type": "say", "text": ":HP-1"}, aya.look()["numbers"][aya.who]["hp"]
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(lambda _n: aya.post(hurt, "key-0").is_success, range(8)))
    with open_socket(aya) as live:
        assert Screen(live).catch_up(request={"command": hurt})["reply"] == {"key": "key-0"}
    assert aya.look()["numbers"][aya.who]["hp"] == before - 1


def test_a_stalled_client_holds_up_nobody_and_is_dropped(server, monkeypatch):
    lift_rate_limits(server)
    monkeypatch.setattr("rokumen.web.live.STALL_SECONDS", 1)
    gm = server.room("brave")
    aya, room = gm.join("Aya"), room_of(gm)
    deaf = socket.socket()
    deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    deaf.connect(("127.0.0.1", server.port))
    with (
        raw_command(aya, {"type": "say", "text": "Never finished"}, "key", cut=5),
        open_socket(aya, sock=deaf, max_queue=1, close_timeout=0),
    ):
        wait_until(lambda: room.watchers)
        wait_until(lambda: gm.do("say", text="<" * 10_000) and not room.watchers)
    with open_socket(aya) as live:
        assert "&lt;" in Screen(live).catch_up()["lines"]


def test_two_people_answering_one_prompt_make_one_move(server):
    gm = server.room("brave")
    aya = seat_player(gm, "Aya")
    gm.do(**gm.offers("call_staged")[0] | {"rounds": 5, "target": 99})
    step, answer = aya.look()["step"], aya.offers("strive")[0]
    with ThreadPoolExecutor(2) as threads:
        replies = list(threads.map(lambda seat: seat.post(answer, step=step), (gm, aya)))
    assert sorted(reply.json().get("code", "") for reply in replies) == ["", "stale"]
    assert aya.look()["step"] == step + 1
    assert answer in aya.offers(), "The late answer would have passed for the next round's."
