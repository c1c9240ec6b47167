"""BCDice-API version 2, so that existing bots and chat tools can roll our systems."""

import asyncio
from typing import Any, Final

from litestar import HttpMethod, Response, Router, get, post, route
from litestar.exceptions import HTTPException, NotFoundException
from litestar.params import FromPath

from rokumen.i18n import say
from rokumen.kernel.dice import SystemDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Language
from rokumen.notation import COMMON_HELP, DiceSystem, Result, Table
from rokumen.rolling import DICE_SYSTEMS, dice_system, roll
from rokumen.web.limits import RateLimit
from rokumen.web.site import Request

COMPATIBLE_WITH: Final = {"api": "3.0.0", "bcdice": "3.16.1"}
ANY_SITE: Final = {"access-control-allow-origin": "*"}
REASONS: Final = {
    "unknown_system": "unsupported game system",
    "bad_table": "invalid table",
    "too_fast": "too many requests",
}
"""Clients compare these words exactly. Every other refusal is an ``unsupported command``."""

Reply = dict[str, Any]


@get("/version")
async def version() -> dict[str, str]:
    return COMPATIBLE_WITH


@get("/admin")
async def admin() -> dict[str, str]:
    return {"name": "Rokumen", "url": "", "email": ""}


@get("/game_system")
async def game_systems() -> Reply:
    systems = sorted(map(dice_system, DICE_SYSTEMS), key=lambda system: system.sort_key)
    return {"game_system": [_names(system) for system in systems]}


@get("/game_system/{system_id:str}")
async def game_system(request: Request, system_id: FromPath[str]) -> Reply:
    system = dice_system(system_id)
    return {
        "ok": True,
        **_names(system),
        "command_pattern": system.command_pattern,
        "help_message": _help(system, _language(request)),
    }


@route(
    "/game_system/{system_id:str}/roll",
    http_method=[HttpMethod.GET, HttpMethod.POST],
    status_code=200,
)
async def roll_command(request: Request, system_id: FromPath[str]) -> Reply:
    command = await _parameter(request, "command")
    _spend(request, min(len(command), 10_000) // 50)  # A long command is that much more work.
    result = await asyncio.to_thread(roll, command, system_id)
    if result is None:
        raise Refusal("not_a_command", "")
    return {"ok": True, **result.summary(), "rands": _rands(result)}


@post("/original_table", status_code=200)
async def original_table(request: Request) -> Reply:
    table = await asyncio.to_thread(Table.parse, await _parameter(request, "table"))
    result = table.roll(SystemDice())
    return {"ok": True, "text": result.text, "rands": _rands(result)}


@route(
    ["/", "/{rest:path}", "/game_system/{system_id:str}/{rest:path}"],
    http_method=[HttpMethod.GET, HttpMethod.POST],
)
async def elsewhere() -> Reply:
    raise NotFoundException("not found")


def _names(system: DiceSystem) -> dict[str, str]:
    return {"id": system.id, "name": system.name, "sort_key": system.sort_key}


def _help(system: DiceSystem, language: Language) -> str:
    return "\n".join(
        f"・{entry.usage}  {say(entry.about, language)}\n  {'  '.join(entry.examples)}"
        for entry in (*system.commands, *COMMON_HELP)
    )


def _rands(result: Result) -> list[Reply]:
    return [{"kind": "normal", "sides": sides, "value": face} for sides, face in result.dice]


def _language(request: Request) -> Language:
    """Bots name no language, and their users read Japanese."""
    return "en" if request.headers.get("accept-language", "").startswith("en") else "ja"


async def _parameter(request: Request, name: str) -> str:
    """Clients use the query string, a urlencoded body or a multipart one, whatever the method."""
    form = await request.form() if request.method == "POST" else {}
    value = form.get(name) or request.query_params.get(name)
    return value if isinstance(value, str) else ""


def _spend(request: Request, cost: int) -> None:
    # One bot speaks for many players, so an address is allowed more than a seat is.
    limit = request.app.state.setdefault("bcdice_limit", RateLimit(burst=600, per_second=50))
    limit.spend(request.client and request.client.host, cost)


async def _admit(request: Request) -> None:
    _spend(request, 1)


def _failure(status: int, reason: str, message: str = "") -> Response[Reply]:
    body = {"ok": False, "reason": reason} | ({"message": message} if message else {})
    return Response(body, status_code=status, headers=ANY_SITE)


def _on_refusal(request: Request, refusal: Refusal) -> Response[Reply]:
    reason = REASONS.get(refusal.code, "unsupported command")
    message = "" if refusal.code == "unknown_system" else say(refusal.reason, _language(request))
    return _failure(429 if refusal.code == "too_fast" else 400, reason, message)


def _on_http_error(_request: Request, error: HTTPException) -> Response[Reply]:
    return _failure(error.status_code, error.detail)


router = Router(
    "/v2",
    route_handlers=[
        version,
        admin,
        game_systems,
        game_system,
        roll_command,
        original_table,
        elsewhere,
    ],
    before_request=_admit,
    exception_handlers={Refusal: _on_refusal, HTTPException: _on_http_error},
    response_headers=ANY_SITE,
    include_in_schema=False,
)
