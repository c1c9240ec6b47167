"""The GM's side of a staged check: setting it up (BRV-STG-01), and changing its terms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Command, Place
from rokumen.kernel.fields import Fields, Line, Picks, Range, Record
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import forecast, tray
from rokumen.systems.brave.pack import MAX_ROUNDS, MAX_TARGET, Action, StagedCheck, StagedEvent
from rokumen.systems.brave.progress import Progress, scaled
from rokumen.systems.brave.staged import Reckoning, standing, title, under_way, with_ability
from rokumen.systems.brave.terms import ABILITIES, ABILITY_OPTIONS, Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

USUAL_SHARE: Final = 28
"""Of the target, for each PC: a little under three average rolls with an ability of 3."""


def _goal(plan: StagedCheck) -> Words:
    return _("Reach {target} in {n:round/rounds}", target=plan.target, n=plan.rounds)


def _odds(game: Brave, progress: Progress) -> Odds | None:
    return forecast.of_staged(progress, standing(game, progress))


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

    def run(self, game: Brave) -> None:
        progress = self.progress(game)
        actions = [progress.plan.actions[key] for key in progress.actions]
        game.tell(title(progress.plan), tone="heading", reveals=self.place is Place.PREPARED)
        game.tell(_goal(progress.plan))
        game.tell(_("Taking part: {names}", names=[h.name for h in standing(game, progress)]))
        game.tell(_("Actions: {actions}", actions=list(map(with_ability, actions))))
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

    def note(self, game: Brave, seat: Seat) -> Words:
        return _goal(self.progress(game).plan)


class CallStaged(_Staging, frozen=True):
    """A staged check made up on the spot, with an action for each ability and at most one event."""

    place: ClassVar[Place] = Place.DIRECT

    name: str = ""
    abilities: tuple[Ability, ...] = (Ability.VALOR, Ability.PIONEERING)
    names: dict[str, str] = {}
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
            yield cls(party=party, target=min(USUAL_SHARE * len(party), MAX_TARGET))

    def progress(self, game: Brave) -> Progress:
        actions = {
            str(ability): Action(name=self.names.get(ability, "").strip(), ability=ability)
            for ability in self.abilities
        }
        bonus = dict.fromkeys(actions, self.event_bonus)
        event = StagedEvent(text=self.event_text.strip(), at=self.event_at, bonus=bonus)
        plan = StagedCheck(
            name=self.name.strip(),
            rounds=self.rounds,
            target=self.target,
            actions=actions,
            events=(event,) if self.event_at else (),
        )
        return Progress(plan, self.party)

    def label(self, game: Brave) -> Words:
        return _("Call a staged check")

    def fields(self, game: Brave) -> Fields:
        names = {str(ability): Line(label, limit=40) for ability, label in ABILITIES.items()}
        return {
            "name": Line(_("What for")),
            "abilities": Picks(_("Actions"), ABILITY_OPTIONS, 1, len(Ability)),
            "party": game.party_field(map(game.hero, game.standing_party())),
            "rounds": Range(_("Rounds"), 1, MAX_ROUNDS),
            "target": Range(_("Target"), 1, MAX_TARGET),
            "event_at": Range(_("Event at a sum of"), 0, MAX_TARGET, note=_("0 for no event")),
            "event_bonus": Range(_("Bonus from then on"), 0, 6),
            "event_text": Line(_("What happens then"), limit=200),
            "names": Record(_("What to call each action (optional)"), names),
        }


class Retarget(Command["Brave"], frozen=True):
    group: ClassVar[Words] = _("Staged checks")
    icon: ClassVar[str] = "stairs-goal"

    target: int
    rounds: int

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.staged and not game.top:
            yield cls(game.staged.plan.target, game.staged.plan.rounds)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        under_way(game)
        game.require_idle()
        return ()

    def _progress(self, game: Brave) -> Progress:
        old = under_way(game)
        return replace(old, plan=replace(old.plan, target=self.target, rounds=self.rounds))

    def label(self, game: Brave) -> Words:
        return _("Change the target or rounds")

    def fields(self, game: Brave) -> Fields:
        return {
            "target": Range(_("Target"), 1, MAX_TARGET),
            "rounds": Range(_("Rounds"), under_way(game).round, MAX_ROUNDS),
        }

    def odds(self, game: Brave, seat: Seat) -> Odds | None:
        return _odds(game, self._progress(game))

    def run(self, game: Brave) -> None:
        progress = self._progress(game)
        game.update(staged=progress)
        game.tell(_goal(progress.plan), tone="override")
        game.push(Reckoning())
