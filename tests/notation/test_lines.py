"""What surrounds a command, the limits, and a system's own commands."""

import re

import pytest

import rokumen
from rokumen import DiceError, notation
from rokumen.kernel.dice import DiceNeeded, GivenDice, SeededDice
from rokumen.notation import ARITHMETIC, DICE_BOT, ChatCommand, DiceSystem, Result


def test_full_width_rolls_and_the_comment_stays_as_typed():
    result = rokumen.roll("３ｄ６＋２＞＝１０　跳躍！ＧＯ", dice=[1, 2, 6])
    assert result.text == "(3D6+2>=10) ＞ 9[1,2,6]+2 ＞ 11 ＞ 成功"
    assert result.comment == "跳躍！ＧＯ"


def test_an_ime_minus_a_byte_order_mark_and_a_line_end_change_nothing():
    assert rokumen.roll("\ufeff１ｄ６ー１≧２\r\n", dice=[3]) == rokumen.roll("1D6-1>=2", dice=[3])


@pytest.mark.parametrize("line", ["3D6 >= 11", "3D6　＞＝１１", "3D6 + 2 >= 11", "x1 3D6 <=9"])
def test_a_target_after_a_space_is_a_comment_and_is_pointed_out(line):
    result = rokumen.roll(line, dice=[6, 6, 6])
    assert result.text.endswith("(3D6) ＞ 18[6,6,6] ＞ 18")
    assert result.stray_target


@pytest.mark.parametrize("comment", ["4回目の挑戦", "<攻撃>", "=w=", "-> 2番", "HP>=3なら"])
def test_other_comments_are_only_comments(comment):
    result = rokumen.roll(f"3D6+1 {comment}", dice=[1, 1, 1])
    assert result.text.endswith("＞ 4")
    assert (result.comment, result.stray_target) == (comment, False)


def test_chat_that_begins_with_a_number_is_chat():
    assert rokumen.roll("300 ゴールド払います") is None


@pytest.mark.parametrize("line", ["S4+3D6", "ｓ2d6", "Schoice a b", "sx2 1D6", "x2 S1D6", "S2TY21"])
def test_secret(line):
    assert rokumen.roll(line).secret


@pytest.mark.parametrize(
    ("within", "past", "code", "limit"),
    [
        ("200D6", "201D6", "too_many_dice", "200"),
        ("200D66", "201D66", "too_many_dice", "200"),
        ("200U6[7]", "201U6[7]", "too_many_dice", "200"),
        ("200TY6", "201TY6", "too_many_dice", "200"),
        ("1B10000", "1B10001", "too_many_sides", "10,000"),
        ("x50 200D6", "x51 200D6", "too_many_dice", "10,000"),
        ("x50 200D0", "x51 200D0", "too_many_dice", "10,000"),
        ("1U6[6]", "200U10000[2]", "too_many_dice", "10,000"),
        ("x100 C1" + "+1" * 499, "x100 C1" + "+1" * 500, "line_too_long", "100,000"),
        ("x10 X10 C1", "x10 X11 C1", "too_many_repeats", "100"),
        ("X1 " * 50 + "C1", "X1 " * 200 + "C1", "too_many_repeats", "100"),
        ("(" * 50 + "1D6" + ")" * 50, "(" * 51 + "1D6" + ")" * 51, "nested_too_deep", "50"),
        ("1D6" + "+1" * 4998, "1D6" + "+1" * 4999, "line_too_long", "10,000"),
        ("1D6+" + "9" * 100, "1D6+" + "9" * 5000, "number_too_large", "100"),
        ("C" + "-" * 9000 + "1", "C9" + "*9" * 4900, "number_too_large", "100"),
    ],
    ids=lambda value: value[:16],
)
def test_limits(within, past, code, limit):
    assert rokumen.roll(within)
    with pytest.raises(DiceError, match=limit) as refused:
        rokumen.roll(past)
    assert refused.value.code == code


@pytest.mark.parametrize("line", ["1D6/0", "1D6/(1D1-1)", "(1/0)D6", "2B6>=1/0R"])
def test_a_roll_divided_by_zero_is_refused(line):
    with pytest.raises(DiceError, match="zero"):
        rokumen.roll(line)


@pytest.mark.parametrize(
    ("faces", "code"),
    [([3], "dice_needed"), ([3, 7], "bad_face"), ([3, 4, 5], "unused_faces"), ([], "dice_needed")],
)
def test_given_faces_must_fit(faces, code):
    with pytest.raises(DiceError) as refused:
        rokumen.roll("2D6", dice=faces)
    assert refused.value.code == code


def test_the_table_learns_which_real_dice_to_ask_for():
    with pytest.raises(DiceNeeded) as needed:
        notation.roll("1D6+3D10", DICE_BOT, GivenDice([2]))
    assert (needed.value.count, needed.value.sides) == (3, 10)


def test_an_unknown_system_is_named():
    with pytest.raises(DiceError, match=r"Cthulhu.*DiceBot"):
        rokumen.roll("2D6", "Cthulhu")


def test_evaluating_a_change():
    assert notation.evaluate("-(5-2)", GivenDice([])) == (-3, "-(5-2)")
    assert notation.evaluate("１ｄ６＋１", GivenDice([4])) == (5, "4[4]+1")
    for text in ("", "5-", "2D6>=7", "{防御}"):
        with pytest.raises(DiceError, match="not a sum"):
            notation.evaluate(text, SeededDice(0))


def save(match, dice):
    faces = dice.roll(notation.calculate(match[1]))
    return Result(notation.steps(f"({match[0]})", notation.listed(faces)), critical=6 in faces)


SAVE = ChatCommand(usage="SVn", about="", examples=(), pattern=f"SV({ARITHMETIC})", roll=save)
OURS = DiceSystem(id="ours", name="自作", sort_key="しさく", commands=(SAVE,))


@pytest.mark.parametrize(
    ("line", "text", "secret"),
    [
        ("SV1+1", "(SV1+1) ＞ 6,2", False),
        ("ｓｓｖ２　回避", "(SV2) ＞ 6,2", True),
        ("x2 ssv1", "#1\n(SV1) ＞ 6\n\n#2\n(SV1) ＞ 2", True),
        ("2D6", "(2D6) ＞ 8[6,2] ＞ 8", False),
    ],
)
def test_a_system_command_gets_the_trimmings_for_nothing(line, text, secret):
    result = notation.roll(line, OURS, GivenDice([6, 2]))
    assert (result.text, result.secret, result.dice) == (text, secret, ((6, 6), (6, 2)))
    assert re.match(OURS.command_pattern, notation.half_width(line), re.IGNORECASE)


@pytest.mark.parametrize("line", ["SV201", "SV" + "9" * 5000], ids=["dice", "digits"])
def test_a_system_command_keeps_to_the_limits(line):
    with pytest.raises(DiceError, match="at most"):
        notation.roll(line, OURS, SeededDice(0))
