"""Where faces come from: the operating system, a seed, or a list."""

import os
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from math import floor
from typing import Protocol, TypeVar

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

T = TypeVar("T")


class Dice(Protocol):
    def roll(self, count: int, sides: int = 6, *, matter: tuple[int, ...] = ()) -> list[int]:
        """Roll ``count`` dice.

        If only the number of dice showing certain faces is of any consequence, ``matter`` names
        those faces, so that someone with real dice is asked for no more than that.
        """


def pick(dice: Dice, options: Sequence[T]) -> T:
    """Choose by a die with a side for each option."""
    return options[dice.roll(1, len(options))[0] - 1]


@cache
def _fair_faces(sides: int) -> Iterator[int]:
    """Endless faces, cut from blocks of random bytes. Bytes that would bias a face are dropped."""
    faces = bytes(byte % sides + 1 for byte in range(256))
    biased = bytes(range(256 - 256 % sides, 256))
    return chain.from_iterable(iter(lambda: os.urandom(1024).translate(faces, biased), None))


if hasattr(os, "register_at_fork"):  # A child must not repeat its parent's unused faces.
    os.register_at_fork(after_in_child=_fair_faces.cache_clear)


class SystemDice:
    """Operating-system randomness: what a real table uses."""

    def roll(self, count: int, sides: int = 6, *, matter: tuple[int, ...] = ()) -> list[int]:
        if sides < 256:
            return list(islice(_fair_faces(sides), count))
        source = random.SystemRandom()
        return [source.randint(1, sides) for _die in range(count)]


class SeededDice:
    """The same faces for the same seed, for simulations and tests."""

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed)

    def roll(self, count: int, sides: int = 6, *, matter: tuple[int, ...] = ()) -> list[int]:
        fraction = self._random.random
        return [floor(fraction() * sides) + 1 for _die in range(count)]


class DiceNeeded(Refusal):
    """The given faces ran out. Says which roll comes next."""

    def __init__(self, count: int, sides: int, matter: tuple[int, ...]) -> None:
        reason = _("More faces are needed: {count}D{sides} comes next.", count=count, sides=sides)
        super().__init__("dice_needed", reason)
        self.count = count
        self.sides = sides
        self.matter = matter


class GivenDice:
    """Faces from a script, or typed in from real dice. ``unused`` holds what is left."""

    def __init__(self, faces: Iterable[int]) -> None:
        self.unused = list(faces)

    def roll(self, count: int, sides: int = 6, *, matter: tuple[int, ...] = ()) -> list[int]:
        faces = self.unused[:count]
        if len(faces) < count:
            raise DiceNeeded(count, sides, matter)
        for face in faces:
            if not 1 <= face <= sides:
                reason = _("A D{sides} cannot show {face}.", sides=sides, face=face)
                raise Refusal("bad_face", reason)
        del self.unused[:count]
        return faces
