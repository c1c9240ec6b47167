"""Whatever is typed, the answer is a result, plain chat or a DiceError."""

import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

import rokumen
from rokumen import DiceError
from rokumen.kernel.dice import SeededDice
from rokumen.notation import Table, as_command, evaluate
from rokumen.rolling import DICE_SYSTEMS, dice_system

PIECES = """
    0 1 2 3 6 10 66 201 99999999999999999999 D d 2D6 2B6 2R6 2U6 B R U C F S TY TZ KH KL DH DL MAX
    + - * / ( ) [ ] @ ? , >= <= <> = ! < > x2 X3 choice A ２ Ｄ ー ²
"""
pieces = st.sampled_from([*PIECES.split(), " ", "\n", "　"])
lines = st.lists(pieces, max_size=9).map("".join) | st.text(max_size=20)
thorough = settings(max_examples=600, deadline=None)


@thorough
@given(lines, st.sampled_from(DICE_SYSTEMS))
def test_a_roll_can_be_replayed_and_passes_the_clients_filter(line, system):
    with suppress(DiceError):
        if result := rokumen.roll(line, system):
            assert rokumen.roll(line, system, [face for _sides, face in result.dice]) == result
            assert re.match(dice_system(system).command_pattern, as_command(line).strip(), re.I)


@thorough
@given(lines)
def test_odds_and_sums_answer_or_refuse(line):
    with suppress(DiceError):
        assert min(rokumen.distribution(line).weights.values()) > 0
    with suppress(DiceError):
        assert isinstance(evaluate(line, SeededDice(0))[0], int)


@given(
    st.lists(st.sampled_from(["表", "1D2", "D66", "1:a", "2:b", "0D0", ":"]) | lines, max_size=5)
)
def test_a_table_that_is_accepted_can_be_rolled(rows):
    try:
        table = Table.parse("\n".join(rows))
    except DiceError:
        return
    assert table.roll(SeededDice(0)).text.startswith(table.name)
