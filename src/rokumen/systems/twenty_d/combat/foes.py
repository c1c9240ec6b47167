"""A foe's turn, and whom the targeting patterns would have it pick."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.gauges import vitality
from rokumen.systems.twenty_d.combat.battlefield import band, exposed, is_exposed
from rokumen.systems.twenty_d.combat.blows import Blow
from rokumen.systems.twenty_d.combat.fights import leave
from rokumen.systems.twenty_d.combat.openings import after_attack, move_on
from rokumen.systems.twenty_d.combat.rounds import end_turn, stride, up
from rokumen.systems.twenty_d.effects import Does, Reach
from rokumen.systems.twenty_d.offers import IDLE, Play
from rokumen.systems.twenty_d.terms import Band, Tactic

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_BANDS: Final = tuple(Band)


def _menace(game: TwentyD, who: Character, reaches: Iterable[Reach]) -> int:
    """The most stars behind any of a character's attacks."""
    attacks = [power for power in game.kit(who).doing(Does.ATTACK) if power.use.reach in reaches]
    return max((who.stars[power.ability] for power in attacks), default=0)


def pick(game: TwentyD, foe: Id, tactic: Tactic) -> Id | None:
    """Whom a pattern would go for, among those still standing (20D-CMB-10)."""
    battle, standing = game.battle, [who for who in exposed(game) if not who.fate]
    apart = {who.id: battle.band(foe, who.id) for who in standing}
    party = [who for who in standing if apart[who.id] is not Band.OUT]

    def appeal(who: Character) -> int:
        match tactic:
            case Tactic.NEAREST:
                return -_BANDS.index(apart[who.id])
            case Tactic.GRUDGE:
                return 1 if who.id == game.role(foe).grudge else -_BANDS.index(apart[who.id])
            case Tactic.WEAKEST:
                return -min(vitality(game, who) - who.wounds, who.active)
            case Tactic.DANGEROUS:
                return _menace(game, who, tuple(Reach))
            case Tactic.POOR_SHOT:
                return -_menace(game, who, (Reach.NEAR, Reach.RANGED))
            case Tactic.SKIRMISH:
                return _BANDS.index(apart[who.id])

    return max(party, key=appeal).id if party else None


def suggestions(game: TwentyD, foe: Id) -> dict[Tactic, Id | None]:
    """Each pattern's pick. A foe whose grudge is not there has none to suggest."""
    picks = {tactic: pick(game, foe, tactic) for tactic in Tactic}
    if picks[Tactic.GRUDGE] != game.role(foe).grudge:
        del picks[Tactic.GRUDGE]
    return picks


class Strike(Play, frozen=True):
    """A fixed value: melee at close, else ranged, and never halved (20D-CMB-07, ruling R27)."""

    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    gm_only: ClassVar[bool] = True

    target: Id
    shoot: bool = False

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        """The target of the foe's own pattern comes first."""
        if who not in up(game) or game.character(who).in_party:
            return ()
        role = game.role(who)
        favourite = pick(game, who, role.tactic)
        party = sorted(exposed(game), key=lambda each: (each.id != favourite, bool(each.fate)))
        ways = (role.shooter, not role.shooter)
        return (cls(who, each.id, way) for each in party for way in ways)

    def pertinent(self, game: TwentyD) -> bool:
        if self.who not in up(game) or game.character(self.who).in_party:
            return False
        if not ((target := game.state.characters.get(self.target)) and is_exposed(target)):
            return False
        role, close = game.role(self.who), band(game, self.who, self.target) is Band.CLOSE
        fitting = (role.ranged > 0 and not close) if self.shoot else (close or not role.shooter)
        return fitting and game.battle.approach(self.who, self.reach, self.target) is not None

    @property
    def reach(self) -> Reach:
        return Reach.RANGED if self.shoot else Reach.MELEE

    def damage(self, game: TwentyD) -> int:
        role = game.role(self.who)
        return role.ranged if self.shoot else role.melee

    def picture(self, game: TwentyD) -> str:
        return "high-shot" if self.shoot else "claw-slashes"

    def label(self, game: TwentyD) -> Words:
        return game.name_of(self.target)

    def heading(self, game: TwentyD) -> Words:
        n = self.damage(game)
        return _("Shoot for {n}", n=n) if self.shoot else _("Hit for {n}", n=n)

    def note(self, game: TwentyD, seat: Seat) -> Words:
        own = game.role(self.who).tactic
        picks = game.remember(("picks", self.who), lambda: suggestions(game, self.who))
        notes = [
            _("★{tactic}", tactic=tactic.label) if tactic is own else tactic.label
            for tactic, picked in picks.items()
            if picked == self.target and (tactic is own or tactic is not Tactic.SKIRMISH)
        ]
        return _("{notes}", notes=notes) if notes else ""

    def run(self, game: TwentyD) -> None:
        move_on(game)
        end_turn(game, self.who)
        if (way := game.battle.approach(self.who, self.reach, self.target)) and way.move:
            stride(game, self.who, self.target, way.move)
        if game.role(self.who).shooter:
            after_attack(game, self.who, self.target)
        names = {"who": game.name_of(self.who), "target": game.name_of(self.target)}
        told = _("{who} attacks {target} for {n}.", n=self.damage(game), **names)
        game.tell(told, tone="harm", reveals=True)
        game.update(last=None)
        game.push(Blow(self.target, self.damage(game), self.who))


class Flee(Play, frozen=True):
    during: ClassVar[type] = IDLE
    place: ClassVar[Place] = Place.TURN
    gm_only: ClassVar[bool] = True
    group: ClassVar[Words] = _("Other")
    icon: ClassVar[str] = "exit-door"

    def pertinent(self, game: TwentyD) -> bool:
        return self.who in up(game) and not game.character(self.who).in_party

    def label(self, game: TwentyD) -> Words:
        return _("Flee")

    def run(self, game: TwentyD) -> None:
        game.tell(_("{who} flees.", who=game.name_of(self.who)))
        leave(game, self.who)
        game.recast(self.who, off_stage=True)
