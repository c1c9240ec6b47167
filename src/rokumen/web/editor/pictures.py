"""What the editor's pickers fetch: icons, and the pack's own pictures and music."""

import asyncio
import re
from functools import cache
from typing import Final, Literal, cast

from litestar import get, post
from litestar.params import FromPath, FromQuery
from litestar.types import ASGIApp
from starlette.responses import FileResponse

from rokumen.i18n import say
from rokumen.kernel.text import LANGUAGES, Words, phrasebook
from rokumen.media import MAX_AUDIO_BYTES, MEDIA_TYPES
from rokumen.notation import half_width
from rokumen.packs import shipped, shipped_ids
from rokumen.systems import SYSTEMS
from rokumen.web.editor.desk import desk_of
from rokumen.web.editor.outline import structs_in
from rokumen.web.errors import not_found
from rokumen.web.icons import icon_set
from rokumen.web.render import language_of, render
from rokumen.web.site import Request, site_of

_ = phrasebook(__name__)

MAX_ICONS: Final = 96
THEMES: Final[dict[str, Words]] = {
    "man woman person cowled knight wizard witch monk ninja king queen": _("People"),
    "goblin orc troll ogre dragon demon slime golem monster hydra minotaur": _("Monsters"),
    "zombie ghost skeleton vampire mummy skull": _("Undead"),
    "wolf bear cat dog horse snake spider bat rat bird fish fox": _("Animals"),
    "sword broadsword katana axe spear dagger mace hammer": _("Swords and axes"),
    "bow crossbow arrow gun pistol rifle revolver": _("Bows and guns"),
    "shield armor helmet breastplate gauntlet": _("Shields and armour"),
    "magic spell wand rune crystal": _("Magic"),
    "fire fireball flame": _("Fire"),
    "ice frozen snow water wave": _("Ice and water"),
    "lightning electric wind tornado": _("Lightning and wind"),
    "potion bottle book scroll key ring coins chest lantern": _("Potions and tools"),
    "robot cyborg gears laser spaceship computer car": _("Machines"),
}
"""Icons are named in English, so these are how a Japanese reader gets at them."""


@cache
def _shipped_icons() -> dict[str, str]:
    """The icons that shipped entries use, with those entries' names in both languages."""
    packs = [shipped(each, pack_id) for each in SYSTEMS for pack_id in shipped_ids(each)]
    names: dict[str, str] = {}
    for entry in structs_in(packs):
        if icon := getattr(entry, "icon", ""):
            said = (say(getattr(entry, "name", ""), language) for language in LANGUAGES)
            names[icon] = " ".join([names.get(icon, ""), *said]).casefold()
    return names


def find_icons(text: str) -> list[str]:
    """Icons by their own name, by a shipped entry's, or by a theme's. Whole words come first."""
    wanted = re.findall(r"[^\s-]+", half_width(text).casefold())
    themed = {
        word
        for words, theme in THEMES.items()
        for word in words.split()
        if wanted and any(" ".join(wanted) in say(theme, each).casefold() for each in LANGUAGES)
    }
    ranked = [
        (name for name, said in _shipped_icons().items() if all(word in said for word in wanted)),
        (name for name in icon_set() if {*wanted} <= {*name.split("-")}),
        sorted((name for name in icon_set() if themed & {*name.split("-")}), key=len),
        (name for name in icon_set() if all(word in name for word in wanted)),
    ]
    return list(dict.fromkeys(name for names in ranked for name in names))[:MAX_ICONS]


@get("/icons", media_type="text/html")
async def icons(request: Request, text: FromQuery[str] = "") -> str:
    await desk_of(request)
    found = await asyncio.to_thread(find_icons, text[:100])
    drawings = {name: icon_set()[name] for name in found if name in icon_set()}
    themes = list(THEMES.values())
    return str(render("editor/icons.html", language_of(request), drawings=drawings, themes=themes))


@get("/media/{name:str}")
async def media(request: Request, name: FromPath[str]) -> ASGIApp:
    if not (path := (await desk_of(request)).media.path(name)):
        raise not_found()
    headers = {"cache-control": "private, max-age=86400"}
    return cast(ASGIApp, FileResponse(path, 200, headers, MEDIA_TYPES[path.suffix[1:]]))


@post("/upload/{use:str}", status_code=200, request_max_body_size=MAX_AUDIO_BYTES)
async def upload(
    request: Request, use: FromPath[Literal["backdrop", "image", "music"]]
) -> dict[str, str]:
    """The body is the file itself."""
    folder = (await desk_of(request)).media
    add = folder.add_audio if use == "music" else folder.add_image
    content = await request.body()
    async with site_of(request).one_at_a_time("pictures"):
        return {"name": await asyncio.to_thread(add, content)}


HANDLERS: Final = [icons, media, upload]
