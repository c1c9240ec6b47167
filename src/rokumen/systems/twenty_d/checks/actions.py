"""The kinds of use that take an action: whom each can target, when, and what it then does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Allocation, Fields, Range
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.checks import boons, strikes
from rokumen.systems.twenty_d.checks.deeds import Deed, Done, ammunition, fire
from rokumen.systems.twenty_d.combat.battlefield import LAST, Approach
from rokumen.systems.twenty_d.effects import Does, Split, Stat, Use
from rokumen.systems.twenty_d.offers import Answer
from rokumen.systems.twenty_d.settings import GaugeRecovery
from rokumen.systems.twenty_d.terms import Trait

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class Aim(Enum):
    NOBODY = auto()
    FOE = auto()
    """A foe in the fight or, in peace, any NPC."""
    ALLY = auto()
    PATIENT = auto()
    ACQUAINTANCE = auto()


class Action(Struct, frozen=True):
    apply: Callable[[TwentyD, Done], None]
    aim: Aim = Aim.NOBODY
    in_peace: bool = True
    in_fight: bool = True
    """Whether it is one of the choices for a turn."""
    rolls: bool = True


ACTIONS: Final = {
    Does.ATTACK: Action(strikes.attack, Aim.FOE, in_peace=False),
    Does.ASSASSINATE: Action(strikes.assassinate, Aim.FOE, in_peace=False),
    Does.BANISH: Action(strikes.banish, Aim.FOE, in_peace=False),
    Does.HEAL: Action(boons.heal, Aim.PATIENT),
    Does.RECOVER: Action(boons.heal),
    Does.SHIELD: Action(boons.shield, Aim.ALLY, in_peace=False),
    Does.ENCHANT: Action(boons.enchant, in_peace=False),
    Does.BLESS: Action(boons.bless, Aim.ALLY, in_peace=False),
    Does.PRAY: Action(boons.pray),
    Does.HIDE: Action(boons.hide),
    Does.TRANSFORM: Action(boons.transform, rolls=False),
    Does.TASK: Action(boons.task, in_fight=False),
    Does.CRAFT: Action(boons.craft, in_fight=False),
    Does.BEFRIEND: Action(boons.befriend, Aim.ACQUAINTANCE, in_fight=False),
    Does.SEDUCE: Action(boons.seduce, Aim.ACQUAINTANCE, in_fight=False),
    Does.COERCE: Action(boons.coerce, Aim.ACQUAINTANCE, in_fight=False, rolls=False),
    Does.DEBATE: Action(strikes.debate, Aim.FOE),
    Does.SLAP: Action(strikes.slap, Aim.FOE),
    Does.KAMIKAZE: Action(strikes.kamikaze, Aim.FOE, in_peace=False, rolls=False),
}
"""In the order that they are offered. Other kinds of use have commands of their own."""


def _aimed_at(*aims: Aim) -> frozenset[Does]:
    return frozenset(does for does, action in ACTIONS.items() if action.aim in aims)


_AIMED: Final = ACTIONS.keys() - _aimed_at(Aim.NOBODY)
_FRIENDLY: Final = _aimed_at(Aim.ALLY, Aim.PATIENT)
_SPOKEN: Final = _aimed_at(Aim.ACQUAINTANCE) | {Does.DEBATE, Does.SLAP}
_SHAREABLE: Final = frozenset({Does.ATTACK, Does.BEFRIEND, Does.BANISH})
_PHYSICAL: Final = frozenset({Does.ATTACK, Does.ASSASSINATE, Does.KAMIKAZE})
_AT_LAST: Final = Approach(LAST)


def is_shared(use: Use) -> bool:
    return use.does in _SHAREABLE and use.split is not Split.NO


def is_aimed(use: Use) -> bool:
    """Whether it is declared with one target."""
    return use.does in _AIMED and not is_shared(use)


def ailing(game: TwentyD, who: Character) -> bool:
    spent = game.settings.gauge_recovery is GaugeRecovery.WOUNDS and any(who.spent.values())
    return not who.gone and bool(who.fatigue or who.wounds or spent)


def way_to(game: TwentyD, who: Id, use: Use, other: Character) -> Approach | None:
    """When a use would land on someone, with any move that it needs. ``None`` if it cannot."""
    aim, battle = ACTIONS[use.does].aim, game.state.battle
    if battle and aim is Aim.FOE:
        if other.fate or other.id not in battle.foes or not _open_to(use, other):
            return None
        return battle.approach_with(who, use, other.id)
    if aim is Aim.FOE:
        fits = other.role is not None and not other.fate and other.id != who
    elif aim is Aim.ACQUAINTANCE:
        fits = friendship.approachable(other, who)
    else:
        fits = other.in_party and (ailing(game, other) if aim is Aim.PATIENT else aim is Aim.ALLY)
    return _AT_LAST if fits and not other.gone and _open_to(use, other) else None


def _open_to(use: Use, other: Character) -> bool:
    if not other.on_stage:
        return False
    if use.only:
        return use.only in other.traits
    return use.does not in _SPOKEN or Trait.ANIMAL not in other.traits  # Animals need Empathy.


def _prospects(game: TwentyD, use: Use) -> list[Character]:
    """Those on the right side for it."""
    return game.party if use.does in _FRIENDLY else game.npcs


def targets(game: TwentyD, who: Id, use: Use) -> list[Character]:
    return [other for other in _prospects(game, use) if way_to(game, who, use, other)]


def passes_through(game: TwentyD, deed: Deed, target: Character) -> bool:
    """Whether an attack is too earthly to touch a spirit."""
    if Trait.SPIRIT not in target.traits or (use := deed.how(game)).does not in _PHYSICAL:
        return False
    bearing = game.kit(game.character(deed.who)).bearing_on(deed.ability, deed.effect, use)
    return not any(modifier.stat is Stat.SPIRITS for _key, modifier in bearing)


def _shared_ways(game: TwentyD, deed: Deed) -> list[tuple[Character, Approach]]:
    use = deed.how(game)
    return [
        (each, way)
        for each in _prospects(game, use)
        if (way := way_to(game, deed.who, use, each))
        and not way.move
        and not passes_through(game, deed, each)
    ]


def sharers(game: TwentyD, deed: Deed) -> list[Character]:
    """Whom a shared result can go to: with no move to make, and no spirit to pass through."""
    return [each for each, _way in _shared_ways(game, deed)]


def way_of(game: TwentyD, deed: Deed) -> Approach | None:
    """When a deed would land, or ``None`` if it has nobody to land on."""
    use = deed.how(game)
    if is_shared(use):
        ways = [way for _each, way in _shared_ways(game, deed)]
        return min(ways, key=attrgetter("step"), default=None)
    if use.does not in _AIMED:
        return _AT_LAST
    target = game.state.characters.get(deed.target)
    return way_to(game, deed.who, use, target) if target else None


def carry_out(game: TwentyD, done: Done) -> None:
    use = done.deed.how(game)
    if is_shared(use):
        game.push(Sharing(done.deed.who, done))
    elif use.does in ACTIONS:
        ACTIONS[use.does].apply(game, done)


class Sharing(Frame["TwentyD"], frozen=True):
    """A result to be shared out. A target counts only if it gets at least 1 (ruling R41)."""

    who: Id
    done: Done

    def points(self, game: TwentyD) -> int:
        by_successes = self.done.deed.how(game).split is Split.SUCCESSES
        return min(self.done.successes, self.done.result) if by_successes else self.done.result

    def takers(self, game: TwentyD) -> list[Character]:
        """Each target after the first takes a round of ammunition (20D-OPT-04)."""
        rounds = ammunition(game, game.character(self.who), self.done.deed.how(game))
        return sharers(game, self.done.deed)[: None if rounds is None else rounds + 1]

    def evenly(self, game: TwentyD) -> dict[Id, int]:
        takers = self.takers(game)
        each, over = divmod(self.points(game), len(takers) or 1)
        return {taker.id: each + (index < over) for index, taker in enumerate(takers)}

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return (self.who,) if self.points(game) and len(self.takers(game)) > 1 else ()

    def resolve(self, game: TwentyD) -> None:
        self.apply(game, self.evenly(game))

    def apply(self, game: TwentyD, shares: dict[Id, int]) -> None:
        deed, bonus = self.done.deed, self.done.result - self.points(game)
        given = [(each.id, shares[each.id]) for each in self.takers(game) if shares.get(each.id)]
        fire(game, self.who, deed.how(game), max(0, len(given) - 1))
        for target, share in given:
            part = replace(self.done, deed=replace(deed, target=target), result=share + bonus)
            ACTIONS[deed.how(game).does].apply(game, part)


class ShareOut(Answer, frozen=True):
    during: ClassVar[type] = Sharing
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "split-arrows"

    shares: dict[Id, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        sharing = game.asking(Sharing, who)
        return [cls(who, sharing.evenly(game))] if sharing else []

    def label(self, game: TwentyD) -> Words:
        return _("Share it out")

    def fields(self, game: TwentyD) -> Fields:
        sharing = game.pending(Sharing)
        points = sharing.points(game)
        shares = {taker.id: Range(taker.name, 0, points) for taker in sharing.takers(game)}
        return {"shares": Allocation(_("Shares"), shares, points, points)}

    def run(self, game: TwentyD) -> None:
        game.take(Sharing).apply(game, self.shares)
