import pytest


@pytest.fixture
def gm(server):
    return server.room("brave")


def _player(gm, name):
    seat = gm.join(name)
    seat.who = (
        seat.do(**seat.offers("take_ready")[0]) and seat.look()["people"][-1]["characters"][0]
    )
    seat.id = seat.look()["seat"]
    return seat


@pytest.fixture
def aya(gm):
    return _player(gm, "Aya")


@pytest.fixture
def ren(gm, aya):
    return _player(gm, "Ren")
