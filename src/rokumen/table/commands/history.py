"""Undo."""

from functools import partial
from typing import Any, ClassVar

from rokumen.i18n import in_both
from rokumen.kernel.game import Game
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM
from rokumen.kernel.text import phrasebook
from rokumen.table import log, saved
from rokumen.table.commands.base import PLAYERS, TableCommand
from rokumen.table.draft import Draft
from rokumen.table.records import GM_SEAT, Line, Mark, Member, Revision, Role

_ = phrasebook(__name__)


def nothing_to_undo(role: Role) -> Refusal:
    if role is Role.GM:
        return Refusal("nothing_to_undo", _("There is nothing to undo."))
    reason = _("You can take back only your own latest choice, before any roll. Ask the GM.")
    return Refusal("gm_only", reason)


class Undo(TableCommand, frozen=True):
    """Take back the latest action, or only its latest choice."""

    roles: ClassVar[frozenset[Role]] = PLAYERS

    whole: bool = True

    def target(self, head: Revision, sender: Member) -> Mark | None:
        """Where this goes back to, if the sender may go there."""
        mark = head.last_action if self.whole else head.last_choice
        return mark if mark and (sender.role is Role.GM or mark.free_for == sender.id) else None

    async def run(self, draft: Draft) -> None:
        room, undone = draft.room, draft.head
        if not (mark := self.target(undone, draft.sender)):
            raise nothing_to_undo(draft.sender.role)
        then = await room.store.read(
            saved.get_revision, room.id, mark.revision, room.system.state_type
        )
        game = draft.game()
        game.undo_to(then.state)
        check_fit(game)
        draft.release_foes(game.roster(GM))

        # Nobody learns of an undo unless they knew of what it takes back.
        public = mark.public
        draft.head = then
        draft.advance(self, state=game.state, step=undone.step + public)
        draft.strike = partial(
            log.strike_since,
            room=room.id,
            revision=then.number,
            last_roll=then.last_roll,
            by=draft.head.number,
        )
        name = draft.sender.name
        told = in_both(_("{name} undoes the last move.", name=name))
        draft.write(
            Line(kind="table", text=told, tone="override", private=not public),
            (GM_SEAT, draft.sender.id),
            secret=in_both(_("{name} undoes “{action}”.", name=name, action=mark.label)),
        )


def check_fit(game: Game[Any, Any]) -> None:
    """Refuse a state and a pack that do not go together, by looking at everything in them."""
    try:
        game.view(GM)
        game.screen()
        for token in game.roster(GM):
            game.details(GM, token.id)
        for offer in game.offers():
            in_both(offer.label)
    except (LookupError, StopIteration, ValueError, Refusal) as error:
        reason = _("The game in play needs something that the pack lacks: {what}", what=str(error))
        raise Refusal("pack_in_use", reason) from error
