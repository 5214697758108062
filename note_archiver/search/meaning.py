"""Ranking by meaning: a vector for each passage of each note, made a little at a time."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from note_archiver.events import Progress, Report
from note_archiver.index.store import Kind, Store
from note_archiver.notes.names import says_nothing
from note_archiver.reasons.stages import Stage
from note_archiver.search.texts import TEXTS_VERSION, Text, safe_name
from note_archiver.sorting.vectors.arrays import Matrix
from note_archiver.sorting.vectors.encoder import MAX_THREADS, Encoder

VERSION = 1
TOKENS = 128
SCALE = 400  # brings a unit vector's numbers into a byte
BLOCK = 2048  # vectors are multiplied at a time
SAVED_TOGETHER = 200  # notes

Texts = Callable[[Iterable[str]], Mapping[str, Text]]


class Vectors:
    """Some for each note, or none."""

    def __init__(self, rows: Sequence[bytes], width: int) -> None:
        self._vectors = np.frombuffer(b"".join(rows), np.int8).reshape(-1, width)
        self._counts = np.fromiter(map(len, rows), np.intp, len(rows)) // width
        self._starts = np.cumsum(self._counts) - self._counts

    def of(self, note: int) -> Matrix:
        start = self._starts[note]
        return self._vectors[start : start + self._counts[note]].astype(np.float32) / SCALE

    def best_cosines(self, vector: Matrix) -> Matrix:
        """For each note. NaN if it has no vector."""
        cosines = np.empty(len(self._vectors), np.float32)
        for start in range(0, len(cosines), BLOCK):
            cosines[start : start + BLOCK] = self._vectors[start : start + BLOCK].astype(np.float32) @ vector
        best = np.full(len(self._counts), np.nan)
        has_any = self._counts > 0
        best[has_any] = np.maximum.reduceat(cosines, self._starts[has_any]) / SCALE
        return best


class Meanings:
    """The vectors of some notes, as far as they are made. It never changes."""

    def __init__(self, paths: Sequence[str], openings: Mapping[str, bytes], others: Mapping[str, bytes]) -> None:
        width = len(next(iter(openings.values()), b" "))
        self._openings = Vectors([openings.get(path, b"") for path in paths], width)
        self._others = Vectors([others.get(path, b"") if path in openings else b"" for path in paths], width)

    def of(self, note: int) -> Matrix:
        """A vector for each passage."""
        return np.concatenate([self._openings.of(note), self._others.of(note)])

    def cosines(self, vector: Matrix) -> tuple[Matrix, Matrix]:
        """With each note's opening, and with its closest passage. NaN if they are not known."""
        of_openings = self._openings.best_cosines(vector)
        return of_openings, np.fmax(of_openings, self._others.best_cosines(vector))


class PassageEncoder:
    """One encoder, and the rows that it has made. All openings come first, since they say the most."""

    def __init__(self, name: str, english_only: bool, store: Store, report: Report) -> None:
        self.name = name
        self.english_only = english_only
        self.is_loaded = False
        self._encoder = Encoder(name, TOKENS, report)
        self._store = store
        self._report = report
        language = "english" if english_only else "multilingual"
        version = f"{VERSION} {TEXTS_VERSION} {name}"
        self._opening_kind = Kind(f"{language}_openings", version, named=True)
        self._others_kind = Kind(f"{language}_passages", version)
        self._openings: dict[str, bytes] = {}
        self._others: dict[str, bytes] = {}
        self._paths: Sequence[str] = ()

    def load(self) -> None:
        """Raises `NoEncoder`."""
        self._encoder.load()
        self.is_loaded = True

    def vector(self, text: str) -> Matrix:
        return self._encoder.vector(text)

    def refresh(self, paths: Sequence[str]) -> None:
        """These are to be encoded, in this order."""
        self._paths = paths
        self._openings = self._store.load(self._opening_kind, paths)
        self._others = self._store.load(self._others_kind, paths)

    def put_first(self, path: str) -> None:
        self._paths = sorted(self._paths, key=lambda other: other != path)

    def meanings(self, paths: Sequence[str]) -> Meanings | None:
        return Meanings(paths, self._openings, self._others) if self._openings else None

    def backlog(self) -> tuple[int, int]:
        """How many notes lack even their opening, and how many lack the rest."""
        paths = set(self._paths)
        return len(paths.difference(self._openings)), len(paths.difference(self._others))

    def encode(self, seconds: float, texts: Texts) -> None:
        """As much of what is missing as that time allows."""
        deadline = time.monotonic() + seconds
        for kind, rows in ((self._opening_kind, self._openings), (self._others_kind, self._others)):
            made = {}
            missing = [path for path in self._paths if path not in rows]
            try:
                for path, row in self._rows(kind, missing, texts, deadline):
                    rows[path] = made[path] = row
                    if len(made) >= SAVED_TOGETHER:
                        self._store.put(kind, made)
                        made = {}
            finally:  # a cancelled run keeps what it has made
                self._store.put(kind, made)

    def _rows(self, kind: Kind, paths: list[str], texts: Texts, deadline: float) -> Iterator[tuple[str, bytes]]:
        from note_archiver.search.passages import passages

        def row(path: str, text: Text) -> bytes:
            opening, *others = [passage.text for passage in passages(text.masked)] or [""]
            pieces = [f"{_telling_name(path)} {opening}".strip()] if kind.named else others
            return b"".join(_packed(self.vector(piece)) for piece in pieces)

        threads = min(os.cpu_count() or 1, MAX_THREADS)
        batch_size = 2 * threads
        with ThreadPoolExecutor(threads) as pool:
            for start in range(0, len(paths), batch_size):
                if time.monotonic() >= deadline:
                    return
                self._report(Progress(Stage.ENCODING(), start, len(paths)))
                wanted = paths[start : start + batch_size]
                batch = texts(wanted)
                if vanished := set(wanted) - batch.keys():
                    self._paths = [path for path in self._paths if path not in vanished]
                yield from zip(batch, pool.map(row, batch, batch.values()), strict=True)


def _telling_name(path: str) -> str:
    return "" if says_nothing(path) else safe_name(path)


def _packed(vector: Matrix) -> bytes:
    return bytes(np.clip(np.rint(vector * SCALE), -127, 127).astype(np.int8).tobytes())
