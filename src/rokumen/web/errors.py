"""How a refusal is answered: a page for a browser, JSON for a program."""

import logging
from typing import Any, Final

from litestar import Response
from litestar.exceptions import HTTPException
from msgspec import Struct

from rokumen.i18n import say
from rokumen.kernel.dice import DiceNeeded
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Language, phrasebook
from rokumen.media import MB, not_saved
from rokumen.web.render import language_of, page
from rokumen.web.site import Request

_ = phrasebook(__name__)

STATUS: Final = {
    **dict.fromkeys(("no_seat", "host_only"), 401),
    **dict.fromkeys(("gm_only", "not_yours", "spectator", "bad_invite", "room_locked"), 403),
    **dict.fromkeys(("no_such_room", "not_found"), 404),
    **dict.fromkeys(("stale", "key_reused"), 409),
    "too_large": 413,
    "too_fast": 429,
    "fault": 500,
    "storage": 507,
}


class NextRoll(Struct):
    count: int
    sides: int
    matter: tuple[int, ...]


class Refused(Struct, omit_defaults=True):
    code: str
    reason: str
    next_roll: NextRoll | None = None


def not_found() -> Refusal:
    return Refusal("not_found", _("There is nothing at this address."))


def fault() -> Refusal:
    """Log the exception being handled, which is a bug, and say so."""
    logging.getLogger("rokumen").exception("Please report this")
    return Refusal("fault", _("Rokumen hit a bug here. The server's console has the details."))


def described(refusal: Refusal, language: Language) -> Refused:
    refused = Refused(refusal.code, say(refusal.reason, language))
    if isinstance(refusal, DiceNeeded):
        refused.next_roll = NextRoll(refusal.count, refusal.sides, refusal.matter)
    return refused


def on_refusal(request: Request, refusal: Refusal, status: int | None = None) -> Response[Any]:
    status = status or STATUS.get(refusal.code, 400)
    if "text/html" in request.headers.get("accept", "") and "app" in request.scope:
        return page(request, "refused.html", status, refusal=refusal)
    return Response(described(refusal, language_of(request)), status_code=status)


def on_fault(request: Request, error: Exception) -> Response[Any]:
    """Trouble with the disk is no bug, wherever it strikes."""
    return on_refusal(request, not_saved(error) if isinstance(error, OSError) else fault())


def on_http_error(request: Request, error: HTTPException) -> Response[Any]:
    if error.status_code == 404:
        return on_refusal(request, not_found())
    if error.status_code == 413:
        return on_refusal(request, _too_large(request))
    extra = error.extra if isinstance(error.extra, list) else []
    causes = [f"{cause.get('key')}: {cause.get('message')}" for cause in extra] or error.detail
    reason = _("That request cannot be used: {causes}", causes=causes)
    response = on_refusal(request, Refusal("malformed", reason), error.status_code)
    response.headers.update(error.headers or {})
    return response


def _too_large(request: Request) -> Refusal:
    most = request.route_handler.resolve_request_max_body_size() or 0
    size = f"{most // MB} MB" if most >= MB else f"{most // 1024} KB"
    return Refusal("too_large", _("That request is over the limit of {size}.", size=size))
