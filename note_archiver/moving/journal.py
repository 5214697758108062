"""Every run, written down before it starts. This is user data: never rebuilt, never dropped."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.file_id import FileId
from note_archiver.moving.changes import Changes, Edit, Move, PlanCopy, Tally
from note_archiver.moving.fingerprint import Fingerprint
from note_archiver.moving.runs import Origin, Phase, Record, Run, State
from note_archiver.notes.scan import Version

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
    """,
    """
    ALTER TABLE runs ADD COLUMN outline TEXT;
    ALTER TABLE runs ADD COLUMN remaining TEXT;
    ALTER TABLE moves ADD COLUMN fingerprint TEXT;
    ALTER TABLE moves ADD COLUMN takes_back TEXT;
    CREATE TABLE new_ids (run INTEGER, old TEXT, new TEXT);
    """,
]


class Journal:
    def __init__(self, directory: Path) -> None:
        self.file = directory / "journal.sqlite"

    def runs(self, *states: State) -> list[Run]:
        """The oldest first; of any state if none is given."""
        condition = f"WHERE state IN ({','.join('?' * len(states))})" if states else ""
        with self._open() as database:
            query = f"SELECT id, time, origin, state, summary, outline FROM runs {condition} ORDER BY id"
            return [
                Run(number, started, origin, state, _summary(outline) if outline else sentence)
                for number, started, origin, state, sentence, outline in database.execute(query, states)
            ]

    def begin(self, changes: Changes, origin: Origin, fingerprints: list[Fingerprint]) -> Run:
        plan = changes.plan
        about = {
            "new_folders": changes.new_folders,
            "removed_folders": changes.removed_folders,
            "spared": changes.spared,
            "plan_path": plan.path if plan else None,
        }
        outline = _outline(changes)
        started = time.time()
        with self._open() as database:
            cursor = database.execute(
                "INSERT INTO runs (time, origin, state, outline, about, plan) VALUES (?, ?, 'applying', ?, ?, ?)",
                (started, origin, outline, json.dumps(about), zlib.compress(plan.data) if plan else None),
            )
            run = Run(cursor.lastrowid or 0, started, origin, "applying", _summary(outline))
            stored = [json.dumps(fingerprint.stored()) for fingerprint in fingerprints]
            _add_steps(database, run, "apply", changes, "fingerprint", stored)
        return run

    def begin_undo(self, run: Run, changes: Changes) -> None:
        with self._open() as database:
            targets = [json.dumps(changes.takes_back[move.source]) for move in changes.moves]
            _add_steps(database, run, "undo", changes, "takes_back", targets)
            database.execute("UPDATE runs SET state = 'undoing' WHERE id = ?", [run.id])

    def withdraw(self, run: Run, phase: Phase, changes: Changes) -> None:
        """Strike out what was just begun, once the disk is as it was before."""
        with self._open() as database:
            for table, count in (("moves", len(changes.moves)), ("edits", len(changes.edits))):
                latest = f"SELECT rowid FROM {table} WHERE run = ? ORDER BY rowid DESC LIMIT ?"
                database.execute(f"DELETE FROM {table} WHERE rowid IN ({latest})", [run.id, count])
            if phase == "apply":
                database.execute("DELETE FROM runs WHERE id = ?", [run.id])
            else:
                database.execute("UPDATE runs SET state = ? WHERE id = ?", [run.state, run.id])

    def finish(self, run: Run, phase: Phase, changes: Changes, new_ids: dict[FileId, FileId]) -> None:
        state: State = "applied"
        remaining = None
        if phase == "undo":
            state = "partly undone" if changes.remaining else "undone"
            remaining = json.dumps(changes.remaining)
        with self._open() as database:
            database.execute("UPDATE runs SET state = ?, remaining = ? WHERE id = ?", [state, remaining, run.id])
            rows = ((run.id, json.dumps(old), json.dumps(new)) for old, new in new_ids.items())
            database.executemany("INSERT INTO new_ids VALUES (?, ?, ?)", rows)

    def changes(self, run: Run, phase: Phase = "apply") -> Changes:
        where = "WHERE run = ? AND phase = ? ORDER BY rowid"
        with self._open() as database:
            stored, plan = database.execute("SELECT about, plan FROM runs WHERE id = ?", [run.id]).fetchone()
            about = json.loads(stored)
            moves = [_move(row) for (row,) in database.execute(f"SELECT move FROM moves {where}", [run.id, phase])]
            rows = database.execute(f"SELECT path, before, after FROM edits {where}", [run.id, phase])
            edits = [Edit(json.loads(path), zlib.decompress(old), zlib.decompress(new)) for path, old, new in rows]
            copy = PlanCopy(about["plan_path"], zlib.decompress(plan)) if plan else None
        spared = [(path, target) for path, target in about["spared"]]
        return Changes(about["new_folders"], moves, edits, about["removed_folders"], copy, spared)

    def record(self, run: Run) -> Record:
        record = Record(run, self.changes(run), self.changes(run, "undo"))
        with self._open() as database:
            query = "SELECT phase, move, fingerprint, takes_back FROM moves WHERE run = ? ORDER BY rowid"
            for phase, row, fingerprint, takes_back in database.execute(query, [run.id]):
                move = _move(row)
                if phase == "undo":
                    record.sent_back_to[json.loads(takes_back) if takes_back else move.source] = move.target
                elif fingerprint:
                    record.fingerprints[move] = Fingerprint.restored(json.loads(fingerprint))
            (remaining,) = database.execute("SELECT remaining FROM runs WHERE id = ?", [run.id]).fetchone()
            record.remaining = set(json.loads(remaining)) if remaining else None
            for old, new in database.execute("SELECT old, new FROM new_ids WHERE run >= ?", [run.id]):
                record.new_ids[FileId(*json.loads(old))] = FileId(*json.loads(new))
        return record

    def plan(self, run: Run) -> bytes:
        with self._open() as database:
            (plan,) = database.execute("SELECT plan FROM runs WHERE id = ?", [run.id]).fetchone()
            return zlib.decompress(plan) if plan else b""

    def moves(self, since_run: int = 0) -> list[tuple[int, Phase, Move]]:
        """Every move with its run, in the order they were made."""
        with self._open() as database:
            rows = database.execute("SELECT run, phase, move FROM moves WHERE run > ? ORDER BY rowid", [since_run])
            return [(run, phase, _move(move)) for run, phase, move in rows]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the disk when it ends."""
        try:
            with closing(sqlite3.connect(self.file, timeout=30)) as database:
                self._migrate(database)
                with database:
                    yield database
        except sqlite3.OperationalError as error:
            raise ArchiverError(f"The history in {self.file} cannot be used: {error}.") from error
        except (sqlite3.DatabaseError, zlib.error, ValueError) as error:
            raise ArchiverError(
                f"The history in {self.file} is damaged ({error}). It was left as it is. "
                "Restore it from a backup, or move it away to start a new history."
            ) from error

    def _migrate(self, database: sqlite3.Connection) -> None:
        if _format(database) == len(MIGRATIONS):
            return
        with database:
            database.execute("BEGIN IMMEDIATE")  # another process may be doing the same
            version = _format(database)
            if version > len(MIGRATIONS):
                raise ArchiverError(f"The history in {self.file} is from a newer note-archiver. Upgrade to use it.")
            for statement in "".join(MIGRATIONS[version:]).split(";"):
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _add_steps(
    database: sqlite3.Connection, run: Run, phase: Phase, changes: Changes, column: str, values: list[str]
) -> None:
    """Each move gets one of `values` in `column`. Paths are kept as JSON, which can hold any name."""
    moves = map(_stored, changes.moves)
    database.executemany(
        f"INSERT INTO moves (run, phase, move, {column}) VALUES (?, ?, ?, ?)",
        ((run.id, phase, move, value) for move, value in zip(moves, values, strict=True)),
    )
    database.executemany(
        "INSERT INTO edits VALUES (?, ?, ?, ?, ?)",
        ((run.id, phase, json.dumps(e.path), zlib.compress(e.before), zlib.compress(e.after)) for e in changes.edits),
    )


def _outline(changes: Changes) -> str:
    notes = [move for move in changes.moves if not move.is_attachment]
    if len(notes) == 1:
        slash = "/" if notes[0].is_folder else ""
        return json.dumps({"source": notes[0].source + slash, "target": notes[0].target + slash})
    return json.dumps({"tally": asdict(changes.tally())})


def _summary(outline: str) -> str:
    values = json.loads(outline)
    if "tally" in values:
        return str(Tally(**values["tally"]))
    return f"{values['source']} → {values['target']}".encode(errors="replace").decode()


def _stored(move: Move) -> str:
    fields = [move.source, move.target, move.version, move.is_attachment, move.digest]
    if move.is_folder:
        fields += [move.is_folder, move.files]
    return json.dumps(fields)


def _move(row: str) -> Move:
    source, target, version, *rest = json.loads(row)
    return Move(source, target, Version(*version), *rest)
