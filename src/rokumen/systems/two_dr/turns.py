"""Time: the order of a turn, its end, and the beginning and end of a fight (TRN, X-09)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id
from rokumen.kernel.text import phrasebook
from rokumen.systems.two_dr import gear, harm, stats
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.statuses import STATUSES

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Combat(Struct, frozen=True):
    began: int
    order: tuple[Id, ...] = ()
    """Empty between one turn and the next."""
    queue: tuple[Id, ...] = ()
    """The actions left in this turn. The first is up now."""
    acting: Id = ""
    """Whose action is being played out."""
    ties: dict[Id, tuple[int, ...]] = {}

    def number(self, turn: int) -> int:
        """A turn of the story's clock, counted from the first of this fight."""
        return turn - self.began + 1


def begin_fight(game: TwoDr, distance: int) -> None:
    """Those off stage stay where the GM has put them."""
    game.tell(_("The fight begins, {n} m apart.", n=distance), tone="heading")
    for character in game.present():
        owned = character.gear
        if any(piece.loaded for piece in owned):
            owned = tuple(replace(piece, loaded=0) for piece in owned)
        side = game.state.cast[character.rider or character.id].side
        position = distance if side is Side.FOE else 0
        game.put(replace(character, position=position, gear=owned, last_attack=-1))
    game.update(combat=Combat(game.state.turn), acted=(), spent=(), latest=(), finished=False)


def standing(game: TwoDr, *, foes: bool) -> bool:
    """Whether a side has anyone left to take a turn. The broken cannot, so they do not count."""
    for character in game.state.cast.values():
        if (character.side is Side.FOE) == foes and not character.out and takes_turns(character):
            return True
    return False


def end_fight(game: TwoDr) -> None:
    party, foes = standing(game, foes=False), standing(game, foes=True)
    if party == foes:
        game.tell(_("The fight is over."), tone="heading")
    else:
        game.tell(_("Victory!" if party else "The party is defeated."), tone="heading")
    game.update(combat=None)
    for who, character in game.state.cast.items():
        if "berserk" in character.statuses and not (party if character.side is Side.FOE else foes):
            harm.cure(game, who, "berserk")
        character = game.state.cast[who]
        game.put(
            replace(
                character,
                gear=gear.gathered(game.pack, character.gear),
                prone=character.prone and character.helpless,
                hesitations=0,
                barred=tuple(a for a in character.barred if not a.startswith(("cast:", "skill:"))),
            )
        )


def advance(game: TwoDr) -> bool:
    """Take one step towards the next action that someone must choose. Says whether it did."""
    combat = game.state.combat
    if not combat:
        return False
    if combat.acting:
        game.update(combat=(combat := replace(combat, acting="")))
    if not (standing(game, foes=False) and standing(game, foes=True)):
        end_fight(game)
    elif not combat.order:
        _open_turn(game, combat)
    elif not combat.queue:
        end_turn(game)
        game.update(combat=replace(combat, order=()))
    else:
        up = game.state.cast[combat.queue[0]]
        if takes_turns(up) and not up.out and up.id not in game.state.spent:
            if not up.hesitations:
                return False
            game.change(up.id, hesitations=up.hesitations - 1)
            game.report(up, _("{who} hesitates.", who=up.name))
        game.update(combat=replace(combat, queue=combat.queue[1:]))
    return True


def takes_turns(character: Character) -> bool:
    """A mount acts in its rider's place (R-36)."""
    return character.fighting and not character.rider


def _open_turn(game: TwoDr, combat: Combat) -> None:
    """TRN-02, R-24."""
    game.tell(_("Turn {n}", n=combat.number(game.state.turn)), tone="heading")
    ranks = {
        c.id: (stats.ability(c, "WIS"), stats.ability(c, "SEN"), stats.ability(c, "DEX"))
        for c in game.state.cast.values()
        if takes_turns(c)
    }
    ties = dict(combat.ties)
    order = tuple(
        who
        for _rank, equals in groupby(sorted(ranks, key=ranks.__getitem__, reverse=True), ranks.get)
        for who in _untied(game, list(equals), ties, 0)
    )
    game.update(combat=replace(combat, order=order, queue=order, ties=ties))


def _untied(
    game: TwoDr, equals: Sequence[Id], ties: dict[Id, tuple[int, ...]], depth: int
) -> Iterator[Id]:
    """Highest die first, again among those who tie. ``ties`` keeps the dice for later turns."""
    if len(equals) == 1:
        yield equals[0]
        return
    for who in equals:
        if len(ties.get(who, ())) == depth:
            ties[who] = ties.get(who, ()) + game.roll(1)
    for face in range(6, 0, -1):
        if tied := [who for who in equals if ties[who][depth] == face]:
            yield from _untied(game, tied, ties, depth + 1)


def end_turn(game: TwoDr) -> None:
    """Poison bites (R-15, R-34), and then whatever lasted until now wears off (TRN-03)."""
    for character in game.state.cast.values():
        if "stone" not in character.statuses:
            for status in character.statuses:
                if STATUSES[status].damage:
                    rule = STATUSES[status]
                    harm.hurt(game, character.id, "hp", rule.damage, rule.name)
    elapse(game, 1)


def elapse(game: TwoDr, turns: int) -> None:
    now = game.state.turn + turns
    game.update(turn=now, acted=(), spent=())
    for character in game.state.cast.values():
        for status, affliction in character.statuses.items():
            if affliction.until is not None and affliction.until < now:
                harm.cure(game, character.id, status)
        if character.modifiers:
            lasting = [m for m in character.modifiers if m.until is None or m.until >= now]
            game.change(character.id, modifiers=tuple(lasting))


def take_action(game: TwoDr, who: Id, whole_turn: Sequence[Id] = ()) -> None:
    """Use up an action (TRN-01). Those in ``whole_turn`` can do nothing else this turn.

    Out of combat, a turn passes whenever someone who has already acted acts again (R-34).
    """
    state, combat = game.state, game.state.combat
    if not combat and (who in state.spent or {who, *whole_turn} & {*state.acted}):
        end_turn(game)
    if combat and who in combat.queue:
        place = combat.queue.index(who)
        queue = combat.queue[:place] + combat.queue[place + 1 :]
        combat = replace(combat, queue=queue, acting=who)
    acted, spent = (*game.state.acted, who), (*game.state.spent, *whole_turn)
    game.update(combat=combat, acted=acted, spent=spent, latest=())
