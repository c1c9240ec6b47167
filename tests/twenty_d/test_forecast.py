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
    assert (shown["Success"], shown["Within 2 rolls"]) == (Fraction(1, 6), Fraction(10, 36))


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
