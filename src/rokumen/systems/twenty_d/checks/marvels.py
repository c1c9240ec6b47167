"""Effects that take no turn and no roll: story, Awakening, Relic, service, revival, reverting."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Final, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Line, Option, Range
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import cast
from rokumen.systems.twenty_d.characters.character import Fate, Mark
from rokumen.systems.twenty_d.characters.gauges import vitality
from rokumen.systems.twenty_d.characters.marks import mark, unmark
from rokumen.systems.twenty_d.characters.pools import Peril, restore, test_fall
from rokumen.systems.twenty_d.checks.declaring import Invoke
from rokumen.systems.twenty_d.checks.deeds import FREE, ONE_METEOR, added, afford, pay, price
from rokumen.systems.twenty_d.effects import Condition, Cost, Does
from rokumen.systems.twenty_d.offers import IDLE, Answer, Play, list_options
from rokumen.systems.twenty_d.terms import Ability, Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)

MOST_RELICS: Final = 2
_RELICS: Final = {
    ability: {
        (ability, each): Option(
            f"{ability}:{each}", _("{ability}: {effect}", ability=ability.label, effect=each.label)
        )
        for each in Parameter
    }
    for ability in Ability
}


class _Marvel(Invoke, frozen=True):
    def heading(self, game: TwentyD) -> Words:
        return game.pack.lists[game.pack.effects[self.effect].list].name


class Narrate(_Marvel, frozen=True):
    during: ClassVar[type] = IDLE
    does: ClassVar[tuple[Does, ...]] = (Does.STORY,)

    text: str = ""

    def timely(self, game: TwentyD) -> bool:
        return super().timely(game) and not self.power(game).use.gm_calls

    def fields(self, game: TwentyD) -> Fields:
        return {"text": Line(_("Who or what"), limit=200)}

    def run(self, game: TwentyD) -> None:
        self.charge(game)
        if self.text.strip():
            game.tell(self.text.strip())


class _Picking(_Marvel, frozen=True):
    choice: str = ""

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        for power in cls.powers(game, who):
            for first in cls(who, power.key)._options(game)[:1]:
                yield cls(who, power.key, power.index, str(first.value))

    def _options(self, game: TwentyD) -> tuple[Option, ...]:
        return game.remember((type(self), self.who), lambda: self._list_options(game))

    def _list_options(self, game: TwentyD) -> tuple[Option, ...]:
        raise NotImplementedError

    def fields(self, game: TwentyD) -> Fields:
        return {"choice": Choice(self.label(game), self._options(game))}


class Awaken(_Picking, frozen=True):
    """The stars stay (20D-FX-HRO2, ruling R51)."""

    during: ClassVar[type] = IDLE
    does: ClassVar[tuple[Does, ...]] = (Does.AWAKEN,)

    def _list_options(self, game: TwentyD) -> tuple[Option, ...]:
        held = game.kit(game.character(self.who)).lists.values()
        keys = [key for key in game.pack.lists_fitting(Ability.BACKGROUND) if key not in held]
        return list_options(game, keys)

    def timely(self, game: TwentyD) -> bool:
        return super().timely(game) and bool(self._options(game))

    def run(self, game: TwentyD) -> None:
        self.charge(game)
        cast.change_background(game, self.who, self.choice)


class Relic(_Picking, frozen=True):
    """20D-FX-HRO3. The choice is an ability and a parameter, as in ``melee:bonus``."""

    does: ClassVar[tuple[Does, ...]] = (Does.RELIC,)

    def _list_options(self, game: TwentyD) -> tuple[Option, ...]:
        who = game.character(self.who)
        return tuple(
            option
            for ability in sorted(game.abilities, key=who.stars.__getitem__, reverse=True)
            for relic, option in _RELICS[ability].items()
            if who.relics.count(relic) < MOST_RELICS
        )

    def timely(self, game: TwentyD) -> bool:
        return not game.character(self.who).fate and bool(self._options(game))

    def run(self, game: TwentyD) -> None:
        ability, parameter = self.choice.split(":")
        relic = (Ability(ability), Parameter(parameter))
        self.charge(game)
        who = game.change(self.who, relics=(*game.character(self.who).relics, relic))
        said = {"ability": relic[0].label, "parameter": relic[1].label}
        game.tell(_("{who}: {ability} {parameter} +1 for this game", who=who.name, **said))


class Serve(Play, frozen=True):
    """A Knight says whether this is the liege's business (20D-FX-SOO4b)."""

    during: ClassVar[type] = IDLE
    icon: ClassVar[str] = "knight-banner"

    def pertinent(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        if not who.in_party or who.fate:
            return False
        return Condition.SERVING in game.kit(who).conditions

    def label(self, game: TwentyD) -> Words:
        serving = Mark.SERVING in game.character(self.who).marks
        return _("Stop serving the liege") if serving else _("Act for the liege")

    def run(self, game: TwentyD) -> None:
        toggle = unmark if Mark.SERVING in game.character(self.who).marks else mark
        toggle(game, self.who, Mark.SERVING)
        test_fall(game, self.who)


def _to_live(game: TwentyD, who: Id) -> int:
    """The fewest wounds to heal for W < V and an Active die (ruling R52)."""
    body = game.character(who)
    return max(1, body.wounds - vitality(game, body) + 1)


class CheatDeath(_Marvel, frozen=True):
    """20D-FX-HRO4."""

    place: ClassVar[Place] = Place.STANDING
    does: ClassVar[tuple[Does, ...]] = (Does.CHEAT_DEATH,)

    meteor: int = 1

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, p.key, p.index, _to_live(game, who)) for p in cls.powers(game, who)]

    def _most(self, game: TwentyD) -> int:
        who = game.character(self.who)
        return min(who.wounds, who.meteor - self.power(game).use.cost.meteor)

    def timely(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        final = who.fate is Fate.RETIRED or (who.gone and Mark.DOOMED in who.marks)
        return not final and self._most(game) >= _to_live(game, self.who)

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        afford(game, self.who, added(self.power(game).use.cost, ONE_METEOR))
        return ()

    def fields(self, game: TwentyD) -> Fields:
        return {"meteor": Range(_("Meteor"), _to_live(game, self.who), self._most(game))}

    def run(self, game: TwentyD) -> None:
        self.charge(game)
        pay(game, self.who, Cost(meteor=self.meteor))
        if game.character(self.who).gone:
            game.tell(_("{who} lives!", who=game.change(self.who, fate=None).name), tone="success")
        restore(game, self.who, wounds=self.meteor)
        test_fall(game, self.who)


class Rise(Invoke, frozen=True):
    """Grudge Road (20D-FX-KUR5)."""

    during: ClassVar[type] = Peril
    place: ClassVar[Place] = Place.PROMPT
    does: ClassVar[tuple[Does, ...]] = (Does.RISE,)

    def timely(self, game: TwentyD) -> bool:
        killed = game.state.battle is not None and game.top == Peril(self.who)
        return killed and game.character(self.who).wounds // 2 >= _to_live(game, self.who)

    def run(self, game: TwentyD) -> None:
        self.charge(game)
        restore(game, self.who, wounds=game.character(self.who).wounds // 2)
        mark(game, self.who, Mark.DOOMED)


class Reverting(Frame["TwentyD"], frozen=True):
    """After a fight, the transformed change back or stop being PCs (20D-FX-KUR1)."""

    who: Id

    def waits_for(self, game: TwentyD) -> Sequence[Id]:
        who = game.character(self.who)
        return (self.who,) if Mark.TRANSFORMED in who.marks and not who.gone else ()

    def resolve(self, game: TwentyD) -> None:
        """There is nothing left to do."""


class Revert(Play, frozen=True):
    """It costs as much as transforming did (ruling R51)."""

    during: ClassVar[type] = IDLE
    icon: ClassVar[str] = "oni"

    def _cost(self, game: TwentyD) -> Cost:
        powers = game.kit(game.character(self.who)).doing(Does.TRANSFORM)
        return powers[0].use.cost if powers else FREE

    def pertinent(self, game: TwentyD) -> bool:
        who = game.character(self.who)
        return who.in_party and Mark.TRANSFORMED in who.marks and not who.fate

    def hindrances(self, game: TwentyD) -> Iterable[Refusal]:
        afford(game, self.who, self._cost(game))
        return ()

    def label(self, game: TwentyD) -> Words:
        return _("Change back")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        cost = price(self._cost(game))
        return _("Cost: {cost}", cost=cost) if cost else ""

    def run(self, game: TwentyD) -> None:
        pay(game, self.who, self._cost(game))
        unmark(game, self.who, Mark.TRANSFORMED)
        test_fall(game, self.who)


class RevertNow(Revert, frozen=True):
    during: ClassVar[type] = Reverting
    place: ClassVar[Place] = Place.PROMPT

    def pertinent(self, game: TwentyD) -> bool:
        return game.asking(Reverting, self.who) is not None


class Succumb(Answer, frozen=True):
    during: ClassVar[type] = Reverting
    place: ClassVar[Place] = Place.ANSWER
    icon: ClassVar[str] = "oni"

    def label(self, game: TwentyD) -> Words:
        return _("Stay so, and become an NPC")

    def run(self, game: TwentyD) -> None:
        game.pop()
        who = game.character(self.who)
        game.tell(_("{who} cannot change back, and becomes an NPC.", who=who.name), tone="fumble")
        if who.side is Side.PC:
            cast.make_npc_of(game, who)
        game.change(who.id, side=Side.NEUTRAL, fatigue=0)
