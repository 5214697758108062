"""From the terms of notes to the columns of their vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from note_archiver.sorting.text.nouns import nouns, translations
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.text.subjects import cue_weights, families, subjects
from note_archiver.sorting.text.words import script_of, term_id
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.features import Vectors


class Lexicon:
    """Gives each term of a collection a column. A Chinese noun shares that of its English one."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._chinese, self._english = np.array(sorted(translations().items()), np.uint32).T
        cue_ids, cue_subjects, weights = map(np.array, zip(*cue_weights(), strict=True))
        self.ids = np.unique(self._translated(np.concatenate([cue_ids, *(profile.ids for profile in profiles)])))
        cues = np.zeros((len(self.ids) + 1, len(subjects())), np.float32)
        cues[self.columns(cue_ids), cue_subjects] = weights
        self.cues = sparse.csr_matrix(cues)
        self.nouns = list(nouns().items())
        self._noun_columns = self.columns([[term_id(key.split()[end]) for key, _ in self.nouns] for end in (0, -1)])
        self._broadening = (families().toarray() + np.eye(len(subjects()), dtype=np.float32)) / 2

    def columns(self, ids: Any) -> Rows:
        """Terms that the collection lacks share the last column."""
        wanted = self._translated(ids)
        places = np.minimum(np.searchsorted(self.ids, wanted), len(self.ids) - 1)
        return np.where(self.ids[places] == wanted, places, len(self.ids))

    def of_nouns(self, values: Matrix) -> Matrix:
        """From a value for each column to one for each noun: that of its lesser term."""
        return np.asarray(values[self._noun_columns].min(axis=0))

    def _translated(self, ids: Any) -> Matrix:
        wanted = np.asarray(ids, np.uint32)
        places = np.minimum(np.searchsorted(self._chinese, wanted), len(self._chinese) - 1)
        return np.where(self._chinese[places] == wanted, self._english[places], wanted)

    def vectors(self, profiles: Sequence[Profile]) -> Vectors:
        """With no meaning yet."""
        starts = np.cumsum([0, *(len(profile.ids) for profile in profiles)])
        columns = self.columns(np.concatenate([profile.ids for profile in profiles]))
        weights = np.concatenate([profile.weights for profile in profiles])
        counts = sparse.csr_matrix((weights, columns, starts), (len(profiles), len(self.ids) + 1))
        counts.sum_duplicates()
        hints = np.maximum((counts @ self.cues).toarray() - 0.7, 0) @ self._broadening  # one stray cue is no hint
        scripts = np.array([script_of(profile.language) for profile in profiles])
        return Vectors(counts, hints / (np.linalg.norm(hints, axis=1, keepdims=True) + 1.5), hints[:, :0], scripts)
