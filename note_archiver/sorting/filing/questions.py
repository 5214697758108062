"""Which notes to ask the user about."""

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.similarity import Vectors


def best_questions(vectors: Vectors, open_rows: Rows, doubts: Matrix, answered: Rows, count: int) -> Rows:
    """Of `open_rows`, the doubtful notes that are most like other doubtful notes, and unlike one another.

    This is variance reduction in a Gaussian process. What an answer will settle does not depend on what it is,
    so each question can allow for the ones before it.
    """
    most_doubtful = np.argsort(-doubts, kind="stable")[: max(tuning.QUESTION_POOL, count)]
    rows = open_rows[most_doubtful]
    doubts = doubts[most_doubtful]
    pool = vectors.take(rows)
    covariance = pool.similarity(pool)
    if len(answered):
        known = vectors.take(answered[-tuning.QUESTION_POOL :])
        to_known = pool.similarity(known)
        kernel = known.similarity(known) + tuning.RIDGE_PENALTY * np.eye(len(known), dtype=np.float32)
        covariance -= to_known @ np.linalg.solve(kernel, to_known.T)

    chosen: list[int] = []
    for _ in range(min(count, len(rows))):
        variances = np.diag(covariance) + tuning.RIDGE_PENALTY
        gains = doubts * (covariance**2 @ doubts) / variances
        gains[chosen] = -np.inf
        best = int(gains.argmax())
        chosen.append(best)
        covariance -= np.outer(covariance[best], covariance[best] / variances[best])
    return rows[chosen]
