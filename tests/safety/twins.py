"""Two servers with the same room, ids, tokens and clock, whose packs differ only in secrets."""

import asyncio
import difflib
import io
import json
import secrets
import zipfile
from contextlib import ExitStack, closing
from random import Random
from unittest import mock

from msgspec.structs import replace

from rokumen.kernel.dice import SeededDice
from rokumen.kernel.pack import Handout, RandomTable, Scene
from rokumen.packs import shipped
from rokumen.table.rooms import Rooms
from rokumen.table.store import Store
from tests.safety.probes import (
    Screen,
    lift_rate_limits,
    open_socket,
    picture,
    room_of,
    seat_player,
)
from tests.support.server import ApiSeat, Server

WORDS = ("hush", "mumsword")
"""What each twin's secrets are made of. No player may ever read either."""
PACKS = {"20d": "fantasy", "2dr": "fantasy", "brave": "escape"}
LIFE = {"20d": "vitality", "2dr": "hp", "brave": "hp"}


def _each(table, **changes):
    return {key: replace(entry, **changes) for key, entry in table.items()}


def _with_unused(table, twin):
    """More of whatever is prepared, in front, lest a position in the table give it away."""
    word, first = WORDS[twin], next(iter(table.values()))
    return {f"{word}-{n}": replace(first, name=word) for n in range(1 + twin)} | dict(table)


def secretive_pack(system_id, twin, image):
    """Foes are too tough to fall, and secret targets too high to reach: either would tell."""
    pack, word = shipped(system_id, PACKS[system_id]), WORDS[twin]
    hidden = {"notes": word, LIFE[system_id]: 400 + 100 * twin}
    tables = {"foes": _each(pack.foes, **hidden), "fights": pack.fights}
    if system_id == "20d":
        tables["npcs"] = _each(pack.npcs, **hidden)
        tables["checks"] = _each(pack.checks, secret=True, target=28 + 2 * twin)
    elif system_id == "2dr":
        tables["checks"] = pack.checks
    else:
        tables["foes"] = _each(tables["foes"], hp_per_pc=False)
        tables["attrition"] = pack.attrition
        tables["staged"] = {
            key: replace(check, events=(*check.events, far))
            for key, check in pack.staged.items()
            for far in [type(_an_event(pack))(text=word, at=900 + twin)]
        }
        pack = replace(pack, triggers=_each(pack.triggers, name=word, revealed=False))
    return replace(
        pack,
        **{name: _with_unused(table, twin) for name, table in tables.items()},
        scenes={word: Scene(name=word, text=word, backdrop=image)} | _each(pack.scenes, notes=word),
        handouts={"letter": Handout(name=word, text=word, image=image)} | pack.handouts,
        tables={"omens": RandomTable(name=word, dice="1D6", rows=dict.fromkeys(range(1, 7), word))},
    )


def _an_event(pack):
    return next(event for check in pack.staged.values() for event in check.events)


class Twin:
    def __init__(self, stack, folder, system_id, twin):
        self.word = WORDS[twin]
        with mock.patch.object(secrets, "token_bytes", Random(0).randbytes):
            made = asyncio.run(self._create(folder, system_id, twin))
            self.server = stack.enter_context(Server(folder, "http://table.test"))
            lift_rate_limits(self.server)
            self.gm = ApiSeat(self.server, *made)
            self.aya, self.ren = seat_player(self.gm, "Aya"), seat_player(self.gm, "Ren")
        self.room = room_of(self.gm)
        self.gm_screen, self.screen, self.tv = (
            Screen(stack.enter_context(open_socket(*where)))
            for where in ([self.gm], [self.aya], [self.gm, "?tv=1"])
        )

    async def _create(self, folder, system_id, twin):
        rooms = Rooms(folder)
        with closing(rooms.store), mock.patch.object(Rooms, "fresh_id", return_value="twin"):
            self.image = rooms.media("twin").add_image(picture(("red", "blue")[twin]))
            room, token = await rooms.create(secretive_pack(system_id, twin, self.image), "Twins")
            await room.close()
        return room.id, token, room.setup.invite

    def load(self, seed):
        self.room.dice = SeededDice(seed)


class Twins(ExitStack):
    def __init__(self, folder, system_id):
        super().__init__()
        self._folder, self._system_id = folder, system_id

    def __enter__(self):
        self.enter_context(mock.patch.object(Store, "uptime", return_value=0.0))
        self.enter_context(mock.patch("rokumen.table.draft.time", mock.Mock(time=lambda: 0)))
        self.both = [Twin(self, self._folder / str(n), self._system_id, n) for n in (0, 1)]
        return self

    def same(self, what, look):
        """Assert that ``look(twin)`` cannot tell the two apart, and holds no secret word."""
        seen = [look(twin) for twin in self.both]
        texts = [_text(each) for each in seen]
        if texts[0] != texts[1]:
            lines = (text.replace("><", ">\n<").splitlines() for text in texts)
            changes = list(difflib.unified_diff(*lines, n=2, lineterm=""))
            raise AssertionError("\n".join([f"Leak in {what}:", *changes[:40]]))
        return texts[0]


def _text(seen):
    if isinstance(seen, dict):
        return json.dumps(seen, indent=1, ensure_ascii=False).replace("\\n", "\n")
    headers = {name: value for name, value in seen.headers.items() if name != "date"}
    body = seen.text.replace(',"', ',\n"')
    if zipfile.is_zipfile(file := io.BytesIO(seen.content)):
        with zipfile.ZipFile(file) as archive:  # A zip file holds the time of day.
            body = [(name, archive.read(name)) for name in archive.namelist()]
    return f"{seen.status_code}\n{body}\n{headers}"
