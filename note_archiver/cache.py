"""Work on notes, kept by content. Disposable: any trouble with it costs only time."""

import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from note_archiver.state import cache_dir

VERSION = 7  # raise it when a profile or a vector is made differently
MAX_ROWS = 200_000
BATCH = 500


def recall(keys: Collection[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    wanted = list(keys)
    with suppress(sqlite3.Error, OSError), _database() as database:
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            found.update(
                database.execute(f"SELECT key, value FROM cache WHERE key IN ({','.join('?' * len(batch))})", batch)
            )
    return found


def remember(values: Mapping[str, bytes]) -> None:
    if values:
        with suppress(sqlite3.Error, OSError), _database() as database, database:
            database.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", values.items())
            database.execute("DELETE FROM cache WHERE rowid <= (SELECT max(rowid) FROM cache) - ?", [MAX_ROWS])


def happened_lately(event: str, seconds: float) -> bool:
    return time.time() - float(recall([event]).get(event, 0)) < seconds


def record(event: str) -> None:
    remember({event: str(time.time()).encode()})


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    file = cache_dir() / f"notes-{VERSION}.sqlite"
    try:
        for outdated in () if file.exists() else file.parent.glob("notes-*.sqlite"):
            outdated.unlink()
        with closing(sqlite3.connect(file, timeout=2)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, value BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            file.unlink(missing_ok=True)
        raise
