"""What is kept of a note, and how it is matched with a file: by its text or name, and never by its inode alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from note_archiver.notes.names import base, folded, says_nothing, stem
from note_archiver.notes.note import Note, digest_of
from note_archiver.notes.resemblance import phrases_in, sample, surviving_share, words_in
from note_archiver.notes.scan import Version
from note_archiver.notes.secrets import HIDDEN
from note_archiver.reasons import Reason

SAMPLED_CHARACTERS = 2000
SAMPLE_SIZE = 16
SAME_NOTE = 0.5  # more than this share of a note's sample survives ordinary editing
PSEUDONYM_MARK = "\0"  # no name on disk has it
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
        return cls(path, version, note.digest, _sample_of(note), hold)

    @property
    def is_recognisable(self) -> bool:
        """One empty Untitled.md is like any other."""
        return bool(self.version.size) or not says_nothing(self.path)

    def is_replaced_by(self, note: Note) -> bool:
        """Whether the note now at its path is a new one. A scratch pad that is emptied and filled again is not."""
        if note.digest == self.digest or not self.sample:
            return False
        return bool(DEFAULT_NAME.fullmatch(folded(stem(self.path)))) and _phrases_of(note).isdisjoint(self.sample)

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
        self._by_phrase: dict[int, list[Record]] = {}
        for record in missing:
            for phrase in record.sample:
                self._by_phrase.setdefault(phrase, []).append(record)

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
        found = _phrases_of(note)
        candidates = (record for phrase in found for record in self._by_phrase.get(phrase, []))
        return next((record for record in candidates if _survives(record.sample, found)), None)

    def _by_place(self, path: str) -> Record | None:
        spellings = (path, pseudonym(path))  # it may have been ignored until now
        same_path = _first(self._by_path, spellings)
        if same_path and not same_path.digest:  # its text is not known, so the path must do
            return same_path
        if DEFAULT_NAME.fullmatch(folded(stem(path))):
            return None
        return same_path or _first(self._by_name, [base(spelling) for spelling in spellings])


def pseudonym(path: str) -> str:
    """What is kept in place of an ignored note's path: a hash of each name in it."""
    return "/".join(PSEUDONYM_MARK + digest_of(folded(name))[:16] for name in path.split("/"))


def are_versions(one: Note, other: Note) -> bool:
    """Whether either could have been edited into the other."""
    if one.digest == other.digest:
        return True
    return _survives(_sample_of(one), _phrases_of(other)) or _survives(_sample_of(other), _phrases_of(one))


def _first(records: dict[str, Record], keys: Sequence[str]) -> Record | None:
    return next((records[key] for key in map(folded, keys) if key in records), None)


def _sample_of(note: Note) -> tuple[int, ...]:
    """Secrets are left out, since it is stored."""
    return sample(words_in(_without_secrets(note)[:SAMPLED_CHARACTERS]), SAMPLE_SIZE)


def _phrases_of(note: Note) -> set[int]:
    return phrases_in(words_in(_without_secrets(note)))


def _without_secrets(note: Note) -> str:
    return note.masked.replace(HIDDEN, "")  # or all lists of passwords would be alike


def _survives(old_sample: Sequence[int], phrases: set[int]) -> bool:
    return surviving_share(old_sample, phrases) > SAME_NOTE
