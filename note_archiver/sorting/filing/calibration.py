"""How high a note's odds must be for it to be called sure, learnt from the notes that are already filed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from note_archiver.notes.names import top_level
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Remark
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.classifier import Classifier, Prediction
from note_archiver.sorting.vectors.arrays import Matrix


@dataclass(frozen=True)
class Calibration:
    threshold: float  # in log-odds
    record: Reason | None = None  # how often that was right


def calibrate(classifier: Classifier, left_out: Sequence[Prediction], folders: Sequence[str]) -> Calibration:
    """`left_out` has a prediction for each filed note, made without it. `folders` are where they really are."""
    if len(left_out) < tuning.CALIBRATION_NOTES or classifier.top_folder_count < 2:
        return Calibration(tuning.DEFAULT_THRESHOLD)
    log_odds = np.array([prediction.log_odds for prediction in left_out])
    pairs = zip(left_out, folders, strict=True)
    is_right = np.array([top_level(prediction.folder) == top_level(folder) for prediction, folder in pairs])

    against_strangers = float(np.quantile(classifier.stranger_log_odds(), 1 - tuning.STRANGERS_LET_IN))
    threshold = max(_accurate_threshold(log_odds, is_right), against_strangers)
    if threshold == math.inf:
        return Calibration(threshold, Remark.OVERLAP())
    tried = int((log_odds >= threshold).sum())
    if tried < tuning.CALIBRATION_NOTES:
        return Calibration(threshold)
    right = int(is_right[log_odds >= threshold].sum())
    return Calibration(threshold, Remark.RECORD(percent=100 * right // tried, right=right, tried=tried))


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
