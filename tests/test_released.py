"""What users stored with a release opens whole in this one. Add a folder for each new format; never edit one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from note_archiver.archiver import Archiver
from note_archiver.plan.document import is_untouched
from note_archiver.plan.parser import parse
from note_archiver.settings import Rule
from note_archiver.watching.state_file import StateFile
from tests.folders import PLAN, files, text, undo, write

pytestmark = pytest.mark.parametrize(
    "release", sorted((Path(__file__).parent / "released").iterdir()), ids=lambda p: p.name
)


def test_a_plan(release):
    written = text(release, "plan.md")
    assert is_untouched(written)
    assert {item.path for _, item in parse(written).items() if item.ticked} == {"Ga0.md", "Ga1.md", "Mu0.md", "Mu1.md"}


def test_a_journal(root, release):
    write(root, {"a.md": "[x](X/c.md)", "X/c.md": "b"})
    with closing(sqlite3.connect(Archiver(root).mover.journal.file)) as database:
        database.executescript(text(release, "journal.sql"))
    undo(root)
    assert (files(root), text(root, "a.md")) == ({"a.md", "b.md", PLAN}, "[x](b.md)")


def test_settings(root, release):
    shutil.copy(release / "settings.toml", root / ".note-archiver.toml")
    settings = Archiver(root).settings
    assert (settings.inbox, settings.rules) == (("Capture",), (Rule("Money/Invoices", tag="invoice"),))


def test_the_watchers_memory(release):
    assert str(StateFile(release, read_only=True).old_holds["a.md"].reason) == "was here before watching began"
