"""``rokumen character``."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from rokumen.cli.output import echo_json, json_option, language, tell
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.systems import SYSTEMS

if TYPE_CHECKING:
    from rokumen.exchange.arrival import Arrival
    from rokumen.exchange.departure import File
    from rokumen.exchange.reading import Found
    from rokumen.kernel.common import AnyGame

_ = phrasebook(__name__)

SYSTEM = click.Choice(list(SYSTEMS), case_sensitive=False)

file_argument = click.argument("file", type=click.File("rb"))
pack_option = click.option(
    "--pack",
    metavar="ID|PATH",
    help="Its world: a shipped pack's id, or the path of yours. By default, a shipped one.",
)
output_option = click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of standard output.",
)


@click.group("character")
def command() -> None:
    """Make, read and convert characters outside any room."""


@command.command()
@click.option("--system", type=SYSTEM, required=True)
@click.option("--seed", type=int, help="The same seed gives the same character.")
@click.option("--name", help="By default, the rules pick one.")
@pack_option
@output_option
@json_option
def new(
    system: str,
    seed: int | None,
    name: str | None,
    pack: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Roll up a character, and print its file."""
    from msgspec.structs import replace

    from rokumen.exchange.characters import as_file
    from rokumen.exchange.departure import Departure
    from rokumen.kernel.dice import SeededDice
    from rokumen.table.commands.base import tidy_name

    game = _games(system, pack)[0]
    if seed is not None:
        game.dice = SeededDice(seed)
    sheet = game.random_sheet()
    who = game.admit(sheet if name is None else replace(sheet, name=tidy_name(name)))
    made = Departure(game, who, language())
    if as_json and not output:
        return echo_json(as_file(made.character))
    return _deliver(made.file("rokumen"), output, as_json, [])


@command.command()
@file_argument
@click.option("--system", type=SYSTEM, help="By default, whichever the character fits.")
@pack_option
@json_option
def show(file: IO[bytes], system: str | None, pack: str | None, as_json: bool) -> None:
    """Show the characters in a file of Rokumen's, CCFOLIA's or Udonarium's."""
    from rokumen.exchange.arrival import as_foreign
    from rokumen.exchange.characters import Character

    shown = []
    for found in _read(file):
        game, arrival = _placed(found, system, pack)
        seen = as_foreign(game, arrival, language())
        shown.append(
            {
                "name": seen.name,
                "system": game.id if isinstance(arrival.guest, Character) else None,
                "profile": seen.memo,
                "values": [
                    {"label": s.label, "value": s.value, "max": s.amount[1]} for s in seen.slots
                ],
                "report": _report(arrival),
            }
        )
        if not as_json:
            plays = tell(game.name if shown[-1]["system"] else _("plain token"))
            lines = [f"{seen.name} ({plays})", seen.memo, *(f"  {slot}" for slot in seen.slots)]
            click.echo(_inert("\n".join(filter(None, [*lines, *_report(arrival)]))))
    if as_json:
        echo_json(shown[0] if len(shown) == 1 else shown)


@command.command()
@file_argument
@click.option("--system", type=SYSTEM, required=True)
@click.option(
    "--to",
    "form",
    type=click.Choice(["rokumen", "ccfolia", "udonarium"], case_sensitive=False),
    required=True,
)
@click.option("--pick", type=click.IntRange(1), metavar="N", help="Which one, of several.")
@pack_option
@output_option
@json_option
def convert(
    file: IO[bytes],
    system: str,
    form: str,
    pick: int | None,
    pack: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Convert a character. What was not understood is reported on standard error."""
    from rokumen.exchange.arrival import as_foreign
    from rokumen.exchange.characters import Character, as_file
    from rokumen.exchange.departure import foreign_file, own_file

    game, arrival = _placed(_picked(_read(file), pick), system, pack)
    if form != "rokumen":
        made = foreign_file(as_foreign(game, arrival, language()), form)
    elif isinstance(arrival.guest, Character):
        made = own_file(arrival.guest, language())
    else:
        reason = _("{who} cannot play {game}.", who=arrival.name, game=game.name)
        raise Refusal("bad_sheet", _("{a} {b}", a=reason, b=arrival.obstacle))

    for line in _report(arrival):
        click.echo(_inert(line), err=True)
    if form == "udonarium" and not output and (as_json or sys.stdout.isatty()):
        raise Refusal("no_output", _("Udonarium's form is a zip. Name a file for it with -o."))
    if form == "rokumen" and as_json and not output and isinstance(arrival.guest, Character):
        return echo_json(as_file(arrival.guest))
    return _deliver(made, output, as_json, _report(arrival))


def _read(file: IO[bytes]) -> list[Found]:
    from io import BytesIO

    from rokumen.exchange.reading import MAX_ZIPPED_BYTES, read_characters

    seekable = file if file.seekable() else BytesIO(file.read(MAX_ZIPPED_BYTES))
    return read_characters(seekable, click.format_filename(getattr(file, "name", "-")))


def _picked(found: list[Found], pick: int | None) -> Found:
    from rokumen.exchange.reading import name_of

    if (pick or 1) <= len(found) and (pick or len(found) == 1):
        return found[(pick or 1) - 1]
    names = [_inert(f"{n} {tell(name_of(each))}") for n, each in enumerate(found, 1)]
    raise Refusal("ambiguous", _("Choose one with --pick N: {names}", names=names))


def _games(system_id: str | None, pack: str | None, made_for: str = "") -> list[AnyGame]:
    """An id has no dot or slash, so "game" is a shipped pack and "./game" a folder."""
    from rokumen.exchange.arrival import shipped_games
    from rokumen.packs import read_pack, shipped
    from rokumen.systems import system

    if not pack:
        ids = [system_id] if system_id else SYSTEMS
        return [game for id_ in ids for game in shipped_games(id_, made_for)]
    if not (system_id or set(pack) & set("./\\")):
        raise Refusal("ambiguous", _("A pack's id needs --system."))
    found = read_pack(pack) if set(pack) & set("./\\") else shipped(system_id, pack)
    if system_id not in (None, found.system):
        raise Refusal("bad_file", _("That pack is for “{system}”.", system=found.system))
    return [system(found.system)(found)]


def _placed(found: Found, system_id: str | None, pack: str | None) -> tuple[AnyGame, Arrival]:
    """The game that makes the most of a character. One of our own files must fit some game."""
    from rokumen.exchange.arrival import Reception
    from rokumen.exchange.characters import Character

    own = found if isinstance(found, Character) else None
    games = _games(system_id or (own.system if own else None), pack, own.pack if own else "")
    tried = [(game, Reception(game, language()).receive(found)) for game in games]
    game, arrival = min(tried, key=lambda pair: (bool(pair[1].obstacle), len(pair[1].notes)))
    if own and arrival.obstacle:
        hint = _("Give its own --system, and its world with --pack.")
        raise Refusal("bad_sheet", _("{a} {b}", a=tried[0][1].obstacle, b=hint))
    return game, arrival


def _report(arrival: Arrival) -> list[str]:
    token = _("It is only a plain token. {why}", why=arrival.obstacle)
    return list(map(tell, [*([token] if arrival.obstacle else ()), *arrival.report]))


def _inert(text: str) -> str:
    from rokumen.exchange.names import printable

    return "\n".join(map(printable, text.splitlines()))


def _deliver(made: File, output: Path | None, as_json: bool, report: list[str]) -> None:
    from rokumen.media import not_saved

    if not output:
        return click.echo(made.content, nl=made.media_type == "application/json")
    try:
        output.write_bytes(made.content)
    except OSError as error:
        raise not_saved(error) from error
    if as_json:
        return echo_json({"path": click.format_filename(output), "report": report})
    return click.echo(tell(_("Wrote {path}.", path=click.format_filename(output))))
