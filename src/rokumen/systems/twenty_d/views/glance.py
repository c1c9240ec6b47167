"""The table at a glance, as one seat may know it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, Final, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.twenty_d.campaign.downtime import DAY, HOUR, today
from rokumen.systems.twenty_d.characters import cast
from rokumen.systems.twenty_d.characters.afflictions import symptom_name
from rokumen.systems.twenty_d.characters.character import Character, Fate, Mark
from rokumen.systems.twenty_d.characters.gauges import vitality
from rokumen.systems.twenty_d.characters.pools import seriously_wounded
from rokumen.systems.twenty_d.combat import rounds
from rokumen.systems.twenty_d.combat.battlefield import LAST, standing_foes
from rokumen.systems.twenty_d.effects import Twist
from rokumen.systems.twenty_d.tables import relationship_of
from rokumen.systems.twenty_d.terms import Band, Relationship
from rokumen.systems.twenty_d.views.numbers import may_read, prays
from rokumen.systems.twenty_d.views.tray import Tray, tray

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

_BANDS: Final = tuple(Band)


class Pools(Struct, frozen=True):
    active: int
    fatigue: int
    wounds: int
    vitality: int
    meteor: int
    meteor_stars: int


class Might(Struct, frozen=True):
    """An NPC's numbers."""

    rank: str
    damage: int
    vitality: int
    melee: int
    ranged: int
    armour: int
    meteor: int
    secret: bool


class Feeling(Struct, frozen=True):
    id: Id
    name: Text
    points: int
    relationship: Relationship


class Card(Struct, frozen=True):
    pools: Pools | None
    might: Might | None
    fate: Fate | None
    conditions: tuple[Words, ...]
    feelings: tuple[Feeling, ...]
    """What an NPC feels for the seat's own PCs."""
    unapproved: bool


class Turn(Struct, frozen=True):
    id: Id
    name: Text
    side: Side
    state: Literal["acted", "up", "later"]
    step: int | None = None
    plan: Words = ""


class Ranges(Struct, frozen=True):
    """The foes in each band, for those of the party who stand alike."""

    names: list[Text]
    bands: dict[Band, list[Text]]


class _Row(NamedTuple):
    """One of the party, with the band of each foe and the foes in each band."""

    name: Text
    apart: tuple[Band, ...]
    bands: dict[Band, list[Text]]


class View(Struct, frozen=True):
    session: int
    day: int
    clock: str
    round: int | None
    cards: dict[Id, Card]
    order: tuple[Turn, ...]
    ranges: tuple[Ranges, ...]
    tray: Tray | None


def view(game: TwentyD, seat: Seat) -> View:
    state = game.state
    hours, minutes = divmod(state.minutes % DAY, HOUR)
    return View(
        session=state.session,
        day=today(game),
        clock=f"{hours}:{minutes:02}",
        round=state.battle.round if state.battle else None,
        cards=cards(game, seat),
        order=game.remember("order", lambda: _order(game)) if state.battle else (),
        ranges=_ranges(game, seat) if state.battle else (),
        tray=tray(game, seat),
    )


def cards(game: TwentyD, seat: Seat) -> dict[Id, Card]:
    """Seats differ only in the numbers that they may read, and in whose friendship they see."""
    whole = game.remember("cards", lambda: {who.id: _card(game, who) for who in game.characters})

    def masked() -> dict[Id, Card]:
        return {
            who.id: whole[who.id] if may_read(seat, who) else replace(whole[who.id], might=None)
            for who in game.characters
            if who.on_stage
        }

    known = whole if seat.gm else game.remember("masked cards", masked)
    others = game.remember(
        "not foes", lambda: [w for w in game.characters if w.role and w.side is not Side.FOE]
    )
    return known | {
        npc.id: replace(known[npc.id], feelings=tuple(feelings(game, npc, among=seat.characters)))
        for npc in others
        if npc.id in known
    }


def _card(game: TwentyD, who: Character) -> Card:
    pools = might = None
    if who.in_party:
        life = vitality(game, who)
        pools = Pools(who.active, who.fatigue, who.wounds, life, who.meteor, who.meteor_stars)
    elif role := who.role:
        numbers = (who.wounds, role.vitality, role.melee, role.ranged, role.armour, who.meteor)
        might = Might(cast.rank(who), *numbers, secret=not role.revealed)
    return Card(pools, might, who.fate, tuple(_conditions(game, who)), (), who.unapproved)


def feelings(game: TwentyD, npc: Character, among: Container[Id] | None = None) -> list[Feeling]:
    return [
        Feeling(pc, game.name_of(pc), tie.points, relationship_of(game, tie))
        for pc, tie in (npc.role.ties if npc.role else {}).items()
        if among is None or pc in among
    ]


def _conditions(game: TwentyD, who: Character) -> Iterator[Words]:
    for trait in who.traits:
        yield trait.label
    if who.marks:
        yield from (mark.label for mark in Mark if mark in who.marks)
    if not who.in_party:
        return
    if seriously_wounded(game, who) and not who.gone:
        yield _("Seriously wounded")
    if who.symptoms and game.settings.symptoms:
        yield from map(symptom_name, who.symptoms)
    if who.buffs:
        yield from dict.fromkeys(game.pack.effects[buff.effect].name for buff in who.buffs)
    if who.barrier:
        yield _("Barrier {n}", n=who.barrier)
    if prays(game, who):
        yield _("Grace {n}", n=who.grace)
    if game.settings.magazines and any(
        p.use.twist is Twist.AMMO for p in game.kit(who).powers.values()
    ):
        yield _("Rounds {n} +{spares}", n=who.rounds, spares=who.spares)


def _order(game: TwentyD) -> tuple[Turn, ...]:
    """Those who have acted, those yet to choose, and then everyone else by step."""
    battle, now = game.battle, game.waiting()
    steps = {foe: step for step, foe in rounds.foes_to_act(game)}
    plans = {plan.who: plan for plan in battle.plans if rounds.is_own(game, plan)}
    turns = []
    for who in (*game.party, *standing_foes(game)):
        if who.fate:
            continue
        what: Words = ""
        step = steps.get(who.id)
        if plan := plans.get(who.id):
            step = rounds.plan_step(game, plan)
            what = plan.deed.title(game) if plan.deed else _("Move")
        elif who.id in battle.holding and who.id not in battle.acted:
            step = LAST
        state: Literal["acted", "up", "later"] = (
            "up" if who.id in now else "acted" if who.id in battle.acted else "later"
        )
        turns.append(Turn(who.id, who.name, who.side, state, step, what))
    return tuple(sorted(turns, key=lambda turn: (turn.id not in battle.acted, turn.step or 0)))


def _ranges(game: TwentyD, seat: Seat) -> tuple[Ranges, ...]:
    """For the seat's own characters or, if it has none, for the whole party."""
    rows = game.remember("ranges", lambda: _rows(game))
    own = [] if seat.gm else [row for who, row in rows.items() if who in seat.characters]
    alike: dict[tuple[Band, ...], Ranges] = {}
    for name, apart, bands in own or rows.values():
        alike.setdefault(apart, Ranges([], bands)).names.append(name)
    return tuple(alike.values())


def _rows(game: TwentyD) -> dict[Id, _Row]:
    battle, foes, rows = game.battle, standing_foes(game), {}
    for who in game.living:
        apart = tuple([battle.band(who.id, foe.id) for foe in foes])
        bands: dict[Band, list[Text]] = {each: [] for each in _BANDS if each in apart}
        for foe, each in zip(foes, apart, strict=True):
            bands[each].append(foe.name)
        rows[who.id] = _Row(who.name, apart, bands)
    return rows
