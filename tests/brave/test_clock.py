"""The clock's alarm, and undo (BRV-TIM-01, BRV-TIM-02)."""

from rokumen.kernel.seat import GM
from tests.brave.party import do, game_of


def ring(game):
    game.now, command = game.alarm()
    return [str(event.text) for event in game.play(command)]


def test_the_alarm_announces_the_unlock_and_the_limit_once_each():
    game = game_of("garo")
    assert game.alarm() is None
    do(game, "start_clock")
    assert ring(game) == ["Under 60 minutes left! Release skills, Jamming and Burst are unlocked."]
    assert 7200 < game.now < 7201
    assert ring(game) == ["Time is up!"]
    assert 10800 < game.now < 10801
    assert game.alarm() is None
    assert game.state.ending is None


def test_undo_gives_no_time_back_even_through_a_reroll():
    game = game_of("garo")
    do(game, "check", "11", who="garo")
    earlier = game.state
    do(game, "start_clock")
    do(game, "rest", "11", party=["garo"])
    game.now = 600
    game.undo_to(earlier)
    do(game, "reroll", "6", who="garo")
    assert game.view(GM).clock.reading == "2:50:00"


def test_undoing_a_new_session_brings_back_the_old_clock():
    game = game_of("garo")
    do(game, "adjust_clock", minutes=-180)
    do(game, "adjust_clock", minutes=-1)
    do(game, "confirm_time_out")
    earlier = game.state
    do(game, "new_session")
    assert game.view(GM).clock.reading == "3:00:00"
    game.undo_to(earlier)
    assert game.state == earlier
