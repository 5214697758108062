"""Less usual links: each is rewritten, or holds back the move that would break it."""

import io
import json
import os
import zipfile

import pytest

from note_archiver.moving import file_links
from note_archiver.notes import sandbox
from note_archiver.notes.layout import Layout
from note_archiver.notes.links import find_links
from tests.folders import apply, files, posix_only, snapshot, text, undo, write


def held(changes):
    return " ".join(map(str, changes.skipped))


@pytest.mark.parametrize(
    ("name", "linking"),
    [
        ("a.md", "```ad-note\ntitle: Read\n[x](@b.md) ![](@p.png)\n```"),
        ("a.md", "````ad-tip\n```sh\n[x](b.md)\n```\n[x](@b.md)\n````\n```\n[x](b.md)\n```"),
        ("a.md", "> ```ad-tip\n> [x](@b.md)\n\n```\n[x](b.md)\n```"),
        ("a.md", "```{note}\n[x](@b.md)\n```\n```{figure} @p.png\n```"),
        ("a.md", '!!! warning "Mind"\n\n    [x](@b.md)\n\n    ??? note\n\n        [x](@b.md)\n\n            [x](b.md)'),
        ("a.md", '=== "Linux"\n\n\t[x](@b.md)\n\n\t```\n\t[x](b.md)\n\t```'),
        ("a.md", "Term\n:   Meaning\n\n    [x](@b.md)"),
        ("a.mdx", "<Tabs>\n  <Tab>\n\n    [x](@b.md)\n\n    ```\n    [x](b.md)\n    ```"),
        ("a.md", '<source srcset="@p.png 1x, @p.png 2x"> <img data-src="@p.png" alt="p.png">'),
        ("a.md", '<div style="background: url(@p.png)"></div> <Figure image={"./@p.png"} />'),
        ("a.md", '{% include "./@b.md" %} {% include_relative @b.md %} {{< figure src="@p.png" >}}'),
        ("a.md", "{{#include @b.md:2:9}} {!@b.md!} {{@b.md}} <%- include('@b.md') %>"),
        ("a.md", 'import Part from \'./@b.md\'\n@import "@b.md"\n--8<-- "@b.md"\n!include @b.md'),
        ("a.md", "[x](@b.md/#top)"),
        ("a.md", '![](./@p.png "./p.png")'),
        ("a.md", '+++\ntitle = "b.md"\nimages = ["@p.png"]\n[cover]\nimage = \'@p.png\'\n+++\n'),
        ("a.md", '---\ncover:\n  image: "@p.png"\nsee:\n- @b.md\n- {file: @b.md}\n---\n'),
        ("a.md", '---\n"og.image": @p.png\n---\n'),
        ("a.md", "---\rcover: @p.png\r---\r```\r[x](b.md)\r```\r\r[r]: @b.md\r"),
        ("hub (conflicted copy 2031-05-06).md", "[x](@b.md)"),
        ("a.sync-conflict-20310506-1-AB.md", "[x](@b.md)"),
        ("r.qmd", "[x](@b.md) {{< include @b.md >}}\n```{r}\nread('./b.md')\n```"),
        ("r.Rmd", "![](@p.png)"),
        ("r.rst", "`x <@b.md>`_\n\n.. image:: @p.png\n\n.. _b: @b.md\n\nSo::\n\n  .. image:: p.png\n"),
        ("r.adoc", "link:@b.md[x] image::@p.png[]\ninclude::@b.md[]\n----\nlink:b.md[x]\n----\n"),
        ("r.tex", "\\includegraphics[width=2cm]{@p.png} \\href{run:@b.md}{x} \\verb|\\input{b.md}|"),
        ("r.typ", '#image("@p.png")'),
        ("r.css", "a { background: url('@p.png') }"),
        ("r.svg", '<svg><image xlink:href="@p.png"/></svg>'),
        (
            "r.ipynb",
            json.dumps(
                {
                    "cells": [
                        {"cell_type": "markdown", "source": ["é\n", "[x](@b.md)\n", "```\n", "[x](b.md)"]},
                        {"cell_type": "code", "source": ["x[0](b.md)"]},
                    ]
                }
            ),
        ),
    ],
)
def test_a_link_is_rewritten_and_undone(root, name, linking):
    """`@` marks where the new folder goes."""
    linking = linking.replace("@import", "\1")
    before, after = (linking.replace("@", folder).replace("\1", "@import") for folder in ("", "X/"))
    write(root, {name: before, "b.md": "b", "p.png": ""})
    assert apply(root, {"b.md": "X/b.md", "p.png": "X/p.png"}).skipped == []
    assert text(root, name) == after
    undo(root)
    assert text(root, name) == before


def test_an_import_stays_relative(root):
    write(root, {"In/a.mdx": "import B from '../b.mdx'", "b.mdx": "b"})
    apply(root, {"In/a.mdx": "a.mdx"})
    assert text(root, "a.mdx") == "import B from './b.mdx'"


@pytest.mark.parametrize("picture", ["(1).png", "[2] x.png", "_3.png", "a (4).png", "(5)(6).png"])
def test_a_backslash_from_windows_is_no_escape(root, picture):
    write(root, {"n.md": f"![](n.assets\\{picture}) (so)", f"n.assets/{picture}": ""})
    apply(root, {"n.md": "X/m.md"})
    assert text(root, "X/m.md") == f"![](m.assets\\{picture}) (so)"


def test_escaped_brackets_are_still_escapes(root):
    write(root, {"a.md": "[x](b\\(1\\).md)", "b(1).md": "b"})
    apply(root, {"b(1).md": "X/b(1).md"})
    assert text(root, "a.md") == "[x](X/b\\(1\\).md)"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[x](obsidian://open?vault=notes&file=In%2Fb)", "[x](obsidian://open?vault=notes&file=New%20dir%2Fc)"),
        ("See obsidian://open?file=b%23Top&vault=Notes.", "See obsidian://open?file=c%23Top&vault=Notes."),
        ("See obsidian://vault/notes/In/b.", "See obsidian://vault/notes/New%20dir/c."),
        ("obsidian://open?vault=other&file=b", "obsidian://open?vault=other&file=b"),
    ],
)
def test_an_obsidian_address_of_this_vault_follows_its_note(root, before, after):
    write(root, {"a.md": before, "In/b.md": "b"})
    apply(root, {"In/b.md": "New dir/c.md"})
    assert text(root, "a.md") == after


def test_a_wikilink_is_not_captured_by_a_folder_whose_name_starts_alike(root):
    write(root, {"a.md": "[[list]]", "B/list.md": "1", "Homework/list.md": "2"})
    apply(root, {"a.md": "Home/a.md"})
    assert text(root, "Home/a.md") == "[[B/list|list]]"


@posix_only
def test_a_link_through_a_symlink_is_kept(root):
    write(root, {"In/b.md": "b"})
    (root.parent / "short").symlink_to(root)
    (root / "alias").symlink_to("In")
    write(root, {"a.md": f"[x]({root.parent}/short/In/b.md) <file://{root.parent}/short/In/b.md> [y](alias/b.md)"})
    apply(root, {"In/b.md": "X/b.md"})
    assert text(root, "a.md") == f"[x]({root.parent}/short/X/b.md) <file://{root.parent}/short/X/b.md> [y](X/b.md)"
    assert (root / "alias").is_dir()


@pytest.mark.parametrize("start", ["c:/notes", "file:///c%3A/Notes", "C:\\Notes", "/c:/Notes", "FILE:///C:/Notes"])
def test_a_drive_letter_has_no_case(root, start):
    layout = Layout(sandbox.Sandbox(root), ["b.md"])
    layout.root = "C:/Notes"
    (link,) = find_links("a.md", f"[x]({start}/b.md)")
    assert layout.resolve("a.md", link)[:2] == ("b.md", "absolute")
    assert layout.root_as_written(link) + "/b.md" == link.target


def word_file(target):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/_rels/document.xml.rels", f'<Relationship Target="{target}" TargetMode="External"/>')
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "linking"),
    [
        ("a.md", '::embed{source="my_b.md"}'),
        ("a.md", "::embed{source=my_b.md}"),
        ("a.md", "load('my_b.md')"),
        ("a.md", "It's in \"./my_b.md\", isn't it?"),
        ("a.md", '%transclude "my_b.md"'),
        ("a.md", "[x](my\\_b.md)"),
        ("a.org", '#+CALL: show(file="my_b.md")'),
        ("a.rst", ".. toctree::\n   :maxdepth: 1\n\n   my_b\n"),
        ("a.json", '{"start": "my_b.md"}'),
        ("a.md", "---\nsee: my%5Fb.md\n---\n"),
        ("a.yml", "pages:\n  - Start: my_b.md\n"),
        ("a.docx", word_file("my_b.md")),
        ("a.rtf", '{\\rtf1{\\field{\\*\\fldinst HYPERLINK "my_b.md"}}}'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("moves_itself", [False, True])
def test_a_path_in_an_unknown_form_holds_back_only_the_move_that_would_break_it(root, name, linking, moves_itself):
    write(root, {name: linking, "my_b.md": "b", "free.md": "x"})
    moving = name if moves_itself else "my_b.md"
    changes = apply(root, {moving: f"X/{moving}", "free.md": "X/free.md"})
    assert files(root) == {name, "my_b.md", "X/free.md"}
    assert f"a link in {name} cannot be kept" in held(changes)


def test_files_that_name_each_other_can_move_together(root):
    write(root, {"a.md": 'load("./b.md")', "b.md": "b"})
    assert apply(root, {"a.md": "X/a.md", "b.md": "X/b.md"}).skipped == []


@pytest.mark.parametrize(
    "prose",
    [
        "I rewrote b.md and ./b.md today.",
        'The file "b.md" is old, and so is \'b.md\'. Note: "b.md" ("b.md")',
        '`load("./b.md")`\n```\n{% include "b.md" %}\n```',
        '<img alt="./b.md" src="https://example.org/?file=b.md">',
        "https://example.org/view?file=b.md",
        '"elsewhere/b.md"',
    ],
)
def test_a_name_in_prose_or_code_holds_nothing_back(root, prose):
    write(root, {"a.md": prose, "b.md": "b"})
    changes = apply(root, {"b.md": "X/b.md"})
    assert (changes.skipped, changes.edits) == ([], [])


def test_a_plan_saved_as_json_holds_nothing_back(root, cli):
    write(root, {"b.md": "Prune the roses in early spring."})
    write(root, {"plan.json": cli("plan", root, "--dry-run", "--json").stdout})
    assert apply(root, {"b.md": "X/b.md"}).skipped == []


@posix_only
@pytest.mark.parametrize("absolute", [False, True])
def test_a_symlink_holds_its_target(root, absolute):
    write(root, {"b.md": "b", "free.md": "x", "In/": ""})
    (root / "In/latest").symlink_to(root / "b.md" if absolute else "../b.md")
    changes = apply(root, {"b.md": "X/b.md", "free.md": "X/free.md"})
    assert files(root) == {"b.md", "In/latest", "X/free.md"}
    assert "symbolic link to b.md" in held(changes)


@posix_only
def test_a_relative_symlink_holds_the_folder_that_it_is_in(root):
    write(root, {"n.md": "n", "m.md": "m", "p.png": "", "n.assets/": "", "m.assets/q.png": ""})
    (root / "n.assets/p.png").symlink_to("../p.png")
    (root / "m.assets/r.png").symlink_to("q.png")
    apply(root, {"n.md": "X/n.md", "m.md": "X/m.md"})
    assert os.path.exists(root / "n.assets/p.png")
    assert os.path.exists(root / "X/m.assets/r.png")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_too_large_to_edit_holds_back_only_what_it_links_to(root, monkeypatch, encoding):
    monkeypatch.setattr(sandbox, "MAX_FILE_BYTES", 3000)
    monkeypatch.setattr(file_links, "CHUNK", 1000)
    log = ("opened free.md\n" * 200)[:2995] + "[x](b.md) [[same]]\n"
    write(root, {"log.txt": log.encode(encoding), "b.md": "b", "free.md": "x", "same.md": "y"})
    changes = apply(root, {"b.md": "X/b.md", "free.md": "X/free.md", "same.md": "X/same.md"})
    assert files(root) == {"log.txt", "b.md", "X/free.md", "X/same.md"}
    assert "too large to edit" in held(changes)
    undo(root)
    assert {"free.md", "same.md"} <= snapshot(root).keys()


def test_a_picture_that_another_file_names_stays_and_lets_its_note_go(root):
    write(root, {"a.md": "![](p.png)", "p.png": "", "paper.tex": "\\includegraphics{p}"})
    apply(root, {"a.md": "X/a.md"})
    assert files(root) == {"X/a.md", "p.png", "paper.tex"}


def test_a_picture_that_only_the_notes_sidecar_names_goes_along(root):
    write(root, {"Stew.html": '<img src="p.png">', "Stew.json": '{"filePath": "p.png"}', "p.png": ""})
    apply(root, {"Stew.html": "X/Stew.html"})
    assert files(root) == {"X/Stew.html", "X/Stew.json", "X/p.png"}


def test_undo_holds_back_a_move_that_would_break_a_path_written_since(root):
    write(root, {"b.md": "b", "c.md": "c", "old.md": 'load("X/c.md")'})
    apply(root, {"b.md": "X/b.md", "c.md": "X/c.md"})
    write(root, {"new.md": 'load("X/b.md")'})
    undo(root)
    assert {"X/b.md", "c.md"} <= files(root)


@pytest.mark.parametrize("linking", ['[x]({{< ref "@b.md" >}})', "[x]({% link @b.md %})", "<!--#include: ./@b.md-->"])
def test_a_tag_inside_a_link_or_a_comment_is_rewritten(root, linking):
    write(root, {"a.md": linking.replace("@", ""), "b.md": "b"})
    apply(root, {"b.md": "Far/b.md"})
    assert text(root, "a.md") == linking.replace("@", "Far/")


@pytest.mark.parametrize(
    ("name", "naming"),
    [
        ("a.md", "Chapter\n\n/b.md\n"),
        ("a.md", "<<[b.md]"),
        ("a.md", "Follow @b.md."),
        ("a.md", "[open](vscode://file/{root}/b.md:12)"),
        ("build.sh", "pandoc b.md -o book.pdf"),
        ("tools/count.py", "print(len(open('../b.md').read()))"),
        ("list.base", 'filters: cover.contains("b.md")'),
        ("print.pdf", "%PDF-1.4\n4 0 obj <</S /URI /URI (b.md)>> endobj"),
        (".draft.md", "[x](b.md)"),
        (".github/README.md", "[x](../b.md)"),
    ],
)
def test_a_script_a_pdf_a_hidden_note_or_an_apps_own_mark_holds_back_what_it_names(root, name, naming):
    write(root, {name: naming.replace("{root}", root.as_posix().lstrip("/")), "b.md": "b", "c.md": "c"})
    changes = apply(root, {"b.md": "Far/b.md", "c.md": "Far/c.md"})
    assert [move.source for move in changes.moves] == ["c.md"]
    assert name in held(changes)


@pytest.mark.parametrize("other", [{".trash/a.md": "[x](../b.md)"}, {"tools/x.py": "'b.md'"}, {".a.md": "[[b]]"}])
def test_the_trash_a_namesake_and_a_link_that_survives_hold_nothing_back(root, other):
    write(root, {**other, "b.md": "b"})
    assert apply(root, {"b.md": "Far/b.md"}).held == 0
