import pytest

from scripts import catalogues

# The root catalogue is named outright, so that no source file is left without one.
SHIPPED = sorted({catalogues.PACKAGE / "ja.po", *catalogues.under(catalogues.PACKAGE)})


@pytest.mark.parametrize(
    "catalogue", SHIPPED, ids=lambda path: path.relative_to(catalogues.PACKAGE).as_posix()
)
def test_catalogue_matches_its_source(catalogue):
    assert catalogues.faults(catalogue) == {}, "Run scripts/translate."


@pytest.fixture
def root(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "ja.po").touch()
    (tmp_path / "menu.py").write_text(
        '_("Win" if won else "Lose"); titled("Name", help="Short.", refers="foes")', "utf-8"
    )
    (tmp_path / "game" / "tray.html").write_text("""{{ _('Roll "{n:die/dice}"', n=2) }}""", "utf-8")
    return tmp_path / "ja.po"


def test_phrases_come_from_python_titles_and_templates(root):
    assert catalogues.phrases(root) == {"Win", "Lose", "Name", "Short.", 'Roll "{n:die/dice}"'}


def test_a_phrase_takes_its_japanese_to_a_nearer_catalogue(root):
    roll = {'Roll "{n:die/dice}"': "{n}個振る"}
    assert catalogues.update([root], roll | {"Typo": "誤字"}) == {"Typo"}
    nearer = root.parent / "game" / "ja.po"
    nearer.touch()
    assert catalogues.faults(root)['Roll "{n:die/dice}"'] == "no longer used"

    catalogues.update([root, nearer], {})
    assert catalogues.read(nearer) == roll
    assert catalogues.read(root).keys() == {"Win", "Lose", "Name", "Short."}


@pytest.mark.parametrize(
    ("japanese", "fault"),
    [
        ("{who}は{n}個振る。", None),
        ("", "no Japanese"),
        ("{n}個振る。", "placeholders differ"),
        ("{who}は{n個振る。", "unmatched brace"),
        ("{who}は{n:die/dice}振る。", "English plural in the Japanese"),
    ],
)
def test_faults_in_a_translation(japanese, fault):
    assert catalogues.fault("{who} rolls {n:die/dice}.", japanese) == fault
