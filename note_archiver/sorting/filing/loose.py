"""The notes to be placed, and which are near which. A note is known here by its place among them."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.topics.graph import NeighbourGraph
from note_archiver.sorting.vectors.arrays import Matrix, Rows, even_sample
from note_archiver.sorting.vectors.collection import Collection

T = TypeVar("T")


class LooseNotes:
    def __init__(self, collection: Collection, loose: Rows, filed: Rows) -> None:
        self.collection = collection
        self.filed = filed
        self.paths: list[str] = collection.paths[loose].tolist()
        self.place_of = {path: place for place, path in enumerate(self.paths)}
        # Some filed notes follow the loose ones, so that even a lone note has something to be compared with.
        self.rows = np.concatenate([loose, even_sample(filed, tuning.PROBE_NOTES)])
        self.vectors = collection.vectors.take(self.rows)

    def __len__(self) -> int:
        return len(self.paths)

    def by_place(self, by_path: Mapping[str, T]) -> dict[int, T]:
        return {self.place_of[path]: value for path, value in by_path.items() if path in self.place_of}

    @cached_property
    def graph(self) -> NeighbourGraph:
        return NeighbourGraph(self.collection.features.take(self.rows))

    def neighbours_of(self, place: int) -> list[int]:
        """The nearest loose notes, nearest first."""
        if len(self) < tuning.MIN_PILE:
            return []
        return [other for other in self.graph.neighbours[place].tolist() if other < len(self)]

    @cached_property
    def walk(self) -> sparse.csr_matrix:
        """Multiplying by it gives each note the weighted mean of its neighbours' values."""
        if len(self.rows) < tuning.MIN_PILE:
            return sparse.identity(len(self.rows), np.float32, format="csr")
        edges = self.graph.edges(math.ceil(tuning.SPREAD_NEIGHBOURS * self.graph.count))
        both_ways = edges + edges.T
        return (sparse.diags(1 / np.ravel(both_ways.sum(axis=1))) @ both_ways).astype(np.float32)

    def smoothed(self, values: Matrix, spread: float) -> Matrix:
        """Label propagation: each note's values become a mix of its own and, by `spread`, its neighbours'."""
        result = values
        for _ in range(tuning.SPREAD_STEPS):
            result = (1 - spread) * values + spread * (self.walk @ result)
        return result

    def novelty(self, settled: Sequence[int]) -> Matrix:
        """The share of each note's nearest notes that are loose too, and not `settled` by the user."""
        if not len(self.filed) or len(self) < 2:
            return np.zeros(len(self))
        nearest = self._nearest_of_all
        is_loose = (nearest < len(self)) & ~np.isin(nearest, settled)
        share_filed = len(self.filed) / (len(self) + len(self.filed))
        # When nearly all is loose, loose neighbours mean nothing.
        return np.asarray(is_loose.mean(axis=1) * min(1.0, 2 * share_filed))

    @cached_property
    def _nearest_of_all(self) -> Rows:
        """By places that run through the loose notes, and on through the filed ones."""
        rows = np.concatenate([self.rows[: len(self)], self.filed])
        sample = even_sample(np.arange(len(rows)), tuning.SAMPLE_NOTES)
        loose = self.vectors.take(slice(len(self)))
        nearest, _ = loose.nearest(self.collection.vectors.take(rows[sample]), tuning.NEAR_NOTES + 1)
        return np.asarray(sample[nearest[:, 1:]])  # the first is the note itself
