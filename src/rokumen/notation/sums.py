"""Arithmetic over numbers and dice: the tree that both rolling and odds walk."""

from __future__ import annotations

import operator
from collections.abc import Callable
from itertools import product
from typing import Final, TypeAlias

from msgspec import Struct

from rokumen.kernel.dice import Dice, GivenDice
from rokumen.kernel.text import phrasebook
from rokumen.notation.limits import TOO_LARGE, check_term, too_large
from rokumen.notation.result import DiceError, Result, listed

_ = phrasebook(__name__)

D66: Final = 66
"""As a number of sides, this means two d6 read as tens and units."""

Rolled: TypeAlias = tuple[int, str, str]
"""A value, the expression as it is echoed, and the expression with its faces filled in."""


def _multiply(left: int, right: int) -> int:
    if abs(result := left * right) >= TOO_LARGE:
        raise too_large()
    return result


def _divide(left: int, right: int) -> int:
    if not right:
        raise DiceError("division_by_zero", _("This would divide by zero."))
    return left // right


def _divide_up(left: int, right: int) -> int:
    return -_divide(-left, right)


def _divide_to_nearest(left: int, right: int) -> int:
    """Halves go away from zero."""
    size = _divide(2 * abs(left) + abs(right), 2 * abs(right))
    return size if (left < 0) == (right < 0) else -size


OPERATIONS: Final[dict[str, Callable[[int, int], int]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "/F": _divide,
    "/U": _divide_up,
    "/R": _divide_to_nearest,
}
COMPARISONS: Final[dict[str, Callable[[int, int], bool]]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    "<>": operator.ne,
}


def roll_d66(dice: Dice, order: str = "") -> int:
    """Two d6 as tens and units: as rolled, ascending (``A`` or ``S``) or descending (``D``)."""
    faces = dice.roll(2, 6)
    tens, units = sorted(faces, reverse=order == "D") if order in ("A", "S", "D") else faces
    return 10 * tens + units


def d66_values(order: str = "") -> list[int]:
    """What each of the 36 rolls comes to."""
    return [roll_d66(GivenDice(pair), order) for pair in product(range(1, 7), repeat=2)]


class Number(Struct, frozen=True):
    value: int

    def roll(self, dice: Dice) -> Rolled:
        text = f"{self.value}"
        return self.value, text, text


class DiceTerm(Struct, frozen=True):
    """``3D6``."""

    count: int
    sides: int

    def faces(self, dice: Dice) -> list[int]:
        if self.sides != D66:
            return dice.roll(self.count, self.sides)
        check_term(self.count, self.sides)
        return [roll_d66(dice) for _die in range(self.count)]

    def roll(self, dice: Dice) -> Rolled:
        count, sides = self.count, self.sides
        faces = self.faces(dice) if sides == D66 else dice.roll(count, sides)
        total = sum(faces)
        return total, f"{count}D{sides}", f"{total}[{listed(faces)}]"


class Keep(Struct, frozen=True):
    """``4D6KH3``: keep or drop the highest or lowest few."""

    term: DiceTerm
    rule: str
    few: int

    @property
    def kept(self) -> int:
        return len(range(self.term.count)[self.counted()])

    def counted(self) -> slice:
        """The dice that count, when all are in ascending order."""
        few, rule = self.few, self.rule
        if rule[1] == "H":
            cut = self.term.count - few if few < self.term.count else 0
            return slice(cut, None) if rule == "KH" else slice(cut)
        return slice(few) if rule == "KL" else slice(few, None)

    def roll(self, dice: Dice) -> Rolled:
        term = self.term
        faces = sorted(term.faces(dice))
        total = sum(faces[self.counted()])
        return total, f"{term.count}D{term.sides}{self.rule}{self.few}", f"{total}[{listed(faces)}]"


class Negated(Struct, frozen=True):
    inner: Node

    def roll(self, dice: Dice) -> Rolled:
        value, echo, shown = self.inner.roll(dice)
        return -value, f"-{echo}", f"-{shown}"


class Parenthesised(Struct, frozen=True):
    inner: Node

    def roll(self, dice: Dice) -> Rolled:
        value, echo, shown = self.inner.roll(dice)
        return value, f"({echo})", f"({shown})"


class Chain(Struct, frozen=True):
    """Operations applied from left to right. A list, so that a long sum is not a deep tree."""

    first: Node
    rest: list[tuple[str, Node, str]]
    """Each a sign, an operand and, for a division, perhaps a letter for the rounding."""

    def roll(self, dice: Dice) -> Rolled:
        total, echoes, showing = self.first.roll(dice)
        for sign, node, rounding in self.rest:
            value, echo, shown = node.roll(dice)
            total = OPERATIONS[sign + rounding](total, value)
            echoes += f"{sign}{echo}{rounding}"
            showing += f"{sign}{shown}{rounding}"
        return total, echoes, showing


Node: TypeAlias = Number | DiceTerm | Keep | Negated | Parenthesised | Chain


def value_of(node: Node) -> int:
    """The value of an expression without dice."""
    return node.value if type(node) is Number else node.roll(GivenDice(()))[0]


class Target(Struct, frozen=True):
    """``>=7``."""

    comparison: str
    number: int

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"

    def met_by(self, value: int) -> bool:
        return COMPARISONS[self.comparison](value, self.number)


class Sum(Struct, frozen=True):
    """``3D6+2>=12``."""

    expression: Node
    target: Target | None = None
    unknown_target: str = ""
    """Such as ``>=?``, which is echoed and gives no verdict."""

    def roll(self, dice: Dice) -> Result:
        node, target = self.expression, self.target
        total, echo, shown = node.roll(dice)
        lone_die = type(node) is DiceTerm and node.count <= 1
        working = total if lone_die else f"{shown} ＞ {total}"
        if target is None:
            return Result(f"({echo}{self.unknown_target}) ＞ {working}")
        comparison, number = target.comparison, target.number
        met = COMPARISONS[comparison](total, number)
        verdict = "成功" if met else "失敗"
        return Result(f"({echo}{comparison}{number}) ＞ {working} ＞ {verdict}", met, not met)


class Calculation(Struct, frozen=True):
    """``C(9-2*3)``."""

    expression: Node
    echo: str

    def roll(self, dice: Dice) -> Result:
        try:
            return Result(f"c{self.echo} ＞ {value_of(self.expression)}")
        except DiceError as error:
            if error.code != "division_by_zero":
                raise
            return Result(f"c{self.echo} ＞ ゼロ除算が発生したため計算できませんでした")


class TensAndUnits(Struct, frozen=True):
    """``D66``, perhaps with a letter for the order."""

    order: str

    def roll(self, dice: Dice) -> Result:
        return Result(f"(D66{self.order}) ＞ {roll_d66(dice, self.order)}")
