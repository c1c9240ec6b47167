"""Ways to reach every part of a server: its routes, its sockets, and random play."""

import io
import json
import re
from collections import Counter
from contextlib import contextmanager
from functools import cache
from itertools import count
from unittest import mock

import msgspec
import pytest
from msgspec import inspect
from PIL import ExifTags, Image
from websockets.sync.client import connect

from rokumen.kernel.commands import Place
from rokumen.web import app
from rokumen.web.limits import RateLimit
from rokumen.web.render import WEB

PANELS = ("sheet", "gm", "notes", "room")
FOLDED = [
    name
    for template in (WEB / "templates" / "panels").iterdir()
    for name in re.findall(r'call folded\(screen, "([^"]+)"', template.read_text("utf-8"))
]
WEIGHTS = {Place.PROMPT: 30, Place.TURN: 20, Place.ANSWER: 8, Place.STANDING: 8, Place.PREPARED: 6}


@cache
def routes():
    """The method and path of everything that the app serves, static files apart."""
    with mock.patch.object(app, "guard", lambda inner, site: inner):
        served = app.create_app(mock.MagicMock()).routes
    return sorted(
        (method, route.path_format)
        for route in served
        for method in (route.methods or {"SOCKET"}) - {"OPTIONS"}
        if not route.path.startswith("/static/")
    )


def lift_rate_limits(server):
    server.site.commands = server.site.joins = server.site.failures = RateLimit(10**9, 10**9)


def room_of(seat):
    """The server's own room, to choose moves from."""
    return seat.server.site.rooms._open[seat.room]


def picture(colour, size=(8, 8), kind="PNG"):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Aya"})
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()


def as_json(command):
    return json.loads(msgspec.json.encode(command))


def blank(kind, who, optional=False):
    """A command of a kind in its JSON form, with any values of the right types."""
    named = {"who": who} if "who" in kind.__struct_fields__ else {}
    return {"type": kind.__struct_config__.tag, **_any(inspect.type_info(kind), optional), **named}


def _any(of, optional=False):
    match of:
        case inspect.StructType(fields=fields):
            return {field.name: _any(field.type) for field in fields if field.required or optional}
        case inspect.UnionType(types=[first, *_]):
            return _any(first)
        case inspect.LiteralType(values=[first, *_]):
            return first
        case inspect.EnumType(cls=enum):
            return next(iter(enum)).value
    empty = {"Str": "x", "Int": 1, "Float": 1, "Bool": False, "Dict": {}}
    return empty.get(type(of).__name__.removesuffix("Type"), [])


def pick(offers, random):
    """One of the offers with random values. Play is likelier than the GM's bookkeeping."""
    shares = Counter(offer.command.type for offer in offers)
    weights = [WEIGHTS.get(o.command.place, 1) / shares[o.command.type] for o in offers]
    return random.choices(offers, weights)[0].sample(random)


def seat_player(gm, name):
    """A player with the first ready character on offer."""
    seat = gm.join(name)
    seat.do(**seat.offers("take_ready")[0])
    me = seat.look()["people"][-1]
    seat.id, (seat.who,) = me["seat"], me["characters"]
    return seat


def open_socket(seat, query="", **options):
    url = f"ws://127.0.0.1:{seat.server.port}/r/{seat.room}/live{query}"
    options.setdefault("additional_headers", {"authorization": f"Bearer {seat.token}"})
    options.setdefault("close_timeout", 0.5)
    return connect(url, proxy=None, max_size=None, open_timeout=60, **options)


class Screen:
    """A browser's socket, without the browser."""

    def __init__(self, socket):
        self.socket, self._keys = socket, count()

    def catch_up(self, **message):
        """All that was sent until this message was answered, however it was cut into frames.

        Every group of a panel that it asks to watch is unfolded.
        """
        key, news = f"key-{next(self._keys)}", {"regions": {}, "lines": ""}
        if "watching" in message:
            message["watching"] = {"unfolded": FOLDED} | message["watching"]
        self.socket.send(json.dumps({"key": key} | message))
        while "reply" not in news:
            frame = json.loads(self.socket.recv(60))
            news["regions"] |= frame.pop("regions", {})
            news["lines"] += frame.pop("lines", "")
            for reply in frame.pop("replies", ()):
                news["reply"] = reply
            news |= frame
        return news


@contextmanager
def limit(server, name, most):
    """Hold a server's process to one of the system's resource limits for a while."""
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit another process.")
    which = (server.process.pid, getattr(resource, f"RLIMIT_{name}"))
    before = resource.prlimit(*which)
    resource.prlimit(*which, (most, before[1]))
    try:
        yield
    finally:
        resource.prlimit(*which, before)
