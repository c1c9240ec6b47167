"""The forms that open over the table, for commands whose values the sender chooses."""

from collections.abc import Callable
from typing import Any, Final

from rokumen.kernel.commands import Command
from rokumen.kernel.fields import Choice, Fields, Line, Option, Picks
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.table.commands import TableCommand
from rokumen.table.commands.base import MAX_NAME, MAX_TEXT
from rokumen.table.commands.seats import AddTab, AssignCharacter, SetProfile, SetRoom
from rokumen.table.commands.stage import HandOut, WriteMemo, WriteNotes, prepared
from rokumen.table.perspective import Perspective
from rokumen.table.records import Role
from rokumen.web.errors import not_found
from rokumen.web.faces import Form, form

_ = phrasebook(__name__)

COLOUR_NAMES: Final = (
    *(_("Slate"), _("Red"), _("Blue"), _("Green"), _("Amber")),
    *(_("Violet"), _("Teal"), _("Pink"), _("Olive"), _("Orange")),
)


def dialog(table: Perspective, command: TableCommand | Command[Any]) -> Form:
    if isinstance(command, TableCommand):
        command.authorise(table.member)
        if type(command) not in _TABLE_DIALOGS:
            raise not_found()
        return _TABLE_DIALOGS[type(command)](table, command)

    offer = table.game.offer(command, table.seat)
    if offer.refusal and not (offer.waivable and table.gm):
        raise offer.refusal
    try:
        for name, field in offer.fields.items():
            # A name that is still to be typed should not hold back the preview.
            if not isinstance(field, Line):
                field.check(getattr(command, name))
    except Refusal as refusal:
        return form(table, offer, refusal.reason)
    return form(table, offer)


def _name(label: Words) -> Line:
    return Line(label, required=True, limit=MAX_NAME)


def _profile(table: Perspective, command: SetProfile) -> Form:
    colours = tuple(Option(number, name) for number, name in enumerate(COLOUR_NAMES))
    fields: Fields = {"name": _name(_("Name")), "colour": Choice(_("Name colour"), colours)}
    return Form(_("Name and colour"), command, fields)


def _memo(table: Perspective, command: WriteMemo) -> Form:
    fields = {"text": Line(_("Text"), limit=MAX_TEXT)}
    return Form(_("Shared memo"), WriteMemo(table.memo, was=table.memo), fields)


def _notes(table: Perspective, command: WriteNotes) -> Form:
    fields = {
        "palette": Line(_("Chat palette"), limit=MAX_TEXT),
        "notes": Line(_("Notes"), limit=MAX_TEXT),
    }
    note = _("Each palette line is one message. Only this character's player and the GM see these.")
    filled = WriteNotes(command.who, *table.notes(command.who))
    return Form(_("Palette and notes"), filled, fields, note)


def _hand_out(table: Perspective, command: HandOut) -> Form:
    seats = tuple(Option(p.seat, p.name) for p in table.people if p.role is not Role.GM)
    holders = Picks(_("Who holds it"), seats, 0, len(seats))
    return Form(prepared(table.handouts, command.key).name, command, {"seats": holders})


def _assign(table: Perspective, command: AssignCharacter) -> Form:
    seats = tuple(Option(person.seat, person.name) for person in table.people)
    return Form(_("Hand to a seat"), command, {"seat": Choice(_("Played by"), seats)})


def _rename(table: Perspective, command: SetRoom) -> Form:
    return Form(_("Rename the room"), command, {"name": _name(_("Name"))})


def _add_tab(table: Perspective, command: AddTab) -> Form:
    return Form(_("Add a chat tab"), command, {"name": _name(_("Name"))})


_TABLE_DIALOGS: Final[dict[type[TableCommand], Callable[[Perspective, Any], Form]]] = {
    SetProfile: _profile,
    WriteMemo: _memo,
    WriteNotes: _notes,
    HandOut: _hand_out,
    AssignCharacter: _assign,
    SetRoom: _rename,
    AddTab: _add_tab,
}
