"""The facts and dates of a folder's notes. Filed notes come from the index, so only changed ones are read."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from note_archiver.errors import Unreadable
from note_archiver.events import Report, counted
from note_archiver.index.staleness import code_version
from note_archiver.index.store import Kind, Store
from note_archiver.moving.link_edits import originals
from note_archiver.notes.dates import Dated, Dates
from note_archiver.notes.facts import Facts, blob_ids
from note_archiver.notes.git_dates import GitLog
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.note import Note, Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings


@dataclass(frozen=True)
class Record:
    """One note. What is costly to know of it is worked out when a condition first asks."""

    path: str
    facts: Facts
    catalogue: "Catalogue"
    note: Note | None = None  # if it has been read anyway

    @cached_property
    def created(self) -> Dated | None:
        return self.catalogue.dates.created(self.path, self._with_blobs)

    @cached_property
    def changed(self) -> Dated | None:
        return self.catalogue.dates.changed(self.path, self._with_blobs)

    @cached_property
    def text(self) -> str:
        with suppress(Unreadable):
            return (self.note or self.catalogue.reader.note(self.path)).text
        return ""

    def values(self, keys: Sequence[str]) -> list[tuple[str, str]]:
        """Each value under these keys, with its key."""
        return [(key, value) for key in keys for value in self.facts.properties.get(key, ())]

    @cached_property
    def _with_blobs(self) -> Facts:
        if self.note is None:
            return self.facts
        with suppress(Unreadable):
            return Facts(self.facts.properties, blobs=blob_ids(self.catalogue.sandbox.read(self.path)))
        return self.facts


class Catalogue:
    """Of the files in one listing."""

    def __init__(
        self,
        sandbox: Sandbox,
        settings: Settings,
        listing: Listing,
        store: Store,
        state: Path,
        git: GitLog,
        report: Report,
    ) -> None:
        self.sandbox = sandbox
        self.listing = listing
        self.reader = Reader(sandbox, settings.candidate_encodings)
        self.dates = Dates(listing, git, lambda: originals(state))
        self._settings = settings
        self._store = store
        self._is_refreshed = False
        self.report = report
        self._records: dict[str, Record] = {}

    @cached_property
    def patterns(self) -> IgnorePatterns:
        return IgnorePatterns(self.sandbox, self._settings, self.listing)

    def records(self, paths: Collection[str]) -> dict[str, Record]:
        """Of those that can be read. Ignored notes are not."""
        new = [path for path in paths if path not in self._records and not self.patterns.ignores(path)]
        if new:
            kind = Kind("facts", f"{code_version()} {self._settings.encodings}")
            self.refresh_index()
            rows = self._store.fill(kind, new, self._study, self._counted)
            self._records |= {path: Record(path, Facts.unpack(row), self) for path, row in rows.items()}
        return {path: self._records[path] for path in paths if path in self._records}

    def changed(self, path: str) -> Dated | None:
        """Of any file. One whose record has not been asked for goes by its name and its own date."""
        record = self._records.get(path)
        return record.changed if record else self.dates.changed(path, Facts())

    def refresh_index(self) -> None:
        """Once for the listing."""
        if not self._is_refreshed:
            self._store.refresh(self.listing, self.patterns.ignores)
            self._is_refreshed = True

    def _counted(self, paths: list[str]) -> Iterable[str]:
        return counted(paths, Stage.READING(), self.report)

    def _study(self, path: str, data: bytes) -> bytes:
        return Facts.of(Note.of(path, self.reader.text_of(path, data)), data).pack()
