"""What a character sets out to do, and what it costs."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, Final

from msgspec import Struct
from msgspec.structs import asdict, astuple

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import MAGAZINE, Character
from rokumen.systems.twenty_d.characters.gauges import meteor_locked
from rokumen.systems.twenty_d.characters.kit import Power, use_name
from rokumen.systems.twenty_d.characters.pools import drain
from rokumen.systems.twenty_d.effects import Cost, Does, Twist, Use
from rokumen.systems.twenty_d.terms import Ability, Term, Trait

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

FREE: Final = Cost()
ONE_METEOR: Final = Cost(meteor=1)
_BARE: Final = Use()
_TREATMENT: Final = Use(does=Does.HEAL)


class Errand(Term):
    """A check whose consequence comes from the rules, not from an effect."""

    CHAOS = "chaos", _("Chaos check")
    TREATMENT = "treatment", _("Treatment")
    MAGAZINES = "magazines", _("Magazines")


class Deed(Struct, frozen=True, omit_defaults=True):
    """Without an ``effect`` it is a bare check of the ability."""

    who: Id
    ability: Ability
    effect: str = ""
    use: int = 0
    target: Id = ""
    scale: int = 1
    """How many times a scalable cost is paid (20D-ABL-10)."""
    haste: Ability | None = None
    """The gauge that Accelerate spends in place of the ability's own."""
    errand: Errand | None = None
    magazines: int = 0

    @classmethod
    def of(cls, who: Id, power: Power, target: Id = "", scale: int = 1) -> Deed:
        return cls(who, power.ability, power.key, power.index, target, scale)

    def how(self, game: TwentyD) -> Use:
        if self.effect:
            return game.pack.effects[self.effect].uses[self.use]
        return _TREATMENT if self.errand is Errand.TREATMENT else _BARE

    def name(self, game: TwentyD) -> Words:
        if self.effect:
            return use_name(game.pack.effects[self.effect], self.how(game))
        return self.errand.label if self.errand else game.ability_name(self.who, self.ability)

    def title(self, game: TwentyD) -> Words:
        if not self.target:
            return self.name(game)
        return _("{deed} → {target}", deed=self.name(game), target=game.name_of(self.target))

    def cost(self, game: TwentyD) -> Cost:
        cost = self.how(game).cost
        return cost if self.scale == 1 else _times(cost, self.scale)


class Done(Struct, frozen=True):
    """A deed and what came of it. ``result`` is the achievement, after any multiplying."""

    deed: Deed
    result: int = 0
    successes: int = 0
    damage: int = 0
    """Added to a hit."""
    passed: bool = True


def added(*costs: Cost) -> Cost:
    dear = [cost for cost in costs if cost != FREE]
    if len(dear) < 2:
        return dear[0] if dear else FREE
    sums = map(sum, zip(*map(astuple, dear), strict=True))
    return Cost(**dict(zip(Cost.__struct_fields__, sums, strict=True)))


def _times(cost: Cost, scale: int) -> Cost:
    return Cost(**{name: amount * scale for name, amount in asdict(cost).items()})


def price(cost: Cost) -> list[Words]:
    """A cost in words."""
    if cost == FREE:
        return []
    names = (
        _("fatigue {n}", n=cost.fatigue),
        _("wounds {n}", n=cost.wounds),
        _("meteor {n}", n=cost.meteor),
        _("grace {n}", n=cost.grace),
        _("friendship {n}", n=cost.friendship),
    )
    return [name for name, amount in zip(names, astuple(cost), strict=True) if amount]


def _partner(game: TwentyD, who: Id, target: Id) -> Character | None:
    if target and Trait.ANIMAL in game.character(target).traits:
        animal = game.character(target)
        if friendship.approachable(animal, who):
            return animal
    return next(iter(friendship.animals(game, who)), None)


def shortfall(
    game: TwentyD, who: Id, cost: Cost, *, dice: int = 0, target: Id = ""
) -> Refusal | None:
    """Why a cost cannot be paid while keeping ``dice`` to roll (ruling R12), if it cannot."""
    if game.unheld(who) < cost.fatigue + cost.wounds + dice:
        return Refusal("no_dice", _("There are not enough Active dice."))
    if not (cost.meteor or cost.grace or cost.friendship):
        return None
    payer = game.character(who)
    if cost.meteor and meteor_locked(game, payer):
        return Refusal("meteor_locked", _("The ethics penalty locks meteor."))
    if payer.meteor < cost.meteor:
        return Refusal("no_meteor", _("There is not enough meteor."))
    if payer.grace < cost.grace:
        return Refusal("no_grace", _("There is not enough grace."))
    if cost.friendship:
        partner = _partner(game, who, target)
        if not partner or friendship.points(partner, who) < cost.friendship:
            return Refusal("no_friendship", _("No animal is friendly enough."))
    return None


def afford(game: TwentyD, who: Id, cost: Cost, *, dice: int = 0, target: Id = "") -> None:
    if refusal := shortfall(game, who, cost, dice=dice, target=target):
        # Raising the local itself would make a cycle that keeps the whole game from being freed.
        raise Refusal(refusal.code, refusal.reason)


def most_scale(game: TwentyD, deed: Deed, *, dice: int, extra: Cost = FREE) -> int:
    """How many times over a scalable cost can be paid, along with ``extra``."""
    cost = deed.how(game).cost

    def too_dear(scale: int) -> bool:
        return shortfall(game, deed.who, added(extra, _times(cost, scale)), dice=dice) is not None

    return 1 + bisect_left(range(2, 21), True, key=too_dear)


def pay(game: TwentyD, who: Id, cost: Cost, target: Id = "") -> None:
    """20D-ABL-08. Spending meteor drains only its gauge (ruling R07)."""
    if cost == FREE:
        return
    payer = game.character(who)
    game.tell(_("{who} pays {cost}.", who=payer.name, cost=price(cost)))
    game.change(who, meteor_spent=payer.meteor_spent + cost.meteor, grace=payer.grace - cost.grace)
    drain(game, who, cost.fatigue, cost.wounds)
    if cost.friendship and (partner := _partner(game, who, target)):
        friendship.shift(game, partner.id, who, -cost.friendship)


def worn_out(who: Character, power: Power) -> bool:
    return 0 < power.use.per_game <= who.used.count((power.key, power.index))


def make_use(game: TwentyD, deed: Deed) -> None:
    """Note a use against its limit, and take the Unholy Guardian's toll."""
    who, use = game.character(deed.who), deed.how(game)
    if use.per_game:
        game.change(who.id, used=(*who.used, (deed.effect, deed.use)))
    if use.twist is Twist.ESTRANGE:
        for npc in game.characters:
            if npc.on_stage and not npc.gone:
                friendship.shift(game, npc.id, who.id, -1)


def ammunition(game: TwentyD, who: Character, use: Use) -> int | None:
    """The rounds at hand, spares included, if this use counts them (20D-OPT-04)."""
    counted = game.state.settings.magazines and use.twist is Twist.AMMO
    return who.rounds + MAGAZINE * who.spares if counted else None


def fire(game: TwentyD, who: Id, use: Use, rounds: int) -> None:
    """Reloading from a spare takes no time, so it happens by itself."""
    shooter = game.character(who)
    if ammunition(game, shooter, use) is None:
        return
    left, spares = shooter.rounds - rounds, shooter.spares
    while left < 0 < spares:
        left, spares = left + MAGAZINE, spares - 1
        game.tell(_("{who} reloads.", who=shooter.name))
    game.change(who, rounds=max(0, left), spares=spares)
