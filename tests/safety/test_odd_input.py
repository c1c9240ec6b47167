"""Whatever a client sends is done or refused: no traceback, no 500, no room left broken."""

import json
import os
from contextlib import suppress
from random import Random

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from rokumen.kernel.refusal import Refusal
from rokumen.systems import SYSTEMS
from rokumen.table.commands import TABLE_COMMANDS
from tests.safety.probes import (
    PANELS,
    Screen,
    as_json,
    blank,
    lift_rate_limits,
    open_socket,
    pick,
    picture,
    room_of,
    routes,
    seat_player,
)
from tests.support.server import HOST_KEY

EFFORT = int(os.environ.get("ROKUMEN_SEEDS", "1"))
SETTINGS = settings(
    max_examples=25 * EFFORT,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
NUMBERS = [-1, 0, 1, 7, 1000, 2**31, 2**63, -(2**63) - 1, 10**400]
TEXTS = ["", " ", "nobody", "gm", "\x00", "a:b:c", ":", "#9", "{x}", "１", "²", "x" * 3000]
DEEP = b"[" * 100_000 + b"]" * 100_000
ODD_BODIES = [
    *(b"", b"null", b"[]", b"{", b"\xff\xfe", b"1e999", b'{"type": {}}', b'{"type": ["say"]}'),
    DEEP,
    b'{"type": ' + DEEP + b"}",
    *(b'{"type": "admit", "sheet": {"name": %b%b}}' % (b"[" * n, b"]" * n) for n in (300, 900)),
    b'{"type": "say", "text": "\\ud800"}',
    b'{"type": "say", "text": "\xed\xa0\x80"}',
    b'{"type": "reveal_roll", "seq": ' + b"9" * 5000 + b"}",
    b'{"type": "reveal_roll", "seq": NaN}',
    b"name=%ff%00&secret=%ed%a0%80&seat=%00&system=%00&pack=..%2f..&command=%ff",
]


@pytest.fixture
def gm(server):
    lift_rate_limits(server)
    return server.room("brave")


def odd(value, names, random):
    """Another value of the same type, since a wrong type never gets as far as the rules."""
    match value:
        case bool():
            return not value
        case int():
            return random.choice(NUMBERS)
        case list():
            items = [odd(random.choice(value or ["", 0]), names, random) for _n in range(2)]
            return random.choice([[], value * 2, items, items[:1]])
        case dict():
            key = random.choice([*value, *value, "", "nobody"])
            return random.choice([{}, value | {key: odd(value.get(key, 0), names, random)}])
    return random.choice(random.choice([TEXTS, names, names]))


def bent(command, names, random):
    keys = [key for key in command if key != "type"]
    chosen = random.sample(keys, min(len(keys), random.choice([1, 1, 2])))
    return command | {key: odd(command[key], names, random) for key in chosen}


def words_in(commands):
    return sorted({v for c in commands for k, v in c.items() if type(v) is str and k != "type"})


def every_panel_draws(seat):
    with open_socket(seat) as socket:
        screen = Screen(socket)
        for who in [*(token["id"] for token in seat.look()["roster"]), *seat.look()["pieces"]]:
            screen.catch_up(watching={"panel": "sheet", "focus": who, "speaker": who})
        for panel in PANELS:
            screen.catch_up(watching={"panel": panel, "palette": True})


@pytest.mark.parametrize("seed", range(EFFORT))
@pytest.mark.parametrize("system_id", SYSTEMS)
def test_rules_commands_with_odd_values(server, system_id, seed):
    """Most are tried on a copy of the game, which is quick. Any that is taken goes to the room."""
    lift_rate_limits(server)
    gm, random, met = server.room(system_id), Random(seed), []
    aya, room = seat_player(gm, "Aya"), room_of(gm)
    for _step in range(40):
        offers = list(room.game().offers())
        met += [as_json(offer.command) for offer in random.sample(offers, 10)]
        names, taken = words_in(met), []
        for command in [*met[-10:] * 6, *random.choices(met, k=60)]:
            game, command = room.game(), bent(command, names, random)
            try:
                with suppress(Refusal):
                    game.play(game.parse(command), waive=True)
                    taken.append(command)
            except Exception as error:
                error.add_note(str(command)[:300])
                raise
        for seat in (gm, aya):
            command = bent(random.choice(met[-10:]), names, random)
            assert seat.request("POST", "/r/{room}/dialog", json=command).status_code < 500, command
        for command in random.sample(taken, min(1, len(taken))):
            assert gm.post(command, waive=True).status_code < 500, command
        gm.do(**as_json(pick([o for o in room.game().offers() if not o.refusal], random)))
    every_panel_draws(gm)
    every_panel_draws(aya)


def test_table_commands_with_odd_values(gm):
    aya, random = seat_player(gm, "Aya"), Random(0)
    pack = room_of(gm).pack
    names = [aya.who, aya.id, "@piece", *pack.scenes, *pack.handouts, *pack.tables]
    commands = [blank(kind, aya.who, optional=True) for kind in TABLE_COMMANDS.values()]
    commands = [command for command in commands if "seat" not in command["type"]]
    for command in commands * 6 * EFFORT:
        seat, command = random.choice([gm, gm, aya]), bent(command, names, random)
        assert seat.post(command).status_code < 500, command
        assert seat.request("POST", "/r/{room}/dialog", json=command).status_code < 500, command
    for number in NUMBERS:
        counters = [{"label": "HP", "value": number, "maximum": -number}]
        made = aya.post({"type": "add_piece", "piece": {"name": "Cart", "counters": counters}})
        for text in (f":HP+{number}", f":HP={number}", f":HP-{number}D6", "{HP}D{HP}"):
            said = {"type": "say", "text": text, "who": made.json().get("who", aya.who)}
            assert aya.post(said).status_code < 500, said
    every_panel_draws(gm)


def test_odd_sheets(server):
    lift_rate_limits(server)
    for system_id in SYSTEMS:
        gm, random = server.room(system_id), Random(0)
        sheet = as_json(next(iter(room_of(gm).pack.characters.values())))
        for _try in range(40 * EFFORT):
            command = {"type": "admit", "sheet": bent(sheet, words_in([sheet]), random)}
            assert gm.post(command).status_code < 500, command
        assert gm.request("GET", "/r/{room}").is_success


@pytest.mark.parametrize("kind", ["application/json", "application/x-www-form-urlencoded"])
def test_odd_bodies_on_every_route(server, gm, kind):
    places = {"room": gm.room, "invite": gm.invite, "use": "backdrop", "system_id": "DiceBot"}
    for method, path in routes():
        if method != "POST" or path.endswith("delete"):
            continue
        address = path.format_map(
            dict.fromkeys(["system", "pack", "part", "run", "rest"], "x") | places
        )
        token = gm.token if "{room}" in path else HOST_KEY
        headers = {"authorization": f"Bearer {token}", "content-type": kind}
        for body in ODD_BODIES:
            reply = server.http.post(address, content=body, headers=headers)
            assert reply.status_code < 500, (path, body[:60])


def test_odd_addresses(server, gm):
    for odd_part in ("%00", "%ff", "..%2f..%2fhost-key", "%2e%2e", "x" * 5000, "%0d%0aSet-Cookie"):
        for method, path in routes():
            if method in {"GET", "DELETE"} and "{" in path:
                parts = path.replace("{room}", gm.room, method == "GET").split("/")
                address = "/".join(odd_part if "{" in part else part for part in parts)
                token = gm.token if gm.room in address else HOST_KEY
                headers = {"authorization": f"Bearer {token}"}
                reply = server.http.request(method, address, headers=headers)
                assert reply.status_code < 500, (method, address[:80])
    assert (server.data / "rokumen.sqlite3").exists()


def test_odd_socket_messages(gm):
    requests = [b'{"key": "k", "request": {"command": %b}}' % body for body in ODD_BODIES]
    say = {"command": {"type": "say", "text": "1D6"}}
    more = [
        {"request": say | {"faces": [10**400]}},
        {"request": say | {"step": -(10**400)}},
        {"watching": {"panel": "sheet", "focus": "\x00", "speaker": "x" * 9999, "palette": True}},
    ]
    with open_socket(gm) as socket:
        for message in [*ODD_BODIES, *requests, *(json.dumps(m).encode() for m in more)]:
            for form in (message, message.decode(errors="replace")):
                socket.send(form)
                while "replies" not in json.loads(socket.recv(60)):
                    pass
        assert "refused" not in Screen(socket).catch_up(request=say)["reply"]
        socket.send("x" * 300_000)
        with pytest.raises(ConnectionClosed, match="1009"):
            socket.recv(60)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_damaged_pictures(gm, kind):
    whole, random, media = picture("red", (40, 30), kind), Random(0), room_of(gm).media
    for _try in range(150 * EFFORT):
        damaged = bytearray(whole[: random.choice([len(whole), random.randrange(len(whole))])])
        for _byte in range(random.randint(1, 3) if damaged else 0):
            damaged[random.randrange(min(len(damaged), 120))] = random.randrange(256)
        with suppress(Refusal):
            assert media.path(media.add_image(bytes(damaged)))


def test_the_json_api_against_its_own_description(server, gm):
    schema = schemathesis.openapi.from_dict(server.http.get("/api/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    modes = schemathesis.GenerationMode
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):

        @SETTINGS
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
        def answered_as_described(case):
            ours = "room" in (case.path_parameters or {})
            case.path_parameters = {"room": gm.room} if ours else {}
            headers = {"Authorization": f"Bearer {gm.token if ours else HOST_KEY}"}
            checks = schemathesis.checks
            case.call_and_validate(
                base_url=server.url,
                headers=headers,
                proxies={"http": None},
                checks=[checks.not_a_server_error, checks.response_schema_conformance],
            )

        answered_as_described()


def test_the_dice_api(server):
    """It has no description of its own to generate from."""
    pieces = ["2", "D", "6", "B", "CH", "x9 ", "S", "(", ")", ">=", "/0", "[", "\n", ":", "choice"]
    texts = st.text() | st.lists(st.sampled_from(pieces)).map("".join)

    @settings(SETTINGS, max_examples=100 * EFFORT)
    @given(st.sampled_from(["DiceBot", *SYSTEMS]), texts)
    def answered(system_id, text):
        roll, table = f"/v2/game_system/{system_id}/roll", {"table": f"Name\n1D2\n1:{text}\n{text}"}
        for reply in (
            server.http.get(roll, params={"command": text}),
            server.http.post(roll, files={"command": (None, text)}),
            server.http.post("/v2/original_table", data=table),
        ):
            assert reply.status_code < 500
            assert reply.json()["ok"] == reply.is_success

    answered()
