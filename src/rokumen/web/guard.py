"""What every request passes first: Host and Origin checks, and the browser's security headers."""

import ipaddress
from typing import Final, cast
from urllib.parse import urlsplit

from litestar import Response
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from rokumen.web.site import Site

HEADERS: Final = {
    "content-security-policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self';"
        " frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
# Dice are no secret, and the JSON API takes no cookies, so other sites can borrow nothing there.
COOKIE_FREE: Final = ("/v2/", "/api/")


def guard(app: ASGIApp, site: Site) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        problem = None if cast(str, scope["type"]) == "lifespan" else _problem(scope, site)
        if not problem:
            await app(scope, receive, send_with_headers)
        elif cast(str, scope["type"]) == "websocket":
            await send({"type": "websocket.close", "code": 1008, "reason": None})
        else:
            refusal = Response(problem, status_code=403, media_type="text/plain")
            await refusal.to_asgi_response(None, None)(scope, receive, send_with_headers)  # type: ignore[arg-type]

    return guarded


def _problem(scope: Scope, site: Site) -> str | None:
    headers = Headers.from_scope(scope)
    host, public = headers.get("host", ""), urlsplit(site.public_url)
    if not _is_ours(host, public.hostname):
        return "Unknown Host. Start Rokumen with --public-url set to this address."
    if scope.get("method") in {"GET", "HEAD"} or scope["path"].startswith(COOKIE_FREE):
        return None
    origin = headers.get("origin")
    if origin is None:  # Not a browser: every one sends Origin with a POST or a WebSocket.
        return None
    if origin.partition("://")[2] not in {host, public.netloc or host}:
        return "That request came from another site."
    return None


def _is_ours(host: str, public_name: str | None) -> bool:
    """A name that someone else controls could be pointed at this machine. An IP address cannot."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in {"localhost", public_name} or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
