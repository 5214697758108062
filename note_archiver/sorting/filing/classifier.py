"""Which of the user's own folders a note belongs in, and how sure that is.

Ridge regression learns the folders one level at a time. It gives, at no extra cost, what it would
have said of each filed note without having seen it, and that is what "sure" is calibrated on.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from note_archiver.notes.names import lineage, top_level
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Remark
from note_archiver.sorting.vectors.arrays import Matrix, Rows, top
from note_archiver.sorting.vectors.features import Points

MAX_EXAMPLES = 2500  # for each level; the work grows with its cube
DAMPING = 0.3
WANTED_ACCURACY = 0.95  # at the least; in practice it comes out higher
STRANGERS_LET_IN = 0.12
LOWEST_BAR, USUAL_BAR, HIGHEST_BAR = 1.2, 2.2, 4.0  # for "sure", in log-odds
SUBFOLDER_BAR = 1.2
TICK_ODDS = -0.3
FEW = 20


@dataclass(frozen=True)
class Verdict:
    folder: str
    odds: float  # log-odds that the top-level folder is right
    fit: float  # about 1 for a typical note of that folder, 0 for a stranger
    runner_up: str | None
    settled: bool  # whether each step down to the subfolder was clear too

    @property
    def confidence(self) -> float:
        """One half where a note just deserves a tick."""
        return 1 / (1 + math.exp(TICK_ODDS - self.odds))


class Level:
    """Chooses among the subfolders of one folder, and that folder itself."""

    def __init__(self, points: Points, rows: Rows, labels: list[str], emphasis: Matrix) -> None:
        self.folders, classes = np.unique(labels, return_inverse=True)
        kept = _fair_sample(classes, emphasis)
        self.rows, classes = rows[kept], classes[kept]
        self._points = points.take(self.rows)
        wanted = np.eye(len(self.folders), dtype=np.float32)[classes]
        sizes = wanted.sum(axis=0)
        weights = sizes.mean() / sizes[classes] * emphasis[kept]  # a small folder has as much say as a large one
        kernel = self._points.likeness(self._points)
        kernel[np.diag_indices(len(kept))] += DAMPING / weights.clip(max=200)
        inverse = _inverse(kernel)
        self._coefficients = inverse @ wanted
        self._unseen = wanted - self._coefficients / np.diag(inverse)[:, None]
        self.as_strangers = wanted.copy()  # each example's scores had its whole folder not been there
        for members in (np.flatnonzero(classes == index) for index in range(len(self.folders))):
            self.as_strangers[members] -= np.linalg.solve(
                inverse[np.ix_(members, members)], self._coefficients[members]
            )

    def scores(self, points: Points, rows: Rows | None = None) -> Matrix:
        """Points that are examples themselves, by `rows`, are scored as if they were not."""
        scores: Matrix = np.zeros((len(points), len(self.folders)), np.float32)
        known = np.zeros(len(points), bool) if rows is None else np.isin(rows, self.rows)
        if rows is not None:
            scores[known] = self._unseen[np.searchsorted(self.rows, rows[known])]
        if not known.all():
            scores[~known] = points.take(np.flatnonzero(~known)).weighed_likeness(self._points, self._coefficients)
        return scores


class Filer:
    def __init__(self, points: Points, homes: Mapping[int, str], emphasis: Mapping[int, float]) -> None:
        """`homes` gives the folder of each example, by its row in `points`."""
        self._points, self._homes = points, homes
        choices: dict[str, dict[int, str]] = defaultdict(dict)
        for row, folder in sorted(homes.items()):
            steps = lineage(folder)
            for above, step in zip(["", *steps], [*steps, folder], strict=True):
                choices[above][row] = step
        self._levels = {
            above: Level(
                points, np.array(list(steps)), list(steps.values()), np.array([emphasis.get(r, 1) for r in steps])
            )
            for above, steps in choices.items()
            if not above or len(set(steps.values())) > 1
        }
        self.bar = USUAL_BAR
        self.record: Reason | None = None

    def calibrate(self, rows: Rows) -> None:
        """Set the bar as low as it can be while what clears it is nearly always right, and seldom a stranger."""
        verdicts = self.judge(self._points.take(rows), rows)
        odds = np.array([verdict.odds for verdict in verdicts])
        right = np.array(
            [top_level(v.folder) == top_level(self._homes[row]) for row, v in zip(rows, verdicts, strict=True)]
        )
        if len(rows) < FEW or len(self._levels[""].folders) < 2:
            return
        bars = np.arange(LOWEST_BAR, HIGHEST_BAR, 0.1)
        # The added half error keeps a short run of luck from lowering the bar.
        passing = [bar for bar in bars if right[odds >= bar].sum() >= WANTED_ACCURACY * ((odds >= bar).sum() + 0.5)]
        # Failing that, one error at the highest bar may be a misfiled note. More mean that nothing is sure.
        fair = [bar for bar, allowed in ((USUAL_BAR, 0), (HIGHEST_BAR, 1)) if (~right[odds >= bar]).sum() <= allowed]
        self.bar = float([*passing, *fair, math.inf][0])
        self.bar = max(self.bar, float(np.quantile(_odds(self._levels[""].as_strangers), 1 - STRANGERS_LET_IN)))
        if self.bar == math.inf:
            self.record = Remark.OVERLAP()
        elif (odds >= self.bar).sum() >= FEW:
            tried = right[odds >= self.bar]
            percent = 100 * tried.sum() // len(tried)
            self.record = Remark.RECORD(percent=int(percent), right=int(tried.sum()), tried=len(tried))

    def judge(
        self, points: Points, rows: Rows | None = None, shunned: Mapping[int, str] | None = None
    ) -> list[Verdict]:
        """A verdict for each point. `shunned` names, by place, a folder that the user took it out of."""
        return self._descend("", points, rows, shunned or {})

    def _descend(self, above: str, points: Points, rows: Rows | None, shunned: Mapping[int, str]) -> list[Verdict]:
        level = self._levels[above]
        scores = np.hstack([level.scores(points, rows), np.full((len(points), 1), -8.0)])
        for place, folder in shunned.items():
            scores[place, :-1][level.folders == folder] = -1
        ranks = top(scores, 2)
        best, odds = scores.max(axis=1), _odds(scores)
        names = [*level.folders.tolist(), None]
        verdicts = [
            Verdict(names[first], odd, fit, names[other], True)
            for (first, other), odd, fit in zip(ranks.tolist(), odds.tolist(), best.tolist(), strict=True)
        ]
        for index, folder in enumerate(level.folders.tolist()):
            places = np.flatnonzero(ranks[:, 0] == index)
            if folder != above and folder in self._levels and len(places):
                inner_shunned = {i: shunned[place] for i, place in enumerate(places.tolist()) if place in shunned}
                inner = self._descend(
                    folder, points.take(places), None if rows is None else rows[places], inner_shunned
                )
                for place, deeper in zip(places.tolist(), inner, strict=True):
                    verdicts[place] = _joined(verdicts[place], deeper)
        return verdicts


def _inverse(kernel: Matrix) -> Matrix:
    """By Cholesky, which is several times faster than the general way."""
    from scipy.linalg import cho_factor, lapack

    upper = np.triu(lapack.dpotri(cho_factor(kernel.astype(np.float64), check_finite=False)[0])[0].astype(np.float32))
    return np.asarray(upper + np.triu(upper, 1).T)


def _odds(scores: Matrix) -> Matrix:
    """From the best score and its rival. Set between two logistic fits: to being right, and to being no stranger."""
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return np.asarray(9.5 * best - 6.5 * np.maximum(second, 0) - 2.0)


def _joined(outer: Verdict, inner: Verdict) -> Verdict:
    is_clear = inner.settled and inner.odds >= SUBFOLDER_BAR
    runner_up = outer.runner_up if is_clear and outer.runner_up else inner.runner_up
    return Verdict(inner.folder, outer.odds, outer.fit, runner_up, is_clear)


def _fair_sample(classes: Rows, emphasis: Matrix) -> Rows:
    """At most `MAX_EXAMPLES` places, taken from every folder in turn, the user's corrections first."""
    order = np.lexsort((np.random.default_rng(0).random(len(classes)), -emphasis, classes))
    turn = np.arange(len(classes)) - np.searchsorted(classes[order], classes[order])
    return np.sort(order[np.argsort(turn, kind="stable")[: max(MAX_EXAMPLES, classes.max() + 1)]])
