"""A game in progress, and what a system must supply to be one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, reduce
from operator import is_, or_
from typing import TYPE_CHECKING, Any, ClassVar, Final, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Offer, malformed
from rokumen.kernel.dice import Dice, SystemDice
from rokumen.kernel.events import Event, Roll, Tone
from rokumen.kernel.fields import Fields
from rokumen.kernel.pack import Pack, Sheet
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import MAX_CHARACTERS, Number, Token, no_such_character
from rokumen.kernel.seat import GM, THE_GM, Id, Seat, gm_only, not_yours
from rokumen.kernel.state import Frame, Moment, State
from rokumen.kernel.text import Text, Words, phrasebook

if TYPE_CHECKING:
    from rokumen.kernel.bot import Bot

_ = phrasebook(__name__)

P = TypeVar("P", bound=Pack)
S = TypeVar("S", bound=State)
F = TypeVar("F")
T = TypeVar("T")
C = TypeVar("C", bound=Command[Any])

MAX_STEPS: Final = 10_000


@lru_cache(maxsize=1024)
def _listed(kinds: tuple[type[C], ...], acts: bool, gm: bool) -> list[type[C]]:
    return [kind for kind in kinds if issubclass(kind, Act) == acts and (gm or not kind.gm_only)]


class Game(ABC, Generic[P, S]):
    """A pack, a state and a source of dice. Each system is a subclass.

    States are immutable. ``play`` replaces ``state`` with the next one, which depends on nothing
    but the pack, the last state, the command, the dice and ``now``.
    """

    id: ClassVar[str]
    name: ClassVar[Text]
    credit: ClassVar[Text]
    """The attribution that must go wherever the system's content goes."""
    pack_type: ClassVar[type[Pack]]
    state_type: ClassVar[type[State]]
    sheet_type: ClassVar[type[Sheet]]
    bot_type: ClassVar[type[Bot[Any]]]
    commands: ClassVar[Sequence[type[Command[Any]]]]
    """In the order that their offers are shown."""
    setting_fields: ClassVar[Fields]
    """One for each attribute of ``state.settings``."""

    def __init__(
        self,
        pack: P,
        state: S | None = None,
        *,
        dice: Dice | None = None,
        now: float = 0.0,
        past: Callable[[float], Sequence[Moment]] = lambda since: (),
    ) -> None:
        self.pack = pack
        self.state = state or self.opening()
        self.dice = dice or SystemDice()
        self.now = now
        """Seconds on a clock that stands still while the server is down."""
        self.past = past
        """The moments since a given time, oldest first."""
        self.events: list[Event] = []
        self.rolled: list[int] = []
        """The new faces that the latest command drew."""
        self._replay: list[int] = []
        self._remembered: tuple[S | None, dict[Hashable, Any]] = (None, {})
        self._allowed: tuple[object, ...] = ()
        """The last offer found in order, which a bot then plays: it need not be judged twice."""

    # Playing

    def offers(self, seat: Seat = GM) -> Iterator[Offer]:
        """Everything the seat could do now, and what it cannot with the reason."""
        yield from self.offers_for(None, seat)
        for token in self.roster(seat):
            if seat.controls(token.id):
                yield from self.offers_for(token.id, seat)

    def offers_for(
        self, who: Id | None, seat: Seat = GM, kinds: Iterable[type[Command[Any]]] | None = None
    ) -> Iterator[Offer]:
        """The offers for one of the seat's characters or, with ``None``, those about nobody."""
        wanted = tuple(self.commands if kinds is None else kinds)
        for kind in _listed(wanted, who is not None, seat.gm):
            for command in kind.candidates(self, who or THE_GM):
                yield self.offer(command, seat)

    def offer(self, command: Command[Any], seat: Seat = GM) -> Offer:
        """Judge a command, apart from the values of its open fields."""
        asked = (command, seat, self.state, self.now)
        if self._allowed and self._allowed[0] is command and all(map(is_, asked, self._allowed)):
            return Offer(self, command)
        try:
            self._authorise(command, seat)
            objections = list(command.objections(self))
        except Refusal as refusal:
            return Offer(self, command, refusal)
        if objections:
            return Offer(self, command, objections[0], True)
        self._allowed = asked
        return Offer(self, command)

    def play(self, command: Command[Any], seat: Seat = GM, *, waive: bool = False) -> list[Event]:
        """Carry out a command and all that follows, until someone must choose.

        Raises a ``Refusal`` and changes nothing if it is not allowed. With ``waive`` the GM
        overrules the rules' objections.
        """
        before = self.state
        self.events, self.rolled, self._replay = [], [], []
        try:
            self._validate(command, seat, waive)
            self._run(command)
            self.settle()
        except BaseException:
            self.state = before
            raise
        return self.events

    def do(self, type: str, /, **values: Any) -> list[Event]:
        """Play a command as the GM, given as in JSON: ``game.do("take_ready", key="hilda")``."""
        return self.play(self.parse({"type": type, **values}))

    @classmethod
    @cache
    def command_type(cls) -> Any:
        """The union of the system's commands."""
        return reduce(or_, cls.commands)

    @classmethod
    @cache
    def _kinds(cls) -> Mapping[object, type[Command[Any]]]:
        return {kind.__struct_config__.tag: kind for kind in cls.commands}

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Command[Any]:
        """Read a command from its JSON form."""
        # msgspec studies a union anew each time, so it gets one only to word the mistake.
        kind = cls._kinds().get(str(data.get("type"))) or cls.command_type()
        try:
            command: Command[Any] = msgspec.convert(data, kind, str_keys=True)
        except msgspec.ValidationError as error:
            raise malformed(error) from None
        return command

    @property
    def top(self) -> Frame[Any] | None:
        """The frame that is next to be resolved or answered."""
        return self.state.stack[-1] if self.state.stack else None

    def top_if(self, kind: type[F]) -> F | None:
        """The top frame, if it is of this kind."""
        return top if isinstance(top := self.top, kind) else None

    def waiting(self) -> Sequence[Id]:
        """Whose choice it is. Extend this to name whose turn it is when nothing is pending."""
        return self.state.stack[-1].waits_for(self) if self.state.stack else ()

    def token(self, who: Id, seat: Seat = GM) -> Token:
        for token in self.roster(seat):
            if token.id == who:
                return token
        raise no_such_character()

    def _authorise(self, command: Command[Any], seat: Seat) -> None:
        if command.gm_only and not seat.gm:
            raise gm_only()
        if isinstance(command, Act) and not seat.controls(command.who):
            raise not_yours()
        if command.amends and not self.state.checkpoint:
            raise Refusal("too_late", _("Play has moved on from that roll."))

    def _validate(self, command: Command[Any], seat: Seat, waive: bool) -> None:
        offer = self.offer(command, seat)
        if offer.refusal:
            if not (waive and seat.gm and offer.waivable):
                raise offer.refusal
            told = _("The GM makes an exception. ({reason})", reason=offer.refusal.reason)
            self.tell(_("The GM makes an exception."), secret=told, tone="override")
        for name, field in offer.fields.items():
            field.check(getattr(command, name))

    def _run(self, command: Command[Any]) -> None:
        now = self.state
        if not now.checkpoint:
            command.run(self)
        elif command.amends:
            self.update_to(now.checkpoint)
            command.run(self)
            self.checkpoint()
            self._replay = list(now.replay)
        elif command.is_aside(self):
            told = len(self.events)
            self.update_to(now.checkpoint)
            command.run(self)
            del self.events[told:]
            then, self.state = self.state, replace(now, checkpoint=None)
            self._replay = list(self.rolled)
            command.run(self)
            self._replay = []
            self.update(checkpoint=then)
        else:
            self.state = replace(now, checkpoint=None, replay=())
            command.run(self)

    def settle(self) -> None:
        """Play on until someone must choose."""
        self._resolve_frames()
        while not self.state.stack and self.advance():
            self._resolve_frames()

    def _resolve_frames(self) -> None:
        """Go on until the top one waits for someone, or none is left."""
        for _step in range(MAX_STEPS):
            if not self.state.stack or self.state.stack[-1].waits_for(self):
                return
            self.pop().resolve(self)
        raise Refusal("endless", _("That action would never end."))

    # For the rules to call

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def update_to(self, state: Any) -> None:
        self.state = state

    def push(self, *frames: Frame[Any]) -> None:
        """Put frames on the stack, to be resolved in the order given."""
        self.state = replace(self.state, stack=self.state.stack + frames[::-1])

    def pop(self) -> Frame[Any]:
        stack = self.state.stack
        self.state = replace(self.state, stack=stack[:-1])
        return stack[-1]

    def roll(self, count: int, *, matter: tuple[int, ...] = ()) -> tuple[int, ...]:
        """Roll six-sided dice. After an amendment, faces that were already rolled come first."""
        faces, self._replay = self._replay[:count], self._replay[count:]
        if len(faces) < count:
            fresh = self.dice.roll(count - len(faces), matter=matter)
            self.rolled += fresh
            faces += fresh
        if self.state.checkpoint:
            self.update(replay=(*self.state.replay, *faces))
        return tuple(faces)

    def checkpoint(self) -> None:
        """Make the roll on top of the stack amendable. Call this once its frame holds the faces."""
        self.commit()
        self.update(checkpoint=self.state)

    def commit(self) -> None:
        """Make the last roll final, with everything that has followed from it."""
        if self.state.checkpoint:
            self.update(checkpoint=None, replay=())
            self.events = [replace(event, provisional=False) for event in self.events]

    def tell(
        self,
        text: Words | None,
        *,
        secret: Words | None = None,
        known_to: tuple[Id, ...] = (),
        roll: Roll | None = None,
        tone: Tone = "plain",
        reveals: bool = False,
    ) -> None:
        """Add a line to the log. See ``Event`` for who reads what."""
        provisional = self.state.checkpoint is not None
        self.events.append(Event(text, secret, known_to, roll, tone, reveals, provisional))

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work something out once for each state, however many seats and offers ask.

        It must not depend on ``now``, nor on anything about a seat that is not in ``key``.
        """
        state, known = self._remembered
        if state is not self.state:
            self._remembered = (self.state, known := {})
        if key not in known:
            known[key] = work()
        found: T = known[key]
        return found

    def require_idle(self) -> None:
        if self.state.stack:
            raise Refusal("busy", _("Finish the current action first."))

    def room_for(self, newcomers: int) -> int:
        """How many more characters fit. Refuses if ``newcomers`` would not."""
        room = MAX_CHARACTERS - len(self.roster(GM))
        if newcomers > room:
            reason = _("A room holds at most {n} characters.", n=MAX_CHARACTERS)
            raise Refusal("too_many_characters", reason)
        return room

    # For each system to supply. Whatever takes a seat lists only what that seat may know.

    @abstractmethod
    def opening(self) -> S:
        """The state of a new game of ``self.pack``."""

    @abstractmethod
    def roster(self, seat: Seat) -> Sequence[Token]:
        """The characters that the seat knows of, the party first."""

    @abstractmethod
    def view(self, seat: Seat) -> msgspec.Struct:
        """The table at a glance: ``cards`` by id, the turn order and the current action."""

    @abstractmethod
    def details(self, seat: Seat, who: Id) -> msgspec.Struct:
        """The whole sheet of a character in the seat's roster."""

    @abstractmethod
    def screen(self) -> msgspec.Struct:
        """What only the GM looks up: grids, guides and tables."""

    @abstractmethod
    def numbers(self, seat: Seat, who: Id) -> Sequence[Number]:
        """A character's numbers, for overrides, ``{label}`` in chat and other tools."""

    @abstractmethod
    def set_number(self, who: Id, key: str, value: int) -> None:
        """Set a number that is not derived, with the consequences. The change is already logged."""

    @abstractmethod
    def palette(self, who: Id) -> Sequence[Words]:
        """Chat lines for a character, using only common dice commands and ``{label}``."""

    @abstractmethod
    def admit(self, sheet: Any, stem: str = "pc") -> Id:
        """Bring a character into the party, with a ``fresh_id`` of ``stem``.

        Refuses a sheet that breaks the rules or that needs something the pack lacks.
        """

    @abstractmethod
    def sheet(self, who: Id) -> Sheet:
        """A member of the party, with its growth, ready to be carried to another game."""

    @abstractmethod
    def random_sheet(self) -> Sheet:
        """Roll up a character that ``admit`` accepts."""

    def advance(self) -> bool:
        """With the stack empty, take one step that needs nobody's choice. Says whether it did."""
        return False

    def settings_changed(self, old: Any) -> None:
        """Bring the game into line with new settings."""

    def scene_ended(self) -> Command[Any] | None:
        """The GM's command to play when the table moves on to another scene, if there is one."""
        return None

    def undo_to(self, earlier: S) -> None:
        """Go back to an earlier state. Extend this to keep what undo must not touch."""
        self.state = earlier

    def alarm(self) -> tuple[float, Command[Any]] | None:
        """The next time at which something happens by itself, and the command to play then."""
        return None
