"""What the table's own commands share."""

from typing import Annotated, ClassVar, Final, TypeAlias

from msgspec import Meta, Struct

from rokumen.kernel.commands import snake_case
from rokumen.kernel.fields import Line
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, gm_only, not_yours
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.table.draft import Draft
from rokumen.table.records import Member, Role

_ = phrasebook(__name__)

MAX_TEXT: Final = 10_000
MAX_NAME: Final = 60
EVERYONE: Final = frozenset(Role)
PLAYERS: Final = frozenset({Role.GM, Role.PLAYER})

Key: TypeAlias = Annotated[str, Meta(max_length=200)]


class TableCommand(
    Struct, frozen=True, tag_field="type", tag=snake_case, forbid_unknown_fields=True
):
    """A command that is the same in every system. It is the GM's unless it says otherwise."""

    roles: ClassVar[frozenset[Role]] = frozenset({Role.GM})

    def authorise(self, sender: Member) -> None:
        if sender.role not in self.roles:
            raise only_watching() if Role.PLAYER in self.roles else gm_only()

    async def run(self, draft: Draft) -> None:
        raise NotImplementedError


def only_watching() -> Refusal:
    return Refusal("spectator", _("Spectators can only watch and chat."))


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    Line(_("Name"), required=True, limit=MAX_NAME).check(name)
    return name


def tidy_text(label: Words, text: str, *, required: bool = False) -> str:
    text = text.replace("\r\n", "\n").strip()
    Line(label, required, MAX_TEXT).check(text)
    return text


def own_character(draft: Draft, who: Id) -> Text:
    """The name of a character or plain token that the sender controls."""
    if not draft.sender.seat.controls(who):
        raise not_yours()
    if who in draft.head.pieces:
        return draft.head.pieces[who].name
    return draft.game().token(who, draft.sender.seat).name
