"""Attrition checks (BRV-ATT).

Nobody pays until everyone has rolled, and all the dice stay in the tray until the next action. So
one player's roll never costs another the chance to re-roll.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.fields import Choice, Fields, Line, Picks, Toggle
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import checks, dice, health, odds, tray
from rokumen.systems.brave.characters import after_loss
from rokumen.systems.brave.dice import Formula
from rokumen.systems.brave.pack import AttritionCheck
from rokumen.systems.brave.terms import (
    ABILITIES,
    ABILITY_OPTIONS,
    DIFFICULTY,
    LOSS_OPTIONS,
    LOSSES,
    POOLS,
    Ability,
    Loss,
)

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)


def title(plan: AttritionCheck) -> Words:
    if plan.hp == plan.mp == "none":
        return _("Check: {name}", name=plan.name) if plan.name else _("Check")
    return _("Attrition check: {name}", name=plan.name) if plan.name else _("Attrition check")


def terms(plan: AttritionCheck) -> Words:
    """What the GM must state before anyone rolls (BRV-ATT-01)."""
    stated: list[Words] = [ABILITIES[ability] for ability in plan.abilities]
    stated.append(_("difficulty {n}", n=plan.difficulty))
    for pool, size in ((POOLS["hp"], plan.hp), (POOLS["mp"], plan.mp)):
        if size != "none":
            stated.append(_("failure costs {size} {pool}", size=LOSSES[size], pool=pool))
    if plan.mandatory:
        stated.append(_("someone must pass"))
    return _("Terms: {terms}", terms=stated)


def losses(game: Brave, plan: AttritionCheck) -> tuple[Formula, Formula]:
    rounding = game.state.settings.half_die_rounding
    return dice.loss(plan.hp, rounding), dice.loss(plan.mp, rounding)


class Attrition(Frame["Brave"], frozen=True):
    plan: AttritionCheck
    party: tuple[Id, ...]
    attempt: int = 1

    def key(self, who: Id, ability: Ability) -> str:
        return f"{self.attempt}/{who}/{ability}"

    def owed(self, game: Brave, who: Id) -> Ability | None:
        """The next ability that a PC has to check (BRV-ATT-04)."""
        if who not in self.party or not game.stands(who):
            return None
        unrolled = (a for a in self.plan.abilities if self.key(who, a) not in game.state.tray)
        return next(unrolled, None)

    def waits_for(self, game: Brave) -> Sequence[Id]:
        return [who for who in self.party if self.owed(game, who)]

    def resolve(self, game: Brave) -> None:
        """Every failure pays, and a mandatory check comes round again (BRV-R-13, our ruling)."""
        unmet = set(self.plan.abilities)
        for who in self.party:
            for ability in self.plan.abilities:
                thrown = game.state.tray.get(key := self.key(who, ability))
                if thrown and thrown.passed:
                    unmet.discard(ability)
                elif thrown and game.stands(who):
                    self._pay(game, who, key)
        if self.plan.mandatory and unmet and any(map(game.stands, self.party)):
            game.tell(_("Nobody got through. Everyone tries again."), tone="failure")
            plan = replace(self.plan, abilities=tuple(a for a in self.plan.abilities if a in unmet))
            game.push(Attrition(plan, self.party, self.attempt + 1))

    def _pay(self, game: Brave, who: Id, key: str) -> None:
        hero = game.hero(who)
        hp_dice, mp_dice = losses(game, self.plan)
        hp_lost = self._roll_loss(game, who, f"{key}/hp", "hp_loss", hp_dice)
        mp_lost = self._roll_loss(game, who, f"{key}/mp", "mp_loss", mp_dice)
        hp, mp = after_loss(hero.hp, hero.mp, hp_lost, mp_lost)
        cause = _("{who} is worn down.", who=hero.name)
        if mp != hero.mp:
            health.set_pool(game, who, "mp", mp, cause)
        if hp != hero.hp:
            health.set_pool(game, who, "hp", hp, cause)

    @staticmethod
    def _roll_loss(game: Brave, who: Id, key: str, purpose: dice.Purpose, formula: Formula) -> int:
        if not formula.count:
            return 0
        thrown = tray.throw(game, key, game.hero(who), purpose, formula)
        pool = POOLS["hp" if purpose == "hp_loss" else "mp"]
        told = _("{who}, {pool} lost: {roll}", who=thrown.name, pool=pool, roll=thrown)
        game.tell(told, roll=thrown.roll)
        return thrown.total


class _Calling(Command["Brave"], frozen=True):
    icon: ClassVar[str] = "tired-eye"

    def plan(self, game: Brave) -> AttritionCheck:
        raise NotImplementedError

    def participants(self, game: Brave) -> tuple[Id, ...]:
        return game.standing_party()

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_ease()
        game.require_party()
        return ()

    def odds(self, game: Brave, seat: Seat) -> Odds:
        plan, party = self.plan(game), [game.hero(who) for who in self.participants(game)]
        return odds.of_attrition(
            party, plan.abilities, plan.difficulty, *losses(game, plan), mandatory=plan.mandatory
        )

    def run(self, game: Brave) -> None:
        plan = self.plan(game)
        game.tell(title(plan), tone="heading", reveals=self.place is Place.PREPARED)
        game.tell(terms(plan))
        tray.clear(game)
        game.push(Attrition(plan, self.participants(game)))


class StartAttrition(_Calling, frozen=True):
    place: ClassVar[Place] = Place.PREPARED
    group: ClassVar[Words] = _("Attrition checks")

    key: str

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return map(cls, game.pack.attrition)

    def plan(self, game: Brave) -> AttritionCheck:
        return game.prepared(game.pack.attrition, self.key)

    def objections(self, game: Brave) -> Iterable[Refusal]:
        self.plan(game)
        return super().objections(game)

    def label(self, game: Brave) -> Words:
        return self.plan(game).name

    def note(self, game: Brave, seat: Seat) -> Words:
        return terms(self.plan(game))


class CallCheck(_Calling, frozen=True):
    """An attrition check made up on the spot or, with no loss, a plain check for several PCs."""

    place: ClassVar[Place] = Place.DIRECT

    name: str = ""
    abilities: tuple[Ability, ...] = (Ability.VALOR,)
    difficulty: int = 9
    hp: Loss = "none"
    mp: Loss = "none"
    mandatory: bool = False
    party: tuple[Id, ...] = ()

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        party = game.standing_party()
        return [cls(party=party)] if party and game.at_ease else []

    def plan(self, game: Brave) -> AttritionCheck:
        return AttritionCheck(
            name=self.name.strip(),
            abilities=self.abilities,
            difficulty=self.difficulty,
            hp=self.hp,
            mp=self.mp,
            mandatory=self.mandatory,
        )

    def participants(self, game: Brave) -> tuple[Id, ...]:
        return self.party

    def label(self, game: Brave) -> Words:
        return _("Call a check or attrition check")

    def fields(self, game: Brave) -> Fields:
        return {
            "name": Line(_("What for")),
            "abilities": Picks(_("Abilities to check"), ABILITY_OPTIONS, 1, len(Ability)),
            "difficulty": DIFFICULTY,
            "hp": Choice(_("HP lost on a failure"), LOSS_OPTIONS),
            "mp": Choice(_("MP lost on a failure"), LOSS_OPTIONS),
            "mandatory": Toggle(_("Repeat until someone passes")),
            "party": game.party_field(map(game.hero, game.standing_party())),
        }


class Endure(Act["Brave"], frozen=True):
    """Roll the check that the GM has called."""

    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "rolling-dices"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        called = game.top
        return [cls(who)] if isinstance(called, Attrition) and called.owed(game, who) else []

    def _owed(self, game: Brave) -> tuple[Attrition, Ability]:
        called = game.require(Attrition)
        if not (ability := called.owed(game, self.who)):
            raise checks.no_check()
        return called, ability

    def objections(self, game: Brave) -> Iterable[Refusal]:
        self._owed(game)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Roll {ability}", ability=ABILITIES[self._owed(game)[1]])

    def note(self, game: Brave, seat: Seat) -> Words:
        called, ability = self._owed(game)
        return f"{game.hero(self.who).check(ability)} ≥ {called.plan.difficulty}"

    def odds(self, game: Brave, seat: Seat) -> Odds:
        called, ability = self._owed(game)
        hero, plan = game.hero(self.who), called.plan
        return odds.of_attrition([hero], [ability], plan.difficulty, *losses(game, plan))

    def run(self, game: Brave) -> None:
        called, ability = self._owed(game)
        tray.clear(game, {called.key(w, a) for w in called.party for a in called.plan.abilities})
        key, hero = called.key(self.who, ability), game.hero(self.who)
        checks.report(
            game, tray.throw_check(game, key, hero, "check", ability, called.plan.difficulty)
        )
        tray.open_to_rerolls(game)
