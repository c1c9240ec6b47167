"""Every example in docs/dice.md."""

import doctest
import re
import shlex
from pathlib import Path

from click.testing import CliRunner

import rokumen
from rokumen.cli import main

PAGE = Path(__file__).parents[2] / "docs" / "dice.md"


def found(pattern):
    examples = re.findall(pattern, PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert examples
    return examples


def test_terminal_examples():
    for line, output in found(r"^\$ rokumen (.*)\n(.*\n)"):
        assert CliRunner().invoke(main, shlex.split(line)).output == output


def test_python_examples():
    failed, tried = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert tried > failed == 0


def test_common_commands():
    for line, faces, text in found(r"^\| `(\S*)` \|([\d, ]+)\| `(.*)` \|$"):
        assert rokumen.roll(line, dice=map(int, re.findall(r"\d+", faces))).text == text


def test_system_commands():
    for system, lines in found(r"^\| `(20d|2dr|brave)` \| `(.*)` \|"):
        assert all(rokumen.roll(line, system) for line in lines.split("`, `"))
