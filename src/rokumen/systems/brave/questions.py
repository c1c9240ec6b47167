"""``rokumen odds brave``."""

from fractions import Fraction
from typing import Any, Final

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.odds import Answer, OneOf, Question, Switch, Whole, Wholes
from rokumen.systems.brave import dice, forecast, odds
from rokumen.systems.brave.characters import Hero
from rokumen.systems.brave.pack import (
    MAX_POOL,
    MAX_ROUNDS,
    MAX_SCORE,
    MAX_TARGET,
    Action,
    MainClass,
    Sheet,
    StagedCheck,
    StagedEvent,
)
from rokumen.systems.brave.progress import Progress
from rokumen.systems.brave.terms import LOSS_OPTIONS, MAX_DIFFICULTY, Ability, Loss

_ = phrasebook(__name__)

_CHECK: Final = (
    Whole("ability", _("Ability"), -MAX_SCORE, MAX_SCORE),
    Whole("difficulty", _("Difficulty"), 0, MAX_DIFFICULTY),
    Switch("extra_die", _("Brave: one more die")),
    Switch("misfortune", _("Misfortune")),
)


def _check(
    *, ability: int, difficulty: int, extra_die: bool, misfortune: bool
) -> dict[str, Fraction]:
    formula = dice.check(ability, extra_die=extra_die, unlucky=misfortune)
    return {"success": odds.chance(formula, difficulty)}


def _point(*, ability: int, difficulty: int, misfortune: bool) -> dict[str, Answer]:
    plain = dice.check(ability, unlucky=misfortune)
    return {
        "success": odds.chance(plain, difficulty),
        "extra_die": odds.chance(
            dice.check(ability, extra_die=True, unlucky=misfortune), difficulty
        ),
        "reroll": odds.chance_with_reroll(plain, difficulty),
    }


def _attrition(
    *, hp: int, mp: int, hp_loss: Loss, mp_loss: Loss, round_down: bool, **check: Any
) -> dict[str, Answer]:
    success = _check(**check)["success"]
    losses = (dice.loss(size, "down" if round_down else "up") for size in (hp_loss, mp_loss))
    hp_lost, mp_lost, down = odds.toll(hp, mp, (success,), *losses)
    return {"success": success, "hp_lost": hp_lost, "mp_lost": mp_lost, "down": down}


def _staged(
    *,
    first: tuple[int, ...],
    second: tuple[int, ...],
    rounds: int,
    target: int,
    threshold: int,
    bonus: int,
) -> dict[str, Answer]:
    """The shape of the book's sample (BRV-STG-05): one action's sum earns the other a bonus."""
    if second and len(second) != len(first):
        raise Refusal("bad_value", _("Give each PC an ability for both actions."))
    actions = {"first": Action(name="", ability=Ability.PIONEERING)}
    actions["second"] = Action(name="", ability=Ability.VALOR)
    event = StagedEvent(text="", at=threshold, action="first", bonus={"second": bonus})
    events = (event,) if threshold else ()
    plan = StagedCheck(name="", rounds=rounds, target=target, actions=actions, events=events)
    anyone = MainClass(name="", key=Ability.VALOR, hp=1, mp=0)
    party = [
        Hero.fresh(
            str(n),
            Sheet(name="", main_class="", pioneering=a, valor=b, agility=0, magic=0),
            anyone,
            0,
        )
        for n, (a, b) in enumerate(zip(first, second or first, strict=True))
    ]
    progress = Progress(plan, tuple(hero.id for hero in party))
    final = forecast.forecast(progress, forecast.turns_left(progress, party))
    if final is None:
        raise Refusal("too_much_work", _("That check is too large to work out exactly."))
    advised = {f"target_{p * 100}": final.target_for(p) for p in forecast.ADVISED}
    return {"success": final.chance(target), **advised}


QUESTIONS: Final = (
    Question(
        name="check",
        title=_("Check"),
        parameters=_CHECK,
        example={"ability": "2", "difficulty": "9"},
        answer=_check,
        labels={"success": _("Success")},
    ),
    Question(
        name="point",
        title=_("How to spend Brave"),
        about=_("An extra die is paid for in advance. A re-roll is paid for only after a failure."),
        parameters=tuple(each for each in _CHECK if each.name != "extra_die"),
        example={"ability": "2", "difficulty": "11"},
        answer=_point,
        labels={
            "success": _("Without Brave"),
            "extra_die": _("With one more die"),
            "reroll": _("Re-rolling the lowest die"),
        },
    ),
    Question(
        name="attrition",
        title=_("Attrition check"),
        parameters=(
            *_CHECK,
            OneOf("hp_loss", _("HP lost on a failure"), LOSS_OPTIONS, "none"),
            OneOf("mp_loss", _("MP lost on a failure"), LOSS_OPTIONS, "none"),
            Whole("hp", _("HP"), 1, MAX_POOL, 20),
            Whole("mp", _("MP"), 0, MAX_POOL, 14),
            Switch("round_down", _("Round down")),
        ),
        example={"ability": "2", "difficulty": "9", "hp_loss": "2D", "hp": "8"},
        answer=_attrition,
        labels={
            "success": _("Success"),
            "hp_lost": _("Average HP lost"),
            "mp_lost": _("Average MP lost"),
            "down": _("Going down"),
        },
        amounts=("hp_lost", "mp_lost"),
    ),
    Question(
        name="staged",
        title=_("Staged check"),
        about=_(
            "Each PC takes the action with the better modifier. "
            "Once the first action's sum reaches the threshold, the second has the bonus."
        ),
        parameters=(
            Wholes("first", _("Each PC's ability for the first action"), 0, MAX_SCORE, 12),
            Wholes("second", _("And for the second, if different"), 0, MAX_SCORE, 12, ()),
            Whole("rounds", _("Rounds"), 1, MAX_ROUNDS),
            Whole("target", _("Target"), 1, MAX_TARGET),
            Whole("threshold", _("Threshold (0 for none)"), 0, MAX_TARGET, 0),
            Whole("bonus", _("Bonus from then on"), -MAX_SCORE, MAX_SCORE, 2),
        ),
        example={
            "first": "3,3,4,2",
            "second": "4,2,2,1",
            "rounds": "3",
            "target": "130",
            "threshold": "16",
        },
        answer=_staged,
        labels={
            "success": _("Success"),
            "target_90": _("Target for {n}%", n=90),
            "target_70": _("Target for {n}%", n=70),
            "target_50": _("Target for {n}%", n=50),
        },
    ),
)
