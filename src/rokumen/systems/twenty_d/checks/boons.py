"""What the effects that do no damage bring about."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Fields, Picks
from rokumen.kernel.seat import Id
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import friendship
from rokumen.systems.twenty_d.characters.character import Buff, Character, Mark
from rokumen.systems.twenty_d.characters.marks import mark
from rokumen.systems.twenty_d.characters.pools import Recovery, test_fall
from rokumen.systems.twenty_d.checks.deeds import Done, Errand
from rokumen.systems.twenty_d.effects import Reach
from rokumen.systems.twenty_d.offers import Answer, named
from rokumen.systems.twenty_d.terms import Ability

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def task(game: TwentyD, done: Done) -> None:
    """Mostly the GM says what follows. 20D-OPT-05 and 08 say it for two kinds of check."""
    who = game.character(done.deed.who)
    if done.deed.errand is Errand.CHAOS and not done.passed:
        stars = min(100, who.stars[Ability.MADNESS] + 1)
        game.change(who.id, stars=who.stars | {Ability.MADNESS: stars})
        game.tell(_("{who}'s Madness rises to ★{n}.", who=who.name, n=stars), tone="harm")
        test_fall(game, who.id)
    elif done.deed.errand is Errand.MAGAZINES and done.passed:
        stock(game, who.id, done.deed.magazines)


def stock(game: TwentyD, who: Id, magazines: int) -> None:
    name = game.change(who, spares=game.character(who).spares + magazines).name
    game.tell(_("{who} gains {n:magazine/magazines}.", who=name, n=magazines))


def heal(game: TwentyD, done: Done) -> None:
    """The patient chooses the mix (20D-POL-05)."""
    game.push(Recovery.healing(game, done.deed.target or done.deed.who, done.result))


def befriend(game: TwentyD, done: Done) -> None:
    """20D-FRN-02."""
    friendship.shift(game, done.deed.target, done.deed.who, done.result)


def seduce(game: TwentyD, done: Done) -> None:
    """Earlier conquests lose what a new one gains (ruling R43)."""
    who, target = done.deed.who, done.deed.target
    seduced = [npc.id for npc in game.characters if was_seduced(npc, who)]
    befriend(game, done)
    if target not in seduced:
        friendship.retie(game, target, who, seduced=True)
        for npc in seduced:
            friendship.shift(game, npc, who, -done.result)


def was_seduced(npc: Character, by: Id) -> bool:
    tie = friendship.tie(npc, by)
    return tie is not None and tie.seduced


def coerce(game: TwentyD, done: Done) -> None:
    """Ruling R45."""
    who, npc = done.deed.who, game.character(done.deed.target)
    points = friendship.points(npc, who)
    if points <= 0:
        friendship.retie(game, npc.id, who, hostile=True)
    friendship.shift(game, npc.id, who, -points if points > 0 else -5)


def hide(game: TwentyD, done: Done) -> None:
    if done.passed:
        mark(game, done.deed.who, Mark.HIDDEN)


def craft(game: TwentyD, done: Done) -> None:
    if done.passed:
        melee = done.deed.how(game).reach is Reach.MELEE
        mark(game, done.deed.who, Mark.MADE_MELEE if melee else Mark.MADE_RANGED)


def transform(game: TwentyD, done: Done) -> None:
    mark(game, done.deed.who, Mark.TRANSFORMED)


def pray(game: TwentyD, done: Done) -> None:
    who = game.character(done.deed.who)
    game.change(who.id, grace=who.grace + done.result)
    game.tell(_("{who} gains {n} grace.", who=who.name, n=done.result))


def shield(game: TwentyD, done: Done) -> None:
    """A second barrier does not add to the first (ruling R34)."""
    ally = game.character(done.deed.target)
    ally = game.change(ally.id, barrier=max(ally.barrier, done.result))
    game.tell(_("{who} has a barrier of {n}.", who=ally.name, n=ally.barrier))


def _grant(game: TwentyD, who: Id, buff: Buff) -> None:
    ally = game.change(who, buffs=(*game.character(who).buffs, buff))
    game.tell(_("{who}: {condition}", who=ally.name, condition=game.pack.effects[buff.effect].name))


def bless(game: TwentyD, done: Done) -> None:
    if done.result:
        buff = Buff(done.deed.effect, done.deed.use, rounds=done.result, begun=False)
        _grant(game, done.deed.target, buff)


def enchant(game: TwentyD, done: Done) -> None:
    game.push(Enchantment(done.deed.who, Buff(done.deed.effect, done.deed.use), done.result))


class Enchantment(Frame["TwentyD"], frozen=True):
    """The caster picks who receives it, unless there is enough for all."""

    who: Id
    buff: Buff
    count: int

    def takers(self, game: TwentyD) -> list[Character]:
        return [ally for ally in game.living if self.buff not in ally.buffs]

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return (self.who,) if 0 < self.count < len(self.takers(game)) else ()

    def resolve(self, game: TwentyD) -> None:
        for ally in self.takers(game)[: self.count]:
            _grant(game, ally.id, self.buff)


class Bestow(Answer, frozen=True):
    during: ClassVar[type] = Enchantment
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "sparkling-sabre"

    allies: tuple[Id, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        if not (spell := game.asking(Enchantment, who)):
            return ()
        keenest = sorted(spell.takers(game), key=lambda ally: -ally.stars[Ability.MELEE])
        return [cls(who, tuple(ally.id for ally in keenest[: spell.count]))]

    def label(self, game: TwentyD) -> Words:
        return _("Bestow it")

    def fields(self, game: TwentyD) -> Fields:
        spell = game.pending(Enchantment)
        return {"allies": Picks(_("On whom"), named(spell.takers(game)), 1, spell.count)}

    def run(self, game: TwentyD) -> None:
        buff = game.take(Enchantment).buff
        for ally in self.allies:
            _grant(game, ally, buff)
