"""Damage on its way to the party: cover, defence, barrier, then wounds (ruling R62)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.afflictions import infect
from rokumen.systems.twenty_d.characters.pools import drain, hurt, test_fall
from rokumen.systems.twenty_d.checks.declaring import (
    Invoke,
    deed_hindrances,
    hindered,
    in_brief,
    lent,
)
from rokumen.systems.twenty_d.checks.deeds import Deed, worn_out
from rokumen.systems.twenty_d.checks.series import Finished, Series, begin
from rokumen.systems.twenty_d.checks.strikes import deal
from rokumen.systems.twenty_d.combat.battlefield import band, standing_party
from rokumen.systems.twenty_d.combat.openings import Opening, open_up
from rokumen.systems.twenty_d.effects import Does, Stat, Twist
from rokumen.systems.twenty_d.offers import Answer, Play
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class Blow(Frame["TwentyD"], frozen=True, omit_defaults=True):
    """It always hits (20D-CMB-07), and waits only if someone could answer it."""

    who: Id
    damage: int
    attacker: Id = ""
    words: bool = False
    """An attack in a debate, which tires instead of wounding."""
    covered: bool = False
    declined: tuple[Id, ...] = ()
    answered: bool = False
    defended: bool = False

    @property
    def answer(self) -> Does:
        return Does.RETORT if self.words else Does.DEFEND

    def can_defend(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        powers = [] if who.fate else game.kit(who).doing(self.answer)
        return any(not worn_out(who, p) and not hindered(game, Deed.of(who.id, p)) for p in powers)

    def coverers(self, game: TwentyD) -> list[Id]:
        """20D-FX-SWD4."""
        if self.covered or not self.attacker:
            return []
        return [
            ally.id
            for ally in standing_party(game)
            if game.kit(ally).totals[Stat.COVER] > 0
            and ally.id not in (self.who, *self.declined)
            and band(game, ally.id, self.who) is Band.CLOSE
        ]

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        def answerers() -> list[Id]:
            return [*([self.who] if self.can_defend(game) else []), *self.coverers(game)]

        over = self.answered or game.character(self.who).gone
        return () if over else game.remember(self, answerers)

    def resolve(self, game: TwentyD) -> None:
        who, defence = game.character(self.who), game.state.last if self.defended else None
        if who.gone:
            return
        if defence and defence.series.challenges:  # 20D-CMB-08
            damage, fours = self.damage - defence.done.result, defence.series.fours
            self._riposte(game, defence)
        else:
            toughness = 0 if self.words else game.kit(who).totals[Stat.TOUGHNESS]
            damage, fours = self.damage - toughness, 0
        game.push(Impact(self.who, max(0, damage), self.words, self.attacker, fours))

    def _riposte(self, game: TwentyD, defence: Finished) -> None:
        twist, excess = defence.done.deed.how(game).twist, defence.done.result - self.damage
        if not self.attacker:
            return
        if twist is Twist.SLIP:
            open_up(game, Opening("slip", self.who, self.attacker))
        close = band(game, self.who, self.attacker) is Band.CLOSE
        if twist is Twist.COUNTER and excess > 0 and close:
            game.tell(_("{who} strikes back!", who=game.name_of(self.who)), tone="success")
            deal(game, self.who, self.attacker, excess)


class Impact(Frame["TwentyD"], frozen=True, omit_defaults=True):
    """What is left of a blow. A barrier is spent at will (20D-FX-MAG2)."""

    who: Id
    damage: int
    words: bool = False
    attacker: Id = ""
    fours: int = 0

    def absorbable(self, game: TwentyD) -> int:
        return min(self.damage, game.character(self.who).barrier)

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return (self.who,) if self.absorbable(game) else ()

    def resolve(self, game: TwentyD) -> None:
        who = game.character(self.who)
        game.update(spotlight=who.id)
        if not self.damage:
            game.tell(_("{who} is unharmed.", who=who.name), tone="success")
        elif self.words:
            drain(game, who.id, fatigue=(tired := min(self.damage, who.active)))
            game.tell(_("{who} tires by {n:die/dice}.", who=who.name, n=tired), tone="harm")
        else:
            taken = hurt(game, who.id, self.damage)
            game.tell(_("{who} takes {n} damage.", who=who.name, n=taken), tone="harm")
        if self.attacker:
            infect(game, who.id, self.attacker, self.fours)
        test_fall(game, who.id)


class Defend(Invoke, frozen=True):
    """One defence to an attack, and any number in a round (ruling R32)."""

    during: ClassVar[type] = Blow
    place: ClassVar[Place] = Place.PROMPT
    does: ClassVar[tuple[Does, ...]] = (Does.DEFEND, Does.RETORT)

    scale: int = 1

    def timely(self, game: TwentyD) -> bool:
        blow, use = game.asking(Blow, self.who), self.power(game).use
        fits = blow is not None and use.does is blow.answer and (use.scalable or self.scale == 1)
        return fits and not game.character(self.who).fate

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return deed_hindrances(game, Deed.of(self.who, self.power(game)))

    def label(self, game: TwentyD) -> Words:
        return _("Defend: {effect}", effect=super().label(game))

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("{notes}", notes=in_brief(game, Deed.of(self.who, self.power(game))))

    def fields(self, game: TwentyD) -> Fields:
        return self.scale_field(game)

    def run(self, game: TwentyD) -> None:
        blow, deed = game.take(Blow), Deed.of(self.who, self.power(game), scale=self.scale)
        game.push(replace(blow, answered=True, defended=True))
        begin(game, Series(deed, blow.damage, lent=lent(game, deed)))


class Cover(Play, frozen=True):
    during: ClassVar[type] = Blow
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "shield"

    def pertinent(self, game: TwentyD) -> bool:
        return self.who in game.pending(Blow).coverers(game)

    def label(self, game: TwentyD) -> Words:
        return _("Cover {ally}", ally=game.name_of(game.pending(Blow).who))

    def run(self, game: TwentyD) -> None:
        blow = game.take(Blow)
        game.tell(
            _("{who} covers {ally}.", who=game.name_of(self.who), ally=game.name_of(blow.who))
        )
        game.push(replace(blow, who=self.who, covered=True))


class TakeHit(Play, frozen=True):
    """The target's answer settles it; anyone else only declines to cover."""

    during: ClassVar[type] = Blow
    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "broken-shield"

    def pertinent(self, game: TwentyD) -> bool:
        return self.who in game.waiting()

    def label(self, game: TwentyD) -> Words:
        return _("Take the hit") if game.pending(Blow).who == self.who else _("Do not cover")

    def run(self, game: TwentyD) -> None:
        blow = game.take(Blow)
        game.push(replace(blow, answered=blow.who == self.who, declined=(*blow.declined, self.who)))


class Absorb(Answer, frozen=True):
    during: ClassVar[type] = Impact
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "magic-shield"

    amount: int = 0

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        impact = game.asking(Impact, who)
        return [cls(who, impact.absorbable(game))] if impact else []

    def label(self, game: TwentyD) -> Words:
        return _("Use the barrier")

    def fields(self, game: TwentyD) -> Fields:
        return {"amount": Range(_("Damage to absorb"), 0, game.pending(Impact).absorbable(game))}

    def run(self, game: TwentyD) -> None:
        impact = game.take(Impact)
        who = game.change(self.who, barrier=game.character(self.who).barrier - self.amount)
        game.tell(_("{who}'s barrier absorbs {n}.", who=who.name, n=self.amount))
        replace(impact, damage=impact.damage - self.amount).resolve(game)
