from io import BytesIO

import pytest
from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.packs import Library, edits, shipped
from tests.packs.samples import CELLAR, WITH_MAP, picture, zipped


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "packs")


def own(library):
    return {each.id: each for each in library.listing() if each.own}


def test_a_copy_is_a_ready_game_if_it_has_ready_characters(library):
    library.start("brave", "escape", "Escape")
    library.start("brave", "core", "Bare rules")
    ready = {id_: each.ready for id_, each in own(library).items()}
    assert ready == {"bare-rules": False, "escape-2": True}
    assert library.get("brave", "escape-2").scenes == shipped("brave", "escape").scenes
    library.delete("brave", "escape-2")
    assert list(own(library)) == ["bare-rules"]


def test_shipped_packs_and_other_folders_are_out_of_reach(library):
    with pytest.raises(Refusal, match="cannot be changed"):
        library.save(shipped("2dr", "core"))
    with pytest.raises(Refusal, match="no pack"):
        library.delete("2dr", "../..")
    with pytest.raises(Refusal, match="must match"):
        library.save(replace(shipped("2dr", "core"), id="a/../../b"))
    assert not library.folder.exists()


def test_a_failed_save_keeps_the_previous_version(library, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    pack = library.start("2dr", "core", "Mine")
    with pytest.raises(Refusal, match="over the limit"):
        library.save(replace(pack, about="長" * 800_000))
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        library.save(replace(pack, name="Lost"))
    assert library.get("2dr", "mine") == pack


def test_a_pack_with_mistakes_is_listed_but_cannot_be_played(library):
    pack = library.start("brave", "escape", "Draft")
    library.save(edits.rewritten(pack, {("basics",): {"points": 11}}))
    library.start("2dr", "core", "Garbled")
    (library.folder / "2dr-garbled" / "pack.toml").write_text("[", encoding="utf-8")
    listed = own(library)
    assert "must add up to 11" in str(listed["draft"].trouble)
    assert "not valid TOML" in str(listed["garbled"].trouble)
    assert not any(each.ready for each in listed.values())
    assert library.draft("brave", "draft").basics.points == 11


def test_media_travel_from_one_library_to_another(library, tmp_path):
    pack, _new = library.add(zipped({"pack.toml": WITH_MAP, "地図パ.png": picture()}), "a.zip")
    assert library.media(pack).path(pack.handouts["map"].image)
    library.export("2dr", "cellar", exported := BytesIO())
    assert library.add(exported, "b.zip") == (pack, False)

    other = Library(tmp_path / "other")
    copy, _new = other.add(exported, "b.zip")
    assert other.media(copy).path(other.get("2dr", "cellar").handouts["map"].image)


def test_an_import_replaces_a_pack_only_when_told_to(library):
    def add(text, **options):
        pack, new = library.add(BytesIO(text.encode()), "cellar.toml", **options)
        return pack.id, new

    stronger = CELLAR.replace("hp = 12", "hp = 40")
    assert [add(CELLAR), add(CELLAR)] == [("cellar", True), ("cellar", False)]
    assert [add(stronger), add(stronger)] == [("cellar-2", True), ("cellar-2", False)]
    assert library.get("2dr", "cellar").foes["king"].hp == 12
    assert add(stronger, overwrite=True) == ("cellar", True)
    assert library.get("2dr", "cellar").foes["king"].hp == 40
    assert add(CELLAR.replace('"cellar"', '"core"'), overwrite=True) == ("core-2", True)


def test_nothing_is_half_imported(library):
    text = WITH_MAP.replace('"cave"', '"good.png"')
    with pytest.raises(Refusal, match="not a readable"):
        library.add(zipped({"pack.toml": text, "good.png": picture(), "地図パ.png": "?"}), "a.zip")
    assert not library.folder.exists()


def test_a_copy_in_one_language_leaves_the_core_data_in_both(library):
    pack, core = library.start("20d", "fantasy", "霧の都", "ja"), shipped("20d", "core")
    assert (pack.foes["eel"].name, pack.world.myth[:6]) == ("大ウナギ", "世界のはじめ")
    assert pack.effects["SWD1"] == core.effects["SWD1"]
    assert library.get("20d", pack.id) == pack
