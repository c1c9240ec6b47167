"""Who is asking. An address proves nothing, since a tunnel's visitors arrive from loopback."""

import secrets
from typing import Any, Final, TypeVar

from litestar import Response

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import gm_only
from rokumen.kernel.text import phrasebook
from rokumen.table.perspective import Perspective
from rokumen.table.records import Member, Role, digest
from rokumen.table.room import Room
from rokumen.web.guard import COOKIE_FREE
from rokumen.web.site import Connection, site_of

_ = phrasebook(__name__)

R = TypeVar("R", bound=Response[Any])

SEAT_COOKIE: Final = "seat"
COOKIE_SECONDS: Final = 365 * 24 * 3600


def host_cookie(connection: Connection) -> str:
    """Cookies ignore ports, so two servers on one machine need different names."""
    return f"host-{digest(site_of(connection).host_key)[:4]}"


def credential(connection: Connection, cookie: str = SEAT_COOKIE) -> str:
    """A program's bearer token, or a browser's cookie. The JSON API takes no cookies."""
    scheme, _space, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    cookie_free = connection.scope["path"].startswith(COOKIE_FREE)
    return "" if cookie_free else connection.cookies.get(cookie, "")


def is_host_key(connection: Connection, key: str) -> bool:
    return secrets.compare_digest(digest(key), digest(site_of(connection).host_key))


def is_host(connection: Connection) -> bool:
    return is_host_key(connection, credential(connection, host_cookie(connection)))


def require_host(connection: Connection) -> None:
    if not is_host(connection):
        raise Refusal("host_only", _("That needs the host key."))


def no_seat() -> Refusal:
    return Refusal("no_seat", _("You have no seat here. Open your invite or personal link."))


async def require_seat(connection: Connection, room_id: str) -> tuple[Room, Member]:
    room = await site_of(connection).rooms.get(room_id)
    if not (member := room.member_with(credential(connection))):
        raise no_seat()
    return room, member


async def require_gm(connection: Connection, room_id: str) -> Room:
    """The room, for its GM or the host."""
    if is_host(connection):
        return await site_of(connection).rooms.get(room_id)
    room, member = await require_seat(connection, room_id)
    if member.role is not Role.GM:
        raise gm_only()
    return room


async def delete_room(connection: Connection, room_id: str) -> None:
    """The host need not open the room first, so a damaged one can go too."""
    if not is_host(connection):
        await require_gm(connection, room_id)
    await site_of(connection).rooms.delete(room_id)


async def perspective(connection: Connection, room_id: str, cost: float = 1) -> Perspective:
    """The room as the asking seat may know it. ``cost`` counts against the seat's rate limit."""
    room, member = await require_seat(connection, room_id)
    site_of(connection).commands.spend((room.id, member.id, "reading"), cost)
    return Perspective(room, member)


def remember(response: R, connection: Connection, cookie: str, secret: str, path: str = "/") -> R:
    https = connection.headers.get("origin", "").startswith("https:")
    response.set_cookie(cookie, secret, COOKIE_SECONDS, path=path, secure=https, httponly=True)
    return response


def with_seat(response: R, connection: Connection, room_id: str, token: str) -> R:
    """Give this browser a seat. The cookie goes only to that room's pages."""
    return remember(response, connection, SEAT_COOKIE, token, f"/r/{room_id}")
