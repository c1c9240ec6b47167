"""The dice of the current action, any of which may yet be rolled again.

One action can throw many handfuls: a check, its damage, the poison that ends the turn. The kernel
replays dice in order after an amendment, which would hand one PC's loss to another as soon as a
re-roll spared the first. So each handful has a key, and is remembered under it at the checkpoint.
"""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rokumen.kernel.events import Tone
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words
from rokumen.systems.brave.characters import Character, Hero
from rokumen.systems.brave.dice import Formula, Purpose, Throw
from rokumen.systems.brave.terms import Ability

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave


def clear(game: Brave, keep: Container[str] = ()) -> None:
    """Sweep the tray for a new action, along with any fight or staged check that is over."""
    kept = {key: thrown for key, thrown in game.state.tray.items() if key in keep}
    game.update(tray=kept, remembered={}, fight=game.fight, staged=game.staged)


def put(game: Brave, key: str, thrown: Throw) -> Throw:
    game.update(tray=game.state.tray | {key: thrown})
    return thrown


def open_to_rerolls(game: Brave, *consequences: Frame[Brave]) -> None:
    """From here on, everything is worked out again if a die changes."""
    game.push(*consequences)
    game.checkpoint()


def throw(
    game: Brave,
    key: str,
    who: Character,
    purpose: Purpose,
    formula: Formula,
    *,
    ability: Ability | None = None,
    difficulty: int | None = None,
    secret: bool = False,
) -> Throw:
    """Roll into the tray, or bring back the faces that this key showed before an amendment."""
    faces = game.state.remembered.get(key, ())[: formula.count]
    faces += game.roll(formula.count - len(faces))
    if checkpoint := game.state.checkpoint:
        remembered = checkpoint.remembered | {key: faces}
        game.update(checkpoint=replace(checkpoint, remembered=remembered), replay=())
    by_player = isinstance(who, Hero)
    thrown = Throw(
        who.id, who.name, by_player, purpose, formula, faces, ability, difficulty, secret
    )
    return put(game, key, thrown)


def throw_check(
    game: Brave,
    key: str,
    hero: Hero,
    purpose: Purpose,
    ability: Ability,
    difficulty: int | None = None,
    *,
    bonus: int = 0,
    secret: bool = False,
) -> Throw:
    """A PC's ability check, paying for the extra die if one was asked for (BRV-PNT-02)."""
    if hero.poised:
        game.change(hero.id, poised=False, brave=hero.brave - hero.extra_die)
    formula = hero.check(ability, bonus)
    return throw(
        game, key, hero, purpose, formula, ability=ability, difficulty=difficulty, secret=secret
    )


def reroll(game: Brave, key: str, die: int) -> tuple[int, int]:
    """Roll one die again, at the checkpoint. The new face stands (BRV-R-03). Returns both faces."""
    thrown = game.state.tray.get(key)
    old = thrown.faces if thrown else game.state.remembered[key]
    new = (*old[:die], *game.roll(1), *old[die + 1 :])
    if thrown:
        put(game, key, replace(thrown, faces=new))
    else:
        game.update(remembered=game.state.remembered | {key: new})
    return old[die], new[die]


def show(
    game: Brave, thrown: Throw, text: Words, veiled: Words | None, tone: Tone = "plain"
) -> None:
    """Log a throw. If it is secret, the players read ``veiled``, or see nothing of it."""
    public, secret = (veiled, text) if thrown.secret else (text, None)
    game.tell(public, secret=secret, roll=thrown.roll, tone=tone)
