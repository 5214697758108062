"""The index never gives a row that is out of date, and never makes a command fail."""

import os
import random
import sqlite3
import struct
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from note_archiver.errors import Cancelled
from note_archiver.index import database
from note_archiver.index.store import Kind, Store
from note_archiver.notes.change_times import read_records
from note_archiver.notes.names import base
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan
from note_archiver.state import HOME_VARIABLE
from tests.folders import posix_only

COPIES = Kind("copies", "1")
NAMED = Kind("named", "1", named=True)
LINKS = Kind("links", "1", of_ignored=True)
MINUTE = 60 * 10**9


class Run:
    """One command's use of the index. Unless the files are to count as `fresh`, it runs a minute from now."""

    def __init__(self, root, *, name="folder", fresh=False, ignores=None, listing=None):
        self.listing = listing or scan(Sandbox(root))
        if not fresh:
            self.listing.started_ns += MINUTE
        self.store = Store(Sandbox(root), Path(name))
        self.store.refresh(self.listing, ignores)
        self.studied = []

    def rows(self, kind=COPIES):
        def study(path, data):
            self.studied.append(path)
            return base(path).encode() + data if kind.named else data

        return self.store.fill(kind, self.listing.files, study)


def on_disk(name="folder"):
    return b"".join(file.read_bytes() for file in database.index_file(name).parent.glob(f"{name}.*"))


def test_an_unchanged_file_is_not_opened_again(root, monkeypatch):
    (root / "a.md").write_bytes(b"quince")
    Run(root).rows()
    monkeypatch.delattr(Sandbox, "read")
    assert Run(root).rows() == {"a.md": b"quince"}


def test_a_moved_note_is_studied_again_only_for_what_depends_on_its_name(root):
    (root / "a.md").write_bytes(b"quince")
    (root / "b.md").write_bytes(b"medlar")
    Run(root).rows()
    Run(root).rows(NAMED)
    (root / "Fruit").mkdir()
    (root / "a.md").rename(root / "Fruit/a.md")
    (root / "b.md").rename(root / "Fruit/c.md")
    run = Run(root)
    assert run.store.missing(COPIES, run.listing.files) == []
    assert run.store.missing(NAMED, run.listing.files) == ["Fruit/c.md"]


def test_a_note_that_is_renamed_to_a_password_list_loses_its_rows(root):
    (root / "a.md").write_bytes(b"quince")
    Run(root).rows()
    (root / "a.md").rename(root / "Bank passwords.md")
    Run(root)
    assert b"quince" not in on_disk()


def test_a_rewrite_within_one_tick_of_the_clock_is_noticed(root):
    (root / "a.md").write_bytes(b"quince")
    first = Run(root, fresh=True)
    first.rows()
    (root / "a.md").write_bytes(b"medlar")
    assert Run(root, listing=first.listing).rows() == {"a.md": b"medlar"}


def test_a_rewrite_with_its_old_date_restored_is_noticed(root):
    file = root / "a.md"
    file.write_bytes(b"quince")
    before = file.stat()
    Run(root).rows()
    time.sleep(0.05)  # into another tick of the clock
    file.write_bytes(b"medlar")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Run(root).rows() == {"a.md": b"medlar"}


def test_change_times_are_read_from_a_windows_directory_listing():
    def record(step, changed, name):
        created, accessed, written = 1, 2, 3
        fields = struct.pack("<II6q3I", step, 0, created, accessed, written, changed, 9, 4096, 32, 2 * len(name), 0)
        return (fields + name.encode("utf-16-le")).ljust(step, b"\0")

    one_second_into_1970 = 11_644_473_601 * 10**7
    records = record(80, 0, "fat.md") + record(0, one_second_into_1970, "茶.md")
    assert list(read_records(records)) == [("茶.md", 10**9)]


def test_nothing_is_left_of_a_deleted_note(root):
    (root / "a.md").write_bytes(b"quince " * 5000)
    Run(root).rows()
    assert b"quince" in on_disk()
    (root / "a.md").unlink()
    Run(root)
    assert b"quince" not in on_disk()


def test_a_note_that_becomes_ignored_keeps_only_its_links(root):
    (root / "a.md").write_bytes(b"quince")
    Run(root).rows()
    Run(root).rows(LINKS)
    store = Run(root, ignores=lambda path: True).store
    store.put(COPIES, {"a.md": b"by mistake"})
    assert store.load(COPIES, ["a.md"]) == {}
    assert store.load(LINKS, ["a.md"]) == {"a.md": b"quince"}


def test_rows_of_another_version_are_made_again(root):
    (root / "a.md").write_bytes(b"quince")
    Run(root).rows()
    assert Run(root).store.missing(Kind("copies", "2"), ["a.md"]) == ["a.md"]


def test_a_cancelled_run_keeps_what_it_has_made(root):
    (root / "a.md").write_bytes(b"quince")
    (root / "b.md").write_bytes(b"medlar")

    def cancelling(paths):
        yield paths[0]
        raise Cancelled

    with pytest.raises(Cancelled):
        Run(root).store.fill(COPIES, ["a.md", "b.md"], lambda path, data: data, cancelling)
    assert Run(root).store.missing(COPIES, ["a.md", "b.md"]) == ["b.md"]


def run_sql(statement):
    def damage(file):
        with closing(sqlite3.connect(file)) as connection:
            connection.execute(statement)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database " * 100),
        lambda file: file.write_bytes(file.read_bytes()[:5000]),
        run_sql("PRAGMA user_version = 999"),
        run_sql("DROP TABLE rows_copies"),
    ],
)
def test_a_damaged_or_outdated_index_is_built_again(root, damage):
    (root / "a.md").write_bytes(b"quince")
    Run(root).rows()
    damage(database.index_file("folder"))
    assert Run(root).rows() == {"a.md": b"quince"}
    assert Run(root).store.missing(COPIES, ["a.md"]) == []


def test_with_nowhere_to_keep_it_the_index_lives_in_memory(root):
    (root / "a.md").write_bytes(b"quince")
    Path(os.environ[HOME_VARIABLE], "cache").write_text("in the way")
    run = Run(root)
    assert run.rows() == run.rows() == {"a.md": b"quince"}
    assert run.studied == ["a.md"]


@posix_only
def test_only_the_user_can_read_the_index(root):
    Run(root)
    assert database.index_file("folder").stat().st_mode & 0o077 == 0


def test_a_process_that_is_stuck_or_killed_while_writing_does_no_harm(root, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    (root / "a.md").write_bytes(b"quince")
    Run(root).rows()
    script = """if True:
        import sqlite3, sys
        index = sqlite3.connect(sys.argv[1])
        index.execute("PRAGMA cache_size = 1")
        index.execute("UPDATE rows_copies SET value = zeroblob(1000000)")
        print(flush=True)
        input()
    """
    command = [sys.executable, "-c", script, database.index_file("folder")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert Run(root).rows() == {"a.md": b"quince"}
        writer.kill()
    assert Run(root).store.load(COPIES, ["a.md"]) == {"a.md": b"quince"}


def test_a_slower_process_cannot_leave_an_old_row_behind(root):
    (root / "a.md").write_bytes(b"quince")
    slow = Run(root).store
    old = slow.read("a.md")
    (root / "a.md").write_bytes(b"mulberry")
    Run(root).rows()
    slow.put(COPIES, {"a.md": old})
    assert Run(root).rows() == {"a.md": b"mulberry"}
    assert b"quince" not in on_disk()


def contents(name):
    with closing(sqlite3.connect(database.index_file(name))) as connection:
        queries = ["path, size, content, name FROM files", "* FROM rows_copies", "* FROM rows_named"]
        return [sorted(connection.execute(f"SELECT {query}")) for query in queries]


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_moves_and_deletions_the_index_equals_a_new_one(root, seed):
    draw = random.Random(seed)
    (root / "Sub").mkdir()
    (root / "constant.md").write_bytes(b"fig")
    files = [root / folder / name for folder in ("", "Sub") for name in ("a.md", "b.md", "b.org", "密码.md")]
    for step in range(15):
        for file in draw.choices(files, k=3):
            action = draw.choice(["write", "move", "delete"]) if file.exists() else "write"
            if action == "write":
                file.write_bytes(draw.choice([b"", b"fig", b"yam", b"plum"]))
            elif action == "move":
                file.replace(draw.choice(files))
            else:
                file.unlink()
        for name in ("folder", f"new{step}"):
            run = Run(root, name=name, fresh=True)
            assert run.rows() == {path: (root / path).read_bytes() for path in run.listing.files}
            run.rows(NAMED)
        assert contents("folder") == contents(f"new{step}")
