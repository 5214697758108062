"""A failure at every step of apply, and of undo."""

import errno
import os
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.moving import disk
from note_archiver.moving.journal import Journal
from tests.folders import PLAN, apply, files, plan_for, snapshot, text, undo, write

VAULT = {
    "a.md": "mark-a [x](Old/Long/b.md) [[c]] ![](p.png) ![](a.assets/q.png) the end",
    "Old/Long/b.md": "mark-b [x](../../a.md) the end",
    "c.md": "mark-c [x](Old/Long/b.md) the end",
    "p.png": "mark-p",
    "a.assets/q.png": "mark-q",
    PLAN: plan_for({"a.md": "X/Y/a.md", "Old/Long/b.md": "c.md"}),
}
STEPS = [(os, name) for name in ("makedirs", "rmdir", "unlink", "link", "write", "ftruncate")]
STEPS += [(disk, "rename_no_replace"), (Journal, "finish")]


class Killed(BaseException):
    """Like `kill -9`: nothing catches it."""


FAILURES = {
    "kill": Killed,
    "Ctrl-C": KeyboardInterrupt,
    "full disk": lambda: OSError(errno.ENOSPC, "No space left on device"),
    "permission": lambda: OSError(errno.EACCES, "Permission denied"),
}


@contextmanager
def failing_at(step, failure):
    """From that step on, every step fails. A write gets a few bytes out at a time, so it can be cut anywhere."""
    counter, failed = count(), []

    def guarded(name, real):
        def call(*arguments, **options):
            is_ours = name not in ("write", "ftruncate") or os.fstat(arguments[0]).st_size > 25  # not the lock file
            if is_ours and next(counter) >= step and (name != "finish" or failure is Killed):
                failed.append(name)
                raise failure()
            return real(arguments[0], arguments[1][:16]) if name == "write" and is_ours else real(*arguments, **options)

        return call

    def prepared(real):
        def carry_out(*arguments):
            for owner, name in STEPS:
                patch.setattr(owner, name, guarded(name, getattr(owner, name)))
            real(*arguments)

        return carry_out

    with pytest.MonkeyPatch.context() as patch, suppress(Killed, ArchiverError, KeyboardInterrupt, OSError):
        patch.setattr(disk, "carry_out", prepared(disk.carry_out))
        yield failed


def marks(root):
    return {data[:6] for data in snapshot(root).values() if data and data.startswith(b"mark")}


@pytest.fixture(params=["exclusive rename", "link and unlink"])
def fresh(request, tmp_path_factory, monkeypatch):
    if request.param == "link and unlink":
        monkeypatch.setattr(disk, "_exclusive_rename", lambda: None)

    def make():
        write(root := tmp_path_factory.mktemp("vault"), VAULT)
        return root, snapshot(root)

    return make


@pytest.mark.parametrize("failure", FAILURES)
def test_undo_restores_all_after_a_failure_at_any_step_of_apply(fresh, failure):
    for step in count():
        root, before = fresh()
        with failing_at(step, FAILURES[failure]) as failed:
            apply(root)
        if not failed:
            break
        assert len(marks(root)) == 5
        if Archiver(root).mover.journal.runs("applying"):
            assert "stopped part-way" in Archiver(root).mover.interruption()
        undo(root)
        assert snapshot(root) == before, f"step {step}: {failed}"
    assert step > 15


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("edited", [False, True])
def test_undo_can_be_finished_after_a_failure_at_any_of_its_own_steps(fresh, failure, edited):
    for step in count():
        root, before = fresh()
        apply(root)
        if edited:
            write(root, {"X/Y/a.md": text(root, "X/Y/a.md") + " and more"})
            before["a.md"] += b" and more"
        with failing_at(step, FAILURES[failure]) as failed:
            undo(root)
        if not failed:
            break
        assert len(marks(root)) == 5
        if Archiver(root).mover.interruption():
            undo(root)
        assert snapshot(root) == before, f"step {step}: {failed}"
    assert step > 15


def test_undo_of_an_interrupted_run_can_itself_be_interrupted(fresh):
    for first in range(2, 20, 3):
        for second in range(0, 12, 2):
            root, before = fresh()
            with failing_at(first, Killed):
                apply(root)
            with failing_at(second, Killed):
                undo(root)
            if Archiver(root).mover.interruption():
                undo(root)
            assert snapshot(root) == before, (first, second)


def test_no_new_run_starts_on_top_of_an_interrupted_one(fresh):
    root, _ = fresh()
    with failing_at(3, Killed):
        apply(root)
    with pytest.raises(ArchiverError, match="stopped part-way"):
        apply(root, {"c.md": "Z/c.md"})
    assert "c.md" in files(root)
