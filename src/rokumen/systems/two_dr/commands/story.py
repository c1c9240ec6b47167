"""The GM moves the story on: time, rest, scenes and the scenario's end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Fields, Picks, Range, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import care, ep, gear, npcs, turns
from rokumen.systems.two_dr.commands.base import (
    STORY,
    Direction,
    named,
    require,
    require_peace,
    require_top,
)
from rokumen.systems.two_dr.petitions import LastCall
from rokumen.systems.two_dr.statuses import STATUSES

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


class PassTurns(Direction, frozen=True):
    group: ClassVar[Words] = STORY
    icon: ClassVar[str] = "hourglass"

    turns: int = 1

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_peace(game)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Let turns pass")

    def fields(self, game: TwoDr) -> Fields:
        note = _("Each is 10 seconds. Poison bites, and the dead have 18 to be revived.")
        return {"turns": Range(_("Turns"), 1, 60, note=note)}

    def run(self, game: TwoDr) -> None:
        game.tell(_("Time passes: {n:turn/turns}.", n=self.turns))
        for _turn in range(self.turns):
            turns.end_turn(game)


class Rest(Direction, frozen=True):
    """For everyone on stage. Those on ``watch`` rest through the night without sleeping."""

    group: ClassVar[Words] = STORY
    icon: ClassVar[str] = "campfire"

    sleep: int = 8
    rest: int = 0
    days: int = 1
    watch: tuple[Id, ...] = ()
    tended: bool = True
    harsh: bool = False

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_peace(game)
        poisoned = [
            c.name
            for c in game.present()
            if "stone" not in c.statuses and any(STATUSES[s].damage for s in c.statuses)
        ]
        if poisoned:
            yield Refusal("poisoned", _("Deal with the poison first: {who}", who=poisoned))

    def label(self, game: TwoDr) -> Words:
        return _("Sleep and rest")

    def fields(self, game: TwoDr) -> Fields:
        party = named(game.party())
        return {
            "sleep": Range(_("Hours of sleep"), 0, 24, note=_("Each gives HP +1 and MP +3.")),
            "rest": Range(_("Hours of waking rest"), 0, 24, note=_("Every 3 give HP +1.")),
            "days": Range(_("Times over"), 1, 30, note=_("For a stay of several days.")),
            "watch": Picks(_("Staying awake"), party, 0, len(party)),
            "tended": Toggle(_("The unconscious are tended"), _("If not, they lose 1 HP an hour.")),
            "harsh": Toggle(_("Harsh conditions"), _("The unconscious do not heal.")),
        }

    def run(self, game: TwoDr) -> None:
        hours = self.sleep + self.rest
        game.tell(_("Time passes: {n:hour/hours}.", n=hours * self.days), tone="heading")
        for _day in range(self.days if hours else 0):
            for who in [character.id for character in game.present()]:
                sleep = 0 if who in self.watch else self.sleep
                care.recuperate(
                    game, who, sleep, hours - sleep, tended=self.tended, harsh=self.harsh
                )
            turns.elapse(game, hours * care.TURNS_AN_HOUR)


def _close_scene(game: TwoDr) -> None:
    """R-30, R-33."""
    for who in npcs.beaten(game):
        npcs.remove(game, who)
    lifted = game.state.settings.recovery_retry_next_scene
    lasting = ("task:",) if lifted else ("task:", "recovery:")
    for character in game.state.cast.values():
        game.change(
            character.id,
            gear=gear.returned(game.pack, character.gear),
            modifiers=tuple(m for m in character.modifiers if m.until is not None),
            barred=tuple(attempt for attempt in character.barred if attempt.startswith(lasting)),
        )
    game.update(latest=())


class EndScene(Direction, frozen=True):
    """The table plays this by itself when it goes on to another prepared scene."""

    group: ClassVar[Words] = STORY
    icon: ClassVar[str] = "broom"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_peace(game)
        require(game.state.cast and not game.state.finished)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Wrap up the scene")

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("Clears beaten foes and whatever lasts for the scene.")

    def run(self, game: TwoDr) -> None:
        _close_scene(game)
        game.tell(_("The scene ends."))


def _close_scenario(game: TwoDr) -> None:
    """EP-02."""
    _close_scene(game)
    game.update(finished=True)
    game.tell(_("The scenario is over. EXP can now be spent."), tone="heading")
    for pc in game.party():
        game.change(pc.id, ep=0, boosts=0, setbacks=())
        game.tell(_("{who}: {exp} EXP; {ep} EP unspent.", who=pc.name, exp=pc.exp, ep=pc.ep))


class EndScenario(Direction, frozen=True):
    """If anyone could still buy an effect, this only gives the last call."""

    group: ClassVar[Words] = STORY
    icon: ClassVar[str] = "book-cover"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_peace(game)
        require(not game.state.finished)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("End the scenario")

    def note(self, game: TwoDr, seat: Seat) -> Words:
        return _("Unspent EP is lost, and characters may grow.")

    def run(self, game: TwoDr) -> None:
        if any(pc.ep >= ep.CHEAPEST for pc in game.party()):
            game.tell(LastCall().question(game), tone="heading")
            game.push(LastCall())
        else:
            _close_scenario(game)


class ConfirmEnd(Direction, frozen=True):
    place: ClassVar[Place] = Place.PROMPT
    icon: ClassVar[str] = "book-cover"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_top(game, LastCall)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("End the scenario")

    def run(self, game: TwoDr) -> None:
        game.pop()
        _close_scenario(game)


class BeginScenario(Direction, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = STORY
    icon: ClassVar[str] = "book-cover"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require_peace(game)
        require(game.state.finished)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Begin the next scenario")

    def run(self, game: TwoDr) -> None:
        game.update(finished=False)
        for character in game.state.cast.values():
            barred = tuple(a for a in character.barred if not a.startswith("task:"))
            game.put(replace(character, barred=barred))
        game.tell(_("A new scenario begins."), tone="heading")
