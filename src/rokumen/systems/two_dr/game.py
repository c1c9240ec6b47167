"""2DR BASIC as a game that the table can host."""

from collections.abc import Sequence
from typing import Any, ClassVar, Final, Literal

from msgspec.structs import replace

from rokumen.kernel.events import Roll, Tone
from rokumen.kernel.game import Game
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Number, Side, Token, joins_party, no_such_character
from rokumen.kernel.seat import GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Bilingual, Words, fresh_id, phrasebook
from rokumen.systems.two_dr import gear, harm, mounts, numbers, sheets, turns, view
from rokumen.systems.two_dr.blows import Impact
from rokumen.systems.two_dr.bots import TwoDrBot
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import Check
from rokumen.systems.two_dr.commands import COMMANDS
from rokumen.systems.two_dr.commands.story import EndScene
from rokumen.systems.two_dr.details import Details, Screen, details, screen
from rokumen.systems.two_dr.pack import Pack, Sheet
from rokumen.systems.two_dr.settings import SETTING_FIELDS
from rokumen.systems.two_dr.state import State
from rokumen.systems.two_dr.tasks import Call

_ = phrasebook(__name__)

MOST_SHOWN: Final = 8
SIDE_ORDER: Final = {side: rank for rank, side in enumerate(Side)}


class TwoDr(Game[Pack, State]):
    id: ClassVar[str] = "2dr"
    name = "2DR BASIC"
    credit = Bilingual(
        "伏見健二氏の「2DR BASIC」ver.003（データ：夕野紅葉氏）に基づく非公式の実装です。",
        "Based on 2DR BASIC ver.003 by Kenji Fushimi, data by 夕野紅葉. Unofficial.",
    )
    pack_type = Pack
    state_type = State
    sheet_type = Sheet
    bot_type = TwoDrBot
    commands = COMMANDS
    setting_fields = SETTING_FIELDS

    def opening(self) -> State:
        return State()

    def advance(self) -> bool:
        """Between actions, riders fall and the turn moves on."""
        return mounts.unseat(self) or turns.advance(self)

    def settle(self) -> None:
        super().settle()
        if (call := self.top_if(Call)) and call.rolls and not self.state.checkpoint:
            self.checkpoint()  # One player's roll must not pass up another's boost.

    def waiting(self) -> Sequence[Id]:
        combat = self.state.combat
        return combat.queue[:1] if combat and not self.state.stack else super().waiting()

    # For the rules to call

    def character(self, who: Id) -> Character:
        if who not in self.state.cast:
            raise no_such_character()
        return self.state.cast[who]

    def on_stage(self, who: Id) -> Character:
        if not (character := self.character(who)).present:
            raise no_such_character()
        return character

    def ware_of(self, who: Id, gear_id: str) -> gear.Ware:
        piece = self.state.cast[who].owned(gear_id)
        return gear.ware(self.pack, piece.kind, piece.key)

    def is_mount(self, character: Character) -> bool:
        return bool(character.kind) and self.pack.foes[character.kind].mount

    def party(self) -> list[Character]:
        return self.remember("party", lambda: [c for c in self.state.cast.values() if c.is_pc])

    def present(self) -> list[Character]:
        return self.remember("present", lambda: [c for c in self.state.cast.values() if c.present])

    def mounts(self) -> list[Character]:
        return self.remember("mounts", lambda: [*filter(self.is_mount, self.state.cast.values())])

    def wounded(self) -> list[Character]:
        """Those whom first aid could help, the worst off first."""

        def treatable() -> list[Character]:
            hurt = (c for c in self.present() if c.wounds and not harm.beyond_help(self, c))
            return sorted(hurt, key=lambda c: (c.side is Side.FOE, c.hp))

        return self.remember("wounded", treatable)

    def keep_open(self, frame: Frame["TwoDr"]) -> None:
        """Let an amendment come back to this frame, which is being resolved."""
        self.push(frame)
        self.checkpoint()
        self.pop()

    @property
    def amendable(self) -> Frame["TwoDr"] | None:
        """The frame that an amendment would come back to."""
        return self.state.checkpoint.stack[-1] if self.state.checkpoint else None

    def put(self, character: Character) -> None:
        self.update(cast=self.state.cast | {character.id: character})

    def change(self, who: Id, **changes: Any) -> None:
        self.put(replace(self.state.cast[who], **changes))

    def show(self, step: Check | Impact) -> None:
        """Add to what the table shows of the latest action."""
        if not self.state.cast[step.who].hidden:
            self.update(latest=(*self.state.latest, step)[-MOST_SHOWN:])

    def report(
        self,
        about: Character,
        text: Words,
        *,
        unrevealed: Words | Literal[True] | None = True,
        roll: Roll | None = None,
        tone: Tone = "plain",
        reveals: bool = False,
    ) -> None:
        """Log a line about someone. Players read none of it while that one is off stage.

        While its numbers are hidden they read ``unrevealed`` instead, if that is given.
        """
        if about.hidden:
            self.tell(None, secret=text, roll=roll, tone=tone)
        elif about.revealed or unrevealed is True:
            self.tell(text, roll=roll, tone=tone, reveals=reveals)
        else:
            self.tell(unrevealed, secret=text, roll=roll, tone=tone, reveals=reveals)

    def knows(self, seat: Seat, character: Character) -> bool:
        """Whether the seat may see this character's numbers."""
        return character.revealed or seat.controls(character.id)

    # For the table to call

    def roster(self, seat: Seat) -> Sequence[Token]:
        def tokens() -> list[Token]:
            known = [c for c in self.state.cast.values() if seat.gm or not c.hidden]
            return [c.token for c in sorted(known, key=lambda c: SIDE_ORDER[c.side])]

        return self.remember(("roster", seat.gm), tokens)

    def token(self, who: Id, seat: Seat = GM) -> Token:
        return self._seen(seat, who).token

    def _seen(self, seat: Seat, who: Id) -> Character:
        character = self.character(who)
        if character.hidden and not seat.gm:
            raise no_such_character()
        return character

    def view(self, seat: Seat) -> view.View:
        """Players see the same table, but for the hidden numbers of those whom they control."""
        cast = self.state.cast
        privy = frozenset(who for who in seat.characters if who in cast and not cast[who].revealed)
        return self.remember(("view", seat.gm, privy), lambda: view.build(self, seat))

    def details(self, seat: Seat, who: Id) -> Details:
        return details(self, seat, self._seen(seat, who))

    def screen(self) -> Screen:
        return screen(self)

    def numbers(self, seat: Seat, who: Id) -> Sequence[Number]:
        character = self._seen(seat, who)
        return numbers.listed(self, character, known=self.knows(seat, character))

    def set_number(self, who: Id, key: str, value: int) -> None:
        numbers.assign(self, self.character(who), key, value)

    def palette(self, who: Id) -> Sequence[Words]:
        return numbers.palette()

    def admit(self, sheet: Sheet, stem: str = "pc") -> Id:
        self.room_for(1)
        character = sheets.from_sheet(self.pack, sheet, fresh_id(stem or "pc", self.state.cast))
        self.put(character)
        self.tell(joins_party(character.name))
        return character.id

    def sheet(self, who: Id) -> Sheet:
        if not (character := self.character(who)).is_pc:
            raise Refusal("not_a_pc", _("Only a member of the party has a sheet to take away."))
        return sheets.to_sheet(character)

    def random_sheet(self) -> Sheet:
        return sheets.rolled_up(self.pack, self.dice)

    def scene_ended(self) -> EndScene | None:
        """A fight that is under way carries on against the new backdrop."""
        return None if self.offer(EndScene()).refusal else EndScene()


GAME: Final = TwoDr
