"""The GM's approval of a new character (20D-CRE-06), and what to look at before giving it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters.character import Character
from rokumen.systems.twenty_d.characters.creation import could_be_new
from rokumen.systems.twenty_d.characters.kit import offered_lists
from rokumen.systems.twenty_d.offers import Order
from rokumen.systems.twenty_d.pack import STARTING_STARS
from rokumen.systems.twenty_d.terms import Ability

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def irregularities(game: TwentyD, pc: Character) -> Iterator[Words]:
    """Whatever making a character in this world could not have given."""
    # Madness has a first star of its own (ruling R56).
    total = pc.total_stars + pc.stars[Ability.MADNESS] - 1
    if total > STARTING_STARS:
        yield _("{n:star/stars} more than a new character", n=total - STARTING_STARS)
    elif not could_be_new(pc.stars, pc.meteor_stars):
        yield _("stars that creation cannot give")
    for ability, key in pc.lists.items():
        if key not in offered_lists(game.pack, game.state.world, ability):
            yield _("{list} is not on offer in this world", list=game.pack.lists[key].name)


class Approve(Order, frozen=True):
    """Play does not wait for it (our ruling), but the character is flagged until then."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "wax-seal"
    aside: ClassVar[bool] = True

    pc: Id

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(who.id) for who in game.party if who.unapproved]

    def pertinent(self, game: TwentyD) -> bool:
        return any(who.id == self.pc and who.unapproved for who in game.party)

    def label(self, game: TwentyD) -> Words:
        return _("Approve {who}", who=game.name_of(self.pc))

    def note(self, game: TwentyD, seat: Seat) -> Words:
        found = list(irregularities(game, game.character(self.pc)))
        return _("Check first: {points}", points=found) if found else _("Made by the rules")

    def run(self, game: TwentyD) -> None:
        pc = game.change(self.pc, unapproved=False)
        game.tell(_("The GM approves {who}.", who=pc.name), tone="success")
