"""What a dice command gives back, and how it says no."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.json import encode

from rokumen.kernel.refusal import Refusal

ARROW = " ＞ "
"""What stands between the steps of a result."""


class DiceError(Refusal):
    """A dice command that cannot be answered truthfully, such as one over a limit."""


class Result(Struct):
    """A rolled command. ``text`` is in BCDice's form: ``(2D6>=7) ＞ 9[6,3] ＞ 9 ＞ 成功``.

    A command sets the text and the four verdicts, which are independent of each other.
    ``notation.roll`` fills in the rest.
    """

    text: str
    success: bool = False
    failure: bool = False
    critical: bool = False
    fumble: bool = False
    secret: bool = False
    """The text is complete all the same: hiding it is up to whoever shows it."""
    throws: Sequence[tuple[int, Sequence[int]]] = ()
    """The sides and the faces of each handful of dice. ``dice`` lists them one by one."""
    comment: str = ""
    """What followed the command, exactly as typed."""
    stray_target: bool = False
    """The comment looks like a target that was meant to count, as in ``3D6 >= 11``."""

    def __str__(self) -> str:
        return self.text

    @property
    def dice(self) -> tuple[tuple[int, int], ...]:
        """``(sides, face)`` for each die, in the order drawn."""
        return tuple((sides, face) for sides, faces in self.throws for face in faces)

    def summary(self) -> dict[str, str | bool]:
        """The text and the five flags, as BCDice names them."""
        names = ("text", "secret", "success", "failure", "critical", "fumble")
        return {name: getattr(self, name) for name in names}


def steps(*parts: object) -> str:
    """Join the steps of a result.

    >>> steps("(2D6)", "9[6,3]", 9)
    '(2D6) ＞ 9[6,3] ＞ 9'
    """
    return ARROW.join(map(str, parts))


def listed(faces: list[int] | tuple[int, ...]) -> str:
    """Faces as a result shows them: ``6,3``."""
    return encode(faces).decode()[1:-1]  # A JSON list is the same, and three times as quick.
