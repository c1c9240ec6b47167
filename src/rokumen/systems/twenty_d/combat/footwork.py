"""Moves that take no turn, and a victor's say over a foe."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Fate
from rokumen.systems.twenty_d.checks.deeds import afford, price
from rokumen.systems.twenty_d.combat.battlefield import (
    NEIGHBOURS,
    band,
    change_battle,
    move,
    opponents,
)
from rokumen.systems.twenty_d.combat.openings import Opening, OpeningKind, close, close_where
from rokumen.systems.twenty_d.combat.rounds import stride, stride_cost, up
from rokumen.systems.twenty_d.offers import IDLE, Play
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_FATES: Final = (Fate.UNCONSCIOUS, Fate.RESTRAINED, Fate.DEAD)


def _afford_stride(game: TwentyD, who: Id) -> Iterable[Refusal]:
    if (mover := game.character(who)).in_party:
        afford(game, who, stride_cost(mover))
    return ()


class Move(Play, frozen=True):
    """One band a round, before or after acting (20D-CMB-05)."""

    during: ClassVar[type] = IDLE
    icon: ClassVar[str] = "boot-prints"

    to: str = ""
    """A band and an opponent, as in ``range:goblin``."""

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, str(first.value)) for first in islice(cls(who)._options(game), 1)]

    def _options(self, game: TwentyD) -> Iterator[Option]:
        who, battle = game.character(self.who), game.state.battle
        if not battle or who.fate or who.id in battle.moved:
            return
        if who.id not in up(game) and not (who.in_party and who.id in battle.acted):
            return
        for other in opponents(game, who):
            for to in NEIGHBOURS[band(game, who.id, other.id)]:
                label = _("{other}: {band}", other=other.name, band=to.label)
                yield Option(f"{to}:{other.id}", label)

    def pertinent(self, game: TwentyD) -> bool:
        return any(self._options(game))

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return _afford_stride(game, self.who)

    def label(self, game: TwentyD) -> Words:
        return _("Move")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return next(iter(price(stride_cost(game.character(self.who)))), "")

    def fields(self, game: TwentyD) -> Fields:
        return {"to": Choice(_("New distance"), tuple(self._options(game)))}

    def run(self, game: TwentyD) -> None:
        to, other = self.to.split(":", 1)
        stride(game, self.who, other, Band(to))


class _Opened(Play, frozen=True):
    """The standing offer of an ``Opening``."""

    place: ClassVar[Place] = Place.STANDING
    kind: ClassVar[OpeningKind]

    other: Id

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        openings = game.state.openings
        return [cls(who, o.other) for o in openings if o.who == who and o.kind == cls.kind]

    def _openings(self, game: TwentyD) -> list[Opening]:
        mine = (self.kind, self.who, self.other)
        return [o for o in game.state.openings if (o.kind, o.who, o.other) == mine]

    def pertinent(self, game: TwentyD) -> bool:
        return bool(self._openings(game))

    def close(self, game: TwentyD) -> None:
        for opening in self._openings(game):
            close(game, opening)

    def both_stand(self, game: TwentyD) -> bool:
        return not game.character(self.who).fate and not game.character(self.other).fate


class StepBack(_Opened, frozen=True):
    """The move after an attack. It belongs to that attack's round, even if a new one has begun."""

    during: ClassVar[type] = IDLE
    kind: ClassVar[OpeningKind] = "step"
    icon: ClassVar[str] = "boot-prints"

    def _this_round(self, game: TwentyD) -> bool:
        return self._openings(game)[-1].round == game.battle.round

    def pertinent(self, game: TwentyD) -> bool:
        if not super().pertinent(game) or not self.both_stand(game):
            return False
        moved = self._this_round(game) and self.who in game.battle.moved
        return not moved and band(game, self.who, self.other) is Band.CLOSE

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return _afford_stride(game, self.who)

    def label(self, game: TwentyD) -> Words:
        return _("Step back from {other}", other=game.name_of(self.other))

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return next(iter(price(stride_cost(game.character(self.who)))), "")

    def run(self, game: TwentyD) -> None:
        moved, this_round = game.battle.moved, self._this_round(game)
        close_where(game, lambda opening: (opening.kind, opening.who) == ("step", self.who))
        stride(game, self.who, self.other, Band.RANGE)
        if not this_round:
            change_battle(game, moved=moved)


class Slip(_Opened, frozen=True):
    """After a Dodge, any band but out, for nothing (20D-FX-ATH2, ruling R32)."""

    kind: ClassVar[OpeningKind] = "slip"
    icon: ClassVar[str] = "dodging"

    to: Band = Band.RANGE

    def pertinent(self, game: TwentyD) -> bool:
        return super().pertinent(game) and self.both_stand(game)

    def label(self, game: TwentyD) -> Words:
        return _("Change distance to {other} for free", other=game.name_of(self.other))

    def fields(self, game: TwentyD) -> Fields:
        options = tuple(each.option for each in Band if each is not Band.OUT)
        return {"to": Choice(_("New distance"), options)}

    def run(self, game: TwentyD) -> None:
        self.close(game)
        move(game, self.who, self.other, Band(self.to))


class DecideFate(_Opened, frozen=True):
    """20D-CMB-06."""

    kind: ClassVar[OpeningKind] = "fate"
    icon: ClassVar[str] = "manacles"

    fate: Fate = Fate.UNCONSCIOUS

    def pertinent(self, game: TwentyD) -> bool:
        return super().pertinent(game) and game.character(self.other).fate is Fate.DEFEATED

    def label(self, game: TwentyD) -> Words:
        return _("Decide the fate of {other}", other=game.name_of(self.other))

    def fields(self, game: TwentyD) -> Fields:
        return {"fate": Choice(_("Fate"), tuple(fate.option for fate in _FATES))}

    def run(self, game: TwentyD) -> None:
        self.close(game)
        foe = game.change(self.other, fate=Fate(self.fate))
        game.tell(_("{who}: {condition}", who=foe.name, condition=Fate(self.fate).label))
