"""A 20D pack: effect lists, the four tables, a world and a scenario."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Final, TypeAlias

from msgspec import Meta

from rokumen.kernel import pack
from rokumen.kernel.pack import Data, Problem, titled
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.twenty_d.effects import Cost, Does, Effect, EffectList, Split, Use
from rokumen.systems.twenty_d.settings import Settings
from rokumen.systems.twenty_d.sheets import Amount, Npc, Sheet, Stars
from rokumen.systems.twenty_d.terms import (
    NUMBERED,
    Ability,
    Ailment,
    Band,
    Era,
    Genre,
    Moral,
    Regime,
    Relationship,
)

_ = phrasebook(__name__)

STARTING_STARS: Final = 26
"""Stars and meteor of a new character (20D-CRE-05)."""

Friendship: TypeAlias = Annotated[int, Meta(ge=-99, le=99)]


class StarRow(Data, frozen=True, kw_only=True):
    """T1 and T2. A row stands for all higher stars until the next row."""

    limit: Annotated[Amount, titled("Limit")]
    bonus: Annotated[Amount, titled("Bonus")]
    reduction: Annotated[Amount, titled("Fatigue reduction")]
    target: Annotated[Amount, titled("NPC's opposed target")]


class RelationshipRow(Data, frozen=True, kw_only=True):
    """T3."""

    start: Annotated[Friendship, titled("Starting friendship")]
    least: Annotated[Friendship, titled("Reached at")] = -99


class Request(Data, frozen=True, kw_only=True):
    """T4: the base cost of a negotiation."""

    name: Annotated[Text, titled("Name")]
    cost: Annotated[Amount, titled("Cost")]


class Circumstance(Data, frozen=True, kw_only=True):
    """T4: a modifier to that cost."""

    name: Annotated[Text, titled("Name")]
    step: Annotated[int, Meta(ge=1, le=3), titled("Applied in step")]
    add: Annotated[Friendship, titled("Adds")] = 0
    divide: Annotated[int, Meta(ge=1, le=9), titled("Divides by")] = 1


class World(Data, frozen=True, kw_only=True):
    """The world sheet (20D-WLD-03). Lists that are left out follow the era, or the fallbacks."""

    era: Annotated[Era, titled("Era")] = Era.MODERN
    special: Annotated[tuple[str, ...], titled("No.2 lists", refers="lists")] = ()
    tech: Annotated[tuple[str, ...], titled("No.9 lists", refers="lists")] = ()
    society: Annotated[str, titled("No.11 list", refers="lists")] = ""
    background: Annotated[tuple[str, ...], titled("No.12 lists", refers="lists")] = ()
    genres: Annotated[tuple[Genre, ...], titled("Genre")] = ()
    genre: Annotated[Text, titled("Genre, in your words")] = ""
    morals: Annotated[tuple[Moral, ...], titled("Morality")] = ()
    morality: Annotated[Text, titled("Morality, in your words")] = ""
    regimes: Annotated[tuple[Regime, ...], titled("Social order")] = ()
    social_order: Annotated[Text, titled("Social order, in your words")] = ""
    taboos: Annotated[Text, titled("Taboos", "For the ethics penalty.")] = ""
    rules: Annotated[Text, titled("Original rules")] = ""
    myth: Annotated[Text, titled("Myth")] = ""


class Fight(pack.Fight, frozen=True, kw_only=True):
    distance: Annotated[
        Band | None, titled("Starting distance", "Left out: shooters far, brawlers near.")
    ] = None


class Check(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    ability: Annotated[Ability, titled("Ability", "Madness makes it a chaos check.")]
    effect: Annotated[
        str, titled("Effect", "Left out: anyone may try the bare ability.", refers="effects")
    ] = ""
    target: Annotated[int, Meta(ge=1, le=30), titled("Target number")]
    instant: Annotated[bool, titled("Instant: one challenge only")] = False
    secret: Annotated[bool, titled("Hide the target number")] = False


class Reward(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    stars: Annotated[int, Meta(ge=1, le=10), titled("Stars")] = 1


class Pack(pack.Pack, frozen=True, kw_only=True):
    world: Annotated[World, titled("World sheet")] = World()
    settings: Annotated[Settings, titled("Rule settings")] = Settings()
    characters: Annotated[dict[str, Sheet], titled("Ready characters")] = {}
    foes: Annotated[dict[str, Npc], titled("Foes")] = {}
    npcs: Annotated[dict[str, Npc], titled("Other NPCs")] = {}
    fights: Annotated[dict[str, Fight], titled("Prepared fights")] = {}
    checks: Annotated[dict[str, Check], titled("Prepared checks")] = {}
    rewards: Annotated[dict[str, Reward], titled("Prepared rewards")] = {}
    lists: Annotated[dict[str, EffectList], titled("Effect lists")] = {}
    effects: Annotated[dict[str, Effect], titled("Effects")] = {}
    stars: Annotated[
        dict[Stars, StarRow], titled("T1, T2: stars", "Rokumen's reconstruction.")
    ] = {}
    relationships: Annotated[
        dict[Relationship, RelationshipRow],
        titled("T3: relationships", "Rokumen's reconstruction."),
    ] = {}
    requests: Annotated[
        dict[str, Request], titled("T4: requests", "Rokumen's reconstruction.")
    ] = {}
    circumstances: Annotated[
        dict[str, Circumstance], titled("T4: circumstances", "Rokumen's reconstruction.")
    ] = {}

    def prepared(self) -> dict[str, Text]:
        tables = (self.fights, self.checks, self.npcs, self.rewards)
        return {key: entry.name for table in tables for key, entry in table.items()}

    def lists_of(self, ability: Ability) -> list[str]:
        return [key for key, found in self.lists.items() if found.ability is ability]

    def lists_fitting(self, ability: Ability) -> list[str]:
        """Awakening and a change of kind can put a No.2 list in No.12."""
        also = self.lists_of(Ability.SPECIAL) if ability is Ability.BACKGROUND else []
        return self.lists_of(ability) + also

    def faults(self, sheet: Sheet) -> Iterator[Words]:
        """Why a character cannot join a game of this pack."""
        yield from self._misplaced(sheet.lists.items())
        total = sheet.meteor + sum(sheet.stars.get(ability, 1) for ability in NUMBERED.values())
        if total > STARTING_STARS + sheet.growth:
            most = STARTING_STARS + sheet.growth
            yield _("Stars and meteor add up to {n}; at most {most} fit.", n=total, most=most)

    def problems(self) -> Iterable[Problem]:
        yield from self._gaps()
        for key, sheet in self.characters.items():
            yield from ((("characters", key), fault) for fault in self.faults(sheet))
        for key, effect in self.effects.items():
            for index, use in enumerate(effect.uses):
                yield from ((("effects", key, "uses", index), fault) for fault in _idle(use))
        for name, table in (("foes", self.foes), ("npcs", self.npcs)):
            yield from self._npc_problems(name, table)
        offered = [
            *((Ability.SPECIAL, key) for key in self.world.special),
            *((Ability.TECH, key) for key in self.world.tech),
            *((Ability.SOCIETY, key) for key in [self.world.society] if key),
            *((Ability.BACKGROUND, key) for key in self.world.background),
        ]
        yield from ((("world",), fault) for fault in self._misplaced(offered))

    def _gaps(self) -> Iterator[Problem]:
        for ability in Ability:
            if not self.lists_of(ability):
                yield ("lists",), _("{ability} has no effect list.", ability=ability.label)
        if 0 not in self.stars:
            yield ("stars",), _("The row for ★0 is missing.")
        if missing := [each.label for each in Relationship if each not in self.relationships]:
            yield ("relationships",), _("Rows are missing for {names}.", names=missing)
        if not self.requests:
            yield ("requests",), _("There must be at least one request.")
        for key, count in Counter([*self.fights, *self.checks, *self.npcs, *self.rewards]).items():
            if count > 1:
                yield (), _("Fights, checks, NPCs and rewards share the key “{key}”.", key=key)

    def _npc_problems(self, name: str, table: Mapping[str, Npc]) -> Iterator[Problem]:
        for key, npc in table.items():
            lists = list(npc.lists.items())
            if npc.symptom and npc.symptom.kind is Ailment.CHANGE:
                lists.append((Ability.BACKGROUND, npc.symptom.list))
            yield from (((name, key), fault) for fault in self._misplaced(lists))

    def _misplaced(self, lists: Iterable[tuple[Ability, str]]) -> Iterator[Words]:
        for ability, key in lists:
            if key not in self.lists_fitting(ability):
                yield _("“{key}” is not a list for {ability}.", key=key, ability=ability.label)


def _idle(use: Use) -> Iterator[Words]:
    """Parts of a use that would do nothing, which its author cannot have meant."""
    granting = use.does in {Does.ENCHANT, Does.BLESS, Does.EMPOWER}
    if granting and not use.grants:
        yield _("This use needs modifiers to grant.")
    if use.grants and not granting:
        yield _("This kind of use grants no modifiers.")
    if use.split is not Split.NO and use.does not in {Does.ATTACK, Does.BEFRIEND, Does.BANISH}:
        yield _("This kind of use cannot be shared among targets.")
    if use.scalable and use.cost == Cost():
        yield _("A scalable use needs a cost.")
