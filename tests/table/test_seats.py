import pytest

from rokumen.systems import SYSTEMS, system
from rokumen.table.commands import TABLE_COMMANDS


def sit_down(gm, invite, name="Late"):
    return gm.server.http.post(f"/api/rooms/{gm.room}/seats", json={"invite": invite, "name": name})


def look(seat):
    return seat.request("GET", "/api/rooms/{room}")


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_no_system_shadows_a_table_command(system_id):
    tags = [kind.__struct_config__.tag for kind in system(system_id).commands]
    assert len(tags) == len(set(tags))
    assert not set(tags) & set(TABLE_COMMANDS)


def test_a_ready_character_goes_to_one_player(gm, aya, ren):
    assert ren.refused("take_ready", key=aya.who) == "taken"
    assert ren.refused("take_character", who=aya.who) == "taken"
    assert ren.refused("set_resources", who=aya.who, values={"hp": 1}) == "not_yours"
    assert {offer.get("who") for offer in ren.offers()} <= {None, ren.who}


def test_the_gm_hands_characters_over(gm, aya, ren):
    gm.do("assign_character", who=aya.who, seat=ren.id)
    assert aya.refused("set_resources", who=aya.who, values={"hp": 9}) == "not_yours"
    ren.do("set_resources", who=aya.who, values={"hp": 9})
    gm.do("assign_character", who=aya.who, seat="gm")
    aya.do("take_character", who=aya.who)
    aya.do("set_resources", who=aya.who, values={"hp": 8})


def test_a_character_taken_again_after_an_undo_is_its_new_players_alone(gm, aya):
    aya.do("write_notes", who=aya.who, notes="private")
    aya.do("undo")
    ren = gm.join("Ren")
    ren.do("take_ready", key=aya.who)
    assert [person["characters"] for person in gm.look()["people"]] == [[], [], [aya.who]]


def test_an_ally_who_is_taken_back_is_the_gms_again(server):
    gm = server.room("20d")
    aya = gm.join("Aya")
    gm.do("take_ready", key="hilda")
    gm.do("introduce", key="marga")
    gm.post({"type": "hand_over", "who": "marga"}, waive=True).raise_for_status()
    gm.do("assign_character", who="marga", seat=aya.look()["seat"])
    aya.do("say", text="Arr", who="marga")
    gm.do("undo")
    assert aya.refused("say", text="Arr", who="marga") == "not_yours"


def test_a_spectator_only_watches_and_chats(gm, aya):
    watcher = gm.join("Mio", spectator=True)
    watcher.do("say", text="Go!")
    assert watcher.offers() == []
    assert watcher.refused(**aya.offers("take_ready")[0]) == "spectator"
    assert watcher.refused("write_memo", text="mine") == "spectator"


def test_a_removed_or_reissued_seat_loses_its_token(gm, aya, ren):
    gm.do("remove_seat", seat=ren.id)
    assert look(ren).status_code == 401
    token = gm.do("reissue_seat", seat=aya.id)["token"]
    assert look(aya).status_code == 401
    aya.token = token
    aya.do("set_resources", who=aya.who, values={"hp": 9})
    assert gm.refused("remove_seat", seat="gm") == "gm_seat"


def test_locking_and_replacing_the_invite(gm):
    gm.do("set_room", locked=True)
    assert sit_down(gm, gm.invite).json()["code"] == "room_locked"
    gm.do("set_room", locked=False)
    gm.do("replace_invite")
    assert sit_down(gm, gm.invite).json()["code"] == "bad_invite"
    assert sit_down(gm, gm.look()["invite"]).status_code == 201


def test_strangers_failures_never_block_a_friend(gm):
    codes = {sit_down(gm, f"guess-{n}").json()["code"] for n in range(120)}
    assert codes == {"bad_invite", "too_fast"}
    assert sit_down(gm, gm.invite).status_code == 201


def test_a_room_has_32_seats(gm):
    for number in range(31):
        gm.join(f"Player {number}")
    assert sit_down(gm, gm.invite).json()["code"] == "room_full"


def test_tokens_are_not_stored(server, gm, aya):
    stored = b"".join(path.read_bytes() for path in server.data.glob("rokumen.sqlite3*"))
    assert gm.invite.encode() in stored
    assert aya.token.encode() not in stored
    assert gm.token.encode() not in stored


def test_handouts_reach_only_their_holders(gm, aya, ren):
    key = next(iter(gm.look()["handouts"]))
    before = ren.log()
    gm.do("hand_out", key=key, seats=[aya.id])
    assert list(aya.look()["handouts"]) == [key]
    assert (ren.look()["handouts"], ren.log()) == ({}, before)


def test_the_memo_is_not_written_over_unseen(aya, ren):
    aya.do("write_memo", text="The key is under the mat", was="")
    assert ren.refused("write_memo", text="Buy rope", was="") == "stale"
    assert ren.look()["memo"] == "The key is under the mat"
