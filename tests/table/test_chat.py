import pytest


def hp(seat, who=None):
    return seat.look()["numbers"][who or seat.who]["hp"]


def test_a_line_is_spoken_as_the_players_character(gm, aya):
    aya.do("say", text="  Hello\r\nall ")
    aya.do("say", text="Back in five", who="", tab="other")
    in_character, out_of_character = gm.log()[-2:]
    assert (in_character["text"], in_character["who"]) == ("Hello\nall", aya.who)
    assert (out_of_character["speaker"], out_of_character["tab"]) == ("Aya", "other")


def test_nobody_speaks_as_anothers_character(aya, ren):
    assert ren.refused("say", text="I give up", who=aya.who) == "not_yours"


@pytest.mark.parametrize(
    ("typed", "faces", "logged"),
    [
        (
            "３ｄ６＋２＞＝１０　跳躍",
            "263",
            "３ｄ６＋２＞＝１０　跳躍 (3D6+2>=10) ＞ 11[2,6,3]+2 ＞ 13 ＞ 成功",
        ),
        ("3D6+1 4回目の挑戦", "111", "3D6+1 4回目の挑戦 (3D6+1) ＞ 3[1,1,1]+1 ＞ 4"),
        ("300 ゴールド払います", "", "300 ゴールド払います"),
        (":-) fine", "", ":-) fine"),
        (
            "/roll-table\n天気\n1D2\n1:晴れ\n2:雨",
            "2",
            "/roll-table\n天気\n1D2\n1:晴れ\n2:雨 天気(2) ＞ 雨",
        ),
    ],
)
def test_what_people_type(server, gm, aya, typed, faces, logged):
    server.load_dice(faces)
    aya.do("say", text=typed)
    assert gm.texts()[-1] == logged


def test_a_target_after_a_space_is_a_comment_and_the_sender_is_told(server, aya):
    server.load_dice("123")
    assert "comment" in aya.do("say", text="3D6 >= 11")["notice"]
    assert aya.texts()[-1].endswith("(3D6) ＞ 6[1,2,3] ＞ 6")


@pytest.mark.parametrize("text", ["S2D6", "S4+3D6", "x2 s1d6"])
def test_a_secret_roll_reaches_its_player_and_the_gm_alone(server, gm, aya, ren, text):
    before = ren.log()
    aya.do("say", text=text)
    server.stop()
    server.start()
    assert aya.log()[-1]["private"]
    assert gm.texts()[-1] == aya.texts()[-1]
    assert ren.log() == before


def test_a_secret_2dr_roll_gives_away_no_six(server):
    gm = server.room("2dr")
    aya, ren = gm.join("Aya"), gm.join("Ren")
    aya.do(**aya.offers("take_ready")[0])
    before = ren.look(), ren.log()
    server.load_dice("66")
    aya.do("say", text="S2DR<=5")
    assert aya.log()[-1]["result"]
    assert (ren.look(), ren.log()) == before


def test_a_secret_roll_can_be_revealed_by_whoever_saw_it(gm, aya, ren):
    aya.do("say", text="S2D6")
    secret = aya.log()[-1]
    assert ren.refused("reveal_roll", seq=secret["seq"]) == "no_secret_roll"
    aya.do("reveal_roll", seq=secret["seq"])
    assert ren.texts()[-2:] == ["Aya reveals a secret roll.", secret["text"]]


def test_a_whisper_is_not_even_the_gms(gm, aya, ren):
    aya.do("say", text="1D6 between us", to=[ren.id])
    assert ren.log()[-1]["whispered_to"] == ["Ren"]
    assert not [text for text in gm.texts() if "between us" in text]
    assert ren.refused("reveal_roll", seq=ren.log()[-1]["seq"]) == "no_secret_roll"


def test_seq_counts_only_what_a_seat_may_see(gm, aya, ren):
    for number in range(45):
        aya.do("say", text=f"S1D6 secret {number}")
        ren.do("say", text=f"open {number}")
        gm.do("say", text=f"aside {number}", to=[ren.id])
    late = gm.join("Late")
    for seat, kinds in ((gm, 3), (aya, 2), (ren, 2), (late, 1)):
        log = seat.log()
        assert [entry["seq"] for entry in log] == list(range(1, len(log) + 1))
        assert sum(entry["kind"] == "chat" for entry in log) == 45 * kinds
        for after in (7, 8, 9, len(log) - 1):
            page = seat.request("GET", "/api/rooms/{room}/log", params={"after": after})
            assert page.json()["entries"] == log[after : after + 100]


@pytest.mark.parametrize(
    "text", [":HP-(5-{防御})", "：ｈｐー（５－｛防御｝）", ":HP-4+1 ouch", ":HP=6"]
)
def test_a_typed_change_goes_through_the_engine(gm, aya, text):
    gm.do("set_numbers", who=aya.who, values={"hp": 9})
    aya.do("write_notes", who=aya.who, palette="//防御=2")
    aya.do("say", text=text)
    assert hp(gm, aya.who) == 6
    assert "HP 9 → 6" in gm.texts()[-1]
    aya.do("undo")
    assert hp(aya) == 9


def test_a_rolled_change_shows_its_dice_and_only_the_gm_undoes_it(server, gm, aya):
    full = hp(aya)
    server.load_dice("4")
    aya.do("say", text=":HP-1D6")
    assert hp(aya) == full - 4
    assert "4[4]" in gm.texts()[-2]
    assert aya.refused("undo") == "gm_only"


def test_a_player_cannot_type_a_change_to_an_ability(gm, aya):
    assert aya.refused("say", text=":Valor+5") == "no_such_number"
    before = gm.look()["numbers"][aya.who]["valor"]
    gm.do("say", text=":Valor+1", who=aya.who)
    assert gm.look()["numbers"][aya.who]["valor"] == before + 1


def test_labels_are_known_in_both_languages(aya):
    valor = aya.look()["numbers"][aya.who]["valor"]
    reply = aya.do("say", text="{Valor} {VALOR} {武勇} {nothing}")
    assert aya.texts()[-1] == f"{valor} {valor} {valor} {{nothing}}"
    assert "nothing" in reply["notice"]


def test_variables_that_feed_on_themselves_are_refused(aya):
    aya.do("write_notes", who=aya.who, palette="//a=" + "{a}" * 50)
    assert aya.refused("say", text="{a}") == "too_large"


def test_a_plain_token_keeps_its_counters(gm, aya):
    piece = {"name": "Kuro", "counters": [{"label": "SAN", "value": 50, "maximum": 60}]}
    who = aya.do("add_piece", piece=piece | {"params": {"POW": "11"}})["who"]
    aya.do("say", text=":SAN-{POW}", who=who)
    assert gm.look()["pieces"][who]["counters"][0]["value"] == 39
    aya.do("undo")
    assert gm.look()["pieces"][who]["counters"][0]["value"] == 50


def test_lines_and_dice_have_limits(aya):
    before = aya.log()
    assert aya.refused("say", text="あ" * 10_001) == "bad_value"
    assert "200" in aya.post({"type": "say", "text": "201D6"}).json()["reason"]
    assert aya.refused("say", text="hello", tab="nowhere") == "no_such_tab"
    assert aya.log() == before
    aya.do("say", text="あ" * 10_000)


def test_real_dice_are_asked_for_and_marked(gm, aya):
    roll = {"type": "say", "text": "2D6"}
    assert aya.post(roll, faces=[3, 4]).json()["code"] == "no_real_dice"
    gm.do("set_room", real_dice=True)
    assert aya.post(roll, faces=[3]).json()["next_roll"]["count"] == 2
    assert aya.post(roll, faces=[3, 7]).json()["code"] == "bad_face"
    assert aya.post(roll, faces=[3, 4, 5]).json()["code"] == "bad_face"
    aya.post(roll, faces=[3, 4]).raise_for_status()
    assert (gm.log()[-1]["result"], gm.log()[-1]["real_dice"]) == ("(2D6) ＞ 7[3,4] ＞ 7", True)
