"""Losing and regaining HP and MP, gaining and shedding statuses, and what follows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from rokumen.kernel.events import Tone
from rokumen.kernel.seat import Id
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import stats
from rokumen.systems.two_dr.character import Affliction, Character
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import NAMES, Pool, Status

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

REVIVAL_TURNS: Final = 18  # HP-04, R-27


def turns_to_revive(game: TwoDr, character: Character) -> int:
    """How many more turns may pass for someone dead. Below 0 it is too late."""
    return character.died_in + REVIVAL_TURNS - game.state.turn


def beyond_help(game: TwoDr, character: Character) -> bool:
    return character.dead and turns_to_revive(game, character) < 0


def hurt(game: TwoDr, who: Id, pool: Pool, amount: int, cause: Words, seen: Words = "") -> None:
    """Lose HP or MP. ``seen`` is what is told if the numbers are hidden."""
    before = game.state.cast[who]
    old = getattr(before, pool)
    new = max(0, old - amount)
    told = _change(before, pool, new, cause)
    game.report(before, told, unrevealed=seen or _named(before, cause), tone="harm")
    wounds = (*before.wounds, old - new) if pool == "hp" and new < old else before.wounds
    become(game, replace(before, wounds=wounds, **{pool: new}))


def heal(game: TwoDr, who: Id, pool: Pool, amount: int, cause: Words) -> None:
    """Up to the maximum (R-35). HP revives the dead if it comes in time (HP-04)."""
    before = game.state.cast[who]
    if beyond_help(game, before):
        game.report(before, _("It is too late for {who}.", who=before.name))
        return
    new = min(getattr(before, pool) + amount, stats.maximum(game.pack, before, pool))
    told = _change(before, pool, new, cause)
    game.report(before, told, unrevealed=_named(before, cause), tone="success")
    become(game, replace(before, **{pool: new}))


def _named(character: Character, cause: Words) -> Words:
    return _("{who}: {what}", who=character.name, what=cause)


def _change(character: Character, pool: Pool, new: int, cause: Words) -> Words:
    return _(
        "{who}: {cause}. {pool} {old} → {new}",
        who=character.name,
        cause=cause,
        pool=NAMES[pool],
        old=getattr(character, pool),
        new=new,
    )


def become(game: TwoDr, after: Character) -> None:
    """Store a character whose HP, MP or statuses have changed, with the consequences."""
    before = game.state.cast[after.id]
    if after.dead and not before.dead:
        after = replace(_cured(after, *after.statuses), died_in=game.state.turn)
    if after.unconscious or after.fainted:  # HP-02, MP-04
        after = replace(after, prone=True)
    if after.wounds and after.hp >= stats.maximum(game.pack, after, "hp"):
        after = replace(after, wounds=())
    game.put(after)
    if news := _news(before, after):
        tone: Tone = "harm" if after.out else "success"
        game.report(after, news, tone=tone, reveals=not after.revealed)
    if after.dead:
        release_charmed(game, after.id)


def _news(before: Character, after: Character) -> Words:
    who = after.name
    if after.dead != before.dead:
        return _("{who} dies." if after.dead else "{who} is revived.", who=who)
    if after.unconscious != before.unconscious:
        return _("{who} falls unconscious." if after.unconscious else "{who} comes to.", who=who)
    if after.fainted and not before.fainted:
        return _("{who} faints.", who=who)
    if after.broken != before.broken:
        return _("{who}'s mind gives way." if after.broken else "{who}'s mind clears.", who=who)
    return ""


def release_charmed(game: TwoDr, charmer: Id) -> None:
    """STS-06."""
    for character in game.state.cast.values():
        if character.charmer == charmer:
            cure(game, character.id, "charm")


def afflict(game: TwoDr, who: Id, status: Status, by: Id = "", until: int | None = None) -> None:
    """No status stacks; bad poison replaces plain, and a new charm the old (R-15, STS-06)."""
    character, name = game.state.cast[who], STATUSES[status].name
    if (
        character.dead
        or (character.kind and status in game.pack.foes[character.kind].immune)
        or (status == "berserk" and character.unconscious)
        or (status == "poison" and "bad_poison" in character.statuses)
    ):
        told = _("{status} has no effect on {who}.", status=name, who=character.name)
        game.report(character, told, reveals=not character.revealed)
        return
    if status == "bad_poison":
        character = _cured(character, "poison")
    if (old := character.statuses.get(status)) and status != "charm" and until is not None:
        until = None if old.until is None else max(until, old.until)
    game.report(
        character, _("{who} suffers {status}.", who=character.name, status=name), tone="harm"
    )
    statuses = character.statuses | {status: Affliction(by if status == "charm" else "", until)}
    become(game, replace(character, statuses=statuses))


def cure(game: TwoDr, who: Id, status: Status) -> None:
    character = game.state.cast[who]
    if status in character.statuses:
        told = _("{who} is free of {status}.", who=character.name, status=STATUSES[status].name)
        game.report(character, told, tone="success")
        become(game, _cured(character, status))


def recovery_attempt(status: Status) -> str:
    return f"recovery:{status}"


def _cured(character: Character, *cured: Status) -> Character:
    """A fumbled recovery binds only the affliction that it was for (R-33)."""
    attempts = [recovery_attempt(status) for status in cured]
    return replace(
        character,
        statuses={key: value for key, value in character.statuses.items() if key not in cured},
        setbacks=tuple(attempt for attempt in character.setbacks if attempt not in attempts),
        barred=tuple(attempt for attempt in character.barred if attempt not in attempts),
    )


def knock_down(game: TwoDr, who: Id) -> None:
    character = game.state.cast[who]
    if not character.prone:
        game.change(who, prone=True)
        game.report(character, _("{who} falls prone.", who=character.name))
