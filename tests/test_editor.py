"""Editing a plan goes by its syntax, never by its prose."""

import shutil
import stat
from pathlib import Path

import pytest

from note_archiver.archiver import Archiver
from note_archiver.state import cache_dir
from tests.folders import PLAN, about, apply, files, planned, posix_only, text, tidy, undo, write

CHINESE = """# 整理计划

## Garden

新文件夹，关于 `土壤`。

- [ ] `a.md` 不确定；写着 `先松土再播种`

# 留在原处

- `b.md`：没有合适的文件夹
- `pic.png`：不是笔记

# 我的备注

- `a.md`: 我自己写的一行
"""
TWO_TOPICS = {f"{topic}{n}.md": about(topic, n) for topic in ("Garden", "Music") for n in range(4)}


def left(editor):
    return {item.path: item.rest for item in editor.folders.get(None, [])}


def test_a_plan_in_another_language_can_be_edited_and_applied(root):
    write(root, {"a.md": "先松土再播种", "b.md": "b", PLAN: CHINESE})
    editor = Archiver(root).editor()
    assert left(editor) == {"b.md": "没有合适的文件夹"}
    assert [line.quote for line in editor.doubtful()] == ["先松土再播种"]
    editor.move(["a.md", "b.md"], "花园")
    assert ("没有合适" in text(root, PLAN), "我自己写的一行" in text(root, PLAN)) == (False, True)
    apply(root)
    assert files(root) == {"花园/a.md", "花园/b.md"}


def test_a_released_plan_opens_with_its_left_notes_and_no_cache(root):
    shutil.copy(Path(__file__).parent / "released/0.1.0/plan-with-left-notes.md", root / PLAN)
    editor = Archiver(root).editor()
    assert left(editor) == {"Empty.md": "empty", "README.md": "a README or index"}
    editor.move(["README.md"], "Music")
    assert left(editor) == {"Empty.md": "empty"}


def test_ticking_drops_the_planners_doubt_and_keeps_the_users_words(root, monkeypatch):
    monkeypatch.setattr("note_archiver.plan.model.FAINT", 0)
    write(root, tidy("Garden", "Music") | {"boat.md": about("Boats", 0)})
    (line,) = [line for line in planned(root).text.splitlines() if line.startswith("- [ ]")]
    write(root, {PLAN: text(root, PLAN).replace(line, f"{line} (unsure, ask Kim)")})
    Archiver(root).editor().tick(["boat.md"], True)
    (line,) = [line for line in text(root, PLAN).splitlines() if line.startswith("- [x]")]
    assert (line.count("unsure"), line.endswith("(unsure, ask Kim)")) == (1, True)


@pytest.mark.parametrize(("has_baseline", "descriptions"), [(True, 1), (False, 2)])
def test_a_merge_drops_only_a_description_that_is_known_to_be_the_planners(root, has_baseline, descriptions):
    write(root, TWO_TOPICS)
    first, second = planned(root).plan.by_folder()
    write(root, {PLAN: text(root, PLAN).replace(f"## {first}\n", f"## {first}\nYour folder is a mess, says Kim.\n")})
    shutil.rmtree(cache_dir())
    if not has_baseline:
        shutil.rmtree(Archiver(root).state / "baselines")
    Archiver(root).editor().rename_folder(first, second)
    assert (text(root, PLAN).count("New folder"), "says Kim" in text(root, PLAN)) == (descriptions, True)


def others_can_read(file):
    return bool(file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH))


@posix_only
@pytest.mark.parametrize(("private", "mode"), [("Inbox/Music9.md", 0o600), ("Inbox", 0o700)])
def test_a_plan_is_no_more_readable_than_a_note_that_it_quotes(root, private, mode):
    write(root, TWO_TOPICS | {"Inbox/Music9.md": about("Music", 9)})
    planned(root)
    assert others_can_read(root / PLAN) == others_can_read(root / "Music0.md")
    (root / private).chmod(mode)
    planned(root)
    assert not others_can_read(root / PLAN)
    apply(root)
    undo(root)
    assert not others_can_read(root / PLAN)
    Archiver(root).editor().tick(["Music0.md"], False)
    assert not others_can_read(root / PLAN)
    planned(root)
    assert not others_can_read(root / PLAN)
