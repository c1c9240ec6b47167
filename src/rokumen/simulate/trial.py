"""One fight, played by the system's bot through the same engine as at the table."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Final

from msgspec import Struct

from rokumen.kernel.bot import Bot, Tally
from rokumen.kernel.commands import Command
from rokumen.kernel.dice import Dice, DiceNeeded, GivenDice, SeededDice
from rokumen.kernel.events import Event, Roll, Tone
from rokumen.kernel.pack import Fight
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.seat import GM
from rokumen.kernel.text import Words, phrasebook
from rokumen.simulate.matchup import Matchup

_ = phrasebook(__name__)

MAX_ROUNDS: Final = 50
MAX_COMMANDS: Final = 10_000
_BETWEEN_LOOKS: Final = 100
"""Commands between looks at the round count, since a tally costs more than a command."""


class Outcome(Struct, frozen=True):
    """How one trial ended. One that reached a cap is not ``finished``, and has not been won."""

    won: bool
    finished: bool
    rounds: int
    dead: tuple[bool, ...]
    spent: tuple[int, ...]


class Line(Struct, frozen=True):
    """A line of the GM's log. It is ``struck`` if a boost or a re-roll changed the result."""

    text: Words
    roll: Roll | None
    tone: Tone
    struck: bool = False


class Briefing(Struct, frozen=True):
    """What is the same in every trial."""

    resources: tuple[Words, ...]
    unused: tuple[Words, ...]


class Arena:
    """The party, mustered once for any number of fights.

    A trial's dice depend on nothing but the seed and its number, so it does not matter which
    process plays it, or when.
    """

    def __init__(self, matchup: Matchup, seed: int) -> None:
        self._mustered, self._policy, self._seed = matchup.mustered(), matchup.policy, seed
        self._party = [token.id for token in self._mustered.roster(GM)][: len(matchup.party)]

    def briefing(self, fight: Fight) -> Briefing:
        bot = self._begin(fight, self._dice(0))
        return Briefing(tuple(label for label, _amount in bot.tally().spent), tuple(bot.unused()))

    def outcomes(self, fight: Fight, numbers: range) -> list[Outcome]:
        try:
            start, played = self._until_the_first_roll(fight)
        except DiceNeeded:  # It comes as the fight begins.
            return [self._outcome(self._begin(fight, self._dice(n)), 0) for n in numbers]
        return [self._outcome(start.fork(self._dice(n)), played) for n in numbers]

    def log(self, fight: Fight, number: int) -> list[Line]:
        """Play a trial again, and keep what is said."""
        bot = self._begin(fight, self._dice(number))
        events, struck, latest = list(bot.game.events), set[int](), 0
        for command in _commands(bot, 0):
            if command.amends:
                struck |= {n for n in range(latest, len(events)) if events[n].provisional}
            if not command.aside:
                latest = len(events)
            events += bot.game.events
        return [_line(event, n in struck) for n, event in enumerate(events)]

    def _dice(self, number: int) -> Dice:
        return SeededDice(f"{self._seed}/{number}")

    def _begin(self, fight: Fight, dice: Dice) -> Bot[Any]:
        start = self._mustered
        game = type(start)(start.pack, start.state, dice=dice)
        bot = game.bot_type(game, self._policy)
        bot.begin(fight)
        return bot

    def _until_the_first_roll(self, fight: Fight) -> tuple[Bot[Any], int]:
        """So far every trial is the same. Gives the bot, and the commands that it has played."""
        no_dice = GivenDice(())
        bot, played = self._begin(fight, no_dice), 0
        start = bot.fork(no_dice)
        with suppress(Refusal):  # Any other than for dice is met again by the trials.
            for _command in islice(_commands(bot, 0), _BETWEEN_LOOKS - 1):
                start, played = bot.fork(no_dice), played + 1
        return start, played

    def _outcome(self, bot: Bot[Any], played: int) -> Outcome:
        played += sum(1 for _command in _commands(bot, played))
        tally = bot.tally()
        finished = played < MAX_COMMANDS and not _overlong(tally)
        return Outcome(
            won=tally.won and finished,
            finished=finished,
            rounds=min(tally.rounds, MAX_ROUNDS),
            dead=tuple(who in tally.dead for who in self._party),
            spent=tuple(amount for _label, amount in tally.spent),
        )


def _commands(bot: Bot[Any], already: int) -> Iterator[Command[Any]]:
    """Play until the fight is over or reaches a cap, giving each command once it is played."""
    for played in range(already + 1, MAX_COMMANDS + 1):
        if (command := bot.choose()) is None:
            return
        try:
            bot.game.play(command)
        except Refusal as refusal:
            reason = _("The bots cannot play this fight. {reason}", reason=refusal.reason)
            raise Refusal("bot_refused", reason) from refusal
        yield command
        if played % _BETWEEN_LOOKS == 0 and _overlong(bot.tally()):
            return


def _overlong(tally: Tally) -> bool:
    return tally.rounds > MAX_ROUNDS


def _line(event: Event, struck: bool) -> Line:
    return Line(event.secret or event.text or "", event.roll, event.tone, struck)
