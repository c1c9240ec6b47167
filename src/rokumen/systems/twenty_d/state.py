"""Everything that a game of 20D saves."""

from __future__ import annotations

from rokumen.kernel import state
from rokumen.kernel.seat import Id
from rokumen.systems.twenty_d.campaign.downtime import Appraisal
from rokumen.systems.twenty_d.campaign.negotiation import Bargain
from rokumen.systems.twenty_d.campaign.rewards import Growth
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.passes import Plea
from rokumen.systems.twenty_d.characters.pools import Peril, Recovery
from rokumen.systems.twenty_d.checks.actions import Sharing
from rokumen.systems.twenty_d.checks.boons import Enchantment
from rokumen.systems.twenty_d.checks.marvels import Reverting
from rokumen.systems.twenty_d.checks.series import Finished, Series
from rokumen.systems.twenty_d.combat.battlefield import Battle
from rokumen.systems.twenty_d.combat.blows import Blow, Impact
from rokumen.systems.twenty_d.combat.fights import Verdict
from rokumen.systems.twenty_d.combat.openings import Opening
from rokumen.systems.twenty_d.pack import World
from rokumen.systems.twenty_d.settings import Settings

AnyFrame = (
    Series
    | Blow
    | Impact
    | Peril
    | Plea
    | Recovery
    | Sharing
    | Enchantment
    | Reverting
    | Bargain
    | Growth
    | Appraisal
)


class State(state.State, frozen=True, kw_only=True):
    settings: Settings
    stack: tuple[AnyFrame, ...] = ()
    checkpoint: State | None = None

    world: World
    retyped: dict[str, dict[str, int]] = {}
    """The GM's own numbers for T1 to T4, by column and row."""
    characters: dict[Id, Character] = {}
    session: int = 1
    minutes: int = 0
    """Game time since this game began."""
    battle: Battle | None = None
    verdict: Verdict | None = None
    openings: tuple[Opening, ...] = ()
    last: Finished | None = None
    spotlight: Id = ""
    """Who was last hit, for the tray to show."""
