"""Every route and every command, against every kind of visitor."""

import logging
import re
from random import Random

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rokumen.kernel.commands import Act, Place
from rokumen.systems import SYSTEMS, system
from rokumen.table.commands import TABLE_COMMANDS
from rokumen.table.records import digest
from tests.safety.probes import (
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
from tests.support.server import HOST_KEY, ApiSeat, Server

SEATS = {"spectator", "player", "another player", "gm"}
STRANGERS = {"nobody", "a guess", "another room's gm", "removed", "replaced", "unapproved"}
HOST = {"host"}
ANYONE = SEATS | STRANGERS | HOST

ACCESS = {
    r"GET /(host|credits|odds.*|help/dice|icons/.*|api/.*\.(json|html)|api|api/\{path\})?": ANYONE,
    r"(GET|POST) /(v2|characters).*": ANYONE,
    r"GET /r/\{room\}/enter": ANYONE,
    # These go by what is in the address or the body, which the requests below get wrong.
    r"(GET|POST) /r/\{room\}/join/.*|POST /api/rooms/\{room\}/seats|POST /host": set(),
    r"POST /r/\{room\}/enter": HOST,
    r"POST (/api)?/rooms(/import)?|\w+ /(packs|simulate|print).*": HOST,
    r"\w+ /r/\{room\}/(pack|simulate).*": {"gm"} | HOST,
    r"POST /r/\{room\}/delete|DELETE /api/rooms/\{room\}": {"gm"} | HOST,
    r"GET /r/\{room\}/export/room": {"gm"} | HOST,
    r"POST /r/\{room\}/upload/.*": {"gm"},
    r"GET /r/\{room\}/export(/character)?": {"player", "gm"},
    r"(GET|POST) /r/\{room\}/bring": SEATS - {"spectator"},
    r"GET /r/\{room\}/(export/log|print)": SEATS,
    r"GET /r/\{room\}(/tv|/lines|/search|/media/.*)?|POST /r/\{room\}/dialog": SEATS,
    r"GET /api/rooms/\{room\}(/log)?|POST /api/rooms/\{room\}/commands": SEATS,
    r"SOCKET /r/\{room\}/live": SEATS,
}
"""Who gets past the door of each route. The first match counts."""

PLACES = {"system": "brave", "system_id": "DiceBot", "pack": "escape", "use": "backdrop"}
QUERY = {"before": 1, "text": "a", "key": "x", "to": 0}
BODY = {"system": "brave", "pack": "escape", "name": "A name", "invite": "wrong"}


def admitted(method, path):
    for pattern, roles in ACCESS.items():
        if re.fullmatch(pattern, f"{method} {path}"):
            return roles
    raise AssertionError(f"Say in ACCESS who may {method} {path}")


class Party:
    """A room, and a token for each kind of visitor."""

    def __init__(self, server, system_id="brave"):
        self.server, self.gm = server, server.room(system_id)
        self.player, self.other = seat_player(self.gm, "Aya"), seat_player(self.gm, "Ren")
        self.spectator = self.gm.join("Mio", spectator=True)
        removed, replaced = self.gm.join("Removed"), self.gm.join("Replaced")
        self.gm.do("remove_seat", seat=removed.look()["seat"])
        self.gm.do("reissue_seat", seat=replaced.look()["seat"])
        claim = server.http.post(
            f"/r/{self.gm.room}/join/{self.gm.invite}", data={"seat": self.player.id}
        )
        self.tokens = {
            "nobody": "",
            "a guess": digest(self.gm.token),  # All that the database holds.
            "another room's gm": server.room(system_id).token,
            "removed": removed.token,
            "replaced": replaced.token,
            "unapproved": claim.cookies["seat"],
            "spectator": self.spectator.token,
            "player": self.player.token,
            "another player": self.other.token,
            "gm": self.gm.token,
            "host": HOST_KEY,
        }

    def seat(self, role):
        return ApiSeat(self.server, self.gm.room, self.tokens[role])

    def knock(self, method, path, headers):
        """A request that is well formed, so that only who sends it can be wrong."""
        places = PLACES | {"room": self.gm.room}
        address = re.sub(r"\{(\w+)\}", lambda name: places.get(name[1], "x"), path)
        body = {}
        if path.endswith(("/commands", "/dialog")):
            body = {"json": {"type": "set_profile", "name": "Someone", "colour": 1}}
        elif method == "POST":
            body = {"json" if path.startswith("/api/") else "data": BODY}
        self.server.http.cookies.clear()
        query = QUERY | {"who": self.player.who}
        return self.server.http.request(method, address, params=query, headers=headers, **body)

    def bearer(self, role):
        return {"authorization": f"Bearer {self.tokens[role]}".strip()}

    def cookies(self, role):
        token = self.tokens[role]
        return {"cookie": f"seat={token}; host-{digest(HOST_KEY)[:4]}={token}"}

    def saved(self):
        room = room_of(self.gm)
        return room.setup, room.head, room.pack, room.closed, len(self.gm.log())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        lift_rate_limits(running)
        yield running


@pytest.fixture
def party(server):
    return Party(server)


def http_routes():
    return [(method, path) for method, path in routes() if method != "SOCKET"]


# Routes


def test_every_route_has_a_rule():
    for method, path in routes():
        admitted(method, path)


def test_every_route_turns_away_those_it_should(party):
    before = party.saved()
    for method, path in http_routes():
        for role in sorted(ANYONE - admitted(method, path)):
            for credentials in (party.bearer(role), party.cookies(role)):
                reply = party.knock(method, path, credentials)
                if (role, path) == ("unapproved", "/r/{room}"):
                    assert room_of(party.gm).setup.claims[0].code in reply.text
                else:
                    assert reply.status_code in {401, 403}, (role, method, path, reply.text)
    assert party.saved() == before


def test_every_route_lets_in_those_it_should(server):
    party = Party(server)
    for method, path in http_routes():
        roles = admitted(method, path)
        for role in ["nobody"] if roles == ANYONE else sorted(roles):
            reply = party.knock(method, path, party.bearer(role))
            assert reply.status_code not in {401, 403, 500}, (role, method, path, reply.text)
            if room_gone := party.gm.room not in server.site.rooms._open:
                party = Party(server)
            assert room_gone == (
                path in {"/r/{room}/delete", "/api/rooms/{room}"} and method != "GET"
            )


def test_the_lobby_lists_rooms_to_the_host_alone(party):
    for role in ANYONE:
        listed = party.gm.room in party.knock("GET", "/", party.cookies(role)).text
        assert listed == (role == "host")


@pytest.mark.parametrize("query", ["", "?tv=1"])
def test_the_socket_is_for_seats(party, query):
    for role in ANYONE:
        with open_socket(party.seat(role), query, additional_headers=party.cookies(role)) as socket:
            if role in SEATS:
                assert Screen(socket).catch_up()["regions"]
                continue
            with pytest.raises(ConnectionClosed, match="4401"):
                socket.recv(60)


@pytest.mark.parametrize("revoke", ["remove_seat", "reissue_seat"])
def test_an_open_socket_goes_dead_with_its_token(party, revoke):
    with open_socket(party.player) as socket:
        Screen(socket).catch_up()
        party.gm.do(revoke, seat=party.player.id)
        party.gm.do("say", text="Now that Aya has gone")
        with pytest.raises(ConnectionClosed, match="4401"):
            socket.recv(60)


def test_a_portrait_is_its_players_to_change(party):
    for role in ANYONE:
        reply = party.server.http.post(
            f"/r/{party.gm.room}/upload/portrait?who={party.player.who}",
            content=picture("red"),
            headers=party.bearer(role),
        )
        assert reply.is_success == (role in {"player", "gm"}), role


# Browsers


@pytest.mark.parametrize("origin", ["https://elsewhere.test", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_use_a_browsers_cookies(party, origin):
    before = party.saved()
    for role in ("gm", "host"):
        headers = party.cookies(role) | {"origin": origin}
        for method, path in http_routes():
            if method not in {"GET", "HEAD"} and not path.startswith("/v2"):
                assert party.knock(method, path, headers).status_code in {401, 403}, (method, path)
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(party.gm, additional_headers=party.cookies("gm"), origin=origin).close()
    assert party.saved() == before


def test_looking_changes_nothing_and_no_other_site_may_read_it(party):
    before = party.saved()
    for role in ("gm", "host"):
        headers = party.cookies(role) | {"origin": "https://elsewhere.test"}
        for path in (path for method, path in routes() if method == "GET"):
            reply = party.knock("GET", path, headers)
            assert ("access-control-allow-origin" in reply.headers) == path.startswith("/v2")
    assert party.saved() == before


def test_a_strange_host_name_gets_nothing(party):
    for method, path in http_routes():
        reply = party.knock(method, path, party.bearer("host") | {"host": "rebound.test"})
        assert (reply.status_code, reply.text[:12]) == (403, "Unknown Host"), path


def test_every_reply_carries_the_security_headers(party):
    for method, path in [*http_routes(), ("GET", "/nowhere"), ("PUT", "/")]:
        headers = party.knock(method, path, party.cookies("player")).headers
        policy = headers["content-security-policy"]
        assert policy.startswith("default-src 'self';")
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert headers["x-content-type-options"] == "nosniff"
        assert headers["referrer-policy"] == "same-origin"
        assert "{room}" not in path or re.search("no-store|private", headers["cache-control"])


def test_cookies_are_kept_from_scripts_other_sites_and_other_rooms(party):
    room, http = party.gm.room, party.server.http
    for path, secret, scope in [("/host", HOST_KEY, "/"), (f"/r/{room}/enter", party.gm.token, "")]:
        reply = http.post(path, data={"secret": secret})
        attributes = reply.headers["set-cookie"].lower().split("; ")
        assert {"httponly", "samesite=lax", f"path={scope or f'/r/{room}'}"} <= set(attributes)
        assert secret not in reply.headers["location"]


def test_nobody_is_sent_a_key_that_is_not_theirs(party):
    for role in sorted(ANYONE - {"host"}):
        others = {token for owner, token in party.tokens.items() if token and owner != role}
        others |= {digest(token) for token in party.tokens.values()} - {party.tokens[role]}
        others |= set() if role == "gm" else {party.gm.invite}
        paths = [path for method, path in routes() if method == "GET" and "{room}" in path]
        sent = [party.knock("GET", path, party.bearer(role)).text for path in paths]
        if role in SEATS:
            with open_socket(party.seat(role)) as socket:
                sent.append(str(Screen(socket).catch_up(watching={"panel": "room"})))
            assert (party.gm.invite in sent[-1]) == (role == "gm")
        assert not [secret for secret in others for text in sent if secret in text], role


def test_a_bug_logs_no_invite_or_token(party, caplog, monkeypatch):
    monkeypatch.setattr("rokumen.web.entrance.page", None)
    with caplog.at_level(logging.INFO):
        address = f"/r/{party.gm.room}/join/{party.gm.invite}"
        reply = party.server.http.get(address, headers=party.bearer("removed"))
    assert (reply.status_code, reply.json()["code"]) == (500, "fault")
    assert "Traceback" not in reply.text
    ours = "".join(caplog.handler.format(r) for r in caplog.records if r.name != "httpx")
    assert "Traceback" in ours
    assert party.gm.invite not in ours
    assert party.tokens["removed"] not in ours


# Commands

OWNER, PLAYERS, GM_ALONE = {"player", "gm"}, SEATS - {"spectator"}, {"gm"}
DENIALS = {"gm_only", "not_yours", "spectator"}


def table_commands(party):
    """Each with the seats that may send it."""
    who, seat = {"who": party.player.who}, {"seat": party.other.id}
    return {
        "say": (OWNER, {"text": "Hello", **who}),
        "reveal_roll": (SEATS, {"seq": 1}),
        "set_profile": (SEATS, {"name": "New", "colour": 0}),
        "write_memo": (PLAYERS, {"text": "Rope"}),
        "add_piece": (PLAYERS, {"piece": {"name": "Cart"}}),
        "take_character": (PLAYERS, who),
        "remove_piece": (OWNER, who),
        "clear_portrait": (OWNER, who),
        "write_notes": (OWNER, who),
        "undo": (GM_ALONE, {}),
        "roll_table": (GM_ALONE, {"key": "x"}),
        "show_scene": (GM_ALONE, {"key": "x"}),
        "hand_out": (GM_ALONE, {"key": "x", "seats": []}),
        "set_stage": (GM_ALONE, {"backdrop": "sea"}),
        "assign_character": (GM_ALONE, who | seat),
        "remove_seat": (GM_ALONE, seat),
        "reissue_seat": (GM_ALONE, seat),
        "answer_claim": (GM_ALONE, {"code": "0000", "approve": True, **seat}),
        "replace_invite": (GM_ALONE, {}),
        "set_room": (GM_ALONE, {"real_dice": True}),
        "add_tab": (GM_ALONE, {"name": "Plans"}),
        "remove_tab": (GM_ALONE, {"name": "Plans"}),
    }


def turned_away(party, command, roles):
    path = f"/api/rooms/{party.gm.room}/commands?waive=true"
    for role in roles:
        reply = party.server.http.post(path, json=command, headers=party.bearer(role))
        assert reply.json().get("code") in (DENIALS if role in SEATS else {"no_seat"}), (
            f"{role} sent {command}: {reply.text}"
        )


@pytest.mark.parametrize("type_", TABLE_COMMANDS)
def test_a_table_command_is_for_those_it_names(party, type_):
    party.gm.do("set_resources", who=party.player.who, values={"hp": 9})
    allowed, fields = table_commands(party)[type_]
    before, command = party.saved(), {"type": type_, **fields}
    turned_away(party, command, ANYONE - allowed)
    assert party.saved() == before
    for role in allowed:
        assert party.seat(role).post(command).json().get("code") not in DENIALS | {"malformed"}


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_a_rules_command_is_for_the_gm_or_its_characters_player(server, system_id):
    party = Party(server, system_id)
    before = party.saved()
    for kind in system(system_id).commands:
        assert kind.gm_only or issubclass(kind, Act) or kind.place is Place.JOIN, kind
        allowed = GM_ALONE if kind.gm_only else OWNER if issubclass(kind, Act) else PLAYERS
        turned_away(party, blank(kind, party.player.who), {*SEATS, "removed"} - allowed)
    assert party.saved() == before


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_play_never_gives_a_player_another_character(server, system_id):
    party, random = Party(server, system_id), Random(0)
    for _step in range(60):
        offers = room_of(party.gm).game().offers()
        command = pick([o for o in offers if not o.refusal and o.command.place != "join"], random)
        own = not command.gm_only and command.who == party.player.who
        if not own:
            turned_away(party, as_json(command), ["player"])
        (party.player if own else party.gm).do(**as_json(command))
        assert set(room_of(party.gm).setup.members[party.player.id].characters) <= {
            party.player.who
        }
