"""What the folders on disk teach. It is learnt once, whatever the user goes on to say."""

import copy
from collections.abc import Collection as Paths
from collections.abc import Sequence

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.filing.calibration import Calibration
from note_archiver.sorting.filing.choices import Predictions
from note_archiver.sorting.filing.examples import Examples
from note_archiver.sorting.vectors.arrays import Rows, even_sample
from note_archiver.sorting.vectors.collection import Collection
from note_archiver.sorting.vectors.similarity import Vectors


class Filer:
    def __init__(
        self,
        collection: Collection,
        filed: Rows,
        prototypes: Rows,
        hand_filed: Paths[str],
        learnt: tuple[Examples, Calibration] | None = None,
    ) -> None:
        """`hand_filed` are the paths of notes that the user put right, or answered a question about."""
        self._collection = collection
        self._filed = filed
        self.examples: Examples
        self.calibration: Calibration
        if learnt:
            self.examples, self.calibration = learnt
            return
        rows = np.concatenate([filed, prototypes])
        emphasis = np.full(len(rows), tuning.PROTOTYPE_WEIGHT)
        is_hand_filed = [path in hand_filed for path in collection.paths[filed]]
        emphasis[: len(filed)] = np.where(is_hand_filed, tuning.CORRECTION_WEIGHT, 1)
        self.examples = Examples(collection.vectors, rows, collection.folders[rows].tolist(), emphasis)

        sample = even_sample(filed, tuning.SAMPLE_NOTES)
        self.calibration = Calibration(self.examples, self.left_out(sample), collection.folders[sample].tolist())

    def among(self, collection: Collection, filed: Rows) -> "Filer":
        """The same, for a collection that has been extended."""
        other = copy.copy(self)
        other._collection = collection
        other._filed = filed
        return other

    def left_out(self, rows: Rows) -> Predictions:
        """Where each of these filed notes would go if it were new."""
        return self.examples.choices.predict(self.examples.scores(self._collection.vectors.take(rows), rows))

    def similar(self, vectors: Vectors, folders: Sequence[str | None]) -> list[tuple[str, ...]]:
        """For each note, the filed notes most like it in or under its folder."""
        found: list[tuple[str, ...]] = [()] * len(vectors)
        for folder in set(filter(None, folders)):
            places = np.flatnonzero([other == folder for other in folders])
            inside = self.notes_in(folder)
            if len(inside):
                nearest, _ = vectors.take(places).nearest(self._collection.vectors.take(inside), tuning.SIMILAR_SHOWN)
                for place, row in zip(places, nearest, strict=True):
                    found[place] = tuple(self._collection.paths[inside[row]])
        return found

    def notes_in(self, folder: str) -> Rows:
        """A sample of the filed notes in or under it."""
        homes = self._collection.folders[self._filed].tolist()
        inside = {home for home in set(homes) if f"{home}/".startswith(f"{folder}/")}
        is_inside = list(map(inside.__contains__, homes))
        return even_sample(self._filed[np.array(is_inside, bool)], tuning.SAMPLE_NOTES)
