"""What reaches a plan, the disk and a model, from end to end."""

import os
import re
import stat
from pathlib import Path

import pytest

from note_archiver import cache
from note_archiver.archiver import Archiver
from note_archiver.notes.note import Note
from note_archiver.notes.privacy import is_private
from note_archiver.plan.model import Scope
from note_archiver.state import HOME_VARIABLE, cache_dir
from tests.folders import PLAN, about, apply, planned, posix_only, text, tidy, undo, write
from tests.scripted import call, diligent, results, state
from tests.secret_samples import WRITTEN, unmarked

PIN = "---\narchive: false\n---\n"
LOOK_EVERYWHERE = [call("view_draft"), call("list_files"), call("search_notes", query="today")]


def loose_notes():
    return {f"{topic[:2]}{n}.md": about(topic, n) for topic in ("Garden", "Music") for n in range(4)}


def all_stored():
    files = [file for file in Path(os.environ[HOME_VARIABLE]).rglob("*") if file.is_file()]
    stored = b"\n".join(file.read_bytes() for file in files).decode(errors="replace")
    return re.sub(r"\\u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), stored)


def test_no_secret_reaches_the_plan_a_name_the_cache_a_trace_or_a_model(root, server, cli):
    notes = {}
    secrets = set()
    for number, (written, its_secrets) in enumerate(map(unmarked, WRITTEN)):
        notes[f"Untitled {number}.md"] = f"{written}\n\n# Later\n\n{about('Garden' if number % 2 else 'Music', number)}"
        secrets |= {secret for secret in its_secrets if len(secret.encode()) > 5}  # shorter ones turn up by chance
    notes["router.html"] = f"<p>{about('Garden', 0)}</p><p>Password: wovenbasket</p>"
    notes["Logins.html"] = "<p>The library one is brasslantern.</p>"
    secrets |= {"wovenbasket", "brasslantern"}
    write(root, notes)
    paths = list(notes)
    batches = [
        [call("read_file", path=path) for path in paths[start : start + 40]] for start in range(0, len(paths), 40)
    ]
    server.script = [*batches, diligent]

    printed = cli("plan", root, "--rename", "--json").stdout + text(root, PLAN)
    refined = planned(root, server.flags, rename=True)

    assert not refined.failed
    assert f"Read: {len(notes)} notes" in state(server.requests[-1])
    assert any(entry.rename for entry in refined.plan.entries.values())
    for place in (printed, refined.text, server.all_sent(), all_stored()):
        assert {secret for secret in secrets if secret.lower() in place.lower()} == set()


@posix_only
def test_only_the_user_can_read_the_cache():
    cache.remember({"key": b"value"})
    assert [stat.S_IMODE(file.stat().st_mode) for file in cache_dir().iterdir()] == [0o600]


def test_an_older_cache_is_deleted_even_beside_the_present_one():
    cache.remember({"key": b"value"})
    write(cache_dir(), {"notes-7.sqlite": "password", "notes-7.sqlite-journal": "password"})
    assert cache.recall(["key"]) == {"key": b"value"}
    assert len(list(cache_dir().iterdir())) == 1


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        ("My Journal/a.md", ""),
        ("我的日记/a.md", ""),
        ("Life/2024 Diary/March/a.md", ""),
        ("Morning Pages/a.md", ""),
        ("Morning Pages.md", ""),
        ("dream-journal.md", ""),
        ("Journal - a bad week.md", ""),
        ("journal_2024-03-01_rain.md", ""),
        ("Journal entry 12.md", ""),
        ("Diary of the move.md", ""),
        ("旅行日記（京都）.md", ""),
        ("a.md", "# Gratitude journal\n"),
        ("a.md", "# Friday, March 15th, 2024\n"),
        ("a.md", "Dear diary, it rained and rained all through the day.\n"),
        ("a.md", "#journal/2024\n"),
        ("a.md", "#日记\n"),
        ("a.md", "---\ntags:\n  - daily-note\n---\n"),
        ("a.md", "---\ntype: journal\n---\n"),
        ("a.md", '---\ncategories: ["[[Journal]]"]\n---\n'),
        ("a.md", "---\nmood: 3\n---\n"),
        ("a.org", "#+filetags: :diary:\n"),
        ("a.md", PIN),
        ("Passwords/Library.md", ""),
        ("wifi password quietowl.md", ""),
    ],
)
def test_diaries_pins_and_secret_names_are_private(path, opening):
    assert is_private(Note.of(path, opening + about("Garden", 0)))


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        ("Journalism/a.md", ""),
        ("Journal Club/a.md", ""),
        ("Journal Club.md", ""),
        ("Journal of Finance 2021.md", ""),
        ("Marketing 1 2024.md", ""),
        ("Subsidiary.md", ""),
        ("现金日记账.md", ""),
        ("a.md", "# Choosing a journal for the paper\n"),
        ("a.md", "---\njournal: Nature\ntype: journal-article\ntags: [journal-club]\n---\n"),
        ("a.md", "Put the visit in the diary, and then\n"),
    ],
)
def test_notes_that_only_sound_like_diaries_are_not(path, opening):
    assert not is_private(Note.of(path, opening + about("Garden", 0)))


def test_nothing_of_a_private_note_is_sent_not_even_its_folder(root, server):
    private = {
        "Canary pinned/a.md": PIN + about("Garden", 20),
        "Canary ignored/b.secret.md": about("Garden", 21),
        "Canary tagged/Deeper/c.md": about("Garden", 22) + "#diary",
        "Garden/canary.md": PIN + about("Garden", 23),
        "Garden/Passwords/canary bank.md": about("Garden", 24),
        "canary password quietowl.md": about("Garden", 25),
    }
    write(root, tidy("Garden", "Music") | loose_notes() | private | {".noteignore": "*.secret.md", "Empty/": ""})
    guesses = [call("read_file", path="Garden/canar.md"), call("list_files", folder="anary pinne")]
    server.script = [[*LOOK_EVERYWHERE, call("list_files", folder="Garden"), *guesses], diligent]
    assert not planned(root, server.flags).failed
    assert not re.search("canary|quietowl|Deeper|Passwords", server.all_sent(), re.IGNORECASE)
    assert "Empty" in state(server.requests[0])


def test_a_new_folder_that_is_named_after_diaries_is_not_sent(root, server):
    diaries = {f"d{n}.md": f"# Zorbington {n}\n\n{about('Boats', n)}#diary #zorbington" for n in range(5)}
    write(root, loose_notes() | diaries | {"b.md": about("Boats", 9)})
    server.script = [LOOK_EVERYWHERE, diligent]
    result = planned(root, server.flags)
    assert not result.failed
    assert result.plan.entries["d0.md"].folder not in server.all_sent()
    assert "zorbington" not in server.all_sent().lower()


def test_a_correction_does_not_name_a_private_folder(root, server):
    write(root, loose_notes() | {"Canary/a.md": PIN + "Hush."})
    apply(root, {"Ga0.md": "Canary/Ga0.md"})
    (root / "Canary/Ga0.md").rename(root / "Ga0.md")
    planned(root, server.flags)
    assert "Canary" not in server.all_sent()


def test_a_correction_does_not_name_a_private_note(root, server):
    write(root, tidy("Garden", "Music") | loose_notes() | {"canary.md": about("Garden", 30) + "#diary"})
    apply(root, {"canary.md": "Garden/canary.md"})
    undo(root)
    planned(root, server.flags)
    assert "canary" not in server.all_sent()


@pytest.mark.parametrize("change", [{"Ga0.md": PIN + about("Garden", 0)}, {".noteignore": "Ga0.md"}])
def test_a_note_that_is_pinned_or_ignored_during_the_run_is_not_read(root, server, change):
    def change_then_read(request):
        write(root, change)
        return [call("read_file", path="Ga0.md"), *LOOK_EVERYWHERE]

    write(root, loose_notes())
    server.script = [change_then_read, diligent]
    assert not planned(root, server.flags).failed
    assert about("Garden", 0).splitlines()[1] not in server.all_sent()
    assert "Ga0" not in state(server.requests[1]) + "".join(results(server.requests[1])[1:])


def test_a_note_that_is_pinned_while_consent_is_asked_is_never_named(root, server):
    def pin_then_agree(question):
        write(root, {"Ga0.md": PIN + about("Garden", 0)})
        return True

    write(root, loose_notes())
    Archiver(root, **server.flags | {"model": "big-cloud"}).plan(Scope(), pin_then_agree)
    assert "Ga1" in server.all_sent()
    assert "Ga0" not in server.all_sent()
