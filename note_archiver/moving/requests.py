"""What a plan asks for, checked line by line against the disk."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from note_archiver.errors import ArchiverError
from note_archiver.moving.vault import Vault
from note_archiver.notes.names import (
    PLAN_NAME,
    FolderSpellings,
    base,
    composed,
    folded,
    is_package,
    is_within,
    join,
    name_problem,
    new_name,
)
from note_archiver.notes.scan import why_unlisted
from note_archiver.plan.document import Document, Item
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.parser import ARROW
from note_archiver.reasons import Reason
from note_archiver.reasons.moving import Held, Skipped


@dataclass(frozen=True)
class MoveRequest:
    path: str
    folder: str
    name: str
    waits_for: str = ""  # the moving folder whose new path was given as the destination


class WrongPlan(ArchiverError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("Nothing was moved. Fix the plan first:\n" + "\n".join(problems[:30]))


class PlanReader:
    def __init__(self, vault: Vault, plan_path: str | None = None) -> None:
        self._vault = vault
        self._plan_path = plan_path
        self._folders = FolderSpellings(vault.listing.folders)
        self.folder = cache(self._checked_folder)  # a plan may repeat a heading for each note
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in vault.listing.files:
            self._files[folded(path)].append(path)

    def requests(self, document: Document) -> tuple[list[MoveRequest], list[Reason]]:
        """The moves, and a remark on each ticked line that is skipped."""
        requests = []
        problems = []
        skipped = [Skipped.UNUSABLE_LINE(line=line, why=why) for line, why in document.unusable]
        first_line: dict[str, int] = {}
        for section in document.sections:
            ticked = [item for item in section.items if item.ticked]
            if section.folder is None or not ticked:
                continue
            try:
                folder = self.folder(section.folder)
            except ArchiverError as error:
                problems.append(f"line {section.line}: {error}")
                folder = ""
            for item in ticked:
                try:
                    if ARROW.match(item.rest):
                        raise ArchiverError("put the new name between backticks")
                    path = self._whole_folder(item, folder) if _names_a_folder(item) else self._file(item)
                    if path is None:
                        skipped.append(self._why_absent(item))
                        continue
                    if first_line.setdefault(path, item.line) != item.line:
                        raise ArchiverError(f"{path} is already ticked on line {first_line[path]}")
                    name = _folder_name(path, item.rename) if _names_a_folder(item) else new_name(path, item.rename)
                    if join(folder, name) != path:
                        requests.append(MoveRequest(path, folder, name))
                except ArchiverError as error:
                    problems.append(f"line {item.line}: {error}")
        if problems:
            raise WrongPlan(problems)
        return requests, skipped

    def _checked_folder(self, typed: str) -> str:
        if not typed.strip():
            raise ArchiverError("the heading names no folder; write `## .` for the top")
        folder = self._folders.of(self._vault.sandbox.relative(typed))
        if problem := folder_problem(folder, self._vault.sandbox):
            raise ArchiverError(problem)
        if why := why_unlisted(join(folder, "note.md")):
            raise ArchiverError(str(Held.UNLISTED(why=why)))
        return folder

    def _why_absent(self, item: Item) -> Reason:
        if why := self._vault.listing.unopened.get(item.path.rstrip("/")):
            return Skipped.UNOPENED(line=item.line, path=item.path, why=why)
        return Skipped.NOT_THERE(line=item.line, path=item.path)

    def _whole_folder(self, item: Item, destination: str) -> str | None:
        listing = self._vault.listing
        path = item.path.removesuffix("/")
        if path not in listing.folders and path not in listing.unopened:
            path = self._folders.of(self._vault.sandbox.relative(item.path.strip()))
        if not path:
            raise ArchiverError("the notes folder itself cannot move")
        if path in listing.files:
            raise ArchiverError(f"{path} is a file; leave out the / at its end")
        if path in listing.unopened or path not in listing.folders:
            return None
        if is_within(destination, path):
            raise ArchiverError(f"{path}/ cannot move into itself")
        if self._plan_path and is_within(self._plan_path, path):
            raise ArchiverError(f"{path}/ holds this plan, which cannot move itself")
        return path

    def _file(self, item: Item) -> str | None:
        listing = self._vault.listing
        if item.path in listing.unopened:
            return None
        path = item.path if item.path in listing.files else self._vault.sandbox.relative(item.path.strip())
        if folded(path) == folded(PLAN_NAME):
            raise ArchiverError("the plan cannot move itself")
        if not path or path in listing.folders:
            raise ArchiverError(f"{item.path} is a folder; to move it whole, end its name with /")
        found = [path] if path in listing.files else self._files.get(folded(path), [])
        if len(found) > 1:
            raise ArchiverError(f"{path} could be {' or '.join(found)}")
        return found[0] if found else None


def _names_a_folder(item: Item) -> bool:
    return item.path.rstrip().endswith(("/", "\\"))


def _folder_name(path: str, rename: str | None) -> str:
    name = (rename or "").strip().rstrip("/\\")
    if not name or name == base(path):
        return base(path)
    if is_package(path):
        return new_name(path, name)
    if problem := name_problem(name):
        raise ArchiverError(f"the new name {name} {problem}")
    return composed(name)
