"""``choice[a,b]``, ``choice(a,b)`` and ``choice a b``."""

import re
from typing import Final

from msgspec import Struct

from rokumen.kernel.dice import Dice
from rokumen.notation.result import Result, steps
from rokumen.notation.width import half_width

MOST_ITEMS: Final = 100

_OPENING: Final = re.compile(r"S?CHOICE([0-9]{0,100})([\[(]|\s+)", re.IGNORECASE)
_CLOSERS: Final = {"[": "]", "(": ")"}


class Choice(Struct, frozen=True):
    takes: int
    opener: str
    """Empty in the form with spaces."""
    items: list[str]
    comment: str

    def roll(self, dice: Dice) -> Result:
        if len(self.items) > MOST_ITEMS:
            return Result(f"項目数は{MOST_ITEMS}以下としてください")
        left = list(self.items)
        chosen = [left.pop(dice.roll(1, len(left))[0] - 1) for _draw in range(self.takes)]
        name = "choice" if self.takes == 1 else f"choice{self.takes}"
        if not self.opener:
            return Result(steps(f"({name} {' '.join(self.items)})", " ".join(chosen)))
        echo = f"({name}{self.opener}{','.join(self.items)}{_CLOSERS[self.opener]})"
        return Result(steps(echo, ", ".join(chosen)))


def parse_choice(line: str) -> Choice | None:
    """Items stay as typed, unless the command itself can only be read in half width."""
    return _parse(line, line) or _parse(half_width(line), line)


def _parse(line: str, typed: str) -> Choice | None:
    opening = _OPENING.match(line)
    if not opening:
        return None
    opener, body, comment = opening[2].strip(), line[opening.end() :], ""
    if opener:
        # The list ends at the first closer after the last comma, so items may hold brackets.
        end = body.find(_CLOSERS[opener], body.rfind(",") + 1)
        if end < 0:
            return None
        body, comment = body[:end], typed[opening.end() + end + 1 :].strip()
    items = [item.strip() for item in body.split("," if opener else None) if item.strip()]
    takes = int(opening[1] or 1)
    span = _span(items[0]) if len(items) == 1 else None
    if not 1 <= takes <= (len(items) if span is None else span[0]):
        return None
    return Choice(takes, opener, span[1] if span else items, comment)


def _span(item: str) -> tuple[int, list[str]]:
    """The size of a range such as ``A-E`` or ``2-9``, and enough of its items to judge it by."""
    if re.fullmatch("[a-z]-[a-z]|[A-Z]-[A-Z]", item):
        letters = [chr(code) for code in range(ord(item[0]), ord(item[2]) + 1)]
        return len(letters), letters
    if numbers := re.fullmatch("([0-9]{1,100})-([0-9]{1,100})", item):
        low, high = int(numbers[1]), int(numbers[2])
        return high - low + 1, [str(n) for n in range(low, high + 1)[: MOST_ITEMS + 1]]
    return 0, []
