"""Groups of notes on one subject: communities in the graph of nearest neighbours."""

import graspologic_native
import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.topics.graph import NeighbourGraph
from note_archiver.sorting.topics.pairwise import cluster_pairwise
from note_archiver.sorting.vectors.arrays import Rows


def cluster(graph: NeighbourGraph) -> Rows:
    """The number of each note's group."""
    sample = graph.sample
    if len(sample) <= tuning.SMALL_PILE:
        return cluster_pairwise(graph.space.similarity(sample), graph.count)

    to_sample = graph.edges(graph.count)[:, sample]
    within_sample = to_sample[sample]
    communities = _leiden(within_sample + within_sample.T)
    # Notes outside the sample join the group that most of their neighbours are in.
    votes = to_sample @ np.eye(communities.max() + 1)[communities]
    labels: Rows = votes.argmax(axis=1)
    labels[sample] = communities
    return labels


def _leiden(edges: sparse.csr_matrix) -> Rows:
    """The Leiden algorithm finds groups with more edges inside than chance would give, and how many there are."""
    edges.sort_indices()
    size = edges.shape[0]
    starts = edges.indptr.astype(np.int64)
    targets = edges.indices.astype(np.int32)
    weights = edges.data.astype(np.float64)
    _, found = graspologic_native.leiden_csr(starts, targets, weights, size, iterations=2, seed=0)
    return np.unique([found[node] for node in range(size)], return_inverse=True)[1]
