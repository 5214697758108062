"""What sets a group of notes apart from the rest of its pile: which terms, and which subjects."""

import numpy as np
from scipy import sparse

from note_archiver.sorting.text.subjects import families, subjects
from note_archiver.sorting.text.words import term_id
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.collection import Collection

FULL_MENTION = 2.5  # the weight of a term that a note makes much of
THEME = 0.7  # a subject that this share of the pile is about sets no part of it apart
VARIED = 7  # so many different cues, and a subject is surely meant


class Pile:
    def __init__(self, collection: Collection, rows: Rows) -> None:
        self._rows, self._lexicon, cues = rows, collection.lexicon, collection.lexicon.cues
        self._by_phrase: dict[str, Matrix] = {}
        counts = collection.vectors.counts[rows]
        self._mentions = counts.copy()
        self._mentions.data = np.minimum(counts.data / FULL_MENTION, 1)
        self._mentions_in_all, self._by_term = _column_sums(self._mentions), self._mentions.tocsc()
        self._is_cue = np.diff(cues.indptr) > 0
        self._cues, self._cued = cues[self._is_cue], counts[:, self._is_cue]
        self._family_cues = (self._cues @ families()).sign().T.tocsr()
        self._about = self._aboutness()
        self._about_in_all = self._about.sum(axis=0)

    def places(self, rows: Rows) -> Rows:
        return np.searchsorted(self._rows, rows)

    def about(self, places: Rows) -> Matrix:
        """For each of these notes and each subject, from 0 to 1."""
        return self._about[places]

    def subject_fits(self, places: Rows) -> Matrix:
        # One or two cues, however frequent, may be meant otherwise: a Vim split is no running split.
        uses = np.bincount(self._cued[places].indices, minlength=self._cued.shape[1])
        variety = (self._family_cues @ uses) ** 2 / np.maximum(self._family_cues @ uses**2, 1)
        fits = _fit(self._about[places].sum(axis=0), self._about_in_all, len(places)) ** 0.8
        return np.asarray(fits * np.minimum(1, variety / min(VARIED, 2.5 + len(places) / 2)))

    def term_fits(self, places: Rows) -> Matrix:
        """For each column of the lexicon."""
        return _fit(_column_sums(self._mentions[places]), self._mentions_in_all, len(places))

    def phrase_fit(self, key: str, places: Rows) -> float:
        mentions = self._mentions_of(key)
        return float(_fit(mentions[places].sum(), mentions.sum(), len(places)))

    def share(self, key: str, places: Rows) -> float:
        """Of these notes, those that have the phrase's terms at all."""
        return np.count_nonzero(self._mentions_of(key)[places]) / len(places)

    def is_cue(self, key: str) -> bool:
        return bool(self._is_cue[self._lexicon.columns([term_id(key.split()[-1])])[0]])

    def _mentions_of(self, key: str) -> Matrix:
        """For each note, from 0 to 1, how much it makes of all of a phrase's terms."""
        if key not in self._by_phrase:
            by_term, weights = self._by_term, np.zeros((len(key.split()), len(self._rows)), np.float32)
            for place, column in enumerate(self._lexicon.columns(list(map(term_id, key.split())))):
                span = slice(by_term.indptr[column], by_term.indptr[column + 1])
                weights[place, by_term.indices[span]] = by_term.data[span]
            self._by_phrase[key] = weights.min(axis=0)
        return self._by_phrase[key]

    def _aboutness(self) -> Matrix:
        """Cues that the whole pile shares say nothing."""
        holders, total = np.bincount(self._cued.indices, minlength=self._cued.shape[1]), len(self._rows)

        def about_by(worth: Matrix, among: Matrix) -> Matrix:
            cued = self._cued.copy()
            cued.data = (np.minimum(cued.data, 3) * worth[cued.indices]).astype(np.float32)
            hints = np.maximum((cued @ self._cues).toarray() - 0.5, 0) * among
            hints /= np.maximum(hints.max(axis=1, keepdims=True), 2.5)
            return np.asarray(hints * np.sqrt(hints))

        plainly = about_by(np.ones(len(holders)), np.ones(len(subjects()), bool))
        themes = (plainly > 0.25).sum(axis=0) > THEME * max(total, 9)  # in a cookbook, no folder is Cooking
        about = about_by((1 - holders / (total + 5)) ** 3, ~themes)
        for narrow, broad in zip(*families().nonzero(), strict=True):
            if narrow != broad and not themes[broad]:
                about[:, broad] = np.maximum(about[:, broad], 0.9 * about[:, narrow])
        return about


def _fit(inside: Matrix, everywhere: Matrix, size: int) -> Matrix:
    """An F-measure that minds missing the group's notes more than matching others."""
    return np.asarray(inside / (0.7 * size + 0.3 * everywhere))


def _column_sums(matrix: sparse.csr_matrix) -> Matrix:
    return np.bincount(matrix.indices, matrix.data, matrix.shape[1])
