"""Friendly passes (フレンドリーパス), and shouldering with them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Allocation, Choice, Fields, Range
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.gauges import vitality
from rokumen.systems.twenty_d.characters.pools import burden, drain, restore, test_fall
from rokumen.systems.twenty_d.offers import Answer, Play, named

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

PASSES: Final = 5


class GivePass(Play, frozen=True):
    """20D-PAS-01."""

    icon: ClassVar[str] = "ticket"
    aside: ClassVar[bool] = True

    to: Id = ""

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, friend.id) for friend in cls(who)._friends(game)[:1]]

    def _friends(self, game: TwentyD) -> list[Character]:
        who = game.character(self.who)
        if who.side is not Side.PC or who.gone or who.passes_given >= PASSES:
            return []
        return [pc for pc in game.pcs if pc.id != who.id and not pc.gone]

    def pertinent(self, game: TwentyD) -> bool:
        return bool(self._friends(game))

    def label(self, game: TwentyD) -> Words:
        return _("Give a friendly pass")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        left = PASSES - game.character(self.who).passes_given
        return _("{n} left to give", n=left)

    def fields(self, game: TwentyD) -> Fields:
        return {"to": Choice(_("To"), named(self._friends(game)))}

    def run(self, game: TwentyD) -> None:
        giver = game.change(self.who, passes_given=game.character(self.who).passes_given + 1)
        held = game.character(self.to).passes
        friend = game.change(self.to, passes=held | {giver.id: held.get(giver.id, 0) + 1})
        told = _("{who} gives {friend} a friendly pass.", who=giver.name, friend=friend.name)
        game.tell(told, tone="success")


class Plea(Frame["TwentyD"], frozen=True):
    """It waits for the giver's consent (ruling R22)."""

    who: Id
    holder: Id
    fatigue: int
    wounds: int

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return () if game.settings.no_consent else (self.who,)

    def resolve(self, game: TwentyD) -> None:
        """The dice stay with their owners (20D-PAS-03), and one pass is flipped (20D-PAS-04)."""
        holder, room = game.character(self.holder), game.unheld(self.who)
        # The GM may have changed the pools since the asking.
        wounds = min(self.wounds, holder.wounds, room)
        fatigue = min(self.fatigue, holder.fatigue, room - wounds)
        passes = holder.passes | {self.who: holder.passes[self.who] - 1}
        game.change(holder.id, passes={giver: n for giver, n in passes.items() if n})
        names = {"who": game.name_of(self.who), "holder": holder.name}
        game.tell(_("{who} shoulders {dice} for {holder}.", dice=burden(fatigue, wounds), **names))
        drain(game, self.who, fatigue, wounds)
        restore(game, holder.id, fatigue, wounds)
        test_fall(game, self.who)


class Shoulder(Play, frozen=True):
    """At any moment: in the middle of a check, or under a killing blow (ruling R23)."""

    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "ticket"

    giver: Id
    dice: dict[str, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        """Half the burden, wounds first, or enough to live. Never so much that the giver falls."""
        holder = game.character(who)
        for giver in map(game.character, holder.passes):
            room, deadly = max(1, game.unheld(giver.id) // 2), vitality(game, holder) - 1
            wanted = max(-(-holder.wounds // 2), holder.wounds - deadly)
            wounds = max(0, min(wanted, room, vitality(game, giver) - giver.wounds - 1))
            fatigue = min(-(-holder.fatigue // 2), room - wounds)
            yield cls(
                who, giver.id, {"wounds": wounds if fatigue else max(1, wounds), "fatigue": fatigue}
            )

    def pertinent(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        if self.giver not in who.passes or who.gone or not (who.fatigue or who.wounds):
            return False
        asking = any(isinstance(frame, Plea) for frame in game.state.stack)
        return not asking and not game.character(self.giver).gone and game.unheld(self.giver) > 0

    def label(self, game: TwentyD) -> Words:
        return _("Use a pass")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("from {giver}", giver=game.name_of(self.giver))

    def fields(self, game: TwentyD) -> Fields:
        who = game.character(self.who)
        shares = {
            "wounds": Range(_("Wounds"), 0, who.wounds),
            "fatigue": Range(_("Fatigue"), 0, who.fatigue),
        }
        most = min(game.unheld(self.giver), who.wounds + who.fatigue)
        return {"dice": Allocation(_("Dice to shoulder"), shares, 1, most)}

    def run(self, game: TwentyD) -> None:
        game.push(
            Plea(self.giver, self.who, self.dice.get("fatigue", 0), self.dice.get("wounds", 0))
        )


class Consent(Answer, frozen=True):
    during: ClassVar[type] = Plea
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "shaking-hands"

    def label(self, game: TwentyD) -> Words:
        return _("Shoulder them")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        plea, who = game.pending(Plea), game.character(self.who)
        return _(
            "You would have {a} Active dice, and {w} wounds of {v}.",
            a=max(0, who.active - plea.fatigue - plea.wounds),
            w=who.wounds + plea.wounds,
            v=vitality(game, who),
        )

    def run(self, game: TwentyD) -> None:
        game.take(Plea).resolve(game)


class Decline(Answer, frozen=True):
    during: ClassVar[type] = Plea
    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "cancel"

    def label(self, game: TwentyD) -> Words:
        return _("Decline")

    def run(self, game: TwentyD) -> None:
        game.pop()
        game.tell(_("{who} declines to shoulder them.", who=game.name_of(self.who)))
