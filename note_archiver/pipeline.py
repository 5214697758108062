"""The one path from a folder's files to decisions about its notes.

    list_files → read_notes → drafter    for a plan
                            → sort_new   for the watcher

A plan runs it once, and the watcher again and again. With the index, either costs only what has changed.
The engine is imported when it is first needed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from note_archiver.archiving.catalogue import Catalogue
from note_archiver.archiving.selector import Selector
from note_archiver.events import Report
from note_archiver.index.database import index_file
from note_archiver.index.notes import NoteIndex
from note_archiver.index.store import Store
from note_archiver.moving.corrections import History
from note_archiver.moving.mover import Mover
from note_archiver.notes.git_dates import GitLog
from note_archiver.notes.hubs import hubs
from note_archiver.notes.names import lineage, parent
from note_archiver.notes.note import Note, Reading, is_document
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, scan
from note_archiver.notes.survey import Survey, survey
from note_archiver.plan.lessons import Lessons
from note_archiver.plan.model import Entry, Scope
from note_archiver.plan.scheme import Scheme, named_folders
from note_archiver.reasons.files import Owned
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.rules import Corrections

if TYPE_CHECKING:
    from note_archiver.sorting.draft import Drafter
    from note_archiver.sorting.engine import Engine
    from note_archiver.sorting.kept import KeptEngine, Situation
    from note_archiver.sorting.vectors.memo import Memo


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
        self.store = Store(sandbox, state)
        self.selector = self._new_selector()
        self._index = NoteIndex(sandbox, self.store)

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
        settings = self._settings()
        self.selector.catalogue.refresh_index()
        self.reading = self._index.read(
            self.survey.loose, self.survey.filed, settings.candidate_encodings, self._report
        )
        self.survey.set_aside(hubs({path: note.categories for path, note in self._index.notes.items()}), Owned.HUB)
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

        study = partial(self._study, scheme=scheme, may_keep=not scope.everything and self._has_few_loose())
        found = replace(self.survey, loose=[], filed=[], staying={}) if scope.archive else self.survey
        drafter = Drafter(found, self.reading, self.corrections, scope, scheme, study)
        drafter.additions = self.selector.add_to
        drafter.on_disk = self.listing.folders
        return drafter

    def sort_new(self, notes: Sequence[Note]) -> list[Entry]:
        """Decide on these loose notes. As in a plan, the other loose notes count too."""
        from note_archiver.sorting.draft import checked, sortable

        if not notes:
            return []
        loose = sortable(self.survey.loose, self.reading)
        filed = sortable(self.survey.filed, self.reading)
        scheme = self.scheme()
        entries, _ = self._study(loose, filed, self.survey.folders, scheme, may_keep=True).sort(scheme)
        wanted = {note.path for note in notes}
        return checked((entry for entry in entries if entry.path in wanted), self.survey, self.corrections)

    def engine(self) -> "Engine | None":
        """The engine that has learnt the folders, if there are any. It is kept until it is out of date."""
        return self._kept.with_loose([], self._situation()) if self.survey.folders else None

    def _has_few_loose(self) -> bool:
        """Many would have a say in the vocabulary and the encoder. Only the watcher cannot wait for that."""
        return len(self.survey.loose) <= tuning.DRIFT * len(self.survey.filed)

    def _study(
        self, loose: Sequence[Note], filed: Sequence[Note], folders: Sequence[str], scheme: Scheme, may_keep: bool
    ) -> "Engine":
        """A large folder is learnt once and kept, unless the scheme is for this run alone."""
        from note_archiver.sorting.engine import Engine
        from note_archiver.sorting.vectors.encoder import NoEncoder

        if may_keep and len(filed) > tuning.ALWAYS_LEARNT_ANEW:
            now = self._situation()
            if (scheme.named, scheme.is_closed) == (now.scheme.named, now.scheme.is_closed):
                with suppress(NoEncoder):  # it has gone since
                    return self._kept.with_loose(loose, now)
        self._kept.delete_file()  # nothing would check whether the notes in it are still there
        return Engine(loose, filed, folders, self.corrections, self._settings(), self._report, scheme, self._memo)

    def _new_selector(self) -> Selector:
        settings = self._settings()
        catalogue = Catalogue(self._sandbox, settings, self.listing, self.store, self._state, self._git, self._report)
        return Selector(catalogue, self.survey, settings.rules, self._journal, self._vault)

    def _situation(self) -> "Situation":
        from note_archiver.sorting.kept import Situation

        notes = self._index.notes
        filed = [notes[path] for path in self.survey.filed if path in notes and notes[path].is_sortable]
        return Situation(filed, self.survey.folders, self.corrections, self.scheme(), self._settings())

    @cached_property
    def _memo(self) -> "Memo":
        from note_archiver.sorting.vectors.memo import Memo

        return Memo(self.store)

    @cached_property
    def _kept(self) -> "KeptEngine":
        from note_archiver.sorting.kept import KeptEngine

        file = None
        with suppress(OSError):
            file = index_file(self._state.name).with_suffix(".zip")
        return KeptEngine(file, self._memo, self._report)
