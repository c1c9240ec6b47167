"""A character's numbers by name in chat: ``{筋力}`` and ``:HP-3``."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from rokumen.i18n import say
from rokumen.kernel.dice import Dice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Number
from rokumen.kernel.text import LANGUAGES, phrasebook
from rokumen.notation import as_command, evaluate, half_width
from rokumen.notation.limits import Cup
from rokumen.table.log import folded

_ = phrasebook(__name__)

REFERENCE: Final = re.compile("[{｛]([^{}｛｝]{1,60})[}｝]")
_VARIABLE: Final = re.compile(r"^[^\S\n]*[/／]{2}([^=＝\n]+)[=＝](.*)$", re.MULTILINE)
_CHANGE: Final = re.compile(r":([^:+=\n]{1,60}?)([-+=ー−])([-+]?[0-9(dD{]\S*)(?:\s+|$)")
MAX_NESTING: Final = 8


def by_label(numbers: Iterable[Number]) -> dict[str, Number]:
    """Numbers under their keys and their labels in each language, ignoring case and width."""
    return {
        folded(name): number
        for number in reversed(list(numbers))
        for name in (number.key, *(say(number.label, language) for language in LANGUAGES))
    }


def variables(palette: str) -> dict[str, str]:
    """What a palette's ``//name=value`` lines define."""
    return {name: value.strip() for name, value in _VARIABLE.findall(palette)}


def substituted(text: str, values: Mapping[str, str], limit: int) -> str:
    """Fill in each ``{label}`` that is known. Values may refer to others."""
    known = {folded(name): value for name, value in values.items()}

    def filled(match: re.Match[str]) -> str:
        return known.get(folded(match[1]), match[0])

    for _depth in range(MAX_NESTING):
        growth = sum(len(filled(match)) - len(match[0]) for match in REFERENCE.finditer(text))
        if len(text) + growth > limit:
            raise Refusal("too_large", _("That line grows past {n} characters.", n=limit))
        text, before = REFERENCE.sub(filled, text), text
        if text == before:
            break
    return text


def is_change(text: str) -> bool:
    return bool(_CHANGE.match(half_width(text)))


def changes(text: str, numbers: Sequence[Number], dice: Dice) -> tuple[dict[str, int], list[str]]:
    """The new values that a line such as ``:HP-1D6 :MP=3`` asks for, and the dice it rolled."""
    known, text, position = by_label(numbers), half_width(text), 0
    values: dict[str, int] = {}
    rolls, cup = [], Cup(dice)  # One cup, so that the limit on dice holds for the whole line.
    while match := _CHANGE.match(text, position):
        label, sign, amount = match[1], as_command(match[2]), match[3]
        if not (number := known.get(folded(label))):
            labels = [number.label for number in numbers]
            reason = _("There is no “{label}” to change. Try {labels}.", label=label, labels=labels)
            raise Refusal("no_such_number", reason)
        start = "" if sign == "=" else f"{values.get(number.key, number.value)}{sign}"
        value, shown = evaluate(start + amount, cup)
        values[number.key] = max(number.low, min(value, max(number.high, number.value)))
        rolls += [shown] if "d" in amount.lower() else []
        position = match.end()
    return values, rolls
