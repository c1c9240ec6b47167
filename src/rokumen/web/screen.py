"""One browser's picture of the table, as plain data: who is shown, and which offers go where."""

from functools import cached_property
from typing import Any, Final, Literal, TypeAlias
from urllib.parse import urlsplit

import segno
from markupsafe import Markup
from msgspec import Struct

from rokumen.kernel.commands import Offer, Place
from rokumen.kernel.common import TakeReady
from rokumen.kernel.roster import Side, Token
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Language, Text, Words, phrasebook
from rokumen.packs.references import built_in_backdrops
from rokumen.systems import SYSTEMS
from rokumen.table.perspective import Perspective
from rokumen.table.records import Role, SeatId
from rokumen.web.backdrops import picture_url
from rokumen.web.faces import Face, Form, face, form, form_id
from rokumen.web.render import macros

_ = phrasebook(__name__)

Places: TypeAlias = tuple[Place, ...]

AT_HAND: Final[Places] = (Place.STANDING, Place.INLINE)
ANSWERS: Final[Places] = (Place.PROMPT, Place.ANSWER)
CHOICES: Final[Places] = (*ANSWERS, Place.TURN)
DIRECTING: Final[Places] = (Place.DIRECT, Place.PREPARED, Place.ACTION)
MAX_ASKED: Final = 8
"""Characters whose choices one screen lists at once. The rest follow as these are answered."""
FULL_TABLE: Final = 6
"""With this many seated, the invite is no longer pressed on the GM."""


class Watching(Struct, frozen=True):
    """What a browser has open. Nothing else is drawn for it."""

    focus: Id = ""
    panel: Literal["", "sheet", "gm", "notes", "room"] = ""
    speaker: Id = ""
    palette: bool = False
    unfolded: frozenset[str] = frozenset()


class Choices(Struct, frozen=True):
    """What one character, or the GM, is being asked."""

    token: Token | None
    offers: list[Offer]

    def at(self, place: Place) -> list[Offer]:
        return [offer for offer in self.offers if offer.command.place == place]


class Invite(Struct, frozen=True):
    link: str
    is_local: bool
    """It would lead a friend's browser to their own machine."""


class Joining(Struct, frozen=True):
    """The ways to get a character."""

    unplayed: list[Token]
    ready: list[tuple[Face, str]]
    """The pack's ready characters, with their icons."""
    others: list[Face]


class Cues(Struct, frozen=True):
    """What the GM may want next in this scene, apart from the rules."""

    notes: Text
    seats: list[SeatId]
    allies: list[Token]
    """To hand to a seat."""
    handouts: dict[str, Text]
    next_scene: tuple[str, Text] | None


class Screen:
    def __init__(
        self, table: Perspective, language: Language, watching: Watching, address: str, token: str
    ) -> None:
        self.table, self.language, self.watching = table, language, watching
        self.address, self.token = address, token
        self.package = SYSTEMS[table.system.id]

    @property
    def path(self) -> str:
        return f"/r/{self.table.room_id}"

    @property
    def link(self) -> str:
        return f"{self.address}{self.path}"

    @cached_property
    def pictures(self) -> dict[Id, str]:
        return {who: self.media(name) for who, name in self.table.portraits.items()}

    @property
    def system(self) -> Any:
        """The system's own macros."""
        return macros(self.language, f"{self.package}/table.html")

    # Who is in the light

    @property
    def cast(self) -> list[Id]:
        return list(self.table.tokens)

    @property
    def focus(self) -> Token | None:
        """The character whose sheet is shown: the one picked, or a player's own."""
        own = () if self.table.gm else self.table.member.characters
        tokens = self.table.tokens
        return next((tokens[who] for who in (self.watching.focus, *own) if who in tokens), None)

    @cached_property
    def actor(self) -> Token | None:
        """The character whose actions are listed."""
        table, focus = self.table, self.focus
        if focus and focus.id in table.mine:
            return focus
        return table.roster[table.mine[0]] if table.mine and not table.gm else None

    @property
    def at_ease(self) -> bool:
        return not self.table.waiting

    @cached_property
    def awaited(self) -> Words:
        roster = self.table.roster
        names = [roster[who].name if who in roster else _("the GM") for who in self.table.waiting]
        return _("Waiting for {names}", names=names or _("the GM"))

    @cached_property
    def my_move(self) -> bool:
        table = self.table
        if table.gm:
            return any(who not in table.players for who in table.waiting)
        return any(table.seat.controls(who) for who in table.waiting)

    @property
    def left_to_players(self) -> list[Token]:
        """Those waited for whose players are here. The GM answers for them only on purpose."""
        return [self.table.roster[who] for who in self.table.waiting if who in self._theirs]

    @cached_property
    def _theirs(self) -> set[Id]:
        """For the GM: the characters whose players are here, but for the one in focus."""
        players, actor = self.table.players.items() if self.table.gm else (), self.actor
        return {who for who, player in players if player.present} - {actor.id if actor else ""}

    # Offers

    @cached_property
    def _asked(self) -> list[Id]:
        """Those waited for whose choices this screen lists."""
        table, theirs = self.table, self._theirs
        return [who for who in table.waiting if who in table.mine and who not in theirs][:MAX_ASKED]

    @cached_property
    def _offered(self) -> dict[Id | None, list[Offer]]:
        """Every offer that is shown outside the panel, by whom it is about."""
        table, actor = self.table, self.actor
        places = {None: AT_HAND + CHOICES + DIRECTING} | dict.fromkeys(table.mine, AT_HAND)
        places |= dict.fromkeys(self._asked, AT_HAND + CHOICES)
        if actor:  # A player is shown what to do with a turn only when it could be theirs.
            may_go = actor.id in self._asked or table.gm or not table.waiting
            places[actor.id] = AT_HAND + (CHOICES if may_go else ANSWERS) + (Place.ACTION,)
        return {who: table.offers(who, wanted) for who, wanted in places.items()}

    def _at(self, who: Id | None, places: Places) -> list[Offer]:
        return [offer for offer in self._offered[who] if offer.command.place in places]

    def _at_hand(self, place: Place) -> list[Offer]:
        lists = self._offered.values()
        return [o for offers in lists for o in offers if o.command.place is place and not o.refusal]

    @cached_property
    def choices(self) -> list[Choices]:
        return [
            Choices(self.table.roster[who] if who else None, offers)
            for who in dict.fromkeys([None, *self._asked, self.actor.id if self.actor else None])
            if (offers := self._at(who, CHOICES))
        ]

    @cached_property
    def prompt(self) -> Offer | None:
        """The one answer that gets the large button, if there is just one."""
        prompts = [o for choices in self.choices for o in choices.at(Place.PROMPT) if not o.refusal]
        return prompts[0] if len(prompts) == 1 else None

    @property
    def large_button(self) -> tuple[str, str, Words] | None:
        """The id of the prompt's form, its icon and its label."""
        offer = self.prompt
        return (form_id(offer.command, offer.fields), offer.icon, offer.label) if offer else None

    @property
    def answers(self) -> list[Face]:
        """With one question asked, its lesser answers stand beside the standing offers."""
        return self.faces(self.choices[0].at(Place.ANSWER)) if len(self.choices) == 1 else []

    @property
    def optional(self) -> list[Face]:
        """A player's standing offers reach the GM only for the character in focus."""
        return [
            face(self.table, offer)
            for offer in self._at_hand(Place.STANDING)
            if offer.command.gm_only or getattr(offer.command, "who", None) not in self._theirs
        ]

    @property
    def inline(self) -> list[tuple[Any, Words]]:
        """The commands that the system draws itself, and their labels."""
        return [(offer.command, offer.label) for offer in self._at_hand(Place.INLINE)]

    @property
    def directions(self) -> list[Face]:
        """What is about nobody and kept at hand. Of things prepared, only this scene's."""
        prepared = self.table.backstage.scene.prepared if self.table.backstage else ()
        return [
            face(self.table, offer)
            for offer in self._at(None, DIRECTING)
            if not offer.refusal
            if offer.command.place is not Place.PREPARED
            or getattr(offer.command, "key", None) in prepared
        ]

    @property
    def deeds(self) -> list[Face]:
        return self.faces(self._at(self.actor.id, (Place.ACTION,))) if self.actor else []

    @property
    def joining(self) -> Joining:
        table, ready, others = self.table, [], []
        for offer in table.offers(None, (Place.JOIN,)):
            if isinstance(offer.command, TakeReady) and not offer.refusal:
                ready.append((face(table, offer), offer.command.sheet(table.game).icon))
            else:
                others.append(face(table, offer))
        return Joining([] if table.gm else self._unplayed(Side.PC), ready, others)

    @property
    def newcomer(self) -> Joining | None:
        """For a player who has no character."""
        return self.joining if self.table.role is Role.PLAYER and not self.actor else None

    def offers(self, who: Id | None, *places: str) -> list[Face]:
        return self.faces(self.table.offers(who, tuple(map(Place, places))))

    def faces(self, offers: list[Offer]) -> list[Face]:
        return [face(self.table, offer) for offer in offers]

    def form(self, offer: Offer) -> Form:
        return form(self.table, offer)

    # The GM's own

    @property
    def cues(self) -> Cues | None:
        if not (stage := self.table.backstage):
            return None
        seats = [person.seat for person in self.table.people[1:]]
        unseen = (key for key in stage.scene.handouts if not stage.handed.get(key))
        following = stage.next_scene
        return Cues(
            stage.scene.notes,
            seats,
            self._unplayed(Side.ALLY) if seats else [],
            {key: stage.pack.handouts[key].name for key in unseen},
            (following, stage.pack.scenes[following].name) if following else None,
        )

    @property
    def has_prepared(self) -> bool:
        return bool(self.table.offers(None, (Place.PREPARED,)))

    @property
    def scenes(self) -> list[tuple[str, Text, str]]:
        """The pack's, by key, name and backdrop."""
        scenes = self.table.backstage.pack.scenes if self.table.backstage else {}
        return [(key, scene.name, self.backdrop(scene.backdrop)) for key, scene in scenes.items()]

    @property
    def claims(self) -> list[tuple[SeatId, str, str]]:
        """Each seat that a new device asks for, its name, and the code that the device shows."""
        return [
            (person.seat, person.name, claim.code)
            for claim in (self.table.backstage.claims if self.table.backstage else ())
            for person in self.table.people
            if person.seat == claim.seat
        ]

    @property
    def invite(self) -> Invite | None:
        if not (stage := self.table.backstage):
            return None
        is_local = urlsplit(self.link).hostname in {"localhost", "127.0.0.1", "::1"}
        return Invite(f"{self.link}/join/{stage.invite}", is_local)

    @property
    def inviting(self) -> Invite | None:
        """The invite, until play begins."""
        table = self.table
        begun = table.waiting or (table.backstage and table.backstage.scene_key)
        return None if begun or len(table.people) >= FULL_TABLE else self.invite

    def _unplayed(self, side: Side) -> list[Token]:
        tokens, played = self.table.roster.values(), self.table.players
        return [t for t in tokens if t.side is side and not t.hidden and t.id not in played]

    # Chat and the stage

    @property
    def phrases(self) -> tuple[Id | None, list[Words]] | None:
        """While the palette is open: whose it is, and its lines."""
        if not self.watching.palette:
            return None
        who = self.watching.speaker
        return who if who in self.table.tokens else None, self.table.palette(who)

    @property
    def setting(self) -> tuple[str, str]:
        """The addresses of the backdrop and the music."""
        stage = self.table.stage
        return self.backdrop(stage.backdrop), stage.music and self.media(stage.music)

    def media(self, name: str) -> str:
        return f"{self.path}/media/{name}"

    def backdrop(self, name: str) -> str:
        return picture_url(self.path, name)

    @staticmethod
    def qr_code(link: str) -> Markup:
        code = segno.make(link).svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr")
        return Markup(code)

    backdrops = built_in_backdrops()
