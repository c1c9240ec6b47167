"""Reading a matchup from a fight file, or straight from a pack."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from rokumen.kernel.bot import Policy
from rokumen.kernel.pack import Data, Pack, Sheet
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.notation import half_width
from rokumen.packs import Mistake, Mistakes, convert, is_archive, parse_toml, read_pack, shipped
from rokumen.packs.convert import MAX_FILE_BYTES
from rokumen.simulate.matchup import MAX_OF_A_KIND, Matchup, check_key, fight_in
from rokumen.systems import SYSTEMS, system

_ = phrasebook(__name__)


class FightFile(Data, frozen=True, kw_only=True):
    """Paths are relative to the file."""

    system: str = ""
    pack: str
    party: list[Any] | None = None
    """Keys of ready characters, paths of character files, or sheets. By default, all the ready."""
    fight: str = ""
    foes: dict[str, Annotated[int, Meta(ge=0, le=MAX_OF_A_KIND)]] | None = None
    settings: dict[str, Any] = {}
    policy: Policy = "cautious"


class CharacterFile(Struct):
    """As much of one as a fight needs."""

    format: Literal[1]
    system: str
    character: dict[str, Any]


def read_matchup(
    path: Path | str, *, fight: str = "", policy: Policy | None = None, lone_foe: str = ""
) -> Matchup:
    """The matchup in a fight file, or a pack's ready characters in its prepared ``fight``.

    ``fight`` and ``policy`` overrule the file. ``lone_foe`` is fought if no fight is named at all.
    """
    path = Path(path)
    data = _toml_in(path)
    if data is None or data.keys() & {"format", "id"}:
        file, pack = FightFile(pack=path.name), read_pack(path)
    else:
        file = convert(data, FightFile, str(path))
        pack = _pack(file, path)
    _check(file, pack, path)
    key, foes = (fight, None) if fight else (file.fight, file.foes)
    chosen = fight_in(pack, key, {lone_foe: 1} if lone_foe and not (key or foes) else foes)
    return Matchup(pack, _party(file, pack, path), chosen, file.settings, policy or file.policy)


def _toml_in(path: Path) -> dict[str, Any] | None:
    """``None`` for a folder or an archive."""
    try:
        if path.is_dir():
            return None
        with path.open("rb") as file:
            return (
                None if is_archive(file) else parse_toml(file.read(MAX_FILE_BYTES + 1), str(path))
            )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        reason = _("“{path}” cannot be read: {error}", path=str(path), error=cause)
        raise Refusal("unreadable", reason) from error


@contextmanager
def _at(path: Path, *place: str | int) -> Iterator[None]:
    """Say where in a file a refusal comes from, unless it names another file."""
    try:
        yield
    except Mistakes as found:
        if found.file:
            raise
        inner = (Mistake((*place, *each.path), each.what) for each in found.mistakes)
        raise Mistakes(str(path), inner) from None
    except Refusal as refusal:
        raise Mistakes(str(path), [Mistake(place, refusal.reason)]) from None


def _pack(file: FightFile, path: Path) -> Pack:
    """An id has no dot or slash, so "game" is a shipped pack and "./game" a folder."""
    system_id, pack_id = (half_width(text).strip().lower() for text in (file.system, file.pack))
    if set(file.pack) & set("./\\"):
        pack: Pack = read_pack(_beside(path, file.pack))
    else:
        with _at(path, "system"):
            check_key(system_id, SYSTEMS, _("System"))
        with _at(path, "pack"):
            pack = shipped(system_id, pack_id)
    _check_system(system_id or pack.system, pack, path)
    return pack


def _check(file: FightFile, pack: Pack, path: Path) -> None:
    if file.fight:
        with _at(path, "fight"):
            check_key(file.fight, pack.fights, _("Prepared fights"))
    for key in file.foes or ():
        with _at(path, "foes"):
            check_key(key, pack.foes, _("Foes"))
    fields = system(pack.system).setting_fields
    for key, value in file.settings.items():
        with _at(path, "settings", key):
            check_key(key, fields, _("Rule settings"))
            fields[key].check(value)


def _party(file: FightFile, pack: Pack, path: Path) -> tuple[Sheet, ...]:
    if file.party is None:
        return tuple(pack.characters.values())
    party = []
    for number, member in enumerate(file.party):
        with _at(path, "party", number):
            party.append(_member(member, pack, path))
    return tuple(party)


def _member(member: object, pack: Pack, path: Path) -> Sheet:
    if not isinstance(member, str):
        return convert(member, system(pack.system).sheet_type)
    if member not in pack.characters and Path(member).suffix:
        return _character(_beside(path, member), pack)
    check_key(member, pack.characters, _("Ready characters"))
    return pack.characters[member]


def _character(path: Path, pack: Pack) -> Sheet:
    file = convert(_toml_in(path), CharacterFile, str(path))
    _check_system(file.system, pack, path)
    with _at(path, "character"):
        return convert(file.character, system(pack.system).sheet_type)


def _check_system(system_id: str, pack: Pack, path: Path) -> None:
    if system_id != pack.system:
        what = _("The pack is for “{system}”.", system=pack.system)
        raise Mistakes(str(path), [Mistake(("system",), what)])


def _beside(path: Path, written: str) -> Path:
    """A file written on Windows should work anywhere."""
    return path.parent / written.replace("\\", "/")
