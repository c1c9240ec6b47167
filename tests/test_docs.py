"""The manual's links lead somewhere, its commands run, and its buttons exist."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from rokumen.cli import main
from scripts import catalogues
from tests.hosting.serving import serving

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
COMMANDS = (ROOT / "docs" / "commands.md").read_text("utf-8")
EXAMPLES = [shlex.split(line) for line in re.findall(r"^rokumen (.+)", COMMANDS, re.MULTILINE)]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_resolves(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not resolves(page, link)] == []


def test_every_command_has_an_example():
    assert {name for name, *_ in EXAMPLES} == set(main.list_commands(None))


def test_the_examples_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, *options in EXAMPLES:
        if name == "serve":
            with serving(tmp_path, *options) as server:
                server.started()
        else:
            result = CliRunner().invoke(main, [name, *options], catch_exceptions=False)
            assert result.exit_code == 0, result.output


@pytest.mark.parametrize("guide", sorted(ROOT.glob("docs/*-guide*.md")), ids=lambda page: page.name)
def test_a_guide_calls_buttons_by_their_names(guide):
    """Bold text is a label, or a path of labels. An ellipsis stands for a name or a number."""
    japanese = ".ja" in guide.suffixes
    labels = {
        re.sub(r"\{.*?\}", "…", translation if japanese else english)
        for catalogue in catalogues.under(catalogues.PACKAGE)
        for english, translation in catalogues.read(catalogue).items()
    }
    paths = re.findall(r"\*\*(.+?)\*\*", " ".join(prose(guide).split()))
    named = {name for path in paths for name in path.split(" → ")}
    assert named
    assert named - labels == set()
