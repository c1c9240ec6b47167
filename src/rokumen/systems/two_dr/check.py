"""The 2DR roll. The table, the odds, the simulator and chat all judge dice here."""

from collections.abc import Sequence
from typing import Final, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.events import Roll
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.two_dr.terms import Basis, Purpose

_ = phrasebook(__name__)

Outcome: TypeAlias = Literal["success", "failure", "fumble"]

LUCK: Final = 5  # CHK-06
BOOST: Final = 5  # EFF-01
BOOST_COST: Final = 5

OUTCOMES: Final[dict[Outcome, Words]] = {
    "success": _("Success"),
    "failure": _("Failure"),
    "fumble": _("Fumble"),
}

DIFFICULTIES: Final[dict[int, Words]] = {  # DIF-01 to DIF-08
    3: _("Very favourable"),
    2: _("Easy"),
    1: _("Simple"),
    0: _("Demanding"),
    -1: _("Hard"),
    -2: _("Very hard"),
    -3: _("Dire"),
    -5: _("Near impossible"),
}

GRADES: Final[dict[int, Words]] = {  # NPC-01 to NPC-04
    3: _("Poor"),
    5: _("Average"),
    7: _("Heroic"),
    9: _("Monstrous"),
}


def reading(faces: Sequence[int]) -> int:
    """CHK-01: each 6 counts as 0.

    >>> reading((6, 5))
    5
    """
    return sum(face % 6 for face in faces)


def can_roll(target: int) -> bool:
    """CHK-05, R-02: at 0 or less a check fails without dice."""
    return target > 0


def judge(faces: Sequence[int], target: int) -> Outcome:
    """CHK-03, CHK-04, R-01: roll the target or less, but 6-6 fumbles whatever the target."""
    if not (faces and can_roll(target)):
        return "failure"
    if faces[0] == faces[1] == 6:
        return "fumble"
    return "success" if reading(faces) <= target else "failure"


def contest_winner(first: Outcome, second: Outcome) -> Literal["first", "second", "draw", "again"]:
    """CHK-08: one round of a rolled contest. ``again`` is with both targets 1 lower."""
    if first == "success":
        return "again" if second == "success" else "first"
    return "second" if second == "success" else "draw"


def drawn(faces: tuple[int, ...]) -> Roll | None:
    return Roll(faces, good=(6,)) if faces else None


class Check(Struct, frozen=True, tag=True):
    """A check that has been made. It has no faces if it could not be rolled."""

    who: Id
    purpose: Purpose
    basis: Basis
    about: Text
    target: int
    faces: tuple[int, ...]
    ep: int = 0

    @property
    def outcome(self) -> Outcome:
        return judge(self.faces, self.target)

    @property
    def boosts_needed(self) -> int:
        """How many times +5 would turn a failure into a success; 0 if that cannot help (R-04)."""
        if self.outcome != "failure" or not self.faces:
            return 0
        return -((self.target - reading(self.faces)) // BOOST)

    def boosted(self) -> "Check":
        return replace(self, target=self.target + BOOST * self.boosts_needed)
