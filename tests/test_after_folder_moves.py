"""What plans, the editor and the corrections make of a folder's line, and of its notes once it has moved."""

import pytest

from note_archiver.archiver import Archiver
from note_archiver.moving.corrections import History
from note_archiver.notes.note import Reader
from note_archiver.notes.scan import scan
from note_archiver.plan.lessons import Lessons
from tests.folders import PLAN, about, apply, files, planned, text, tidy, undo, write

LINE = "- [x] `Music/` → `Songs v1.2`"


def history_of(root):
    archiver = Archiver(root)
    listing = scan(archiver.sandbox)
    notes = Reader(archiver.sandbox, []).read(list(listing.files)).notes
    history = History(archiver.mover.journal)
    return history, history.corrections(listing, notes, lambda path: "/" not in path)


@pytest.mark.parametrize("everything", [False, True])
def test_refining_keeps_a_folders_line_and_the_folder_whole(root, everything):
    write(root, tidy("Garden", "Music") | {"new.md": about("Music", 20), PLAN: f"## Done\n{LINE}\n"})
    planned(root, refine=True, everything=everything)
    assert LINE in text(root, PLAN)
    assert apply(root).skipped == []
    assert {f"Done/Songs v1.2/mu-note-{n}.md" for n in range(8)} <= files(root)
    assert not (root / "Music").exists()


def test_the_editor_can_move_rename_and_tick_a_folders_line(root):
    write(root, {"Music/a.md": "a", PLAN: "## Done\n- [ ] `Music/`\n"})
    editor = Archiver(root).editor()
    assert editor.text_of("Music/") == "a.md"
    editor.rename_note("Music/", "Songs v1.2")
    editor.move(["Music/"], "Old")
    apply(root)
    assert files(root) == {"Old/Songs v1.2/a.md"}


def test_a_correction_outlasts_the_move_of_the_folder_that_was_wrong(root):
    write(root, tidy("Garden", "Music") | {"tune.md": about("Music", 20), "weed.md": about("Garden", 20)})
    apply(root, {"tune.md": "Music/tune.md", "weed.md": "Music/weed.md"})
    (root / "Music/weed.md").rename(root / "Garden/weed.md")
    apply(root, {"Music/": "Hobbies/Music"})
    write(root, {"Music/": ""})
    _, corrections = history_of(root)
    assert corrections.rejected == {"Garden/weed.md": "Hobbies/Music"}
    assert corrections.approved == {"Hobbies/Music/tune.md"}
    undo(root)
    assert history_of(root)[1].rejected == {"Garden/weed.md": "Music 2"}


def test_undoing_a_folders_move_is_no_verdict_on_its_notes(root):
    write(root, tidy("Music"))
    apply(root, {"Music/": "Hobbies/Music"})
    undo(root)
    _, corrections = history_of(root)
    assert (corrections.rejected, corrections.undone) == ({}, set())


def test_a_note_saved_again_at_its_old_path_is_known_to_have_moved_with_its_folder(root):
    write(root, {"Inbox/Trip/day one.md": "rain"})
    apply(root, {"Inbox/Trip/": "Travel/Trip"})
    assert history_of(root)[0].moved_from("Inbox/Trip/day one.md") == ["Travel/Trip/day one.md"]


def test_a_folders_description_goes_with_it(root):
    write(root, {"a.md": "a", PLAN: "## Music\n> songs that I play\n- [x] `a.md`\n"})
    apply(root)
    apply(root, {"Music/": "Hobbies/Songs"})
    lessons = Lessons.load(Archiver(root).state)
    assert lessons.descriptions["Hobbies/Songs"] == "songs that I play"
    assert "Hobbies/Songs/a.md" in lessons.answered


def test_the_name_of_an_ignored_note_in_a_moved_folder_is_not_listed_with_its_contents(root):
    write(root, {"F/a.md": "a", "F/divorce.md": "b", "F/.noteignore": "d*"})
    apply(root, {"F/": "G"})
    stored = [file for file in Archiver(root).state.rglob("*.jsonl") if b"divorce" in file.read_bytes()]
    assert stored == []
