"""What a character does with a go: attack, skill, item, pass or flee (BRV-X-04)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Act, Place
from rokumen.kernel.fields import Choice, Fields, Option
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import combat, health, odds, strikes, tray
from rokumen.systems.brave.characters import Character, Enemy, Hero
from rokumen.systems.brave.pack import Skill

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


def has_go(game: Brave, who: Id) -> bool:
    fight = game.fight
    return fight is not None and fight.actor == who and not game.top


def _no_target() -> Refusal:
    return Refusal("no_target", _("There is nobody to use that on."))


def _target_field(targets: Iterable[Character]) -> Fields:
    def option(who: Character) -> Option:
        if isinstance(who, Enemy):
            return Option(who.id, who.name, health.wounds(who))
        return Option(who.id, who.name, _("HP {hp}, MP {mp}", hp=who.hp, mp=who.mp))

    return {"target": Choice(_("On whom"), tuple(map(option, targets)))}


def _attack(game: Brave, who: Character, skill: Skill, targets: Sequence[Character]) -> None:
    easiest = min(combat.guard(game, target) for target in targets)
    strikes.throw_check(game, who, "attack", easiest, targets)
    tray.open_to_rerolls(game, strikes.Strike(who.id, skill, tuple(each.id for each in targets)))


def _attack_odds(
    game: Brave, seat: Seat, who: Character, skill: Skill, targets: Sequence[Character]
) -> Odds:
    attack = strikes.check_dice(game, who, "attack")
    if not seat.gm and any(target.secret for target in targets):
        return odds.of_check(attack, None)
    blows = [(combat.guard(game, t), strikes.damage_dice(game, who, skill, t)) for t in targets]
    return odds.of_attack(attack, blows)


class _Go(Act["Brave"], frozen=True):
    place: ClassVar[Place] = Place.TURN

    @staticmethod
    def is_time(game: Brave, who: Id) -> bool:
        return has_go(game, who)

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls(who)] if cls.is_time(game, who) else []

    def actor(self, game: Brave) -> Character:
        """Refuses unless it is time."""
        actor = game.character(self.who)
        if not has_go(game, self.who):
            raise Refusal("not_your_go", _("It is not that character's go."))
        return actor

    def objections(self, game: Brave) -> Iterable[Refusal]:
        self.actor(game)
        return ()


class _AtEase:
    """BRV-X-09: healing skills and items also work outside a fight."""

    __slots__ = ()

    place: ClassVar[Place] = Place.ACTION
    who: Id

    @staticmethod
    def is_time(game: Brave, who: Id) -> bool:
        return game.at_ease and game.stands(who)

    def actor(self, game: Brave) -> Character:
        game.require_ease()
        return game.standing_hero(self.who)


class Attack(_Go, frozen=True):
    """BRV-X-05."""

    icon: ClassVar[str] = "crossed-swords"

    target: Id = ""

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if not has_go(game, who):
            return []
        return [cls(who, target.id) for target in combat.opponents(game, game.character(who))]

    def objections(self, game: Brave) -> Iterable[Refusal]:
        attacker, target = self.actor(game), game.character(self.target)
        if type(target) is type(attacker) or not combat.fighting(game, self.target):
            raise _no_target()
        return ()

    def label(self, game: Brave) -> Words:
        return _("Attack {target}", target=game.character(self.target).name)

    def note(self, game: Brave, seat: Seat) -> Words:
        return health.wounds(game.character(self.target))

    def odds(self, game: Brave, seat: Seat) -> Odds:
        who, target = game.character(self.who), game.character(self.target)
        return _attack_odds(game, seat, who, strikes.plain_attack(game, who), [target])

    def run(self, game: Brave) -> None:
        who = game.character(self.who)
        tray.clear(game)
        _attack(game, who, strikes.plain_attack(game, who), [game.character(self.target)])


class UseSkill(_Go, frozen=True):
    """BRV-X-09. A release skill waits for the last hour (BRV-TIM-02)."""

    icon: ClassVar[str] = "magic-swirl"

    skill: str = ""
    target: Id = ""

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if not cls.is_time(game, who):
            return
        user = game.character(who)
        for key in game.skills(user):
            skill = game.pack.skills[key]
            if skill.attacks and not game.fight:
                continue
            targets = cls._reach(game, user, skill)
            if not skill.attacks:
                targets.sort(key=lambda target: target.hp - target.max_hp)
            yield cls(who, key, targets[0].id if targets and skill.single else "")

    @staticmethod
    def _reach(game: Brave, who: Character, skill: Skill) -> list[Character]:
        side = combat.opponents(game, who) if skill.attacks else combat.allies(game, who)
        return [each for each in side if skill.needs_status in (None, *each.statuses)]

    def targets(self, game: Brave) -> list[Character]:
        skill = game.pack.skills[self.skill]
        if skill.single:
            return [game.character(self.target)]
        return self._reach(game, game.character(self.who), skill)

    def is_release(self, game: Brave) -> bool:
        who = game.character(self.who)
        return isinstance(who, Hero) and self.skill in game.main_class(who).release

    def objections(self, game: Brave) -> Iterable[Refusal]:
        who = self.actor(game)
        if self.skill not in game.skills(who):
            raise Refusal("no_such_skill", _("That character has no such skill."))
        skill = game.pack.skills[self.skill]
        if not self._reach(game, who, skill):
            raise _no_target()
        if isinstance(who, Hero):
            if self.is_release(game):
                yield from game.locked()
                if who.released:
                    yield Refusal("released", _("A release skill works once a session."))
            if who.mp < skill.mp:  # BRV-X-08
                yield Refusal("no_mp", _("It takes {n} MP.", n=skill.mp))

    def fields(self, game: Brave) -> Fields:
        who, skill = game.character(self.who), game.pack.skills[self.skill]
        return _target_field(self._reach(game, who, skill)) if skill.single else {}

    def label(self, game: Brave) -> Words:
        name = game.pack.skills[self.skill].name
        return _("Release: {skill}", skill=name) if self.is_release(game) else name

    def note(self, game: Brave, seat: Seat) -> Words:
        skill = game.pack.skills[self.skill]
        if skill.mp and isinstance(game.character(self.who), Hero):
            return _("{n} MP. {text}", n=skill.mp, text=skill.text)
        return skill.text

    def odds(self, game: Brave, seat: Seat) -> Odds | None:
        who, skill = game.character(self.who), game.pack.skills[self.skill]
        if not (skill.attacks and self._reach(game, who, skill)):
            return None
        return _attack_odds(game, seat, who, skill, self.targets(game))

    def run(self, game: Brave) -> None:
        who, skill = game.character(self.who), game.pack.skills[self.skill]
        targets = self.targets(game)
        told = _("{who} uses {what}.", who=who.name, what=self.label(game))
        game.tell(told, reveals=isinstance(who, Enemy))
        if isinstance(who, Hero):
            released = who.released or self.is_release(game)
            game.change(who.id, mp=max(0, who.mp - skill.mp), released=released)
        tray.clear(game)
        if skill.attacks:
            _attack(game, who, skill, targets)
        else:
            tray.open_to_rerolls(game, strikes.Aid(who.id, skill, tuple(t.id for t in targets)))


class UseItem(_Go, frozen=True):
    """BRV-X-10: on oneself or an ally."""

    icon: ClassVar[str] = "round-bottom-flask"

    item: str
    target: Id

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        hero = game.character(who)
        if isinstance(hero, Hero) and cls.is_time(game, who):
            yield from (cls(who, item, who) for item in hero.items if game.pack.items[item].usable)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        self.actor(game)
        if self.item not in game.hero(self.who).items or not game.pack.items[self.item].usable:
            raise Refusal("no_such_item", _("That character has no such item to use."))
        return ()

    def fields(self, game: Brave) -> Fields:
        return _target_field(combat.allies(game, game.hero(self.who)))

    def label(self, game: Brave) -> Words:
        count = game.hero(self.who).items[self.item]
        return _("{item} ×{n}", item=game.pack.items[self.item].name, n=count)

    def note(self, game: Brave, seat: Seat) -> Words:
        return game.pack.items[self.item].text

    def run(self, game: Brave) -> None:
        hero = game.hero(self.who)
        game.stock(self.who, self.item, hero.items[self.item] - 1)
        game.tell(_("{who} uses {what}.", who=hero.name, what=game.pack.items[self.item].name))
        tray.clear(game)
        tray.open_to_rerolls(game, strikes.Dose(self.item, self.target))


class Tend(_AtEase, UseSkill, frozen=True):
    icon: ClassVar[str] = "healing"


class Medicate(_AtEase, UseItem, frozen=True):
    pass


class Flee(_Go, frozen=True):
    """BRV-X-04: Agility against the best Guard on the other side."""

    icon: ClassVar[str] = "run"

    def _pursuers(self, game: Brave) -> tuple[list[Character], int]:
        pursuers = combat.opponents(game, game.character(self.who))
        return pursuers, max(combat.guard(game, each) for each in pursuers)

    def label(self, game: Brave) -> Words:
        return _("Flee")

    def odds(self, game: Brave, seat: Seat) -> Odds:
        pursuers, difficulty = self._pursuers(game)
        known = seat.gm or not any(each.secret for each in pursuers)
        formula = strikes.check_dice(game, game.character(self.who), "flight")
        return odds.of_check(formula, difficulty if known else None)

    def run(self, game: Brave) -> None:
        pursuers, difficulty = self._pursuers(game)
        tray.clear(game)
        strikes.throw_check(game, game.character(self.who), "flight", difficulty, pursuers)
        tray.open_to_rerolls(game, strikes.Flight(self.who))


class Pass(_Go, frozen=True):
    icon: ClassVar[str] = "hourglass"

    def label(self, game: Brave) -> Words:
        return _("Pass")

    def run(self, game: Brave) -> None:
        game.tell(_("{who} passes.", who=game.character(self.who).name))
        combat.end_go(game)
        tray.clear(game)
        tray.open_to_rerolls(game)
