"""One vector for each note. The dot product of two is their cosine similarity: 1 if alike, 0 if unrelated."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import Matrix, Rows, column_sums, is_every_row, top_k


@dataclass(frozen=True)
class Vectors:
    """Each is kept in two parts, since a note has few of all the words."""

    words: sparse.csr_matrix
    dense: Matrix

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Rows | slice) -> "Vectors":
        if is_every_row(rows, len(self)):
            return self
        return Vectors(self.words[rows], self.dense[rows])

    def followed_by(self, other: "Vectors") -> "Vectors":
        return Vectors(sparse.vstack([self.words, other.words], format="csr"), np.vstack([self.dense, other.dense]))

    def similarity(self, other: "Vectors") -> Matrix:
        """A row for each of these, and a column for each of the others."""
        by_words = (other.words @ self.words.T).T.toarray()
        return np.asarray(by_words + self.dense @ other.dense.T)

    def similarity_times(self, other: "Vectors", weights: Matrix) -> Matrix:
        """`similarity(other) @ weights`, multiplied from the right, which is far less work."""
        return np.asarray(self.words_times(other.words, weights) + self.dense @ (other.dense.T @ weights))

    def words_times(self, words: sparse.csr_matrix, weights: Matrix) -> Matrix:
        """The part of that which comes from the words."""
        width = words.shape[1]
        is_shared = (np.bincount(words.indices, minlength=width) * np.bincount(self.words.indices, minlength=width)) > 0
        return np.asarray(self.words[:, is_shared] @ (words[:, is_shared].T @ weights))

    def regression(self, values: Matrix, others: "Vectors") -> Matrix:
        """Given `values` for these notes, an estimate for `others` by ridge regression."""
        kernel = self.similarity(self) + tuning.RIDGE_PENALTY * np.eye(len(self), dtype=np.float32)
        return others.similarity_times(self, np.linalg.solve(kernel, values))

    def nearest(self, other: "Vectors", count: int) -> tuple[Rows, Matrix]:
        """For each vector, the places of the most similar in `other`, and how similar they are."""
        places = []
        values = []
        for block in self._blocks():
            similarity = block.similarity(other)
            places.append(top_k(similarity, count))
            values.append(np.take_along_axis(similarity, places[-1], 1))
        return np.vstack(places), np.vstack(values)

    def cohesion(self) -> Matrix:
        """Each vector's mean similarity to the rest of these."""
        to_all = self.words @ column_sums(self.words) + self.dense @ self.dense.sum(axis=0)
        to_itself = column_sums(self.words.power(2).T) + (self.dense**2).sum(axis=1)
        return np.asarray((to_all - to_itself) / (len(self) - 1))

    def _blocks(self) -> list["Vectors"]:
        size = tuning.BLOCK_ROWS
        return [self.take(slice(start, start + size)) for start in range(0, len(self), size)]
