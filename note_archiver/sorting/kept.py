"""The engine that has learnt a large folder, kept from run to run until the folder has changed too much."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np

from note_archiver.events import Report
from note_archiver.index.notes import IndexedNote
from note_archiver.index.staleness import code_version
from note_archiver.notes.names import parent
from note_archiver.notes.note import Note, digest_of
from note_archiver.plan.scheme import Scheme
from note_archiver.settings import Settings
from note_archiver.sorting import snapshot, tuning
from note_archiver.sorting.engine import Engine, Learnt
from note_archiver.sorting.filing.calibration import Calibration
from note_archiver.sorting.filing.choices import Choices
from note_archiver.sorting.filing.examples import Examples
from note_archiver.sorting.filing.ridge import Ridge
from note_archiver.sorting.rules import Corrections
from note_archiver.sorting.vectors.arrays import Matrix
from note_archiver.sorting.vectors.collection import Space
from note_archiver.sorting.vectors.embeddings import EncoderChoice
from note_archiver.sorting.vectors.features import Features, Weighting
from note_archiver.sorting.vectors.latent import LatentSpace
from note_archiver.sorting.vectors.memo import Memo
from note_archiver.sorting.vectors.similarity import Vectors
from note_archiver.sorting.vectors.vocabulary import Vocabulary


@dataclass(frozen=True)
class Situation:
    """All that the engine learns from."""

    filed: Sequence[IndexedNote]
    folders: Sequence[str]
    corrections: Corrections
    scheme: Scheme
    settings: Settings

    def digest(self) -> str:
        """Of all but the notes."""
        hand_filed = sorted(self.corrections.hand_filed.intersection(note.path for note in self.filed))
        folders = (self.folders, self.corrections.descriptions, self.scheme.named, self.scheme.is_closed)
        reading = (self.settings.encoder, self.settings.multilingual_encoder, self.settings.candidate_encodings)
        return digest_of(repr([code_version(), hand_filed, folders, reading]))


@dataclass(frozen=True)
class Fit:
    situation: str
    paths: Matrix  # a hash for each note that was learnt from, since a path may hold a secret
    contents: Matrix  # and one of its file
    learnt: Learnt


CLASSES = (
    *(Fit, Learnt, Space, EncoderChoice, Vocabulary, Features, Weighting, LatentSpace, Vectors),
    *(Examples, Choices, Ridge, Calibration),
)


class KeptEngine:
    def __init__(self, file: Path | None, memo: Memo, report: Report) -> None:
        self._file = file
        self._memo = memo
        self._report = report
        self._fit: Fit | None = None

    def with_loose(self, loose: Sequence[Note], now: Situation) -> Engine:
        """Notes that were filed or edited since the fit are compared with, though they are no examples yet."""
        if self._fit is None and self._file:
            self._fit = snapshot.load(self._file, CLASSES)
        found = self._unless_outdated(now)
        engine, changed = found or (self._learn(now), [])
        return engine.with_loose(loose, changed) if loose else engine

    def delete_file(self) -> None:
        if self._file:
            snapshot.delete(self._file)

    def _unless_outdated(self, now: Situation) -> tuple[Engine, list[IndexedNote]] | None:
        """The engine as it was fitted, and the filed notes that it does not know as they are now."""
        fit = self._fit
        if fit is None or fit.situation != now.digest():
            return None
        added = {_path_hash(note): note for note in now.filed}
        paths = fit.paths.tolist()
        if any(path not in added for path in paths):  # deleted, moved, pinned or ignored: no trace of it may stay
            return None
        known = [added.pop(path) for path in paths]
        pairs = zip(known, fit.contents.tolist(), strict=True)
        edited = [note for note, content in pairs if _content_hash(note) != content]
        if _is_too_much(known, edited, list(added.values())):
            return None
        engine = self._engine(known, now, fit.learnt)
        if engine.collection.embedder.could_do_better():
            return None
        return engine, [*edited, *added.values()]

    def _learn(self, now: Situation) -> Engine:
        self._fit = None  # first, or there would be two in memory
        self.delete_file()
        engine = self._engine(now.filed, now)
        paths = np.array(list(map(_path_hash, now.filed)), np.uint64)
        contents = np.array(list(map(_content_hash, now.filed)), np.uint64)
        self._fit = Fit(now.digest(), paths, contents, engine.learnt())
        if self._file and len(now.filed) > tuning.ALWAYS_LEARNT_ANEW:
            snapshot.save(self._file, self._fit)
        self._memo.save()
        return engine

    def _engine(self, filed: Sequence[Note], now: Situation, learnt: Learnt | None = None) -> Engine:
        return Engine(
            [], filed, now.folders, now.corrections, now.settings, self._report, now.scheme, self._memo, learnt
        )


def _is_too_much(known: list[IndexedNote], edited: list[IndexedNote], added: list[IndexedNote]) -> bool:
    if len(edited) + len(added) > tuning.DRIFT * len(known):
        return True
    if not all(note.is_clean for note in edited):  # words that were learnt may have become a secret
        return True
    sizes = Counter(parent(note.path) for note in known)
    growth = Counter(parent(note.path) for note in added)
    return any(count > tuning.FOLDER_DRIFT * sizes[folder] for folder, count in growth.items())


def _path_hash(note: Note) -> int:
    return int.from_bytes(blake2b(note.path.encode("utf-8", "surrogatepass"), digest_size=8).digest())


def _content_hash(note: IndexedNote) -> int:
    return int.from_bytes((note.content or b"")[:8])
