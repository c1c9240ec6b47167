"""Starting a check outside a turn: declared by a player, or called for by the GM."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Field, Fields, Option, Picks, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.checks.actions import ACTIONS, ailing, is_aimed, is_shared, targets
from rokumen.systems.twenty_d.checks.declaring import Invoke, deed_hindrances, lent, redundant
from rokumen.systems.twenty_d.checks.deeds import Deed, Errand
from rokumen.systems.twenty_d.checks.rolling import CHECK_TOGGLES, target_field
from rokumen.systems.twenty_d.checks.series import Series, begin
from rokumen.systems.twenty_d.combat.battlefield import standing_party
from rokumen.systems.twenty_d.effects import Does, Twist, Use
from rokumen.systems.twenty_d.offers import IDLE, Order, Play, ability_options, named
from rokumen.systems.twenty_d.tables import Column, by_stars
from rokumen.systems.twenty_d.terms import Ability

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_PRICES: Final = (5_000, 10_000, 30_000, 50_000, 100_000)


def price_target(yen: int) -> int:
    """Wealth's target number (20D-FX-SOM1, ruling R55)."""
    return 1 + sum(yen >= step for step in _PRICES) + max(0, yen // 100_000 - 1)


def _choices(game: TwentyD, who: Id, use: Use) -> list[Character]:
    """A use's targets or, for one with none, the animals that could do it."""
    if is_aimed(use):
        return game.remember(("targets", who, use), lambda: targets(game, who, use))
    if not use.cost.friendship or is_shared(use):
        return []
    animals = friendship.animals(game, who)
    return [npc for npc in animals if friendship.points(npc, who) >= use.cost.friendship]


class Declare(Invoke, frozen=True):
    """Use an effect while there is no fight."""

    during: ClassVar[type] = IDLE
    does: ClassVar[tuple[Does, ...]] = tuple(d for d, action in ACTIONS.items() if action.in_peace)

    target: Id = ""
    scale: int = 1
    number: int = 0
    """The target number that the GM has named."""
    yen: int = 0

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        if game.state.battle:
            return
        for power in cls.powers(game, who):
            choices = _choices(game, who, power.use)
            target = choices[0].id if choices else ""
            yield cls(who, power.key, power.index, target, number=power.use.target)

    def timely(self, game: TwentyD) -> bool:
        power = self.power(game)
        if game.state.battle or power.use.gm_calls or not super().timely(game):
            return False
        use = power.use
        choices = _choices(game, self.who, use)
        if (self.target and not choices) or (self.scale != 1 and not use.scalable):
            return False
        takers = targets(game, self.who, use) if is_shared(use) else choices
        aimless = not takers and (is_aimed(use) or is_shared(use))
        return not aimless and not redundant(game, game.character(self.who), power)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return deed_hindrances(game, Deed.of(self.who, self.power(game)))

    def heading(self, game: TwentyD) -> Words:
        return game.pack.lists[game.pack.effects[self.effect].list].name

    def note(self, game: TwentyD, seat: Seat) -> Words:
        if self.yen and self.power(game).use.twist is Twist.PURCHASE:
            return _("The target number is {n}.", n=price_target(self.yen))
        return super().note(game, seat)

    def fields(self, game: TwentyD) -> Fields:
        use = self.power(game).use
        fields: dict[str, Field] = dict(self.scale_field(game))
        if choices := _choices(game, self.who, use):
            fields["target"] = Choice(_("Whom"), named(choices))
        if use.does is Does.TASK and use.twist is Twist.PURCHASE:
            fields["yen"] = Range(_("Price in yen"), 0, 2_500_000)
        elif use.does is Does.TASK:
            fields["number"] = target_field()
        return fields

    def run(self, game: TwentyD) -> None:
        power, fields = self.power(game), self.fields(game)
        number = self.number if "number" in fields else power.use.target
        number = price_target(self.yen) if "yen" in fields else number
        deed = Deed.of(self.who, power, self.target, self.scale)
        begin(game, Series(deed, number, lent=lent(game, deed)))


class TryAbility(Play, frozen=True):
    """A basic act that no effect names. At ★0 it takes a boosted limit (ruling R08)."""

    during: ClassVar[type] = IDLE
    icon: ClassVar[str] = "perspective-dice-six-faces-six"

    ability: Ability = Ability.SENSE
    number: int = 0

    def pertinent(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        return who.in_party and not who.fate and not game.state.battle

    def label(self, game: TwentyD) -> Words:
        return _("Any other check")

    def fields(self, game: TwentyD) -> Fields:
        return {"ability": Choice(_("Ability"), ability_options(game)), "number": target_field()}

    def run(self, game: TwentyD) -> None:
        begin(game, Series(Deed(self.who, Ability(self.ability)), self.number))


def call(game: TwentyD, ids: Sequence[Id], ability: Ability, effect: str, check: Series) -> None:
    """Have each character make ``check`` in turn, with an effect or with the bare ability."""
    chaos = ability is Ability.MADNESS and not effect  # 20D-OPT-08
    name = game.pack.effects[effect].name if effect else ability.label
    said = {
        "who": [game.name_of(who) for who in ids],
        "check": Errand.CHAOS.label if chaos else name,
    }
    plain = _("The GM calls for a check from {who}: {check}", **said)
    whole = _("The GM calls for a check from {who}: {check}, target {n}", n=check.target, **said)
    whole = whole if check.target else plain
    game.tell(plain if check.secret else whole, secret=whole, tone="heading")
    calls = []
    for who in ids:
        kit = game.kit(game.character(who))
        if power := next((power for power in kit.doing(Does.TASK) if power.key == effect), None):
            calls.append(replace(check, deed=Deed.of(who, power)))
        elif not effect or effect in kit.unlocked:
            deed = Deed(who, ability, errand=Errand.CHAOS if chaos else None)
            calls.append(replace(check, deed=deed))
        else:
            told = _("{who} lacks {effect}, and cannot try.", who=game.name_of(who), effect=name)
            game.tell(told, tone="failure")
    for series in reversed(calls):
        begin(game, series)


def blank_check(target: int, *, instant: bool = False, secret: bool = False) -> Series:
    """A check that ``call`` has yet to give to anyone."""
    return Series(Deed("", Ability.SENSE), target, secret and target > 0, instant)


def _party_picks(game: TwentyD) -> Picks:
    party = standing_party(game)
    return Picks(_("Who"), named(party), 1, len(party))


class CallCheck(Order, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "perspective-dice-six-faces-six"
    always_asks: ClassVar[bool] = True

    characters: tuple[Id, ...] = ()
    check: str = Ability.SENSE.value
    """An ability, or the key of an effect."""
    target: int = 3
    instant: bool = False
    secret: bool = False

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(tuple(member.id for member in standing_party(game)))]

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack and bool(standing_party(game))

    def label(self, game: TwentyD) -> Words:
        return _("Call for a check")

    def _options(self, game: TwentyD) -> dict[str, Option]:
        """Each ability, followed by its tasks that someone has unlocked."""
        tasks = {p.key: p for who in standing_party(game) for p in game.kit(who).doing(Does.TASK)}
        options = {}
        for ability in game.abilities:
            label = Errand.CHAOS.label if ability is Ability.MADNESS else ability.label
            options[ability.value] = Option(ability, label)
            for key, power in tasks.items():
                if power.ability is ability:
                    label = _(
                        "{ability}: {effect}", ability=ability.label, effect=power.effect.name
                    )
                    options.setdefault(key, Option(key, label))
        return options

    def fields(self, game: TwentyD) -> Fields:
        return {
            "characters": _party_picks(game),
            "check": Choice(_("Check"), tuple(self._options(game).values())),
            "target": target_field(),
            **CHECK_TOGGLES,
        }

    def run(self, game: TwentyD) -> None:
        check = blank_check(self.target, instant=self.instant, secret=self.secret)
        if self.check in game.abilities:
            call(game, self.characters, Ability(self.check), "", check)
        else:
            ability = game.pack.lists[game.pack.effects[self.check].list].ability
            call(game, self.characters, ability, self.check, check)


class RunCheck(Order, frozen=True):
    """One of the scenario's checks."""

    place: ClassVar[Place] = Place.PREPARED
    icon: ClassVar[str] = "perspective-dice-six-faces-six"

    key: str
    characters: tuple[Id, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        party = tuple(member.id for member in standing_party(game))
        return [cls(key, party) for key in game.pack.checks]

    def pertinent(self, game: TwentyD) -> bool:
        check = game.pack.checks.get(self.key)
        playable = check is not None and check.ability in game.abilities
        return playable and not game.state.stack and bool(standing_party(game))

    def label(self, game: TwentyD) -> Words:
        return game.pack.checks[self.key].name

    def note(self, game: TwentyD, seat: Seat) -> Words:
        check = game.pack.checks[self.key]
        name = game.pack.effects[check.effect].name if check.effect else check.ability.label
        return _("{check}, target {n}", check=name, n=check.target)

    def fields(self, game: TwentyD) -> Fields:
        return {"characters": _party_picks(game)}

    def run(self, game: TwentyD) -> None:
        check = game.pack.checks[self.key]
        blank = blank_check(check.target, instant=check.instant, secret=check.secret)
        call(game, self.characters, check.ability, check.effect, blank)


class Oppose(Play, frozen=True):
    """A contest with an NPC: only the PC rolls, against T2 (20D-CHK-09, 20D-NPC-03, ruling R26)."""

    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    icon: ClassVar[str] = "arm-bandage"

    characters: tuple[Id, ...] = ()
    ability: Ability = Ability.SENSE
    against: Ability = Ability.SENSE
    meteor: int = 0

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, tuple(member.id for member in standing_party(game)[:1]))]

    def pertinent(self, game: TwentyD) -> bool:
        npc = game.character(self.who)
        return not (npc.in_party or npc.fate or game.state.stack) and bool(standing_party(game))

    def _target(self, game: TwentyD) -> int:
        """Meteor raises the NPC's stars, not the number itself (20D-NPC-04)."""
        stars = game.character(self.who).stars[self.against] + self.meteor
        return max(1, by_stars(game, Column.TARGET, stars))

    def is_aside(self, game: TwentyD) -> bool:
        return False

    def label(self, game: TwentyD) -> Words:
        return _("Contest")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("The target number is {n}.", n=self._target(game))

    def fields(self, game: TwentyD) -> Fields:
        return {
            "characters": _party_picks(game),
            "ability": Choice(_("The PC's ability"), ability_options(game)),
            "against": Choice(_("The NPC's ability"), ability_options(game)),
            "meteor": Range(_("Meteor that the NPC spends"), 0, game.character(self.who).meteor),
        }

    def run(self, game: TwentyD) -> None:
        check = blank_check(self._target(game), secret=not game.role(self.who).revealed)
        game.change(self.who, meteor_spent=game.character(self.who).meteor_spent + self.meteor)
        call(game, self.characters, Ability(self.ability), "", check)


class Treat(Order, frozen=True):
    """20D-POL-05."""

    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = _("Time and recovery")
    icon: ClassVar[str] = "first-aid-kit"

    patient: Id = ""
    healer: Id = ""
    ability: Ability = Ability.SOCIETY

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        worst = max(game.party, key=lambda who: (ailing(game, who), who.wounds), default=None)
        able = [who.id for who in standing_party(game)]
        return [cls(worst.id, worst.id if worst.id in able else able[0])] if worst and able else []

    def pertinent(self, game: TwentyD) -> bool:
        peace = not game.state.stack and not game.state.battle
        return peace and bool(standing_party(game)) and any(ailing(game, who) for who in game.party)

    def label(self, game: TwentyD) -> Words:
        return Errand.TREATMENT.label

    def fields(self, game: TwentyD) -> Fields:
        return {
            "patient": Choice(_("Patient"), named(who for who in game.party if ailing(game, who))),
            "healer": Choice(_("Who rolls"), named(standing_party(game))),
            "ability": Choice(_("Ability"), ability_options(game)),
        }

    def run(self, game: TwentyD) -> None:
        deed = Deed(
            self.healer, Ability(self.ability), target=self.patient, errand=Errand.TREATMENT
        )
        begin(game, Series(deed))
