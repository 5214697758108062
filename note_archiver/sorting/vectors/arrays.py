"""Small operations on arrays with a row for each note."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]
Rows = NDArray[np.intp]

EPSILON = 1e-9  # stands in for zero under a division


def even_sample(rows: Matrix, most: int) -> Matrix:
    """Comparing notes with a sample, not with all, keeps the work linear in their number."""
    if len(rows) <= most:
        return rows
    return rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


def is_every_row(rows: Rows | slice, count: int) -> bool:
    """Then taking them needs no copy, which in a large pile would fill the memory."""
    return not isinstance(rows, slice) and len(rows) == count and np.array_equal(rows, np.arange(count))


def mean_row(rows: Matrix) -> Matrix:
    """The mean of the rows that are not all zero. It counts one more, so that a lone row is not its own mean."""
    filled = int(rows.any(axis=1).sum())
    return np.asarray(rows.sum(axis=0) / (filled + 1))


def centred(rows: Matrix, mean: Matrix) -> Matrix:
    """The direction from the mean to each row. A row of zeros stays so."""
    is_filled = rows.any(axis=1, keepdims=True)
    differences = rows - mean
    differences *= is_filled
    return normalised(differences)


def normalised(rows: Matrix) -> Matrix:
    """Each row scaled to a length of 1."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return np.asarray(rows / np.maximum(lengths, EPSILON))


def top_k(scores: Matrix, count: int) -> Rows:
    """The columns of each row's highest scores, best first."""
    count = min(count, scores.shape[1])
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    order = np.argsort(-np.take_along_axis(scores, best, 1), axis=1, kind="stable")
    return np.take_along_axis(best, order, 1)


def off_diagonal(square: Matrix) -> Matrix:
    """Of the similarities among some notes, all but those of a note to itself."""
    return np.asarray(square[~np.eye(len(square), dtype=bool)])


def column_sums(matrix: Any) -> Matrix:
    """Of a sparse matrix, as a flat array."""
    return np.asarray(matrix.sum(axis=0)).ravel()


def logistic(log_odds: Matrix) -> Matrix:
    """From log-odds to a chance between 0 and 1."""
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def softmax(scores: Matrix) -> Matrix:
    """Each row as chances that sum to 1."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def idf(notes_with_term: Matrix, note_count: int) -> Matrix:
    """Inverse document frequency: high for a rare term, and just over 0 for one that every note has."""
    return np.asarray(np.log((note_count + 1) / (np.maximum(notes_with_term, 1) + 0.5)))
