import pytest

from rokumen.packs import Mistakes, edits, mistakes_in, shipped
from rokumen.packs.references import prepared_tables

GAMES = [("20d", "fantasy"), ("2dr", "fantasy"), ("brave", "escape")]


@pytest.mark.parametrize("named", GAMES)
def test_references_follow_a_renamed_entry(named):
    pack = original = shipped(*named)
    for table in ["foes", "handouts", *prepared_tables(pack)]:
        for key in getattr(original, table):
            pack = edits.renamed(pack, table, key, f"new-{key}")
    assert mistakes_in(pack) == []
    prepared = [key for scene in pack.scenes.values() for key in scene.prepared]
    assert prepared == [
        f"new-{key}" for scene in original.scenes.values() for key in scene.prepared
    ]


def test_a_deleted_entry_leaves_lists_but_not_what_requires_it():
    pack = edits.without(shipped("20d", "fantasy"), "foes", "drowned")
    assert pack.fights["toll"].foes == {"tollkeeper": 1}
    assert mistakes_in(pack) == []
    assert ("effects", "SWD1", "list") in [
        mistake.path for mistake in mistakes_in(edits.without(pack, "lists", "swordsman"))
    ]


def test_an_update_takes_what_was_chosen_and_keeps_the_rest():
    start = shipped("2dr", "fantasy")
    first, second, *rest = start.scenes
    ours = edits.rewritten(start, {("scenes", "ours"): {"name": "A"}, ("name",): "Ours"})
    theirs = edits.rewritten(start, {("scenes", "theirs"): {"name": "B"}})
    theirs = edits.moved(theirs, "scenes", "theirs", 1)
    assert list(edits.news(ours, theirs)) == [("name",), ("scenes", "theirs")]
    pack = edits.updated(ours, theirs, {("scenes", "theirs")})
    assert (pack.name, list(pack.scenes)) == ("Ours", [first, "theirs", second, *rest, "ours"])


def test_a_table_cannot_outgrow_its_limit():
    more = {("triggers", str(n)): {"name": "More"} for n in range(12)}
    with pytest.raises(Mistakes, match="triggers: There may be at most 12"):
        edits.rewritten(shipped("brave", "escape"), more)
