"""The course of a fight: goes, turns, and how it ends. Mostly our completion (BRV-X).

A turn is a full round, in which each character has one go (BRV-R-08, our ruling).
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.seat import THE_GM, Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Text, Words, free_names, fresh_id, phrasebook
from rokumen.systems.brave import health, tray
from rokumen.systems.brave.characters import Character, Enemy, Hero, Outcome
from rokumen.systems.brave.dice import Formula
from rokumen.systems.brave.pack import MAX_POOL
from rokumen.systems.brave.terms import Status

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

SHAKES_OFF_PARALYSIS: Final = 4  # BRV-STS-02
OUTCOMES: Final[dict[Outcome, Words]] = {
    "won": _("Victory!"),
    "lost": _("The fight is lost."),
    "fled": _("The party gets away."),
    "stopped": _("The fight is over."),
}


class Battle(Struct, frozen=True):
    """A fight under way, or the last one to finish."""

    name: Text
    order: tuple[Id, ...] = ()
    turn: int = 1
    done: frozenset[Id] = frozenset()
    go: Id | None = None
    bursting: Id | None = None
    """The enemy whose extra action comes before ``go``."""
    burst_used: bool = False
    fled: frozenset[Id] = frozenset()
    outcome: Outcome | None = None
    fallen: frozenset[Id] = frozenset()
    """The PCs who were down when it ended."""

    @property
    def actor(self) -> Id | None:
        return self.bursting or self.go


def amend(game: Brave, **changes: Any) -> None:
    game.update(fight=replace(game.require_fight(), **changes))


def guard(game: Brave, who: Character) -> int:
    """BRV-X-02."""
    return game.pack.basics.guard + who.agility


def present(game: Brave) -> list[Character]:
    """Everyone who has not fled."""
    fled = game.fight.fled if game.fight else ()
    return [each for each in game.state.characters.values() if each.id not in fled]


def opponents(game: Brave, who: Character) -> list[Character]:
    return [other for other in present(game) if type(other) is not type(who) and other.hp]


def allies(game: Brave, who: Character) -> list[Character]:
    return [other for other in present(game) if type(other) is type(who)]


def fighting(game: Brave, who: Id) -> bool:
    return game.stands(who) and who not in game.require_fight().fled


def start(game: Brave, name: Text, foes: Mapping[str, int]) -> None:
    game.tell(_("Fight: {name}", name=name) if name else _("Fight"), tone="heading")
    tray.clear(game)
    game.update(fight=Battle(name))
    enlist(game, game.heroes)
    add_foes(game, foes)
    tray.open_to_rerolls(game)


def add_foes(game: Brave, foes: Mapping[str, int]) -> None:
    game.room_for(sum(foes.values()))
    characters, pcs = dict(game.state.characters), len(game.heroes)
    met = Counter(each.foe for each in characters.values() if isinstance(each, Enemy))
    taken = {each.name for each in characters.values()}
    newcomers = []
    for key, count in foes.items():
        foe = game.pack.foes[key]
        hp = min(foe.hp * max(pcs, 1), MAX_POOL) if foe.hp_per_pc else foe.hp
        for name in itertools.islice(free_names(foe.name, taken, met[key] + 1), count):
            enemy = Enemy(
                id=fresh_id("foe", characters),
                name=name if met[key] + count > 1 else foe.name,
                icon=foe.icon,
                hp=hp,
                max_hp=hp,
                agility=foe.agility,
                foe=key,
                key=foe.key,
                damage_dice=foe.damage_dice,
                damage_bonus=foe.damage_bonus,
            )
            characters[enemy.id] = enemy
            newcomers.append(enemy)
    game.update(characters=characters)
    enlist(game, newcomers)
    game.tell(_("Enemies appear: {names}", names=[e.name for e in newcomers]), reveals=True)


def enlist(game: Brave, newcomers: Iterable[Character]) -> None:
    """BRV-X-03: highest Agility first; in a tie PCs, then whoever was listed first."""

    def rank(who: Character) -> tuple[int, bool]:
        return who.agility, isinstance(who, Hero)

    order = [game.character(who) for who in game.require_fight().order]
    for new in sorted(newcomers, key=rank, reverse=True):
        place = next((i for i, old in enumerate(order) if rank(old) < rank(new)), len(order))
        order.insert(place, new)
    amend(game, order=tuple(each.id for each in order))


def outcome(game: Brave) -> Outcome | None:
    """BRV-X-07: it is over when a side is all down or fled."""
    sides = {type(each) for each in present(game) if each.hp}
    if Hero not in sides:
        return "fled" if game.standing_party() else "lost"
    return None if Enemy in sides else "won"


def finish(game: Brave, result: Outcome) -> None:
    """BRV-X-07: the downed rise at HP 1, unless the fight was lost."""
    heroes = game.heroes
    fallen = frozenset(hero.id for hero in heroes if hero.down)
    amend(game, outcome=result, fallen=fallen, order=(), go=None, bursting=None)
    game.update(characters={hero.id: hero for hero in heroes})
    game.tell(OUTCOMES[result], tone="heading")
    for hero in heroes:
        health.cure(game, hero.id, health.ENDED_WITH_FIGHT)
        if hero.down and result != "lost":
            health.set_pool(game, hero.id, "hp", 1, _("{who} gets up.", who=hero.name))


def may_burst(game: Brave, who: Character) -> bool:
    """BRV-MST-02. It must be able to act (BRV-R-11, our ruling)."""
    return (
        isinstance(who, Enemy)
        and who.id in game.require_fight().done
        and fighting(game, who.id)
        and Status.PARALYSIS not in who.statuses
    )


def next_step(game: Brave, fight: Battle) -> Frame[Brave] | None:
    """What must happen before anyone can act, if anything."""
    actor = fight.actor
    ready = actor and fighting(game, actor) and not _paralysed(game, actor)
    return None if ready and not outcome(game) else NextGo()


def _paralysed(game: Brave, who: Id) -> bool:
    return Status.PARALYSIS in game.character(who).statuses


def end_go(game: Brave) -> None:
    fight = game.require_fight()
    if fight.bursting:
        amend(game, bursting=None)
    elif fight.go:
        amend(game, go=None, done=fight.done | {fight.go})


class NextGo(Frame["Brave"], frozen=True):
    def resolve(self, game: Brave) -> None:
        fight = game.require_fight()
        if result := outcome(game):
            finish(game, result)
        elif fight.bursting:
            end_go(game)
        elif who := next((w for w in fight.order if w not in fight.done and fighting(game, w)), ""):
            amend(game, go=who)
            if _paralysed(game, who):
                self._struggle(game, game.character(who), fight.turn)
        else:
            amend(game, go=None)
            could_burst = not fight.burst_used and game.unlocked
            game.push(TurnEnd(ask=could_burst and any(may_burst(game, e) for e in present(game))))

    @staticmethod
    def _struggle(game: Brave, who: Character, turn: int) -> None:
        """BRV-STS-02. Whoever shakes it off may still act (BRV-R-07, our ruling)."""
        die, key = Formula(1, unlucky=who.unlucky), f"paralysis/{turn}/{who.id}"
        thrown = tray.throw(game, key, who, "paralysis", die, difficulty=SHAKES_OFF_PARALYSIS)
        game.tell(
            _("{who} fights the Paralysis: {roll}", who=who.name, roll=thrown), roll=thrown.roll
        )
        if thrown.passed:
            health.cure(game, who.id, (Status.PARALYSIS,))
        if not (thrown.passed and game.state.settings.act_after_paralysis):
            game.tell(_("{who} cannot act.", who=who.name), tone="failure")
            end_go(game)


class TurnEnd(Frame["Brave"], frozen=True):
    ask: bool = False
    """This is the GM's last chance of a Burst this turn."""

    def waits_for(self, game: Brave) -> Sequence[Id]:
        return (THE_GM,) if self.ask and not outcome(game) else ()

    def resolve(self, game: Brave) -> None:
        """BRV-STS-01. Misfortune leaves the poison die alone (BRV-STS-03)."""
        fight = game.require_fight()
        if outcome(game):
            return
        for who in map(game.character, fight.order):
            if Status.POISON in who.statuses and fighting(game, who.id):
                thrown = tray.throw(
                    game, f"poison/{fight.turn}/{who.id}", who, "poison", Formula(1)
                )
                game.tell(_("{who}, Poison: {roll}", who=who.name, roll=thrown), roll=thrown.roll)
                health.hurt(game, who.id, thrown.total)
        if not outcome(game):
            amend(game, turn=fight.turn + 1, done=frozenset())
            game.tell(_("Turn {n}", n=fight.turn + 1), tone="heading")
