"""Rolling a line for a system named by its id."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from rokumen import notation, systems
from rokumen.kernel.dice import GivenDice, SystemDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.notation import DICE_BOT, DiceError, DiceSystem, Result

_ = phrasebook(__name__)

DICE_SYSTEMS = (DICE_BOT.id, *systems.SYSTEMS)
"""The ids that ``dice_system`` knows."""

_FAIR_DICE = SystemDice()


@cache
def dice_system(system_id: str) -> DiceSystem:
    """The chat commands of ``"DiceBot"`` or of a system. Raises ``DiceError`` for other ids."""
    if system_id == DICE_BOT.id:
        return DICE_BOT
    if system_id not in DICE_SYSTEMS:
        reason = _("There is no system “{id}”. Use one of {ids}.", id=system_id, ids=DICE_SYSTEMS)
        raise DiceError("unknown_system", reason)
    system: DiceSystem = import_module(f"{systems.package(system_id)}.chat").DICE_SYSTEM
    return system


def roll(text: str, system: str = "DiceBot", dice: Iterable[int] | None = None) -> Result | None:
    """Roll a line of chat, or return ``None`` if it is not a command.

    >>> roll("3D6+2>=12 jump", dice=[2, 6, 3]).text
    '(3D6+2>=12) ＞ 11[2,6,3]+2 ＞ 13 ＞ 成功'

    ``dice`` gives the faces in the order they are drawn; without it they are random. Raises
    ``DiceError`` past a limit, and if the faces are too few, too many or impossible.
    """
    try:
        if dice is None:
            return notation.roll(text, dice_system(system), _FAIR_DICE)
        given = GivenDice(dice)
        result = notation.roll(text, dice_system(system), given)
    except DiceError:
        raise
    except Refusal as refusal:
        raise DiceError(refusal.code, refusal.reason) from None
    if result and given.unused:
        raise DiceError("unused_faces", _("Faces were left over: {faces}.", faces=given.unused))
    return result
