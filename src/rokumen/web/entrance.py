"""Invites, personal links and the host key: how a browser gets in."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, URLEncodedBody
from litestar.response import Redirect
from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.table import door
from rokumen.table.records import Role
from rokumen.table.room import Room
from rokumen.web import access
from rokumen.web.render import page
from rokumen.web.site import Request, site_of

_ = phrasebook(__name__)


class Joining(Struct):
    name: str = ""
    spectator: bool = False
    seat: str = ""


class Secret(Struct):
    secret: str = ""


def see_other(path: str) -> Redirect:
    return Redirect(path, status_code=303)


async def invited(request: Request, room_id: str, invite: str) -> Room:
    """The room that an invite is good for. Failures are limited apart, so they block no friend."""
    site = site_of(request)
    try:
        room = await site.rooms.get(room_id)
        door.check_invite(room.setup, invite)
    except Refusal:
        site.failures.spend("invites")
        raise
    if request.method == "POST":
        site.joins.spend(room.id)
    return room


@get("/r/{room:str}/join/{invite:str}")
async def invitation(request: Request, room: FromPath[str], invite: FromPath[str]) -> Response[Any]:
    found = await invited(request, room, invite)
    if found.member_with(access.credential(request)):
        return see_other(f"/r/{found.id}")
    setup = found.setup
    seats = [(m.id, m.name) for m in setup.members.values() if m.role is not Role.GM]
    about: dict[str, Any] = {"name": setup.name, "locked": setup.locked, "world": found.pack.name}
    return page(request, "join.html", system=found.system, seats=seats, **about)


@post("/r/{room:str}/join/{invite:str}")
async def join(
    request: Request, room: FromPath[str], invite: FromPath[str], data: URLEncodedBody[Joining]
) -> Redirect:
    found = await invited(request, room, invite)
    # Someone who types their name again has come back, and does not want a second seat.
    guests = (member for member in found.setup.members.values() if member.role is not Role.GM)
    namesake = next((guest.id for guest in guests if guest.name == data.name.strip()), "")
    if seat := data.seat or namesake:
        token = await door.claim(found, invite, seat)
    else:
        token = await door.join(found, invite, data.name, spectator=data.spectator)
    return access.with_seat(see_other(f"/r/{found.id}"), request, found.id, token)


@get(["/host", "/r/{room:str}/enter"])
async def key_page(request: Request, room: FromPath[str] = "") -> Response[str]:
    """The secret follows "#", so no log or referrer sees it. The page posts it back."""
    return page(request, "enter.html", host=request.url.path == "/host")


@post("/host")
async def enter_as_host(request: Request, data: URLEncodedBody[Secret]) -> Redirect:
    key = data.secret.strip()
    if not access.is_host_key(request, key):
        site_of(request).failures.spend("keys")
        raise Refusal("host_only", _("That is not this server's host key."))
    return access.remember(see_other("/"), request, access.host_cookie(request), key)


@post("/r/{room:str}/enter")
async def enter_room(
    request: Request, room: FromPath[str], data: URLEncodedBody[Secret]
) -> Redirect:
    found, token = await site_of(request).rooms.get(room), data.secret.strip()
    if not token and access.is_host(request):
        token = await door.gm_token(found)
    if not found.member_with(token):
        raise Refusal("no_seat", _("That link no longer works. Ask the GM for a new one."))
    return access.with_seat(see_other(f"/r/{found.id}"), request, found.id, token)


router = Router(
    "/",
    route_handlers=[invitation, join, key_page, enter_as_host, enter_room],
    include_in_schema=False,
)
