"""The notes and folders that a model may see, by the rules of `notes.privacy`, kept up to date during a run."""

from collections import defaultdict
from collections.abc import Mapping

from note_archiver.errors import Unreadable
from note_archiver.notes import privacy
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.names import base, folded, lineage, parent
from note_archiver.notes.note import Note, Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan
from note_archiver.plan.model import Plan
from note_archiver.settings import Settings


class Visibility:
    def __init__(
        self, plan: Plan, notes: Mapping[str, Note], reader: Reader, sandbox: Sandbox, settings: Settings
    ) -> None:
        self._reader = reader
        self._sandbox = sandbox
        self._settings = settings
        self._all = notes
        self._existing = plan.existing
        self._drafted = {path: entry.folder for path, entry in plan.entries.items() if entry.folder and path in notes}
        self._private = {path for path, note in notes.items() if privacy.is_private(note)}
        self._listing = scan(sandbox)
        folders = {*self._listing.folders, *self._drafted.values()}
        self._hidden_folders = {folded(folder) for folder in folders if privacy.is_private_folder(folder)}
        self.notes: dict[str, Note] = {}  # replaced and never changed, since tools read it from several threads
        self._update()

    def shows_folder(self, folder: str) -> bool:
        return self._hidden_folders.isdisjoint(lineage(folded(folder)))

    def refresh(self) -> None:
        """Take in what the user has pinned or ignored since the last look."""
        before = self._listing.files
        self._listing = scan(self._sandbox)
        changed = [path for path in self.notes if self._listing.files.get(path) != before.get(path)]
        self._private |= set(filter(self._has_become_private, changed))
        self._update()

    def withdraw(self, path: str) -> None:
        self._private.add(path)
        self._update()

    def _has_become_private(self, path: str) -> bool:
        try:
            return privacy.is_private(self._reader.note(path))
        except Unreadable:
            return True  # it may have been moved to a private place

    def _update(self) -> None:
        ignored = IgnorePatterns(self._sandbox, self._settings, self._listing)
        private = self._private | set(filter(ignored.ignores, self._all))
        visible = {
            path: note for path, note in self._all.items() if path not in private and not privacy.why_not_sorted(note)
        }
        hidden = privacy.folders_of_private_notes(self._listing.files, private, visible, ignored)
        hidden |= self._named_from_private_notes(private, visible)
        self._hidden_folders |= set(map(folded, hidden))
        # Showing a note shows where it is and where it is going.
        shown = {folder for folder in {"", *self._drafted.values(), *map(parent, visible)} if self.shows_folder(folder)}
        self.notes = {
            path: note for path, note in visible.items() if {parent(path), self._drafted.get(path, "")} <= shown
        }

    def _named_from_private_notes(self, private: set[str], visible: Mapping[str, Note]) -> set[str]:
        """Private notes are sorted like any others, so a new folder may be named after them."""
        members = defaultdict(list)
        for path, destination in self._drafted.items():
            for folder in set(lineage(destination)) - self._existing:
                members[folder].append(path)
        named = set()
        for folder, paths in members.items():
            private_notes = [self._all[path] for path in paths if path in private]
            visible_notes = [visible[path] for path in paths if path in visible]
            if private_notes and privacy.is_named_from(base(folder), private_notes, visible_notes):
                named.add(folder)
        return named
