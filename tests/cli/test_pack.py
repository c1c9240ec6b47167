import json

import pytest
from click.testing import CliRunner

from rokumen.cli import main
from rokumen.packs import Library
from rokumen.systems import SYSTEMS
from tests.packs.samples import CELLAR


def pack(*arguments, language="en"):
    words = ["pack", *map(str, arguments)]
    return CliRunner().invoke(main, words, env={"ROKUMEN_LANG": language}, catch_exceptions=False)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_new_pack_is_sound_and_never_written_over(system, tmp_path):
    folder = tmp_path / "My World"
    made = json.loads(pack("new", folder, "--system", system, "--json").stdout)
    assert made == {"path": str(folder / "pack.toml"), "system": system, "id": "my-world"}
    assert pack("check", folder).stdout == "No mistakes in “My World”.\n"
    schema = (folder / "pack.schema.json").read_text(encoding="utf-8")
    assert pack("schema", "--system", system).stdout == schema

    again = pack("new", folder, "--system", system, "--from", "core")
    assert (again.exit_code, "already there" in again.stderr) == (1, True)


def test_check_names_file_entry_and_field(tmp_path):
    (path := tmp_path / "cellar.toml").write_text(CELLAR.replace("hp =", "hpp ="), "utf-8")
    told = pack("check", path, language="ja")
    assert told.exit_code == 1
    assert f"{path}: foes.king.hpp: ここに「hpp」という項目はありません。" in told.stderr

    told = pack("check", path, "--json")
    assert told.exit_code == 1
    assert json.loads(told.stdout)["mistakes"][0]["path"] == ["foes", "king", "hpp"]
    assert "cannot be read" in pack("check", tmp_path / "absent", "--json").stdout


def test_list_puts_the_hosts_packs_first(tmp_path):
    Library.of(tmp_path).start("20d", "zombie", "Ferry")
    first, *others = json.loads(pack("list", "--data", tmp_path, "--json").stdout)
    assert (first["id"], first["own"], first["ready"]) == ("ferry", True, True)
    assert {row["system"] for row in others} == set(SYSTEMS)
    assert "Ferry (yours)" in pack("list", "--data", tmp_path).stdout
