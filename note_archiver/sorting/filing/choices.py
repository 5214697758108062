"""The tree of folders as a series of choices: first a top-level folder, then each step down."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from note_archiver.notes.names import lineage
from note_archiver.sorting import tuning
from note_archiver.sorting.vectors.arrays import Matrix, Rows, logistic, top_k

Choice = tuple[str, str]  # in a folder, where to go next. To the same folder means to stay in it.


class Predictions(NamedTuple):
    """Each has a value for each note."""

    folders: Matrix
    runners_up: Matrix  # None where there is no other choice
    scores: Matrix  # of the top-level folder: about 1 for a typical note of it, 0 for a stranger
    log_odds: Matrix  # that the top-level folder is right
    subfolder_is_clear: Matrix


class Choices:
    """Every kind of evidence is a table of scores, with a row for each note and a column for each choice."""

    def __init__(self, folders: Iterable[str]) -> None:
        self.folders = sorted(set(folders))
        self.all = sorted({choice for folder in self.folders for choice in way_to(folder)})
        self.column = {choice: column for column, choice in enumerate(self.all)}
        columns_in = defaultdict(list)
        for column, (above, _) in enumerate(self.all):
            columns_in[above].append(column)
        self.columns_in = {above: np.array(columns) for above, columns in columns_in.items()}
        self._next = np.array([folder for _, folder in self.all], dtype=np.object_)

    def taken(self, folders: Iterable[str | None]) -> Matrix:
        """A row for each of these folders, with 1 for each choice on the way to it."""
        wanted = list(folders)
        taken = np.zeros((len(wanted), len(self.all)), np.float32)
        places = defaultdict(list)
        for place, folder in enumerate(wanted):
            places[folder].append(place)
        for folder, rows in places.items():
            if folder:
                taken[np.ix_(rows, [self.column[choice] for choice in way_to(folder)])] = 1
        return taken

    def faced(self, folders: Iterable[str | None]) -> Matrix:
        """As `taken`, with 1 also for each choice that was passed over on the way."""
        wanted = list(folders)
        faced = np.zeros((len(wanted), len(self.all)), np.float32)
        for place, folder in enumerate(wanted):
            for above in ["", *lineage(folder or "")]:
                faced[place, self.columns_in[above]] = 1
        return faced

    def predict(self, scores: Matrix) -> Predictions:
        return self._descend("", scores, np.arange(len(scores)))

    def _descend(self, above: str, scores: Matrix, rows: Rows) -> Predictions:
        columns = self.columns_in[above]
        level = scores[np.ix_(rows, columns)]
        best = columns[top_k(level, 2)]
        has_rival = len(columns) > 1
        found = Predictions(
            folders=self._next[best[:, 0]],
            runners_up=self._next[best[:, 1]] if has_rival else np.full(len(rows), None),
            scores=level.max(axis=1),
            log_odds=log_odds(level) if has_rival or not above else np.full(len(rows), np.inf),
            subfolder_is_clear=np.ones(len(rows), bool),
        )
        for column in np.unique(best[:, 0]):
            _, folder = self.all[column]
            if folder == above:
                continue
            places = np.flatnonzero(best[:, 0] == column)
            inner = self._descend(folder, scores, rows[places])
            is_clear = inner.subfolder_is_clear & (inner.log_odds >= tuning.LOWEST_THRESHOLD)
            found.folders[places] = inner.folders
            found.subfolder_is_clear[places] = is_clear
            # The runner-up is that of the closest call.
            takes_inner = ~is_clear | ~found.runners_up[places].astype(bool)
            found.runners_up[places[takes_inner]] = inner.runners_up[takes_inner]
        return found


def way_to(folder: str) -> list[Choice]:
    steps = lineage(folder)
    return list(zip(["", *steps], [*steps, folder], strict=True))


def log_odds(scores: Matrix) -> Matrix:
    """They rise with the best score, and fall with its rival's."""
    ordered = np.sort(scores, axis=1)
    best = ordered[:, -1]
    rival = ordered[:, :-1].max(axis=1, initial=0)
    return np.asarray(tuning.BEST_SCORE_SLOPE * best - tuning.RIVAL_SCORE_SLOPE * rival + tuning.LOG_ODDS_INTERCEPT)


def confidence(log_odds: Matrix) -> Matrix:
    """From 0 to 1, and one half where a note just deserves a tick."""
    return np.asarray(logistic(log_odds - tuning.TICK_LOG_ODDS))
