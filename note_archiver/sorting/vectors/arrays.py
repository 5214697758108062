"""Small operations on arrays with a row for each note."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]
Rows = NDArray[np.intp]

MAX_COMPARED = 3000


def spread(rows: Matrix, most: int = MAX_COMPARED) -> Matrix:
    """An even sample, which keeps comparisons linear in the number of notes."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


def usual(rows: Matrix) -> Matrix:
    """Nearly the mean of the rows that are not blank."""
    return np.asarray(rows.sum(axis=0) / (int(rows.any(axis=1).sum()) + 1))


def departure(rows: Matrix, origin: Matrix) -> Matrix:
    """The direction in which each row lies. A blank one stays blank."""
    return unit(rows - origin * rows.any(axis=1, keepdims=True))


def unit(rows: Matrix) -> Matrix:
    result: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return result


def top(scores: Matrix, count: int) -> Rows:
    """The columns of each row's highest scores, best first."""
    count = min(count, scores.shape[1])
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1, kind="stable"), 1)
