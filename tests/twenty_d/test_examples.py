from pathlib import Path

import pytest

from tests.support.examples import examples, play_example


@pytest.mark.parametrize(("file", "example"), list(examples(Path(__file__).with_name("examples"))))
def test_example(file, example):
    play_example(file, example)
