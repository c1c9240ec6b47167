"""What every system's state has: a stack of unfinished business, and the last roll's checkpoint."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic

from msgspec import Struct

from rokumen.kernel.commands import G, snake_case
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text


class Frame(Struct, Generic[G], frozen=True, tag_field="frame", tag=snake_case):
    """One unfinished step of an action. Frames are saved, so their names are part of the format.

    While the top frame waits for someone, the game stands still until a command replaces or
    removes it. Otherwise it is taken off the stack and resolved, which may push more frames.
    """

    def waits_for(self, game: G) -> Sequence[Id]:
        return ()

    def resolve(self, game: G) -> None:
        raise NotImplementedError


class State(Struct, frozen=True, kw_only=True):
    """A system declares the first three again with its own types, so that they can be loaded."""

    settings: Any
    stack: tuple[Frame[Any], ...] = ()
    checkpoint: State | None = None
    """The game just after the last roll's dice fell, for as long as that roll can be amended."""
    replay: tuple[int, ...] = ()
    """The faces rolled since the checkpoint, which an amendment must not roll afresh."""


class Moment(Struct, frozen=True):
    """The game as it was just before an earlier action, for rules that turn back time."""

    revision: int
    at: float
    action: Text
    state: Any
