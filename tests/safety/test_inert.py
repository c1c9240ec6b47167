"""Whatever people type or upload stays text on every page."""

import io
import zipfile
from html.parser import HTMLParser
from random import Random
from urllib.parse import unquote
from xml.etree import ElementTree

import msgspec
import pytest

from rokumen.packs import Library, shipped
from rokumen.systems import SYSTEMS
from tests.safety.probes import (
    PANELS,
    Screen,
    as_json,
    lift_rate_limits,
    open_socket,
    pick,
    room_of,
    routes,
)
from tests.safety.twins import PACKS
from tests.support.server import HOST_KEY, ApiSeat

MARKUP = """" live="' live='</title><live>{0}{{7}}"""
"""Out of an attribute in either quotes, out of an element, and into either kind of template."""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.live, self.shows_it = [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        for name, value in [(tag, ""), *attrs]:
            runs = name.startswith("on") or (name == "script" and "src" not in dict(attrs))
            runs |= name in {"href", "src", "action"} and value.startswith("javascript:")
            if runs or name == "live":
                self.live.append(self.get_starttag_text())

    def handle_data(self, data):
        self.shows_it |= MARKUP in data


def test_the_reader_of_pages_can_tell():
    for careless in (f"<p>{MARKUP}</p>", f'<p id="{MARKUP}">', f"<p id='{MARKUP}'>"):
        assert Page(careless).live


def marked_up(data):
    """A pack's data with every text that is written in two languages replaced."""
    if isinstance(data, dict):
        return MARKUP if data.keys() == {"ja", "en"} else {k: marked_up(v) for k, v in data.items()}
    return [marked_up(item) for item in data] if isinstance(data, list) else data


def typed_everywhere(server, system_id):
    pack = shipped(system_id, PACKS[system_id])
    data = marked_up(as_json(pack)) | {"id": "marked"}
    Library.of(server.data).save(msgspec.convert(data, type(pack), str_keys=True))
    gm = server.room(system_id, "marked")
    aya = gm.join(MARKUP)
    sheet = next(iter(data["characters"].values())) | {"icon": f"../../{MARKUP}"}
    aya.do("admit", sheet=sheet)
    counters = [{"label": MARKUP, "value": 1}, {"label": MARKUP, "value": 1, "maximum": 2}]
    aya.do("add_piece", piece={"name": MARKUP, "counters": counters, "params": {MARKUP: MARKUP}})
    me = aya.look()["people"][-1]
    aya.who = me["characters"][0]
    aya.do("write_notes", who=aya.who, notes=MARKUP, palette=MARKUP)
    aya.do("write_memo", text=MARKUP)
    gm.do("set_room", name=MARKUP)
    gm.do("add_tab", name=MARKUP)
    gm.do("show_scene", key=next(iter(pack.scenes)))
    gm.do("set_stage", backdrop=f"{MARKUP}.webp", music=MARKUP)
    for key in pack.handouts:
        gm.do("hand_out", key=key, seats=[me["seat"]])
    for text in (MARKUP, f"S2D6 {MARKUP}", f"choice[{MARKUP},{MARKUP}]", "\x00\x1b]]>￾"):
        aya.do("say", text=text, tab=MARKUP)
    gm.do("say", text=MARKUP, to=[me["seat"]])
    return gm, aya


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_markup_is_shown_and_never_run(server, system_id):
    lift_rate_limits(server)
    gm, aya = typed_everywhere(server, system_id)
    pages, random, room = {}, Random(0), room_of(gm)

    def keep(where, reply):
        assert reply.status_code < 500, where
        assert "\n" not in reply.headers.get("content-disposition", "")
        if reply.headers.get("content-type", "").startswith("text/html"):
            pages[f"{where} {len(pages)}"] = reply.text

    with open_socket(gm) as gms, open_socket(aya) as ayas:
        for step in range(24):
            offers = [offer for offer in room.game().offers() if not offer.refusal]
            command = as_json(pick([o for o in offers if o.command.type != "remove"], random))
            keep(command, gm.request("POST", "/r/{room}/dialog", json=command))
            gm.do(**command)
            focus = random.choice(["@piece", *(token["id"] for token in gm.look()["roster"])])
            watching = {"panel": PANELS[step % 4], "focus": focus, "speaker": aya.who}
            for live in (gms, ayas):
                news = Screen(live).catch_up(watching=watching | {"palette": True})
                pages[f"socket {len(pages)}"] = "".join([*news["regions"].values(), news["lines"]])

    places = {"room": gm.room, "invite": gm.invite, "pack": "marked"}
    places |= {"system": system_id, "system_id": system_id}
    query = places | {"text": MARKUP, "before": 999, "who": aya.who}
    host = ApiSeat(server, gm.room, HOST_KEY)
    for path in (path for method, path in routes() if method == "GET"):
        for part in ("characters", "foes", "scenes") if "{part}" in path else [""]:
            rest = dict.fromkeys(("name", "run", "rest", "path"), "<live>") | {"part": part}
            asked = query | {"key": next(iter(getattr(room.pack, part, "x")))}
            for seat in (gm, aya) if "{room}" in path else [host]:
                address, html = path.format_map(rest | places), {"accept": "text/html"}
                keep(address, seat.request("GET", address, html, params=asked))
    keep("join", host.request("GET", f"/r/{gm.room}/join/{gm.invite}"))
    keep("log", aya.request("GET", "/r/{room}/export/log", params={"layout": "ccfolia"}))
    keep("refusal", aya.request("POST", "/r/{room}/dialog", html, json={"type": MARKUP}))

    read = {where: Page(html) for where, html in pages.items()}
    assert {where: page.live for where, page in read.items() if page.live} == {}
    assert sum(page.shows_it for page in read.values()) > 40
    assert not any('href="/icons/../' in html for html in pages.values())


def test_markup_stays_text_in_xml_and_file_names(server):
    _gm, aya = typed_everywhere(server, "brave")
    aya.do("write_notes", who=aya.who, notes=f"\x00\x1b]]>{MARKUP}", palette=MARKUP)
    query = {"who": aya.who, "form": "udonarium"}
    reply = aya.request("GET", "/r/{room}/export/character", params=query)
    assert not set('/<>"') & set(unquote(reply.headers["content-disposition"]))
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        (name,) = archive.namelist()
        tree = ElementTree.fromstring(archive.read(name))
    assert not [element for element in tree.iter() if "live" in (element.tag, *element.attrib)]
    assert MARKUP in "".join(tree.itertext())


def test_an_upload_is_never_served_as_a_page(server):
    gm = server.room("brave")
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"><script>live()</script></svg>'
    assert gm.request("POST", "/r/{room}/upload/backdrop", content=svg).status_code == 400
    gm.request("POST", "/r/{room}/upload/music", content=b"ID3" + svg).raise_for_status()
    headers = gm.request("GET", "/r/{room}/media/" + gm.look()["stage"]["music"]).headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("audio/mpeg", "nosniff")
