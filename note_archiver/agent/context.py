"""What the model may see of the notes and the draft, and what it has been shown."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from note_archiver.agent.registry import ToolError
from note_archiver.notes.diaries import is_diary_folder
from note_archiver.notes.names import base, folded, lineage, parent, stem
from note_archiver.notes.note import Note, Reader
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.secrets import mask
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Plan
from note_archiver.plan.tree import tree_order
from note_archiver.settings import Settings

READ_ALL_UP_TO = 40
MIN_READ = 8
DIARY_WORD = re.compile(r"diary|journal|日记|tagebuch|日記", re.IGNORECASE)
DIARY_NAME = re.compile(
    r"(?:dear |my |我的)?(?:diary|journal|日记|日記|tagebuch)(?:[\W\d_].*)?|.{0,6}日记", re.IGNORECASE
)
UNPLACED = "(none)"


class ToolContext:
    def __init__(
        self, plan: Plan, notes: Mapping[str, Note], survey: Survey, sandbox: Sandbox, settings: Settings
    ) -> None:
        self.plan = plan
        self.survey = survey
        self.sandbox = sandbox
        self.settings = settings
        self.reader = Reader(sandbox, settings.candidate_encodings)
        self.notes = {path: note for path, note in notes.items() if not self._is_private(note)}
        self.private = {path: note for path, note in notes.items() if path not in self.notes}
        self.shown: dict[str, list[str]] = {}  # the pages that the model has really received
        self.fetched: dict[str, tuple[str, str]] = {}  # a read_file result: its note and its page
        self.room = 2000  # bytes of a note that one result may take
        self.page_lines = 12
        self._by_typed: dict[str, list[str]] = {}

    def entries(self) -> list[Entry]:
        return [entry for entry in self.plan.entries.values() if entry.path in self.notes]

    def folders(self) -> dict[str, list[Entry]]:
        """The draft's folders and the user's own, with the notes that would go to each."""
        found: dict[str, list[Entry]] = {folder: [] for folder in self.survey.folders}
        for entry in self.entries():
            found.setdefault(entry.folder or UNPLACED, []).append(entry)
        return {folder: found[folder] for folder in sorted(found, key=tree_order)}

    def under(self, folder: str) -> list[Entry]:
        return [entry for entry in self.entries() if folder in lineage(entry.folder or UNPLACED)]

    def note(self, typed: str) -> str:
        """The note that a model means, however it spelled the path."""
        if typed in self.notes:
            return typed
        if not self._by_typed:
            names = defaultdict(list)
            for path in self.notes:
                for name in {folded(form) for form in (path, mask(path), base(path), stem(path))}:
                    names[name].append(path)
            self._by_typed = names
        path = folded(self.sandbox.relative(typed.strip()))
        found = self._by_typed.get(path) or self._by_typed.get(base(path), [])
        if len(found) == 1:
            return found[0]
        close = found[:3] or difflib.get_close_matches(typed[:200], list(self.notes)[:2000], n=2)
        hint = f"Did you mean {' or '.join(map(mask, close))}?" if close else "Take a path from list_files."
        raise ToolError(f"There is no note {typed[:200]}. {hint}")

    def folder(self, typed: str) -> str:
        known = {folded(step): step for folder in self.folders() for step in lineage(folder)}
        wanted = folded(typed.replace("\\", "/").strip(" /"))
        if wanted not in known:
            close = difflib.get_close_matches(wanted[:200], known, n=2, cutoff=0.4)
            hint = f"Did you mean {' or '.join(known[name] for name in close)}?" if close else "See view_draft."
            raise ToolError(f"There is no folder {typed[:200]} in the draft. {hint}")
        return known[wanted]

    def read(self) -> set[str]:
        """What the model has received, or will have with the request now being made."""
        return self.shown.keys() | {path for path, _ in self.fetched.values()}

    def deliver(self, results: list[str]) -> None:
        """A request with these results has been answered. Pages that did not fit in it do not count."""
        for path, page in filter(None, map(self.fetched.get, results)):
            self.shown.setdefault(path, []).append(page)
        self.fetched.clear()

    def to_read(self, done: Collection[str]) -> list[str]:
        """What must still be read: every note of a small pile, or the most typical of each large folder."""
        entries = self.entries()
        if len(entries) <= READ_ALL_UP_TO:
            return [entry.path for group in self.folders().values() for entry in group if entry.path not in done]
        folders = sorted(filter(None, self.folders().values()), key=len, reverse=True)
        unread = [typical(group)[0].path for group in folders if not any(entry.path in done for entry in group)]
        return unread[: max(0, MIN_READ - len(done))]

    def _is_private(self, note: Note) -> bool:
        entry = self.plan.entries.get(note.path)
        filed_as_diary = is_diary_folder((entry and entry.folder) or parent(note.path))
        if why_not_sorted(note) or filed_as_diary or DIARY_NAME.fullmatch(stem(note.path)):
            return True
        parts = note.outline() if DIARY_WORD.search(note.text) else None
        return bool(
            parts
            and any(
                map(DIARY_NAME.fullmatch, [parts.title, *parts.headings[:1], parts.prose.strip()[:12], *parts.tags])
            )
        )


def typical(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: -entry.confidence)
