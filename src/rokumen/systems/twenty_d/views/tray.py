"""The dice tray: one character's twenty dice, and the action that they are caught up in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final, Literal, TypeAlias, get_args

from msgspec import Struct

from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.twenty_d.campaign.negotiation import Bargain
from rokumen.systems.twenty_d.campaign.rewards import Growth
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.gauges import UNLIMITED, Part, vitality
from rokumen.systems.twenty_d.characters.passes import Plea
from rokumen.systems.twenty_d.characters.pools import Peril, Recovery, burden
from rokumen.systems.twenty_d.checks.actions import ACTIONS, Sharing
from rokumen.systems.twenty_d.checks.boons import Enchantment
from rokumen.systems.twenty_d.checks.marvels import Reverting
from rokumen.systems.twenty_d.checks.series import Series, Sums
from rokumen.systems.twenty_d.combat.blows import Blow, Impact

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

Zone: TypeAlias = Literal["active", "held", "fatigue", "wounds"]
Line: TypeAlias = tuple[Words, int]

_ZONES: Final[tuple[Zone, ...]] = get_args(Zone)


class Die(Struct, frozen=True):
    """Dice are listed wounds first and fatigue last, so that each keeps its number as it moves."""

    zone: Zone
    face: int = 0
    """0 for a die that this check has not rolled."""
    mark: Literal["", "good", "bad"] = ""


class Check(Struct, frozen=True):
    name: Text
    title: Words
    challenges: int
    result: int
    successes: int
    bonus: tuple[Line, ...]
    factor: int
    reduction: tuple[Line, ...]
    damage: tuple[Line, ...]
    target: int | None
    """``None`` if there is none, or it is hidden."""
    hidden: bool
    defence: bool
    gauge: int | None
    chains: bool
    fours: int | None
    """Rolled so far, where they ward off infection."""
    verdict: Literal["", "success", "failure", "fumble", "done"]


class Tray(Struct, frozen=True):
    id: Id
    name: Text
    dice: tuple[Die, ...]
    faces: tuple[int, ...]
    """The latest roll."""
    counts: dict[Zone, int]
    vitality: int
    check: Check | None
    previous: Check | None
    """The last check, if another has since taken its place."""
    question: Words
    peril: bool


def lines(game: TwentyD, parts: tuple[Part, ...] | list[Part]) -> tuple[Line, ...]:
    return tuple((part.label(game), part.amount) for part in parts if part.amount)


def _check(game: TwentyD, seat: Seat, series: Series, sums: Sums, result: int | None) -> Check:
    """``result`` is given once the series is over."""
    over, defence = result is not None, series.deed.how(game).does not in ACTIONS
    result = series.result(game) if result is None else result
    verdict: Literal["", "success", "failure", "fumble", "done"] = "done" if over else ""
    if over and series.fumbled:
        verdict = "fumble"
    elif over and series.target and not defence:
        verdict = "success" if result >= series.target else "failure"
    left = series.gauge_left(game)
    return Check(
        name=game.name_of(series.who),
        title=series.deed.title(game),
        challenges=series.challenges,
        result=result,
        successes=series.successes,
        bonus=lines(game, sums.bonus),
        factor=series.factor(game),
        reduction=lines(game, sums.reduction),
        damage=lines(game, sums.damage),
        target=(series.target or None) if seat.gm or not series.secret else None,
        hidden=series.secret,
        defence=defence,
        gauge=None if over or left >= UNLIMITED else left,
        chains=not over and series.chains(game),
        fours=series.fours if series.wards_off_infection(game) else None,
        verdict=verdict,
    )


def _dice(who: Character, series: Series | None, sums: Sums | None) -> tuple[Die, ...]:
    held, tired, loose = 0, 0, []
    if series and sums and series.outcome:
        spec, outcome = sums.spec, series.outcome
        held, tired = min(series.successes, who.active), min(outcome.fatigue, who.fatigue)
        blanks = [f for f in series.faces if f not in spec.success_faces + spec.foul_faces]
        forgiven = [face for face in series.faces if face in spec.foul_faces]
        back = len(series.faces) - outcome.successes - outcome.fatigue - outcome.wounds
        loose = (sorted(blanks, reverse=True) + forgiven)[: max(0, back)]
    free = who.active - held
    faced = [Die("active", face) for face in loose[:free]]
    return (
        *[Die("wounds")] * who.wounds,
        *[Die("held", 6, "good")] * held,
        *faced,
        *[Die("active")] * (free - len(faced)),
        *[Die("fatigue", 1, "bad")] * tired,
        *[Die("fatigue")] * (who.fatigue - tired),
    )


def _question(game: TwentyD, frame: Frame[Any] | None) -> Words:
    name = game.name_of(who) if (who := getattr(frame, "who", "")) else ""
    match frame:
        case Blow(attacker="") | Impact():
            return _("Danger for {who}: {n}", who=name, n=frame.damage)
        case Blow():
            attacker = game.name_of(frame.attacker)
            return _("{who} attacks {target} for {n}.", who=attacker, target=name, n=frame.damage)
        case Peril():
            return _("{who} is about to die. A pass or an effect may still answer.", who=name)
        case Plea():
            asked = {
                "holder": game.name_of(frame.holder),
                "dice": burden(frame.fatigue, frame.wounds),
            }
            return _("{holder} asks {who} to shoulder {dice}.", who=name, **asked)
        case Recovery():
            return _("{who} chooses how to recover {n}.", who=name, n=frame.points)
        case Sharing() | Enchantment():
            return _("{who} picks the targets.", who=name)
        case Bargain():
            said = {
                "npc": game.name_of(frame.npc),
                "request": game.pack.requests[frame.request].name,
            }
            return _(
                "{who} asks {npc}: {request}. It costs {n} friendship.",
                who=name,
                n=frame.cost,
                **said,
            )
        case Reverting():
            return _("{who} must change back, or become an NPC.", who=name)
        case Growth():
            return _("Place the stars of the reward.")
    return ""


def _subject(game: TwentyD, seat: Seat) -> Character | None:
    """Whose dice to show: whom the action is about, who last rolled or was hit, or one's own."""

    def wanted() -> Iterator[Id]:
        yield getattr(game.top, "who", "")
        yield state.last.done.deed.who if state.last else ""
        yield state.spotlight if state.battle else ""
        yield from (who for who in state.characters if who in seat.characters)
        yield from game.waiting() if state.battle else ()

    state = game.state
    for who in map(state.characters.get, wanted()):
        if who and who.in_party:
            return who
    return None


def tray(game: TwentyD, seat: Seat) -> Tray | None:
    if not (who := _subject(game, seat)):
        return None
    top, last = game.top, game.state.last
    hidden = (type(top) is Series and top.secret) or (last is not None and last.series.secret)
    key = ("tray", who.id, hidden and seat.gm)
    return game.remember(key, lambda: _tray(game, seat, who))


def _tray(game: TwentyD, seat: Seat, who: Character) -> Tray:
    top = game.top
    last = None if isinstance(top, Bargain | Growth) else game.state.last
    series = top if isinstance(top, Series) else None
    sums = series.sums(game) if series else None
    check = _check(game, seat, series, sums, None) if series and sums else None
    previous = None
    if last and not series and last.done.deed.who == who.id:
        series, sums = last.series, last.sums
        check = _check(game, seat, series, sums, last.done.result)
    elif last and game.state.checkpoint and not (series and series.challenges):
        previous = _check(game, seat, last.series, last.sums, last.done.result)
    dice = _dice(who, series, sums)
    zones = [die.zone for die in dice]
    return Tray(
        id=who.id,
        name=who.name,
        dice=dice,
        faces=series.faces if series else (),
        counts={zone: zones.count(zone) for zone in _ZONES},
        vitality=vitality(game, who),
        check=check,
        previous=previous,
        question=_question(game, top),
        peril=isinstance(top, Peril),
    )
