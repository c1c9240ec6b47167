"""A check (行為判定): one series of challenges, from its first roll to its result."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d import challenge
from rokumen.systems.twenty_d.challenge import Outcome, Spec
from rokumen.systems.twenty_d.characters import gauges
from rokumen.systems.twenty_d.characters.character import Character, Mark
from rokumen.systems.twenty_d.characters.gauges import Part, total
from rokumen.systems.twenty_d.characters.kit import ATTACKS, Power
from rokumen.systems.twenty_d.characters.marks import mark, unmark
from rokumen.systems.twenty_d.characters.pools import drain, falling, test_fall
from rokumen.systems.twenty_d.checks import boons
from rokumen.systems.twenty_d.checks.actions import ACTIONS, carry_out
from rokumen.systems.twenty_d.checks.deeds import (
    FREE,
    Deed,
    Done,
    added,
    ammunition,
    fire,
    make_use,
    pay,
    shortfall,
)
from rokumen.systems.twenty_d.combat.openings import Opening, open_up
from rokumen.systems.twenty_d.effects import Chain, Cost, Does, Modifier, Stat, Twist
from rokumen.systems.twenty_d.terms import Ability, Ailment, Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_FOUL_FACES: Final = {Ailment.PALSY: 2, Ailment.AGONY: 3}  # 20D-OPT-07


class Sums(Struct, frozen=True):
    """A check's spec, with where each of its totals comes from."""

    spec: Spec
    bonus: tuple[Part, ...]
    reduction: tuple[Part, ...]
    damage: tuple[Part, ...]
    chains: bool


class Series(Frame["TwentyD"], frozen=True, omit_defaults=True):
    """It waits for each roll, and ends by itself once it has passed or cannot go on."""

    deed: Deed
    target: int = 0
    """0 when there is no target number."""
    secret: bool = False
    instant: bool = False
    stage: Literal["ready", "rolled", "over"] = "ready"
    challenges: int = 0
    successes: int = 0
    """The dice held from settled challenges (ruling R10)."""
    fours: int = 0
    faces: tuple[int, ...] = ()
    outcome: Outcome | None = None
    """What the latest settled faces came to."""
    boosts: tuple[Parameter, ...] = ()
    lent: int = 0
    """Boosted limit that is not yet spent. It goes first, and lapses (ruling R15)."""
    empowered: tuple[tuple[str, int], ...] = ()
    tolerant: bool = False
    follow_up: Deed | None = None
    """Blood Mist: declared on a roll, it becomes the one challenge that is left."""
    following: bool = False
    overheated: bool = False

    @property
    def who(self) -> Id:
        return self.deed.who

    @property
    def fumbled(self) -> bool:
        return self.outcome is not None and self.outcome.fumble

    @property
    def rolling(self) -> Deed:
        """Whose gauge, reduction and cost the next or latest challenge uses."""
        return self.follow_up if self.follow_up and self.following else self.deed

    @property
    def gauge(self) -> Ability:
        deed = self.rolling
        return deed.haste or deed.ability

    # Totals

    def _modifiers(self, game: TwentyD, who: Character, deed: Deed) -> dict[Stat, list[Part]]:
        kit, use = game.kit(who), deed.how(game)
        bearing: list[tuple[str, Modifier]] = [*kit.bearing_on(deed.ability, deed.effect, use)]
        for key, index in self.empowered:
            grants = game.pack.effects[key].uses[index].grants
            bearing += [(key, m) for m in grants if kit.covers(key, m, deed.ability, use)]
        parts = defaultdict(list)
        for key, modifier in bearing:
            parts[modifier.stat].append(Part(key, modifier.amount))
        return parts

    def _own(self, game: TwentyD, who: Character, deed: Deed, parameter: Parameter) -> list[Part]:
        parts = gauges.own_parts(game, who, deed.ability, parameter)
        boosted = self.boosts.count(parameter)
        return [*parts, Part(gauges.METEOR, boosted)] if boosted else parts

    def sums(self, game: TwentyD) -> Sums:
        """They outlast the many small changes of state in a fight, so the kit keeps them."""
        deed, state = self.deed, game.state
        who = state.characters[deed.who]
        basis = (
            deed.scale,
            deed.errand,
            self.following and self.follow_up,
            self.boosts,
            self.empowered,
            self._strains(game),
            who.role is None,
            who.relics,
            state.settings.symptoms and who.symptoms,
            state.retyped,
        )
        reckoned, check = game.kit(who).reckoned, (deed.ability, deed.effect, deed.use)
        latest = reckoned.get(check)
        if not latest or latest[0] != basis:
            latest = reckoned[check] = (basis, self._sums(game))
        return latest[1]

    def _strains(self, game: TwentyD) -> bool:
        deed = self.deed
        seducing = deed.how(game).does is Does.SEDUCE
        return seducing and boons.was_seduced(game.character(deed.target), deed.who)

    def _sums(self, game: TwentyD) -> Sums:
        who, deed, use = game.character(self.who), self.deed, self.deed.how(game)
        whole = self._modifiers(game, who, deed)
        # Blood Mist brings its own reduction but no bonus (ruling R49).
        now = self._modifiers(game, who, self.rolling) if self.following else whole
        bonus = [
            *self._own(game, who, deed, Parameter.BONUS),
            *whole[Stat.BONUS],
            *whole[Stat.RESULT],
        ]
        if use.fixed:  # 20D-ABL-10
            bonus = [Part(deed.effect, use.fixed)]
        reduction = self._own(game, who, self.rolling, Parameter.REDUCTION) + now[Stat.REDUCTION]
        symptoms = who.symptoms if game.settings.symptoms else ()
        fouls = {_FOUL_FACES.get(s.kind, 1) for s in symptoms if s.ability is self.rolling.ability}
        cost = self.rolling.cost(game)
        spec = Spec(
            bonus=total(bonus),
            reduction=max(0, total(reduction)),
            success_faces=(5, 6) if total(now[Stat.FIVES]) > 0 else (6,),
            foul_faces=tuple(sorted({1, *fouls})),
            convert=max(0, total(now[Stat.CONVERT])),
            double=total(now[Stat.DOUBLE]) > 0,
            strain=self._strains(game),
            wound=max(0, total(now[Stat.SELF_WOUND])),
            fatigue_cost=cost.fatigue,
            wound_cost=cost.wounds,
        )
        chains = use.chain is Chain.ALWAYS or total(whole[Stat.CHAIN]) > 0
        return Sums(spec, tuple(bonus), tuple(reduction), tuple(whole[Stat.DAMAGE]), chains)

    def factor(self, game: TwentyD) -> int:
        return self.deed.how(game).times * self.deed.scale

    def result(self, game: TwentyD) -> int:
        return self._scored(game, self.sums(game).spec)

    def _scored(self, game: TwentyD, spec: Spec) -> int:
        return self.factor(game) * challenge.achievement(spec, self.successes, fumbled=self.fumbled)

    def wards_off_infection(self, game: TwentyD) -> bool:
        """Whether its fours count (20D-OPT-06)."""
        return game.state.settings.infection and self.deed.how(game).does is Does.DEFEND

    def passed(self, game: TwentyD) -> bool:
        return self.challenges > 0 and 0 < self.target <= self.result(game)

    # Going on

    def paid_chain(self, game: TwentyD) -> Power | None:
        """Train or Overheat, where nothing allows a chain for free."""
        deed = self.deed
        for power in game.kit(game.character(deed.who)).paid_chains:
            fits = power.use.does is Does.TRAIN or deed.how(game).does in ATTACKS
            if fits and power.ability is deed.ability:
                free = self.sums(game).chains or game.settings.free_chains
                return None if free or self.following else power
        return None

    def would_overheat(self, game: TwentyD) -> bool:
        """Whether the next challenge is the one that ruins the weapon (ruling R40)."""
        chain = self.paid_chain(game) if self.challenges and not self.overheated else None
        return chain is not None and chain.use.does is Does.OVERHEAT

    def chains(self, game: TwentyD) -> bool:
        """20D-CHK-05 and 06; ruling R09."""
        if self.instant or self.following or self.deed.how(game).chain is Chain.NEVER:
            return False
        return self.sums(game).chains or game.settings.free_chains or bool(self.paid_chain(game))

    def cost(self, game: TwentyD) -> Cost:
        """What the next challenge costs. A herd is paid once a round (ruling R53)."""
        if not self.challenges or self.following:
            return self.rolling.cost(game)
        cost = FREE if self.deed.how(game).twist is Twist.HERD else self.deed.cost(game)
        return added(cost, chain.use.cost) if (chain := self.paid_chain(game)) else cost

    def most_dice(self, game: TwentyD) -> int:
        cost = self.cost(game)
        return game.unheld(self.deed.who) - cost.fatigue - cost.wounds

    def gauge_left(self, game: TwentyD) -> int:
        return self.lent + gauges.gauge(game, game.character(self.deed.who), self.gauge)

    def may_boost(self, game: TwentyD) -> bool:
        """20D-ABL-11, and the lock of 20D-OPT-02 and 03."""
        who = game.character(self.who)
        return who.meteor > 0 and (self.tolerant or not gauges.meteor_locked(game, who))

    def obstacle(self, game: TwentyD) -> Refusal | None:
        """Why the next challenge cannot be rolled, gauge apart."""
        who = game.character(self.deed.who)
        if ammunition(game, who, self.rolling.how(game)) == 0:
            return Refusal("no_ammunition", _("The magazine is empty."))
        return shortfall(game, who.id, self.cost(game), dice=1, target=self.deed.target)

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        if self.stage != "ready":
            return ()
        who = game.character(self.deed.who)
        if not self.challenges or self.following:
            going = who.meteor or self.gauge_left(game)
        else:
            going = self.chains(game) and not self.passed(game) and self.gauge_left(game)
        able = going and not (who.fate or falling(game, who) or self.obstacle(game))
        return (who.id,) if able else ()

    def resolve(self, game: TwentyD) -> None:
        if self.stage == "rolled":
            game.push(self._settled(game))
        else:
            self._conclude(game)

    def reading(self, game: TwentyD) -> Outcome:
        """What the faces on the table come to, while they are still unsettled."""
        spec = self.sums(game).spec
        spare = game.character(self.who).active - self.successes - len(self.faces)
        return challenge.resolve(spec, *challenge.sort_faces(spec, self.faces), max(0, spare))

    def _settled(self, game: TwentyD) -> Series:
        outcome, who = self.reading(game), self.deed.who
        name = game.name_of(who)
        drain(game, who, outcome.fatigue, outcome.wounds)
        if outcome.fumble:
            game.tell(_("Fumble! Every die is a foul."), tone="fumble")
            open_up(game, Opening("fumble", who))
        if outcome.fatigue:
            game.tell(_("{who} tires by {n:die/dice}.", who=name, n=outcome.fatigue))
        if outcome.wounds:
            game.tell(_("{who} takes {n} damage.", who=name, n=outcome.wounds), tone="harm")
        return replace(
            self,
            stage="over" if outcome.fumble or self.following else "ready",
            following=self.follow_up is not None,
            successes=self.successes + outcome.successes,
            fours=self.fours + self.faces.count(4),
            outcome=outcome,
        )

    def _conclude(self, game: TwentyD) -> None:
        """A check that was never rolled scores 0 (ruling R08)."""
        sums, deed = self.sums(game), self.deed
        result = self._scored(game, sums.spec) if self.challenges else 0
        passed = result >= max(1, self.target)
        done = Done(deed, result, self.successes * self.factor(game), total(sums.damage), passed)
        game.update(last=Finished(self, sums, done))
        self._announce(game, done)
        if self.overheated:  # Ruling R40
            mark(game, self.who, Mark.DISARMED)
        test_fall(game, self.who)
        if self.challenges or deed.errand:
            carry_out(game, done)

    def _announce(self, game: TwentyD, done: Done) -> None:
        said = {"who": game.name_of(self.who), "deed": self.deed.title(game), "n": done.result}
        if not self.target or self.deed.how(game).does not in ACTIONS:
            game.tell(_("{who}, {deed}: result {n}", **said))
            return
        verdict = _("Success") if done.passed else _("Failure")
        whole = _(
            "{who}, {deed}: result {n} against {target}. {verdict}",
            target=self.target,
            verdict=verdict,
            **said,
        )
        plain = _("{who}, {deed}: result {n}. {verdict}", verdict=verdict, **said)
        game.tell(
            plain if self.secret else whole,
            secret=whole,
            tone="success" if done.passed else "failure",
            reveals=self.secret,
        )

    def charged(self, game: TwentyD) -> Series:
        """Spend the gauge, the cost and the ammunition of the next challenge (20D-CHK-01)."""
        who, rolling = self.deed.who, self.rolling
        overheated = self.overheated or self.would_overheat(game)
        pay(game, who, self.cost(game), self.deed.target)
        fire(game, who, rolling.how(game), 1)
        if not self.challenges or self.following:
            make_use(game, rolling)
        if not self.lent:
            gauges.spend_gauge(game, game.character(who), self.gauge)
        unmark(game, who, Mark.HIDDEN)  # Ruling R46
        return replace(
            self,
            challenges=self.challenges + 1,
            lent=max(0, self.lent - 1),
            overheated=overheated,
        )


class Finished(Struct, frozen=True):
    """The last check, as the tray still shows it."""

    series: Series
    sums: Sums
    done: Done


def begin(game: TwentyD, series: Series) -> None:
    """Start a deed. One that needs no roll happens at once (20D-ABL-07 and 10, ruling R35)."""
    deed, use = series.deed, series.deed.how(game)
    if use.does in ACTIONS and not ACTIONS[use.does].rolls:
        game.tell(_("{who}: {deed}", who=game.name_of(deed.who), deed=deed.title(game)))
        pay(game, deed.who, deed.cost(game), deed.target)
        make_use(game, deed)
        test_fall(game, deed.who)
        carry_out(game, Done(deed))
    elif not use.fixed:
        game.push(series)
    elif shortfall(game, deed.who, deed.cost(game)) or not series.gauge_left(game):
        game.push(replace(series, stage="over"))
    else:
        game.push(replace(series.charged(game), stage="over"))
