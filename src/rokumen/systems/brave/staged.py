"""Staged checks at the table (BRV-STG).

The participants roll in any order, and a round's dice stay open to re-rolls until the next round
begins. An event is read out at once; from then on no re-roll may take it back.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.fields import Fields, Line, Picks, Range
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import checks, dice, forecast, odds, tray
from rokumen.systems.brave.dice import Formula
from rokumen.systems.brave.pack import MAX_ROUNDS, MAX_TARGET, Action, StagedCheck, StagedEvent
from rokumen.systems.brave.progress import EVERY_ACTION, Effort, Progress, is_due, scaled
from rokumen.systems.brave.terms import ABILITIES, ABILITY_OPTIONS, Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

MOST_FORECAST: Final = 6
"""In a larger party, a forecast on every button would slow the table down."""


def title(plan: StagedCheck) -> Words:
    return _("Staged check: {name}", name=plan.name) if plan.name else _("Staged check")


def action_name(action: Action) -> Words:
    return action.name or ABILITIES[action.ability]


def event_text(event: StagedEvent) -> Words:
    return event.text or _("The going gets easier.")


def yet_to_roll(game: Brave, progress: Progress) -> list[Id]:
    done = {effort.who for effort in progress.this_round}
    return [who for who in progress.party if who not in done and game.stands(who)]


def _under_way(game: Brave) -> Progress:
    if not game.staged:
        raise Refusal("no_staged_check", _("No staged check is under way."))
    return game.staged


def _odds(game: Brave, progress: Progress, first: tuple[Id, str] | None = None) -> Odds | None:
    party = [game.hero(who) for who in progress.party if game.stands(who)]
    return forecast.of_staged(progress, party, first)


class Reckoning(Frame["Brave"], frozen=True):
    """Add up the dice, and see what the sum brings about."""

    asked: bool = False
    """The GM has had the chance to jam."""

    def resolve(self, game: Brave) -> None:
        progress, throws = _under_way(game), game.state.tray
        efforts = tuple(
            replace(effort, total=throws[effort.key].total) if effort.key in throws else effort
            for effort in progress.efforts
        )
        game.update(staged=(progress := replace(progress, efforts=efforts)))
        plan, round_over = progress.plan, not yet_to_roll(game, progress)
        succeeded = dice.passes(progress.total, plan.target)  # BRV-STG-03; at once, by BRV-R-14
        last_round = progress.round == plan.rounds or not any(map(game.stands, progress.party))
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
        _pin(game, progress)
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
        if amendable and not self.asked and checks.can_jam(game) and any(e.at for e in events):
            game.push(LastWord())
            return
        game.commit()
        game.update(staged=replace(progress, reached=progress.reached + due))
        for event in events:
            game.tell(event_text(event), tone="heading", reveals=True)
        game.push(self)
        if amendable:
            game.checkpoint()


def _pin(game: Brave, progress: Progress) -> None:
    """Fix each die that, rolled again, could leave a sum short of an event already read out."""
    sums, events = progress.sums, [progress.plan.events[index] for index in progress.reached]
    for effort in progress.this_round:
        spare = [
            sums[event.action] - event.at
            for event in events
            if event.at and event.action in (effort.action, EVERY_ACTION)
        ]
        if spare and (thrown := game.state.tray.get(effort.key)):
            pips = map(thrown.formula.pips, thrown.faces)
            pinned = tuple(die for die, shown in enumerate(pips) if shown - 1 > min(spare))
            tray.put(game, effort.key, replace(thrown, pinned=pinned))


class LastWord(Frame["Brave"], frozen=True):
    """A roll is about to set off an event, and the GM could still jam it."""

    def waits_for(self, game: Brave) -> Sequence[Id]:
        return (THE_GM,)


class LetStand(Command["Brave"], frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "scroll-unfurled"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if isinstance(game.pending, LastWord) else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require(LastWord)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Go on without Jamming")

    def run(self, game: Brave) -> None:
        game.pop()
        tray.open_to_rerolls(game, Reckoning(asked=True))


class _Staging(Command["Brave"], frozen=True):
    icon: ClassVar[str] = "stairs-goal"

    def progress(self, game: Brave) -> Progress:
        raise NotImplementedError

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_free_stage()
        game.require_party()
        return ()

    def odds(self, game: Brave, seat: Seat) -> Odds | None:
        return _odds(game, self.progress(game))

    def note(self, game: Brave, seat: Seat) -> Words:
        plan = self.progress(game).plan
        return _("Reach {target} in {n:round/rounds}", target=plan.target, n=plan.rounds)

    def run(self, game: Brave) -> None:
        """BRV-STG-01."""
        progress = self.progress(game)
        game.tell(title(progress.plan), tone="heading", reveals=self.place is Place.PREPARED)
        game.tell(self.note(game, Seat()))
        tray.clear(game)
        game.update(staged=progress)


class StartStaged(_Staging, frozen=True):
    place: ClassVar[Place] = Place.PREPARED
    group: ClassVar[Words] = _("Staged checks")

    key: str

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return map(cls, game.pack.staged)

    def progress(self, game: Brave) -> Progress:
        party = game.standing_party()
        return Progress(scaled(game.pack.staged[self.key], len(party) or 1), party)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.prepared(game.pack.staged, self.key)
        return super().objections(game)

    def label(self, game: Brave) -> Words:
        return game.pack.staged[self.key].name


class CallStaged(_Staging, frozen=True):
    """A staged check made up on the spot, with an action for each ability and at most one event."""

    place: ClassVar[Place] = Place.DIRECT

    name: str = ""
    abilities: tuple[Ability, ...] = (Ability.VALOR, Ability.PIONEERING)
    party: tuple[Id, ...] = ()
    rounds: int = 3
    target: int = 45
    event_at: int = 0
    event_bonus: int = 2
    event_text: str = ""

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        party = game.standing_party()
        if party and game.at_ease and not game.staged:
            yield cls(party=party, target=min(28 * len(party), MAX_TARGET))

    def progress(self, game: Brave) -> Progress:
        actions = {str(ability): Action(name="", ability=ability) for ability in self.abilities}
        bonus = dict.fromkeys(actions, self.event_bonus)
        event = StagedEvent(text=self.event_text, at=self.event_at, bonus=bonus)
        plan = StagedCheck(
            name=self.name,
            rounds=self.rounds,
            target=self.target,
            actions=actions,
            events=(event,) if self.event_at else (),
        )
        return Progress(plan, self.party)

    def label(self, game: Brave) -> Words:
        return _("Call a staged check")

    def fields(self, game: Brave) -> Fields:
        return {
            "name": Line(_("What for")),
            "abilities": Picks(_("Actions"), ABILITY_OPTIONS, 1, len(Ability)),
            "party": game.party_field(map(game.hero, game.standing_party())),
            "rounds": Range(_("Rounds"), 1, MAX_ROUNDS),
            "target": Range(_("Target"), 1, MAX_TARGET),
            "event_at": Range(_("Event at a sum of"), 0, MAX_TARGET, note=_("0 for no event")),
            "event_bonus": Range(_("Bonus from then on"), 0, 6),
            "event_text": Line(_("What happens then"), limit=200),
        }


class Retarget(Command["Brave"], frozen=True):
    group: ClassVar[Words] = _("Staged checks")
    icon: ClassVar[str] = "stairs-goal"

    target: int
    rounds: int

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.staged and not game.pending:
            yield cls(game.staged.plan.target, game.staged.plan.rounds)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        _under_way(game)
        game.require_idle()
        return ()

    def _progress(self, game: Brave) -> Progress:
        old = _under_way(game)
        return replace(old, plan=replace(old.plan, target=self.target, rounds=self.rounds))

    def label(self, game: Brave) -> Words:
        return _("Change the target or rounds")

    def fields(self, game: Brave) -> Fields:
        return {
            "target": Range(_("Target"), 1, MAX_TARGET),
            "rounds": Range(_("Rounds"), _under_way(game).round, MAX_ROUNDS),
        }

    def odds(self, game: Brave, seat: Seat) -> Odds | None:
        return _odds(game, self._progress(game))

    def run(self, game: Brave) -> None:
        game.update(staged=self._progress(game))
        told = _("Reach {target} in {n:round/rounds}", target=self.target, n=self.rounds)
        game.tell(told, tone="override")
        game.push(Reckoning())


class Strive(Act["Brave"], frozen=True):
    """BRV-STG-02: pick an action and add its check total to the sum."""

    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "rolling-dices"

    action: str

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.staged and not game.pending and game.awaits(who):
            yield from (cls(who, action) for action in game.staged.actions)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        progress = _under_way(game)
        game.require_idle()
        if not game.awaits(self.who):
            raise Refusal("no_check", _("No check of yours is coming up."))
        if self.action not in progress.actions:
            raise Refusal("no_such_action", _("That action is not open."))
        return ()

    def label(self, game: Brave) -> Words:
        return action_name(_under_way(game).plan.actions[self.action])

    def note(self, game: Brave, seat: Seat) -> Words:
        ability = _under_way(game).plan.actions[self.action].ability
        return _("{ability} {dice}", ability=ABILITIES[ability], dice=self._dice(game))

    def _dice(self, game: Brave) -> Formula:
        progress = _under_way(game)
        ability = progress.plan.actions[self.action].ability
        return game.hero(self.who).check(ability, progress.actions[self.action])

    def odds(self, game: Brave, seat: Seat) -> Odds | None:
        progress = _under_way(game)
        if len(progress.party) > MOST_FORECAST:
            return odds.of_check(self._dice(game), None)
        known = progress if seat.gm else progress.as_players_know_it()
        return _odds(game, known, (self.who, self.action))

    def run(self, game: Brave) -> None:
        progress, hero = _under_way(game), game.hero(self.who)
        action, bonus = progress.plan.actions[self.action], progress.actions[self.action]
        effort = Effort(self.who, progress.round, self.action, 0)
        if action.name:
            game.tell(_("{who}: {action}", who=hero.name, action=action.name))
        tray.clear(game, {earlier.key for earlier in progress.this_round})
        thrown = tray.throw_check(game, effort.key, hero, "effort", action.ability, bonus=bonus)
        checks.report(game, thrown)
        game.update(staged=replace(progress, efforts=(*progress.efforts, effort)))
        tray.open_to_rerolls(game, Reckoning())
