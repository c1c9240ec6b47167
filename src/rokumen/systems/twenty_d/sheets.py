"""Characters and NPCs as a pack or a character file writes them."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from rokumen.kernel import pack
from rokumen.kernel.pack import Data, titled
from rokumen.kernel.text import Text
from rokumen.systems.twenty_d.terms import Ability, Ailment, Relationship, Tactic, Trait

Stars: TypeAlias = Annotated[int, Meta(ge=0, le=100)]
Amount: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Lists: TypeAlias = Annotated[
    dict[Ability, Annotated[str, titled("Effect list", refers="lists")]],
    titled("Effect lists", "For No.2, 9 and 12. Left out: the world's first."),
]


class Sheet(pack.Sheet, frozen=True, kw_only=True):
    gender: Annotated[Text, titled("Gender")] = ""
    age: Annotated[Text, titled("Age")] = ""
    stars: Annotated[dict[Ability, Stars], titled("Stars", "Left out: ★1.")] = {}
    meteor: Annotated[Stars, titled("Meteor")] = 0
    lists: Lists = {}
    growth: Annotated[
        int, Meta(ge=0, le=1300), titled("Stars earned", "On top of the 26 of a new character.")
    ] = 0


class Symptom(Data, frozen=True, kw_only=True):
    """20D-OPT-07."""

    kind: Annotated[Ailment, titled("Symptom")]
    ability: Annotated[Ability, titled("Ability", "For D and E.")] = Ability.ATHLETICS
    amount: Annotated[
        int, Meta(ge=1, le=50), titled("Vitality lost", "For B. Never more than half.")
    ] = 1
    list: Annotated[str, titled("New No.12 list", "For C.", refers="lists")] = ""


class Npc(pack.Foe, frozen=True, kw_only=True):
    """Any numbers are legal (20D-NPC-01). Left as it is, this is the stock NPC."""

    relationship: Annotated[
        Relationship | None,
        titled("First relationship", "Left out: hostile for a foe, otherwise neutral."),
    ] = None
    traits: Annotated[tuple[Trait, ...], titled("Traits")] = ()
    stars: Annotated[dict[Ability, Stars], titled("Stars")] = {}
    other_stars: Annotated[Stars, titled("Stars in every other ability")] = 1
    meteor: Annotated[Stars, titled("Meteor")] = 1
    vitality: Annotated[int, Meta(ge=1, le=999), titled("Vitality")] = 10
    melee: Annotated[Amount | None, titled("Melee attack", "Left out: from its stars.")] = None
    ranged: Annotated[Amount | None, titled("Ranged attack", "Left out: from its stars.")] = None
    armour: Annotated[
        Amount, titled("Armour", "Only for a foe that No.2 or 12 gives a defence.")
    ] = 0
    tactic: Annotated[Tactic, titled("Picks as its target")] = Tactic.NEAREST
    infectivity: Annotated[Amount, titled("Infectivity")] = 0
    symptom: Annotated[Symptom | None, titled("Symptom")] = None
    lists: Lists = {}
