"""Readying, loading, wearing, buying and being given things (ACT-04, EQP, SHT-01)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option, Range, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import gear, stats
from rokumen.systems.two_dr.attack import STEP
from rokumen.systems.two_dr.character import Character, Gear
from rokumen.systems.two_dr.commands.base import (
    EQUIPMENT,
    GM_TOOLS,
    READYING,
    Action,
    Deed,
    at_peace,
    named,
    require,
)
from rokumen.systems.two_dr.wording import describe, joined

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class Ready(Action, frozen=True):
    """Take out or pick up a weapon, shield or item, putting away whatever is in its way."""

    group: ClassVar[Words] = READYING
    icon: ClassVar[str] = "knapsack"
    while_berserk: ClassVar[bool] = True

    gear: str

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id, piece.id) for piece in actor.gear if cls.fits(game, actor, piece)]

    @staticmethod
    def fits(game: TwoDr, actor: Character, piece: Gear) -> bool:
        if "berserk" in actor.statuses:
            armed = any(g.kind == "weapon" and g.place == "ready" for g in actor.gear)
            return piece.kind == "weapon" and not armed
        return piece.place != "ready" and bool(piece.kind == "item" or gear.hands(game.pack, piece))

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        piece = actor.owned(self.gear)
        require(self.fits(game, actor, piece))
        if piece.place == "dropped" and (away := abs(piece.lies_at - actor.position)) > STEP:
            yield Refusal("out_of_reach", _("Out of reach: {n} m away.", n=away))

    def label(self, game: TwoDr) -> Words:
        dropped = game.state.cast[self.who].owned(self.gear).place == "dropped"
        thing = game.ware_of(self.who, self.gear).name
        return _("Pick up {thing}" if dropped else "Take out {thing}", thing=thing)

    def picture(self, game: TwoDr) -> str:
        return game.ware_of(self.who, self.gear).icon or self.icon

    def perform(self, game: TwoDr, actor: Character) -> None:
        _make_ready(game, actor, actor.owned(self.gear))


def _make_ready(game: TwoDr, owner: Character, piece: Gear) -> None:
    game.change(owner.id, gear=gear.readied(game.pack, owner.gear, piece))
    told = _("{who} readies {thing}.", who=owner.name, thing=game.ware_of(owner.id, piece.id).name)
    game.report(owner, told, reveals=not owner.revealed)


class Load(Action, frozen=True):
    icon: ClassVar[str] = "quiver"
    while_berserk: ClassVar[bool] = True

    weapon: str

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id, arm.id) for arm in stats.arms(game.pack, actor) if arm.to_load]

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(self in self.choices(game, actor))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Load {thing}", thing=game.ware_of(self.who, self.weapon).name)

    def note(self, game: TwoDr, seat: Seat) -> Words:
        actor = game.state.cast[self.who]
        left = stats.as_arm(game.pack, actor, actor.owned(self.weapon)).to_load
        return _("{n:action/actions} to go", n=left)

    def perform(self, game: TwoDr, actor: Character) -> None:
        loaded = actor.owned(self.weapon).loaded + 1
        game.change(actor.id, gear=gear.altered(actor.gear, self.weapon, loaded=loaded))
        thing = game.ware_of(self.who, self.weapon).name
        game.tell(_("{who} loads {thing}.", who=actor.name, thing=thing))


class Equip(Deed, frozen=True):
    """Between fights, gear is put on and away freely (EQP-04)."""

    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = EQUIPMENT
    icon: ClassVar[str] = "knapsack"

    gear: str
    ready: bool = True

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        owned = game.state.cast[who].gear if at_peace(game) else ()
        return [cls(who, piece.id, piece.place != "ready") for piece in owned]

    def label(self, game: TwoDr) -> Words:
        thing = game.ware_of(self.who, self.gear).name
        return _("Ready {thing}" if self.ready else "Stow {thing}", thing=thing)

    def picture(self, game: TwoDr) -> str:
        return game.ware_of(self.who, self.gear).icon or self.icon

    def run(self, game: TwoDr) -> None:
        owner = game.state.cast[self.who]
        piece, thing = owner.owned(self.gear), game.ware_of(self.who, self.gear).name
        if self.ready:
            _make_ready(game, owner, piece)
        else:
            game.change(self.who, gear=gear.altered(owner.gear, self.gear, place="stowed"))
            game.report(
                owner, _("{who} stows {thing}.", who=owner.name, thing=thing), unrevealed=None
            )


def catalogue(wares: Mapping[str, gear.Ware]) -> Choice:
    options = (
        Option(code, ware.name, _("${price} · {about}", price=ware.price, about=describe(ware)))
        for code, ware in wares.items()
    )
    return Choice(_("What"), tuple(options))


def appraisal(owner: Character, ware: gear.Ware) -> Words:
    return joined(_("requirement unmet") if stats.unmet(owner, ware) else "", describe(ware))


def acquire(
    game: TwoDr, who: Id, code: str, *, temporary: bool = False, wield: bool = False
) -> None:
    """In a fight it arrives stowed. With ``wield`` it is ready, whatever must be put away."""
    owner = game.state.cast[who]
    new = replace(require(gear.from_code(game.pack, code)), temporary=temporary)
    owned = gear.gained(game.pack, owner.gear, new, stowed=game.state.combat is not None)
    if wield:
        owned = gear.readied(game.pack, owned, next(g for g in reversed(owned) if g.is_like(new)))
    game.change(who, gear=owned)
    thing = gear.ware(game.pack, new.kind, new.key).name
    game.report(owner, _("{who} gets {thing}.", who=owner.name, thing=thing), unrevealed=None)


class Buy(Deed, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = EQUIPMENT
    icon: ClassVar[str] = "two-coins"

    ware: str

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        shopping = at_peace(game) and game.state.cast[who].is_pc
        return [cls(who, code) for code in list(cls.affordable(game, who))[:1]] if shopping else ()

    @staticmethod
    def affordable(game: TwoDr, who: Id) -> dict[str, gear.Ware]:
        money, wares = game.state.cast[who].money, gear.wares(game.pack)
        return {
            code: ware for code, ware in wares.items() if not ware.magic and ware.price <= money
        }

    def label(self, game: TwoDr) -> Words:
        return _("Go shopping")

    def note(self, game: TwoDr, seat: Seat) -> Words:
        buyer = game.state.cast[self.who]
        purse = _("${n} to spend", n=buyer.money)
        ware = gear.wares(game.pack)[self.ware]
        return joined(purse, _("requirement unmet") if stats.unmet(buyer, ware) else "")

    def fields(self, game: TwoDr) -> Fields:
        return {"ware": catalogue(self.affordable(game, self.who))}

    def run(self, game: TwoDr) -> None:
        buyer, price = game.state.cast[self.who], gear.wares(game.pack)[self.ware].price
        game.change(self.who, money=buyer.money - price)
        game.tell(_("{who} pays ${n}.", who=buyer.name, n=price))
        acquire(game, self.who, self.ware)


def _belongings(game: TwoDr, who: Id) -> Choice:
    owned = game.state.cast[who].gear
    return Choice(_("What"), tuple(Option(g.id, game.ware_of(who, g.id).name) for g in owned))


class HandOver(Deed, frozen=True):
    """Ours: the book has no action for it, so it waits until the fight is over (EQP-04)."""

    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = EQUIPMENT
    icon: ClassVar[str] = "shaking-hands"

    gear: str
    to: Id
    uses: int = 1

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        giver = game.state.cast[who]
        if not (at_peace(game) and giver.is_pc and giver.present and giver.gear):
            return ()
        return [cls(who, giver.gear[0].id, pc.id) for pc in islice(cls.friends(game, who), 1)]

    @staticmethod
    def friends(game: TwoDr, who: Id) -> Iterable[Character]:
        return (pc for pc in game.party() if pc.present and pc.id != who)

    def label(self, game: TwoDr) -> Words:
        return _("Hand something over")

    def fields(self, game: TwoDr) -> Fields:
        most = max((piece.uses for piece in game.state.cast[self.who].gear), default=0)
        uses = Range(_("How many uses"), 1, most, note=_("Of an item, as far as it has them."))
        return {
            "gear": _belongings(game, self.who),
            "to": Choice(_("To whom"), named(self.friends(game, self.who))),
            **({"uses": uses} if most > 1 else {}),
        }

    def run(self, game: TwoDr) -> None:
        giver, taker = game.state.cast[self.who], game.state.cast[self.to]
        thing: Words = game.ware_of(self.who, self.gear).name
        left, given = gear.parted(giver.gear, giver.owned(self.gear), self.uses)
        game.change(giver.id, gear=left)
        game.change(taker.id, gear=gear.gained(game.pack, taker.gear, given))
        if given.uses > 1:
            thing = _("{thing} ×{n}", thing=thing, n=given.uses)
        game.tell(_("{who} hands {thing} to {to}.", who=giver.name, thing=thing, to=taker.name))


class Discard(Deed, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = EQUIPMENT
    icon: ClassVar[str] = "trash-can"

    gear: str

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return () if game.state.stack else [cls(who, g.id) for g in game.state.cast[who].gear[:1]]

    def label(self, game: TwoDr) -> Words:
        return _("Part with something")

    def fields(self, game: TwoDr) -> Fields:
        return {"gear": _belongings(game, self.who)}

    def run(self, game: TwoDr) -> None:
        owner, thing = game.state.cast[self.who], game.ware_of(self.who, self.gear).name
        game.change(self.who, gear=gear.without(owner.gear, self.gear))
        told = _("{who} parts with {thing}.", who=owner.name, thing=thing)
        game.report(owner, told, unrevealed=None)


class GiveGear(Deed, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    group: ClassVar[Words] = GM_TOOLS
    icon: ClassVar[str] = "present"
    gm_only: ClassVar[bool] = True

    ware: str
    wield: bool = False
    temporary: bool = False

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        return [cls(who, code) for code in list(gear.wares(game.pack))[:1]]

    def label(self, game: TwoDr) -> Words:
        return _("Give gear")

    def fields(self, game: TwoDr) -> Fields:
        return {
            "ware": catalogue(gear.wares(game.pack)),
            "wield": Toggle(_("Ready at once")),
            "temporary": Toggle(_("For this scene only")),
        }

    def run(self, game: TwoDr) -> None:
        acquire(game, self.who, self.ware, temporary=self.temporary, wield=self.wield)
