"""Running, creeping, standing up, riding and doing nothing (ACT-02, ACT-03, ACT-07)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Fields, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import mounts
from rokumen.systems.two_dr.attack import MELEE, RUN, STEP
from rokumen.systems.two_dr.character import Character
from rokumen.systems.two_dr.commands.base import OTHER_ACTIONS, READYING, Action, require
from rokumen.systems.two_dr.commands.fighting import facing, quarry

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class CloseIn(Action, frozen=True):
    """Run towards the nearest foe, and stop at melee range."""

    icon: ClassVar[str] = "sprint"
    while_berserk: ClassVar[bool] = True
    while_prone: ClassVar[bool] = False

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id)] if cls.stride(game, actor) else ()

    @staticmethod
    def stride(game: TwoDr, actor: Character) -> int:
        gaps = (other.position - actor.position for other in quarry(game, actor))
        gap = min(gaps, key=abs, default=0)
        return max(0, min(RUN, abs(gap) - MELEE)) * (1 if gap > 0 else -1)

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(self.stride(game, actor))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Run at the nearest foe")

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("{n} m", n=abs(self.stride(game, game.state.cast[self.who])))

    def perform(self, game: TwoDr, actor: Character) -> None:
        stride = self.stride(game, actor)
        mounts.move(game, actor.id, actor.position + stride)
        game.tell(_("{who} runs {n} m.", who=actor.name, n=abs(stride)))


class Run(Action, frozen=True):
    group: ClassVar[Words] = OTHER_ACTIONS
    place: ClassVar[Place] = Place.ACTION
    icon: ClassVar[str] = "run"
    while_prone: ClassVar[bool] = False
    most: ClassVar[int] = RUN

    metres: int = RUN

    def label(self, game: TwoDr) -> Words:
        return _("Run")

    def fields(self, game: TwoDr) -> Fields:
        note = _("Negative is backwards.")
        return {"metres": Range(_("Metres forward"), -self.most, self.most, note=note)}

    def told(self, actor: Character) -> Words:
        return _("{who} runs {n} m.", who=actor.name, n=abs(self.metres))

    def perform(self, game: TwoDr, actor: Character) -> None:
        mounts.move(game, actor.id, actor.position + self.metres * facing(actor))
        game.tell(self.told(actor))


class Creep(Run, frozen=True):
    icon: ClassVar[str] = "footsteps"
    most: ClassVar[int] = STEP

    metres: int = STEP

    def label(self, game: TwoDr) -> Words:
        return _("Move carefully")

    def told(self, actor: Character) -> Words:
        return _("{who} moves {n} m with care.", who=actor.name, n=abs(self.metres))


class StandUp(Action, frozen=True):
    icon: ClassVar[str] = "person"
    combat_only: ClassVar[bool] = False
    while_berserk: ClassVar[bool] = True

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id)] if actor.prone else ()

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(actor.prone)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Stand up")

    def perform(self, game: TwoDr, actor: Character) -> None:
        game.change(actor.id, prone=False)
        game.tell(_("{who} stands up.", who=actor.name))


class Ride(Action, frozen=True):
    """Getting on or off a mount of one's own side takes an action (ours)."""

    place: ClassVar[Place] = Place.ACTION
    icon: ClassVar[str] = "saddle"
    combat_only: ClassVar[bool] = False
    while_prone: ClassVar[bool] = False

    mount: Id

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id, m.id) for m in game.mounts() if cls.fits(game, actor, m)]

    @staticmethod
    def fits(game: TwoDr, actor: Character, mount: Character) -> bool:
        return (
            game.is_mount(mount)
            and not (game.is_mount(actor) or actor.mount or mount.rider or actor.opposes(mount))
            and mounts.can_carry(mount)
            and (not game.state.combat or actor.distance_to(mount) <= STEP)
        )

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(self.fits(game, actor, game.on_stage(self.mount)))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Ride {mount}", mount=game.state.cast[self.mount].name)

    def perform(self, game: TwoDr, actor: Character) -> None:
        mount = game.state.cast[self.mount]
        game.change(actor.id, mount=mount.id, position=mount.position)
        game.change(mount.id, rider=actor.id)
        game.tell(_("{who} mounts {mount}.", who=actor.name, mount=mount.name))


class Dismount(Action, frozen=True):
    place: ClassVar[Place] = Place.ACTION
    icon: ClassVar[str] = "saddle"
    combat_only: ClassVar[bool] = False

    @classmethod
    def choices(cls, game: TwoDr, actor: Character) -> Iterable[Self]:
        return [cls(actor.id)] if actor.mount else ()

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        require(actor.mount)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Dismount")

    def perform(self, game: TwoDr, actor: Character) -> None:
        mounts.part(game, actor)
        game.tell(_("{who} dismounts.", who=actor.name))


class Wait(Action, frozen=True):
    group: ClassVar[Words] = READYING
    icon: ClassVar[str] = "hourglass"
    while_frozen: ClassVar[bool] = True
    while_berserk: ClassVar[bool] = True

    def hindrances(self, game: TwoDr, actor: Character) -> Iterable[Refusal]:
        if "berserk" in actor.statuses and not actor.frozen and quarry(game, actor):
            yield Refusal("berserk", _("{who} is berserk and must attack.", who=actor.name))

    def label(self, game: TwoDr) -> Words:
        return _("Do nothing")

    def perform(self, game: TwoDr, actor: Character) -> None:
        game.tell(_("{who} does nothing.", who=actor.name))
