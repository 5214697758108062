"""The one parser: code, front matter, tags and pins."""

import random

import pytest
from markdown_it import MarkdownIt

from note_archiver.notes.links import FINDERS, find_links, find_references
from note_archiver.notes.note import Note
from note_archiver.notes.outline import is_pinned, outline, without_code, without_headings
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.syntax.blocks import find_blocks, find_fences
from note_archiver.notes.syntax.code import Markdown


@pytest.mark.parametrize(
    ("note", "tags"),
    [
        ("#3d-print #🌱 #किताब #decade #读书/小说", ["3d-print", "🌱", "किताब", "decade", "读书/小说"]),
        ("#b2b #2fa #facade #cafe #1984年 #👩‍💻 #❤️", ["b2b", "2fa", "facade", "cafe", "1984年", "👩‍💻", "❤️"]),
        ("# Stew #dinner\n## Steps #slow ##", ["dinner", "slow"]),
        ("#one, #two. **#three** #四，五", ["one", "two", "three", "四"]),
        ("\ufeff#first", ["first"]),
        ("#ff00aa #1A2B3C #fff #fafafa #ffccaa #00000080 color: #abc", []),
        ("#12 C# a#b \\#no [x](#top) [[a #b]] https://example.org/#c #!/bin/sh", []),
        ("`find #paid` and ``a ` #paid``\n\n    #include <x>\n\n<code>a #paid</code>", []),
        ("````\n```\n#paid\n```\n````\n- a\n  ```\n  #paid\n  ```\n#due", ["due"]),
        ("```ad-note\n#shown\n```", ["shown"]),
        ('---\ntags: "#a #b"\n---\n', ["a", "b"]),
        ('+++\ntags = ["a", "b"]\n+++\n', ["a", "b"]),
    ],
)
def test_tags_are_read_as_obsidian_reads_them(note, tags):
    assert outline(note).tags == tags


def test_org_tags_come_from_headings_and_the_file_but_not_from_drawers():
    note = ":PROPERTIES:\n:ID: 1\n:END:\n#+filetags: :a:b:\n* Trip :c:\n[[file:x.org][X]]\n"
    parts = outline(note, org=True)
    assert (parts.tags, parts.links) == (["a", "b", "c"], ["x.org"])


@pytest.mark.parametrize(
    "note",
    [
        ":PROPERTIES:\n:ID: 7\n:END:\n#+title: T\n#+archive: false\n",
        "# -*- mode: org -*-\n# mine\n#+ARCHIVE: nil\n",
        "* Heading\nSome words.\n#+archive: no\n",
        ":PROPERTIES:\n:ARCHIVE: false\n:END:\n",
        "#+PROPERTY: archive false\n",
        '+++\ntitle = "T"\narchive = false\n+++\n',
        "Some words.\n\narchive:: false\n",
        "- archive:: False\n",
        "Some words [archive:: false].",
        "Some words.\n<!-- archive: false -->",
        "%% archive: false %%",
        '---\narchive:\n  - "false"\n---\n',
        "\ufeff\n\n---\r\n'Archive' : \"FALSE\" # mine\r\n---\r\n",
        "---\narchive：否\n---\n",
        "---\n{archive: false}\n---\n",
        "---\n  archive: false\n---\n",
        "---\narchive:\n  false\n---\n",
        "---\narchive: false\nand never closed",
        "<!-- mine -->\n# Title\n---\narchive: false\n---\n",
        "Title: T\nArchive: no\n\nSome words.",
        pytest.param("---\n" + "key: value\n" * 900 + "archive: false\n---\n", id="long"),
    ],
)
def test_a_pin_is_recognised_as_people_write_it(note):
    assert is_pinned(note)


@pytest.mark.parametrize(
    "note",
    [
        "---\narchive: true\n---\n",
        "---\narchived: false\n---\n",
        "---\narchive: notes-2031\n---\n",
        "#+ARCHIVE: old.org::\n",
        "Some words.\n\narchive: false\n",
        "Write `archive:: false`, or\n```\n#+archive: false\n```\n",
        "```yaml\narchive: false\n```\n",
    ],
)
def test_other_talk_of_archives_is_no_pin(note):
    assert not is_pinned(note)


def test_a_pin_counts_in_the_part_of_a_long_note_that_is_not_sorted_on():
    note = "---\n" + "key: value\n" * 1500 + "archive: false\n---\n" + "Some words.\n" * 500
    assert why_not_sorted(Note.of("a.md", note))


def test_outline_tags_and_links_agree_on_what_is_code():
    note = "[[a]] #a `[[b]] #b`\n\n> ```\n> [[c]] #c\n\n[[d]] #d\n~~~\n```\n[[e]] #e\n~~~\n```ad-x\n[[f]] #f\n```"
    parts = outline(note)
    assert parts.tags == parts.links == [link.target for link in find_links("n.md", note)] == ["a", "d", "f"]


def test_code_and_headings_can_be_taken_out():
    note = "# Title\nOne\n```\ncode\n```\nTwo\n#+begin_src sh\ncode\n#+end_src\nThree"
    assert without_headings(without_code(note)).split() == ["One", "Two", "Three"]


def test_blocks_of_code_are_those_of_commonmark():
    draw = random.Random(1)
    starts = ["", "", "", "  ", "    ", "\t", "> ", "- ", "1. ", "  - ", "> - "]
    rests = ["word", "word", "word", "", "```", "````", "~~~ sh", "# word", "***"]
    parser = MarkdownIt("commonmark")
    for _ in range(1500):
        lines = [draw.choice(starts) + draw.choice(rests) if draw.random() < 0.8 else "" for _ in range(6)]
        lines = [line if line.strip(" >-1.") else "" for line in lines]  # an empty item has rules of its own
        note = "\n".join(lines)
        blocks = [token.map for token in parser.parse(note) if token.type in ("fence", "code_block")]
        code = {number for block in blocks for number in range(*block)}
        for number, blanked in enumerate(Markdown(note).blanked.split("\n")):
            if "word" in lines[number] and "`" not in note.replace("```", ""):
                assert ("word" not in blanked) == (number in code), note


@pytest.mark.parametrize(
    "note",
    ["---\nseen: " + "10:30:00, " * 6000 + "x\n---\n", "[x](y" + " " * 100_000, '<a x="<a " ' * 5000, "{{ [[" * 20_000],
    ids=["timestamps", "spaces", "tags", "openers"],
)
def test_what_is_opened_and_never_closed_is_no_link(note):
    for ending in {finder: ending for ending, finder in FINDERS.items()}.values():
        assert find_references(f"a{ending}", note) == ([], [])


def test_the_quick_search_for_fences_finds_what_the_full_one_does():
    draw = random.Random(2)
    pieces = [
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "```",
        "\n```",
        "~~~",
        "`",
        "ad-x",
        "word",
        "- ",
        "> ",
        "  ",
        "\t",
        "<Tab>",
        "!!! a",
    ]
    for _ in range(5000):
        note = "".join(draw.choices(pieces, k=20))
        assert find_fences(note, 0) == [block for block in find_blocks(note, 0) if block.kind == "fence"], note


def test_a_tag_that_is_commented_out_is_no_tag():
    assert outline("Paid. #bank <!-- #invoice -->").tags == ["bank"]
