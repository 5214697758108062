"""Puts settled notes through the pipeline, and moves those that it is sure of."""

import os
from collections.abc import Iterator, Mapping

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, explain
from note_archiver.moving.disk import FilesInUse
from note_archiver.moving.requests import MoveRequest
from note_archiver.notes.names import base
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.scan import Version
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.model import Entry
from note_archiver.reasons import Reason
from note_archiver.reasons.moving import Held
from note_archiver.reasons.watching import Unsettled, Waits
from note_archiver.state import folder_state
from note_archiver.watching.holds import Holds
from note_archiver.watching.reports import Action, Decision
from note_archiver.watching.ruled_notes import RuledNotes, files_in
from note_archiver.watching.settling import visibly_open
from note_archiver.watching.state_file import Waiting


class AutoFiler:
    def __init__(self, archiver: Archiver, *, dry_run: bool, accept_unknown: bool, settle: float | None = None) -> None:
        self._archiver = archiver
        self._mover = archiver.mover
        self._dry_run = dry_run
        self._accept_unknown = accept_unknown
        self.pipeline = archiver.pipeline()
        self.holds = Holds(archiver, self.pipeline, read_only=dry_run)
        self.ruled = RuledNotes(archiver, self.pipeline, settle)

    def start(self, old_holds: Mapping[str, Waiting] | None) -> None:
        self._read()
        if not self.pipeline.survey.folders and not self._archiver.settings.rules:
            raise ArchiverError("There are no folders to file into yet. Make a plan and apply it first.")
        self.holds.start(old_holds)
        self._update_holds()
        self._warm_up()

    def refresh(self) -> None:
        """See where every note is now."""
        self._read()
        self._update_holds()

    def prepare(self) -> None:
        """Do all the work that does not depend on which note is to be filed."""
        self.refresh()
        self._warm_up()

    def check_folder(self) -> None:
        if folder_state(self._archiver.root) != self._archiver.state:
            raise ArchiverError(f"{self._archiver.root} is another folder now.")

    def decide(self, settled: dict[str, Version]) -> Iterator[Decision]:
        """One decision for each of these notes that is still as it was when it settled."""
        with self._mover.turn():
            self.prepare()
            current = [path for path, version in settled.items() if self.pipeline.listing.files.get(path) == version]
            notes = []
            for path in filter(self.pipeline.survey.is_loose, current):
                if decision := self._left_unsorted(path):
                    yield decision
                else:
                    notes.append(self.pipeline.reading.notes[path])
            for entry in self.pipeline.sort_new(notes):
                if decision := self._act_on(entry):
                    yield decision
            for path, version in self.ruled.versions(self.pipeline.listing.files).items():
                if settled.get(path) == version and (decision := self._obey(self.ruled.entries[path])):
                    yield decision

    def has_come_of_age(self, path: str) -> bool:
        """Whether a rule on age now reaches this loose note, which was left for want of a sure folder."""
        if not any(rule.older_than for rule in self._archiver.settings.rules):
            return False
        note = self.pipeline.reading.notes.get(path)
        entry = self.pipeline.selector.for_loose(note) if note else None
        return entry is not None and entry.sure

    def _obey(self, entry: Entry) -> Decision | None:
        """A rule for a filed note, or for a whole folder."""
        if entry.folder is None or not entry.ticked:
            return Decision(entry.path, Action.WAITS, entry.reason)
        listing = self.pipeline.listing
        for twin in self.pipeline.history.moved_from(entry.path.rstrip("/")):
            if twin in listing.files or twin in listing.folders:
                return Decision(entry.path, Action.WAITS, Waits.SAVED_AGAIN(path=twin))
        if visibly_open(files_in(entry.path, listing.files), self._archiver.sandbox):
            return Decision(entry.path, Action.POSTPONED, Unsettled.OPEN())
        return self._move(entry, entry.folder)

    def _read(self) -> None:
        self.check_folder()
        self._archiver.reload_settings()
        self.pipeline.list_files()
        self.pipeline.read_notes()
        self.ruled.update()

    def _update_holds(self) -> None:
        self.holds.update()
        self.holds.save()

    def _warm_up(self) -> None:
        self._mover.vault.refresh(self._archiver.report, self.pipeline.listing)
        self.pipeline.engine()

    def _left_unsorted(self, path: str) -> Decision | None:
        reading = self.pipeline.reading
        if path not in reading.notes or path in self.pipeline.survey.staying:
            why_unread = reading.failed.get(path) or self.pipeline.survey.staying.get(path)
            return Decision(path, Action.STAYS, why_unread or Waits.IGNORED())
        if reason := why_not_sorted(reading.notes[path]):
            return Decision(path, Action.STAYS, reason)
        if reason := self.holds.on(reading.notes[path]):
            return Decision(path, Action.WAITS, reason)
        return None

    def _act_on(self, entry: Entry) -> Decision | None:
        if entry.folder is not None and entry.ticked and entry.sure:
            return self._move(entry, entry.folder)
        reason = entry.reason
        if entry.path in self.pipeline.corrections.undone:
            reason = Waits.UNDONE()
        self.holds.keep_verdict(self.pipeline.reading.notes[entry.path], reason)
        return Decision(entry.path, Action.WAITS, reason or _doubt(entry), is_doubtful=reason is None)

    def _move(self, entry: Entry, folder: str) -> Decision | None:
        path = entry.path
        source = path.rstrip("/")
        vault = self._mover.vault
        if problem := folder_problem(folder, vault.sandbox):
            return Decision(path, Action.WAITS, Waits.BAD_RULE(problem=problem))
        try:
            if path == source and Version.of(os.lstat(vault.sandbox.locate(path))) != vault.listing.files.get(path):
                return None
            changes = self._mover.compile([MoveRequest(source, folder, base(source))])
        except OSError as error:
            return Decision(path, Action.POSTPONED, Waits.CANNOT_MOVE(problem=explain(error)))
        if not changes.moves:
            held = changes.skipped[0]
            return Decision(path, Action.POSTPONED if _is_about_a_lock(held) else Action.WAITS, held)
        if interruption := self._mover.interruption():
            return Decision(path, Action.POSTPONED, Waits.CANNOT_MOVE(problem=interruption))
        if changes.unknown and not self._accept_unknown:
            return Decision(path, Action.POSTPONED, Waits.CANNOT_MOVE(problem=changes.blind_spot()))
        move = changes.moves[0]
        if self._dry_run:
            return Decision(path, Action.WOULD_MOVE, entry.reason, move.target)
        try:
            run = self._mover.execute_or_revert(changes)
        except FilesInUse as error:
            return Decision(path, Action.POSTPONED, Waits.CANNOT_MOVE(problem=str(error)))
        except ArchiverError as error:
            return Decision(path, Action.WAITS, Waits.CANNOT_MOVE(problem=str(error)))
        vault.follow(changes)
        if path == source:
            self.holds.known.moved(move, self.pipeline.reading.notes.get(path))
        return Decision(path, Action.MOVED, entry.reason, move.target, run.id)


def _is_about_a_lock(reason: Reason) -> bool:
    """On the note, or on a file that links to it."""
    inner = [detail for _, detail in reason.details if isinstance(detail, Reason)]
    return reason.cause is Held.IN_USE or any(map(_is_about_a_lock, inner))


def _doubt(entry: Entry) -> Reason:
    if entry.folder is None or not entry.is_a_lead:
        return Waits.NO_LIKENESS()
    return Waits.UNSURE(folder=entry.folder)
