"""Which notes are each note's nearest neighbours."""

import math

import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import EPSILON, Matrix, Rows, even_sample, normalised, off_diagonal, top_k
from note_archiver.sorting.vectors.features import Features, Weighting
from note_archiver.sorting.vectors.latent import LatentSpace


class NeighbourGraph:
    """Each note points at its nearest notes in a sample."""

    def __init__(self, features: Features) -> None:
        total = len(features)
        self.sample = even_sample(np.arange(total), tuning.SAMPLE_NOTES)
        self.space = TopicSpace(features, self.sample)
        wanted = tuning.NEIGHBOURS_PER_ROOT * math.sqrt(len(self.sample))
        self.count = min(round(np.clip(wanted, 2, tuning.MAX_NEIGHBOURS)), total - 1)

        place_in_sample = np.full(total, -1)
        place_in_sample[self.sample] = np.arange(len(self.sample))
        blocks = np.array_split(np.arange(total), math.ceil(total / tuning.SAMPLE_NOTES))
        within_sample = self._similarity(self.sample, place_in_sample)
        # A hub, such as a long overview, is near everything and would pull unrelated notes together.
        hubness = np.partition(within_sample, -self.count, axis=1)[:, -self.count :].mean(axis=1)
        usual = within_sample.mean(where=np.isfinite(within_sample))
        offsets = usual + tuning.HUB_PENALTY * (hubness - hubness.mean())
        if total == len(self.sample):
            found = [self._nearest(within_sample - offsets)]
        else:
            found = [self._nearest(self._similarity(rows, place_in_sample) - offsets) for rows in blocks]
        self.neighbours = self.sample[np.vstack([places for places, _ in found])]
        self._closeness = np.vstack([closeness for _, closeness in found])

    def edges(self, count: int) -> sparse.csr_matrix:
        """From each note to its `count` nearest, with weights that sum to 1."""
        total = len(self.neighbours)
        weights = self._closeness[:, :count] / self._closeness[:, :count].sum(axis=1, keepdims=True)
        starts = np.arange(total + 1) * count
        return sparse.csr_matrix((weights.ravel(), self.neighbours[:, :count].flatten(), starts), (total, total))

    def _similarity(self, rows: Rows, place_in_sample: Rows) -> Matrix:
        """To the sample, in which no note may find itself."""
        similarity = self.space.similarity(rows)
        sampled = np.flatnonzero(place_in_sample[rows] >= 0)
        similarity[sampled, place_in_sample[rows[sampled]]] = -np.inf
        return similarity

    def _nearest(self, similarity: Matrix) -> tuple[Rows, Matrix]:
        places = top_k(similarity, self.count)
        return places, np.take_along_axis(similarity, places, 1).clip(EPSILON)


class TopicSpace:
    """How alike two notes are in subject. Each view of them is scaled so that it counts by its weight."""

    def __init__(self, features: Features, sample: Rows) -> None:
        self._sample = sample
        self._scripts = features.scripts
        self._probe = even_sample(sample, tuning.PROBE_NOTES)
        weighting = Weighting(features)
        word_weight = weighting.word_weight**2  # as it counts in a dot product of two vectors

        # Some views compare notes only within one script. The others also work across scripts.
        within = [self._scaled(self._latent_words(weighting.tf_idf(features)), word_weight)]
        across = [self._scaled(features.subjects - features.subjects.mean(axis=0), tuning.TOPIC_SUBJECT_WEIGHT)]
        if features.embeddings.size:
            # A weak encoder is trusted less, but for jottings it is all there is: at a word weight of 0 this is 1.
            trust = features.encoder_weight**word_weight
            weight = tuning.TOPIC_EMBEDDING_WEIGHT * trust
            all_are_encoded = features.embeddings.any(axis=1).all()
            views = across if all_are_encoded else within
            views.append(self._scaled(weighting.embeddings(features), weight))
            views.append(self._scaled(weighting.affinities(features), weight * tuning.TOPIC_AFFINITY_WEIGHT))
        self._within = np.hstack(within, dtype=np.float32)
        self._across = np.hstack(across, dtype=np.float32)

    def similarity(self, rows: Rows) -> Matrix:
        """Of these notes to the sample."""
        across = self._across[rows] @ self._across[self._sample].T
        similarity: Matrix = self._within[rows] @ self._within[self._sample].T + across
        if len(np.unique(self._scripts)) > 1:
            # Words cannot meet across scripts, so there the other views count twice.
            differ = self._scripts[rows, None] != self._scripts[self._sample]
            across += tuning.CROSS_SCRIPT_BONUS * self._mean_within_script()
            np.add(similarity, across, out=similarity, where=differ)
        return similarity

    def _latent_words(self, words: sparse.csr_matrix) -> Matrix:
        size = len(self._sample)
        dimensions = size
        if size > tuning.SMALL_PILE:
            dimensions = min(tuning.TOPIC_DIMENSIONS, int(size * tuning.TOPIC_DIMENSIONS_PER_NOTE))
        return normalised(LatentSpace(words[self._sample], dimensions).project(words))

    def _mean_within_script(self) -> float:
        probe = self._within[self._probe]
        scripts = self._scripts[self._probe]
        same_script = off_diagonal(scripts[:, None] == scripts)
        return float(off_diagonal(probe @ probe.T)[same_script].mean()) if same_script.any() else 0.0

    def _scaled(self, view: Matrix, weight: float) -> Matrix:
        probe = view[self._probe]
        deviation = max(float(off_diagonal(probe @ probe.T).std()), tuning.MIN_DEVIATION)
        return view * math.sqrt(weight / deviation)
