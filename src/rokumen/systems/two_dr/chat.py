"""Chat commands of our own for 2DR BASIC. They roll dice and change nobody's sheet."""

import re
from typing import Final

from rokumen.kernel.dice import Dice
from rokumen.kernel.text import phrasebook
from rokumen.notation import ARITHMETIC, ChatCommand, DiceSystem, Result, calculate, listed, steps
from rokumen.systems.two_dr.check import Outcome, can_roll, judge, reading
from rokumen.systems.two_dr.fumbles import DODGE, GENERAL, HIT

_ = phrasebook(__name__)

VERDICTS: Final[dict[Outcome, str]] = {"success": "成功", "failure": "失敗", "fumble": "ファンブル"}
TABLES: Final = {"FT": GENERAL, "HFT": HIT, "DFT": DODGE}


def _check(match: re.Match[str], dice: Dice) -> Result:
    target = calculate(match[1]) if match[1] else None
    command = "(2DR)" if target is None else f"(2DR<={target})"
    if target is not None and not can_roll(target):
        return Result(steps(command, "判定不可", VERDICTS["failure"]), failure=True)
    faces = dice.roll(2)
    outcome = judge(faces, 10 if target is None else target)
    parts = [command, f"{reading(faces)}[{listed(faces)}]"]
    if target is not None or outcome == "fumble":
        parts.append(VERDICTS[outcome])
    if 6 in faces:
        parts.append(f"EP+{faces.count(6)}")
    return Result(
        steps(*parts),
        success=target is not None and outcome == "success",
        failure=outcome != "success",
        fumble=outcome == "fumble",
    )


def _fumble(match: re.Match[str], dice: Dice) -> Result:
    table, (face,) = TABLES[match[0]], dice.roll(1)
    return Result(steps(f"{table.name.ja}({face})", table.row(face).text.ja))


DICE_SYSTEM: Final = DiceSystem(
    id="2dr",
    name="2DR BASIC",
    sort_key="つうていいああるへえしつく",
    commands=(
        ChatCommand(
            usage="2DR<=t",
            about=_("A check: two dice whose 6s count as 0 and earn EP. The target is optional."),
            examples=("2DR<=7", "2DR<=5-2", "2DR"),
            pattern=rf"2DR(?:<=({ARITHMETIC}))?",
            roll=_check,
        ),
        ChatCommand(
            usage="FT, HFT, DFT",
            about=_("The general, hit and dodge fumble tables."),
            examples=tuple(TABLES),
            pattern="[HD]?FT",
            roll=_fumble,
        ),
    ),
)
