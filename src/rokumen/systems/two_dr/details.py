"""A whole character sheet, and the tables behind the GM's screen."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from rokumen.kernel.seat import GM, Seat
from rokumen.kernel.text import Text, Words, phrasebook
from rokumen.systems.two_dr import gear, stats
from rokumen.systems.two_dr.character import Character, Gear
from rokumen.systems.two_dr.check import DIFFICULTIES
from rokumen.systems.two_dr.ep import MIRACLES, Miracle
from rokumen.systems.two_dr.fumbles import DODGE, GENERAL, HIT, FumbleTable
from rokumen.systems.two_dr.odds import check_odds
from rokumen.systems.two_dr.pack import Power, Strike
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.terms import ABILITIES, ICONS
from rokumen.systems.two_dr.view import Card, card
from rokumen.systems.two_dr.wording import describe, signed

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

FACTS: Final = ("hit", "dodge", "damage", "armor", "ep", "exp", "jp", "money")


class Score(Struct, frozen=True):
    id: str
    icon: str
    value: int


class Entry(Struct, frozen=True):
    name: Words
    icon: str
    about: Words
    marks: tuple[Words, ...] = ()
    idle: bool = False


class Details(Struct, frozen=True):
    """With hidden numbers there is nothing but the card."""

    card: Card
    profile: Text = ""
    jobs: tuple[Text, ...] = ()
    abilities: tuple[Score, ...] = ()
    facts: tuple[tuple[Words, int], ...] = ()
    lists: tuple[tuple[Words, tuple[Entry, ...]], ...] = ()
    miracles: tuple[Miracle, ...] = ()
    notes: tuple[Words, ...] = ()
    """For the GM alone."""


def details(game: TwoDr, seat: Seat, c: Character) -> Details:
    if not game.knows(seat, c):
        return Details(card(game, seat, c))
    pack, foe = game.pack, game.pack.foes[c.kind] if c.kind else None
    scores = {a: stats.ability(c, a) for a in ABILITIES}
    numbers = {number.key: number for number in game.numbers(seat, c.id)}
    lists = (
        (_("Natural attacks"), tuple(map(_entry, foe.attacks if foe else ()))),
        (_("Equipment"), tuple(_gear(game, c, piece) for piece in c.gear)),
        (_("Spells"), tuple(_entry(pack.spells[key]) for key in c.spells)),
        (_("Skills"), tuple(_entry(pack.skills[key]) for key in c.skills)),
    )
    notes: list[Words] = []
    if foe and seat.gm:
        immune = [STATUSES[status].name for status in foe.immune]
        notes = [foe.notes, _("A mook.") if foe.mook else ""]
        notes += [_("Immune to {statuses}.", statuses=immune)] if immune else []
    return Details(
        card=card(game, seat, c),
        profile=c.profile,
        jobs=tuple(pack.jobs[key].name for key in c.jobs),
        abilities=tuple(Score(a, ICONS[a], n) for a, n in scores.items()),
        facts=tuple((numbers[key].label, numbers[key].value) for key in FACTS if key in numbers),
        lists=tuple((name, entries) for name, entries in lists if entries),
        miracles=tuple(MIRACLES.values()) if c.is_pc else (),
        notes=tuple(filter(None, notes)),
    )


def _entry(thing: Power | Strike) -> Entry:
    return Entry(thing.name, thing.icon, describe(thing))


def _gear(game: TwoDr, owner: Character, piece: Gear) -> Entry:
    ware = gear.ware(game.pack, piece.kind, piece.key)
    might, finesse = ("damage", "hit") if piece.kind == "weapon" else ("armor", "dodge")
    marks = (
        f"×{piece.uses}" if piece.uses else "",
        signed(might, stats.MIGHT * piece.might) if piece.might else "",
        signed(finesse, piece.finesse) if piece.finesse else "",
        _("stowed") if piece.place == "stowed" else "",
        _("on the ground") if piece.place == "dropped" else "",
        _("for this scene") if piece.temporary else "",
        _("requirement unmet") if stats.unmet(owner, ware) else "",
    )
    idle = piece.place != "ready"
    return Entry(ware.name, ware.icon, describe(ware), tuple(filter(None, marks)), idle)


class Screen(Struct, frozen=True):
    party: tuple[Details, ...]
    chances: tuple[tuple[int, Fraction], ...]
    difficulties: dict[int, Words]
    statuses: tuple[Entry, ...]
    fumbles: tuple[FumbleTable, ...]


def screen(game: TwoDr) -> Screen:
    return Screen(
        party=tuple(details(game, GM, pc) for pc in game.party()),
        chances=tuple((target, check_odds(target).success) for target in range(1, 11)),
        difficulties=DIFFICULTIES,
        statuses=tuple(
            Entry(r.name, r.icon, r.text, (signed(r.ability, r.modifier),))
            for r in STATUSES.values()
        ),
        fumbles=(GENERAL, HIT, DODGE),
    )
