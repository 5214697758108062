import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.events import Notice
from note_archiver.watching import settling, watcher
from note_archiver.watching.file_events import FileEvents
from note_archiver.watching.reports import Action, Decision, Queues
from note_archiver.watching.watcher import Options, Watcher
from tests.folders import PLAN, about, eventually, files, posix_only, snapshot, text, tidy, undo, write

SONG = about("Music", 90)


class Heard(list):
    def decisions(self, path=None):
        return [event for event in self if isinstance(event, Decision) and path in (None, event.path)]

    def on(self, path, count=1):
        return eventually(lambda: self.decisions(path)[count - 1 :])[0]

    def queues(self):
        return [event for event in self if isinstance(event, Queues)][-1:]

    def says(self, words):
        return eventually(lambda: [event for event in self if isinstance(event, Notice) and words in str(event)])


@contextmanager
def watching(root, flags=None, **options):
    heard = Heard()
    running = Watcher(root, Options(**{"settle": 0.2} | options), heard.append, lambda question: True, **flags or {})
    thread = threading.Thread(target=running.run)
    thread.start()
    try:
        eventually(heard.queues)
        yield heard
        assert thread.is_alive()
    finally:
        running.stop()
        thread.join()


def passes(root, heard):
    """Another note goes through, so whatever came before it has had its turn."""
    name = f"later-{len(files(root))}.md"  # a name used before would be taken for a second save of that note
    write(root, {name: about("Money", 90)})
    assert heard.on(name).action == Action.MOVED


@pytest.fixture
def vault(root, monkeypatch):
    monkeypatch.setattr(watcher, "RETRY", 0.1)
    write(root, tidy("Garden", "Music", "Money") | {"Inbox/": ""})
    return root


@pytest.mark.parametrize("poll", [False, True])
def test_a_sure_note_is_filed_once_with_its_links_and_a_stranger_waits(vault, poll):
    with watching(vault, poll=poll) as heard:
        write(vault, {"Inbox/song.md": SONG + "[x](../Garden/ga-note-0.md)", "n.md": SONG + "[x](Garden/ga-note-0.md)"})
        write(vault, {"boat.md": about("Boats", 0)})
        assert [heard.on(path).action for path in ("Inbox/song.md", "n.md", "boat.md")] == [
            Action.MOVED,
            Action.MOVED,
            Action.WAITS,
        ]
        passes(vault, heard)
        assert len(heard.decisions()) == 4
    assert text(vault, "Music/n.md").endswith("[x](../Garden/ga-note-0.md)")
    undo(vault, heard.on("n.md").run)
    assert {"n.md", "Music/song.md", "boat.md", "Inbox"} <= snapshot(vault).keys()


def test_a_dry_run_only_reports(vault):
    with watching(vault, dry_run=True) as heard:
        write(vault, {"n.md": SONG})
        before = snapshot(vault)
        assert heard.on("n.md").action == Action.WOULD_MOVE
    assert snapshot(vault) == before


def test_notes_from_before_the_first_start_wait_and_later_ones_are_picked_up(vault):
    write(vault, {"old.md": SONG})
    with watching(vault) as heard:
        (vault / "old.md").rename(vault / "older.md")
        passes(vault, heard)
    write(vault, {"older.md": SONG + "Edited.", "new.md": about("Music", 91)})
    with watching(vault) as heard:
        assert heard.on("new.md").action == Action.MOVED
        passes(vault, heard)
    assert "older.md" in files(vault)


def test_it_needs_folders_and_will_not_run_twice(vault, tmp_path):
    (tmp_path / "flat").mkdir()
    with pytest.raises(ArchiverError, match="Make a plan"):
        Watcher(tmp_path / "flat", Options(), print, bool).run()
    with watching(vault), pytest.raises(ArchiverError, match="already being watched"):
        Watcher(vault, Options(), print, bool).run()


def atomic_save(note):
    note.with_suffix(".tmp").write_text(SONG)
    note.with_suffix(".tmp").rename(note)


def slow_copy(note):
    with note.open("w") as file:
        for line in SONG.splitlines(keepends=True):
            file.write(line)
            file.flush()
            time.sleep(0.4)  # longer than it takes to settle


def vim(note):
    (swap := note.with_name(f".{note.name}.swp")).touch()
    note.write_text(SONG[:40])
    time.sleep(0.5)
    note.rename(backup := note.with_name(f"{note.name}~"))
    note.write_text(SONG)
    backup.unlink()
    swap.unlink()


def template(note):
    (new := note.with_name("Untitled.md")).touch()
    time.sleep(0.5)
    new.write_text(SONG)
    new.rename(note)


@pytest.mark.parametrize("arrive", [atomic_save, vim, template, *[slow_copy] * (sys.platform == "linux")])
def test_however_a_note_arrives_it_is_moved_whole_and_once(vault, arrive):
    with watching(vault) as heard:
        arrive(vault / "song.md")
        eventually(lambda: (vault / "Music/song.md").exists())
        passes(vault, heard)
    assert (vault / "Music/song.md").read_text() == SONG
    assert [decision.action for decision in heard.decisions("song.md")] == [Action.MOVED]


def test_a_note_being_written_in_place_waits_longer_than_one_that_arrived_whole(vault, monkeypatch):
    monkeypatch.setattr(settling, "ARRIVED_WHOLE", 0.5)
    with watching(vault, settle=None) as heard:
        write(vault, {"typed.md": SONG[:20]})
        eventually(lambda: "typed.md" in heard.queues()[0].settling)
        write(vault, {"typed.md": SONG})
        passes(vault, heard)
        passes(vault, heard)
    assert heard.decisions("typed.md") == []


def test_a_note_that_was_empty_and_is_then_filled_waits_long_even_when_polled(vault, monkeypatch):
    monkeypatch.setattr(settling, "ARRIVED_WHOLE", 0.2)
    monkeypatch.setattr(watcher, "RESCAN", 0.1)
    with watching(vault, settle=None, poll=True) as heard:
        write(vault, {"typed.md": ""})
        assert heard.on("typed.md").action == Action.STAYS
        write(vault, {"typed.md": SONG})
        eventually(lambda: "600 seconds" in str(heard.queues()[0].settling.get("typed.md")))


def test_a_note_that_is_open_in_obsidian_waits_until_it_is_closed(vault):
    tab = {"main": {"children": [{"state": {"type": "markdown", "state": {"file": "n.md"}}}]}}
    write(vault, {".obsidian/workspace.json": json.dumps(tab)})
    with watching(vault) as heard:
        write(vault, {"n.md": SONG})
        passes(vault, heard)
        assert heard.decisions("n.md") == []
        write(vault, {".obsidian/workspace.json": '{"lastOpenFiles": ["n.md"]}'})
        assert heard.on("n.md").action == Action.MOVED


def test_a_save_to_the_old_path_keeps_both_versions_but_a_new_untitled_is_filed(vault):
    with watching(vault) as heard:
        for count, words in enumerate([about("Garden", 90), SONG, SONG + "More."], 1):
            write(vault, {"Untitled.md": words})
            heard.on("Untitled.md", count)
    assert [decision.action for decision in heard.decisions()] == [Action.MOVED, Action.MOVED, Action.WAITS]
    assert "both versions are kept" in heard.decisions()[-1].detail
    assert (text(vault, "Music/Untitled.md"), text(vault, "Untitled.md")) == (SONG, SONG + "More.")


@pytest.mark.parametrize("back", ["by hand", "by undo", "never ours"])
def test_a_note_that_the_user_takes_back_is_not_moved_again(vault, back):
    with watching(vault) as heard:
        write(vault, {"n.md": SONG})
        heard.on("n.md")
        name = "mu-note-0.md" if back == "never ours" else "n.md"
        undo(vault) if back == "by undo" else (vault / "Music" / name).rename(vault / name)
        assert heard.on(name, 1 + (name == "n.md")).action == Action.WAITS
    assert name in files(vault)


def test_a_dropped_folder_a_burst_and_bad_files_are_all_handled(vault, tmp_path):
    write(tmp_path, {f"drop/{n}.md": about("Garden", 100 + n) for n in range(130)} | {"drop/blob.md": bytes(range(99))})
    with watching(vault) as heard:
        shutil.move(tmp_path / "drop", vault / "Inbox")
        write(vault, {"2026-05-06.md": SONG, "pinned.md": f"---\narchive: false\n---\n{SONG}"})
        eventually(lambda: len(heard.decisions()) == 133, seconds=150)
    assert {d.path for d in heard.decisions() if d.action != Action.MOVED} == {
        "Inbox/drop/blob.md",
        "2026-05-06.md",
        "pinned.md",
    }
    assert len(Archiver(vault).runs()) == 130


def test_lost_events_are_made_up_for_by_looking_again(vault, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN", 0.2)
    monkeypatch.setattr(FileEvents, "on_any_event", lambda self, event: None)
    with watching(vault) as heard:
        passes(vault, heard)


def test_nothing_moves_while_links_are_unknown(vault, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN", 0.2)
    write(vault, {"Garden/.far.md.icloud": ""})
    with watching(vault) as heard:
        write(vault, {"n.md": SONG})
        assert "unknown" in heard.on("n.md").detail
        (vault / "Garden/.far.md.icloud").unlink()
        assert heard.on("n.md", 2).action == Action.MOVED


@posix_only
def test_it_outlasts_the_folder_going_away(vault, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN", 0.2)
    with watching(vault) as heard:
        away = vault.rename(vault.with_name("away"))
        heard.says("is gone")
        away.rename(vault)
        passes(vault, heard)


def test_doubtful_notes_go_to_the_model_only_when_asked_and_within_the_days_tokens(vault, server):
    with watching(vault, server.flags) as heard:
        write(vault, {"boat.md": about("Boats", 0)})
        heard.on("boat.md")
        passes(vault, heard)
    assert server.requests == []
    with watching(vault, server.flags | {"daily_tokens": 9000}, ask_model=True) as heard:
        write(vault, {"star.md": about("Stars", 0)})
        heard.says(f"is in {PLAN}")
        write(vault, {"comet.md": about("Stars", 1)})
        heard.says("tokens are spent")
    assert len(server.requests) == 2
    assert {"boat.md", "star.md", PLAN} <= files(vault)


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_prints_a_line_for_each_decision_and_stops_cleanly(vault, number):
    command = [sys.executable, "-m", "note_archiver", "watch", str(vault), "--settle", "0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert "Watching" in process.stderr.readline()
        write(vault, {"n.md": SONG})
        assert "moved  n.md → Music/n.md" in process.stdout.readline()
        os.kill(process.pid, number)
        assert (process.wait(20), process.stderr.read()) == (0, "Stopped.\n")
