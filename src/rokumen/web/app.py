"""Putting the server together."""

import mimetypes
import pkgutil
from importlib import import_module
from typing import Any, Final

import uvicorn
from litestar import Litestar, Router
from litestar.config.compression import CompressionConfig
from litestar.datastructures import CacheControlHeader, State
from litestar.exceptions import HTTPException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp

from rokumen.kernel.refusal import Refusal
from rokumen.web.errors import on_fault, on_http_error, on_refusal
from rokumen.web.guard import guard
from rokumen.web.render import WEB, extras, static_root
from rokumen.web.site import Site, WaryRequest

MAX_MESSAGE_BYTES: Final = 256 * 1024
"""Routes that take uploads set limits of their own."""
STATIC_TYPES: Final = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
KEEP: Final = CacheControlHeader(max_age=365 * 24 * 3600, immutable=True)


def create_app(site: Site) -> ASGIApp:
    app = Litestar(
        [*_routers(), *_static_routers()],
        state=State({"site": site}),
        lifespan=[site.rooms.running()],
        exception_handlers={Refusal: on_refusal, HTTPException: on_http_error, Exception: on_fault},
        request_class=WaryRequest,
        request_max_body_size=MAX_MESSAGE_BYTES,
        compression_config=CompressionConfig("gzip", gzip_compress_level=4, exclude="/media/"),
        logging_config=None,  # It would log addresses, which can hold an invite.
        openapi_config=OpenAPIConfig(
            "Rokumen",
            "1",
            path="/api",
            render_plugins=[JsonRenderPlugin()],
            use_handler_docstrings=True,
            components=Components(
                security_schemes={"token": SecurityScheme("http", scheme="bearer")}
            ),
        ),
    )
    return guard(app, site)


def server_config(site: Site, **options: Any) -> uvicorn.Config:
    """No access log, since invites are in addresses; no deflate, which costs memory per seat."""
    return uvicorn.Config(
        create_app(site),
        access_log=False,
        log_level="warning",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=3,
        **options,
    )


def _routers() -> list[Router]:
    """Every module or package here that has a ``router``."""
    modules = (import_module(f"{__package__}.{m.name}") for m in pkgutil.iter_modules([str(WEB)]))
    return [module.router for module in modules if hasattr(module, "router")]


def _static_routers() -> list[Router]:
    # Windows' registry often calls scripts text/plain, which browsers then refuse to run.
    for suffix, kind in STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    folders = {"": WEB / "static", **extras("static")}
    return [
        create_static_files_router(
            f"{static_root()}/{name}", [folder], name=f"static-{name}", cache_control=KEEP
        )
        for name, folder in folders.items()
    ]
