import json
import re
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from rokumen.cli import main
from rokumen.systems import SYSTEMS

STRANGER = (
    '<character><data name="character"><data name="common">'
    '<data name="name">{}</data></data></data></character>'
)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, status=0, **more):
    result = CliRunner().invoke(
        main,
        ["character", *line.split()],
        env={"ROKUMEN_LANG": "en"},
        catch_exceptions=False,
        **more,
    )
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_seed_gives_one_character(system):
    first, again, other = (run(f"new --system {system} --seed {n}").stdout for n in (1, 1, 2))
    assert first == again != other
    assert tomllib.loads(first) == json.loads(run(f"new --system {system} --seed 1 --json").stdout)
    assert tomllib.loads(first).keys() >= {"format", "system", "credit", "character"}


@pytest.mark.parametrize("form", ["ccfolia", "udonarium"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_converting_there_and_back(system, form):
    made = run(f"new --system {system} --seed 3 --name アキ").stdout
    written = run(f"convert - --system {system} --to {form} -o away --json", input=made)
    assert json.loads(written.stdout)["path"] == "away"
    back = run(f"convert away --system {system} --to rokumen").stdout
    assert tomllib.loads(back)["character"] == tomllib.loads(made)["character"]
    shown = json.loads(run("show away --json").stdout)
    assert (shown["name"], shown["system"]) == ("アキ", system)


def test_a_character_of_ones_own_world_needs_its_pack(tmp_path):
    CliRunner().invoke(main, ["pack", "new", "mine", "--system", "brave"])
    with (tmp_path / "mine" / "pack.toml").open("a", encoding="utf-8") as pack:
        pack.write('[classes.cook]\nname = "Cook"\nkey = "magic"\nhp = 77\nmp = 1\n')
    made = json.loads(run("new --system brave --pack ./mine --json").stdout)
    made["character"]["main_class"] = "cook"
    assert "HP: 77/77" in run("show - --pack ./mine", input=json.dumps(made)).stdout
    refused = run("show -", 1, input=json.dumps(made)).stderr
    assert "no class “cook”" in refused
    assert "--pack" in refused


def test_another_games_character_is_not_filled_with_defaults():
    xml = STRANGER.format("Orc")
    assert "no “STR”" in run("convert - --system 2dr --to rokumen", 1, input=xml).stderr
    passed_on = run("convert - --system 2dr --to ccfolia", input=xml)
    assert json.loads(passed_on.stdout)["data"]["params"] == []
    assert "plain token" in passed_on.stderr


def test_one_of_several_must_be_picked():
    room = f"<room>{STRANGER.format('Orc')}{STRANGER.format('Elf')}</room>"
    line = "convert - --system 2dr --to ccfolia"
    assert "1 Orc, 2 Elf" in run(line, 1, input=room).stderr
    assert '"name":"Elf"' in run(f"{line} --pick 2", input=room).stdout


def test_a_file_that_cannot_be_written_is_explained():
    assert "Nothing was saved" in run("new --system 2dr -o no/such/folder", 1).stderr


def test_the_manuals_examples():
    manual = (Path(__file__).parents[2] / "docs" / "exchange.md").read_text(encoding="utf-8")
    printed = [run(line).stdout for line in re.findall(r"^\$ rokumen character (.+)", manual, re.M)]
    assert json.loads(printed[-1])["character"]["name"] == "Aki"
    file = re.search(r"```toml\n(.+?)```", manual, re.DOTALL)[1]
    assert "HP: 21/34" in run("show -", input=file).stdout
