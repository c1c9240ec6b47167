"""The table at a glance, built from no more than a seat may know."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from rokumen.kernel.events import Roll
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.two_dr import harm, stats
from rokumen.systems.two_dr.attack import MELEE, SHOOTING, Dodging, Losing
from rokumen.systems.two_dr.blows import Blow, Impact
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.check import BOOST, OUTCOMES, Check, drawn, reading
from rokumen.systems.two_dr.ep import CHEAPEST
from rokumen.systems.two_dr.petitions import Petition
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.tasks import Call, Contesting
from rokumen.systems.two_dr.trials import Trial, title
from rokumen.systems.two_dr.wording import modified, signed

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Tag(Struct, frozen=True):
    """A state, status or modifier, shown as a chip."""

    id: str
    label: Words
    icon: str = ""
    tone: Literal["", "good", "bad", "gold"] = "bad"


class Vitals(Struct, frozen=True):
    hp: int
    max_hp: int
    mp: int
    max_mp: int
    ep: int | None
    can_spend: bool
    hit: int
    dodge: int
    damage: int
    armor: int
    wounds: tuple[int, ...]


class Card(Struct, frozen=True):
    id: Id
    name: Text
    icon: str
    side: Side
    down: bool
    vitals: Vitals | None
    secret: bool
    """The players cannot see its vitals."""
    tags: dict[str, Tag]


class Rank(Struct, frozen=True):
    """Those who stand at one spot, and the gap to the next such spot."""

    position: int
    who: tuple[Id, ...]
    gap: int
    band: Words


class Fight(Struct, frozen=True):
    turn: int
    order: tuple[Id, ...]
    queue: tuple[Id, ...]
    """The actions left in this turn, from the one being chosen or played out."""
    ranks: tuple[Rank, ...]


class Step(Struct, frozen=True):
    """A check or a blow of the latest action."""

    place: int
    who: Id
    title: Words
    verdict: Words
    tone: str
    roll: Roll | None = None
    value: int | None = None
    target: int | None = None
    ep: int = 0

    @property
    def key(self) -> str:
        """Differs from one throw to the next, so that only new dice tumble."""
        return f"{self.place}/{self.who}/{self.title}/{self.roll}"


class View(Struct, frozen=True):
    cards: dict[Id, Card]
    fight: Fight | None
    latest: tuple[Step, ...]
    asking: Words
    finished: bool


def build(game: TwoDr, seat: Seat) -> View:
    state = game.state
    held = [check for frame in state.stack if isinstance(frame, Call) for check in frame.rolls]
    return View(
        cards={c.id: card(game, seat, c) for c in state.cast.values() if seat.gm or not c.hidden},
        fight=game.remember("fight", lambda: _fight(game)),
        latest=tuple(_step(game, seat, *step) for step in enumerate((*state.latest, *held))),
        asking=_asking(game),
        finished=state.finished,
    )


def card(game: TwoDr, seat: Seat, c: Character) -> Card:
    known = game.knows(seat, c)
    return game.remember(("card", c.id, known), lambda: _card(game, c, known))


def _card(game: TwoDr, c: Character, known: bool) -> Card:
    tags = [*_states(game, c, known), *_circumstances(game, c)]
    vitals = _vitals(game, c) if known else None
    return Card(
        c.id, c.name, c.icon, c.side, c.token.down, vitals, not c.revealed, {t.id: t for t in tags}
    )


def _vitals(game: TwoDr, c: Character) -> Vitals:
    pack, values = game.pack, stats.combat_values(game.pack, c)
    return Vitals(
        hp=c.hp,
        max_hp=stats.maximum(pack, c, "hp"),
        mp=c.mp,
        max_mp=stats.maximum(pack, c, "mp"),
        ep=c.ep if c.is_pc else None,
        can_spend=c.ep >= CHEAPEST,
        hit=values["hit"],
        dodge=values["dodge"],
        damage=values["damage"],
        armor=values["armor"],
        wounds=c.wounds,
    )


def _states(game: TwoDr, c: Character, known: bool) -> Iterable[Tag]:
    """Anyone can see who is down, but being at half depends on numbers that may be hidden."""
    if c.dead:
        left = harm.turns_to_revive(game, c)
        hope = left >= 0 and c.side is not Side.FOE
        yield Tag(
            "dead", _("Dead: {n:turn/turns} to revive", n=left) if hope else _("Dead"), "tombstone"
        )
        return
    if c.unconscious:
        yield Tag("unconscious", _("Unconscious"), "knockout")
    elif known and stats.at_half(game.pack, c, "hp"):
        yield Tag("pain", _("In pain"), "bleeding-wound", "")
    if c.fainted:
        yield Tag("fainted", _("Fainted"), "knockout")
    elif c.broken:
        yield Tag("broken", _("Broken"), "brain-freeze")
    elif known and stats.at_half(game.pack, c, "mp"):
        yield Tag("distress", _("Distressed"), "worried-eyes", "")
    if c.prone and not (c.unconscious or c.fainted):
        yield Tag("prone", _("Prone"), "falling")


def _timed(game: TwoDr, label: Words, until: int | None) -> Words:
    if until is None:
        return label
    left = until - game.state.turn
    return _("{name} ({n} more)" if left else "{name} (this turn)", name=label, n=left)


def _circumstances(game: TwoDr, c: Character) -> Iterable[Tag]:
    for status, affliction in c.statuses.items():
        rule = STATUSES[status]
        yield Tag(status, _timed(game, rule.name, affliction.until), rule.icon)
    for index, m in enumerate(c.modifiers):
        label = _timed(game, signed(m.stat, m.amount), m.until)
        yield Tag(f"modifier-{index}", label, tone="good" if m.amount > 0 else "bad")
    if c.boosts:
        yield Tag("boost", _("Next check +{n}", n=BOOST * c.boosts), "sparkles", "gold")
    if c.setbacks:
        yield Tag("setback", _("Next try −2"))
    if c.hesitations:
        yield Tag("hesitating", _("Hesitating"), "hourglass")
    if c.mount:
        yield Tag("riding", game.state.cast[c.mount].name, "saddle", "")
    if c.fled:
        yield Tag("fled", _("Gone"), "exit-door", "")


def _band(metres: int) -> Words:
    """RNG-01 to RNG-03."""
    if metres <= MELEE:
        return _("Melee range")
    return _("Shooting range") if metres <= SHOOTING else _("Out of range")


def _fight(game: TwoDr) -> Fight | None:
    if not (combat := game.state.combat):
        return None
    spots: dict[int, list[Id]] = {}
    for character in game.present():
        spots.setdefault(character.position, []).append(character.id)
    here = sorted(spots)
    ranks = tuple(
        Rank(at, tuple(spots[at]), beyond - at, _band(beyond - at))
        for at, beyond in zip(here, here[1:] + here[-1:], strict=True)
    )
    queue = (combat.acting, *combat.queue) if combat.acting else combat.queue
    return Fight(combat.number(game.state.turn), combat.order, queue, ranks)


def _step(game: TwoDr, seat: Seat, place: int, step: Check | Impact) -> Step:
    known = game.knows(seat, game.state.cast[step.who])
    if isinstance(step, Impact):
        verdict = _("HP −{n}", n=step.loss) if known else _("It lands")
        return Step(place, step.who, _("Damage {n}", n=step.damage), verdict, "harm")
    return Step(
        place,
        step.who,
        title(step.purpose, step.basis, step.about),
        OUTCOMES[step.outcome],
        step.outcome,
        drawn(step.faces),
        reading(step.faces) if step.faces else None,
        step.target if known else None,
        step.ep,
    )


def _asking(game: TwoDr) -> Words:
    """What the game is waiting for, in words that everyone may read."""
    cast, frame = game.state.cast, game.top
    match frame:
        case Dodging(who=who, swing=swing):
            attacker = cast[swing.attacker].name
            return _(
                "{attacker}'s {weapon} comes at {who}!",
                attacker=attacker,
                weapon=swing.name,
                who=cast[who].name,
            )
        case Trial(who=who):
            return _("{who}: {what}", who=cast[who].name, what=frame.title())
        case Call(task=task):
            return modified(task.title(), task.modifier)
        case Contesting(first=first, second=second):
            return _("A contest: {a} against {b}.", a=cast[first.who].name, b=cast[second.who].name)
        case Blow(victim=who):
            return _("This will kill {who}, unless EP turns it aside.", who=cast[who].name)
        case Losing(who=who):
            return _("{who} must choose what is lost.", who=cast[who].name)
        case Petition():
            return frame.question(game)
    return ""
