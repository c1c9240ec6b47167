"""The lines that tell a player what became of an imported character."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from rokumen.kernel.roster import Kind, Number
from rokumen.kernel.text import Words, phrasebook
from rokumen.packs.mistakes import brief

_ = phrasebook(__name__)

MAX_LISTED: Final = 20


def shown(number: Number) -> Words:
    amount = f"{number.value}/{number.high}" if number.capped else number.value
    return _("{a} {b}", a=number.label, b=amount)


def carried(given: Mapping[str, int], numbers: Mapping[str, Number]) -> Iterator[Words]:
    """How the numbers in a file, and their maxima under "max_KEY", came out in the game."""
    same, changed = [], []
    for key, number in numbers.items():
        most = given.get(f"max_{key}", number.high) if number.capped else number.high
        if key not in given:
            continue
        if (given[key], most) != (number.value, number.high):
            was = f"{given[key]}/{most}" if number.capped else given[key]
            changed.append(_("{now} (the file has {was})", now=shown(number), was=was))
        elif number.kind is Kind.RESOURCE and number.value != number.high * number.capped:
            same.append(shown(number))
    yield from listed(_("Carried over"), same)
    yield from listed(_("Different by the rules here"), changed)


def listed(title: Words, things: Sequence[object]) -> Iterator[Words]:
    first = [brief(thing) if isinstance(thing, str) else thing for thing in things[:MAX_LISTED]]
    if first:
        yield _("{title}: {things}", title=title, things=first + ["…"] * (len(things) > MAX_LISTED))
