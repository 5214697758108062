"""What is kept of a note, and how it is matched with a file: by its text or name, and never by its inode alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from note_archiver.known_notes.resemblance import sample_of, shingles, survives
from note_archiver.notes.names import base, folded, says_nothing, stem
from note_archiver.notes.note import Note
from note_archiver.notes.scan import Version
from note_archiver.reasons import Reason

UNOPENED = Version(size=-1, modified_ns=0, inode=0)  # of a note that is in the cloud, say
DEFAULT_NAME = re.compile(
    r"""(?: untitled | unnamed | unbenannt | sans[ ]titre | sin[ ]título | без[ ]названия | 제목[ ]없음
          | 无标题 | 無題 | 未命名 | 新建\w* | new[ ](?:text[ ])?(?:document|note|file)
        ) [\W\d_]*  # and the number that an app adds""",
    re.VERBOSE,
)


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

    @property
    def is_recognisable(self) -> bool:
        """One empty Untitled.md is like any other."""
        return bool(self.version.size) or not says_nothing(self.path)

    def is_replaced_by(self, note: Note) -> bool:
        """Whether the note now at its path is a new one. A scratch pad that is emptied and filled again is not."""
        if note.digest == self.digest or not self.sample:
            return False
        return bool(DEFAULT_NAME.fullmatch(folded(stem(self.path)))) and shingles(note).isdisjoint(self.sample)

    def stored(self) -> list[object]:
        return [self.path, self.version, self.digest, self.sample, self.hold.stored() if self.hold else None]

    @classmethod
    def restored(cls, row: list[Any]) -> "Record":
        path, version, digest, sample, hold = row
        return cls(path, Version(*version), digest, tuple(sample), Reason.restored(hold) if hold else None)


class MissingIndex:
    """Finds the record that a loose note belongs to, by the best evidence first."""

    def __init__(self, missing: Sequence[Record], just_vanished: Sequence[Record]) -> None:
        self._by_version = {record.version: record for record in missing if record.version != UNOPENED}
        self._by_digest = {record.digest: record for record in missing if record.digest}
        self._by_path = {folded(record.path): record for record in missing}
        self._by_name = {folded(base(record.path)): record for record in just_vanished}
        self._by_shingle: dict[int, list[Record]] = {}
        for record in missing:
            for shingle in record.sample:
                self._by_shingle.setdefault(shingle, []).append(record)

    def find(self, path: str, version: Version, note: Note | None) -> Record | None:
        return self._by_file(version, note) or self._by_text(note) or self._by_place(path)

    def _by_file(self, version: Version, note: Note | None) -> Record | None:
        """Where inodes are 0, two files may have one version, so a text that is known must agree."""
        record = self._by_version.get(version)
        if record and record.digest and note and note.digest != record.digest:
            return None
        return record

    def _by_text(self, note: Note | None) -> Record | None:
        if note is None:
            return None
        if note.digest in self._by_digest:
            return self._by_digest[note.digest]
        found = shingles(note)
        candidates = (record for shingle in found for record in self._by_shingle.get(shingle, []))
        return next((record for record in candidates if survives(record.sample, found)), None)

    def _by_place(self, path: str) -> Record | None:
        same_path = self._by_path.get(folded(path))
        if same_path and not same_path.digest:  # its text is not known, so the path must do
            return same_path
        if DEFAULT_NAME.fullmatch(folded(stem(path))):
            return None
        return same_path or self._by_name.get(folded(base(path)))
