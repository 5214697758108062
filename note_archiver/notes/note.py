"""A note as it was read."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from note_archiver.errors import Unreadable
from note_archiver.events import Report, counted, silent
from note_archiver.notes.documents import EXTRACTORS, document_text
from note_archiver.notes.names import TEXT_SUFFIXES, suffix
from note_archiver.notes.outline import Outline, outline
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.secrets import mask_note
from note_archiver.notes.text import decode
from note_archiver.reasons import Reason
from note_archiver.reasons.stages import Stage

HEAD = 10_000  # characters that are kept of a long note
TAIL = 2_000
MAX_MASKED = 100_000


@dataclass(frozen=True)
class Note:
    path: str
    text: str  # of a long note, the head and the tail
    digest: str  # of the whole text, so the same in any encoding
    unbroken: str = field(default="", repr=False)  # of a long note, its start with nothing left out

    @classmethod
    def of(cls, path: str, text: str) -> "Note":
        unbroken = _start_of(text) if len(text) > HEAD + TAIL else ""
        return cls(path, _head_and_tail(text), digest_of(text), unbroken)

    @cached_property
    def masked(self) -> str:
        """The text without its secrets. Nothing else may be quoted, named from, stored or sent.

        A long note is masked before it is shortened, since the gap could part a secret from its label.
        """
        return _head_and_tail(mask_note(self.path, self.unbroken or self.text))

    def outline(self) -> Outline:
        return outline(self.text, org=suffix(self.path) == ".org")


@dataclass
class Reading:
    """Whatever text these notes give was read from their files in this run. The evidence check trusts no other."""

    notes: dict[str, Note] = field(default_factory=dict)
    failed: dict[str, Reason] = field(default_factory=dict)
    unsortable: set[str] = field(default_factory=set)  # notes that are empty or pinned, say


class Reader:
    """Turns the files of a folder into text and notes."""

    def __init__(self, sandbox: Sandbox, encodings: Sequence[str] = ()) -> None:
        self._sandbox = sandbox
        self._encodings = encodings

    def text(self, path: str) -> str:
        return self.text_of(path, self._sandbox.read(path))

    def text_of(self, path: str, data: bytes) -> str:
        if is_document(path):
            return document_text(suffix(path), data)
        return decode(data, self._encodings)

    def note(self, path: str) -> Note:
        return Note.of(path, self.text(path))

    def read(self, paths: Collection[str], report: Report = silent) -> Reading:
        reading = Reading()
        for path in counted(paths, Stage.READING(), report):
            try:
                reading.notes[path] = self.note(path)
            except Unreadable as error:
                reading.failed[path] = error.reason
        return reading


def digest_of(text: str) -> str:
    same_in_any_editor = text.lstrip("\ufeff").strip().replace("\r\n", "\n")
    return hashlib.blake2b(same_in_any_editor.encode("utf-8", "replace"), digest_size=16).hexdigest()


def is_note(path: str) -> bool:
    return suffix(path) in TEXT_SUFFIXES or is_document(path)


def is_document(path: str) -> bool:
    """A note unless another links to it, which makes it an attachment."""
    return suffix(path) in EXTRACTORS


def _head_and_tail(text: str) -> str:
    return text if len(text) <= HEAD + TAIL else f"{text[:HEAD]}\n{text[-TAIL:]}"


def _start_of(text: str) -> str:
    """Whole lines where it can, since half of a card number is not recognised."""
    if len(text) <= MAX_MASKED:
        return text
    line_end = text.rfind("\n", HEAD, MAX_MASKED)
    return text[: line_end if line_end > 0 else MAX_MASKED]
