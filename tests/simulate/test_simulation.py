import re

import pytest
from msgspec.structs import replace

from rokumen.i18n import in_both
from rokumen.kernel.dice import DiceNeeded
from rokumen.kernel.refusal import Refusal
from rokumen.packs import shipped, shipped_ids
from rokumen.simulate import Matchup, Simulation, fight_in, trial
from rokumen.systems import SYSTEMS

PACKS = [shipped(system, id_) for system in SYSTEMS for id_ in shipped_ids(system)]
EVERY_FIGHT = [
    pytest.param(pack, key, id=f"{pack.system}-{pack.id}-{key}")
    for pack in PACKS
    for key in pack.fights
]
ONE_OF_EACH = {pack.system: pack for pack in PACKS if pack.fights}.values()
ESCAPE = shipped("brave", "escape")


def matchup(pack=ESCAPE, key="", foes=None, **more):
    fight = fight_in(pack, key if foes else key or [*pack.fights][-1], foes)
    return Matchup(pack, tuple(pack.characters.values()), fight, **more)


def summary(report):
    log = [(in_both(line.text), line.roll, line.struck) for line in report.typical.log]
    spent = [amount for _label, amount in report.spent]
    return report.victory, report.deaths, report.rounds, spent, log, report.search


@pytest.mark.parametrize("policy", ["cautious", "reckless"])
@pytest.mark.parametrize(("pack", "key"), EVERY_FIGHT)
def test_the_bots_finish_every_shipped_fight(pack, key, policy):
    report = Simulation(matchup(pack, key, policy=policy), trials=5).run(workers=0)
    assert (report.trials, report.unfinished.times) == (5, 0)
    assert report.policy.value == policy
    assert [sheet for sheet, _death in report.deaths] == list(pack.characters.values())
    assert any(line.roll for line in report.typical.log)


@pytest.mark.parametrize("pack", ONE_OF_EACH, ids=lambda pack: pack.system)
def test_a_seed_gives_the_same_result_on_any_number_of_processes(pack):
    simulation = Simulation(matchup(pack), trials=12, seed=5)
    here = summary(simulation.run(workers=0))
    assert summary(simulation.run(workers=2)) == here
    assert summary(replace(simulation, seed=6).run(workers=0)) != here


@pytest.mark.parametrize(("pack", "key"), EVERY_FIGHT)
def test_sharing_the_moves_before_the_first_roll_changes_no_trial(monkeypatch, pack, key):
    def from_the_start(self, fight):
        raise DiceNeeded(1, 6, ())

    arena, fight = trial.Arena(matchup(pack, key), 2), pack.fights[key]
    shared = arena.outcomes(fight, range(4))
    monkeypatch.setattr(trial.Arena, "_until_the_first_roll", from_the_start)
    assert arena.outcomes(fight, range(4)) == shared


@pytest.mark.parametrize("pack", ONE_OF_EACH, ids=lambda pack: pack.system)
def test_one_character_dies_against_a_crowd_of_bosses(pack):
    foes = dict.fromkeys([*pack.fights.values()][-1].foes, 6)
    report = Simulation(replace(matchup(pack, foes=foes), party=matchup(pack).party[:1]), 5).run(0)
    assert report.victory.times == 0
    assert "lost in" in str(report.typical.title)
    assert report.deaths[0][1] == report.any_death


def test_the_report_counts_what_the_trials_gave():
    fight = matchup(foes={"eater": 2})
    outcomes = trial.Arena(fight, 3).outcomes(fight.fight, range(40))
    report = Simulation(fight, trials=40, seed=3).run(workers=0)
    assert 0 < report.victory.times == sum(outcome.won for outcome in outcomes) < 40
    assert report.any_death.times == sum(any(outcome.dead) for outcome in outcomes)
    assert report.deaths[2][1].times == sum(outcome.dead[2] for outcome in outcomes) > 0
    assert report.rounds.value == sum(outcome.rounds for outcome in outcomes) / 40
    assert report.spent[1][1].value == sum(outcome.spent[1] for outcome in outcomes) / 40
    assert report.typical.outcome == outcomes[report.typical.number]
    assert report.typical.outcome.won == (report.victory.value >= 0.5)


def test_the_typical_log_is_that_trial_with_amended_rolls_struck_out():
    typical = Simulation(matchup(), trials=20).run(workers=0).typical
    turns = [re.fullmatch(r"Turn (\d+)", str(line.text)) for line in typical.log if not line.struck]
    assert [int(turn[1]) for turn in turns if turn] == [*range(2, typical.outcome.rounds + 1)]
    assert any(line.struck for line in typical.log)


def test_settings_reach_the_rules():
    def brave_spent(settings):
        report = Simulation(matchup(foes={"eater": 2}, settings=settings), trials=10).run(workers=0)
        return next(amount.value for label, amount in report.spent if str(label) == "Brave")

    assert brave_spent({"brave_max": 3}) > brave_spent({})


@pytest.mark.parametrize(("cap", "low"), [("MAX_ROUNDS", 1), ("MAX_COMMANDS", 3)])
def test_fights_that_reach_a_cap_are_reported_and_not_won(monkeypatch, cap, low):
    monkeypatch.setattr(trial, cap, low)
    report = Simulation(matchup(), trials=4).run(workers=0)
    assert (report.unfinished.times, report.victory.times) == (4, 0)
    assert "unfinished" in str(report.typical.title)


def test_a_fight_that_nobody_can_win_stops():
    wall = replace(ESCAPE.foes["crow"], hp=999, hp_per_pc=True, damage_dice=0, damage_bonus=0)
    wall = replace(wall, skills=(), inflicts=None)
    fight = matchup(replace(ESCAPE, foes={"wall": wall}), foes={"wall": 3})
    report = Simulation(fight, trials=2).run(workers=0)
    assert (report.unfinished.times, report.rounds.value) == (2, trial.MAX_ROUNDS)


def test_running_estimates_come_before_the_report():
    first, *_later, last = Simulation(matchup(), trials=30).reports(workers=0)
    assert (first.trials, first.rounds.counts.total(), first.typical) == (1, 1, None)
    assert last.trials == 30


def test_the_search_finds_the_most_foes_that_leave_the_chance_wanted():
    fight = matchup(foes={"crow": 1, "eater": 1})
    report = Simulation(fight, trials=60, find="crow", win=0.6).run(workers=0)
    count = report.search.count
    assert report.matchup.fight.foes == {"crow": count, "eater": 1}
    assert report.victory == Simulation(fight.against("crow", count), 60).run(0).victory
    assert report.victory.value >= 0.6
    assert Simulation(fight.against("crow", count + 1), 60).run(0).victory.value < 0.6
    assert f"up to {count} for a win of 60%" in str(report.search.verdict("Crow"))


def test_the_search_says_when_even_one_is_too_many():
    report = Simulation(matchup(foes={"eater": 5}), trials=60, find="crow").run(workers=0)
    assert (report.search.count, [*report.search.tried], report.trials) == (0, [1], 60)
    assert "even one" in str(report.search.verdict("Crow"))


def test_the_search_says_when_it_runs_into_the_limit(monkeypatch):
    monkeypatch.setattr("rokumen.simulate.simulation.MAX_OF_A_KIND", 3)
    search = Simulation(matchup(foes={"crow": 1}), 10, find="crow", win=0.1).run(workers=0).search
    assert (search.count, [*search.tried]) == (3, [1, 2, 3])
    assert "the limit" in str(search.verdict("Crow"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Simulation(matchup(), trials=0), "Trials: give a number from 1 to 100000"),
        (lambda: Simulation(matchup(), trials=100_001), "Trials"),
        (lambda: Simulation(matchup(), find="dragon"), "“dragon” is not one of"),
        (lambda: Simulation(matchup(), find="crow", win=85), "between 0 and 100%"),
        (lambda: Simulation(matchup(settings={"fog": True})), "fog"),
        (lambda: matchup(policy="sly"), "Tactics: choose one of"),
        (lambda: matchup(key="picnic"), "“picnic” is not one of"),
        (lambda: matchup(foes={"crow": 0}), "at least one foe"),
        (lambda: matchup(foes={"crow": 51}), "from 1 to 50"),
        (lambda: matchup(foes=dict.fromkeys(ESCAPE.foes, 50)), "at most 200"),
        (lambda: Matchup(ESCAPE, (), matchup().fight), "at least one character"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        make()
