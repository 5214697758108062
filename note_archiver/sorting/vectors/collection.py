"""The notes under study, with their profiles and vectors. A note is known by its row."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from note_archiver import cache
from note_archiver.events import Report, counted
from note_archiver.notes.names import base, parent
from note_archiver.notes.note import Note
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting.text.profile import Profile, profile
from note_archiver.sorting.vectors.arrays import Matrix, spread
from note_archiver.sorting.vectors.embeddings import Meaning
from note_archiver.sorting.vectors.encoder import NoEncoder
from note_archiver.sorting.vectors.features import Points, Weighting
from note_archiver.sorting.vectors.latent import Latent
from note_archiver.sorting.vectors.vocabulary import Lexicon

ALWAYS_ENCODED = 640  # or a quarter of the notes, if that is more


class Collection:
    def __init__(self, notes: Sequence[Note], settings: Settings, report: Report, examples: int = 0) -> None:
        """`examples` is how many of the notes filing will learn from. It needs the encoder more than grouping does."""
        self.notes = notes
        self.paths: Matrix = np.array([note.path for note in notes], dtype=np.object_)
        self.homes: Matrix = np.array([parent(note.path) for note in notes], dtype=np.object_)
        self.profiles = profiles_of(notes, report)
        self.lexicon = Lexicon(self.profiles)
        vectors = self.lexicon.vectors(self.profiles)
        self.meaning, budget = Meaning(), max(ALWAYS_ENCODED + examples, len(notes) // 4)
        self.vectors = self.meaning.study(self.profiles, vectors, budget, settings, report)
        self._weighting, self._latent = Weighting(self.vectors), None
        if examples:
            sample = self._weighting.words(self.vectors.take(spread(np.arange(len(notes)))))
            self._latent = Latent(sample, min(100, max(10, len(notes) // 8)))
        self.points = self._weighting.points(self.vectors, self._latent)

    def place(self, profiles: Sequence[Profile]) -> Points:
        """The points of notes that came later."""
        meaning = np.zeros((len(profiles), self.vectors.meaning.shape[1]), np.float32)
        with suppress(NoEncoder):  # the study came from the cache, and the model itself is gone
            if (found := self.meaning.of_notes(profiles)).shape == meaning.shape:
                meaning = found
        vectors = replace(self.lexicon.vectors(profiles), meaning=meaning, landmarks=self.vectors.landmarks)
        return self._weighting.points(vectors, self._latent)


def profiles_of(notes: Sequence[Note], report: Report) -> list[Profile]:
    keys = [f"{note.digest} {base(note.path)}" for note in notes]
    known = cache.recall(keys)
    new = {key: note for key, note in zip(keys, notes, strict=True) if key not in known}
    made = {key: profile(new[key]).pack() for key in counted(new, Stage.STUDYING(), report)}
    cache.remember(made)
    known |= made
    return [Profile.unpack(known[key]) for key in keys]
