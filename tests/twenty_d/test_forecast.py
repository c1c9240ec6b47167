"""The odds that the table shows before a roll."""

from fractions import Fraction
from itertools import product

from msgspec.structs import replace

from rokumen.kernel.seat import GM, Seat
from rokumen.systems.twenty_d.game import TwentyD
from tests.twenty_d.table import admit, do, new_game, offered

PLAYER = Seat(characters=frozenset({"a"}))


def figures(game, dice, seat=PLAYER):
    (offer,) = offered(game, "challenge", seat)
    odds = replace(offer.command, dice=dice).odds(game, seat)
    return {str(figure.label): figure.value for figure in odds.figures}, odds.spread


def test_they_are_what_playing_every_roll_gives():
    game = new_game()
    admit(game, "a", meteor=1)
    do(game, "set_numbers", who="a", values={"fatigue": 17})
    do(game, "declare", who="a", effect="INT1", number=2)
    endings = []
    for faces in product("123456", repeat=3):
        do(
            trial := TwentyD(game.pack, game.state),
            "challenge",
            who="a",
            dice=3,
            faces="".join(faces),
        )
        endings.append((trial.state.last, trial.character("a")))

    def mean(measure):
        return Fraction(sum(measure(*ending) for ending in endings), len(endings))

    assert figures(game, 3)[0] == {
        "Success": mean(lambda last, who: last.done.passed),
        "With 1 meteor": mean(lambda last, who: last.done.result >= 1),
        "Expected fatigue": mean(lambda last, who: who.fatigue - 17),
        "Fumble": mean(lambda last, who: last.series.fumbled),
        "Collapse": mean(lambda last, who: not who.active),
    }


def test_a_chain_shows_the_rest_of_the_series_as_far_as_the_gauge_goes():
    game = new_game()
    admit(game, "a", stars={"sense": 2})
    do(game, "set_numbers", who="a", values={"sense_gauge": 3})
    do(game, "declare", who="a", effect="SEN2", number=2)
    do(game, "challenge", who="a", dice=1, faces="6")
    shown = figures(game, 1)[0]
    assert (shown["Success"], shown["Within 2 such rolls"]) == (Fraction(1, 6), Fraction(10, 36))


def test_a_hidden_target_gives_a_player_only_the_spread():
    game = new_game()
    admit(game, "a")
    do(game, "call_check", characters=["a"], check="sense", target=1, secret=True)
    assert figures(game, 1) == (
        {
            "Expected result": Fraction(1, 6),
            "Expected fatigue": Fraction(1, 6),
            "Fumble": Fraction(1, 6),
        },
        ((0, Fraction(5, 6)), (1, Fraction(1, 6))),
    )
    assert figures(game, 1, GM)[0]["Success"] == Fraction(1, 6)


def advice(game):
    (offer,) = offered(game, "challenge", PLAYER)
    return str(offer.command.odds(game, PLAYER).advice)


def attacking(effect, distance, numbers=None, **sheet):
    game = new_game(
        foes={"foe": {"name": "Foe"}},
        fights={"duel": {"name": "Duel", "foes": {"foe": 1}, "distance": distance}},
    )
    admit(game, "a", **sheet)
    do(game, "set_numbers", who="a", values=numbers or {})
    do(game, "open_fight", key="duel")
    do(game, "take_turn", who="a", effect=effect, target="foe")
    return game


def test_they_say_what_they_leave_out():
    assert advice(attacking("RNG1", "range")) == ""
    assert advice(attacking("RNG1", "long")) == "Not counted: halving at long range"
    swordsman = {"stars": {"special": 5}, "lists": {"special": "swordsman"}}
    assert advice(attacking("SWD5", "close", **swordsman)) == "Not counted: +3 damage on a hit"


def test_bare_hands_count_their_wounds_and_warn_of_a_fatal_one():
    game = attacking("MEL1", "close", {"wounds": 8})
    assert figures(game, 2)[0]["Expected fatigue and wounds"] == Fraction(1, 3)
    assert advice(game) == ""
    assert advice(attacking("MEL1", "close", {"wounds": 9})) == "A foul could be a fatal wound."


def test_a_chain_is_not_followed_past_a_wound_that_could_end_it():
    game = attacking("MEL1", "close", {"wounds": 8}, stars={"melee": 3})
    do(game, "set_target", target=5)
    assert "Within 2 such rolls" in figures(game, 6)[0]
