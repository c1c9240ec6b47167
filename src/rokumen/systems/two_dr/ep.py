"""What EP can buy (EFF-01 to EFF-17), and paying for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST_COST

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

TREASURE: Final = 500  # EFF-10


class Miracle(Struct, frozen=True):
    cost: int
    name: Words


MIRACLES: Final = {
    "boost": Miracle(BOOST_COST, _("Target +5")),
    "extra_action": Miracle(5, _("An extra action")),
    "help": Miracle(5, _("An NPC here lends a hand")),
    "goodwill": Miracle(5, _("An NPC takes a liking to you")),
    "hesitation": Miracle(5, _("A foe hesitates")),
    "supplies": Miracle(5, _("Ordinary gear turns up")),
    "arms": Miracle(5, _("Arms for the moment")),
    "cling": Miracle(5, _("Your HP or MP from 0 to 1")),
    "rout": Miracle(5, _("A mook flees")),
    "treasure": Miracle(5, _("Find treasure worth $500")),
    "magic": Miracle(10, _("A magic item for the moment")),
    "arrival": Miracle(10, _("An NPC arrives just in time")),
    "devotion": Miracle(10, _("A friendly NPC's love or loyalty")),
    "rescue": Miracle(15, _("Another's HP or MP from 0 to 1")),
    "truce": Miracle(15, _("A hostile NPC stands down")),
    "rewind": Miracle(20, _("Turn back time")),
    "banishment": Miracle(20, _("Any one foe leaves")),
}
CHEAPEST: Final = min(miracle.cost for miracle in MIRACLES.values())


def afford(spender: Character, key: str) -> None:
    if spender.ep < MIRACLES[key].cost:
        raise Refusal("no_ep", _("Not enough EP: it takes {n}.", n=MIRACLES[key].cost))


def spend(game: TwoDr, who: Id, key: str, times: int = 1) -> None:
    """EP-02: what is spent becomes EXP."""
    spender, miracle = game.state.cast[who], MIRACLES[key]
    cost = miracle.cost * times
    game.change(who, ep=max(0, spender.ep - cost), exp=spender.exp + cost)
    told = _("{who} spends {n} EP: {effect}", who=spender.name, n=cost, effect=miracle.name)
    game.tell(told, tone="success")
