"""The only code that alters notes. It never overwrites one, deletes one or leaves one half-written."""

import os
import posixpath
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.events import Report, counted
from note_archiver.file_id import FileId, file_id
from note_archiver.moving import drafts, system
from note_archiver.moving.changes import Changes, Edit, Move, PlanCopy
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import folded, join, lineage, parent
from note_archiver.notes.sandbox import Sandbox
from note_archiver.reasons import Reason

EDITS_AT_ONCE = 64  # flushed together, since a disk takes about as long for many as for one
WAITING_THREADS = 16  # for flushing and deleting, which only wait for the disk


class FilesInUse(ArchiverError):
    """These files could not be moved or edited, so all that was done has been taken back."""

    def __init__(self, paths: set[str]) -> None:
        super().__init__(f"{min(paths)} is open in another program, or locked")
        self.paths = paths


def carry_out(changes: Changes, sandbox: Sandbox, stage: Reason, report: Report) -> dict[FileId, FileId]:
    """Returns the new id of each edited file, by its old one."""
    with ThreadPoolExecutor(WAITING_THREADS) as threads:
        work = _Work(sandbox, threads)
        for step in counted(_steps(changes, sandbox, work), stage, report):
            step()
    return work.new_ids


def _steps(changes: Changes, sandbox: Sandbox, work: "_Work") -> list[Callable[[], None]]:
    steps: list[Callable[[], None]] = [partial(_remove_leftover, sandbox, path) for path in changes.leftovers]
    unmade = dict.fromkeys(changes.new_folders)
    for move in changes.moves:
        if move.is_folder:  # a new folder inside it has to wait for it
            for folder in filter(unmade.__contains__, lineage(parent(move.target))):
                steps.append(partial(work.make_folder, folder))
                del unmade[folder]
            steps += [partial(work.move, move), work.take_back_if_blocked]
    steps += [partial(work.make_folder, folder) for folder in unmade]
    steps += [partial(work.move, move) for move in changes.moves if not move.is_folder]
    steps.append(work.take_back_if_blocked)
    steps += [partial(work.edit, batch) for batch in _batches(changes.edits)]
    steps.append(work.take_back_if_blocked)
    steps += [partial(_create, sandbox, path, data) for path, data in changes.copies.items()]
    steps += [partial(_remove_if_empty, sandbox, folder) for folder in changes.removed_folders]
    return steps


def retire_plan(plan: PlanCopy, sandbox: Sandbox) -> None:
    """The journal has its copy. A plan that was edited meanwhile, or is held open, stays."""
    if plan.path and sandbox.exists(plan.path) and sandbox.read(plan.path) == plan.data:
        with suppress(PermissionError):
            os.unlink(sandbox.locate(plan.path))


def restore_plan(plan: PlanCopy, sandbox: Sandbox) -> None:
    if plan.path and not sandbox.exists(plan.path):
        os.makedirs(sandbox.locate(parent(plan.path)), exist_ok=True)
        _create(sandbox, plan.path, plan.data)


def waypoint(path: str) -> str:
    """Where a file stops while its name changes in case alone, which some disks cannot do in one step."""
    stem, extension = posixpath.splitext(path.rpartition("/")[2])
    return join(parent(path), f"{folded(stem)[:40]} (being renamed){folded(extension)}")


class _Work:
    """The steps made so far, so that they can be taken back if a file turns out to be in use."""

    def __init__(self, sandbox: Sandbox, threads: ThreadPoolExecutor) -> None:
        self._sandbox = sandbox
        self._threads = threads
        self._inverses: list[Callable[[], None]] = []  # of each folder made and each move
        self._sources: dict[str, str] = {}  # by target
        self._whole_folders: dict[str, str] = {}  # their targets, by source
        self._edits: list[Edit] = []
        self._in_use: set[str] = set()
        self.new_ids: dict[FileId, FileId] = {}

    def make_folder(self, folder: str) -> None:
        os.makedirs(self._sandbox.locate(folder), exist_ok=True)
        self._inverses.append(partial(_remove_made_folder, self._sandbox, folder))

    def move(self, move: Move) -> None:
        source = Relocation(self._whole_folders)(move.source)
        try:
            _move(self._sandbox, source, move.target)
        except OSError as error:
            is_half_made = folded(source) != folded(move.target) and self._sandbox.exists(move.target)
            if is_half_made or not self._sandbox.exists(source):
                raise
            self._note_lock(source, error)
            return
        self._inverses.append(partial(_move, self._sandbox, move.target, source))
        self._sources[move.target] = move.source
        if move.is_folder:
            self._whole_folders[move.source] = move.target

    def edit(self, batch: Sequence[Edit]) -> None:
        locations = {edit: self._sandbox.locate(edit.path, hidden=True) for edit in batch}
        names = {edit: drafts.draft_beside(locations[edit]) for edit in batch}
        written = []
        try:
            for edit in batch:
                try:
                    drafts.write_draft(names[edit], edit.after, like=locations[edit])
                    written.append(edit)
                except OSError as error:
                    self._note_lock(edit.path, error)
            self._for_each(drafts.flush, [names[edit] for edit in written])
            for edit in written:
                draft = names.pop(edit)  # it may hold the user's text until that is checked
                self._replace(edit, locations[edit], draft)
                names[edit] = draft
        finally:
            self._for_each(_discard, list(names.values()))

    def _for_each(self, action: Callable[[str], None], locations: list[str]) -> None:
        """All have ended, even if one failed, before anything else touches these files."""
        futures = [self._threads.submit(action, location) for location in locations]
        wait(futures)
        for future in futures:
            future.result()

    def take_back_if_blocked(self) -> None:
        if not self._in_use:
            return
        blocked = FilesInUse(set(map(Relocation(self._sources), self._in_use)))
        self._in_use = set()
        for batch in _batches([Edit(edit.path, edit.after, edit.before) for edit in self._edits]):
            self.edit(batch)
        if self._in_use:
            raise ArchiverError(str(blocked))
        for inverse in reversed(self._inverses):
            inverse()
        raise blocked

    def _replace(self, edit: Edit, location: str, draft: str) -> None:
        try:
            old_id = file_id(location)
            is_unchanged = Path(location).read_bytes() == edit.before
            is_swapped = is_unchanged and system.swap(draft, location)
            if is_unchanged and not is_swapped:
                os.replace(draft, location)
        except OSError as error:
            _discard(draft)
            self._note_lock(edit.path, error)
            return
        if is_swapped and Path(draft).read_bytes() != edit.before:  # saved between our look and the swap
            system.swap(draft, location)
            is_unchanged = False
        if not is_unchanged:
            _discard(draft)
            raise ArchiverError(f"{edit.path} was changed by something else just now, and was left as it is")
        self._edits.append(edit)
        if old_id and (new_id := file_id(location)):
            self.new_ids[old_id] = new_id

    def _note_lock(self, path: str, error: OSError) -> None:
        """Going on finds all the locked files at once. Any other failure stops the work."""
        if error.errno not in system.LOCKED:
            raise error
        self._in_use.add(path)


def _batches(edits: list[Edit]) -> list[list[Edit]]:
    return [edits[start : start + EDITS_AT_ONCE] for start in range(0, len(edits), EDITS_AT_ONCE)]


def _move(sandbox: Sandbox, source: str, target: str) -> None:
    old = sandbox.locate(source)
    new = sandbox.locate(target)
    if folded(source) != folded(target) or not os.path.lexists(new):
        system.rename_no_replace(old, new)
        return
    between = sandbox.locate(waypoint(source))
    system.rename_no_replace(old, between)
    try:
        system.rename_no_replace(between, new)
    except OSError:
        system.rename_no_replace(between, old)
        raise


def _create(sandbox: Sandbox, path: str, data: bytes) -> None:
    """For its owner alone, since it holds the text of notes."""
    location = sandbox.locate(path)
    draft = drafts.draft_beside(location)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
        drafts.flush(draft)
        system.rename_no_replace(draft, location)
    finally:
        _discard(draft)


def _discard(draft: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(draft)


def _remove_leftover(sandbox: Sandbox, path: str) -> None:
    _discard(sandbox.locate(path, hidden=True))


def _remove_made_folder(sandbox: Sandbox, folder: str) -> None:
    location = sandbox.locate(folder)
    if not os.listdir(location):
        os.rmdir(location)


def _remove_if_empty(sandbox: Sandbox, folder: str) -> None:
    with suppress(OSError):
        os.rmdir(sandbox.locate(folder))
