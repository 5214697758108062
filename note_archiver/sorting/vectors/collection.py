"""The notes under study, with their profiles and vectors. A note is known by its row."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver import cache
from note_archiver.events import Report, counted, silent
from note_archiver.notes.names import base, parent
from note_archiver.notes.note import Note
from note_archiver.notes.secrets import is_all_secret
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile, profile
from note_archiver.sorting.text.subjects import subjects
from note_archiver.sorting.vectors.arrays import Matrix, centred, even_sample, mean_row
from note_archiver.sorting.vectors.embeddings import Embedder
from note_archiver.sorting.vectors.features import Features, Weighting
from note_archiver.sorting.vectors.latent import LatentSpace
from note_archiver.sorting.vectors.similarity import Vectors
from note_archiver.sorting.vectors.vocabulary import Vocabulary


class Collection:
    def __init__(
        self, notes: Sequence[Note], settings: Settings, report: Report, examples: int = 0, names: Sequence[str] = ()
    ) -> None:
        """`examples` is how many of the notes filing will learn from. It needs the encoder more than topics do."""
        self._report = report
        self._set_notes(notes)
        self.profiles = profiles_of(notes, report)
        self.vocabulary = Vocabulary(self.profiles)

        self.embedder = Embedder(settings, report, names)
        budget = max(tuning.ENCODED_NOTES + examples, int(tuning.ENCODED_SHARE * len(notes)))
        self.features = self.embedder.add_embeddings(self.vocabulary.features(self.profiles), self.profiles, budget)

        self._weighting = Weighting(self.features, for_filing=True)
        self._latent = self._latent_space() if examples else None
        self.vectors = self._weighting.vectors(self.features, self._latent)

    def extended(self, notes: Sequence[Note]) -> "Collection":
        """With rows added for notes that came later. The rows that were there stay as they are."""
        profiles = profiles_of(notes, self._report)
        features = self._features_of(profiles)
        other = copy.copy(self)
        other._set_notes([*self.notes, *notes])
        other.profiles = [*self.profiles, *profiles]
        other.features = self.features.followed_by(features)
        other._weighting = self._weighting.counting(features)
        other.vectors = self.vectors.followed_by(other._weighting.vectors(features, self._latent))
        return other

    def vectors_of(self, notes: Sequence[Note]) -> Vectors:
        """For notes that are not among these."""
        features = self._features_of(profiles_of(notes, silent))
        return self._weighting.counting(features).vectors(features, self._latent)

    def name_embeddings(self, names: Sequence[str]) -> Matrix:
        """What sets each apart from other names, since all short texts are somewhat alike to an encoder."""
        usual = mean_row(self.embedder.of_texts([subject.names["en"] for subject in subjects()]))
        return centred(self.embedder.of_names(names), usual)

    def _set_notes(self, notes: Sequence[Note]) -> None:
        self.notes = notes
        self.paths: Matrix = np.array([note.path for note in notes], dtype=np.object_)
        self.folders: Matrix = np.array([parent(note.path) for note in notes], dtype=np.object_)

    def _features_of(self, profiles: Sequence[Profile]) -> Features:
        return replace(
            self.vocabulary.features(profiles),
            embeddings=self.embedder.of_notes(profiles),
            subject_embeddings=self.features.subject_embeddings,
        )

    def _latent_space(self) -> LatentSpace:
        sample = self.features.take(even_sample(np.arange(len(self.notes)), tuning.SAMPLE_NOTES))
        dimensions = np.clip(len(self.notes) * tuning.FILING_DIMENSIONS_PER_NOTE, *tuning.FILING_DIMENSIONS)
        return LatentSpace(self._weighting.tf_idf(sample), int(dimensions))


def profiles_of(notes: Sequence[Note], report: Report) -> list[Profile]:
    keys = [f"{note.digest} {base(note.path)} {is_all_secret(note.path)}" for note in notes]
    known = cache.recall(keys)
    new = {key: note for key, note in zip(keys, notes, strict=True) if key not in known}
    made = {key: profile(new[key]).pack() for key in counted(new, Stage.STUDYING(), report)}
    cache.remember(made)
    known |= made
    return [Profile.unpack(known[key]) for key in keys]
