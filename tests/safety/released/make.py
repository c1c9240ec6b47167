"""Save what this release writes, for every later one to open. Run once for each release:

python -m tests.safety.released.make
"""

import json
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from rokumen.kernel.commands import Place
from rokumen.kernel.seat import GM
from rokumen.packs import Library
from rokumen.systems import SYSTEMS
from tests.safety.probes import as_json, lift_rate_limits, pick, picture, room_of, seat_player
from tests.safety.twins import PACKS
from tests.support.server import Server


def play_until_mid_action(gm):
    """A fight has begun, and somebody has to choose."""
    room, random, fought = room_of(gm), Random(0), False
    for step in range(300):
        game = room.game()
        fought |= any(token.side == "foe" for token in game.roster(GM))
        if step >= 40 and fought and game.state.stack:
            return
        offers = [offer for offer in game.offers() if not offer.refusal]
        aside = {Place.SCREEN, Place.JOIN}
        gm.do(**as_json(pick([o for o in offers if o.command.place not in aside], random)))
    raise AssertionError("Play never got there.")


def busy_room(server, system_id):
    own = Library.of(server.data).start(system_id, PACKS[system_id], "Kept game")
    gm = server.room(system_id, own.id)
    aya, ren = seat_player(gm, "アヤ"), seat_player(gm, "Ren")
    gm.do("show_scene", key=next(iter(room_of(gm).pack.scenes)))
    gm.do("hand_out", key=next(iter(room_of(gm).pack.handouts)), seats=[aya.id])
    gm.do("add_tab", name="作戦")
    aya.do("say", text="S2D6 こっそり", tab="作戦")
    ren.do("say", text="For the GM alone", to=["gm"])
    aya.do("write_memo", text="鍵は井戸の中")
    aya.do("write_notes", who=aya.who, notes="覚え書き", palette="2D6 いつもの")
    ren.do("add_piece", piece={"name": "Cart", "counters": [{"label": "HP", "value": 3}]})
    portrait = f"/r/{gm.room}/upload/portrait?who={aya.who}"
    aya.request("POST", portrait, content=picture("teal")).raise_for_status()
    play_until_mid_action(gm)
    return gm, aya


def make(folder):
    folder.mkdir()
    rooms = {}
    with TemporaryDirectory() as scratch:
        with Server(data := Path(scratch)) as server:
            lift_rate_limits(server)
            for system_id in SYSTEMS:
                gm, aya = busy_room(server, system_id)
                for name, path in {
                    "room.zip": "export/room",
                    "character.toml": f"export/character?who={aya.who}",
                    "pack.zip": "pack/export.zip",
                }.items():
                    reply = gm.request("GET", f"/r/{gm.room}/{path}").raise_for_status()
                    (folder / f"{system_id}.{name}").write_bytes(reply.content)
                rooms[system_id] = {
                    "room": gm.room,
                    "gm": gm.token,
                    "player": aya.token,
                    "name": gm.look()["roster"][0]["name"],
                    "waiting": gm.look()["waiting"],
                    "lines": {"gm": len(gm.log()), "player": len(aya.log())},
                    "last line": gm.texts()[-1],
                }
        shutil.copytree(data, folder / "data", ignore=shutil.ignore_patterns("*.lock"))
    with closing(sqlite3.connect(folder / "data/rokumen.sqlite3")) as db:
        db.execute("VACUUM")
    text = json.dumps(rooms, ensure_ascii=False, indent=2)
    (folder / "rooms.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    make(Path(__file__).with_name(version("rokumen")))
