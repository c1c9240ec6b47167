"""The PCs and their enemies, as they are at this moment."""

from collections import Counter
from typing import Literal, Self, TypeAlias

from msgspec import Struct

from rokumen.kernel.seat import Id
from rokumen.kernel.text import Text
from rokumen.systems.brave import dice
from rokumen.systems.brave.dice import Formula
from rokumen.systems.brave.pack import MainClass, Midway, Sheet
from rokumen.systems.brave.terms import Ability, Status


class _Character(Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    id: Id
    name: Text
    icon: str
    hp: int
    max_hp: int
    agility: int
    statuses: tuple[Status, ...] = ()

    @property
    def down(self) -> bool:
        """BRV-X-06."""
        return self.hp == 0

    @property
    def unlucky(self) -> bool:
        return Status.MISFORTUNE in self.statuses

    @property
    def secret(self) -> bool:
        """Its numbers are the GM's alone."""
        return False


class Hero(_Character, frozen=True, kw_only=True):
    sheet: Sheet
    """As it was created. The GM may override the numbers beside it."""
    valor: int
    pioneering: int
    magic: int
    mp: int
    max_mp: int
    brave: int
    items: dict[str, int]
    poised: bool = False
    """Will spend Brave on one more die for the next check."""
    released: bool = False
    """Has used a release skill this session."""

    @classmethod
    def fresh(cls, who: Id, sheet: Sheet, main: MainClass, brave: int) -> Self:
        """BRV-CHK-02, BRV-PNT-01. Each session starts full (BRV-X-01)."""
        return cls(
            id=who,
            name=sheet.name,
            icon=sheet.icon or main.icon,
            sheet=sheet,
            valor=sheet.valor,
            agility=sheet.agility,
            pioneering=sheet.pioneering,
            magic=sheet.magic,
            hp=main.hp,
            max_hp=main.hp,
            mp=main.mp,
            max_mp=main.mp,
            brave=brave,
            items=dict(Counter(sheet.items)),
        )

    def since(self, fresh: Self) -> Midway | None:
        """What has changed, apart from the resources."""
        held = {key: self.items.get(key, 0) for key in fresh.items | self.items}
        midway = Midway(
            abilities={a: self.score(a) for a in Ability if self.score(a) != fresh.score(a)},
            max_hp=None if self.max_hp == fresh.max_hp else self.max_hp,
            max_mp=None if self.max_mp == fresh.max_mp else self.max_mp,
            items={key: n for key, n in held.items() if n != fresh.items.get(key, 0)},
            released=self.released,
        )
        return None if midway == Midway() else midway

    def score(self, ability: Ability) -> int:
        score: int = getattr(self, ability)
        return score

    @property
    def extra_die(self) -> bool:
        return self.poised and self.brave > 0

    def check(self, ability: Ability, bonus: int = 0) -> Formula:
        modifier = self.score(ability) + bonus
        return dice.check(modifier, extra_die=self.extra_die, unlucky=self.unlucky)


class Enemy(_Character, frozen=True, kw_only=True):
    foe: str
    """Its entry in the pack."""
    key: int
    damage_dice: int
    damage_bonus: int
    revealed: bool = False
    wounds: int = 0
    """The damage that everyone has seen it take. Its HP may have moved in secret as well."""

    @property
    def secret(self) -> bool:
        return not self.revealed


Character: TypeAlias = Hero | Enemy
Outcome: TypeAlias = Literal["won", "lost", "fled", "stopped"]


def after_loss(hp: int, mp: int, hp_lost: int, mp_lost: int) -> tuple[int, int]:
    """HP and MP after attrition. What MP cannot pay comes off HP (BRV-X-08)."""
    return max(0, hp - hp_lost - max(0, mp_lost - mp)), max(0, mp - mp_lost)
