"""A note as it was read."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from note_archiver.errors import ArchiverError, Unreadable
from note_archiver.events import Report, counted, silent
from note_archiver.notes.documents import EXTRACTORS, document_text
from note_archiver.notes.names import TEXT_SUFFIXES, suffix
from note_archiver.notes.outline import Outline, outline
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.text import decode
from note_archiver.settings import FOLDER_FILE, Settings, load_settings
from note_archiver.state import config_file

HEAD, TAIL = 10_000, 2_000


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    text: str  # of a long note, the head and the tail
    digest: str  # of the whole text, so the same in any encoding

    def outline(self) -> Outline:
        return outline(self.text, org=suffix(self.path) == ".org")


@dataclass
class Reading:
    """What was really read in this run. The evidence check trusts nothing else."""

    notes: dict[str, Note] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


class Reader:
    """A notes folder together with the settings that say how to read it."""

    def __init__(self, folder: Path | str, *, forgiving: bool = False, **flags: Any) -> None:
        """Undo is `forgiving`: a mistake in the settings must not stand between users and their notes."""
        self.sandbox, self._flags = Sandbox(folder), flags
        if not forgiving:
            self.settings = self.read_settings()

    @cached_property
    def settings(self) -> Settings:
        try:
            return self.read_settings()
        except ArchiverError:
            return Settings()

    def read_settings(self) -> Settings:
        return load_settings(user_config_text(), self.own_file(FOLDER_FILE), self.sandbox.root, **self._flags)

    def own_file(self, path: str) -> str:
        """The text of a settings file, which may be hidden or absent."""
        try:
            return decode(self.sandbox.read(path, hidden=True)) if self.sandbox.exists(path) else ""
        except Unreadable as error:
            raise ArchiverError(f"{self.sandbox.root / path}: {error}") from error

    def text(self, path: str) -> str:
        if is_document(path):
            return document_text(suffix(path), self.sandbox.read(path))
        return decode(self.sandbox.read(path), self.settings.candidate_encodings)

    def note(self, path: str) -> Note:
        text = self.text(path)
        digest = digest_of(text)
        return Note(path, text if len(text) <= HEAD + TAIL else f"{text[:HEAD]}\n{text[-TAIL:]}", digest)

    def read(self, paths: Collection[str], report: Report = silent) -> Reading:
        reading = Reading()
        for path in counted(paths, "Reading notes", report):
            try:
                reading.notes[path] = self.note(path)
            except Unreadable as error:
                reading.failed[path] = str(error)
        return reading


def user_config_text() -> str:
    try:
        return decode(config_file().read_bytes()) if config_file().exists() else ""
    except Unreadable as error:
        raise ArchiverError(f"{config_file()}: {error}") from error


def digest_of(text: str) -> str:
    same_in_any_editor = text.lstrip("\ufeff").strip().replace("\r\n", "\n")
    return hashlib.blake2b(same_in_any_editor.encode("utf-8", "replace"), digest_size=16).hexdigest()


def is_note(path: str) -> bool:
    return suffix(path) in TEXT_SUFFIXES or is_document(path)


def is_document(path: str) -> bool:
    """A note unless another links to it, which makes it an attachment."""
    return suffix(path) in EXTRACTORS
