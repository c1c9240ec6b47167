"""The arithmetic of a staged check (BRV-STG), shared by the table and the odds."""

from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.seat import Id
from rokumen.systems.brave.pack import MAX_TARGET, StagedCheck, StagedEvent

EVERY_ACTION: Final = ""


def is_due(event: StagedEvent, sums: Mapping[str, int], rounds_over: int) -> bool:
    """BRV-STG-04. ``sums`` holds the sum of each action, and that of ``EVERY_ACTION``."""
    if event.at:
        return sums.get(event.action, 0) >= event.at
    return rounds_over >= event.after_round


def open_actions(plan: StagedCheck, reached: Collection[int]) -> dict[str, int]:
    """The actions that can be picked once these events have happened, with their bonuses."""
    events = [plan.events[index] for index in reached]
    locked = {key for event in plan.events for key in event.opens}
    locked -= {key for event in events for key in event.opens}
    locked |= {key for event in events for key in event.closes}
    return {
        key: sum(event.bonus.get(key, 0) for event in events)
        for key in plan.actions
        if key not in locked
    }


def scaled(plan: StagedCheck, pcs: int) -> StagedCheck:
    """A check that is written per PC, for a party of this size."""
    if not plan.per_pc:
        return plan
    events = tuple(replace(event, at=min(event.at * pcs, MAX_TARGET)) for event in plan.events)
    return replace(plan, target=min(plan.target * pcs, MAX_TARGET), events=events, per_pc=False)


class Effort(Struct, frozen=True):
    who: Id
    round: int
    action: str
    total: int

    @property
    def key(self) -> str:
        """Its dice in the tray."""
        return f"effort/{self.round}/{self.who}"


class Progress(Struct, frozen=True):
    """A staged check under way, or the last one to finish."""

    plan: StagedCheck
    party: tuple[Id, ...]
    round: int = 1
    efforts: tuple[Effort, ...] = ()
    reached: tuple[int, ...] = ()
    """The events that have happened, by position."""
    succeeded: bool | None = None

    @property
    def total(self) -> int:
        """BRV-STG-02."""
        return sum(effort.total for effort in self.efforts)

    @property
    def sums(self) -> dict[str, int]:
        sums = dict.fromkeys(self.plan.actions, 0)
        for effort in self.efforts:
            sums[effort.action] += effort.total
        return sums | {EVERY_ACTION: self.total}

    @property
    def actions(self) -> dict[str, int]:
        return open_actions(self.plan, self.reached)

    @property
    def this_round(self) -> list[Effort]:
        return list(takewhile(lambda effort: effort.round == self.round, reversed(self.efforts)))

    def awaits(self, who: Id) -> bool:
        return who in self.party and all(effort.who != who for effort in self.this_round)

    def as_players_know_it(self) -> "Progress":
        """Without the events to come, and the actions that those will open."""
        known = {*self.actions, *(effort.action for effort in self.efforts)}
        actions = {key: action for key, action in self.plan.actions.items() if key in known}
        events = tuple(self.plan.events[index] for index in self.reached)
        plan = replace(self.plan, actions=actions, events=events)
        return replace(self, plan=plan, reached=tuple(range(len(events))))
