"""Things that wait for the GM's word: a mook's flight, a rewind, and the scenario's end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import THE_GM, Id
from rokumen.kernel.state import Frame, Moment
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import ep, sheets

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

REWIND_SECONDS: Final = 600  # EFF-16


class Petition(Frame["TwoDr"], frozen=True, kw_only=True):
    def waits_for(self, game: TwoDr) -> Sequence[Id]:
        return (THE_GM,)

    def question(self, game: TwoDr) -> Words:
        raise NotImplementedError


class MookPetition(Petition, frozen=True, kw_only=True):
    """EFF-09, for a foe that the pack does not call a mook."""

    who: Id
    foe: Id

    def question(self, game: TwoDr) -> Words:
        cast = game.state.cast
        return _(
            "{who} wants {foe} to flee. Is it a mook?",
            who=cast[self.who].name,
            foe=cast[self.foe].name,
        )


class RewindPetition(Petition, frozen=True, kw_only=True):
    """EFF-16, R-31."""

    who: Id
    at: float

    def question(self, game: TwoDr) -> Words:
        return _("{who} wants to turn back time.", who=game.state.cast[self.who].name)

    def moments(self, game: TwoDr) -> list[Moment]:
        """Where time may go back to, the latest first: never to before an earlier rewind.

        Refuses if there is nowhere.
        """
        recent = [
            moment
            for moment in reversed(game.past(self.at - REWIND_SECONDS))
            if moment.at < self.at
            and moment.state.rewinds == game.state.rewinds
            and self.who in moment.state.cast
            and not any(isinstance(frame, Petition) for frame in moment.state.stack)
        ]
        if not recent:
            raise Refusal("no_past", _("Nothing in the last ten minutes can be undone."))
        if playable := [moment for moment in recent if not _lacking(game, moment)]:
            return playable
        reason = _(
            "Going back needs what the pack no longer has: {keys}", keys=_lacking(game, recent[0])
        )
        raise Refusal("pack_in_use", reason)

    def grant(self, game: TwoDr, moment: Moment) -> None:
        """The cost is paid afterwards, so that it cannot refund itself. Latecomers stay."""
        now, then = game.state, moment.state
        latecomers = {
            who: replace(pc, mount="", statuses={})
            for who, pc in now.cast.items()
            if pc.is_pc and who not in then.cast
        }
        game.update_to(then)
        game.update(
            cast=then.cast | latecomers,
            settings=now.settings,
            rewinds=now.rewinds + 1,
            checkpoint=None,
            replay=(),
        )
        game.tell(_("Time runs backwards."), tone="heading")
        ep.spend(game, self.who, "rewind")


def _lacking(game: TwoDr, moment: Moment) -> list[str]:
    return sorted({key for c in moment.state.cast.values() for key in sheets.lacking(game.pack, c)})


class LastCall(Petition, frozen=True, kw_only=True):
    """The pause before unspent EP is lost (EP-02)."""

    def question(self, game: TwoDr) -> Words:
        holders = [
            _("{who} {n} EP", who=pc.name, n=pc.ep) for pc in game.party() if pc.ep >= ep.CHEAPEST
        ]
        if not holders:
            return _("The scenario is about to end.")
        return _(
            "The scenario is about to end. Spend EP now or lose it: {holders}", holders=holders
        )
