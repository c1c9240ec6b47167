"""What only the GM looks up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.twenty_d.campaign.guides import GUIDES, Guide
from rokumen.systems.twenty_d.campaign.negotiation import SetFriendship
from rokumen.systems.twenty_d.campaign.world import WRITTEN
from rokumen.systems.twenty_d.characters.kit import offered_lists
from rokumen.systems.twenty_d.tables import RECONSTRUCTED, Cell, Column, cells
from rokumen.systems.twenty_d.terms import Ability
from rokumen.systems.twenty_d.views.glance import Feeling, feelings

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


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
    world: tuple[tuple[Words, Words | list[Text]], ...]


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
    world = game.state.world

    def lists(ability: Ability) -> list[Text]:
        return [game.pack.lists[key].name for key in offered_lists(game.pack, world, ability)]

    return Screen(
        pcs=tuple(pc.name for pc in game.pcs),
        friendship=_grid(game),
        guides=GUIDES,
        tables={column: cells(game, column) for column in Column},
        tables_note=RECONSTRUCTED,
        world=(
            (_("Era"), world.era.label),
            (_("No.2 lists"), lists(Ability.SPECIAL)),
            (_("No.9 lists"), lists(Ability.TECH)),
            (_("No.11 list"), lists(Ability.SOCIETY)),
            (_("No.12 lists"), lists(Ability.BACKGROUND)),
            *(
                (field.label, text)
                for key, field in WRITTEN.items()
                if (text := getattr(world, key))
            ),
        ),
    )
