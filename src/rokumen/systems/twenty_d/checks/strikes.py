"""What the party's attacks do to NPCs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import Character, Fate
from rokumen.systems.twenty_d.characters.gauges import vitality
from rokumen.systems.twenty_d.characters.kit import FOLLOWERS
from rokumen.systems.twenty_d.characters.pools import drain, hurt, test_fall
from rokumen.systems.twenty_d.checks.deeds import Done
from rokumen.systems.twenty_d.combat.battlefield import band
from rokumen.systems.twenty_d.combat.openings import Opening, after_attack, open_up
from rokumen.systems.twenty_d.effects import Reach
from rokumen.systems.twenty_d.terms import Band

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def defeat(game: TwentyD, victor: Id, foe: Id, fate: Fate = Fate.DEFEATED) -> None:
    """The victor may then say how (20D-CMB-06, ruling R30)."""
    told = _("{who} is out of the fight: {fate}", who=game.name_of(foe), fate=fate.label)
    if fate is Fate.DEFEATED:
        told = _("{who} is defeated!", who=game.name_of(foe))
        open_up(game, Opening("fate", victor, foe))
    game.change(foe, fate=fate)
    game.tell(told, tone="success", reveals=True)


def deal(game: TwentyD, attacker: Id, target: Id, damage: int) -> None:
    """Only the GM learns what a hidden foe's armour (20D-CMB-09) left of a blow."""
    foe, role = game.character(target), game.role(target)
    if foe.in_party:  # A slap can land on an ally, who has dice to lose.
        taken = hurt(game, target, damage)
        game.tell(_("{who} takes {n} damage.", who=foe.name, n=taken), tone="harm")
        test_fall(game, target)
        return
    taken = max(0, damage - role.armour)
    foe = game.change(target, wounds=foe.wounds + taken)
    life = vitality(game, foe)
    whole = _(
        "{who} takes {n} damage ({total} of {life}).",
        who=foe.name,
        n=taken,
        total=foe.wounds,
        life=life,
    )
    plain = _("{who} is hit for {n}.", who=foe.name, n=damage)
    game.tell(whole if role.revealed else plain, secret=whole, tone="harm")
    if foe.wounds >= life and not foe.fate:
        defeat(game, attacker, target)


def halved(game: TwentyD, who: Id, reach: Reach, target: Id) -> bool:
    """20D-CMB-02."""
    fighting = game.state.battle is not None
    return fighting and reach is Reach.RANGED and band(game, who, target) is Band.LONG


def attack(game: TwentyD, done: Done) -> None:
    """The result is the damage (20D-CMB-06). Dragon Slash adds only to a hit (ruling R37)."""
    deed = done.deed
    damage = done.result
    if halved(game, deed.who, deed.how(game).reach, deed.target):
        damage //= 2
        game.tell(_("Long range halves {n} to {half}.", n=done.result, half=damage))
    if damage:
        deal(game, deed.who, deed.target, max(0, damage + done.damage))
    if game.state.battle and deed.how(game).twist not in FOLLOWERS:
        after_attack(game, deed.who, deed.target)


def kamikaze(game: TwentyD, done: Done) -> None:
    """The damage lands before death is tested (ruling R50)."""
    who = game.character(done.deed.who)
    drain(game, who.id, wounds=who.active)
    game.tell(_("{who} takes {n} damage.", who=who.name, n=who.active), tone="harm")
    test_fall(game, who.id)
    attack(game, replace(done, result=who.active))


def debate(game: TwentyD, done: Done) -> None:
    """Friendship falls by the meteor really lost (ruling R44), which may break morale (R30)."""
    deed, worth = done.deed, done.result // 2
    npc = game.character(deed.target)
    lost = min(worth, npc.meteor)
    npc = game.change(npc.id, meteor_spent=npc.meteor_spent + lost)
    game.tell(_("{who} loses {n} meteor.", who=npc.name, n=lost), reveals=True)
    friendship.shift(game, npc.id, deed.who, -lost)
    if game.settings.revision and worth and not npc.meteor and not npc.in_party:  # 20D-REV-04
        defeat(game, deed.who, npc.id, Fate.BROKEN)


def slap(game: TwentyD, done: Done) -> None:
    """Enemies take the damage but gain no friendship (ruling R44)."""
    deed, half = done.deed, done.result // 2
    if friendship.approachable(game.character(deed.target), deed.who):
        friendship.shift(game, deed.target, deed.who, done.result - half)
    attack(game, replace(done, result=half))


def _outright(game: TwentyD, done: Done, target: int, fate: Fate) -> None:
    """The target number is at least 1 (ruling R47)."""
    if done.result >= max(1, target):
        defeat(game, done.deed.who, done.deed.target, fate)
    else:
        told = _("{who} is unharmed.", who=game.name_of(done.deed.target))
        game.tell(told, tone="failure", reveals=True)


def assassinate(game: TwentyD, done: Done) -> None:
    _outright(game, done, game.character(done.deed.target).meteor_stars, Fate.DEFEATED)


def highest_stars(game: TwentyD, who: Character) -> int:
    return max(who.stars[ability] for ability in game.abilities)


def banish(game: TwentyD, done: Done) -> None:
    _outright(game, done, highest_stars(game, game.character(done.deed.target)), Fate.RESTRAINED)
