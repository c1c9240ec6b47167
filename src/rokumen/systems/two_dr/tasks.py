"""Checks outside the fixed routines of combat: tasks, calls to the party, and contests."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.two_dr.blows import Delivery
from rokumen.systems.two_dr.check import Check, contest_winner
from rokumen.systems.two_dr.terms import Basis, Purpose
from rokumen.systems.two_dr.trials import Rolling, Trial, announce, can_boost

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Task(Trial, frozen=True, kw_only=True):
    """CHK-03."""

    purpose: Purpose = "task"
    skill: str = ""
    on_failure: Delivery | None = None

    @classmethod
    def of(cls, who: Id, basis: Basis, modifier: int, about: Text) -> Task:
        attempt = f"task:{basis}:{about}"
        return cls(who=who, basis=basis, modifier=modifier, about=about, attempt=attempt)

    def base(self, game: TwoDr) -> int:
        skill = game.pack.skills.get(self.skill)
        return super().base(game) + (skill.bonus if skill else 0)

    def failed(self, game: TwoDr) -> None:
        if self.on_failure:
            self.on_failure.to(game, [self.who])

    def bar(self, game: TwoDr) -> None:
        """Only a task with a name can be told from the next one; the GM minds the others."""
        if self.about:
            super().bar(game)


class Call(Rolling, frozen=True, kw_only=True):
    """A task that the GM has set several players, who roll in any order.

    ``rolls`` holds the failures that EP could save. They take effect once everyone has rolled.
    """

    task: Task
    pending: tuple[Id, ...]

    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        return self.pending

    def answer(self, game: TwoDr, task: Trial) -> None:
        (check,) = task.make(game)
        call = replace(self, pending=tuple(who for who in self.pending if who != task.who))
        if can_boost(game, check):
            game.push(replace(call, rolls=(*self.rolls, check)))
        else:
            game.push(replace(task, rolls=(check,)), call)

    def resolve(self, game: TwoDr) -> None:
        if self.rolls:
            game.keep_open(self)
        game.push(*(replace(self.task, who=check.who, rolls=(check,)) for check in self.rolls))


class Contesting(Rolling, frozen=True, kw_only=True):
    """CHK-08. Once a player starts it, it runs until someone fails."""

    first: Task
    second: Task
    begun: bool = False

    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        rivals = () if self.begun else (self.first.who, self.second.who)
        return [who for who in rivals if game.state.cast[who].is_pc]

    def make(self, game: TwoDr) -> tuple[Check, ...]:
        return self.first.make(game) + self.second.make(game)

    def conclude(self, game: TwoDr) -> None:
        for trial, check in zip((self.first, self.second), self.rolls, strict=True):
            announce(game, check)
            if check.outcome == "fumble":
                trial.blunder(game)
        winner = contest_winner(self.rolls[0].outcome, self.rolls[1].outcome)
        if winner == "again":
            first, second = (replace(t, modifier=t.modifier - 1) for t in (self.first, self.second))
            game.push(Contesting(first=first, second=second, begun=True))
        elif winner == "draw":
            game.tell(_("The contest is a draw."))
        else:
            declare_winner(game, self.first.who if winner == "first" else self.second.who)


def declare_winner(game: TwoDr, who: Id) -> None:
    told = _("{who} wins the contest.", who=game.state.cast[who].name)
    game.tell(told, tone="success", reveals=True)
