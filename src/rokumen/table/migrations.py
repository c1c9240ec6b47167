"""The database's schema, as the steps that build it. A released step never changes."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Final, TypeAlias

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

Migration: TypeAlias = Callable[[sqlite3.Connection], None]

_FIRST: Final = """
CREATE TABLE clock (uptime REAL NOT NULL);
INSERT INTO clock VALUES (0);
CREATE TABLE rooms (id TEXT PRIMARY KEY, system TEXT NOT NULL, setup BLOB NOT NULL);
CREATE TABLE packs (room TEXT PRIMARY KEY REFERENCES rooms ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE revisions (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (room, number)
);
CREATE TABLE entries (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL,
    public_number INTEGER NOT NULL,
    private INTEGER NOT NULL,
    revision INTEGER,
    provisional INTEGER NOT NULL,
    struck_by INTEGER,
    body TEXT NOT NULL,
    PRIMARY KEY (room, number)
) WITHOUT ROWID;
CREATE INDEX public_entries ON entries (room, public_number) WHERE NOT private;
CREATE INDEX entries_by_revision ON entries (room, revision) WHERE revision IS NOT NULL;
CREATE TABLE deliveries (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seat TEXT NOT NULL,
    seq INTEGER NOT NULL,
    private_number INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (room, seat, seq)
) WITHOUT ROWID;
CREATE INDEX deliveries_by_entry ON deliveries (room, seat, entry);
CREATE TABLE receipts (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seat TEXT NOT NULL,
    key TEXT NOT NULL,
    command INTEGER NOT NULL,
    PRIMARY KEY (room, seat, key)
) WITHOUT ROWID;
CREATE TABLE bookmarks (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seat TEXT NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (room, seat)
) WITHOUT ROWID
"""


def _first(db: sqlite3.Connection) -> None:
    for statement in _FIRST.split(";"):
        db.execute(statement)


MIGRATIONS: Final[Sequence[Migration]] = (_first,)


def migrate(db: sqlite3.Connection, backups: Path, steps: Sequence[Migration] = MIGRATIONS) -> None:
    """Bring a database up to date, all or nothing, after copying it to ``backups``."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > len(steps):
        reason = _("A newer Rokumen saved this data. It is untouched: update Rokumen to open it.")
        raise Refusal("newer_format", reason)
    if version == len(steps):
        return
    if version:
        backups.mkdir(exist_ok=True)
        with closing(sqlite3.connect(backups / f"format-{version}.sqlite3")) as copy:
            db.backup(copy)
    with db:
        db.execute("BEGIN")
        for step in steps[version:]:
            step(db)
        db.execute(f"PRAGMA user_version = {len(steps)}")
