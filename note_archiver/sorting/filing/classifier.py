"""Which of the given folders a note belongs in: first the top-level one, then each step down."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from note_archiver.notes.names import lineage
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.ridge import Ridge
from note_archiver.sorting.vectors.arrays import Matrix, Rows, top_k
from note_archiver.sorting.vectors.similarity import Vectors


@dataclass(frozen=True)
class Prediction:
    folder: str
    log_odds: float  # that the top-level folder is right
    score: float  # about 1 for a typical note of that folder, 0 for a stranger
    runner_up: str | None
    subfolder_is_clear: bool = True

    @property
    def confidence(self) -> float:
        """One half where a note just deserves a tick."""
        return 1 / (1 + math.exp(tuning.TICK_LOG_ODDS - self.log_odds))


class Classifier:
    def __init__(self, vectors: Vectors, examples: Mapping[int, str], emphasis: Mapping[int, float]) -> None:
        """`examples` gives the folder of each example, by its row in `vectors`."""
        choices: dict[str, dict[int, str]] = defaultdict(dict)  # in each folder, where each example goes next
        for row, folder in sorted(examples.items()):
            steps = lineage(folder)
            for above, step in zip(["", *steps], [*steps, folder], strict=True):
                choices[above][row] = step
        self._levels: dict[str, Ridge] = {}
        for above, next_steps in choices.items():
            if not above or len(set(next_steps.values())) > 1:
                weights = np.array([emphasis.get(row, 1) for row in next_steps])
                self._levels[above] = Ridge(vectors, np.array(list(next_steps)), list(next_steps.values()), weights)

    @property
    def top_folder_count(self) -> int:
        return len(self._levels[""].folders)

    def stranger_log_odds(self) -> Matrix:
        """What each example would have got, had its own top-level folder not been there."""
        return _log_odds(self._levels[""].stranger_scores)

    def predict(
        self, vectors: Vectors, rows: Rows | None = None, rejected: Mapping[int, str] | None = None
    ) -> list[Prediction]:
        """`rejected` names, by place, a folder that the user took the note out of."""
        return self._descend("", vectors, rows, rejected or {})

    def _descend(
        self, above: str, vectors: Vectors, rows: Rows | None, rejected: Mapping[int, str]
    ) -> list[Prediction]:
        level = self._levels[above]
        scores = level.scores(vectors, rows)
        for place, folder in rejected.items():
            scores[place, level.folders == folder] = -1
        predictions = _best(scores, level.folders.tolist())

        places_by_folder = defaultdict(list)
        for place, prediction in enumerate(predictions):
            if prediction.folder != above and prediction.folder in self._levels:
                places_by_folder[prediction.folder].append(place)
        for folder, places in places_by_folder.items():
            inner_rows = None if rows is None else rows[places]
            inner_rejected = {index: rejected[place] for index, place in enumerate(places) if place in rejected}
            inner = self._descend(folder, vectors.take(np.array(places)), inner_rows, inner_rejected)
            for place, deeper in zip(places, inner, strict=True):
                predictions[place] = _joined(predictions[place], deeper)
        return predictions


def _best(scores: Matrix, folders: list[str]) -> list[Prediction]:
    columns = zip(top_k(scores, 2).tolist(), _log_odds(scores).tolist(), scores.max(axis=1).tolist(), strict=True)
    return [
        Prediction(folders[first], log_odds, score, folders[others[0]] if others else None)
        for (first, *others), log_odds, score in columns
    ]


def _log_odds(scores: Matrix) -> Matrix:
    """They rise with the best score, and fall with its rival's."""
    ordered = np.sort(scores, axis=1)
    best = ordered[:, -1]
    rival = ordered[:, :-1].max(axis=1, initial=0)
    return np.asarray(tuning.BEST_SCORE_SLOPE * best - tuning.RIVAL_SCORE_SLOPE * rival + tuning.LOG_ODDS_INTERCEPT)


def _joined(outer: Prediction, inner: Prediction) -> Prediction:
    is_clear = inner.subfolder_is_clear and inner.log_odds >= tuning.LOWEST_THRESHOLD
    runner_up = outer.runner_up if is_clear and outer.runner_up else inner.runner_up
    return replace(outer, folder=inner.folder, runner_up=runner_up, subfolder_is_clear=is_clear)
