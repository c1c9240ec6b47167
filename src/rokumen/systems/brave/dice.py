"""How faces become a number. The table, the odds and the chat commands all ask ``Formula``."""

from collections.abc import Iterable
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from rokumen.kernel.events import Roll
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text
from rokumen.systems.brave.terms import Ability, Loss, Rounding

FACES: Final = range(1, 7)

Purpose: TypeAlias = Literal[
    "check", "attack", "flight", "effort", "damage", "poison", "paralysis",
    "hp_loss", "mp_loss", "hp_gain", "mp_gain",
]  # fmt: skip


class Formula(Struct, frozen=True, omit_defaults=True):
    """Some dice and a modifier.

    >>> Formula(2, 4, unlucky=True).total([6, 3])
    8
    """

    count: int
    modifier: int = 0
    unlucky: bool = False
    halved: Rounding | None = None

    def pips(self, face: int) -> int:
        """BRV-STS-03: under Misfortune a six is a one."""
        return 1 if face == 6 and self.unlucky else face

    def finish(self, pips: int) -> int:
        if self.halved:
            pips = (pips + (self.halved == "up")) // 2  # BRV-R-09, our ruling
        return max(0, pips + self.modifier)

    def total(self, faces: Iterable[int]) -> int:
        return self.finish(sum(map(self.pips, faces)))

    def working(self, faces: Iterable[int]) -> str:
        """The roll as people write it: ``2D[6→1,3]+4``."""
        shown = (str(f) if f == self.pips(f) else f"{f}→{self.pips(f)}" for f in faces)
        return f"{self.count}D[{','.join(shown)}]{self.suffix}"

    @property
    def suffix(self) -> str:
        return ("÷2" if self.halved else "") + (f"{self.modifier:+}" if self.modifier else "")

    def __str__(self) -> str:
        return f"{self.count}D{self.suffix}"


def check(ability: int, *, extra_die: bool = False, unlucky: bool = False) -> Formula:
    """BRV-CHK-01, BRV-PNT-02. That the extra die is summed is our ruling (BRV-R-03)."""
    return Formula(2 + extra_die, ability, unlucky)


def passes(total: int, difficulty: int) -> bool:
    """BRV-R-01, our ruling: a tie passes, and there are no criticals or fumbles."""
    return total >= difficulty


def loss(size: Loss, rounding: Rounding = "up") -> Formula:
    """BRV-ATT-02, BRV-ATT-03. Misfortune never softens a loss (BRV-R-05)."""
    count = {"none": 0, "1D/2": 1, "1D": 1, "2D": 2}[size]
    return Formula(count, halved=rounding if size == "1D/2" else None)


def recovery(count: int, *, unlucky: bool) -> Formula:
    """BRV-RST-01: a die for each unit. Misfortune spoils it (BRV-R-05, our ruling)."""
    return Formula(count, unlucky=unlucky)


class Throw(Struct, frozen=True, omit_defaults=True):
    """One handful of dice lying in the tray."""

    who: Id
    name: Text
    by_player: bool
    purpose: Purpose
    formula: Formula
    faces: tuple[int, ...]
    ability: Ability | None = None
    """Set for a PC's ability check, the only roll that Brave can touch (BRV-R-03)."""
    difficulty: int | None = None
    secret: bool = False
    """Its difficulty is a foe's hidden Guard or, if a foe threw it, its formula is hidden."""

    @property
    def total(self) -> int:
        return self.formula.total(self.faces)

    @property
    def passed(self) -> bool | None:
        return None if self.difficulty is None else passes(self.total, self.difficulty)

    @property
    def in_the_open(self) -> bool:
        """A foe's check is always two dice, so those give nothing away."""
        return self.by_player or not self.secret or self.purpose in ("attack", "flight")

    @property
    def roll(self) -> Roll:
        return Roll(self.faces, bad=(6,) if self.formula.unlucky else ())

    def __str__(self) -> str:
        return f"{self.formula.working(self.faces)} = {self.total}"
