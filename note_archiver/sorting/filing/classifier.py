"""Where each loose note belongs, given a scheme.

Four kinds of evidence meet in one table of scores: filed notes, folder names, discovered topics and the user's answers.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from note_archiver.notes.names import lineage, parent
from note_archiver.plan.model import FAINT
from note_archiver.plan.scheme import Scheme
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.choices import Choices, Predictions, confidence
from note_archiver.sorting.filing.filer import Filer
from note_archiver.sorting.filing.loose import LooseNotes
from note_archiver.sorting.filing.names import Names
from note_archiver.sorting.vectors.arrays import Matrix, even_sample


class Placements(NamedTuple):
    """Each has a value for each loose note."""

    folders: Matrix
    ticked: Matrix
    confidence: Matrix
    doubt: Matrix  # for choosing questions; unlike the confidence, it still ranks the faintest notes
    runners_up: Matrix
    filed_log_odds: Matrix  # what the filed notes alone say for that folder; only this is calibrated


class Topics(NamedTuple):
    """What discovery proposed for each row: None and 0 for one that it did not."""

    folders: Matrix
    confidence: Matrix


class Classifier:
    def __init__(self, loose: LooseNotes, filer: Filer | None, rejected: Mapping[str, str]) -> None:
        """`rejected` gives, by path, the folder that the user took a note out of."""
        self._loose = loose
        self._filer = filer
        self._rejected = {loose.place_of[path]: folder for path, folder in rejected.items() if path in loose.place_of}
        self._on_disk = filer.examples.choices.folders if filer else []
        homes = Counter(loose.collection.folders[loose.filed].tolist())
        self._sizes: Counter[str] = Counter()
        for folder, count in homes.items():
            self._sizes.update(dict.fromkeys(lineage(folder), count))

    def place(self, scheme: Scheme) -> Placements:
        count = len(self._loose)
        choices = Choices([*scheme.folders, *self._on_disk])
        if not choices.folders:
            nowhere = np.full(count, None)
            zeros = np.zeros(count)
            return Placements(nowhere, np.zeros(count, bool), zeros, 1 - zeros, nowhere, np.full(count, -np.inf))
        answers = self._loose.by_place(scheme.answers)
        topics = self._topics(scheme)

        # The strongest of three kinds of evidence counts, and then the answers correct it.
        by_filed = self._by_filed_notes(choices)
        by_names = self._by_names(choices, scheme)
        by_topics = _by_topics(choices.taken(topics.folders), topics.confidence, by_filed, by_names)
        scores = np.fmax(np.fmax(by_filed, by_topics), by_names)
        corrections = self._by_answers(choices, answers, scores)

        # The rows after the loose notes were there only for comparison.
        corrections = corrections[:count]
        found = choices.predict(scores[:count] + corrections)
        penalties = self._novelty_penalties(answers)
        is_filled = np.array([self._is_filled(folder) for folder in found.folders.tolist()])
        confidences = _confidence(found, np.where(is_filled, penalties, tuning.UNFILLED_CAUTION))
        keeps_its_topic = found.folders == topics.folders[:count]
        topic_confidences = _confirmed(topics.confidence[:count], choices, found, corrections)
        confidences[keeps_its_topic] = topic_confidences[keeps_its_topic]

        ticked = (confidences >= tuning.TICK_CONFIDENCE) & ~self._like_a_rejected_note(found.folders)
        # Names tell little, so a note that one of them fits at all is still listed under it.
        is_worth_a_look = ~is_filled & ~keeps_its_topic & (found.scores >= tuning.WORTH_A_LOOK)
        shown = np.where(is_worth_a_look, np.maximum(confidences, FAINT), confidences)
        filed_log_odds = self._filed_log_odds(found, penalties)
        return Placements(found.folders, ticked, shown, 1 - confidences, found.runners_up, filed_log_odds)

    def _is_filled(self, folder: str) -> bool:
        return self._sizes[folder] >= tuning.FEW_EXAMPLES

    def _topics(self, scheme: Scheme) -> Topics:
        folders = np.full(len(self._loose.rows), None)
        confidences = np.zeros(len(folders))
        for place, proposal in self._loose.by_place(scheme.proposals).items():
            folders[place], confidences[place] = proposal
        return Topics(folders, confidences)

    @cached_property
    def _filed_scores(self) -> Matrix:
        assert self._filer
        choices = self._filer.examples.choices
        scores = self._filer.examples.scores(self._loose.vectors, self._loose.rows)
        for place, folder in self._rejected.items():
            into_folder = (parent(folder), folder)
            if into_folder in choices.column:
                scores[place, choices.column[into_folder]] = -1
        return scores

    @cached_property
    def _filed_predictions(self) -> Predictions:
        assert self._filer
        return self._filer.examples.choices.predict(self._filed_scores[: len(self._loose)])

    def _by_filed_notes(self, choices: Choices) -> Matrix:
        scores = np.zeros((len(self._loose.rows), len(choices.all)), np.float32)
        if self._filer and len(self._loose.filed):
            columns = [choices.column[choice] for choice in self._filer.examples.choices.all]
            scores[:, columns] = self._filed_scores
        return scores

    def _by_names(self, choices: Choices, scheme: Scheme) -> Matrix:
        """NaN, which is no evidence, but for the folders that are described, or named and nearly empty."""
        scores = np.full((len(self._loose.rows), len(choices.all)), np.nan, np.float32)
        given = [*scheme.named, *self._on_disk]
        known_by_name = {folder for folder in given if scheme.named.get(folder) or not self._is_filled(folder)}
        if not known_by_name:
            return scores
        # The other folders that are in the running take their share, so that a name wins only what it fits best.
        rivals = scheme.folders | (set(self._filed_predictions.folders) if self._filer else set())
        folders = sorted(known_by_name | rivals)
        chances = self._names.scores({folder: scheme.named.get(folder, "") for folder in folders})
        ways = choices.taken(folder if folder in known_by_name else None for folder in folders)
        columns = ways.any(axis=0)
        scores[:, columns] = chances @ ways[:, columns]
        return scores

    @cached_property
    def _names(self) -> Names:
        return Names(self._loose)

    def _by_answers(self, choices: Choices, answers: dict[int, str | None], before: Matrix) -> Matrix:
        """What was wrong about the answered notes is taken to be wrong about their like, by ridge regression."""
        if not answers:
            return np.zeros_like(before)
        places = even_sample(np.array(sorted(answers)), tuning.SAMPLE_NOTES)
        folders = [answers[place] for place in places.tolist()]
        errors = (choices.taken(folders) - before[places]) * choices.faced(folders)
        answered = self._loose.vectors.take(places)
        corrections = answered.regression(errors, self._loose.vectors)
        corrections[places] = errors
        return self._loose.smoothed(corrections, tuning.ANSWER_SPREAD)

    def _novelty_penalties(self, answers: dict[int, str | None]) -> Matrix:
        """Notes whose nearest notes are loose too are likely to be on a subject that has no folder yet."""
        novelty = self._loose.novelty(settled=[place for place, folder in answers.items() if folder])
        return np.asarray(tuning.NOVELTY_PENALTY * np.maximum(novelty - tuning.USUAL_NOVELTY, 0))

    def _filed_log_odds(self, found: Predictions, penalties: Matrix) -> Matrix:
        """By the filed notes alone, where they choose the same folder. Only that can make a note sure."""
        if not self._filer:
            return np.full(len(penalties), -np.inf)
        alone = self._filed_predictions
        agrees = (alone.folders == found.folders) & alone.subfolder_is_clear
        return np.where(agrees, alone.log_odds - penalties, -np.inf)

    def _like_a_rejected_note(self, folders: Matrix) -> Matrix:
        """Whether each note is more like one that the user took back out of its folder than like any there."""
        result = np.zeros(len(folders), bool)
        vectors = self._loose.collection.vectors
        for returned, unwanted in self._rejected.items():
            places = np.flatnonzero(folders == unwanted)
            if self._filer and len(places):
                compared = np.append(self._loose.rows[returned], self._filer.notes_in(unwanted))
                similarity = self._loose.vectors.take(places).similarity(vectors.take(compared))
                result[places] |= similarity.argmax(axis=1) == 0
        return result


def _confidence(found: Predictions, penalties: Matrix) -> Matrix:
    confidences = confidence(found.log_odds - penalties).astype(np.float64)
    # A note that is like no folder stays under the tick, however far ahead its best one is.
    confidences[found.scores < tuning.MIN_SCORE] *= tuning.TICK_CONFIDENCE
    return confidences


def _by_topics(ways: Matrix, confidences: Matrix, by_filed: Matrix, by_names: Matrix) -> Matrix:
    """A proposed folder leads what the filed notes and its own name say, by more the surer discovery was."""
    level = np.fmax(by_filed, by_names * ways).max(axis=1, initial=0)
    lead = level + tuning.TOPIC_HOLD * np.maximum(confidences, tuning.LEAST_DOUBT)
    return np.where(ways, lead[:, None].astype(np.float32), np.float32(np.nan))


def _confirmed(confidences: Matrix, choices: Choices, found: Predictions, corrections: Matrix) -> Matrix:
    """A discovered topic keeps its own confidence until another folder wins. Answers in its favour add to that."""
    top_level = choices.columns_in[""]
    in_favour = (corrections * choices.taken(found.folders))[:, top_level].sum(axis=1).clip(0)
    return np.asarray(np.minimum(confidences + in_favour / tuning.TOPIC_HOLD, 1))
