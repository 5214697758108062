"""Paths in Dataview's queries, in Bases and in Obsidian's settings follow what moves."""

import json

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.moving.requests import MoveRequest
from tests.folders import PLAN, apply, files, plan_for, snapshot, text, undo, write

SHED = {"Jobs/Shed/roof.md": "felt", "Jobs/Shed/Old/walls.md": "larch", "Jobs/Shed.md": "the shed", "Jobs/b.md": "b"}
BOOKMARKS = ".obsidian/bookmarks.json"


def fenced(language, code):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("q.md", fenced("dataview", 'TABLE due FROM "@"\nWHERE kind = "Jobs/Shed"')),
        ("q.md", fenced("dataview", 'list\nfrom (#wood or "Jobs") and\n -"@/Old" AND !"@/roof" SORT "Jobs/Shed"')),
        ("q.md", fenced("dataview", 'LIST FROM "@/roof.md" or outgoing([[@/roof]]) or "@/"')),
        ("q.md", fenced("dataview", 'LIST WHERE contains(file.path, "@") AND file.folder != "@/Old"')),
        ("q.md", '> [!todo]\n> ```dataview\n> TASK\n> FROM\n> "@"\n> ```\n'),
        ("q.md", fenced("dataviewjs", """dv.pages('"@" and -"@/Old"'); dv.pagePaths("\\"@\\""); dv.page(`@/roof`)""")),
        ("q.md", fenced("dataviewjs", """x.where(p => p.file.path.startsWith('@/')); dv.execute('LIST FROM "@"')""")),
        ("q.md", """So far `$= dv.pages('"@"').length`, due `= [[@/roof]].due`."""),
        ("q.md", fenced("base", 'filters:\n  and:\n    - file.inFolder("@")')),
        ("q.base", """filters:\n  or:\n    - '!file.inFolder("@/Old")'\n    - "file.folder == \\"@\\""\n"""),
        ("q.base", 'filters: file.hasLink("@/roof.md") && up == link("@/roof#Felt", "Roof")'),
        ("q.canvas", json.dumps({"nodes": [{"text": fenced("dataview", 'LIST FROM "@"')}]})),
    ],
)
def test_a_query_follows_a_folder_there_and_back(root, name, query, is_edited):
    write(root, SHED | {name: query.replace("@", "Jobs/Shed")})
    assert apply(root, {"Jobs/Shed/": "归档/Old shed"}).skipped == []
    assert text(root, name) == query.replace("@", "归档/Old shed")
    more = "\n\n" if is_edited else ""
    write(root, {name: text(root, name) + more})
    undo(root)
    assert text(root, name) == query.replace("@", "Jobs/Shed") + more


@pytest.mark.parametrize(
    "note",
    [
        fenced("dataview", 'LIST FROM "Jobs" or "Jobs/Shedding" or "" WHERE status = "Shed"'),
        fenced("sql", 'SELECT * FROM "Jobs/Shed"'),
        "````markdown\n" + fenced("dataview", 'LIST FROM "Jobs/Shed"') + "````\n",
        'Type FROM "Jobs/Shed", or `` `= [[Jobs/Shed]]` ``.',
        fenced("dataviewjs", 'dv.header(2, "Jobs"); const cells = [[Shed]]; path.split("/")'),
        fenced("dataview", 'LIST WHERE contains(file.path, "Shed") OR file.folder = "Jobs/Shed/roof"'),
    ],
)
def test_what_is_not_a_query_of_the_folder_is_left(root, note):
    write(root, SHED | {"q.md": note})
    changes = apply(root, {"Jobs/Shed/": "Hut"})
    assert (changes.edits, changes.skipped) == ([], [])


def test_a_query_follows_a_single_note_and_keeps_a_folder_that_is_emptied(root):
    query = fenced("dataview", 'LIST FROM "{}" or "Jobs/Shed/Old" or [[{}]]')
    write(root, SHED | {"q.md": query.format("Jobs/b", "b")})
    apply(root, {"Jobs/b.md": "X/c.md", "Jobs/Shed/Old/walls.md": "walls.md", "q.md": "Y/q.md"})
    assert text(root, "Y/q.md") == query.format("X/c", "c")
    assert (root / "Jobs/Shed/Old").is_dir()


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("""const top = "Jobs/Shed"; dv.pages(`"${top}"`)""", "Hut"),
        ("""dv.pages(`"Jobs/Shed/${part}"`)""", "Hut"),
        ("""app.vault.getAbstractFileByPath("Jobs/Shed/Old")""", "Hut"),
        ('dv.view("Jobs/Shed/chart")', "Hut"),
        ("""dv.pages('"Jobs/Shed"')""", "Ann's hut"),
    ],
)
def test_a_path_that_cannot_be_followed_holds_its_folder_back(root, code, target):
    write(root, SHED | {"q.md": fenced("dataviewjs", code), "Jobs/Shed/chart.js": ""})
    changes = apply(root, {"Jobs/Shed/": target, "Jobs/b.md": "b.md"})
    assert [move.source for move in changes.moves] == ["Jobs/b.md"]
    assert "a link in q.md cannot be kept" in str(changes.skipped[0])


def bookmarks(*paths, **options):
    items = [{"type": "file", "path": path, "title": "Jobs/Shed"} for path in paths]
    return json.dumps({"items": [{"type": "group", "items": items}]}, indent=2, **options)


def test_bookmarks_and_settings_follow_and_undo_restores_their_bytes(root):
    daily = '{{"folder": "{0}/Old/", "template": "{0}/roof"}}'
    settings = {
        BOOKMARKS: bookmarks("Jobs/Shed", "Jobs/Shed/roof.md", "笔记.md", "Jobs/Shed/gone.md", "Jobs"),
        ".obsidian/daily-notes.json": daily.format("Jobs/Shed"),
        ".obsidian/app.json": '{"attachmentFolderPath": "./Jobs/Shed"}',
    }
    write(root, SHED | settings | {"笔记.md": "x", PLAN: plan_for({"Jobs/Shed/": "Hut", "笔记.md": "新/笔记.md"})})
    before = snapshot(root)
    assert [edit.path for edit in apply(root).edits] == [BOOKMARKS, ".obsidian/daily-notes.json"]
    expected = bookmarks("Hut", "Hut/roof.md", "新/笔记.md", "Jobs/Shed/gone.md", "Jobs", ensure_ascii=False)
    assert text(root, BOOKMARKS) == expected
    assert text(root, ".obsidian/daily-notes.json") == daily.format("Hut")
    undo(root)
    assert snapshot(root) == before


def test_a_bookmark_made_after_the_run_follows_the_undo(root):
    write(root, SHED | {BOOKMARKS: bookmarks("Jobs/Shed")})
    apply(root, {"Jobs/Shed/": "Hut"})
    write(root, {BOOKMARKS: bookmarks("Hut", "Hut/Old/walls.md", "Jobs/b.md")})
    undo(root)
    assert text(root, BOOKMARKS) == bookmarks("Jobs/Shed", "Jobs/Shed/Old/walls.md", "Jobs/b.md")


def test_a_bookmark_made_after_the_preview_stops_the_run_before_it_starts(root):
    write(root, SHED | {BOOKMARKS: bookmarks(), PLAN: plan_for({"Jobs/Shed/": "Hut"})})
    archiver = Archiver(root)
    preview = archiver.preview()
    write(root, {BOOKMARKS: bookmarks("Jobs/Shed")})
    with pytest.raises(ArchiverError, match="changed after the preview"):
        archiver.apply(preview)


def test_read_only_bookmarks_hold_back_only_what_they_name(root):
    write(root, SHED | {BOOKMARKS: bookmarks("Jobs/Shed/Old")})
    (root / BOOKMARKS).chmod(0o444)
    changes = apply(root, {"Jobs/Shed/": "Hut", "Jobs/b.md": "b.md"})
    assert "read-only" in str(changes.skipped[0])
    assert {"b.md", "Jobs/Shed.md"} <= files(root)


def test_a_bookmark_follows_a_note_that_the_watcher_files(root):
    write(root, {"a.md": "a", BOOKMARKS: bookmarks("a.md")})
    mover = Archiver(root).mover
    mover.vault.refresh()
    changes = mover.compile([MoveRequest("a.md", "X", "a.md")])
    mover.execute_or_revert(changes)
    mover.vault.follow(changes)
    assert text(root, BOOKMARKS) == bookmarks("X/a.md")
    assert list(mover.vault.listing.files) == ["X/a.md"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_folder_is_followed_however_its_accents_and_case_were_typed(root, is_edited):
    note = "[x]({}/)\n" + fenced("dataview", 'LIST FROM "{}"')
    write(root, {"Cafe\u0301/a.md": "a", "q.md": note.format("café", "Café"), BOOKMARKS: bookmarks("Café/a.md")})
    apply(root, {"Cafe\u0301/": "Old/Cafe\u0301"})
    assert text(root, "q.md") == note.format("Old/Cafe\u0301", "Old/Café")
    assert text(root, BOOKMARKS) == bookmarks("Old/Café/a.md", ensure_ascii=False)
    if is_edited:
        write(root, {"q.md": text(root, "q.md") + "more"})
    undo(root)
    assert 'FROM "Café"' in text(root, "q.md")
    assert text(root, BOOKMARKS) == bookmarks("Café/a.md")


def test_queries_and_bookmarks_follow_a_change_of_case(root):
    write(root, {"shed/a.md": "a", "q.md": fenced("dataview", 'LIST FROM "shed"'), BOOKMARKS: bookmarks("shed")})
    write(root, {PLAN: plan_for({"shed/": "Shed"})})
    before = snapshot(root)
    apply(root)
    assert (text(root, "q.md"), text(root, BOOKMARKS)) == (fenced("dataview", 'LIST FROM "Shed"'), bookmarks("Shed"))
    undo(root)
    assert snapshot(root) == before
