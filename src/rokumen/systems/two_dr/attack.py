"""An attack: the hit check, the dodge check, their fumbles, and stray shots (ATK, SHT-02)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Bilingual, Text, phrasebook
from rokumen.systems.two_dr import gear as belongings
from rokumen.systems.two_dr import harm, stats
from rokumen.systems.two_dr.blows import Blow
from rokumen.systems.two_dr.character import Character, Gear
from rokumen.systems.two_dr.check import OUTCOMES
from rokumen.systems.two_dr.fumbles import DODGE, HIT, THROWN
from rokumen.systems.two_dr.pack import Payload
from rokumen.systems.two_dr.terms import Basis, Purpose
from rokumen.systems.two_dr.trials import Trial, boostable, roll_mishap

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

MELEE: Final = 10  # RNG-01, R-22
SHOOTING: Final = 100  # RNG-02, RNG-03
STEP: Final = 6  # ACT-01, ACT-02
RUN: Final = 20  # ACT-03


def reach(arm: stats.Arm) -> int:
    return SHOOTING if arm.strike.ranged else MELEE


class Swing(Struct, frozen=True):
    """What an attack does to whoever it hits."""

    attacker: Id
    name: Text
    damage: int
    on_hit: Payload | None

    def on(self, victim: Id, fumble: int = 0) -> Blow:
        return Blow(
            source=self.attacker,
            victim=victim,
            name=self.name,
            damage=self.damage,
            on_hit=self.on_hit,
            fumble=fumble,
        )


class Hitting(Trial, frozen=True, kw_only=True):
    """ATK-01."""

    purpose: Purpose = "hit"
    basis: Basis = "DEX"
    hit: int
    weapon: str
    ranged: bool
    swing: Swing
    victim: Id

    @classmethod
    def of(cls, game: TwoDr, attacker: Character, arm: stats.Arm, victim: Id) -> Hitting:
        strike = arm.strike
        return cls(
            who=attacker.id,
            hit=stats.hit(game.pack, attacker, arm),
            weapon=arm.id,
            ranged=strike.ranged,
            swing=Swing(attacker.id, strike.name, stats.damage(attacker, arm), strike.on_hit),
            victim=victim,
        )

    def base(self, game: TwoDr) -> int:
        return self.hit

    def resolve(self, game: TwoDr) -> None:
        if game.state.cast[self.victim].helpless:
            self.passed(game)
        else:
            super().resolve(game)

    def passed(self, game: TwoDr) -> None:
        game.push(Dodging(who=self.victim, swing=self.swing))

    def failed(self, game: TwoDr) -> None:
        if self.ranged and (bystanders := self._bystanders(game)):
            game.push(Stray(swing=self.swing, bystanders=bystanders))

    def endangered(self, game: TwoDr) -> Iterator[Character]:
        """R-23: those whom a missed shot could hit."""
        victim = game.state.cast[self.victim]
        for other in game.present():
            bystander = not other.dead and other.id not in (self.who, self.victim)
            if bystander and other.distance_to(victim) <= MELEE:
                yield other

    def _bystanders(self, game: TwoDr) -> tuple[Id, ...]:
        """In the order that a shooter would wish: foes first, the standing first."""
        shooter, victim = game.state.cast[self.who], game.state.cast[self.victim]
        near = list(self.endangered(game))
        near.sort(key=lambda c: (not shooter.opposes(c), c.helpless, c.distance_to(victim)))
        return tuple(other.id for other in near)

    def fumbled(self, game: TwoDr) -> None:
        """FHT-01 to FHT-06, R-17."""
        mishap = roll_mishap(game, self.who, HIT)
        if mishap.fatal:
            hp = game.state.cast[self.victim].hp
            harm.hurt(game, self.victim, "hp", hp, OUTCOMES["fumble"])
        elif mishap.strikes != "nobody":
            game.push(self.swing.on(self.who if mishap.strikes == "self" else self.victim))
        else:
            weapon = game.state.cast[self.who].piece(self.weapon)
            if weapon and mishap.gear != "kept":
                away = THROWN if mishap.gear == "thrown" else 0
                lose(game, self.who, weapon, ruined=mishap.gear == "ruined", away=away)
                if mishap.prone:
                    harm.knock_down(game, self.who)
            self.failed(game)


class Dodging(Trial, frozen=True, kw_only=True):
    """ATK-02."""

    forced: ClassVar[bool] = True

    purpose: Purpose = "dodge"
    basis: Basis = "SEN"
    swing: Swing

    def base(self, game: TwoDr) -> int:
        return stats.dodge(game.pack, game.state.cast[self.who])

    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        return () if game.state.cast[self.who].helpless else super().waits_for(game)

    def resolve(self, game: TwoDr) -> None:
        victim = game.state.cast[self.who]
        if victim.helpless:
            game.report(victim, _("{who} is helpless: the attack hits.", who=victim.name))
            self.failed(game)
        else:
            super().resolve(game)

    def failed(self, game: TwoDr) -> None:
        game.push(self.swing.on(self.who))

    def fumbled(self, game: TwoDr) -> None:
        """FDG-01 to FDG-06. Whatever is lost goes after the damage (R-17)."""
        mishap = roll_mishap(game, self.who, DODGE)
        if mishap.gear != "kept":
            game.push(Losing(who=self.who, ruined=mishap.gear == "ruined"))
        if mishap.prone:
            harm.knock_down(game, self.who)
        row = DODGE.rows.index(mishap) + 1 if mishap in DODGE.rows else 0
        game.push(self.swing.on(self.who, row))


class Strays(Struct, frozen=True, omit_defaults=True):
    """What is known of the latest stray shot.

    The shooter may change the order after seeing the dice (SHT-02), so that a miss takes no extra
    tap. Each bystander keeps its own dice in any order, so that hindsight gains nothing.
    """

    shooter: Id = ""
    behind: tuple[Id, ...] = ()
    """Those in line behind the one whom it threatens, or has hit."""
    named: tuple[Id, ...] = ()
    """Those whom the shooter has put first."""
    dice: dict[Id, tuple[int, ...]] = {}


class Stray(Frame["TwoDr"], frozen=True, kw_only=True):
    """SHT-02: a shot that missed, and those who have yet to dodge it."""

    swing: Swing
    bystanders: tuple[Id, ...]

    def resolve(self, game: TwoDr) -> None:
        strays, shooter = game.state.strays, self.swing.attacker
        if len(self.bystanders) > 1 and not boostable(game, shooter):  # Else the shot is open.
            game.keep_open(self)
        who = next(x for x in (*strays.named, *self.bystanders) if x in self.bystanders)
        behind = tuple(other for other in self.bystanders if other != who)
        game.update(strays=replace(strays, shooter=shooter, behind=behind))
        game.tell(_("The shot strays towards {who}!", who=game.state.cast[who].name))
        game.push(Ducking(who=who, swing=self.swing))


class Ducking(Dodging, frozen=True, kw_only=True):
    """A bystander's dodge."""

    about: Text = Bilingual("流れ弾", "stray shot")

    def throw(self, game: TwoDr) -> tuple[int, ...]:
        faces = game.state.strays.dice.get(self.who) or game.roll(2)
        if then := game.state.checkpoint:
            strays = replace(then.strays, dice=then.strays.dice | {self.who: faces})
            game.update(checkpoint=replace(then, strays=strays), replay=())
        return faces

    def passed(self, game: TwoDr) -> None:
        if behind := game.state.strays.behind:
            game.push(Stray(swing=self.swing, bystanders=behind))

    def fumbled(self, game: TwoDr) -> None:
        """Another order would roll the table's row afresh, so this one stands."""
        game.update(strays=Strays())
        super().fumbled(game)


def could_be_first(game: TwoDr, shooter: Id) -> tuple[Id, ...]:
    """Those whom this shooter can still put ahead of a stray shot's victim."""
    strays = game.state.strays
    still_open = strays.shooter == shooter and isinstance(game.amendable, Hitting | Stray)
    return strays.behind if still_open else ()


class Losing(Frame["TwoDr"], frozen=True, kw_only=True):
    """FDG-02, FDG-03: the victim picks what is dropped or destroyed."""

    who: Id
    ruined: bool

    def at_risk(self, game: TwoDr) -> list[Gear]:
        victim = game.state.cast[self.who]
        if self.ruined:
            return stats.worn(victim)
        return [g for g in victim.gear if g.place == "ready" and belongings.hands(game.pack, g)]

    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        return (self.who,) if len(self.at_risk(game)) > 1 else ()

    def resolve(self, game: TwoDr) -> None:
        for gear in self.at_risk(game):
            lose(game, self.who, gear, ruined=self.ruined)


def lose(game: TwoDr, who: Id, gear: Gear, *, ruined: bool, away: int = 0) -> None:
    owner = game.state.cast[who]
    name = belongings.ware(game.pack, gear.kind, gear.key).name
    if ruined:
        owned = belongings.without(owner.gear, gear.id)
        told = _("{who}'s {thing} is destroyed.", who=owner.name, thing=name)
    else:
        spot = owner.position + (-away if owner.side is Side.FOE else away)
        owned = belongings.altered(owner.gear, gear.id, place="dropped", lies_at=spot)
        told = _("{who} drops {thing}.", who=owner.name, thing=name)
    game.put(replace(owner, gear=owned))
    game.report(owner, told, tone="harm")
