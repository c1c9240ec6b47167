"""The pack editor: for the host's library, and for each room's own copy of its pack."""

from litestar import Router

from rokumen.web.editor import forms, overview, pictures, shelf, uploads

_AT_A_DESK = [*overview.HANDLERS, *forms.HANDLERS, *pictures.HANDLERS, *uploads.HANDLERS]

router = Router(
    "/",
    route_handlers=[
        Router("/packs", route_handlers=shelf.HANDLERS),
        Router("/packs/{system:str}/{pack:str}", route_handlers=_AT_A_DESK),
        Router("/r/{room:str}/pack", route_handlers=_AT_A_DESK),
    ],
    include_in_schema=False,
)
