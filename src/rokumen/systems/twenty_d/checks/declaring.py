"""Declaring an effect (宣言効果): what every such command shares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character, Mark
from rokumen.systems.twenty_d.characters.gauges import gauge, meteor_locked
from rokumen.systems.twenty_d.characters.kit import Power, use_name
from rokumen.systems.twenty_d.characters.pools import test_fall
from rokumen.systems.twenty_d.checks.actions import ACTIONS, passes_through
from rokumen.systems.twenty_d.checks.deeds import (
    Deed,
    afford,
    ammunition,
    make_use,
    most_scale,
    pay,
    price,
    worn_out,
)
from rokumen.systems.twenty_d.combat.battlefield import band, standing_foes
from rokumen.systems.twenty_d.effects import Does, Use
from rokumen.systems.twenty_d.offers import Play
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def _rolls(use: Use) -> bool:
    action = ACTIONS.get(use.does)
    return action is None or action.rolls


def _out_of_gauge(game: TwentyD, deed: Deed) -> bool:
    """With no meteor to boost the limit, either."""
    who = game.character(deed.who)
    unlocked = not meteor_locked(game, who) or game.settings.tolerance
    may_boost = who.meteor and unlocked and not deed.how(game).fixed
    return not may_boost and not gauge(game, who, deed.haste or deed.ability)


def _engaged(game: TwentyD, who: Id) -> bool:
    return any(band(game, who, foe.id) is Band.CLOSE for foe in standing_foes(game))


def deed_hindrances(game: TwentyD, deed: Deed) -> Iterator[Refusal]:
    """Raise what makes a deed impossible, and yield what the GM might allow."""
    who, use = game.character(deed.who), deed.how(game)
    rolls = _rolls(use)
    afford(game, who.id, deed.cost(game), dice=rolls and not use.fixed, target=deed.target)
    if ammunition(game, who, use) == 0:
        raise Refusal("no_ammunition", _("The magazine is empty."))
    if rolls and _out_of_gauge(game, deed):
        yield Refusal("no_gauge", _("The gauge is empty."))
    if deed.target and passes_through(game, deed, game.character(deed.target)):
        yield Refusal("spirit", _("That cannot touch a spirit."))
    if use.does is Does.HIDE and game.state.battle and _engaged(game, who.id):
        yield Refusal("foe_close", _("A foe is too close to hide from."))


def hindered(game: TwentyD, deed: Deed) -> bool:
    try:
        return any(deed_hindrances(game, deed))
    except Refusal:
        return True


def lent(game: TwentyD, deed: Deed) -> int:
    """A deed that the GM allowed with no gauge gets one challenge."""
    return int(_out_of_gauge(game, deed))


def in_brief(game: TwentyD, deed: Deed) -> list[Words]:
    """What to weigh one effect against another by: stars, cost and gauge."""
    who = game.character(deed.who)
    counted = who.role is None and _rolls(deed.how(game))
    left = _("gauge {n}", n=gauge(game, who, deed.haste or deed.ability))
    return [f"★{who.stars[deed.ability]}", *price(deed.cost(game)), *([left] if counted else [])]


def redundant(game: TwentyD, who: Character, power: Power) -> bool:
    """Whether a use would change nothing, and need not be listed."""
    does = power.use.does
    if does is Does.HIDE:
        return Mark.HIDDEN in who.marks
    if does is Does.TRANSFORM:
        return Mark.TRANSFORMED in who.marks
    return does is Does.RECOVER and not (who.fatigue or who.wounds or any(who.spent.values()))


class Invoke(Play, frozen=True):
    """A command that makes one use of an unlocked effect (20D-ABL-06 and 07)."""

    does: ClassVar[tuple[Does, ...]]

    effect: str
    use: int = 0

    @classmethod
    def powers(cls, game: TwentyD, who: Id) -> list[Power]:
        character = game.character(who)
        if not character.in_party:
            return []
        return game.kit(character).doing_any(cls.does)

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, power.key, power.index) for power in cls.powers(game, who)]

    def power(self, game: TwentyD) -> Power:
        return game.kit(game.character(self.who)).powers[self.effect, self.use]

    def owned(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        power = game.kit(who).powers.get((self.effect, self.use)) if who.in_party else None
        return power is not None and power.use.does in self.does and not worn_out(who, power)

    def timely(self, game: TwentyD) -> bool:
        return not game.character(self.who).fate

    def pertinent(self, game: TwentyD) -> bool:
        return self.owned(game) and self.timely(game)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        afford(game, self.who, self.power(game).use.cost)
        return ()

    def label(self, game: TwentyD) -> Words:
        effect = game.pack.effects[self.effect]
        return use_name(effect, effect.uses[self.use])

    def picture(self, game: TwentyD) -> str:
        effect = game.pack.effects[self.effect]
        return effect.icon or game.pack.lists[effect.list].icon

    def note(self, game: TwentyD, seat: Seat) -> Words:
        effect = game.pack.effects[self.effect]
        if cost := price(effect.uses[self.use].cost):
            return _("[{cost}] {text}", cost=cost, text=effect.text)
        return effect.text

    def scale_field(self, game: TwentyD) -> Fields:
        """20D-ABL-10."""
        power = self.power(game)
        if not power.use.scalable:
            return {}
        most = most_scale(game, Deed.of(self.who, power), dice=not power.use.fixed)
        return {"scale": Range(_("Times the cost"), 1, most)}

    def charge(self, game: TwentyD) -> None:
        """Announce and pay for a use that rolls nothing itself."""
        power = self.power(game)
        game.tell(_("{who}: {deed}", who=game.name_of(self.who), deed=self.label(game)))
        pay(game, self.who, power.use.cost)
        make_use(game, Deed.of(self.who, power))
        test_fall(game, self.who)
