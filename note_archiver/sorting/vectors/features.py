"""Notes as vectors, seen three ways: their words, their subjects and their meaning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from note_archiver.sorting.vectors.arrays import Matrix, Rows, departure, top, unit, usual
from note_archiver.sorting.vectors.latent import Latent

RARITY_POWER = 0.8
LONE_TERM = 0.4  # a term of one note alone links nothing, and would only thin out the rest
SUBJECT_SHARE, MEANING_SHARE, LEANING_SHARE, LATENT_SHARE = 0.12, 0.35, 0.1, 0.1  # beside 1 for the words
WORDY = 33  # different terms in a note
BLOCK = 250


@dataclass(frozen=True)
class Vectors:
    counts: sparse.csr_matrix  # each term's weight in each note
    subjects: Matrix
    meaning: Matrix  # no columns without an encoder
    scripts: Matrix
    landmarks: Matrix | None = None  # the meaning of each subject's name
    trust: float = 1.0  # in the encoder

    def __len__(self) -> int:
        return len(self.subjects)

    @cached_property
    def leanings(self) -> Matrix:
        """Towards each subject, by meaning. Two notes with little in common can both lean towards Cooking."""
        return self.meaning if self.landmarks is None else np.maximum(self.meaning @ self.landmarks.T, 0) ** 2

    def take(self, rows: Rows) -> "Vectors":
        parts = self.counts[rows], self.subjects[rows], self.meaning[rows], self.scripts[rows]
        return Vectors(*parts, self.landmarks, self.trust)


class Weighting:
    """What is rare and what is usual in a set of notes, and so what makes two of them alike."""

    def __init__(self, vectors: Vectors) -> None:
        holders = np.bincount(vectors.counts.indices, minlength=vectors.counts.shape[1])
        rarity = np.log((len(vectors) + 1) / (np.maximum(holders, 1) + 0.5)).clip(0.01) ** RARITY_POWER
        self._rarity = np.where(holders > 1, rarity, LONE_TERM * rarity).astype(np.float32)
        # Jottings of a line or two share words only by chance, so there the other views must lead.
        self.wordiness = float(np.clip(np.median(np.diff(vectors.counts.indptr)) / WORDY, 0.25, 1))
        self._usual_meaning, self._usual_leanings = usual(vectors.meaning), usual(vectors.leanings)

    def words(self, vectors: Vectors) -> sparse.csr_matrix:
        words = vectors.counts.copy()
        words.data *= self._rarity[words.indices]
        rows = np.repeat(np.arange(len(vectors)), np.diff(words.indptr))
        words.data /= np.sqrt(np.bincount(rows, words.data**2))[rows].astype(np.float32)
        words.data[words.indices == words.shape[1] - 1] = 0  # unknown terms make a note less like any other
        return words

    def meaning(self, vectors: Vectors) -> Matrix:
        return departure(vectors.meaning, self._usual_meaning)

    def leanings(self, vectors: Vectors) -> Matrix:
        return departure(vectors.leanings, self._usual_leanings)

    def points(self, vectors: Vectors, latent: Latent | None = None) -> "Points":
        words = self.words(vectors)
        views = [
            (SUBJECT_SHARE, vectors.subjects),
            (MEANING_SHARE, self.meaning(vectors)),
            (LEANING_SHARE, self.leanings(vectors)),
            *([(LATENT_SHARE * self.wordiness**2, unit(latent.of(words)))] if latent else []),
        ]
        dense = np.hstack([view * share**0.5 for share, view in views])
        scale = ((self.wordiness**2 + (dense**2).sum(axis=1)) ** -0.5).astype(np.float32)
        return Points(
            sparse.diags(scale * np.float32(self.wordiness)) @ words, (dense * scale[:, None]).astype(np.float32)
        )


@dataclass(frozen=True)
class Points:
    """Weighted vectors of about unit length."""

    words: sparse.csr_matrix
    dense: Matrix

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Rows | slice) -> "Points":
        return Points(self.words[rows], self.dense[rows])

    def likeness(self, other: "Points") -> Matrix:
        result: Matrix = (other.words @ self.words.T).T.toarray() + self.dense @ other.dense.T
        return result

    def weighed_likeness(self, other: "Points", weights: Matrix) -> Matrix:
        """`likeness(other) @ weights`, without ever holding much of the first."""
        return np.vstack([block.likeness(other) @ weights for block in self._blocks()])

    def nearest(self, other: "Points", count: int) -> tuple[Rows, Matrix]:
        """For each point, the places of the most alike in `other`, and how alike they are."""
        places, values = [], []
        for block in self._blocks():
            likeness = block.likeness(other)
            places.append(top(likeness, count))
            values.append(np.take_along_axis(likeness, places[-1], 1))
        return np.vstack(places), np.vstack(values)

    def _blocks(self) -> list["Points"]:
        return [self.take(slice(start, start + BLOCK)) for start in range(0, len(self), BLOCK)]

    def towards(self, group: "Points") -> Matrix:
        """Each point's mean likeness to the group."""
        result: Matrix = self.words @ np.asarray(group.words.sum(axis=0)).ravel() + self.dense @ group.dense.sum(axis=0)
        return result / len(group)

    def own_likeness(self) -> Matrix:
        result: Matrix = np.asarray(self.words.power(2).sum(axis=1)).ravel() + (self.dense**2).sum(axis=1)
        return result
