"""Every run, written down before it starts. This is user data: never rebuilt, never dropped."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from note_archiver.errors import ArchiverError
from note_archiver.moving.changes import Changes, Edit, Move, PlanCopy
from note_archiver.notes.scan import Version

State = Literal["applying", "applied", "undoing", "undone"]
Origin = Literal["plan", "watch"]
Phase = Literal["apply", "undo"]

# One script for each format version. A released script never changes: add the next one.
MIGRATIONS = [
    """
    CREATE TABLE IF NOT EXISTS runs (
        id INTEGER PRIMARY KEY, time REAL, origin TEXT, state TEXT, summary TEXT, about TEXT, plan BLOB
    );
    CREATE TABLE IF NOT EXISTS moves (run INTEGER, phase TEXT, move TEXT);
    CREATE TABLE IF NOT EXISTS edits (run INTEGER, phase TEXT, path TEXT, before BLOB, after BLOB);
    CREATE INDEX IF NOT EXISTS runs_by_state ON runs (state);
    CREATE INDEX IF NOT EXISTS moves_by_run ON moves (run);
    CREATE INDEX IF NOT EXISTS edits_by_run ON edits (run);
    """
]


@dataclass(frozen=True)
class Run:
    id: int
    time: float
    origin: Origin
    state: State
    summary: str

    @property
    def is_cut_short(self) -> bool:
        return self.state in ("applying", "undoing")

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.time))

    @property
    def status(self) -> str:
        return {"applying": "interrupted", "undoing": "undo interrupted"}.get(self.state, self.state)


class Journal:
    def __init__(self, directory: Path) -> None:
        self.file = directory / "journal.sqlite"

    def runs(self, *states: State) -> list[Run]:
        """The oldest first; of any state if none is given."""
        condition = f"WHERE state IN ({','.join('?' * len(states))})" if states else ""
        with self._open() as database:
            query = f"SELECT id, time, origin, state, summary FROM runs {condition} ORDER BY id"
            return [Run(*row) for row in database.execute(query, states)]

    def begin(self, changes: Changes, origin: Origin) -> Run:
        plan, notes = changes.plan, [move for move in changes.moves if not move.is_attachment]
        about = {
            "new_folders": changes.new_folders,
            "removed_folders": changes.removed_folders,
            "spared": changes.spared,
            "plan_path": plan and plan.path,
        }
        summary = f"{notes[0].source} → {notes[0].target}" if len(notes) == 1 else changes.summary()
        row = (time.time(), origin, "applying", summary.encode(errors="replace").decode())
        with self._open() as database:
            insert = "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)"
            cursor = database.execute(insert, (*row, json.dumps(about), plan and zlib.compress(plan.data)))
            run = Run(cursor.lastrowid or 0, row[0], origin, "applying", row[3])
            self._add_steps(database, run, "apply", changes)
        return run

    def begin_undo(self, run: Run, changes: Changes) -> None:
        with self._open() as database:
            self._add_steps(database, run, "undo", changes)
            database.execute("UPDATE runs SET state = 'undoing' WHERE id = ?", [run.id])

    def finish(self, run: Run, state: State) -> None:
        with self._open() as database:
            database.execute("UPDATE runs SET state = ? WHERE id = ?", [state, run.id])

    def changes(self, run: Run, phase: Phase = "apply") -> Changes:
        with self._open() as database:
            about, plan = database.execute("SELECT about, plan FROM runs WHERE id = ?", [run.id]).fetchone()
            about, where = json.loads(about), "WHERE run = ? AND phase = ? ORDER BY rowid"
            moves = [_move(row) for (row,) in database.execute(f"SELECT move FROM moves {where}", [run.id, phase])]
            edits = [
                Edit(json.loads(path), zlib.decompress(before), zlib.decompress(after))
                for path, before, after in database.execute(
                    f"SELECT path, before, after FROM edits {where}", [run.id, phase]
                )
            ]
            copy = PlanCopy(about["plan_path"], zlib.decompress(plan)) if plan else None
        spared = [(path, target) for path, target in about["spared"]]
        return Changes(about["new_folders"], moves, edits, about["removed_folders"], copy, spared)

    def plan(self, run: Run) -> bytes:
        with self._open() as database:
            (plan,) = database.execute("SELECT plan FROM runs WHERE id = ?", [run.id]).fetchone()
            return zlib.decompress(plan) if plan else b""

    def moves(self, since_run: int = 0) -> list[tuple[int, Phase, Move]]:
        """Every move with its run, in the order they were made."""
        with self._open() as database:
            rows = database.execute("SELECT run, phase, move FROM moves WHERE run > ? ORDER BY rowid", [since_run])
            return [(run, phase, _move(move)) for run, phase, move in rows]

    @staticmethod
    def _add_steps(database: sqlite3.Connection, run: Run, phase: Phase, changes: Changes) -> None:
        # Paths are kept as JSON, which can hold a name that is not valid Unicode.
        database.executemany(
            "INSERT INTO moves VALUES (?, ?, ?)",
            (
                (run.id, phase, json.dumps([m.source, m.target, m.version, m.is_attachment, m.digest]))
                for m in changes.moves
            ),
        )
        database.executemany(
            "INSERT INTO edits VALUES (?, ?, ?, ?, ?)",
            (
                (run.id, phase, json.dumps(e.path), zlib.compress(e.before), zlib.compress(e.after))
                for e in changes.edits
            ),
        )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the disk when it ends."""
        try:
            with closing(sqlite3.connect(self.file, timeout=30)) as database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > len(MIGRATIONS):
                    raise ArchiverError(f"The history in {self.file} is from a newer note-archiver. Upgrade to use it.")
                for number, script in enumerate(MIGRATIONS[version:], version + 1):
                    database.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT;")
                with database:
                    yield database
        except sqlite3.OperationalError as error:
            raise ArchiverError(f"The history in {self.file} cannot be used: {error}.") from error
        except (sqlite3.DatabaseError, zlib.error, ValueError) as error:
            raise ArchiverError(
                f"The history in {self.file} is damaged ({error}). It was left as it is. "
                "Restore it from a backup, or move it away to start a new history."
            ) from error


def _move(row: str) -> Move:
    source, target, version, is_attachment, digest = json.loads(row)
    return Move(source, target, Version(*version), is_attachment, digest)
