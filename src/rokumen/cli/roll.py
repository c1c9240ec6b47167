"""``rokumen roll``."""

import re

import click

from rokumen.cli.output import echo_json, json_option, tell
from rokumen.kernel.text import phrasebook
from rokumen.notation import COMMON_HELP, DiceError, half_width
from rokumen.rolling import DICE_SYSTEMS, dice_system, roll

_ = phrasebook(__name__)


def _faces(text: str) -> list[int]:
    faces = re.findall(r"[^,、\s]+", half_width(text))
    if not all(re.fullmatch("[0-9]{1,18}", face) for face in faces):
        raise DiceError("bad_face", _("--dice takes faces such as 6,2,5, not “{text}”.", text=text))
    return [int(face) for face in faces]


def _list_commands(system: str) -> None:
    for entry in (*dice_system(system).commands, *COMMON_HELP):
        click.echo(f"{click.style(entry.usage, bold=True)}\n    {tell(entry.about)}")
        click.secho(f"    {'   '.join(entry.examples)}", dim=True)


# Unknown options are let through, because a command such as -2D6 begins with a hyphen.
@click.command(
    "roll", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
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
    if not words:
        raise click.MissingParameter(param_hint="'TEXT'", param_type="argument")
    if option := next((word for word in words if re.match("--[a-z]{2}", word)), None):
        raise click.NoSuchOption(option)
    text = " ".join(words)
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
