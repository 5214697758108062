"""Tools that only look. A docstring here is read by the model."""

import math
from collections import Counter

from note_archiver.agent.context import UNPLACED, Page, ToolContext, most_typical_first
from note_archiver.agent.registry import ToolError
from note_archiver.notes.names import parent, tells
from note_archiver.notes.text import excerpt
from note_archiver.plan.model import Entry

NOTE_START = "<note>"
NOTE_END = "</note>"
FIRST_PAGE_BYTES = 900
MIN_PAGE_CHARACTERS = 60
SEARCH_LINES = 12
SEARCH_RESULTS = 60


class Looking:
    def __init__(self, context: ToolContext) -> None:
        self._context = context

    def view_draft(self, page: int = 1) -> str:
        """List the folders, with counts and sample notes."""
        return _paged(self.draft_lines(3), page, self._context.page_lines)

    def list_files(self, folder: str = "", page: int = 1) -> str:
        """List notes with titles, doubtful ones (?) first. Give a folder to see just its notes."""
        context = self._context
        folder = context.folder(folder) if folder.strip("./* ") else ""
        entries = context.under(folder) if folder else context.entries()
        lines = [self._line(entry, folder) for entry in sorted(entries, key=lambda entry: entry.confidence)]
        if folder:
            lines += [f"{path} (filed)" for path in context.notes if parent(path) == folder]
        return _paged(lines, page, context.page_lines)

    def read_file(self, path: str, offset: int = 0) -> str:
        """Read a note. Do so before you quote or move it."""
        context = self._context
        path = context.note(path)
        text = context.masked_text(path).replace(NOTE_END, "</ note>")
        if not 0 <= offset < len(text):
            raise ToolError(f"The offset must be from 0 to {len(text) - 1}.")
        size = context.page_bytes if offset else min(context.page_bytes, FIRST_PAGE_BYTES)
        sample = text[offset : offset + size]
        characters = size * len(sample) // len(sample.encode(errors="replace"))
        page = excerpt(text, max(MIN_PAGE_CHARACTERS, characters), offset)
        result = f"{path}{self._destination(path)}\n{NOTE_START}\n{page.strip()}\n{NOTE_END}"
        context.fetched[result] = Page(path, page)
        return result

    def search_notes(self, query: str, page: int = 1) -> str:
        """Find notes by words and meaning, best first. "A phrase" in quotes must occur."""
        if not query.strip():
            raise ToolError("Give one or more words as the query.")
        found = self._context.search(query, SEARCH_RESULTS)
        if not found:
            return "0 found."
        entries = self._context.plan.entries
        counts = Counter(entries[path].folder or UNPLACED for path in found if path in entries)
        by_folder = ", ".join(f"{folder} {count}" for folder, count in counts.most_common(6))
        lines = [self._line(entries[path]) if path in entries else f"{path} (filed)" for path in found]
        return f"{len(found)} found. {by_folder}\n{_paged(lines, page, SEARCH_LINES)}"

    def draft_lines(self, samples: int) -> list[str]:
        return [self._folder_line(folder, entries, samples) for folder, entries in self._context.folders().items()]

    def _folder_line(self, folder: str, entries: list[Entry], samples: int) -> str:
        facts = [str(len(entries))]
        if folder in self._context.plan.existing:
            facts.append("user's own")
        doubtful = sum(not entry.ticked for entry in entries)
        if doubtful:
            facts.append(f"{doubtful} doubtful")
        step = max(1, len(entries) // max(1, samples))
        examples = most_typical_first(entries)[::step][:samples]
        listed = "; ".join(_with_title(entry, 40) for entry in examples)
        return f"{folder} ({', '.join(facts)}) {listed}".strip()

    def _line(self, entry: Entry, folder: str = "") -> str:
        doubt = "" if entry.ticked else "? "
        destination = "" if entry.folder == folder else self._destination(entry.path)
        return doubt + _with_title(entry, 60) + destination

    def _destination(self, path: str) -> str:
        entry = self._context.plan.entries.get(path)
        return f" -> {entry.folder or UNPLACED}" if entry else " (filed)"


def matching(context: ToolContext, paths: list[str], alternatives: list[list[str]]) -> list[str]:
    """Notes with every word of any one alternative, outside their secrets."""
    notes = context.notes

    def matches(path: str) -> bool:
        text = f"{path}\n{notes[path].masked}".lower()
        return any(all(word in text for word in words) for words in alternatives)

    return [path for path in paths if path in notes and matches(path)]


def _with_title(entry: Entry, max_bytes: int) -> str:
    title = entry.title or entry.quote or ""
    title = title.encode()[:max_bytes].decode(errors="ignore")
    return entry.path if tells(entry.path, title) else f'{entry.path} "{title}"'


def _paged(lines: list[str], page: int, size: int) -> str:
    pages = max(1, math.ceil(len(lines) / size))
    if not 1 <= page <= pages:
        raise ToolError(f"The page must be from 1 to {pages}.")
    if not lines:
        return "No notes."
    return "\n".join([*lines[(page - 1) * size : page * size], f"Page {page} of {pages}."])
