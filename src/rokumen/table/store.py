"""The SQLite database, and the threads that keep it off the event loop."""

import asyncio
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.table.migrations import migrate

_ = phrasebook(__name__)

P = ParamSpec("P")
T = TypeVar("T")


def damaged(why: object) -> Refusal:
    return Refusal("storage", _("This room's saved data is damaged: {why}", why=why))


class Store:
    """One thread writes, a few read, and one scans. A write is on the disk when it returns."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "rokumen.sqlite3"
        self._local = threading.local()
        with ExitStack() as self._open, self._explained(f" ({self.path})"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock(folder / "server.lock")
            migrate(self.db, folder / "backups")
            self.db.execute("PRAGMA journal_mode = WAL")
            (uptime,) = self.db.execute("SELECT uptime FROM clock").fetchone()
            self._open = self._open.pop_all()
        self._started: float = time.monotonic() - uptime
        self._writer = ThreadPoolExecutor(1, "store-writer")
        self._readers = ThreadPoolExecutor(4, "store-reader")
        self._scanner = ThreadPoolExecutor(1, "store-scanner")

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

    async def scan(
        self, query: Callable[Concatenate[sqlite3.Connection, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        """Read through a whole log or history. Scans wait for each other, and play for none."""
        return await self._transact(self._scanner, lambda db: query(db, *a, **k))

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
        for threads in (self._writer, self._readers, self._scanner):
            threads.shutdown()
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
    def _explained(self, where: str = "") -> Iterator[None]:
        """Only the host is told ``where``: a path holds their user name."""
        try:
            yield
        except (msgspec.DecodeError, UnicodeDecodeError, zlib.error) as error:
            raise damaged(error) from error
        except (sqlite3.DatabaseError, OSError) as error:
            why = f"{error}{where}"
            reason = _("The saved data cannot be used, so nothing changed: {why}", why=why)
            raise Refusal("storage", reason) from error
