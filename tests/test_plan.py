import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, Cancelled
from note_archiver.notes.names import legal_name
from note_archiver.notes.note import Note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.text import UNPRINTABLE
from note_archiver.plan.evidence import Refused
from note_archiver.plan.model import Entry, Folder, Plan, Quote, Scope
from note_archiver.plan.parser import parse
from note_archiver.plan.summary import PlanFile, write_summary
from note_archiver.plan.versions import composed
from note_archiver.reasons.agent import ByModel
from note_archiver.state import data_dir
from tests.folders import PLAN, about, planned, text, write

GOOD = Entry("a.md", "Soup", ticked=True, quote="simmer the stock")
NOTES = {"a.md": Note("a.md", "simmer the stock\npassword: swordfish", "")}


def moves(plan_text):
    return [(section.folder, item.path, item.rename) for section, item in parse(plan_text).items() if item.ticked]


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ([replace(GOOD, quote="boil the stock")], "quote for a.md is not in that note"),
        ([replace(GOOD, quote=None)], "a.md has no quote"),
        ([replace(GOOD, quote="password: swordfish")], "shows a secret"),
        ([GOOD, replace(GOOD, path="b.md")], "b.md was not read"),
        ([GOOD, GOOD], "a.md is in the plan 2 times"),
        ([], "a.md is not in the plan"),
        ([replace(GOOD, folder="../Soup")], "outside"),
        ([replace(GOOD, folder=".hidden")], "hidden"),
        ([replace(GOOD, folder="A: B")], "cannot use"),
        ([replace(GOOD, rename="../b.md")], "new name"),
        ([replace(GOOD, by="model")], "moved without being read"),
    ],
)
def test_a_plan_without_evidence_is_refused_and_not_written(root, listed, message):
    file = PlanFile(root / PLAN, root, lambda question: True, print)
    with pytest.raises(Refused, match=message):
        write_summary(Plan(dict(enumerate(listed))), Sandbox(root), NOTES, ["a.md"], file)
    assert not (root / PLAN).exists()


def test_a_models_folder_needs_a_quote_from_what_it_was_shown(root):
    plan = Plan({"a.md": GOOD}, {"Soup": Folder(by="model", evidence=Quote("a.md", "simmer the stock"))})
    with pytest.raises(Refused, match="no verbatim quote"):
        write_summary(plan, Sandbox(root), NOTES, ["a.md"], None, {"a.md": ["another page"]})
    assert "## Soup" in write_summary(plan, Sandbox(root), NOTES, ["a.md"], None, {"a.md": ["simmer\nthe stock"]})


MARKUP = [
    "\n## X\n",
    "- [x] `b.md`",
    "`",
    "``",
    "<img src=x>",
    "![](http://x)",
    "\x1b[2J",
    "[[a]]",
    "#tag",
    " ",
    "→",
    "\\",
]
MARKUP += ["<!--", "~~~", "\r", "\u2028", "a", "笔", "_", "&amp;", "*", "www.example.org", "%%", "$"]
hostile = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join)


@given(hostile, hostile, hostile, hostile)
def test_a_notes_text_stays_text(words, name, folder, failure):
    reason = ByModel.FAILED(failure=failure)
    path, folder = UNPRINTABLE.sub("", name) + ".md", legal_name(folder) or "A"
    entry = Entry(path, folder, ticked=True, title=words, quote=words, reason=reason)
    plan = Plan({path: entry}, {folder: Folder((words,))}, others={words: reason}, remarks=[reason], model=words)
    written = composed(plan).document.text()
    assert moves(written) == [(folder, path, None)]
    assert not UNPRINTABLE.search(written.replace("\n", ""))
    tokens = MarkdownIt().parse(written.rpartition("<!--")[0])
    assert {child.type for token in tokens for child in token.children or ()} <= {"text", "code_inline"}
    assert sum(token.type == "heading_open" for token in tokens) == 3


CLEAN = "# Plan\n\n## Café/My_trip\n\n- [x] `Inbox/é.md` → `b.md` says `x`\n- [ ] `c.md`\n\n# End\n"
SAVED = {
    "Notepad": lambda plan: plan.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda plan: plan.encode("utf-16"),
    "old Mac": lambda plan: plan.replace("\n", "\r"),
    "stars": lambda plan: plan.replace("- [", "* ["),
    "numbers": lambda plan: plan.replace("- [", "1.  ["),
    "capital X": lambda plan: plan.replace("[x]", "[X]"),
    "escaped brackets": lambda plan: plan.replace("[x]", "\\[x\\]"),
    "Chinese brackets": lambda plan: plan.replace("[x]", "【x】"),
    "backslashes": lambda plan: plan.replace("/", "\\"),
    "escaped underscore": lambda plan: plan.replace("_", "\\_"),
    "trailing spaces": lambda plan: plan.replace("\n", "  \t\n"),
    "indented": lambda plan: plan.replace("- [", "\t- ["),
    "decomposed": lambda plan: unicodedata.normalize("NFD", plan),
    "ASCII arrow": lambda plan: plan.replace("→", "->"),
    "no-break spaces": lambda plan: plan.replace(" ", "\xa0"),
    "closed heading": lambda plan: plan.replace("trip", "trip/ ##"),
    "no space": lambda plan: plan.replace("## ", "##"),
    "underlined": lambda plan: plan.replace("## Café/My_trip", "Café/My_trip\n------"),
    "no extension": lambda plan: plan.replace("`b.md`", "`b`"),
    "wrapped": lambda plan: plan.replace(" → ", "\n  → "),
    "arrow last": lambda plan: plan.replace(" → `b.md` says `x`", " says `x → y` → `b.md`"),
    "indented heading": lambda plan: plan.replace("## ", "## Other\n- [ ] `c.md`\n\t## "),
    "Obsidian comment": lambda plan: plan.replace("- [ ] `c.md`", "%% - [x] `c.md`\n- [x] `c.md` %%"),
    "comment from mid-line": lambda plan: plan.replace("- [ ] `c.md`", "- [ ] `d.md` <!--\n- [x] `c.md`\n-->"),
    "front matter": lambda plan: "---\nupdated: today\n---\n" + plan,
    "commented out": lambda plan: plan.replace("- [ ] `c.md`", "<!--\n- [x] `c.md`\n-->\n```\n- [x] `c.md`\n```"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_plan_applies_alike_however_it_was_saved(root, way):
    write(root, {"Inbox/é.md": "x", "c.md": "x", PLAN: SAVED[way](CLEAN)})
    changes = Archiver(root).preview().changes
    assert [(move.source, move.target) for move in changes.moves] == [("Inbox/é.md", "Café/My_trip/b.md")]
    assert changes.skipped == []


PIECES = [
    "## ",
    "# ",
    "- [x] ",
    "- [ ] ",
    "`",
    "a.md",
    "A",
    "\n",
    "\n",
    " → ",
    "---",
    "===",
    "```",
    "<!--",
    "-->",
    "/",
    " ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_parses_and_saving_it_changes_no_move(typed):
    assert [move[1:] for move in moves(parse(typed).text())] == [move[1:] for move in moves(typed)]


def test_a_plan_from_a_newer_version_is_refused():
    with pytest.raises(ArchiverError, match="newer"):
        parse("## A\n<!-- note-archiver plan 2 abc -->\n")


def test_planning_asks_only_before_replacing_someones_work(samples):
    asked = []

    def plan(answer):
        Archiver(samples).plan(Scope(), lambda question: asked.append(question) or answer)

    plan(False)
    plan(False)
    assert asked == []
    for content, whose in ((text(samples, PLAN).replace("[x]", "[ ]", 1), "your edits"), ("mine", "not written by")):
        write(samples, {PLAN: content})
        with pytest.raises(Cancelled):
            plan(False)
        assert whose in asked[-1]
        assert text(samples, PLAN) == content
    plan(True)
    assert [copy.read_text() for copy in data_dir().glob("folders/*/replaced/*")] == ["mine"]


def test_the_plan_never_shows_a_secret(root):
    notes = {f"{topic}{n}.md": about(topic, n) for topic in ("Money", "Music") for n in range(4)}
    write(root, notes | {"s.md": "# Bank password: swordfish\n\nsavings budget mortgage PIN 4821\n\nloan deposit bank"})
    written = planned(root, rename=True).text
    assert "s.md" in written
    assert "swordfish" not in written
    assert "4821" not in written
