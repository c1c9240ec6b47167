"""What a Brave pack holds. Creation, classes, skills, items and foes are our own (BRV-X)."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, ClassVar, Final, Literal, TypeAlias

from msgspec import Meta

from rokumen.kernel import pack as kernel
from rokumen.kernel.pack import Data, Problem, titled
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.brave.terms import (
    ABILITIES,
    LOSSES,
    MAX_DIFFICULTY,
    MAX_UNITS,
    POOLS,
    STATUSES,
    Ability,
    Loss,
    Pool,
    Status,
)

_ = phrasebook(__name__)

MAX_SCORE: Final = 20
MAX_POOL: Final = 9999
MOST_OF_AN_ITEM: Final = 99
MAX_ROUNDS: Final = 20
MAX_TARGET: Final = 9999
MAX_TRIGGERS: Final = 12

Score: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SCORE)]
DiceCount: TypeAlias = Annotated[int, Meta(ge=0, le=10)]
Name: TypeAlias = Annotated[Text, titled("Name")]
Icon: TypeAlias = Annotated[str, titled("Icon")]
Description: TypeAlias = Annotated[Text, titled("Description")]
Skills: TypeAlias = Annotated[tuple[str, ...], titled("Skills", refers="skills")]


class Basics(Data, frozen=True, kw_only=True):
    """BRV-X-01, BRV-X-02, BRV-X-05."""

    points: Annotated[int, Meta(ge=0, le=4 * MAX_SCORE), titled("Ability points")] = 10
    lowest: Annotated[Score, titled("Lowest ability")] = 1
    highest: Annotated[Score, titled("Highest ability")] = 4
    items: Annotated[Score, titled("Starting items")] = 3
    guard: Annotated[Score, titled("Base Guard", "Agility is added to it.")] = 7
    damage_dice: Annotated[DiceCount, titled("Damage dice of a PC's attack")] = 1


class Skill(Data, frozen=True, kw_only=True):
    """An attack if it is aimed at the other side, and healing if at one's own."""

    name: Name
    text: Description = ""
    mp: Annotated[int, Meta(ge=0, le=99), titled("MP cost", "Foes pay nothing.")] = 0
    target: Annotated[
        Literal["foe", "all_foes", "ally", "all_allies"],
        titled("Aimed at", "A skill aimed at the other side is an attack."),
    ] = "foe"
    bonus_dice: Annotated[DiceCount, titled("Extra damage dice")] = 0
    bonus_if: Annotated[Status | None, titled("Extra dice only against")] = None
    needs_status: Annotated[Status | None, titled("Only on targets with")] = None
    status: Annotated[Status | None, titled("Inflicts")] = None
    heal: Annotated[DiceCount, titled("Healing dice", "The user's key ability is added.")] = 0
    units: Annotated[int, Meta(ge=0, le=MAX_UNITS), titled("Recovery units")] = 0

    @property
    def attacks(self) -> bool:
        return self.target in ("foe", "all_foes")

    @property
    def single(self) -> bool:
        return self.target in ("foe", "ally")


class MainClass(Data, frozen=True, kw_only=True):
    name: Name
    icon: Icon = ""
    text: Description = ""
    key: Annotated[Ability, titled("Key ability")]
    hp: Annotated[int, Meta(ge=1, le=MAX_POOL), titled("HP")]
    mp: Annotated[int, Meta(ge=0, le=MAX_POOL), titled("MP")]
    skills: Skills = ()
    release: Annotated[
        tuple[str, ...],
        titled("Release skills", "One use a session, in the last hour.", refers="skills"),
    ] = ()


class Item(Data, frozen=True, kw_only=True):
    name: Name
    text: Description = ""
    recovery: Annotated[bool, titled("Recovery item", "Cures Poison and Misfortune.")] = True
    starting: Annotated[
        bool, titled("Offered to new characters", "Other items stay secret until they are given.")
    ] = False
    pool: Annotated[Pool, titled("Restores")] = "hp"
    dice: Annotated[DiceCount, titled("Healing dice")] = 0

    @property
    def usable(self) -> bool:
        """Anything else is only carried."""
        return self.recovery or self.dice > 0


class Midway(Data, frozen=True, kw_only=True):
    """How a session under way has changed a PC. The next one starts without it (BRV-X-01)."""

    abilities: Annotated[dict[Ability, Score], titled("Abilities")] = {}
    max_hp: Annotated[Annotated[int, Meta(ge=1, le=MAX_POOL)] | None, titled("MaxHP")] = None
    max_mp: Annotated[Annotated[int, Meta(ge=0, le=MAX_POOL)] | None, titled("MaxMP")] = None
    items: Annotated[
        dict[str, Annotated[int, Meta(ge=0, le=MOST_OF_AN_ITEM)]],
        titled("Items", "How many it now holds.", refers="items"),
    ] = {}
    released: Annotated[bool, titled("Has used a release skill")] = False


class Sheet(kernel.Sheet, frozen=True, kw_only=True):
    main_class: Annotated[str, titled("Main class", refers="classes")]
    valor: Annotated[Score, titled("Valor")]
    agility: Annotated[Score, titled("Agility")]
    pioneering: Annotated[Score, titled("Pioneering")]
    magic: Annotated[Score, titled("Magic")]
    items: Annotated[tuple[str, ...], titled("Items", refers="items")] = ()
    midway: Annotated[
        Midway | None, titled("Changes for this session", "A new session starts without them.")
    ] = None

    def score(self, ability: Ability) -> int:
        score: int = getattr(self, ability)
        return score


class Foe(kernel.Foe, frozen=True, kw_only=True):
    key: Annotated[Score, titled("Key ability", "Added to its attack rolls.")]
    agility: Annotated[Score, titled("Agility")]
    hp: Annotated[int, Meta(ge=1, le=MAX_POOL), titled("HP")]
    hp_per_pc: Annotated[bool, titled("Multiply HP by the number of PCs")] = False
    damage_dice: Annotated[DiceCount, titled("Damage dice")] = 1
    damage_bonus: Annotated[int, Meta(ge=0, le=99), titled("Damage bonus")] = 0
    inflicts: Annotated[Status | None, titled("Inflicts")] = None
    skills: Skills = ()


class Trigger(Data, frozen=True, kw_only=True):
    """BRV-TRG-01."""

    name: Name
    after: Annotated[tuple[str, ...], titled("Only after", refers="triggers")] = ()
    revealed: Annotated[bool, titled("Known from the start")] = False


class AttritionCheck(Data, frozen=True, kw_only=True):
    """BRV-ATT-01 to BRV-ATT-05."""

    name: Name
    abilities: Annotated[
        tuple[Ability, ...], Meta(min_length=1, max_length=4), titled("Abilities to check")
    ]
    difficulty: Annotated[int, Meta(ge=1, le=MAX_DIFFICULTY), titled("Difficulty")]
    hp: Annotated[Loss, titled("HP lost on a failure")] = "none"
    mp: Annotated[Loss, titled("MP lost on a failure")] = "none"
    mandatory: Annotated[bool, titled("Repeat until someone passes")] = False


class Action(Data, frozen=True, kw_only=True):
    name: Name
    ability: Annotated[Ability, titled("Ability")]


class StagedEvent(Data, frozen=True, kw_only=True):
    """BRV-STG-04. Secret until it is reached."""

    text: Annotated[Text, titled("Read aloud")]
    at: Annotated[int, Meta(ge=0, le=MAX_TARGET), titled("When the sum reaches")] = 0
    action: Annotated[str, titled("Counting only this action")] = ""
    after_round: Annotated[int, Meta(ge=0, le=MAX_ROUNDS), titled("Or after round")] = 0
    bonus: Annotated[
        dict[str, Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]], titled("Bonus by action")
    ] = {}
    opens: Annotated[tuple[str, ...], titled("Opens actions", "They are hidden until then.")] = ()
    closes: Annotated[tuple[str, ...], titled("Closes actions")] = ()


class StagedCheck(Data, frozen=True, kw_only=True):
    """BRV-STG-01."""

    name: Name
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS), titled("Rounds")]
    target: Annotated[int, Meta(ge=1, le=MAX_TARGET), titled("Target")]
    per_pc: Annotated[bool, titled("Multiply the target and thresholds by the number of PCs")] = (
        False
    )
    actions: Annotated[dict[str, Action], Meta(min_length=1, max_length=8), titled("Actions")]
    events: Annotated[tuple[StagedEvent, ...], Meta(max_length=12), titled("Events")] = ()

    def problems(self) -> Iterable[Problem]:
        opened = {key for event in self.events for key in event.opens}
        never_closed = set(self.actions) - {key for event in self.events for key in event.closes}
        if opened >= set(self.actions):
            yield ("actions",), _("Some action must be open from the start.")
        for index, event in enumerate(self.events):
            where = ("events", index)
            if bool(event.at) == bool(event.after_round):
                yield where, _("Give an event either a sum or a round.")
            if event.after_round >= self.rounds:
                yield where, _("The check is over by the end of that round.")
            if event.closes and not never_closed - (opened - set(event.opens)):
                yield where, _("This could leave no action open.")
            for key in (*filter(None, [event.action]), *event.bonus, *event.opens, *event.closes):
                if key not in self.actions:
                    yield where, _("This check has no action “{key}”.", key=key)


class Pack(kernel.Pack, frozen=True, kw_only=True):
    labels: ClassVar[Mapping[str, Words]] = {
        **{str(k): v for names in (ABILITIES, STATUSES, POOLS, LOSSES) for k, v in names.items()},
        "foe": _("One opponent"),
        "all_foes": _("All opponents"),
        "ally": _("One ally"),
        "all_allies": _("All allies"),
    }

    basics: Annotated[Basics, titled("Creation and combat")] = Basics()
    classes: Annotated[dict[str, MainClass], titled("Classes")] = {}
    skills: Annotated[dict[str, Skill], titled("Skills")] = {}
    items: Annotated[dict[str, Item], titled("Items")] = {}
    characters: Annotated[Mapping[str, Sheet], titled("Ready characters")] = {}
    foes: Annotated[Mapping[str, Foe], titled("Foes")] = {}
    triggers: Annotated[
        dict[str, Trigger], Meta(max_length=MAX_TRIGGERS), titled("Escape triggers")
    ] = {}
    attrition: Annotated[dict[str, AttritionCheck], titled("Attrition checks")] = {}
    staged: Annotated[dict[str, StagedCheck], titled("Staged checks")] = {}

    def prepared(self) -> dict[str, Text]:
        return (
            super().prepared()
            | {key: check.name for key, check in self.attrition.items()}
            | {key: check.name for key, check in self.staged.items()}
        )

    def faults(self, sheet: Sheet) -> Iterable[Words]:
        """How a character breaks the rules of creation (BRV-X-01)."""
        basics, scores = self.basics, [sheet.score(ability) for ability in Ability]
        if sheet.main_class not in self.classes:
            yield _("This game has no class “{key}”.", key=sheet.main_class)
        if not basics.lowest <= min(scores) <= max(scores) <= basics.highest:
            yield _("Each ability must be from {a} to {b}.", a=basics.lowest, b=basics.highest)
        if sum(scores) != basics.points:
            yield _("The abilities must add up to {a}, not {n}.", a=basics.points, n=sum(scores))
        if len(sheet.items) > basics.items:
            yield _("A character starts with at most {n:item/items}.", n=basics.items)
        for key in sheet.items:
            if key not in self.items:
                yield _("This game has no item “{key}”.", key=key)

    def problems(self) -> Iterable[Problem]:
        if not self.classes:
            yield ("classes",), _("A game needs at least one class.")
        if not 4 * self.basics.lowest <= self.basics.points <= 4 * self.basics.highest:
            yield ("basics", "points"), _("Four abilities within the bounds cannot add up to this.")
        for key, sheet in self.characters.items():
            yield from ((("characters", key), fault) for fault in self.faults(sheet))
        for key, skill in self.skills.items():
            healing, harm = skill.heal or skill.units, skill.bonus_dice or skill.status
            if healing if skill.attacks else harm:
                yield ("skills", key), _("A skill harms the other side or heals its own.")
        for key, fight in self.fights.items():
            if not fight.foes:
                yield ("fights", key, "foes"), _("A fight needs a foe.")
        yield from self._scenario_problems()

    def _scenario_problems(self) -> Iterable[Problem]:
        taken = _("Another prepared fight or check has this key.")
        for key, check in self.attrition.items():
            if key in self.fights:
                yield ("attrition", key), taken
            if len(set(check.abilities)) < len(check.abilities):
                yield ("attrition", key, "abilities"), _("Name each ability once.")
        for key, staged in self.staged.items():
            if key in self.fights or key in self.attrition:
                yield ("staged", key), taken
            yield from ((("staged", key, *where), what) for where, what in staged.problems())
        try:
            TopologicalSorter({key: t.after for key, t in self.triggers.items()}).prepare()
        except CycleError as error:
            yield ("triggers", error.args[1][0], "after"), _("These triggers wait for each other.")
