"""Making a character (キャラクター作成), with each step chosen or rolled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec import field
from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.dice import pick
from rokumen.kernel.events import Roll
from rokumen.kernel.fields import Allocation, Choice, Field, Fields, Line, Picks, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Bilingual, Text, Words, phrasebook
from rokumen.systems.twenty_d.characters.kit import offered_lists
from rokumen.systems.twenty_d.offers import Order, list_options
from rokumen.systems.twenty_d.sheets import Sheet
from rokumen.systems.twenty_d.terms import CHOSEN_LISTS, NUMBERED, Ability, Term

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

FREE_STARS: Final = 5
MOST_FLAWS: Final = 2
NAMELESS: Final = Bilingual("名無しの冒険者", "Nameless wanderer")
_ALL_ROUND: Final = ("sense", "athletics", "melee", "rapport", "intellect")
_RING: Final = list(NUMBERED.values())


class Step(Term):
    FREE = "free", _("Free stars")
    FLAWS = "flaws", _("Flaws")
    SPECIALTIES = "specialties", _("Specialties")


def _specialty_stars(specialties: Iterable[Ability]) -> Counter[Ability]:
    stars = Counter[Ability]()
    for specialty in specialties:
        place = _RING.index(specialty)
        stars.update({specialty: 3, _RING[place - 1]: 1, _RING[(place + 1) % len(_RING)]: 1})
    return stars


def build(
    name: Text, free: Iterable[Ability], flaws: Iterable[Ability], specialties: Iterable[Ability]
) -> Sheet:
    """20D-CRE-01 to 04, in order. Specialties may repeat or land on a flaw (ruling R04)."""
    stars, meteor = Counter([*Ability, *free]), 0
    for flaw in flaws:
        meteor, stars[flaw] = meteor + stars[flaw], 0
    stars.update(_specialty_stars(specialties))
    return Sheet(name=name, stars={key: n for key, n in stars.items() if n != 1}, meteor=meteor)


def could_be_new(stars: Mapping[Ability, int], meteor: int) -> bool:
    """Whether some choice of free stars, flaws and one or two specialties builds these."""
    for specialties in (*combinations_with_replacement(_RING, 2), *zip(_RING)):
        given = _specialty_stars(specialties)
        before = [stars[ability] - given[ability] for ability in Ability]
        flaws = before.count(0)
        placed = min(before) >= 0 and sum(before) + meteor == len(Ability) + FREE_STARS
        if placed and flaws <= min(MOST_FLAWS, meteor) and (flaws or not meteor):
            return True
    return False


class Lots:
    """The steps as 2D6 decides them. For a PC they are rolled ``aloud``, into the log."""

    def __init__(self, game: TwentyD, *, aloud: bool = False) -> None:
        self.game, self.aloud = game, aloud
        self._faces: tuple[int, ...] = ()

    def abilities(self, count: int) -> list[Ability]:
        faces = self.game.roll(2 * count)
        self._faces += faces
        return [NUMBERED[a + b] for a, b in zip(faces[::2], faces[1::2], strict=True)]

    def _decided(self, step: Step, abilities: list[Ability]) -> list[Ability]:
        if self.aloud:
            names = [ability.label for ability in abilities] or _("None")
            told = _("{heading}: {text}", heading=step.label, text=names)
            self.game.tell(told, roll=Roll(self._faces))
        self._faces = ()
        return abilities

    def free(self) -> list[Ability]:
        return self._decided(Step.FREE, self.abilities(FREE_STARS))

    def flaws(self) -> list[Ability]:
        """Equal rolls make one flaw, which can still be cancelled (ruling R05)."""
        first, second, *cancelled = self.abilities(4)
        flaws = [flaw for flaw in dict.fromkeys((first, second)) if flaw not in cancelled]
        return self._decided(Step.FLAWS, flaws)

    def specialties(self) -> list[Ability]:
        """Ruling R03."""
        first = self.abilities(1)
        unlucky = self.game.settings.one_specialty and 1 in self._faces
        return self._decided(Step.SPECIALTIES, first if unlucky else first + self.abilities(1))

    def sheet(self, name: Text) -> Sheet:
        return build(name, self.free(), self.flaws(), self.specialties())

    def one_of(self, keys: Sequence[str]) -> str:
        return pick(self.game.dice, keys) if len(keys) > 1 else keys[0]


def random_sheet(game: TwentyD) -> Sheet:
    lots = Lots(game)
    sheet = lots.sheet(NAMELESS)
    offers = {each: offered_lists(game.pack, game.state.world, each) for each in CHOSEN_LISTS}
    return replace(sheet, lists={ability: lots.one_of(keys) for ability, keys in offers.items()})


class RollUp(Order, frozen=True):
    """Every step by the dice."""

    place: ClassVar[Place] = Place.JOIN
    gm_only: ClassVar[bool] = False
    icon: ClassVar[str] = "rolling-dices"
    always_asks: ClassVar[bool] = True

    name: str = ""
    special: str = ""
    tech: str = ""
    background: str = ""
    gender: str = ""
    age: str = ""
    profile: str = ""

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        firsts = (offered_lists(game.pack, game.state.world, each)[0] for each in CHOSEN_LISTS)
        special, tech, background = firsts
        return [cls(special=special, tech=tech, background=background)]

    def pertinent(self, game: TwentyD) -> bool:
        return True

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        game.room_for(1)
        for ability in CHOSEN_LISTS:  # A list that is not open to choice may not be changed.
            only, *others = offered_lists(game.pack, game.state.world, ability)
            if not others and getattr(self, ability) not in ("", only):
                raise Refusal("not_on_offer", _("This world does not offer that list."))
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Roll up a character")

    def steps(self, game: TwentyD) -> Fields:
        return {}

    def fields(self, game: TwentyD) -> Fields:
        fields: dict[str, Field] = {"name": Line(_("Name"), required=True, limit=40)}
        fields |= self.steps(game)
        for ability in CHOSEN_LISTS:  # 20D-CRE-06
            keys = offered_lists(game.pack, game.state.world, ability)
            if len(keys) > 1:
                fields[ability.value] = Choice(ability.label, list_options(game, keys))
        return fields | {
            "gender": Line(_("Gender"), limit=20),
            "age": Line(_("Age"), limit=20),
            "profile": Line(_("Profile"), limit=1000),
        }

    def stars(self, lots: Lots) -> Sheet:
        return lots.sheet(self.name.strip())

    def run(self, game: TwentyD) -> None:
        sheet, fields = self.stars(Lots(game, aloud=True)), self.fields(game)
        lists = {each: getattr(self, each) for each in CHOSEN_LISTS if each in fields}
        icon = game.pack.lists[self.special].icon if Ability.SPECIAL in lists else ""
        about = {"gender": self.gender, "age": self.age, "profile": self.profile}
        game.admit(replace(sheet, lists=lists, icon=icon, **about))


class Create(RollUp, frozen=True):
    icon: ClassVar[str] = "quill-ink"

    free: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_ALL_ROUND, 1))
    flaws: tuple[Ability, ...] = ()
    specialty: Ability = Ability.MELEE
    second_specialty: Ability = Ability.SPECIAL
    rolled: tuple[Step, ...] = ()

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        """With a flaw, so that whoever only types a name has a meteor to boost with."""
        return [replace(draft, flaws=(Ability.CRIME,)) for draft in super().drafts(game)]

    def pertinent(self, game: TwentyD) -> bool:
        return not game.settings.one_specialty or self.second_specialty == Create().second_specialty

    def label(self, game: TwentyD) -> Words:
        return _("Make a character")

    def _chosen(self, game: TwentyD) -> tuple[list[Ability], list[Ability], list[Ability]]:
        free = [Ability(key) for key, stars in self.free.items() for _star in range(stars)]
        specialties = [Ability(self.specialty), Ability(self.second_specialty)]
        return free, list(map(Ability, self.flaws)), specialties[: 2 - game.settings.one_specialty]

    def note(self, game: TwentyD, seat: Seat) -> Words:
        if self.rolled:
            return ""
        if self in self.drafts(game):
            return _("Choose free stars, flaws and specialties.")
        sheet = build("", *self._chosen(game))
        stars = [
            _("{ability} ★{n}", ability=each.label, n=sheet.stars.get(each, 1))
            for each in game.abilities
        ]
        return _("{stars}; meteor {n}", stars=stars, n=sheet.meteor)

    def steps(self, game: TwentyD) -> Fields:
        shares = {each.value: Range(each.label, 0, FREE_STARS) for each in game.abilities}
        numbered = tuple(ability.option for ability in _RING)
        second = {"second_specialty": Choice(_("Second specialty"), numbered)}
        return {
            "free": Allocation(Step.FREE.label, shares, FREE_STARS, FREE_STARS),
            "flaws": Picks(_("Flaws: their stars become meteor"), numbered, 0, MOST_FLAWS),
            "specialty": Choice(_("Specialty: +3, and +1 to both neighbours"), numbered),
            **({} if game.settings.one_specialty else second),
            "rolled": Picks(_("Leave to the dice"), Step.options(), 0, len(Step)),
        }

    def stars(self, lots: Lots) -> Sheet:
        free, flaws, specialties = self._chosen(lots.game)
        return build(
            self.name.strip(),
            lots.free() if Step.FREE in self.rolled else free,
            lots.flaws() if Step.FLAWS in self.rolled else flaws,
            lots.specialties() if Step.SPECIALTIES in self.rolled else specialties,
        )
