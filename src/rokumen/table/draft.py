"""A change to a room in the making. Nothing of it counts until it has been saved."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from msgspec.structs import replace

from rokumen.i18n import in_both
from rokumen.kernel.commands import Command, Place
from rokumen.kernel.dice import Dice, GivenDice
from rokumen.kernel.events import Event
from rokumen.kernel.game import Game
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side, Token
from rokumen.kernel.seat import GM, Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.table import log, saved
from rokumen.table.records import GM_SEAT, Entry, Line, Mark, Member, Role, SeatId

if TYPE_CHECKING:
    from rokumen.table.room import Room

_ = phrasebook(__name__)

CONTINUATIONS: Final = {Place.PROMPT, Place.ANSWER}


class Draft:
    def __init__(self, room: Room, sender: SeatId, faces: Sequence[int] | None = None) -> None:
        self.room = room
        self.setup, self.pack, self.head = room.setup, room.pack, room.head
        self.sender = self.member(sender)
        self.real_dice = faces is not None
        self.dice: Dice = room.dice if faces is None else GivenDice(faces)
        self.entries: list[Entry] = []
        self.strike: Callable[[sqlite3.Connection], list[log.Filed]] = lambda db: []
        self.reply: dict[str, Any] = {}

    @property
    def gm(self) -> bool:
        return self.sender.role is Role.GM

    def game(self) -> Game[Any, Any]:
        return self.room.game(self.head.state, self.dice)

    # Seats and the stage

    def update(self, **changes: Any) -> None:
        self.setup = replace(self.setup, **changes)

    def member(self, seat: SeatId) -> Member:
        if seat not in self.setup.members:
            raise Refusal("no_such_seat", _("There is no such seat."))
        return self.setup.members[seat]

    def update_member(self, seat: SeatId, **changes: Any) -> None:
        self.update(members=self.setup.members | {seat: replace(self.member(seat), **changes)})

    def assign(self, who: Id, seat: SeatId) -> None:
        """Hand a character to one seat. Given to the GM, it is free for a player to take."""
        for member in self.setup.members.values():
            others = tuple(id_ for id_ in member.characters if id_ != who)
            theirs = (*others, who) if member.id == seat != GM_SEAT else others
            if theirs != member.characters:
                self.update_member(member.id, characters=theirs)

    def welcome(self, who: Id, seat: SeatId) -> None:
        """Give a new character to a seat, with nothing of any that once had its id."""
        self.assign(who, seat)
        for name in ("portraits", "palettes", "notes"):
            if who in (kept := getattr(self.setup, name)):
                self.update(**{name: {id_: kept[id_] for id_ in kept if id_ != who}})

    def release_foes(self, roster: Iterable[Token]) -> None:
        """Whoever has left the party's side is the GM's again."""
        played = {who for member in self.setup.members.values() for who in member.characters}
        for token in roster:
            if token.id in played and token.side not in {Side.PC, Side.ALLY}:
                self.assign(token.id, GM_SEAT)

    # The log

    def write(self, line: Line, readers: Iterable[SeatId] = (), **more: Any) -> None:
        line = replace(line, at=round(time.time()), seq=0)
        self.entries.append(Entry(line, tuple(dict.fromkeys(readers)), **more))

    def announce(self, words: Words, readers: Sequence[SeatId] = (), **more: Any) -> None:
        """Tell everyone, or only ``readers``, of something that undo does not touch."""
        self.write(Line(kind="table", text=in_both(words), private=bool(readers), **more), readers)

    def _record(self, event: Event, revision: int | None) -> None:
        members = self.setup.members.values()
        knowing = [m.id for m in members if set(event.known_to) & set(m.characters)]
        line = Line(
            kind="rules",
            text=in_both(event.text or ""),
            roll=event.roll,
            tone=event.tone,
            private=event.text is None,
            real_dice=self.real_dice and event.roll is not None,
        )
        self.write(
            line,
            (GM_SEAT, *knowing) if event.secret else (),
            secret=in_both(event.secret) if event.secret else None,
            revision=revision,
            provisional=event.provisional,
        )

    # The game

    def play(self, command: Command[Any], *, waive: bool = False) -> None:
        """Send a command to the rules."""
        game, before = self.game(), self.head
        present = {token.id for token in game.roster(GM)}
        events = game.play(command, self.sender.seat, waive=waive)
        after, shown = game.state, self.room.shown_game()
        label, aside = _described(command, shown), command.is_aside(shown)
        roster = game.roster(GM)
        for token in roster:
            if token.id not in present:
                self.welcome(token.id, self.sender.id if token.side is Side.PC else GM_SEAT)
        self.release_foes(roster)

        if aside and _outlasts_undo(game, before.state):
            self.advance(command, state=after, faces=tuple(game.rolled))
            for event in events:
                self._record(event, None)
            return
        continues = command.amends or (command.place in CONTINUATIONS and bool(before.state.stack))
        self.revise(command, label, events, continues, state=after, faces=tuple(game.rolled))
        if command.amends:
            self.strike = partial(
                log.strike_provisional,
                room=self.room.id,
                revision=before.last_roll,
                by=self.head.number,
            )
        if not aside:
            self.head = replace(self.head, last_roll=self.head.number)

    def revise(
        self,
        command: object,
        label: Words,
        events: Sequence[Event],
        continues: bool = False,
        **changes: Any,
    ) -> None:
        """Make a revision that can be undone: a new action, or a step of the last one."""
        before = self.head
        firm = bool(changes.get("faces")) or any(event.reveals for event in events)
        free_for = None if firm else self.sender.id
        stack = changes.get("state", before.state).stack
        public = any(event.text for event in events) or stack != before.state.stack
        choice = action = Mark(before.number, in_both(label), self.room.now(), free_for, public)
        if continues and (begun := before.last_action):
            free_for = free_for if begun.free_for == free_for else None
            action = replace(begun, free_for=free_for, public=public or begun.public)
        step = before.step + public
        self.advance(command, last_choice=choice, last_action=action, step=step, **changes)
        for event in events:
            self._record(event, self.head.number)

    def make_firm(self) -> None:
        """Only the GM may undo the action just made, because dice were rolled for it."""
        mark = self.head.last_action and replace(self.head.last_action, free_for=None)
        self.head = replace(self.head, last_choice=mark, last_action=mark)

    def advance(self, command: object, **changes: Any) -> None:
        number = self.room.head.number + 1
        fresh = {"at": self.room.now(), "seat": self.sender.id, "command": command, "faces": ()}
        self.head = replace(self.head, number=number, **fresh | changes)

    # Saving

    def save(self, db: sqlite3.Connection) -> list[log.Filed]:
        """Write what has changed, and return the entries that are new or newly struck."""
        room = self.room
        if self.setup is not room.setup:
            saved.put_setup(db, room.id, self.setup)
        if self.pack is not room.pack:
            saved.put_pack(db, room.id, self.pack)
        if self.head is not room.head:
            saved.add_revision(db, room.id, self.head)
        return [*self.strike(db), *log.append(db, room.id, self.entries)]


def _described(command: Command[Any], game: Game[Any, Any]) -> Words:
    """A turn's label can be a target's name alone, with the action as its heading."""
    heading, label = command.heading(game), command.label(game)
    if command.place is Place.TURN and heading:
        return _("{action}: {choice}", action=heading, choice=label)
    return label


def _outlasts_undo(game: Game[Any, Any], before: Any) -> bool:
    """Whether undo would change nothing, as after pausing a real-time clock."""
    after = game.state
    game.undo_to(before)
    return bool(game.state == after)
