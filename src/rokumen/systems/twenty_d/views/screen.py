"""What only the GM looks up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import LANGUAGES, Language, Text, Words
from rokumen.systems.twenty_d.campaign.guides import GUIDES, Guide
from rokumen.systems.twenty_d.campaign.negotiation import SetFriendship
from rokumen.systems.twenty_d.campaign.world import Row, WriteWorld, world_sheet
from rokumen.systems.twenty_d.tables import RECONSTRUCTED, Cell, Column, cells
from rokumen.systems.twenty_d.views.glance import Feeling, feelings

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD


class GridRow(Struct, frozen=True):
    id: Id
    name: Text
    cells: tuple[tuple[Feeling, SetFriendship], ...]


class Screen(Struct, frozen=True):
    pcs: tuple[Text, ...]
    friendship: tuple[GridRow, ...]
    guides: tuple[Guide, ...]
    tables: dict[Column, list[Cell]]
    tables_note: Words
    world: tuple[Row, ...]
    world_edits: dict[Language, WriteWorld]


def _grid(game: TwentyD) -> tuple[GridRow, ...]:
    """Foes come last, and only while they stand."""
    rows = [
        GridRow(
            npc.id,
            npc.name,
            tuple(
                (felt, SetFriendship(npc.id, felt.id, felt.points)) for felt in feelings(game, npc)
            ),
        )
        for npc in game.characters
        if npc.role and not npc.gone and not (npc.fate and npc.side is Side.FOE)
    ]
    return tuple(sorted(rows, key=lambda row: game.character(row.id).side is Side.FOE))


def screen(game: TwentyD) -> Screen:
    return Screen(
        pcs=tuple(pc.name for pc in game.pcs),
        friendship=_grid(game),
        guides=GUIDES,
        tables={column: cells(game, column) for column in Column},
        tables_note=RECONSTRUCTED,
        world=world_sheet(game),
        world_edits={each: WriteWorld.filled(game, each) for each in LANGUAGES},
    )
