"""What a character's stars, lists and condition unlock, worked out once and remembered."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character, Mark
from rokumen.systems.twenty_d.effects import (
    Condition,
    Does,
    Effect,
    Modifier,
    Reach,
    Scope,
    Stat,
    Twist,
    Use,
)
from rokumen.systems.twenty_d.pack import Pack, World
from rokumen.systems.twenty_d.terms import CHOSEN_LISTS, Ability, Era

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.checks.series import Sums
    from rokumen.systems.twenty_d.state import State

_ = phrasebook(__name__)

ATTACKS: Final = frozenset({Does.ATTACK, Does.DEBATE, Does.SLAP, Does.ASSASSINATE, Does.KAMIKAZE})
DEFENCES: Final = frozenset({Does.DEFEND, Does.RETORT})
FOLLOWERS: Final = frozenset({Twist.LEVIES, Twist.HERD})
_REMEMBERED: Final = 1024
_UNBROKEN: Final = 99


def offered_lists(pack: Pack, world: World, ability: Ability) -> list[str]:
    """The lists that a world offers: its own choice, or by era and fallback (20D-WLD-01, 02)."""
    old = world.era in (Era.ANCIENT, Era.MEDIEVAL)
    chosen, usual = {
        Ability.SPECIAL: (world.special, "survivor"),
        Ability.TECH: (world.tech, "tamer" if old else "tech"),
        Ability.SOCIETY: ((world.society,), "society_old" if old else "society_modern"),
        Ability.BACKGROUND: (world.background, "protagonist"),
    }.get(ability, ((), ability.value))
    fitting = pack.lists_fitting(ability)
    return [key for key in chosen if key in fitting] or [usual if usual in fitting else fitting[0]]


def usual_lists(pack: Pack, world: World) -> dict[Ability, str]:
    """For whoever does not choose."""
    return {each: offered_lists(pack, world, each)[0] for each in CHOSEN_LISTS}


class Power(Struct, frozen=True):
    """One use of an unlocked effect, with the ability that it rolls."""

    key: str
    index: int
    effect: Effect
    use: Use
    ability: Ability


def use_name(effect: Effect, use: Use) -> Words:
    return _("{effect} ({use})", effect=effect.name, use=use.name) if use.name else effect.name


def by_own_hand(use: Use) -> bool:
    """In melee, and not by followers, who have weapons of their own."""
    return use.reach is Reach.MELEE and use.twist not in FOLLOWERS


def covers(modifier: Modifier, ability: Ability, use: Use, same_list: bool) -> bool:
    """Whether a modifier bears on a check."""
    if modifier.abilities and ability not in modifier.abilities:
        return False
    attack, defence = use.does in ATTACKS, use.does in DEFENCES
    return {
        Scope.ANY: True,
        Scope.LIST: same_list,
        Scope.ATTACK: attack,
        Scope.MELEE_ATTACK: attack and by_own_hand(use),
        Scope.DEFENCE: defence,
        Scope.FIGHTING: attack or defence,
    }[modifier.on]


class Build(Struct, frozen=True):
    """Everything that a kit depends on, besides the pack."""

    stars: tuple[tuple[Ability, int], ...]
    lists: tuple[tuple[Ability, str], ...]
    marks: frozenset[Mark]
    buffs: tuple[tuple[str, int], ...]
    world: World
    madness: bool
    limit_break: int
    """The pack's lowest limit break that is on."""


class Kit:
    def __init__(self, pack: Pack, build: Build) -> None:
        self._pack, self._build = pack, build
        self._stars = dict(build.stars)
        abilities = [each for each in Ability if build.madness or each is not Ability.MADNESS]
        self.lists = {each: offered_lists(pack, build.world, each)[0] for each in abilities}
        self.lists |= {key: chosen for key, chosen in build.lists if key in self.lists}
        self.facts = self._facts()
        self._unlock(early=0)
        if early := self.totals[Stat.UNLOCK]:
            self._unlock(early)
        self._arm()
        self.powers = {
            (key, index): Power(key, index, pack.effects[key], use, ability)
            for key, ability in self.unlocked.items()
            for index, use in enumerate(pack.effects[key].uses)
            if use.needs in self.facts
        }
        self._doing: dict[Does, list[Power]] = {}
        for power in self.powers.values():
            self._doing.setdefault(power.use.does, []).append(power)
        self._bearing: dict[tuple[Ability, str, Use], list[tuple[str, Modifier]]] = {}
        self.paid_chains = self.doing(Does.TRAIN) + self.doing(Does.OVERHEAT)
        self.conditions = {m.when for key in self.unlocked for m in pack.effects[key].passive}
        """Those that a passive modifier depends on, whether or not they hold."""
        self.vitality = self.totals[Stat.VITALITY]
        self.reckoned: dict[tuple[Ability, str, int], tuple[object, Sums]] = {}
        """The latest sums of each kind of check, with all else that they depended on."""

    @property
    def breaks_later(self) -> bool:
        """Whether losing Active dice would switch on a limit break."""
        return any(
            effect.list == chosen and effect.stars <= self._stars[ability]
            for effect in self._pack.effects.values()
            if 0 < effect.limit_break < self._build.limit_break
            for ability, chosen in self.lists.items()
        )

    def doing(self, does: Does) -> list[Power]:
        return self._doing.get(does, [])

    def doing_any(self, kinds: tuple[Does, ...]) -> list[Power]:
        if len(kinds) == 1:
            return self.doing(kinds[0])
        return [power for does in kinds if does in self._doing for power in self._doing[does]]

    def bearing_on(self, ability: Ability, effect: str, use: Use) -> list[tuple[str, Modifier]]:
        """The modifiers of a check, each with the effect that it comes from."""
        if (found := self._bearing.get((ability, effect, use))) is None:
            own = [(effect, modifier) for modifier in use.modifiers if modifier.when in self.facts]
            found = self._bearing[ability, effect, use] = [
                (key, modifier)
                for key, modifier in (*own, *self.modifiers)
                if self.covers(key, modifier, ability, use)
            ]
        return found

    def covers(self, source: str, modifier: Modifier, ability: Ability, use: Use) -> bool:
        same_list = self._pack.effects[source].list == self.lists.get(ability)
        return modifier.when in self.facts and covers(modifier, ability, use, same_list)

    def _facts(self) -> set[Condition]:
        honest = self._stars[Ability.SOCIETY] >= self._stars[Ability.CRIME]
        return {
            Condition.ALWAYS,
            Condition.HONEST if honest else Condition.SHADY,
            Condition.ANCIENT if self._build.world.era is Era.ANCIENT else Condition.MEDIEVAL,
            *(condition for condition in Condition if condition.value in self._build.marks),
        }

    def _within_reach(self, early: int) -> Iterator[tuple[str, Ability]]:
        """20D-ABL-04 and 09."""
        for ability, chosen in self.lists.items():
            stars = self._stars[ability] + (early if ability is Ability.SPECIAL else 0)
            for key, effect in self._pack.effects.items():
                learnt = effect.list == chosen and effect.stars <= stars
                if learnt and not 0 < effect.limit_break < self._build.limit_break:
                    yield key, ability

    def _unlock(self, early: int) -> None:
        self._early = early
        effects = self._pack.effects
        self.unlocked = {
            key: ability
            for key, ability in self._within_reach(early)
            if effects[key].when in self.facts
        }
        offered = [
            *((key, effects[key].passive) for key in self.unlocked),
            *((key, effects[key].uses[index].grants) for key, index in self._build.buffs),
        ]
        self.modifiers = [(key, m) for key, group in offered for m in group if m.when in self.facts]
        self.totals = dict.fromkeys(Stat, 0)
        for _key, modifier in self.modifiers:
            self.totals[modifier.stat] += modifier.amount

    def _arm(self) -> None:
        """An unlock supplies its own weapon (20D-ABL-05), which other effects may then need."""
        if self.totals[Stat.MELEE_WEAPON] > 0 or Condition.MADE_MELEE in self.facts:
            self.facts.add(Condition.MELEE_WEAPON)
        if self.totals[Stat.RANGED_WEAPON] > 0 or Condition.MADE_RANGED in self.facts:
            self.facts.add(Condition.RANGED_WEAPON)
        if Mark.DISARMED in self._build.marks:
            self.facts.discard(Condition.RANGED_WEAPON)
        self._unlock(self._early)


class _Fitting(Struct, frozen=True):
    """The kit that a character was last given, and why."""

    who: Character
    world: World
    madness: bool
    basis: object
    kit: Kit


class Armoury:
    """The kits of one pack."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._breaks = sorted({e.limit_break for e in pack.effects.values()} - {0} | {_UNBROKEN})
        self._kit = lru_cache(maxsize=_REMEMBERED)(lambda build: Kit(pack, build))
        self.usual_lists = lru_cache(maxsize=16)(lambda world: usual_lists(pack, world))
        self._latest: dict[str, _Fitting] = {}

    def kit(self, who: Character, state: State) -> Kit:
        """Most changes to a character touch only their pools, and leave them the same kit."""
        world, madness, latest = state.world, state.settings.madness, self._latest.get(who.id)
        if latest and latest.who is who and latest.world is world and latest.madness is madness:
            return latest.kit
        limit_break = self._breaks[bisect_left(self._breaks, who.active)]
        basis = (who.stars, who.lists, who.marks, who.buffs, world, madness, limit_break)
        if latest and latest.basis == basis:
            kit = latest.kit
        else:
            # An effect does not stack with itself (ruling R34).
            buffs = tuple(dict.fromkeys((b.effect, b.use) for b in who.buffs if b.begun))
            stars, lists = tuple(who.stars.items()), tuple(who.lists.items())
            kit = self._kit(Build(stars, lists, who.marks, buffs, world, madness, limit_break))
            if len(self._latest) >= _REMEMBERED:
                self._latest.clear()
        self._latest[who.id] = _Fitting(who, world, madness, basis, kit)
        return kit


_ARMOURIES: Final[dict[int, Armoury]] = {}


def armoury(pack: Pack) -> Armoury:
    """Packs cannot be hashed, so the latest few are known by identity; an armoury keeps its own."""
    if (found := _ARMOURIES.get(id(pack))) is None:
        if len(_ARMOURIES) >= 32:
            _ARMOURIES.clear()
        found = _ARMOURIES[id(pack)] = Armoury(pack)
    return found
