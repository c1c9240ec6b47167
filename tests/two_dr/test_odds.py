"""The odds, against icepool and against every way that the engine's dice can fall."""

from fractions import Fraction
from itertools import product

import pytest
from icepool import Die, d6

from rokumen.kernel.dice import DiceNeeded, GivenDice
from rokumen.kernel.seat import GM, Seat
from rokumen.systems.two_dr.commands.checks import Contest, MakeCheck
from rokumen.systems.two_dr.commands.fighting import Attack
from rokumen.systems.two_dr.game import TwoDr
from rokumen.systems.two_dr.odds import attack_odds, check_odds, contest_odds
from rokumen.systems.two_dr.questions import QUESTIONS
from tests.two_dr.party import do, example_game

FUMBLE = 99
TWO_DR = (2 @ d6.map({6: 100})).map(lambda total: FUMBLE if total == 200 else total % 100)


def passes(target):
    return min(target, 10) >= TWO_DR if target > 0 else Die([False])


def endings(game, command, faces=()):
    """Each way the command can turn out, with its chance."""
    trial = TwoDr(game.pack, game.state, dice=GivenDice(faces))
    try:
        trial.play(command)
    except DiceNeeded as needed:
        for more in product(range(1, 7), repeat=needed.count):
            yield from endings(game, command, faces + more)
    else:
        yield trial, Fraction(1, 6 ** len(faces))


def test_successes_in_36():
    assert [check_odds(t).success * 36 for t in range(12)] == [
        0,
        2,
        5,
        9,
        14,
        20,
        25,
        29,
        32,
        34,
        35,
        35,
    ]
    assert (check_odds(0).fumble, check_odds(30).fumble) == (0, Fraction(1, 36))


@pytest.mark.parametrize("target", range(-1, 13))
def test_checks_agree_with_icepool(target):
    assert check_odds(target).success == passes(target).probability(True)


@pytest.mark.parametrize(("first", "second"), [(7, 5), (3, 9), (12, 12), (0, 4), (1, 1)])
def test_contests_agree_with_icepool(first, second):
    def contest(a, b):
        ends = {2: "win", 1: "lose", 0: "draw"}
        return (2 * passes(a) + passes(b)).map(lambda n: ends.get(n) or contest(a - 1, b - 1))

    oracle, odds = contest(first, second), contest_odds(first, second)
    assert [odds.win, odds.draw, odds.lose] == [
        oracle.probability(e) for e in ("win", "draw", "lose")
    ]


def test_an_attack_agrees_with_icepool():
    plain = 12 - 2
    botched_dodge = Die([2 * plain, plain, plain, plain, 12, 30])
    dodge = TWO_DR.map(lambda n: botched_dodge if n == FUMBLE else plain * (n > 5))
    lost = TWO_DR.map(lambda n: Die({30: 1, 0: 5}) if n == FUMBLE else dodge if n <= 7 else 0)
    odds = attack_odds(hit=7, dodge=5, damage=12, armor=2, hp=30)
    assert (odds.damage, odds.lands) == (lost.mean(), lost.probability(">", 0))
    assert odds.fells == lost.probability(">=", 25)


@pytest.mark.parametrize(
    ("status", "instant_death", "hp"),
    [(None, True, 30), ("paralysis", False, 14), ("stone", True, 30), ("sleep", True, 30)],
)
def test_an_attack_offer_agrees_with_the_engine(status, instant_death, hp):
    game = example_game("A")
    do(game, "configure", settings={"instant_death": instant_death})
    do(game, "start_fight", key="duel")
    do(game, "set_numbers", who="G", values={"hp": hp})
    if status:
        do(game, "afflict", who="G", status=status)
    do(game, "wait", who="G")
    attack = Attack("A", "sword", "G")
    lands = damage = 0
    for after, chance in endings(game, attack):
        lands += chance * any("G: " in str(e.secret) and e.tone == "harm" for e in after.events)
        damage += chance * (hp - after.character("G").hp)
    assert [figure.value for figure in attack.odds(game, GM).figures] == [lands, damage]


def test_a_check_offer_agrees_with_the_engine_and_says_what_ep_adds():
    game = example_game("A")
    do(game, "afflict", who="A", status="paralysis")
    do(game, "set_numbers", who="A", values={"ep": 5})
    check = MakeCheck("A", "STR", -1)
    passed = sum(p for after, p in endings(game, check) if after.events[0].tone == "success")
    odds = check.odds(game, Seat(characters=frozenset("A")))
    assert odds.figures[0].value == passed == Fraction(9, 36)
    assert str(odds.advice) == "With 5 EP: 89%"


def test_a_contest_offer_agrees_with_the_engine():
    weak = {"abilities": {"STR": 1}}
    game = example_game(G=weak, H=weak)
    do(game, "bring_npcs", key="G")
    do(game, "bring_npcs", key="H")
    do(game, "set_numbers", who="G", values={"STR": 2})
    contest = Contest(("G", "H"))
    won = sum(
        p
        for after, p in endings(game, contest)
        if str(after.events[-1].text) == "G wins the contest."
    )
    assert contest.odds(game, GM).figures[0].value == won


def test_questions():
    answers = {question.name: question.ask(question.example) for question in QUESTIONS}
    assert answers["check"] == {"success": Fraction(5, 9), "fumble": Fraction(1, 36)}
    assert answers["boost"]["gain"] == Fraction(34 - 14, 36)
    assert sum(answers["contest"].values()) == 1
    assert answers["attack"]["boosted_damage"] > answers["attack"]["damage"]
