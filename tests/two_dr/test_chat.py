import pytest

from rokumen.rolling import roll
from tests.two_dr.party import ready_party


@pytest.mark.parametrize(
    ("line", "dice", "text", "verdicts"),
    [
        ("2DR<=7", [3, 4], "(2DR<=7) ＞ 7[3,4] ＞ 成功", {"success"}),
        ("２ｄｒ＜＝７－３ 跳ぶ", [6, 5], "(2DR<=4) ＞ 5[6,5] ＞ 失敗 ＞ EP+1", {"failure"}),
        ("2DR<=12", [6, 6], "(2DR<=12) ＞ 0[6,6] ＞ ファンブル ＞ EP+2", {"failure", "fumble"}),
        ("2DR<=3-3", [], "(2DR<=0) ＞ 判定不可 ＞ 失敗", {"failure"}),
        ("S2DR", [5, 5], "(2DR) ＞ 10[5,5]", {"secret"}),
        ("FT", [4], "一般ファンブル表(4) ＞ 体を痛めた。HP−5。", set()),
        ("hft", [2], "命中ファンブル表(2) ＞ 武器をその場に落とす。", set()),
        ("DFT", [6], "回避ファンブル表(6) ＞ 最悪の一撃を受けて即死する。", set()),
    ],
)
def test_commands(line, dice, text, verdicts):
    summary = roll(line, "2dr", dice).summary()
    assert summary.pop("text") == text
    assert {name for name, said in summary.items() if said} == verdicts


def test_the_palette_rolls_in_any_dice_bot():
    line = str(ready_party().palette("garo")[0]).replace("{STR}", "7")
    assert roll(line, dice=[4, 5]).success
    assert roll(line, dice=[5, 5]).failure
