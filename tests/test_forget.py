"""`forget` leaves no text of a folder behind, and its history unless asked."""

import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from note_archiver.archiver import Archiver, forget_folder
from note_archiver.errors import ArchiverError
from note_archiver.plan.model import Scope
from note_archiver.reasons.searching import Forgotten
from note_archiver.state import HOME_VARIABLE
from tests.folders import apply, write


def kept():
    files = [file for file in Path(os.environ[HOME_VARIABLE]).rglob("*") if file.is_file()]
    return {file.name for file in files if file.suffix != ".lock"}


@pytest.fixture
def used(root):
    write(root, {"a.md": "Sow the radishes in April.", "b.md": "Tune the cello.", "c.md": "Thin the radishes."})
    apply(root, {"c.md": "Garden/c.md"})
    write(root, {"ARCHIVE_PLAN.md": "My own thoughts."})
    archiver = Archiver(root)
    archiver.plan(Scope(), lambda question: True)
    archiver.search("radishes")
    write(archiver.state, {"traces/run.jsonl": "{}"})
    return root


def test_only_the_history_stays_and_undo_still_works(used, cli):
    cli("forget", used)
    assert kept() == {"folder.json", "journal.sqlite", "lessons.json"}
    cli("undo", used, "--yes")
    assert (used / "c.md").exists()


def test_the_history_goes_only_when_asked_and_agreed(used, cli):
    cli("forget", used, "--history", status=1)
    assert Archiver(used).runs()
    cli("forget", used, "--history", "--yes")
    assert kept() == set()


def test_a_folder_that_was_deleted_can_be_forgotten(used):
    shutil.rmtree(used)
    forget_folder(used, history=True)
    assert kept() == set()
    with pytest.raises(ArchiverError, match="no folder"):
        forget_folder(used)


def test_another_folder_is_left_alone(used, tmp_path):
    (tmp_path / "other").mkdir()
    before = kept()
    assert forget_folder(tmp_path / "other", history=True).cause is Forgotten.NOTHING
    assert kept() == before


def test_the_history_of_a_watched_folder_is_not_deleted(used):
    with FileLock(Archiver(used).state / "watch.lock"), pytest.raises(ArchiverError, match="at work"):
        forget_folder(used, history=True)
    assert Archiver(used).runs()


def test_nothing_that_is_kept_names_an_ignored_note(root):
    write(root, {".noteignore": "Divorce*\n", "Divorce lawyer.md": "Alimony terms.\n", "a.md": "Sow the beans.\n"})
    write(root, {"ARCHIVE_PLAN.md": "## Garden\n- [x] `a.md`\n"})
    apply(root)
    write(root, {"b.md": "Water the beans.\n"})
    archiver = Archiver(root)
    archiver.plan(Scope(), lambda question: True)
    archiver.search("beans")
    stored = b"".join(file.read_bytes() for file in Path(os.environ[HOME_VARIABLE]).rglob("*") if file.is_file())
    assert b"beans" in stored
    assert b"Divorce" not in stored
    assert b"Alimony" not in stored
