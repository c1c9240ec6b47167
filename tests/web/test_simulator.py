import multiprocessing
import re

import pytest
from msgspec.structs import replace

from rokumen.packs import Library, shipped
from rokumen.simulate import Matchup, Simulation
from rokumen.web.simulator import runs
from rokumen.web.simulator.bench import Bench
from tests.support.server import HOST_KEY, ApiSeat, wait_until

PACK = shipped("brave", "escape")
HOSTS, ROOMS = "/simulate?system=brave&pack=escape", "/r/{room}/simulate"
FORM = Bench("", PACK, PACK.characters).suggestion("eater") | {"trials": "20"}
LONG = {"trials": "100000"}


@pytest.fixture
def host(server):
    return ApiSeat(server, "", HOST_KEY)


def start(seat, page, **changes):
    """The address of the new run."""
    reply = seat.request("POST", page, data=FORM | changes)
    assert reply.status_code == 303, reply.text
    path, run = re.fullmatch(r"(.*)\?.*run=(.*)#answer", reply.headers["location"]).groups()
    return f"{path}/{run}"


def answer(seat, run, sign="A typical fight"):
    return wait_until(lambda: sign in (text := seat.request("GET", run).text) and text)


def test_the_page_gives_the_same_figures_as_the_library(host):
    shown = answer(host, start(host, HOSTS, seed="９", policy="reckless", trials=" ２０ "))
    matchup = Matchup(PACK, (*PACK.characters.values(),), PACK.fights["eater"], policy="reckless")
    report = Simulation(matchup, trials=20, seed=9).run(workers=0)
    for figure in (report.victory, report.rounds, report.spent[0][1]):
        assert f"<b>{figure}</b> <small>{figure.bounds}</small>" in shown
    assert "Tactics: Reckless" in shown


def test_a_link_can_name_the_fight(host):
    assert re.search(
        r'value="eater"[^>]* selected', host.request("GET", f"{HOSTS}&fight=eater").text
    )
    assert host.request("GET", "/simulate").status_code == 200
    for wrong in (f"{HOSTS}&fight=picnic", "/simulate?system=brave&pack=picnic"):
        assert "picnic" in host.request("GET", wrong).json()["reason"]


def test_the_hosts_own_packs_are_offered_and_their_text_stays_text(server, host):
    library = Library.of(server.data)
    pack = library.start("brave", "escape", "<i>Mine</i>")
    library.save(replace(pack, foes=pack.foes | {"crow": replace(pack.foes["crow"], name="<i>")}))
    page = f"/simulate?system=brave&pack={pack.id}"
    menu = host.request("GET", HOSTS).text
    assert page.replace("&", "&amp;") in menu
    shown = answer(host, start(host, page))
    assert "&lt;i&gt; ×1" in shown
    assert "<i>" not in menu + shown


def test_a_room_lends_its_party_and_settings(server):
    gm = server.room("brave", "escape")
    assert gm.request("GET", ROOMS).text.count('name="pc.') == len(PACK.characters)
    key = next(iter(PACK.characters))
    gm.do("take_ready", key=key)
    gm.do("configure", settings={"brave_max": 3})
    before = gm.look()
    assert re.findall(r'name="pc\.(.*?)"', gm.request("GET", ROOMS).text) == [key]
    shown = answer(gm, start(gm, ROOMS))
    matchup = Matchup(PACK, (PACK.characters[key],), PACK.fights["eater"], {"brave_max": 3})
    for _label, spent in Simulation(matchup, trials=20).run(workers=0).spent:
        assert f"<b>{spent}</b> <small>{spent.bounds}</small>" in shown
    assert gm.look()["step"] == before["step"]


def test_only_the_host_and_that_rooms_gm_may_use_it(server, host):
    gm, other_gm = server.room("brave"), server.room("brave")
    run, hosts_run = start(gm, ROOMS, trials="1"), start(host, HOSTS, trials="1")

    def statuses(seat, page, run):
        calls = [("GET", page), ("POST", page), ("GET", run), ("POST", f"{run}/cancel")]
        return {seat.request(method, path, data=FORM).status_code for method, path in calls}

    page = ROOMS.format(room=gm.room)
    assert statuses(gm.join("Aya"), page, run) == {403}
    assert statuses(other_gm, page, run) == {401}
    assert statuses(ApiSeat(server, "", "guess"), page, run) == {401}
    assert statuses(gm, HOSTS, hosts_run) == {401}
    assert host.request("GET", run).status_code == 200
    for id_ in (run.rpartition("/")[2], hosts_run.rpartition("/")[2]):
        assert other_gm.request("GET", f"{ROOMS}/{id_}").status_code == 404
        assert 'id="state"' not in other_gm.request("GET", f"{ROOMS}?run={id_}").text


def test_a_cancelled_run_keeps_its_estimate_and_the_table_plays_on(server):
    others = set(multiprocessing.active_children())
    gm = server.room("brave")
    run = start(gm, ROOMS, **LONG)
    assert "data-follow" in answer(gm, run, "Chance of death")
    gm.do("say", text="2D6")
    shown = gm.request("POST", f"{run}/cancel").text
    assert "Cancelled." in shown
    assert "Chance of death" in shown
    assert "data-follow" not in shown
    wait_until(lambda: set(multiprocessing.active_children()) <= others)


def test_runs_are_limited_and_a_new_one_replaces_ones_own(server, host):
    first, second = server.room("brave"), server.room("brave")
    old = start(first, ROOMS, **LONG)
    start(second, ROOMS, **LONG)
    refused = host.request("POST", HOSTS, data=FORM)
    assert refused.status_code == 429
    assert "At most 2 simulations" in refused.text
    start(first, ROOMS)
    assert "Stopped for a newer" in first.request("GET", old).text


def test_a_run_stops_at_the_time_limit(host, monkeypatch):
    monkeypatch.setattr(runs, "MAX_MINUTES", 0)
    assert "Chance of death" in answer(host, start(host, HOSTS, **LONG), "Stopped at the limit")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"trials": "100001"}, "Trials: give a number from 1 to 100000"),
        ({"seed": "<b>"}, "Seed: give a number"),
        ({"foe.crow": "51"}, "give a number from 0 to 50"),
        ({"foe.crow": "0", "foe.eater": ""}, "at least one foe"),
        ({"policy": "sly"}, "Tactics: choose"),
        ({"search": "on", "win": "100"}, "from 1 to 99"),
        ({"search": "on", "find": "dragon"}, "“dragon” is not one of"),
    ],
)
def test_a_mistake_is_named_and_the_form_is_kept(host, changes, cause):
    reply = host.request("POST", HOSTS, data=FORM | {"foe.sentry": "00"} | changes)
    assert reply.status_code == 400
    assert cause in reply.text
    assert 'name="foe.sentry" value="00"' in reply.text
    assert 'value="<b>"' not in reply.text


def test_a_prepared_fight_is_passed_on_as_it_is():
    pack = shipped("2dr", "fantasy")
    bench = Bench("", pack, pack.characters)
    for key, fight in pack.fights.items():
        chosen = bench.simulation(bench.suggestion(key)).matchup.fight
        assert (chosen, [*chosen.foes]) == (fight, [*fight.foes])
