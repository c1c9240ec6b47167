"""The SQLite database, and the threads that keep it off the event loop."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.table.migrations import migrate

_ = phrasebook(__name__)

P = ParamSpec("P")
T = TypeVar("T")


class Store:
    """One thread writes, and a few read. A write has reached the disk when it returns."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "rokumen.sqlite3"
        self._local = threading.local()
        with ExitStack() as self._open, self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock(folder / "server.lock")
            migrate(self.db, folder / "backups")
            self.db.execute("PRAGMA journal_mode = WAL")
            (uptime,) = self.db.execute("SELECT uptime FROM clock").fetchone()
            self._open = self._open.pop_all()
        self._started: float = time.monotonic() - uptime
        self._writer = ThreadPoolExecutor(1, "store-writer")
        self._readers = ThreadPoolExecutor(4, "store-reader")

    @property
    def db(self) -> sqlite3.Connection:
        """The calling thread's own connection."""
        if not hasattr(self._local, "db"):
            self._local.db = self._connect(self.path)
            self._local.db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        db: sqlite3.Connection = self._local.db
        return db

    async def read(
        self, query: Callable[Concatenate[sqlite3.Connection, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        return await self._transact(self._readers, lambda db: query(db, *a, **k))

    async def write(
        self, change: Callable[Concatenate[sqlite3.Connection, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        return await self._transact(self._writer, lambda db: change(db, *a, **k))

    def uptime(self) -> float:
        """Seconds for which any server has run on this data."""
        return time.monotonic() - self._started

    async def save_uptime(self) -> None:
        await self.write(lambda db: db.execute("UPDATE clock SET uptime = ?", (self.uptime(),)))

    def close(self) -> None:
        self._writer.shutdown()
        self._readers.shutdown()
        self._open.close()

    async def _transact(
        self, threads: ThreadPoolExecutor, work: Callable[[sqlite3.Connection], T]
    ) -> T:
        def transaction() -> T:
            with self._explained(), self.db as db:
                db.execute("BEGIN")
                return work(db)

        return await asyncio.get_running_loop().run_in_executor(threads, transaction)

    def _connect(self, path: Path, timeout: float = 5) -> sqlite3.Connection:
        db = sqlite3.connect(path, timeout, isolation_level=None, check_same_thread=False)
        self._open.callback(db.close)
        return db

    def _lock(self, path: Path) -> None:
        """SQLite's lock works everywhere, and dies with the process."""
        try:
            self._connect(path, timeout=0).execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            reason = _("Another Rokumen is already using {folder}.", folder=str(path.parent))
            raise Refusal("data_in_use", reason) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            reason = _("The saved data cannot be used, so nothing changed: {why}", why=str(error))
            raise Refusal("storage", reason) from error
