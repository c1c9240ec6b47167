"""Icons from game-icons.net, one small file each."""

from functools import cache
from typing import Final

import msgspec
from litestar import Response, Router, get
from litestar.datastructures import CacheControlHeader
from litestar.params import FromPath

from rokumen.web.render import WEB

FALLBACK: Final = "perspective-dice-six-faces-six"


class _Icon(msgspec.Struct):
    body: str


class _Set(msgspec.Struct):
    icons: dict[str, _Icon]


@cache
def icon_set() -> dict[str, str]:
    """Each icon's drawing, by name."""
    found = msgspec.json.decode((WEB / "static/lib/icons.json").read_bytes(), type=_Set)
    return {name: icon.body for name, icon in found.icons.items()}


@get("/icons/{name:str}", cache_control=CacheControlHeader(max_age=30 * 24 * 3600))
async def icon(name: FromPath[str]) -> Response[str]:
    body = icon_set().get(name) or icon_set()[FALLBACK]
    symbol = f'<symbol id="i" viewBox="0 0 512 512">{body}</symbol>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{symbol}</svg>'
    return Response(svg, media_type="image/svg+xml")


router = Router("/", route_handlers=[icon], include_in_schema=False)
