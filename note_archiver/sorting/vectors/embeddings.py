"""An embedding for each note: numbers from a sentence encoder that lie close for notes of like meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver.events import Report
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Remark
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.text.subjects import subjects
from note_archiver.sorting.text.words import language_of
from note_archiver.sorting.vectors.arrays import Matrix, Rows, centred, even_sample, mean_row
from note_archiver.sorting.vectors.encoder import Encoder, NoEncoder
from note_archiver.sorting.vectors.features import Features, Weighting
from note_archiver.sorting.vectors.similarity import Vectors


class Embedder:
    """Chooses the encoder that suits the notes' languages, and runs it."""

    def __init__(self, settings: Settings, report: Report, names: Sequence[str] = ()) -> None:
        """`names` are the user's own for folders, which the encoder must understand too."""
        self._has_foreign_names = _any_foreign(names)
        self.remarks: list[Reason] = []  # on encoders that could not be used
        self._settings = settings
        self._report = report
        self._encoder: Encoder | None = None
        self._english_only = False
        self._width = 0

    def add_embeddings(self, features: Features, profiles: Sequence[Profile], budget: int) -> Features:
        """With the first encoder that works. It reads at most `budget` notes."""
        for name, english_only in self._choices(profiles):
            is_cheap = english_only and len(profiles) <= tuning.LONG_READ_NOTES
            self._encoder = Encoder(name, tuning.LONG_READ_TOKENS if is_cheap else tuning.TOKENS, self._report)
            self._english_only = english_only
            try:
                of_subjects = self._encoder.encode([subject.names["en"] for subject in subjects()])
                self._width = of_subjects.shape[1]
                embeddings = self._within_budget(self._encoder, features, profiles, budget)
            except NoEncoder as error:
                remark = Remark.NO_ENGLISH_ENCODER if english_only else Remark.NO_MULTILINGUAL_ENCODER
                self.remarks.append(remark(why=error.reason))
                continue
            return replace(
                features,
                embeddings=embeddings,
                subject_embeddings=centred(of_subjects, mean_row(of_subjects)),
                encoder_weight=1.0 if english_only else tuning.MULTILINGUAL_WEIGHT,
            )
        self._encoder = None
        self._width = 0
        return features

    def understands(self, language: str) -> bool:
        return self._encoder is not None and (language == "en" or not self._english_only)

    def would_change_for(self, names: Sequence[str]) -> bool:
        return self._english_only and not self._has_foreign_names and _any_foreign(names)

    def of_notes(self, profiles: Sequence[Profile]) -> Matrix:
        """Zeros for a note that the encoder cannot read."""
        rows = self._readable(profiles)
        embeddings = np.zeros((len(profiles), self._width), np.float32)
        embeddings[rows] = self.of_texts([profiles[row].opening for row in rows])
        return embeddings

    def of_names(self, names: Sequence[str]) -> Matrix:
        """Zeros for a name that the encoder cannot read."""
        is_readable = np.array([self.understands(language_of(name)) for name in names])
        return np.asarray(self.of_texts(names) * is_readable[:, None])

    def of_texts(self, texts: Sequence[str]) -> Matrix:
        """Zeros if the notes' embeddings all came from the cache, and the encoder itself is gone."""
        blank = np.zeros((len(texts), self._width), np.float32)
        try:
            return self._encoder.encode(texts) if self._encoder and texts else blank
        except NoEncoder:
            return blank

    def _choices(self, profiles: Sequence[Profile]) -> list[tuple[str, bool]]:
        """Each encoder's name, and whether it knows only English."""
        english_share = sum(profile.language == "en" for profile in profiles) / len(profiles)
        choices = []
        if english_share < tuning.MOSTLY_ENGLISH or self._has_foreign_names:
            choices.append((self._settings.multilingual_encoder, False))
        if english_share >= tuning.ENOUGH_ENGLISH:
            choices.append((self._settings.encoder, True))
        return [choice for choice in choices if choice[0] != "none"]

    def _readable(self, profiles: Sequence[Profile]) -> Rows:
        return np.flatnonzero([self.understands(profile.language) for profile in profiles])

    def _within_budget(self, encoder: Encoder, features: Features, profiles: Sequence[Profile], budget: int) -> Matrix:
        """A note that shares many words with others gains little from the encoder, so its embedding is estimated."""
        rows = self._readable(profiles)
        embeddings = np.zeros((len(profiles), self._width), np.float32)
        if len(rows) <= budget:
            if len(rows):
                embeddings[rows] = encoder.encode([profiles[row].opening for row in rows])
            return embeddings
        words = Vectors(Weighting(features).tf_idf(features), features.embeddings)
        read = rows[_most_isolated(words.take(rows), budget)]
        unread = np.setdiff1d(rows, read)
        embeddings[read] = encoder.encode([profiles[row].opening for row in read])
        examples = even_sample(read, tuning.ESTIMATION_EXAMPLES)
        mean = embeddings[examples].mean(axis=0)
        embeddings[unread] = mean + words.take(examples).regression(embeddings[examples] - mean, words.take(unread))
        return embeddings


def _any_foreign(names: Sequence[str]) -> bool:
    return any(language_of(name) != "en" for name in names)


def _most_isolated(words: Vectors, count: int) -> Rows:
    sample = even_sample(np.arange(len(words)), tuning.ISOLATION_SAMPLE)
    _, closeness = words.nearest(words.take(sample), tuning.ISOLATION_NEIGHBOURS)
    closeness[sample, 0] = closeness[sample, -1]  # each of these has met itself
    return np.sort(np.argsort(closeness.sum(axis=1), kind="stable")[:count])
