"""Groups in a handful of notes. There every pair can have a say, where a large pile heeds only near neighbours."""

import numpy as np

from note_archiver.sorting.vectors.arrays import Matrix, Rows, top

STARTS, SWEEPS, MOST_GROUPS = 32, 5, 8


def group_handful(likeness: Matrix, count: int) -> Rows:
    """The grouping that keeps the most above-average pairs together and the rest apart, by local search."""
    size, likeness = len(likeness), _standard(likeness, 0.5)
    neighbours = top(np.where(np.eye(size), -np.inf, likeness), count)
    ties = np.zeros_like(likeness)
    np.put_along_axis(ties, neighbours, np.take_along_axis(likeness, neighbours, 1).clip(1e-3) ** 0.5, 1)
    ties /= ties.sum(axis=1, keepdims=True)
    pull = _standard(likeness, 1) + _standard(ties + ties.T, 1)

    members = np.eye(MOST_GROUPS)[np.random.default_rng(0).integers(MOST_GROUPS, size=(STARTS, size))]
    for sweep in range(SWEEPS):
        for note in range(size):
            members[:, note] = 0
            gains = pull[note] @ members
            if sweep == SWEEPS - 1:  # at the last, none may stay alone
                gains[members.sum(axis=1) == 0] = -np.inf
            members[np.arange(STARTS), note, gains.argmax(axis=1)] = 1
    best = members[(members * (pull @ members)).sum(axis=(1, 2)).argmax()]
    return np.unique(best.argmax(axis=1), return_inverse=True)[1]


def _standard(pairs: Matrix, levelling: float) -> Matrix:
    """Around 0 with a spread of 1. Levelling takes away from a note that is like everything."""
    others = ~np.eye(len(pairs), dtype=bool)
    pairs = np.where(others, pairs - pairs[others].mean(), 0)
    reach = pairs.sum(axis=1) / (len(pairs) - 2)
    pairs = (pairs - levelling * (reach[:, None] + reach)) * others
    return np.asarray(pairs / max(pairs[others].std(), 0.01))
