"""One-line descriptions of what a pack holds, made from its numbers."""

from collections.abc import Iterable
from functools import reduce
from typing import Final

from rokumen.kernel.fields import Choice, Option
from rokumen.kernel.roster import Side
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr.pack import Armour, Effect, Payload, Power, Skill, Spell, Strike, Weapon
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import NAMES, PURPOSES

_ = phrasebook(__name__)

SIDES: Final = Choice(
    _("Side"),
    (Option(Side.FOE, _("Foe")), Option(Side.ALLY, _("Ally")), Option(Side.NEUTRAL, _("Neutral"))),
)


def plus_minus(amount: int) -> str:
    return f"{amount:+}" if amount else "±0"


def modified(what: Words, amount: int) -> Words:
    """Such as "Hit +1", or just "Hit"."""
    return _("{stat} {amount}", stat=what, amount=f"{amount:+}") if amount else what


def signed(name: str, amount: int) -> Words:
    return modified(NAMES[name], amount)


def joined(*parts: Words) -> Words:
    told = [part for part in parts if part]
    return reduce(lambda a, b: _("{a} · {b}", a=a, b=b), told) if told else ""


def describe(thing: Power | Strike | Armour) -> Words:
    return joined(*(_power(thing) if isinstance(thing, Power) else _equipment(thing)))


def _equipment(thing: Strike | Armour) -> Iterable[Words]:
    if isinstance(thing, Armour):
        yield NAMES[thing.slot]
        yield _("Armor {n}", n=thing.armor)
    else:
        yield _("Damage {n}", n=thing.damage)
    yield signed("hit", thing.hit) if thing.hit else ""
    yield signed("dodge", thing.dodge) if thing.dodge else ""
    if isinstance(thing, Strike):
        yield _("ranged") if thing.ranged else ""
        yield from _payload(thing.on_hit or Payload())
    if isinstance(thing, Weapon):
        yield _("two-handed") if thing.hands == 2 else ""
        yield _("{n:turn/turns} to load", n=thing.load_turns) if thing.load_turns else ""
    if isinstance(thing, Weapon | Armour) and thing.requires:
        yield _("needs {scores}", scores=[f"{name} {n}" for name, n in thing.requires.items()])


def _power(power: Power) -> Iterable[Words]:
    if isinstance(power, Spell | Skill) and power.mp:
        yield f"MP {power.mp}"
    if isinstance(power, Skill) and power.check_tag and power.check_tag != "chosen":
        checks = next((name for key, name in PURPOSES.items() if key == power.check_tag), None)
        checks = checks or _("{ability} check", ability=NAMES[power.check_tag])
        yield modified(checks, power.bonus)
    elif isinstance(power, Skill) and power.check_tag:
        yield f"{power.bonus:+}"
    yield from _payload(power)
    if power.effects and power.aim != "self":
        yield _("{n} m", n=power.range)
        yield _("Up to {n} targets", n=power.targets) if power.targets > 1 else ""
    yield power.text


def _payload(payload: Payload) -> Iterable[Words]:
    cured = [STATUSES[e.status].name for e in payload.effects if e.kind == "cure" and e.status]
    yield _("cures {status}", status=cured) if cured else ""
    yield from (_effect(effect) for effect in payload.effects if effect.kind != "cure")
    yield _("{n:turn/turns}", n=payload.turns) if payload.turns else ""
    if resist := payload.resist:
        yield _("{check} resists", check=signed(resist.ability, resist.modifier))


def _effect(effect: Effect) -> Words:
    if effect.status and effect.kind == "status":
        return STATUSES[effect.status].name
    if effect.stat and effect.kind == "modifier":
        return signed(effect.stat, effect.amount)
    dice = f"{effect.dice}D6" if effect.dice else ""
    amount = "+".join(filter(None, (dice, str(effect.amount or "")))) or "0"
    if effect.kind == "heal":
        return _("restores {n} {pool}", n=amount, pool=NAMES[effect.pool])
    if effect.pool == "mp":
        return _("MP damage {n}", n=amount)
    return _("Damage {n}, ignoring Armor" if effect.pierce else "Damage {n}", n=amount)
