"""Bringing NPCs into the game: from the pack, from the generators, or typed in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Final, Self
from zlib import crc32

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Line, Option, Picks, Range, Record, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.twenty_d.campaign.guides import ATTACK_HINT, VITALITY_HINT
from rokumen.systems.twenty_d.characters import cast
from rokumen.systems.twenty_d.characters.creation import Lots
from rokumen.systems.twenty_d.characters.gauges import BASE_VITALITY
from rokumen.systems.twenty_d.combat.fights import join
from rokumen.systems.twenty_d.offers import Order, Play
from rokumen.systems.twenty_d.sheets import Npc
from rokumen.systems.twenty_d.terms import NUMBERED, Ability, Relationship, Term, Trait

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

MOST_AT_ONCE: Final = 20
_GROUP: Final = _("NPCs")
_OFF_STAGE: Final = Toggle(
    _("Keep off stage"), _("Players know nothing of it until you bring it on.")
)


class Rank(Term):
    STOCK = "stock", _("Stock: ★1 everywhere")
    C = "c", _("Rank C: nameless")
    B = "b", _("Rank B: a face")
    A = "a", _("Rank A: a rival")


def generate(game: TwentyD, rank: Rank, name: Text) -> Npc:
    """20D-NPC-01 and 06 to 08. A die says how many free stars there are (our ruling)."""
    lots = Lots(game)
    if rank is Rank.A:
        sheet = lots.sheet(name)
        life = BASE_VITALITY + sheet.meteor
        return Npc(name=name, stars=sheet.stars, meteor=sheet.meteor, vitality=life)
    if rank is Rank.B:  # Meteor and vitality are ruling R28.
        usual = [NUMBERED[number] for number in (3, 4, 5, 7, 9, 10, 11)]
        free = lots.abilities(2 if game.roll(1)[0] <= 3 else 3)
        return Npc(name=name, stars=dict(Counter(usual + free)), other_stars=0)
    if rank is Rank.C:
        stars, wanted = Counter[Ability](), max(2, game.roll(1)[0])
        while stars.total() < wanted:
            (ability,) = lots.abilities(1)
            if ability not in (Ability.SPECIAL, Ability.BACKGROUND) and stars[ability] < 2:
                stars[ability] += 1
        return Npc(name=name, stars=dict(stars), other_stars=0, meteor=0, vitality=8)
    return Npc(name=name)


def _stem(name: Text) -> str:
    """From the name, since a counter would betray those who are off stage."""
    return f"npc{crc32(str(name).encode(errors='replace')):08x}"


def create(game: TwentyD, npcs: list[Npc], stem: str, side: Side, *, off_stage: bool) -> list[Id]:
    """Add NPCs of one name, numbered if there are several."""
    game.room_for(len(npcs))
    kind = npcs[0].name
    names = cast.npc_names(game, kind, on_stage=not off_stage)
    others = (who.role for who in game.characters if who.role and who.on_stage != off_stage)
    alone = len(npcs) == 1 and all(role.kind != kind for role in others)
    return [
        cast.add_npc(game, npc, stem, kind if alone else next(names), side, off_stage=off_stage)
        for npc in npcs
    ]


def bring(game: TwentyD, npcs: list[Npc], stem: str, side: Side, *, off_stage: bool) -> None:
    """Add and announce them. Foes on stage join any fight."""
    ids = create(game, npcs, stem, side, off_stage=off_stage)
    told = _("Enter {who}.", who=[game.name_of(id_) for id_ in ids])
    game.tell(None if off_stage else told, secret=told)
    for id_ in ids if game.state.battle and side is Side.FOE and not off_stage else ():
        join(game, id_)


def _count_field(game: TwentyD) -> Range:
    return Range(_("How many"), 1, min(MOST_AT_ONCE, game.room_for(0)))


class _Casting(Order, frozen=True):
    group: ClassVar[Words] = _GROUP

    def pertinent(self, game: TwentyD) -> bool:
        return True

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        game.room_for(1)
        return ()


class Introduce(_Casting, frozen=True):
    """One of the scenario's people."""

    place: ClassVar[Place] = Place.PREPARED
    group: ClassVar[Words] = ""
    icon: ClassVar[str] = "person"

    key: str

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return map(cls, game.pack.npcs)

    def pertinent(self, game: TwentyD) -> bool:
        return self.key in game.pack.npcs and self.key not in game.state.characters

    def label(self, game: TwentyD) -> Words:
        return _("Bring on {who}", who=game.pack.npcs[self.key].name)

    def run(self, game: TwentyD) -> None:
        bring(game, [game.pack.npcs[self.key]], self.key, Side.NEUTRAL, off_stage=False)


class AddFoes(_Casting, frozen=True):
    icon: ClassVar[str] = "minions"

    foe: str = ""
    count: int = 1
    off_stage: bool = False

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(key) for key in list(game.pack.foes)[:1]]

    def pertinent(self, game: TwentyD) -> bool:
        return bool(game.pack.foes)

    def label(self, game: TwentyD) -> Words:
        return _("Add foes from the pack")

    def fields(self, game: TwentyD) -> Fields:
        foes = tuple(Option(key, foe.name) for key, foe in game.pack.foes.items())
        return {"foe": Choice(_("Foe"), foes), "count": _count_field(game), "off_stage": _OFF_STAGE}

    def is_aside(self, game: TwentyD) -> bool:
        return self.off_stage

    def run(self, game: TwentyD) -> None:
        npcs = [game.pack.foes[self.foe]] * self.count
        bring(game, npcs, self.foe, Side.FOE, off_stage=self.off_stage)


class _Inventing(_Casting, frozen=True):
    always_asks: ClassVar[bool] = True

    name: str = ""
    relationship: Relationship = Relationship.HOSTILE
    traits: tuple[Trait, ...] = ()
    count: int = 1
    off_stage: bool = False

    @property
    def called(self) -> str:
        return self.name.strip() or "NPC"

    def numbers(self, game: TwentyD) -> Fields:
        raise NotImplementedError

    def invent(self, game: TwentyD) -> Npc:
        raise NotImplementedError

    def fields(self, game: TwentyD) -> Fields:
        return {
            "name": Line(_("Name"), limit=40),
            "relationship": Choice(_("First relationship"), Relationship.options()),
            "count": _count_field(game),
            **self.numbers(game),
            "traits": Picks(_("Traits"), Trait.options(), 0, len(Trait)),
            "off_stage": _OFF_STAGE,
        }

    def is_aside(self, game: TwentyD) -> bool:
        return self.off_stage

    def run(self, game: TwentyD) -> None:
        how, traits = Relationship(self.relationship), tuple(map(Trait, self.traits))
        npcs = [
            replace(self.invent(game), relationship=how, traits=traits) for _n in range(self.count)
        ]
        side = Side.FOE if how is Relationship.HOSTILE else Side.NEUTRAL
        bring(game, npcs, _stem(npcs[0].name), side, off_stage=self.off_stage)


class GenerateNpc(_Inventing, frozen=True):
    icon: ClassVar[str] = "rolling-dices"

    rank: Rank = Rank.B
    extra: int = 0
    armoured: bool = False

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        """Most have no stars to fight with, so without an extra they would hit for 0."""
        return [cls(extra=2)]

    def label(self, game: TwentyD) -> Words:
        return _("Roll up NPCs")

    def numbers(self, game: TwentyD) -> Fields:
        return {
            "rank": Choice(_("Rank"), Rank.options()),
            "extra": Range(_("Extra for a fighter"), 0, 9, note=ATTACK_HINT),
            "armoured": Toggle(
                _("Has armour"), _("Only for a foe that No.2 or 12 gives a defence.")
            ),
        }

    def invent(self, game: TwentyD) -> Npc:
        """20D-NPC-09."""
        npc = generate(game, Rank(self.rank), self.called)
        stars = cast.npc_stars(npc)
        ranged = cast.opposed(game, stars, Ability.RANGED)
        armour = cast.opposed(game, stars, Ability.ATHLETICS, Ability.MELEE) + self.extra
        return replace(
            npc,
            melee=cast.opposed(game, stars, Ability.MELEE) + self.extra,
            ranged=ranged + self.extra if ranged else 0,
            armour=armour if self.armoured else 0,
        )


class EnterNpc(_Inventing, frozen=True):
    """Ranks S and EX have no generator (ruling R29)."""

    icon: ClassVar[str] = "quill-ink"

    vitality: int = 10
    melee: int = 2
    ranged: int = 0
    armour: int = 0
    meteor: int = 1
    stars: dict[str, int] = {}

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(stars={ability.value: 1 for ability in NUMBERED.values()})]

    def label(self, game: TwentyD) -> Words:
        return _("Type in an NPC")

    def numbers(self, game: TwentyD) -> Fields:
        stars = {each.value: Range(each.label, 0, 100) for each in NUMBERED.values()}
        return {
            "vitality": Range(_("Vitality"), 1, 999, note=VITALITY_HINT),
            "melee": Range(_("Melee attack"), 0, 99, note=ATTACK_HINT),
            "ranged": Range(_("Ranged attack"), 0, 99),
            "armour": Range(_("Armour"), 0, 99),
            "meteor": Range(_("Meteor"), 0, 100),
            "stars": Record(_("Stars"), stars),
        }

    def invent(self, game: TwentyD) -> Npc:
        return Npc(
            name=self.called,
            stars={Ability(key): stars for key, stars in self.stars.items()},
            meteor=self.meteor,
            vitality=self.vitality,
            melee=self.melee,
            ranged=self.ranged,
            armour=self.armour,
        )


class CopyNpc(Play, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    icon: ClassVar[str] = "minions"

    count: int = 1

    def pertinent(self, game: TwentyD) -> bool:
        return not game.character(self.who).in_party

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        game.room_for(1)
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Add more of these")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("Unhurt, and with their first relationship.")

    def fields(self, game: TwentyD) -> Fields:
        return {"count": _count_field(game)}

    def run(self, game: TwentyD) -> None:
        who, role = game.character(self.who), game.role(self.who)
        npc = Npc(
            name=role.kind or who.name,
            icon=who.icon,
            notes=role.notes,
            relationship=role.relationship,
            traits=role.traits,
            stars=who.stars,
            meteor=who.meteor_stars,
            vitality=role.vitality,
            melee=role.melee,
            ranged=role.ranged,
            armour=role.armour,
            tactic=role.tactic,
            infectivity=role.infectivity,
            symptom=role.symptom,
            lists=who.lists,
        )
        bring(game, [npc] * self.count, _stem(npc.name), who.side, off_stage=role.off_stage)
