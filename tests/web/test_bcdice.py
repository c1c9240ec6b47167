"""The BCDice-API server, used as its real clients use it."""

import re

import pytest

from rokumen.notation import COMMON_HELP
from rokumen.rolling import DICE_SYSTEMS, dice_system
from rokumen.web.limits import RateLimit
from tests.support.server import Server

ROLL = "/v2/game_system/DiceBot/roll"
TABLE = "天気表\n1D1\n1:晴れ"


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        server.http.headers["origin"] = "https://chat.example"
        yield server.http


def sent_as(way, name, value):
    if way == "multipart":
        return {"files": {name: (None, value)}}
    return {"data" if way == "urlencoded" else "params": {name: value}}


def test_about_the_server(http):
    assert set(http.get("/v2/version").json()) == {"api", "bcdice"}
    assert set(http.get("/v2/admin").json()) == {"name", "url", "email"}
    systems = http.get("/v2/game_system").json()["game_system"]
    assert {system["id"] for system in systems} == {"DiceBot", "20d", "2dr", "brave"}
    assert systems == sorted(systems, key=lambda system: system["sort_key"])


@pytest.mark.parametrize(
    ("method", "way"),
    [("GET", "query"), ("POST", "query"), ("POST", "urlencoded"), ("POST", "multipart")],
)
def test_rolling(http, method, way):
    reply = http.request(method, ROLL, **sent_as(way, "command", "S2d1+1>=3 攻撃"))
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, "*")
    assert reply.json() == {
        "ok": True,
        "text": "(2D1+1>=3) ＞ 2[1,1]+1 ＞ 3 ＞ 成功",
        "secret": True,
        "success": True,
        "failure": False,
        "critical": False,
        "fumble": False,
        "rands": [{"kind": "normal", "sides": 1, "value": 1}] * 2,
    }


@pytest.mark.parametrize("way", ["query", "urlencoded", "multipart"])
def test_an_original_table(http, way):
    reply = http.post("/v2/original_table", **sent_as(way, "table", TABLE))
    rands = [{"kind": "normal", "sides": 1, "value": 1}]
    assert reply.status_code == 200
    assert reply.json() == {"ok": True, "text": "天気表(1) ＞ 晴れ", "rands": rands}


@pytest.mark.parametrize(
    ("path", "status", "reason"),
    [
        ("/v2/game_system/Cthulhu", 400, "unsupported game system"),
        ("/v2/game_system/Cthulhu/roll?command=2D6", 400, "unsupported game system"),
        (ROLL, 400, "unsupported command"),
        (f"{ROLL}?command=", 400, "unsupported command"),
        (f"{ROLL}?command=300", 400, "unsupported command"),
        (f"{ROLL}?command=%FF%00", 400, "unsupported command"),
        ("/v2/nothing/here", 404, "not found"),
        ("/v2/game_system/DiceBot/nothing", 404, "not found"),
    ],
)
def test_errors(http, path, status, reason):
    reply = http.get(path, headers={"accept": "text/html"})
    assert (reply.status_code, reply.json()) == (status, {"ok": False, "reason": reason})
    assert reply.headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        (ROLL, {"command": "201D6"}, "200個まで"),
        (ROLL, {"command": "1D6" + "+1" * 6000}, "10,000文字"),
        ("/v2/original_table", {"table": "表\n1D2\n1:a"}, "2の行"),
        ("/v2/original_table", {}, "1行目"),
    ],
)
def test_a_refusal_is_a_400_that_says_why(http, path, body, cause):
    reply = http.post(path, data=body)
    assert (reply.status_code, reply.json()["ok"]) == (400, False)
    assert cause in reply.json()["message"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/json", b'{"command": "2D6"}'),
        ("multipart/form-data", b"no boundary"),
        ("multipart/form-data; boundary=x", b"--x\r\nbroken"),
        ("application/x-www-form-urlencoded", b"command=\xff\xfe"),
    ],
)
def test_a_body_that_cannot_be_read_is_a_400(http, kind, body):
    reply = http.post(ROLL, content=body, headers={"content-type": kind})
    assert (reply.status_code, reply.json()["ok"]) == (400, False)


@pytest.mark.parametrize("system", DICE_SYSTEMS)
def test_every_example_in_the_help_matches_the_pattern_and_runs(http, system):
    about = http.get(f"/v2/game_system/{system}").json()
    pattern = about["command_pattern"]
    assert not re.search(r"\(\?[^:=!]|\\[AZ1-9]", pattern), "not for Java and JavaScript"
    assert re.match(pattern, "２ｄ６")
    assert not re.match(pattern, "こんにちは")
    assert not re.search(r"<[a-zA-Z/!?]|&\w", about["help_message"]), "ytchat shows help as HTML"
    for entry in (*dice_system(system).commands, *COMMON_HELP):
        for example in entry.examples:
            assert example in about["help_message"]
            assert example.split()[0].isascii()
            assert re.match(pattern, example.lower(), re.IGNORECASE), example
            reply = http.get(f"/v2/game_system/{system}/roll", params={"command": example})
            assert reply.status_code == 200, example


def test_one_client_is_held_to_a_rate(server, monkeypatch):
    monkeypatch.setattr("rokumen.web.bcdice.RateLimit", lambda **_rates: RateLimit(3, 0))
    assert [server.http.get(f"{ROLL}?command=1D6").status_code for _ in range(4)] == [200] * 3 + [
        429
    ]
    behind_a_proxy = server.http.get("/v2/version", headers={"x-forwarded-for": "192.0.2.7"})
    assert behind_a_proxy.status_code == 200
