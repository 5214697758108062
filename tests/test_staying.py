"""What is left where it is, and which folders receive no notes."""

import json
import unicodedata

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.notes.config import read_settings
from note_archiver.notes.diaries import is_date_name, is_diary_folder
from note_archiver.notes.names import says_nothing
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan, why_unlisted
from note_archiver.notes.survey import survey
from note_archiver.reasons.files import Misconfigured, Owned, Unlisted, Unread
from tests.folders import about, apply, entries, files, planned, posix_only, tidy, write
from tests.test_watching import watching


def surveyed(root, contents):
    """`contents` is a dict, or just the paths."""
    write(root, contents if isinstance(contents, dict) else dict.fromkeys(contents, "words"))
    sandbox = Sandbox(root)
    return survey(sandbox, read_settings(sandbox), scan(sandbox))


def decomposed(name):
    return unicodedata.normalize("NFD", name)


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("Santé/", decomposed("Santé/a.md")),
        (decomposed("Santé/"), "Santé/a.md"),
        ("family/", "Family/a.md"),
        ("*.DRAFT.md", "a.draft.md"),
        ("Work\\Reviews", "Work/Reviews/a.md"),
        ("Family\\", "Family/a.md"),
        ("Work\\*.md", "Work/a.md"),
        (".\\Family\\a.md", "Family/a.md"),
        ("./Family", "Family/a.md"),
        ("  Family/ \t", "Family/a.md"),
        ("\u3000家庭／\u3000", "家庭/a.md"),
        ("[2023] Court/", "[2023] Court/a.md"),
        ("Work\\[hr]\\", "Work/[hr]/a.md"),
        ("\\[hr\\].md", "[hr].md"),
        ("letter[0-9].md", "letter4.md"),
        ("\\#1 fan.md", "#1 fan.md"),
        ("Issue #4.md", "Issue #4.md"),
        ('"Our house/"', "Our house/a.md"),
        ("Family/  # not for the model", "Family/a.md"),
        ("\ufeffFamily/", "Family/a.md"),
        ("{root}/Family", "Family/a.md"),
    ],
)
def test_an_ignore_pattern_works_as_people_write_it(root, line, path):
    found = surveyed(root, {".noteignore": line.format(root=root) + "\r\n", path: "x", "Open/b.md": "x", "c.md": "x"})
    assert (found.loose, found.filed, found.staying) == (["c.md"], ["Open/b.md"], {})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk", "big5"])
@pytest.mark.parametrize("name", [".noteignore", ".noteignore.txt"])
def test_an_ignore_file_works_as_notepad_saves_it(root, name, encoding):
    found = surveyed(root, {name: "私人/".encode(encoding), "私人/a.md": "x", "Open/b.md": "x"})
    assert (found.filed, found.folders) == (["Open/b.md"], ["Open"])


@pytest.mark.parametrize(
    "rules",
    [{"Work/.noteignore": "/Reviews"}, {"../.noteignore": "notes/Work/Reviews/"}, {"../.noteignore": "reviews"}],
)
def test_an_ignore_file_counts_in_a_subfolder_and_above_the_notes(root, rules):
    found = surveyed(root, rules | {"Work/Reviews/a.md": "x", "Work/b.md": "x"})
    assert (found.filed, found.folders) == (["Work/b.md"], ["Work"])


def test_an_ignored_folder_is_sorted_if_it_is_the_one_that_was_chosen(root):
    assert surveyed(root, {"../.noteignore": "notes/", "a.md": "x"}).loose == ["a.md"]


def test_an_ignore_file_that_is_only_in_the_cloud_is_not_passed_over(root):
    with pytest.raises(ArchiverError, match="noteignore: in the cloud"):
        surveyed(root, ["..noteignore.icloud", "a.md"])


def test_an_exception_and_an_anchor_still_count(root):
    patterns = {".note-archiver.toml": "ignore = ['*.txt', '!Keep.txt', './b.md']"}
    found = surveyed(root, dict.fromkeys(["a.txt", "keep.txt", "b.md", "Inbox/b.md"], "x") | patterns)
    assert found.loose == ["Inbox/b.md", "keep.txt"]


@pytest.mark.parametrize(
    "rules",
    [
        {".git/": "", ".gitignore": "Inbox/"},
        {".git/": "", ".gitignore": "/inbox/*\n!/Inbox/.gitkeep"},
        {".git/": "", "Inbox/.gitignore": "*"},
        {".git/info/exclude": "Inbox"},
        {".git/config": "[core]\n\texcludesFile = ../everywhere  # mine\n", "../everywhere": "Inbox/"},
        {".git/": "", ".gitignore": "**/Inbox/?.md\n!Inbox/"},
        {".git/": "", ".gitignore": "[H-J]nbox\n!*.md", "Inbox/.gitignore": "!a.md"},
        {"../.git/": "", "../.gitignore": "notes/Inbox/"},
        {".git/": "", ".gitignore": "/*\n!/Work/\n!/b.md"},
        {".git": "gitdir: ../main/trees/a", "../main/trees/a/commondir": "../..\n", "../main/info/exclude": "Inbox/"},
    ],
)
def test_a_note_that_git_ignores_is_not_made_committable(root, rules):
    found = surveyed(root, rules | dict.fromkeys(["Inbox/a.md", "b.md", "Work/c.md"], "x"))
    assert found.staying == {"Inbox/a.md": Owned.KEPT_OUT_OF_GIT()}
    assert (found.loose, found.folders) == (["b.md"], ["Work"])


@pytest.mark.parametrize(
    "rules",
    [
        {".gitignore": "Inbox/"},
        {"../.git/": "", "../.gitignore": "notes/"},
        {"../.git/info/exclude": "*"},
        {".git/": "", ".gitignore": "*.md"},
        {".git/": "", ".gitignore": "a.*\n\\\n!", "Inbox/.gitignore": "!a.md"},
    ],
)
def test_a_note_is_sorted_if_git_would_see_no_difference(root, rules):
    found = surveyed(root, rules | {"Inbox/a.md": "x", "Work/c.md": "x"})
    assert (found.loose, found.folders) == (["Inbox/a.md"], ["Work"])


def test_a_folder_that_git_ignores_neither_gives_nor_takes_notes(root):
    found = surveyed(root, {".git/": "", ".gitignore": "Mine/", "Mine/a.md": "x", "Work/c.md": "x"})
    assert (found.filed, found.folders) == (["Work/c.md"], ["Work"])


@pytest.mark.parametrize("package", ["Scones.rtfd", "Memoir.scriv", "Flyer.PAGES", "Idea.textbundle"])
def test_a_package_is_one_document(root, package):
    inside = [f"Inbox/{package}/TXT.rtf", f"Inbox/{package}/Data/a.txt"]
    found = surveyed(root, [*inside, f"{package}/Data/b.txt", "Work/c.md"])
    assert (found.loose, found.filed, found.folders) == ([], ["Work/c.md"], ["Work"])
    assert apply(root, {inside[1]: "Work/a.txt"}).held == 1
    assert set(inside) <= files(root)


def test_a_folder_note_or_an_index_stays(root):
    staying = ["rust.md", "Dev/Shell.md", "Shell.md", "Dev/Dev.md", "Topics/Rust.md", "Cooking MOC.md", "MOCs/Art.md"]
    moving = ["Inbox/Rust.md", "hike.md", "images.txt.md"]
    found = surveyed(root, [*staying, *moving, "Rust/a.md", "Dev/Shell/b.md", "hike/ridge.png", "hike/permit.pdf"])
    assert (found.loose, found.filed) == (moving, ["Dev/Shell/b.md", "Rust/a.md"])
    assert found.folders == ["Dev", "Dev/Shell", "Rust", "Topics"]
    assert found.staying["rust.md"] == Owned.FOLDER_NOTE()


def test_a_note_that_others_name_as_their_category_stays(root):
    fields = [
        '---\ncategories:\n  - "[[Allotment]]"\n---\n',
        "up:: [[allotment|Plot]]\n",
        "parent: [[Allotment#Beds]]\n",
    ]
    members = {f"Garden/m{n}.md": field + about("Garden", 50 + n) + "[[Mulch]]" for n, field in enumerate(fields)}
    write(
        root, tidy("Garden", "Music") | members | {"Allotment.md": about("Garden", 90), "Mulch.md": about("Garden", 91)}
    )
    found = entries(root)
    assert (found["Allotment.md"].folder, found["Allotment.md"].reason) == (None, Owned.HUB())
    assert found["Mulch.md"].folder == "Garden"


@pytest.mark.parametrize(
    "archive",
    [
        "Archive",
        "4 Archive",
        "04_Archives",
        "Old",
        "归档",
        "4-已归档",
        "Projects/_archived",
        "99 Done",
        "zz_Archive",
        "🗄️ Archive",
        "Archive 2023",
        "2023年归档",
        "Work (old)",
        "Completed projects",
        "Backup 2023",
        "Trash",
        "回收站",
    ],
)
def test_an_archive_neither_gives_nor_takes_notes(root, archive):
    found = surveyed(root, ["Projects/Move 2026/a.md", *(f"{archive}/Move 2021/{n}.md" for n in range(3))])
    assert (found.filed, found.folders) == (["Projects/Move 2026/a.md"], ["Projects", "Projects/Move 2026"])
    assert found.is_archived(f"{archive.upper()}/New")
    assert not found.may_receive(f"{archive}/New")


@pytest.mark.parametrize("name", ["Old English", "Getting Things Done", "Internet Archive", "Gold", "Archive formats"])
def test_a_subject_is_not_taken_for_an_archive(root, name):
    assert name in surveyed(root, [f"{name}/a.md", "Work/b.md"]).folders


def test_an_archive_that_holds_nearly_everything_is_the_library(root):
    library = [f"Archive/Birds/{n}.md" for n in range(30)]
    found = surveyed(root, [*library, "Archive/Old/a.md", "Scraps/b.md"])
    assert found.folders == ["Archive", "Archive/Birds", "Scraps"]
    assert surveyed(root, ["1 Projects/c.md"]).folders == ["1 Projects", "Scraps"]


def test_what_is_done_inside_the_inbox_stays_done(root):
    found = surveyed(root, ["Inbox/a.md", "Inbox/Done/b.md"])
    assert (found.loose, found.staying) == (["Inbox/a.md"], {"Inbox/Done/b.md": Owned.ARCHIVED()})


def test_the_watcher_keeps_to_archives_git_and_hubs_as_a_plan_does(root):
    archived = {f"4 Archive/{path}": words for path, words in tidy("Boats").items()}
    members = {f"Garden/m{n}.md": "up:: [[Allotment]]\n" + about("Garden", 50 + n) for n in range(3)}
    write(root, tidy("Garden", "Music", "Money") | archived | members | {".git/": "", ".gitignore": "/mine.md"})
    staying = {"boat.md": about("Boats", 90), "mine.md": about("Music", 90), "Allotment.md": about("Garden", 90)}
    with watching(root) as heard:
        write(root, staying | {"song.md": about("Music", 91)})
        for path in (*staying, "song.md"):
            heard.on(path)
    assert {*staying, "Music/song.md"} <= files(root)


def test_only_a_rule_or_a_typed_line_sends_a_note_to_the_archive(root):
    archived = {f"Archive/{path}": words for path, words in tidy("Boats").items()}
    loose = {"a.md": about("Boats", 90), "paid.md": about("Money", 90)}
    rule = {".note-archiver.toml": '[[rules]]\nfolder = "Archive"\nname = "paid"'}
    write(root, tidy("Garden", "Music") | archived | loose | rule)
    assert {path: e.folder for path, e in entries(root, everything=True).items() if e.ticked} == {"paid.md": "Archive"}
    assert "Archive/Boats" in Archiver(root).editor().existing
    apply(root, {"a.md": "Archive/Boats/a.md"})
    assert "Archive/Boats/a.md" in files(root)


@pytest.mark.parametrize(
    "name",
    [
        "My Journal",
        "我的日记",
        "日記",
        "01 Daily Notes",
        "2024 Diary",
        "Diary_2024",
        "Morning Pages",
        "📓 Dream journal",
        "daily-notes",
        "Journal (private)",
        "2023年日记",
        "Journal entries",
        "Reisetagebuch",
        "Daily",
    ],
)
def test_a_diary_is_known_by_its_folder(name):
    assert is_diary_folder(name)


@pytest.mark.parametrize("name", ["Journalism", "Journal Club", "Subsidiary", "Academic journals", "Daily standup"])
def test_other_folders_are_no_diaries(name):
    assert not is_diary_folder(name)


def test_a_daily_note_is_named_by_a_date_alone():
    assert all(map(is_date_name, ["2025-02-07", "Sept 3rd, 2025", "7 February 2025", "2025年2月7日 周五", "2025-W06"]))
    assert not any(map(is_date_name, ["Marketing 1 2024", "Decisions 2 2025", "3 Novels 2025", "2025-02-07 Standup"]))


@pytest.mark.parametrize(
    "name",
    [
        "K8s",
        "12306",
        "AAA",
        "EC2",
        "ec2",
        "i18n",
        "401k",
        "S3",
        "s3",
        "B12",
        "3D",
        "Q3",
        "P0",
        "Vue3",
        "5G",
        "a11y",
        "H264",
        "W2",
        "R",
        "Git",
        "C++",
        "红烧肉",
    ],
)
def test_a_short_term_is_a_name(name):
    assert not says_nothing(f"{name}.md")


@pytest.mark.parametrize(
    "name",
    [
        "a1",
        "b2_tmp",
        "n1",
        "n123",
        "c3",
        "d4",
        "qq",
        "tmp2",
        "Untitled 3",
        "Final_V2",
        "新建文本文档",
        "111",
        "7f3a09bc",
    ],
)
def test_filler_says_nothing(name):
    assert says_nothing(f"{name}.md")


def test_copies_and_lock_files_of_other_apps_are_not_notes(root):
    found = surveyed(root, ["a-NSConflict-me.md", "~$nutes of May.docx", "Work (conflicted copy)/b.md", "c.md"])
    assert (found.loose, found.filed, found.folders, found.staying) == (["c.md"], [], [], {})


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("Ideas.tmp/a.md", Unlisted.TEMPORARY),
        ("Work/~$a.md", Unlisted.TEMPORARY),
        ("冲突副本/a.md", Unlisted.CONFLICT_COPY),
        ("Memoir.scriv/Files/a.md", Unlisted.PACKAGE),
        ("d/" * 41 + "a.md", Unread.TOO_DEEP),
    ],
)
def test_a_path_that_a_scan_would_miss_is_known_beforehand(path, cause):
    assert why_unlisted(path).cause is cause
    assert why_unlisted("d/" * 40 + "a.md") is None


def test_a_misspelt_inbox_is_named(root):
    found = surveyed(root, {".note-archiver.toml": "inbox = ['Captrue', '.\\new\\ ']", "Capture/": "", "New/": ""})
    assert found.inboxes == ["New"]
    assert found.remarks == [Misconfigured.INBOX_MISSPELT(inbox="Captrue", folder="Capture")]
    assert planned(root).plan.remarks == found.remarks


@posix_only
@pytest.mark.parametrize("name", ["a\\b", "~", "C:", " x ", "two\nlines", "`", "...x", "con", "a.md", "!", "%zz"])
def test_an_odd_name_does_not_stop_the_plan(root, name):
    odd = {f"{name}/{path}": words for path, words in tidy("Boats").items()}
    loose = {f"Inbox/{name}.md": about("Boats", 90), "n.md": about("Music", 90), "m.md": about("Boats", 91)}
    write(root, tidy("Garden", "Music") | odd | loose | {".git/": "", ".gitignore": "*.log", ".noteignore": "x"})
    assert planned(root, everything=True).plan.entries["n.md"].folder == "Music"
    apply(root)
    assert "Music/n.md" in files(root)


def test_a_broken_settings_file_of_another_app_is_not_our_fault(root):
    broken = {".obsidian/app.json": "[" * 100_000, ".obsidian/templates.json": json.dumps({"folder": 3})}
    assert surveyed(root, broken | {"a.md": "x"}).loose == ["a.md"]


def test_a_line_that_git_takes_for_a_comment_ignores_only_a_folder_of_that_very_name(root):
    found = surveyed(root, {".noteignore": "#Mine/\n#Open/\n", "#Mine/a.md": "x", "Open/b.md": "x"})
    assert found.filed == ["Open/b.md"]


def test_the_users_own_excludes_file_counts_in_every_repository(root, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root.parent / "me"))
    found = surveyed(root, {".git/": "", "../me/.config/git/ignore": "Inbox/", "Inbox/a.md": "x", "Work/c.md": "x"})
    assert found.staying == {"Inbox/a.md": Owned.KEPT_OUT_OF_GIT()}
