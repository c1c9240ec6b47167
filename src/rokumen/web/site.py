"""One running server's rooms, keys and address."""

import asyncio
import os
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from litestar import Request as LitestarRequest
from litestar.connection import ASGIConnection

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.table.records import new_secret
from rokumen.table.rooms import Rooms
from rokumen.web.limits import RateLimit

_ = phrasebook(__name__)

Connection: TypeAlias = ASGIConnection[Any, Any, Any, Any]
Request: TypeAlias = LitestarRequest[Any, Any, Any]


class WaryRequest(Request):
    async def json(self) -> Any:
        try:
            return await super().json()
        except RecursionError:
            raise Refusal("malformed", _("That request is nested too deeply.")) from None


class Site:
    def __init__(self, data: Path, *, host_key: str | None = None, public_url: str = "") -> None:
        self.data = data
        self.rooms = Rooms(data)
        self.host_key = (
            host_key or os.environ.get("ROKUMEN_HOST_KEY", "").strip() or _kept_key(data)
        )
        self.public_url = public_url.rstrip("/")
        """Where friends reach this server. A tunnel sets it once it knows."""
        self.commands = RateLimit(burst=100, per_second=20)
        self.joins = RateLimit(burst=64, per_second=1)
        self.failures = RateLimit(burst=30, per_second=1)
        self._queues = WeakValueDictionary[Hashable, asyncio.Lock]()

    def one_at_a_time(self, *work: Hashable) -> asyncio.Lock:
        """Heavy work of one kind queues up, so that a burst of it costs others no more than one."""
        return self._queues.setdefault(work, asyncio.Lock())

    def shared_url(self, connection: Connection) -> str:
        """The address for invites and personal links, wherever the GM is browsing from."""
        scheme = "https" if connection.scope["scheme"] in {"https", "wss"} else "http"
        return self.public_url or f"{scheme}://{connection.headers['host']}"


def site_of(connection: Connection) -> Site:
    site: Site = connection.app.state.site
    return site


def _kept_key(data: Path) -> str:
    path = data / "host-key"
    try:
        path.touch(mode=0o600)
        if not (key := path.read_text(encoding="utf-8-sig").strip()):
            path.write_text(key := new_secret(), encoding="utf-8")
    except (OSError, UnicodeDecodeError) as error:
        reason = _("The host key in {path} cannot be used: {why}", path=path, why=error)
        raise Refusal("storage", reason) from error
    return key
