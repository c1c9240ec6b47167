"""The exact chance of a staged check, threshold events and all.

Each PC is taken to pick the open action with the best modifier, as players who cannot see the
events coming would, and to spend no Brave that is not already promised.

Only the sums that events watch are followed one by one. For each combination of those, the ways
of reaching every grand total are packed side by side into one integer, so that adding a roll to
all of them is a shift and a multiplication.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import ceil, prod
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.dice import Formula
from rokumen.systems.brave.odds import ways
from rokumen.systems.brave.progress import EVERY_ACTION, Progress, is_due, open_actions

_ = phrasebook(__name__)

MOST_WORK: Final = 150_000_000
"""Bytes of packed weights to go through: a fraction of a second."""
MOST_ROLLS: Final = 240
ADVISED: Final = (Fraction(9, 10), Fraction(7, 10), Fraction(1, 2))

Watched: TypeAlias = tuple[int, ...]
"""Each sum that some event watches, counted no further than its last threshold."""


class Turn(Struct, frozen=True):
    """A roll still to come."""

    hero: Hero
    round: int
    action: str | None = None


class Forecast(Struct, frozen=True):
    """``at_least[n]`` is the number of ways in which the final sum is ``n`` or more."""

    at_least: list[int]

    def chance(self, target: int) -> Fraction:
        """No total is negative, so reaching the target early or late comes to the same."""
        return Fraction(
            self.at_least[target] if target < len(self.at_least) else 0, self.at_least[0]
        )

    def target_for(self, wanted: Fraction) -> int:
        """The highest target that is reached with at least this chance."""
        needed = ceil(wanted * self.at_least[0])
        return bisect_left(self.at_least, True, key=lambda count: count < needed) - 1


def turns_left(
    progress: Progress, party: Sequence[Hero], first: tuple[Id, str] | None = None
) -> list[Turn]:
    done = {effort.who for effort in progress.this_round}
    turns = [Turn(hero, progress.round) for hero in party if hero.id not in done]
    if first:
        chosen = [replace(turn, action=first[1]) for turn in turns if turn.hero.id == first[0]]
        turns = chosen + [turn for turn in turns if turn.hero.id != first[0]]
    spent = [replace(hero, poised=False) for hero in party]
    later = range(progress.round + 1, progress.plan.rounds + 1)
    return turns + [Turn(hero, round_) for round_ in later for hero in spent]


class _Course:
    """How the watched sums decide each roll."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.caps: dict[str, int] = {}
        for index, event in enumerate(progress.plan.events):
            matters = event.bonus or event.opens or event.closes
            if event.at and matters and index not in progress.reached:
                self.caps[event.action] = max(event.at, self.caps.get(event.action, 0))
        sums = progress.sums
        self.start = tuple(min(sums[key], cap) for key, cap in self.caps.items())
        self.reached = cache(self._reached)
        self.moves = cache(self._moves)
        self._chosen: dict[Hashable, tuple[str, Formula]] = {}

    def _reached(self, watched: Watched, round_: int) -> tuple[int, ...]:
        sums = dict(zip(self.caps, watched, strict=True))
        return tuple(
            index
            for index, event in enumerate(self.progress.plan.events)
            if index in self.progress.reached or is_due(event, sums, round_ - 1)
        )

    def choice(self, turn: Turn, watched: Watched) -> tuple[str, Formula]:
        hero, reached = turn.hero, self.reached(watched, turn.round)
        situation = (hero.id, hero.poised, turn.action, reached)
        if situation not in self._chosen:
            actions, bonuses = self.progress.plan.actions, open_actions(self.progress.plan, reached)
            key = turn.action or max(
                bonuses, key=lambda k: hero.score(actions[k].ability) + bonuses[k]
            )
            self._chosen[situation] = key, hero.check(actions[key].ability, bonuses[key])
        return self._chosen[situation]

    def _moves(
        self, watched: Watched, action: str, formula: Formula, bits: int
    ) -> list[tuple[Watched, int, int]]:
        """Where a roll can lead, lowest first: the sums, packed weights, and their first total."""
        rooms = [
            cap - now if key in (action, EVERY_ACTION) else 0
            for now, (key, cap) in zip(watched, self.caps.items(), strict=True)
        ]
        enough, totals = max(rooms, default=0), ways(formula)

        def after(total: int) -> Watched:
            return tuple([now + min(total, room) for now, room in zip(watched, rooms, strict=True)])

        moves = [(after(total), count, total) for total, count in totals if total < enough]
        if rest := totals[len(moves) :]:  # These all take every sum to its cap.
            lowest = rest[0][0]
            packed = sum([count << (total - lowest) * bits for total, count in rest])
            moves.append((after(lowest), packed, lowest))
        return moves


def forecast(progress: Progress, turns: Sequence[Turn]) -> Forecast | None:
    """How the final sum is spread, or ``None`` if that would take too long to work out."""
    if len(turns) > MOST_ROLLS:
        return None
    course = _Course(progress)
    width = prod(6 ** (2 + turn.hero.extra_die) for turn in turns).bit_length() // 8 + 1
    bits, states, work = 8 * width, {course.start: 1}, 0
    least = progress.total  # The packed weights start at the lowest sum that is still possible.
    shared: Counter[int] = Counter()
    for turn in turns:
        work += sum(
            [3000 + weights.bit_length() // 8 * max(11, width) for weights in states.values()]
        )
        if work > MOST_WORK:
            return None
        moves = [course.moves(watched, *course.choice(turn, watched), bits) for watched in states]
        lowest = min([options[0][2] for options in moves])
        least += lowest
        if len(moves) == 1 == len(moves[0]):  # No branching: such rolls are cheaper as one power.
            [(after, roll, _total)] = moves[0]
            shared[roll] += 1
            states = {after: sum(states.values())}
            continue
        following: defaultdict[Watched, int] = defaultdict(int)
        for weights, options in zip(states.values(), moves, strict=True):
            for after, roll, total in options:
                following[after] += weights * roll << (total - lowest) * bits
        states = following
    packed = prod(roll**times for roll, times in shared.items()) * sum(states.values())
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    counts = [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]
    at_least = list(accumulate(reversed(counts)))[::-1]
    return Forecast(at_least[:1] * least + at_least)


def of_staged(
    progress: Progress, party: Sequence[Hero], first: tuple[Id, str] | None = None
) -> Odds | None:
    """With ``first``, that PC's action comes next. Without it, targets are advised as well."""
    final = forecast(progress, turns_left(progress, party, first))
    if final is None:
        return None
    chance = final.chance(progress.plan.target)
    if first:
        return Odds((Figure(_("Success in the end"), chance),))
    targets = [
        _("{chance}% at {target}", chance=int(wanted * 100), target=final.target_for(wanted))
        for wanted in ADVISED
    ]
    advice = _("Targets to consider: {targets}", targets=targets)
    return Odds((Figure(_("Success"), chance),), advice=advice)
