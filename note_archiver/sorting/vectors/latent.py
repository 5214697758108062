"""Latent semantic coordinates, in which terms that keep company count as alike."""

import numpy as np
from scipy import sparse

from note_archiver.sorting.vectors.arrays import Matrix

EXACT_UP_TO = 400  # notes; beyond that it is randomised, and depends a little on their order


class Latent:
    def __init__(self, sample: sparse.csr_matrix, width: int) -> None:
        """By an SVD of a sample of weighted notes."""
        self._shared = np.bincount(sample.indices, minlength=sample.shape[1]) > 1
        rows, size = sample[:, self._shared], sample.shape[0]
        if size <= EXACT_UP_TO:
            basis = _strongest((rows @ rows.T).toarray(), width)
        else:
            basis = np.random.default_rng(0).standard_normal((size, width + 20), np.float32)
            for _ in range(3):
                basis = _strongest(rows @ (rows.T @ basis), width + 20)
        self._directions = _strongest(rows.T @ basis, width)

    def of(self, words: sparse.csr_matrix) -> Matrix:
        """The strongest coordinate comes first."""
        return np.asarray(words[:, self._shared] @ self._directions)


def _strongest(columns: Matrix, count: int) -> Matrix:
    """The main directions that these columns span, at right angles and of unit length."""
    precise = columns.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    scales = np.where(strengths > 1e-11 * strengths.max(), strengths.clip(1e-12) ** -0.5, 0)
    return np.asarray(precise @ (rotation * scales)[:, ::-1][:, :count], np.float32)
