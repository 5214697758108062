"""A plan file that is open: what it holds now, and the steps that led there."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import lineage, parent
from note_archiver.notes.note import Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version
from note_archiver.notes.survey import Survey
from note_archiver.plan.baseline import Baseline, Baselines
from note_archiver.plan.document import Document, Item, Section, is_untouched
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.line import LEFT_IN_PLACE, Line, Place
from note_archiver.plan.model import Entry
from note_archiver.plan.sections import (
    is_of,
    left_in_place,
)
from note_archiver.plan.summary import read_plan
from note_archiver.plan.versions import PlanVersion, Revision, blank
from note_archiver.state import write_atomically

STEPS_KEPT = 200


class OpenPlan:
    def __init__(
        self,
        file: Path,
        sandbox: Sandbox,
        reader: Reader,
        survey: Survey,
        entries: Mapping[str, Entry],
        baselines: Baselines,
    ) -> None:
        self.file = file
        self.existing = {*survey.folders, *survey.archives}
        self._survey = survey
        self._sandbox = sandbox
        self._baselines = baselines
        self._on_disk: Version | None = None
        self.state = PlanVersion(Document([]), entries=entries)
        self._earlier: deque[PlanVersion] = deque(maxlen=STEPS_KEPT)
        self._reader = reader
        self.folders: dict[Place, list[Item]] = {}
        self._placed: dict[str, tuple[Place, Item]] | None = None
        self._doubts: dict[Section, list[Line]] = {}  # kept, since an edit replaces few sections
        self._doubts_by: Mapping[str, Entry] | None = None  # the entries that they were found with
        self._problems: dict[str, str | None] = {}
        self.problem: str | None = None  # with a folder that was typed by hand
        self.reload()

    def reload(self) -> bool:
        """Take in edits made by hand. True if there were any."""
        on_disk = Version.of(self.file.stat()) if self.file.exists() else None
        if on_disk == self._on_disk:
            return False
        read = PlanVersion.of(read_plan(self.file), self._baselines) if on_disk else PlanVersion(Document([]))
        self.state = replace(read, entries=self.state.entries)
        self._on_disk = on_disk
        self._problems.clear()
        self._earlier.clear()  # stepping back would discard them
        self._index()
        return True

    @property
    def has_decisions(self) -> bool:
        """Whether a new plan would discard something of the user's."""
        return self._on_disk is not None and not is_untouched(self.state.document.text())

    @property
    def is_for_archiving(self) -> bool:
        return self.state.baseline.archive

    def is_archive(self, folder: str) -> bool:
        """Whether it is an archive or lies in one."""
        return self._survey.is_archived(folder)

    @property
    def placed(self) -> dict[str, tuple[Place, Item]]:
        """By path, each note's folder and line."""
        if self._placed is None:
            self._placed = {item.path: (folder, item) for folder, items in self.folders.items() for item in items}
        return self._placed

    def destination_of(self, path: str) -> str | None:
        """The heading that a note is ticked under, by its own line or by that of a folder above it."""
        above = [f"{folder}/" for folder in reversed(lineage(parent(path)))]
        for listed in (path, *above):
            if listed in self.placed:
                folder, item = self.placed[listed]
                if item.ticked:
                    return folder
        return None

    def line(self, item: Item, folder: Place) -> Line:
        is_users = folder is not LEFT_IN_PLACE and not self._is_planners(item, folder)
        return Line(item, folder, self.state.entries.get(item.path), is_users)

    def lines(self, keep: Callable[[Place, Item], bool]) -> list[tuple[Place, Item]]:
        return [(folder, item) for folder, items in self.folders.items() for item in items if keep(folder, item)]

    def under(self, folder: Place) -> list[tuple[Place, Item]]:
        inside = [name for name in self.folders if name == folder or (folder and name and folder in lineage(name))]
        return [(name, item) for name in inside for item in self.folders[name]]

    def doubtful(self) -> list[Line]:
        """Unticked, and not known to be so by the user's own choice."""
        sections = [section for section in self.state.document.sections if section.folder is not None]
        known = self._doubts if self._doubts_by is self.state.entries else {}
        self._doubts = {each: known[each] if each in known else self._doubts_in(each) for each in sections}
        self._doubts_by = self.state.entries
        return [line for lines in self._doubts.values() for line in lines]

    def _doubts_in(self, section: Section) -> list[Line]:
        lines = [self.line(item, section.plain_folder) for item in section.items if not item.ticked]
        return [line for line in lines if not line.is_users] if self.state.baseline.lines else lines

    def description(self, folder: str) -> str:
        return next((each.description for each in self.state.document.sections if is_of(each, folder)), "")

    def is_users(self, folder: str) -> bool:
        """Whether the user made or named this folder."""
        return folder in self.existing or self.state.baseline.headings.get(folder, folder in self.folders)

    def destinations(self) -> list[str]:
        folders = {step for folder in (*self.folders, *self.existing) for step in lineage(folder or "")}
        return sorted(folders, key=str.casefold)

    def text_of(self, path: str) -> str:
        """A note's text, or the names in a folder, or why it cannot be read."""
        try:
            return self._names_in(path) if path.endswith("/") else self._reader.text(path)
        except OSError as error:
            return f"({error.strerror})"
        except ArchiverError as error:
            return f"({error})"

    def _names_in(self, folder: str) -> str:
        with os.scandir(self.location(folder)) as found:
            names = [f"{each.name}/" if each.is_dir() else each.name for each in found]
        return "\n".join(sorted((name for name in names if not name.startswith(".")), key=str.casefold))

    def location(self, path: str) -> str:
        """Where a note or a folder is on disk."""
        return self._sandbox.locate(path.rstrip("/"))

    def take(self, revision: Revision) -> bool:
        """Write what follows from a step. False if the plan has changed since the revision was begun."""
        if self.reload() or revision.before is not self.state:
            return False
        if not (self._earlier or revision.is_own_step or revision.alters_lines):
            return self.learn(revision)
        self._save(revision.after, revision.mode)
        if revision.is_own_step:
            self._earlier.append(revision.before)
        elif not self._earlier:
            self._earlier.append(replace(revision.before, needs_sorting=False))
        return True

    def learn(self, revision: Revision) -> bool:
        """Take only its questions and what it knows of each note. The file stays as it is."""
        if revision.before is not self.state:
            return False
        models = {path: entry for path, entry in self.state.entries.items() if entry.by == "model"}
        entries = {**revision.after.entries, **models}
        self.state = replace(self.state, entries=entries, questions=revision.after.questions, needs_sorting=False)
        return True

    def step_back(self) -> bool:
        """Take back the last step, with all that followed from it."""
        if self.reload() or not self._earlier:
            return False
        self._save(self._earlier[-1])
        self._earlier.pop()
        return True

    @contextmanager
    def _editing(
        self, rebased: Callable[[Baseline], Baseline] | None = None, *, may_begin: bool = False, teaches: bool = True
    ) -> Iterator[list[Section]]:
        self.reload()
        if self._on_disk is None and not may_begin:
            raise ArchiverError("The plan is gone. Make a new one.")
        before = self.state
        start = before if self._on_disk else blank()
        sections = list(start.document.sections)
        yield sections
        baseline = rebased(start.baseline) if rebased else start.baseline
        needs_sorting = teaches or before.needs_sorting
        self._save(replace(start, document=Document(sections), baseline=baseline, needs_sorting=needs_sorting))
        self._earlier.append(before)

    def _is_planners(self, item: Item, folder: str) -> bool:
        written = self.state.baseline.lines.get(item.path)
        if written is None or (written.ticked, written.checksum) != (item.ticked, item.checksum):
            return False
        return written.folder == folder or written.folder not in self.folders  # its heading was renamed

    def _save(self, version: PlanVersion, mode: int | None = None) -> None:
        if version.stamp and version.baseline is not self.state.baseline:
            self._baselines.save(version.stamp, version.baseline)
        if version.document.sections:
            write_atomically(self.file, version.document.text(), mode)
            self._on_disk = Version.of(self.file.stat())
        else:  # back to before the step that began the plan
            self.file.unlink()
            self._on_disk = None
        self.state = version
        self._index()

    def _index(self) -> None:
        sections = self.state.document.sections
        self.folders = {}
        self._placed = None
        for section in sections:
            if section.folder is not None:
                self.folders.setdefault(section.plain_folder, []).extend(section.items)
        _, left = left_in_place(sections)
        if left:
            self.folders[LEFT_IN_PLACE] = left
        in_use = {section.plain_folder for section in sections if section.ticked} - {""}
        for folder in in_use - self._problems.keys():
            self._problems[folder] = folder_problem(folder, self._sandbox)
        self.problem = next(filter(None, map(self._problems.get, sorted(in_use))), None)
