import unicodedata
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rokumen.i18n import say
from rokumen.kernel.refusal import Refusal
from rokumen.media import MB
from rokumen.packs import Archive, Mistakes, mistakes_in, pack_from, read_pack, shipped
from rokumen.packs.reading import source_in
from rokumen.packs.shapes import as_data
from tests.packs.samples import CELLAR, HEAD, WITH_MAP, picture, zipped


def read(content):
    file = BytesIO(content.encode()) if isinstance(content, str) else content
    return source_in(file, "cellar.toml").pack


def refusal(content):
    with pytest.raises(Refusal) as caught:
        read(content)
    return caught.value


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CELLAR,
        CELLAR.replace("\n", "\r\n"),
        CELLAR.replace("\n", "\r").replace(" = ", "\N{NO-BREAK SPACE}= "),
        CELLAR.replace("format = 1", 'format = "1"'),
        CELLAR.replace("\n[", "\n　\n\n\n["),
        CELLAR.replace("hp = 12", "　ｈｐ　＝　１２　＃ it's the boss"),
        CELLAR.replace("hp = 12", 'hp = "１２"').replace("{ 1 =", '{ "１" ='),
        CELLAR.replace('name = "Stairs"', 'name.en = "Stairs"'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == read(CELLAR)
    assert read(saved).scenes["stairs"].text == "　It's dark.\n１２ steps # down"
    assert read(saved).name == "地下室　１"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("hp =", "hpp =", "foes.king.hpp: There is no field “hpp” here. Did you mean “hp”?"),
        ("hp = 12", "hp = 2", "foes.king.hp: Give a whole number from 6 to 9999, not “2”."),
        ("hp = 12", "hp = true", "foes.king.hp: Give a whole number"),
        ("hp = 12", 'immune = ["sleep", "poisn"]', "foes.king.immune[2]: “poisn” is not one of"),
        ('name = "Rat king"', "", "foes.king.name: “Name” is missing."),
        ("[foes.king]", "[foe.king]", "foe: There is no field “foe” here. Did you mean “foes”?"),
        ("king = 1", "kng = 1", "nest.foes.kng: “kng” is not in Foes. Did you mean “king”?"),
        ("{ king = 1 }", "{}", "fights.nest.foes: A fight needs a foe."),
        ('["nest"]', '["nets"]', "scenes.stairs.prepared[1]: Nothing that can be prepared"),
        ('"cave"', '"caves"', "no file “caves” with the pack. Did you mean “cave”?"),
        ('"1D2"', '"1D3"', "tables.drip.rows: The table has no row for 3."),
        ('"1D2"', '"some"', "tables.drip.dice: A table's dice must be like 2D6"),
        ("2 =", '"１" =', "“1” is given twice."),
        ('"core"', '"cor"', "extends: There is no pack “cor”. Did you mean “core”?"),
        ('"2dr"', '"2d"', "system: “2d” is not one of"),
        ('id = "cellar"', "", "id: “id” is missing."),
        ('id = "cellar"', 'id = "../up"', "id: “../up” must match"),
        ('"Rat king"', "“Rat king”", "Line 8 is not valid TOML"),
        ('"Rat king"', "＂ボーン＂", "Line 8 is not valid TOML"),
        ("hp = 12", "hp = 12\nhp = 13", "Line 10 repeats an earlier key: hp = 13"),
        ("[foes.king]", '[omit]\nfoes = ["goblim"]\n[foes.king]', "Did you mean “goblin”?"),
        ("[foes.king]", '[foes.""]\nname = "?"\n[foes.king]', "A key has 1 to 48 characters"),
        ("hp = 12", "hp = 0x" + "f" * 9000, "far too long"),
        ("hp = 12", "a" + "．a" * 50_000 + " = 1", "far too long"),
        ("hp = 12", "hp = " + "[" * 50_000, "nested too deeply"),
        ('"Plop" }\n', '\\"""\n' * 100_000 + "\\", "not valid TOML"),
        ("hp = 12", "#" * 2 * MB, "over the limit of 2 MB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_its_place(right, wrong, message):
    said = str(refusal(CELLAR.replace(right, wrong)))
    assert said.startswith("cellar.toml: ")
    assert message in said


def test_every_mistake_is_told_at_once_in_the_readers_language():
    wrong = refusal(CELLAR.replace("hp =", '"{hp}" =').replace("dice", "die"))
    assert [mistake.path[0] for mistake in wrong.mistakes] == ["foes", "tables", "tables"]
    assert "もしかして「dice」" in say(wrong.reason, "ja").splitlines()[1]


def test_another_encoding_and_a_newer_format_are_refused():
    assert "not UTF-8" in str(refusal(BytesIO(CELLAR.encode("cp932"))))
    assert refusal("format = 2\nhyperdrive = true").code == "newer_format"


def test_a_ready_character_must_be_one_that_the_rules_admit(monkeypatch):
    def admit(game, sheet):
        raise Refusal("bad_sheet", f"Not {sheet.name}.")

    monkeypatch.setattr("rokumen.systems.two_dr.game.GAME.admit", admit)
    assert "characters.aya: Not Aya." in str(refusal(f'{HEAD}[characters.aya]\nname = "Aya"'))


def test_a_pack_overrides_single_entries_and_omits_others():
    core = shipped("2dr", "core")
    pack = read(f'{HEAD}omit.foes = ["wolf"]\n[foes.goblin]\nname = "Hobgoblin"')
    assert list(pack.foes) == [key for key in core.foes if key != "wolf"]
    assert as_data(pack.foes["goblin"]) == {"name": "Hobgoblin"}
    assert pack.weapons == core.weapons


def test_a_sheet_is_extended_field_by_field_but_a_text_is_not():
    pack = pack_from(
        "20d", {"extends": "fantasy", "name": {"ja": "霧"}, "world": {"era": "future"}}
    )
    assert (pack.name, pack.world.era) == ("霧", "future")
    assert pack.world.myth == shipped("20d", "fantasy").world.myth


DECOMPOSED = unicodedata.normalize("NFD", "地図パ.png")


@pytest.mark.parametrize(
    ("toml", "image", "encoding"),
    [
        ("pack.toml", "media/地図パ.png", None),
        ("地下室/cellar.toml", "地下室/地図パ.png", "cp932"),
        ("a\\pack.toml", "a\\media\\地図パ.png", None),
        ("a/b/pack.toml", f"a/b/media/{DECOMPOSED}", "utf-8"),
    ],
)
def test_archives_from_windows_and_macos(toml, image, encoding):
    clutter = {"a/": "", "__MACOSX/a/._pack.toml": "\0", "a/.DS_Store": "\0"}
    pack = read(zipped(clutter | {toml: WITH_MAP, image: picture()}, encoding))
    assert pack.handouts["map"].image == "地図パ.png"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zipped({"pack.toml": CELLAR, "../up.png": ""}), "points outside"),
        (lambda: zipped({"pack.toml": CELLAR, "C:\\up.png": ""}), "points outside"),
        (lambda: zipped({"pack.toml": CELLAR, "./pack.toml": ""}), "twice"),
        (lambda: zipped({"a.toml": CELLAR, "b.toml": CELLAR}), "several TOML files"),
        (lambda: zipped({}), "no pack.toml"),
        (lambda: zipped({"pack.toml": WITH_MAP}), "handouts.map.image: There is no file"),
        (lambda: zipped({"pack.toml": "#" * 3 * MB}), "over the limit of 2 MB"),
        (lambda: zipped({"pack.toml": CELLAR}, method=zipfile.ZIP_BZIP2), "unusually compressed"),
        (lambda: zipped(dict.fromkeys(map(str, range(5001)), "")), "at most 5000 entries"),
        (lambda: BytesIO(zipped({"pack.toml": CELLAR}).read()[:-30]), "not a readable zip"),
    ],
)
def test_a_bad_archive_is_refused(make, message):
    assert message in str(refusal(make()))


def test_an_archive_is_held_to_the_size_that_it_declares():
    def declaring(size):
        content = bytearray(zipped({"a": "x" * 1000}).read())
        at = content.index(b"PK\x01\x02") + 24
        content[at : at + 4] = size.to_bytes(4, "little")
        return BytesIO(content)

    with pytest.raises(Refusal, match="at most 600 MB"):
        Archive(declaring(601 * MB))
    with pytest.raises(Refusal, match="damaged"):
        Archive(declaring(10)).read("a", 100)


def test_a_folder_or_its_file_is_checked_down_to_its_pictures(tmp_path):
    (tmp_path / "pack.toml").write_text(WITH_MAP, encoding="utf-8")
    (image := tmp_path / "地図パ.png").write_bytes(picture())
    assert read_pack(tmp_path) == read_pack(tmp_path / "pack.toml")
    image.write_bytes(b"not a picture")
    with pytest.raises(Mistakes, match=r"handouts\.map\.image: That is not a readable"):
        read_pack(tmp_path)
    with pytest.raises(Refusal, match="cannot be read"):
        read_pack(tmp_path / "absent.toml")


ANYTHING = st.recursive(
    st.booleans() | st.integers(-2, 120) | st.floats() | st.text(max_size=3) | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@pytest.mark.parametrize("named", [("20d", "zombie"), ("2dr", "fantasy"), ("brave", "escape")])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(data=st.data())
def test_any_value_anywhere_is_a_pack_or_a_refusal(named, data):
    holder = whole = as_data(shipped(*named))
    while True:
        key = data.draw(
            st.sampled_from(list(holder) if type(holder) is dict else range(len(holder)))
        )
        if not (holder[key] and isinstance(holder[key], dict | list)):
            break
        holder = holder[key]
    holder[key] = data.draw(ANYTHING)
    with suppress(Refusal):
        found = mistakes_in(pack_from(named[0], whole))
        assert all(say(mistake.what, "ja") for mistake in found)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.data())
def test_any_damage_to_an_archive_is_harmless_or_refused(data):
    content = bytearray(zipped({"地下室/pack.toml": CELLAR}).read())
    for _byte in range(2):
        content[data.draw(st.integers(-120, 60))] = data.draw(st.integers(0, 255))
    with suppress(Refusal):
        assert read(BytesIO(content)) == read(CELLAR)


def test_the_manuals_example_is_sound():
    manual = (Path(__file__).parents[2] / "docs/packs.md").read_text(encoding="utf-8")
    assert "wolf" not in read(manual.split("```toml")[1].split("```")[0]).foes
