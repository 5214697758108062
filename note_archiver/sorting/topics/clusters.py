"""Groups of notes on one subject: communities in the graph of nearest neighbours."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import graspologic_native
import numpy as np
from scipy import sparse

from note_archiver.sorting.topics.pairwise import group_handful
from note_archiver.sorting.vectors.arrays import Matrix, Rows, spread, top, unit
from note_archiver.sorting.vectors.features import Vectors, Weighting
from note_archiver.sorting.vectors.latent import Latent

MAX_GRAPH = 2500  # beyond this a sample is clustered, and the rest join their neighbours
SCALES = ((20, 0.12), (40, 0.25), (100, 1.0))  # latent dimensions: at most, and as a share of the notes
SMALL = 30
RUNS = 6
WORTH_THREADS = 400


@dataclass(frozen=True)
class Clusters:
    labels: Rows
    neighbours: Rows


def cluster(vectors: Vectors, runs: int = RUNS) -> Clusters:
    total = len(vectors)
    sample = spread(np.arange(total), MAX_GRAPH)
    space = Space(vectors, sample)
    count = int(min(np.clip(0.85 * len(sample) ** 0.5, 2 if total < 9 else 3, 16), total - 1))
    neighbours, weights = _nearest(space, total, sample, count)
    if total <= SMALL:
        return Clusters(group_handful(space.likeness(sample), count), neighbours)

    graph = sparse.csr_matrix(
        (weights[sample].ravel(), neighbours[sample].ravel(), np.arange(len(sample) + 1) * count), (len(sample),) * 2
    )
    found = _communities(graph + graph.T, runs)
    votes = np.zeros((total, found.max() + 1))
    np.add.at(votes, (np.arange(total)[:, None], found[neighbours]), weights)
    labels = votes.argmax(axis=1)
    labels[sample] = found
    return Clusters(labels, sample[neighbours])


class Space:
    """How alike two notes are. Each view of them is scaled to have its set say."""

    def __init__(self, vectors: Vectors, sample: Rows) -> None:
        weighting, size = Weighting(vectors), len(sample)
        self._sample, self._scripts = sample, vectors.scripts
        self._probe = sample[:: max(1, size // 300)]
        words = weighting.words(vectors)
        latent = Latent(words[sample], SCALES[-1][0]).of(words)
        widths = [size] if size <= SMALL else [min(most, max(8, int(size * share))) for most, share in SCALES]
        words_say = weighting.wordiness**3
        within = [self._scaled(unit(latent[:, :width]), words_say / len(widths)) for width in widths]
        across = [self._scaled(vectors.subjects - vectors.subjects.mean(axis=0), 0.5 if size <= SMALL else 0.3)]
        if vectors.meaning.size:
            say = vectors.trust**words_say * (1.0 if size <= SMALL else 0.6)
            views = across if vectors.meaning.any(axis=1).all() else within
            views += [self._scaled(weighting.meaning(vectors), say)]
            views += [self._scaled(weighting.leanings(vectors), say / 2)]
        self._within, self._across = np.hstack(within, dtype=np.float32), np.hstack(across, dtype=np.float32)
        probe = self._within[self._probe]
        same = (self._scripts[self._probe, None] == self._scripts[self._probe]) & ~np.eye(len(probe), dtype=bool)
        self._usual_within = float((probe @ probe.T)[same].mean()) if same.any() else 0.0

    def likeness(self, rows: Rows) -> Matrix:
        """Of these notes to the sample. Words cannot meet across scripts, so there the other views count more."""
        scores, across = (self._products(view, rows) for view in (self._within, self._across))
        scores += across
        if len(set(self._scripts)) > 1:
            across += 0.75 * self._usual_within
            np.add(scores, across, out=scores, where=self._scripts[rows, None] != self._scripts[self._sample])
        return scores

    def _products(self, view: Matrix, rows: Rows) -> Matrix:
        sample = view[self._sample]
        return np.asarray((sample if rows is self._sample else view[rows]) @ sample.T)  # by itself: half the work

    def _scaled(self, view: Matrix, say: float) -> Matrix:
        probe = view[self._probe]
        scatter = float((probe @ probe.T)[~np.eye(len(probe), dtype=bool)].std())
        return view * math.sqrt(say / max(scatter, 0.05))


def _nearest(space: Space, total: int, sample: Rows, count: int) -> tuple[Rows, Matrix]:
    """Each note's nearest notes in the sample, with weights that sum to one."""
    own_place = np.full(total, -1)
    own_place[sample] = np.arange(len(sample))

    def likeness(rows: Rows) -> Matrix:
        scores = space.likeness(rows)
        inside = np.flatnonzero(own_place[rows] >= 0)
        scores[inside, own_place[rows][inside]] = -np.inf
        return scores

    # A note that is near everything, such as a long overview, would pull unrelated notes together.
    among = likeness(sample)
    reach = np.partition(among, -count, axis=1)[:, -count:].mean(axis=1)
    handicap = among.mean(where=np.isfinite(among)) + (reach - reach.mean()) / 4
    neighbours, weights = [], []
    for rows in np.array_split(np.arange(total), -(-total // MAX_GRAPH)):
        scores = among if total == len(sample) else likeness(rows)
        scores -= handicap
        neighbours.append(top(scores, count))
        weights.append(np.take_along_axis(scores, neighbours[-1], 1).clip(1e-3))
    weight = np.vstack(weights)
    return np.vstack(neighbours), weight / weight.sum(axis=1, keepdims=True)


def _communities(graph: sparse.csr_matrix, runs: int) -> Rows:
    """Leiden, on the edges that several runs of it agree about."""
    graph.sort_indices()
    with ThreadPoolExecutor(2) as pool:
        each = pool.map if graph.shape[0] > WORTH_THREADS else map
        found = np.array(list(each(partial(_leiden, graph), range(runs))))
    edges = graph.tocoo()
    agreement = (found[:, edges.row] == found[:, edges.col]).mean(axis=0) + 0.02
    agreed = sparse.csr_matrix((edges.data * agreement, graph.indices, graph.indptr), graph.shape)
    return np.unique(_leiden(agreed, runs), return_inverse=True)[1]


def _leiden(graph: sparse.csr_matrix, seed: int) -> list[int]:
    parts = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data.astype(np.float64)
    _, found = graspologic_native.leiden_csr(*parts, graph.shape[0], iterations=2, seed=seed)
    return [found[node] for node in range(graph.shape[0])]
