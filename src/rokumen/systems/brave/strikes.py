"""What attacks, skills, items and flight do once they are declared. Our completion (BRV-X)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import combat, dice, health, tray
from rokumen.systems.brave.characters import Character, Enemy, Hero
from rokumen.systems.brave.dice import Formula, Purpose, Throw
from rokumen.systems.brave.pack import Skill
from rokumen.systems.brave.terms import Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


def key_score(game: Brave, who: Character) -> int:
    return who.key if isinstance(who, Enemy) else who.score(game.main_class(who).key)


def plain_attack(game: Brave, who: Character) -> Skill:
    inflicts = game.pack.foes[who.foe].inflicts if isinstance(who, Enemy) else None
    return Skill(name="", status=inflicts)


def check_dice(game: Brave, who: Character, purpose: Purpose) -> Formula:
    """An attack goes by the key ability (BRV-X-05), and flight by Agility (BRV-X-04)."""
    score = key_score(game, who) if purpose == "attack" else who.agility
    extra_die = isinstance(who, Hero) and who.extra_die
    return dice.check(score, extra_die=extra_die, unlucky=who.unlucky)


def damage_dice(game: Brave, who: Character, skill: Skill, target: Character) -> Formula:
    """BRV-X-05. Misfortune blunts the damage that one deals (BRV-R-05, our ruling)."""
    bonus = skill.bonus_dice if skill.bonus_if in (None, *target.statuses) else 0
    if isinstance(who, Enemy):
        return Formula(who.damage_dice + bonus, who.damage_bonus, who.unlucky)
    return Formula(game.pack.basics.damage_dice + bonus, key_score(game, who), who.unlucky)


def throw_check(
    game: Brave, who: Character, purpose: Purpose, difficulty: int, against: Sequence[Character]
) -> None:
    secret = any(each.secret for each in (who, *against))
    if isinstance(who, Hero):
        ability = game.main_class(who).key if purpose == "attack" else Ability.AGILITY
        tray.throw_check(game, "check", who, purpose, ability, difficulty, secret=secret)
    else:
        formula = check_dice(game, who, purpose)
        tray.throw(game, "check", who, purpose, formula, difficulty=difficulty, secret=secret)


def _report(game: Brave, thrown: Throw, verdict: Words, guard: int, passed: bool) -> None:
    told = _("{verdict} ({roll} against Guard {n})", verdict=verdict, roll=thrown, n=guard)
    veiled = _("{verdict} ({roll})", verdict=verdict, roll=thrown) if thrown.by_player else verdict
    tray.show(game, thrown, told, veiled, "success" if passed else "failure")


class Strike(Frame["Brave"], frozen=True):
    """BRV-X-05: one attack roll and one damage roll, however many the targets (BRV-X-14)."""

    who: Id
    skill: Skill
    targets: tuple[Id, ...]

    def resolve(self, game: Brave) -> None:
        attacker, attack = game.character(self.who), game.state.tray["check"]
        hit = []
        for target in map(game.character, self.targets):
            guard = combat.guard(game, target)
            if lands := dice.passes(attack.total, guard):
                hit.append(target)
            verdict = _(
                "{who} hits {target}." if lands else "{who} misses {target}.",
                who=attacker.name,
                target=target.name,
            )
            _report(game, attack, verdict, guard, lands)
        if hit:
            self._wound(game, attacker, hit)
        combat.end_go(game)

    def _wound(self, game: Brave, attacker: Character, hit: Sequence[Character]) -> None:
        formulas = [damage_dice(game, attacker, self.skill, target) for target in hit]
        most = max(formulas, key=lambda formula: formula.count)
        thrown = tray.throw(game, "damage", attacker, "damage", most, secret=attacker.secret)
        tray.show(game, thrown, _("Damage: {roll}", roll=thrown), None)
        for target, formula in zip(hit, formulas, strict=True):
            health.hurt(game, target.id, formula.total(thrown.faces[: formula.count]))
            if self.skill.status and game.stands(target.id):  # BRV-X-09: it needs a hit
                health.inflict(game, target.id, self.skill.status)


class Flight(Frame["Brave"], frozen=True):
    """BRV-X-04."""

    who: Id

    def resolve(self, game: Brave) -> None:
        thrown = game.state.tray["check"]
        away = bool(thrown.passed)
        verdict = _("{who} gets away." if away else "{who} cannot get away.", who=thrown.name)
        _report(game, thrown, verdict, thrown.difficulty or 0, away)
        if away:
            combat.amend(game, fled=game.require_fight().fled | {self.who})
        combat.end_go(game)


class Aid(Frame["Brave"], frozen=True):
    """BRV-X-13: a skill that heals."""

    who: Id
    skill: Skill
    targets: tuple[Id, ...]

    def resolve(self, game: Brave) -> None:
        healer = game.character(self.who)
        if self.skill.heal:
            formula = Formula(self.skill.heal, key_score(game, healer), healer.unlucky)
            thrown = tray.throw(game, "heal", healer, "hp_gain", formula, secret=healer.secret)
            for who in self.targets:
                health.restore(game, who, "hp", thrown)
        if self.skill.units:
            for who in self.targets:
                health.recover(game, who, self.skill.units)
        if game.fight:
            combat.end_go(game)


class Dose(Frame["Brave"], frozen=True):
    """BRV-X-10. The cure comes before the dice (BRV-R-06, our ruling)."""

    item: str
    target: Id

    def resolve(self, game: Brave) -> None:
        item = game.pack.items[self.item]
        if item.recovery:
            health.cure(game, self.target, health.CURED_BY_ITEMS)
        if item.dice:
            health.roll_recovery(game, self.target, item.pool, item.dice)
        if game.fight:
            combat.end_go(game)
