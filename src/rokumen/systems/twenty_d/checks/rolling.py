"""The choices within a check: how many dice, when to stop, and what to spend on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.events import Roll
from rokumen.kernel.fields import Fields, Range, Toggle
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.gauges import gauge, meteor_locked, spend_gauge
from rokumen.systems.twenty_d.characters.pools import faint
from rokumen.systems.twenty_d.checks import forecast
from rokumen.systems.twenty_d.checks.actions import ACTIONS
from rokumen.systems.twenty_d.checks.deeds import price
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.combat.openings import Opening, close, move_on
from rokumen.systems.twenty_d.effects import Does, Twist
from rokumen.systems.twenty_d.offers import Answer, Order, Play
from rokumen.systems.twenty_d.terms import Ability, Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

HIGHEST_TARGET: Final = 30
_BOOSTS: Final = {
    Parameter.BONUS: _("Bonus +1"),
    Parameter.REDUCTION: _("Reduction +1"),
    Parameter.LIMIT: _("Limit +1"),
}
_PASS_IS_ALL: Final = frozenset({Does.HIDE, Does.CRAFT, Does.RETORT, Does.DEFEND})


def target_field(low: int = 0) -> Range:
    """With the guide of 20D-CHK-09."""
    guide = _("2 easy, 4 hard, 6 extreme.")
    note = guide if low else _("{guide} 0: none yet.", guide=guide)
    return Range(_("Target number"), low, HIGHEST_TARGET, note=note)


def roll_for(game: TwentyD, series: Series, count: int) -> Roll:
    spec = series.sums(game).spec
    fours = (4,) if series.wards_off_infection(game) else ()
    faces = game.roll(count, matter=spec.success_faces + spec.foul_faces + fours)
    return Roll(faces, spec.success_faces, spec.foul_faces)


class Challenge(Answer, frozen=True):
    """20D-CHK-01."""

    during: ClassVar[type] = Series
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "rolling-dices"

    dice: int = 1

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        series = game.asking(Series, who)
        return [cls(who, forecast.usual_count(game, series))] if series else []

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        if not game.pending(Series).gauge_left(game):
            yield Refusal("no_gauge", _("The gauge is empty. Meteor can boost the limit."))

    def label(self, game: TwentyD) -> Words:
        series = game.pending(Series)
        if series.would_overheat(game):
            return _("Roll again, and lose the weapon")
        return _("Roll again") if series.challenges else _("Roll")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        cost = price(game.pending(Series).cost(game))
        return _("Cost: {cost}", cost=cost) if cost else ""

    def fields(self, game: TwentyD) -> Fields:
        series = game.pending(Series)
        note = "" if series.target else _("The small figure is the expected result.")
        return {"dice": Range(_("Dice"), 1, series.most_dice(game), dice=True, note=note)}

    def odds(self, game: TwentyD, seat: Seat) -> Odds | None:
        return forecast.forecast(game, seat).odds(self.dice)

    def run(self, game: TwentyD) -> None:
        move_on(game)
        series = game.take(Series).charged(game)
        roll = roll_for(game, series, self.dice)
        told = _(
            "{who} rolls {n:die/dice}: {deed}",
            who=game.name_of(self.who),
            n=self.dice,
            deed=series.rolling.title(game),
        )
        game.tell(told, roll=roll)
        game.push(replace(series, stage="rolled", faces=roll.faces))
        game.checkpoint()


class Finish(Answer, frozen=True):
    """Stop at will. Nothing is refunded (ruling R16)."""

    during: ClassVar[type] = Series
    place: ClassVar[Place] = Place.ANSWER

    def label(self, game: TwentyD) -> Words:
        series = game.pending(Series)
        if not series.challenges:
            return _("Do not roll")
        if series.target and series.deed.how(game).does in ACTIONS:
            return _("Give up")
        return _("Finish with {n}", n=series.result(game))

    def picture(self, game: TwentyD) -> str:
        return "check-mark" if game.pending(Series).challenges else "cancel"

    def run(self, game: TwentyD) -> None:
        game.push(replace(game.take(Series), stage="over"))


class Boost(Play, frozen=True):
    """One meteor for one parameter, for this series (20D-ABL-11)."""

    during: ClassVar[type] = Series
    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "falling-star"

    parameter: Parameter = Parameter.BONUS

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, each) for each in _BOOSTS] if game.asking(Series, who) else []

    def pertinent(self, game: TwentyD) -> bool:
        series, rolled = game.asking(Series, self.who), game.amendable(self.who)
        if not series or (rolled and series.challenges) or not game.character(self.who).meteor:
            return False
        return self.parameter is not Parameter.LIMIT or not series.gauge_left(game)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return self._locked(game, game.pending(Series))

    def _locked(self, game: TwentyD, series: Series) -> Iterable[Refusal]:
        if not series.may_boost(game):
            yield Refusal("meteor_locked", _("The ethics penalty locks meteor."))

    def label(self, game: TwentyD) -> Words:
        return _BOOSTS[self.parameter]

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("meteor {n}", n=1)

    def run(self, game: TwentyD) -> None:
        series = game.take(Series)
        who = game.change(self.who, meteor_spent=game.character(self.who).meteor_spent + 1)
        told = _("{who} spends a meteor: {what} +1", who=who.name, what=self.parameter.label)
        game.tell(told)
        lent = series.lent + (self.parameter is Parameter.LIMIT)
        game.push(replace(series, boosts=(*series.boosts, self.parameter), lent=lent))


class BoostRoll(Boost, frozen=True):
    """The same once the dice have fallen (ruling R15), wherever it would change something."""

    during: ClassVar[type] = object
    amends: ClassVar[bool] = True

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, each) for each in _BOOSTS] if game.amendable(who) else []

    def pertinent(self, game: TwentyD) -> bool:
        then = game.amendable(self.who)
        if not then or not then.character(self.who).meteor:
            return False
        series = then.pending(Series)
        outcome = then.remember("reading", lambda: series.reading(then))
        if outcome.fumble or self.parameter is Parameter.REDUCTION:
            return not outcome.fumble and outcome.fatigue > 0
        after = replace(series, successes=series.successes + outcome.successes)
        if self.parameter is Parameter.LIMIT:
            return not after.gauge_left(then) and after.chains(then) and not after.passed(then)
        use = series.deed.how(then)
        return use.twist is Twist.COUNTER or not (use.does in _PASS_IS_ALL and after.passed(then))

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        then = game.at_checkpoint()
        return self._locked(then, then.pending(Series))


class Tolerate(Play, frozen=True):
    """20D-OPT-03."""

    during: ClassVar[type] = Series
    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "domino-mask"

    def pertinent(self, game: TwentyD) -> bool:
        series, who = game.asking(Series, self.who), game.character(self.who)
        if not series or series.challenges or series.tolerant or who.side is not Side.PC:
            return False
        locked = game.settings.tolerance and meteor_locked(game, who)
        return locked and who.meteor > 0 and gauge(game, who, Ability.CRIME) > 0

    def label(self, game: TwentyD) -> Words:
        return _("Unlock meteor")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("1 Crime gauge")

    def run(self, game: TwentyD) -> None:
        spend_gauge(game, game.character(self.who), Ability.CRIME)
        game.push(replace(game.take(Series), tolerant=True))
        game.tell(_("{who} shrugs off the taboo for this check.", who=game.name_of(self.who)))


class SetTarget(Order, frozen=True):
    """The GM names a check's target number, or rules it instant (20D-CHK-05)."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "archery-target"

    target: int = 0
    instant: bool = False
    secret: bool = False

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        top = game.top
        return [cls(top.target, top.instant, top.secret)] if isinstance(top, Series) else []

    def pertinent(self, game: TwentyD) -> bool:
        top = game.top
        return isinstance(top, Series) and top.deed.how(game).does in ACTIONS

    def label(self, game: TwentyD) -> Words:
        return _("Set the target number")

    def fields(self, game: TwentyD) -> Fields:
        return {"target": target_field(), **CHECK_TOGGLES}

    def run(self, game: TwentyD) -> None:
        series = game.take(Series)
        game.push(replace(series, target=self.target, instant=self.instant, secret=self.secret))
        told = _("The target number is {n}.", n=self.target)
        game.tell(_("The GM sets a hidden target.") if self.secret else told, secret=told)


CHECK_TOGGLES: Final[Fields] = {
    "instant": Toggle(_("Instant: one challenge only")),
    "secret": Toggle(_("Hide the target number")),
}


class Faint(Play, frozen=True):
    """A fumble is a disaster for the GM to tell, or else this (20D-CHK-08)."""

    place: ClassVar[Place] = Place.STANDING
    gm_only: ClassVar[bool] = True
    icon: ClassVar[str] = "knocked-out-stars"

    def pertinent(self, game: TwentyD) -> bool:
        opened = Opening("fumble", self.who) in game.state.openings
        return opened and not game.character(self.who).fate

    def label(self, game: TwentyD) -> Words:
        return _("The fumble makes {who} faint", who=game.name_of(self.who))

    def run(self, game: TwentyD) -> None:
        close(game, Opening("fumble", self.who))
        faint(game, self.who)
