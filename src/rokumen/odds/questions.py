"""Questions that a system can answer exactly. The command line and the web page are made from them.

A system's ``questions.py`` has ``QUESTIONS``. The first is ``rokumen odds ID``, and one named
``attack`` is ``rokumen odds ID-attack``.
"""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from msgspec import Struct

from rokumen.kernel.fields import Choice, Option, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.notation.width import as_command

_ = phrasebook(__name__)

Answer: TypeAlias = Fraction | int | Mapping[int, Fraction]
"""A chance or an amount, a count, or a chance for each of several values."""


class Parameter(Struct, frozen=True):
    """``name`` is the function's keyword; ``fatigue_price`` is typed ``--fatigue-price``."""

    name: str
    label: Words

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def read(self, text: str) -> Any:
        """The value that half-width text stands for. Raises ``Refusal``."""
        raise NotImplementedError


class Whole(Parameter, frozen=True):
    """A whole number. It is required unless it has a default."""

    low: int
    high: int
    default: int | None = None

    def read(self, text: str) -> int:
        number = int(text) if re.fullmatch("[-+]?[0-9]{1,18}", text) else None
        Range(self.label, self.low, self.high).check(number)
        return number or 0


class Wholes(Parameter, frozen=True):
    """Up to ``most`` whole numbers, typed ``3,4,2``. The function gets a tuple."""

    low: int
    high: int
    most: int
    default: tuple[int, ...] | None = None

    def read(self, text: str) -> tuple[int, ...]:
        items = re.findall(r"[^,、\s]+", text)
        if not 1 <= len(items) <= self.most:
            reason = _("{field}: give 1 to {n} numbers.", field=self.label, n=self.most)
            raise Refusal("bad_value", reason)
        return tuple(map(Whole(self.name, self.label, self.low, self.high).read, items))


class Ratio(Parameter, frozen=True):
    """A ``Fraction``, typed ``1/20`` or ``0.05``."""

    low: int
    high: int
    default: Fraction | None = None

    def read(self, text: str) -> Fraction:
        fraction = r"[-+]?([0-9]{1,18}(/[1-9][0-9]{0,17})?|[0-9]{0,18}\.[0-9]{1,18})"
        if re.fullmatch(fraction, text) and self.low <= Fraction(text) <= self.high:
            return Fraction(text)
        reason = _(
            "{field}: give a fraction such as 1/20, from {a} to {b}.",
            field=self.label,
            a=self.low,
            b=self.high,
        )
        raise Refusal("bad_value", reason)


class Switch(Parameter, frozen=True):
    """A flag, off unless given."""

    default: bool = False

    def read(self, text: str) -> bool:
        return text.lower() not in ("0", "false", "off")


class OneOf(Parameter, frozen=True):
    """One of several options, typed as its value."""

    options: tuple[Option, ...]
    default: str | int | None = None

    def read(self, text: str) -> str | int:
        value = next((o.value for o in self.options if str(o.value) == text), text)
        Choice(self.label, self.options).check(value)
        return value


AnyParameter: TypeAlias = Whole | Wholes | Ratio | Switch | OneOf


def as_typed(value: object) -> str:
    """A parameter's value as someone would type it. A switch that is off is blank."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "" if value is None or value is False else str(value)


class Question(Struct, frozen=True, kw_only=True):
    """Something to ask a system.

    >>> question = Question(
    ...     name="check",
    ...     title="Check",
    ...     parameters=(Whole("target", "Target", 1, 6),),
    ...     example={"target": "5"},
    ...     labels={"success": "Success"},
    ...     answer=lambda target: {"success": Fraction(7 - target, 6)},
    ... )
    >>> question.ask({"target": "５"})
    {'success': Fraction(1, 3)}
    """

    name: str
    title: Words
    about: Words = ""
    parameters: tuple[AnyParameter, ...]
    either: tuple[str, ...] = ()
    """Parameters of which exactly one must be given. The others reach ``answer`` as ``None``."""
    example: Mapping[str, str]
    """Values as typed, for at least the required parameters. The web page opens with these."""
    answer: Callable[..., Mapping[str, Answer]]
    """Takes every parameter as a keyword, within its bounds, and may raise ``Refusal``. Its keys
    are the keys of ``--json``."""
    labels: Mapping[str, Words]
    """For every key that ``answer`` may return."""
    amounts: tuple[str, ...] = ()
    """The keys whose fractions are amounts, such as expected damage, and not chances."""

    def ask(self, typed: Mapping[str, str | None]) -> Mapping[str, Answer]:
        """Answer for values as people type them. A blank one takes its default."""
        values = {}
        for parameter in self.parameters:
            text = as_command(typed.get(parameter.name) or "").strip()
            values[parameter.name] = parameter.read(text) if text else parameter.default
            if values[parameter.name] is None and parameter.name not in self.either:
                raise Refusal("missing_value", _("{field} is needed.", field=parameter.label))
        if self.either and sum(values[name] is not None for name in self.either) != 1:
            labels = [p.label for p in self.parameters if p.name in self.either]
            raise Refusal("bad_value", _("Give exactly one of these: {fields}.", fields=labels))
        return self.answer(**values)
