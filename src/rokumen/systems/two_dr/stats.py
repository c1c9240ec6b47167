"""Derived values: maxima, Hit, Dodge, Damage, Armor and the target of any check."""

from typing import Final

from msgspec import Struct

from rokumen.kernel.text import Bilingual
from rokumen.systems.two_dr.character import Character, Gear
from rokumen.systems.two_dr.check import BOOST, LUCK
from rokumen.systems.two_dr.fumbles import SETBACK
from rokumen.systems.two_dr.gear import Ware, requirements
from rokumen.systems.two_dr.pack import Pack, Strike
from rokumen.systems.two_dr.statuses import PARALYSIS, RAGE, STATUSES, STONE_ARMOR
from rokumen.systems.two_dr.terms import Ability, Basis, Pool, Purpose, Stat, Status

UNMET: Final = 5  # EQP-02, EQP-03
MIGHT: Final = 2  # GRW-01, GRW-02
BARE_HANDS: Final = Bilingual("素手", "Bare hands")


class Arm(Struct, frozen=True):
    """A weapon or natural attack, with its numbers as they are in this character's hands."""

    id: str
    strike: Strike
    hit: int
    dodge: int
    damage: int
    gear: Gear | None = None
    to_load: int = 0


def natural(character: Character, ability: Ability) -> int:
    """With growth, but without statuses or spells (R-07, R-37)."""
    return character.created[ability] + character.growth.get(ability, 0)


def _modifiers(character: Character, stat: Stat) -> int:
    if not character.modifiers:
        return 0
    return sum(modifier.amount for modifier in character.modifiers if modifier.stat == stat)


def _rage(character: Character) -> int:
    return RAGE if "berserk" in character.statuses else 0


def ability(character: Character, basis: Basis) -> int:
    if basis == "luck":
        return LUCK
    score = natural(character, basis) + _modifiers(character, basis)
    return max(1, score - _rage(character) if basis == "WIS" else score)


def maximum(pack: Pack, character: Character, pool: Pool) -> int:
    """CHR-03, CHR-04, X-06."""
    foe = pack.foes[character.kind] if character.kind else None
    if pool == "hp":
        return (foe and foe.hp) or natural(character, "STR") + natural(character, "DEX") + 20
    return (foe and foe.mp) or natural(character, "SEN") + natural(character, "WIS") + 10


def at_half(pack: Pack, character: Character, pool: Pool) -> bool:
    """HP-01, MP-02, R-08."""
    current: int = getattr(character, pool)
    return 2 * current <= maximum(pack, character, pool)


def unmet(character: Character, equipment: Ware) -> int:
    """The penalty for missing a requirement: once for each item, however many are missed (R-20)."""
    for needed, score in requirements(equipment).items():
        if natural(character, needed) < score:
            return UNMET
    return 0


def as_arm(pack: Pack, character: Character, gear: Gear) -> Arm:
    weapon = pack.weapons[gear.key]
    penalty = unmet(character, weapon)
    hit = weapon.hit + gear.finesse - penalty
    damage = max(0, weapon.damage + MIGHT * gear.might - penalty)
    to_load = max(0, weapon.load_turns - gear.loaded)
    return Arm(gear.id, weapon, hit, weapon.dodge, damage, gear, to_load)


def arms(pack: Pack, character: Character) -> list[Arm]:
    """What it can attack with: held weapons, natural attacks and, failing those, bare hands."""
    found = [
        as_arm(pack, character, gear)
        for gear in character.gear
        if gear.kind == "weapon" and gear.place == "ready"
    ]
    if character.kind:
        for index, strike in enumerate(pack.foes[character.kind].attacks):
            found.append(Arm(f"#{index + 1}", strike, strike.hit, strike.dodge, strike.damage))
    if all(arm.to_load for arm in found):
        fists = Strike(name=BARE_HANDS, icon="punch", damage=pack.unarmed_damage)
        found.append(Arm("#0", fists, 0, 0, fists.damage))
    return found


def arm_in_use(pack: Pack, character: Character) -> Arm:
    """The weapon last used, or else the first. Idle weapons add nothing (EQP-04, R-21)."""
    found = arms(pack, character)
    return next((arm for arm in found if arm.id == character.last_arm), found[0])


def protection(pack: Pack, character: Character, gear: Gear) -> tuple[int, int]:
    """One piece's dodge modifier and Armor on this wearer."""
    piece = pack.armour[gear.key]
    penalty = unmet(character, piece)
    return piece.dodge + gear.finesse - penalty, max(0, piece.armor + MIGHT * gear.might - penalty)


def worn(character: Character) -> list[Gear]:
    return [gear for gear in character.gear if gear.kind == "armour" and gear.place == "ready"]


def hit(pack: Pack, character: Character, arm: Arm) -> int:
    """CHR-06."""
    armour = sum([pack.armour[gear.key].hit for gear in worn(character)])
    extra = _modifiers(character, "hit") + _rage(character)
    return ability(character, "DEX") + arm.hit + armour + extra


def dodge(pack: Pack, character: Character, arm: Arm | None = None) -> int:
    """CHR-07."""
    armour = sum([protection(pack, character, gear)[0] for gear in worn(character)])
    weapon = (arm or arm_in_use(pack, character)).dodge
    return ability(character, "SEN") + weapon + armour + _modifiers(character, "dodge")


def damage(character: Character, arm: Arm) -> int:
    """CHR-08. STR adds nothing (R-09)."""
    return max(0, arm.damage + _modifiers(character, "damage") + _rage(character))


def armor(pack: Pack, character: Character) -> int:
    """CHR-08, STS-03."""
    armour = sum([protection(pack, character, gear)[1] for gear in worn(character)])
    hide = pack.foes[character.kind].armor if character.kind else 0
    stone = STONE_ARMOR if "stone" in character.statuses else 0
    return max(0, armour + hide + stone + _modifiers(character, "armor"))


def skill_bonus(pack: Pack, character: Character, *tags: Purpose | Basis) -> int:
    """X-04."""
    skills = map(pack.skills.__getitem__, character.skills)
    return sum([skill.bonus for skill in skills if skill.check_tag in tags])


def combat_values(pack: Pack, character: Character) -> dict[Stat, int]:
    """As a sheet shows them: for the weapon in use, with skills."""
    arm = arm_in_use(pack, character)
    return {
        "hit": hit(pack, character, arm) + skill_bonus(pack, character, "hit", "DEX"),
        "dodge": dodge(pack, character, arm) + skill_bonus(pack, character, "dodge", "SEN"),
        "damage": damage(character, arm),
        "armor": armor(pack, character),
    }


def recovery(character: Character, status: Status) -> int:
    """The base of a recovery check. A status's own −3 counts only once (R-10, R-11)."""
    rule = STATUSES[status]
    own_penalty = status in ("berserk", "paralysis")
    return ability(character, rule.ability) + (0 if own_penalty else rule.modifier)


def target(
    pack: Pack, character: Character, base: int, *tags: Purpose | Basis, attempt: str = ""
) -> int:
    """What a check must roll, after skills, paralysis, an earlier fumble and EP spent ahead."""
    base += skill_bonus(pack, character, *tags)
    if "paralysis" in character.statuses:
        base += PARALYSIS
    if attempt in character.setbacks:
        base += SETBACK
    return base + BOOST * character.boosts
