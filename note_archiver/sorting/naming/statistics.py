"""How well a term or a subject describes a group of notes, and no other notes of their pile."""

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.text.subjects import families, subjects
from note_archiver.sorting.vectors.arrays import Matrix, Rows, column_sums
from note_archiver.sorting.vectors.collection import Collection


class PileStatistics:
    """A note is known here by its place in the pile."""

    def __init__(self, collection: Collection, rows: Rows) -> None:
        self._rows = rows
        self._vocabulary = collection.vocabulary
        terms = collection.features.terms[rows]

        self._mentions = terms.copy()  # from 0 to 1: how much each note makes of each term
        self._mentions.data = np.minimum(terms.data / tuning.FULL_MENTION, 1)
        self._mention_totals = column_sums(self._mentions)
        self._mentions_by_term = self._mentions.tocsc()
        self._mentions_by_phrase: dict[str, Matrix] = {}

        is_cue = np.diff(self._vocabulary.cues.indptr) > 0
        self._cue_subjects = self._vocabulary.cues[is_cue]
        self._note_cues = terms[:, is_cue]
        self._family_cues = (self._cue_subjects @ families()).sign().T.tocsr()
        self._relevance = self._subject_relevance()  # from 0 to 1: how much each note is about each subject
        self._relevance_totals = self._relevance.sum(axis=0)

    def places(self, rows: Rows) -> Rows:
        return np.searchsorted(self._rows, rows)

    def subject_scores(self, places: Rows) -> Matrix:
        scores = _f_score(self._relevance[places].sum(axis=0), self._relevance_totals, len(places))
        # One or two cues, however frequent, may be meant otherwise: a Vim split is no running split.
        uses = np.bincount(self._note_cues[places].indices, minlength=self._note_cues.shape[1])
        distinct_cues = (self._family_cues @ uses) ** 2 / np.maximum(self._family_cues @ uses**2, 1)
        enough_cues = min(tuning.ENOUGH_CUES, 2 + len(places) / 2)
        return np.asarray(scores**tuning.SUBJECT_SCORE_POWER * np.minimum(1, distinct_cues / enough_cues))

    def term_scores(self, places: Rows) -> Matrix:
        """For each column of the vocabulary."""
        return _f_score(column_sums(self._mentions[places]), self._mention_totals, len(places))

    def phrase_score(self, key: str, places: Rows) -> float:
        mentions = self._mentions_of(key)
        return float(_f_score(mentions[places].sum(), mentions.sum(), len(places)))

    def share_mentioning(self, key: str, places: Rows) -> float:
        return np.count_nonzero(self._mentions_of(key)[places]) / len(places)

    def _mentions_of(self, key: str) -> Matrix:
        """For each note, that of the phrase's least mentioned term."""
        if key not in self._mentions_by_phrase:
            by_term = self._mentions_by_term
            columns = self._vocabulary.columns_of(key.split())
            mentions = np.zeros((len(columns), len(self._rows)), np.float32)
            for place, column in enumerate(columns):  # by hand, since SciPy's slicing is slow for so little
                span = slice(by_term.indptr[column], by_term.indptr[column + 1])
                mentions[place, by_term.indices[span]] = by_term.data[span]
            self._mentions_by_phrase[key] = mentions.min(axis=0)
        return self._mentions_by_phrase[key]

    def _subject_relevance(self) -> Matrix:
        """What the whole pile shares sets no part of it apart: in a cookbook, no folder is Cooking."""
        notes_with_cue = np.bincount(self._note_cues.indices, minlength=self._note_cues.shape[1])
        plain = self._relevance_by(np.ones(len(notes_with_cue)), np.ones(len(subjects()), bool))
        pile_size = max(len(self._rows), tuning.SMALLEST_THEMED_PILE)
        is_theme = (plain > tuning.NOTICEABLE_RELEVANCE).sum(axis=0) > tuning.THEME_SHARE * pile_size

        rarity = 1 - notes_with_cue / (len(self._rows) + tuning.SMALLEST_THEMED_PILE / 2)
        relevance = self._relevance_by(rarity**tuning.CUE_RARITY_POWER, ~is_theme)
        for narrow, broad in zip(*families().nonzero(), strict=True):
            if narrow != broad and not is_theme[broad]:
                inherited = tuning.BROADER_SUBJECT * relevance[:, narrow]
                relevance[:, broad] = np.maximum(relevance[:, broad], inherited)
        return relevance

    def _relevance_by(self, cue_weights: Matrix, is_allowed: Matrix) -> Matrix:
        cues = self._note_cues.copy()
        cues.data = (np.minimum(cues.data, tuning.FULL_MENTION) * cue_weights[cues.indices]).astype(np.float32)
        hints = np.maximum((cues @ self._cue_subjects).toarray() - tuning.STRAY_NAMING_CUE, 0) * is_allowed
        hints /= np.maximum(hints.max(axis=1, keepdims=True), tuning.FULL_MENTION)
        return np.asarray(hints * np.sqrt(hints))  # a note's main subject counts more than its asides


def _f_score(in_group: Matrix, in_pile: Matrix, group_size: int) -> Matrix:
    """1 for what every note of the group has, and no other note."""
    return np.asarray(in_group / (tuning.RECALL_WEIGHT * group_size + (1 - tuning.RECALL_WEIGHT) * in_pile))
