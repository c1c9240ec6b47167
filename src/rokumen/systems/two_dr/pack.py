"""What a 2DR pack holds. The book has no data, so these shapes are ours (X-01 to X-08)."""

from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Final, Literal, TypeAlias

from msgspec import Meta

from rokumen.kernel import pack as common
from rokumen.kernel.pack import Data, Problem, titled
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import (
    ABILITIES,
    NAMES,
    PURPOSES,
    Ability,
    Basis,
    Pool,
    Slot,
    Stat,
    Status,
)

_ = phrasebook(__name__)

# CHR-02, R-06
LOWEST: Final = 3
HIGHEST: Final = 11
POINTS: Final = 20

MOST_MONEY: Final = 9_999_999

Score: TypeAlias = Annotated[int, Meta(ge=1, le=99)]
Bonus: TypeAlias = Annotated[int, Meta(ge=-99, le=99)]
Amount: TypeAlias = Annotated[int, Meta(ge=0, le=999)]
Dollars: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_MONEY)]
Reserve: TypeAlias = Annotated[int, Meta(ge=6, le=9999)]
"""A maximum of HP or MP. At 5 or less a creature would start out helpless."""

CheckTag: TypeAlias = Literal[
    "chosen", "STR", "DEX", "SEN", "WIS", "luck",
    "hit", "dodge", "cast", "resist", "first_aid", "recovery", "riding", "contest",
]  # fmt: skip


class Abilities(Data, frozen=True, kw_only=True):
    STR: Annotated[Score, titled("STR")] = 5
    DEX: Annotated[Score, titled("DEX")] = 5
    SEN: Annotated[Score, titled("SEN")] = 5
    WIS: Annotated[Score, titled("WIS")] = 5

    def __getitem__(self, ability: Ability) -> int:
        score: int = getattr(self, ability)
        return score


class Effect(Data, frozen=True, kw_only=True):
    kind: Annotated[Literal["damage", "heal", "status", "cure", "modifier"], titled("Kind")]
    amount: Annotated[int, Meta(ge=-999, le=999), titled("Amount")] = 0
    dice: Annotated[int, Meta(ge=0, le=20), titled("D6 added", "For damage and healing.")] = 0
    pool: Annotated[Pool, titled("HP or MP", "For damage and healing.")] = "hp"
    pierce: Annotated[bool, titled("Ignores Armor")] = False
    status: Annotated[Status | None, titled("Status", "What is inflicted or cured.")] = None
    stat: Annotated[Stat | None, titled("Number modified")] = None


class Resistance(Data, frozen=True, kw_only=True):
    ability: Annotated[Basis, titled("Ability")] = "WIS"
    modifier: Annotated[Bonus, titled("Modifier")] = 0


class Payload(Data, frozen=True, kw_only=True):
    """What happens to each creature that a spell, item, skill or envenomed blow reaches."""

    effects: Annotated[tuple[Effect, ...], Meta(max_length=10), titled("Effects")] = ()
    resist: Annotated[
        Resistance | None, titled("Resistance", "A target that passes this check is unaffected.")
    ] = None
    turns: Annotated[
        Amount, titled("Turns", "With 0, a status lasts until cured and a modifier for the scene.")
    ] = 0


class Power(Payload, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    icon: Annotated[str, titled("Icon")] = ""
    text: Annotated[Text, titled("Description")] = ""
    aim: Annotated[Literal["self", "friend", "foe"], titled("Used on")] = "friend"
    range: Annotated[Amount, titled("Range in metres")] = 10
    targets: Annotated[int, Meta(ge=1, le=20), titled("Most targets")] = 1


class Spell(Power, frozen=True, kw_only=True):
    mp: Annotated[Amount, titled("MP cost")]


class Item(Power, frozen=True, kw_only=True):
    price: Annotated[Dollars, titled("Price")] = 0
    uses: Annotated[int, Meta(ge=1, le=99), titled("Uses")] = 1
    magic: Annotated[bool, titled("Magic item", "Not sold in shops.")] = False


class Skill(Power, frozen=True, kw_only=True):
    """A bonus to some checks or, if it has effects, an action."""

    job: Annotated[
        str | None, titled("Job", "Leave empty if anyone may learn it.", refers="jobs")
    ] = None
    check_tag: Annotated[
        CheckTag | None,
        titled("Checks it helps"),
    ] = None
    bonus: Annotated[Bonus, titled("Bonus")] = 0
    mp: Annotated[Amount, titled("MP cost")] = 0
    check: Annotated[Basis | None, titled("Check to use it")] = None


class Strike(Data, frozen=True, kw_only=True):
    """A way to attack: claws, breath, or what a weapon has in common with them."""

    name: Annotated[Text, titled("Name")]
    icon: Annotated[str, titled("Icon")] = ""
    hit: Annotated[Bonus, titled("Hit modifier")] = 0
    dodge: Annotated[Bonus, titled("Dodge modifier")] = 0
    damage: Annotated[Amount, titled("Damage")]
    ranged: Annotated[bool, titled("Ranged")] = False
    on_hit: Annotated[Payload | None, titled("When it wounds")] = None


Requirements: TypeAlias = Annotated[dict[Ability, Score], Meta(max_length=2)]  # EQP-01


class Weapon(Strike, frozen=True, kw_only=True):
    price: Annotated[Dollars, titled("Price")] = 0
    requires: Annotated[Requirements, titled("Requirements")] = {}
    hands: Annotated[int, Meta(ge=1, le=2), titled("Hands")] = 1
    load_turns: Annotated[int, Meta(ge=0, le=20), titled("Turns to load")] = 0
    magic: Annotated[bool, titled("Magic item", "Not sold in shops.")] = False


class Armour(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    icon: Annotated[str, titled("Icon")] = ""
    slot: Annotated[Slot, titled("Worn as")] = "mail"
    armor: Annotated[Amount, titled("Armor")] = 0
    hit: Annotated[Bonus, titled("Hit modifier")] = 0
    dodge: Annotated[Bonus, titled("Dodge modifier")] = 0
    price: Annotated[Dollars, titled("Price")] = 0
    requires: Annotated[Requirements, titled("Requirements")] = {}
    magic: Annotated[bool, titled("Magic item", "Not sold in shops.")] = False


class Kit(Data, frozen=True, kw_only=True):
    weapons: Annotated[tuple[str, ...], titled("Weapons", refers="weapons")] = ()
    armour: Annotated[tuple[str, ...], titled("Armour", refers="armour")] = ()
    items: Annotated[tuple[str, ...], titled("Items", refers="items")] = ()


class Job(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    icon: Annotated[str, titled("Icon")] = ""
    text: Annotated[Text, titled("Description")] = ""
    jp_cost: Annotated[int, Meta(ge=1, le=9), titled("JP cost")] = 1
    skills: Annotated[tuple[str, ...], titled("Skills it grants", refers="skills")] = ()
    spell_list: Annotated[tuple[str, ...], titled("Spells it can learn", refers="spells")] = ()
    spell_count: Annotated[int, Meta(ge=0, le=20), titled("Spells it starts with")] = 0
    kit: Annotated[Kit, titled("Starting kit")] = Kit()


class OwnedWeapon(Data, frozen=True, kw_only=True):
    key: Annotated[str, titled("Weapon", refers="weapons")]
    stowed: Annotated[bool, titled("Stowed")] = False
    damage_upgrades: Annotated[Amount, titled("Damage upgrades")] = 0
    hit_upgrades: Annotated[Amount, titled("Hit upgrades")] = 0


class OwnedArmour(Data, frozen=True, kw_only=True):
    key: Annotated[str, titled("Armour", refers="armour")]
    stowed: Annotated[bool, titled("Stowed")] = False
    armor_upgrades: Annotated[Amount, titled("Armor upgrades")] = 0
    dodge_upgrades: Annotated[Amount, titled("Dodge upgrades")] = 0


class Sheet(common.Sheet, frozen=True, kw_only=True):
    abilities: Annotated[Abilities, titled("Abilities", "As created: 3 to 11 each, 20 in all.")] = (
        Abilities()
    )
    growth: Annotated[dict[Ability, Bonus], titled("Ability growth")] = {}
    jobs: Annotated[tuple[str, ...], titled("Jobs", refers="jobs")] = ()
    skills: Annotated[tuple[str, ...], titled("Skills", refers="skills")] = ()
    spells: Annotated[tuple[str, ...], titled("Spells", refers="spells")] = ()
    free_spells: Annotated[Amount, titled("Spells still to choose")] = 0
    weapons: Annotated[tuple[OwnedWeapon, ...], titled("Weapons")] = ()
    armour: Annotated[tuple[OwnedArmour, ...], titled("Armour")] = ()
    items: Annotated[dict[str, Amount], titled("Items", "Uses left of each.", refers="items")] = {}
    money: Annotated[Dollars, titled("Money")] = 500
    exp: Annotated[int, Meta(ge=0, le=9999), titled("EXP")] = 0
    jp: Annotated[Amount | None, titled("Unspent JP", "If left empty: 1, or 0 with a job.")] = None


class Foe(common.Foe, frozen=True, kw_only=True):
    """A monster, a mount or any other NPC."""

    abilities: Annotated[Abilities, titled("Abilities")] = Abilities()
    hp: Annotated[Reserve | None, titled("HP", "If left empty: STR + DEX + 20.")] = None
    mp: Annotated[Reserve | None, titled("MP", "If left empty: SEN + WIS + 10.")] = None
    armor: Annotated[Amount, titled("Natural Armor")] = 0
    attacks: Annotated[tuple[Strike, ...], titled("Natural attacks")] = ()
    kit: Annotated[Kit, titled("Equipment")] = Kit()
    spells: Annotated[tuple[str, ...], titled("Spells", refers="spells")] = ()
    immune: Annotated[tuple[Status, ...], titled("Immune to")] = ()
    mook: Annotated[bool, titled("Mook", "5 EP makes it flee without asking the GM.")] = False
    mount: Annotated[bool, titled("Can be ridden")] = False


class Fight(common.Fight, frozen=True, kw_only=True):
    distance: Annotated[Amount, titled("Opening distance in metres")] = 10


class PreparedCheck(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    ability: Annotated[Basis, titled("Ability")]
    modifier: Annotated[Bonus, titled("Modifier")] = 0
    on_failure: Annotated[Payload | None, titled("On a failure")] = None


class Pack(common.Pack, frozen=True, kw_only=True):
    labels: ClassVar[Mapping[str, Words]] = {
        **{str(purpose): name for purpose, name in PURPOSES.items()},
        **{str(status): rule.name for status, rule in STATUSES.items()},
        **NAMES,
        "chosen": _("Chosen by the player"),
        "heal": _("Healing"),
        "status": _("Inflict a status"),
        "cure": _("Cure a status"),
        "modifier": _("Modifier"),
        "self": _("Oneself"),
        "friend": _("Ally"),
        "foe": _("Foe"),
    }
    """What editors call the values that fields can hold."""

    characters: Annotated[Mapping[str, Sheet], titled("Ready characters")] = {}
    foes: Annotated[Mapping[str, Foe], titled("Foes")] = {}
    fights: Annotated[Mapping[str, Fight], titled("Prepared fights")] = {}
    checks: Annotated[dict[str, PreparedCheck], titled("Prepared checks")] = {}
    weapons: Annotated[dict[str, Weapon], titled("Weapons")] = {}
    armour: Annotated[dict[str, Armour], titled("Armour")] = {}
    items: Annotated[dict[str, Item], titled("Items")] = {}
    jobs: Annotated[dict[str, Job], titled("Jobs")] = {}
    skills: Annotated[dict[str, Skill], titled("Skills")] = {}
    spells: Annotated[dict[str, Spell], titled("Spells")] = {}
    starting_money: Annotated[Dollars, titled("Starting money")] = 500
    unarmed_damage: Annotated[Amount, titled("Unarmed damage")] = 3

    def prepared(self) -> dict[str, Text]:
        return super().prepared() | {key: check.name for key, check in self.checks.items()}

    def problems(self) -> Iterable[Problem]:
        for key, sheet in self.characters.items():
            for path, problem in self.sheet_problems(sheet):
                yield ("characters", key, *path), problem
        for key in self.checks.keys() & self.fights.keys():
            yield ("checks", key), _("A fight has the same key.")
        for key, fight in self.fights.items():
            if not fight.foes:
                yield ("fights", key, "foes"), _("A fight needs a foe.")
        for key, skill in self.skills.items():
            if skill.bonus and not skill.check_tag:
                yield ("skills", key, "check_tag"), _("Say which checks the bonus helps.")
        for path, payload in self._payloads():
            for index, effect in enumerate(payload.effects if payload else ()):
                for field, problem in _effect_problems(effect):
                    yield (*path, "effects", index, *field), problem

    def sheet_problems(self, sheet: Sheet) -> Iterable[Problem]:
        """Breaches of the creation rules (CHR-02, R-06)."""
        scores = [sheet.abilities[ability] for ability in ABILITIES]
        if sum(scores) != POINTS or min(scores) < LOWEST:
            yield ("abilities",), _("Abilities start at 3 to 11 each and add up to exactly 20.")
        if any(not 1 <= sheet.abilities[a] + gain <= 99 for a, gain in sheet.growth.items()):
            yield ("growth",), _("With growth, each ability must be from 1 to 99.")

    def _payloads(self) -> Iterable[tuple[tuple[str | int, ...], Payload | None]]:
        for table in ("spells", "items", "skills"):
            for key, power in getattr(self, table).items():
                yield (table, key), power
        for key, weapon in self.weapons.items():
            yield ("weapons", key, "on_hit"), weapon.on_hit
        for key, check in self.checks.items():
            yield ("checks", key, "on_failure"), check.on_failure
        for key, foe in self.foes.items():
            for index, strike in enumerate(foe.attacks):
                yield ("foes", key, "attacks", index, "on_hit"), strike.on_hit


def _effect_problems(effect: Effect) -> Iterable[Problem]:
    if effect.kind in ("status", "cure") and not effect.status:
        yield ("status",), _("Say which status.")
    if effect.kind == "modifier" and not effect.stat:
        yield ("stat",), _("Say which number is modified.")
    if effect.kind in ("damage", "heal") and effect.amount < 0:
        yield ("amount",), _("Damage and healing cannot be negative.")
