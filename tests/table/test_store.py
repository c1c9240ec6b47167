import asyncio
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from rokumen.kernel.refusal import Refusal
from rokumen.table.migrations import MIGRATIONS, migrate
from rokumen.table.store import Store


def refusal_on_opening(folder):
    with pytest.raises(Refusal) as refusal:
        Store(folder)
    return refusal.value.code


def test_one_server_to_a_folder(tmp_path):
    with closing(Store(tmp_path)):
        assert refusal_on_opening(tmp_path) == "data_in_use"
    Store(tmp_path).close()


def test_newer_data_is_refused_untouched(tmp_path):
    path = tmp_path / "rokumen.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = path.read_bytes()
    assert refusal_on_opening(tmp_path) == "newer_format"
    assert path.read_bytes() == before


def test_a_damaged_database_is_refused_untouched(tmp_path):
    path = tmp_path / "rokumen.sqlite3"
    path.write_bytes(b"not a database" * 100)
    assert refusal_on_opening(tmp_path) == "storage"
    assert path.read_bytes() == b"not a database" * 100


def test_a_migration_is_backed_up_and_all_or_nothing(tmp_path):
    def empty_the_clock(db):
        db.execute("DELETE FROM clock")

    def fail(db):
        db.execute("SELECT * FROM nowhere")

    def rows(db):
        return db.execute("SELECT count(*) FROM clock").fetchone()[0]

    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "rokumen.sqlite3", isolation_level=None)) as db:
        with pytest.raises(sqlite3.OperationalError):
            migrate(db, tmp_path / "backups", [*MIGRATIONS, empty_the_clock, fail])
        assert rows(db) == 1
        migrate(db, tmp_path / "backups", [*MIGRATIONS, empty_the_clock])
        assert rows(db) == 0
    (backup,) = (tmp_path / "backups").glob("*.sqlite3")
    with closing(sqlite3.connect(backup)) as db:
        assert rows(db) == 1


def test_time_stands_still_while_the_server_is_down(tmp_path, monkeypatch):
    wall = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr("rokumen.table.store.time", wall)
    with closing(Store(tmp_path)) as store:
        wall.monotonic = lambda: 160.0
        asyncio.run(store.save_uptime())
    wall.monotonic = lambda: 9000.0
    with closing(Store(tmp_path)) as store:
        assert store.uptime() == 60
