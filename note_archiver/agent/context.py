"""What the model may see of the notes and the draft, and what it has been shown."""

import difflib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from note_archiver.agent.registry import ToolError
from note_archiver.agent.visibility import Visibility
from note_archiver.events import silent
from note_archiver.notes.names import base, folded, lineage, stem
from note_archiver.notes.note import Note, Reader
from note_archiver.notes.privacy import is_private
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.secrets import mask_note
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Plan
from note_archiver.plan.tree import tree_order
from note_archiver.search.searcher import Searcher
from note_archiver.settings import Settings
from note_archiver.state import folder_state

READ_ALL_UP_TO = 40
MIN_READ = 8
UNPLACED = "(none)"
MAX_ECHOED = 200  # characters of what the model typed
MAX_COMPARED = 2000  # paths, in search of one like a misspelt one


class Page(NamedTuple):
    path: str
    text: str


class ToolContext:
    """Tools reach notes and folders only through this, so a private one does not exist for them."""

    def __init__(
        self, plan: Plan, notes: Mapping[str, Note], survey: Survey, sandbox: Sandbox, settings: Settings
    ) -> None:
        self.plan = plan
        self.survey = survey
        self.sandbox = sandbox
        self.settings = settings
        self._reader = Reader(sandbox, settings.candidate_encodings)
        self.visibility = Visibility(plan, notes, self._reader, sandbox, settings)
        self._searcher = Searcher(sandbox, folder_state(sandbox.root), lambda: settings, silent)
        self.shown: dict[str, list[str]] = {}  # the pages that the model has really received
        self.fetched: dict[str, Page] = {}  # by the result of read_file that holds each
        self.page_bytes = 2000  # of a note, in one result
        self.page_lines = 12  # of a list, in one result

    @property
    def notes(self) -> Mapping[str, Note]:
        return self.visibility.notes

    def masked_text(self, path: str) -> str:
        """All of a note as it is now, without its secrets."""
        text = self._reader.text(path)
        if is_private(Note.of(path, text)):
            self.visibility.withdraw(path)
            raise ToolError("That note is no longer there. Take a path from list_files.")
        return mask_note(path, text)

    def search(self, query: str, limit: int) -> list[str]:
        found = self._searcher.search_once(query, limit, among=self.notes)
        return [result.path for result in found.results]

    def entries(self) -> list[Entry]:
        notes = self.notes
        return [entry for entry in self.plan.entries.values() if entry.path in notes]

    def folders(self) -> dict[str, list[Entry]]:
        """The draft's folders and the user's own, with the notes that would go to each."""
        found: dict[str, list[Entry]] = {folder: [] for folder in self.survey.folders}
        for entry in self.entries():
            found.setdefault(entry.folder or UNPLACED, []).append(entry)
        shown = filter(self.visibility.shows_folder, found)
        return {folder: found[folder] for folder in sorted(shown, key=tree_order)}

    def under(self, folder: str) -> list[Entry]:
        return [entry for entry in self.entries() if folder in lineage(entry.folder or UNPLACED)]

    def note(self, typed: str) -> str:
        """The note that a model means, however it spelled the path."""
        if typed in self.notes:
            return typed
        wanted = folded(self.sandbox.relative(typed.strip()))
        found = self._notes_called(wanted) or self._notes_called(base(wanted))
        if len(found) == 1:
            return found[0]
        typed = typed[:MAX_ECHOED]
        close = found[:3] or difflib.get_close_matches(typed, list(self.notes)[:MAX_COMPARED], n=2)
        hint = f"Did you mean {' or '.join(close)}?" if close else "Take a path from list_files."
        raise ToolError(f"There is no note {typed}. {hint}")

    def folder(self, typed: str) -> str:
        known = {folded(step): step for folder in self.folders() for step in lineage(folder)}
        wanted = folded(typed.replace("\\", "/").strip(" /"))
        if wanted in known:
            return known[wanted]
        close = difflib.get_close_matches(wanted[:MAX_ECHOED], known, n=2, cutoff=0.4)
        hint = f"Did you mean {' or '.join(known[name] for name in close)}?" if close else "See view_draft."
        raise ToolError(f"There is no folder {typed[:MAX_ECHOED]} in the draft. {hint}")

    def read(self) -> set[str]:
        """What the model has received, or will have with the request now being made."""
        return self.shown.keys() | {page.path for page in self.fetched.values()}

    def deliver(self, results: list[str]) -> None:
        """A request with these results has been answered. Pages that did not fit in it do not count."""
        for result in results:
            if page := self.fetched.get(result):
                self.shown.setdefault(page.path, []).append(page.text)
        self.fetched.clear()

    def to_read(self, done: Collection[str]) -> list[str]:
        """What must still be read: every note if there are few, or the most typical of each large folder."""
        groups = [group for group in self.folders().values() if group]
        if len(self.entries()) <= READ_ALL_UP_TO:
            return [entry.path for group in groups for entry in group if entry.path not in done]
        unread = [group for group in groups if not any(entry.path in done for entry in group)]
        largest = sorted(unread, key=len, reverse=True)[: max(0, MIN_READ - len(done))]
        return [most_typical_first(group)[0].path for group in largest]

    def _notes_called(self, name: str) -> list[str]:
        return [path for path in self.notes if name in map(folded, (path, base(path), stem(path)))]


def most_typical_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: -entry.confidence)
