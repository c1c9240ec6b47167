"""Making a check: the frames that roll 2DR, earn EP, stay open to a boost, and fumble."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from rokumen.kernel.events import Roll
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.two_dr import harm, stats
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST_COST, OUTCOMES, Check, can_roll, drawn, reading
from rokumen.systems.two_dr.fumbles import GENERAL, FumbleTable, Mishap
from rokumen.systems.two_dr.terms import NAMES, PURPOSES, Basis, Purpose

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Rolling(Frame["TwoDr"], frozen=True, kw_only=True):
    """A frame that rolls its dice and acts on them. After a boost it only acts on them again."""

    rolls: tuple[Check, ...] = ()

    def make(self, game: TwoDr) -> tuple[Check, ...]:
        raise NotImplementedError

    def conclude(self, game: TwoDr) -> None:
        raise NotImplementedError

    def resolve(self, game: TwoDr) -> None:
        if self.rolls:
            self.conclude(game)
            return
        rolled = replace(self, rolls=self.make(game))
        if any(can_boost(game, check) for check in rolled.rolls):
            game.keep_open(rolled)
        rolled.conclude(game)


def ep_earned(game: TwoDr, roller: Character, faces: Sequence[int]) -> int:
    """CHK-02, R-03."""
    return faces.count(6) * game.state.settings.ep_per_six if roller.is_pc else 0


def can_boost(game: TwoDr, check: Check) -> bool:
    """Whether it is a failure that its roller's EP could still save (R-04)."""
    ep = game.state.cast[check.who].ep
    return game.state.settings.boost_after_roll and 0 < BOOST_COST * check.boosts_needed <= ep


def boostable(game: TwoDr, who: Id) -> Check | None:
    """The check that this character has just failed, if it can be saved."""
    frame = game.amendable
    for check in frame.rolls if isinstance(frame, Rolling) else ():
        if check.who == who and can_boost(game, check):
            return check
    return None


class Trial(Rolling, frozen=True, kw_only=True):
    """One character's check, and what hangs on it."""

    forced: ClassVar[bool] = False
    """Comes from someone else's action, so a player is asked to roll it."""

    who: Id
    purpose: Purpose
    basis: Basis
    modifier: int = 0
    about: Text = ""
    attempt: str = ""
    """What counts as trying the same thing again, for FGN-02 and FGN-03."""

    def base(self, game: TwoDr) -> int:
        return stats.ability(game.state.cast[self.who], self.basis)

    def is_barred(self, game: TwoDr) -> bool:
        return self.attempt in game.state.cast[self.who].barred

    def target(self, game: TwoDr) -> int:
        if self.is_barred(game):
            return 0
        roller, base = game.state.cast[self.who], self.base(game) + self.modifier
        return stats.target(game.pack, roller, base, self.purpose, self.basis, attempt=self.attempt)

    def title(self) -> Words:
        return title(self.purpose, self.basis, self.about)

    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        roller = game.state.cast[self.who]
        if self.rolls or not (self.forced and roller.is_pc):
            return ()
        return (self.who,) if roller.ep >= BOOST_COST or can_roll(self.target(game)) else ()

    def make(self, game: TwoDr) -> tuple[Check, ...]:
        roller, target = game.state.cast[self.who], self.target(game)
        faces = self.throw(game) if can_roll(target) else ()
        ep = ep_earned(game, roller, faces)
        if ep or roller.boosts or roller.setbacks:
            setbacks = tuple(attempt for attempt in roller.setbacks if attempt != self.attempt)
            game.change(self.who, ep=roller.ep + ep, boosts=0, setbacks=setbacks)
        return (Check(self.who, self.purpose, self.basis, self.about, target, faces, ep),)

    def throw(self, game: TwoDr) -> tuple[int, ...]:
        return game.roll(2)

    def conclude(self, game: TwoDr) -> None:
        (check,) = self.rolls
        announce(game, check)
        outcome = check.outcome
        if outcome == "success":
            self.passed(game)
        elif outcome == "failure":
            self.failed(game)
        else:
            self.fumbled(game)

    def passed(self, game: TwoDr) -> None:
        pass

    def failed(self, game: TwoDr) -> None:
        pass

    def fumbled(self, game: TwoDr) -> None:
        self.blunder(game)
        self.failed(game)

    def blunder(self, game: TwoDr) -> None:
        """CHK-04, R-18, R-33: roll on the general table."""
        mishap = roll_mishap(game, self.who, GENERAL)
        roller = game.state.cast[self.who]
        if mishap.retry == "harder" and self.attempt:
            game.change(self.who, setbacks=(*roller.setbacks, self.attempt))
        if mishap.retry == "never":
            self.bar(game)
        if mishap.hp:
            harm.hurt(game, self.who, "hp", mishap.hp, OUTCOMES["fumble"])
        if mishap.mp:
            harm.hurt(game, self.who, "mp", mishap.mp, OUTCOMES["fumble"])

    def bar(self, game: TwoDr) -> None:
        if self.attempt:
            game.change(self.who, barred=(*game.state.cast[self.who].barred, self.attempt))

    def retry(self, game: TwoDr) -> None:
        """Make this check. If it was barred, the GM has allowed it anyway."""
        if self.attempt in (barred := game.state.cast[self.who].barred):
            game.change(self.who, barred=tuple(other for other in barred if other != self.attempt))
        game.push(self)


def title(purpose: Purpose, basis: Basis, about: Text) -> Words:
    name = PURPOSES[purpose]
    if purpose in ("task", "contest"):
        name = _(
            "{ability} check" if purpose == "task" else "{ability} contest", ability=NAMES[basis]
        )
    return _("{name} ({about})", name=name, about=about) if about else name


def announce(game: TwoDr, check: Check) -> None:
    roller, outcome = game.state.cast[check.who], check.outcome
    name = title(check.purpose, check.basis, check.about)
    told = {"who": roller.name, "check": name, "outcome": OUTCOMES[outcome]}
    if check.faces:
        n = reading(check.faces)
        seen = _("{who}, {check}: {n} → {outcome}", n=n, **told)
        full = _(
            "{who}, {check}: {n} against {target} → {outcome}", n=n, target=check.target, **told
        )
    else:
        seen = _("{who}, {check}: no chance → {outcome}", **told)
        full = _(
            "{who}, {check}: target {target}, no roll → {outcome}", target=check.target, **told
        )
    if check.ep:
        full = _("{result} (EP +{n})", result=full, n=check.ep)
    game.report(
        roller,
        full,
        unrevealed=seen,
        roll=drawn(check.faces),
        tone=outcome,
        reveals=not roller.revealed,
    )
    game.show(check)


def roll_mishap(game: TwoDr, who: Id, table: FumbleTable) -> Mishap:
    faces = game.roll(1)
    mishap = table.row(faces[0], game.state.settings.instant_death)
    told = _("{table}: {result}", table=table.name, result=mishap.text)
    game.report(game.state.cast[who], told, roll=Roll(faces), tone="fumble")
    return mishap
