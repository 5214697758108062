"""Latent semantic analysis: a few coordinates for each note, in which terms that occur together count as alike."""

import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import EPSILON, Matrix


class LatentSpace:
    def __init__(self, sample: sparse.csr_matrix, dimensions: int) -> None:
        """By a singular value decomposition (SVD) of the TF-IDF rows of some notes."""
        self._is_shared = np.bincount(sample.indices, minlength=sample.shape[1]) > 1
        rows = sample[:, self._is_shared]
        if sample.shape[0] <= tuning.EXACT_SVD_NOTES:
            basis = _main_directions((rows @ rows.T).toarray(), dimensions)
        else:
            width = dimensions + tuning.SVD_OVERSAMPLING
            basis = np.random.default_rng(0).standard_normal((sample.shape[0], width), np.float32)
            for _ in range(tuning.SVD_ITERATIONS):
                basis = _main_directions(rows @ (rows.T @ basis), width)
        self._directions = _main_directions(rows.T @ basis, dimensions)

    def project(self, words: sparse.csr_matrix) -> Matrix:
        return np.asarray(words[:, self._is_shared] @ self._directions)


def _main_directions(columns: Matrix, count: int) -> Matrix:
    """An orthonormal basis of what these columns span, the strongest direction first."""
    precise = columns.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    is_real = strengths > EPSILON * strengths.max()  # the others are rounding errors
    scales = np.zeros(len(strengths))
    scales[is_real] = 1 / np.sqrt(strengths[is_real])
    strongest_first = (rotation * scales)[:, ::-1]
    return np.asarray(precise @ strongest_first[:, :count], np.float32)
