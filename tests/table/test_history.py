from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.server import wait_until


def numbers(seat, who=None):
    return seat.look()["numbers"][who or seat.who]


def standing(seat):
    return [
        entry["text"] for entry in seat.log() if entry["kind"] == "rules" and not entry["struck"]
    ]


def test_a_player_undoes_their_own_unrolled_choice(gm, aya):
    before, told = numbers(aya), standing(gm)
    aya.do("set_resources", who=aya.who, values={"hp": 3})
    aya.do("say", text="Oops")
    aya.do("undo")
    assert (numbers(aya), standing(gm)) == (before, told)
    assert gm.texts()[-2:] == ["Oops", "Aya undoes “Set numbers”."]
    assert not gm.log()[-2]["struck"]


def test_past_a_roll_or_another_seats_move_it_takes_the_gm(gm, aya, ren):
    assert aya.refused("undo") == "gm_only"
    aya.do("check", who=aya.who, extra_die=True)
    assert aya.refused("undo") == "gm_only"
    gm.do("undo")
    assert numbers(aya)["brave"] == 1


def test_the_gm_undoes_a_whole_action_or_its_last_step(gm, aya, ren):
    before = gm.look()["view"], standing(gm)
    gm.do("call_check", party=[aya.who, ren.who], hp="2D", difficulty=20)
    aya.do("endure", who=aya.who)
    ren.do("endure", who=ren.who)
    gm.do("undo", whole=False)
    assert gm.look()["waiting"] == [ren.who]
    gm.do("undo")
    assert (gm.look()["view"], standing(gm)) == before


def test_undo_goes_back_to_the_start_and_no_further(gm, aya, ren):
    gm.do("undo")
    gm.do("undo")
    assert (gm.look()["roster"], standing(gm)) == ([], [])
    assert gm.refused("undo") == "nothing_to_undo"
    assert len(gm.look()["people"]) == 3


def test_an_amendment_strikes_out_what_it_replaces_until_it_is_undone(server, gm, aya):
    gm.do("call_check", party=[aya.who], hp="1D", difficulty=12)
    full = numbers(aya)["hp"]
    server.load_dice("15 4")
    aya.do("endure", who=aya.who)
    hurt = standing(gm)
    assert numbers(aya)["hp"] == full - 4
    server.load_dice("6")
    aya.do(**aya.offers("reroll", die=0)[0])
    assert numbers(aya)["hp"] == full
    assert hurt[-1] not in standing(gm)
    gm.do("undo", whole=False)
    assert (numbers(aya)["hp"], standing(gm)) == (full - 4, hurt)


def test_undo_passes_over_the_clock(gm, aya):
    gm.do("set_numbers", who=aya.who, values={"hp": 1})
    gm.do("start_clock")
    gm.do("undo")
    assert numbers(aya)["hp"] > 1
    assert gm.offers("pause_clock")
    assert "clock" in standing(gm)[-1]


def test_the_clock_announces_itself(gm):
    gm.do("start_clock")
    gm.do("adjust_clock", minutes=-120)
    assert wait_until(lambda: [text for text in gm.texts() if "Jamming" in text])


def test_the_gm_may_waive_an_objection_and_it_is_logged(gm, aya):
    aya.do("check", who=aya.who)
    jam = {"type": "jam", "die": 0}
    assert gm.post(jam).status_code == 400
    assert aya.post(jam, waive=True).status_code == 403
    gm.post(jam, waive=True).raise_for_status()
    assert "The GM makes an exception." in aya.texts()


def test_a_repeated_key_acts_once_even_after_a_restart(server, aya):
    roll = {"type": "say", "text": ":HP-1"}
    full = numbers(aya)["hp"]
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(lambda _: aya.post(roll, key="tap").is_success, range(4)))
    server.stop()
    server.start()
    assert aya.post(roll, key="tap").is_success
    assert numbers(aya)["hp"] == full - 1
    assert aya.post(roll | {"text": "other"}, key="tap").json()["code"] == "key_reused"


def test_a_repeat_is_acknowledged_though_it_could_not_be_done_again(gm):
    take = gm.offers("take_ready")[0]
    assert [gm.post(take, key="tap").status_code for _ in range(2)] == [200, 200]
    assert len(gm.look()["roster"]) == 1


def test_a_late_answer_is_refused_but_players_may_cross(gm, aya, ren):
    check, step = {"type": "check", "who": aya.who}, aya.look()["step"]
    ren.do("check", who=ren.who)
    assert aya.post(check, step=step).is_success
    assert gm.post(check, step=step).json()["code"] == "stale"
    step = aya.look()["step"]
    gm.do("set_numbers", who=aya.who, values={"hp": 2})
    assert aya.post(check, step=step).json()["code"] == "stale"


def test_two_answers_to_one_prompt(gm, aya):
    gm.do("call_check", party=[aya.who])
    answer, step = {"type": "endure", "who": aya.who}, aya.look()["step"]
    with ThreadPoolExecutor(2) as threads:
        replies = threads.map(lambda seat: seat.post(answer, step=step).status_code, (gm, aya))
    assert sorted(replies) == [200, 409]


@pytest.mark.parametrize(
    "command",
    [
        {},
        {"type": "fly"},
        {"type": ["say"]},
        {"type": "say"},
        {"type": "say", "text": 5},
        {"type": "say", "text": "hi", "colour": "red"},
        {"type": "check", "who": "garo", "difficulty": "nine"},
        {"type": "check", "who": "garo", "difficulty": 10**30},
        {"type": "check", "who": "nobody"},
    ],
)
def test_a_malformed_command_changes_nothing(gm, aya, command):
    before = gm.look(), gm.log()
    reply = gm.post(command)
    assert (reply.status_code, bool(reply.json()["reason"])) == (400, True)
    assert (gm.look(), gm.log()) == before
