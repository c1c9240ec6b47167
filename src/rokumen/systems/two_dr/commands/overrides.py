"""What the GM can do to any one character, from its sheet."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option, Range
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import harm, npcs, stats, turns
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.commands.base import GM_TOOLS, Deed, named
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import Pool, Status
from rokumen.systems.two_dr.wording import SIDES

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Override(Deed, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = GM_TOOLS
    gm_only: ClassVar[bool] = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return [cls(who)] if cls.applies(game, game.state.cast[who]) else ()

    @classmethod
    def applies(cls, game: TwoDr, character: Character) -> bool:
        return True


class Harm(Override, frozen=True):
    """A trap, a fall or a fright. Unlike setting HP, it leaves a wound to treat."""

    icon: ClassVar[str] = "bleeding-wound"

    amount: int = 5
    pool: Pool = "hp"

    def label(self, game: TwoDr) -> Words:
        return _("Deal damage")

    def fields(self, game: TwoDr) -> Fields:
        armor = stats.armor(game.pack, game.state.cast[self.who])
        note = _("Armor ({n}) is not taken off.", n=armor)
        return {
            "amount": Range(_("Damage"), 1, 999, note=note),
            "pool": Choice(_("HP or MP"), (Option("hp", "HP"), Option("mp", "MP"))),
        }

    def run(self, game: TwoDr) -> None:
        harm.hurt(game, self.who, self.pool, self.amount, _("Damage"))


class Afflict(Override, frozen=True):
    icon: ClassVar[str] = "poison-bottle"

    status: Status = "poison"
    turns: int = 0
    by: Id = ""

    def label(self, game: TwoDr) -> Words:
        return _("Inflict a status")

    def fields(self, game: TwoDr) -> Fields:
        statuses = tuple(Option(key, rule.name, rule.text) for key, rule in STATUSES.items())
        others = named(other for other in game.present() if other.id != self.who and not other.dead)
        return {
            "status": Choice(_("Status"), statuses),
            "turns": Range(_("Turns"), 0, 999, note=_("With 0 it lasts until cured.")),
            "by": Choice(_("Charmed by"), (Option("", _("Nobody here")), *others)),
        }

    def run(self, game: TwoDr) -> None:
        until = game.state.turn + self.turns if self.turns else None
        harm.afflict(game, self.who, self.status, self.by, until)


class Cure(Override, frozen=True):
    icon: ClassVar[str] = "aura"

    status: Status

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return [cls(who, status) for status in game.state.cast[who].statuses]

    def label(self, game: TwoDr) -> Words:
        return _("Lift {status}", status=STATUSES[self.status].name)

    def run(self, game: TwoDr) -> None:
        harm.cure(game, self.who, self.status)


class Topple(Override, frozen=True):
    icon: ClassVar[str] = "falling"

    prone: bool = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        character = game.state.cast[who]
        return () if character.unconscious or character.fainted else [cls(who, not character.prone)]

    def label(self, game: TwoDr) -> Words:
        return _("Knock prone" if self.prone else "Put back on its feet")

    def run(self, game: TwoDr) -> None:
        character = game.state.cast[self.who]
        game.change(self.who, prone=self.prone)
        told = _("{who} falls prone." if self.prone else "{who} stands up.", who=character.name)
        game.report(character, told, tone="override")


class GoNext(Override, frozen=True):
    """Reorder the turn. Someone who has already acted gets another action."""

    icon: ClassVar[str] = "fast-forward-button"

    @classmethod
    def applies(cls, game: TwoDr, character: Character) -> bool:
        combat = game.state.combat
        able = turns.takes_turns(character) and not character.out
        return bool(combat and able and not game.state.stack and combat.queue[0] != character.id)

    def label(self, game: TwoDr) -> Words:
        return _("Act now")

    def run(self, game: TwoDr) -> None:
        if combat := game.state.combat:
            queue = (self.who, *(other for other in combat.queue if other != self.who))
            spent = tuple(other for other in game.state.spent if other != self.who)
            game.update(combat=replace(combat, queue=queue), spent=spent)
        game.tell(_("{who} acts next.", who=game.state.cast[self.who].name), tone="override")


class Reveal(Override, frozen=True):
    icon: ClassVar[str] = "magnifying-glass"
    aside: ClassVar[bool] = True

    shown: bool = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        npc = game.state.cast[who]
        return () if npc.is_pc else [cls(who, not npc.revealed)]

    def label(self, game: TwoDr) -> Words:
        return _("Reveal its numbers" if self.shown else "Hide its numbers")

    def run(self, game: TwoDr) -> None:
        npc = game.state.cast[self.who]
        game.change(self.who, revealed=self.shown)
        told = _(
            "{who}'s numbers are open." if self.shown else "{who}'s numbers are hidden.",
            who=npc.name,
        )
        game.report(npc, told, reveals=self.shown)


class Stage(Override, frozen=True):
    """Bring an NPC on stage, to act from the next turn, or take it off."""

    icon: ClassVar[str] = "theater-curtains"

    on: bool = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        npc = game.state.cast[who]
        return () if npc.is_pc or game.state.stack else [cls(who, not npc.present)]

    def is_aside(self, game: TwoDr) -> bool:
        return False

    def label(self, game: TwoDr) -> Words:
        return _("Bring on stage" if self.on else "Take off stage")

    def run(self, game: TwoDr) -> None:
        npc = game.state.cast[self.who]
        name = npcs.stage_name(game, npc, hidden=not self.on) if npc.hidden == self.on else npc.name
        if self.on:
            game.tell(_("Enter {who}.", who=name), reveals=True)
        else:
            npcs.withdraw(game, self.who)
            game.tell(_("{who} leaves the scene.", who=npc.name))
        game.change(self.who, name=name, hidden=not self.on, fled=False)


class ChangeSide(Override, frozen=True):
    icon: ClassVar[str] = "shaking-hands"

    side: Side = Side.NEUTRAL

    @classmethod
    def applies(cls, game: TwoDr, character: Character) -> bool:
        return not character.is_pc

    def label(self, game: TwoDr) -> Words:
        return _("Change sides")

    def fields(self, game: TwoDr) -> Fields:
        return {"side": SIDES}

    def run(self, game: TwoDr) -> None:
        npc = game.state.cast[self.who]
        game.change(self.who, side=self.side, revealed=npc.revealed or self.side is Side.ALLY)
        side = next(option.label for option in SIDES.options if option.value == self.side)
        game.report(npc, _("{who}: {what}", who=npc.name, what=side), tone="override", reveals=True)


class Remove(Override, frozen=True):
    icon: ClassVar[str] = "exit-door"

    @classmethod
    def applies(cls, game: TwoDr, character: Character) -> bool:
        return not game.state.stack

    def label(self, game: TwoDr) -> Words:
        return _("Remove from the game")

    def run(self, game: TwoDr) -> None:
        character = game.state.cast[self.who]
        game.report(
            character, _("{who} is removed from the game.", who=character.name), tone="override"
        )
        npcs.remove(game, self.who)
