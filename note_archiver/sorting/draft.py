"""The local planner: from a folder's notes and a scheme to a draft plan."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from note_archiver.notes.names import parent, top_level
from note_archiver.notes.note import Note, Reading, is_note
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Folder, Plan, Proposal, Scope
from note_archiver.plan.scheme import Scheme
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed
from note_archiver.sorting import tuning
from note_archiver.sorting.duplicates import duplicates
from note_archiver.sorting.engine import Engine
from note_archiver.sorting.naming.namer import keywords
from note_archiver.sorting.naming.renaming import renamed
from note_archiver.sorting.numbering import in_users_system
from note_archiver.sorting.review import mixed_dumps, named_dumps, review
from note_archiver.sorting.rules import Corrections, as_declined

Study = Callable[[Sequence[Note], Sequence[Note], Sequence[str]], Engine]  # loose notes, filed notes, folders


class Drafter:
    """Studies the notes once. After that, a plan for another scheme is quick."""

    def __init__(
        self,
        survey: Survey,
        reading: Reading,
        corrections: Corrections,
        scope: Scope,
        scheme: Scheme,
        study: Study,
    ) -> None:
        self.additions: Callable[[Plan], None] = lambda plan: None  # lines that need no engine
        self.on_disk: Collection[str] = survey.folders  # with those that receive no notes
        self._survey = survey
        self._reading = reading
        self._corrections = corrections
        self._scope = scope
        self._keywords: dict[str, Folder] = {}
        self._renamed: dict[str, str | None] = {}
        loose = sortable(survey.loose, reading)
        filed = sortable(survey.filed, reading)
        settled = corrections.approved | corrections.hand_filed

        def study_with(dumps: set[str]) -> Engine:
            """The notes in a dumping ground are sorted as if they were loose."""
            dumps = dumps - scheme.named.keys()
            dumped = [note for note in filed if parent(note.path) in dumps and note.path not in settled]
            if not dumped and not loose:
                dumps = set()  # or there might be nothing left to study
            kept = [note for note in filed if parent(note.path) not in dumps]
            folders = [folder for folder in survey.folders if folder not in dumps]
            return study(loose + dumped, kept, folders)

        self.engine: Engine | None = None
        self._reviewed: list[Entry] = []
        if loose or (scope.everything and filed):
            dumps = named_dumps(survey.folders) if scope.everything else set()
            self.engine = study_with(dumps)
            if scope.everything and (mixed := mixed_dumps(self.engine)):
                self.engine = study_with(dumps | mixed)
            if scope.everything:
                self._reviewed = review(self.engine, settled)

    def can_read(self, scheme: Scheme) -> bool:
        """False if the scheme has names in a language that another encoder should be tried for."""
        names = [f"{folder} {description}" for folder, description in scheme.named.items()]
        return self.engine is None or not self.engine.collection.embedder.would_change_for(names)

    def completed(self, scheme: Scheme, *, unplaced: Collection[str] = (), known: Collection[str] = ()) -> Scheme:
        """With proposals for the notes whose folder is gone, and for new ones: all that are not `known`."""
        if self.engine is None:
            return scheme
        new = {path for path in self.engine.loose.paths if path not in known}
        scheme = self.engine.join_topics(scheme, new.union(unplaced))
        return self.allowed(self.engine.discover(scheme, new), scheme)

    def allowed(self, scheme: Scheme, before: Scheme) -> Scheme:
        """A new topic may be called Journal, like a folder that is not ours to file into."""
        refused = {folder for folder in scheme.folders - before.folders if not self._survey.may_receive(folder)}
        proposals = dict(scheme.proposals)
        for path, (folder, confidence) in scheme.proposals.items() if refused else ():
            if folder in refused:
                top = top_level(folder)
                notes = "notes" if top.isascii() else "笔记"
                proposals[path] = Proposal(f"{top} {notes}{folder.removeprefix(top)}", confidence)
        return in_users_system(
            replace(scheme, proposals=proposals), before, self.on_disk, lambda: self._guesses(before)
        )

    def _guesses(self, scheme: Scheme) -> dict[str, str | None]:
        return {entry.path: entry.folder for entry in self.engine.sort(scheme)[0]} if self.engine else {}

    def plan(self, scheme: Scheme, question_count: int, decided: Mapping[str, Entry] | None = None) -> Plan:
        """`decided` are the user's own entries, which take the place of any others."""
        survey = self._survey
        plan = Plan(
            scope=self._scope,
            existing=frozenset(survey.folders) | survey.archives,
            remarks=list(survey.remarks),
            named=dict(scheme.named),
            proposals=dict(scheme.proposals),
            is_closed=scheme.is_closed,
        )
        entries = []
        for path, reason in self._staying.items():
            if is_note(path) and survey.is_loose(path):
                entries.append(Entry(path, reason=reason))
            else:
                plan.others[path] = reason
        if self.engine:
            placed, plan.questions = self.engine.sort(scheme, question_count)
            entries += map(self._finished, checked(placed + self._reviewed, survey, self._corrections))
        plan.entries = {entry.path: entry for entry in sorted(entries, key=lambda entry: entry.path)}
        self.additions(plan)
        for path, entry in (decided or {}).items():
            known = plan.entries.get(path, entry)
            plan.entries[path] = replace(entry, title=known.title, quote=known.quote, evidence=known.evidence)
            plan.others.pop(path, None)
        plan.questions = [question for question in plan.questions if question.path in plan.entries]
        if self.engine:
            self._describe(plan, self.engine)
        return plan

    @cached_property
    def _staying(self) -> dict[str, Reason]:
        """The files that a plan lists without sorting them, and why."""
        staying = dict(self._survey.staying)
        for path in self._survey.loose:
            if path in self._reading.unsortable and (reason := why_not_sorted(self._reading.notes[path])):
                staying[path] = reason
        return staying | self._reading.failed

    def _finished(self, entry: Entry) -> Entry:
        if entry.folder is None and not entry.reason:
            is_too_few = self.engine and len(self.engine.loose) < tuning.MIN_PILE
            return replace(entry, reason=Placed.TOO_FEW() if is_too_few else Placed.ALONE())
        if self._scope.rename and entry.ticked:
            if entry.path not in self._renamed:
                self._renamed[entry.path] = renamed(entry, self._reading.notes[entry.path]).rename
            return replace(entry, rename=self._renamed[entry.path])
        return entry

    def _describe(self, plan: Plan, engine: Engine) -> None:
        members = defaultdict(list)
        for entry in plan.entries.values():
            if entry.folder and entry.is_a_lead and entry.path in self._row_of:
                members[entry.folder].append(self._row_of[entry.path])
        for folder in members.keys() - self._keywords.keys():
            self._keywords[folder] = Folder(keywords(engine.collection, np.array(members[folder])))
        plan.folders |= {folder: self._keywords[folder] for folder in members}
        plan.remarks += engine.collection.embedder.remarks
        plan.remarks += filter(None, [engine.record])
        exact, near = self._duplicates
        plan.duplicates = [group for group in exact if not plan.entries.keys().isdisjoint(group)]
        plan.near_duplicates = [group for group in near if not plan.entries.keys().isdisjoint(group)]

    @cached_property
    def _row_of(self) -> dict[str, int]:
        assert self.engine
        return {path: row for row, path in enumerate(self.engine.collection.paths.tolist())}

    @cached_property
    def _duplicates(self) -> tuple[list[list[str]], list[list[str]]]:
        assert self.engine
        loose = self.engine.loose
        rows = np.concatenate([loose.rows[: len(loose)], self.engine.filed])
        wanted = {*loose.paths, *(entry.path for entry in self._reviewed)}
        return duplicates(self.engine.collection, rows, wanted)


def sortable(paths: Iterable[str], reading: Reading) -> list[Note]:
    return [reading.notes[path] for path in paths if path in reading.notes and path not in reading.unsortable]


def checked(entries: Iterable[Entry], survey: Survey, corrections: Corrections) -> list[Entry]:
    """The last word on the engine's entries, for a plan and for the watcher alike."""
    kept = (entry for entry in entries if survey.is_loose(entry.path) or entry.goes_somewhere)
    return [as_declined(entry, corrections) for entry in kept]
