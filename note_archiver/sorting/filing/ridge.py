"""Ridge regression that chooses among the subfolders of one folder.

A note's score for a folder is a weighted sum of its similarities to the examples. The weights are solved
so that each example scores about 1 for its own folder and 0 for the others.
"""

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.similarity import Vectors


class Ridge:
    def __init__(self, vectors: Vectors, rows: Rows, labels: list[str], emphasis: Matrix) -> None:
        """The examples are these `rows` of `vectors`, in rising order."""
        self.folders, classes = np.unique(labels, return_inverse=True)
        kept = _balanced_sample(classes, emphasis)
        self._rows = rows[kept]
        self._classes = classes[kept]
        examples = vectors.take(self._rows)

        self._targets = np.eye(len(self.folders), dtype=np.float32)[self._classes]
        sizes = self._targets.sum(axis=0)
        weights = emphasis[kept] * sizes.mean() / sizes[self._classes]  # a small folder counts as much as a large one
        kernel = examples.similarity(examples)
        kernel[np.diag_indices(len(kept))] += tuning.RIDGE_PENALTY / weights.clip(max=tuning.MAX_EXAMPLE_WEIGHT)
        inverse = _inverse(kernel)
        self._coefficients = inverse @ self._targets
        self._words = examples.words
        self._dense_weights = examples.dense.T @ self._coefficients  # far smaller than the examples

        # Ridge regression tells in closed form how each example would have scored, had it been left out…
        self._left_out = self._targets - self._coefficients / np.diag(inverse)[:, None]
        # …or had its whole folder been, which makes it a stranger to all that remain.
        self.stranger_scores = self._targets.copy()
        for index in range(len(self.folders)):
            members = np.flatnonzero(self._classes == index)
            block = inverse[np.ix_(members, members)]
            self.stranger_scores[members] -= np.linalg.solve(block, self._coefficients[members])

    def scores(self, vectors: Vectors, rows: Rows | None = None) -> Matrix:
        """A column for each folder. Notes that are examples themselves, by their `rows`, score as if left out."""
        scores: Matrix = np.zeros((len(vectors), len(self.folders)), np.float32)
        is_example = np.zeros(len(vectors), bool)
        if rows is not None:
            is_example = np.isin(rows, self._rows)
            scores[is_example] = self._left_out[np.searchsorted(self._rows, rows[is_example])]
        others = np.flatnonzero(~is_example)
        if len(others):
            rest = vectors.take(others)
            scores[others] = rest.words_times(self._words, self._coefficients) + rest.dense @ self._dense_weights
        return scores


def _inverse(kernel: Matrix) -> Matrix:
    """By Cholesky, which is several times faster than the general way."""
    from scipy.linalg import cho_factor, lapack

    factor, _ = cho_factor(kernel.astype(np.float64), check_finite=False)
    inverse, _ = lapack.dpotri(factor)
    upper = np.triu(inverse.astype(np.float32))
    return np.asarray(upper + np.triu(upper, 1).T)


def _balanced_sample(classes: Rows, emphasis: Matrix) -> Rows:
    """The places of at most `SAMPLE_NOTES` examples, taken from every folder in turn, the emphasised ones first."""
    shuffle = np.random.default_rng(0).random(len(classes))
    order = np.lexsort((shuffle, -emphasis, classes))
    rank_in_class = np.arange(len(classes)) - np.searchsorted(classes[order], classes[order])
    count = max(tuning.SAMPLE_NOTES, classes.max() + 1)
    return np.sort(order[np.argsort(rank_in_class, kind="stable")[:count]])
