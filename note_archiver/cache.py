"""What is about no folder, such as a failed download. Disposable: any trouble with it costs only time."""

import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from note_archiver.state import cache_dir

VERSION = 14  # a file of any other version is deleted
MAX_ROWS = 200_000
BATCH = 500


def recall(keys: Collection[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    wanted = list(keys)
    with suppress(sqlite3.Error, OSError), _database() as database:
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            placeholders = ",".join("?" * len(batch))
            found.update(database.execute(f"SELECT key, value FROM cache WHERE key IN ({placeholders})", batch))
    return found


def remember(values: Mapping[str, bytes]) -> None:
    if values:
        with suppress(sqlite3.Error, OSError), _database() as database, database:
            database.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", values.items())
            database.execute("DELETE FROM cache WHERE rowid <= (SELECT max(rowid) FROM cache) - ?", [MAX_ROWS])


def happened_lately(event: str, seconds: float) -> bool:
    last_time = float(recall([event]).get(event, 0))
    return time.time() - last_time < seconds


def record(event: str) -> None:
    remember({event: str(time.time()).encode()})


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    file = cache_dir() / f"notes-{VERSION}.sqlite"
    _delete_other_versions(file)
    if not file.exists():
        file.touch(0o600)  # SQLite would let everyone read it
    try:
        with closing(sqlite3.connect(file, timeout=2)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, value BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            file.unlink(missing_ok=True)
        raise


def _delete_other_versions(current: Path) -> None:
    """They may hold text that is now withheld. One that is in use goes the next time."""
    for file in current.parent.glob("notes-*.sqlite*"):
        if not file.name.startswith(current.name):
            with suppress(OSError):
                file.unlink()
