"""Getting better: first aid, recovery checks and natural healing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.events import Roll
from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.two_dr import harm, stats
from rokumen.systems.two_dr.character import COLLAPSE
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import PURPOSES, Basis, Purpose, Status
from rokumen.systems.two_dr.trials import Trial

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

TURNS_AN_HOUR: Final = 360  # TRN-01
DAILY_HP: Final = 16  # HP-07
REST_HOURS_PER_HP: Final = 3  # HP-06
MP_AN_HOUR: Final = 3  # MP-01


class Aiding(Trial, frozen=True, kw_only=True):
    """HP-05, R-26."""

    purpose: Purpose = "first_aid"
    basis: Basis = "DEX"
    patient: Id
    wound: int

    def passed(self, game: TwoDr) -> None:
        faces = game.roll(1)
        healed = min(faces[0], self.wound)
        told = _("{name}: {n}", name=PURPOSES["first_aid"], n=faces[0])
        game.report(game.state.cast[self.who], told, roll=Roll(faces))
        self._close(game, self.wound - healed if game.state.settings.aid_until_healed else 0)
        harm.heal(game, self.patient, "hp", healed, PURPOSES["first_aid"])

    def bar(self, game: TwoDr) -> None:
        """It is this wound that can never be treated again (ours)."""
        self._close(game, 0)

    def _close(self, game: TwoDr, left: int) -> None:
        wounds = list(game.state.cast[self.patient].wounds)
        if self.wound in wounds:
            wounds[wounds.index(self.wound)] = left
        game.change(self.patient, wounds=tuple(wound for wound in wounds if wound))


class Recovering(Trial, frozen=True, kw_only=True):
    """STS-00."""

    purpose: Purpose = "recovery"
    status: Status

    @classmethod
    def of(cls, who: Id, status: Status) -> Recovering:
        attempt = harm.recovery_attempt(status)
        return cls(who=who, basis=STATUSES[status].ability, status=status, attempt=attempt)

    def base(self, game: TwoDr) -> int:
        return stats.recovery(game.state.cast[self.who], self.status)

    def target(self, game: TwoDr) -> int:
        """R-12."""
        target = super().target(game)
        return max(1, target) if game.state.settings.recovery_min_1 else target

    def passed(self, game: TwoDr) -> None:
        harm.cure(game, self.who, self.status)


def recuperate(game: TwoDr, who: Id, sleep: int, rest: int, *, tended: bool, harsh: bool) -> None:
    """Hours of sleep and then of waking rest (HP-06 to HP-09, MP-01, R-28, R-35)."""
    before = game.state.cast[who]
    if before.dead or "stone" in before.statuses:
        return
    hp, (day_ends, healed), rested = before.hp, before.healing_day, 0
    most = stats.maximum(game.pack, before, "hp")
    for hour in range(sleep + rest):
        now = game.state.turn + hour * TURNS_AN_HOUR
        if now >= day_ends:
            day_ends, healed = now + 24 * TURNS_AN_HOUR, 0
        if hp <= COLLAPSE and (harsh or not tended or not hp):
            hp = max(0, hp - (not tended))
            continue
        asleep = hour < sleep or hp <= COLLAPSE
        rested += not asleep
        if (asleep or rested % REST_HOURS_PER_HP == 0) and healed < DAILY_HP and hp < most:
            hp, healed = hp + 1, healed + 1
    mp = min(before.mp + MP_AN_HOUR * sleep, stats.maximum(game.pack, before, "mp"))
    after = replace(before, hp=hp, mp=mp, wounds=(), healing_day=(day_ends, healed))
    if (hp, mp) != (before.hp, before.mp):
        told = _(
            "{who}: HP {a} → {b}, MP {c} → {d}",
            who=before.name,
            a=before.hp,
            b=hp,
            c=before.mp,
            d=mp,
        )
        game.report(before, told, unrevealed=None)
    harm.become(game, after if after.out else replace(after, prone=False))
