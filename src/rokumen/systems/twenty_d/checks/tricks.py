"""Effects that work on another check: Surge, Prayer's re-roll and Blood Mist."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.challenge import achievement
from rokumen.systems.twenty_d.characters.gauges import gauge
from rokumen.systems.twenty_d.characters.kit import by_own_hand
from rokumen.systems.twenty_d.checks.declaring import Invoke
from rokumen.systems.twenty_d.checks.deeds import Deed, added, afford, shortfall
from rokumen.systems.twenty_d.checks.rolling import roll_for
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.effects import Does

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class Empower(Invoke, frozen=True):
    """Paid just before a roll, and once for the series (ruling R37)."""

    during: ClassVar[type] = Series
    place: ClassVar[Place] = Place.STANDING
    does: ClassVar[tuple[Does, ...]] = (Does.EMPOWER,)

    def timely(self, game: TwentyD) -> bool:
        series = game.asking(Series, self.who)
        if not series or series.following or (self.effect, self.use) in series.empowered:
            return False
        kit, deed = game.kit(game.character(self.who)), series.deed
        grants = self.power(game).use.grants
        return any(kit.covers(self.effect, each, deed.ability, deed.how(game)) for each in grants)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        cost = added(self.power(game).use.cost, game.pending(Series).cost(game))
        afford(game, self.who, cost, dice=1)
        return ()

    def run(self, game: TwentyD) -> None:
        series = game.take(Series)
        game.push(replace(series, empowered=(*series.empowered, (self.effect, self.use))))
        self.charge(game)


class _Amendment(Invoke, frozen=True):
    """Judged, like it is run, on the game as it was when the dice fell."""

    place: ClassVar[Place] = Place.STANDING
    amends: ClassVar[bool] = True

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        then = game.amendable(who)
        return super().drafts(then, who) if then else ()

    def pertinent(self, game: TwentyD) -> bool:
        then = game.amendable(self.who)
        return then is not None and self.owned(then) and self.timely(then)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return ()


class Reroll(_Amendment, frozen=True):
    """Repeatable, and before fouls are counted (ruling R48)."""

    does: ClassVar[tuple[Does, ...]] = (Does.REROLL,)

    def _blanks(self, game: TwentyD) -> list[int]:
        """Where the blanks lie. Fours come last, since they ward off infection."""
        series = game.pending(Series)
        spec = series.sums(game).spec
        marked = spec.success_faces + spec.foul_faces
        blanks = [index for index, face in enumerate(series.faces) if face not in marked]
        return sorted(blanks, key=lambda index: series.faces[index] == 4)

    def timely(self, game: TwentyD) -> bool:
        cost, rolled = self.power(game).use.cost, len(game.pending(Series).faces)
        return bool(self._blanks(game)) and not shortfall(game, self.who, cost, dice=rolled)

    def label(self, game: TwentyD) -> Words:
        return _("{effect}: re-roll a blank", effect=game.pack.effects[self.effect].name)

    def run(self, game: TwentyD) -> None:
        index = self._blanks(game)[0]
        series = game.take(Series)
        self.charge(game)
        roll, faces = roll_for(game, series, 1), series.faces
        game.tell(_("The blank is rolled again."), roll=roll)
        game.push(replace(series, faces=(*faces[:index], *roll.faces, *faces[index + 1 :])))


class FollowUp(_Amendment, frozen=True):
    """One more challenge after a melee hit, with the successes still held (ruling R49)."""

    does: ClassVar[tuple[Does, ...]] = (Does.FOLLOW_UP,)

    def timely(self, game: TwentyD) -> bool:
        series, power = game.pending(Series), self.power(game)
        use, outcome = series.deed.how(game), series.reading(game)
        melee = use.does is Does.ATTACK and by_own_hand(use)
        successes = series.successes + outcome.successes
        hit = achievement(series.sums(game).spec, successes, fumbled=outcome.fumble) > 0
        needed = outcome.successes + outcome.fatigue + outcome.wounds + 1
        return (
            melee
            and hit
            and not series.follow_up
            and gauge(game, game.character(self.who), power.ability) > 0
            and not shortfall(game, self.who, power.use.cost, dice=needed)
        )

    def run(self, game: TwentyD) -> None:
        deed = Deed.of(self.who, self.power(game))
        game.tell(_("{who}: {deed}", who=game.name_of(self.who), deed=deed.name(game)))
        game.push(replace(game.take(Series), follow_up=deed))
