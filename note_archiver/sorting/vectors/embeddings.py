"""What notes mean, by the encoder that suits their languages. Of many notes it reads only those that need it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver.events import Report
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Remark
from note_archiver.settings import Settings
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.text.subjects import subjects
from note_archiver.sorting.vectors.arrays import Matrix, Rows, departure, spread, usual
from note_archiver.sorting.vectors.encoder import Encoder, NoEncoder
from note_archiver.sorting.vectors.features import Points, Vectors, Weighting

MOSTLY_ENGLISH = 0.9
ENOUGH_ENGLISH = 0.25
MULTILINGUAL_TRUST = 0.4  # it is the weaker encoder, and given a full say it blurs what the words tell apart
# Reading on helps the English encoder a little, and is cheap only for a few notes.
TOKENS, MORE_TOKENS, FEW_NOTES = 48, 128, 400
KIN = 10
YARDSTICK, TEACHERS = 600, 1500  # how many notes each one is compared with, and estimated from
DAMPING = 0.3


class Meaning:
    def __init__(self) -> None:
        self.remarks: list[Reason] = []
        self._encoder: Encoder | None = None
        self._english_only = False

    def study(
        self, profiles: Sequence[Profile], vectors: Vectors, budget: int, settings: Settings, report: Report
    ) -> Vectors:
        """Choose the encoder, and give each note a vector. The encoder reads at most `budget` of them."""
        english = Counter(profile.language for profile in profiles)["en"] / len(profiles)
        choices = [(settings.multilingual_encoder, False)] if english < MOSTLY_ENGLISH else []
        choices += [(settings.encoder, True)] if english >= ENOUGH_ENGLISH else []
        for name, self._english_only in choices:
            if name != "none":
                reads_on = self._english_only and len(profiles) <= FEW_NOTES
                self._encoder = Encoder(name, MORE_TOKENS if reads_on else TOKENS, report)
                try:
                    meaning = self._within_budget(profiles, vectors, budget)
                    landmarks = self.of_texts([subject.names["en"] for subject in subjects()])
                    trust = 1.0 if self._english_only else MULTILINGUAL_TRUST
                    return replace(
                        vectors, meaning=meaning, landmarks=departure(landmarks, usual(landmarks)), trust=trust
                    )
                except NoEncoder as error:
                    which = Remark.NO_ENGLISH_ENCODER if self._english_only else Remark.NO_MULTILINGUAL_ENCODER
                    self.remarks.append(which(why=error.reason))
        self._encoder = None
        return vectors

    def understands(self, language: str) -> bool:
        return self._encoder is not None and (language == "en" or not self._english_only)

    def of_notes(self, profiles: Sequence[Profile]) -> Matrix:
        """Zeros for a note that the encoder cannot read."""
        rows = self._readable(profiles)
        return _scattered(self.of_texts([profiles[row].opening for row in rows]), rows, len(profiles))

    def of_texts(self, texts: Sequence[str]) -> Matrix:
        return self._encoder.encode(texts) if self._encoder and texts else np.zeros((len(texts), 0), np.float32)

    def _readable(self, profiles: Sequence[Profile]) -> Rows:
        return np.flatnonzero([self.understands(profile.language) for profile in profiles])

    def _within_budget(self, profiles: Sequence[Profile], vectors: Vectors, budget: int) -> Matrix:
        """A note with close kin by its words gains little from the encoder, so its meaning is estimated from theirs."""
        rows = self._readable(profiles)
        if len(rows) <= budget:
            return self.of_notes(profiles)
        words = Points(Weighting(vectors).words(vectors), vectors.meaning).take(rows)
        yardstick = spread(np.arange(len(rows)), YARDSTICK)
        kinship = words.nearest(words.take(yardstick), KIN)[1]
        kinship[yardstick, 0] = kinship[yardstick, -1]  # each of these has met itself
        read = np.sort(np.argsort(kinship.sum(axis=1), kind="stable")[:budget])
        known = self.of_texts([profiles[row].opening for row in rows[read]])

        mean, teachers = known.mean(axis=0), words.take(spread(read, TEACHERS))
        kernel = teachers.likeness(teachers) + DAMPING * np.eye(len(teachers), dtype=np.float32)
        lesson = np.linalg.solve(kernel, spread(known, TEACHERS) - mean)
        found = _scattered(known, read, len(rows))
        unread = np.setdiff1d(np.arange(len(rows)), read)
        found[unread] = mean + words.take(unread).weighed_likeness(teachers, lesson)
        return _scattered(found, rows, len(profiles))


def _scattered(vectors: Matrix, rows: Rows, total: int) -> Matrix:
    result = np.zeros((total, vectors.shape[1]), np.float32)
    result[rows] = vectors
    return result
