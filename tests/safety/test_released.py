"""What any release has saved opens and plays on. Write a migration; never remake these files."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest

from rokumen.packs import Library
from tests.safety.probes import as_json, lift_rate_limits, pick, room_of
from tests.support.server import HOST_KEY, ApiSeat, Server

KEPT = [
    pytest.param(path.parent, system_id, room, id=f"{path.parent.name}-{system_id}")
    for path in sorted(Path(__file__).parent.glob("released/*/rooms.json"))
    for system_id, room in json.loads(path.read_text(encoding="utf-8")).items()
]
each_kept = pytest.mark.parametrize(("folder", "system_id", "kept"), KEPT)


def test_something_is_kept():
    assert KEPT


def plays_on(gm, kept):
    """From the question that was open, and then back through the room's whole history."""
    assert gm.look()["waiting"] == kept["waiting"]
    room, random = room_of(gm), Random(0)
    assert room.head.state.stack
    assert gm.request("GET", "/r/{room}").is_success
    for places in [{"prompt", "answer"}, *[{"prompt", "answer", "turn", "direct"}] * 10]:
        offers = [o for o in room.game().offers() if not o.refusal and o.command.place in places]
        gm.do(**as_json(pick(offers, random)))
    while (undone := gm.post({"type": "undo", "whole": False})).is_success:
        pass
    assert undone.json()["code"] == "nothing_to_undo"
    assert gm.look()["roster"] == []


@each_kept
def test_a_data_folder(tmp_path, caplog, folder, system_id, kept):
    with Server(shutil.copytree(folder / "data", tmp_path / "data")) as server:
        lift_rate_limits(server)
        gm, player = (ApiSeat(server, kept["room"], kept[seat]) for seat in ("gm", "player"))
        assert {"gm": len(gm.log()), "player": len(player.log())} == kept["lines"]
        assert gm.texts()[-1] == kept["last line"]
        assert (player.look()["memo"], len(player.look()["handouts"])) == ("鍵は井戸の中", 1)
        (portrait,) = room_of(gm).setup.portraits.values()
        assert player.request("GET", f"/r/{gm.room}/media/{portrait}").is_success
        plays_on(gm, kept)
        own = [each for each in Library.of(server.data).listing() if each.own]
        assert [each.ready for each in own if each.system == system_id] == [True]
    assert not [record.exc_text for record in caplog.records if record.exc_info]


def sent(seat, path, file):
    reply = seat.request("POST", path, params={"name": file.name}, content=file.read_bytes())
    assert reply.is_success, reply.text
    return reply


@each_kept
def test_an_archive_a_pack_and_a_character(server, folder, system_id, kept):
    lift_rate_limits(server)
    host = ApiSeat(server, "", HOST_KEY)
    gm = ApiSeat(server, **sent(host, "/rooms/import", folder / f"{system_id}.room.zip").json())
    assert kept["last line"] in gm.texts()
    plays_on(gm, kept)

    sent(host, "/packs/import", folder / f"{system_id}.pack.zip")
    (pack,) = (each.id for each in Library.of(server.data).listing() if each.own)
    player = server.room(system_id, pack).join("Aya")
    sent(player, "/r/{room}/bring", folder / f"{system_id}.character.toml")
    assert [token["name"] for token in player.look()["roster"]] == [kept["name"]]
