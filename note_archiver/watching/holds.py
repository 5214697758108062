"""Why the watcher leaves a note alone though a plan, which the user reviews, might move it."""

from collections.abc import Mapping
from contextlib import suppress

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.known_notes.record import UNOPENED, are_versions, pseudonym
from note_archiver.known_notes.register import KnownNotes
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.names import PLAN_NAME, base, folded, says_nothing
from note_archiver.notes.note import Note, is_note
from note_archiver.notes.scan import Listing, Version
from note_archiver.pipeline import Pipeline
from note_archiver.plan.document import is_untouched
from note_archiver.plan.parser import parse
from note_archiver.plan.summary import read_plan
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed
from note_archiver.reasons.watching import Waits
from note_archiver.watching.state_file import Waiting


class Holds:
    def __init__(self, archiver: Archiver, pipeline: Pipeline, *, read_only: bool) -> None:
        self._archiver = archiver
        self._plan_path = archiver.plan_path
        self._pipeline = pipeline
        self._read_only = read_only
        self._unticked: set[str] = set()
        self.ignored: set[str] = set()
        self.known = KnownNotes(archiver.state)

    def start(self, old_holds: Mapping[str, Waiting] | None) -> None:
        """With nothing to go by, this is the first start, and every loose note is held."""
        if self.known.load():
            return
        notes = self._pipeline.reading.notes
        if old_holds is None:
            files, loose = self._files_as_kept()
            for path in loose:
                self.known.hold(path, files[path], notes.get(path), Waits.FROM_BEFORE())
            return
        for path, old in old_holds.items():
            self.known.hold(path, old.version, notes.get(path), old.reason or Waits.FROM_BEFORE())

    def update(self) -> None:
        """Catch up with what the pipeline has read."""
        files, loose = self._files_as_kept()
        self.known.update(files, self._pipeline.reading.notes, loose.__contains__)
        self._unticked = self._unticked_in_plan()

    def save(self) -> None:
        if not self._read_only:
            self.known.save()

    def on(self, note: Note) -> Reason | None:
        if reason := self.known.hold_on(note.path):
            return reason
        if twin := self._moved_twin(note):
            reason = Waits.SAVED_AGAIN(path=twin)
            self._hold(note, reason)
            return reason
        return Waits.UNTICKED() if note.path in self._unticked else None

    def keep_verdict(self, note: Note, reason: Reason | None) -> None:
        """The journal knows a note by its path, so hold it too, in case it is renamed."""
        if reason and reason.cause in (Placed.MOVED_BACK, Placed.DECLINED, Waits.UNDONE):
            self._hold(note, reason)

    def _files_as_kept(self) -> tuple[dict[str, Version], set[str]]:
        """All the notes, and the loose ones, with pseudonyms for those that are ignored."""
        pipeline = self._pipeline
        patterns = IgnorePatterns(self._archiver.sandbox, self._archiver.settings, pipeline.listing)
        notes = _all_notes(pipeline.listing)
        self.ignored = set(filter(patterns.ignores, notes.keys() - pipeline.reading.notes.keys()))
        files = {}
        loose = set()
        for path, version in notes.items():
            name = pseudonym(path) if path in self.ignored else path
            files[name] = version
            if pipeline.survey.is_loose(path):
                loose.add(name)
        return files, loose

    def _hold(self, note: Note, reason: Reason) -> None:
        self.known.hold(note.path, self._pipeline.listing.files[note.path], note, reason)

    def _moved_twin(self, note: Note) -> str | None:
        """Where we moved this note, if an editor that had it open has saved it to its old path."""
        for path in self._pipeline.history.moved_from(note.path):
            if path not in self._pipeline.listing.files:
                continue
            moved = self._pipeline.reading.notes.get(path)
            if not says_nothing(note.path) or (moved and are_versions(moved, note)):
                return path
        return None

    def _unticked_in_plan(self) -> set[str]:
        """A plan that moves nothing is never applied, so the journal does not learn what the user unticked in it."""
        with suppress(ArchiverError, OSError):
            text = read_plan(self._plan_path)
            if not is_untouched(text):
                lines = parse(text).unticked()
                edited_ns = self._plan_path.stat().st_mtime_ns
                files = self._pipeline.listing.files
                unticked = [path for path in self._pipeline.survey.loose if lines.get(folded(path)) is not None]
                return {path for path in unticked if files[path].modified_ns <= edited_ns}
        return set()


def note_files(files: Mapping[str, Version]) -> dict[str, Version]:
    return {path: version for path, version in files.items() if is_note(path) and base(path) != PLAN_NAME}


def _all_notes(listing: Listing) -> dict[str, Version]:
    return note_files(dict.fromkeys(listing.unopened, UNOPENED) | listing.files)
