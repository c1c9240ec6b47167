from pathlib import Path

import pytest

from tests.support.examples import examples, play_example
from tests.two_dr.party import CAST


@pytest.mark.parametrize(("file", "example"), list(examples(Path(__file__).with_name("examples"))))
def test_example(file, example):
    play_example(CAST | file, example)
