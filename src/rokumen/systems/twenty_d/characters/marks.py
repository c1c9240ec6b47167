"""Conditions that come and go, announced as they do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d.characters.character import Mark

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def mark(game: TwentyD, who: Id, new: Mark) -> None:
    marked = game.change(who, marks=game.character(who).marks | {new})
    game.tell(_("{who}: {condition}", who=marked.name, condition=new.label))


def unmark(game: TwentyD, who: Id, old: Mark) -> None:
    if old in (marks := game.character(who).marks):
        name = game.change(who, marks=marks - {old}).name
        game.tell(_("{who}: “{condition}” ends.", who=name, condition=old.label))
