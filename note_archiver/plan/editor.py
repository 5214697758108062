"""The user's edits to the plan file, made for them. Each is saved at once and can be stepped back."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import FolderSpellings, base, lineage, new_name
from note_archiver.notes.note import Reader, is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version
from note_archiver.notes.search import NoteTexts
from note_archiver.plan.document import LEFT_HEADING, Document, Item, Section, parse
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.markup import CODE_SPAN, span_text
from note_archiver.plan.model import Entry
from note_archiver.plan.summary import read_plan
from note_archiver.state import write_atomically

STEPS_KEPT = 200
UNSURE = re.compile(rf" unsure(?:, could also be {CODE_SPAN.pattern})?;?")
ABOUT = re.compile("New folder|Your folder")
SAYS = re.compile(rf"says {CODE_SPAN.pattern}$")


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
        return span_text(says) if (says := SAYS.search(self.item.rest)) else (self.known and self.known.quote) or ""

    @property
    def runner_up(self) -> str | None:
        return self.known.runner_up if self.known and self.known.runner_up != self.folder else None


class PlanEditor:
    def __init__(
        self, file: Path, sandbox: Sandbox, reader: Reader, existing: Collection[str], details: Mapping[str, Entry]
    ) -> None:
        self.file, self.existing = file, set(existing)
        self._sandbox, self._details = sandbox, dict(details)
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
        self._version, self._document = version, parse(read_plan(self.file)) if version else Document([])
        self._earlier.clear()  # stepping back would discard them
        self._index()
        return True

    def line(self, item: Item, folder: str | None) -> Line:
        return Line(item, folder, self._details.get(item.path))

    def lines(self, keep: Callable[[str | None, Item], bool]) -> list[tuple[str | None, Item]]:
        return [(folder, item) for folder, items in self.folders.items() for item in items if keep(folder, item)]

    def under(self, folder: str | None) -> list[tuple[str | None, Item]]:
        inside = [name for name in self.folders if name == folder or (folder and name and folder in lineage(name))]
        return [(name, item) for name in inside for item in self.folders[name]]

    def doubtful(self) -> list[Line]:
        """Unticked, and not by the user's own choice."""
        lines = (self.line(item, f) for f, item in self.lines(lambda f, item: f is not None and not item.ticked))
        return [line for line in lines if not (line.known and line.known.ticked)]

    def destinations(self) -> list[str]:
        return sorted(
            {step for folder in (*self.folders, *self.existing) for step in lineage(folder or "")}, key=str.casefold
        )

    def location(self, path: str | None) -> str:
        """Where a note is on disk, or the plan itself."""
        return self._sandbox.locate(path) if path else str(self.file)

    def tick(self, paths: Collection[str], ticked: bool) -> None:
        self._change(set(paths), lambda item: _decided(item) if ticked else replace(item, ticked=False))

    def rename_note(self, path: str, name: str) -> None:
        if any(item.path == path for item in self.folders.get(None, ())):
            raise ArchiverError("Move the note to a folder first.")
        rename = new_name(path, name)
        self._change({path}, lambda item: replace(item, rename=None if rename == base(path) else rename))

    def move(self, paths: Collection[str], folder: str) -> None:
        folder, wanted = self._checked(folder), set(paths)
        with self._editing() as sections:
            moving = [item for _, item in self.lines(lambda _, item: item.path in wanted)]
            left = {item.path for item in self.folders.get(None, ())}
            for place, section in enumerate(sections):
                if section.lines[:1] == [LEFT_HEADING]:
                    kept = [line for line in section.lines if not ((item := _left(line)) and item.path in wanted)]
                    sections[place] = replace(section, lines=kept)
                elif section.paths & wanted:
                    kept = [line for line in section.lines if not (isinstance(line, Item) and line.path in wanted)]
                    sections[place] = replace(section, lines=kept)
            _add(sections, folder, [Item(item.path, True) if item.path in left else _decided(item) for item in moving])

    def create_folder(self, folder: str) -> str:
        folder = self._checked(folder)
        with self._editing() as sections:
            _add(sections, folder, [])
        return folder

    def rename_folder(self, old: str, new: str) -> str:
        """Its subfolders go along. To a name that the plan has already, this is a merge."""
        new = self._checked(new, respelling=old)

        def renamed(folder: str) -> str:
            return new + folder[len(old) :] if folder == old or old in lineage(folder) else folder

        with self._editing() as sections:
            for section in [s for s in sections if s.folder is not None and renamed(s.folder) != s.folder]:
                name = renamed(section.folder or "")
                if any(other.folder == name for other in sections):
                    sections.remove(section)
                    _add(sections, name, [line for line in section.lines if line and not ABOUT.match(str(line))])
                else:
                    sections[sections.index(section)] = replace(section, folder=name)
        for path, entry in self._details.items():
            folder, runner_up = (name and renamed(name) for name in (entry.folder, entry.runner_up))
            if (folder, runner_up) != (entry.folder, entry.runner_up):
                self._details[path] = replace(entry, folder=folder, runner_up=runner_up)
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
        yield (sections := list(before))
        self._save(sections)
        self._earlier.append(before)

    def _save(self, sections: list[Section]) -> None:
        write_atomically(self.file, (document := Document(sections)).text())
        self._document, self._version = document, Version.of(self.file.stat())
        self._index()

    def _index(self) -> None:
        self.folders, sandbox = {}, self._sandbox
        typed = {(section.folder or ".").strip("/") for section in self._document.sections if section.ticked} - {"."}
        self.problem = next(filter(None, (folder_problem(folder, sandbox) for folder in sorted(typed))), None)
        for section in self._document.sections:
            if section.folder is not None:
                self.folders.setdefault("" if section.folder == "." else section.folder.strip("/"), []).extend(
                    section.items
                )
            elif section.lines[:1] == [LEFT_HEADING] and (
                left := [item for line in section.lines if (item := _left(line))]
            ):
                self.folders[None] = left


def _left(line: str | Item) -> Item | None:
    line = str(line)
    span = CODE_SPAN.match(line, 2) if line.startswith("- ") else None
    return (
        Item(span_text(span), False, rest=line[span.end() :].strip(": `"))
        if span and is_note(span_text(span))
        else None
    )


def _decided(item: Item) -> Item:
    return item if item.ticked else replace(item, ticked=True, rest=UNSURE.sub("", item.rest, count=1))


def _add(sections: list[Section], folder: str, lines: list[str | Item] | list[Item]) -> None:
    """To the end of the folder's section, which is made if need be."""
    place = next((place for place, section in enumerate(sections) if section.folder in (folder, folder or ".")), None)
    if place is None:
        after = [place for place, section in enumerate(sections) if section.folder is not None]
        sections.insert(place := 1 + max(after, default=min(1, len(sections) - 1)), Section(folder))
    old = sections[place].lines
    while old and not old[-1]:
        old = old[:-1]
    gap = [""] if lines and not (old and isinstance(old[-1], Item)) else []
    sections[place] = replace(sections[place], lines=[*old, *gap, *lines, ""])
