"""A game's own chat commands, on top of the common ones."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Final

from msgspec import Struct

from rokumen.kernel.dice import Dice
from rokumen.kernel.text import Words, phrasebook
from rokumen.notation.result import Result

_ = phrasebook(__name__)

ARITHMETIC: Final = r"[-+*/()\d]+"
"""A pattern for a number that a palette may write as ``3+(2*2)``. Read it with ``calculate``."""

_COMMON_PREFIXES: Final = r"[-+(]*(?:\d|D[\d(])|C[-+(]*\d|choice|(?:repeat|rep|x)\d"
_FULL_WIDTH: Final = r"[\uFF10-\uFF19\uFF21-\uFF3A\uFF41-\uFF5A]"
"""Not every client converts width first, so these digits and letters are let through."""


class Help(Struct, frozen=True, kw_only=True):
    usage: str
    """The command's shape in ASCII, such as ``nCK>=t``."""
    about: Words
    examples: tuple[str, ...]
    """Whole chat lines. The tests run every one."""


class ChatCommand(Help, frozen=True, kw_only=True):
    r"""One command of a system.

    ``pattern`` must match the whole command, which arrives in upper case and half width, without
    the secret ``S``, the repeat or the comment. Clients run it in Java and JavaScript too, so use
    no named groups, inline flags, anchors or back references.

    ``roll`` returns ``None`` if the line is chat after all, and raises ``DiceError`` if it is a
    command with impossible numbers. Its dice already keep to the limits and record themselves.

    >>> def coin(match, dice):
    ...     heads = dice.roll(int(match[1]), 2).count(1)
    ...     return Result(f"({match[0]}) ＞ {heads}", success=heads > 0, failure=not heads)
    >>> command = ChatCommand(
    ...     usage="nCOIN", about="Toss coins.", examples=("3COIN",), pattern=r"(\d+)COIN", roll=coin
    ... )
    """

    pattern: str
    roll: Callable[[re.Match[str], Dice], Result | None]


class DiceSystem(Struct, frozen=True, kw_only=True, dict=True):
    """What BCDice calls a game system. A system's ``chat.py`` names its own ``DICE_SYSTEM``."""

    id: str
    name: str
    """In Japanese."""
    sort_key: str
    """The name's reading in hiragana."""
    commands: tuple[ChatCommand, ...] = ()
    """Tried in order, before the common commands."""

    @cached_property
    def matchers(self) -> list[tuple[re.Pattern[str], ChatCommand]]:
        flags = re.ASCII | re.IGNORECASE
        return [(re.compile(command.pattern, flags), command) for command in self.commands]

    @property
    def command_pattern(self) -> str:
        """Matches, ignoring case, the start of every line that may be a command."""
        own = "".join(f"(?:{command.pattern})|" for command in self.commands)
        return f"^S?(?:{own}{_COMMON_PREFIXES}|{_FULL_WIDTH})"


DICE_BOT: Final = DiceSystem(id="DiceBot", name="DiceBot", sort_key="*たいすほつと")
"""The common commands alone."""

COMMON_HELP: Final = (
    Help(
        usage="nDm",
        about=_("Add up n dice of m sides. Arithmetic and a target may follow."),
        examples=("2D6", "3D6+2>=12", "(1D6+1)*2", "3D6/2U"),
    ),
    Help(
        usage="nDmKHx",
        about=_("Keep the highest (KH) or lowest (KL) x dice, or drop them (DH, DL)."),
        examples=("4D6KH3", "5D10DL2", "3D6MAX"),
    ),
    Help(
        usage="nBm>=t",
        about=_("Roll separate dice and count those that meet the target."),
        examples=("4B6>=5", "2B6+2B10"),
    ),
    Help(
        usage="nRm[x]>=t",
        about=_("Count successes. Each die that meets x, or else the target, adds another die."),
        examples=("3R6>=5", "3R6[6]>=4"),
    ),
    Help(
        usage="nUm[x]",
        about=_("Roll each die again and add while it shows x or more."),
        examples=("2U6[6]+1", "4U6[6]>=10"),
    ),
    Help(
        usage="nTYm",
        about=_("Tally each face. TZ also lists the faces that did not come up."),
        examples=("20TY6", "4TZ3"),
    ),
    Help(
        usage="D66",
        about=_("Two dice as tens and units. D66A puts the lower first and D66D the higher."),
        examples=("D66", "D66A"),
    ),
    Help(usage="C(...)", about=_("Calculate without dice."), examples=("C(9-2*3)",)),
    Help(
        usage="choice[a,b]",
        about=_("Pick an item at random. A number after “choice” picks several."),
        examples=("choice[A,B,C]", "choice2[1-8]"),
    ),
    Help(usage="xN ...", about=_("Repeat a command N times."), examples=("x3 2D6",)),
    Help(usage="S...", about=_("Roll any command in secret."), examples=("S2D6",)),
)
