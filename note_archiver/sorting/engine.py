"""A folder's notes, studied once, and then sorted by any scheme."""

import copy
from collections import Counter
from collections.abc import Collection as Paths
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from note_archiver.events import Progress, Report
from note_archiver.notes.names import FolderSpellings
from note_archiver.notes.note import Note
from note_archiver.plan.model import Entry, Proposal, Question
from note_archiver.plan.scheme import Scheme
from note_archiver.reasons import Reason
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.filing.calibration import Calibration
from note_archiver.sorting.filing.classifier import Classifier, Placements
from note_archiver.sorting.filing.examples import Examples
from note_archiver.sorting.filing.filer import Filer
from note_archiver.sorting.filing.loose import LooseNotes
from note_archiver.sorting.filing.prototypes import prototype
from note_archiver.sorting.filing.questions import best_questions
from note_archiver.sorting.quoting import with_quotes
from note_archiver.sorting.rules import Corrections, overruled
from note_archiver.sorting.topics.discovery import discover
from note_archiver.sorting.topics.reshaping import Reshaper
from note_archiver.sorting.vectors.arrays import Rows
from note_archiver.sorting.vectors.collection import Collection, Space
from note_archiver.sorting.vectors.memo import Memo


@dataclass(frozen=True)
class Learnt:
    """All that was slow to work out. An engine for the same notes and folders can start from it."""

    space: Space
    filing: tuple[Examples, Calibration] | None


class Engine:
    def __init__(
        self,
        loose: Sequence[Note],
        filed: Sequence[Note],
        folders: Sequence[str],
        corrections: Corrections,
        settings: Settings,
        report: Report,
        scheme: Scheme = Scheme(),  # noqa: B008  (it is frozen)
        memo: Memo | None = None,
        learnt: Learnt | None = None,
    ) -> None:
        """`folders` are those on disk. The first `scheme` only helps to choose the vocabulary and the encoder."""
        self.corrections = corrections
        self.folders = folders
        self._settings = settings
        self._report = report

        on_disk = [prototype(folder, corrections.descriptions.get(folder, "")) for folder in folders]
        named = [prototype(*folder) for folder in scheme.named.items()]
        learners = len(filed) + len(folders)
        if scheme.is_closed:  # names need the encoder as much as examples do
            learners += len(loose)
        self.collection = Collection(
            [*loose, *filed, *on_disk, *named],
            settings,
            report,
            examples=min(learners, tuning.SAMPLE_NOTES),
            names=[f"{folder} {description}" for folder, description in scheme.named.items()],
            memo=memo,
            space=learnt.space if learnt else None,
        )
        self.filed = np.arange(len(filed)) + len(loose)
        self.filer: Filer | None = None
        if folders:
            if not learnt:
                report(Progress(Stage.LEARNING()))
            prototypes = np.arange(len(folders)) + len(loose) + len(filed)
            filing = learnt.filing if learnt else None
            self.filer = Filer(self.collection, self.filed, prototypes, corrections.hand_filed, filing)
        self._placed: list[tuple[str | None, bool]]
        self._take_loose(np.arange(len(loose)))

    def learnt(self) -> Learnt:
        return Learnt(self.collection.space, (self.filer.examples, self.filer.calibration) if self.filer else None)

    def with_loose(self, notes: Sequence[Note], changed: Sequence[Note] = ()) -> "Engine":
        """An engine for other loose notes, which learns nothing anew. `changed` are new or edited filed notes."""
        other = copy.copy(self)
        other.collection = self.collection.extended([*changed, *notes])
        new_rows = np.arange(len(self.collection.notes), len(other.collection.notes))
        replaced = {note.path for note in changed}
        is_current = [path not in replaced for path in self.collection.paths[self.filed]]
        other.filed = np.concatenate([self.filed[np.array(is_current, bool)], new_rows[: len(changed)]])
        if self.filer:
            other.filer = self.filer.among(other.collection, other.filed)
        other._take_loose(new_rows[len(changed) :])
        return other

    def _record(self) -> Reason | None:
        """How often sure is right. Withheld where our own plan placed most of the notes."""
        placed_by_us = len(self.corrections.approved.intersection(self.collection.paths[self.filed]))
        if self.filer is None or placed_by_us > len(self.filed) / 2:
            return None
        return self.filer.calibration.record

    def join_topics(self, scheme: Scheme, among: Paths[str]) -> Scheme:
        """The scheme, with those of these notes that are like a proposed folder's notes proposed for it too."""
        joining = [path for path in self.loose.paths if path in among and path not in scheme.proposals]
        if not joining or not scheme.proposals:
            return scheme
        examples = {path: folder for path, (folder, sure) in scheme.proposals.items() if sure >= tuning.TICK_CONFIDENCE}
        placements = self._classifier.place(Scheme(scheme.named, {**examples, **scheme.answers}))
        proposed = set(examples.values())
        proposals = dict(scheme.proposals)
        for path in joining:
            place = self.loose.place_of[path]
            if placements.folders[place] in proposed:
                proposals[path] = Proposal(placements.folders[place], float(placements.confidence[place]))
        return replace(scheme, proposals=proposals)

    def reshaper(self, scheme: Scheme) -> Reshaper:
        return Reshaper(self.loose, scheme, self._classifier.place(scheme).folders.tolist(), set(self.folders))

    def discover(self, scheme: Scheme, among: Paths[str]) -> Scheme:
        """The scheme, with new folders proposed for those of these notes that fit none."""
        if scheme.is_closed or not among:
            return scheme
        self._report(Progress(Stage.FINDING_TOPICS()))
        placements = self._classifier.place(scheme)
        # Notes that are all secret, or all markup, are alike only in having no words.
        unplaced = [
            place
            for place, path in enumerate(self.loose.paths)
            if path in among
            and path not in scheme.answers
            and not placements.ticked[place]
            and self.collection.profiles[self.loose.rows[place]].wording.quotes
            and not self._ruled[place]
        ]
        guesses = {place: placements.folders[place] for place in unplaced}
        proposals = discover(self.loose, guesses, sorted({*self.folders, *scheme.folders}))
        return replace(scheme, proposals={**scheme.proposals, **proposals})

    def sort(self, scheme: Scheme, question_count: int = 0) -> tuple[list[Entry], list[Question]]:
        """An entry for each loose note, and the questions whose answers would teach most."""
        if not len(self.loose):
            return [], []
        placements = self._classifier.place(scheme)
        answers = self.loose.by_place(scheme.answers)
        asked = self._to_ask(placements, answers, question_count).tolist()

        # Entries are slow to make, so one is made again only when its note moves.
        now = list(zip(placements.folders.tolist(), placements.ticked.tolist(), strict=True))
        stale = [place for place, placed in enumerate(now) if placed != self._placed[place]]
        for place, entry in zip(stale, self._make_entries(stale, placements), strict=True):
            self._entries[place] = entry
        self._placed = list(now)

        entries = list(self._entries)
        folders = [answers.get(place, entry.folder) for place, entry in enumerate(entries)]
        questions = [Question(entries[place].path, self._options(place, folders, placements)) for place in asked]
        self.collection.memo.save()
        return entries, questions

    def _take_loose(self, rows: Rows) -> None:
        self.record = self._record()
        self.loose = LooseNotes(self.collection, rows, self.filed)
        self._classifier = Classifier(self.loose, self.filer, self.corrections.rejected)
        self._entries = [Entry(path) for path in self.loose.paths]
        self._placed = [("", False)] * len(rows)  # the folder and the tick that each entry was made for
        # What a rule or a correction decides is neither asked about, nor part of a new topic.
        self._ruled = [self._overruled(Entry(path), place).by == "rule" for place, path in enumerate(self.loose.paths)]

    def _overruled(self, entry: Entry, place: int) -> Entry:
        note = self.collection.notes[self.loose.rows[place]]
        entry = overruled(entry, note, self.corrections)
        if entry.by == "rule" and entry.folder:
            return replace(entry, folder=self._spellings.of(entry.folder))
        return entry

    @cached_property
    def _spellings(self) -> FolderSpellings:
        return FolderSpellings(self.folders)

    def _make_entries(self, places: list[int], placements: Placements) -> list[Entry]:
        if not places:
            return []
        folders = placements.folders[places].tolist()
        similar = self.filer.similar(self.loose.vectors.take(np.array(places)), folders) if self.filer else None
        entries = []
        for index, place in enumerate(places):
            entry = Entry(
                self.loose.paths[place],
                folders[index],
                ticked=placements.ticked[place],
                confidence=placements.confidence[place],
                runner_up=placements.runners_up[place],
                similar=similar[index] if similar else (),
            )
            if entry.folder and not entry.similar:
                entry = self._with_neighbours(entry, place, placements)
            entries.append(self._overruled(self._calibrated(entry, placements.filed_log_odds[place]), place))
        return with_quotes(self.collection, entries, self.loose.rows[places], self._members(placements))

    def _calibrated(self, entry: Entry, log_odds: float) -> Entry:
        if not self.filer or not entry.ticked or log_odds == -np.inf:
            return entry
        threshold = self.filer.calibration.threshold
        if len(self.loose) <= max(tuning.NEAR_NOTES, tuning.FEW_LOOSE * len(self.filed)):  # no novelty can show
            threshold += tuning.LONE_NOTE_CAUTION
        accuracy = self.filer.calibration.accuracy_at(log_odds) if self.record else None
        return replace(entry, sure=log_odds >= threshold, accuracy=accuracy)

    def _with_neighbours(self, entry: Entry, place: int, placements: Placements) -> Entry:
        """In a folder with no notes yet, the other loose notes show what a note is like and where else it could go."""
        neighbours = self.loose.neighbours_of(place)
        similar = tuple(self.loose.paths[other] for other in neighbours[: tuning.SIMILAR_SHOWN])
        rivals = Counter(folder for folder in placements.folders[neighbours] if folder and folder != entry.folder)
        runner_up = rivals.most_common(1)[0][0] if rivals else entry.runner_up
        return replace(entry, similar=similar, runner_up=runner_up)

    def _members(self, placements: Placements) -> dict[str | None, list[int]]:
        """The rows of the notes that are in each folder, or will be."""
        members: dict[str | None, list[int]] = {}
        rows = np.concatenate([self.loose.rows[: len(self.loose)], self.filed])
        folders = np.concatenate([placements.folders, self.collection.folders[self.filed]])
        for row, folder in zip(rows.tolist(), folders.tolist(), strict=True):
            members.setdefault(folder, []).append(row)
        return members

    def _to_ask(self, placements: Placements, answers: dict[int, str | None], count: int) -> Rows:
        is_open = ~np.array(self._ruled)
        is_open[list(answers)] = False
        places = np.flatnonzero(is_open)
        if not count or not len(places):
            return places[:0]
        doubts = placements.doubt[places] + tuning.LEAST_DOUBT
        return best_questions(self.loose.vectors, places, doubts, np.array(list(answers), np.intp), count)

    def _options(self, place: int, folders: list[str | None], placements: Placements) -> tuple[str, ...]:
        """The likeliest folders for a note, best first."""
        nearby = Counter(folders[other] for other in self.loose.neighbours_of(place))
        ranked = [folders[place], self._entries[place].runner_up, *(folder for folder, _ in nearby.most_common())]
        known = set(folders) | set(self.folders)
        ranked = [*(folder for folder in ranked if folder in known), placements.runners_up[place]]
        return tuple(dict.fromkeys(filter(None, ranked)))[: tuning.OPTIONS_SHOWN]
