"""First aid (HP-05) and shaking off a status (STS-00)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.fields import Fields, Option
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import harm
from rokumen.systems.two_dr.attack import MELEE
from rokumen.systems.two_dr.care import Aiding, Recovering
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.commands.base import (
    BARRED,
    SUPPORT,
    Action,
    choice,
    require,
    trial_odds,
)
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import PURPOSES, Status

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class FirstAid(Action, frozen=True):
    """``wound`` is the patient and the wound's size, such as ``aya:7``."""

    group: ClassVar[Words] = SUPPORT
    icon: ClassVar[str] = "bandage-roll"
    combat_only: ClassVar[bool] = False

    wound: str

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        patient = next(iter(cls.patients(game, actor)), None)
        return [cls(actor.id, f"{patient.id}:{max(patient.wounds)}")] if patient else ()

    @staticmethod
    def patients(game: TwoDr, actor: Character) -> Iterable[Character]:
        """In a fight, those at melee range who have not acted (R-26). Hidden wounds stay hidden."""
        state = game.state
        for other in game.wounded():
            if not (other.revealed or not (actor.revealed or actor.opposes(other))):
                continue
            if not state.combat or (
                other.id not in state.acted and actor.distance_to(other) <= MELEE
            ):
                yield other

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        if not any(self.patients(game, actor)):
            raise Refusal("no_wound", _("There is no fresh wound to treat."))
        return ()

    @property
    def patient(self) -> Id:
        return self.wound.rpartition(":")[0]

    def whole_turn(self, game: TwoDr) -> Sequence[Id]:
        return (self.patient,)

    def label(self, game: TwoDr) -> Words:
        return PURPOSES["first_aid"]

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("Heals 1D6. Takes the patient's turn too.")

    def fields(self, game: TwoDr) -> Fields:
        options = [
            Option(f"{patient.id}:{size}", patient.name, _("wound of {n}", n=size))
            for patient in self.patients(game, game.state.cast[self.who])
            for size in sorted(set(patient.wounds), reverse=True)
        ]
        return choice("wound", _("Wound"), options, self.wound)

    def trial(self, game: TwoDr) -> Aiding:
        return Aiding(
            who=self.who,
            about=game.state.cast[self.patient].name,
            attempt=f"first_aid:{self.patient}",
            patient=self.patient,
            wound=int(self.wound.rpartition(":")[2]),
        )

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        return trial_odds(game, self.trial(game))

    def perform(self, game: TwoDr, actor: Character) -> None:
        game.push(self.trial(game))


class Recover(Action, frozen=True):
    combat_only: ClassVar[bool] = False
    while_frozen: ClassVar[bool] = True
    while_berserk: ClassVar[bool] = True

    status: Status

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id, status) for status in actor.statuses]

    @classmethod
    def turn_of(cls, actor: Character) -> Id:
        """A ridden mount tries in its rider's place (R-36, our ruling)."""
        return actor.rider or actor.id

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(self.status in actor.statuses)
        if harm.recovery_attempt(self.status) in actor.barred:
            yield Refusal("barred", BARRED)
        if game.state.combat and self.turn_of(actor) in game.state.acted:
            yield Refusal("whole_turn", _("A recovery check takes the whole turn."))

    def whole_turn(self, game: TwoDr) -> Sequence[Id]:
        payer = self.turn_of(game.state.cast[self.who])
        return (self.who, payer) if game.state.combat and payer != self.who else (self.who,)

    def label(self, game: TwoDr) -> Words:
        return _("Shake off {status}", status=STATUSES[self.status].name)

    def picture(self, game: TwoDr) -> str:
        return STATUSES[self.status].icon

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("Target {n}", n=Recovering.of(self.who, self.status).target(game))

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        return trial_odds(game, Recovering.of(self.who, self.status))

    def perform(self, game: TwoDr, actor: Character) -> None:
        if self.status in actor.statuses:
            Recovering.of(self.who, self.status).retry(game)
