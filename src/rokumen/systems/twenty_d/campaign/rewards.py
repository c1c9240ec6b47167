"""Rewards and growth (報酬と成長), and the next game of a campaign."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Allocation, Fields, Picks, Range, Toggle
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.campaign.guides import REWARD_HINT
from rokumen.systems.twenty_d.campaign.managing import remove
from rokumen.systems.twenty_d.characters.character import Character, Mark
from rokumen.systems.twenty_d.characters.pools import test_fall
from rokumen.systems.twenty_d.offers import Order, Play, named

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

MOST_STARS: Final = 100
_FOR_ONE_GAME: Final = frozenset({Mark.HIDDEN, Mark.DISARMED, Mark.TRANSFORMED, Mark.SERVING})


def _living_pcs(game: TwentyD) -> list[Character]:
    return [pc for pc in game.pcs if not pc.gone]


def _room_to_grow(game: TwentyD, who: Character, stars: int) -> dict[str, Range]:
    held = {each.value: (each.label, who.stars[each]) for each in game.abilities}
    held["meteor"] = (_("Meteor"), who.meteor_stars)
    return {
        key: Range(_("{ability} ★{n}", ability=label, n=now), 0, min(stars, MOST_STARS - now))
        for key, (label, now) in held.items()
    }


class Growth(Frame["TwentyD"], frozen=True):
    """Stars cannot be banked, so play waits until they are placed (20D-REW-02)."""

    owed: dict[Id, int]

    def due(self, game: TwentyD, who: Id) -> int:
        pc, stars = game.character(who), self.owed.get(who, 0)
        room = sum(share.high for share in _room_to_grow(game, pc, stars).values())
        return 0 if pc.gone else min(stars, room)

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        return [who for who in self.owed if self.due(game, who)]

    def resolve(self, game: TwentyD) -> None:
        """Every star has been placed."""


def award(game: TwentyD, pcs: Sequence[Id], stars: int) -> None:
    told = _("Reward for {who}: {n:star/stars}", who=[game.name_of(pc) for pc in pcs], n=stars)
    game.tell(told, tone="heading")
    game.push(Growth(dict.fromkeys(pcs, stars)))


class Award(Order, frozen=True):
    """20D-REW-01."""

    place: ClassVar[Place] = Place.DIRECT
    icon: ClassVar[str] = "round-star"

    characters: tuple[Id, ...] = ()
    stars: int = 1

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return [cls(tuple(pc.id for pc in _living_pcs(game)))]

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack and not game.state.battle and bool(_living_pcs(game))

    def label(self, game: TwentyD) -> Words:
        return _("Give a reward")

    def fields(self, game: TwentyD) -> Fields:
        pcs = _living_pcs(game)
        return {
            "stars": Range(_("Stars"), 1, 10, note=REWARD_HINT),
            "characters": Picks(_("Who"), named(pcs), 1, len(pcs)),
        }

    def run(self, game: TwentyD) -> None:
        award(game, self.characters, self.stars)


class GiveReward(Order, frozen=True):
    """One of the scenario's rewards, for everyone."""

    place: ClassVar[Place] = Place.PREPARED
    icon: ClassVar[str] = "round-star"

    key: str

    @classmethod
    def drafts(cls, game: TwentyD) -> Iterable[Self]:
        return map(cls, game.pack.rewards)

    def pertinent(self, game: TwentyD) -> bool:
        return self.key in game.pack.rewards and Award().pertinent(game)

    def label(self, game: TwentyD) -> Words:
        reward = game.pack.rewards[self.key]
        return _("{ability} ★{n}", ability=reward.name, n=reward.stars)

    def run(self, game: TwentyD) -> None:
        award(game, [pc.id for pc in _living_pcs(game)], game.pack.rewards[self.key].stars)


class PlaceStars(Play, frozen=True):
    during: ClassVar[type] = Growth
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "round-star"

    stars: dict[str, int] = {}

    def pertinent(self, game: TwentyD) -> bool:
        return isinstance(game.top, Growth) and game.top.due(game, self.who) > 0

    def label(self, game: TwentyD) -> Words:
        return _("Place the stars")

    def fields(self, game: TwentyD) -> Fields:
        due = game.pending(Growth).due(game, self.who)
        shares = _room_to_grow(game, game.character(self.who), due)
        return {"stars": Allocation(_("Stars"), shares, due, due)}

    def run(self, game: TwentyD) -> None:
        game.push(Growth(game.take(Growth).owed | {self.who: 0}))
        who = game.character(self.who)
        who = game.change(
            who.id,
            stars={each: stars + self.stars.get(each, 0) for each, stars in who.stars.items()},
            meteor_stars=who.meteor_stars + self.stars.get("meteor", 0),
        )
        now = _room_to_grow(game, who, 0)
        grown = [now[key].label for key, stars in self.stars.items() if stars]
        game.tell(_("{who} grows: {stars}", who=who.name, stars=grown), tone="success")
        test_fall(game, who.id)


class Deduct(Play, frozen=True):
    """Only from stars that are not yet placed (ruling R57)."""

    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    icon: ClassVar[str] = "thumb-down"

    def pertinent(self, game: TwentyD) -> bool:
        return PlaceStars(self.who).pertinent(game)

    def label(self, game: TwentyD) -> Words:
        return _("Deduct a star from the reward")

    def run(self, game: TwentyD) -> None:
        owed = game.take(Growth).owed
        game.push(Growth(owed | {self.who: owed[self.who] - 1}))
        game.tell(_("{who} forfeits a star.", who=game.name_of(self.who)), tone="override")


def _refreshed(who: Character, *, heal: bool) -> Character:
    """Gauges, meteor, passes, grace and whatever lasts a game start again (ruling R07)."""
    fresh = replace(
        who,
        spent={},
        meteor_spent=0,
        grace=0,
        passes={},
        passes_given=0,
        relics=(),
        used=(),
        rested=0,
        slept=(0, 0),
        refreshed=0,
        marks=who.marks - _FOR_ONE_GAME,
    )
    return replace(fresh, fatigue=0, wounds=0, fate=None) if heal and not who.gone else fresh


class NextGame(Order, frozen=True):
    group: ClassVar[Words] = _("Rules and session")
    icon: ClassVar[str] = "bookmarklet"

    heal: bool = True
    clear: bool = True

    def pertinent(self, game: TwentyD) -> bool:
        return not game.state.stack and not game.state.battle

    def label(self, game: TwentyD) -> Words:
        return _("Start the next game")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return _("Stars and friendships stay. Gauges, meteor and passes start afresh.")

    def fields(self, game: TwentyD) -> Fields:
        return {
            "heal": Toggle(_("Everyone has recovered")),
            "clear": Toggle(_("Remove the foes who have fallen")),
        }

    def run(self, game: TwentyD) -> None:
        for who in game.characters:
            if self.clear and who.side is Side.FOE and who.fate:
                remove(game, who.id)
        characters = {who.id: _refreshed(who, heal=self.heal) for who in game.characters}
        number = game.state.session + 1
        game.update(characters=characters, session=number, minutes=0, openings=(), last=None)
        game.tell(_("Game {n} begins.", n=number), tone="heading")
        game.test_everyone()
