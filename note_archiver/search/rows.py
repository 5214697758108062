"""Which notes are searched, and their text and words in the index."""

from collections.abc import Callable, Iterable, Iterator

from note_archiver.errors import Unreadable
from note_archiver.events import Report, counted
from note_archiver.index.store import Kind, Store
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.names import PLAN_NAME, PLAN_STAMP, base, folded
from note_archiver.notes.note import Reader, is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, scan
from note_archiver.reasons import Reason
from note_archiver.reasons.extraction import WorkerFault
from note_archiver.reasons.files import Unread
from note_archiver.reasons.searching import SearchStage
from note_archiver.search.texts import TEXTS_VERSION, Text, safe_name
from note_archiver.search.words import words_row
from note_archiver.settings import Settings

WORDS_VERSION = 3
SAVED_TOGETHER = 200  # notes


class Rows:
    def __init__(self, sandbox: Sandbox, store: Store, settings: Callable[[], Settings], report: Report) -> None:
        self.new = 0  # notes that the last refresh had to study
        self.waiting = 0  # those that it has yet to
        self.unread: dict[str, Reason] = {}
        self._sandbox = sandbox
        self._store = store
        self._settings = settings
        self._report = report

    def refresh(self) -> Iterator[dict[str, bytes]]:
        """The words of each note, the newest first. While many are being studied, also those that are ready."""
        listing = scan(self._sandbox, self._report)
        ignores = IgnorePatterns(self._sandbox, self._settings(), listing).ignores
        ignored = set(filter(ignores, listing.files))
        self._store.refresh(listing, ignored.__contains__)
        paths = [path for path in _notes(listing) if path not in ignored]
        self.unread = {
            path: why
            for path, why in listing.unopened.items()
            if why.cause is Unread.NOT_DOWNLOADED and is_note(path) and not ignores(path)
        }
        rows = self._store.load(self._words_kind(), paths)
        missing = [path for path in paths if path not in rows]
        self.new = 0
        self.waiting = len(missing)
        due = SAVED_TOGETHER
        for made in self._studied(missing):
            rows |= made
            self.new += len(made)
            self.waiting = max(0, self.waiting - SAVED_TOGETHER)
            if self.waiting and self.new >= due:
                yield {path: rows[path] for path in paths if path in rows}
                due *= 2
        self.unread |= self._store.unreadable
        yield {path: rows[path] for path in paths if path in rows}

    def texts(self, paths: Iterable[str], progress: Callable[[list[str]], Iterable[str]] = iter) -> dict[str, Text]:
        """From the files, should the index have been lost meanwhile."""
        rows = self._store.fill(self._texts_kind(), list(paths), self._text_row, progress)
        return {path: Text.unpack(row) for path, row in rows.items()}

    def _studied(self, paths: list[str]) -> Iterator[dict[str, bytes]]:
        ticks = counted(paths, SearchStage.INDEXING(), self._report)

        def progress(batch: list[str]) -> Iterator[str]:
            return (path for path, _ in zip(batch, ticks, strict=False))

        for start in range(0, len(paths), SAVED_TOGETHER):
            texts = self.texts(paths[start : start + SAVED_TOGETHER], progress)
            made = {path: words_row(safe_name(path), text) for path, text in texts.items()}
            self._store.put(self._words_kind(), made)
            yield made

    def _text_row(self, path: str, data: bytes) -> bytes:
        try:
            text = Reader(self._sandbox, self._settings().candidate_encodings).text_of(path, data)
        except Unreadable as error:
            if isinstance(error.reason.cause, WorkerFault):  # it may do better another time
                raise
            text = ""  # a scan or a locked PDF is still found by its name
        is_plan = PLAN_STAMP.search(text[-200:])
        return Text.of(path, "" if is_plan else text).pack()

    def _texts_kind(self) -> Kind:
        return Kind("search_texts", f"{TEXTS_VERSION} {self._settings().candidate_encodings}")

    def _words_kind(self) -> Kind:
        return Kind("search_words", f"{WORDS_VERSION} {self._texts_kind().version}", named=True)


def _notes(listing: Listing) -> list[str]:
    plan = folded(PLAN_NAME)
    notes = [path for path in listing.files if is_note(path) and folded(base(path)) != plan]
    return sorted(notes, key=lambda path: -listing.files[path].modified_ns)
