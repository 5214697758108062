import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from note_archiver.errors import ArchiverError, OutsideFolder, Unreadable
from note_archiver.notes import sandbox as sandbox_module
from note_archiver.notes import scan as scan_module
from note_archiver.notes.names import legal_name, name_problem, says_nothing
from note_archiver.notes.outline import is_pinned, outline
from note_archiver.notes.sandbox import Sandbox, typed_path
from note_archiver.notes.scan import scan
from note_archiver.notes.text import decode, excerpt
from tests.folders import about, entries, planned, posix_only, write


@pytest.mark.parametrize(
    "path", ["../x", "a/../../x", "/etc/passwd", "~/x", "~", "C:\\x", "..\\x", "\\\\host\\x", ".git/config", "a\0"]
)
def test_no_path_leaves_the_folder(root, path):
    with pytest.raises(OutsideFolder):
        Sandbox(root).relative(path)


@pytest.mark.skipif(os.name != "nt", reason="elsewhere these are ordinary names")
@pytest.mark.parametrize("path", ["a/b:", "a.md:stream", "a/ /b"])
def test_a_name_that_windows_reads_as_something_else_is_refused(root, path):
    with pytest.raises(OutsideFolder):
        Sandbox(root).relative(path)


@given(st.text("ab./\\~:", max_size=12))
def test_any_accepted_path_is_inside(root, typed):
    sandbox = Sandbox(root)
    try:
        location = sandbox.locate(sandbox.relative(typed))
    except OutsideFolder:
        return
    assert os.path.commonpath([os.path.realpath(location), root]) == str(root)


@posix_only
def test_symlinks_and_pipes_are_not_read(root):
    write(root.parent, {"outside/secret.md": "secret"})
    (root / "note.md").symlink_to(root.parent / "outside/secret.md")
    (root / "folder").symlink_to(root.parent / "outside")
    os.mkfifo(root / "pipe.md")
    for path in ("note.md", "folder/secret.md", "pipe.md"):
        with pytest.raises(Unreadable):
            Sandbox(root).read(path)
    assert scan(Sandbox(root)).files == {}


def test_droppings_hidden_and_ignored_files_are_not_planned(root):
    droppings = [
        ".a.md",
        ".git/a.md",
        "a.md~",
        "~$a.txt",
        "a.sync-conflict-1.md",
        "a (conflicted copy).md",
        "Thumbs.db",
    ]
    write(
        root, dict.fromkeys([*droppings, "draft-1.md", "kept.md"], "some text") | {".noteignore": "\ufeffdraft-*\r\n"}
    )
    plan = planned(root).plan
    assert (list(plan.entries), plan.others) == (["kept.md"], {})


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("今天的会议讨论了下个季度的产品计划和预算安排。\n大家同意先做登录。\n", "gbk"),
        ("今天的會議討論了下個季度的產品計畫和預算安排。\n大家同意先做登入。\n", "big5"),
        ("今日の会議では、来期の製品計画と予算について話し合いました。\n", "shift_jis"),
        ("Café notes\nsecond line\n", "utf-16"),
        ("Café notes\nsecond line\n", "utf-8-sig"),
    ],
)
def test_any_encoding_and_line_end_gives_the_same_text(words, encoding):
    assert decode(words.replace("\n", "\r\n").encode(encoding)) == words


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-8-sig"])
def test_the_plan_does_not_depend_on_the_encoding(samples, encoding):
    before = planned(samples).text
    for file in samples.glob("*.md"):
        words = decode(file.read_bytes())
        if file.name != "ARCHIVE_PLAN.md" and (encoding != "gb18030" or "的" in words):
            file.write_bytes(words.replace("\n", "\r\n").encode(encoding))
    assert planned(samples).text == before


@given(st.text("abc\n", min_size=1, max_size=300), st.integers(8, 60))
def test_paging_through_a_long_text_shows_all_of_it(text, limit):
    seen, offset = "", 0
    while "offset=" in (page := excerpt(text, limit, offset)):
        seen += page[: page.index("\n[…")]
        offset = int(page.split("offset=")[1].split()[0])
    assert seen + page == text


def test_a_long_text_keeps_head_and_tail_and_says_what_is_missing():
    page = excerpt("H" * 500 + "T" * 500, 100)
    assert page == "H" * 75 + "\n[… 900 of 1,000 characters not shown; read on with offset=75 …]\n" + "T" * 25


@posix_only
def test_bad_files_are_listed_with_their_reason_and_the_run_goes_on(root, monkeypatch):
    monkeypatch.setattr(sandbox_module, "MAX_FILE_BYTES", 2000)
    write(root, {f"{topic}{n}.md": about(topic, n) for topic in ("Garden", "Music") for n in range(4)})
    write(
        root,
        {"blob.md": bytes(range(256)), "two\nlines.md": "x", "huge.md": "x" * 3000, ".far.md.icloud": "", "e.md": " "},
    )
    found = entries(root)
    reasons = {path: str(entry.reason).split()[0].rstrip(",") for path, entry in found.items() if not entry.folder}
    assert reasons == {
        "blob.md": "binary",
        "two\nlines.md": "its",
        "huge.md": "larger",
        "far.md": "in",
        "e.md": "empty",
    }
    assert sum(entry.ticked for entry in found.values()) == 8


@pytest.mark.parametrize("path", ["gone.md", "\ud800.md"], ids=["gone", "impossible"])
def test_a_vanished_note_is_a_reason_not_a_crash(root, path):
    with pytest.raises(Unreadable, match="vanished"):
        Sandbox(root).read(path)


def test_too_many_files_are_refused_and_too_deep_a_folder_is_closed(root, monkeypatch):
    monkeypatch.setattr(scan_module, "MAX_DEPTH", 2)
    write(root, {"a/b/c/d/e.md": "x", "f.md": "x"})
    assert "deeper" in str(scan(Sandbox(root)).unopened["a/b/c"])
    monkeypatch.setattr(scan_module, "MAX_FILES", 2)
    with pytest.raises(ArchiverError, match="limit of 2 files"):
        scan(Sandbox(root))


@pytest.mark.parametrize("folder", ["~", os.sep])
def test_a_home_directory_or_a_disk_is_refused(folder):
    with pytest.raises(ArchiverError, match="whole disk or home"):
        Sandbox(folder)


@posix_only
@pytest.mark.parametrize("pasted", ["'/x/My Notes' ", '"/x/My Notes"', "/x/My\\ Notes", "file:///x/My%20Notes"])
def test_a_pasted_path_is_understood(pasted):
    assert str(typed_path(pasted)) == "/x/My Notes"


def test_an_outline_has_the_title_tags_links_and_code():
    parts = outline("---\ntitle: Soup\ntags: [food, winter]\n---\n## Steps\nSee [[Stock]] #quick\n```py\nx = 1\n```\n")
    assert (parts.title, parts.headings, parts.links) == ("Soup", ["Steps"], ["Stock"])
    assert (parts.tags, parts.code_languages) == (["food", "winter", "quick"], ["py"])


def test_broken_front_matter_keeps_its_words_and_its_pin():
    text = "---\ntitle: a: [b\narchive: false\nsubject: sourdough\n---\nbody"
    assert "sourdough" in outline(text).prose
    assert is_pinned(text)
    assert not is_pinned("A note that says\narchive: false\n")


@given(st.text(max_size=90))
def test_a_legal_name_is_legal(wish):
    name = legal_name(wish)
    assert not name or name_problem(name) is None


def test_names_that_say_nothing():
    assert all(map(says_nothing, ["a1.md", "b2_tmp.md", "Untitled 3.md", "新建文本文档.txt", "notes(2).md", "111.md"]))
    assert not any(map(says_nothing, ["Git.md", "C++.md", "红烧肉.md", "202401011200.md", "Chapter 3.md"]))
