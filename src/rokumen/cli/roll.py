"""``rokumen roll``."""

import re

import click

from rokumen.cli.output import echo_json, json_option, tell
from rokumen.kernel.text import phrasebook
from rokumen.notation import COMMON_HELP, DiceError, half_width
from rokumen.rolling import DICE_SYSTEMS, dice_system, roll

_ = phrasebook(__name__)

TAKES_DICE_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
"""Settings that let a command such as ``-2d6kh1`` through, though it looks like options."""


def dice_text(words: tuple[str, ...]) -> str:
    """The arguments as one line, once it is sure that none is a mistyped option."""
    if words == ("-h",):
        context = click.get_current_context()
        click.echo(context.get_help())
        context.exit()
    if not words:
        raise click.MissingParameter(param_hint="'TEXT'", param_type="argument")
    if option := next((word for word in words if re.match("--[a-z]{2}", word)), None):
        raise click.NoSuchOption(option)
    return " ".join(words)


def _faces(text: str) -> list[int]:
    faces = re.findall(r"[^,、\s]+", half_width(text))
    if not all(re.fullmatch("[0-9]{1,18}", face) for face in faces):
        raise DiceError("bad_face", _("--dice takes faces such as 6,2,5, not “{text}”.", text=text))
    return [int(face) for face in faces]


def _list_commands(system: str) -> None:
    for entry in (*dice_system(system).commands, *COMMON_HELP):
        click.echo(f"{click.style(entry.usage, bold=True)}\n    {tell(entry.about)}")
        click.secho(f"    {'   '.join(entry.examples)}", dim=True)


@click.command("roll", context_settings=TAKES_DICE_TEXT)
@click.argument("words", metavar="TEXT", nargs=-1)
@click.option(
    "--system",
    type=click.Choice(DICE_SYSTEMS, case_sensitive=False),
    default=DICE_SYSTEMS[0],
    help="Add this system's own commands.",
)
@click.option("--dice", metavar="6,2,5", help="Use these faces instead of random ones.")
@click.option("--list", "listing", is_flag=True, help="List the dice commands instead.")
@json_option
def command(
    words: tuple[str, ...], system: str, dice: str | None, listing: bool, as_json: bool
) -> None:
    """Roll a dice command, such as "3D6+2>=12".

    Quote it, or the shell will take > and * for its own.
    """
    if listing:
        return _list_commands(system)
    text = dice_text(words)
    result = roll(text, system, None if dice is None else _faces(dice))
    if result is None:
        reason = _("“{text}” is not a dice command. See: rokumen roll --list", text=text)
        raise DiceError("not_a_command", reason)
    if as_json:
        return echo_json(result.summary())
    click.echo(result.text)
    if result.stray_target:
        note = _("“{text}” was read as a comment. Leave out the spaces.", text=result.comment)
        click.echo(tell(note), err=True)
    return None
