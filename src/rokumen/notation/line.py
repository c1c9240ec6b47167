"""A line of chat: the secret ``S``, the repeat and the comment around a command."""

import re
from typing import Final

from msgspec.structs import replace

from rokumen.kernel.dice import Dice, GivenDice
from rokumen.kernel.text import phrasebook
from rokumen.notation.choice import parse_choice
from rokumen.notation.limits import (
    MOST_CHARACTERS,
    MOST_DIGITS,
    MOST_REPEATED_CHARACTERS,
    MOST_REPEATS,
    Cup,
    check_digits,
    too_long,
)
from rokumen.notation.parser import parse, parse_expression
from rokumen.notation.result import DiceError, Result
from rokumen.notation.sums import Node
from rokumen.notation.system import DiceSystem
from rokumen.notation.width import as_command

_ = phrasebook(__name__)

_REPEAT: Final = re.compile("(?:REPEAT|REP|X)([0-9]+)")
_NESTED_REPEAT: Final = re.compile("(?:repeat|rep|x)[0-9]")
_STRAY_TARGET: Final = re.compile(
    r"(?:[-+*/]\s*[(0-9D][-+*/()0-9D\s]*)?[<>=!]*[<>=]\s*[-+(]*[0-9?]", re.I
)


def roll(text: str, system: DiceSystem, dice: Dice) -> Result | None:
    """Roll a line of chat, or return ``None`` if it is not a command.

    >>> from rokumen.notation import DICE_BOT
    >>> result = roll("２ｄ６＞＝７　回避", DICE_BOT, GivenDice([6, 3]))
    >>> result.text, result.success, result.comment
    ('(2D6>=7) ＞ 9[6,3] ＞ 9 ＞ 成功', True, '回避')

    Raises ``DiceError`` past a limit. Whatever ``dice`` raises, such as ``DiceNeeded``, passes
    through.
    """
    if len(text) > MOST_CHARACTERS:
        raise too_long()
    return _roll(text.removeprefix("\ufeff"), system, Cup(dice), 1)


def _roll(line: str, system: DiceSystem, cup: Cup, repeats: int) -> Result | None:
    words = line.split(None, 1)
    if not words:
        return None
    typed = words[0] if line.isascii() else as_command(words[0])
    word = typed.upper()
    comment = words[1].rstrip() if len(words) > 1 else ""
    secret = word[0] == "S"
    bare = word[1:] if secret else word
    if system.commands and (result := _own(word, system, cup)):
        secret = False  # Any S belongs to the command's own name.
    elif secret and (result := _own(bare, system, cup)):
        pass
    elif typed.isascii() and (command := parse(bare, typed)):
        result = command.roll(cup)
    elif choice := parse_choice(line.strip()):
        result, comment = choice.roll(cup), choice.comment
    elif comment and (repeat := _REPEAT.fullmatch(bare)):
        result = _repeat(repeat[1], comment, system, cup, repeats)
        secret, comment = secret or result.secret, result.comment
    else:
        return None
    result.secret, result.throws = secret, cup.throws
    if comment:
        result.comment = comment
        result.stray_target = bool(_STRAY_TARGET.match(as_command(comment)))
    return result


def _own(word: str, system: DiceSystem, cup: Cup) -> Result | None:
    for pattern, command in system.matchers:
        if match := pattern.fullmatch(word):
            check_digits(word)
            if result := command.roll(match, cup):
                return replace(result)  # A copy to fill in, in case the command keeps its own.
    return None


def _repeat(digits: str, line: str, system: DiceSystem, cup: Cup, outer: int) -> Result:
    if _NESTED_REPEAT.match(as_command(line)):
        return Result("Repeatコマンドの重複はできません")
    if len(digits) > MOST_DIGITS or not 1 <= (times := int(digits)) <= MOST_REPEATS:
        return Result(f"繰り返し回数は1以上、{MOST_REPEATS}以下としてください")
    # BCDice lets "x2 X2" nest. So do we, within the limit, and counting even "X1" against it.
    repeats = max(outer * times, outer + 1)
    if repeats > MOST_REPEATS:
        reason = _("A command can be repeated at most {n} times in all.", n=MOST_REPEATS)
        raise DiceError("too_many_repeats", reason)
    if repeats * len(line) > MOST_REPEATED_CHARACTERS:
        reason = _(
            "With its repeats, a line can have at most {n:,} characters.",
            n=MOST_REPEATED_CHARACTERS,
        )
        raise DiceError("line_too_long", reason)
    results = []
    for _time in range(times):
        if not (result := _roll(line, system, cup, repeats)):
            return Result(f"繰り返し対象のコマンドが実行できませんでした ({line})")
        results.append(result)
    text = "\n\n".join(f"#{n}\n{result.text}" for n, result in enumerate(results, 1))
    return Result(text, secret=results[0].secret, comment=results[0].comment)


def _expression(text: str) -> Node:
    if len(text) > MOST_CHARACTERS:
        raise too_long()
    word = as_command(text).strip().upper()
    if not word.isascii() or not (node := parse_expression(word)):
        reason = _("“{text}” is not a sum such as 3, 2*(4-1) or 1D6+2.", text=text)
        raise DiceError("not_a_sum", reason)
    return node


def evaluate(text: str, dice: Dice) -> tuple[int, str]:
    """The value of a sum, with or without dice, and its working. Raises ``DiceError``.

    >>> evaluate("1D6+(5-2)", GivenDice([4]))
    (7, '4[4]+(5-2)')
    """
    value, _echo, shown = _expression(text).roll(Cup(dice))
    return value, shown


def calculate(text: str) -> int:
    """The value of what ``ARITHMETIC`` matched. Raises ``DiceError``.

    >>> calculate("3+(2*2)")
    7
    """
    return evaluate(text, GivenDice(()))[0]
