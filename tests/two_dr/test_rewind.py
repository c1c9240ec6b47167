"""The rewind in a real room, whose history is where the past comes from."""


def test_the_gm_picks_the_moment_and_the_price_survives(server):
    gm = server.room("2dr", "fantasy")
    aya = gm.join("Aya")
    aya.do("take_ready", key="garo")
    gm.do("set_numbers", who="garo", values={"ep": 23})
    gm.do("harm", who="garo", amount=99)
    aya.do("rewind", who="garo")
    assert not aya.offers("grant_rewind")

    (latest,) = gm.offers("grant_rewind")
    gm.do(**latest)
    garo = aya.look()["view"]["cards"]["garo"]["vitals"]
    assert (garo["hp"], garo["ep"]) == (32, 3)
