"""A failure at every step of apply, and of undo."""

import errno
import os
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.moving import disk, drafts, system
from note_archiver.moving.journal import Journal
from tests.folders import PLAN, apply, files, fresh_root, plan_for, snapshot, text, undo, write

VAULT = {
    "a.md": "mark-a [x](Old/Long/b.md) [[c]] ![](p.png) ![](a.assets/q.png) the end",
    "Old/Long/b.md": "mark-b [x](../../a.md) the end",
    "c.md": "mark-c [x](Old/Long/b.md) the end",
    "p.png": "mark-p",
    "a.assets/q.png": "mark-q",
    PLAN: plan_for({"a.md": "X/Y/a.md", "Old/Long/b.md": "c.md"}),
}
STEPS = [(os, name) for name in ("makedirs", "rmdir", "unlink", "link", "replace", "utime")]
STEPS += [(system, "rename_no_replace"), (system, "swap"), (drafts, "_copy_attributes"), (Journal, "finish")]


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
    """From that step on, every step fails."""
    counter, failed = count(), []

    def guarded(name, real):
        def call(*arguments, **options):
            if next(counter) >= step and (name != "finish" or failure is Killed):
                failed.append(name)
                raise failure()
            return real(*arguments, **options)

        return call

    def prepared(real):
        def carry_out(*arguments):
            for owner, name in STEPS:
                patch.setattr(owner, name, guarded(name, getattr(owner, name)))
            return real(*arguments)

        return carry_out

    with pytest.MonkeyPatch.context() as patch, suppress(Killed, ArchiverError, KeyboardInterrupt, OSError):
        patch.setattr(disk, "carry_out", prepared(disk.carry_out))
        yield failed


def marks(root):
    return {data[:6] for data in snapshot(root).values() if data and data.startswith(b"mark")}


@pytest.fixture(params=["exclusive rename", "link and unlink"])
def fresh(request, tmp_path_factory, monkeypatch):
    if request.param == "link and unlink":
        monkeypatch.setattr(system, "_exclusive_rename", lambda: None)

    def make():
        root = fresh_root(tmp_path_factory)
        write(root, VAULT)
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
        if Archiver(root).runs():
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
        if Archiver(root).runs()[0].state != "undone":
            undo(root)
        assert snapshot(root) == before, f"step {step}: {failed}"
    assert step > 15


def test_undo_of_an_interrupted_run_can_itself_be_interrupted(fresh):
    for first in range(2, 20, 4):
        for second in range(0, 12, 3):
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


def save_anew(file, data):
    draft = file.with_name("saving")
    draft.write_bytes(data)
    draft.replace(file)


EDITS = {
    "append": lambda file: file.write_bytes(file.read_bytes() + b"\nmine"),
    "prepend": lambda file: file.write_bytes(b"mine\n" + file.read_bytes()),
    "atomic save": lambda file: save_anew(file, file.read_bytes() + b"\nmine"),
}
NOTES = ("a.md", "Old/Long/b.md", "c.md")


def ready_for(phase, vault, tmp_path_factory):
    """A new folder on which to apply or to undo, and how it was before the apply."""
    root = fresh_root(tmp_path_factory)
    write(root, vault)
    before = snapshot(root)
    if phase is undo:
        apply(root)
    return root, before


def cut_short_at_each_step(tmp_path_factory, phase):
    for step in count():
        root, before = ready_for(phase, VAULT, tmp_path_factory)
        with failing_at(step, Killed) as failed:
            phase(root)
        if not failed or not Archiver(root).mover.interruption():
            return
        yield root, before


@pytest.mark.parametrize("phase", [apply, undo])
@pytest.mark.parametrize("edit", EDITS)
def test_edits_between_a_kill_and_the_undo_are_kept_and_nothing_else_changes(tmp_path_factory, phase, edit):
    for root, before in cut_short_at_each_step(tmp_path_factory, phase):
        for path in files(root) - {PLAN}:
            if path.endswith(".md"):
                EDITS[edit](root / path)
        for path in NOTES:
            before[path] = b"mine\n" + before[path] if edit == "prepend" else before[path] + b"\nmine"
        undo(root)
        assert snapshot(root) == before


@pytest.mark.parametrize("phase", [apply, undo])
def test_a_namesake_written_between_a_kill_and_the_undo_is_kept(tmp_path_factory, phase):
    for root, before in cut_short_at_each_step(tmp_path_factory, phase):
        if "a.md" not in files(root):
            write(root, {"a.md": "a new note"})
            undo(root)
            relinked = before["Old/Long/b.md"].replace(b"a.md", b"a%202.md")
            assert snapshot(root) == before | {"a.md": b"a new note", "a 2.md": before["a.md"], NOTES[1]: relinked}


def test_links_that_were_never_rewritten_are_not_bent(root):
    write(root, {"a.md": "[r](README.md)", "b.md": "b", "README.md": "top", "F/README.md": "inner"})
    with failing_at(0, Killed):
        apply(root, {"a.md": "F/a.md", "b.md": "F/b.md"})
    write(root, {"a.md": "[r](README.md) typed", "b.md": "b [new](README.md)"})
    undo(root)
    assert (text(root, "a.md"), text(root, "b.md")) == ("[r](README.md) typed", "b [new](README.md)")
