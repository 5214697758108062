"""The notes under study, with their profiles and vectors. A note is known by its row."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from note_archiver import cache
from note_archiver.events import Report, counted
from note_archiver.notes.names import base, parent
from note_archiver.notes.note import Note
from note_archiver.settings import Settings
from note_archiver.sorting.encoder import Encoder, NoEncoder
from note_archiver.sorting.features import Lexicon, Matrix, Vectors, Weighting
from note_archiver.sorting.profile import Profile, profile

MOSTLY_ENGLISH = 0.9
ENOUGH_ENGLISH = 0.25


class Collection:
    def __init__(self, notes: Sequence[Note], settings: Settings, report: Report) -> None:
        self.notes = notes
        self.paths: Matrix = np.array([note.path for note in notes], dtype=np.object_)
        self.homes: Matrix = np.array([parent(note.path) for note in notes], dtype=np.object_)
        self.profiles = profiles_of(notes, report)
        self.remarks: list[str] = []
        self.encoder: Encoder | None = None
        self._english_only = False
        meaning = self._choose_encoder(settings, report)
        self.lexicon = Lexicon(self.profiles)
        self.vectors = self.lexicon.vectors(self.profiles, meaning)
        self.weighting = Weighting(self.vectors)
        self.points = self.weighting.points(self.vectors)

    def place(self, notes: Sequence[Note], profiles: Sequence[Profile]) -> Vectors:
        """Vectors for notes that came later."""
        meaning = self._meaning(notes, profiles)
        if meaning.shape[1] != (width := self.vectors.meaning.shape[1]):
            meaning = np.zeros((len(notes), width), np.float32)
        return self.lexicon.vectors(profiles, meaning)

    def _choose_encoder(self, settings: Settings, report: Report) -> Matrix:
        english = Counter(profile.language for profile in self.profiles)["en"] / len(self.notes)
        choices = [(settings.multilingual_encoder, False)] if english < MOSTLY_ENGLISH else []
        choices += [(settings.encoder, True)] if english >= ENOUGH_ENGLISH else []
        for name, self._english_only in choices:
            if name != "none":
                self.encoder = Encoder(name, report)
                try:
                    return self._meaning(self.notes, self.profiles)
                except NoEncoder as error:
                    which = "English" if self._english_only else "multilingual"
                    self.remarks.append(f"The {which} encoder {error}, so its notes were sorted by their words alone.")
        self.encoder = None
        return self._meaning(self.notes, self.profiles)

    def _meaning(self, notes: Sequence[Note], profiles: Sequence[Profile]) -> Matrix:
        texts = {
            note.digest: profile.opening
            for note, profile in zip(notes, profiles, strict=True)
            if profile.language == "en" or not self._english_only
        }
        found = self.encoder.encode(texts) if self.encoder else {}
        nothing = np.zeros_like(next(iter(found.values()), np.zeros(0, np.float32)))
        return np.array([found.get(note.digest, nothing) for note in notes])


def profiles_of(notes: Sequence[Note], report: Report) -> list[Profile]:
    keys = [f"{note.digest} {base(note.path)}" for note in notes]
    known = cache.recall(keys)
    new = {key: note for key, note in zip(keys, notes, strict=True) if key not in known}
    made = {key: profile(new[key]).pack() for key in counted(new, "Studying notes", report)}
    cache.remember(made)
    known |= made
    return [Profile.unpack(known[key]) for key in keys]
