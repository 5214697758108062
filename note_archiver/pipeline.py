"""The one path from a folder's files to decisions about its notes.

    list_files → read_notes → drafter    for a plan
                            → sort_new   for the watcher

A plan runs it once. The watcher keeps one and runs it again, which costs only what has changed.
The engine is imported when it is first needed.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from note_archiver.archiving.catalogue import Catalogue
from note_archiver.archiving.selector import Selector
from note_archiver.events import Report
from note_archiver.moving.corrections import History
from note_archiver.moving.mover import Mover
from note_archiver.notes.git_dates import GitLog
from note_archiver.notes.hubs import hubs
from note_archiver.notes.names import lineage, parent
from note_archiver.notes.note import Note, Reader, Reading, is_document
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, Version, scan
from note_archiver.notes.survey import Survey, survey
from note_archiver.plan.lessons import Lessons
from note_archiver.plan.model import Entry, Scope
from note_archiver.plan.scheme import Scheme, named_folders
from note_archiver.reasons.files import Owned
from note_archiver.settings import Settings
from note_archiver.sorting.rules import Corrections

if TYPE_CHECKING:
    from note_archiver.sorting.draft import Drafter
    from note_archiver.sorting.engine import Engine

DRIFT = 0.05  # the share of filed notes that may change before the folders are learnt anew
ALWAYS_LEARNT_ANEW = 1000  # filed notes. So few take under a second, and then nothing differs from a plan.


class Pipeline:
    def __init__(
        self, sandbox: Sandbox, mover: Mover, state: Path, settings: Callable[[], Settings], report: Report
    ) -> None:
        self._state = state
        self._sandbox = sandbox
        self._vault = mover.vault
        self._settings = settings
        self._report = report
        self.history = History(mover.journal)
        self.listing = Listing()
        self.survey = Survey()
        self.reading = Reading()
        self.corrections = Corrections()
        self._journal = mover.journal
        self._git = GitLog(sandbox.root)
        self.selector = self._new_selector()
        self._versions_read: dict[str, Version] = {}
        self._engine: Engine | None = None
        self._learnt_from: object = None
        self._filed_changes = 0  # since the engine was made

    def list_files(self, *, everything: bool = False) -> None:
        """Find which notes are loose and which are filed. With `everything`, filed notes may move too."""
        self.listing = scan(self._sandbox, self._report)
        self.survey = survey(self._sandbox, self._settings(), self.listing)
        self.selector = self._new_selector()
        movable = self.survey.loose + self.survey.filed if everything else self.survey.loose
        if any(map(is_document, movable)):
            self._vault.refresh(self._report, self.listing)
            self.survey.set_aside(self._vault.linked_documents(movable))

    def read_notes(self) -> None:
        """Read the notes that are new or changed, and see what the user did with those that we moved."""
        versions = {path: self.listing.files[path] for path in (*self.survey.loose, *self.survey.filed)}
        before = self.reading.notes
        notes = {path: note for path, note in before.items() if versions.get(path) == self._versions_read[path]}
        reader = Reader(self._sandbox, self._settings().candidate_encodings)
        fresh = reader.read([path for path in versions if path not in notes], self._report)
        changed = (before.keys() - notes.keys()) | fresh.notes.keys()
        self._filed_changes += sum(not self.survey.is_loose(path) for path in changed)
        self.reading = Reading(notes | fresh.notes, fresh.failed)
        self._versions_read = versions
        self.survey.set_aside(hubs(self.reading.notes), Owned.HUB)
        self.corrections = self.history.corrections(self.listing, self.reading.notes, self.survey.is_loose)
        self.corrections.directions = self.selector.for_loose
        lessons = Lessons.load(self._state)
        self.corrections.descriptions = lessons.descriptions
        self.corrections.answered = lessons.answered.intersection(self.survey.filed)

    def scheme(self, into: Sequence[str] = ()) -> Scheme:
        """What is given before any plan: folders by flag or else by setting, and descriptions from earlier plans."""
        folders = self.survey.folders
        typed = named_folders(into or self._settings().into, self._sandbox, self.listing.folders)
        named = {folder: words for folder, words in self.corrections.descriptions.items() if folder in folders}
        for folder, words in typed.items():
            named[folder] = words or self.corrections.descriptions.get(folder, "")
        # Folders that the user made and has hardly filled yet are their scheme, just as if they had typed them.
        used = {step for home in set(map(parent, self.survey.filed)) for step in lineage(home)}
        empty = len(set(folders) - used)
        return Scheme(named, is_closed=bool(typed) or empty > max(len(self.survey.filed), 1))

    def drafter(self, scope: Scope, scheme: Scheme) -> "Drafter":
        """Study every note that may move."""
        from note_archiver.sorting.draft import Drafter

        found = replace(self.survey, loose=[], filed=[], staying={}) if scope.archive else self.survey
        drafter = Drafter(found, self.reading, self.corrections, scope, scheme, self._settings(), self._report)
        drafter.additions = self.selector.add_to
        drafter.on_disk = self.listing.folders
        return drafter

    def sort_new(self, notes: Sequence[Note]) -> list[Entry]:
        """Decide on these loose notes, by the engine that is kept. As in a plan, the other loose notes count too."""
        from note_archiver.sorting.draft import checked, sortable

        if not notes:
            return []
        loose = sortable(self.survey.loose, self.reading)
        kept = self.engine() if len(self.survey.filed) > ALWAYS_LEARNT_ANEW else None
        engine = kept.with_loose(loose, self.corrections) if kept else self._new_engine(loose)
        entries, _ = engine.sort(self.scheme())
        wanted = {note.path for note in notes}
        return checked((entry for entry in entries if entry.path in wanted), self.survey, self.corrections)

    def engine(self) -> "Engine | None":
        """The engine that has learnt the folders, if there are any. It is kept until it is out of date."""
        lessons = (self.survey.folders, self.corrections.hand_filed, self.scheme(), self._settings())
        if lessons != self._learnt_from or self._filed_changes > DRIFT * len(self.survey.filed):
            self._engine = None  # let go of the old one first
            self._learnt_from = None
            if self.survey.folders:
                self._engine = self._new_engine([])
            self._learnt_from = lessons
            self._filed_changes = 0
        if self._engine:
            self._engine.corrections = self.corrections
        return self._engine

    def _new_engine(self, loose: Sequence[Note]) -> "Engine":
        from note_archiver.sorting.draft import sortable
        from note_archiver.sorting.engine import Engine

        filed = sortable(self.survey.filed, self.reading)
        return Engine(
            loose, filed, self.survey.folders, self.corrections, self._settings(), self._report, self.scheme()
        )

    def _new_selector(self) -> Selector:
        settings = self._settings()
        catalogue = Catalogue(self._sandbox, settings, self.listing, self._state, self._git, self._report)
        return Selector(catalogue, self.survey, settings.rules, self._journal, self._vault)
