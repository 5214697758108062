"""The notes that the watcher must never move, and the filed ones that would join them if they became loose.

A note may be renamed, edited, or away for days, and the watcher may be stopped meanwhile. So each has a record
on disk, by which it is known again.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from note_archiver.known_notes.record import PSEUDONYM_MARK, MissingIndex, Record, pseudonym
from note_archiver.moving.changes import Move
from note_archiver.notes.names import parent
from note_archiver.notes.note import Note
from note_archiver.notes.scan import Version
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed
from note_archiver.reasons.watching import Waits
from note_archiver.state import write_atomically

FORMAT = 1
MISSING_KEPT = 20_000


class KnownNotes:
    def __init__(self, state: Path) -> None:
        self._file = state / "known-notes.json"
        self._present: dict[str, Record] = {}
        self._missing: list[Record] = []  # the oldest first
        self._strangers: dict[str, Version] = {}  # loose notes that are like none of the missing
        self._saved: object = None

    def hold_on(self, path: str) -> Reason | None:
        return self._present[path].hold if path in self._present else None

    def hold(self, path: str, version: Version, note: Note | None, reason: Reason) -> None:
        self._present[path] = Record.of(path, version, note, reason)

    def moved(self, move: Move, note: Note | None) -> None:
        self._present.pop(move.source, None)
        if parent(move.target):
            self._present[move.target] = Record.of(move.target, move.version, note)

    def update(self, files: Mapping[str, Version], notes: Mapping[str, Note], is_loose: Callable[[str], bool]) -> None:
        """Catch up with all the note `files` in the folder, of which `notes` were read."""
        before = self._present
        self._present = {}
        vanished = []
        for path, record in before.items():
            note = notes.get(path)
            is_replaced = note is not None and record.is_replaced_by(note)
            if path not in files or is_replaced:
                if record.is_recognisable:
                    vanished.append(record)
            elif record.hold or not is_loose(path):  # else its folder has become an inbox
                self._follow(record, path, files[path], note)
        vanished = self._follow_ignored(vanished, files)
        if vanished:
            self._strangers = {}
        self._missing = [*self._missing, *vanished][-MISSING_KEPT:]
        unknown = [path for path in files if path not in self._present]
        self._add_filed({path: files[path] for path in unknown if not is_loose(path)}, notes)
        self._find_returned({path: files[path] for path in unknown if is_loose(path)}, notes, vanished)

    def _follow(self, record: Record, path: str, version: Version, note: Note | None) -> None:
        if note is None or note.digest == record.digest:
            same = (path, version) == (record.path, record.version)
            self._present[path] = record if same else replace(record, path=path, version=version)
        elif record.hold != Placed.DECLINED():  # which lasts until the note changes, as in a plan
            self._present[path] = Record.of(path, version, note, record.hold)

    def _follow_ignored(self, vanished: list[Record], files: Mapping[str, Version]) -> list[Record]:
        """A note that is ignored from now on keeps its hold, but not its path. Returns the others."""
        others = []
        for record in vanished:
            name = pseudonym(record.path)
            if name in files:
                self._present[name] = Record(name, files[name], hold=record.hold)
            else:
                others.append(record)
        return others

    def _add_filed(self, files: Mapping[str, Version], notes: Mapping[str, Note]) -> None:
        """A missing note that turns up in a folder is missing no more."""
        records = {path: Record.of(path, version, notes.get(path)) for path, version in files.items()}
        self._present |= records
        digests = {record.digest for record in records.values()} - {""}
        versions = set(files.values())
        self._missing = [old for old in self._missing if old.digest not in digests and old.version not in versions]

    def _find_returned(self, files: Mapping[str, Version], notes: Mapping[str, Note], vanished: list[Record]) -> None:
        """Hold each loose note that is one of the missing."""
        unchecked = [path for path, version in files.items() if self._strangers.get(path) != version]
        self._strangers = dict(files)
        if not unchecked or not self._missing:
            return
        index = MissingIndex(self._missing, vanished)
        returned = set()
        for path in unchecked:
            record = index.find(path, files[path], notes.get(path))
            if record is None:
                continue
            returned.add(record)
            hold = record.hold or _taken_out_of(parent(record.path))
            self._follow(replace(record, hold=hold), path, files[path], notes.get(path))
            del self._strangers[path]
        self._missing = [record for record in self._missing if record not in returned]

    def load(self) -> bool:
        """False if there is no usable file."""
        try:
            stored = json.loads(self._file.read_bytes())
            if stored["format"] != FORMAT:
                return False
            present = [Record.restored(row) for row in stored["present"]]
            self._missing = [Record.restored(row) for row in stored["missing"]]
        except (OSError, ValueError, LookupError, TypeError, StopIteration):
            return False
        self._present = {record.path: record for record in present}
        return True

    def save(self) -> None:
        present = list(self._present.values())
        if self._saved != (present, self._missing):
            rows = {"present": list(map(Record.stored, present)), "missing": list(map(Record.stored, self._missing))}
            write_atomically(self._file, json.dumps({"format": FORMAT, **rows}))
            self._saved = (present, list(self._missing))


def _taken_out_of(folder: str) -> Reason:
    return Waits.WAS_IGNORED() if folder.startswith(PSEUDONYM_MARK) else Waits.TAKEN_OUT(folder=folder)
