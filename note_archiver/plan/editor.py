"""The user's edits to the plan file, made for them. Each is saved at once and can be stepped back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import FolderSpellings, base, folded, lineage, name_problem, new_name
from note_archiver.plan.document import Item
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.line import LEFT_IN_PLACE
from note_archiver.plan.model import Entry
from note_archiver.plan.open_plan import OpenPlan
from note_archiver.plan.render import commentary
from note_archiver.plan.scheme import named_folders
from note_archiver.plan.sections import (
    COLONS,
    add_lines,
    change_items,
    describe,
    remove_notes,
    rename_sections,
)
from note_archiver.plan.versions import with_folders_renamed


class PlanEditor(OpenPlan):
    def tick(self, paths: Collection[str], ticked: bool) -> None:
        def change(item: Item) -> Item:
            if ticked and not item.ticked:
                return self._chosen(item)
            return replace(item, ticked=ticked)

        self._change(set(paths), change)

    def rename_note(self, path: str, name: str) -> None:
        if any(item.path == path for item in self.folders.get(LEFT_IN_PLACE, ())):
            raise ArchiverError("Move the note to a folder first.")
        rename = _rename_for(path, name)
        self._change({path}, lambda item: replace(item, rename=rename))

    def move(self, paths: Collection[str], typed: str, name: str | None = None) -> str:
        """Tick these notes for the folder, as the user's own choice. One that is there already keeps its place.

        A new folder may be typed as `Name: what belongs there`. A note that the plan does not list is added to it.
        A path that ends in a slash is a whole folder. With a `name`, what moves is renamed too.
        """
        description = ""
        if typed not in self.destinations() and any(colon in typed for colon in COLONS):
            ((typed, description),) = self.named([typed]).items()
        folder = self._checked(typed)
        wanted = set(paths)
        for step in lineage(folder):
            if folded(f"{step}/") in map(folded, wanted):
                raise ArchiverError(f"{step} cannot move into itself.")
        with self._editing(may_begin=True, teaches=not wanted.isdisjoint(self.placed)) as sections:
            moving = self.lines(lambda old, item: item.path in wanted and old != folder)
            items = [self._chosen(Item(item.path, False) if old is LEFT_IN_PLACE else item) for old, item in moving]
            items += [self._chosen(Item(path, False)) for path in paths if path not in self.placed]
            remove_notes(sections, {item.path for item in items})
            change_items(sections, wanted, self._chosen)
            if items:
                add_lines(sections, folder, items)
            if name:
                change_items(sections, wanted, lambda item: replace(item, rename=_rename_for(item.path, name)))
            if description:
                describe(sections, folder, description)
        return folder

    def confirm(self, paths: Collection[str]) -> None:
        """Tick these notes where they are, as the user's own choice. One left in place goes to the planner's guess."""
        wanted = set(paths)
        with self._editing() as sections:
            change_items(sections, wanted, self._chosen)
            guessed = defaultdict(list)
            for item in self.folders.get(LEFT_IN_PLACE, ()):
                if item.path in wanted and (guess := self.line(item, LEFT_IN_PLACE).guess):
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

    def _change(self, paths: set[str], change: Callable[[Item], Item]) -> None:
        with self._editing() as sections:
            change_items(sections, paths, change)

    def _checked(self, typed: str, respelling: str = "") -> str:
        folder = self._sandbox.typed_folder(typed)
        if problem := folder_problem(folder, self._sandbox):
            raise ArchiverError(f"The {problem}.")
        others = (known for known in self.destinations() if respelling not in lineage(known))
        return FolderSpellings(others).of(folder)

    def _chosen(self, item: Item) -> Item:
        """Ticked, and marked as the user's choice. Words of the user's own on the line stay as they are."""
        written = self.state.baseline.lines.get(item.path)
        entry = replace(self.state.entries.get(item.path, Entry(item.path)), rename=item.rename)
        rest = commentary(replace(entry, by="user"))
        if item.rest and (written is None or written.checksum != item.checksum):
            planners = commentary(entry)
            rest = item.rest.replace(planners, rest, 1) if planners else item.rest
        return replace(item, ticked=True, rest=rest)


def _rename_for(path: str, name: str) -> str | None:
    """None if it is the name that the note or folder has."""
    if name.rstrip("/") == base(path.rstrip("/")):
        return None
    if not path.endswith("/"):
        rename = new_name(path, name)
        return None if rename == base(path) else rename
    rename = name.rstrip("/")
    if problem := name_problem(rename):
        raise ArchiverError(f"the new name {rename} {problem}")
    return rename
