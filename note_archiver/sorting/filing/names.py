"""Evidence from what folders are called, for those that have too few notes to learn from.

A name fits a note that uses its words or means something like it. Few notes do either clearly,
so the evidence is spread from each note to its neighbours, and so along a whole topic.
"""

from collections.abc import Mapping

import numpy as np

from note_archiver.sorting import tuning
from note_archiver.sorting.filing.loose import LooseNotes
from note_archiver.sorting.filing.prototypes import prototype, wordings
from note_archiver.sorting.text.words import language_of, terms
from note_archiver.sorting.vectors.arrays import Matrix, centred, idf, logistic, mean_row, softmax

Described = tuple[str, str]  # a folder and its description


class Names:
    def __init__(self, loose: LooseNotes) -> None:
        self._loose = loose
        self._collection = loose.collection
        features = loose.collection.features
        self._terms = features.terms[loose.rows].tocsc()
        self._embeddings = centred(features.embeddings[loose.rows], mean_row(features.embeddings))
        self._signals: dict[Described, Matrix] = {}

    def scores(self, descriptions: Mapping[str, str]) -> Matrix:
        """A column for each of these folders: the chance that it is the note's. A stranger's add up to little."""
        self._measure([folder for folder in descriptions.items() if folder not in self._signals])
        signals = np.stack([self._signals[folder] for folder in descriptions.items()], axis=2)  # signal, note, folder
        with_encoder = np.tensordot(tuning.SUPPORT_WEIGHTS, signals, axes=1)
        by_words = np.tensordot(tuning.WORD_SUPPORT_WEIGHTS, signals, axes=1)
        has_meaning = self._embeddings.any(axis=1, keepdims=True) & signals[1].any(axis=0)
        is_no_stranger = logistic(np.where(has_meaning, with_encoder, by_words) - tuning.ENOUGH_SUPPORT)

        # Some names are near every note and some near none, so each is judged against its own usual level.
        deviations = np.maximum(signals.std(axis=1, keepdims=True), tuning.MIN_NAME_DEVIATION)
        evidence = ((signals - signals.mean(axis=1, keepdims=True)) / deviations).sum(axis=0)
        evidence /= max(float(evidence.std()), 1)
        chances = softmax(self._self_trained(evidence))
        return np.asarray(chances * is_no_stranger, np.float32)

    def _self_trained(self, evidence: Matrix) -> Matrix:
        """A folder gains where it is winning among a note's neighbours, and where it is large."""
        result = evidence
        for _ in range(tuning.SELF_TRAINING_ROUNDS):
            chances = softmax(tuning.SELF_TRAINING_SHARPNESS * result)
            sizes = chances.mean(axis=0) + 1 / len(chances)
            result = evidence + tuning.NEIGHBOUR_VOTE * (self._loose.walk @ chances) + tuning.SIZE_VOTE * np.log(sizes)
        return result

    def _measure(self, folders: list[Described]) -> None:
        """Three signals for each note: it uses the folder's words, means the like, and is like its prototype."""
        if not folders:
            return
        texts = [wordings(*folder) for folder in folders]
        all_texts = [text for each in texts for text in each]
        # Each table has a row for each note. These two have a column for each wording, of which a folder's best counts.
        mentions = np.column_stack([self._mentions(text) for text in all_texts])
        nearness = self._embeddings @ self._collection.name_embeddings(all_texts).T
        first_columns = np.cumsum([0, *map(len, texts[:-1])])
        is_rare = np.count_nonzero(mentions, axis=0) < tuning.FEW_EXAMPLES
        rare_mentions = np.maximum.reduceat(mentions * is_rare, first_columns, axis=1)
        mentions = np.maximum.reduceat(mentions, first_columns, axis=1)
        nearness = np.maximum.reduceat(nearness, first_columns, axis=1)
        prototypes = self._collection.vectors_of([prototype(*folder) for folder in folders])
        likeness = self._loose.vectors.similarity(prototypes)

        spread = [self._loose.smoothed(signal, tuning.NAME_SPREAD) for signal in (mentions, nearness, likeness)]
        spread[0] = np.maximum(spread[0], tuning.OWN_MENTION * rare_mentions)  # which spreading would drown
        for place, folder in enumerate(folders):
            self._signals[folder] = np.array([signal[:, place] for signal in spread], np.float32)

    def _mentions(self, text: str) -> Matrix:
        """From 0 to 1. Using all of its terms counts more than using some, and a rare term more than a common one."""
        columns = self._collection.vocabulary.columns_of(terms(text, language_of(text)))
        if not len(columns):
            return np.zeros(self._terms.shape[0])
        uses = np.minimum(self._terms[:, columns].toarray() / tuning.FULL_NAME_MENTION, 1)
        rarity = idf(np.count_nonzero(uses, axis=0), len(uses))
        return np.asarray((np.average(uses, axis=1, weights=rarity) + uses.min(axis=1)) / 2)
