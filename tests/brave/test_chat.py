import pytest

import rokumen
from rokumen.systems.brave.chat import DICE_SYSTEM


@pytest.mark.parametrize(
    ("line", "dice", "text", "success"),
    [
        ("BC+2>=9", [3, 4], "(BC+2>=9) ＞ 2D[3,4]+2 ＞ 達成値9 ＞ 成功", True),
        ("ｂｃｂ＋１＞＝１２", [2, 3, 5], "(BCB+1>=12) ＞ 3D[2,3,5]+1 ＞ 達成値11 ＞ 失敗", False),
        ("BCM+4", [6, 3], "(BCM+4) ＞ 2D[6→1,3]+4 ＞ 達成値8", False),
        ("LOSSH", [5], "(LOSSH) ＞ 1D[5]÷2 ＞ 3点減少", False),
        ("LOSSHF", [5], "(LOSSHF) ＞ 1D[5]÷2 ＞ 2点減少", False),
        ("LOSS2", [6, 6], "(LOSS2) ＞ 2D[6,6] ＞ 12点減少", False),
        ("REST1M", [6, 2], "(REST1M) ＞ 1D[6→1] 1D[2] ＞ 体力+1 気力+2", False),
        ("REST2", [3, 4, 6, 5], "(REST2) ＞ 2D[3,4] 2D[6,5] ＞ 体力+7 気力+11 ブレイブ回復", False),
    ],
)
def test_commands(line, dice, text, success):
    result = rokumen.roll(line, system="brave", dice=dice)
    assert (result.text, result.success) == (text, success)


@pytest.mark.parametrize("line", [line for c in DICE_SYSTEM.commands for line in c.examples])
def test_every_example_in_the_help_rolls(line):
    assert rokumen.roll(line, system="brave").text.startswith(f"({line})")


@pytest.mark.parametrize("line", ["rest", "BCDice", "BC+", "loss of words"])
def test_talk_is_not_a_command(line):
    assert rokumen.roll(line, system="brave") is None


@pytest.mark.parametrize("line", ["REST0", "REST11"])
def test_an_impossible_rest_is_refused(line):
    with pytest.raises(rokumen.DiceError, match="1 to 10 recovery units"):
        rokumen.roll(line, system="brave")
