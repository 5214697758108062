"""The notes that the watcher must never move, and the filed ones that would join them if they became loose.

A note may be renamed, edited, or away for days, and the watcher may be stopped meanwhile. So each has a record
on disk, by which it is known again: from its text where that was read, and never from its inode alone.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from note_archiver.moving.changes import Move
from note_archiver.notes.names import base, folded, parent, says_nothing
from note_archiver.notes.note import Note
from note_archiver.notes.resemblance import sample_of, shingles, survives
from note_archiver.notes.scan import Version
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed
from note_archiver.reasons.watching import Waits
from note_archiver.state import write_atomically

FORMAT = 1
MISSING_KEPT = 20_000


@dataclass(frozen=True)
class Record:
    """A note as it was last seen."""

    path: str
    version: Version
    digest: str = ""  # empty if the note was blank, or not read
    sample: tuple[int, ...] = ()
    hold: Reason | None = None  # why it stays loose; None for a filed note

    @classmethod
    def of(cls, path: str, version: Version, note: Note | None, hold: Reason | None = None) -> "Record":
        if note is None or not note.text.strip():
            return cls(path, version, hold=hold)
        return cls(path, version, note.digest, sample_of(note), hold)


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
            if path in files and _is_still_there(record, files[path], notes.get(path)):
                if record.hold or not is_loose(path):  # else its folder has become an inbox
                    self._follow(record, path, files[path], notes.get(path))
            elif record.version.size:  # one empty note is like any other
                vanished.append(record)
        if vanished:
            self._strangers = {}
        self._missing = [*self._missing, *vanished][-MISSING_KEPT:]
        unknown = [path for path in files if path not in self._present]
        self._add_filed({path: files[path] for path in unknown if not is_loose(path)}, notes)
        self._find_returned({path: files[path] for path in unknown if is_loose(path)}, notes, vanished)

    def _follow(self, record: Record, path: str, version: Version, note: Note | None) -> None:
        is_unchanged = note.digest == record.digest if note else True
        if is_unchanged:
            same = (path, version) == (record.path, record.version)
            self._present[path] = record if same else replace(record, path=path, version=version)
        elif record.hold != Placed.DECLINED():  # which lasts until the note changes, as in a plan
            self._present[path] = Record.of(path, version, note, record.hold)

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
        index = _Index(self._missing, vanished)
        found = {path: record for path in unchecked if (record := index.find(path, files[path], notes.get(path)))}
        for path, record in found.items():
            hold = record.hold or Waits.TAKEN_OUT(folder=parent(record.path))
            self._follow(replace(record, hold=hold), path, files[path], notes.get(path))
            del self._strangers[path]
        returned = set(found.values())
        self._missing = [record for record in self._missing if record not in returned]

    def load(self) -> bool:
        """False if there is no usable file."""
        try:
            stored = json.loads(self._file.read_bytes())
            if stored["format"] != FORMAT:
                return False
            present = [_restored(*row) for row in stored["present"]]
            self._missing = [_restored(*row) for row in stored["missing"]]
        except (OSError, ValueError, LookupError, TypeError, StopIteration):
            return False
        self._present = {record.path: record for record in present}
        return True

    def save(self) -> None:
        present = list(self._present.values())
        if self._saved != (present, self._missing):
            rows = {"present": list(map(_stored, present)), "missing": list(map(_stored, self._missing))}
            write_atomically(self._file, json.dumps({"format": FORMAT, **rows}))
            self._saved = (present, list(self._missing))


class _Index:
    """Finds the record that a loose note belongs to, by the best evidence first."""

    def __init__(self, missing: list[Record], just_vanished: list[Record]) -> None:
        self._by_version = {record.version: record for record in missing}
        self._by_digest = {record.digest: record for record in missing if record.digest}
        self._by_path = {folded(record.path): record for record in missing}
        self._by_name = {folded(base(record.path)): record for record in just_vanished}
        self._by_shingle: dict[int, list[Record]] = {}
        for record in missing:
            for shingle in record.sample:
                self._by_shingle.setdefault(shingle, []).append(record)

    def find(self, path: str, version: Version, note: Note | None) -> Record | None:
        if version in self._by_version:
            return self._by_version[version]
        if note and note.digest in self._by_digest:
            return self._by_digest[note.digest]
        if note:
            found = shingles(note)
            candidates = (record for shingle in found for record in self._by_shingle.get(shingle, []))
            alike = next((record for record in candidates if survives(record.sample, found)), None)
            if alike:
                return alike
        same_path = self._by_path.get(folded(path))
        if same_path and not same_path.digest:  # its text is not known, so the path must do
            return same_path
        if says_nothing(path):
            return None
        return same_path or self._by_name.get(folded(base(path)))


def _is_still_there(record: Record, version: Version, note: Note | None) -> bool:
    """Whether the file at a record's path is that note, and not a new one with a name like Untitled.md."""
    if version == record.version or note is None or not record.sample or not says_nothing(record.path):
        return True
    if version.inode and version.inode == record.version.inode:  # it may have been rewritten in place
        return True
    return survives(record.sample, shingles(note))


def _stored(record: Record) -> list[object]:
    hold = record.hold.stored() if record.hold else None
    return [record.path, record.version, record.digest, record.sample, hold]


def _restored(path: str, version: list[int], digest: str, sample: list[int], hold: dict[str, Any] | None) -> Record:
    return Record(path, Version(*version), digest, tuple(sample), Reason.restored(hold) if hold else None)
