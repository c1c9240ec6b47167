"""What a simulator page has to choose from, and the simulation that its form describes."""

from collections.abc import Mapping
from typing import Final, Self, cast

from msgspec import Struct

from rokumen.kernel.bot import Policy
from rokumen.kernel.common import Configure
from rokumen.kernel.fields import Range
from rokumen.kernel.pack import Pack, Sheet
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import GM, THE_GM
from rokumen.kernel.text import phrasebook
from rokumen.notation.width import as_command
from rokumen.odds import Whole
from rokumen.simulate import Matchup, Simulation, fight_in
from rokumen.simulate.matchup import MAX_OF_A_KIND
from rokumen.simulate.simulation import SEEDS, TRIALS, USUAL_TRIALS, USUAL_WIN
from rokumen.table.room import Room

_ = phrasebook(__name__)

WIN: Final = Range(_("Chance of victory, in %"), 1, 99)


class Bench(Struct, frozen=True):
    """A form's values are ``pc.ID`` for each member of the party, ``foe.KEY`` for each count,
    ``fight``, ``policy``, ``trials`` and ``seed``; and with ``search``, ``find`` and ``win``.
    """

    path: str
    pack: Pack
    party: Mapping[str, Sheet]
    settings: Mapping[str, bool | int | str] = {}
    room_name: str = ""

    @classmethod
    def of_room(cls, room: Room) -> Self:
        game = room.game()
        party = {t.id: game.sheet(t.id) for t in game.roster(GM) if t.side is Side.PC}
        (configure,) = Configure.candidates(game, THE_GM)
        path = f"/r/{room.id}/simulate"
        return cls(
            path, room.pack, party or room.pack.characters, configure.settings, room.setup.name
        )

    def suggestion(self, fight: str) -> dict[str, str]:
        """Everybody, against the fight asked for or else the first."""
        key = fight or next(iter(self.pack.fights), "")
        foes = fight_in(self.pack, key).foes if key else {}
        return {
            **{f"pc.{who}": "on" for who in self.party},
            **{f"foe.{foe}": str(count) for foe, count in foes.items()},
            "fight": key,
            "policy": "cautious",
            "trials": str(USUAL_TRIALS),
            "seed": "0",
            "find": next(iter(foes), ""),
            "win": f"{USUAL_WIN * 100:.0f}",
        }

    def simulation(self, typed: Mapping[str, str]) -> Simulation:
        def number(name: str, field: Range) -> int:
            text = as_command(typed.get(name, "")).replace(",", "").strip() or "0"
            return Whole(name, field.label, field.low, field.high).read(text)

        party = tuple(sheet for who, sheet in self.party.items() if f"pc.{who}" in typed)
        key, find = typed.get("fight", ""), typed.get("find", "") if "search" in typed else ""
        prepared = fight_in(self.pack, key).foes if key else {}
        # The order of a prepared fight's foes can settle ties, so it is kept.
        foes = dict(prepared) | {
            kind: number(f"foe.{kind}", Range(foe.name, 0, MAX_OF_A_KIND))
            for kind, foe in self.pack.foes.items()
        }
        fight = fight_in(self.pack, key, foes | {find: 1} if find else foes)
        policy = cast(Policy, typed.get("policy", ""))  # Matchup checks it.
        matchup = Matchup(self.pack, party, fight, self.settings, policy)
        win = number("win", WIN) / 100 if find else USUAL_WIN
        return Simulation(matchup, number("trials", TRIALS), number("seed", SEEDS), find, win)
