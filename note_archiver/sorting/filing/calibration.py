"""How high a note's odds must be for it to be called sure, learnt from the notes that are already filed."""

import math
from collections.abc import Sequence

import numpy as np

from note_archiver.notes.names import top_level
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Remark
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.choices import Predictions, log_odds
from note_archiver.sorting.filing.examples import Examples
from note_archiver.sorting.vectors.arrays import Matrix


class Calibration:
    def __init__(self, examples: Examples, left_out: Predictions, folders: Sequence[str]) -> None:
        """`left_out` has a prediction for each filed note, made without it. `folders` are where they really are."""
        order = np.argsort(left_out.log_odds)
        pairs = zip(left_out.folders, folders, strict=True)
        self._log_odds = left_out.log_odds[order]
        self._is_right = np.array([top_level(guess) == top_level(folder) for guess, folder in pairs], bool)[order]
        self.threshold = tuning.DEFAULT_THRESHOLD  # in log-odds
        self.record: Reason | None = None  # how often that was right
        if len(folders) >= tuning.CALIBRATION_NOTES and len(examples.choices.columns_in[""]) > 1:
            against_strangers = np.quantile(log_odds(examples.stranger_scores), 1 - tuning.STRANGERS_LET_IN)
            self.threshold = max(_accurate_threshold(self._log_odds, self._is_right), float(against_strangers))
            self.record = self._record()

    def accuracy_at(self, log_odds: float) -> float | None:
        """How often the filed notes with about these odds were placed rightly. None if there are too few to tell."""
        window = tuning.CALIBRATION_NOTES
        if len(self._is_right) < tuning.ACCURACY_NOTES:
            return None
        middle = np.clip(np.searchsorted(self._log_odds, log_odds), window, len(self._is_right) - window)
        nearby = self._is_right[middle - window : middle + window]
        return float((nearby.sum() + 1) / (len(nearby) + 2))  # Laplace's rule, which never says always

    def _record(self) -> Reason | None:
        if self.threshold == math.inf:
            return Remark.OVERLAP()
        passing = self._is_right[self._log_odds >= self.threshold]
        if len(passing) < tuning.CALIBRATION_NOTES:
            return None
        right = int(passing.sum())
        return Remark.RECORD(percent=100 * right // len(passing), right=right, tried=len(passing))


def _accurate_threshold(log_odds: Matrix, is_right: Matrix) -> float:
    """The lowest above which the predictions are nearly always right."""
    for threshold in np.arange(tuning.LOWEST_THRESHOLD, tuning.HIGHEST_THRESHOLD, 0.1):
        passing = is_right[log_odds >= threshold]
        # The added half error keeps a short run of luck from lowering it.
        if passing.sum() >= tuning.SURE_ACCURACY * (len(passing) + 0.5):
            return float(threshold)
    # Too few pass to tell. One error at the very top may be a misfiled note, but more mean that nothing is sure.
    wrong = log_odds[~is_right]
    if (wrong >= tuning.DEFAULT_THRESHOLD).sum() == 0:
        return tuning.DEFAULT_THRESHOLD
    if (wrong >= tuning.HIGHEST_THRESHOLD).sum() <= 1:
        return tuning.HIGHEST_THRESHOLD
    return math.inf
