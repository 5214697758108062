"""A plan line that names a folder moves it whole."""

import json
import os
import shutil
import sys

import pytest

from note_archiver.archiver import Archiver, describe
from note_archiver.errors import ArchiverError
from note_archiver.moving import obstacles, system
from note_archiver.reasons.moving import Held
from tests.folders import PLAN, apply, files, plan_for, posix_only, snapshot, text, undo, write

SHED = {"Jobs/Shed/roof.md": "felt and nails", "Jobs/Shed/costs.xlsx": "sums", "Jobs/Shed/Old/walls.md": "larch boards"}


def moved(root, contents, moves):
    """Every file after the moves, which must undo exactly."""
    write(root, contents | {PLAN: plan_for(moves)})
    before = snapshot(root)
    assert apply(root).skipped == []
    after = {path: data.decode() for path, data in snapshot(root).items() if data is not None}
    assert undo(root).skipped == []
    assert snapshot(root) == before
    return after


def why_held(root, contents, moves):
    write(root, contents | {"free.md": "x"})
    changes = apply(root, moves | {"free.md": "Elsewhere/free.md"})
    assert [move.source for move in changes.moves] == ["free.md"]
    return [dict(reason.details)["why"].cause for reason in changes.skipped]


def test_a_folder_moves_with_all_that_is_in_it_and_its_parent_stays(root):
    write(root, SHED | {"Jobs/Shed/.git/HEAD": "ref", "Jobs/Shed/.env": "k", "Jobs/Shed/New/": "", "Jobs/Shed/a~": ""})
    inside = snapshot(root / "Jobs/Shed")
    changes = apply(root, {"Jobs/Shed/": "Archive/Shed"})
    assert snapshot(root / "Archive/Shed") == inside
    assert os.listdir(root / "Jobs") == []
    assert changes.summary() == "1 folder moved with 3 files, 1 folder made"
    assert Archiver(root).runs()[0].summary == "Jobs/Shed/ → Archive/Shed/"


@pytest.mark.parametrize("line", ["`jobs\\shed\\` -> `Hut v1.2/`", "`./Jobs/Shed/` → `Hut v1.2`"])
def test_the_line_may_be_typed_loosely(root, line):
    write(root, SHED | {PLAN: f"## .\n- [x] {line}"})
    apply(root)
    assert "Hut v1.2/roof.md" in files(root)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("## Jobs/Shed\n- [x] `Jobs/Shed/`", "line 2: .*into itself"),
        ("## jobs/shed/New\n- [x] `Jobs/`", "line 2: .*into itself"),
        ("## A\n- [x] `./`", "line 2: .*itself cannot move"),
        ("## A\n- [x] `Jobs`", "line 2: .*end its name with /"),
        ("## A\n- [x] `Jobs/Shed/roof.md/`", "line 2: .*is a file"),
        ("## A\n- [x] `Jobs/` → `a:b`", "line 2: .*cannot use"),
        ("## A\n- [x] `Jobs/`\n## B\n- [x] `jobs/`", "line 4: .*already ticked"),
    ],
)
def test_a_wrong_line_is_reported(root, plan, message):
    write(root, SHED | {PLAN: plan})
    with pytest.raises(ArchiverError, match=message):
        apply(root)


def test_a_folder_cannot_take_the_plan_along(root):
    write(root, SHED | {"Jobs/plan.md": "## A\n- [x] `Jobs/`"})
    with pytest.raises(ArchiverError, match="holds this plan"):
        Archiver(root).preview(root / "Jobs/plan.md")


def test_links_into_out_of_and_to_the_folder_are_kept(root):
    links = "[a]({0}/roof.md) [[{0}/roof]] [b]({0}/) [c]({0}/Old) ![]({0}/.pics/p.png) [[walls]]"
    notes = {"top.md": links.format("Jobs/Shed"), "Jobs/Shed/roof.md": "[a](../../top.md) [b](Old/walls.md) [c](..)"}
    after = moved(root, SHED | notes | {"Jobs/Shed/.pics/p.png": ""}, {"Jobs/Shed/": "Hut"})
    assert after["top.md"] == links.format("Hut").replace("roof]]", "roof|Jobs/Shed/roof]]")
    assert after["Hut/roof.md"] == "[a](../top.md) [b](Old/walls.md) [c](../Jobs)"


def test_a_folders_own_notes_go_with_it_and_keep_its_name(root):
    notes = {"Shed.md": "![](p.png) [[Shed/Shed]]", "p.png": "", "Shed/Shed.md": "in", "top.md": "[[Shed]]"}
    after = moved(root, notes, {"Shed/": "Done/Hut"})
    assert after.keys() == {"Done/Hut.md", "Done/p.png", "Done/Hut/Hut.md", "top.md"}
    assert after["top.md"] == "[[Hut|Shed]]"


def test_a_folder_note_with_a_line_of_its_own_goes_where_that_says(root):
    after = moved(root, {"F.md": "a", "F/b.md": "b", "top.md": "[x](F/)"}, {"F/": "A/F", "F.md": "B/F.md"})
    assert after == {"B/F.md": "a", "A/F/b.md": "b", "top.md": "[x](A/F/)"}


@pytest.mark.parametrize("taken", ["A/v1.2/old.md", "A/V1.2", "A/v1.2.md"])
def test_a_name_that_is_taken_is_numbered_for_the_folder_and_its_note_alike(root, taken):
    after = moved(root, {"v1.2/a.md": "a", "v1.2.md": "b", taken: "c"}, {"v1.2/": "A/v1.2"})
    assert after == {"A/v1.2 2/a.md": "a", "A/v1.2 2.md": "b", taken: "c"}


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ({"F/a.md": "B/a.md"}, "B/a.md A/F/S/b.md c.md"),
        ({"F/a.md": "A/F/a.md", "F/S/": "A/F/S"}, "A/F/a.md A/F/S/b.md c.md"),
        ({"F/a.md": "A/F/New/z.md"}, "A/F/New/z.md A/F/S/b.md c.md"),
        ({"F/S/": "B/S"}, "A/F/a.md B/S/b.md c.md"),
        ({"F/S/": "A/F/New/T", "c.md": "F/S/c.md"}, "A/F/a.md A/F/New/T/b.md A/F/New/T/c.md"),
        ({"c.md": "F/a.md"}, "A/F/a.md A/F/S/b.md A/F/a 2.md"),
        ({"F/S/b.md": "b.md"}, "A/F/a.md b.md c.md"),
    ],
)
def test_other_lines_may_lead_into_or_out_of_a_moving_folder(root, moves, expected):
    after = moved(root, {"F/a.md": "a", "F/S/b.md": "b", "c.md": "c"}, moves | {"F/": "A/F"})
    assert " ".join(sorted(after, key=after.get)) == expected


def test_a_folder_can_change_in_case_alone(root):
    assert moved(root, {"shed/a.md": "a", "shed.md": "b"}, {"shed/": "Shed"}) == {"Shed/a.md": "a", "Shed.md": "b"}


def test_a_package_moves_whole_and_stays_one(root):
    assert moved(root, {"Rye.rtfd/TXT.rtf": ""}, {"Rye.rtfd/": "A/Spelt"}) == {"A/Spelt.rtfd/TXT.rtf": ""}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ({".noteignore": "Jobs/Shed/Old/"}, Held.IGNORED),
        ({"Jobs/.noteignore": "*.xlsx"}, Held.IGNORED),
        ({".note-archiver.toml": 'ignore = ["/Jobs"]'}, Held.IGNORED),
        ({".git/": "", ".gitignore": "/Jobs/Shed/.env", "Jobs/Shed/.env": ""}, Held.KEPT_OUT_OF_GIT),
        ({".git/": "", "Jobs/.gitignore": "Old/"}, Held.KEPT_OUT_OF_GIT),
        ({"Jobs/Shed/Old/.git": "gitdir: ../../../.git/modules/old"}, Held.TIED_REPOSITORY),
        ({".note-archiver.toml": 'inbox = ["Jobs/Shed/Old"]'}, Held.INBOX),
        ({"run.sh": "cat Jobs/Shed/roof.md"}, Held.LINK),
        ({".list.md": "[x](Jobs/Shed/Old)"}, Held.LINK),
        ({"Jobs/Shed/.list.md": "[x](../../top.md)", "top.md": ""}, Held.LINK),
    ],
)
def test_a_folder_is_held_back_where_its_move_would_do_harm(root, contents, cause):
    assert why_held(root, SHED | contents, {"Jobs/Shed/": "Hut"}) == [cause]


@pytest.mark.parametrize(
    "contents",
    [
        {".noteignore": "*.xlsx"},
        {"Jobs/Shed/.noteignore": "/Old"},
        {".git/": "", ".gitignore": "*.xlsx", "Jobs/Shed/.gitignore": "/Old"},
    ],
)
def test_files_that_stay_ignored_go_along(root, contents):
    assert {"Hut/costs.xlsx", "Hut/Old/walls.md"} <= moved(root, SHED | contents, {"Jobs/Shed/": "Hut"}).keys()


def test_an_inbox_may_get_another_name_for_an_inbox(root):
    assert moved(root, {"Inbox/a.md": "a"}, {"Inbox/": "00 Inbox"}) == {"00 Inbox/a.md": "a"}


def test_folders_cannot_move_into_each_other(root):
    assert why_held(root, {"F/a.md": "", "G/b.md": ""}, {"F/": "G/F", "G/": "F/G"}) == [Held.CIRCULAR] * 2


def test_what_was_to_join_a_folder_that_is_held_back_waits_too(root):
    causes = why_held(root, {"Inbox/a.md": "", "b.md": ""}, {"Inbox/": "A/B", "b.md": "A/B/b.md"})
    assert causes == [Held.INBOX, Held.WAITS_FOR_FOLDER]


@posix_only
def test_a_symbolic_link_holds_a_folder_only_if_it_would_break(root):
    write(root, SHED)
    (root / "Jobs/Shed/latest").symlink_to("Old")
    assert apply(root, {"Jobs/Shed/": "Hut"}).moves
    (root / "shortcut").symlink_to("Hut/Old")
    assert why_held(root, {}, {"Hut/": "Cabin"}) == [Held.LINK]


@pytest.mark.parametrize("locked", ["G", "a.md"])
def test_a_lock_that_shows_only_halfway_holds_back_what_needs_it(root, monkeypatch, locked):
    rename = system.rename_no_replace

    def refuse(old, new):
        if os.path.basename(old) == locked:
            raise PermissionError(13, "Access is denied")
        rename(old, new)

    write(root, {"F/a.md": "a", "G/b.md": "b", "c.md": "c"})
    monkeypatch.setattr(system, "rename_no_replace", refuse)
    apply(root, {"F/": "A/F", "G/": "A/F/New/G", "F/a.md": "B/a.md", "c.md": "F/Other/c.md"})
    expected = {"G": {"G/b.md", "B/a.md", "A/F/Other/c.md"}, "a.md": {"F/a.md", "G/b.md", "F/Other/c.md"}}
    assert files(root) == expected[locked]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has such locks")
def test_an_open_file_holds_its_folder_back(root):
    write(root, SHED)
    with open(root / "Jobs/Shed/costs.xlsx"):
        assert why_held(root, {}, {"Jobs/Shed/": "Hut"}) == [Held.IN_USE]


def test_the_dry_run_gives_a_folder_one_line(root):
    write(root, SHED | {PLAN: plan_for({"Jobs/Shed/": "Done/Shed", "Jobs/Shed/roof.md": "roof.md"})})
    changes = Archiver(root).preview().changes
    assert [line for _, line in describe.tree_after(changes)] == [
        "├── Done/  (new)  2",
        "│   └── Shed/  (whole, 2 files)  ← Jobs/Shed/",
        "└── roof.md  ← Jobs/Shed/roof.md",
    ]
    listed = json.loads(json.dumps(describe.as_json(changes)))["moves"]
    assert listed[0] == {"from": "Jobs/Shed", "to": "Done/Shed", "attachment": False, "folder": True, "files": 2}


@pytest.mark.parametrize("is_restored", [False, True])
def test_undo_takes_back_what_was_added_and_edited_with_working_links(root, is_restored):
    write(root, SHED | {"top.md": "[x](Jobs/Shed/roof.md)"})
    apply(root, {"Jobs/Shed/": "Hut"})
    write(root, {"Hut/door.md": "[x](../top.md)", "Hut/roof.md": "slate", "new.md": "[x](Hut/door.md)"})
    (root / "Hut/costs.xlsx").unlink()
    if is_restored:
        shutil.copytree(root / "Hut", root / "copy")
        shutil.rmtree(root / "Hut")
        (root / "copy").rename(root / "Hut")
    undo(root)
    assert {path: text(root, path) for path in files(root) - {PLAN}} == {
        "Jobs/Shed/door.md": "[x](../../top.md)",
        "Jobs/Shed/roof.md": "slate",
        "Jobs/Shed/Old/walls.md": "larch boards",
        "top.md": "[x](Jobs/Shed/roof.md)",
        "new.md": "[x](Jobs/Shed/door.md)",
    }


def test_undo_does_not_mix_a_folder_with_a_new_one_of_its_name(root):
    write(root, {"F/a.md": "a", "F/b.md": "b", "top.md": "[x](F/a.md)"})
    apply(root, {"F/": "A/F", "F/b.md": "b.md"})
    write(root, {"F/a.md": "new"})
    undo(root)
    assert files(root) == {"F/a.md", "F 2/a.md", "F 2/b.md", "top.md", PLAN}
    assert text(root, "top.md") == "[x](F%202/a.md)"


def test_undo_leaves_another_folder_that_took_the_place(root):
    write(root, {"F/a.md": "a"})
    apply(root, {"F/": "A/F"})
    (root / "A/F").rename(root / "Mine")
    write(root, {"A/F/other.md": "b"})
    with pytest.raises(ArchiverError, match="does not look like"):
        undo(root)


@pytest.mark.parametrize("later", [{"A/": "B/A"}, {"A/F/a.md": "a.md"}, {"b.md": "A/F/b.md"}])
def test_a_later_run_that_built_on_the_folder_is_undone_first(root, later):
    write(root, {"F/a.md": "a", "b.md": "b"})
    apply(root, {"F/": "A/F"})
    apply(root, later)
    with pytest.raises(ArchiverError, match="Run 2 moved"):
        undo(root, 1)


def test_a_folder_that_is_locked_during_an_undo_goes_back_in_the_next(root, monkeypatch):
    moves = {"F/": "A/F", "F/b.md": "b.md", "c.md": "F/c.md"}
    write(root, {"F/a.md": "[x](b.md)", "F/b.md": "[x](../c.md)", "c.md": "[x](F/a.md)", PLAN: plan_for(moves)})
    before = snapshot(root)
    apply(root)
    with monkeypatch.context() as patch:
        patch.setattr(obstacles, "is_in_use", lambda location: location == str(root / "A/F"))
        undo(root)
    assert (text(root, "c.md"), text(root, "A/F/b.md")) == ("[x](A/F/a.md)", "[x](../../c.md)")
    undo(root)
    assert snapshot(root) == before
