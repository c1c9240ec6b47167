"""Fights played many times over by bots, through the same engine as at the table.

>>> from rokumen.packs import shipped
>>> pack = shipped("brave", "escape")
>>> fight = next(iter(pack.fights.values()))
>>> matchup = Matchup(pack, tuple(pack.characters.values()), fight, policy="reckless")
>>> Simulation(matchup, trials=20, seed=7).run(workers=0).victory.trials
20

Without ``workers=0`` the trials are played in spawned processes, so a script needs the usual
``if __name__ == "__main__":`` guard.
"""

from rokumen.simulate.estimates import Amount, Chance
from rokumen.simulate.files import read_matchup
from rokumen.simulate.matchup import Matchup, fight_in
from rokumen.simulate.report import Report
from rokumen.simulate.simulation import Simulation

__all__ = ["Amount", "Chance", "Matchup", "Report", "Simulation", "fight_in", "read_matchup"]
