"""Plays worked examples from TOML, for any system, saving and reloading between commands.

A file names its ``system`` and may hold a ``[pack]`` (``extends = "core"`` unless it says
otherwise) and ``[characters.ID]`` sheets that its examples share. Each ``[[example]]`` has:

id, title, covers   what it is, and the rule ids that it would notice breaking
party               ids of the shared characters to admit
characters          sheets of its own, by id; for a shared id, the keys to change
settings            rule settings
steps               a list, each with any of:
    do         a command
    by         the character whose player sends it (default: its ``who``, if a player may; or "gm")
    waive      the GM overrules objections
    at         the time
    dice       the faces it must use up, as digits
    refused    the code that it must be refused with
    expect     numbers by character and key, afterwards
    view       values in the GM's view by dotted path; a list is indexed by position or by ``id``
    waiting    whom the game then waits for
    says       texts that the GM then reads, in English
"""

import tomllib

import msgspec
import pytest

from rokumen.kernel.common import Configure
from rokumen.kernel.dice import GivenDice
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import GM, Seat
from rokumen.kernel.state import Moment
from rokumen.packs import pack_from
from rokumen.systems import system

EXAMPLE_KEYS = {"id", "title", "covers", "party", "characters", "settings", "steps"}
CHECKS = {"refused", "expect", "view", "waiting", "says"}
STEP_KEYS = {"do", "by", "waive", "at", "dice", *CHECKS}


def examples(folder):
    """Every example in a folder, as parameters for ``play_example(file, example)``."""
    for path in sorted(folder.glob("*.toml")):
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        for example in file["example"]:
            yield pytest.param(file, example, id=f"{path.stem}-{example['id']}")


def reloaded(game):
    """The same game, from its state as saved."""
    state = msgspec.json.decode(msgspec.json.encode(game.state), type=game.state_type)
    assert state == game.state
    return type(game)(game.pack, state, dice=game.dice, now=game.now, past=game.past)


def play_example(file, example):
    assert set(example) <= EXAMPLE_KEYS
    assert any(CHECKS & set(step) for step in example["steps"]), "nothing is checked"
    game = _set_up(file, example)
    moments = []
    game.past = lambda since: [moment for moment in moments if moment.at >= since]
    for number, step in enumerate(example["steps"], 1):
        assert set(step) <= STEP_KEYS
        game = reloaded(game)
        game.now = step.get("at", game.now)
        before = game.state
        try:
            events = _take(game, step) if "do" in step else []
            _check(game, step, events)
        except (AssertionError, Refusal) as error:
            error.add_note(f"Step {number}: {step}")
            raise
        if game.state != before:
            moments.append(Moment(number, game.now, step["do"]["type"], before))


def _set_up(file, example):
    pack = pack_from(file["system"], {"extends": "core"} | file.get("pack", {}))
    game = system(file["system"])(pack)
    if "settings" in example:
        game.play(Configure(example["settings"]))
    own = example.get("characters", {})
    for id_ in dict.fromkeys([*example.get("party", ()), *own]):
        sheet = {"name": id_} | file.get("characters", {}).get(id_, {}) | own.get(id_, {})
        game.admit(msgspec.convert(sheet, game.sheet_type, str_keys=True), id_)
    return game


def _sender(game, step, command):
    by = step.get("by")
    if by is None and not command.gm_only and not step.get("waive"):
        party = {token.id for token in game.roster(GM) if token.side is Side.PC}
        by = step["do"].get("who") if step["do"].get("who") in party else None
    return GM if by in {None, "gm"} else Seat(characters=frozenset({by}))


def _take(game, step):
    command = game.parse(step["do"])
    seat, waive, before = _sender(game, step, command), step.get("waive", False), game.state
    game.dice = GivenDice(int(face) for face in step.get("dice", "").replace(" ", ""))
    if "refused" in step:
        with pytest.raises(Refusal) as refusal:
            game.play(command, seat, waive=waive)
        assert refusal.value.code == step["refused"], refusal.value
        assert game.state == before
        return []
    events = game.play(command, seat, waive=waive)
    assert not game.dice.unused, "dice were left over"
    return events


def _check(game, step, events):
    for who, expected in step.get("expect", {}).items():
        numbers = {number.key: number.value for number in game.numbers(GM, who)}
        assert {key: numbers[key] for key in expected} == expected, who
    for path, expected in step.get("view", {}).items():
        found = msgspec.to_builtins(_follow(game.view(GM), path), enc_hook=str)
        assert msgspec.json.decode(msgspec.json.encode(found)) == expected, path
    if "waiting" in step:
        assert list(game.waiting()) == step["waiting"]
    log = "\n".join(map(str, events))
    for text in step.get("says", ()):
        assert text in log


def _follow(value, path):
    for key in path.split("."):
        if isinstance(value, dict):
            value = value[key]
        elif isinstance(value, list | tuple):
            value = value[int(key)] if key.isdigit() else next(v for v in value if v.id == key)
        else:
            value = getattr(value, key)
    return value
