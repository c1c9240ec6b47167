"""The JSON API."""

import asyncio
from typing import Annotated, Any, Final

import msgspec
from litestar import Router, delete, get, post
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, FromQuery, HeaderParameter, JSONBody, QueryParameter
from msgspec import Struct

from rokumen.i18n import say
from rokumen.kernel.commands import Offer
from rokumen.kernel.text import Language, Phrase
from rokumen.table import door, log
from rokumen.table import room as rooms
from rokumen.table.perspective import Perspective
from rokumen.table.records import Line
from rokumen.web import access
from rokumen.web.entrance import invited
from rokumen.web.errors import STATUS, Refused
from rokumen.web.lobby import open_room
from rokumen.web.render import language_of
from rokumen.web.site import Request, site_of

REFUSALS: Final = {
    status: ResponseSpec(Refused, generate_examples=False, description="Refused; nothing changed")
    for status in sorted({400, *STATUS.values()} - {500})
}
AS_SEAT: Final[dict[str, Any]] = {"responses": REFUSALS, "security": [{"token": []}]}
Count = Annotated[int, QueryParameter(ge=0, le=2**53)]


class NewRoom(Struct):
    system: str
    name: str
    pack: str | None = None


class RoomMade(Struct):
    room: str
    token: str
    invite: str


class NewSeat(Struct):
    invite: str
    name: str
    spectator: bool = False


class SeatTaken(Struct):
    token: str


class LogPage(Struct):
    entries: list[dict[str, Any]]


@post("/", **AS_SEAT)
async def create_room(request: Request, data: JSONBody[NewRoom]) -> RoomMade:
    """Make a room with the host key. Without `pack`, it plays the system's first ready game."""
    room, token = await open_room(request, data.system, data.pack, data.name)
    return RoomMade(room.id, token, room.setup.invite)


@post("/{room:str}/seats", responses=REFUSALS)
async def take_seat(request: Request, room: FromPath[str], data: JSONBody[NewSeat]) -> SeatTaken:
    """Sit down with an invite."""
    found = await invited(request, room, data.invite)
    return SeatTaken(await door.join(found, data.invite, data.name, spectator=data.spectator))


@get("/{room:str}", **AS_SEAT)
async def read_room(request: Request, room: FromPath[str]) -> dict[str, Any]:
    """The seat's view, and its offers. Send an offer's `command`, with any `fields` changed."""
    table, language = await access.perspective(request, room), language_of(request)
    snapshot: dict[str, Any] = in_language(_snapshot(table), language)
    async with site_of(request).one_at_a_time("offers", table.room_id):
        for who in (None, *table.mine):
            snapshot["offers"] += in_language(
                [_offer(table, o) for o in table.offers(who)], language
            )
            await asyncio.sleep(0)  # A GM may have 200 characters, and other rooms must not wait.
    return snapshot


@delete("/{room:str}", **AS_SEAT)
async def delete_room(request: Request, room: FromPath[str]) -> None:
    """Delete a room and its media for good, as its GM or with the host key."""
    await access.delete_room(request, room)


@post("/{room:str}/commands", status_code=200, **AS_SEAT)
async def send_command(
    request: Request,
    room: FromPath[str],
    data: JSONBody[dict[str, Any]],
    key: Annotated[str | None, HeaderParameter(name="Idempotency-Key", max_length=200)] = None,
    step: FromQuery[int | None] = None,
    waive: FromQuery[bool] = False,
    faces: FromQuery[list[int] | None] = None,
) -> dict[str, Any]:
    """Send any command.

    With the `step` of the view that it answers, a late command is refused. `waive` lets the GM
    overrule an objection. `faces` are real dice, if the room allows them.
    """
    found, member = await access.require_seat(request, room)
    site_of(request).commands.spend((found.id, member.id))
    reply = await found.send(member.id, rooms.Request(data, key, step, waive, faces))
    return {"ok": True, **in_language(reply, language_of(request))}


@get("/{room:str}/log", **AS_SEAT)
async def read_log(request: Request, room: FromPath[str], after: Count = 0) -> LogPage:
    """A page of the log. `seq` starts at 1 and counts only what this seat may see."""
    table = await access.perspective(request, room, cost=0.1)
    lines = await site_of(request).rooms.store.read(log.page, room, table.member.id, after)
    return LogPage([_entry(line, language_of(request)) for line in lines])


def in_language(value: object, language: Language) -> Any:
    """Plain JSON values, with all words in one language."""

    def word(other: object) -> str:
        return say(other, language) if isinstance(other, Phrase) else str(other)

    def choose(plain: Any) -> Any:
        if isinstance(plain, dict):
            if plain.keys() == {"ja", "en"}:
                return plain[language]
            return {key: choose(item) for key, item in plain.items()}
        return [choose(item) for item in plain] if isinstance(plain, list | tuple) else plain

    return choose(msgspec.to_builtins(value, enc_hook=word, str_keys=True))


def _entry(line: Line, language: Language) -> dict[str, Any]:
    entry: dict[str, Any] = in_language(msgspec.structs.asdict(line), language)
    # As in other tools' logs, what was typed and what it rolled read as one text.
    return entry | {"text": " ".join(filter(None, (entry["text"], entry["result"])))}


def _offer(table: Perspective, offer: Offer) -> dict[str, Any]:
    refusal = offer.refusal
    return {
        "command": offer.command,
        "label": offer.label,
        "group": offer.group,
        "place": offer.command.place,
        "fields": offer.fields,
        "odds": None if refusal else table.odds(offer.command),
        "disabled": refusal and {"code": refusal.code, "reason": refusal.reason},
    }


def _snapshot(table: Perspective) -> dict[str, Any]:
    return {
        "room": table.room_id,
        "name": table.name,
        "system": table.system.id,
        "seat": table.member.id,
        "step": table.step,
        "people": table.people,
        "roster": list(table.roster.values()),
        "numbers": {
            who: {number.key: number.value for number in table.game.numbers(table.seat, who)}
            for who in table.roster
        },
        "pieces": table.pieces,
        "waiting": table.waiting,
        "stage": table.stage,
        "handouts": table.handouts,
        "memo": table.memo,
        "invite": table.backstage and table.backstage.invite,
        "view": table.view,
        "offers": [],
    }


router = Router(
    "/api/rooms",
    route_handlers=[create_room, take_seat, read_room, delete_room, send_command, read_log],
)
