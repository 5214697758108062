"""Evidence from the notes that are already filed: one ridge regression for each folder that has subfolders."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from note_archiver.sorting.filing.choices import Choices, way_to
from note_archiver.sorting.filing.ridge import Ridge
from note_archiver.sorting.vectors.arrays import Matrix, Rows
from note_archiver.sorting.vectors.similarity import Vectors


class Examples:
    def __init__(self, vectors: Vectors, rows: Rows, folders: Sequence[str], emphasis: Matrix) -> None:
        """The examples are these `rows` of `vectors`, in rising order. Each has a folder and an emphasis."""
        self.choices = Choices(folders)
        places_in = defaultdict(list)
        next_steps = defaultdict(list)
        for place, folder in enumerate(folders):
            for above, step in way_to(folder):
                places_in[above].append(place)
                next_steps[above].append(step)
        self._levels = {
            above: Ridge(vectors, rows[places], next_steps[above], emphasis[places])
            for above, places in places_in.items()
            if not above or len(self.choices.columns_in[above]) > 1
        }

    @property
    def stranger_scores(self) -> Matrix:
        """What each example would have got at the top level, had its own folder not been there."""
        return self._levels[""].stranger_scores

    def scores(self, vectors: Vectors, rows: Rows | None = None) -> Matrix:
        """A column for each of `choices`. Notes that are examples themselves, by their `rows`, score as if left out."""
        scores = np.zeros((len(vectors), len(self.choices.all)), np.float32)
        arriving: dict[str, int] = {}  # for each folder, the score of the step into it
        for above, columns in self.choices.columns_in.items():  # a folder comes before its subfolders
            level = self._levels.get(above)
            scores[:, columns] = level.scores(vectors, rows) if level else scores[:, [arriving[above]]]
            for column in columns.tolist():
                arriving[self.choices.all[column][1]] = column
        return scores
