"""A4 pages to print: of a room, as one seat may know it, and of a pack, for the host."""

import asyncio
from functools import cached_property
from itertools import islice
from typing import Any

from litestar import Response, Router, get
from litestar.params import FromPath, FromQuery

from rokumen.exchange.ways import ways
from rokumen.kernel.common import AnyGame
from rokumen.kernel.fields import Choice
from rokumen.kernel.pack import Pack
from rokumen.kernel.roster import MAX_CHARACTERS, Side, Token
from rokumen.kernel.seat import GM, Id, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.packs import Library
from rokumen.systems import SYSTEMS, system
from rokumen.web import access
from rokumen.web.errors import not_found
from rokumen.web.render import language_of, macros
from rokumen.web.render import page as whole_page
from rokumen.web.site import Request, site_of

_ = phrasebook(__name__)


class Book:
    """What a system's ``print.html`` draws from. Only the GM's pages look into ``game``."""

    def __init__(self, game: AnyGame, seat: Seat, title: Text, only: Id = "") -> None:
        self.game, self.seat, self.title, self.only = game, seat, title, only
        self.credits = [text for text in (game.credit, game.pack.credit) if text]

    @property
    def party(self) -> list[tuple[Token, Any]]:
        """Each PC, with its details."""
        return self._sheets(pcs=True)

    @cached_property
    def others(self) -> list[tuple[Token, Any]]:
        return self._sheets(pcs=False)

    @cached_property
    def catalogue(self) -> Any:
        return ways(self.game.id).catalogue(self.game, self.seat.gm)

    @property
    def house_rules(self) -> list[tuple[Words, Words]]:
        """The settings that are not as the system has them."""
        settings, changed = self.game.state.settings, []
        for key, field in self.game.setting_fields.items():
            if (value := getattr(settings, key)) != getattr(type(settings)(), key):
                shown: Words = {"True": _("on"), "False": _("off")}.get(str(value), str(value))
                options = field.options if isinstance(field, Choice) else ()
                changed.append(
                    (field.label, next((o.label for o in options if o.value == value), shown))
                )
        return changed

    def _sheets(self, *, pcs: bool) -> list[tuple[Token, Any]]:
        return [
            (token, self.game.details(self.seat, token.id))
            for token in self.game.roster(self.seat)
            if (token.side is Side.PC) == pcs and self.only in ("", token.id)
        ]


class PackBook(Book):
    """A game of a pack's ready characters."""

    def __init__(self, pack: Pack) -> None:
        super().__init__(system(pack.system)(pack), GM, pack.name)
        for key, sheet in islice(pack.characters.items(), MAX_CHARACTERS):
            self.game.admit(sheet, key)

    @cached_property
    def others(self) -> list[tuple[Token, Any]]:
        """One of each NPC. They join only now, lest the sheets handed to players name them."""
        ways(self.game.id).cast_npcs(self.game, self.game.room_for(0))
        return super().others


def _printed(request: Request, book: Book, wanted: str, back: str) -> Response[str]:
    """A system names its macros in ``pages``, and those for the GM alone in ``gm_pages``."""
    folder = SYSTEMS[book.game.id]
    prints = macros(language_of(request), f"{folder}/print.html")
    pages = prints.pages | (prints.gm_pages if book.seat.gm else {})
    if wanted not in pages:
        raise not_found()
    context = {"book": book, "pages": pages, "wanted": wanted, "draw": getattr(prints, wanted)}
    return whole_page(request, "printing/page.html", 200, back=back, **context)


@get("/r/{room:str}/print")
async def print_room(
    request: Request, room: FromPath[str], page: FromQuery[str] = "sheets", who: FromQuery[str] = ""
) -> Response[str]:
    table = await access.perspective(request, room, cost=5)
    game = (await site_of(request).rooms.get(room)).game()  # Not the one that the table draws from.
    book = Book(game, table.seat, table.name, who)
    return await asyncio.to_thread(_printed, request, book, page, f"/r/{table.room_id}")


@get("/print/{system_id:str}/{pack:str}")
async def print_pack(
    request: Request, system_id: FromPath[str], pack: FromPath[str], page: FromQuery[str] = "sheets"
) -> Response[str]:
    def printed() -> Response[str]:
        found = Library.of(site_of(request).data).get(system(system_id).id, pack)
        return _printed(request, PackBook(found), page, "/packs")

    access.require_host(request)
    return await asyncio.to_thread(printed)


router = Router("/", route_handlers=[print_room, print_pack], include_in_schema=False)
