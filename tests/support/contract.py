"""Seeded random play: what must hold for any system, whatever its seats do."""

from collections import Counter
from random import Random

from msgspec import json

from rokumen.i18n import in_both
from rokumen.kernel.commands import Act, Place
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import GM, ONLOOKER, THE_GM, Seat
from rokumen.kernel.state import Moment
from tests.support.examples import reloaded

# Uniform play would be nearly all the GM's bookkeeping.
WEIGHTS = {Place.PROMPT: 40, Place.TURN: 30, Place.ANSWER: 12, Place.STANDING: 8, Place.ACTION: 3}
ANSWERS = {Place.PROMPT, Place.ANSWER, Place.TURN, Place.INLINE, Place.DIRECT}


def random_play(game, seed, steps, *, invariants, weights=None, each_step=None):
    """Play ``steps`` random offers, and return how often each type of command was played.

    ``invariants(game)`` asserts the system's own. ``weights`` gives types of command a weight of
    their own; 0 rules one out. ``each_step(game)`` is for further checks, such as rendering.
    """
    random, played, earlier, moments = Random(seed), Counter(), [], []
    game.past = lambda since: [moment for moment in moments if moment.at >= since]
    for step in range(steps):
        offers = [offer for offer in game.offers(GM) if not offer.refusal]
        _never_stuck(game, offers)
        offer = _pick(offers, weights or {}, random)
        command = game.parse(_as_json(offer.sample(random)))
        seat = _sender(game, command)
        _presentable(game, offer, seat)
        if earlier:
            _stale_is_refused(game, random.choice(earlier[-30:]), offers)

        moments.append(Moment(step, game.now, command.type, game.state))
        copy = reloaded(game)
        game.dice, copy.dice = SeededDice(f"{seed}/{step}"), SeededDice(f"{seed}/{step}")
        try:
            events, again = game.play(command, seat), copy.play(command, seat)
            assert copy.state == game.state
            assert list(map(_worded, events)) == list(map(_worded, again))
            invariants(game)
            if each_step:
                each_step(game)
        except Exception as error:
            error.add_note(f"Seed {seed}, step {step}: {command!r}")
            raise
        played[command.type] += 1
        earlier.append(command)
        game.now += random.uniform(0, 30)
        while (alarm := game.alarm()) and alarm[0] <= game.now:
            game.play(alarm[1])
            assert game.alarm() != alarm
    return played


def _as_json(command):
    return json.decode(json.encode(command))


def _worded(event):
    return in_both(event.text), in_both(event.secret), event.roll


def _pick(offers, weights, random):
    shares = Counter(offer.command.type for offer in offers)
    chances = [
        weights.get(command.type, WEIGHTS.get(command.place, 1)) / shares[command.type]
        for command in (offer.command for offer in offers)
    ]
    return random.choices(offers, chances)[0]


def _sender(game, command):
    """The least seat that ought to be able to send it."""
    if command.gm_only:
        return GM
    if not isinstance(command, Act):
        return ONLOOKER
    is_pc = game.token(command.who).side is Side.PC
    return Seat(characters=frozenset({command.who})) if is_pc else GM


def _never_stuck(game, offers):
    answers = [offer.command for offer in offers if offer.command.place in ANSWERS]
    for who in game.waiting():
        assert any(
            command.gm_only if who == THE_GM else getattr(command, "who", None) == who
            for command in answers
        ), f"{who} is waited for but has no answer: {game.state.stack}"


def _presentable(game, offer, seat):
    assert in_both(offer.label)
    in_both(offer.command.note(game, seat))
    if odds := offer.command.odds(game, seat):
        assert all(0 <= f.value <= 1 for f in odds.figures if f.kind != "mean")
    for viewer in (seat, ONLOOKER):
        game.view(viewer)
        for token in game.roster(viewer):
            assert viewer.gm or not token.hidden
            game.details(viewer, token.id)
    for other in game.offers(seat):
        assert in_both(other.label)
        assert other.refusal or not other.command.always_asks or other.fields
    game.screen()


def _stale_is_refused(game, command, offers):
    """A command from before is refused, unless it is on offer again."""
    trial = type(game)(game.pack, game.state, dice=SeededDice(0), now=game.now, past=game.past)
    try:
        trial.play(command)
    except Refusal:
        assert trial.state is game.state
        return
    fixed = set(command.__struct_fields__) - set(command.fields(game))
    assert any(
        type(offer.command) is type(command)
        and all(getattr(offer.command, name) == getattr(command, name) for name in fixed)
        for offer in offers
    ), f"{command!r} was accepted but not offered"
