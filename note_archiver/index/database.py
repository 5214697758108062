"""A folder's SQLite file. It is disposable, so trouble with it costs time and never fails a command."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from note_archiver.state import cache_dir, private

T = TypeVar("T")

VERSION = 1  # raise it when the tables change, or more is withheld
WAIT_SECONDS = 5  # for another process to finish writing
BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED")
DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # the last is a table that is not as we made it
SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS files (
        path BLOB PRIMARY KEY, version TEXT, size INTEGER, content BLOB, name BLOB, ignored INTEGER
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS files_by_content ON files (content);
    CREATE TABLE IF NOT EXISTS kinds (name TEXT PRIMARY KEY, version TEXT, of_ignored INTEGER);
    CREATE TABLE IF NOT EXISTS summaries (name TEXT PRIMARY KEY, value BLOB);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class Outdated(sqlite3.DatabaseError):
    pass


class Database:
    """Each transaction opens the file anew, so any thread may call, and the file can be deleted between calls."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._memory: sqlite3.Connection | None = None  # once the file has proved unusable
        self._lock = threading.RLock()

    def run(self, work: Callable[[sqlite3.Connection], T], *, writes: bool = False) -> T:
        """As one transaction. After a fault `work` is run again, on an empty database."""
        with self._lock:
            if self._memory is None:
                with suppress(sqlite3.DatabaseError, OSError):
                    return self._run_on_disk(work, writes)
                self._memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            return _transact(self._memory, work, writes)

    def _run_on_disk(self, work: Callable[[sqlite3.Connection], T], writes: bool) -> T:
        try:
            with closing(self._connect()) as connection:
                return _transact(connection, work, writes)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(BUSY):
                raise
            delete(self._name)  # even on a full disk, or it would go on holding notes that were deleted
            if code and not code.startswith(DAMAGED):
                raise
        with closing(self._connect()) as connection:
            return _transact(connection, work, writes)

    def _connect(self) -> sqlite3.Connection:
        file = index_file(self._name)
        if not file.exists():
            file.touch(0o600)  # SQLite would let everyone read it
        return sqlite3.connect(file, timeout=WAIT_SECONDS, isolation_level=None)


def index_file(name: str) -> Path:
    """`name` is that of the notes folder's state directory."""
    return private(cache_dir() / "index") / f"{name}.sqlite"


def delete(name: str) -> None:
    """With all that lies beside it: SQLite's journal, and the kept engine."""
    for file in index_file(name).parent.glob(f"{name}.*"):
        file.unlink(missing_ok=True)


def _transact(connection: sqlite3.Connection, work: Callable[[sqlite3.Connection], T], writes: bool) -> T:
    """With a rollback journal, since a write-ahead log would keep the text of deleted notes."""
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version == 0:
        connection.executescript(SCHEMA)
    elif version != VERSION:
        raise Outdated
    with connection:
        connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        return work(connection)
