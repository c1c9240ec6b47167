"""The GM's hand on a fight."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option, Picks, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.campaign.guides import ATTACK_HINT
from rokumen.systems.twenty_d.campaign.npcs import create
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.pools import Peril
from rokumen.systems.twenty_d.checks.marvels import Reverting
from rokumen.systems.twenty_d.combat.battlefield import (
    change_battle,
    set_band,
    standing_foes,
    standing_party,
)
from rokumen.systems.twenty_d.combat.blows import Blow, Impact
from rokumen.systems.twenty_d.combat.fights import end_fight, join, start_fight
from rokumen.systems.twenty_d.offers import Order, named
from rokumen.systems.twenty_d.pack import Fight
from rokumen.systems.twenty_d.terms import Band, Term

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_GROUP: Final = _("Fight")


def _ready_to_fight(game: TwentyD) -> Iterable[Refusal]:
    if not standing_party(game):
        raise Refusal("no_party", _("Nobody in the party can fight."))
    return ()


def open_fight(game: TwentyD, fight: Fight) -> None:
    """Bring on a fight's foes, and begin. The fight need not be one of the pack's."""
    game.room_for(sum(fight.foes.values()))
    foes = [
        id_
        for key, count in fight.foes.items()
        for id_ in create(game, [game.pack.foes[key]] * count, key, Side.FOE, off_stage=False)
    ]
    start_fight(game, foes, fight.distance, fight.name)


class OpenFight(Order, frozen=True):
    place: ClassVar[Place] = Place.PREPARED
    icon: ClassVar[str] = "crossed-swords"

    key: str

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return map(cls, game.pack.fights)

    def pertinent(self, game: TwentyD) -> bool:
        return self.key in game.pack.fights and not game.state.stack and not game.state.battle

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        game.room_for(sum(game.pack.fights[self.key].foes.values()))
        return _ready_to_fight(game)

    def label(self, game: TwentyD) -> Words:
        return game.pack.fights[self.key].name

    def note(self, game: TwentyD, seat: Seat) -> Words:
        foes = game.pack.fights[self.key].foes.items()
        counted = [_("{foe} ×{n}", foe=game.pack.foes[key].name, n=count) for key, count in foes]
        return _("{notes}", notes=counted)

    def run(self, game: TwentyD) -> None:
        open_fight(game, game.pack.fights[self.key])


class StartFight(Order, frozen=True):
    """With NPCs who are already in the game. During a fight, it brings more of them in."""

    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = _GROUP
    icon: ClassVar[str] = "crossed-swords"

    foes: tuple[Id, ...] = ()
    distance: str = "usual"

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        able = cls._able(game)
        ready = [npc for npc in able if npc.side is Side.FOE and npc.on_stage]
        return [cls(tuple(npc.id for npc in ready or able[:1]))]

    @staticmethod
    def _able(game: TwentyD) -> list[Character]:
        fighting = game.state.battle.foes if game.state.battle else {}
        return [
            who for who in game.characters if not (who.in_party or who.fate or who.id in fighting)
        ]

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack and bool(self._able(game))

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        return _ready_to_fight(game)

    def label(self, game: TwentyD) -> Words:
        return _("Bring in more foes") if game.state.battle else _("Start a fight")

    def fields(self, game: TwentyD) -> Fields:
        able, usual = self._able(game), Option("usual", _("Shooters far, brawlers near"))
        return {
            "foes": Picks(_("Foes"), named(able), 1, len(able)),
            "distance": Choice(_("Starting distance"), (usual, *Band.options())),
        }

    def run(self, game: TwentyD) -> None:
        distance = None if self.distance == "usual" else Band(self.distance)
        if not game.state.battle:
            start_fight(game, self.foes, distance)
            return
        for foe in self.foes:
            join(game, foe, distance)
        told = _("Enter {who}.", who=[game.name_of(foe) for foe in self.foes])
        game.tell(told, reveals=True)


class _InFight(Order, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = _GROUP

    def pertinent(self, game: TwentyD) -> bool:
        return game.state.battle is not None and not game.state.stack


class GiveTurn(_InFight, frozen=True):
    """Put anyone next, even someone who has acted."""

    icon: ClassVar[str] = "player-next"

    to: Id = ""

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(foe.id) for foe in standing_foes(game)[:1]] if game.state.battle else []

    def label(self, game: TwentyD) -> Words:
        return _("Change who is next")

    def fields(self, game: TwentyD) -> Fields:
        return {"to": Choice(_("Who"), named(standing_foes(game) + standing_party(game)))}

    def run(self, game: TwentyD) -> None:
        battle = game.battle
        change_battle(
            game,
            next=self.to,
            acted=battle.acted - {self.to},
            recovering=battle.recovering - {self.to},
            plans=tuple(plan for plan in battle.plans if plan.who != self.to),
        )
        game.tell(_("The GM puts {who} next.", who=game.name_of(self.to)), tone="override")


class SetRange(_InFight, frozen=True):
    icon: ClassVar[str] = "path-distance"

    these: tuple[Id, ...] = ()
    those: tuple[Id, ...] = ()
    band: Band = Band.RANGE

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        if not game.state.battle:
            return ()
        sides = (standing_party(game), standing_foes(game))
        party, foes = (tuple(who.id for who in side) for side in sides)
        return [cls(party, foes)]

    def pertinent(self, game: TwentyD) -> bool:
        return game.state.battle is not None and bool(standing_party(game) and standing_foes(game))

    def label(self, game: TwentyD) -> Words:
        return _("Set distances")

    def fields(self, game: TwentyD) -> Fields:
        party = game.living
        everyone = standing_foes(game) + party
        return {
            "these": Picks(_("Between"), named(party), 1, len(party)),
            "those": Picks(_("And"), named(everyone), 1, len(everyone)),
            "band": Choice(_("New distance"), Band.options()),
        }

    def run(self, game: TwentyD) -> None:
        for one in self.these:
            for other in self.those:
                set_band(game, one, other, Band(self.band))
        these, those = ([game.name_of(id_) for id_ in ids] for ids in (self.these, self.those))
        told = _(
            "{these} and {those}: {band}", these=these, those=those, band=Band(self.band).label
        )
        game.tell(told, tone="override")


class EndFight(_InFight, frozen=True):
    icon: ClassVar[str] = "flying-flag"

    def label(self, game: TwentyD) -> Words:
        return _("End the fight")

    def run(self, game: TwentyD) -> None:
        end_fight(game, won=False)


class Harm(Term):
    BLOW = "blow", _("Damage that can be defended against")
    WORDS = "words", _("An attack in debate, which tires")
    CERTAIN = "certain", _("Damage with no defence")


class Hazard(Order, frozen=True):
    """A trap, a fall, or an NPC's sharp tongue (20D-FX-RAP2)."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "wolf-trap"

    characters: tuple[Id, ...] = ()
    damage: int = 2
    harm: Harm = Harm.BLOW

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls((who.id,)) for who in game.living[:1]]

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack and bool(game.living)

    def label(self, game: TwentyD) -> Words:
        return _("Deal damage")

    def fields(self, game: TwentyD) -> Fields:
        party = game.living
        return {
            "characters": Picks(_("Who"), named(party), 1, len(party)),
            "damage": Range(_("Damage"), 1, 20, note=ATTACK_HINT),
            "harm": Choice(_("Kind"), Harm.options()),
        }

    def run(self, game: TwentyD) -> None:
        names = [game.name_of(who) for who in self.characters]
        game.tell(_("Danger for {who}: {n}", who=names, n=self.damage), tone="harm")
        game.update(last=None)
        if self.harm == Harm.CERTAIN:
            game.push(*(Impact(who, self.damage) for who in self.characters))
        else:
            words = self.harm == Harm.WORDS
            game.push(*(Blow(who, self.damage, words=words) for who in self.characters))


class Cancel(Order, frozen=True):
    """Drop whatever is pending. What was spent stays spent, and a death must still be faced."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "cancel"

    def pertinent(self, game: TwentyD) -> bool:
        return any(not isinstance(frame, Peril | Reverting) for frame in game.state.stack)

    def label(self, game: TwentyD) -> Words:
        return _("Cancel the pending action")

    def run(self, game: TwentyD) -> None:
        game.update(stack=tuple(f for f in game.state.stack if isinstance(f, Peril | Reverting)))
        game.tell(_("The GM cancels the action."), tone="override")
        game.test_everyone()
