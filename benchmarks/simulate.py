"""The simulator against a bare script on the d20 package: ``python -m benchmarks.simulate``.

Both play 20D, four against four. The script knows only attack, defence, fatigue and wounds. The
simulator plays the full rules on two processes, and its time includes starting them.
"""

import random
import time

import d20

from benchmarks.timing import best_time, report
from rokumen.packs import shipped, shipped_ids
from rokumen.simulate import Matchup, Simulation
from rokumen.systems import SYSTEMS

TRIALS = 2_500


class Pc:
    def __init__(self) -> None:
        self.active, self.wounds = 20, 0

    def challenge(self) -> int:
        faces = [die.number for die in d20.roll(f"{min(self.active, 14)}d6").expr.roll.values]
        self.active -= faces.count(1)
        return faces.count(6) + 1

    @property
    def standing(self) -> bool:
        return self.active > 0 and self.wounds < 12


def bare_fight() -> bool:
    party, foes = [Pc() for _pc in range(4)], [10] * 4
    while party and foes:
        for pc in party:
            if foes:
                foes[0] -= pc.challenge()
                foes = [life for life in foes if life > 0]
        for _foe in foes:
            if party := [pc for pc in party if pc.standing]:
                pc = random.choice(party)
                damage = max(0, 3 - pc.challenge())
                pc.wounds += damage
                pc.active -= damage
        party = [pc for pc in party if pc.standing]
    return not foes


def matchup(system: str, pack_id: str, fight: str) -> Matchup:
    pack = shipped(system, pack_id)
    return Matchup(pack, tuple(pack.characters.values()), pack.fights[fight])


def waits(simulation: Simulation) -> tuple[float, float]:
    """Seconds until the first estimate, and until the chance of victory is within 2 points."""
    began, first, close = time.perf_counter(), 0.0, 0.0
    for estimate in simulation.reports(workers=2):
        low, high = estimate.victory.interval()
        first = first or time.perf_counter() - began
        if high - low <= 0.04:
            close = time.perf_counter() - began
            break
    return first, close


def main() -> None:
    pirates = Simulation(matchup("20d", "fantasy", "looters"), TRIALS)
    bare = best_time(lambda: [bare_fight() for _trial in range(TRIALS)], rounds=3)
    ours = best_time(lambda: pirates.run(workers=2), rounds=2, clock=time.perf_counter)
    report(f"{TRIALS:,} fights, 4 against 4", ours, {"bare script": bare}, 2)
    alone = best_time(lambda: Simulation(pirates.matchup, 250).run(workers=0), rounds=2) / 250
    print(
        f"Fights a second of CPU time: rokumen {1 / alone:,.0f}, bare script {TRIALS / bare:,.0f}"
    )

    for system in SYSTEMS:
        for pack_id in shipped_ids(system):
            for fight in [*shipped(system, pack_id).fights][-1:]:
                first, close = waits(Simulation(matchup(system, pack_id, fight), TRIALS))
                print(f"{system} {fight}: first estimate in {first:.1f} s, ±2 in {close:.1f} s")


if __name__ == "__main__":
    main()
