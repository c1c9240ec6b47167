"""What each seat sees. Nothing is copied from the state unless it is listed here."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.commands import Command
from rokumen.kernel.roster import Number
from rokumen.kernel.seat import GM, Id, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.brave import (
    attrition,
    clock,
    combat,
    dice,
    health,
    odds,
    rerolls,
    session,
    staged,
    triggers,
)
from rokumen.systems.brave.actions import UseItem, UseSkill
from rokumen.systems.brave.characters import Character, Hero, Outcome
from rokumen.systems.brave.dice import Purpose, Throw
from rokumen.systems.brave.progress import Progress
from rokumen.systems.brave.sheets import numbers
from rokumen.systems.brave.terms import (
    ABILITIES,
    ABILITY_USES,
    GRADES,
    STATUS_EFFECTS,
    STATUS_ICONS,
    STATUSES,
    Ability,
    Status,
)
from rokumen.systems.brave.triggers import ClearTrigger, RevealTrigger

if TYPE_CHECKING:
    from rokumen.systems.brave.game import Brave

_ = phrasebook(__name__)

AT_A_GLANCE: Final = {"hp", "mp", "brave", "guard"}
PURPOSES: Final[dict[Purpose, Words]] = {
    "attack": _("Attack"),
    "flight": _("Flee"),
    "damage": _("Damage"),
    "poison": _("Poison"),
    "paralysis": _("Paralysis"),
    "hp_loss": _("HP lost"),
    "mp_loss": _("MP lost"),
    "hp_gain": _("HP regained"),
    "mp_gain": _("MP regained"),
}


class Entry(Struct, frozen=True):
    name: Words
    text: Words = ""
    icon: str = ""


class Card(Struct, frozen=True):
    """``numbers`` is empty for a foe that has not been revealed."""

    id: Id
    role: Words
    numbers: dict[str, Number]
    wounds: Words
    statuses: list[Entry]
    poised: bool
    release_ready: bool
    secret: bool
    """Only the GM sees these numbers."""


class ClockFace(Struct, frozen=True):
    remaining: int
    reading: str
    running: bool
    phase: clock.Phase
    jamming: int


class TriggerSlot(Struct, frozen=True):
    """With no ``name``, a trigger that the players can only guess at."""

    id: str = ""
    name: Text = ""
    revealed: bool = False
    cleared: bool = False
    commands: tuple[Command[Any], ...] = ()


class Go(Struct, frozen=True):
    id: Id
    name: Text
    icon: str
    foe: bool
    acting: bool
    done: bool
    out: bool


class FightBoard(Struct, frozen=True):
    name: Text
    turn: int
    order: list[Go]
    burst_used: bool
    outcome: Outcome | None
    verdict: Words


class Milestone(Struct, frozen=True):
    text: Words
    when: Words
    at: int | None
    """Its place on the bar, if it watches the whole sum."""
    reached: bool


class Approach(Struct, frozen=True):
    id: str
    name: Words
    ability: Words
    bonus: int
    sum: int


class StagedBoard(Struct, frozen=True):
    title: Words
    round: int
    rounds: int
    total: int
    target: int
    actions: list[Approach]
    events: list[Milestone]
    news: Words
    """The latest event."""
    succeeded: bool | None


class Handful(Struct, frozen=True):
    id: str
    who: Id
    name: Text
    label: Words
    faces: tuple[int, ...]
    unlucky: bool
    suffix: str
    total: int | None
    difficulty: int | None
    passed: bool | None


class Table(Struct, frozen=True):
    cards: dict[Id, Card]
    clock: ClockFace
    triggers: list[TriggerSlot]
    fate: session.Fate | None
    ending: Words
    fight: FightBoard | None
    staged: StagedBoard | None
    called: Entry | None
    """The check that the GM has called, and its terms."""
    tray: list[Handful]


class Details(Struct, frozen=True):
    card: Card
    profile: Words
    abilities: list[Number]
    skills: list[Entry]
    items: list[Entry]


class Rung(Struct, frozen=True):
    difficulty: int
    grade: Words
    chances: list[Fraction]


class Screen(Struct, frozen=True):
    triggers: list[TriggerSlot]
    scores: list[int]
    ladder: list[Rung]
    abilities: list[Entry]
    statuses: list[Entry]


def _status(status: Status) -> Entry:
    return Entry(STATUSES[status], STATUS_EFFECTS[status], STATUS_ICONS[status])


def _card(game: Brave, seat: Seat, who: Character) -> Card:
    hero = who if isinstance(who, Hero) else None
    return Card(
        id=who.id,
        role=game.main_class(hero).name if hero else "",
        numbers={n.key: n for n in numbers(game, seat, who) if n.key in AT_A_GLANCE},
        wounds=health.wounds(who),
        statuses=[_status(status) for status in who.statuses],
        poised=bool(hero and hero.extra_die),
        release_ready=bool(
            hero and game.main_class(hero).release and not hero.released and game.unlocked
        ),
        secret=who.secret,
    )


def _triggers(game: Brave, seat: Seat) -> list[TriggerSlot]:
    """Players see the usual three slots, however many the GM is hiding."""
    commands = [*RevealTrigger.candidates(game, ""), *ClearTrigger.candidates(game, "")]
    slots = [
        TriggerSlot(
            key,
            trigger.name,
            trigger.revealed,
            trigger.cleared,
            tuple(command for command in commands if seat.gm and command.trigger == key),
        )
        for key, trigger in triggers.every(game).items()
        if seat.gm or trigger.revealed
    ]
    unknown = 0 if seat.gm or game.state.ending else triggers.USUAL_TRIGGERS - len(slots)
    return slots + [TriggerSlot()] * unknown


def _fight(game: Brave, fight: combat.Battle) -> FightBoard:
    order = [
        Go(
            id=each.id,
            name=each.name,
            icon=each.icon,
            foe=not isinstance(each, Hero),
            acting=each.id == fight.actor,
            done=each.id in fight.done,
            out=not combat.fighting(game, each.id),
        )
        for each in map(game.character, fight.order)
        if isinstance(each, Hero) or combat.fighting(game, each.id)
    ]
    verdict = combat.OUTCOMES[fight.outcome] if fight.outcome else ""
    return FightBoard(fight.name, fight.turn, order, fight.burst_used, fight.outcome, verdict)


def _staged(progress: Progress) -> StagedBoard:
    plan, sums = progress.plan, progress.sums
    actions = [
        Approach(key, staged.action_name(action), ABILITIES[action.ability], bonus, sums[key])
        for key, bonus in progress.actions.items()
        for action in [plan.actions[key]]
    ]
    events = []
    for index, event in enumerate(plan.events):
        if not event.at:
            when = _("After round {n}", n=event.after_round)
        elif event.action:
            name = staged.action_name(plan.actions[event.action])
            when = _("{action} at {n}", action=name, n=event.at)
        else:
            when = _("Sum at {n}", n=event.at)
        at = event.at if event.at and not event.action else None
        events.append(Milestone(staged.event_text(event), when, at, index in progress.reached))
    return StagedBoard(
        title=staged.title(plan),
        round=progress.round,
        rounds=plan.rounds,
        total=progress.total,
        target=plan.target,
        actions=actions,
        events=events,
        news=events[progress.reached[-1]].text if progress.reached else "",
        succeeded=progress.succeeded,
    )


def _handful(key: str, thrown: Throw, seat: Seat) -> Handful:
    known = seat.gm or not thrown.secret
    formula_known = known or thrown.by_player
    return Handful(
        id=key,
        who=thrown.who,
        name=thrown.name,
        label=PURPOSES.get(thrown.purpose) or ABILITIES[thrown.ability or Ability.VALOR],
        faces=thrown.faces,
        unlucky=thrown.formula.unlucky,
        suffix=thrown.formula.suffix if formula_known else "",
        total=thrown.total if formula_known else None,
        difficulty=thrown.difficulty if known else None,
        passed=thrown.passed,
    )


def table(game: Brave, seat: Seat) -> Table:
    """Every player sees the same."""
    state, left = game.state, clock.remaining(game)
    time = ClockFace(
        remaining=max(0, round(left)),
        reading=clock.as_time(left),
        running=state.clock.since is not None and not state.ending,
        phase=clock.phase(game),
        jamming=max(0, rerolls.JAMMINGS - state.jammed),
    )
    shared = game.remember(("table", seat.gm, time.phase), lambda: _table(game, seat, time))
    return replace(shared, clock=time)


def _table(game: Brave, seat: Seat, time: ClockFace) -> Table:
    state, progress = game.state, game.state.staged
    if progress and not seat.gm:
        progress = progress.as_players_know_it()
    called = None
    if isinstance(step := game.top, attrition.Attrition):
        called = Entry(attrition.title(step.plan), attrition.terms(step.plan))
    return Table(
        cards={who: _card(game, seat, each) for who, each in state.characters.items()},
        clock=time,
        triggers=_triggers(game, seat),
        fate=state.ending.fate if state.ending else None,
        ending=session.FATES[state.ending.fate] if state.ending else "",
        fight=_fight(game, state.fight) if state.fight else None,
        staged=_staged(progress) if progress else None,
        called=called,
        tray=[_handful(k, t, seat) for k, t in state.tray.items() if seat.gm or t.in_the_open],
    )


def details(game: Brave, seat: Seat, who: Character) -> Details:
    card, pack = _card(game, seat, who), game.pack
    if not card.numbers:
        return Details(card, "", [], [], [])
    shown = (*Ability, "key", "damage_dice", "damage_bonus", "guard")
    known = {number.key: number for number in numbers(game, seat, who)}
    abilities = [known[key] for key in shown if key in known]
    if not isinstance(who, Hero):
        foe = pack.foes[who.foe]
        skills = [Entry(pack.skills[key].name, pack.skills[key].text) for key in foe.skills]
        if foe.inflicts:
            skills.append(Entry(_("Inflicts"), STATUSES[foe.inflicts]))
        return Details(card, foe.notes if seat.gm else "", abilities, skills, [])
    uses = [UseSkill(who.id, key) for key in game.skills(who)]
    items = [UseItem(who.id, key, who.id) for key in who.items]
    return Details(
        card,
        who.sheet.profile,
        abilities,
        [Entry(use.label(game), use.note(game, seat)) for use in uses],
        [Entry(use.label(game), use.note(game, seat)) for use in items],
    )


def screen(game: Brave) -> Screen:
    basics = game.pack.basics
    scores = list(range(basics.lowest, basics.highest + 1))
    ladder = [
        Rung(n, grade, [odds.chance(dice.check(score), n) for score in scores])
        for span, grade in GRADES
        for n in span
    ]
    abilities = [Entry(ABILITIES[ability], ABILITY_USES[ability]) for ability in Ability]
    return Screen(
        _triggers(game, GM), scores, ladder, abilities, [_status(status) for status in Status]
    )
