"""Changes to a pack. Each gives a new pack, for ``mistakes_in`` to judge."""

import re
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from msgspec.structs import replace

from rokumen.kernel.pack import Pack
from rokumen.kernel.text import LANGUAGES, Language, Text, fresh_id
from rokumen.packs.convert import convert
from rokumen.packs.mistakes import Place
from rokumen.packs.references import PREPARED, prepared_tables, redirect
from rokumen.packs.shapes import as_data
from rokumen.packs.shipped import CORE, parts_of, shipped

P = TypeVar("P", bound=Pack)

IDENTITY = ("format", "system", "id", "extends")
"""The fields that say which pack it is, rather than what is in it."""


def rewritten(pack: P, changes: dict[Place, Any]) -> P:
    """Put data at fields or entries; ``None`` is the default. Raises ``Mistakes`` in its types."""
    data = as_data(pack)
    for (*tables, last), value in changes.items():
        holder = data.setdefault(tables[0], {}) if tables else data
        if value is None:
            holder.pop(last, None)
        else:
            holder[last] = value
    return convert(data, type(pack))


def slug(name: Text, otherwise: str) -> str:
    """An id or a key made from a name.

    >>> slug("The Bell Rivers!", "game"), slug("鐘の河国", "game")
    ('the-bell-rivers', 'game')
    """
    words = "-".join(re.findall("[a-z0-9]+", str(name).lower()))[:32].strip("-")
    return words if re.search("[a-z]{2}", words) else otherwise


def free_key(pack: Pack, table: str, name: Text) -> str:
    """A key for a new entry. Whatever a scene can prepare shares one set of keys."""
    return fresh_id(slug(name, table), [*getattr(pack, table), *pack.prepared()])


def renamed(pack: P, table: str, key: str, new_key: str) -> P:
    """Change an entry's key, and every reference to it."""
    entries = {new_key if k == key else k: entry for k, entry in getattr(pack, table).items()}
    return _repointed(replace(pack, **{table: entries}), table, key, new_key)


def without(pack: P, table: str, key: str) -> P:
    """Delete an entry, and take it off the lists that name it."""
    entries = {k: entry for k, entry in getattr(pack, table).items() if k != key}
    return _repointed(replace(pack, **{table: entries}), table, key, None)


def moved(pack: P, table: str, key: str, place: int) -> P:
    entries = getattr(pack, table)
    keys = [other for other in entries if other != key]
    keys.insert(max(0, place), key)
    return replace(pack, **{table: {k: entries[k] for k in keys}})


def news(pack: Pack, newer: Pack) -> Iterator[Place]:
    """The fields and entries that another version adds or has otherwise."""
    for name, part in parts_of(pack.system).items():
        ours, theirs = getattr(pack, name), getattr(newer, name)
        if part.kind == "table":
            yield from ((name, str(key)) for key in theirs if ours.get(key) != theirs[key])
        elif ours != theirs and name not in IDENTITY:
            yield (name,)


def updated(pack: P, newer: P, places: Collection[Place]) -> P:
    """Take some ``news`` from another version. An added entry follows the one it follows there."""
    for name, part in parts_of(pack.system).items():
        theirs = getattr(newer, name)
        if (name,) in places:
            pack = replace(pack, **{name: theirs})
        if part.kind != "table":
            continue
        entries, place = dict(getattr(pack, name)), 0
        keys = list(entries)
        for key in theirs:
            if (name, str(key)) in places:
                if key not in entries:
                    keys.insert(place, key)
                entries[key] = theirs[key]
            place = keys.index(key) + 1 if key in entries else place
        pack = replace(pack, **{name: {key: entries[key] for key in keys}})
    return rewritten(pack, {})  # A table may have outgrown its limit.


def in_one_language(pack: P, language: Language) -> P:
    """Drop the other language from a pack's own text, lest it keep telling the old story."""

    def kept(data: Any) -> Any:
        if isinstance(data, dict) and data.keys() == set(LANGUAGES):
            return data[language]
        if isinstance(data, dict):
            return {key: kept(value) for key, value in data.items()}
        return [kept(value) for value in data] if isinstance(data, list) else data

    whole = kept(as_data(pack))
    own = news(shipped(pack.system, pack.extends or CORE), pack)
    return rewritten(pack, {at: whole[at[0]][at[1]] if at[1:] else whole.get(at[0]) for at in own})


def _repointed(pack: P, table: str, key: str, new_key: str | None) -> P:
    targets = {table, PREPARED} if table in prepared_tables(pack) else {table}
    return redirect(pack, lambda use: new_key if use.to in targets and use.key == key else use.key)
