"""Brave's chat commands. BCDice has none for this game, so the spellings are ours."""

import re
from typing import Final

from rokumen.kernel.dice import Dice
from rokumen.kernel.text import phrasebook
from rokumen.notation import (
    ARITHMETIC,
    ChatCommand,
    DiceError,
    DiceSystem,
    Result,
    calculate,
    steps,
)
from rokumen.systems.brave.dice import Formula, check, loss, passes, recovery
from rokumen.systems.brave.terms import MAX_UNITS, UNITS_THAT_REFILL_BRAVE, Loss

_ = phrasebook(__name__)

_SIZES: Final[dict[str, Loss]] = {"H": "1D/2", "1": "1D", "2": "2D"}


def _rolled(formula: Formula, dice: Dice) -> tuple[str, int]:
    faces = dice.roll(formula.count)
    return formula.working(faces), formula.total(faces)


def _check(match: re.Match[str], dice: Dice) -> Result | None:
    try:
        ability, difficulty = calculate(match[3] or "0"), calculate(match[4] or "0")
    except DiceError as error:
        if error.code == "not_a_sum":
            return None
        raise
    working, total = _rolled(check(ability, extra_die=bool(match[1]), unlucky=bool(match[2])), dice)
    text = steps(f"({match[0]})", working, f"達成値{total}")
    if not match[4]:
        return Result(text)
    passed = passes(total, difficulty)
    return Result(steps(text, "成功" if passed else "失敗"), success=passed, failure=not passed)


def _loss(match: re.Match[str], dice: Dice) -> Result:
    working, total = _rolled(loss(_SIZES[match[1]], "down" if match[2] else "up"), dice)
    return Result(steps(f"({match[0]})", working, f"{total}点減少"))


def _rest(match: re.Match[str], dice: Dice) -> Result:
    units = calculate(match[1])
    if not 1 <= units <= MAX_UNITS:
        raise DiceError("bad_rest", _("A rest is worth 1 to {n} recovery units.", n=MAX_UNITS))
    formula = recovery(units, unlucky=bool(match[2]))
    (hp_dice, hp), (mp_dice, mp) = _rolled(formula, dice), _rolled(formula, dice)
    gain = f"体力+{hp} 気力+{mp}" + (" ブレイブ回復" if units >= UNITS_THAT_REFILL_BRAVE else "")
    return Result(steps(f"({match[0]})", f"{hp_dice} {mp_dice}", gain))


DICE_SYSTEM: Final = DiceSystem(
    id="brave",
    name="ブレイブ",
    sort_key="ふれいふ",
    commands=(
        ChatCommand(
            usage="BC[B][M]+a>=t",
            about=_(
                "A check with ability a against difficulty t. B adds Brave's extra die, "
                "and M applies Misfortune."
            ),
            examples=("BC+3>=9", "BCB+1>=11", "BCM+4"),
            pattern=rf"BC(B)?(M)?([-+]{ARITHMETIC})?(?:>=({ARITHMETIC}))?",
            roll=_check,
        ),
        ChatCommand(
            usage="LOSSH, LOSS1, LOSS2",
            about=_("An attrition loss of 1D÷2, 1D or 2D. LOSSHF rounds the half down."),
            examples=("LOSSH", "LOSSHF", "LOSS1", "LOSS2"),
            pattern=r"LOSS([H12])(F)?",
            roll=_loss,
        ),
        ChatCommand(
            usage="RESTn[M]",
            about=_("A rest of n recovery units: HP, then MP. M applies Misfortune."),
            examples=("REST1", "REST2M"),
            pattern=r"REST(\d+)(M)?",
            roll=_rest,
        ),
    ),
)
