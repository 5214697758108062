"""Ranking by meaning, with a vector for each passage of each note."""

from collections.abc import Mapping, Sequence

import numpy as np

from note_archiver.sorting.vectors.arrays import Matrix

SCALE = 400  # brings a unit vector's numbers into a byte
BLOCK = 1024  # vectors are multiplied at a time


def packed(vector: Matrix) -> bytes:
    return bytes(np.clip(np.rint(vector * SCALE), -127, 127).astype(np.int8).tobytes())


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
