"""BCDice's own test cases, read from ``../shared`` beside the checkout."""

import json
from pathlib import Path

import pytest

import rokumen

FILE = Path(__file__).parents[3] / "shared" / "cases" / "bcdice-common.jsonl"
if not FILE.exists():
    pytest.skip("BCDice's cases are not in ../shared", allow_module_level=True)

CASES = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()]
REFUSED = {"201D": "too_many_dice", "1D10001": "too_many_sides", "1D6/0": "division_by_zero"}
FULL_WIDTH = {0x20: 0x3000} | {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_gives_what_bcdice_gives(case):
    faces = [face for face, _sides in case["rands"]]
    if case["input"] in REFUSED:
        with pytest.raises(rokumen.DiceError) as refused:
            rokumen.roll(case["input"], dice=faces)
        assert refused.value.code == REFUSED[case["input"]]
        return
    result = rokumen.roll(case["input"], dice=faces)
    if case["output"] is None:
        assert result is None
        return
    flags = {name: case[name] for name in ("secret", "success", "failure", "critical", "fumble")}
    assert result.summary() == {"text": case["output"], **flags}
    assert [[face, sides] for sides, face in result.dice] == case["rands"]


def test_each_case_gives_the_same_in_full_width():
    for case in CASES:
        if case["input"] not in REFUSED:
            faces = [face for face, _sides in case["rands"]]
            result = rokumen.roll(case["input"].translate(FULL_WIDTH), dice=faces)
            assert (result and result.text) == case["output"], case["input"]
