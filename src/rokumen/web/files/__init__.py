"""Downloads and uploads: logs, room archives and characters."""

from litestar import Router

from rokumen.web.files import characters, maker, rooms

router = Router(
    "/",
    route_handlers=[*rooms.HANDLERS, *characters.HANDLERS, *maker.HANDLERS],
    include_in_schema=False,
)
