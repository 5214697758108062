"""The user's edits to the plan file, made for them. Each is saved at once and can be stepped back."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from note_archiver.errors import ArchiverError, Unreadable
from note_archiver.notes.names import FolderSpellings, base, lineage, new_name
from note_archiver.notes.note import Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version
from note_archiver.plan.baseline import Baseline, Baselines
from note_archiver.plan.document import Document, Item, Section, is_untouched
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.line import Line
from note_archiver.plan.model import Entry
from note_archiver.plan.render import commentary
from note_archiver.plan.scheme import named_folders
from note_archiver.plan.sections import (
    COLONS,
    add_lines,
    change_items,
    describe,
    is_of,
    left_in_place,
    remove_notes,
    rename_sections,
)
from note_archiver.plan.summary import read_plan
from note_archiver.plan.versions import PlanVersion, Revision, blank, with_folders_renamed
from note_archiver.state import write_atomically

STEPS_KEPT = 200


class PlanEditor:
    def __init__(
        self,
        file: Path,
        sandbox: Sandbox,
        reader: Reader,
        existing: Collection[str],
        entries: Mapping[str, Entry],
        baselines: Baselines,
    ) -> None:
        self.file = file
        self.existing = set(existing)
        self._sandbox = sandbox
        self._baselines = baselines
        self._on_disk: Version | None = None
        self.state = PlanVersion(Document([]), entries=entries)
        self._earlier: deque[PlanVersion] = deque(maxlen=STEPS_KEPT)
        self._reader = reader
        self.folders: dict[str | None, list[Item]] = {}
        self._placed: dict[str, tuple[str | None, Item]] | None = None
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
    def placed(self) -> dict[str, tuple[str | None, Item]]:
        """By path, each note's folder and line."""
        if self._placed is None:
            self._placed = {item.path: (folder, item) for folder, items in self.folders.items() for item in items}
        return self._placed

    def line(self, item: Item, folder: str | None) -> Line:
        is_users = folder is not None and not self._is_planners(item, folder)
        return Line(item, folder, self.state.entries.get(item.path), is_users)

    def lines(self, keep: Callable[[str | None, Item], bool]) -> list[tuple[str | None, Item]]:
        return [(folder, item) for folder, items in self.folders.items() for item in items if keep(folder, item)]

    def under(self, folder: str | None) -> list[tuple[str | None, Item]]:
        inside = [name for name in self.folders if name == folder or (folder and name and folder in lineage(name))]
        return [(name, item) for name in inside for item in self.folders[name]]

    def doubtful(self) -> list[Line]:
        """Unticked, and not known to be so by the user's own choice."""
        unticked = self.lines(lambda folder, item: folder is not None and not item.ticked)
        lines = [self.line(item, folder) for folder, item in unticked]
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
        """A note's text, or why it cannot be read."""
        try:
            return self._reader.text(path)
        except Unreadable as error:
            return f"({error})"

    def location(self, path: str | None) -> str:
        """Where a note is on disk, or the plan itself."""
        return self._sandbox.locate(path) if path else str(self.file)

    def tick(self, paths: Collection[str], ticked: bool) -> None:
        def change(item: Item) -> Item:
            if ticked and not item.ticked:
                return self._chosen(item)
            return replace(item, ticked=ticked)

        self._change(set(paths), change)

    def rename_note(self, path: str, name: str) -> None:
        if any(item.path == path for item in self.folders.get(None, ())):
            raise ArchiverError("Move the note to a folder first.")
        rename = new_name(path, name)
        self._change({path}, lambda item: replace(item, rename=None if rename == base(path) else rename))

    def move(self, paths: Collection[str], typed: str) -> str:
        """Tick these notes for the folder, as the user's own choice. One that is there already keeps its place.

        A new folder may be typed as `Name: what belongs there`. A note that the plan does not list is added to it.
        """
        description = ""
        if typed not in self.destinations() and any(colon in typed for colon in COLONS):
            ((typed, description),) = self.named([typed]).items()
        folder = self._checked(typed)
        wanted = set(paths)
        with self._editing(may_begin=True) as sections:
            moving = self.lines(lambda old, item: item.path in wanted and old != folder)
            items = [self._chosen(Item(item.path, False) if old is None else item) for old, item in moving]
            items += [self._chosen(Item(path, False)) for path in paths if path not in self.placed]
            remove_notes(sections, {item.path for item in items})
            change_items(sections, wanted, self._chosen)
            if items:
                add_lines(sections, folder, items)
            if description:
                describe(sections, folder, description)
        return folder

    def confirm(self, paths: Collection[str]) -> None:
        """Tick these notes where they are, as the user's own choice. One left in place goes to the planner's guess."""
        wanted = set(paths)
        with self._editing() as sections:
            change_items(sections, wanted, self._chosen)
            guessed = defaultdict(list)
            for item in self.folders.get(None, ()):
                if item.path in wanted and (guess := self.line(item, None).guess):
                    guessed[guess].append(self._chosen(Item(item.path, False)))
            remove_notes(sections, {item.path for items in guessed.values() for item in items})
            for folder, items in guessed.items():
                add_lines(sections, folder, items)

    def leave(self, paths: Collection[str]) -> None:
        """Untick these notes as the user's own choice, even those that the planner had not ticked."""
        self._change(set(paths), lambda item: replace(self._chosen(item), ticked=False))

    def named(self, typed: Iterable[str]) -> dict[str, str]:
        """The folders and descriptions that these texts stand for."""
        return named_folders(typed, self._sandbox, self.destinations())

    def create_folder(self, typed: str) -> str:
        """`Name`, or `Name: what belongs there`."""
        ((name, description),) = self.named([typed]).items()
        with self._editing() as sections:
            add_lines(sections, name, [])
            if description:
                describe(sections, name, description)
        return name

    def describe(self, folder: str, description: str) -> None:
        with self._editing() as sections:
            add_lines(sections, folder, [])
            describe(sections, folder, " ".join(description.split()))

    def rename_folder(self, old: str, new: str) -> str:
        """Its subfolders go along. To a name that the plan has already, this is a merge."""
        new = self._checked(new, respelling=old)

        def renamed(folder: str) -> str:
            return new + folder[len(old) :] if folder == old or old in lineage(folder) else folder

        with self._editing(lambda baseline: with_folders_renamed(baseline, renamed)) as sections:
            rename_sections(sections, renamed, self.state.baseline.prose)
        return new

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

    def _change(self, paths: set[str], change: Callable[[Item], Item]) -> None:
        with self._editing() as sections:
            change_items(sections, paths, change)

    def _checked(self, typed: str, respelling: str = "") -> str:
        folder = self._sandbox.typed_folder(typed)
        if problem := folder_problem(folder, self._sandbox):
            raise ArchiverError(f"The {problem}.")
        others = (known for known in self.destinations() if respelling not in lineage(known))
        return FolderSpellings(others).of(folder)

    @contextmanager
    def _editing(
        self, rebased: Callable[[Baseline], Baseline] | None = None, *, may_begin: bool = False
    ) -> Iterator[list[Section]]:
        self.reload()
        if self._on_disk is None and not may_begin:
            raise ArchiverError("The plan is gone. Make a new one.")
        before = self.state
        start = before if self._on_disk else blank()
        sections = list(start.document.sections)
        yield sections
        baseline = rebased(start.baseline) if rebased else start.baseline
        self._save(replace(start, document=Document(sections), baseline=baseline, needs_sorting=True))
        self._earlier.append(before)

    def _is_planners(self, item: Item, folder: str) -> bool:
        written = self.state.baseline.lines.get(item.path)
        if written is None or (written.ticked, written.checksum) != (item.ticked, item.checksum):
            return False
        return written.folder == folder or written.folder not in self.folders  # its heading was renamed

    def _chosen(self, item: Item) -> Item:
        """Ticked, and marked as the user's choice. Words of the user's own on the line stay as they are."""
        written = self.state.baseline.lines.get(item.path)
        entry = replace(self.state.entries.get(item.path, Entry(item.path)), rename=item.rename)
        rest = commentary(replace(entry, by="user"))
        if item.rest and (written is None or written.checksum != item.checksum):
            planners = commentary(entry)
            rest = item.rest.replace(planners, rest, 1) if planners else item.rest
        return replace(item, ticked=True, rest=rest)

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
            self.folders[None] = left
        in_use = {section.plain_folder for section in sections if section.ticked} - {""}
        for folder in in_use - self._problems.keys():
            self._problems[folder] = folder_problem(folder, self._sandbox)
        self.problem = next(filter(None, map(self._problems.get, sorted(in_use))), None)
