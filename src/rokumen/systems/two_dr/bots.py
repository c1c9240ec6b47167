"""Tactics for the simulator. Foes always fight the same way; the policy is the party's.

A cautious party heals, shakes off statuses, gives first aid and keeps 5 EP back from its attacks.
A reckless one only attacks, and spends EP on any failed check.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from rokumen.kernel.bot import Bot, Tally
from rokumen.kernel.commands import Command
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import npcs, stats, turns
from rokumen.systems.two_dr.character import COLLAPSE, Character
from rokumen.systems.two_dr.commands.caring import FirstAid, Recover
from rokumen.systems.two_dr.commands.checks import RollDice
from rokumen.systems.two_dr.commands.equipment import Load, Ready
from rokumen.systems.two_dr.commands.fighting import Attack, GiveUp, TakeBlow
from rokumen.systems.two_dr.commands.miracles import Boost
from rokumen.systems.two_dr.commands.moving import CloseIn, StandUp, Wait
from rokumen.systems.two_dr.commands.powers import Cast, Invoke, UseItem, within_reach
from rokumen.systems.two_dr.pack import Fight, Power
from rokumen.systems.two_dr.trials import boostable

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr  # noqa: F401

_ = phrasebook(__name__)

C = TypeVar("C", bound=Command[Any])

ITEMS: Final = _("Items")


def _heals(power: Power) -> bool:
    return power.aim != "foe" and any(e.kind == "heal" and e.pool == "hp" for e in power.effects)


def _harms(power: Power) -> bool:
    return power.aim == "foe" and any(e.kind in ("damage", "status") for e in power.effects)


class TwoDrBot(Bot["TwoDr"]):
    def begin(self, fight: Fight) -> None:
        self.before = self.game.party()
        self.began = self.game.state.turn
        npcs.start_fight(self.game, fight)
        self.game.settle()

    def choose(self) -> Command[Any] | None:
        state = self.game.state
        if state.checkpoint and (boost := self._boost()):
            return boost
        if not state.combat:
            return None
        actor = state.cast[self.game.waiting()[0]]
        if state.stack:
            return next(self._offered(actor, RollDice, TakeBlow, GiveUp))
        return next(self._wishes(actor))

    def _offered(self, actor: Character, *kinds: type[Command[Any]]) -> Iterator[Command[Any]]:
        return (o.command for o in self.game.offers_for(actor.id, kinds=kinds) if not o.refusal)

    def _allowed(self, commands: Iterable[C]) -> Iterator[C]:
        """Judging candidates in order of preference spares judging them all."""
        return (command for command in commands if not self.game.offer(command).refusal)

    def _boost(self) -> Boost | None:
        for pc in self.game.party():
            check = boostable(self.game, pc.id)
            if check and (self.policy == "reckless" or check.purpose != "hit" or pc.ep >= 10):
                return Boost(pc.id)
        return None

    def _wishes(self, actor: Character) -> Iterator[Command[Any]]:
        """What it would like to do, the dearest wish first."""
        careful = self.policy == "cautious" and actor.is_pc
        if actor.statuses and (
            actor.frozen or actor.charmer or (careful and actor.statuses.keys() != {"poison"})
        ):
            yield from self._offered(actor, Recover)
        if actor.charmer or actor.frozen:
            yield from self._offered(actor, Wait)
        if actor.prone:
            yield from self._offered(actor, StandUp)
        if careful:
            yield from self._allowed(self._care(actor))
        if actor.spells:
            yield from self._allowed(self._curses(actor, careful))
        if not any(piece.kind == "weapon" and piece.place == "ready" for piece in actor.gear):
            drawn = Ready.candidates(self.game, actor.id)
            yield from self._allowed(c for c in drawn if actor.owned(c.gear).kind == "weapon")
        if any(piece.kind == "weapon" for piece in actor.gear):
            yield from self._offered(actor, Load)
        yield from self._allowed(self._attacks(actor))
        yield from self._offered(actor, CloseIn, Wait, Recover)

    def _attacks(self, actor: Character) -> list[Attack]:
        """The party gangs up on the weakest. Foes spread their blows, turn and turn about."""
        attacks, cast = list(Attack.candidates(self.game, actor.id)), self.game.state.cast
        if actor.is_pc:
            return sorted(
                attacks, key=lambda a: (not actor.opposes(cast[a.target]), cast[a.target].hp)
            )
        shift = (self.game.state.turn + list(cast).index(actor.id)) % (len(attacks) or 1)
        return attacks[shift:] + attacks[:shift]

    def _care(self, actor: Character) -> Iterator[Command[Any]]:
        game = self.game
        needy = [pc for pc in game.party() if stats.at_half(game.pack, pc, "hp")]
        if not needy:
            return
        patient = min(needy, key=lambda pc: pc.hp)
        for kind in (Cast, UseItem):
            for command in kind.candidates(game, actor.id):
                power = command.power(game)
                usable = _heals(power) and self._can_spare(actor, command)
                if usable and patient in within_reach(game, actor, power):
                    yield kind(actor.id, command.key, (patient.id,))
        if patient.unconscious:
            for ready in Ready.candidates(game, actor.id):
                piece = actor.owned(ready.gear)
                if piece.kind == "item" and _heals(game.pack.items[piece.key]):
                    yield ready
            yield from (
                aid for aid in FirstAid.candidates(game, actor.id) if aid.patient == patient.id
            )

    def _can_spare(self, actor: Character, command: Invoke) -> bool:
        return actor.mp - command.cost(self.game) > COLLAPSE

    def _curses(self, actor: Character, careful: bool) -> Iterator[Cast]:
        """The dearest harmful spell that would do something. A careful healer keeps its MP."""
        game = self.game
        spells = {key: game.pack.spells[key] for key in actor.spells}
        if careful and any(map(_heals, spells.values())):
            return
        for key, spell in sorted(spells.items(), key=lambda item: -item[1].mp):
            if _harms(spell) and self._can_spare(actor, Cast(actor.id, key)):
                statuses = {effect.status for effect in spell.effects}
                open_to_it = [
                    other.id
                    for other in within_reach(game, actor, spell)
                    if actor.opposes(other)
                    and not other.out
                    and not statuses & other.statuses.keys()
                ]
                if 2 * len(open_to_it) >= min(spell.targets, 3):
                    yield Cast(actor.id, key, tuple(open_to_it[: spell.targets]))

    def tally(self) -> Tally:
        game = self.game
        pairs = [(old, game.state.cast[old.id]) for old in self.before]
        return Tally(
            won=turns.standing(game, foes=False) and not turns.standing(game, foes=True),
            rounds=game.state.turn - self.began + 1,
            dead=frozenset(new.id for _old, new in pairs if new.dead),
            spent=(
                ("HP", sum(old.hp - new.hp for old, new in pairs)),
                ("MP", sum(old.mp - new.mp for old, new in pairs)),
                ("EP", sum(new.exp - old.exp for old, new in pairs)),
                (ITEMS, sum(_uses(old) - _uses(new) for old, new in pairs)),
            ),
        )

    def unused(self) -> Sequence[Words]:
        pack, cautious = self.game.pack, self.policy == "cautious"
        idle: list[Power] = []
        for pc in self.game.party():
            spells = [pack.spells[key] for key in pc.spells]
            healer = cautious and any(map(_heals, spells))
            idle += [spell for spell in spells if not (_heals if healer else _harms)(spell)]
            items = [pack.items[piece.key] for piece in pc.gear if piece.kind == "item"]
            idle += [item for item in items if not (cautious and _heals(item))]
            idle += [pack.skills[key] for key in pc.skills]
        names = dict.fromkeys(power.name for power in idle if power.effects)
        return [*names, _("EP effects other than target +5")]


def _uses(character: Character) -> int:
    return sum(piece.uses for piece in character.gear)
