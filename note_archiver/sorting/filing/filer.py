"""Filing notes into the user's own folders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from note_archiver.plan.model import Entry
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.calibration import calibrate
from note_archiver.sorting.filing.classifier import Classifier, Prediction
from note_archiver.sorting.vectors.arrays import Matrix, Rows, even_sample
from note_archiver.sorting.vectors.collection import Collection
from note_archiver.sorting.vectors.similarity import Vectors


class Filer:
    def __init__(self, collection: Collection, filed: Rows, prototypes: Rows, rejected: Mapping[str, str]) -> None:
        """`rejected` gives, by path, the folder that the user took a note out of."""
        self._collection = collection
        self._filed = filed
        examples = {row: collection.folders[row] for row in [*filed.tolist(), *prototypes.tolist()]}
        emphasis = {row: tuning.CORRECTION_WEIGHT for row in examples if collection.paths[row] in rejected}
        emphasis |= dict.fromkeys(prototypes.tolist(), tuning.PROTOTYPE_WEIGHT)
        self._classifier = Classifier(collection.vectors, examples, emphasis)

        sample = even_sample(filed, tuning.SAMPLE_NOTES)
        self.calibration = calibrate(self._classifier, self.left_out(sample), collection.folders[sample].tolist())

    def left_out(self, rows: Rows) -> list[Prediction]:
        """Where each of these filed notes would go if it were new."""
        return self._classifier.predict(self._collection.vectors.take(rows), rows)

    def file(self, paths: Sequence[str], vectors: Vectors, novelty: Matrix, rejected: Mapping[str, str]) -> list[Entry]:
        """An entry for each note. Its `novelty`, from 0 to 1, is the sign that its subject has no folder yet."""
        taken_out = {place: rejected[path] for place, path in enumerate(paths) if path in rejected}
        predictions = self._classifier.predict(vectors, rejected=taken_out)
        folders = [prediction.folder for prediction in predictions]
        similar = self.similar(vectors, folders)
        is_unwanted = self._like_a_rejected_note(vectors, folders, rejected)
        penalties = tuning.NOVELTY_PENALTY * np.maximum(novelty - tuning.USUAL_NOVELTY, 0)
        threshold = self.calibration.threshold
        if len(paths) <= tuning.NEAR_NOTES:  # too few to show each other's novelty
            threshold += tuning.LONE_NOTE_CAUTION

        entries = []
        for place, prediction in enumerate(predictions):
            prediction = replace(prediction, log_odds=prediction.log_odds - float(penalties[place]))
            is_likely = prediction.log_odds >= tuning.TICK_LOG_ODDS and prediction.score >= tuning.MIN_SCORE
            ticked = is_likely and not is_unwanted[place]
            entry = Entry(
                paths[place],
                prediction.folder,
                ticked=ticked,
                sure=ticked and prediction.subfolder_is_clear and prediction.log_odds >= threshold,
                confidence=prediction.confidence,
                runner_up=prediction.runner_up,
                similar=similar[place],
            )
            entries.append(entry)
        return entries

    def similar(self, vectors: Vectors, folders: Sequence[str]) -> list[tuple[str, ...]]:
        """For each note, the filed notes most like it in or under its folder."""
        found: list[tuple[str, ...]] = [()] * len(vectors)
        paths = self._collection.paths
        for folder in set(folders):
            places = np.flatnonzero([other == folder for other in folders])
            inside = self._filed[[path.startswith(f"{folder}/") for path in paths[self._filed]]]
            inside = even_sample(inside, tuning.SAMPLE_NOTES)
            if len(inside):
                nearest, _ = vectors.take(places).nearest(self._collection.vectors.take(inside), tuning.SIMILAR_SHOWN)
                for place, row in zip(places, nearest, strict=True):
                    found[place] = tuple(paths[inside[row]])
        return found

    def _like_a_rejected_note(self, vectors: Vectors, folders: Sequence[str], rejected: Mapping[str, str]) -> Matrix:
        """Whether each note is more like one that the user took back out of its folder than like any there."""
        collection = self._collection
        result = np.zeros(len(vectors), bool)
        returned = np.setdiff1d(np.flatnonzero([path in rejected for path in collection.paths]), self._filed)
        for row in returned:
            unwanted = rejected[collection.paths[row]]
            places = np.flatnonzero([folder == unwanted for folder in folders])
            if len(places):
                inside = even_sample(self._filed[collection.folders[self._filed] == unwanted], tuning.SAMPLE_NOTES)
                similarity = vectors.take(places).similarity(collection.vectors.take(np.append(row, inside)))
                result[places] |= similarity.argmax(axis=1) == 0
        return result
