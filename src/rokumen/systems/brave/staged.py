"""Staged checks at the table (BRV-STG).

The participants choose their own order (BRV-R-14, our ruling), and a round's dice stay open to
re-rolls until the next round begins. An event is read out at once, and stands whatever is
re-rolled afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Place
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import checks, dice, forecast, odds, rerolls, tray
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.dice import Formula
from rokumen.systems.brave.pack import Action, StagedCheck, StagedEvent
from rokumen.systems.brave.progress import Effort, Progress, is_due
from rokumen.systems.brave.prompts import GoAhead
from rokumen.systems.brave.terms import ABILITIES

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

MOST_FORECAST: Final = 6
"""In a larger party, a forecast on every button would slow the table down."""


def title(plan: StagedCheck) -> Words:
    return _("Staged check: {name}", name=plan.name) if plan.name else _("Staged check")


def action_name(action: Action) -> Words:
    return action.name or ABILITIES[action.ability]


def with_ability(action: Action) -> Words:
    ability = ABILITIES[action.ability]
    return (
        _("{action} ({ability})", action=action.name, ability=ability) if action.name else ability
    )


def event_text(event: StagedEvent) -> Words:
    return event.text or _("The going gets easier.")


def yet_to_roll(game: Brave, progress: Progress) -> list[Id]:
    done = {effort.who for effort in progress.this_round}
    return [who for who in progress.party if who not in done and game.stands(who)]


def standing(game: Brave, progress: Progress) -> list[Hero]:
    return [game.hero(who) for who in progress.party if game.stands(who)]


def under_way(game: Brave) -> Progress:
    if not game.staged:
        raise Refusal("no_staged_check", _("No staged check is under way."))
    return game.staged


class Reckoning(Frame["Brave"], frozen=True):
    """Add up the dice, and see what the sum brings about."""

    asked: bool = False
    """The GM has had the chance to jam."""

    def resolve(self, game: Brave) -> None:
        progress, throws = under_way(game), game.state.tray
        efforts = tuple(
            replace(effort, total=throws[effort.key].total) if effort.key in throws else effort
            for effort in progress.efforts
        )
        game.update(staged=(progress := replace(progress, efforts=efforts)))
        plan, round_over = progress.plan, not yet_to_roll(game, progress)
        succeeded = dice.passes(progress.total, plan.target)  # BRV-STG-03; at once, by BRV-R-14
        last_round = progress.round == plan.rounds or not standing(game, progress)
        failed = round_over and last_round and not succeeded
        sums, rounds_over = progress.sums, progress.round - (succeeded or not round_over)
        due = tuple(
            index
            for index, event in enumerate(plan.events)
            if index not in progress.reached and is_due(event, sums, rounds_over)
        )
        if due and not failed:
            self._read_out(game, progress, due)
            return
        game.tell(_("Sum: {total} of {target}", total=progress.total, target=plan.target))
        if succeeded or failed:
            game.update(staged=replace(progress, succeeded=succeeded))
            told = _("The staged check succeeds!" if succeeded else "The staged check fails.")
            game.tell(told, tone="success" if succeeded else "failure")
        elif round_over:
            game.update(staged=replace(progress, round=progress.round + 1))
            game.tell(_("Round {n} of {rounds}", n=progress.round + 1, rounds=plan.rounds))

    def _read_out(self, game: Brave, progress: Progress, due: tuple[int, ...]) -> None:
        amendable = game.state.checkpoint is not None
        events = [progress.plan.events[index] for index in due]
        if amendable and not self.asked and rerolls.can_jam(game) and any(e.at for e in events):
            game.push(LastWord())
            return
        game.commit()
        game.update(staged=replace(progress, reached=progress.reached + due))
        for event in events:
            game.tell(event_text(event), tone="heading", reveals=True)
        game.push(self)
        if amendable:
            game.checkpoint()


class LastWord(Frame["Brave"], frozen=True):
    """A roll is about to set off an event, and the GM could still jam it."""

    def waits_for(self, game: Brave) -> Sequence[Id]:
        return (THE_GM,)


class LetStand(GoAhead, frozen=True):
    icon: ClassVar[str] = "scroll-unfurled"
    step: ClassVar[type[object]] = LastWord

    def label(self, game: Brave) -> Words:
        return _("Go on without Jamming")

    def run(self, game: Brave) -> None:
        game.pop()
        tray.open_to_rerolls(game, Reckoning(asked=True))


class Strive(Act["Brave"], frozen=True):
    """BRV-STG-02: pick an action and add its check total to the sum."""

    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "rolling-dices"

    action: str

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.staged and not game.top and game.awaits(who):
            yield from (cls(who, action) for action in game.staged.actions)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        progress = under_way(game)
        game.require_idle()
        if not game.awaits(self.who):
            raise checks.no_check()
        if self.action not in progress.actions:
            raise Refusal("no_such_action", _("That action is not open."))
        return ()

    def label(self, game: Brave) -> Words:
        action = under_way(game).plan.actions[self.action]
        return action.name or _("Roll {ability}", ability=ABILITIES[action.ability])

    def note(self, game: Brave, seat: Seat) -> Words:
        ability = under_way(game).plan.actions[self.action].ability
        return _("{ability} {dice}", ability=ABILITIES[ability], dice=self._dice(game))

    def _dice(self, game: Brave) -> Formula:
        progress = under_way(game)
        ability = progress.plan.actions[self.action].ability
        return game.hero(self.who).check(ability, progress.actions[self.action])

    def odds(self, game: Brave, seat: Seat) -> Odds | None:
        progress = under_way(game)
        if len(progress.party) > MOST_FORECAST:
            return odds.of_check(self._dice(game), None)
        known = progress if seat.gm else progress.as_players_know_it()
        return forecast.of_staged(known, standing(game, known), (self.who, self.action))

    def run(self, game: Brave) -> None:
        progress, hero = under_way(game), game.hero(self.who)
        action, bonus = progress.plan.actions[self.action], progress.actions[self.action]
        effort = Effort(self.who, progress.round, self.action, 0)
        if action.name:
            game.tell(_("{who}: {action}", who=hero.name, action=action.name))
        tray.clear(game, {earlier.key for earlier in progress.this_round})
        thrown = tray.throw_check(game, effort.key, hero, "effort", action.ability, bonus=bonus)
        checks.report(game, thrown)
        game.update(staged=replace(progress, efforts=(*progress.efforts, effort)))
        tray.open_to_rerolls(game, Reckoning())
