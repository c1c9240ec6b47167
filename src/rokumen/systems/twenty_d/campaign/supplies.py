"""The three ways to come by spare magazines (20D-OPT-05)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.checks.boons import stock
from rokumen.systems.twenty_d.checks.declaring import deed_hindrances, lent
from rokumen.systems.twenty_d.checks.deeds import ONE_METEOR, Deed, Errand, afford, pay
from rokumen.systems.twenty_d.checks.rolling import target_field
from rokumen.systems.twenty_d.checks.series import Series, begin
from rokumen.systems.twenty_d.effects import Does, Twist
from rokumen.systems.twenty_d.offers import IDLE, Play

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_MAGAZINES_PER_POINT: Final = 3


class _Resupply(Play, frozen=True):
    during: ClassVar[type] = IDLE
    group: ClassVar[Words] = Errand.MAGAZINES.label
    icon: ClassVar[str] = "machine-gun-magazine"

    def pertinent(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        return game.settings.magazines and who.in_party and not who.fate


class _ByCheck(_Resupply, frozen=True):
    twist: ClassVar[Twist]

    def deeds(self, game: TwentyD) -> list[Deed]:
        tasks = game.kit(game.character(self.who)).doing(Does.TASK)
        return [Deed.of(self.who, power) for power in tasks if power.use.twist is self.twist]

    def pertinent(self, game: TwentyD) -> bool:
        return super().pertinent(game) and not game.state.battle and bool(self.deeds(game))

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return deed_hindrances(game, self.deeds(game)[0])

    def check(self, game: TwentyD, magazines: int, target: int) -> None:
        deed = replace(self.deeds(game)[0], errand=Errand.MAGAZINES, magazines=magazines)
        begin(game, Series(deed, target, lent=lent(game, deed)))


class BuyMagazines(_ByCheck, frozen=True):
    twist: ClassVar[Twist] = Twist.PURCHASE

    count: int = 3

    @property
    def target(self) -> int:
        """Ruling R55."""
        return -(-self.count // _MAGAZINES_PER_POINT)

    def label(self, game: TwentyD) -> Words:
        return _("Buy magazines")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("The target number is {n}.", n=self.target)

    def fields(self, game: TwentyD) -> Fields:
        return {"count": Range(_("How many"), 1, 30)}

    def run(self, game: TwentyD) -> None:
        self.check(game, self.count, self.target)


class FindMagazine(_ByCheck, frozen=True):
    """Only with the GM's leave."""

    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    twist: ClassVar[Twist] = Twist.SEARCH

    target: int = 3

    def label(self, game: TwentyD) -> Words:
        return _("Search for a magazine")

    def fields(self, game: TwentyD) -> Fields:
        return {"target": target_field(low=1)}

    def run(self, game: TwentyD) -> None:
        self.check(game, 1, self.target)


class HadMagazine(_Resupply, frozen=True):
    def pertinent(self, game: TwentyD) -> bool:
        return super().pertinent(game) and game.character(self.who).meteor > 0

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        afford(game, self.who, ONE_METEOR)
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Pay 1 meteor for a spare magazine")

    def run(self, game: TwentyD) -> None:
        pay(game, self.who, ONE_METEOR)
        stock(game, self.who, 1)
