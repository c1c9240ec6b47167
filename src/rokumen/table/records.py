"""What a room keeps. All of it is saved, so a change here needs a migration."""

import hashlib
import secrets
from enum import StrEnum, auto
from typing import Any, Final, Literal, TypeAlias

from msgspec import Struct

from rokumen.kernel.events import Roll, Tone
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Text

SeatId: TypeAlias = str
GM_SEAT: Final[SeatId] = "gm"
MAIN_TAB: Final = "main"
STANDARD_TABS: Final = (MAIN_TAB, "info", "other")
COLOURS: Final = 10


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def digest(token: str) -> str:
    """Tokens are long and random, so a plain hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Role(StrEnum):
    GM = auto()
    PLAYER = auto()
    SPECTATOR = auto()


class Member(Struct, frozen=True):
    """Someone with a seat."""

    id: SeatId
    name: str
    role: Role
    colour: int = 0
    characters: tuple[Id, ...] = ()
    token_digests: tuple[str, ...] = ()

    @property
    def seat(self) -> Seat:
        return Seat(self.role is Role.GM, frozenset(self.characters))


NOBODY: Final = Member("", "", Role.SPECTATOR)
"""Whom the TV view is drawn for."""


class Claim(Struct, frozen=True):
    """A new device asking for an old seat. Both it and the GM are shown the code."""

    code: str
    seat: SeatId
    token_digest: str


class Setup(Struct, frozen=True, kw_only=True):
    """Everything about a room that undo leaves alone, apart from the log and the pack."""

    name: str
    invite: str
    members: dict[SeatId, Member]
    claims: tuple[Claim, ...] = ()
    locked: bool = False
    real_dice: bool = False
    odds: bool = True
    tabs: tuple[str, ...] = ()
    scene: str = ""
    backdrop: str = ""
    music: str = ""
    memo: str = ""
    handed: dict[str, tuple[SeatId, ...]] = {}
    portraits: dict[Id, str] = {}
    palettes: dict[Id, str] = {}
    notes: dict[Id, str] = {}
    clock_offset: float = 0.0
    """Lets an imported room carry on from its own time."""


class Counter(Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    value: int
    maximum: int | None = None


class Piece(Struct, frozen=True, forbid_unknown_fields=True):
    """A plain token: a name and counters that no rule knows about."""

    name: str
    counters: tuple[Counter, ...] = ()
    params: dict[str, str] = {}


class Mark(Struct, frozen=True):
    """A point that undo can go back to."""

    revision: int
    label: Text
    at: float
    free_for: SeatId | None
    """The seat that may go back without the GM: all since is theirs, and gave nothing away."""
    public: bool
    """Everyone was told of something since."""


class Revision(Struct, frozen=True, kw_only=True):
    """The game after one command. Saved whole, so that old rooms never re-run newer rules."""

    number: int
    at: float
    state: Any
    pieces: dict[Id, Piece] = {}
    step: int = 0
    """Counts the revisions that everyone was told of, so it betrays no hidden ones."""
    seat: SeatId = GM_SEAT
    command: Any = None
    faces: tuple[int, ...] = ()
    last_choice: Mark | None = None
    last_action: Mark | None = None
    last_roll: int = 0
    """The revision whose provisional entries an amendment would strike out."""


class Line(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An entry of the log, as one seat reads it."""

    kind: Literal["chat", "rules", "table"]
    text: Text
    seq: int = 0
    at: float = 0.0
    tab: str = MAIN_TAB
    seat: SeatId = ""
    speaker: Text = ""
    who: Id = ""
    icon: str = ""
    colour: int = 0
    result: Text = ""
    roll: Roll | None = None
    tone: Tone = "plain"
    private: bool = False
    whispered_to: tuple[str, ...] = ()
    real_dice: bool = False
    struck: bool = False


class Entry(Struct, frozen=True, omit_defaults=True):
    """A line and its audience. ``readers`` alone get a private line, or ``secret`` for its text."""

    line: Line
    readers: tuple[SeatId, ...] = ()
    secret: Text | None = None
    revision: int | None = None
    provisional: bool = False
