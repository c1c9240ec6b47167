"""Odds as a player is shown them."""

from fractions import Fraction
from typing import Literal

from msgspec import Struct

from rokumen.kernel.text import Words


class Figure(Struct, frozen=True):
    """A ``chance`` is hoped for, a ``risk`` is feared, and a ``mean`` is an expected amount."""

    label: Words
    value: Fraction
    kind: Literal["chance", "risk", "mean"] = "chance"


class Odds(Struct, frozen=True):
    """The first figure is the headline, and the one charted across dice counts."""

    figures: tuple[Figure, ...]
    spread: tuple[tuple[int, Fraction], ...] = ()
    """The chance of each result: what to show when the number to beat is hidden."""
    advice: Words = ""
