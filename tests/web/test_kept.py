from fractions import Fraction

import pytest

from rokumen.kernel.text import phrasebook
from rokumen.web.kept import Drawings

_ = phrasebook(__name__)


class Macro:
    def __init__(self):
        self.calls = 0

    def __call__(self, *data):
        self.calls += 1
        return repr(data)


def test_equal_data_is_drawn_once():
    drawings, macro = Drawings(10_000), Macro()
    first = drawings.draw(macro, _("HP {n}", n=3), Fraction(1, 2))
    assert drawings.draw(macro, _("HP {n}", n=3), Fraction(2, 4)) is first
    assert macro.calls == 1


@pytest.mark.parametrize(
    "other",
    [
        (_("HP {n}", n=4), Fraction(1, 2)),
        (_("MP {n}", n=3), Fraction(1, 2)),
        (_("HP {n}", n=3), Fraction(10**30 + 1, 2 * 10**30)),
        (_("HP {n}", n=3), None),
    ],
)
def test_any_difference_is_drawn_anew(other):
    drawings, macro = Drawings(10_000), Macro()
    drawings.draw(macro, _("HP {n}", n=3), Fraction(1, 2))
    assert drawings.draw(macro, *other) == repr(other)


def test_what_could_change_unseen_is_refused():
    with pytest.raises(TypeError, match="plain data"):
        Drawings(10_000).draw(Macro(), object())


def test_long_drawings_push_out_those_unused_for_longest():
    drawings, macro = Drawings(10_000), Macro()
    for letter in "abcdefgh":
        drawings.draw(macro, "in use")
        drawings.draw(macro, letter * 1_000)
    assert macro.calls == 9
    drawings.draw(macro, "h" * 1_000)
    assert macro.calls == 9
    drawings.draw(macro, "a" * 1_000)
    assert macro.calls == 10


def test_a_drawing_too_large_to_keep_is_still_given():
    assert Drawings(100).draw(Macro(), "a" * 200) == repr(("a" * 200,))
