"""From the terms of notes to the columns of their vectors."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from note_archiver.sorting import tuning
from note_archiver.sorting.text.nouns import Noun, nouns, translations
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.text.subjects import cue_weights, families, subjects
from note_archiver.sorting.text.words import script_of, term_id
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.features import Features


class Vocabulary:
    """Gives each term of a collection a column. A Chinese noun shares that of its English one."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._chinese, self._english = np.array(sorted(translations().items()), np.uint32).T
        cue_ids, cue_subjects, weights = map(np.array, zip(*cue_weights(), strict=True))
        all_ids = np.concatenate([cue_ids, *(profile.ids for profile in profiles)])
        self._ids = np.unique(self._translated(all_ids))
        self._width = len(self._ids) + tuning.SPARE_COLUMNS

        # How strongly each column hints at each subject. A noun and its translation count once.
        cues = dict(zip(zip(self.columns(cue_ids).tolist(), cue_subjects.tolist(), strict=True), weights, strict=True))
        places = tuple(np.array(list(cues)).T)
        self.cues = sparse.csr_matrix((list(cues.values()), places), (self._width, len(subjects())), np.float32)
        # A hint at Baking is half a hint at Cooking.
        self._broadening = (families().toarray() + np.eye(len(subjects()), dtype=np.float32)) / 2

        self._noun_starts = self.columns_of(key.split()[0] for key, _ in self.nouns)
        self._noun_ends = self.columns_of(key.split()[-1] for key, _ in self.nouns)

    @property
    def nouns(self) -> list[tuple[str, Noun]]:
        return _noun_list()

    def columns(self, ids: Any) -> Rows:
        """A term that the collection lacks gets a spare column by its hash, so that later notes can share it."""
        wanted = self._translated(ids)
        places, is_known = _look_up(self._ids, wanted)
        return np.where(is_known, places, len(self._ids) + wanted % tuning.SPARE_COLUMNS)

    def columns_of(self, terms: Iterable[str]) -> Rows:
        return self.columns([term_id(term) for term in terms])

    def for_nouns(self, values: Matrix) -> Matrix:
        """From a value for each column to one for each noun: that of its lesser term."""
        return np.asarray(np.minimum(values[self._noun_starts], values[self._noun_ends]))

    def features(self, profiles: Sequence[Profile]) -> Features:
        """With no embeddings yet."""
        starts = np.cumsum([0, *(len(profile.ids) for profile in profiles)])
        columns = self.columns(np.concatenate([profile.ids for profile in profiles]))
        weights = np.concatenate([profile.weights for profile in profiles])
        terms = sparse.csr_matrix((weights, columns, starts), (len(profiles), self._width))
        terms.sum_duplicates()

        hints = np.maximum((terms @ self.cues).toarray() - tuning.STRAY_CUE, 0) @ self._broadening
        hints /= np.linalg.norm(hints, axis=1, keepdims=True) + tuning.HINT_SHRINKAGE
        return Features(
            terms=terms,
            subjects=hints,
            embeddings=np.zeros((len(profiles), 0), np.float32),
            scripts=np.array([script_of(profile.language) for profile in profiles]),
        )

    def _translated(self, ids: Any) -> Matrix:
        wanted = np.asarray(ids, np.uint32)
        places, is_chinese = _look_up(self._chinese, wanted)
        return np.where(is_chinese, self._english[places], wanted)


@cache
def _noun_list() -> list[tuple[str, Noun]]:
    return list(nouns().items())


def _look_up(ordered: Matrix, wanted: Matrix) -> tuple[Rows, Matrix]:
    """Where each wanted value stands, and whether it is there at all."""
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return places, ordered[places] == wanted
