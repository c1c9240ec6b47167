"""Attacking (ACT-01), and the answers that an attack may call for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Range
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import gear, mounts, odds, stats
from rokumen.systems.two_dr.attack import (
    STEP,
    Dodging,
    Hitting,
    Losing,
    Strays,
    could_be_first,
    lose,
    reach,
)
from rokumen.systems.two_dr.blows import Blow
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST, BOOST_COST
from rokumen.systems.two_dr.commands.base import (
    OTHER_ACTIONS,
    Action,
    Deed,
    choice,
    named,
    require,
    require_top,
)
from rokumen.systems.two_dr.odds import AttackOdds
from rokumen.systems.two_dr.wording import joined

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

MOUNTS: Final = "mount/"
"""Starts the id of an attack that a rider has its mount make (MNT-01)."""


def armoury(game: TwoDr, actor: Character) -> dict[str, tuple[Character, stats.Arm]]:
    """Every attack that this character can order, with who would make it."""
    found = {arm.id: (actor, arm) for arm in stats.arms(game.pack, actor)}
    if actor.mount and not (mount := game.state.cast[actor.mount]).out:
        found |= {MOUNTS + arm.id: (mount, arm) for arm in stats.arms(game.pack, mount)}
    return found


def is_quarry(actor: Character, other: Character) -> bool:
    """The obvious targets. The charmed may be ordered to attack anyone else (STS-06)."""
    if other.id in (actor.id, actor.mount, actor.charmer) or other.out or not other.present:
        return False
    return actor.opposes(other) or "charm" in actor.statuses or "berserk" in actor.statuses


def quarry(game: TwoDr, actor: Character) -> list[Character]:
    """For the berserk only the nearest, friend or foe (STS-07, R-10)."""
    found = [other for other in game.state.cast.values() if is_quarry(actor, other)]
    if found and "berserk" in actor.statuses:
        nearest = min(map(actor.distance_to, found))
        return [other for other in found if actor.distance_to(other) == nearest]
    return found


def facing(actor: Character) -> int:
    """The direction in which its side started out towards the other."""
    return -1 if actor.side is Side.FOE else 1


class Attack(Action, frozen=True):
    """Attack an obvious target, stepping just as far as is needed."""

    icon: ClassVar[str] = "crossed-swords"
    while_berserk: ClassVar[bool] = True
    while_prone: ClassVar[bool] = False

    weapon: str
    target: Id

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        targets = quarry(game, actor)
        for weapon, (_striker, arm) in armoury(game, actor).items():
            if targets and not arm.to_load:
                near = [other for other in targets if actor.distance_to(other) <= reach(arm) + STEP]
                for other in near or [min(targets, key=actor.distance_to)]:
                    yield cls(actor.id, weapon, other.id)

    def armed(self, game: TwoDr) -> tuple[Character, stats.Arm]:
        actor = game.state.cast[self.who]
        arms = game.remember(("armoury", self.who), lambda: armoury(game, actor))
        return require(arms.get(self.weapon))

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        target = game.on_stage(self.target)
        require(target.id != actor.id)
        striker, arm = self.armed(game)
        if target.id in (actor.charmer, striker.charmer):
            yield Refusal("charmed", _("The charmed cannot attack their charmer."))
        if not is_quarry(actor, target):
            yield Refusal("no_target", _("{who} is not a foe left standing.", who=target.name))
        elif "berserk" in actor.statuses and target not in quarry(game, actor):
            yield Refusal("berserk", _("The berserk must attack whoever is nearest."))
        if (distance := actor.distance_to(target)) > reach(arm) + STEP:
            yield Refusal("out_of_reach", _("Out of reach: {n} m away.", n=distance))
        yield from self.unready(game, actor, arm)

    def unready(self, game: TwoDr, actor: Character, arm: stats.Arm) -> Iterable[Refusal]:
        if arm.to_load:
            yield Refusal("unloaded", _("It must be loaded first."))
        if actor.last_attack == game.state.turn and actor.last_arm != self.weapon:  # EQP-04, MNT-01
            other = armoury(game, actor).get(actor.last_arm)
            if other and not other[1].to_load:
                yield Refusal("one_weapon", _("Only one weapon, or the mount, attacks in a turn."))

    def wanted_step(self, actor: Character) -> int:
        return 0

    def footing(self, game: TwoDr) -> int:
        """Where it attacks from: as near the step it wants as keeps the target in reach."""
        actor, there = game.state.cast[self.who], game.state.cast[self.target].position
        span = reach(self.armed(game)[1])
        spot = max(there - span, min(actor.position + self.wanted_step(actor), there + span))
        return max(actor.position - STEP, min(spot, actor.position + STEP))

    def trial(self, game: TwoDr) -> Hitting:
        return Hitting.of(game, *self.armed(game), self.target)

    def label(self, game: TwoDr) -> Words:
        return _("Attack {who}", who=game.state.cast[self.target].name)

    def heading(self, game: TwoDr) -> Words:
        damage = self.trial(game).swing.damage
        return self.group or _("{weapon}, Damage {n}", weapon=self.weapon_name(game), n=damage)

    def weapon_name(self, game: TwoDr) -> Words:
        striker, arm = self.armed(game)
        if striker.id == self.who:
            return arm.strike.name
        return _("{who}'s {thing}", who=striker.name, thing=arm.strike.name)

    def picture(self, game: TwoDr) -> str:
        return self.armed(game)[1].strike.icon or self.icon

    def note(self, game: TwoDr, seat: Seat) -> Words:
        actor, trial = game.state.cast[self.who], self.trial(game)
        step = abs(self.footing(game) - actor.position)
        risky = trial.ranged and not all(map(actor.opposes, trial.endangered(game)))
        return joined(
            _("moves {n} m", n=step) if step else "",
            _("a miss may hit a friend") if risky else "",
        )

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        trial, victim = self.trial(game), game.state.cast[self.target]
        has_ep = game.state.cast[trial.who].ep >= BOOST_COST
        if not game.knows(seat, victim):
            target = None if victim.helpless else trial.target(game)
            return odds.shown_hit(target, has_ep=has_ep)
        return odds.shown_attack(self.chances(game), self.chances(game, BOOST) if has_ep else None)

    def chances(self, game: TwoDr, bonus: int = 0) -> AttackOdds:
        """These depend on the target's numbers, which may be secret."""
        trial, victim = self.trial(game), game.state.cast[self.target]
        return odds.attack_odds(
            trial.target(game) + bonus,
            Dodging(who=victim.id, swing=trial.swing).target(game),
            trial.swing.damage,
            stats.armor(game.pack, victim),
            victim.hp,
            helpless=victim.helpless,
            instant_death=game.state.settings.instant_death,
        )

    def perform(self, game: TwoDr, actor: Character) -> None:
        (striker, arm), trial = self.armed(game), self.trial(game)
        if (spot := self.footing(game)) != actor.position:
            mounts.move(game, actor.id, spot)
        game.change(actor.id, last_arm=self.weapon, last_attack=game.state.turn)
        if arm.gear and arm.gear.loaded:
            game.change(striker.id, gear=gear.altered(striker.gear, arm.id, loaded=0))
        target = game.state.cast[self.target].name
        game.tell(
            _(
                "{who} attacks {target} ({weapon}).",
                who=striker.name,
                target=target,
                weapon=arm.strike.name,
            )
        )
        game.update(strays=Strays())
        game.push(trial)


class AttackFreely(Attack, frozen=True):
    """Attack anyone in reach, the fallen and friends included, after a step of one's choosing."""

    group: ClassVar[Words] = OTHER_ACTIONS
    place: ClassVar[Place] = Place.ACTION
    while_berserk: ClassVar[bool] = False

    step: int = 0

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        for weapon, (striker, arm) in armoury(game, actor).items():
            if not arm.to_load and (near := cls.in_reach(game, actor, striker, arm)):
                yield cls(actor.id, weapon, near[0].id)

    @staticmethod
    def in_reach(
        game: TwoDr, actor: Character, striker: Character, arm: stats.Arm
    ) -> list[Character]:
        near = [
            other
            for other in game.present()
            if other.id not in (actor.id, actor.mount, actor.charmer, striker.charmer)
            if not other.dead and actor.distance_to(other) <= reach(arm) + STEP
        ]
        return sorted(near, key=lambda other: not is_quarry(actor, other))

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        striker, arm = self.armed(game)
        require(self.in_reach(game, actor, striker, arm))
        return self.unready(game, actor, arm)

    def label(self, game: TwoDr) -> Words:
        return _("Move and attack anyone ({weapon})", weapon=self.weapon_name(game))

    def fields(self, game: TwoDr) -> Fields:
        near = self.in_reach(game, game.state.cast[self.who], *self.armed(game))
        note = _("Negative is backwards. The target is kept in reach.")
        return {
            "target": Choice(_("Target"), named(near)),
            "step": Range(_("Metres forward"), -STEP, STEP, note=note),
        }

    def wanted_step(self, actor: Character) -> int:
        return self.step * facing(actor)


class AimStray(Deed, frozen=True):
    """SHT-02: the shooter names someone else to dodge first."""

    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "ricochet"
    amends: ClassVar[bool] = True

    target: Id

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return [cls(who, other) for other in could_be_first(game, who)[:1]]

    def label(self, game: TwoDr) -> Words:
        return _("Redirect the stray shot")

    def note(self, game: TwoDr, seat: Seat) -> Words:
        if self.fields(game):
            return _("The shooter chooses who dodges first.")
        return _("{who} dodges first.", who=game.state.cast[self.target].name)

    def fields(self, game: TwoDr) -> Fields:
        others = named(game.state.cast[other] for other in could_be_first(game, self.who))
        return choice("target", _("Who dodges first"), others, self.target)

    def run(self, game: TwoDr) -> None:
        strays = game.state.strays
        game.update(strays=replace(strays, named=(self.target, *strays.named)))


class GiveUp(Deed, frozen=True):
    """R-17: the victim of a dodge fumble names what is lost."""

    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "broken-shield"

    gear: str

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        losing = game.top_if(Losing)
        return (
            [cls(who, g.id) for g in losing.at_risk(game)] if losing and losing.who == who else ()
        )

    def label(self, game: TwoDr) -> Words:
        thing = game.ware_of(self.who, self.gear).name
        ruined = require_top(game, Losing).ruined
        return _("{thing} is destroyed" if ruined else "Drop {thing}", thing=thing)

    def run(self, game: TwoDr) -> None:
        ruined = require_top(game, Losing).ruined
        game.pop()
        lose(game, self.who, game.state.cast[self.who].owned(self.gear), ruined=ruined)


class TakeBlow(Deed, frozen=True):
    """Accept a deadly blow rather than spend EP. Once the roll is final, it lands by itself."""

    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "skull-crack"

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        blow = game.top_if(Blow)
        return [cls(who)] if blow and blow.victim == who else ()

    def label(self, game: TwoDr) -> Words:
        return _("Take the deadly blow")

    def run(self, game: TwoDr) -> None:
        pass
