from fractions import Fraction

import pytest

from rokumen.asking import questions, report_on
from rokumen.kernel.fields import Option
from rokumen.kernel.refusal import Refusal
from rokumen.odds import OneOf, Question, Ratio, Switch, Whole, Wholes
from rokumen.systems import SYSTEMS

ECHO = Question(
    name="echo",
    title="Echo",
    parameters=(
        Whole("target", "Target", -5, 5),
        Whole("dice", "Dice", 1, 20),
        Ratio("price", "Price", 0, 1),
        Wholes("party", "Party", 0, 9, 3, default=(1,)),
        Switch("lucky", "Lucky"),
        OneOf("size", "Size", (Option(1, "Small"), Option("big", "Big")), default="big"),
    ),
    either=("dice", "price"),
    example={},
    answer=dict,
    labels={},
)


def test_values_are_read_as_people_type_them():
    typed = {"target": "ー３", "price": "０．０５", "party": "1、2 3", "lucky": "on", "size": "1"}
    assert list(ECHO.ask(typed).values()) == [-3, None, Fraction(1, 20), (1, 2, 3), True, 1]


def test_blanks_take_their_defaults():
    asked = ECHO.ask({"target": "0", "dice": "2", "party": " "})
    assert list(asked.values()) == [0, 2, None, (1,), False, "big"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"target": ""}, "Target is needed"),
        ({"target": "6"}, "Target: give a number from -5 to 5"),
        ({"target": "9" * 5000}, "Target: give a number"),
        ({"dice": ""}, "exactly one of these: Dice, Price"),
        ({"price": "1/2"}, "exactly one"),
        ({"price": "1/0"}, "Price: give a fraction"),
        ({"price": "1e999999999"}, "Price: give a fraction"),
        ({"party": "1,2,3,4"}, "1 to 3 numbers"),
        ({"size": "2"}, "Small, Big"),
    ],
)
def test_a_bad_value_is_named(typed, cause):
    with pytest.raises(Refusal, match=cause):
        ECHO.ask({"target": "1", "dice": "2"} | typed)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_question_answers_its_example(system):
    for name, question in questions(system).items():
        assert report_on(name, question.example).figures


def test_a_report_marks_what_succeeds():
    report = report_on("", {"text": "2D6>=11"})
    assert [(f.shown, f.exact) for f in report.figures] == [
        ("8.33%", "1/12"),
        ("7", ""),
        ("2~12", ""),
    ]
    rows = [(r.label, r.chance, r.at_least, r.at_most) for r in report.charts[0].rows if r.succeeds]
    assert rows == [("11", "5.56%", "8.33%", "97.22%"), ("12", "2.78%", "2.78%", "100%")]


def test_a_long_table_is_grouped_and_still_splits_at_the_target():
    report = report_on("", {"text": "50D100>2600"})
    rows = report.charts[0].rows
    assert len(rows) < 60
    assert rows[0].label.startswith("50~")
    assert rows[-1].label.endswith("~5000")
    first = next(row for row in rows if row.succeeds)
    assert first.label.startswith("2601~")
    assert first.at_least == report.figures[0].shown
