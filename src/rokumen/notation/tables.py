"""Original tables: a name, the dice, and a row for every result."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Final, Self, TypeVar

from msgspec import Struct

from rokumen.kernel.dice import Dice
from rokumen.kernel.text import Text, phrasebook, worded
from rokumen.notation.limits import Cup, check_term
from rokumen.notation.result import DiceError, Result
from rokumen.notation.sums import d66_values, roll_d66
from rokumen.notation.width import half_width

_ = phrasebook(__name__)

Row = TypeVar("Row")

_DICE: Final = re.compile("([1-9][0-9]{0,8})D([1-9][0-9]{0,8})|D66([ANSD]?)")
_ROW: Final = re.compile(r"([0-9]{1,9})\s*:")


def _read_dice(notation: str) -> re.Match[str]:
    if not (match := _DICE.fullmatch(half_width(notation).strip().upper())):
        reason = _("A table's dice must be like 2D6, D66 or D66A, not “{text}”.", text=notation)
        raise DiceError("bad_table", reason)
    return match


def table_numbers(notation: str) -> Sequence[int]:
    """Every result of a table's dice, in order. Raises ``DiceError`` for other notation."""
    count, sides, order = _read_dice(notation).groups()
    if order is None:
        check_term(int(count), int(sides))
        return range(int(count), int(count) * int(sides) + 1)
    return sorted(set(d66_values(order)))


def check_table(notation: str, numbers: Collection[int]) -> None:
    """Raise ``DiceError`` unless there is a row for every result of the dice, and no other."""
    possible = table_numbers(notation)
    if surplus := [number for number in numbers if number not in possible]:
        reason = _("{dice} cannot give {numbers}.", dice=notation, numbers=_some(iter(surplus)))
        raise DiceError("bad_table", reason)
    if len(numbers) < len(possible):
        missing = _some(number for number in possible if number not in numbers)
        raise DiceError("bad_table", _("The table has no row for {numbers}.", numbers=missing))


def _some(numbers: Iterator[int]) -> list[int | str]:
    first: list[int | str] = [*islice(numbers, 10)]
    return first if next(numbers, None) is None else [*first, "…"]


def draw_row(notation: str, rows: Mapping[int, Row], dice: Dice) -> tuple[int, Row]:
    """Roll on a table, giving the number and its row, which may be in both languages."""
    check_table(notation, rows)
    count, sides, order = _read_dice(notation).groups()
    number = sum(dice.roll(int(count), int(sides))) if order is None else roll_d66(dice, order)
    return number, rows[number]


def roll_table(name: Text, notation: str, rows: Mapping[int, Text], dice: Dice) -> Result:
    """Roll on a table and word it as BCDice does, in Japanese where the table has both.

    >>> from rokumen.kernel.dice import GivenDice
    >>> roll_table("天気表", "1D2", {1: "晴れ", 2: "曇り"}, GivenDice([2])).text
    '天気表(2) ＞ 曇り'
    """
    cup = Cup(dice)
    number, row = draw_row(notation, rows, cup)
    name, row = (worded(words, "ja", str) for words in (name, row))
    return Result(f"{name}({number}) ＞ {row}", throws=cup.throws)


class Table(Struct, frozen=True):
    """A table in BCDice's text form."""

    name: str
    dice: str
    rows: dict[int, str]

    @classmethod
    def parse(cls, text: str) -> Self:
        r"""Read a name, the dice, and then ``number:text`` rows. Raises ``DiceError``.

        >>> Table.parse("天気表\n1D2\n1:晴れ\n2:曇り")
        Table(name='天気表', dice='1D2', rows={1: '晴れ', 2: '曇り'})
        """
        lines = [line.strip() for line in text.removeprefix("\ufeff").splitlines() if line.strip()]
        if len(lines) < 2:
            reason = _("A table needs its name on the first line and its dice on the second.")
            raise DiceError("bad_table", reason)
        notation, rows = _read_dice(lines[1])[0], {}
        for line in lines[2:]:
            if not (match := _ROW.match(half_width(line))):
                reason = _("“{line}” is not a row such as “3:Rain”.", line=line)
                raise DiceError("bad_table", reason)
            if (number := int(match[1])) in rows:
                raise DiceError("bad_table", _("The table has two rows for {n}.", n=number))
            rows[number] = line[match.end() :].replace("\\n", "\n").strip()
        check_table(notation, rows)
        return cls(lines[0], notation, rows)

    def roll(self, dice: Dice) -> Result:
        return roll_table(self.name, self.dice, self.rows, dice)
