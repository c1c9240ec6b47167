from random import Random

import pytest

from rokumen.kernel.fields import Allocation, Choice, Line, Option, Picks, Range, Record, Toggle
from rokumen.kernel.refusal import Refusal

OPTIONS = (Option("a", "A"), Option("b", "B"), Option("c", "C"))
STARS = Allocation("Stars", {"a": Range("A", 0, 2), "b": Range("B", 1, 5)}, 5, 5)
WRONG = [
    (Range("Dice", 1, 20), 21, "Dice: give a number from 1 to 20."),
    (Range("Dice", 1, 20), True, "Dice: give a number from 1 to 20."),
    (Choice("List", OPTIONS), "d", "List: choose one of A, B, C."),
    (Picks("Flaws", OPTIONS, 0, 2), ("a", "a"), "Flaws: pick 0 to 2, each once."),
    (Picks("Flaws", OPTIONS, 0, 2), ("a", "b", "c"), "Flaws: pick 0 to 2, each once."),
    (STARS, {"a": 1, "b": 3}, "Stars: share out exactly 5, not 4."),
    (STARS, {"a": 3, "b": 2}, "A: give a number from 0 to 2."),
    (STARS, {"b": 4, "z": 1}, "Stars: there is no “z”."),
    (Toggle("Hidden"), 1, "Hidden: give true or false."),
    (Line("Name", required=True), " 　", "Name: write something here."),
    (Line("Name", limit=3), "four", "Name: write at most 3 characters."),
    (Record("Numbers", {"hp": Range("HP", 0, 9)}), {"hp": -1}, "HP: give a number from 0 to 9."),
]


@pytest.mark.parametrize(("field", "value", "reason"), WRONG)
def test_a_wrong_value_is_refused_by_name(field, value, reason):
    with pytest.raises(Refusal) as refusal:
        field.check(value)
    assert str(refusal.value) == reason


@pytest.mark.parametrize("field", [field for field, _value, _reason in WRONG])
def test_a_field_admits_its_own_samples(field):
    samples = [field.sample(Random(seed)) for seed in range(30)]
    for sample in samples:
        field.check(sample)
    assert len(set(map(repr, samples))) > 1
