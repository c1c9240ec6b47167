import json

import pytest
from click.testing import CliRunner

from rokumen.asking import questions
from rokumen.cli import main
from rokumen.systems import SYSTEMS


def odds(line):
    return CliRunner().invoke(main, ["odds", *line.split()], env={"ROKUMEN_LANG": "en"})


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("dice -2D2>=-3", {"outcomes": {"-4": "1/4", "-3": "1/2", "-2": "1/4"}, "success": "3/4"}),
        ("dice 1B6>=5", {"outcomes": {"0": "2/3", "1": "1/3"}}),
        ("dice 1D1>1", {"outcomes": {"1": "1"}, "success": "0"}),
    ],
)
def test_dice_as_json(line, answer):
    assert json.loads(odds(f"{line} --json").output) == answer


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("20d --dice 10 --target 2", {"success", "fumble", "fatigue"}),
        ("20d --fatigue-price 1/20 --target 2 --challenges 2", {"value", "dice"}),
        ("2dr --target 7", {"success", "fumble"}),
        ("brave --ability 3 --difficulty 10 --extra-die --misfortune", {"success"}),
    ],
)
def test_each_system_as_json(line, keys):
    assert set(json.loads(odds(f"{line} --json").output)) == keys


def test_a_table_with_a_chart():
    lines = [line.split() for line in odds("dice 2D6>=7").output.splitlines()]
    assert ["Success", "58.33%", "7/12"] in lines
    assert ["✓", "7", "16.67%", "58.33%", "58.33%", "█" * 30] in lines


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_question_is_a_subcommand(system):
    for name, question in questions(system).items():
        assert f"  {name} " in odds("--help").output
        assert all(
            f"--{p.name.replace('_', '-')}" in odds(f"{name} --help").output
            for p in question.parameters
        )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dice 200D10000", "few seconds"),
        ("dice 200D1000 --json", "few seconds"),
        ("20d --target 2", "exactly one"),
        ("20d --dice 3", "--target"),
        ("20d --dice x --target 2", "give a number"),
        ("20d-nothing", "No such command"),
    ],
)
def test_bad_input_names_its_cause(line, cause):
    result = odds(line)
    assert isinstance(result.exception, SystemExit)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr
