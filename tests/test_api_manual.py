import doctest
from pathlib import Path

from rokumen import playing
from rokumen.kernel import text
from rokumen.table.commands import TABLE_COMMANDS

PAGE = Path(__file__).parents[1] / "docs" / "api.md"


def test_the_examples_run():
    for failed, tried in (
        doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8"),
        doctest.testmod(playing),
        doctest.testmod(text),
    ):
        assert (failed, tried > 0) == (0, True)


def test_every_table_command_is_listed():
    page = PAGE.read_text(encoding="utf-8")
    assert [name for name in TABLE_COMMANDS if f"`{name}`" not in page] == []
