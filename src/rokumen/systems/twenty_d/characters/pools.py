"""The three pools: fatigue, wounds, recovery, collapse and death."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Allocation, Fields, Range
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character, Fate
from rokumen.systems.twenty_d.characters.gauges import spend_gauge, vitality
from rokumen.systems.twenty_d.effects import Stat
from rokumen.systems.twenty_d.offers import Answer
from rokumen.systems.twenty_d.settings import GaugeRecovery
from rokumen.systems.twenty_d.terms import Ability

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def drain(game: TwentyD, who: Id, fatigue: int = 0, wounds: int = 0) -> None:
    """Move Active dice to the other pools (20D-POL-02). The caller sees that they are there."""
    if fatigue or wounds:
        now = game.character(who)
        game.change(who, fatigue=now.fatigue + fatigue, wounds=now.wounds + wounds)


def hurt(game: TwentyD, who: Id, damage: int) -> int:
    """Take damage, and say how many dice it moved. What becomes of the excess is ruling R19."""
    now = game.character(who)
    taken = min(damage, now.active)
    deeper = min(damage - taken, now.fatigue) if game.settings.overflow or not now.active else 0
    game.change(who, fatigue=now.fatigue - deeper, wounds=now.wounds + taken + deeper)
    return taken + deeper


def burden(fatigue: int, wounds: int) -> Words:
    if fatigue and wounds:
        return _("{f} fatigue and {w:wound/wounds}", f=fatigue, w=wounds)
    return _("{w:wound/wounds}", w=wounds) if wounds else _("{f} fatigue", f=fatigue)


def restore(game: TwentyD, who: Id, fatigue: int = 0, wounds: int = 0) -> None:
    """Return dice to the Active pool. Any die wakes the unconscious (ruling R21)."""
    if not (fatigue or wounds):
        return
    drain(game, who, -fatigue, -wounds)
    now = game.character(who)
    game.tell(
        _("{who} recovers {dice}.", who=now.name, dice=burden(fatigue, wounds)), tone="success"
    )
    if now.fate is Fate.UNCONSCIOUS:
        wake(game, who)


def wake(game: TwentyD, who: Id) -> None:
    game.tell(_("{who} comes round.", who=game.change(who, fate=None).name))


def seriously_wounded(game: TwentyD, who: Character) -> bool:
    """20D-REV-01."""
    return game.settings.revision and 2 * who.wounds >= vitality(game, who)


def dying(game: TwentyD, who: Character) -> bool:
    """Of wounds (20D-POL-07), or of a collapse (20D-POL-08, 20D-REV-03, ruling R18)."""
    if not who.wounds:
        return False
    life = vitality(game, who)
    grave = not who.active and (2 * who.wounds > life or seriously_wounded(game, who))
    return who.wounds >= life or grave


def falling(game: TwentyD, who: Character) -> bool:
    """Whether a member of the party has yet to collapse or die of the state of their pools."""
    spent = not (who.active or who.fate) or dying(game, who)
    return spent and who.in_party and not who.gone


def test_fall(game: TwentyD, *ids: Id) -> None:
    """Call after anything that takes Active dice or vitality, or that changes stars."""
    for who in map(game.character, reversed(ids)):
        if falling(game, who) and Peril(who.id) not in game.state.stack:
            game.push(Peril(who.id))
        elif not who.role and game.kit(who).totals[Stat.RETIRE] > 0 and not who.gone:
            game.change(who.id, fate=Fate.RETIRED)
            game.tell(_("{who} is lost to madness, and retires.", who=who.name), tone="fumble")


def faint(game: TwentyD, who: Id) -> None:
    told = _("{who} falls unconscious.", who=game.change(who, fate=Fate.UNCONSCIOUS).name)
    game.tell(told, tone="harm")


def die(game: TwentyD, who: Id) -> None:
    game.tell(_("{who} dies.", who=game.change(who, fate=Fate.DEAD).name), tone="fumble")


class Peril(Frame["TwentyD"], frozen=True):
    """Death waits for a pass or an effect to answer it (20D-POL-10, ruling R23)."""

    who: Id

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        who = game.character(self.who)
        return (self.who,) if falling(game, who) and dying(game, who) else ()

    def resolve(self, game: TwentyD) -> None:
        if falling(game, game.character(self.who)):
            faint(game, self.who)


class AcceptDeath(Answer, frozen=True):
    during: ClassVar[type] = Peril
    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "tombstone"

    def label(self, game: TwentyD) -> Words:
        return _("Accept death")

    def run(self, game: TwentyD) -> None:
        game.pop()
        die(game, self.who)


class Recovery(Frame["TwentyD"], frozen=True):
    """Points for a character to share among fatigue, wounds and gauges, if there is a choice."""

    who: Id
    points: int
    fatigue: bool = True
    wounds: bool = True
    gauges: bool = False

    @classmethod
    def healing(cls, game: TwentyD, who: Id, points: int, *, fatigue: bool = True) -> Self:
        """What heals wounds may restore gauge instead, under 20D-OPT-10."""
        instead = game.settings.gauge_recovery is GaugeRecovery.WOUNDS
        return cls(who, points, fatigue, gauges=instead)

    def shares(self, game: TwentyD) -> dict[str, Range]:
        who = game.character(self.who)
        room = {
            "wounds": (_("Wounds"), who.wounds if self.wounds else 0),
            "fatigue": (_("Fatigue"), who.fatigue if self.fatigue else 0),
        }
        for ability, spent in who.spent.items() if self.gauges else ():
            room[ability.value] = (_("{ability} gauge", ability=ability.label), spent)
        if who.gone or not who.in_party:
            return {}
        return {key: Range(label, 0, most) for key, (label, most) in room.items() if most > 0}

    def wisest(self, game: TwentyD) -> dict[str, int]:
        """Wounds first, as the book advises."""
        left, given = self.points, {}
        for key, share in self.shares(game).items():
            given[key] = min(left, share.high)
            left -= given[key]
        return given

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        room = [share.high for share in self.shares(game).values()]
        return (self.who,) if len(room) > 1 and 0 < self.points < sum(room) else ()

    def resolve(self, game: TwentyD) -> None:
        self.apply(game, self.wisest(game))

    def apply(self, game: TwentyD, given: dict[str, int]) -> None:
        restore(game, self.who, given.get("fatigue", 0), given.get("wounds", 0))
        for ability in Ability:
            if points := given.get(ability):
                who = game.character(self.who)
                spend_gauge(game, who, ability, -points)
                told = _(
                    "{who}: {ability} gauge +{n}", who=who.name, ability=ability.label, n=points
                )
                game.tell(told, tone="success")


class Recover(Answer, frozen=True):
    during: ClassVar[type] = Recovery
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "healing"

    shares: dict[str, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        recovery = game.asking(Recovery, who)
        return [cls(who, recovery.wisest(game))] if recovery else []

    def label(self, game: TwentyD) -> Words:
        return _("Recover")

    def fields(self, game: TwentyD) -> Fields:
        recovery = game.pending(Recovery)
        points = recovery.points
        return {"shares": Allocation(_("Recovery"), recovery.shares(game), points, points)}

    def run(self, game: TwentyD) -> None:
        game.take(Recovery).apply(game, self.shares)
