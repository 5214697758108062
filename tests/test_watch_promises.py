"""Watch decides as a plan does, and each Never in its manual outlasts a restart."""

import json
import os
import shutil
import time

import pytest

from note_archiver.archiver import Archiver
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version
from note_archiver.reasons.sorting import Placed
from note_archiver.reasons.watching import Waits
from note_archiver.watching import state_file, watcher
from note_archiver.watching.reports import Action
from note_archiver.watching.settling import visibly_open
from tests.folders import PLAN, about, apply, entries, eventually, files, planned, text, tidy, write
from tests.test_watching import SONG, passes, watching


@pytest.fixture
def vault(root, monkeypatch):
    monkeypatch.setattr(watcher, "RETRY", 0.1)
    monkeypatch.setattr(state_file, "GRACE", 0.1)
    write(root, tidy("Garden", "Music", "Money"))
    return root


@pytest.fixture(params=["real inodes", "inodes all 0"])
def any_drive(request, monkeypatch):
    if request.param == "inodes all 0":
        monkeypatch.setattr(Version, "of", classmethod(lambda cls, info: cls(info.st_size, info.st_mtime_ns, 0)))


def watch_once(root):
    with watching(root):
        pass


def verdict_at_next_start(root, path):
    with watching(root) as heard:
        return heard.on(path)


def carry(root, old, new, edit=lambda words: words):
    """As a sync does it, with a new file in place of the old."""
    write(root, {new: edit(text(root, old))})
    (root / old).unlink()


def reworded(words):
    return "A first line.\n" + words.replace("today", "tonight", 1) + "And a riff for the chorus.\n"


def test_watch_moves_what_a_plan_is_sure_of_and_to_the_same_folders(vault):
    write(vault, {".note-archiver.toml": 'rules = [{tag = "bill", folder = "money/Bills"}]', ".noteignore": "skip.md"})
    watch_once(vault)
    arrivals = {f"{topic} idea.md": about(topic, 90) for topic in ("Garden", "Music", "Boats")}
    arrivals |= {"gas.md": about("Stars", 1) + "#bill", "skip.md": SONG, "2031-02-03.md": SONG, "blank.md": ""}
    write(vault, arrivals | {"pin.md": f"---\narchive: false\n---\n{SONG}"})
    sure = {path: f"{entry.folder}/{path}" for path, entry in entries(vault).items() if entry.sure}
    with watching(vault) as heard:
        eventually(lambda: len(heard.decisions()) == 8)
    assert {decision.path: decision.target for decision in heard.decisions() if decision.target} == sure
    assert set(sure.values()) == {"Garden/Garden idea.md", "Music/Music idea.md", "Money/Bills/gas.md"}


def test_rules_alone_are_enough_to_watch_by(root):
    write(root, {".note-archiver.toml": 'rules = [{tag = "bill", folder = "Bills"}]'})
    with watching(root) as heard:
        write(root, {"gas.md": about("Money", 1) + "#bill", "song.md": SONG})
        assert (heard.on("gas.md").target, heard.on("song.md").action) == ("Bills/gas.md", Action.WAITS)


def test_this_years_papers_are_not_filed_into_an_archive(vault):
    papers = "Tax return {}: collect the payslips, the receipts for deductions and the refund statement, part {}."
    write(vault, {f"4 Archive/Taxes 2024/Tax papers {n}.md": papers.format(2024, n) for n in range(3)})
    write(vault, {"1 Projects/Taxes 2026/Deadline.md": "File the tax return by the end of April."})
    with watching(vault) as heard:
        write(vault, {"Tax documents 2026.md": papers.format(2026, 1)})
        assert heard.on("Tax documents 2026.md").target in (None, "1 Projects/Taxes 2026/Tax documents 2026.md")


@pytest.mark.usefixtures("any_drive")
@pytest.mark.parametrize("filed_by", ["the user", "the watcher", "a plan"])
@pytest.mark.parametrize("how", ["as it is", "renamed and edited"])
def test_a_note_taken_out_while_the_watcher_is_stopped_stays_out(vault, filed_by, how):
    with watching(vault) as heard:
        if filed_by == "the user":
            write(vault, {"Music/n.md": SONG})
        if filed_by == "the watcher":
            write(vault, {"n.md": SONG})
            heard.on("n.md")
    if filed_by == "a plan":
        write(vault, {"n.md": SONG})
        apply(vault, {"n.md": "Music/n.md"})
    if how == "as it is":
        (vault / "Music/n.md").rename(vault / "out.md")
    else:
        carry(vault, "Music/n.md", "out.md", reworded)
    assert verdict_at_next_start(vault, "out.md").reason == Waits.TAKEN_OUT(folder="Music")
    carry(vault, "out.md", "still out.md", reworded)
    assert verdict_at_next_start(vault, "still out.md").reason == Waits.TAKEN_OUT(folder="Music")


def test_a_note_taken_out_of_a_folder_that_is_not_read_stays_out(vault):
    write(vault, {"Archive/n.md": SONG})
    watch_once(vault)
    (vault / "Archive/n.md").rename(vault / "out.md")
    assert verdict_at_next_start(vault, "out.md").reason == Waits.TAKEN_OUT(folder="Archive")


def test_a_chinese_note_is_known_again_after_an_edit(vault):
    words = "周三晚上在地下室排练，先把副歌的和声对一遍，再定鼓手进来的位置。"
    write(vault, {"Music/排练.md": words, ".note-archiver.toml": 'rules = [{text = "副歌", folder = "Music"}]'})
    watch_once(vault)
    carry(vault, "Music/排练.md", "下周.md", lambda old: old.replace("周三", "周五") + "记得带琴弦。")
    assert verdict_at_next_start(vault, "下周.md").action is Action.WAITS


def test_a_note_unticked_in_an_applied_plan_stays_through_later_plans_until_it_changes(vault):
    watch_once(vault)
    write(vault, {"keep.md": SONG, "go.md": about("Music", 91), "later.md": about("Garden", 90)})
    write(vault, {PLAN: "## Music/\n- [ ] `keep.md`\n- [x] `go.md`\n"})
    apply(vault)
    apply(vault, {"later.md": "Garden/later.md"})
    assert entries(vault)["keep.md"].reason == Placed.DECLINED()
    assert verdict_at_next_start(vault, "keep.md").reason == Placed.DECLINED()
    carry(vault, "keep.md", "kept.md")
    assert verdict_at_next_start(vault, "kept.md").reason == Placed.DECLINED()
    write(vault, {"kept.md": SONG + about("Music", 92)})
    assert verdict_at_next_start(vault, "kept.md").action is Action.MOVED


def test_a_note_unticked_in_a_plan_that_then_moves_nothing_stays(vault):
    watch_once(vault)
    write(vault, {"keep.md": SONG})
    write(vault, {PLAN: planned(vault).text.replace("[x]", "[ ]")})
    apply(vault)
    assert verdict_at_next_start(vault, "keep.md").reason == Waits.UNTICKED()


@pytest.mark.usefixtures("any_drive")
@pytest.mark.parametrize("name", ["Setlist.md", "Untitled.md"])
def test_a_note_from_before_the_first_start_still_waits_after_it_was_away(vault, name):
    write(vault, {name: SONG})
    with watching(vault) as heard:
        (vault / name).unlink()
        time.sleep(0.4)
        passes(vault, heard)
        write(vault, {name: SONG})
        assert heard.on(name).reason == Waits.FROM_BEFORE()
    (vault / name).unlink()
    watch_once(vault)
    write(vault, {name: reworded(SONG)})
    with watching(vault) as heard:
        passes(vault, heard)
        assert eventually(lambda: heard.queues()[0].review) == {name: Waits.FROM_BEFORE()}


def test_a_note_that_was_in_the_cloud_at_the_first_start_waits_too(vault):
    write(vault, {".n.md.icloud": ""})
    with watching(vault) as heard:
        (vault / ".n.md.icloud").unlink()
        write(vault, {"n.md": SONG})
        assert heard.on("n.md").reason == Waits.FROM_BEFORE()


@pytest.mark.usefixtures("any_drive")
@pytest.mark.parametrize("old", ["loose at the first start", "filed by us"])
def test_a_new_untitled_is_filed_though_it_may_have_the_inode_of_a_deleted_one(vault, old):
    write(vault, {"Untitled.md": about("Garden", 90)})
    if old == "filed by us":
        apply(vault, {"Untitled.md": "Garden/Untitled.md"})
    watch_once(vault)
    (vault / ("Garden/Untitled.md" if old == "filed by us" else "Untitled.md")).unlink()
    write(vault, {"Untitled.md": SONG})
    assert entries(vault)["Untitled.md"].sure
    assert verdict_at_next_start(vault, "Untitled.md").target == "Music/Untitled.md"


def test_a_scratch_pad_stays_however_often_it_is_rewritten(vault):
    write(vault, {"scratch.md": about("Garden", 90)})
    watch_once(vault)
    write(vault, {"scratch.tmp": SONG})
    os.replace(vault / "scratch.tmp", vault / "scratch.md")
    with watching(vault) as heard:
        passes(vault, heard)
    assert "scratch.md" in files(vault)


@pytest.mark.parametrize("name", ["Setlist.md", "Untitled.md"])
def test_a_save_to_the_old_path_after_a_restart_is_kept_there(vault, name):
    with watching(vault) as heard:
        write(vault, {name: SONG})
        heard.on(name)
    (vault / "Music" / name).rename(vault / "Music/Friday.md")
    write(vault, {name: SONG + "Typed in the editor that still had it open."})
    assert verdict_at_next_start(vault, name).reason == Waits.SAVED_AGAIN(path="Music/Friday.md")


def test_the_first_format_of_the_state_file_is_carried_over(vault):
    write(vault, {"held.md": SONG, "doubt.md": about("Boats", 0), "new.md": about("Garden", 90)})
    waiting = {
        "held.md": [Version.of((vault / "held.md").stat()), "(you took it out of Music)", True],
        "doubt.md": [Version.of((vault / "doubt.md").stat()), "(like none of your folders)", False],
    }
    spent = {time.strftime("%Y-%m-%d"): 77}
    file = Archiver(vault).state / "watch.json"
    file.write_text(json.dumps({"format": 1, "waiting": waiting, "spent": spent}))
    with watching(vault) as heard:
        assert heard.on("new.md").action is Action.MOVED
        review = {path: str(reason) for path, reason in heard.queues()[0].review.items()}
    assert review == {"held.md": "you took it out of Music", "doubt.md": "like none of your folders"}
    assert json.loads(file.read_text()).items() >= {"format": 2, "spent": spent}.items()
    carry(vault, "held.md", "renamed.md", reworded)
    assert verdict_at_next_start(vault, "renamed.md").action is Action.WAITS


def test_with_its_records_damaged_the_watcher_starts_as_for_the_first_time(vault):
    watch_once(vault)
    (Archiver(vault).state / "known-notes.json").write_text("{")
    shutil.move(vault / "Music/mu-note-0.md", vault)
    with watching(vault) as heard:
        assert heard.queues()[0].review == {"mu-note-0.md": Waits.FROM_BEFORE()}


@pytest.mark.parametrize(
    ("name", "lock"),
    [("Plan.docx", "~$Plan.docx"), ("Minutes.docx", "~$inutes.docx"), ("Spring budget.docx", "~$ring budget.docx")],
)
def test_a_document_with_words_lock_file_is_open(root, name, lock):
    write(root, {name: "", lock: "", "Other.docx": ""})
    assert visibly_open([name, "Other.docx"], Sandbox(root)) == {name}


def test_notes_that_a_plan_takes_for_a_new_subject_are_not_filed_one_by_one(root):
    write(root, tidy("Garden", "Music", "Money", each=12))
    choir = "Choir alto soprano hymn descant.\n" * 5
    write(root, {f"Choir {n}.md": about("Music", 90 + n).splitlines(keepends=True)[0] + choir for n in range(6)})
    doubted = [path for path, entry in entries(root).items() if not entry.sure]
    pipeline = Archiver(root).pipeline()
    pipeline.list_files()
    pipeline.read_notes()
    assert not any(pipeline.sort_new([pipeline.reading.notes[path]])[0].sure for path in doubted)


@pytest.mark.usefixtures("any_drive")
def test_a_plan_knows_an_untitled_note_that_was_edited_and_moved_back(vault):
    write(vault, {"Untitled.md": SONG})
    apply(vault, {"Untitled.md": "Music/Untitled.md"})
    carry(vault, "Music/Untitled.md", "Untitled.md", reworded)
    assert entries(vault)["Untitled.md"].reason == Placed.MOVED_BACK()


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to move an open file")
def test_a_note_that_another_program_holds_is_filed_once_it_lets_go(vault, monkeypatch):
    monkeypatch.setattr(watcher, "RESCAN", 0.5)
    with watching(vault) as heard:
        write(vault, {"n.md": SONG})
        with (vault / "n.md").open():
            assert heard.on("n.md").action is Action.POSTPONED
        assert heard.on("n.md", 2).action is Action.MOVED


def test_the_watcher_keeps_no_path_of_an_ignored_note_and_still_knows_it(vault):
    write(vault, {"lawyer.md": about("Music", 70), "Divorce/costs.md": about("Music", 71)})
    watch_once(vault)
    write(vault, {".noteignore": "Divorce/\nlawyer.md"})
    assert verdict_at_next_start(vault, "lawyer.md").reason.cause is Waits.IGNORED
    for name in ("known-notes.json", "watch.json"):
        stored = (Archiver(vault).state / name).read_text("utf-8").lower()
        assert not [word for word in ("lawyer", "divorce", "costs") if word in stored]
    (vault / ".noteignore").unlink()
    carry(vault, "Divorce/costs.md", "costs.md", reworded)
    assert verdict_at_next_start(vault, "costs.md").reason.cause is Waits.WAS_IGNORED
    assert "lawyer.md" in files(vault)
