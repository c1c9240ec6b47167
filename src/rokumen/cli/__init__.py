"""The ``rokumen`` command.

Each module here that has a ``command`` is the subcommand of that name, imported only when it is
used. A command may simply let a ``Refusal`` escape: it becomes a message and exit status 1.
"""

import io
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from rokumen.cli.output import tell
from rokumen.kernel.refusal import Refusal


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from pkgutil import iter_modules

        names = sorted(module.name for module in iter_modules(__path__))
        return [name for name in names if self.get_command(ctx, name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"{__name__}.{cmd_name}"
        if not cmd_name.isalpha() or not find_spec(module):
            return None
        return getattr(import_module(module), "command", None)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A Windows console takes any character, but a pipe defaults to cp932, which does not.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Without this, click on Windows would expand the * in 2D6*3 into file names.
        return super().main(*args, windows_expand_args=False, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(tell(refusal.reason)) from None


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rokumen")
def main() -> None:
    """A table that knows the rules of 20D-SYSTEM, 2DR BASIC and Brave.

    Messages follow the system's language. Set ROKUMEN_LANG to ja or en to choose.
    """
