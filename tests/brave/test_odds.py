"""The odds against icepool, and against every way that the engine's own dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from icepool import d6

from rokumen.kernel.dice import GivenDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM
from rokumen.systems.brave import dice, odds
from rokumen.systems.brave.actions import UseSkill
from rokumen.systems.brave.attrition import CallCheck, Endure
from rokumen.systems.brave.checks import Check
from rokumen.systems.brave.game import Brave
from rokumen.systems.brave.questions import QUESTIONS
from rokumen.systems.brave.rerolls import BestReroll
from rokumen.systems.brave.staged import Strive
from rokumen.systems.brave.staging import CallStaged, StartStaged
from tests.brave.party import do, game_of

UNLUCKY = d6.map({6: 1})


def ask(name, **typed):
    question = next(each for each in QUESTIONS if each.name == name)
    return question.ask({key: str(value) for key, value in typed.items()})


def outcomes(game, command, faces=()):
    """Every game that a command can lead to, with its chance."""
    trial = Brave(game.pack, game.state, dice=GivenDice(faces))
    try:
        trial.play(command)
    except Refusal as needed:
        if needed.code != "dice_needed":
            raise
        for more in product(range(1, 7), repeat=needed.count):
            yield from outcomes(game, command, faces + more)
    else:
        yield trial, Fraction(1, 6 ** len(faces))


def figures(game, command):
    return {str(figure.label): figure.value for figure in command.odds(game, GM).figures}


@pytest.mark.parametrize(("extra_die", "misfortune"), list(product([False, True], repeat=2)))
def test_checks_agree_with_icepool(extra_die, misfortune):
    roll = (2 + extra_die) @ (UNLUCKY if misfortune else d6)
    for ability, difficulty in product(range(5), range(2, 24)):
        answer = ask(
            "check",
            ability=ability,
            difficulty=difficulty,
            extra_die=extra_die,
            misfortune=misfortune,
        )
        assert answer == {"success": (roll + ability).probability(">=", difficulty)}


@pytest.mark.parametrize("statuses", [[], ["misfortune"]])
def test_the_offered_reroll_is_as_good_as_the_odds_say_and_as_any_other(statuses):
    game = game_of("garo")
    do(game, "set_statuses", who="garo", statuses=statuses)
    total = Fraction()
    for rolled, chance in outcomes(game, Check("garo", "agility", 10)):
        thrown = rolled.state.tray["check"]
        total += chance * thrown.passed
        for offer in rolled.offers_for("garo", kinds=[BestReroll]):
            again = outcomes(rolled, offer.command)
            passing = sum(p for after, p in again if after.state.tray["check"].passed)
            assert figures(rolled, offer.command) == {"Success": passing}
            total += chance * passing
    die = UNLUCKY if statuses else d6
    best = icepool.map(lambda a, b: a + b >= 8 or max(a, b) + die >= 8, die, die)
    assert total == best.probability(True)
    assert total == ask("point", ability=2, difficulty=10, misfortune=bool(statuses))["reroll"]


def test_attrition_odds_are_what_the_engine_takes():
    game = game_of("mira")
    do(game, "set_numbers", who="mira", values={"hp": 6, "mp": 2})
    call = CallCheck(difficulty=9, hp="1D/2", mp="1D", party=("mira",))
    promised = figures(game, call)
    game.play(call)
    found = Counter()
    for after, chance in outcomes(game, Endure("mira")):
        mira = after.hero("mira")
        found["Success"] += chance * after.state.tray["1/mira/valor"].passed
        found["Average HP lost"] += chance * (6 - mira.hp)
        found["Average MP lost"] += chance * (2 - mira.mp)
        found["Going down"] += chance * mira.down
    assert promised == figures(game, Endure("mira")) == found
    answer = ask("attrition", ability=1, difficulty=9, hp=6, mp=2, hp_loss="1D/2", mp_loss="1D")
    assert list(answer.values()) == list(found.values())


def test_a_mandatory_check_shows_the_chance_that_each_ability_is_passed_by_someone():
    game = game_of("garo", "mira")
    call = CallCheck(abilities=("valor", "magic"), mandatory=True, party=("garo", "mira"))
    by_either = icepool.highest(2 @ d6 + 4, 2 @ d6 + 1).probability(">=", 9)
    assert figures(game, call) == {"Through at the first try": by_either**2}


def test_attack_odds_are_what_the_engine_deals():
    game = game_of("garo")
    do(game, "set_statuses", who="garo", statuses=["misfortune"])
    do(game, "call_fight", foes={"elite": 1})
    smash = UseSkill("garo", "smash", "foe")
    dealt = [(20 - after.character("foe").hp, p) for after, p in outcomes(game, smash)]
    assert figures(game, smash) == {
        "Hit": sum(p for damage, p in dealt if damage),
        "Average damage": sum(p * damage for damage, p in dealt),
    }


def test_a_staged_check_agrees_with_icepool():
    party = [(3, 4), (3, 2), (2, 1)]

    def effort(state, first, second):
        asked, total = state
        second += 2 * (asked >= 16)
        if first >= second:
            return (2 @ d6 + first).map(lambda n: (min(asked + n, 16), total + n))
        return (2 @ d6 + second).map(lambda n: (asked, total + n))

    final = icepool.Die([(0, 0)])
    for first, second in party * 3:
        final = icepool.map(effort, final, first, second, star=False)
    total = final.marginals[1]
    for target in (1, 90, 101, 150, 999):
        answer = ask("staged", first="3,3,2", second="4,2,1", rounds=3, target=target, threshold=16)
        assert answer["success"] == total.probability(">=", target)
    advised = answer["target_70"]
    assert total.probability(">=", advised) >= Fraction(7, 10) > total.probability(">", advised)


def test_a_staged_check_with_every_kind_of_event_agrees_with_the_engine():
    actions = {key: {"name": key, "ability": key} for key in ("valor", "agility", "magic")}
    events = [
        {"text": "a", "at": 11, "action": "valor", "opens": ["agility"], "bonus": {"agility": 4}},
        {"text": "b", "at": 24, "bonus": {"agility": -3, "magic": 3}},
        {"text": "c", "after_round": 2, "closes": ["valor"]},
    ]
    plan = {"name": "x", "rounds": 3, "target": 34, "actions": actions, "events": events}
    game = game_of("garo", staged={"x": plan})
    promised = figures(game, StartStaged("x"))["Success"]
    game.play(StartStaged("x"))

    known = {}

    def success(game):
        progress = game.state.staged
        if not game.staged:
            return progress.succeeded
        if progress.efforts not in known:
            bonuses = progress.actions
            best = max(bonuses, key=lambda key: game.hero("garo").score(key) + bonuses[key])
            known[progress.efforts] = sum(
                p * success(g) for g, p in outcomes(game, Strive("garo", best))
            )
            shown = figures(game, Strive("garo", best))
            assert shown == {"Success in the end": known[progress.efforts]}
        return known[progress.efforts]

    assert 0 < promised == success(game) < 1


def test_a_staged_check_too_large_to_work_out_is_played_without_odds():
    game = game_of()
    for _pc in range(40):
        game.admit(game.pack.characters["garo"])
    call = CallStaged(party=game.standing_party(), rounds=20, target=9000, event_at=5000)
    assert call.odds(game, GM) is None
    game.play(call)
    assert len(game.waiting()) == 40


def test_the_screen_grades_difficulties():
    """BRV-DIF-01, BRV-DIF-02, BRV-DIF-03."""
    ladder = game_of().screen().ladder
    grades = ["Easy"] * 2 + ["Ordinary"] * 2 + ["Hard even for experts"] * 2
    assert {rung.difficulty: str(rung.grade) for rung in ladder} == dict(enumerate(grades, 7))
    assert ladder[2].chances[1] == odds.chance(dice.check(2), 9) == Fraction(7, 12)
