"""Making the passages' vectors, a little at a time."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from note_archiver.errors import ArchiverError
from note_archiver.events import Progress, Report
from note_archiver.index.store import Kind, Store
from note_archiver.notes.names import says_nothing
from note_archiver.reasons.stages import Stage
from note_archiver.search.meaning import Meanings, packed
from note_archiver.search.passages import first_passage, passages
from note_archiver.search.texts import TEXTS_VERSION, Text, Texts, safe_name
from note_archiver.sorting.vectors.arrays import Matrix
from note_archiver.sorting.vectors.encoder import MAX_THREADS, Encoder

VECTORS_VERSION = 2
TOKENS = 128
BATCH = 64  # notes
REPORTED_EVERY = 10


class Choice(NamedTuple):
    name: str
    english_only: bool


class Backlog(NamedTuple):
    """Numbers of notes."""

    without_opening: int
    without_rest: int


class PassageEncoder:
    """One encoder, and the rows that it has made. All openings come first, since they say the most."""

    def __init__(self, choice: Choice, store: Store, texts: Texts, report: Report) -> None:
        self.choice = choice
        self.is_loaded = False
        self._encoder = Encoder(choice.name, TOKENS, report)
        self._loading = threading.Lock()
        self._store = store
        self._texts = texts
        self._report = report
        language = "english" if choice.english_only else "multilingual"
        version = f"{VECTORS_VERSION} {TEXTS_VERSION} {choice.name}"
        self._opening_kind = Kind(f"{language}_openings", version, named=True)
        self._others_kind = Kind(f"{language}_passages", version)
        self._openings: dict[str, bytes] = {}
        self._others: dict[str, bytes] = {}
        self._paths: Sequence[str] = ()

    def load(self) -> None:
        """Raises `NoEncoder`."""
        with self._loading:
            self._encoder.load()
            self.is_loaded = True

    def start_loading(self) -> None:
        def quietly() -> None:
            with suppress(ArchiverError):  # `load` will meet it again
                self.load()

        threading.Thread(target=quietly).start()

    def vector(self, text: str) -> Matrix:
        """No text means nothing, though the encoder would find it somewhat like everything."""
        vector = self._encoder.vector(text)
        return vector if text else np.zeros_like(vector)

    def refresh(self, paths: Sequence[str]) -> None:
        """These are to be encoded, in this order."""
        self._openings = self._store.load(self._opening_kind, paths)
        self._others = self._store.load(self._others_kind, paths)
        self._paths = paths

    def put_first(self, path: str) -> None:
        self._paths = sorted(self._paths, key=lambda other: other != path)

    def meanings(self, paths: Sequence[str]) -> Meanings | None:
        return Meanings(paths, self._openings, self._others) if self._openings else None

    def backlog(self) -> Backlog:
        paths = set(self._paths)
        return Backlog(len(paths.difference(self._openings)), len(paths.difference(self._others)))

    def encode(self, seconds: float) -> None:
        """As much of what is missing as that time allows."""
        deadline = time.monotonic() + seconds
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
        try:
            self._fill(self._opening_kind, self._openings, pool, deadline)
            self._fill(self._others_kind, self._others, pool, deadline)
        finally:
            pool.shutdown(cancel_futures=True)

    def _fill(self, kind: Kind, rows: dict[str, bytes], pool: ThreadPoolExecutor, deadline: float) -> None:
        def row(path: str, text: Text) -> bytes | None:
            if time.monotonic() >= deadline:
                return None
            pieces = [_opening(path, text)] if kind.named else [passage.text for passage in passages(text.masked)[1:]]
            return b"".join(packed(self.vector(piece)) for piece in pieces)

        for texts in self._batches([path for path in self._paths if path not in rows], deadline):
            made = {}
            try:
                for path, vectors in zip(texts, pool.map(row, texts, texts.values()), strict=True):
                    if vectors is not None:
                        rows[path] = made[path] = vectors
                    if len(rows) % REPORTED_EVERY == 0:
                        self._report(Progress(Stage.ENCODING(), len(rows), len(self._paths)))
            finally:  # a cancelled run keeps what it has made
                self._store.put(kind, made)

    def _batches(self, paths: list[str], deadline: float) -> Iterator[dict[str, Text]]:
        for start in range(0, len(paths), BATCH):
            if time.monotonic() >= deadline:
                return
            wanted = paths[start : start + BATCH]
            texts = self._texts(wanted)
            if vanished := set(wanted) - texts.keys():
                self._paths = [path for path in self._paths if path not in vanished]
            yield texts


def _opening(path: str, text: Text) -> str:
    name = "" if says_nothing(path) else safe_name(path)
    return f"{name} {first_passage(text.masked)}".strip()
