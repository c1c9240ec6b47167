"""T1 to T4. The book's own are lost: these are the pack's, with whatever the GM has retyped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec import Struct

from rokumen.kernel.fields import Fields, Range, Record
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Tie
from rokumen.systems.twenty_d.offers import Order
from rokumen.systems.twenty_d.terms import Relationship, Term

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

RECONSTRUCTED: Final = _(
    "Rokumen's reconstruction, not the author's numbers. If you have the book, retype them."
)
_EARNED: Final = tuple(Relationship)[2:]
"""The relationships that points can reach."""


class Column(Term):
    LIMIT = "limit", _("T1: limit")
    BONUS = "bonus", _("T1: bonus")
    REDUCTION = "reduction", _("T1: fatigue reduction")
    TARGET = "target", _("T2: NPC's opposed target")
    START = "start", _("T3: starting friendship")
    LEAST = "least", _("T3: reached at")
    COST = "cost", _("T4: base cost")
    ADD = "add", _("T4: modifier adds")
    DIVIDE = "divide", _("T4: modifier divides by")


class Cell(Struct, frozen=True):
    row: str
    label: Words
    value: int


def _typed(game: TwentyD, column: str, row: object, entry: object) -> int:
    value: int = getattr(entry, column)
    retyped = game.state.retyped
    return retyped[column].get(str(row), value) if column in retyped else value


def by_stars(game: TwentyD, column: str, stars: int) -> int:
    """T1 or T2 (20D-ABL-02, 20D-NPC-02)."""
    rows = game.pack.stars
    row = stars if stars in rows else max(row for row in rows if row <= stars)
    return _typed(game, column, row, rows[row])


def by_relationship(game: TwentyD, column: Column, relationship: Relationship) -> int:
    return _typed(game, column, relationship, game.pack.relationships[relationship])


def relationship_of(game: TwentyD, tie: Tie) -> Relationship:
    """It follows the points, but enmity is a flag of its own (20D-FRN-01)."""
    if tie.hostile:
        return Relationship.HOSTILE
    for relationship in reversed(_EARNED):
        if tie.points >= by_relationship(game, Column.LEAST, relationship):
            return relationship
    return Relationship.WARY


def negotiation_cost(game: TwentyD, request: str, circumstances: Iterable[str]) -> int:
    """The base, then each modifier by its step (20D-FRN-04). At least 1, by our ruling R25."""
    cost = _typed(game, Column.COST, request, game.pack.requests[request])
    fitting = [item for item in game.pack.circumstances.items() if item[0] in circumstances]
    for key, entry in sorted(fitting, key=lambda item: item[1].step):
        cost //= _typed(game, Column.DIVIDE, key, entry)
        cost += _typed(game, Column.ADD, key, entry)
    return max(1, cost)


def _rows(game: TwentyD, column: Column) -> Iterator[tuple[object, Words, object]]:
    pack = game.pack
    if column is Column.COST:
        yield from ((key, entry.name, entry) for key, entry in pack.requests.items())
    elif column in (Column.ADD, Column.DIVIDE):
        yield from ((key, entry.name, entry) for key, entry in pack.circumstances.items())
    elif column in (Column.START, Column.LEAST):
        named = _EARNED if column is Column.LEAST else tuple(Relationship)
        yield from ((each, each.label, pack.relationships[each]) for each in named)
    else:
        yield from ((stars, f"★{stars}", pack.stars[stars]) for stars in sorted(pack.stars))


def cells(game: TwentyD, column: Column) -> list[Cell]:
    return [
        Cell(str(row), label, _typed(game, column, row, entry))
        for row, label, entry in _rows(game, column)
    ]


class Retype(Order, frozen=True):
    group: ClassVar[Words] = _("Tables")
    icon: ClassVar[str] = "quill-ink"

    column: Column
    values: dict[str, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(each, {c.row: c.value for c in cells(game, each)}) for each in Column]

    def label(self, game: TwentyD) -> Words:
        return self.column.label

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("Rokumen's reconstruction.")

    def fields(self, game: TwentyD) -> Fields:
        signed = self.column in (Column.START, Column.LEAST, Column.ADD)
        low = -99 if signed else int(self.column is Column.DIVIDE)
        ranges = {cell.row: Range(cell.label, low, 99) for cell in cells(game, self.column)}
        return {"values": Record(self.column.label, ranges)}

    def run(self, game: TwentyD) -> None:
        retyped = game.state.retyped
        column = retyped.get(self.column, {}) | self.values
        game.update(retyped=retyped | {self.column.value: column})
        game.tell(_("The GM retypes {table}.", table=self.column.label), tone="override")
