"""One browser's picture of the table: which offers go where, and the regions as HTML."""

import zlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Final, Literal
from urllib.parse import urlsplit

import segno
from markupsafe import Markup, escape
from msgspec import Struct
from msgspec.structs import replace

from rokumen.i18n import say
from rokumen.kernel.commands import Offer, Place
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.figures import Odds
from rokumen.kernel.roster import Side, Token
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Language, Words, phrasebook
from rokumen.packs.references import built_in_backdrops
from rokumen.systems import package
from rokumen.table.perspective import Perspective
from rokumen.table.records import Line
from rokumen.web.backdrops import picture_url
from rokumen.web.errors import fault
from rokumen.web.render import environment, fingerprint, kept, to_json

_ = phrasebook(__name__)

REGIONS: Final = ("top", "party", "stage", "action", "panel", "tabs", "speakers")
TV_REGIONS: Final = ("top", "party", "stage", "action")

CHOICES: Final = (Place.PROMPT, Place.ANSWER, Place.TURN)
AT_HAND: Final = (Place.STANDING, Place.INLINE)
DIRECTING: Final = (Place.DIRECT, Place.PREPARED, Place.ACTION)
MAX_ASKED: Final = 8
"""Characters whose choices one screen lists at once. The rest follow as these are answered."""


class Watching(Struct, frozen=True):
    """What a browser has open. Nothing else is drawn for it."""

    focus: Id = ""
    panel: Literal["", "sheet", "gm", "notes", "room"] = ""
    speaker: Id = ""
    palette: bool = False


class Choices(Struct, frozen=True):
    """What one character, or the GM, is being asked."""

    token: Token | None
    offers: list[Offer]


class Face(Struct, frozen=True):
    """An offer as a button. One tap sends it, unless it ``asks`` for values or the GM's leave."""

    command: Any
    icon: str
    label: Words
    note: Words
    odds: Odds | None = None
    asks: bool = False
    refused: bool = False
    blocked: bool = False


class Screen:
    def __init__(
        self, table: Perspective, language: Language, watching: Watching, address: str, token: str
    ) -> None:
        self.table, self.language, self.watching = table, language, watching
        self.path = f"/r/{table.room_id}"
        self.link = f"{address}{self.path}"
        self.token = token
        self.package = package(table.system.id).rpartition(".")[2]
        self.system = environment(language).get_template(f"{self.package}/table.html").module

    def regions(self, names: Iterable[str] = REGIONS) -> dict[str, str]:
        return {name: self._region(name) for name in names}

    def _region(self, name: str) -> str:
        try:
            return self.draw(f"table/{name}.html", name, self)
        except Exception:  # The other regions still work, so the GM can undo what led here.
            return escape(say(fault().reason, self.language))

    def lines(self, lines: Iterable[Line]) -> str:
        return self.draw("table/log.html", "lines", self, lines)

    def draw(self, template: str, macro: str, *arguments: object) -> str:
        module = environment(self.language).get_template(template).module
        return Markup(getattr(module, macro)(*arguments))

    def of_view(self, macro: str, *offers: list[Offer]) -> Markup:
        """What one of the system's macros draws of the view."""
        draw, view = getattr(self.system, macro), self.table.view
        return draw(view, *offers) if any(offers) else kept(draw, view, *offers, key=self._view_key)

    @cached_property
    def _view_key(self) -> bytes:
        return fingerprint(self.table.view)

    @cached_property
    def pictures(self) -> dict[Id, str]:
        return {who: self.media(name) for who, name in self.table.portraits.items()}

    @cached_property
    def awaited(self) -> Words:
        roster = self.table.roster
        names = [roster[who].name if who in roster else _("the GM") for who in self.table.waiting]
        return _("Waiting for {names}", names=names or _("the GM"))

    @cached_property
    def focus(self) -> Token | None:
        """The character whose sheet is shown: the one picked, or a player's own."""
        own = () if self.table.gm else self.table.member.characters
        tokens = self.table.tokens
        return next((tokens[who] for who in (self.watching.focus, *own) if who in tokens), None)

    @cached_property
    def actor(self) -> Token | None:
        """The character whose actions are listed."""
        table = self.table
        if self.focus and self.focus.id in table.mine:
            return self.focus
        return table.roster[table.mine[0]] if table.mine and not table.gm else None

    @cached_property
    def my_move(self) -> bool:
        table = self.table
        if table.gm:
            return any(who not in table.players for who in table.waiting)
        return any(table.seat.controls(who) for who in table.waiting)

    @cached_property
    def left_to_players(self) -> list[Token]:
        """Those waited for whose players are here. The GM answers for them only on purpose."""
        table = self.table
        return [
            table.roster[who]
            for who in table.waiting
            if table.gm and who in table.players and table.players[who].present
            if table.roster[who] != self.actor
        ]

    @cached_property
    def choices(self) -> list[Choices]:
        table, left = self.table, {token.id for token in self.left_to_players}
        asked = [who for who in table.waiting if who in table.mine and who not in left][:MAX_ASKED]
        asked += [self.actor.id] if self.actor and self.actor.id not in asked else []
        found = [Choices(table.roster[who], table.offers(who, CHOICES)) for who in asked]
        return [c for c in (Choices(None, table.offers(None, CHOICES)), *found) if c.offers]

    @cached_property
    def prompt(self) -> Offer | None:
        """The one answer that gets the large button, if there is just one."""
        offers = (offer for choices in self.choices for offer in choices.offers)
        prompts = [o for o in offers if o.command.place is Place.PROMPT and not o.refusal]
        return prompts[0] if len(prompts) == 1 else None

    @cached_property
    def at_hand(self) -> list[Offer]:
        return [offer for offer in self.table.all_offers(AT_HAND) if not offer.refusal]

    @cached_property
    def standing(self) -> list[Offer]:
        """A player's standing offers reach the GM only for the character in focus."""
        table = self.table
        theirs = {who for who, player in table.players.items() if table.gm and player.present}
        theirs -= {self.actor.id} if self.actor else set()
        return [
            offer
            for offer in self.at_hand
            if offer.command.place is Place.STANDING
            if offer.command.gm_only or getattr(offer.command, "who", None) not in theirs
        ]

    @cached_property
    def inline(self) -> list[Offer]:
        return [offer for offer in self.at_hand if offer.command.place is Place.INLINE]

    @cached_property
    def directing(self) -> list[Offer]:
        """What is about nobody and kept at hand. Of things prepared, only this scene's."""
        prepared = self.table.backstage.scene.prepared if self.table.backstage else ()
        return [
            offer
            for offer in self.table.offers(None, DIRECTING)
            if not offer.refusal
            if offer.command.place is not Place.PREPARED
            or getattr(offer.command, "key", None) in prepared
        ]

    @cached_property
    def unplayed(self) -> list[Token]:
        return self._unplayed(Side.PC)

    @property
    def unplayed_allies(self) -> list[Token]:
        return self._unplayed(Side.ALLY) if len(self.table.people) > 1 else []

    def _unplayed(self, side: Side) -> list[Token]:
        tokens, played = self.table.roster.values(), self.table.players
        return [t for t in tokens if t.side is side and not t.hidden and t.id not in played]

    @property
    def is_local(self) -> bool:
        """Whether its links would lead a friend's browser to their own machine."""
        return urlsplit(self.link).hostname in {"localhost", "127.0.0.1", "::1"}

    def offers(self, who: Id | None, *places: str) -> list[Offer]:
        return self.table.offers(who, [Place(place) for place in places])

    @staticmethod
    def picks_dice(fields: Fields) -> bool:
        return any(isinstance(field, Range) and field.dice for field in fields.values())

    def grouped(self, offers: Iterable[Offer], loose_first: bool) -> dict[str, list[Offer]]:
        """Under a folded group, loose offers would seem to belong to it."""
        groups: dict[str, list[Offer]] = {"": []} if loose_first else {}
        for offer in offers:
            groups.setdefault(say(offer.group, self.language), []).append(offer)
        return groups

    def face(self, offer: Offer) -> Face:
        table, named = self.table, (offer.command, offer.icon, offer.label)
        if offer.refusal:
            may_waive = offer.waivable and table.gm
            return Face(*named, offer.refusal.reason, None, may_waive, True, not may_waive)
        note = offer.command.note(table.game, table.seat)
        if offer.fields:
            return Face(*named, note, asks=True)
        return Face(*named, note, table.odds(offer.command))

    def form_id(self, offer: Offer) -> str:
        """Stays the same while the question does, so that an update keeps what was chosen."""
        question = to_json(offer.command) + repr(offer.fields)
        return f"form-{zlib.crc32(question.encode()):x}"

    def odds_by_count(self, command: Any, name: str, field: Range) -> dict[int, Odds | None]:
        counts = range(field.low, field.high + 1)
        return {count: self.table.odds(replace(command, **{name: count})) for count in counts}

    def media(self, name: str) -> str:
        return f"{self.path}/media/{name}"

    def backdrop(self, name: str) -> str:
        return picture_url(self.path, name)

    @staticmethod
    def qr_code(link: str) -> Markup:
        code = segno.make(link).svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr")
        return Markup(code)

    backdrops = built_in_backdrops()
