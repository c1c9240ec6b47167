import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema_rs import validator_for
from msgspec.structs import replace

from rokumen.kernel.pack import Handout
from rokumen.kernel.text import Bilingual
from rokumen.packs import edits, mistakes_in, schema, shipped, shipped_ids, to_toml
from rokumen.packs.library import copy_of
from rokumen.packs.reading import parse_pack
from rokumen.systems import SYSTEMS, system

SHIPPED = [(system_id, pack_id) for system_id in SYSTEMS for pack_id in shipped_ids(system_id)]


def reread(pack):
    return parse_pack(to_toml(pack).encode())


@pytest.mark.parametrize(("system_id", "pack_id"), SHIPPED)
def test_a_shipped_pack_is_sound_and_written_as_it_was_read(system_id, pack_id):
    pack = shipped(system_id, pack_id)
    assert mistakes_in(pack) == []
    assert reread(pack) == pack
    assert f"# {system(system_id).credit}\n" in to_toml(pack)

    data, validator = tomllib.loads(to_toml(pack)), validator_for(schema(system_id))
    validator.validate(data | {"omit": {"foes": []}})
    assert not validator.is_valid(data | {"foes": {"rat": {"nam": "Rat"}}})


def test_only_what_differs_is_written():
    pack = edits.without(copy_of(shipped("20d", "core"), "mine", "Mine"), "effects", "SWD1")
    pack = replace(pack, settings=replace(pack.settings, madness=True))
    written = tomllib.loads(to_toml(pack))
    assert written["omit"] == {"effects": ["SWD1"]}
    assert written["settings"] == {"madness": True}
    assert "effects" not in written
    assert reread(pack) == pack


def test_inherited_scenes_keep_a_new_order():
    pack = replace(shipped("2dr", "fantasy"), id="mine", extends="fantasy")
    pack = edits.moved(pack, "scenes", list(pack.scenes)[-1], 1)
    assert list(reread(pack).scenes) == list(pack.scenes)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(key=st.text(min_size=1), text=st.text("\"'\\\n\t\0#＃＂１　a.=[\x7f", max_size=120))
def test_whatever_is_typed_stays_text(key, text):
    handouts = {key: Handout(name=text, text=Bilingual(text, key))}
    pack = replace(copy_of(shipped("brave", "core"), "mine", text), handouts=handouts)
    assert reread(pack) == pack
