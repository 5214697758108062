"""Correlation clustering for a small pile, where every pair of notes can count and not just near neighbours."""

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import EPSILON, Matrix, Rows, off_diagonal, top_k


def cluster_pairwise(similarity: Matrix, neighbour_count: int) -> Rows:
    """The grouping that keeps the most above-average pairs together, and the rest apart."""
    similarity = _standardised(similarity, hub_penalty=tuning.PAIRWISE_HUB_PENALTY)
    edges = _neighbour_edges(similarity, neighbour_count)
    attraction = _standardised(similarity, hub_penalty=1) + _standardised(edges + edges.T, hub_penalty=1)
    return _local_search(attraction)


def _neighbour_edges(similarity: Matrix, count: int) -> Matrix:
    neighbours = top_k(np.where(np.eye(len(similarity)), -np.inf, similarity), count)
    weights = np.sqrt(np.take_along_axis(similarity, neighbours, 1).clip(EPSILON))
    edges = np.zeros_like(similarity)
    np.put_along_axis(edges, neighbours, weights / weights.sum(axis=1, keepdims=True), 1)
    return edges


def _local_search(attraction: Matrix) -> Rows:
    """From many random groupings at once, move each note in turn to the group that attracts it most."""
    starts = np.arange(tuning.PAIRWISE_STARTS)
    labels = np.random.default_rng(0).integers(tuning.PAIRWISE_GROUPS, size=(len(starts), len(attraction)))
    members = np.eye(tuning.PAIRWISE_GROUPS)[labels]  # by start, note and group
    for sweeps_left in reversed(range(tuning.PAIRWISE_SWEEPS)):
        for note in range(len(attraction)):
            members[:, note] = 0
            gains = attraction[note] @ members
            if not sweeps_left:  # in the end, no note may stay alone
                gains[members.sum(axis=1) == 0] = -np.inf
            members[starts, note, gains.argmax(axis=1)] = 1
    totals = (members * (attraction @ members)).sum(axis=(1, 2))
    best = members[totals.argmax()]
    return np.unique(best.argmax(axis=1), return_inverse=True)[1]


def _standardised(pairs: Matrix, hub_penalty: float) -> Matrix:
    """With a mean of 0 and a deviation of 1. A hub, a note that is like everything, has its pairs marked down."""
    pairs = pairs - off_diagonal(pairs).mean()
    np.fill_diagonal(pairs, 0)
    hubness = pairs.sum(axis=1) / (len(pairs) - 2)
    pairs -= hub_penalty * (hubness[:, None] + hubness)
    np.fill_diagonal(pairs, 0)
    return np.asarray(pairs / max(off_diagonal(pairs).std(), EPSILON))
