"""The values that an offer leaves open. Each field can check a value and make one up."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import Any, TypeAlias

from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)


class Option(Struct, frozen=True):
    value: str | int
    label: Words
    note: Words = ""


class _Field(Struct, frozen=True, tag_field="kind", tag=str.lower):
    label: Words

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def _refuse(self, rule: Words) -> Refusal:
        return Refusal("bad_value", _("{field}: {rule}", field=self.label, rule=rule))


class Range(_Field, frozen=True):
    """A whole number. With ``dice`` it is picked from a row of dice, with the odds of each."""

    low: int
    high: int
    dice: bool = False
    note: Words = ""

    def check(self, value: Any) -> None:
        if type(value) is not int or not self.low <= value <= self.high:
            raise self._refuse(_("give a number from {a} to {b}.", a=self.low, b=self.high))

    def sample(self, random: Random) -> int:
        return random.randint(self.low, self.high)


class Choice(_Field, frozen=True):
    """One of the options."""

    options: tuple[Option, ...]

    def check(self, value: Any) -> None:
        if all(option.value != value for option in self.options):
            labels = [option.label for option in self.options]
            raise self._refuse(_("choose one of {options}.", options=labels))

    def sample(self, random: Random) -> str | int:
        return random.choice(self.options).value


class Picks(_Field, frozen=True):
    """From ``low`` to ``high`` different options, as a tuple."""

    options: tuple[Option, ...]
    low: int
    high: int

    def check(self, value: Any) -> None:
        for picked in value:
            Choice(self.label, self.options).check(picked)
        if len(set(value)) != len(value) or not self.low <= len(value) <= self.high:
            raise self._refuse(_("pick {a} to {b}, each once.", a=self.low, b=self.high))

    def sample(self, random: Random) -> tuple[str | int, ...]:
        count = random.randint(self.low, min(self.high, len(self.options)))
        return tuple(option.value for option in random.sample(self.options, count))


class Allocation(_Field, frozen=True):
    """Points shared out, as a dict. They add up to at least ``low`` and at most ``high``.

    Each share has a range of its own; one that is left out counts as 0.
    """

    shares: Mapping[str, Range]
    low: int
    high: int

    def check(self, value: Any) -> None:
        Record(self.label, self.shares).check(dict.fromkeys(self.shares, 0) | value)
        total = sum(value.values())
        if self.low == self.high != total:
            raise self._refuse(_("share out exactly {a}, not {n}.", a=self.low, n=total))
        if not self.low <= total <= self.high:
            rule = _("share out {a} to {b}, not {n}.", a=self.low, b=self.high, n=total)
            raise self._refuse(rule)

    def sample(self, random: Random) -> dict[str, int]:
        given = {key: share.low for key, share in self.shares.items()}
        for _point in range(random.randint(self.low, self.high) - sum(given.values())):
            if roomy := [key for key, share in self.shares.items() if given[key] < share.high]:
                given[random.choice(roomy)] += 1
        return given


class Toggle(_Field, frozen=True):
    note: Words = ""

    def check(self, value: Any) -> None:
        if not isinstance(value, bool):
            raise self._refuse(_("give true or false."))

    def sample(self, random: Random) -> bool:
        return random.random() < 0.5


class Line(_Field, frozen=True):
    """Typed text. A limit above 200 characters gives room for several lines."""

    required: bool = False
    limit: int = 100

    def check(self, value: Any) -> None:
        if not isinstance(value, str) or (self.required and not value.strip()):
            raise self._refuse(_("write something here."))
        if len(value) > self.limit:
            raise self._refuse(_("write at most {n} characters.", n=self.limit))

    def sample(self, random: Random) -> str:
        return random.choice(("アヤ", "<b>Ren</b> & {co}"))[: self.limit]


class Record(_Field, frozen=True):
    """Named fields, as a dict. Any may be left out."""

    fields: Mapping[str, Field]
    changes_only: bool = False
    """Forms send only what was edited, lest they put back a value that has moved meanwhile."""

    def check(self, value: Any) -> None:
        for key, item in value.items():
            if key not in self.fields:
                raise self._refuse(_("there is no “{key}”.", key=key))
            self.fields[key].check(item)

    def sample(self, random: Random) -> dict[str, Any]:
        keys = random.sample(list(self.fields), min(2, len(self.fields)))
        return {key: self.fields[key].sample(random) for key in keys}


Field: TypeAlias = Range | Choice | Picks | Allocation | Toggle | Line | Record
Fields: TypeAlias = Mapping[str, Field]
