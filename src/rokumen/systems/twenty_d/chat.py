"""20D's chat commands. BCDice has none for this game, so the spellings are ours.

A check cannot be written ``12D``: to BCDice that is the sum of twelve dice.
"""

import re
from typing import Final

from rokumen.kernel.dice import Dice
from rokumen.kernel.text import Bilingual
from rokumen.notation import (
    ARITHMETIC,
    ChatCommand,
    DiceError,
    DiceSystem,
    Result,
    calculate,
    listed,
    roll_table,
    steps,
)
from rokumen.systems.twenty_d.challenge import POOL, Spec, achievement, resolve, sort_faces

_ABILITIES: Final = "特殊能力 感覚 悪事 運動 近接戦闘 交流 飛び道具 技術／獣使い 頭脳 社会 異能"


def _challenge(match: re.Match[str], dice: Dice) -> Result | None:
    try:
        count, bonus, reduction, target = (
            calculate(text or "0") for text in match.group(1, 2, 3, 5)
        )
    except DiceError as error:
        if error.code == "not_a_sum":
            return None
        raise
    extra = sorted(set(map(int, match[4] or "")))
    _check(count, reduction, extra)
    spec = Spec(bonus=bonus, reduction=reduction, foul_faces=(1, *extra))
    faces = dice.roll(count, matter=(*spec.foul_faces, *spec.success_faces))
    successes, fouls, blanks = sort_faces(spec, faces)
    outcome = resolve(spec, successes, fouls, blanks)
    result = achievement(spec, outcome.successes, fumbled=outcome.fumble)

    command = f"{count}CH"
    command += f"{bonus:+}" if bonus else ""
    command += f"R{reduction}" if reduction else ""
    command += f"F{''.join(map(str, extra))}" if extra else ""
    command += f">={target}" if match[5] else ""
    working = steps(
        f"({command})",
        f"[{listed(faces)}]",
        f"サクセス{successes} ファール{fouls}",
        f"達成度{result} 疲労{outcome.fatigue}",
    )
    if outcome.fumble:
        return Result(steps(working, "ファンブル"), failure=True, fumble=True)
    if not match[5]:
        return Result(working)
    passed = result >= target
    return Result(steps(working, "成功" if passed else "失敗"), success=passed, failure=not passed)


def _check(count: int, reduction: int, extra_fouls: list[int]) -> None:
    if not 1 <= count <= POOL:
        reason = Bilingual(
            f"1回のチャレンジで振れるダイスは1〜{POOL}個です（指定は{count}個）。",
            f"A challenge rolls 1 to {POOL} dice, not {count}.",
        )
    elif reduction < 0:
        reason = Bilingual(
            "疲労軽減は0以上にしてください。", "Fatigue reduction cannot be negative."
        )
    elif not set(extra_fouls) <= {2, 3, 4, 5}:
        reason = Bilingual(
            "ファールに追加できる出目は2〜5です。", "Only faces from 2 to 5 can be added as fouls."
        )
    else:
        return
    raise DiceError("bad_challenge", reason)


def _ability(match: re.Match[str], dice: Dice) -> Result:
    return roll_table("能力表", "2D6", dict(enumerate(_ABILITIES.split(), 2)), dice)


DICE_SYSTEM: Final = DiceSystem(
    id="20d",
    name="20Dシステム",
    sort_key="とうえんていていいしすてむ",
    commands=(
        ChatCommand(
            usage="nCH+bRrFf>=t",
            about=Bilingual(
                "ダイスn個（1〜20）でチャレンジし、達成度と疲労を求めます。"
                "bは達成ボーナス、rは疲労軽減、fは症状でファールになる出目、tは目標値で、"
                "いずれも省略できます。連続チャレンジでは、それまでのサクセスをbに足します。",
                "A challenge with n dice (1 to 20): its achievement and fatigue. The bonus b, "
                "reduction r, faces f that a symptom makes fouls, and target t are all optional. "
                "To go on with a chain, add the successes so far to b.",
            ),
            examples=("20CH", "9CH>=2", "10CH+1R1>=3", "12CH+2R2F23>=4"),
            pattern=(
                rf"({ARITHMETIC})CH([-+]{ARITHMETIC})?(?:R({ARITHMETIC}))?"
                rf"(?:F(\d+))?(?:>=({ARITHMETIC}))?"
            ),
            roll=_challenge,
        ),
        ChatCommand(
            usage="ABT",
            about=Bilingual(
                "能力表。2D6で能力を1つ選びます（フリーのスター、欠点、特技の決定に）。",
                "The ability table: pick one by 2D6, for a free star, a flaw or a specialty.",
            ),
            examples=("ABT", "x5 ABT"),
            pattern="ABT",
            roll=_ability,
        ),
    ),
)
