"""The GM runs the game: fights, time, scenes and the scenario's end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Option, Picks, Range, Toggle
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.two_dr import care, ep, npcs, turns
from rokumen.systems.two_dr.commands.base import (
    COMBAT,
    STORY,
    Direction,
    named,
    require,
    require_idle,
    require_peace,
    require_top,
    top,
)
from rokumen.systems.two_dr.petitions import LastCall, Petition
from rokumen.systems.two_dr.statuses import STATUSES
from rokumen.systems.two_dr.wording import SIDES

if TYPE_CHECKING:
    from rokumen.systems.two_dr.game import TwoDr

_ = phrasebook(__name__)


def _require_party(game: TwoDr) -> None:
    require_peace(game)
    if not turns.standing(game, foes=False):
        raise Refusal("no_party", _("Nobody in the party can fight."))


class StartFight(Direction, frozen=True):
    place: ClassVar[Place] = Place.PREPARED
    icon: ClassVar[str] = "crossed-swords"

    key: str

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return [cls(key) for key in game.pack.fights]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(self.key in game.pack.fights)
        _require_party(game)
        game.room_for(sum(game.pack.fights[self.key].foes.values()))
        return ()

    def label(self, game: TwoDr) -> Words:
        return game.pack.fights[self.key].name

    def note(self, game: TwoDr, seat: Seat) -> Words:
        fight = game.pack.fights[self.key]
        return _("{foes} · {n} m", foes=npcs.headcount(game, fight.foes), n=fight.distance)

    def run(self, game: TwoDr) -> None:
        npcs.start_fight(game, game.pack.fights[self.key])


class BringNpcs(Direction, frozen=True):
    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "goblin-head"
    aside: ClassVar[bool] = True

    key: str
    count: int = 1
    side: Side = Side.FOE
    position: int = 10
    hidden: bool = False

    @classmethod
    def choices(cls, game: TwoDr) -> Iterable[Self]:
        return [cls(key) for key in list(game.pack.foes)[:1]]

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(game.pack.foes)
        game.room_for(1)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Bring in foes, allies or mounts")

    def fields(self, game: TwoDr) -> Fields:
        note = _("The party starts a fight at 0.")
        return {
            "key": Choice(
                _("Who"), tuple(Option(k, foe.name) for k, foe in game.pack.foes.items())
            ),
            "count": Range(_("How many"), 1, min(20, game.room_for(1))),
            "side": SIDES,
            "position": Range(_("Position in metres"), -999, 999, note=note),
            "hidden": Toggle(_("Keep off stage"), _("Only the GM sees them until they enter.")),
        }

    def run(self, game: TwoDr) -> None:
        npcs.bring(game, {self.key: self.count}, self.side, self.position, hidden=self.hidden)


class BeginFight(Direction, frozen=True):
    """Against the foes who are already on stage."""

    place: ClassVar[Place] = Place.DIRECT
    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "crossed-swords"

    distance: int = 10

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        _require_party(game)
        require(turns.standing(game, foes=True))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Begin the fight")

    def fields(self, game: TwoDr) -> Fields:
        note = _("Melee is up to 10 m, shooting up to 100 m.")
        return {"distance": Range(_("Opening distance in metres"), 0, 999, note=note)}

    def run(self, game: TwoDr) -> None:
        turns.begin_fight(game, self.distance)


class EndFight(Direction, frozen=True):
    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "flying-flag"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(game.state.combat)
        require_idle(game)
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("End the fight")

    def run(self, game: TwoDr) -> None:
        turns.end_fight(game)


class Cancel(Direction, frozen=True):
    """Drop whatever is pending. What has been paid stays paid; undo takes that back."""

    group: ClassVar[Words] = COMBAT
    icon: ClassVar[str] = "cancel"

    def objections(self, game: TwoDr) -> Iterable[Refusal]:
        require(game.state.stack and not top(game, Petition))
        return ()

    def label(self, game: TwoDr) -> Words:
        return _("Cancel the pending action")

    def run(self, game: TwoDr) -> None:
        game.update(stack=())
        game.tell(_("The GM cancels the pending action."), tone="override")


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
            gear=tuple(piece for piece in character.gear if not piece.temporary),
            modifiers=tuple(m for m in character.modifiers if m.until is not None),
            barred=tuple(attempt for attempt in character.barred if attempt.startswith(lasting)),
        )
    game.update(latest=())


class EndScene(Direction, frozen=True):
    place: ClassVar[Place] = Place.DIRECT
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
        game.tell(_("The scene ends."), tone="heading")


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
