import pytest

from rokumen import DiceError
from rokumen.kernel.dice import GivenDice
from rokumen.kernel.text import Bilingual
from rokumen.notation import Table, draw_row, roll_table, table_numbers

WEATHER = "天気表\n1D3\n1:晴れ\n2:曇り\n3:雨\\n足元が悪い: 注意！"


def test_a_row_may_hold_line_breaks_and_colons():
    result = Table.parse(WEATHER).roll(GivenDice([3]))
    assert result.text == "天気表(3) ＞ 雨\n足元が悪い: 注意！"
    assert result.dice == ((3, 3),)


def test_a_table_as_people_save_it():
    saved = (
        "\ufeff天気表\r\n\r\n１ｄ３\r\n１：晴れ\r\n　2: 曇り\r\n\r\n３：雨\\n足元が悪い: 注意！\r\n"
    )
    assert Table.parse(saved) == Table.parse(WEATHER)


@pytest.mark.parametrize(
    ("dice", "rows", "number"),
    [
        ("D66", 36, 52),
        ("D66N", 36, 52),
        ("D66A", 21, 25),
        ("d66s", 21, 25),
        ("D66D", 21, 52),
        ("2D6", 11, 7),
    ],
)
def test_kinds_of_dice(dice, rows, number):
    table = {n: f"row {n}" for n in table_numbers(dice)}
    assert len(table) == rows
    assert draw_row(dice, table, GivenDice([5, 2])) == (number, f"row {number}")


def test_a_pack_table_reads_in_japanese():
    rows = {1: Bilingual("晴れ", "Sun")}
    assert (
        roll_table(Bilingual("天気", "Sky"), "1D1", rows, GivenDice([1])).text == "天気(1) ＞ 晴れ"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "name on the first line"),
        ("表\n2D6+1\n3:a", "not “2D6\\+1”"),
        ("表\n1D3\n1:a\n3:c", "no row for 2"),
        ("表\n1D1\n1:a\n4:d", "cannot give 4"),
        ("表\n1D2\n1:a\n1:b\n2:c", "two rows for 1"),
        ("表\n1D2\n1-2:a", "“1-2:a” is not a row"),
        ("表\n200D10000\n200:a", "no row for 201, .*, …"),
        ("表\n201D6\n201:a", "at most 200"),
    ],
)
def test_a_broken_table_names_the_cause(text, cause):
    with pytest.raises(DiceError, match=cause):
        Table.parse(text)
