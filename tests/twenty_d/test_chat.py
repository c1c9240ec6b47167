import re
import subprocess
import sys

import pytest

from rokumen.i18n import say
from rokumen.kernel.dice import GivenDice, SeededDice
from rokumen.notation import DICE_BOT, DiceError, roll
from rokumen.systems.twenty_d.chat import DICE_SYSTEM
from rokumen.systems.twenty_d.terms import NUMBERED


def typed(text, faces=""):
    dice = GivenDice(map(int, faces))
    result = roll(text, DICE_SYSTEM, dice)
    assert not dice.unused
    return result


@pytest.mark.parametrize(
    ("text", "faces", "ending", "flags"),
    [
        ("3CH", "623", "サクセス1 ファール0 ＞ 達成度1 疲労0", set()),
        ("6CH+1R1>=2", "623451", "達成度2 疲労0 ＞ 成功", {"success"}),
        ("6CH+1R1>=3", "611123", "達成度2 疲労2 ＞ 失敗", {"failure"}),
        ("2CH+2>=2", "23", "達成度2 疲労0 ＞ 成功", {"success"}),
        ("2CH-1", "23", "達成度0 疲労0", set()),
        ("2CH+3R2>=1", "11", "達成度0 疲労2 ＞ ファンブル", {"failure", "fumble"}),
        ("5CHR1F2", "64221", "ファール3 ＞ 達成度1 疲労2", set()),
        ("3CHF32", "123", "疲労3 ＞ ファンブル", {"failure", "fumble"}),
        ("S1CH>=1", "6", "成功", {"success", "secret"}),
    ],
)
def test_a_challenge(text, faces, ending, flags):
    result = typed(text, faces)
    assert result.text.endswith(ending)
    assert {name for name, value in result.summary().items() if value is True} == flags


def test_sums_and_full_width_are_read_and_echoed_plainly():
    result = typed("（５－２）ｃｈ＋１＋（１）ｒ１＞＝１＋２　探索", "611")
    assert result.text == "(3CH+2R1>=3) ＞ [6,1,1] ＞ サクセス1 ファール2 ＞ 達成度3 疲労1 ＞ 成功"
    assert result.comment == "探索"


@pytest.mark.parametrize("count", [1, 9, 10, 20])
def test_any_number_of_dice_up_to_twenty(count):
    assert f"達成度{count} " in typed(f"{count}CH", "6" * count).text
    assert re.match(DICE_SYSTEM.command_pattern, f"{count}CH")


@pytest.mark.parametrize("text", ["20D6", "9D", "10D", "20D", "20B6>=6", "3R6>=5", "choice[a,b]"])
def test_common_commands_keep_their_meaning(text):
    assert roll(text, DICE_SYSTEM, SeededDice(1)) == roll(text, DICE_BOT, SeededDice(1))


@pytest.mark.parametrize("text", ["CH", "2chan", "(CH", "3CH+*", "3CH>=", "ABTEST"])
def test_lookalikes_are_chat(text):
    assert typed(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0CH", "1 to 20"), ("21CH", "not 21"), ("3CHR-1", "negative"), ("3CHF6", "2 to 5")],
)
def test_impossible_numbers_are_refused(text, cause):
    with pytest.raises(DiceError, match=cause):
        typed(text)


@pytest.mark.parametrize("number", NUMBERED)
def test_the_ability_table_names_the_sheets_abilities(number):
    result = typed("ABT", f"{number // 2}{number - number // 2}")
    assert result.text == f"能力表({number}) ＞ {say(NUMBERED[number].label, 'ja')}"


@pytest.mark.parametrize("text", [e for command in DICE_SYSTEM.commands for e in command.examples])
def test_the_help_is_true(text):
    assert roll(text, DICE_SYSTEM, SeededDice(0)).dice
    assert re.match(DICE_SYSTEM.command_pattern, text, re.IGNORECASE)


def test_chat_does_not_load_the_game():
    code = (
        "import sys, rokumen.systems.twenty_d.chat; sys.exit('rokumen.kernel.game' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
