"""What a character can do with a turn, and the moves that go with one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.gauges import gauge
from rokumen.systems.twenty_d.characters.kit import FOLLOWERS, Power
from rokumen.systems.twenty_d.checks.actions import ACTIONS, is_aimed, is_shared, targets, way_of
from rokumen.systems.twenty_d.checks.declaring import (
    Invoke,
    deed_hindrances,
    hindered,
    in_brief,
    redundant,
)
from rokumen.systems.twenty_d.checks.deeds import (
    ONE_METEOR,
    Deed,
    afford,
    most_scale,
    price,
    worn_out,
)
from rokumen.systems.twenty_d.checks.strikes import halved
from rokumen.systems.twenty_d.combat.battlefield import (
    FAR,
    Approach,
    Plan,
    band,
    change_battle,
    opponents,
)
from rokumen.systems.twenty_d.combat.openings import move_on
from rokumen.systems.twenty_d.combat.rounds import (
    cannot_walk,
    end_turn,
    foe_comes_first,
    foes_to_act,
    is_own,
    perform,
    plan_step,
    stride_cost,
    up,
)
from rokumen.systems.twenty_d.effects import Does, Stat, Use
from rokumen.systems.twenty_d.offers import IDLE, Play, not_now

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def declare(game: TwentyD, plan: Plan) -> None:
    """Act now if the GM has said so, or else when the plan comes due."""
    battle = game.battle
    overruled = battle.next == plan.who or (plan.deed and hindered(game, plan.deed))
    if overruled or not game.character(plan.who).in_party:
        perform(game, plan, way_of(game, plan.deed) if plan.deed else None)
        return
    change_battle(game, plans=(*battle.plans, plan))
    if foe_comes_first(game, plan_step(game, plan) or 0):
        what = plan.deed.title(game) if plan.deed else Advance(plan.who, plan.foe).label(game)
        game.tell(_("{who} gets ready: {deed}", who=game.name_of(plan.who), deed=what))


def _haste(game: TwentyD, who: Id) -> Power | None:
    """Accelerate, if it has been declared for the next action."""
    battle = game.state.battle
    if not battle or who not in battle.hasted:
        return None
    return next(iter(game.kit(game.character(who)).doing(Does.ACCELERATE)), None)


def _risky(power: Power) -> bool:
    return any(modifier.stat is Stat.SELF_WOUND for modifier in power.use.modifiers)


class _Course(Struct, frozen=True):
    """What a choice for the turn comes to."""

    use: Use
    deed: Deed
    way: Approach


class TakeTurn(Invoke, frozen=True):
    """One effect on one target, with any move that it needs (20D-CMB-04, ruling R61)."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    does: ClassVar[tuple[Does, ...]] = tuple(d for d, action in ACTIONS.items() if action.in_fight)

    target: Id = ""
    scale: int = 1

    @classmethod
    def candidates(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        listing = super().candidates
        return game.remember((cls, who), lambda: listing(game, who)) if who in up(game) else ()

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        powers, stars = cls.powers(game, who), game.character(who).stars
        attacks = [power for power in powers if power.use.does is Does.ATTACK]
        attacks.sort(key=lambda power: (-stars[power.ability], _risky(power), -power.effect.stars))
        for power in attacks + powers[len(attacks) :]:
            if not is_aimed(power.use):
                yield cls(who, power.key, power.index)
            else:
                for target in targets(game, who, power.use):
                    yield cls(who, power.key, power.index, target.id)

    def deed(self, game: TwentyD, power: Power, scale: int = 1) -> Deed:
        deed, haste = Deed.of(self.who, power, self.target, scale), _haste(game, self.who)
        hastens = haste and ACTIONS[power.use.does].rolls and power.use.twist not in FOLLOWERS
        return replace(deed, haste=haste.ability) if haste and hastens else deed

    def _course(self, game: TwentyD) -> _Course | None:
        """``None`` unless it is pertinent. Names that a seat has made up are not remembered."""
        aimed_well = not self.target or self.target in game.state.characters
        if aimed_well and self.effect in game.pack.effects:
            return game.remember(self, lambda: self._plot(game))
        return None

    def _plot(self, game: TwentyD) -> _Course | None:
        if self.who not in up(game) or not self.owned(game):
            return None
        power = self.power(game)
        use, deed = power.use, self.deed(game, power)
        timely = (
            not use.gm_calls
            and bool(self.target) == is_aimed(use)
            and (use.scalable or self.scale == 1)
            and (self.who, self.effect) not in game.battle.extras
            and not redundant(game, game.character(self.who), power)
        )
        return _Course(use, deed, way) if timely and (way := way_of(game, deed)) else None

    def pertinent(self, game: TwentyD) -> bool:
        return self._course(game) is not None

    def objections(self, game: TwentyD) -> Iterable[Refusal]:
        game.character(self.who)
        if not (course := self._course(game)):
            raise not_now()
        if cannot_walk(game, course.deed, course.way):
            raise Refusal("no_dice", _("There are not enough Active dice."))
        return deed_hindrances(game, course.deed)

    def heading(self, game: TwentyD) -> Words:
        def summary() -> Words:
            deed = self.deed(game, self.power(game))
            return _("{effect} · {notes}", effect=deed.name(game), notes=in_brief(game, deed))

        if not self.target:
            return _("Effects")
        return game.remember(("heading", self.who, self.effect, self.use), summary)

    def label(self, game: TwentyD) -> Words:
        return game.name_of(self.target) if self.target else super().label(game)

    def note(self, game: TwentyD, seat: Seat) -> Words:
        if not (course := self._course(game)):
            return ""
        use, deed, way = course.use, course.deed, course.way
        notes = [] if self.target else in_brief(game, deed)
        if is_shared(use):
            notes.insert(0, _("several targets"))
        if way.move:
            paid = price(stride_cost(game.character(self.who)))
            notes.append(_("move in ({cost})", cost=paid) if paid else _("move in"))
        elif (
            self.target
            and use.does is Does.ATTACK
            and halved(game, self.who, use.reach, self.target)
        ):
            notes.append(_("halved"))
        if use.twist in FOLLOWERS or deed.haste:
            notes.append(_("extra action"))
        elif foe_comes_first(game, way.step):
            notes.append(_("a foe acts first"))
        return _("{notes}", notes=notes) if notes else ""

    def fields(self, game: TwentyD) -> Fields:
        course = self._course(game)
        if not course or not course.use.scalable:
            return {}
        if course.way.move:
            stride = stride_cost(game.character(self.who))
            most = most_scale(game, course.deed, dice=1, extra=stride)
            return {"scale": Range(_("Times the cost"), 1, most)}
        return self.scale_field(game)

    def run(self, game: TwentyD) -> None:
        deed = self.deed(game, self.power(game), self.scale)
        plan, battle = Plan(self.who, deed), game.battle
        if deed.haste:
            change_battle(game, hasted=battle.hasted - {self.who})
        if not is_own(game, plan):
            change_battle(game, extras=battle.extras | {(self.who, self.effect)})
        declare(game, plan)


class Improvise(Play, frozen=True):
    """Spend the turn on an effect that is not meant for fights."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = _("Other")
    icon: ClassVar[str] = "light-bulb"

    choice: int = 0

    def _deeds(self, game: TwentyD) -> list[Deed]:
        who, haste, found = game.character(self.who), _haste(game, self.who), []
        for power in game.kit(who).powers.values():
            action = ACTIONS.get(power.use.does)
            if (
                action
                and not action.in_fight
                and not power.use.gm_calls
                and not worn_out(who, power)
            ):
                aimed = is_aimed(power.use)
                ids = [each.id for each in targets(game, who.id, power.use)] if aimed else [""]
                fast = haste.ability if haste and action.rolls else None
                found += [replace(Deed.of(who.id, power, id_), haste=fast) for id_ in ids]
        return [deed for deed in found if way_of(game, deed) and not hindered(game, deed)]

    def pertinent(self, game: TwentyD) -> bool:
        mine = self.who in up(game) and game.character(self.who).in_party
        return mine and bool(game.remember(("improvise", self.who), lambda: self._deeds(game)))

    def label(self, game: TwentyD) -> Words:
        return _("Something else")

    def fields(self, game: TwentyD) -> Fields:
        deeds = game.remember(("improvise", self.who), lambda: self._deeds(game))
        options = tuple(Option(index, deed.title(game)) for index, deed in enumerate(deeds))
        return {"choice": Choice(_("Effect"), options)}

    def run(self, game: TwentyD) -> None:
        deed = self._deeds(game)[self.choice]
        if deed.haste:
            change_battle(game, hasted=game.battle.hasted - {self.who})
        declare(game, Plan(self.who, deed))


class Accelerate(Invoke, frozen=True):
    """The next check is an extra one, on this effect's gauge (20D-FX-TKM5)."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = _("Effects")
    does: ClassVar[tuple[Does, ...]] = (Does.ACCELERATE,)

    def timely(self, game: TwentyD) -> bool:
        if self.who not in up(game) or (self.who, self.effect) in game.battle.extras:
            return False
        return gauge(game, game.character(self.who), self.power(game).ability) > 0

    def run(self, game: TwentyD) -> None:
        battle = game.battle
        extras = battle.extras | {(self.who, self.effect)}
        change_battle(game, hasted=battle.hasted | {self.who}, extras=extras)
        self.charge(game)


class Advance(Play, frozen=True):
    """From long range or cover, melee can only come nearer (ruling R31)."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = _("Other")
    icon: ClassVar[str] = "run"

    target: Id

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        others = opponents(game, game.character(who)) if who in up(game) else ()
        return [cls(who, other.id) for other in others if band(game, who, other.id) in FAR]

    def pertinent(self, game: TwentyD) -> bool:
        if self.who not in up(game) or self.who in game.battle.moved:
            return False
        other, battle = game.state.characters.get(self.target), game.battle
        if not other or other.fate:
            return False
        facing = other.id in battle.foes if game.character(self.who).in_party else other.in_party
        return facing and battle.band(self.who, other.id) in FAR

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        who = game.character(self.who)
        if who.in_party:
            afford(game, who.id, stride_cost(who))
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Advance on {target}", target=game.name_of(self.target))

    def run(self, game: TwentyD) -> None:
        declare(game, Plan(self.who, foe=self.target))


class CatchBreath(Play, frozen=True):
    """Emergency recovery (20D-POL-06). It is paid for, and works, at the round's end."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = _("Other")
    icon: ClassVar[str] = "lungs"

    def pertinent(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        return self.who in up(game) and who.in_party and who.fatigue > 0 and who.meteor > 0

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        afford(game, self.who, ONE_METEOR)
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Emergency recovery")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return price(ONE_METEOR)[0]

    def run(self, game: TwentyD) -> None:
        change_battle(game, recovering=game.battle.recovering | {self.who})
        end_turn(game, self.who)
        game.tell(_("{who}: {deed}", who=game.name_of(self.who), deed=self.label(game)))


class Hold(Play, frozen=True):
    """Choose only once the foes have acted."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = _("Other")
    icon: ClassVar[str] = "hourglass"

    def pertinent(self, game: TwentyD) -> bool:
        mine = self.who in up(game) and game.character(self.who).in_party
        return mine and bool(foes_to_act(game))

    def label(self, game: TwentyD) -> Words:
        return _("Let the foes go first")

    def run(self, game: TwentyD) -> None:
        battle = game.battle
        next_ = "" if battle.next == self.who else battle.next
        change_battle(game, holding=battle.holding | {self.who}, next=next_)
        game.tell(_("{who} waits for the foes.", who=game.name_of(self.who)))


class Pass(Play, frozen=True):
    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = _("Other")
    icon: ClassVar[str] = "next-button"

    def pertinent(self, game: TwentyD) -> bool:
        return self.who in up(game)

    def label(self, game: TwentyD) -> Words:
        return _("End the turn")

    def run(self, game: TwentyD) -> None:
        move_on(game)
        end_turn(game, self.who)
        game.tell(_("{who} does nothing more this round.", who=game.name_of(self.who)))
