"""The index's SQL. Each kind of row has a table, in which a row lives as long as some file has its content."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

FEW = 300  # rows, which are quicker to look up than to pick out of the whole table

RowKey = tuple[bytes, bytes]  # the digests of a file's content and, if it matters, of its name


class File(NamedTuple):
    """A file as it was last read. Its path and name are kept as digests, since either may hold a secret."""

    version: str  # empty if it was too fresh to be trusted
    size: int
    content: bytes
    name: bytes
    ignored: bool


@dataclass(frozen=True)
class Kind:
    """Something that is worked out from a file. It must not depend on which folder the file is in."""

    name: str  # letters and underscores
    version: str  # all else that the rows depend on, such as code and settings. They are dropped when it changes.
    named: bool = False  # whether it depends on the file's name, beyond its extension and what that withholds
    of_ignored: bool = False  # whether ignored notes have it too

    @property
    def table(self) -> str:
        return f"rows_{self.name}"

    def key(self, file: File) -> RowKey:
        return file.content, file.name if self.named else b""


def read_files(database: Connection) -> dict[bytes, File]:
    return {row[0]: File._make(row[1:]) for row in database.execute("SELECT * FROM files")}


def write_files(database: Connection, files: Mapping[bytes, File], gone: Collection[bytes] = ()) -> None:
    """And drop the rows that no file has a claim to any longer."""
    doubtful = {file.content for file in files.values() if file.ignored}
    for path in (*files, *gone):
        before = database.execute("SELECT content, name FROM files WHERE path = ?", [path]).fetchone()
        now = files.get(path)
        if before and (now is None or before != (now.content, now.name)):
            doubtful.add(before[0])
    database.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in gone])
    database.executemany("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", [(path, *files[path]) for path in files])
    for name, of_ignored in database.execute("SELECT name, of_ignored FROM kinds").fetchall():
        unclaimed = f"""
            DELETE FROM rows_{name} AS row WHERE content = ? AND NOT EXISTS (
                SELECT 1 FROM files
                WHERE files.content = row.content AND row.name IN (x'', files.name) AND files.ignored <= ?
            )
        """
        database.executemany(unclaimed, [(content, of_ignored) for content in doubtful])


def read_keys(database: Connection, kind: Kind) -> set[RowKey]:
    if not _is_current(database, kind):
        return set()
    return set(database.execute(f"SELECT content, name FROM {kind.table}"))


def read_rows(database: Connection, kind: Kind, keys: Collection[RowKey]) -> dict[RowKey, bytes]:
    """Those with these keys, and perhaps others."""
    if not _is_current(database, kind):
        return {}
    select = f"SELECT content, name, value FROM {kind.table}"
    if len(keys) > FEW:
        return {(content, name): value for content, name, value in database.execute(select)}
    rows = (row for key in keys for row in database.execute(f"{select} WHERE content = ? AND name = ?", key))
    return {(content, name): value for content, name, value in rows}


def write_rows(database: Connection, kind: Kind, rows: Mapping[RowKey, bytes]) -> None:
    if not _is_current(database, kind):
        database.execute(f"DROP TABLE IF EXISTS {kind.table}")
        database.execute(f"CREATE TABLE {kind.table} (content BLOB, name BLOB, value BLOB, UNIQUE (content, name))")
        database.execute("REPLACE INTO kinds VALUES (?, ?, ?)", [kind.name, kind.version, kind.of_ignored])
    database.executemany(f"REPLACE INTO {kind.table} VALUES (?, ?, ?)", [(*key, rows[key]) for key in rows])


def read_summary(database: Connection, name: str) -> bytes | None:
    row = database.execute("SELECT value FROM summaries WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def write_summary(database: Connection, name: str, value: bytes) -> None:
    if read_summary(database, name) != value:  # a write waits for the disk
        database.execute("REPLACE INTO summaries VALUES (?, ?)", [name, value])


def _is_current(database: Connection, kind: Kind) -> bool:
    row = database.execute("SELECT version FROM kinds WHERE name = ?", [kind.name]).fetchone()
    return bool(row) and row[0] == kind.version
