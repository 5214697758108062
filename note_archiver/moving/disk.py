"""The only code that alters notes. It never overwrites one and never deletes one."""

import ctypes
import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from note_archiver.errors import ArchiverError
from note_archiver.events import Report, counted
from note_archiver.moving.changes import Changes, Edit, PlanCopy
from note_archiver.notes.names import folded, parent
from note_archiver.notes.sandbox import Sandbox
from note_archiver.reasons import Reason

UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM)


def carry_out(changes: Changes, sandbox: Sandbox, stage: Reason, report: Report) -> None:
    """Moves come before edits: undo relies on it to tell which layout a link was written for."""
    steps: list[Callable[[], None]] = [partial(_make_folder, sandbox, folder) for folder in changes.new_folders]
    steps += [partial(_move, sandbox, move.source, move.target) for move in changes.moves]
    steps += [partial(_edit, sandbox, edit) for edit in changes.edits]
    steps += [partial(_remove_if_empty, sandbox, folder) for folder in changes.removed_folders]
    for step in counted(steps, stage, report):
        step()


def retire_plan(plan: PlanCopy, sandbox: Sandbox) -> None:
    """The journal has its copy. A plan that was edited meanwhile stays."""
    if plan.path and sandbox.exists(plan.path) and sandbox.read(plan.path) == plan.data:
        os.unlink(sandbox.locate(plan.path))


def restore_plan(plan: PlanCopy, sandbox: Sandbox) -> None:
    """By way of a draft, since half a plan would still be a valid plan."""
    if plan.path:
        draft = sandbox.locate(".note-archiver-plan.tmp", hidden=True)
        with suppress(FileNotFoundError):
            os.unlink(draft)
        if not sandbox.exists(plan.path):
            with open(draft, "xb") as file:
                file.write(plan.data)
            _make_folder(sandbox, parent(plan.path))
            rename_no_replace(draft, sandbox.locate(plan.path))


def _make_folder(sandbox: Sandbox, folder: str) -> None:
    os.makedirs(sandbox.locate(folder), exist_ok=True)


def _remove_if_empty(sandbox: Sandbox, folder: str) -> None:
    with suppress(OSError):
        os.rmdir(sandbox.locate(folder))


def _move(sandbox: Sandbox, source: str, target: str) -> None:
    old, new = sandbox.locate(source), sandbox.locate(target)
    if not (os.path.lexists(new) and os.path.samestat(os.lstat(old), os.lstat(new))):
        rename_no_replace(old, new)
    elif folded(source) == folded(target):
        os.rename(old, new)  # one file, respelled on a disk that ignores case
    else:
        os.unlink(old)  # one file under two names: a crash came between link and unlink


def _edit(sandbox: Sandbox, edit: Edit) -> None:
    """In place, which keeps permissions, attributes and creation time. The journal covers a crash."""
    with open(sandbox.locate(edit.path), "r+b", buffering=0) as file:
        if file.read() != edit.before:
            raise ArchiverError(f"{edit.path} was changed by something else just now, and was left as it is")
        modified = os.fstat(file.fileno()).st_mtime_ns
        try:
            _overwrite(file.fileno(), edit.after)
        except OSError:
            with suppress(OSError):
                _overwrite(file.fileno(), edit.before)
            raise
    if os.stat(file.name).st_mtime_ns <= modified:  # a coarse or wrong clock would hide the edit from sync
        os.utime(file.name, ns=(modified, modified + 2 * 10**9))


def _overwrite(descriptor: int, data: bytes) -> None:
    written = os.lseek(descriptor, 0, os.SEEK_SET)
    while written < len(data):
        written += os.write(descriptor, data[written:])
    os.ftruncate(descriptor, len(data))


def rename_no_replace(old: str, new: str) -> None:
    """Fails if `new` exists, in one step: looking first would be a race."""
    if sys.platform == "win32":
        os.rename(old, new)
        return
    exclusive = _exclusive_rename()
    if exclusive and exclusive(os.fsencode(old), os.fsencode(new)) == 0:
        return
    if exclusive and (code := ctypes.get_errno()) not in UNSUPPORTED:
        raise OSError(code, os.strerror(code), new if code == errno.EEXIST else old)
    if os.path.isdir(old):
        os.rename(old, new)  # which can replace only an empty folder
        return
    try:
        os.link(old, new)
    except OSError as error:
        if error.errno not in UNSUPPORTED:
            raise
        open(new, "xb").close()  # no hard links here, so claim the name with an empty file of our own
        os.replace(old, new)
    else:
        os.unlink(old)


@cache
def _exclusive_rename() -> Callable[[bytes, bytes], int] | None:
    system = ctypes.CDLL(None, use_errno=True)
    if hasattr(system, "renameat2"):
        here, no_replace = -100, 1
        return lambda old, new: int(system.renameat2(here, old, here, new, no_replace))
    if hasattr(system, "renamex_np"):
        exclusive = 4
        return lambda old, new: int(system.renamex_np(old, new, exclusive))
    return None
