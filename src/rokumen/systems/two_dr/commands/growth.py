"""Making a character (CHR), and growing one after a scenario (GRW-01 to GRW-08)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Act, Command, Place
from rokumen.kernel.fields import Allocation, Choice, Fields, Line, Option, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import gear, sheets, stats
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.commands.base import at_peace, require, require_peace
from rokumen.systems.two_dr.pack import HIGHEST, LOWEST, POINTS, Abilities, Power
from rokumen.systems.two_dr.terms import ABILITIES, NAMES, USES
from rokumen.systems.two_dr.wording import describe, joined

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)

GROWTH: Final = _("Growth")


def _jobs(game: TwoDr, keys: Iterable[str]) -> list[Option]:
    return [Option(key, game.pack.jobs[key].name, game.pack.jobs[key].text) for key in keys]


def _powers(table: Mapping[str, Power], keys: Iterable[str]) -> list[Option]:
    return [Option(key, table[key].name, describe(table[key])) for key in keys]


class Create(Command["TwoDr"], frozen=True):
    place: ClassVar[Place] = Place.JOIN
    icon: ClassVar[str] = "quill-ink"
    gm_only: ClassVar[bool] = False
    always_asks: ClassVar[bool] = True

    name: str = ""
    abilities: dict[str, int] = {}
    job: str = ""

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        job = next(iter(sheets.first_jobs(game.pack)), "")
        return [cls("", sheets.suited_to(game.pack, job), job)]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        game.room_for(1)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Create a character")

    def fields(self, game: TwoDr) -> Fields:
        shares = {str(a): Range(a, LOWEST, HIGHEST, note=USES[a]) for a in ABILITIES}
        jobs = (*_jobs(game, sheets.first_jobs(game.pack)), Option("", _("Decide later")))
        return {
            "name": Line(_("Name"), required=True, limit=40),
            "abilities": Allocation(_("Abilities"), shares, POINTS, POINTS),
            "job": Choice(_("Job"), jobs),
        }

    def made(self, game: TwoDr) -> Character:
        return sheets.newcomer(game.pack, self.name.strip(), Abilities(**self.abilities), self.job)

    def note(self, game: TwoDr, seat: Seat) -> Words:
        """What the choices come to. Before a name is typed, only a warning."""
        pc = self.made(game)
        values = {"hp": pc.hp, "mp": pc.mp} | stats.combat_values(game.pack, pc) if pc.name else {}
        kit = (gear.ware(game.pack, piece.kind, piece.key) for piece in pc.gear)
        unmet = [ware.name for ware in kit if stats.unmet(pc, ware)]
        return joined(
            *(_("{stat} {amount}", stat=NAMES[key], amount=n) for key, n in values.items()),
            _("requirements unmet: {things}", things=unmet) if unmet else "",
        )

    def run(self, game: TwoDr) -> None:
        game.admit(sheets.to_sheet(self.made(game)))


class Gain(Act["TwoDr"], frozen=True):
    """One of several things that a PC can acquire between fights."""

    place: ClassVar[Place] = Place.TURN
    group: ClassVar[Words] = GROWTH
    icon: ClassVar[str] = "upgrade"
    title: ClassVar[Words]
    exp: ClassVar[int] = 0
    """Anything that costs EXP must wait until the scenario is over (EP-03, R-05)."""

    key: str = ""

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        raise NotImplementedError

    def grown(self, game: TwoDr, pc: Character) -> Character:
        raise NotImplementedError

    @classmethod
    def candidates(cls, game: TwoDr, who: Id) -> Iterable[Self]:
        pc = game.state.cast[who]
        if not (pc.is_pc and at_peace(game)) or (cls.exp and not game.state.finished):
            return ()
        return [cls(who, str(option.value)) for option in cls.options(game, pc)[:1]]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        pc = game.character(self.who)
        require_peace(game)
        require(pc.is_pc and self.options(game, pc))
        if self.exp and not game.state.finished:
            yield Refusal("scenario_running", _("Growth comes after the scenario."))
        if pc.exp < self.exp:
            yield Refusal("no_exp", _("Not enough EXP: it takes {n}.", n=self.exp))

    def label(self, game: TwoDr) -> Words:
        return self.title

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("{n} EXP", n=self.exp) if self.exp else ""

    def fields(self, game: TwoDr) -> Fields:
        return {"key": Choice(_("Which"), tuple(self.options(game, game.state.cast[self.who])))}

    def run(self, game: TwoDr) -> None:
        pc = game.state.cast[self.who]
        what = next(option.label for option in self.options(game, pc) if option.value == self.key)
        game.put(replace(self.grown(game, pc), exp=max(0, pc.exp - self.exp)))
        game.tell(_("{who} gains: {what}", who=pc.name, what=what), tone="success")


class TakeJob(Gain, frozen=True):
    group: ClassVar[Words] = ""
    title: ClassVar[Words] = _("Take a job")

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        jobs = game.pack.jobs
        return _jobs(
            game, (key for key in jobs if key not in pc.jobs and jobs[key].jp_cost <= pc.jp)
        )

    def grown(self, game: TwoDr, pc: Character) -> Character:
        return sheets.with_job(game.pack, pc, self.key)


class LearnSpell(Gain, frozen=True):
    title: ClassVar[Words] = _("Learn a spell")
    exp: ClassVar[int] = 5

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        return _powers(game.pack.spells, sheets.learnable_spells(game.pack, pc))

    def grown(self, game: TwoDr, pc: Character) -> Character:
        return replace(pc, spells=(*pc.spells, self.key))


class ChooseSpell(LearnSpell, frozen=True):
    """One of those that a job starts with."""

    group: ClassVar[Words] = ""
    title: ClassVar[Words] = _("Choose a starting spell")
    exp: ClassVar[int] = 0

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        return super().options(game, pc) if pc.free_spells else ()

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("{n} left", n=game.state.cast[self.who].free_spells)

    def grown(self, game: TwoDr, pc: Character) -> Character:
        return replace(super().grown(game, pc), free_spells=pc.free_spells - 1)


class LearnSkill(Gain, frozen=True):
    title: ClassVar[Words] = _("Learn a skill")
    exp: ClassVar[int] = 5

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        return _powers(game.pack.skills, sheets.learnable_skills(game.pack, pc))

    def grown(self, game: TwoDr, pc: Character) -> Character:
        return replace(pc, skills=(*pc.skills, self.key))


class Upgrade(Gain, frozen=True):
    """GRW-01 to GRW-04. ``key`` is such as ``longsword:might`` or ``buckler:finesse``."""

    icon: ClassVar[str] = "anvil-impact"
    title: ClassVar[Words] = _("Improve a weapon or armour")
    exp: ClassVar[int] = 5
    names: ClassVar[dict[tuple[str, str], Words]] = {
        ("weapon", "might"): _("Damage +2"),
        ("weapon", "finesse"): _("Hit +1"),
        ("armour", "might"): _("Armor +2"),
        ("armour", "finesse"): _("Dodge +1"),
    }

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        cap = game.state.settings.upgrade_cap or 999
        return [
            Option(
                f"{piece.id}:{way}",
                _("{name} ({about})", name=game.ware_of(pc.id, piece.id).name, about=name),
            )
            for piece in pc.gear
            for (kind, way), name in cls.names.items()
            if piece.kind == kind and not piece.temporary and getattr(piece, way) < cap
        ]

    def grown(self, game: TwoDr, pc: Character) -> Character:
        gear_id, _colon, way = self.key.rpartition(":")
        times = getattr(pc.owned(gear_id), way) + 1
        return replace(pc, gear=gear.altered(pc.gear, gear_id, **{way: times}))


class Train(Gain, frozen=True):
    icon: ClassVar[str] = "biceps"
    title: ClassVar[Words] = _("Raise an ability")
    exp: ClassVar[int] = 15

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        return [Option(a, f"{a} +1") for a in ABILITIES if stats.natural(pc, a) < 99]

    def grown(self, game: TwoDr, pc: Character) -> Character:
        ability = next(ability for ability in ABILITIES if ability == self.key)
        return sheets.with_ability(game.pack, pc, ability, stats.natural(pc, ability) + 1)


class EarnJp(Gain, frozen=True):
    title: ClassVar[Words] = _("Gain a job point")
    exp: ClassVar[int] = 20

    key: str = "jp"

    @classmethod
    def options(cls, game: TwoDr, pc: Character) -> Sequence[Option]:
        return [Option("jp", "JP +1")]

    def grown(self, game: TwoDr, pc: Character) -> Character:
        return replace(pc, jp=pc.jp + 1)
