"""The notes under study, with their profiles and vectors. A note is known by its row."""

import copy
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from note_archiver.events import Report, silent
from note_archiver.notes.names import parent
from note_archiver.notes.note import Note
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.text.profile import Profile
from note_archiver.sorting.vectors.arrays import Matrix, centred, even_sample, mean_row
from note_archiver.sorting.vectors.embeddings import Embedder, EncoderChoice
from note_archiver.sorting.vectors.encoder import NoEncoder
from note_archiver.sorting.vectors.features import Features, Weighting
from note_archiver.sorting.vectors.latent import LatentSpace
from note_archiver.sorting.vectors.memo import Memo
from note_archiver.sorting.vectors.minhash import signatures
from note_archiver.sorting.vectors.similarity import Vectors
from note_archiver.sorting.vectors.vocabulary import Vocabulary


@dataclass(frozen=True)
class Space:
    """All that is worked out from a collection as a whole. It holds no text."""

    vocabulary: Vocabulary
    encoder: EncoderChoice
    weighting: Weighting
    latent: LatentSpace | None
    features: Features
    vectors: Vectors
    signatures: Matrix


class Profiles:
    """By row. Each is fetched when it is first asked for."""

    def __init__(self, notes: Sequence[Note], memo: Memo, known: Iterable[tuple[int, Profile]] = ()) -> None:
        self._notes = notes
        self._memo = memo
        self._known = dict(known)

    def __getitem__(self, row: int) -> Profile:
        if row not in self._known:
            self.fetch([row])
        return self._known[row]

    def fetch(self, rows: Iterable[int]) -> None:
        """Many at once are quicker."""
        missing = [row for row in rows if row not in self._known]
        profiles = self._memo.profiles([self._notes[row] for row in missing], silent)
        self._known.update(zip(missing, profiles, strict=True))


class Collection:
    def __init__(
        self,
        notes: Sequence[Note],
        settings: Settings,
        report: Report,
        examples: int = 0,
        names: Sequence[str] = (),
        memo: Memo | None = None,
        space: Space | None = None,
    ) -> None:
        """`examples` is how many of the notes filing will learn from. It needs the encoder more than topics do.

        With the `space` of these same notes from an earlier run, nothing is worked out.
        """
        self._report = report
        self.memo = memo or Memo()
        self.embedder = Embedder(settings, report, self.memo, names, space.encoder if space else None)
        profiles = [] if space else self.memo.profiles(notes, report)
        self._set(notes, enumerate(profiles), space or self._space_of(notes, profiles, examples))

    def extended(self, notes: Sequence[Note]) -> "Collection":
        """With rows added for notes that came later. Raises `NoEncoder` if the encoder has gone since."""
        profiles = self.memo.profiles(notes, self._report)
        features = self._features_of(profiles, self.embedder.of_notes(notes, profiles))
        weighting = self.space.weighting.counting(features)
        space = replace(
            self.space,
            weighting=weighting,
            features=self.features.followed_by(features),
            vectors=self.vectors.followed_by(weighting.vectors(features, self.space.latent)),
            signatures=np.vstack([self.space.signatures, signatures(profiles)]),
        )
        other = copy.copy(self)
        other._set([*self.notes, *notes], enumerate(profiles, len(self.notes)), space)
        return other

    def vectors_of(self, notes: Sequence[Note]) -> Vectors:
        """For notes that are not among these."""
        profiles = self.memo.profiles(notes, silent)
        embeddings = np.zeros((len(notes), self.features.embeddings.shape[1]), np.float32)
        with suppress(NoEncoder):  # the other embeddings may all have come from the index
            embeddings = self.embedder.of_notes(notes, profiles)
        features = self._features_of(profiles, embeddings)
        return self.space.weighting.counting(features).vectors(features, self.space.latent)

    def name_embeddings(self, names: Sequence[str]) -> Matrix:
        """What sets each apart from other names, since all short texts are somewhat alike to an encoder."""
        embeddings = self.embedder.of_names(names)
        with suppress(NoEncoder):
            return centred(embeddings, mean_row(self.embedder.of_subjects()))
        return np.zeros_like(embeddings)

    def _set(self, notes: Sequence[Note], profiles: Iterable[tuple[int, Profile]], space: Space) -> None:
        self.notes = notes
        self.paths: Matrix = np.array([note.path for note in notes], dtype=np.object_)
        self.folders: Matrix = np.array([parent(note.path) for note in notes], dtype=np.object_)
        self.profiles = Profiles(notes, self.memo, profiles)
        self.space = space
        self.vocabulary = space.vocabulary
        self.features = space.features
        self.vectors = space.vectors

    def _space_of(self, notes: Sequence[Note], profiles: Sequence[Profile], examples: int) -> Space:
        vocabulary = Vocabulary(profiles)
        budget = max(tuning.ENCODED_NOTES + examples, int(tuning.ENCODED_SHARE * len(notes)))
        features = self.embedder.add_embeddings(vocabulary.features(profiles), notes, profiles, budget)
        weighting = Weighting(features, for_filing=True)
        latent = _latent_space(features, weighting) if examples else None
        vectors = weighting.vectors(features, latent)
        features = replace(features)  # without what it has cached
        return Space(vocabulary, self.embedder.choice, weighting, latent, features, vectors, signatures(profiles))

    def _features_of(self, profiles: Sequence[Profile], embeddings: Matrix) -> Features:
        features = self.vocabulary.features(profiles)
        return replace(features, embeddings=embeddings, subject_embeddings=self.features.subject_embeddings)


def _latent_space(features: Features, weighting: Weighting) -> LatentSpace:
    sample = features.take(even_sample(np.arange(len(features)), tuning.SAMPLE_NOTES))
    dimensions = np.clip(len(features) * tuning.FILING_DIMENSIONS_PER_NOTE, *tuning.FILING_DIMENSIONS)
    return LatentSpace(weighting.tf_idf(sample), int(dimensions))
