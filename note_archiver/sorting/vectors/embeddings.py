"""An embedding for each note: numbers from a sentence encoder that lie close for notes of like meaning."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from note_archiver.events import Report
from note_archiver.notes.note import Note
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
from note_archiver.sorting.vectors.memo import Memo
from note_archiver.sorting.vectors.similarity import Vectors


@dataclass(frozen=True)
class EncoderChoice:
    name: str = ""  # empty if none is used
    tokens: int = 0
    english_only: bool = False
    width: int = 0
    failed: dict[str, Reason] = field(default_factory=dict)  # a remark on each better one that could not be used


class Embedder:
    """Chooses the encoder that suits the notes' languages, and runs it."""

    def __init__(
        self, settings: Settings, report: Report, memo: Memo, names: Sequence[str], choice: EncoderChoice | None
    ) -> None:
        """`names` are the user's own for folders, which the encoder must understand too."""
        self._has_foreign_names = _any_foreign(names)
        self._settings = settings
        self._report = report
        self._memo = memo
        self.choice = choice or EncoderChoice()

    @property
    def remarks(self) -> list[Reason]:
        return list(self.choice.failed.values())

    def add_embeddings(
        self, features: Features, notes: Sequence[Note], profiles: Sequence[Profile], budget: int
    ) -> Features:
        """With the first encoder that works. It reads at most `budget` notes."""
        failed: dict[str, Reason] = {}
        for name, english_only in self._choices(profiles):
            is_cheap = english_only and len(profiles) <= tuning.LONG_READ_NOTES
            tokens = tuning.LONG_READ_TOKENS if is_cheap else tuning.TOKENS
            self.choice = EncoderChoice(name, tokens, english_only, failed=failed)
            try:
                of_subjects = self.of_subjects()
                self.choice = replace(self.choice, width=of_subjects.shape[1])
                embeddings = self._within_budget(features, notes, profiles, budget)
            except NoEncoder as error:
                remark = Remark.NO_ENGLISH_ENCODER if english_only else Remark.NO_MULTILINGUAL_ENCODER
                failed[name] = remark(why=error.reason)
                continue
            return replace(
                features,
                embeddings=embeddings,
                subject_embeddings=centred(of_subjects, mean_row(of_subjects)),
                encoder_weight=1.0 if english_only else tuning.MULTILINGUAL_WEIGHT,
            )
        self.choice = EncoderChoice(failed=failed)
        return features

    def understands(self, language: str) -> bool:
        return bool(self.choice.name) and (language == "en" or not self.choice.english_only)

    def would_change_for(self, names: Sequence[str]) -> bool:
        return self.choice.english_only and not self._has_foreign_names and _any_foreign(names)

    def could_do_better(self) -> bool:
        """Whether an encoder that failed when the choice was made works now."""
        for name in self.choice.failed:
            with suppress(NoEncoder):
                self._memo.encoder(name, tuning.TOKENS, self._report).load()
                return True
        return False

    def of_notes(self, notes: Sequence[Note], profiles: Sequence[Profile], rows: Rows | None = None) -> Matrix:
        """Zeros for a note that the encoder cannot read, or that is not among the `rows`. Raises `NoEncoder`."""
        rows = self._readable(profiles) if rows is None else rows
        embeddings = np.zeros((len(profiles), self.choice.width), np.float32)
        if len(rows):
            openings = [profiles[row].wording.opening for row in rows]
            embeddings[rows] = self._memo.of_notes(self._encoder, [notes[row] for row in rows], openings)
        return embeddings

    def of_names(self, names: Sequence[str]) -> Matrix:
        """Zeros for a name that the encoder cannot read."""
        is_readable = np.array([self.understands(language_of(name)) for name in names])
        return np.asarray(self.of_texts(names) * is_readable[:, None])

    def of_texts(self, texts: Sequence[str]) -> Matrix:
        """Zeros if the notes' embeddings all came from the index, and the encoder itself is gone."""
        if self.choice.name and texts:
            with suppress(NoEncoder):
                return self._memo.of_names(self._encoder, texts)
        return np.zeros((len(texts), self.choice.width), np.float32)

    def of_subjects(self) -> Matrix:
        names = [subject.names["en"] for subject in subjects()]
        if not self.choice.name:
            return np.zeros((len(names), 0), np.float32)
        return self._memo.of_common(self._encoder, names)

    @property
    def _encoder(self) -> Encoder:
        return self._memo.encoder(self.choice.name, self.choice.tokens, self._report)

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

    def _within_budget(
        self, features: Features, notes: Sequence[Note], profiles: Sequence[Profile], budget: int
    ) -> Matrix:
        """A note that shares many words with others gains little from the encoder, so its embedding is estimated."""
        rows = self._readable(profiles)
        if len(rows) <= budget:
            return self.of_notes(notes, profiles)
        words = Vectors(Weighting(features).tf_idf(features), features.embeddings)
        read = rows[_most_isolated(words.take(rows), budget)]
        unread = np.setdiff1d(rows, read)
        embeddings = self.of_notes(notes, profiles, read)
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
