"""Characters in Rokumen's own file, CCFOLIA's clipboard and Udonarium's zip."""

import io
import json
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

import rokumen
from rokumen.exchange.arrival import Reception
from rokumen.exchange.characters import Character
from rokumen.exchange.departure import FORMS, Departure
from rokumen.exchange.reading import read_characters
from rokumen.i18n import say
from rokumen.kernel.common import SetResources
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM
from rokumen.packs import convert, shipped, shipped_ids
from rokumen.packs.shapes import as_data
from rokumen.systems import SYSTEMS, system
from rokumen.table.records import Counter, Piece

CASES = Path(__file__).parents[3] / "shared" / "cases"
GAMES = [(s, p) for s in SYSTEMS for p in shipped_ids(s) if shipped(s, p).characters]
needs_cases = pytest.mark.skipif(not CASES.exists(), reason="../shared/cases is absent")


def new_game(system_id, pack_id=None, **changes):
    pack = shipped(system_id, pack_id or dict(GAMES[::-1])[system_id])
    return system(system_id)(replace(pack, **changes), dice=SeededDice(1))


def arrivals(game, content, language="en"):
    found = read_characters(io.BytesIO(content), "file")
    return [Reception(game, language).receive(each) for each in found]


def clipboard(params=(), status=(), **data):
    data |= {
        "params": [{"label": label, "value": value} for label, value in dict(params).items()],
        "status": [dict(zip(("label", "value", "max"), row, strict=False)) for row in status],
    }
    return json.dumps({"kind": "character", "data": {"name": "Aki", **data}}).encode()


def numbers(game, who):
    return {number.key: number.value for number in game.numbers(GM, who)}


def told(arrival):
    return "\n".join(map(str, [arrival.obstacle, *arrival.report]))


def in_language(sheet, language):
    texts = {"name", "profile", "gender", "age"} & set(sheet.__struct_fields__)
    return replace(sheet, **{name: say(getattr(sheet, name), language) for name in texts})


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("system_id", "pack_id"), GAMES)
def test_characters_come_back_as_they_left(system_id, pack_id, form, language):
    game = new_game(system_id, pack_id)
    for sheet in [*game.pack.characters.values(), *(game.random_sheet() for _ in range(5))]:
        who = game.admit(sheet)
        spent = {
            key: abs(n.value - 1) for key, n in SetResources(who).numbers(game).items() if n.high
        }
        game.play(SetResources(who, spent))
        file = Departure(game, who, language, "1D6 luck", "Owes Ren.\nTwice.").file(form)

        (arrival,) = arrivals(other := new_game(system_id, pack_id), file.content)
        back, kept = arrival.guest.join(other), game.sheet(who)
        assert other.sheet(back) == (kept if form == "rokumen" else in_language(kept, language))
        assert numbers(other, back) == numbers(game, who)
        assert (arrival.palette, arrival.notes) == ("1D6 luck", "Owes Ren.\nTwice.")
        assert all(str(line).startswith("Carried over") for line in arrival.report), told(arrival)


GROWN = {
    "20d": {"stars": {"melee": 30}, "meteor": 3, "growth": 17},
    "2dr": {
        "abilities": {"STR": 8, "DEX": 4, "SEN": 5, "WIS": 3},
        "growth": {"WIS": 4, "SEN": -1},
        "weapons": [{"key": "longsword", "hit_upgrades": 2}, {"key": "longsword", "stowed": True}],
        "items": {"potion": 3},
        "exp": 12,
        "money": 1234,
    },
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("system_id", GROWN)
def test_growth_travels(system_id, form):
    game = new_game(system_id)
    who = game.admit(convert({"name": "Old hand", **GROWN[system_id]}, game.sheet_type))
    (arrival,) = arrivals(new_game(system_id), Departure(game, who, "ja").file(form).content)
    assert arrival.guest.sheet == game.sheet(who)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("key", "name"), [("odd", "Sword, (odd)"), ("a,b (c)", "Longsword")])
def test_a_worlds_own_gear_travels_within_it_and_is_named_elsewhere(form, key, name):
    weapons = new_game("2dr").pack.weapons
    own = {"name": "Mine", "weapons": weapons | {key: replace(weapons["longsword"], name=name)}}
    game = new_game("2dr", **own)
    who = game.admit(convert({"name": "Aki", "weapons": [{"key": key}]}, game.sheet_type))
    content = Departure(game, who, "en").file(form).content

    assert arrivals(new_game("2dr", **own), content)[0].guest.sheet == game.sheet(who)
    (elsewhere,) = arrivals(new_game("2dr"), content)
    if form == "rokumen":
        assert f"It was made for “Mine”. This game's pack has no {key}." in told(elsewhere)
    else:
        assert "Not in this game" in told(elsewhere)
        assert elsewhere.notes.startswith("Weapons: ")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("theirs", "ours"), [(a, b) for a in SYSTEMS for b in SYSTEMS if a != b])
def test_another_systems_character_is_only_a_token(theirs, ours, form):
    game = new_game(theirs)
    content = Departure(game, game.admit(game.random_sheet()), "en").file(form).content
    (arrival,) = arrivals(new_game(ours), content)
    assert isinstance(arrival.guest, Piece)
    assert arrival.obstacle
    assert len(arrival.guest.counters) >= 3


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("system_id", SYSTEMS)
def test_palettes_run_in_tools_that_know_only_common_commands(system_id, language):
    game = new_game(system_id)
    who = game.admit(game.random_sheet())
    key = game.numbers(GM, who)[-2].key
    ours = [c.examples[0] for c in rokumen.rolling.dice_system(system_id).commands]
    departure = Departure(game, who, language, "\n".join([*ours, f"1D6+{{{key.upper()}}}"]))

    data = json.loads(departure.file("ccfolia").content)["data"]
    assert all(type(s["value"]) is type(s["max"]) is int for s in data["status"])
    assert all(type(param["value"]) is str for param in data["params"])
    values = {each["label"]: str(each["value"]) for each in data["status"] + data["params"]}
    changes = re.findall(r"^:(.+)[-+]\d+$", data["commands"], re.MULTILINE)
    assert set(changes) <= {status["label"] for status in data["status"]}
    rolls = [line for line in data["commands"].splitlines() if not line.startswith(":")]

    xml = zipfile.ZipFile(io.BytesIO(departure.file("udonarium").content)).read("data.xml")
    root = ElementTree.fromstring(xml)
    leaves = {d.get("name"): d.get("currentValue", d.text) for d in [*root.iter("data")][::-1]}
    assert root.findtext("chat-palette").splitlines() == rolls
    assert rolls[-1].startswith("1D6+{")
    for known in (values, leaves):
        for line in rolls:
            assert rokumen.roll(line.format_map(known), "DiceBot"), line


@pytest.mark.parametrize("form", FORMS)
def test_names_stay_text_and_files_carry_the_credit(form):
    game, name = new_game("20d"), '../<b>&"アキ"</b>]]>'
    who = game.admit(replace(game.random_sheet(), name=name, profile="a\x00b"))
    file = Departure(game, who, "en").file(form)
    assert file.name.startswith("b-アキ-b.")
    assert arrivals(game, file.content)[0].name == name
    zipped = form == "udonarium" and zipfile.ZipFile(io.BytesIO(file.content)).read("data.xml")
    assert say(game.credit, "en") in (zipped or file.content).decode()


def test_20d_abilities_may_go_by_their_lists_names():
    game = new_game("20d", "fantasy")
    usual = ("sense", "crime", "athletics", "melee", "rapport", "ranged", "intellect", "society")
    lists = {say(game.pack.lists[key].name, "ja"): "★３" for key in ("mage", "tamer", "guild")}
    (arrival,) = arrivals(game, clipboard(dict.fromkeys(usual, "1") | lists, [("流星", 1, 4)]))
    sheet = arrival.guest.sheet
    assert sheet.lists == {"special": "mage", "tech": "tamer", "background": "guild"}
    assert (sheet.stars["special"], sheet.meteor, arrival.guest.current) == (3, 4, {"meteor": 1})


SCORES = {"筋力(STR)": "9", "敏捷": "6", "【感覚】": "4", "Wisdom": "3"}


def test_what_differs_from_the_file_is_reported():
    params = SCORES | {"HP(馬)": "8", "武器": "ロングソード、斬鉄剣", "命中": "2"}
    (arrival,) = arrivals(new_game("2dr"), clipboard(params, [("HP", 50, 60), ("MP", "5/17")]))
    assert arrival.guest.sheet.growth == {"STR": 2}
    assert "HP 35/35 (the file has 50/60)" in told(arrival)
    assert "Carried over: MP 5/17" in told(arrival)
    assert "斬鉄剣" in told(arrival)
    assert arrival.notes == "武器: ロングソード、斬鉄剣\nHP(馬): 8"


def test_a_brave_character_without_a_class_is_not_given_one():
    scores = {"武勇": "4", "敏捷": "3", "開拓": "2", "魔導": "1"}
    (arrival,) = arrivals(new_game("brave"), clipboard(scores))
    assert str(arrival.obstacle) == "It has no “Main class”, which Brave needs."
    assert isinstance(
        arrivals(new_game("brave"), clipboard(scores | {"メインクラス": "戦士"}))[0].guest,
        Character,
    )


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b'format = 2\nsystem = "new"\n[hero]', "newer_format", "newer Rokumen"),
        (b'format = 1\nsystem = "2dr"\n[character]\nnmae = "A"', "bad_file", "character.nmae"),
        (b'format = 1\nsystem = "2dr"\nid = "pack"', "bad_file", "Is it a pack"),
        (b'{"kind": "room"}', "bad_file", "not a CCFOLIA character"),
        (b'{"kind": "character", "data": {"status": 3}}', "bad_file", "status"),
        (b'{"kind": "character"', "bad_file", "not valid JSON"),
        (b'{"a":' * 100_000, "bad_file", "not valid JSON"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><character>&b;</character>', "bad_file", "entities"),
        (b"<character>", "bad_file", "not valid XML"),
        (b"<room>" + b"<character/>" * 201 + b"</room>", "too_large", "more than 200"),
        ("アキ".encode("cp932"), "bad_file", "UTF-8"),
        (b" " * (2 * 2**20 + 1), "too_large", "2 MB"),
        (b"", "bad_file", "no character"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_file_is_refused_with_its_cause(content, code, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        read_characters(io.BytesIO(content), "file")
    assert refused.value.code == code


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_the_same(form):
    game = new_game("2dr")
    sheet = replace(game.random_sheet(), profile="one\ntwo")
    clean = Departure(game, game.admit(sheet), "ja").file(form).content
    text = zipfile.ZipFile(io.BytesIO(clean)).read("data.xml") if form == "udonarium" else clean
    saved = b"\xef\xbb\xbf\r\n" + text.replace(b"\n", b"\r\n")
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("アキ/data.xml", saved)
        archive.writestr("__MACOSX/アキ/._data.xml", b"\0\5\26\7")
    for content in (saved, zipped.getvalue()):
        assert arrivals(game, content)[0].guest == arrivals(game, clean)[0].guest


@needs_cases
def test_the_loose_ccfolia_case():
    (arrival,) = arrivals(game := new_game("2dr"), (CASES / "ccfolia-loose.json").read_bytes())
    found = {n.key: n for n in game.numbers(GM, arrival.guest.join(game))}
    assert [found[key].value for key in ("STR", "DEX", "SEN", "WIS", "ep")] == [7, 6, 4, 3, 2]
    assert [(found[key].value, found[key].high) for key in ("hp", "mp")] == [(21, 33), (17, 17)]
    assert (arrival.name, arrival.notes) == ("アキ <見習い>", "出身: 港町")
    assert arrival.guest.sheet.profile == "旅の剣士\n=1+1"
    assert arrival.palette == "2B6 命中 目標{DEX}\n:HP-3"


@needs_cases
@pytest.mark.parametrize("system_id", SYSTEMS)
def test_the_udonarium_cases(system_id):
    room = arrivals(new_game(system_id), (CASES / "udonarium-room.zip").read_bytes())
    (alone,) = arrivals(new_game(system_id), (CASES / "udonarium-character.xml").read_bytes())
    assert [type(arrival.guest) for arrival in room] == [Piece] * 6
    assert (room[0].guest, room[0].notes) == (alone.guest, alone.notes)
    assert alone.guest.counters == (Counter("HP", 200, 200), Counter("MP", 100, 100))
    assert (alone.name, alone.guest.params["筋力"]) == ("モンスターA", "24")
    assert "あいうえお" in alone.notes


def test_an_endless_list_is_kept_as_notes_unread():
    (arrival,) = arrivals(new_game("2dr"), clipboard(SCORES | {"Weapons": "Dagger," * 1000}))
    assert not arrival.guest.sheet.weapons
    assert arrival.notes.count("Dagger") == 1000


def brave_hero_midway():
    game = new_game("brave")
    game.do("take_ready", key="garo")
    found = next(key for key, item in game.pack.items.items() if not item.starting)
    game.do("set_items", who="garo", items={found: 2, "potion": 0})
    game.do("set_numbers", who="garo", values={"max_hp": 40, "max_mp": 0, "valor": 9})
    game.do("set_numbers", who="garo", values={"hp": 35})
    game.change("garo", released=True)
    return game, found


def brought(game, other):
    (arrival,) = arrivals(other, Departure(game, "garo", "en").file("rokumen").content)
    return other.hero(arrival.guest.join(other))


def test_a_brave_hero_carries_on_its_session_elsewhere_but_starts_the_next_afresh():
    (game, _found), other = brave_hero_midway(), new_game("brave")
    hero = brought(game, other)
    assert replace(hero, id="garo") == game.hero("garo")

    other.play(other.parse({"type": "new_session"}), waive=True)
    assert other.hero(hero.id) == other.new_hero(hero.id, game.pack.characters["garo"])


def test_nothing_of_an_ended_brave_session_is_on_a_sheet():
    game, _found = brave_hero_midway()
    game.do("set_numbers", who="garo", values={"hp": 0})
    game.do("confirm_defeat")
    assert game.sheet("garo") == game.pack.characters["garo"]


def test_the_gm_is_told_what_a_brave_hero_brings_and_what_it_cannot():
    game, found = brave_hero_midway()
    other = new_game("brave", "core")
    log = [say(event.text, "en") for event in other.do("admit", sheet=as_data(game.sheet("garo")))]
    assert "Garo: Valor 4 → 9" in log
    assert log[-1] == f"Garo leaves behind what this game does not have: {found}"
    assert found not in other.heroes[0].items
