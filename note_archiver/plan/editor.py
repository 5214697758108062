"""The user's edits to the plan file, made for them. Each is saved at once and can be stepped back."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import FolderSpellings, base, lineage, new_name
from note_archiver.notes.note import Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version
from note_archiver.notes.search import NoteTexts
from note_archiver.plan.details import Details
from note_archiver.plan.document import Document, Item, Section, parse
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.markup import CODE_SPAN, span_text
from note_archiver.plan.model import Entry
from note_archiver.plan.render import commentary
from note_archiver.plan.sections import add_lines, left_in_place, remove_notes
from note_archiver.plan.summary import read_plan
from note_archiver.state import write_atomically

STEPS_KEPT = 200


@dataclass(frozen=True, slots=True)
class Line:
    """A note's line in the plan, and what the planner knew of it."""

    item: Item
    folder: str | None  # None if it is left in place
    known: Entry | None

    @property
    def path(self) -> str:
        return self.item.path

    @property
    def quote(self) -> str:
        """Without the planner's details, the code span that ends the line."""
        if self.known:
            return self.known.quote or ""
        spans = list(CODE_SPAN.finditer(self.item.rest))
        return span_text(spans[-1]) if spans and spans[-1].end() == len(self.item.rest) else ""

    @property
    def runner_up(self) -> str | None:
        return self.known.runner_up if self.known and self.known.runner_up != self.folder else None


class PlanEditor:
    def __init__(
        self, file: Path, sandbox: Sandbox, reader: Reader, existing: Collection[str], details: Details
    ) -> None:
        self.file = file
        self.existing = set(existing)
        self._sandbox = sandbox
        self._details = details
        self._entries = dict(details.entries)  # these follow a folder that is renamed
        self._version: Version | None = None
        self._document = Document([])
        self._earlier: deque[list[Section]] = deque(maxlen=STEPS_KEPT)
        self.texts = NoteTexts(sandbox, reader)
        self.folders: dict[str | None, list[Item]] = {}
        self.problem: str | None = None  # with a folder that was typed by hand
        self.reload()

    def reload(self) -> bool:
        """Take in edits made by hand. True if there were any."""
        version = Version.of(self.file.stat()) if self.file.exists() else None
        if version == self._version:
            return False
        self._document = parse(read_plan(self.file)) if version else Document([])
        self._version = version
        self._earlier.clear()  # stepping back would discard them
        self._index()
        return True

    def line(self, item: Item, folder: str | None) -> Line:
        return Line(item, folder, self._entries.get(item.path))

    def lines(self, keep: Callable[[str | None, Item], bool]) -> list[tuple[str | None, Item]]:
        return [(folder, item) for folder, items in self.folders.items() for item in items if keep(folder, item)]

    def under(self, folder: str | None) -> list[tuple[str | None, Item]]:
        inside = [name for name in self.folders if name == folder or (folder and name and folder in lineage(name))]
        return [(name, item) for name in inside for item in self.folders[name]]

    def doubtful(self) -> list[Line]:
        """Unticked, and not by the user's own choice."""
        unticked = self.lines(lambda folder, item: folder is not None and not item.ticked)
        lines = [self.line(item, folder) for folder, item in unticked]
        return [line for line in lines if not (line.known and line.known.ticked)]

    def destinations(self) -> list[str]:
        folders = {step for folder in (*self.folders, *self.existing) for step in lineage(folder or "")}
        return sorted(folders, key=str.casefold)

    def location(self, path: str | None) -> str:
        """Where a note is on disk, or the plan itself."""
        return self._sandbox.locate(path) if path else str(self.file)

    def tick(self, paths: Collection[str], ticked: bool) -> None:
        self._change(set(paths), self._ticked if ticked else partial(replace, ticked=False))

    def rename_note(self, path: str, name: str) -> None:
        if any(item.path == path for item in self.folders.get(None, ())):
            raise ArchiverError("Move the note to a folder first.")
        rename = new_name(path, name)
        self._change({path}, lambda item: replace(item, rename=None if rename == base(path) else rename))

    def move(self, paths: Collection[str], folder: str) -> None:
        folder = self._checked(folder)
        wanted = set(paths)
        with self._editing() as sections:
            moving = self.lines(lambda _, item: item.path in wanted)
            items = [Item(item.path, True) if old is None else self._ticked(item) for old, item in moving]
            remove_notes(sections, wanted)
            add_lines(sections, folder, items)

    def create_folder(self, folder: str) -> str:
        folder = self._checked(folder)
        with self._editing() as sections:
            add_lines(sections, folder, [])
        return folder

    def rename_folder(self, old: str, new: str) -> str:
        """Its subfolders go along. To a name that the plan has already, this is a merge."""
        new = self._checked(new, respelling=old)

        def renamed(folder: str) -> str:
            return new + folder[len(old) :] if folder == old or old in lineage(folder) else folder

        with self._editing() as sections:
            for section in list(sections):
                name = renamed(section.folder or "")
                if section.folder is None or name == section.folder:
                    continue
                if any(other.folder == name for other in sections):
                    sections.remove(section)
                    kept = [line for line in section.lines if line and line not in self._details.descriptions]
                    add_lines(sections, name, kept)
                else:
                    sections[sections.index(section)] = replace(section, folder=name)
        for path, entry in self._entries.items():
            folder = entry.folder and renamed(entry.folder)
            runner_up = entry.runner_up and renamed(entry.runner_up)
            if (folder, runner_up) != (entry.folder, entry.runner_up):
                self._entries[path] = replace(entry, folder=folder, runner_up=runner_up)
        return new

    def step_back(self) -> bool:
        if self.reload() or not self._earlier:
            return False
        self._save(self._earlier[-1])
        self._earlier.pop()
        return True

    def _change(self, paths: set[str], change: Callable[[Item], Item]) -> None:
        with self._editing() as sections:
            for place, section in enumerate(sections):
                if section.paths & paths:
                    lines = [change(x) if isinstance(x, Item) and x.path in paths else x for x in section.lines]
                    sections[place] = replace(section, lines=lines)

    def _checked(self, typed: str, respelling: str = "") -> str:
        folder = self._sandbox.typed_folder(typed)
        if problem := folder_problem(folder, self._sandbox):
            raise ArchiverError(f"The {problem}.")
        others = (known for known in self.destinations() if respelling not in lineage(known))
        return FolderSpellings(others).of(folder)

    @contextmanager
    def _editing(self) -> Iterator[list[Section]]:
        self.reload()
        if self._version is None:
            raise ArchiverError("The plan is gone. Make a new one.")
        before = self._document.sections
        sections = list(before)
        yield sections
        self._save(sections)
        self._earlier.append(before)

    def _ticked(self, item: Item) -> Item:
        """The doubt that the planner wrote on its line goes, and the user's own words stay."""
        entry = self._details.entries.get(item.path)
        if item.ticked or entry is None or entry.ticked:
            return replace(item, ticked=True)
        doubting = commentary(entry)
        certain = commentary(replace(entry, ticked=True))
        return replace(item, ticked=True, rest=item.rest.replace(doubting, certain, 1))

    def _save(self, sections: list[Section]) -> None:
        document = Document(sections)
        write_atomically(self.file, document.text())
        self._document = document
        self._version = Version.of(self.file.stat())
        self._index()

    def _index(self) -> None:
        sections = self._document.sections
        self.folders = {}
        for section in sections:
            if section.folder is not None:
                self.folders.setdefault(section.plain_folder, []).extend(section.items)
        _, left = left_in_place(sections)
        if left:
            self.folders[None] = left
        in_use = {section.plain_folder for section in sections if section.ticked} - {""}
        problems = (folder_problem(folder, self._sandbox) for folder in sorted(in_use))
        self.problem = next(filter(None, problems), None)
