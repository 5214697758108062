"""The local planner: from a folder to a draft plan."""

from dataclasses import replace

import numpy as np

from note_archiver.events import Report
from note_archiver.notes.names import parent
from note_archiver.notes.note import Reading, is_note
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Folder, Plan, Scope
from note_archiver.reasons.sorting import Placed
from note_archiver.settings import Settings
from note_archiver.sorting.duplicates import duplicates
from note_archiver.sorting.engine import MIN_PILE, Engine
from note_archiver.sorting.filing.review import mixed_dumps, named_dumps, review
from note_archiver.sorting.naming.namer import keywords
from note_archiver.sorting.naming.renaming import renamed
from note_archiver.sorting.rules import Corrections, as_declined


def draft(
    survey: Survey, reading: Reading, corrections: Corrections, scope: Scope, settings: Settings, report: Report
) -> Plan:
    stays = {path: reason for path, note in reading.notes.items() if (reason := why_not_sorted(note))} | reading.failed
    plan = Plan(existing=frozenset(survey.folders))
    left = survey.staying | {path: stays[path] for path in survey.loose if path in stays}
    left |= {path: reading.failed[path] for path in survey.filed if path in reading.failed}
    entries = [Entry(path, reason=reason) for path, reason in left.items() if is_note(path) and survey.is_loose(path)]
    plan.others = {path: reason for path, reason in left.items() if not (is_note(path) and survey.is_loose(path))}
    sortable = reading.notes.keys() - stays.keys()
    loose, filed = (
        [reading.notes[path] for path in paths if path in sortable] for paths in (survey.loose, survey.filed)
    )

    def study(dumps: set[str]) -> Engine:
        dumped = {note.path for note in filed if parent(note.path) in dumps} - settled
        dumps = dumps if dumped or loose else set()  # or there might be nothing left to study
        kept = [note for note in filed if parent(note.path) not in dumps]
        folders = [folder for folder in survey.folders if folder not in dumps]
        return Engine(
            loose + [note for note in filed if note.path in dumped], kept, folders, corrections, settings, report
        )

    settled = corrections.approved | corrections.rejected.keys()
    if loose or (scope.everything and filed):
        dumps = named_dumps(survey.folders) if scope.everything else set()
        engine = study(dumps)
        if scope.everything and (mixed := mixed_dumps(engine)):
            engine = study(dumps | mixed)
        entries += [_checked(entry, survey, len(engine.loose)) for entry in engine.sort_loose()]
        entries += review(engine, settled) if scope.everything else []
        entries = [
            as_declined(entry, corrections) for entry in entries if survey.is_loose(entry.path) or entry.goes_somewhere
        ]
        if scope.rename:
            entries = [renamed(e, reading.notes[e.path]) if e.ticked else e for e in entries]
        _describe(plan, entries, engine)
    plan.entries = {entry.path: entry for entry in sorted(entries, key=lambda e: e.path)}
    return plan


def _checked(entry: Entry, survey: Survey, pile: int) -> Entry:
    """A topic may be called Journal, like a folder that is not ours to file into."""
    if entry.folder is None:
        too_few = pile < MIN_PILE
        return replace(entry, reason=entry.reason or (Placed.TOO_FEW() if too_few else Placed.ALONE()))
    if entry.by == "engine" and not survey.may_receive(entry.folder):
        top, slash, rest = entry.folder.partition("/")
        return replace(entry, folder=f"{top} {'notes' if top.isascii() else '笔记'}{slash}{rest}")
    return entry


def _describe(plan: Plan, entries: list[Entry], engine: Engine) -> None:
    collection = engine.collection
    row_of = {path: row for row, path in enumerate(collection.paths)}
    members: dict[str, list[int]] = {}
    for entry in entries:
        if entry.folder and entry.is_a_lead:
            members.setdefault(entry.folder, []).append(row_of[entry.path])
    plan.folders = {folder: Folder(keywords(collection, np.array(rows))) for folder, rows in members.items()}
    plan.remarks += collection.meaning.remarks
    plan.remarks += filter(None, [engine.record])
    count = len(engine.loose) + len(engine.filed)
    planned = {entry.path for entry in entries}
    plan.duplicates, plan.near_duplicates = (
        [group for group in groups if not planned.isdisjoint(group)]
        for groups in duplicates(collection.notes[:count], collection.profiles[:count])
    )
