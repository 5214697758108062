"""Decides on settled notes and files the sure ones. The collection is read once, and then only what changes."""

import os
from collections.abc import Iterator
from difflib import SequenceMatcher

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, explain
from note_archiver.moving.corrections import corrections
from note_archiver.moving.requests import MoveRequest
from note_archiver.notes.names import base, parent, says_nothing
from note_archiver.notes.note import Note
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.scan import Version
from note_archiver.notes.survey import Survey, survey
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.model import Entry
from note_archiver.reasons import Reason
from note_archiver.sorting.engine import Engine
from note_archiver.sorting.rules import Corrections, overruled
from note_archiver.watching.reports import Decision

DRIFT = 0.05  # the share of filed notes that may change before the folders are learnt anew
SAME_NOTE = 0.6
MOVES_KEPT = 1000


class Clerk:
    def __init__(self, archiver: Archiver, *, dry_run: bool, accept_unknown: bool) -> None:
        self._archiver, self._mover, self._vault = archiver, archiver.mover, archiver.mover.vault
        self._dry_run, self._accept_unknown = dry_run, accept_unknown
        self.survey = Survey()
        self.engine: Engine | None = None
        self._read: dict[str, tuple[Version, Note]] = {}
        self._corrections = Corrections()
        self._learnt: object = None
        self._drift = 0
        self._unreadable: dict[str, Reason] = {}
        self._taken_out: dict[str, str] = {}  # by digest: the folder that a note has lately vanished from
        moves = self._mover.journal.moves()[-MOVES_KEPT:]
        self._moved = {move.source: move.target for _, phase, move in moves if phase == "apply"}

    def catch_up(self) -> None:
        self._archiver.reload_settings()
        reader, report = self._archiver.reader, self._archiver.report
        self._vault.refresh(report)
        listing = self._vault.listing
        self.survey = survey(self._archiver.sandbox, self._archiver.settings, listing)
        self.survey.set_aside(self._vault.linked_documents(self.survey.loose))
        paths = {*self.survey.loose, *self.survey.filed}
        for path in self._read.keys() - paths:
            digest = self._read.pop(path)[1].digest
            if not self.survey.is_loose(path):
                self._taken_out[digest] = parent(path)
        stale = [path for path in sorted(paths) if path not in self._read or self._read[path][0] != listing.files[path]]
        reading = reader.read(stale, report)
        self._read |= {path: (listing.files[path], note) for path, note in reading.notes.items()}
        self._unreadable = reading.failed
        self._drift += sum(not self.survey.is_loose(path) for path in reading.notes)

        digests = {path: note.digest for path, (_, note) in self._read.items()}
        self._corrections = corrections(self._mover.journal, listing, digests, self.survey.is_loose)
        lessons = (self.survey.folders, self._corrections.rejected, self._archiver.settings)
        if lessons != self._learnt or self._drift > DRIFT * len(self.survey.filed):
            self._learn()
            self._learnt, self._drift = lessons, 0
        if self.engine:
            self.engine.corrections = self._corrections

    def decide(self, notes: dict[str, Version]) -> Iterator[Decision]:
        """One decision for each of these notes that is still as it was when it settled."""
        with self._mover.turn():
            self.catch_up()
            current = [path for path, version in notes.items() if self._vault.listing.files.get(path) == version]
            early = {path: decision for path in current if (decision := self._before_sorting(path))}
            sortable = [self._read[path][1] for path in current if path not in early]
            entries = self.engine.sort_new(sortable) if self.engine and sortable else self._by_rules(sortable)
            yield from early.values()
            for entry in entries:
                if filed := self._file(entry):
                    yield filed

    def _by_rules(self, notes: list[Note]) -> list[Entry]:
        rules = self._archiver.settings.rules
        return [overruled(Entry(note.path), note, rules, self._corrections) for note in notes]

    def _learn(self) -> None:
        notes = {path: note for path, (_, note) in self._read.items() if not why_not_sorted(note)}
        returned = [notes[path] for path in self.survey.loose if path in self._corrections.rejected and path in notes]
        filed = [notes[path] for path in self.survey.filed if path in notes]
        settings, report = self._archiver.settings, self._archiver.report
        self.engine = None  # let go of the old one first
        if self.survey.folders:
            self.engine = Engine(returned, filed, self.survey.folders, self._corrections, settings, report)

    def _before_sorting(self, path: str) -> Decision | None:
        if path in self._unreadable or path not in self._read:
            return Decision(
                path, "stays", f"({self._unreadable.get(path) or self.survey.staying.get(path, 'ignored')})"
            )
        note = self._read[path][1]
        if reason := why_not_sorted(note):
            return Decision(path, "stays", f"({reason})")
        if (twin := self._moved.get(path)) and self._is_same_note(note, twin):
            return Decision(
                path, "waits", f"(saved again after it moved; both versions are kept, see {twin})", for_good=True
            )
        if folder := self._taken_out.pop(note.digest, None):
            return Decision(path, "waits", f"(you took it out of {folder})", for_good=True)
        return None

    def _is_same_note(self, note: Note, moved: str) -> bool:
        if moved not in self._read:
            return False
        old, new = self._read[moved][1].text[:2000], note.text[:2000]
        kept = sum(
            block.size for block in SequenceMatcher(None, old, new, False).get_matching_blocks() if block.size > 12
        )
        return not says_nothing(note.path) or kept > SAME_NOTE * len(old)

    def _file(self, entry: Entry) -> Decision | None:
        path, folder = entry.path, entry.folder
        if folder is None or not entry.sure:
            guess = f"maybe {folder}, {entry.confidence:.0%}" if entry.is_a_lead else "like none of your folders"
            guess = "you undid its last move" if path in self._corrections.undone else guess
            return Decision(path, "waits", f"({entry.reason or guess})", is_doubtful=not entry.reason)
        if problem := folder_problem(folder, self._vault.sandbox):
            return Decision(path, "waits", f"(a rule's {problem})")
        try:
            if Version.of(os.lstat(self._vault.sandbox.locate(path))) != self._vault.listing.files.get(path):
                return None
            changes = self._mover.compile([MoveRequest(path, folder, base(path))])
        except OSError as error:
            return Decision(path, "later", f"({explain(error)})")
        if not changes.moves:
            return Decision(path, "waits", f"({changes.skipped[0]})")
        if blocked := self._mover.interruption() or (
            changes.unknown and not self._accept_unknown and changes.blind_spot()
        ):
            return Decision(path, "later", f"({blocked})")
        detail = f"→ {changes.moves[0].target} ({entry.reason or f'{entry.confidence:.0%}'}"
        if self._dry_run:
            return Decision(path, "would move", f"{detail})")
        try:
            run = self._mover.execute_or_revert(changes)
        except ArchiverError as error:
            return Decision(path, "waits", f"({error})")
        self._vault.follow(changes)
        self._moved[path] = changes.moves[0].target
        return Decision(path, "moved", f"{detail}, run {run.id})", run.id)
