"""Undo knows its own notes and folders, and a locked note stops nothing else."""

import errno
import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.file_id import created_ns
from note_archiver.moving import system
from note_archiver.reasons.moving import NotUndone
from note_archiver.state import folder_state, write_atomically
from tests.folders import PLAN, about, apply, files, posix_only, snapshot, text, undo, write
from tests.test_failures import Killed, failing_at, save_anew

KEEPS_CREATION_TIMES = "WINEPREFIX" not in os.environ


@pytest.fixture(params=["inodes", "no inodes"])
def any_disk(request, monkeypatch):
    class WithoutInode:
        st_ino = 0

        def __init__(self, info):
            self._info = info

        def __getattr__(self, name):
            return getattr(self._info, name)

    if request.param == "no inodes":
        for name in ("stat", "lstat"):
            real = getattr(os, name)
            monkeypatch.setattr(os, name, lambda *given, real=real, **named: WithoutInode(real(*given, **named)))


def states(root):
    return [run.state for run in Archiver(root).runs()]


def delete(folder):
    """`shutil.rmtree` needs inodes."""
    for path in [*sorted(folder.rglob("*"), reverse=True), folder]:
        path.rmdir() if path.is_dir() else path.unlink()


def a_moment():
    """Creation times are only as fine as the system's clock tick."""
    time.sleep(0.03)


def test_a_new_note_at_the_old_name_never_replaces_the_moved_one(root, any_disk):
    write(root, {"todo.md": "old list"})
    apply(root, {"todo.md": "Work/todo.md"})
    write(root, {"todo.md": "new list"})
    undo(root)
    assert (text(root, "todo.md"), text(root, "todo 2.md")) == ("new list", "old list")


@pytest.mark.parametrize("fate", ["renamed", "deleted"])
def test_a_new_note_at_the_new_name_stays(root, any_disk, fate):
    template = "# Meeting\nWho came:\nWhat was agreed:\n" if fate == "renamed" else "---\ntags: [to, be, sorted]\n---\n"
    write(root, {"Untitled.md": template + about("Boats", 1), "b.md": "b"})
    apply(root, {"Untitled.md": "Work/Untitled.md", "b.md": "Work/b.md"})
    moved = root / "Work/Untitled.md"
    moved.rename(root / "Work/Boats.md") if fate == "renamed" else moved.unlink()
    a_moment()
    write(root, {"Work/Untitled.md": template + about("Music", 1)})
    assert undo(root).skipped == [NotUndone.REPLACED(path="Work/Untitled.md")]
    assert files(root) - {"Work/Boats.md"} == {"Work/Untitled.md", "b.md", PLAN}


@pytest.mark.parametrize("kept", [about("Boats", 1), "周末去菜市场买了排骨和莲藕，炖了两个小时。\n"])
def test_a_heavily_edited_note_goes_back(root, any_disk, kept):
    write(root, {"Untitled.md": kept + about("Stars", 1)})
    apply(root, {"Untitled.md": "Work/Untitled.md"})
    save_anew(root / "Work/Untitled.md", (about("Music", 1) * 9 + kept + about("Money", 1)).encode())
    undo(root)
    assert files(root) == {"Untitled.md", PLAN}


@pytest.mark.skipif(not KEEPS_CREATION_TIMES, reason="nothing else tells it from a new note")
def test_a_relinked_note_that_is_rewritten_in_place_goes_back(root):
    write(root, {"a.md": "[x](b.md)", "b.md": "b"})
    apply(root, {"a.md": "Work/a.md"})
    write(root, {"Work/a.md": "other words altogether"})
    undo(root)
    assert text(root, "a.md") == "other words altogether"


@pytest.mark.parametrize("others", [{}, {"b.md": "Home/b.md"}])
def test_a_run_is_not_used_up_while_its_notes_are_out_of_reach(root, others):
    write(root, {"a.md": "[b](b.md)", "b.md": "[a](a.md)", "index.md": "[a](a.md) [b](b.md)"})
    before = snapshot(root)
    apply(root, {"a.md": "Work/a.md"} | others)
    (root / "Work").rename(root / "Job")
    if others:
        undo(root)
        assert states(root) == ["partly undone"]
    else:
        with pytest.raises(ArchiverError, match="Nothing was undone: Work/a"):
            undo(root)
    (root / "Job").rename(root / "Work")
    assert text(root, "index.md") == "[a](Work/a.md) [b](b.md)"
    undo(root)
    assert snapshot(root) == before | {PLAN: text(root, PLAN).encode()}
    assert states(root) == ["undone"]


def test_a_deleted_note_does_not_bar_the_way_to_earlier_runs(root):
    write(root, {"a.md": "a", "b.md": "b", "c.md": "c"})
    apply(root, {"a.md": "X/a.md"})
    apply(root, {"b.md": "Y/b.md", "c.md": "Y/c.md"})
    (root / "Y/c.md").unlink()
    undo(root)
    undo(root)
    assert files(root) == {"a.md", "b.md", PLAN}


@pytest.mark.parametrize("twins", [("Todo.md", "todo.md"), ("caf\u00e9.md", "cafe\u0301.md")])
def test_names_that_some_disks_confuse_come_back_as_they_were(root, twins):
    write(root, {name: name for name in twins})
    if len(files(root)) == 1:
        pytest.skip("this disk cannot hold both")
    apply(root, dict(zip(twins, ("X/one.md", "X/two.md"), strict=True)))
    undo(root)
    assert [text(root, name) for name in twins] == list(twins)


def test_a_kill_during_a_change_of_case_is_undone(root):
    write(root, {"todo.md": "a"})
    for step in range(3):
        with failing_at(step, Killed):
            apply(root, {"todo.md": "TODO.md"})
        undo(root)
        assert files(root) == {"todo.md", PLAN}


@pytest.mark.parametrize("folder", ["Drafts.tmp", "旧的冲突副本", "node_modules/x", "/".join("d" * 45)])
def test_nothing_moves_to_where_it_would_not_be_found(root, folder):
    write(root, {"a.md": "a"})
    with pytest.raises(ArchiverError, match="line 1: it would not be found again"):
        apply(root, {"a.md": f"{folder}/a.md"})
    assert apply(root, {"a.md": "a (conflicted copy).md"}).held == 1


def test_undo_refuses_unknown_links_as_apply_does(root):
    write(root, {"a.md": "a"})
    apply(root, {"a.md": "X/a.md"})
    write(root, {".far.md.icloud": ""})
    with pytest.raises(ArchiverError, match="unknown"):
        undo(root)
    mover = Archiver(root).mover
    mover.undo(mover.preview_undo(None), accept_unknown=True)
    assert "a.md" in files(root)


def test_a_hard_linked_backup_keeps_its_text(root, tmp_path):
    write(root, {"a.md": "[x](b.md)", "b.md": "b"})
    os.link(root / "a.md", tmp_path / "backup.md")
    os.link(root / "a.md", root / "twin.md")
    apply(root, {"b.md": "X/b.md"})
    assert text(tmp_path, "backup.md") == "[x](b.md)"
    assert text(root, "a.md") == text(root, "twin.md") == "[x](X/b.md)"


def test_an_edited_note_keeps_what_the_system_lets_it(root):
    write(root, {"a.md": "[x](b.md)", "b.md": "b"})
    note = str(root / "a.md")
    created = created_ns(note)
    if sys.platform == "linux":
        os.setxattr(note, "user.xdg.tags", b"red")
    apply(root, {"b.md": "X/b.md"})
    if sys.platform == "linux":
        assert os.getxattr(note, "user.xdg.tags") == b"red"
    elif KEEPS_CREATION_TIMES:
        assert abs(created_ns(note) - created) < 10**4


@pytest.mark.skipif(sys.platform == "win32", reason="it has no swap")
def test_a_save_at_the_last_instant_is_not_lost(root, monkeypatch):
    def save_then_swap(first, second, swap=system.swap):
        monkeypatch.setattr(system, "swap", swap)
        save_anew(root / "a.md", b"[x](b.md) typed")
        return swap(first, second)

    write(root, {"a.md": "[x](b.md)", "b.md": "b"})
    monkeypatch.setattr(system, "swap", save_then_swap)
    with pytest.raises(ArchiverError, match="changed by something else"):
        apply(root, {"b.md": "X/b.md"})
    undo(root)
    assert (files(root), text(root, "a.md")) == ({"a.md", "b.md", PLAN}, "[x](b.md) typed")


@pytest.fixture(params=["seen beforehand", "seen at the rename"])
def lock(request, monkeypatch):
    """On Windows the file is really held open."""
    opened = []

    def guarded(real):
        def call(*paths):
            if any(file.name in paths for file in opened if not file.closed):
                raise PermissionError(errno.EACCES, "Being used by another process")
            return real(*paths)

        return call

    if sys.platform != "win32":
        for name in ("rename_no_replace", "swap"):
            monkeypatch.setattr(system, name, guarded(getattr(system, name)))
    if request.param == "seen at the rename":
        monkeypatch.setattr("note_archiver.moving.obstacles.is_in_use", lambda location: False)

    def hold(file):
        opened.append(file.open("rb"))
        return opened[-1]

    yield hold
    for file in opened:
        file.close()


@pytest.mark.parametrize("locked", ["b.md", "hub.md"])
def test_a_locked_note_holds_back_only_what_needs_it(root, lock, locked):
    write(root, {"a.md": "[b](b.md)", "b.md": "b", "hub.md": "[b](b.md)", "all.md": "[a](a.md) [b](b.md)"})
    lock(root / locked)
    changes = apply(root, {"a.md": "X/a.md", "b.md": "Y/b.md"})
    assert (changes.held, len(changes.moves), states(root)) == (1, 1, ["applied"])
    assert snapshot(root) == {
        "X": None,
        "X/a.md": b"[b](../b.md)",
        "b.md": b"b",
        "hub.md": b"[b](b.md)",
        "all.md": b"[a](X/a.md) [b](b.md)",
    }


@pytest.fixture
def bar_reading(monkeypatch):
    """As a program on Windows does that shares a file with nobody."""
    real = os.open
    monkeypatch.setattr("note_archiver.index.store.RACY_NS", -(10**9))  # so that new files are taken as settled

    def bar(file):
        def guarded(path, *arguments, **options):
            if os.fspath(path) == str(file):
                raise PermissionError(errno.EACCES, "Being used by another process")
            return real(path, *arguments, **options)

        monkeypatch.setattr(os, "open", guarded)

    return bar


@pytest.mark.parametrize("moves_too", [{}, {"hub.md": "Z/hub.md"}])
def test_a_note_locked_against_reading_holds_back_only_what_it_linked_to(root, bar_reading, moves_too):
    write(root, {"a.md": "a", "b.md": "b", "hub.md": "[b](b.md)", PLAN: ""})
    Archiver(root).mover.vault.refresh()
    bar_reading(root / "hub.md")
    apply(root, {"a.md": "X/a.md", "b.md": "Y/b.md"} | moves_too)
    assert files(root) == {"X/a.md", "b.md", "hub.md"}


def test_a_note_that_changed_before_it_was_locked_against_reading_could_link_to_anything(root, bar_reading):
    write(root, {"a.md": "a", "hub.md": "Nothing yet"})
    Archiver(root).mover.vault.refresh()
    write(root, {"hub.md": "Now [a](a.md)"})
    bar_reading(root / "hub.md")
    with pytest.raises(ArchiverError, match="unknown"):
        apply(root, {"a.md": "X/a.md"})


def test_a_locked_note_goes_back_with_the_next_undo(root, lock):
    write(root, {"a.md": "[b](b.md)", "b.md": "b"})
    apply(root, {"a.md": "X/a.md", "b.md": "Y/b.md"})
    with lock(root / "Y/b.md"):
        undo(root)
        assert text(root, "a.md") == "[b](Y/b.md)"
    undo(root)
    assert (set(snapshot(root)), text(root, "a.md")) == ({"a.md", "b.md", PLAN}, "[b](b.md)")


BEFORE = "Reading list for the long winter evenings, in no order at all, to be added to.\n" + "".join(
    f"{number} [x](Long/b.md)\n" for number in range(30)
)
AFTER = BEFORE.replace("Long/", "")


def cut_short_by_the_first_release(root, now):
    write(root, {"a.md": BEFORE, "Long/b.md": "b"})
    apply(root, {"Long/b.md": "b.md"})
    with closing(sqlite3.connect(Archiver(root).mover.journal.file)) as database:
        database.executescript("UPDATE runs SET state = 'applying'; UPDATE moves SET fingerprint = NULL;")
    write(root, {"a.md": now})


@pytest.mark.parametrize("written", [0, 150, len(AFTER)])
@pytest.mark.parametrize("around", ["{}", "{}mine\n", "mine\n{}"])
def test_a_note_that_the_first_release_left_torn_is_mended(root, written, around):
    cut_short_by_the_first_release(root, around.format(AFTER[:written] + BEFORE[written:]))
    undo(root)
    assert (files(root), text(root, "a.md")) == ({"a.md", "Long/b.md", PLAN}, around.format(BEFORE))


def test_both_versions_of_a_torn_note_are_kept_when_it_cannot_be_mended(root):
    cut_short_by_the_first_release(root, (AFTER[:150] + BEFORE[150:]).replace("\n25", "\nmine 25"))
    assert undo(root).skipped[0].cause is NotUndone.MAYBE_TORN
    assert text(root, "a (before the run).md") == BEFORE
    assert "mine 25" in text(root, "a.md")


@pytest.mark.parametrize("fate", ["renamed", "deleted"])
def test_a_new_folder_at_the_old_path_starts_afresh(root, any_disk, fate):
    write(root, {"Inbox/a.md": "the old note"})
    apply(root, {"Inbox/a.md": "X/a.md"})
    state = folder_state(root)
    old = root.with_name("old")
    root.rename(old) if fate == "renamed" else delete(root)
    a_moment()
    write(root, {"Inbox/": "", "X/a.md" if KEEPS_CREATION_TIMES else "X/b.md": "new"})
    assert folder_state(root) != state
    if fate == "renamed" and old.stat().st_ino:
        assert folder_state(old) == state


@pytest.mark.parametrize("place", ["notes", "elsewhere"])
def test_history_follows_a_folder_that_is_restored(root, any_disk, place):
    write(root, {"a.md": "a note", "b.md": "[a](a.md)"})
    apply(root, {"a.md": "X/a.md"})
    backup = shutil.copytree(root, root.with_name("backup"), copy_function=shutil.copyfile)
    delete(root)
    restored = backup.rename(root.with_name(place))
    undo(restored)
    assert files(restored) == {"a.md", "b.md", PLAN}


def test_a_copy_beside_the_folder_has_a_history_of_its_own(root):
    write(root, {"a.md": "a note"})
    state = folder_state(root)
    assert folder_state(shutil.copytree(root, root.with_name("copy"))) != state


@pytest.mark.parametrize(
    ("inode", "names", "is_known"),
    [(True, ["X", "gone.md", "lost.md"], True), (False, ["X"], True), (False, ["Inbox", "Y"], False)],
)
def test_a_folder_that_the_first_release_knew_is_recognised(root, inode, names, is_known):
    write(root, {"Inbox/": "", "X/a.md": "a"})
    state = folder_state(root)
    stored = {"path": str(root), "inode": root.stat().st_ino if inode else 1, "names": names}
    (state / "folder.json").write_text(json.dumps(stored))
    assert (folder_state(root) == state) is is_known


@posix_only
def test_a_draft_is_never_more_readable_than_its_file(tmp_path, monkeypatch):
    modes = []
    monkeypatch.setattr(
        Path, "replace", lambda old, new: modes.append(old.stat().st_mode & 0o777) or os.replace(old, new)
    )
    write_atomically(tmp_path / "plan.md", "first", mode=0o600)
    write_atomically(tmp_path / "plan.md", "second")
    assert modes == [0o600, 0o600]


def test_a_new_note_from_the_same_template_is_not_taken_for_one_that_was_deleted(root):
    template = "# Weekly call\n\n## Who was there\n\n## What we agreed to do next\n\n"
    write(root, {"Untitled.md": template + "Ropes for the dinghy", "b.md": "b"})
    apply(root, {"Untitled.md": "Work/Untitled.md", "b.md": "Work/b.md"})
    (root / "Work/Untitled.md").unlink()
    write(root, {"Work/Untitled.md": template + "Strings and a capo"})
    undo(root)
    assert {"Work/Untitled.md", "b.md"} <= files(root)
