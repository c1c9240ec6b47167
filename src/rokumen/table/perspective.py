"""A room as one seat may know it. Pages, the API and exports are drawn from this alone."""

from functools import cache, cached_property
from typing import Any

from msgspec import Struct

from rokumen.kernel.commands import Command, Offer, Place
from rokumen.kernel.figures import Odds
from rokumen.kernel.game import Game
from rokumen.kernel.pack import Handout, Scene
from rokumen.kernel.roster import Side, Token
from rokumen.kernel.seat import THE_GM, Id
from rokumen.kernel.text import Text, Words
from rokumen.table.commands.history import Undo, nothing_to_undo
from rokumen.table.records import STANDARD_TABS, Claim, Member, Piece, Role, SeatId, Setup
from rokumen.table.room import Room


class Person(Struct, frozen=True):
    seat: SeatId
    name: str
    role: Role
    colour: int
    present: bool
    characters: tuple[Id, ...]


class Stage(Struct, frozen=True):
    name: Text
    text: Text
    backdrop: str
    music: str


class Backstage(Struct, frozen=True):
    """What only the GM knows of the room."""

    invite: str
    claims: tuple[Claim, ...]
    scene_key: str
    scene: Scene
    next_scene: str | None
    handed: dict[str, tuple[SeatId, ...]]
    pack: Any


class Perspective:
    def __init__(self, room: Room, member: Member) -> None:
        self.member, self.seat, self.role = member, member.seat, member.role
        self.gm = member.role is Role.GM
        self.room_id, self.system = room.id, room.system
        self._room, self._head, self._pack = room, room.head, room.pack
        self._setup: Setup = room.setup
        self._scene = room.pack.scenes.get(room.setup.scene) or Scene(name="")
        self.game = room.shown_game()
        """For asking the rules on this seat's behalf. Its state is not for showing."""
        self.step = room.head.step
        self.name, self.memo = room.setup.name, room.setup.memo
        self.locked, self.real_dice = room.setup.locked, room.setup.real_dice
        self.shows_odds = room.setup.odds
        self.tabs = STANDARD_TABS + room.setup.tabs
        self.pieces: dict[Id, Piece] = room.head.pieces
        self.stage = Stage(
            self._scene.name, self._scene.text, room.setup.backdrop, room.setup.music
        )
        self.backstage = self._backstage() if self.gm else None

    # Characters and people

    @cached_property
    def roster(self) -> dict[Id, Token]:
        return {token.id: token for token in self.game.roster(self.seat)}

    @cached_property
    def tokens(self) -> dict[Id, Token]:
        """The roster, and the plain tokens."""
        pieces = self.pieces.items()
        return self.roster | {who: Token(who, piece.name, Side.NEUTRAL) for who, piece in pieces}

    @cached_property
    def mine(self) -> list[Id]:
        return [who for who in self.roster if self.seat.controls(who)]

    @property
    def voices(self) -> dict[Id, Text]:
        """Whom the seat may speak as."""
        return {who: token.name for who, token in self.tokens.items() if self.seat.controls(who)}

    @cached_property
    def people(self) -> list[Person]:
        present = {watcher.seat for watcher in self._room.watchers} | {self.member.id}
        return [
            Person(m.id, m.name, m.role, m.colour, m.id in present, known)
            for m in self._setup.members.values()
            for known in [tuple(who for who in m.characters if who in self.tokens)]
        ]

    @cached_property
    def players(self) -> dict[Id, Person]:
        """Who plays each character that is not left to the GM."""
        return {who: person for person in self.people for who in person.characters}

    @cached_property
    def waiting(self) -> list[Id]:
        """Whose choice it is. Waiting for someone hidden reads as waiting for the GM."""
        known = (who if who in self.roster else THE_GM for who in self.game.waiting())
        return list(dict.fromkeys(known))

    @cached_property
    def view(self) -> Any:
        return self.game.view(self.seat)

    def details(self, who: Id) -> Struct:
        return self.game.details(self.seat, self.game.token(who, self.seat).id)

    def palette(self, who: Id) -> list[Words]:
        if not self.seat.controls(who):
            return []
        own = self._setup.palettes.get(who, "").splitlines()
        printed = self.game.palette(who) if who in self.roster else ()
        return [*(line for line in own if line.strip() and not line.startswith("//")), *printed]

    def notes(self, who: Id) -> tuple[str, str]:
        """A character's own palette as typed, and its notes."""
        if not self.seat.controls(who):
            return "", ""
        return self._setup.palettes.get(who, ""), self._setup.notes.get(who, "")

    # What can be done

    def offers(self, who: Id | None, places: tuple[Place, ...] = tuple(Place)) -> list[Offer]:
        """The offers for one of the seat's characters or, with ``None``, about nobody."""
        if self.member.role is Role.SPECTATOR or (who and not self.seat.controls(who)):
            return []
        return list(self.game.offers_for(who, self.seat, _kinds(self.system, places)))

    def odds(self, command: Command[Any]) -> Odds | None:
        return command.odds(self.game, self.seat) if self.shows_odds else None

    @property
    def undos(self) -> list[tuple[Undo, Text]]:
        """What this seat may take back, the whole action first."""
        found: dict[int, tuple[Undo, Text]] = {}
        for undo in (Undo(whole=True), Undo(whole=False)):
            if mark := undo.target(self._head, self.member):
                found.setdefault(mark.revision, (undo, mark.label))
        return list(found.values())

    @property
    def why_no_undo(self) -> Words:
        return nothing_to_undo(self.role).reason

    # The stage

    @property
    def portraits(self) -> dict[Id, str]:
        portraits = self._setup.portraits.items()
        return {who: picture for who, picture in portraits if picture and who in self.tokens}

    @cached_property
    def handouts(self) -> dict[str, Handout]:
        return {
            key: handout
            for key, handout in self._pack.handouts.items()
            if self.gm or self.member.id in self._setup.handed.get(key, ())
        }

    def may_fetch(self, media: str) -> bool:
        """Media follows its scene, portrait or handout."""
        handed = (handout.image for handout in self.handouts.values())
        on_stage = (self.stage.backdrop, self.stage.music, *self.portraits.values())
        return self.gm or media in (*on_stage, *handed)

    def _backstage(self) -> Backstage:
        setup, keys = self._setup, list(self._pack.scenes)
        following = dict(zip(["", *keys], keys, strict=False)).get(setup.scene)
        return Backstage(
            setup.invite,
            setup.claims,
            setup.scene,
            self._scene,
            following,
            setup.handed,
            self._pack,
        )


@cache
def _kinds(system: type[Game[Any, Any]], places: tuple[Place, ...]) -> tuple[Any, ...]:
    return tuple(kind for kind in system.commands if kind.place in places)
