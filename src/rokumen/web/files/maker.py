"""Making a character for a shipped game, outside any room. Anyone may, and nothing is kept."""

from base64 import b64encode
from typing import Any, Final

from litestar import Response, get, post
from litestar.params import FromPath, JSONBody

from rokumen.exchange.departure import FORMS, Departure
from rokumen.i18n import say
from rokumen.kernel.commands import Command, Offer, Place
from rokumen.kernel.common import AnyGame
from rokumen.kernel.seat import ONLOOKER
from rokumen.packs import shipped, shipped_ids
from rokumen.systems import SYSTEMS, system
from rokumen.web.errors import not_found
from rokumen.web.render import language_of, page, render
from rokumen.web.site import Request, site_of


def _game(request: Request, system_id: str, pack_id: str) -> AnyGame:
    site_of(request).commands.spend("maker")
    return system(system_id)(shipped(system_id, pack_id))


def _joining(game: AnyGame) -> list[Offer]:
    kinds = [kind for kind in game.commands if kind.place is Place.JOIN]
    return list(game.offers_for(None, ONLOOKER, kinds))


def _command(game: AnyGame, data: dict[str, Any]) -> Command[Any]:
    command = game.parse(data)
    if all(type(offer.command) is not type(command) for offer in _joining(game)):
        raise not_found()
    return command


@get("/characters")
async def choose_game(request: Request) -> Response[str]:
    packs = (shipped(each, id_) for each in SYSTEMS for id_ in shipped_ids(each))
    games = [(system(pack.system), pack) for pack in packs if pack.characters]
    return page(request, "files/games.html", games=games)


@get("/characters/{system_id:str}/{pack:str}")
async def maker(request: Request, system_id: FromPath[str], pack: FromPath[str]) -> Response[str]:
    game = _game(request, system_id, pack)
    context = {"game": game, "offers": _joining(game), "seat": ONLOOKER, "folder": SYSTEMS[game.id]}
    return page(request, "files/maker.html", 200, **context)


@post("/characters/{system_id:str}/{pack:str}/note", media_type="text/plain", status_code=200)
async def note(
    request: Request, system_id: FromPath[str], pack: FromPath[str], data: JSONBody[dict[str, Any]]
) -> str:
    """What the values chosen so far come to. The name may still be missing."""
    game = _game(request, system_id, pack)
    offer = game.offer(_command(game, data), ONLOOKER)
    if offer.refusal:
        raise offer.refusal
    for name, field in offer.fields.items():
        if field.kind != "line":
            field.check(getattr(offer.command, name))
    return say(offer.command.note(game, ONLOOKER), language_of(request))


@post("/characters/{system_id:str}/{pack:str}", media_type="text/html", status_code=200)
async def make(
    request: Request, system_id: FromPath[str], pack: FromPath[str], data: JSONBody[dict[str, Any]]
) -> str:
    """The character's sheet, with its files inside the links."""
    game, language = _game(request, system_id, pack), language_of(request)
    game.play(_command(game, data), ONLOOKER)
    (token,) = game.roster(ONLOOKER)
    files = {form: Departure(game, token.id, language).file(form) for form in FORMS}
    links = {
        form: (f"data:{file.media_type};base64,{b64encode(file.content).decode()}", file.name)
        for form, file in files.items()
    }
    html = render(
        "files/made.html",
        language,
        folder=SYSTEMS[game.id],
        token=token,
        details=game.details(ONLOOKER, token.id),
        links=links,
        clipboard=files["ccfolia"].content.decode(),
    )
    return str(html)


HANDLERS: Final = [choose_game, maker, note, make]
