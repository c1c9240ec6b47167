"""The GM's hand on one character."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Line, Option, Picks
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side, joins_party
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Language, Words, phrasebook
from rokumen.systems.twenty_d.campaign.wording import reworded, wording
from rokumen.systems.twenty_d.challenge import POOL
from rokumen.systems.twenty_d.characters import cast, friendship
from rokumen.systems.twenty_d.characters.character import Fate, Mark
from rokumen.systems.twenty_d.characters.marks import mark, unmark
from rokumen.systems.twenty_d.characters.pools import test_fall
from rokumen.systems.twenty_d.combat.fights import join, leave
from rokumen.systems.twenty_d.offers import Play, named
from rokumen.systems.twenty_d.tables import relationship_of
from rokumen.systems.twenty_d.terms import Relationship, Tactic, Trait

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_FRIENDLY: Final = (Relationship.GOOD, Relationship.AFFECTION, Relationship.DEVOTION)


class _Manage(Play, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True


class Reveal(_Manage, frozen=True):
    icon: ClassVar[str] = "all-seeing-eye"
    aside: ClassVar[bool] = True

    def pertinent(self, game: TwentyD) -> bool:
        npc = game.character(self.who)
        return npc.role is not None and npc.on_stage and not npc.role.revealed

    def label(self, game: TwentyD) -> Words:
        return _("Show its numbers")

    def run(self, game: TwentyD) -> None:
        if game.character(self.who).role:
            game.recast(self.who, revealed=True)
        game.tell(_("The GM shows the numbers of {who}.", who=game.name_of(self.who)), reveals=True)


class BringOn(_Manage, frozen=True):
    icon: ClassVar[str] = "theater-curtains"

    def pertinent(self, game: TwentyD) -> bool:
        return not game.character(self.who).on_stage

    def is_aside(self, game: TwentyD) -> bool:
        return False

    def label(self, game: TwentyD) -> Words:
        return _("Bring on stage")

    def run(self, game: TwentyD) -> None:
        npc = cast.unveil(game, self.who)
        game.tell(_("Enter {who}.", who=npc.name), reveals=True)
        if game.state.battle and npc.side is Side.FOE and not npc.fate:
            join(game, npc.id)


class TakeOff(_Manage, frozen=True):
    icon: ClassVar[str] = "theater-curtains"

    def pertinent(self, game: TwentyD) -> bool:
        npc = game.character(self.who)
        return not npc.in_party and npc.on_stage and not game.state.stack

    def label(self, game: TwentyD) -> Words:
        return _("Take off stage")

    def run(self, game: TwentyD) -> None:
        game.tell(_("Exit {who}.", who=game.name_of(self.who)))
        leave(game, self.who)
        game.recast(self.who, off_stage=True)
        game.update(last=None)


class HandOver(_Manage, frozen=True):
    """An ally gets 20 dice, and rolls as a PC does (20D-NPC-05, ruling R63)."""

    icon: ClassVar[str] = "three-friends"

    def pertinent(self, game: TwentyD) -> bool:
        npc = game.character(self.who)
        return npc.side is Side.NEUTRAL and npc.on_stage and not (npc.fate or game.state.stack)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        if all(
            relationship_of(game, tie) not in _FRIENDLY for tie in game.role(self.who).ties.values()
        ):
            yield Refusal("not_friendly", _("It is not on good terms with any PC."))

    def label(self, game: TwentyD) -> Words:
        return _("Make it an ally for the players")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("It gets 20 dice. You then pick its player.")

    def run(self, game: TwentyD) -> None:
        wounds = min(game.character(self.who).wounds, POOL - 1)
        ally = game.change(self.who, side=Side.ALLY, wounds=wounds, fatigue=0)
        game.recast(ally.id, revealed=True)
        game.tell(joins_party(ally.name), reveals=True)
        test_fall(game, ally.id)


class TakeBack(_Manage, frozen=True):
    icon: ClassVar[str] = "three-friends"

    def pertinent(self, game: TwentyD) -> bool:
        return game.character(self.who).side is Side.ALLY and not game.state.stack

    def label(self, game: TwentyD) -> Words:
        return _("Take it back from the party")

    def run(self, game: TwentyD) -> None:
        leave(game, self.who)
        npc = game.change(self.who, side=Side.NEUTRAL, fatigue=0, buffs=(), barrier=0)
        game.tell(_("{who} leaves the party.", who=npc.name))


class EditNpc(_Manage, frozen=True):
    """The sheet draws its button, since only a page knows which language is being edited."""

    place: ClassVar[Place] = Place.INLINE

    name: str = ""
    traits: tuple[Trait, ...] = ()
    tactic: Tactic = Tactic.NEAREST
    grudge: Id = ""
    notes: str = ""
    language: Language = "ja"

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return ()

    @classmethod
    def filled(cls, game: TwentyD, who: Id, language: Language) -> Self:
        role = game.role(who)
        name, notes = wording(game.name_of(who), language), wording(role.notes, language)
        grudge = role.grudge if role.grudge in role.ties else ""
        return cls(who, name, role.traits, role.tactic, grudge, notes, language)

    def pertinent(self, game: TwentyD) -> bool:
        return game.character(self.who).role is not None

    def label(self, game: TwentyD) -> Words:
        return _("Name, tactics and notes")

    def fields(self, game: TwentyD) -> Fields:
        return {
            "name": Line(_("Name"), required=True),
            "traits": Picks(_("Traits"), Trait.options(), 0, len(Trait)),
            "tactic": Choice(_("Picks as its target"), Tactic.options()),
            "grudge": Choice(
                _("Has a grudge against"), (Option("", _("Nobody")), *named(game.pcs))
            ),
            "notes": Line(_("GM's notes"), limit=4000),
        }

    def run(self, game: TwentyD) -> None:
        npc = game.change(self.who, name=reworded(game.name_of(self.who), self.name, self.language))
        game.recast(
            npc.id,
            traits=tuple(map(Trait, self.traits)),
            tactic=Tactic(self.tactic),
            grudge=self.grudge,
            notes=reworded(game.role(npc.id).notes, self.notes, self.language),
        )
        game.tell(None, secret=_("The GM edits {who}.", who=npc.name), tone="override")


class SetRelationship(_Manage, frozen=True):
    """Start an NPC afresh with every PC, from T3 (20D-FRN-01)."""

    icon: ClassVar[str] = "relationship-bounds"

    relationship: Relationship = Relationship.NEUTRAL

    def pertinent(self, game: TwentyD) -> bool:
        return game.character(self.who).side is Side.NEUTRAL and not game.state.stack

    def label(self, game: TwentyD) -> Words:
        return _("First relationship")

    def fields(self, game: TwentyD) -> Fields:
        return {"relationship": Choice(self.label(game), Relationship.options())}

    def run(self, game: TwentyD) -> None:
        npc, how = game.character(self.who), Relationship(self.relationship)
        friendship.meet(game, npc, how)
        game.tell_of(npc.id, _("{who}: {condition}", who=npc.name, condition=how.label))


class SetCondition(_Manage, frozen=True):
    """Any state, whatever the rules would say."""

    icon: ClassVar[str] = "health-normal"

    fate: str = ""
    marks: tuple[Mark, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        now = game.character(who)
        return [cls(who, now.fate or "", tuple(each for each in Mark if each in now.marks))]

    def label(self, game: TwentyD) -> Words:
        return _("Set condition")

    def fields(self, game: TwentyD) -> Fields:
        return {
            "fate": Choice(_("State"), (Option("", _("Able to act")), *Fate.options())),
            "marks": Picks(_("Conditions"), Mark.options(), 0, len(Mark)),
        }

    def run(self, game: TwentyD) -> None:
        who, fate = game.character(self.who), Fate(self.fate) if self.fate else None
        if fate != who.fate:
            state = fate.label if fate else _("Able to act")
            game.tell_of(who.id, _("{who}: {condition}", who=who.name, condition=state), "override")
        for each in Mark if who.on_stage else ():
            if each not in self.marks:
                unmark(game, who.id, each)
            elif each not in who.marks:
                mark(game, who.id, each)
        game.change(who.id, fate=fate, marks=frozenset(map(Mark, self.marks)))
        test_fall(game, who.id)


def remove(game: TwentyD, who: Id) -> None:
    leave(game, who)
    cast.forget(game, who)
    characters = {id_: each for id_, each in game.state.characters.items() if id_ != who}
    game.update(characters=characters)
    if (last := game.state.last) and who in (last.done.deed.who, last.done.deed.target):
        game.update(last=None)


class Remove(_Manage, frozen=True):
    icon: ClassVar[str] = "trash-can"

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack

    def label(self, game: TwentyD) -> Words:
        return _("Remove from the game")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("Undo brings it back.")

    def run(self, game: TwentyD) -> None:
        game.tell_of(self.who, _("{who} is removed from the game.", who=game.name_of(self.who)))
        remove(game, self.who)
