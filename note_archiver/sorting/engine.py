"""A folder's notes, studied once, and an entry of the plan for any of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver.events import Progress, Report
from note_archiver.notes.names import FolderSpellings, base, folded, parent, top_level
from note_archiver.notes.note import Note
from note_archiver.plan.model import Entry
from note_archiver.reasons import Reason
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.filer import Filer
from note_archiver.sorting.filing.prototypes import prototype
from note_archiver.sorting.quoting import with_quotes
from note_archiver.sorting.rules import Corrections, overruled
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.text.words import terms
from note_archiver.sorting.topics.tree import Assignment, find_topics
from note_archiver.sorting.vectors.arrays import Matrix, Rows, even_sample
from note_archiver.sorting.vectors.collection import Collection, profiles_of
from note_archiver.sorting.vectors.similarity import Vectors


class Engine:
    def __init__(
        self,
        loose: Sequence[Note],
        filed: Sequence[Note],
        folders: Sequence[str],
        corrections: Corrections,
        settings: Settings,
        report: Report,
    ) -> None:
        self.corrections = corrections
        self._settings = settings
        self._report = report
        self._folders = folders
        self._spellings = FolderSpellings(folders)

        notes = [*loose, *filed, *map(prototype, folders)]
        example_count = min(len(filed) + len(folders), tuning.SAMPLE_NOTES)
        self.collection = Collection(notes, settings, report, example_count)
        self.loose = np.arange(len(loose))
        self.filed = np.arange(len(filed)) + len(loose)
        self._prototypes = np.arange(len(folders)) + len(loose) + len(filed)
        self.filer: Filer | None = None
        if folders:
            report(Progress(Stage.LEARNING()))
            self.filer = Filer(self.collection, self.filed, self._prototypes, corrections.rejected)

    @property
    def record(self) -> Reason | None:
        """How often sure is right. Withheld where our own plan placed most of the notes."""
        placed_by_us = sum(path in self.corrections.approved for path in self.collection.paths[self.filed])
        if self.filer is None or placed_by_us > len(self.filed) / 2:
            return None
        return self.filer.calibration.record

    def sort_loose(self) -> list[Entry]:
        """Into the user's folders where they fit, and into new ones where several fit none."""
        if not len(self.loose):
            return []
        vectors = self.collection.vectors.take(self.loose)
        entries = self._file(self.collection.notes[: len(vectors)], vectors, self._novelty(vectors))
        self._report(Progress(Stage.FINDING_TOPICS()))
        entries = self._with_new_folders(entries)
        return with_quotes(self.collection, self.filed, entries, self.collection.profiles[: len(vectors)], vectors)

    def sort_new(self, notes: Sequence[Note]) -> list[Entry]:
        """File notes that came after the study, without repeating it."""
        profiles = profiles_of(notes, self._report)
        vectors = self.collection.vectors_of(profiles)
        entries = self._file(notes, vectors, self._novelty(vectors))
        return with_quotes(self.collection, self.filed, entries, profiles, vectors)

    def _file(self, notes: Sequence[Note], vectors: Vectors, novelty: Matrix) -> list[Entry]:
        paths = [note.path for note in notes]
        if self.filer:
            guesses = self.filer.file(paths, vectors, novelty, self.corrections.rejected)
        else:
            guesses = [Entry(path) for path in paths]
        entries = []
        for guess, note in zip(guesses, notes, strict=True):
            entry = overruled(guess, note, self._settings.rules, self.corrections)
            if entry.by == "rule" and entry.folder:
                entry = replace(entry, folder=self._spellings.of(entry.folder))
            entries.append(entry)
        return entries

    def _novelty(self, loose: Vectors) -> Matrix:
        """The share of each loose note's nearest notes that are loose too."""
        if not len(self.filed) or len(loose) < 2:
            return np.zeros(len(loose))
        share_filed = len(self.filed) / (len(loose) + len(self.filed))
        sample = even_sample(np.arange(len(loose) + len(self.filed)), tuning.SAMPLE_NOTES)
        loose_sample = sample[sample < len(loose)]
        filed_sample = self.filed[sample[len(loose_sample) :] - len(loose)]
        compared = loose.take(loose_sample).followed_by(self.collection.vectors.take(filed_sample))
        nearest, _ = loose.nearest(compared, tuning.NEAR_NOTES + 1)
        novelty: Matrix = (nearest[:, 1:] < len(loose_sample)).mean(axis=1)  # the first is the note itself
        return novelty * min(1.0, 2 * share_filed)  # when nearly all is loose, loose neighbours mean nothing

    def _with_new_folders(self, entries: list[Entry]) -> list[Entry]:
        is_open = [not entry.ticked and not entry.reason for entry in entries]
        # Notes that are all secret, or all markup, are alike only in having no words.
        has_words = [bool(profile.quotes) for profile in self.collection.profiles[: len(entries)]]
        unplaced = np.flatnonzero(np.logical_and(is_open, has_words))
        if len(unplaced) < (tuning.MIN_NEW_FOLDER if self.filer else tuning.MIN_PILE):
            return entries
        assignments = find_topics(self.collection, unplaced, np.concatenate([self.loose, self.filed]))
        members = defaultdict(list)
        for row, assignment in assignments.items():
            members[top_level(assignment.folder)].append(row)

        entries = list(entries)
        for topic, rows in sorted(members.items()):
            if self.filer and not self._deserves_a_folder(np.array(rows)):
                continue
            top = self._existing_name(topic, {entries[row].folder or "" for row in rows})
            for row in rows:
                if assignments[row].confidence >= tuning.TICK_CONFIDENCE or not entries[row].folder:
                    entries[row] = self._assigned(entries[row], assignments[row], top)
        return entries

    def _deserves_a_folder(self, rows: Rows) -> bool:
        """Several notes that are much more like one another than like anything filed."""
        if len(rows) < tuning.MIN_NEW_FOLDER:
            return False
        group = self.collection.vectors.take(even_sample(rows, tuning.SAMPLE_NOTES))
        examples = even_sample(np.concatenate([self.filed, self._prototypes]), tuning.SAMPLE_NOTES)
        _, to_group = group.nearest(group, tuning.MIN_NEW_FOLDER)
        _, to_examples = group.nearest(self.collection.vectors.take(examples), tuning.MIN_NEW_FOLDER - 1)
        together = to_group[:, 1:].mean()
        return bool(together > tuning.MIN_SCORE and together > tuning.NEW_FOLDER_LEAD * to_examples.mean())

    def _assigned(self, entry: Entry, assignment: Assignment, top: str) -> Entry:
        below = assignment.folder.removeprefix(top_level(assignment.folder))
        return replace(
            entry,
            folder=self._spellings.of(top + below),
            ticked=assignment.confidence >= tuning.TICK_CONFIDENCE,
            confidence=assignment.confidence,
            runner_up=entry.folder or assignment.runner_up,
            similar=tuple(self.collection.paths[assignment.similar]),
        )

    def _existing_name(self, topic: str, guesses: set[str]) -> str:
        """The user's folder for this subject, or one that its notes are like and its name holds: Zod for Zod Schema."""
        if folded(topic) in map(folded, self._folders):
            return topic
        subject = subject_named(topic)
        for folder in self._folders:
            if subject and not parent(folder) and subject_named(folder) is subject:
                return folder
        for folder in sorted(guesses):
            words = set(terms(base(folder)))
            if words and words <= set(terms(topic)):
                return folder
        return topic
