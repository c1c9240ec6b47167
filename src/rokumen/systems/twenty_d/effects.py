"""Ability effects (能力効果) as a pack writes them."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from rokumen.kernel.pack import Data, titled
from rokumen.kernel.text import Text, phrasebook
from rokumen.systems.twenty_d.terms import Ability, Term, Trait

_ = phrasebook(__name__)

Points: TypeAlias = Annotated[int, Meta(ge=0, le=19)]


class Condition(Term):
    ALWAYS = "always", _("Always")
    TRANSFORMED = "transformed", _("While transformed")
    HIDDEN = "hidden", _("While hidden")
    SERVING = "serving", _("While serving the liege")
    HONEST = "honest", _("If Society is at least Crime")
    SHADY = "shady", _("If Society is below Crime")
    ANCIENT = "ancient", _("In an ancient world")
    MEDIEVAL = "medieval", _("In a later world")
    MELEE_WEAPON = "melee_weapon", _("With a melee weapon")
    RANGED_WEAPON = "ranged_weapon", _("With a ranged weapon")
    MADE_MELEE = "made_melee", _("With a makeshift melee weapon")
    MADE_RANGED = "made_ranged", _("With a makeshift bow")


class Stat(Term):
    """What a modifier changes. The first ten bear on a check, the rest on the character."""

    BONUS = "bonus", _("Bonus")
    REDUCTION = "reduction", _("Fatigue reduction")
    RESULT = "result", _("Result")
    DAMAGE = "damage", _("Damage dealt")
    CONVERT = "convert", _("Blanks turned into successes")
    FIVES = "fives", _("Fives are successes")
    DOUBLE = "double", _("Successes and fouls are doubled")
    SELF_WOUND = "self_wound", _("Fouls that become wounds")
    CHAIN = "chain", _("Allows chains")
    SPIRITS = "spirits", _("Hits spirits")
    VITALITY = "vitality", _("Vitality")
    TOUGHNESS = "toughness", _("Less damage when not defending")
    CHARM = "charm", _("Starting friendship")
    FAME = "fame", _("Starting friendship with townsfolk")
    UNLOCK = "unlock", _("Unlocks No.2 effects early")
    COVER = "cover", _("May take a hit for an ally")
    MELEE_WEAPON = "melee_weapon", _("Owns a melee weapon")
    RANGED_WEAPON = "ranged_weapon", _("Owns a ranged weapon")
    RETIRE = "retire", _("Retires the character")


class Scope(Term):
    ANY = "any", _("Any check")
    LIST = "list", _("Checks of the same list")
    ATTACK = "attack", _("Attacks")
    MELEE_ATTACK = "melee_attack", _("Melee attacks")
    DEFENCE = "defence", _("Defences")
    FIGHTING = "fighting", _("Attacks and defences")


class Modifier(Data, frozen=True, kw_only=True):
    stat: Annotated[Stat, titled("Changes")]
    amount: Annotated[int, Meta(ge=-9, le=9), titled("By")] = 1
    on: Annotated[Scope, titled("Applies to")] = Scope.ANY
    abilities: Annotated[tuple[Ability, ...], titled("Abilities", "Leave empty for all.")] = ()
    when: Annotated[Condition, titled("When")] = Condition.ALWAYS


class Does(Term):
    """What a use does. From ``DEBATE`` on, each is the oddity of one printed effect."""

    TASK = "task", _("A check against the GM's target")
    STORY = "story", _("Story only, no roll")
    ATTACK = "attack", _("Attack")
    DEFEND = "defend", _("Defend")
    HEAL = "heal", _("Heal an ally")
    RECOVER = "recover", _("Heal oneself")
    BEFRIEND = "befriend", _("Gain friendship")
    HIDE = "hide", _("Hide")
    SHIELD = "shield", _("Raise a barrier")
    ENCHANT = "enchant", _("Grant modifiers to [result] allies for the fight")
    BLESS = "bless", _("Grant modifiers to one ally for [result] rounds")
    EMPOWER = "empower", _("Pay before another check to add modifiers")
    CRAFT = "craft", _("Make a weapon")
    DEBATE = "debate", _("Attack with words")
    RETORT = "retort", _("Defend against words")
    SLAP = "slap", _("Half damage, the rest friendship")
    SEDUCE = "seduce", _("Seduce")
    COERCE = "coerce", _("Coerce")
    ASSASSINATE = "assassinate", _("Defeat outright, against meteor")
    BANISH = "banish", _("Restrain outright, against the highest stars")
    KAMIKAZE = "kamikaze", _("Turn all Active dice into wounds and damage")
    PRAY = "pray", _("Gain grace")
    REROLL = "reroll", _("Re-roll a blank")
    FOLLOW_UP = "follow_up", _("Add a challenge to a melee hit")
    ACCELERATE = "accelerate", _("Take an extra action")
    TRAIN = "train", _("Pay to chain checks of the same list")
    OVERHEAT = "overheat", _("Chain attacks of the same list, then lose the weapon")
    TRANSFORM = "transform", _("Transform")
    AWAKEN = "awaken", _("Replace the No.12 list")
    RELIC = "relic", _("Raise a parameter for the game")
    CHEAT_DEATH = "cheat_death", _("Pay meteor to heal wounds, even after death")
    RISE = "rise", _("Rise until the fight ends")


class Reach(Term):
    MELEE = "melee", _("Close only")
    NEAR = "near", _("Ranged, short of long range")
    RANGED = "ranged", _("Ranged, halved at long range")
    ANY = "any", _("Any distance, after other attacks")


class Split(Term):
    NO = "no", _("One target")
    RESULT = "result", _("Share out the result")
    SUCCESSES = "successes", _("Share out successes, with the bonus for each")


class Chain(Term):
    IF_ALLOWED = "if_allowed", _("If another effect allows it")
    ALWAYS = "always", _("Always")
    NEVER = "never", _("Never")


class Twist(Term):
    NONE = "none", _("None")
    FIRST = "first", _("Attack: comes before all others")
    AMMO = "ammo", _("Attack: uses ammunition")
    LEVIES = "levies", _("Attack: by followers, besides one's own action")
    HERD = "herd", _("Attack: by a herd, in its own turn")
    SLIP = "slip", _("Defence: then move freely")
    COUNTER = "counter", _("Defence: the excess strikes back at close range")
    ESTRANGE = "estrange", _("Costs 1 friendship with every NPC")
    PURCHASE = "purchase", _("Check: the price sets the target")
    SEARCH = "search", _("Check: can find magazines")


class Cost(Data, frozen=True, kw_only=True):
    """Paid before rolling, and again for each challenge (20D-ABL-08)."""

    fatigue: Annotated[Points, titled("Fatigue")] = 0
    wounds: Annotated[Points, titled("Wounds")] = 0
    meteor: Annotated[Points, titled("Meteor")] = 0
    grace: Annotated[Points, titled("Grace")] = 0
    friendship: Annotated[Points, titled("Friendship", "Drawn from a befriended animal.")] = 0


class Use(Data, frozen=True, kw_only=True, cache_hash=True):
    """One thing that an effect lets its owner declare."""

    does: Annotated[Does, titled("What it does")] = Does.TASK
    name: Annotated[Text, titled("Name", "Only to tell an effect's uses apart.")] = ""
    cost: Annotated[Cost, titled("Cost")] = Cost()
    reach: Annotated[Reach, titled("Reach", "For attacks and weapons.")] = Reach.MELEE
    split: Annotated[Split, titled("Targets", "For attacks and friendship.")] = Split.NO
    only: Annotated[Trait | None, titled("Works only on")] = None
    times: Annotated[int, Meta(ge=1, le=5), titled("Multiply the result by")] = 1
    chain: Annotated[Chain, titled("Chains")] = Chain.IF_ALLOWED
    target: Annotated[Points, titled("Usual target number", "0 leaves it to the GM.")] = 0
    needs: Annotated[Condition, titled("When")] = Condition.ALWAYS
    gm_calls: Annotated[bool, titled("Only when the GM calls for it")] = False
    per_game: Annotated[Points, titled("Uses per game", "0 means no limit.")] = 0
    fixed: Annotated[
        Points, titled("Fixed result", "Magic that spends gauge but needs no roll. 0 rolls.")
    ] = 0
    scalable: Annotated[
        bool, titled("Scalable", "Paying the cost several times multiplies the result.")
    ] = False
    twist: Annotated[Twist, titled("Twist")] = Twist.NONE
    modifiers: Annotated[tuple[Modifier, ...], titled("Modifiers to its own check")] = ()
    grants: Annotated[tuple[Modifier, ...], titled("Modifiers that it grants")] = ()


class Effect(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    list: Annotated[str, titled("Effect list", refers="lists")]
    stars: Annotated[int, Meta(ge=1, le=100), titled("Unlocks at ★")]
    text: Annotated[Text, titled("Description")] = ""
    icon: Annotated[str, titled("Icon")] = ""
    when: Annotated[Condition, titled("When")] = Condition.ALWAYS
    limit_break: Annotated[
        Points, titled("Limit break", "Works only with this many Active dice or fewer. 0: always.")
    ] = 0
    uses: Annotated[tuple[Use, ...], titled("Uses")] = ()
    passive: Annotated[tuple[Modifier, ...], titled("Passive modifiers")] = ()


class EffectList(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    ability: Annotated[Ability, titled("Ability")]
    icon: Annotated[str, titled("Icon")] = ""
