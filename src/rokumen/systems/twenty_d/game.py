"""A game of 20D-SYSTEM."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Final, TypeVar

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Offer
from rokumen.kernel.events import Tone
from rokumen.kernel.fields import Fields
from rokumen.kernel.game import Game
from rokumen.kernel.roster import Number, Side, Token, no_such_character
from rokumen.kernel.seat import GM, Id, Seat, not_yours
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Bilingual, Text, Words
from rokumen.systems.twenty_d import settings
from rokumen.systems.twenty_d.bots import TwentyDBot
from rokumen.systems.twenty_d.characters import cast, creation
from rokumen.systems.twenty_d.characters.character import PARTY, Character, Role
from rokumen.systems.twenty_d.characters.kit import Kit, armoury
from rokumen.systems.twenty_d.characters.pools import test_fall
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.combat import rounds
from rokumen.systems.twenty_d.combat.battlefield import Battle
from rokumen.systems.twenty_d.commands import COMMANDS
from rokumen.systems.twenty_d.offers import Play
from rokumen.systems.twenty_d.pack import Pack
from rokumen.systems.twenty_d.sheets import Sheet
from rokumen.systems.twenty_d.state import State
from rokumen.systems.twenty_d.terms import NUMBERED, Ability
from rokumen.systems.twenty_d.views import glance, numbers
from rokumen.systems.twenty_d.views.details import Details, details
from rokumen.systems.twenty_d.views.screen import Screen, screen

F = TypeVar("F", bound=Frame[Any])

_SOURCE: Final = "note.com/stn_hip/n/nf6a238b31111 (CC BY 4.0)"
_SIDES: Final = (Side.PC, Side.ALLY, Side.FOE, Side.NEUTRAL)
_ALL_ABILITIES: Final = tuple(Ability)
_USUAL_ABILITIES: Final = tuple(NUMBERED.values())


def _billing(who: Character) -> int:
    """The party, the foes who stand, other NPCs, and last the fallen foes."""
    return len(_SIDES) if who.fate and who.side is Side.FOE else _SIDES.index(who.side)


@lru_cache(maxsize=1024)
def _in_season(kinds: tuple[type[Command[Any]], ...], top: type) -> list[type[Command[Any]]]:
    """The kinds of command that are possible with such a frame on top."""
    return [kind for kind in kinds if not issubclass(kind, Play) or issubclass(top, kind.during)]


class TwentyD(Game[Pack, State]):
    id: ClassVar[str] = "20d"
    name: ClassVar[Text] = Bilingual("20Dシステム", "20D-SYSTEM")
    credit: ClassVar[Text] = Bilingual(  # 20D-LIC-02
        f"20Dシステム・©九城ツカサ（石造りのヒポグリフ）・2020 {_SOURCE}",
        f"20D-SYSTEM・©Tsukasa Q-joe（Stone Hipogrifo）・2020 {_SOURCE}",
    )
    pack_type: ClassVar[type[Pack]] = Pack
    state_type: ClassVar[type[State]] = State
    sheet_type: ClassVar[type[Sheet]] = Sheet
    bot_type: ClassVar[type[TwentyDBot]] = TwentyDBot
    commands: ClassVar[Sequence[type[Command[Any]]]] = COMMANDS
    setting_fields: ClassVar[Fields] = settings.FIELDS

    def __init__(self, pack: Pack, state: State | None = None, **options: Any) -> None:
        super().__init__(pack, state, **options)
        self.armoury = armoury(pack)

    # The kernel's questions

    def opening(self) -> State:
        return State(settings=self.pack.settings, world=self.pack.world)

    def advance(self) -> bool:
        return bool(self.state.battle) and rounds.advance(self)

    def offers_for(
        self, who: Id | None, seat: Seat = GM, kinds: Iterable[type[Command[Any]]] | None = None
    ) -> Iterator[Offer]:
        wanted = tuple(self.commands if kinds is None else kinds)
        top: type = type(self.top)
        return super().offers_for(who, seat, _in_season(wanted, top))

    def _authorise(self, command: Command[Any], seat: Seat) -> None:
        """A player's say over a character ends when it leaves the party."""
        super()._authorise(command, seat)
        if not seat.gm and isinstance(command, Act) and not self.character(command.who).in_party:
            raise not_yours()

    def waiting(self) -> Sequence[Id]:
        return self.remember("waiting", lambda: Game.waiting(self) or rounds.up(self))

    def roster(self, seat: Seat) -> Sequence[Token]:
        def tokens() -> list[Token]:
            return [
                Token(who.id, who.name, who.side, who.icon, bool(who.fate), not who.on_stage)
                for who in sorted(self.characters, key=_billing)
                if seat.gm or who.on_stage
            ]

        return self.remember(("roster", seat.gm), tokens)

    def view(self, seat: Seat) -> glance.View:
        return glance.view(self, seat)

    def details(self, seat: Seat, who: Id) -> Details:
        return details(self, seat, self.known(seat, who))

    def screen(self) -> Screen:
        return screen(self)

    def numbers(self, seat: Seat, who: Id) -> Sequence[Number]:
        return numbers.numbers(self, seat, self.known(seat, who))

    def set_number(self, who: Id, key: str, value: int) -> None:
        numbers.set_number(self, self.character(who), key, value)

    def palette(self, who: Id) -> Sequence[Words]:
        return numbers.palette(self, self.character(who))

    def admit(self, sheet: Sheet, stem: str = "pc") -> Id:
        return cast.admit(self, sheet, stem)

    def sheet(self, who: Id) -> Sheet:
        return cast.sheet_of(self.character(who))

    def random_sheet(self) -> Sheet:
        return creation.random_sheet(self)

    def settings_changed(self, old: Any) -> None:
        recovery = settings.GaugeRecovery(self.settings.gauge_recovery)
        self.update(settings=replace(self.settings, gauge_recovery=recovery))
        self.test_everyone()

    # Characters

    def character(self, who: Id) -> Character:
        try:
            return self.state.characters[who]
        except KeyError:
            raise no_such_character() from None

    def known(self, seat: Seat, who: Id) -> Character:
        character = self.character(who)
        if not (seat.gm or character.on_stage):
            raise no_such_character()
        return character

    def role(self, npc: Id) -> Role:
        if not (role := self.character(npc).role):
            raise no_such_character()
        return role

    def name_of(self, who: Id) -> Text:
        return self.character(who).name

    @property
    def characters(self) -> list[Character]:
        return list(self.state.characters.values())

    @property
    def party(self) -> list[Character]:
        return [who for who in self.state.characters.values() if who.side in PARTY]

    @property
    def living(self) -> list[Character]:
        """The party, without the dead and the retired."""
        return [who for who in self.party if not who.gone]

    @property
    def pcs(self) -> list[Character]:
        return self.remember("pcs", lambda: [who for who in self.characters if not who.role])

    @property
    def npcs(self) -> list[Character]:
        """Those on stage."""
        return self.remember("npcs", lambda: [w for w in self.characters if w.role and w.on_stage])

    def put(self, who: Character) -> Character:
        self.state = replace(self.state, characters=self.state.characters | {who.id: who})
        return who

    def change(self, who: Id, **changes: Any) -> Character:
        return self.put(replace(self.character(who), **changes))

    def recast(self, npc: Id, **changes: Any) -> Role:
        role = replace(self.role(npc), **changes)
        self.change(npc, role=role)
        return role

    def tell_of(self, who: Id, words: Words, tone: Tone = "plain") -> None:
        """Tell the table, or only the GM if the character is off stage."""
        self.tell(words if self.character(who).on_stage else None, secret=words, tone=tone)

    def test_everyone(self) -> None:
        test_fall(self, *(who.id for who in self.party))

    def kit(self, who: Character) -> Kit:
        return self.armoury.kit(who, self.state)

    @property
    def abilities(self) -> tuple[Ability, ...]:
        return _ALL_ABILITIES if self.settings.madness else _USUAL_ABILITIES

    def ability_name(self, who: Id, ability: Ability) -> Words:
        """An ability goes by the name of its list."""
        key = self.kit(self.character(who)).lists.get(ability)
        return self.pack.lists[key].name if key else ability.label

    def unheld(self, who: Id) -> int:
        """The Active dice that can be rolled or pay a cost (rulings R10 and R11)."""
        free = self.character(who).active
        for frame in self.state.stack:
            if type(frame) is Series and frame.deed.who == who:
                free -= frame.successes
        return free if free > 0 else 0

    # What is going on

    @property
    def settings(self) -> settings.Settings:
        return self.state.settings

    @property
    def battle(self) -> Battle:
        assert self.state.battle, "there is no fight"
        return self.state.battle

    def asking(self, kind: type[F], who: Id) -> F | None:
        """The top frame, if it is of this kind and about this character."""
        stack = self.state.stack
        top: Any = stack[-1] if stack else None
        return top if type(top) is kind and getattr(top, "who", None) == who else None

    def pending(self, kind: type[F]) -> F:
        top = self.state.stack[-1]
        assert isinstance(top, kind), f"no {kind.__name__} is pending"
        return top

    def take(self, kind: type[F]) -> F:
        top = self.pending(kind)
        self.pop()
        return top

    def at_checkpoint(self) -> TwentyD:
        """The game as it was when the last dice fell, with their series on top."""
        return self.remember(
            "checkpoint", lambda: TwentyD(self.pack, self.state.checkpoint, dice=self.dice)
        )

    def amendable(self, who: Id) -> TwentyD | None:
        """That game, if this character's roll can still be amended."""
        checkpoint = self.state.checkpoint
        top = checkpoint.stack[-1] if checkpoint else None
        return self.at_checkpoint() if type(top) is Series and top.deed.who == who else None


GAME: Final = TwentyD
