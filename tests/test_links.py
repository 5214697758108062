import json
import os
import posixpath
import re
from urllib.parse import quote, unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from note_archiver.archiver import Archiver
from note_archiver.notes.links import find_links
from note_archiver.notes.text import decode
from tests.folders import PLAN, apply, files, fresh_root, plan_for, posix_only, snapshot, text, undo, write


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[x](b.md)", "[x](New%20dir/c.md)"),
        ('[x](./b.md#top "Title")', '[x](./New%20dir/c.md#top "Title")'),
        ("[x](<b.md>)", "[x](<New dir/c.md>)"),
        ("A <pre> tag.\n\n[x](b.md)", "A <pre> tag.\n\n[x](New%20dir/c.md)"),
        ('<img alt="a -> <T>" src="b.md">', '<img alt="a -> <T>" src="New dir/c.md">'),
        ("|h|i|j|\n|-|-|-|\n| Ctrl+` | [[b]] | `x` |", "|h|i|j|\n|-|-|-|\n| Ctrl+` | [[c\\|b]] | `x` |"),
        ("---\nsee: [x.md, b.md]\nup: b.md # c\n---\n", "---\nsee: [x.md, New dir/c.md]\nup: New dir/c.md # c\n---\n"),
        ("[[b|see [1] here]]", "[[c|see [1] here]]"),
        ("$5 for [x](b) or 6$", "$5 for [x](New%20dir/c) or 6$"),
        ("[x](b)", "[x](New%20dir/c)"),
        ("[x](/b.md)", "[x](/New%20dir/c.md)"),
        ("[![i](b.md)](b.md)", "[![i](New%20dir/c.md)](New%20dir/c.md)"),
        ("[x][r]\n\n[r]: b.md 'T'", "[x][r]\n\n[r]: New%20dir/c.md 'T'"),
        ("<a class=k href='b.md'>x</a>", "<a class=k href='New dir/c.md'>x</a>"),
        ("<img\n  src=b.md>", "<img\n  src=New%20dir/c.md>"),
        ("[[b]] [[B|x]] ![[b#^id]]", "[[c|b]] [[c|x]] ![[c#^id]]"),
        ("[[b#Top]] [[b.md]]", "[[c#Top|b > Top]] [[c.md|b.md]]"),
        ("| h |\n|---|\n| [[b]] [[b\\|x]] |", "| h |\n|---|\n| [[c\\|b]] [[c\\|x]] |"),
        ('---\nup: "[[b]]"\nsee: b.md\n---\n', '---\nup: "[[c|b]]"\nsee: New dir/c.md\n---\n'),
        ("- a\n\n\t- [[b]]\n\n> [[b|`x`]]", "- a\n\n\t- [[c|b]]\n\n> [[c|`x`]]"),
        ("[^1]: a\n\n    [x](b.md)", "[^1]: a\n\n    [x](New%20dir/c.md)"),
        ("[`code`](b.md) ` [[b]]", "[`code`](New%20dir/c.md) ` [[c|b]]"),
    ],
)
def test_a_link_follows_its_target_in_its_own_style(root, before, after):
    write(root, {"a.md": before, "b.md": "b"})
    apply(root, {"b.md": "New dir/c.md"})
    assert text(root, "a.md") == after
    undo(root)
    assert text(root, "a.md") == before


@pytest.mark.parametrize(
    "untouched",
    [
        "`[[b]]` and ``[x](b.md)``",
        "```\n[[b]]\n```",
        "> ~~~\n> [x](b.md)\n> ~~~",
        "- item\n  ```\n  [[b]]\n  ```",
        "text\n\n    [x](b.md)",
        "<code>[[b]]</code>",
        "[10:30]: b ran late",
        "---\ntitle: b.md\ntags:\n  - b.md\n---\n",
        "<summary>x</summary>\n```\n[[b]]\n```",
        "$E[f](b)$",
        "\\[[b]] [x\\](b.md)",
        "[x](https://example.org/b.md) [y](#b) [[missing]] [z](gone.md)",
    ],
)
def test_code_and_other_links_are_left_alone(root, untouched):
    write(root, {"a.md": untouched, "b.md": "b"})
    apply(root, {"b.md": "X/c.md", "a.md": "Y/a.md"})
    assert text(root, "Y/a.md") == untouched


def test_a_link_that_still_works_is_not_edited(root):
    write(root, {"a.md": "[[b]] [x](b.md)", "b.md": "[[a]]"})
    assert apply(root, {"a.md": "X/a.md", "b.md": "X/b.md"}).edits == []


def test_a_link_that_a_namesake_would_capture_is_made_exact(root):
    write(root, {"Z/a.md": "[[todo]]", "Deep/Work/todo.md": "1", "b.md": "2"})
    apply(root, {"b.md": "A/todo.md"})
    assert text(root, "Z/a.md") == "[[Deep/Work/todo|todo]]"


def test_links_to_folders_hidden_files_and_the_outside_survive(root):
    write(root.parent, {"out.pdf": "x"})
    links = "[a]({0}../out.pdf) [b]({0}.pics/p.png) [c]({0}Sub/) ![d]({1}Sub\\p q.png)"
    write(root, {"a.md": links.format("", ""), ".pics/p.png": "", "Sub/p q.png": ""})
    apply(root, {"a.md": "X/a.md"})
    assert text(root, "X/a.md") == links.format("../", "..\\")


@posix_only
def test_an_absolute_link_stays_absolute(root):
    write(root, {"a.md": f"[x]({root}/b.md) [y](file://{root}/b.md)", "b.md": "b"})
    apply(root, {"b.md": "X/b.md"})
    assert text(root, "a.md") == f"[x]({root}/X/b.md) [y](file://{root}/X/b.md)"


def test_org_links_keep_their_text_and_their_code(root):
    code = "#+BEGIN_SRC\n[[file:b.org]]\n#+END_SRC\n=[[file:b.org]]=\n"
    write(root, {"a.org": "[[file:b.org::*H][x]] [[./b.org]] file:b.org.\n" + code, "b.org": "b"})
    apply(root, {"b.org": "X/b.org"})
    assert text(root, "a.org") == "[[file:X/b.org::*H][x]] [[./X/b.org][./b.org]] file:X/b.org.\n" + code


def test_org_includes_and_escaped_brackets_are_kept_and_attachments_hold_a_note(root):
    links = '#+INCLUDE: "{0}b.org"\n[[file:{0}b.org::*T \\[1/2\\]][x]] [[file:{0}S/p \\[1\\].pdf][y]] ~[[file:b.org]]~!'
    write(root, {"a.org": links.format(""), "b.org": "b", "S/p [1].pdf": "", "c.org": "[[attachment:p.png]]"})
    changes = apply(root, {"a.org": "X/a.org", "c.org": "X/c.org"})
    assert text(root, "X/a.org") == links.format("../")
    assert "c.org is held back" in str(changes.skipped[0])


def test_a_canvas_keeps_its_cards_and_its_layout(root):
    canvas = '{\n\t"nodes":[{"file":"%s"},{"type":"text","text":"\\"\\u7b14\\"\\n[[%s]]"}]}'
    write(root, {"m.canvas": canvas % ("b.md", "b"), "b.md": "b"})
    apply(root, {"b.md": "笔记/c.md"})
    assert text(root, "m.canvas") == canvas % ("笔记/c.md", "c|b")


def test_ignored_notes_keep_their_links_and_the_plan_is_not_relinked(root):
    write(root, {"Private/a.md": "[x](../b.md)", "b.md": "b", ".noteignore": "Private/"})
    write(root, {PLAN: plan_for({"b.md": "X/b.md"}) + "[x](b.md)"})
    assert [edit.path for edit in apply(root).edits] == ["Private/a.md"]


def test_bytes_that_do_not_survive_re_encoding_are_kept(root):
    words = "これは日本語のメモです。ソフトの表示と構成を確認します。".encode("cp932") + b"\x87\x90\r\n[x](%b)\r\n"
    write(root, {"a.md": words % b"b.md", "b.md": "b"})
    apply(root, {"b.md": "X/b.md"})
    assert (root / "a.md").read_bytes() == words % b"X/b.md"


WESTERN = "Le café est très agréable, et la crème brûlée était déjà prête. "


def test_a_path_that_the_encoding_cannot_hold_is_escaped(root):
    write(root, {"a.md": f"{WESTERN}[x](b.md)".encode("cp1252"), "b.md": "b"})
    apply(root, {"b.md": "笔记/b.md"})
    assert (root / "a.md").read_bytes() == f"{WESTERN}[x](%E7%AC%94%E8%AE%B0/b.md)".encode("cp1252")


@pytest.mark.parametrize(
    ("linking", "target", "reason"),
    [
        (f"{WESTERN}[[b]]".encode("cp1252"), "X/笔记.md", "save it as UTF-8"),
        ("---\nup: '[[b]]'\n---\n", "X/Bob's.md", "front matter"),
        ("[[./b]]", "C#/b.md", "cannot hold"),
    ],
)
def test_a_move_that_would_break_a_link_is_held_back_alone(root, linking, target, reason):
    write(root, {"a.md": linking, "b.md": "b", "free.md": "x", "C#/": ""})
    changes = apply(root, {"b.md": target, "free.md": "X/free.md"})
    assert files(root) == {"a.md", "b.md", "X/free.md"}
    assert re.match(f"b.md is held back: .*a.md.*{reason}", str(changes.skipped[0]))


@pytest.mark.parametrize("name", ["照片", "会议", "合同"])
def test_a_link_whose_encoding_may_be_misread_is_kept_or_its_move_is_held(root, name):
    write(root, {"a.md": f"See the note [here]({name}.md) for more".encode("gbk"), f"{name}.md": "b"})
    apply(root, {f"{name}.md": f"X/{name}.md"})
    link = re.search(r"\((.*)\)", (root / "a.md").read_bytes().decode("gbk"))[1]
    assert (root / unquote(link)).exists()


PIECES = [
    "[[",
    "]]",
    "](",
    ")",
    "(",
    "[",
    "`",
    "```",
    "\n",
    "\r\n",
    "b",
    "b.md",
    "|",
    "#",
    "<",
    ">",
    "\\",
    " ",
    "    ",
    "---",
    '"',
]
PIECES += ["<img src=", "[r]: ", "file:", "%", "笔", "!", "- ", "|-|"]
soup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(soup, st.sampled_from(["a.md", "a.org", "a.html"]))
def test_links_found_in_any_text_are_where_they_say(words, path):
    for link in find_links(path, words):
        assert words[link.start : link.end] == link.written + link.tail


@given(soup)
def test_any_text_comes_through_apply_and_undo(tmp_path_factory, words):
    root = fresh_root(tmp_path_factory)
    write(root, {"a.md": words, "b.md": "b", PLAN: plan_for({"a.md": "X/a.md", "b.md": "Y (1)/c.md"})})
    before = snapshot(root)
    if apply(root).moves:
        undo(root)
    assert snapshot(root) == before


FOLDERS = st.sampled_from(["", "A", "A/B", "Two words", "笔记", "Q&A (old)"])
NAMES = st.sampled_from(["n", "todo", "a b", "记录", "x.y"])
CHINESE = "这是一段足够长的中文笔记，用来确定文件的编码，并且检查每一个字节都没有改变。"


@st.composite
def vaults(draw):
    """Files that carry their own number, the numbers that each links to, and some moves."""
    kinds = st.sampled_from([".md", ".md", ".md", ".org", ".canvas", ".png"])
    paths = draw(
        st.lists(
            st.builds(lambda f, n, k: posixpath.join(f, n + k), FOLDERS, NAMES, kinds),
            min_size=2,
            max_size=7,
            unique=True,
        )
    )
    content, targets = {}, {}
    for number, path in enumerate(paths):
        targets[number] = [] if path.endswith(".png") else draw(st.lists(st.integers(0, len(paths) - 1), max_size=4))
        linked = [paths[other] for other in targets[number]]
        relative = [posixpath.relpath(f"/{other}", f"/{posixpath.dirname(path)}") for other in linked]
        if path.endswith(".canvas"):
            content[path] = json.dumps({"id": f"id{number}.", "nodes": [{"file": other} for other in linked]})
            continue
        lines = [
            f"[[file:{near}][x]]"
            if path.endswith(".org")
            else draw(
                st.sampled_from(
                    [f"[x]({quote(near)})", f"[x](<{near}>)", f'<img src="{near}">', f"[[{far.removesuffix('.md')}]]"]
                )
            )
            for near, far in zip(relative, linked, strict=True)
        ]
        line_end, encoding = (
            draw(st.sampled_from(["\n", "\r\n"])),
            draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"])),
        )
        content[path] = (2 * line_end).join([f"id{number}. {CHINESE}", *lines]).encode(encoding)
    moving = draw(st.lists(st.sampled_from(paths), min_size=1, unique=True))
    return content, targets, {p: posixpath.join(draw(FOLDERS), draw(NAMES) + os.path.splitext(p)[1]) for p in moving}


def link_numbers(root):
    """A second opinion on where every link leads, written apart from the product's."""
    texts = {path: decode((root / path).read_bytes()) for path in files(root) - {PLAN}}
    number = {path: int(re.search(r"id(\d)\.", words)[1]) for path, words in texts.items()}
    found = {}
    for path, words in texts.items():
        here, targets = posixpath.dirname(path), []
        if path.endswith(".canvas"):
            targets = [node["file"] for node in json.loads(words)["nodes"]]
        for line in words.split("\n\n")[1:]:
            if near := re.match(r'\[\[file:(.*?)\]|\[x\]\(<(.*)>|\[x\]\((.*)\)|<img src="(.*)"', line):
                targets.append(posixpath.normpath(posixpath.join(here, unquote(near[near.lastindex]))))
                continue
            name = re.match(r"\[\[([^|\]]*)", line)[1]
            ending = [p for p in texts if f"/{p}".endswith((f"/{name}", f"/{name}.md"))]
            ending = (
                [p for p in ending if p in (name, f"{name}.md")]
                or [p for p in ending if p.startswith(f"{here}/")]
                or ending
            )
            (nearest,) = [p for p in ending if len(p) == min(map(len, ending))]
            targets.append(nearest)
        found[number[path]] = [number[target] for target in targets]
    return found


@pytest.mark.timeout(0)  # 150 runs on a real disk can take minutes on a busy Windows machine
@settings(max_examples=max(150, settings().max_examples))
@given(vaults(), st.booleans())
def test_links_keep_their_targets_the_preview_is_true_and_undo_is_exact(tmp_path_factory, vault, edits_after):
    content, targets, moves = vault
    root = fresh_root(tmp_path_factory)
    write(root, content | {PLAN: plan_for(moves)})
    before = snapshot(root)
    archiver = Archiver(root)
    preview = archiver.preview()
    assert snapshot(root) == before
    assert preview.changes.skipped == []
    if not preview.changes.moves:
        return

    archiver.apply(preview)
    went = {move.source: move.target for move in preview.changes.moves}
    expected = {went.get(path, path): data for path, data in before.items() if path != PLAN}
    expected |= {edit.path: edit.after for edit in preview.changes.edits} | dict.fromkeys(preview.changes.new_folders)
    assert snapshot(root) == {
        path: data for path, data in expected.items() if path not in preview.changes.removed_folders
    }
    assert link_numbers(root) == targets

    if edits_after:
        for path in files(root):
            if not path.endswith(".canvas"):
                write(root, {path: "Edited. " + decode((root / path).read_bytes())})
    undo(root)
    assert link_numbers(root) == targets
    if edits_after:
        assert snapshot(root).keys() == before.keys()
        assert all(text(root, path).startswith("Edited. ") for path in content if not path.endswith(".canvas"))
    else:
        assert snapshot(root) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [("img", "../In/img"), ("'./img/'", "'../In/img/'"), (".", "../In"), ("..\\In\\img", "..\\In\\img"), ("..", "..")],
)
def test_typoras_root_follows_the_note_and_its_files_stay_under_it(root, before, after):
    note = "---\ntypora-root-url: {}\n---\n![](/c.png) ![](/n.assets/d.png)"
    write(root, {"In/n.md": note.format(before), "In/img/c.png": "", "In/n.assets/d.png": ""})
    apply(root, {"In/n.md": "Out/n.md"})
    assert files(root) == {"Out/n.md", "In/img/c.png", "In/n.assets/d.png"}
    assert text(root, "Out/n.md") == note.format(after)


def test_typoras_root_at_the_top_and_its_folder_for_new_images_are_kept(root):
    write(root, {"a.md": "---\ntypora-root-url: ./\n---\n", "旅 行.assets/p.png": ""})
    write(root, {"旅 行.md": "---\ntypora-copy-images-to: ./旅 行.assets\n---\n"})
    before = snapshot(root)
    apply(root, {"a.md": "X/Y/a.md", "旅 行.md": "X/京都.md"})
    assert "url: ../../\n" in text(root, "X/Y/a.md")
    assert "to: ./京都.assets\n" in text(root, "X/京都.md")
    undo(root)
    assert snapshot(root).items() >= before.items()


def test_undo_restores_legacy_bytes_that_the_run_made_plain_ascii(root):
    write(root, {"a.md": "[x](会议记录.md)".encode("gbk"), "会议记录.md": "b"})
    write(root, {".note-archiver.toml": 'encodings = ["gb18030"]', PLAN: plan_for({"会议记录.md": "meeting.md"})})
    before = snapshot(root)
    apply(root)
    assert text(root, "a.md") == "[x](meeting.md)"
    undo(root)
    assert snapshot(root) == before
