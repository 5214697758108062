"""Tools that only look. A docstring here is read by the model."""

from collections import Counter

from note_archiver.agent.context import UNPLACED, ToolContext, typical
from note_archiver.agent.registry import ToolError
from note_archiver.notes.names import parent, tells
from note_archiver.notes.secrets import mask
from note_archiver.notes.text import excerpt
from note_archiver.plan.model import Entry

NOTE_START, NOTE_END = "<note>", "</note>"
FIRST_LOOK = 900
SEARCH_LINES = 12


class Looking:
    def __init__(self, desk: ToolContext) -> None:
        self._desk = desk

    def view_draft(self, page: int = 1) -> str:
        """List the folders, with counts and sample notes."""
        return _paged(self.draft_lines(3), page, self._desk.page_lines)

    def list_files(self, folder: str = "", page: int = 1) -> str:
        """List notes with titles, doubtful ones (?) first. Give a folder to see just its notes."""
        desk = self._desk
        folder = desk.folder(folder) if folder.strip("./* ") else ""
        entries = sorted(desk.under(folder) if folder else desk.entries(), key=lambda entry: entry.confidence)
        lines = [self._line(entry, folder) for entry in entries]
        lines += [f"{mask(path)} (filed)" for path in desk.notes if folder and parent(path) == folder]
        return _paged(lines, page, desk.page_lines)

    def read_file(self, path: str, offset: int = 0) -> str:
        """Read a note. Do so before you quote or move it."""
        desk = self._desk
        path = desk.note(path)
        text = mask(desk.reader.text(path)).replace(NOTE_END, "</ note>")
        if not 0 <= offset < len(text):
            raise ToolError(f"The offset must be from 0 to {len(text) - 1}.")
        room = desk.room if offset else min(desk.room, FIRST_LOOK)
        sample = text[offset : offset + room]
        page = excerpt(text, max(60, room * len(sample) // len(sample.encode(errors="replace"))), offset)
        result = f"{mask(path)}{self._where(path)}\n{NOTE_START}\n{page.strip()}\n{NOTE_END}"
        desk.fetched[result] = path, page
        return result

    def search_notes(self, query: str, page: int = 1) -> str:
        """Find notes that hold all of these words."""
        desk, words = self._desk, query.lower().split()
        if not words:
            raise ToolError("Give one or more words as the query.")
        found = matching(desk, list(desk.notes), [words])
        counts = Counter(desk.plan.entries[path].folder or UNPLACED for path in found if path in desk.plan.entries)
        lines = [self._line(desk.plan.entries[p]) if p in desk.plan.entries else f"{mask(p)} (filed)" for p in found]
        spread = ", ".join(f"{folder} {count}" for folder, count in counts.most_common(6))
        return f"{len(found)} found. {spread}\n{_paged(lines, page, SEARCH_LINES)}" if found else "0 found."

    def draft_lines(self, samples: int) -> list[str]:
        lines = []
        for folder, entries in self._desk.folders().items():
            ranked = typical(entries)
            examples = ranked[:: max(1, len(ranked) // samples)][:samples] if samples else []
            marks = [str(len(entries))] + ["user's own"] * (folder in self._desk.plan.existing)
            marks += [f"{doubtful} doubtful"] if (doubtful := sum(not entry.ticked for entry in entries)) else []
            lines.append(
                f"{folder} ({', '.join(marks)}) {'; '.join(_labelled(entry, 40) for entry in examples)}".strip()
            )
        return lines

    def _line(self, entry: Entry, folder: str = "") -> str:
        return (
            "? " * (not entry.ticked)
            + _labelled(entry, 60)
            + ("" if entry.folder == folder else self._where(entry.path))
        )

    def _where(self, path: str) -> str:
        entry = self._desk.plan.entries.get(path)
        return f" -> {entry.folder or UNPLACED}" if entry else " (filed)"


def matching(desk: ToolContext, paths: list[str], alternatives: list[list[str]]) -> list[str]:
    """Notes with every word of any one alternative, outside their secrets."""

    def holds(text: str) -> bool:
        lowered = text.lower()
        return any(all(word in lowered for word in words) for words in alternatives)

    texts = ((path, f"{path}\n{desk.notes[path].text}") for path in paths)
    return [path for path, text in texts if holds(text) and holds(mask(text))]


def _labelled(entry: Entry, length: int) -> str:
    about = (entry.title or entry.quote or "").encode()[:length].decode(errors="ignore")
    return mask(entry.path) + ("" if tells(entry.path, about) else f' "{about}"')


def _paged(lines: list[str], page: int, size: int) -> str:
    pages = -(-len(lines) // size)
    if not 1 <= page <= max(pages, 1):
        raise ToolError(f"The page must be from 1 to {max(pages, 1)}.")
    return "\n".join([*lines[(page - 1) * size : page * size], f"Page {page} of {pages}."]) if lines else "No notes."
