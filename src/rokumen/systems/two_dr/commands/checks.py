"""Making checks, calling for them, and contests (CHK, DIF, NPC)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.events import Roll
from rokumen.kernel.fields import Choice, Fields, Line, Option, Picks, Toggle
from rokumen.kernel.figures import Odds
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import odds, stats
from rokumen.systems.two_dr.blows import Delivery
from rokumen.systems.two_dr.check import (
    BOOST,
    DIFFICULTIES,
    GRADES,
    OUTCOMES,
    can_roll,
    drawn,
    judge,
    reading,
)
from rokumen.systems.two_dr.commands.base import (
    BARRED,
    CHECKS,
    Deed,
    Direction,
    named,
    require,
    require_top,
    trial_odds,
)
from rokumen.systems.two_dr.fumbles import GENERAL
from rokumen.systems.two_dr.tasks import Call, Contesting, Task, declare_winner
from rokumen.systems.two_dr.terms import BASES, ICONS, NAMES, USES, Basis
from rokumen.systems.two_dr.trials import Trial, ep_earned
from rokumen.systems.two_dr.wording import plus_minus, signed

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

ABILITY: Final = Choice(_("Ability"), tuple(Option(b, NAMES[b], USES[b]) for b in BASES))
DIFFICULTY: Final = Choice(
    _("Difficulty"),
    tuple(Option(n, plus_minus(n), name) for n, name in DIFFICULTIES.items()),
)
ABOUT: Final = Line(_("What for (optional)"), limit=60)


def _skill_field(game: TwoDr, who: Id) -> Fields:
    skills = {key: game.pack.skills[key] for key in game.state.cast[who].skills}
    options = [
        Option(key, skill.name, f"{skill.bonus:+}")
        for key, skill in skills.items()
        if skill.check_tag == "chosen"
    ]
    return {"skill": Choice(_("Skill"), (Option("", _("None")), *options))} if options else {}


class MakeCheck(Deed, frozen=True):
    group: ClassVar[Words] = CHECKS
    always_asks: ClassVar[bool] = True

    ability: Basis
    modifier: int = 0
    about: str = ""
    skill: str = ""

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        able = game.state.cast[who].able and not game.state.stack
        return [cls(who, basis) for basis in BASES] if able else ()

    def label(self, game: TwoDr) -> Words:
        return _("{ability} check", ability=NAMES[self.ability])

    def picture(self, game: TwoDr) -> str:
        return ICONS[self.ability]

    def note(self, game: TwoDr, seat: Seat) -> Words:
        task = self.task(game)
        return BARRED if task.is_barred(game) else _("Target {n}", n=task.target(game))

    def fields(self, game: TwoDr) -> Fields:
        return {"modifier": DIFFICULTY, **_skill_field(game, self.who), "about": ABOUT}

    def task(self, game: TwoDr) -> Task:
        task = Task.of(self.who, self.ability, self.modifier, self.about.strip())
        return replace(task, skill=self.skill)

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        return trial_odds(game, self.task(game))

    def run(self, game: TwoDr) -> None:
        if not game.state.cast[self.who].hidden:
            game.update(latest=())
        game.push(self.task(game))


class RollDice(Deed, frozen=True):
    """Make the check that the game is waiting for: a dodge, a resistance, or the GM's call."""

    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "rolling-dices"

    skill: str = ""

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        frame = game.top_if(Trial) or game.top_if(Call) or game.top_if(Contesting)
        return [cls(who)] if frame and who in frame.waits_for(game) else ()

    def trial(self, game: TwoDr) -> Trial:
        if call := game.top_if(Call):
            return replace(call.task, who=self.who, skill=self.skill)
        if contest := game.top_if(Contesting):
            return contest.first if contest.first.who == self.who else contest.second
        return require_top(game, Trial)

    def label(self, game: TwoDr) -> Words:
        return self.trial(game).title()

    def note(self, game: TwoDr, seat: Seat) -> Words:
        if self.trial(game).is_barred(game):
            return BARRED
        target = self.trial(game).target(game)
        return _(
            "Roll {n} or less." if can_roll(target) else "Target {n}: only EP can help.", n=target
        )

    def fields(self, game: TwoDr) -> Fields:
        return _skill_field(game, self.who) if game.top_if(Call) else {}

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        mine, contest = self.trial(game), game.top_if(Contesting)
        rival = contest and (contest.second if mine is contest.first else contest.first)
        if rival and game.knows(seat, game.state.cast[rival.who]):
            return _contest_odds(game, mine, rival)
        return trial_odds(game, mine)

    def run(self, game: TwoDr) -> None:
        trial, frame = self.trial(game), game.pop()
        if isinstance(frame, Contesting):
            game.push(replace(frame, begun=True))
        elif isinstance(frame, Call):
            frame.answer(game, trial)
        else:
            trial.resolve(game)


def _call(game: TwoDr, task: Task, rollers: Sequence[Id]) -> None:
    """NPCs roll at once."""
    cast = game.state.cast
    if seen := [cast[who].name for who in rollers if not cast[who].hidden]:
        game.update(latest=())
        told = _(
            "The GM calls for {check} at {n}: {who}",
            check=task.title(),
            n=plus_minus(task.modifier),
            who=seen,
        )
        game.tell(told, reveals=True)
    game.push(
        *(replace(task, who=who) for who in rollers if not cast[who].is_pc),
        Call(task=task, pending=tuple(who for who in rollers if cast[who].is_pc)),
    )


def _check_unseen(game: TwoDr, task: Task) -> None:
    """Ours. It changes no sheet, since EP or a fumble's harm would give the dice away."""
    roller = game.state.cast[task.who]
    target = 0 if task.is_barred(game) else task.target(game) - BOOST * roller.boosts
    faces = game.roll(2) if can_roll(target) else ()
    outcome = judge(faces, target)
    told = _(
        "{who}, {check} in secret: {n} against {target} → {outcome}",
        who=roller.name,
        check=task.title(),
        n=reading(faces) if faces else "–",
        target=target,
        outcome=OUTCOMES[outcome],
    )
    if ep := ep_earned(game, roller, faces):
        told = _("{result} (EP +{n} is yours to give later)", result=told, n=ep)
    game.tell(None, secret=told, roll=drawn(faces), tone=outcome)
    if outcome == "fumble":
        _read_fumble(game, secret=True)


def _read_fumble(game: TwoDr, *, secret: bool) -> None:
    """Roll on the general table, and leave what follows to the GM."""
    faces = game.roll(1)
    told = _("{table}: {result}", table=GENERAL.name, result=GENERAL.row(faces[0]).text)
    game.tell(None if secret else told, secret=told, roll=Roll(faces), tone="fumble")


def _able(game: TwoDr) -> tuple[Id, ...]:
    return tuple(pc.id for pc in game.party() if pc.able)


class CallCheck(Direction, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = CHECKS
    icon: ClassVar[str] = "rolling-dices"
    always_asks: ClassVar[bool] = True

    rollers: tuple[Id, ...]
    ability: Basis = "SEN"
    modifier: int = 0
    about: str = ""
    secret: bool = False

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return [cls(_able(game))]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        game.require_idle()
        require(game.state.cast)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Call for a check")

    def fields(self, game: TwoDr) -> Fields:
        everyone = named(game.state.cast.values())
        rollers = Picks(_("Who"), everyone, 1, len(everyone))
        unseen = _("You roll, and only you see it. No sheet changes.")
        return {
            "ability": ABILITY,
            "modifier": DIFFICULTY,
            "rollers": rollers,
            "about": ABOUT,
            "secret": Toggle(_("In secret"), unseen),
        }

    def is_aside(self, game: TwoDr) -> bool:
        return self.secret

    def run(self, game: TwoDr) -> None:
        task = Task.of("", self.ability, self.modifier, self.about.strip())
        if self.secret:
            for who in self.rollers:
                _check_unseen(game, replace(task, who=who))
        else:
            _call(game, task, self.rollers)


class CallPrepared(Direction, frozen=True):
    """One of the scenario's checks, for every PC who can act."""

    place: ClassVar[Place] = Place.PREPARED
    icon: ClassVar[str] = "rolling-dices"

    key: str

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return [cls(key) for key in game.pack.checks]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        game.require_idle()
        require(self.key in game.pack.checks and _able(game))
        return ()

    def label(self, game: TwoDr) -> Words:
        return game.pack.checks[self.key].name

    def note(self, game: TwoDr, seat: Seat) -> Words:
        check = game.pack.checks[self.key]
        return signed(check.ability, check.modifier)

    def run(self, game: TwoDr) -> None:
        check = game.pack.checks[self.key]
        task = Task.of("", check.ability, check.modifier, check.name)
        if check.on_failure:
            task = replace(task, on_failure=Delivery.of("", check.name, check.on_failure))
        _call(game, task, _able(game))


def _contest_odds(game: TwoDr, first: Trial, second: Trial) -> Odds:
    bonuses = [BOOST * game.state.cast[trial.who].boosts for trial in (first, second)]
    targets = first.target(game) - bonuses[0], second.target(game) - bonuses[1]
    return odds.shown_contest(odds.contest_odds(*targets, *bonuses))


class Contest(Direction, frozen=True):
    """``simple`` lets the higher ability win without dice (CHK-07); equals still roll (R-25)."""

    group: ClassVar[Words] = CHECKS
    icon: ClassVar[str] = "two-shadows"

    rivals: tuple[Id, ...]
    ability: Basis = "STR"
    against: str = ""
    simple: bool = False

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return [cls(tuple(character.id for character in game.present()[:2]))]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        game.require_idle()
        require(len(game.present()) >= 2)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Contest")

    def fields(self, game: TwoDr) -> Fields:
        abilities = (Option("", _("The same")), *(Option(b, NAMES[b]) for b in BASES))
        return {
            "rivals": Picks(_("The two rivals"), named(game.present()), 2, 2),
            "ability": ABILITY,
            "against": Choice(_("The second rival's ability"), abilities),
            "simple": Toggle(_("No dice"), _("The higher ability simply wins.")),
        }

    def trials(self) -> tuple[Task, Task]:
        other = next((basis for basis in BASES if basis == self.against), self.ability)
        first = Task(who=self.rivals[0], purpose="contest", basis=self.ability, attempt="contest")
        return first, replace(first, who=self.rivals[1], basis=other)

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        return None if self.simple else _contest_odds(game, *self.trials())

    def run(self, game: TwoDr) -> None:
        first, second = self.trials()
        one, other = (game.state.cast[who] for who in self.rivals)
        game.update(latest=())
        game.tell(_("A contest: {a} against {b}.", a=one.name, b=other.name))
        lead = stats.ability(one, first.basis) - stats.ability(other, second.basis)
        if self.simple and lead:
            declare_winner(game, one.id if lead > 0 else other.id)
        else:
            game.push(Contesting(first=first, second=second))


class CheckForNpc(Direction, frozen=True):
    """A check for someone with no sheet (NPC-01 to NPC-04)."""

    group: ClassVar[Words] = CHECKS
    icon: ClassVar[str] = "hooded-figure"

    grade: int = 5
    modifier: int = 0
    secret: bool = False

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        game.require_idle()
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Check for an NPC without a sheet")

    def fields(self, game: TwoDr) -> Fields:
        grades = tuple(Option(n, str(n), name) for n, name in GRADES.items())
        return {
            "grade": Choice(_("Ability"), grades),
            "modifier": DIFFICULTY,
            "secret": Toggle(_("In secret")),
        }

    def odds(self, game: TwoDr, seat: Seat) -> Odds | None:
        return odds.shown_check(self.grade + self.modifier, has_ep=False)

    def run(self, game: TwoDr) -> None:
        target = self.grade + self.modifier
        faces = game.roll(2) if can_roll(target) else ()
        outcome = judge(faces, target)
        told = _(
            "NPC check: {n} against {target} → {outcome}",
            n=reading(faces) if faces else "–",
            target=target,
            outcome=OUTCOMES[outcome],
        )
        game.tell(None if self.secret else told, secret=told, roll=drawn(faces), tone=outcome)
        if outcome == "fumble":
            _read_fumble(game, secret=self.secret)
