"""Tactics for simulated fights. Every move is one of the game's offers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from rokumen.kernel.bot import Bot, Policy, Tally
from rokumen.kernel.commands import Command
from rokumen.kernel.pack import Fight
from rokumen.kernel.seat import THE_GM, Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import combat
from rokumen.systems.brave.actions import Attack, UseItem, UseSkill
from rokumen.systems.brave.characters import Character, Hero
from rokumen.systems.brave.fights import EndTurn
from rokumen.systems.brave.pack import Skill
from rokumen.systems.brave.rerolls import BestReroll
from rokumen.systems.brave.session import ConfirmDefeat

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

C = TypeVar("C", bound=Command[Any])


class BraveBot(Bot["Brave"]):
    """PCs gang up on the weakest enemy, use a skill when it adds something, and re-roll a miss.

    Cautious ones first heal whoever is under a third of their HP; reckless ones never heal.
    Enemies spread their blows over the party, and use their skills every other turn.
    """

    def __init__(self, game: Brave, policy: Policy) -> None:
        super().__init__(game, policy)
        self._fresh = game.heroes
        self._last: Id | None = None
        self._blows = 0

    def begin(self, fight: Fight) -> None:
        self._fresh = self.game.heroes
        combat.start(self.game, fight.name, fight.foes)
        self.game.settle()

    def choose(self) -> Command[Any] | None:
        game = self.game
        if not game.fight:
            return None
        if self._last and (again := self._first(BestReroll.candidates(game, self._last))):
            return again
        who = game.waiting()[0]
        if who == THE_GM:
            return self._first([ConfirmDefeat(), EndTurn()])
        actor = game.character(who)
        self._last = who if isinstance(actor, Hero) else None
        return self._first(self._wishes(actor))

    def _first(self, wishes: Iterable[C]) -> C | None:
        return next((wish for wish in wishes if not self.game.offer(wish).refusal), None)

    def _wishes(self, actor: Character) -> Iterable[Command[Any]]:
        """Best first."""
        game, foes = self.game, combat.opponents(self.game, actor)
        skills = [(key, game.pack.skills[key]) for key in reversed(game.skills(actor))]
        if isinstance(actor, Hero):
            target = min(foes, key=lambda foe: foe.hp)
            heals = self.policy == "cautious"
        else:
            target = foes[self._blows % len(foes)]
            self._blows += 1
            heals = game.require_fight().turn % 2 == 0
            skills = skills if heals else []
        if heals:
            yield from self._first_aid(actor, skills)
        for key, skill in skills:
            if skill.attacks and _fits(skill, target) and _adds_something(skill, target, len(foes)):
                yield UseSkill(actor.id, key, target.id if skill.single else "")
        yield Attack(actor.id, target.id)

    def _first_aid(
        self, actor: Character, skills: Sequence[tuple[str, Skill]]
    ) -> Iterable[Command[Any]]:
        patient = min(combat.allies(self.game, actor), key=lambda ally: ally.hp / ally.max_hp)
        if patient.hp * 3 >= patient.max_hp:
            return
        for key, skill in skills:
            if (skill.heal or skill.units) and _fits(skill, patient):
                yield UseSkill(actor.id, key, patient.id if skill.single else "")
        if isinstance(actor, Hero):
            yield from (UseItem(actor.id, k, patient.id) for k in actor.items if self._heals(k))

    def _heals(self, key: str) -> bool:
        item = self.game.pack.items[key]
        return item.pool == "hp" and item.dice > 0

    def tally(self) -> Tally:
        fight, heroes = self.game.state.fight, self.game.heroes
        assert fight, "No fight has begun."
        dead = fight.fallen | {hero.id for hero in heroes if hero.down}
        pairs = list(zip(self._fresh, heroes, strict=True))
        spent = (
            (_("HP"), sum(then.hp - (0 if now.id in dead else now.hp) for then, now in pairs)),
            (_("MP"), sum(then.mp - now.mp for then, now in pairs)),
            (_("Brave"), sum(then.brave - now.brave for then, now in pairs)),
            (_("Items"), sum(sum(a.items.values()) - sum(b.items.values()) for a, b in pairs)),
        )
        return Tally(fight.outcome == "won", fight.turn, dead, spent)

    def unused(self) -> Sequence[Words]:
        game, reckless = self.game, self.policy == "reckless"
        skills = [
            game.pack.skills[key].name
            for hero in self._fresh
            for key in game.skills(hero)
            if (key in game.main_class(hero).release and not game.unlocked)
            or (reckless and not game.pack.skills[key].attacks)
        ]
        items = [
            game.pack.items[key].name
            for hero in self._fresh
            for key in hero.items
            if game.pack.items[key].recovery and (reckless or not self._heals(key))
        ]
        return [*dict.fromkeys([*skills, *items]), _("Brave: one more die"), _("Flee")]


def _fits(skill: Skill, target: Character) -> bool:
    return skill.needs_status in (None, *target.statuses)


def _adds_something(skill: Skill, target: Character, foes: int) -> bool:
    harder = skill.bonus_dice > 0 and skill.bonus_if in (None, *target.statuses)
    return harder or skill.status not in (None, *target.statuses) or (foes > 1 and not skill.single)
