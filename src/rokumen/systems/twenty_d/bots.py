"""Tactics for simulated fights.

The bot only wishes for things, best first, and plays the first wish that the game offers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from msgspec import Struct

from rokumen.kernel.bot import Bot, Policy, Tally
from rokumen.kernel.commands import Command
from rokumen.kernel.text import Bilingual, Words
from rokumen.systems.twenty_d.challenge import POOL
from rokumen.systems.twenty_d.characters.character import MAGAZINE, Character, Fate, Mark
from rokumen.systems.twenty_d.characters.gauges import gauge, total, vitality
from rokumen.systems.twenty_d.characters.kit import FOLLOWERS, Power
from rokumen.systems.twenty_d.characters.pools import Peril
from rokumen.systems.twenty_d.checks.actions import ShareOut, Sharing, is_aimed
from rokumen.systems.twenty_d.checks.deeds import Deed
from rokumen.systems.twenty_d.checks.marvels import CheatDeath
from rokumen.systems.twenty_d.checks.rolling import Boost, BoostRoll, Challenge, Finish
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.checks.strikes import highest_stars
from rokumen.systems.twenty_d.checks.tricks import Empower, FollowUp
from rokumen.systems.twenty_d.combat.battlefield import standing_foes
from rokumen.systems.twenty_d.combat.blows import Blow, Cover, Defend, TakeHit
from rokumen.systems.twenty_d.combat.directing import open_fight
from rokumen.systems.twenty_d.combat.foes import Strike
from rokumen.systems.twenty_d.combat.turns import Accelerate, Advance, CatchBreath, Pass, TakeTurn
from rokumen.systems.twenty_d.commands import PROMPTS
from rokumen.systems.twenty_d.effects import Does, Split, Stat, Twist, Use
from rokumen.systems.twenty_d.pack import Fight
from rokumen.systems.twenty_d.terms import Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

Wishes: TypeAlias = Iterator[Command[Any]]


class Temper(Struct, frozen=True):
    reserve: int
    """With no more Active dice than this, it stops chaining and paying for big effects."""
    handful: int
    """The most dice that it attacks with."""
    careful: bool
    """Heals, covers and always defends. Otherwise it spends meteor on finishing a foe."""


TEMPERS: Final = {
    "cautious": Temper(reserve=8, handful=17, careful=True),
    "reckless": Temper(reserve=4, handful=POOL, careful=False),
}

_PEACEFUL: Final = {Does.TASK, Does.STORY, Does.BEFRIEND, Does.SEDUCE, Does.COERCE, Does.RETORT}
_CARE: Final = {Does.HEAL, Does.RECOVER, Does.PRAY}
_USED: Final = {
    Does.ATTACK,
    Does.DEFEND,
    Does.BANISH,
    Does.EMPOWER,
    Does.FOLLOW_UP,
    Does.ACCELERATE,
    Does.TRANSFORM,
    Does.CHEAT_DEATH,
    Does.RISE,
}


@lru_cache(maxsize=1024)
def _merits(use: Use) -> tuple[int, int, int]:
    """What it costs in dice, what that buys, and what it is worth besides."""
    perks = sum(-1 if m.stat is Stat.SELF_WOUND else m.amount + 2 for m in use.modifiers)
    knack = (use.twist is Twist.COUNTER) - (use.split is Split.RESULT)
    return use.cost.fatigue + 2 * use.cost.wounds, perks, knack


class TwentyDBot(Bot["TwentyD"]):
    """The party gangs up on the foe nearest to falling, and each foe follows its own pattern.

    The party knows the foes' numbers. It holds no friendly passes and never gives ground.
    """

    def __init__(self, game: TwentyD, policy: Policy) -> None:
        super().__init__(game, policy)
        self._temper = TEMPERS[policy]
        self._fresh = game.party
        self._just_rolled: Deed | None = None

    def begin(self, fight: Fight) -> None:
        open_fight(self.game, fight)
        self.game.settle()

    def choose(self) -> Command[Any] | None:
        game = self.game
        if not (game.state.battle or game.state.stack):
            return None
        for wish in self._wishes():
            if not game.offer(wish).refusal:
                self._just_rolled = game.pending(Series).deed if type(wish) is Challenge else None
                return wish
        raise AssertionError("whoever is waited for always has an answer")

    def _wishes(self) -> Wishes:
        game, top = self.game, self.game.top
        if self._just_rolled and self._just_rolled.how(game).does is Does.ATTACK:
            yield from self._press_home(self._just_rolled)
        if isinstance(top, Series):
            yield from self._roll(top)
        elif isinstance(top, Blow):
            yield from self._meet(top)
        elif isinstance(top, Sharing):
            yield self._share(top)
        elif isinstance(top, Peril):
            yield from CheatDeath.drafts(game, top.who)
            yield BoostRoll(top.who)
        who = game.character(game.waiting()[0])
        if top:
            yield from (offer.command for offer in game.offers_for(who.id, kinds=PROMPTS))
        elif who.in_party:
            yield from self._turn(who)
        else:
            yield from (s for s in Strike.drafts(game, who.id) if not game.character(s.target).fate)
        yield from Advance.drafts(game, who.id)
        yield Pass(who.id)

    # A turn

    def _turn(self, who: Character) -> Wishes:
        game, kit = self.game, self.game.kit(who)
        foes = sorted(standing_foes(game), key=self._life)
        if self._temper.careful:
            yield from self._nurse(who)
        if who.active < self._temper.reserve and who.fatigue >= 6:
            yield CatchBreath(who.id)
        for power in kit.doing(Does.ACCELERATE):
            yield Accelerate(who.id, power.key, power.index)
        powers = self._ranked(who, kit.doing(Does.ATTACK))
        if who.active > 15:
            powers = kit.doing(Does.TRANSFORM) + powers
        for power in kit.doing(Does.BANISH):
            prey = [foe for foe in foes if power.use.only in (None, *foe.traits)]
            if any(highest_stars(game, foe) <= who.active // 5 for foe in prey):
                yield from self._aimed(who, power, prey)
        for power in powers:
            yield from self._aimed(who, power, foes)

    def _aimed(self, who: Character, power: Power, targets: Iterable[Character]) -> Wishes:
        if not is_aimed(power.use):
            yield TakeTurn(who.id, power.key, power.index)
        else:
            for target in targets:
                yield TakeTurn(who.id, power.key, power.index, target.id)

    def _nurse(self, who: Character) -> Wishes:
        game, kit = self.game, self.game.kit(who)
        cures = kit.doing(Does.HEAL)
        if kit.doing(Does.RECOVER) and self._grave(who):
            cures = cures + kit.doing(Does.RECOVER)
        if not cures:
            return
        patients = sorted(filter(self._grave, game.party), key=self._life)
        for cure in cures if patients else ():
            if gauge(game, who, cure.ability):
                yield from self._aimed(who, cure, patients)
        if any(ally.wounds for ally in game.party) and any(
            cure.use.cost.grace > who.grace for cure in cures
        ):
            yield from (TakeTurn(who.id, p.key, p.index) for p in kit.doing(Does.PRAY))

    def _ranked(self, who: Character, powers: list[Power]) -> list[Power]:
        """By a player's rule of thumb, in stars. Followers go first, since they take no turn."""

        def appeal(power: Power) -> tuple[bool, bool, int, int]:
            dice, perks, knack = _merits(power.use)
            strapped = dice > 0 and who.active - dice <= self._temper.reserve
            worth = who.stars[power.ability] + (0 if strapped else perks) - dice + knack
            in_hand = gauge(self.game, who, power.ability) > 0
            return in_hand, power.use.twist in FOLLOWERS, worth, power.effect.stars

        return sorted(powers, key=appeal, reverse=True) if len(powers) > 1 else powers

    # A check

    def _roll(self, series: Series) -> Wishes:
        game, temper, who = self.game, self._temper, series.who
        unheld, defending = game.unheld(who), series.deed.how(game).does is Does.DEFEND
        wanted = self._wanted(series) - series.result(game)
        if series.challenges and not series.following:
            floor = 3 if defending else temper.reserve
            if wanted <= 0 or unheld <= floor or series.paid_chain(game):
                yield Finish(who)
        elif unheld > temper.reserve + 2:
            for power in game.kit(game.character(who)).doing(Does.EMPOWER):
                yield Empower(who, power.key, power.index)
        dice = min(series.most_dice(game), POOL if defending else temper.handful)
        if temper.careful or defending:
            dice = min(dice, 6 * max(wanted, 0) + 4)
        yield Challenge(who, dice)
        yield Boost(who, Parameter.LIMIT)
        yield Finish(who)

    def _wanted(self, series: Series) -> int:
        """The result that would be enough."""
        game, deed = self.game, series.deed
        does = deed.how(game).does
        if series.target:
            return series.target
        if does is Does.BANISH:
            return sum(highest_stars(game, foe) for foe in standing_foes(game))
        if does is not Does.ATTACK:
            return 3
        foes = [game.character(deed.target)] if deed.target else standing_foes(game)
        return sum(map(self._to_fell, foes)) - total(series.sums(game).damage)

    def _press_home(self, deed: Deed) -> Wishes:
        game = self.game
        foe = game.character(deed.target) if deed.target else None
        if foe and not foe.fate and not game.asking(Series, deed.who):
            for power in game.kit(game.character(deed.who)).doing(Does.FOLLOW_UP):
                yield FollowUp(deed.who, power.key, power.index)
            if not self._temper.careful and self._life(foe) == 1:
                yield BoostRoll(deed.who)

    def _share(self, sharing: Sharing) -> ShareOut:
        """Enough for each foe in turn, the easiest first."""
        game, left, shares = self.game, sharing.points(self.game), {}
        banishing = sharing.done.deed.how(game).does is Does.BANISH
        bonus = sharing.done.result - left
        needs = {
            foe.id: max(1, (highest_stars(game, foe) if banishing else self._to_fell(foe)) - bonus)
            for foe in sharing.takers(game)
        }
        *easier, hardest = sorted(needs, key=needs.__getitem__)
        for foe in easier:
            shares[foe] = min(left, needs[foe])
            left -= shares[foe]
        return ShareOut(sharing.who, shares | {hardest: left})

    # A blow

    def _meet(self, blow: Blow) -> Wishes:
        game, careful = self.game, self._temper.careful
        who = game.character(blow.who)
        life = self._life(who)
        for ally in game.waiting() if careful else ():
            if ally != who.id and self._life(game.character(ally)) >= life + blow.damage:
                yield Cover(ally)
        for power in self._ranked(who, game.kit(who).doing(Does.DEFEND)):
            usual = careful or power.use.twist is Twist.COUNTER or life <= 2 * blow.damage
            if life <= blow.damage or (usual and gauge(game, who, power.ability)):
                yield Defend(who.id, power.key, power.index)
        yield from map(TakeHit, game.waiting())

    # Sizing people up

    def _life(self, who: Character) -> int:
        left = vitality(self.game, who) - who.wounds
        return min(left, who.active) if who.in_party else left

    def _to_fell(self, foe: Character) -> int:
        return self._life(foe) + self.game.role(foe.id).armour

    def _grave(self, who: Character) -> bool:
        return not who.gone and self._life(who) <= 5

    # The result

    def tally(self) -> Tally:
        game, state = self.game, self.game.state
        party = [game.character(who.id) for who in self._fresh]
        before, after = self._used_up(self._fresh), self._used_up(party)
        verdict = None if state.battle else state.verdict
        return Tally(
            won=verdict is not None and verdict.won,
            rounds=verdict.rounds if verdict else game.battle.round,
            dead=frozenset(who.id for who in party if who.fate is Fate.DEAD),
            spent=tuple((label, after[label] - before[label]) for label in after),
        )

    def _used_up(self, party: list[Character]) -> dict[Words, int]:
        used: dict[Words, int] = {
            Bilingual("疲労", "Fatigue"): sum(who.fatigue for who in party),
            Bilingual("負傷", "Wounds"): sum(who.wounds for who in party),
            Bilingual("判定ゲージ", "Gauge"): sum(sum(who.spent.values()) for who in party),
            Bilingual("流星", "Meteor"): sum(who.meteor_spent for who in party),
        }
        if self.game.settings.magazines:
            rounds = sum(who.rounds + MAGAZINE * who.spares for who in party)
            used[Bilingual("弾", "Ammunition")] = -rounds
        if self.game.settings.infection:
            used[Bilingual("感染者", "Infected")] = sum(Mark.INFECTED in w.marks for w in party)
        return used

    def unused(self) -> Sequence[Words]:
        game, careful = self.game, self._temper.careful
        played = _PEACEFUL | _USED | (_CARE if careful else set())
        keys = dict.fromkeys(key for who in self._fresh for key in game.kit(who).unlocked)
        return [
            effect.name
            for effect in map(game.pack.effects.__getitem__, keys)
            if any(use.does not in played for use in effect.uses)
            or (not careful and any(each.stat is Stat.COVER for each in effect.passive))
        ]
