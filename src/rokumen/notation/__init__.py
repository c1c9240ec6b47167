"""The dice language: BCDice's common commands, original tables, and each system's own commands."""

from rokumen.notation.line import calculate, evaluate, roll
from rokumen.notation.result import DiceError, Result, listed, steps
from rokumen.notation.system import ARITHMETIC, COMMON_HELP, DICE_BOT, ChatCommand, DiceSystem, Help
from rokumen.notation.tables import Table, check_table, draw_row, roll_table, table_numbers
from rokumen.notation.width import as_command, half_width

__all__ = [
    "ARITHMETIC",
    "COMMON_HELP",
    "DICE_BOT",
    "ChatCommand",
    "DiceError",
    "DiceSystem",
    "Help",
    "Result",
    "Table",
    "as_command",
    "calculate",
    "check_table",
    "draw_row",
    "evaluate",
    "half_width",
    "listed",
    "roll",
    "roll_table",
    "steps",
    "table_numbers",
]
