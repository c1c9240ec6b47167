"""A creature in play, PC or NPC, and the states that its HP and MP put it in."""

from typing import Final, Literal, TypeAlias

from msgspec import Struct

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side, Token
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.two_dr.pack import Abilities
from rokumen.systems.two_dr.terms import Ability, Stat, Status

_ = phrasebook(__name__)

COLLAPSE: Final = 5  # HP-02, MP-03

GearKind: TypeAlias = Literal["weapon", "armour", "item"]


class Gear(Struct, frozen=True, omit_defaults=True):
    """One owned copy of something in the pack. Upgrades belong to the copy (X-02)."""

    id: str
    kind: GearKind
    key: str
    place: Literal["ready", "stowed", "dropped"] = "stowed"
    """``ready`` is held, worn or at hand."""
    lies_at: int = 0
    loaded: int = 0
    uses: int = 0
    might: int = 0
    """Upgrades of a weapon's damage or a piece's Armor."""
    finesse: int = 0
    """Upgrades of a weapon's hit or a piece's dodge."""
    temporary: bool = False

    def is_like(self, other: "Gear") -> bool:
        return (self.kind, self.key, self.temporary) == (other.kind, other.key, other.temporary)


class Affliction(Struct, frozen=True, omit_defaults=True):
    by: Id = ""
    until: int | None = None


class Modifier(Struct, frozen=True, omit_defaults=True):
    name: Text
    stat: Stat
    amount: int
    until: int | None = None


class Character(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: Id
    name: Text
    icon: str = ""
    profile: Text = ""
    side: Side
    kind: str = ""
    """An NPC's key among the pack's foes."""
    created: Abilities
    growth: dict[Ability, int] = {}
    hp: int = 0
    mp: int = 0
    ep: int = 0
    exp: int = 0
    jp: int = 0
    money: int = 0
    jobs: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()
    free_spells: int = 0
    gear: tuple[Gear, ...] = ()

    statuses: dict[Status, Affliction] = {}
    modifiers: tuple[Modifier, ...] = ()
    wounds: tuple[int, ...] = ()
    """Those that first aid can still treat."""
    died_in: int = 0
    healing_day: tuple[int, int] = (0, 0)
    """The turn on which the current day of natural healing ends, and the HP it has given."""
    boosts: int = 0
    """Times +5 has been bought for the next check."""
    setbacks: tuple[str, ...] = ()
    """Attempts that a fumble has made harder."""
    barred: tuple[str, ...] = ()
    """Attempts that a fumble has ruled out."""

    position: int = 0
    """Metres along one line. The party starts a fight at 0."""
    prone: bool = False
    mount: Id = ""
    rider: Id = ""
    last_arm: str = ""
    last_attack: int = -1
    hesitations: int = 0
    fled: bool = False
    hidden: bool = False
    revealed: bool = False
    """Everyone may see its numbers."""

    @property
    def token(self) -> Token:
        return Token(self.id, self.name, self.side, self.icon, self.out or self.fled, self.hidden)

    @property
    def is_pc(self) -> bool:
        return self.side is Side.PC

    @property
    def present(self) -> bool:
        return not (self.hidden or self.fled)

    @property
    def fighting(self) -> bool:
        return self.present and self.side is not Side.NEUTRAL

    @property
    def dead(self) -> bool:
        """HP-03."""
        return self.hp == 0

    @property
    def unconscious(self) -> bool:
        """HP-02, R-10. The dead are unconscious too."""
        return self.hp <= COLLAPSE and "berserk" not in self.statuses

    @property
    def broken(self) -> bool:
        """MP-03. The fainted are broken too."""
        return self.mp <= COLLAPSE

    @property
    def fainted(self) -> bool:
        """MP-04."""
        return self.mp == 0

    @property
    def out(self) -> bool:
        """Cannot so much as try to recover (R-13)."""
        return self.unconscious or self.broken

    @property
    def frozen(self) -> bool:
        """Can do nothing but try to recover (STS-01, STS-03)."""
        return "sleep" in self.statuses or "stone" in self.statuses

    @property
    def able(self) -> bool:
        return not (self.out or self.frozen)

    @property
    def helpless(self) -> bool:
        """Attacks hit without a roll (R-14)."""
        return self.unconscious or self.fainted or self.frozen

    @property
    def charmer(self) -> Id:
        return self.statuses["charm"].by if "charm" in self.statuses else ""

    def opposes(self, other: "Character") -> bool:
        sides = (self.side, other.side)
        return Side.NEUTRAL not in sides and sides.count(Side.FOE) == 1

    def distance_to(self, other: "Character") -> int:
        return abs(self.position - other.position)

    def piece(self, gear_id: str) -> Gear | None:
        return next((gear for gear in self.gear if gear.id == gear_id), None)

    def owned(self, gear_id: str) -> Gear:
        if not (piece := self.piece(gear_id)):
            raise Refusal("no_such_gear", _("{who} has no such thing.", who=self.name))
        return piece
