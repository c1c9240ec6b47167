import pytest

from rokumen.systems.brave import views
from tests.safety.probes import Screen, open_socket


@pytest.fixture
def gm(server):
    gm = server.room("brave")
    for key in ("garo", "suzu"):
        gm.do("take_ready", key=key)
    return gm


def test_a_seat_is_sent_only_what_changed(gm):
    aya = gm.join("Aya")
    with open_socket(aya) as socket:
        screen = Screen(socket)
        assert {"party", "slot-garo", "slot-suzu", "tray"} <= set(screen.catch_up()["regions"])
        gm.do("say", text="Hello")
        assert screen.catch_up()["regions"] == {}
        gm.do("set_numbers", who="garo", values={"hp": 3})
        assert set(screen.catch_up()["regions"]) == {"slot-garo", "step"}


def test_a_view_that_cannot_be_drawn_leaves_undo_in_reach(gm, monkeypatch, caplog):
    with open_socket(gm) as socket:
        screen = Screen(socket)
        screen.catch_up()
        with monkeypatch.context() as patch:
            patch.setattr(views, "table", lambda game, seat: 1 / 0)
            gm.do("set_numbers", who="garo", values={"hp": 3})
            broken = screen.catch_up()["regions"]
        assert broken["party"] == broken["tray"] != ""
        assert "Set numbers" in broken["tools"]
        assert "ZeroDivisionError" in caplog.text
        caplog.clear()
        mended = screen.catch_up(request={"command": {"type": "undo"}})["regions"]
        assert {"party", "slot-garo", "slot-suzu", "tray"} <= set(mended)
