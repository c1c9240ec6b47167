"""``rokumen pack``."""

from pathlib import Path

import click
import msgspec

from rokumen.cli.output import data_folder, echo_json, json_option, tell
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.systems import SYSTEMS

_ = phrasebook(__name__)

SCHEMA_FILE = "pack.schema.json"

system_option = click.option(
    "--system", type=click.Choice(list(SYSTEMS), case_sensitive=False), required=True
)


@click.group("pack")
def command() -> None:
    """Make, check and list packs: worlds, their data and scenarios."""


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@system_option
@click.option(
    "--from",
    "original",
    metavar="PACK",
    help="The shipped pack to copy, or core for no story. By default, the first ready-made game.",
)
@json_option
def new(folder: Path, system: str, original: str | None, as_json: bool) -> None:
    """Start a pack in DIR, with a schema for your text editor."""
    from rokumen.media import not_saved
    from rokumen.packs import shipped, shipped_ids, to_toml
    from rokumen.packs.library import copy_of, new_id
    from rokumen.packs.writing import PACK_FILE

    games = (id_ for id_ in shipped_ids(system) if shipped(system, id_).characters)
    name, path = folder.resolve().name, folder / PACK_FILE
    pack = copy_of(shipped(system, original or next(games)), new_id(name), name)
    try:
        if path.exists():
            raise Refusal("exists", _("{path} is already there.", path=str(path)))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / SCHEMA_FILE).write_text(_schema_text(system), encoding="utf-8")
        path.write_text(f"#:schema ./{SCHEMA_FILE}\n{to_toml(pack)}", encoding="utf-8")
    except OSError as error:
        raise not_saved(error) from error
    if as_json:
        return echo_json({"path": str(path), "system": system, "id": pack.id})
    return click.echo(tell(_("Made {path}. Edit it, then run: rokumen pack check", path=str(path))))


@command.command()
@click.argument("path", type=click.Path(path_type=Path))
@json_option
def check(path: Path, as_json: bool) -> None:
    """Report every mistake in a TOML file, a folder or a zip archive."""
    from rokumen.packs import Mistake, Mistakes, read_pack

    try:
        pack = read_pack(path)
    except Refusal as refusal:
        if not as_json:
            raise
        found = refusal
        if not isinstance(found, Mistakes):
            found = Mistakes(str(path), [Mistake((), refusal.reason)])
        mistakes = [
            {"file": found.file, "path": each.path, "where": each.where, "message": each.what}
            for each in found.mistakes
        ]
        echo_json({"ok": False, "mistakes": mistakes})
        raise click.exceptions.Exit(1) from None
    if as_json:
        return echo_json({"ok": True, "mistakes": [], "system": pack.system, "id": pack.id})
    return click.echo(tell(_("No mistakes in “{name}”.", name=pack.name)))


@command.command("list")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder that holds your own packs, as for serve.",
)
@json_option
def list_packs(data: Path | None, as_json: bool) -> None:
    """List your own packs and the shipped ones."""
    from rokumen.packs import Library

    data = data_folder(data)
    rows = [
        {
            "system": each.system,
            "id": each.id,
            "name": tell(each.pack.name) if each.pack else each.id,
            "own": each.own,
            "ready": each.ready,
            "trouble": tell(each.trouble),
        }
        for each in Library.of(data.expanduser()).listing()
    ]
    if as_json:
        return echo_json(rows)
    width = max(len(str(row["id"])) for row in rows)
    for row in rows:
        origin = tell(_("yours") if row["own"] else _("shipped"))
        click.echo(f"{row['system']:<6}{row['id']:<{width}}  {row['name']} ({origin})")
        if row["trouble"]:
            click.secho(row["trouble"], fg="red")
    return None


@command.command()
@system_option
@json_option
def schema(system: str, as_json: bool) -> None:
    """Print the JSON Schema of a system's packs: every field, with its bounds and default."""
    click.echo(_schema_text(system), nl=False)


def _schema_text(system_id: str) -> str:
    from rokumen import packs

    return msgspec.json.format(msgspec.json.encode(packs.schema(system_id))).decode() + "\n"
