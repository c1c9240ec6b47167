"""A seat's log as a readable page, as plain text, or in CCFOLIA's layout."""

from collections.abc import AsyncIterator, Callable, Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from html import escape
from itertools import islice
from sqlite3 import Connection
from typing import ClassVar, Final

from rokumen.exchange.names import printable
from rokumen.i18n import say
from rokumen.kernel.text import Language, Words, phrasebook
from rokumen.table import log
from rokumen.table.records import COLOURS, MAIN_TAB, Line, SeatId
from rokumen.table.room import Room

_ = phrasebook(__name__)

LINES_AT_ONCE: Final = 500
NARRATOR: Final = "system"
INKS: Final = (
    *("#4b5266", "#ad271d", "#2a56ad", "#17683f", "#7d5800"),
    *("#6b3fb0", "#0b6670", "#a3286c", "#586411", "#98440a"),
)
"""The seats' colours, on white."""

_STYLE: Final = """
body { max-width: 52em; margin: 0 auto; padding: 1em; background: #f9f5ea; color: #24202b;
  font: 15px/1.6 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, .heading p { font: 700 1.4em Georgia, serif; }
article { margin: .35em 0; padding: .2em .8em; border-left: 3px solid #d2c7ad; }
article.chat { border-color: transparent; }
article.heading { margin-top: 1.5em; border: 0; border-bottom: 2px solid #7d5800; }
article.private { background: #ebe4d4; }
p { margin: 0; white-space: pre-wrap; }
small, footer { color: #615a50; }
footer { margin-top: 2em; font-size: .85em; }
.result { font-weight: 700; }
.success .result, .success.rules p { color: #17683f; }
:is(.failure, .fumble) .result, :is(.failure, .fumble, .harm).rules p { color: #ad271d; }
.struck p { text-decoration: line-through; color: #615a50; }
"""


class Layout:
    """One way to write a log out, for one reader."""

    suffix: ClassVar[str] = ".html"
    media_type: ClassVar[str] = "text/html"

    def __init__(self, room: Room, language: Language, zone: tzinfo = UTC) -> None:
        self.title, self.language, self.zone = room.setup.name, language, zone
        self.credits = [self.say(text) for text in (room.system.credit, room.pack.credit) if text]

    def head(self) -> str:
        raise NotImplementedError

    def line(self, line: Line) -> str:
        raise NotImplementedError

    def foot(self) -> str:
        raise NotImplementedError

    def say(self, words: object) -> str:
        return say(words, self.language)

    def when(self, line: Line) -> str:
        return datetime.fromtimestamp(line.at, self.zone).isoformat(" ", "minutes")[:16]

    def outcome(self, line: Line) -> str:
        """What was rolled, if anything."""
        faces = f"[{','.join(map(str, line.roll.faces))}]" if line.roll else ""
        return self.say(line.result) or faces

    def marks(self, line: Line) -> list[str]:
        marks: list[Words] = []
        if line.whispered_to:
            marks.append(_("whisper to {names}", names=line.whispered_to))
        elif line.private:
            marks.append(_("secret"))
        if line.real_dice:
            marks.append(_("real dice"))
        if line.struck:
            marks.append(_("taken back"))
        return [self.say(mark) for mark in marks]

    def message(self, line: Line, text: str, escaped: Callable[[str], str] = str) -> str:
        """The text, then its outcome and its marks."""
        rest = (self.outcome(line), *(f"({mark})" for mark in self.marks(line)))
        return " ".join(filter(None, (text, *map(escaped, rest))))


class Page(Layout):
    """Needs nothing but itself, and lets nothing in it run or load."""

    def head(self) -> str:
        inks = "".join(f".ink-{n} {{ color: {ink}; }}\n" for n, ink in enumerate(INKS))
        return (
            f'<!doctype html>\n<html lang="{self.language}">\n<meta charset="utf-8">\n'
            '<meta http-equiv="Content-Security-Policy"'
            " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(self.title)}</title>\n<style>{_STYLE}{inks}</style>\n"
            f"<h1>{escape(self.title)}</h1>\n"
        )

    def line(self, line: Line) -> str:
        states = ("private" * line.private, "struck" * line.struck)
        classes = " ".join(filter(None, (line.kind, line.tone, *states)))
        tab = [line.tab] if line.tab != MAIN_TAB else []
        when = [self.when(line)] if line.kind == "chat" or line.tone == "heading" else []
        speaker, outcome = escape(self.say(line.speaker)), escape(self.outcome(line))
        small = escape(" · ".join([*when, *tab, *self.marks(line)]))
        parts = (
            speaker and f'<b class="ink-{line.colour % COLOURS}">{speaker}</b> ',
            small and f"<small>{small}</small>",
            f"<p>{escape(self.say(line.text))}</p>",
            outcome and f'<p class="result">{outcome}</p>',
        )
        return f'<article class="{classes}">{"".join(parts)}</article>\n'

    def foot(self) -> str:
        credits = [*self.credits, self.say(_("Times are in {zone}.", zone=str(self.zone)))]
        return f"<footer>{''.join(f'<p>{escape(text)}</p>' for text in credits)}</footer>\n"


class PlainText(Layout):
    suffix: ClassVar[str] = ".txt"
    media_type: ClassVar[str] = "text/plain"

    def head(self) -> str:
        return f"{self.title} ({self.zone})\n\n"

    def line(self, line: Line) -> str:
        """Further lines are indented, so that nobody can type a line in another's name."""
        speaker = self.say(line.speaker) or "*"
        said = f"[{line.tab}] {speaker}: {self.message(line, self.say(line.text))}"
        return f"{self.when(line)} " + "\n    ".join(map(printable, said.splitlines())) + "\n"

    def foot(self) -> str:
        return "".join(f"\n{text}" for text in self.credits) + "\n"


class Ccfolia(Layout):
    """Log readers test its title and count its lines, so the credit is one more message."""

    suffix: ClassVar[str] = ".ccfolia.html"

    def head(self) -> str:
        return (
            '<!DOCTYPE html>\n<html lang="ja">\n  <head>\n    <meta charset="UTF-8" />\n'
            '    <meta name="viewport" content="width=device-width, initial-scale=1.0" />\n'
            '    <meta http-equiv="X-UA-Compatible" content="ie=edge" />\n'
            "    <title>ccfolia - logs</title>\n  </head>\n  <body>\n    \n"
        )

    def line(self, line: Line) -> str:
        ink = INKS[line.colour % COLOURS] if line.speaker else "#888888"
        typed = "<br>".join(escape(self.say(line.text)).splitlines())
        return (
            f'<p style="color:{ink};">\n'
            f"  <span> [{escape(line.tab)}]</span>\n"
            f"  <span>{escape(' '.join(self.say(line.speaker).split()) or NARRATOR)}</span> :\n"
            f"  <span>\n    {self.message(line, typed, escape)}\n  </span>\n</p>\n\n"
        )

    def foot(self) -> str:
        credit = Line(kind="table", tab="info", text="\n".join(self.credits))
        return f"{self.line(credit)}  </body>\n</html>\n"


LAYOUTS: Final[dict[str, type[Layout]]] = {"page": Page, "text": PlainText, "ccfolia": Ccfolia}


def local_zone() -> tzinfo:
    """The host's, which is usually the whole table's."""
    return timezone(datetime.now().astimezone().utcoffset() or timedelta())


async def written(room: Room, seat: SeatId, layout: Layout) -> AsyncIterator[bytes]:
    """What a seat may read of the log, a piece at a time, so that no reader is held for long."""

    def piece(db: Connection, after: int) -> bytes:
        lines = islice(log.lines(db, room.id, seat, after), min(LINES_AT_ONCE, last - after))
        return _encoded(map(layout.line, lines))

    last = await room.store.read(log.last_seq, room.id, seat)
    yield _encoded([layout.head()])
    for after in range(0, last, LINES_AT_ONCE):
        yield await room.store.scan(piece, after)
    yield _encoded([layout.foot()])


def _encoded(texts: Iterable[str]) -> bytes:
    return "".join(texts).encode(errors="replace")
