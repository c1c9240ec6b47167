"""Speaking, rolling and changing numbers in chat."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Final

from msgspec import Meta
from msgspec.structs import replace

from rokumen import notation
from rokumen.i18n import in_both, say
from rokumen.kernel.common import SetNumbers, SetResources
from rokumen.kernel.events import Tone
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Number
from rokumen.kernel.text import phrasebook
from rokumen.rolling import dice_system
from rokumen.table import labels, log
from rokumen.table.commands.base import (
    EVERYONE,
    MAX_TEXT,
    Key,
    TableCommand,
    own_character,
    tidy_text,
)
from rokumen.table.commands.pieces import piece_numbers, set_counters
from rokumen.table.commands.stage import prepared
from rokumen.table.draft import Draft
from rokumen.table.records import GM_SEAT, MAIN_TAB, STANDARD_TABS, Line, Role

_ = phrasebook(__name__)

ROLL_TABLE: Final = "/roll-table"
"""Followed by an original table, this rolls on it."""


class Say(TableCommand, frozen=True):
    """A line of chat, which may be a dice command or a change such as ``:HP-3``.

    ``who`` is the character speaking: by default a player's first, and with "" the person.
    ``to`` makes it a whisper to those seats.
    """

    roles: ClassVar[frozenset[Role]] = EVERYONE

    text: str
    tab: Key = MAIN_TAB
    who: Key | None = None
    to: Annotated[tuple[Key, ...], Meta(max_length=32)] = ()

    async def run(self, draft: Draft) -> None:
        if self.tab not in STANDARD_TABS + draft.setup.tabs:
            raise Refusal("no_such_tab", _("There is no tab “{tab}”.", tab=self.tab))
        line = _spoken(draft, self._speaker(draft))
        text = _filled_in(draft, line, tidy_text(_("Message"), self.text, required=True))
        whispered_to = tuple(draft.member(seat).name for seat in self.to)
        line = replace(line, text=text, tab=self.tab, whispered_to=whispered_to)

        if labels.is_change(text):
            return self._change(draft, line, text)
        result = _rolled(draft, text)
        if result:
            line = replace(line, result=result.text, tone=_tone(result), real_dice=draft.real_dice)
        if result and result.stray_target:
            draft.reply["notice"] = _(
                "“{comment}” came after a space, so it was read as a comment, not as a target.",
                comment=result.comment,
            )
        secret = bool(result and result.secret)
        self._post(draft, line, (GM_SEAT,) if secret else ())
        return None

    def _speaker(self, draft: Draft) -> str:
        if self.who is not None or not draft.sender.characters:
            return self.who or ""
        present = {token.id for token in draft.game().roster(draft.sender.seat)}
        own = (who for who in draft.sender.characters if who in present | set(draft.head.pieces))
        return next(own, "")

    def _post(self, draft: Draft, line: Line, also_to: Sequence[str] = ()) -> None:
        others = (*self.to, *also_to)
        draft.write(replace(line, private=bool(others)), others and (draft.sender.id, *others))

    def _change(self, draft: Draft, line: Line, text: str) -> None:
        if not line.who:
            raise Refusal("no_speaker", _("Speak as a character to change its numbers."))
        numbers = _numbers(draft, line.who)
        is_piece = line.who in draft.head.pieces
        kind = SetNumbers if draft.gm else SetResources
        values, rolls = labels.changes(
            text, [n for n in numbers if n.kind in kind.kinds], draft.dice
        )
        if rolls:
            rolled = replace(line, result="\n".join(rolls), real_dice=draft.real_dice)
            self._post(draft, rolled, (GM_SEAT,) if draft.gm and not is_piece else ())
        if is_piece:
            set_counters(draft, self, line.who, values)
        else:
            draft.play(kind(line.who, values))
        if rolls:
            draft.make_firm()


class RevealRoll(TableCommand, frozen=True):
    """Show everyone a secret roll: one's own or, for the GM, anyone's."""

    roles: ClassVar[frozenset[Role]] = EVERYONE

    seq: Annotated[int, Meta(ge=1, le=2**53)]

    async def run(self, draft: Draft) -> None:
        room, seat = draft.room, draft.sender.id
        for line in await room.store.read(log.page, room.id, seat, self.seq - 1, 1):
            if line.private and line.result and not line.whispered_to:
                draft.announce(_("{name} reveals a secret roll.", name=draft.sender.name))
                return draft.write(replace(line, private=False))
        raise Refusal("no_secret_roll", _("That line is not a secret roll."))


class RollTable(TableCommand, frozen=True):
    """Roll on one of the pack's random tables."""

    key: Key
    secret: bool = False

    async def run(self, draft: Draft) -> None:
        table = prepared(draft.pack.tables, self.key)
        number, row = notation.draw_row(table.dice, table.rows, draft.dice)
        result = in_both(_("({n}) ＞ {row}", n=number, row=row))
        line = replace(_spoken(draft, ""), text=table.name, result=result, private=self.secret)
        draft.write(replace(line, real_dice=draft.real_dice), (GM_SEAT,))


def _spoken(draft: Draft, who: str) -> Line:
    """An empty line in the voice of the sender, or of one of their characters."""
    sender = draft.sender
    speaker = own_character(draft, who) if who else sender.name
    icon = draft.game().token(who).icon if who and who not in draft.head.pieces else ""
    return Line(
        kind="chat",
        text="",
        seat=sender.id,
        speaker=speaker,
        who=who,
        icon=icon,
        colour=sender.colour,
    )


def _numbers(draft: Draft, who: str) -> Sequence[Number]:
    if who in draft.head.pieces:
        return piece_numbers(draft.head.pieces[who])
    return draft.game().numbers(draft.sender.seat, who) if who else ()


def _filled_in(draft: Draft, line: Line, text: str) -> str:
    if not labels.REFERENCE.search(text):
        return text
    piece, numbers = draft.head.pieces.get(line.who), labels.by_label(_numbers(draft, line.who))
    values = {
        "name": say(line.speaker, "ja"),
        **labels.variables(draft.setup.palettes.get(line.who, "")),
        **(piece.params if piece else {}),
        **{label: str(number.value) for label, number in numbers.items()},
    }
    text = labels.substituted(text, values, MAX_TEXT)
    if unknown := labels.REFERENCE.search(text):
        draft.reply["notice"] = _(
            "{who} has no “{label}”, so that was left as typed.", who=line.speaker, label=unknown[1]
        )
    return text


def _rolled(draft: Draft, text: str) -> notation.Result | None:
    first, _newline, rest = text.partition("\n")
    if log.folded(first) == ROLL_TABLE:
        return notation.Table.parse(rest).roll(draft.dice)
    return notation.roll(text, dice_system(draft.room.system.id), draft.dice)


def _tone(result: notation.Result) -> Tone:
    if result.fumble:
        return "fumble"
    return "success" if result.success else "failure" if result.failure else "plain"
