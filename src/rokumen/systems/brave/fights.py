"""The GM's side of a fight: starting it, Burst, the order, and calling it off."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.common import PreparedFight
from rokumen.kernel.fields import Allocation, Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.brave import combat, tray
from rokumen.systems.brave.combat import TurnEnd
from rokumen.systems.brave.prompts import GoAhead

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

MOST_AT_ONCE: Final = 50


class StartFight(PreparedFight["Brave"], frozen=True):
    group: ClassVar[Words] = _("Fights")

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.prepared(game.pack.fights, self.key)
        game.require_free_stage()
        game.require_party()
        self.require_room(game)
        return ()

    def note(self, game: Brave, seat: Seat) -> Words:
        foes = game.pack.fights[self.key].foes.items()
        names = [_("{item} ×{n}", item=game.pack.foes[key].name, n=n) for key, n in foes]
        return _("Against {foes}", foes=names)

    def run(self, game: Brave) -> None:
        fight = game.pack.fights[self.key]
        combat.start(game, fight.name, fight.foes)


class CallFight(Command["Brave"], frozen=True):
    """A fight made up on the spot, or reinforcements for the one under way."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "crossed-swords"
    always_asks: ClassVar[bool] = True

    foes: dict[str, int] = {}

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        if game.pack.foes and not game.top and not game.staged and game.standing_party():
            yield cls({next(iter(game.pack.foes)): 1})

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_idle()
        if not game.fight:
            game.require_free_stage()
        game.require_party()
        game.room_for(1)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Bring reinforcements" if game.fight else "Start a fight")

    def fields(self, game: Brave) -> Fields:
        most = min(MOST_AT_ONCE, game.room_for(1))
        shares = {key: Range(foe.name, 0, most) for key, foe in game.pack.foes.items()}
        return {"foes": Allocation(_("Foes"), shares, 1, most)}

    def run(self, game: Brave) -> None:
        if game.fight:
            combat.add_foes(game, self.foes)
        else:
            combat.start(game, "", self.foes)


class Burst(Act["Brave"], frozen=True):
    """BRV-MST-02. It comes between goes (BRV-R-11, our ruling)."""

    place: ClassVar[Place] = Place.STANDING
    icon: ClassVar[str] = "enrage"
    gm_only: ClassVar[bool] = True

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        fight = game.fight
        unused = fight and not fight.burst_used and game.unlocked
        return [cls(who)] if unused and combat.may_burst(game, game.character(who)) else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        fight = game.require_fight()
        if not isinstance(game.top, TurnEnd):
            game.require_idle()
        if fight.bursting or not combat.may_burst(game, game.character(self.who)):
            raise Refusal("cannot_burst", _("Only an enemy that has acted, and still can, bursts."))
        yield from game.locked()
        if fight.burst_used:
            yield Refusal("no_burst", _("Burst works once a fight."))

    def label(self, game: Brave) -> Words:
        return _("Burst: {who}", who=game.character(self.who).name)

    def note(self, game: Brave, seat: Seat) -> Words:
        return _("It acts again. Once a fight.")

    def run(self, game: Brave) -> None:
        game.update(stack=())
        combat.amend(game, bursting=self.who, burst_used=True)
        game.tell(_("Burst! {who} acts again.", who=game.character(self.who).name), tone="harm")


class EndTurn(GoAhead, frozen=True):
    icon: ClassVar[str] = "hourglass"
    step: ClassVar[type[object]] = TurnEnd

    def label(self, game: Brave) -> Words:
        return _("End the turn without a Burst")

    def run(self, game: Brave) -> None:
        game.pop()
        tray.clear(game)
        tray.open_to_rerolls(game, TurnEnd())


class Reorder(Act["Brave"], frozen=True):
    icon: ClassVar[str] = "back-forth"
    gm_only: ClassVar[bool] = True

    position: int = 1

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls(who, game.fight.order.index(who) + 1)] if game.fight else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_fight()
        game.character(self.who)
        return ()

    def label(self, game: Brave) -> Words:
        return _("Move in the order")

    def fields(self, game: Brave) -> Fields:
        return {"position": Range(_("Position"), 1, len(game.require_fight().order))}

    def run(self, game: Brave) -> None:
        order = [who for who in game.require_fight().order if who != self.who]
        order.insert(self.position - 1, self.who)
        combat.amend(game, order=tuple(order), go=None)
        name = game.character(self.who).name
        game.tell(_("{who} moves to position {n}.", who=name, n=self.position), tone="override")


class EndFight(Command["Brave"], frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "flying-flag"

    @classmethod
    def candidates(cls, game: Brave, who: Id) -> Iterable[Self]:
        return [cls()] if game.fight else []

    def objections(self, game: Brave) -> Iterable[Refusal]:
        game.require_fight()
        return ()

    def label(self, game: Brave) -> Words:
        return _("End the fight")

    def run(self, game: Brave) -> None:
        game.update(stack=())
        combat.finish(game, "stopped")
