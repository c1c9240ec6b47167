"""The order of a round (20D-CMB-04).

An attack's step depends on what it is, so the party chooses first. A choice that no foe would
come before happens at once; any other waits as a plan. The party orders itself (our ruling, which
widens R31).
"""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.kit import FOLLOWERS
from rokumen.systems.twenty_d.characters.pools import restore, test_fall
from rokumen.systems.twenty_d.checks.actions import way_of
from rokumen.systems.twenty_d.checks.declaring import hindered, lent
from rokumen.systems.twenty_d.checks.deeds import FREE, ONE_METEOR, Deed, added, pay, shortfall
from rokumen.systems.twenty_d.checks.series import Series, begin
from rokumen.systems.twenty_d.combat.battlefield import (
    EARLIEST,
    FAR,
    LAST,
    Approach,
    Battle,
    Plan,
    band,
    change_battle,
    hiding,
    move,
    standing_foes,
    standing_party,
)
from rokumen.systems.twenty_d.combat.fights import end_fight
from rokumen.systems.twenty_d.effects import Cost, Reach, Twist
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

STRIDE: Final = Cost(fatigue=1)


def stride_cost(who: Character) -> Cost:
    """20D-CMB-05."""
    return FREE if who.role else STRIDE


def stride(game: TwentyD, who: Id, other: Id, to: Band) -> None:
    """Make the round's one move."""
    change_battle(game, moved=game.battle.moved | {who})
    move(game, who, other, to)
    pay(game, who, stride_cost(game.character(who)))
    test_fall(game, who)


def cannot_walk(game: TwentyD, deed: Deed, way: Approach) -> bool:
    """Whether the move would leave too few dice for the deed."""
    if not way.move:
        return False
    cost = added(stride_cost(game.character(deed.who)), deed.cost(game))
    return shortfall(game, deed.who, cost, dice=1) is not None


def is_own(game: TwentyD, plan: Plan) -> bool:
    """Followers attack besides a character's own action (ruling R61)."""
    return plan.deed is None or plan.deed.how(game).twist not in FOLLOWERS


def plan_step(game: TwentyD, plan: Plan) -> int | None:
    """When a plan comes due, or ``None`` if it has lost its target or its effect."""
    who, deed = game.character(plan.who), plan.deed
    if who.fate or not who.in_party:
        return None
    if deed is None:
        standing = plan.foe in game.battle.foes and not game.character(plan.foe).fate
        able = who.id not in game.battle.moved and not shortfall(game, who.id, stride_cost(who))
        far = standing and band(game, who.id, plan.foe) in FAR
        return LAST if far and able else None
    way = way_of(game, deed) if (deed.effect, deed.use) in game.kit(who).powers else None
    if not way:
        return None
    if deed.how(game).twist is Twist.LEVIES:
        return 0 if who.id in game.battle.acted else LAST + 1
    return way.step


def foe_step(battle: Battle, foe: Character, party: Iterable[Character]) -> int:
    """Its earliest attack on any of ``party``. Only its open style counts, not its numbers."""
    reach, step = Reach.RANGED if foe.role and foe.role.shooter else Reach.MELEE, LAST
    for member in party:
        if (way := battle.approach(foe.id, reach, member.id)) and way.step < step:
            step = way.step
            if step == EARLIEST[reach]:
                break
    return step


def foes_to_act(game: TwentyD) -> list[tuple[int, Id]]:
    """With their steps, the earliest first."""

    def ordered() -> list[tuple[int, Id]]:
        battle = game.battle
        foes = [foe for foe in standing_foes(game) if foe.id not in battle.acted]
        party = [member for member in standing_party(game) if not hiding(member)] if foes else ()
        return sorted([(foe_step(battle, foe, party), foe.id) for foe in foes], key=itemgetter(0))

    return game.remember("foes to act", ordered)


def foe_comes_first(game: TwentyD, step: int) -> bool:
    """The party wins ties. Nothing past the last step is due."""
    foes, first = foes_to_act(game), game.battle.next
    if first and any(foe == first for _step, foe in foes):
        return True
    return step > (foes[0][0] if foes else LAST)


def up(game: TwentyD) -> tuple[Id, ...]:
    """Whose turn it is."""
    if game.state.stack or not game.state.battle:
        return ()
    return game.remember("up", lambda: _up(game))


def _up(game: TwentyD) -> tuple[Id, ...]:
    battle = game.battle
    busy = battle.acted.union([plan.who for plan in battle.plans if is_own(game, plan)])
    free = [member.id for member in standing_party(game) if member.id not in busy]
    if eager := tuple([who for who in free if who not in battle.holding or who == battle.next]):
        if battle.next in eager:
            return (battle.next,)
        if battle.next not in battle.foes:
            return eager
    foes = [foe for _step, foe in foes_to_act(game)]
    return (battle.next,) if battle.next in foes else eager or tuple(foes[:1] or free)


def end_turn(game: TwentyD, who: Id) -> None:
    battle = game.battle
    change_battle(game, acted=battle.acted | {who}, next="" if battle.next == who else battle.next)


def perform(game: TwentyD, plan: Plan, way: Approach | None) -> None:
    deed = plan.deed
    if is_own(game, plan) and not (deed and deed.haste):
        end_turn(game, plan.who)
    if deed is None:
        stride(game, plan.who, plan.foe, Band.RANGE)
        return
    use, spare = deed.how(game), lent(game, deed)
    if way and way.move:
        stride(game, plan.who, deed.target, way.move)
    begin(game, Series(deed, use.target, lent=spare))


def _affordable(game: TwentyD, deed: Deed, way: Approach | None) -> bool:
    return way is not None and not hindered(game, deed) and not cannot_walk(game, deed, way)


def _earliest_plan(game: TwentyD) -> tuple[int | None, Plan]:
    """With its step. One that has lapsed comes before all."""
    steps = []
    for plan in game.battle.plans:
        if (step := plan_step(game, plan)) is None:
            return None, plan
        steps.append((step, plan))
    return min(steps, key=itemgetter(0))


def _due_plan(game: TwentyD) -> bool:
    """Perform the earliest plan unless a foe comes first, or drop one that has lapsed."""
    battle = game.battle
    if not battle.plans:
        return False
    step, plan = _earliest_plan(game)
    if step is not None and foe_comes_first(game, step):
        return False
    change_battle(game, plans=tuple([each for each in battle.plans if each is not plan]))
    way = way_of(game, plan.deed) if plan.deed and step is not None else None
    if step is not None and (plan.deed is None or _affordable(game, plan.deed, way)):
        perform(game, plan, way)
    elif not game.character(plan.who).fate:
        game.tell(_("{who}'s plan is no longer possible.", who=game.name_of(plan.who)))
    return True


def advance(game: TwentyD) -> bool:
    """Take the fight one step on, if it needs nobody's choice. Says whether it did."""
    won = not standing_foes(game)
    if won or not standing_party(game):
        end_fight(game, won=won)
    elif not _due_plan(game):
        if up(game):
            return False
        _end_round(game)
    return True


def _end_round(game: TwentyD) -> None:
    battle = game.battle
    for who in game.party:
        if who.id in battle.recovering and not who.fate and not shortfall(game, who.id, ONE_METEOR):
            pay(game, who.id, ONE_METEOR)  # 20D-POL-06, ruling R17
            dice = min(3, who.fatigue) if game.settings.recover_three else who.fatigue // 2
            restore(game, who.id, fatigue=dice)
        if who.buffs and any(buff.rounds for buff in who.buffs):
            lasting = [buff for buff in who.buffs if not (buff.begun and buff.rounds == 1)]
            aged = [replace(b, rounds=max(0, b.rounds - b.begun), begun=True) for b in lasting]
            game.change(who.id, buffs=tuple(aged))
            test_fall(game, who.id)
    round_ = battle.round + 1
    game.update(battle=Battle(name=battle.name, foes=battle.foes, bands=battle.bands, round=round_))
    game.tell(_("Round {n}", n=round_), tone="heading")
