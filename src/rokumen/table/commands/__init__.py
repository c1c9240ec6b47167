"""The commands that every room has, whatever its system."""

from collections.abc import Mapping
from typing import Any, Final

import msgspec

from rokumen.kernel.commands import Command, malformed
from rokumen.kernel.game import Game
from rokumen.table.commands import chat, history, pieces, seats, stage
from rokumen.table.commands.base import TableCommand

__all__ = ["TABLE_COMMANDS", "TableCommand", "chat", "history", "parse", "pieces", "seats", "stage"]

TABLE_COMMANDS: Final = {
    str(kind.__struct_config__.tag): kind for kind in TableCommand.__subclasses__()
}


def parse(data: Mapping[str, Any], system: type[Game[Any, Any]]) -> TableCommand | Command[Any]:
    """Read a command of the table or of its system."""
    kind = TABLE_COMMANDS.get(str(data.get("type")))
    try:
        return msgspec.convert(data, kind) if kind else system.parse(data)
    except msgspec.ValidationError as error:
        raise malformed(error) from None
