import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import tomli_w
from click.testing import CliRunner

from rokumen.cli import main
from rokumen.packs import shipped
from rokumen.packs.shapes import as_data

FIGHT = 'system = "brave"\npack = "escape"\nfoes = { eater = 2 }\n'
PACK = """
format = 1
system = "brave"
id = "mine"
name = "Mine"
extends = "escape"
[fights.swarm]
name = "[b]Swarm[/b]"
foes = { crow = 3 }
"""
KEY, READY = next(iter(shipped("brave", "escape").characters.items()))


@pytest.fixture
def simulate(tmp_path):
    def run(text, options="", *, language="en"):
        path = tmp_path / "fight.toml"
        path.write_bytes(text.encode())
        line = ["simulate", str(path), "--trials", "10", "--workers", "0", *options.split()]
        result = CliRunner().invoke(main, line, env={"ROKUMEN_LANG": language, "COLUMNS": "200"})
        assert result.exception is None or isinstance(result.exception, SystemExit)
        return result

    return run


def figures(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_console_script_plays_on_all_cores_and_prints_only_json(simulate, tmp_path):
    here = figures(simulate(FIGHT, "--json --seed 4", language="ja"))
    script = shutil.which("rokumen", path=sysconfig.get_path("scripts"))
    line = [script, "simulate", tmp_path / "fight.toml", "--trials", "10", "--seed", "4", "--json"]
    done = subprocess.run(line, capture_output=True, env=os.environ | {"ROKUMEN_LANG": "ja"})
    assert (json.loads(done.stdout), done.stderr) == (here, b"")
    assert (here["trials"], here["seed"], here["foes"]) == (10, 4, {"eater": 2})
    assert here["victory"]["low"] <= here["victory"]["value"] <= here["victory"]["high"]
    assert sum(here["rounds"]["counts"].values()) == 10
    assert here["deaths"][0]["name"] == READY.name.ja


def test_the_report_in_words(simulate):
    shown = simulate(PACK, "--fight swarm --policy reckless --log").output
    assert "[b]Swarm[/b]: Omen crow ×3" in shown
    assert re.search(r"Victory +100% +72\.2–100\.0%", shown)
    for part in ("Tactics: Reckless", "The bots did not use:", "A typical fight: won", "Mean cost"):
        assert part in shown
    assert "勝率" in simulate(FIGHT, language="ja").output


def test_a_party_of_ready_keys_files_and_inline_sheets(simulate, tmp_path):
    (tmp_path / "pcs").mkdir()
    sheet = as_data(READY)
    file = {"format": 1, "system": "brave", "character": sheet | {"name": "Aya"}}
    (tmp_path / "pcs/アヤ.toml").write_text(tomli_w.dumps(file), "utf-8-sig")
    party = tomli_w.dumps({"party": [KEY, KEY, "pcs\\アヤ.toml", sheet | {"name": "Ren"}]})
    deaths = figures(simulate(FIGHT + party, "--json"))["deaths"]
    assert [pc["name"] for pc in deaths] == [READY.name.en, READY.name.en, "Aya", "Ren"]

    (tmp_path / "pcs/アヤ.toml").write_text(tomli_w.dumps(file | {"system": "2dr"}), "utf-8")
    assert "アヤ.toml: system: The pack is for “brave”." in simulate(FIGHT + party).stderr


@pytest.mark.parametrize("pack", ["mine/pack.toml", "./mine"])
def test_a_pack_by_path(simulate, tmp_path, pack):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/pack.toml").write_text(PACK, "utf-8")
    answer = figures(simulate(f'pack = "{pack}"\nfight = "swarm"\npolicy = "reckless"', "--json"))
    assert (answer["pack"], answer["foes"], answer["policy"]) == ("mine", {"crow": 3}, "reckless")


def test_options_overrule_the_file(simulate):
    answer = figures(
        simulate(FIGHT + 'policy = "reckless"', "--json --fight sentries --policy cautious")
    )
    assert answer["foes"] == shipped("brave", "escape").fights["sentries"].foes
    assert answer["policy"] == "cautious"


def test_a_file_as_people_save_it_reads_the_same(simulate):
    typed = "\ufeff" + FIGHT.replace("\n", "\r\n").replace("eater = 2", "eater　＝　２")
    typed = typed.replace("brave", "Brave").replace("escape", "ｅｓｃａｐｅ")
    assert figures(simulate(typed, "--json")) == figures(simulate(FIGHT, "--json"))


def test_finding_the_number_of_foes(simulate):
    answer = figures(simulate(PACK, "--find eater --win 70 --json"))
    search = answer["search"]
    assert answer["foes"] == {"eater": search["count"]}
    here, one_more = (search["tried"][str(search["count"] + n)]["value"] for n in (0, 1))
    assert here >= search["wanted"] == 0.7 > one_more
    assert (
        f"up to {search['count']} for a win of 70%"
        in simulate(PACK, "--find eater --win 70").output
    )


def test_the_manuals_fight_file_works(simulate):
    manual = (Path(__file__).parents[2] / "docs/simulator.md").read_text("utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    assert figures(simulate(example, "--json"))["trials"] == 10


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", "", "pack: “pack” is missing"),
        ("pack = ", "", "not valid TOML"),
        (FIGHT.replace("foes", "foe"), "", "Did you mean “foes”?"),
        (FIGHT.replace("brave", "dnd"), "", "system: .*“dnd” is not one of 20d, 2dr, brave"),
        (FIGHT.replace("escape", "escpae"), "", "pack: .*Did you mean “escape”?"),
        (FIGHT.replace("escape", "gone.toml"), "", "gone.toml” cannot be read"),
        (FIGHT.replace("eater", "dragon"), "", "foes: .*“dragon” is not one of"),
        (FIGHT.replace("2", "51"), "", "foes.eater: .*0 to 50"),
        (FIGHT + 'fight = "picnic"', "", "fight: .*“picnic” is not one of"),
        (FIGHT + "party = []", "", "at least one character"),
        (FIGHT + 'party = ["nobody"]', "", r"party\[1\]: .*“nobody” is not one of"),
        (FIGHT + 'party = ["gone.toml"]', "", "gone.toml” cannot be read"),
        (FIGHT + 'party = [{ nmae = "A" }]', "", r"party\[1\].nmae: .*Did you mean “name”?"),
        (FIGHT + "party = [7]", "", r"party\[1\]: "),
        (FIGHT + "settings = { fog = true }", "", "settings.fog: "),
        (FIGHT + "settings = { brave_max = true }", "", "settings.brave_max: .*give a number"),
        (FIGHT, "--trials 0", "from 1 to 100000"),
        (FIGHT, "--seed -1", "Seed: give a number"),
        (FIGHT, "--win 50", "--win goes with --find"),
        (PACK, "", "choose one of .*swarm"),
    ],
)
def test_mistakes_are_named(simulate, text, options, cause):
    result = simulate(text, options)
    assert result.exit_code != 0
    assert re.search(cause, result.stderr), result.stderr
