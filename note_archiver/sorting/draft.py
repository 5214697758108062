"""The local planner: from a folder to a draft plan."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from note_archiver.events import Report
from note_archiver.notes.names import parent
from note_archiver.notes.note import Note, Reading, is_note
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Folder, Plan, Scope
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.duplicates import duplicates
from note_archiver.sorting.engine import Engine
from note_archiver.sorting.naming.namer import keywords
from note_archiver.sorting.naming.renaming import renamed
from note_archiver.sorting.review import mixed_dumps, named_dumps, review
from note_archiver.sorting.rules import Corrections, as_declined


def draft(
    survey: Survey, reading: Reading, corrections: Corrections, scope: Scope, settings: Settings, report: Report
) -> Plan:
    plan = Plan(existing=frozenset(survey.folders) | survey.archives, remarks=list(survey.remarks))
    entries = []
    for path, reason in _staying(survey, reading).items():
        if is_note(path) and survey.is_loose(path):
            entries.append(Entry(path, reason=reason))
        else:
            plan.others[path] = reason
    loose = sortable(survey.loose, reading)
    filed = sortable(survey.filed, reading)
    settled = corrections.approved | corrections.rejected.keys()

    def study(dumps: set[str]) -> Engine:
        """The notes in a dumping ground are sorted as if they were loose."""
        dumped = [note for note in filed if parent(note.path) in dumps and note.path not in settled]
        if not dumped and not loose:
            dumps = set()  # or there might be nothing left to study
        kept = [note for note in filed if parent(note.path) not in dumps]
        folders = [folder for folder in survey.folders if folder not in dumps]
        return Engine(loose + dumped, kept, folders, corrections, settings, report)

    if loose or (scope.everything and filed):
        dumps = named_dumps(survey.folders) if scope.everything else set()
        engine = study(dumps)
        if scope.everything and (mixed := mixed_dumps(engine)):
            engine = study(dumps | mixed)
        decided = [_explained(entry, len(engine.loose)) for entry in engine.sort_loose()]
        if scope.everything:
            decided += review(engine, settled)
        entries += checked(decided, survey, corrections)
        if scope.rename:
            entries = [renamed(entry, reading.notes[entry.path]) if entry.ticked else entry for entry in entries]
        _describe(plan, entries, engine)
    plan.entries = {entry.path: entry for entry in sorted(entries, key=lambda entry: entry.path)}
    return plan


def sortable(paths: Iterable[str], reading: Reading) -> list[Note]:
    notes = [reading.notes[path] for path in paths if path in reading.notes]
    return [note for note in notes if not why_not_sorted(note)]


def checked(entries: Iterable[Entry], survey: Survey, corrections: Corrections) -> list[Entry]:
    """The last word on the engine's entries, for a plan and for the watcher alike."""
    kept = []
    for entry in entries:
        allowed = _in_allowed_folder(entry, survey)
        if survey.is_loose(allowed.path) or allowed.goes_somewhere:
            kept.append(as_declined(allowed, corrections))
    return kept


def _staying(survey: Survey, reading: Reading) -> dict[str, Reason]:
    """The files that a plan lists without sorting them, and why."""
    staying = dict(survey.staying)
    for path in survey.loose:
        if path in reading.notes and (reason := why_not_sorted(reading.notes[path])):
            staying[path] = reason
    return staying | reading.failed


def _explained(entry: Entry, loose_count: int) -> Entry:
    if entry.folder is not None or entry.reason:
        return entry
    return replace(entry, reason=Placed.TOO_FEW() if loose_count < tuning.MIN_PILE else Placed.ALONE())


def _in_allowed_folder(entry: Entry, survey: Survey) -> Entry:
    """A topic may be called Journal, like a folder that is not ours to file into."""
    if entry.folder is None or entry.by != "engine" or survey.may_receive(entry.folder):
        return entry
    top, slash, rest = entry.folder.partition("/")
    notes = "notes" if top.isascii() else "笔记"
    return replace(entry, folder=f"{top} {notes}{slash}{rest}")


def _describe(plan: Plan, entries: list[Entry], engine: Engine) -> None:
    collection = engine.collection
    row_of = {path: row for row, path in enumerate(collection.paths)}
    members: dict[str, list[int]] = {}
    for entry in entries:
        if entry.folder and entry.is_a_lead:
            members.setdefault(entry.folder, []).append(row_of[entry.path])
    plan.folders = {folder: Folder(keywords(collection, np.array(rows))) for folder, rows in members.items()}
    plan.remarks += collection.embedder.remarks
    plan.remarks += filter(None, [engine.record])
    count = len(engine.loose) + len(engine.filed)
    planned = {entry.path for entry in entries}
    plan.duplicates, plan.near_duplicates = (
        [group for group in groups if not planned.isdisjoint(group)]
        for groups in duplicates(collection.notes[:count], collection.profiles[:count])
    )
