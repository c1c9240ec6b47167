import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rokumen.cli import main


def run(*arguments, **env):
    return CliRunner().invoke(
        main, arguments, "", {"ROKUMEN_LANG": "en"} | env, prog_name="rokumen"
    )


def test_json_is_the_text_and_five_flags():
    assert json.loads(run("roll", "S2d6>=7 回避", "--dice", "６，２", "--json").output) == {
        "text": "(2D6>=7) ＞ 8[6,2] ＞ 8 ＞ 成功",
        "secret": True,
        "success": True,
        "failure": False,
        "critical": False,
        "fumble": False,
    }


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["-2d6kh1"], "(-2D6KH1) ＞ -6[2,6] ＞ -6\n"),
        (["x2", "1D6"], "#1\n(1D6) ＞ 6\n\n#2\n(1D6) ＞ 2\n"),
    ],
)
def test_a_command_may_begin_with_a_hyphen_or_be_several_words(words, text):
    assert run("roll", *words, "--dice", "6,2").output == text


def test_a_target_read_as_a_comment_is_pointed_out():
    assert "“>= 11” was read as a comment" in run("roll", "3D6 >= 11").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hello"], "“hello” is not a dice command"),
        (["201D6"], "at most 200"),
        (["2D6", "--dice", "1,x"], "--dice takes faces"),
        (["2D6", "--dice", "1"], "More faces are needed"),
        (["2D6", "--system", "coc"], "coc"),
        (["2D6", "--jsno"], "--jsno"),
        ([], "TEXT"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    result = run("roll", *arguments, "--json")
    assert isinstance(result.exception, SystemExit)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr


def test_messages_follow_the_language():
    assert "200個まで" in run("roll", "201D6", ROKUMEN_LANG="ja").stderr


def test_help():
    assert "nDmKHx" in run("roll", "--list").output
    assert "--dice" in run("roll", "-h").output
    assert "odds" in run("--help").output
    assert "No such command" in run("output").stderr
    assert "version" in run("--version").output


def test_shell_completion():
    asked = {"_ROKUMEN_COMPLETE": "bash_complete", "COMP_CWORD": "3"}
    assert run(**asked, COMP_WORDS="rokumen roll --system br").output == "plain,brave\n"


def test_a_cp932_pipe_gets_utf_8_and_nothing_heavy_is_imported():
    command = [sys.executable, "-X", "importtime", "-m", "rokumen", "roll", "choice[🎲,🎲]"]
    env = os.environ | {"PYTHONIOENCODING": "cp932"}
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == "(choice[🎲,🎲]) ＞ 🎲\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"rich", "litestar", "babel", "jinja2", "rokumen.odds"}
