"""A folder's notes by way of the index, so that a note is opened only if it changed or its text is needed."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property

from note_archiver.errors import Unreadable
from note_archiver.events import Report, counted
from note_archiver.index.staleness import code_version
from note_archiver.index.store import Kind, Store
from note_archiver.notes.hubs import categories
from note_archiver.notes.note import Note, Reader, Reading, is_document
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.secrets import mask_note
from note_archiver.reasons import Reason
from note_archiver.reasons.extraction import WorkerFault
from note_archiver.reasons.stages import Stage

UNREADABLE = b"!"  # starts the row of a file that has no text, before the reason


class IndexedReader(Reader):
    """Keeps the text of documents, which is slow to extract."""

    def __init__(self, sandbox: Sandbox, store: Store, encodings: Sequence[str]) -> None:
        super().__init__(sandbox, encodings)
        self.store = store

    def text(self, path: str) -> str:
        return self.text_of(path, self.store.read(path))

    def text_of(self, path: str, data: bytes) -> str:
        """`data` must be what the store has just read."""
        if not is_document(path):
            return super().text_of(path, data)
        kind = Kind("document_texts", code_version())
        if known := self.store.load(kind, [path]):
            return known[path].decode()
        text = super().text_of(path, data)
        if mask_note(path, text) == text:  # one with a secret is extracted anew, since rules need all of it
            self.store.put(kind, {path: text.encode()})
        return text


class IndexedNote(Note):
    """What the index knows of a note. Its text is read when first asked for, and is empty if it is gone by then."""

    content: bytes | None  # the store's digest of the file that all this is true of
    is_sortable: bool
    is_clean: bool  # masking hides nothing in it
    categories: list[str]
    _reader: IndexedReader
    _opened: Note | None

    def __init__(self, path: str, row: bytes, reader: IndexedReader, opened: Note | None) -> None:
        digest, is_sortable, is_clean, *categories = row.decode().split()
        vars(self).update(  # a note is frozen
            _reader=reader,
            _opened=opened,
            path=path,
            digest=digest,
            content=reader.store.content(path),
            is_sortable=is_sortable == "1",
            is_clean=is_clean == "1",
            categories=categories,
        )

    def open(self) -> Note:
        """Raises `Unreadable`."""
        if self._opened:
            return self._opened
        content = self.content
        is_clean = self.is_clean
        vars(self).update(content=None, is_clean=False)  # unless the file proves to be the same
        note = self._reader.note(self.path)
        if self._reader.store.content(self.path) == content:
            vars(self).update(content=content, is_clean=is_clean)
        vars(self).update(_opened=note)
        return note

    @cached_property
    def _read(self) -> Note:
        try:
            return self.open()
        except Unreadable:
            return Note.of(self.path, "")

    @property
    def text(self) -> str:
        return self._read.text

    @property
    def unbroken(self) -> str:
        return self._read.unbroken

    @property
    def masked(self) -> str:
        note = self._read
        return note.text if self.is_clean else note.masked


class NoteIndex:
    def __init__(self, sandbox: Sandbox, store: Store) -> None:
        self.notes: dict[str, IndexedNote] = {}
        self._sandbox = sandbox
        self._store = store
        self._encodings: Sequence[str] = ()

    def read(self, loose: Collection[str], filed: Collection[str], encodings: Sequence[str], report: Report) -> Reading:
        """The store must be fresh. A loose note may move, so it is always read from its file."""
        store = self._store
        reader = IndexedReader(self._sandbox, store, encodings)
        paths = [*loose, *filed]
        before = self.notes if encodings == self._encodings else {}
        notes = {path: note for path, note in before.items() if note.content and note.content == store.content(path)}
        opened: dict[str, Note] = {}

        def study(path: str, data: bytes) -> bytes:
            try:
                opened[path] = Note.of(path, reader.text_of(path, data))
            except Unreadable as error:
                if isinstance(error.reason.cause, WorkerFault):  # it may do better another time
                    raise
                return UNREADABLE + json.dumps(error.reason.stored()).encode()
            return _row(opened[path])

        unknown = [path for path in paths if path not in notes]
        kind = Kind("notes", f"{code_version()} {encodings}")
        rows = store.fill(kind, unknown, study, lambda new: counted(new, Stage.READING(), report))
        failed = dict(store.unreadable)
        for path, row in rows.items():
            if row.startswith(UNREADABLE):
                failed[path] = Reason.restored(json.loads(row.removeprefix(UNREADABLE)))
            else:
                notes[path] = IndexedNote(path, row, reader, opened.get(path))
        for path in counted([path for path in loose if path in notes], Stage.READING(), report):
            try:
                notes[path].open()
            except Unreadable as error:
                failed[path] = error.reason
        self.notes = {path: notes[path] for path in paths if path in notes and path not in failed}
        self._encodings = encodings
        unsortable = {path for path, note in self.notes.items() if not note.is_sortable}
        return Reading(dict(self.notes), failed, unsortable)


def _row(note: Note) -> bytes:
    is_sortable = why_not_sorted(note) is None
    is_clean = note.masked == note.text
    return " ".join([note.digest, f"{is_sortable:d}", f"{is_clean:d}", *categories(note.text)]).encode()
