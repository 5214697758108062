"""What a person would call a group of notes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.naming.candidates import Group, Name
from note_archiver.sorting.naming.statistics import PileStatistics
from note_archiver.sorting.vectors.arrays import Rows, column_sums, mean_row, normalised
from note_archiver.sorting.vectors.collection import Collection


class Namer:
    """Names groups within one pile, by what sets each apart from the rest of that pile."""

    def __init__(self, collection: Collection, pile: Rows) -> None:
        self._collection = collection
        self._statistics = PileStatistics(collection, pile)
        self._mean_embedding = mean_row(collection.features.embeddings[pile])

    def names(self, rows: Rows, floor: float = 0.0) -> list[Name]:
        """Those that score over `floor`, best first."""
        group = Group(self._collection, self._statistics, rows)
        best_by_key: dict[str, Name] = {}
        for name in _ranked(group.candidates(floor)):
            best_by_key.setdefault(name.key, name)
        names = list(best_by_key.values())
        if self._collection.embedder.understands(group.language):
            return self._reranked_by_meaning(rows, names)
        return names

    def _reranked_by_meaning(self, rows: Rows, names: list[Name]) -> list[Name]:
        """Words mislead: a pitch is baseball as well as business. The encoder tells which is meant."""
        rivals = [name for name in names[: tuning.NAME_CANDIDATES] if name.score > tuning.OUTCLASSED * names[0].score]
        embeddings = self._collection.features.embeddings[rows]
        embeddings = embeddings[embeddings.any(axis=1)]
        if len(rivals) < 2 or not len(embeddings):
            return names
        # A name should fit the notes themselves as well as what sets them apart, hence the half.
        centroid = normalised(embeddings.mean(axis=0, keepdims=True) - self._mean_embedding / 2)[0]
        similarity = self._collection.embedder.of_texts([name.text for name in rivals]) @ centroid
        scores = np.array([name.score for name in rivals])
        weighted = scores * np.exp(tuning.NAME_MEANING_WEIGHT * similarity)
        weighted *= scores[weighted.argmax()] / weighted.max()  # the winner keeps its own score
        return _ranked(replace(name, score=score) for name, score in zip(rivals, weighted.tolist(), strict=True))


def keywords(collection: Collection, rows: Rows) -> tuple[str, ...]:
    """A few words of the titles that are typical of these notes."""
    spellings: dict[str, str] = {}
    for row in rows[: tuning.PROSE_SAMPLE]:
        spellings |= {key: text for key, (text, _) in collection.profiles[row].phrases.items() if " " not in key}
    weights = column_sums(collection.vectors.words[rows])[collection.vocabulary.columns_of(spellings)]
    ranked = sorted(zip(-weights, spellings.values(), strict=True))
    return tuple(text for _, text in ranked[: tuning.KEYWORDS_SHOWN])


def _ranked(names: Iterable[Name]) -> list[Name]:
    return sorted(names, key=lambda name: (-name.score, name.text))
