"""Owning, holding and wearing things. Each function returns a character's new gear."""

from collections.abc import Mapping
from typing import Any, Final, TypeAlias, get_args

from msgspec.structs import replace

from rokumen.kernel.text import fresh_id
from rokumen.systems.two_dr.character import Gear, GearKind
from rokumen.systems.two_dr.pack import Armour, Item, Kit, Pack, Weapon
from rokumen.systems.two_dr.terms import Ability

Belongings: TypeAlias = tuple[Gear, ...]
Ware: TypeAlias = Weapon | Armour | Item

KINDS: Final[tuple[GearKind, ...]] = get_args(GearKind)
HANDS: Final = 2
MOST_USES: Final = 999


def table(pack: Pack, kind: GearKind) -> Mapping[str, Ware]:
    return pack.weapons if kind == "weapon" else pack.armour if kind == "armour" else pack.items


def ware(pack: Pack, kind: GearKind, key: str) -> Ware:
    return table(pack, kind)[key]


def wares(pack: Pack) -> dict[str, Ware]:
    """Everything in the pack that can be owned, by a code such as ``weapon:dagger``."""
    return {f"{kind}:{key}": ware for kind in KINDS for key, ware in table(pack, kind).items()}


def from_code(pack: Pack, code: str) -> Gear | None:
    """A new copy of one of the ``wares``."""
    name, _colon, key = code.partition(":")
    return next((Gear("", k, key) for k in KINDS if k == name and key in table(pack, k)), None)


def requirements(thing: Ware) -> Mapping[Ability, int]:
    return {} if isinstance(thing, Item) else thing.requires


def hands(pack: Pack, gear: Gear) -> int:
    """A shield takes a hand (R-21), which rules it out beside a two-hander (EQP-06)."""
    if gear.kind == "weapon":
        return pack.weapons[gear.key].hands
    return int(gear.kind == "armour" and pack.armour[gear.key].slot == "shield")


def _slot(pack: Pack, gear: Gear) -> str:
    """EQP-05. Overwear takes no slot. One item at a time is at hand (ours)."""
    if gear.kind != "armour":
        return "item" if gear.kind == "item" else ""
    slot = pack.armour[gear.key].slot
    return "" if slot == "overwear" else slot


def in_the_way(pack: Pack, owned: Belongings, wanted: Gear) -> list[Gear]:
    """What must be put away before ``wanted`` can be held or worn. Weapons go before shields."""
    ready = [gear for gear in owned if gear.place == "ready" and gear.id != wanted.id]
    slot = _slot(pack, wanted)
    displaced = [gear for gear in ready if slot and _slot(pack, gear) == slot]
    held = [gear for gear in ready if hands(pack, gear) and gear not in displaced]
    held.sort(key=lambda gear: gear.kind == "weapon")
    while sum(hands(pack, gear) for gear in (*held, wanted)) > HANDS:
        displaced.append(held.pop())
    return displaced


def altered(owned: Belongings, gear_id: str, **changes: Any) -> Belongings:
    return tuple(replace(gear, **changes) if gear.id == gear_id else gear for gear in owned)


def without(owned: Belongings, gear_id: str) -> Belongings:
    return tuple(gear for gear in owned if gear.id != gear_id)


def readied(pack: Pack, owned: Belongings, wanted: Gear) -> Belongings:
    for gear in in_the_way(pack, owned, wanted):
        owned = altered(owned, gear.id, place="stowed")
    return altered(owned, wanted.id, place="ready")


def gained(pack: Pack, owned: Belongings, new: Gear, *, stowed: bool = False) -> Belongings:
    """Add something, ready if there is room for it. Uses of the same item are pooled."""
    if new.kind == "item":
        new = replace(new, uses=new.uses or pack.items[new.key].uses)
        for gear in owned:
            if gear.is_like(new):
                return altered(owned, gear.id, uses=min(MOST_USES, gear.uses + new.uses))
    new = replace(new, id=fresh_id(new.key, (gear.id for gear in owned)))
    if not (stowed or in_the_way(pack, owned, new)):
        new = replace(new, place="ready")
    return (*owned, new)


def parted(owned: Belongings, piece: Gear, uses: int) -> tuple[Belongings, Gear]:
    """What is left, and what is taken out: a whole piece, or up to ``uses`` of an item."""
    taken = replace(piece, place="stowed", loaded=0, uses=min(uses, piece.uses))
    left = piece.uses - taken.uses
    return altered(owned, piece.id, uses=left) if left else without(owned, piece.id), taken


def from_kit(pack: Pack, kit: Kit) -> Belongings:
    owned: Belongings = ()
    for new in (
        *(Gear("", "armour", key) for key in kit.armour),
        *(Gear("", "weapon", key) for key in kit.weapons),
        *(Gear("", "item", key) for key in kit.items),
    ):
        owned = gained(pack, owned, new)
    return owned


def gathered(pack: Pack, owned: Belongings) -> Belongings:
    """Pick up whatever was dropped, back into the hand if that is still free."""
    for gear in owned:
        if gear.place == "dropped":
            place = "stowed" if in_the_way(pack, owned, gear) else "ready"
            owned = altered(owned, gear.id, place=place)
    return owned


def returned(pack: Pack, owned: Belongings) -> Belongings:
    """Give back what was lent, and take up again what it was in the way of, armour first."""
    kept = tuple(gear for gear in owned if not gear.temporary)
    for gear in sorted(kept, key=lambda gear: gear.kind != "armour"):
        displaced = any(other.temporary for other in in_the_way(pack, owned, gear))
        if displaced and not in_the_way(pack, kept, gear):
            kept = altered(kept, gear.id, place="ready")
    return kept
