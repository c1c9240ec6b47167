"""The parts of the table's page that are redrawn, each by the macro of its name.

A macro's parameters name what it draws: attributes of the ``Screen`` or its ``Perspective`` or, in
a system's template, of the seat's view. It runs only on data that it has not drawn before, unless
it takes the ``screen`` itself.
"""

from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import Final, TypeAlias

from jinja2.runtime import Macro
from markupsafe import Markup, escape

from rokumen.i18n import say
from rokumen.kernel.text import Language
from rokumen.table.records import Line
from rokumen.web.errors import fault
from rokumen.web.kept import kept
from rokumen.web.render import macros
from rokumen.web.screen import Screen

Painter: TypeAlias = Callable[[Screen], str]

SYSTEM: Final = "{system}/table.html"
BESIDE_THE_VIEW: Final = {"roster", "inline"}
"""What else a system's macros may name."""

TV_REGIONS: Final = {
    "table/top.html": ("heading", "awaiting"),
    "table/party.html": ("party",),
    "table/stage.html": ("scenery", "figures"),
    "table/action.html": ("welcome", "standing", "choices", "directing", "actions", "thumb"),
    SYSTEM: ("status", "stage", "tray"),
}
SEAT_REGIONS: Final = TV_REGIONS | {
    "table/top.html": ("heading", "awaiting", "tools"),
    "table/panel.html": ("panel",),
    "table/chat.html": ("tabs", "speakers"),
}


def regions(screen: Screen, *, tv: bool = False) -> dict[str, str]:
    drawn: dict[str, str] = {}
    for name, paint in _painters(screen.package, screen.language, tv).items():
        try:
            drawn[name] = paint(screen)
        except Exception:  # The other regions still work, so the GM can undo what led here.
            drawn[name] = _apology(screen)
    try:
        return drawn | _cards(screen)
    except Exception:
        return drawn | {"party": _apology(screen)}


def _apology(screen: Screen) -> Markup:
    return escape(say(fault().reason, screen.language))


def _cards(screen: Screen) -> dict[str, str]:
    """Each is a region of its own, since few of them change at once."""
    table, party, cards = screen.table, macros(screen.language, "table/party.html"), {}
    system, actor, pictures, players = screen.system, screen.actor, screen.pictures, table.players
    for who, token in table.tokens.items():
        piece = table.pieces.get(who)
        card = (party.counters, piece) if piece else (system.card, table.view.cards[who])
        marks = (pictures.get(who), players.get(who), who in table.waiting, token is actor)
        cards[f"slot-{who}"] = kept(party.character, token, *marks, *card)
    return cards


def log_lines(screen: Screen, lines: Iterable[Line]) -> Markup:
    macro, pictures = macros(screen.language, "table/log.html").line, screen.pictures
    return Markup("".join([kept(macro, line, pictures.get(line.who)) for line in lines]))


@cache
def _painters(system: str, language: Language, tv: bool) -> dict[str, Painter]:
    return {
        name: _painter(getattr(macros(language, template.format(system=system)), name), template)
        for template, names in (TV_REGIONS if tv else SEAT_REGIONS).items()
        for name in names
    }


def _painter(macro: Macro, template: str) -> Painter:
    def path(name: str) -> str:
        if template == SYSTEM and name not in BESIDE_THE_VIEW:
            return f"table.view.{name}"
        return name if hasattr(Screen, name) else f"table.{name}"

    if list(macro.arguments) == ["screen"]:
        return macro
    needs = attrgetter(*map(path, macro.arguments))
    if len(macro.arguments) == 1:
        return lambda screen: kept(macro, needs(screen))
    return lambda screen: kept(macro, *needs(screen))
