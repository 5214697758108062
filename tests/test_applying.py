import os
import sqlite3
import sys
import threading

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.moving import system
from note_archiver.reasons.stages import Stage
from tests.folders import PLAN, apply, files, plan_for, posix_only, snapshot, text, undo, write


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("## A\n- [x] `a.md`\n## B\n- [x] `a.md`", "line 4: a.md is already ticked on line 2"),
        ("\n## ../out\n- [x] `a.md`", "line 2: .*outside"),
        ("## /tmp\n- [x] `a.md`", "line 1: .*outside"),
        ("## .git\n- [x] `a.md`", "line 1: .*hidden"),
        ("## What?\n- [x] `a.md`", "line 1: .*cannot use"),
        ("## CON\n- [x] `a.md`", "line 1: .*Windows"),
        ("## b.md\n- [x] `a.md`", "line 1: .*is a file"),
        ("## A\n- [x] `../a.md`", "line 2: .*outside"),
        ("## A\n- [x] `a.md` → `x/y.md`", "line 2: .*cannot use"),
        (f"## A\n- [x] `a.md` → `{'长' * 86}.md`", "line 2: .*255 bytes"),
        ("## A\n- [x] `a.md` → Better name", "line 2: .*backticks"),
        ("## A\n- [x] `ARCHIVE_PLAN.md`", "line 2: .*itself"),
    ],
)
def test_a_wrong_line_is_reported_before_anything_moves(root, plan, message):
    write(root, {"a.md": "a", "b.md": "b", PLAN: f"{plan}\n## Fine\n- [x] `b.md`"})
    before = snapshot(root)
    with pytest.raises(ArchiverError, match=message):
        apply(root)
    assert snapshot(root) == before


def test_a_missing_note_is_skipped_and_the_plan_is_retired(root):
    write(root, {"a.md": "a", "b.md": "b", PLAN: "- [x] `b.md`\n## A\n- [x] `gone.md`\n- [x] `a.md`\n- [x] b.md"})
    assert [str(remark)[:6] for remark in apply(root).skipped] == ["line 1", "line 5", "line 3"]
    assert files(root) == {"A/a.md", "b.md"}


def test_namesakes_end_as_separate_files(root):
    write(root, {"a/todo.md": "a", "b/todo.md": "b", "c/TODO.md": "c", "x/keep.md": ""})
    apply(root, {"a/todo.md": "X/todo.md", "b/todo.md": "X/todo.md", "c/TODO.md": "X/TODO.md"})
    assert snapshot(root) == {"x": None, "x/keep.md": b"", "x/todo.md": b"a", "x/todo 2.md": b"b", "x/TODO 3.md": b"c"}


def test_a_name_can_change_in_case_alone(root):
    write(root, {"todo.md": "a"})
    apply(root, {"todo.md": "TODO.md"})
    assert files(root) == {"TODO.md"}
    undo(root)
    assert files(root) == {"todo.md", PLAN}


def test_own_attachments_go_along_and_shared_ones_stay(root):
    note = "![](own.png) ![](shared.png) ![](img/far.png) ![](a.assets/p.png) [t](list.txt)"
    others = dict.fromkeys(["own.png", "shared.png", "img/far.png", "a.assets/p.png", "a.assets/.x", "list.txt"], "")
    write(root, others | {"a.md": note, "b.md": "![[shared.png]]"})
    apply(root, {"a.md": "X/c.md"})
    assert {path for path in files(root) if path.startswith("X/")} == {
        "X/c.md",
        "X/own.png",
        "X/c.assets/p.png",
        "X/c.assets/.x",
    }
    assert (
        text(root, "X/c.md")
        == "![](own.png) ![](../shared.png) ![](../img/far.png) ![](c.assets/p.png) [t](../list.txt)"
    )


@posix_only
def test_a_move_keeps_the_time_and_an_edit_advances_it_and_keeps_the_mode(root):
    write(root, {"a.md": "[x](b.md)", "b.md": "b"})
    for name in ("a.md", "b.md"):
        os.utime(root / name, (1e9, 1e9))
    (root / "a.md").chmod(0o640)
    before = (root / "a.md").stat()
    apply(root, {"b.md": "X/b.md"})
    after = (root / "a.md").stat()
    assert (root / "X/b.md").stat().st_mtime == 1e9 < after.st_mtime
    assert after.st_mode == before.st_mode


def test_a_read_only_note_is_not_edited(root):
    write(root, {"a.md": "[x](b.md)", "b.md": "b"})
    (root / "a.md").chmod(0o444)
    assert "read-only" in str(apply(root, {"b.md": "X/b.md"}).skipped[0])
    assert "b.md" in files(root)


@pytest.mark.parametrize("unseen", ["Far/.c.md.icloud", "../.obsidian/app.json"])
def test_nothing_moves_while_links_are_unknown_unless_that_is_accepted(root, unseen):
    write(root, {"a.md": "a", unseen: ""})
    with pytest.raises(ArchiverError, match="links in 1 place are unknown"):
        apply(root, {"a.md": "X/a.md"})
    apply(root, accept_unknown=True)
    assert "X/a.md" in files(root)


@pytest.mark.parametrize(
    "meanwhile", [{"a.md": "[x](b.md) typed"}, {"X/b.md": "other"}, {"new.md": "[x](b.md)"}, {PLAN: ""}]
)
def test_a_change_after_the_preview_stops_the_run_before_it_starts(root, meanwhile):
    write(root, {"a.md": "[x](b.md)", "b.md": "b", PLAN: plan_for({"b.md": "X/b.md"})})
    archiver = Archiver(root)
    preview = archiver.preview()
    write(root, meanwhile)
    before = snapshot(root)
    with pytest.raises(ArchiverError, match="changed after the preview"):
        archiver.apply(preview)
    assert snapshot(root) == before


@pytest.mark.parametrize("racing", [{"X/b.md": "other"}, {"a.md": "[x](b.md) typed"}])
def test_a_file_written_during_the_run_is_not_overwritten(root, racing):
    write(root, {"a.md": "[x](b.md)", "b.md": "b", PLAN: plan_for({"b.md": "X/b.md"})})
    expected = {path: words.encode() for path, words in racing.items()}
    before = dict(snapshot(root).items())
    archiver = Archiver(root, lambda event: event.stage == Stage.MOVING() and write(root, racing))
    with pytest.raises(ArchiverError, match="stopped"):
        archiver.apply(archiver.preview())
    undo(root)
    assert {path: data for path, data in snapshot(root).items() if path != "X"} == before | expected


@pytest.mark.skipif(sys.platform == "win32", reason="its rename never replaces")
@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_disk_without_an_exclusive_rename_is_as_safe(root, monkeypatch, has_hard_links):
    def unsupported(*_):
        raise OSError(system.UNSUPPORTED[-1], "no hard links")

    monkeypatch.setattr(system, "_exclusive_rename", lambda: None)
    if not has_hard_links:
        monkeypatch.setattr(os, "link", unsupported)
    write(root, {"a": "a", "b": "b"})
    with pytest.raises(FileExistsError):
        system.rename_no_replace(str(root / "a"), str(root / "b"))
    system.rename_no_replace(str(root / "a"), str(root / "c"))
    assert snapshot(root) == {"b": b"b", "c": b"a"}


def test_two_runs_on_one_folder_take_turns(root):
    write(root, {"a.md": "a", PLAN: plan_for({"a.md": "X/a.md"})})
    waiting = threading.Event()
    second = Archiver(root, lambda event: event.stage == Stage.WAITING_TURN() and waiting.set())
    thread = threading.Thread(target=lambda: second.apply(second.preview()))
    with Archiver(root).mover.turn():
        thread.start()
        assert waiting.wait(20)
        assert "a.md" in files(root)
    thread.join()
    assert files(root) == {"X/a.md"}


def test_undo_keeps_newer_work_and_its_links(root):
    write(root, {"a.md": "[x](b.md) [[b]]", "b.md": "b", "Untitled.md": "old", "Mine/": ""})
    apply(root, {"a.md": "X/a.md", "b.md": "Mine/c.md", "Untitled.md": "Y/Untitled.md"})
    newer = {
        "X/a.md": text(root, "X/a.md") + " more",
        "X/new.md": "[x](a.md) [y](../Y/Untitled.md)",
        "Untitled.md": "new",
    }
    write(root, newer | {PLAN: "newer plan"})
    undo(root)
    assert snapshot(root) == {
        "a.md": b"[x](b.md) [[b]] more",
        "b.md": b"b",
        "Untitled.md": b"new",
        "Untitled 2.md": b"old",
        "X/new.md": b"[x](../a.md) [y](../Untitled%202.md)",
        PLAN: b"newer plan",
        "X": None,
        "Mine": None,
    }


def test_undo_leaves_a_link_that_only_the_run_brought_to_life(root):
    write(root, {"a.md": "[[c]]", "b.md": "b"})
    apply(root, {"b.md": "X/c.md"})
    undo(root)
    assert text(root, "a.md") == "[[c]]"


def test_an_older_run_can_be_undone_unless_a_later_one_built_on_it(root):
    write(root, {"a.md": "[x](b.md)", "b.md": "[x](a.md)"})
    apply(root, {"a.md": "X/a.md"})
    apply(root, {"b.md": "Y/b.md"})
    apply(root, {"Y/b.md": "Z/b.md"})
    with pytest.raises(ArchiverError, match="Run 3 moved"):
        undo(root, 2)
    undo(root, 1)
    assert (text(root, "a.md"), text(root, "Z/b.md")) == ("[x](Z/b.md)", "[x](../a.md)")


def test_history_follows_a_renamed_folder_and_not_its_old_path(root):
    write(root, {"a.md": "a"})
    apply(root, {"a.md": "X/a.md"})
    renamed = root.rename(root.with_name("renamed"))
    write(root, {"other.md": ""})
    assert Archiver(root).mover.journal.runs() == []
    undo(renamed)
    assert files(renamed) == {"a.md", PLAN}


def test_a_damaged_or_newer_journal_is_kept_and_reported(root):
    write(root, {"a.md": "a", "b.md": "b"})
    apply(root, {"a.md": "X/a.md"})
    journal = Archiver(root).mover.journal.file
    database = sqlite3.connect(journal)
    database.execute("PRAGMA user_version = 99")
    database.close()
    with pytest.raises(ArchiverError, match="newer"):
        undo(root)
    journal.write_bytes(b"damaged" * 99)
    with pytest.raises(ArchiverError, match="damaged"):
        apply(root, {"b.md": "X/b.md"})
    assert (journal.read_bytes(), "b.md" in files(root)) == (b"damaged" * 99, True)


def test_undo_takes_back_a_link_that_is_spelled_like_a_dangling_one(root):
    write(root, {"a.md": "[[b]] [[c]]", "b.md": "b"})
    apply(root, {"b.md": "X/c.md"})
    write(root, {"a.md": text(root, "a.md") + " more"})
    undo(root)
    assert text(root, "a.md").startswith("[[b]] ")


def test_a_new_name_that_ends_like_a_file_type_keeps_its_own(root):
    write(root, {"a.md": "a", "b.txt": "b"})
    apply(root, {"a.md": "On archive.org", "b.txt": "b.md"})
    assert files(root) == {"On archive.org.md", "b.md"}


def test_a_mistake_in_the_settings_does_not_block_undo(root, cli):
    write(root, {"a.md": "a"})
    apply(root, {"a.md": "X/a.md"})
    write(root, {".note-archiver.toml": "oops"})
    cli("undo", root, "--yes")
    assert "a.md" in files(root)
