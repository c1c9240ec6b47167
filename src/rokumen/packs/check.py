"""Mistakes that a pack's types cannot catch."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Final

from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.notation import check_table
from rokumen.notation.tables import table_numbers
from rokumen.packs.mistakes import MAX_MISTAKES, Mistake, brief, with_suggestion
from rokumen.packs.references import MEDIA, PREPARED, built_in_backdrops, references
from rokumen.packs.shipped import parts_of
from rokumen.systems import system

_ = phrasebook(__name__)

MAX_KEY_LENGTH: Final = 48


def mistakes_in(pack: Pack, files: Collection[str] = ()) -> list[Mistake]:
    """Why a pack cannot be played, given the names of its pictures and music.

    The rules are asked only once every reference holds, since they rely on that.
    """
    found = _first(_bad_keys(pack)) + _first(_dangling(pack, files))
    found = found or [Mistake(*problem) for problem in islice(pack.problems(), MAX_MISTAKES)]
    found = found or _first(_not_admitted(pack))
    return found + _first(_bad_tables(pack))


def _first(mistakes: Iterator[Mistake]) -> list[Mistake]:
    return list(islice(mistakes, MAX_MISTAKES))


def _bad_keys(pack: Pack) -> Iterator[Mistake]:
    for name, part in parts_of(pack.system).items():
        for key in getattr(pack, name) if part.kind == "table" else ():
            if not (0 < len(str(key)) <= MAX_KEY_LENGTH and str(key).isprintable()):
                what = _("A key has 1 to {n} characters, on one line.", n=MAX_KEY_LENGTH)
                yield Mistake((name, str(key)), what)


def _dangling(pack: Pack, files: Collection[str]) -> Iterator[Mistake]:
    parts = parts_of(pack.system)
    known: dict[str, Collection[str]] = dict.fromkeys(MEDIA, files)
    known |= {"backdrop": {*built_in_backdrops(), *files}, PREPARED: pack.prepared()}
    for reference in references(pack):
        keys = known[reference.to] if reference.to in known else getattr(pack, reference.to)
        if reference.key in keys:
            continue
        key = brief(reference.key)
        if reference.to in MEDIA:
            what = _("There is no file “{name}” with the pack.", name=key)
        elif reference.to == PREPARED:
            what = _("Nothing that can be prepared has the key “{key}”.", key=key)
        else:
            what = _("“{key}” is not in {table}.", key=key, table=parts[reference.to].title)
        yield Mistake(reference.path, with_suggestion(what, key, keys))


def _bad_tables(pack: Pack) -> Iterator[Mistake]:
    for key, table in pack.tables.items():
        field = "dice"
        try:
            table_numbers(table.dice)
            field = "rows"
            check_table(table.dice, table.rows)
        except Refusal as refusal:
            yield Mistake(("tables", key, field), refusal.reason)


def _not_admitted(pack: Pack) -> Iterator[Mistake]:
    for key, sheet in pack.characters.items():
        try:
            system(pack.system)(pack).admit(sheet)
        except Refusal as refusal:
            yield Mistake(("characters", key), refusal.reason)
