import json
import os
import shutil
import subprocess
import time
from dataclasses import replace
from datetime import date

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.written_dates import date_in_name, date_in_value
from note_archiver.plan.evidence import Refused, check
from note_archiver.plan.parser import parse
from note_archiver.reasons.archiving import AgeRemark, Retired, Spared
from tests.folders import PLAN, about, apply, entries, files, planned, snapshot, text, tidy, undo, write
from tests.test_rules import DONE, note, ticked
from tests.tui_user import launched

KITCHEN = {
    "1 Projects/Kitchen/Kitchen.md": note("status: done", body="See [[tiles]].\n"),
    "1 Projects/Kitchen/tiles.md": note("status: done"),
    "1 Projects/Kitchen/costs.xlsx": b"PK",
    "1 Projects/Shed/Shed.md": note("status: active"),
    "2 Areas/Home/boiler.md": "Serviced with the [kitchen](../../1%20Projects/Kitchen/Kitchen.md).\n",
    "4 Archive/": "",
}


def aged(root, ages, **contents):
    """Write notes that were last saved so many days ago, each at a time of its own."""
    for number, (path, (days, content)) in enumerate(ages.items()):
        write(root, {path: content})
        os.utime(root / path, (time.time() - days * 86400 - number * 60,) * 2)


def lines(root):
    return {item.path: (section.folder, item.ticked) for section, item in parse(text(root, PLAN)).items()}


def edit_plan(root, old, new):
    assert old in text(root, PLAN)
    write(root, {PLAN: text(root, PLAN).replace(old, new)})


def test_a_finished_project_is_one_line_with_its_evidence(root, cli):
    write(root, KITCHEN)
    (entry,) = json.loads(cli("plan", root, "--archive", "--json").stdout)["notes"]
    assert (entry["path"], entry["folder"], entry["ticked"]) == ("1 Projects/Kitchen/", "4 Archive/1 Projects", True)
    assert entry["evidence"][0]["words"] == "done"
    assert "- [x] `1 Projects/Kitchen/` finished; `Kitchen.md` has `status: done`" in text(root, PLAN)
    assert "\n1 folder ticked for 1 folder\n" in text(root, PLAN)


@pytest.mark.parametrize("way", ["drag", "drag elsewhere", "undo", "plan"])
def test_a_project_is_archived_whole_and_stays_when_it_is_brought_back(root, way):
    write(root, KITCHEN)
    planned(root, archive=True)
    apply(root)
    assert "4 Archive/1 Projects/Kitchen/costs.xlsx" in files(root)
    assert "4%20Archive/1%20Projects/Kitchen/Kitchen.md" in text(root, "2 Areas/Home/boiler.md")
    assert ticked(root, archive=True) == {}
    if way == "undo":
        undo(root)
    elif way == "plan":
        write(root, {PLAN: "## 1 Projects\n- [x] `4 Archive/1 Projects/Kitchen/`\n"})
        apply(root)
    else:
        shutil.move(root / "4 Archive/1 Projects/Kitchen", root / ("1 Projects" if way == "drag" else "2 Areas"))
    (entry,) = entries(root, archive=True).values()
    assert (entry.ticked, entry.reason.cause) == (False, Retired.BROUGHT_BACK)


def test_a_note_taken_out_of_an_archived_project_stays_too(root):
    write(root, KITCHEN)
    planned(root, archive=True)
    apply(root)
    shutil.move(root / "4 Archive/1 Projects/Kitchen/tiles.md", root / "2 Areas/Home")
    assert ticked(root, archive=True) == {}


@pytest.mark.parametrize(
    ("line", "is_finished"),
    [
        ("status: ✅ Done", True),
        ("Status: cancelled", True),
        ("状态: 已完成", True),
        ("archived: true", True),
        ("tags: [status/done]", True),
        ("status: not done", False),
        ("status: 未完成", False),
        ("archived: false", False),
        ("status: [done, in progress]", False),
        ("status: done\narchive: false", False),
        ("status: done\npinned: true", False),
    ],
)
def test_only_a_finished_status_is_ticked(root, line, is_finished):
    write(root, {"Work/a.md": note(line)})
    assert ticked(root, archive=True) == ({"Work/a.md": "Archive/Work"} if is_finished else {})


@pytest.mark.parametrize(
    ("others", "path", "folder"),
    [
        ({}, "工作/报告.md", "归档/工作"),
        ({}, "report.md", "Archive"),
        ({"Old/": "", "Trash/": "", "zz Archive/": "", "Archive 2019/": ""}, "Work/report.md", "zz Archive/Work"),
        ({"Archive/": "", "Work/Archive/": ""}, "Work/Tax/report.md", "Work/Archive/Tax"),
        ({"2 Areas/": "", "3 Resources/": ""}, "1 Projects/report.md", "4 Archive/1 Projects"),
        ({"4 Archive/Projects/": ""}, "1 Projects/report.md", "4 Archive/Projects"),
        ({"90-99 Archive/": ""}, "10-19 Life/11 Tax/report.md", "90-99 Archive/10-19 Life/11 Tax"),
    ],
)
def test_a_note_keeps_its_place_in_the_users_archive(root, others, path, folder):
    write(root, others | {path: note("status: done")})
    assert ticked(root, archive=True) == {path: folder}


@pytest.mark.parametrize("own", ["Projects/Shed/README.md", "Projects/Shed.md", "Projects/Shed/brief.md"])
def test_a_projects_own_note_may_have_several_names(root, own):
    write(root, {own: note("type: project", "status: done"), "Projects/Shed/wood.md": note()})
    assert ticked(root, archive=True) == {"Projects/Shed/": "Archive/Projects"}


@pytest.mark.parametrize(
    "inside", [{"tiles.md": note("archive: false")}, {"tiles.md": note("status: doing")}, {".noteignore": "tiles.md"}]
)
def test_a_finished_project_with_something_that_must_stay_is_not_ticked(root, inside):
    write(root, KITCHEN | {f"1 Projects/Kitchen/{name}": content for name, content in inside.items()})
    assert not entries(root, archive=True)["1 Projects/Kitchen/"].ticked


OLD = {
    "Work/minutes.md": (500, "The meeting ran long."),
    "Work/move.md": (500, "- [ ] book a van\n"),
    "Work/recent.md": (3, "Still using [[move plan]]."),
    "Work/move plan.md": (500, "- [ ] pack\n"),
    "Work/going.md": (500, note("status: in progress")),
    "Work/marked.md": (500, "- [ ] call\n"),
    "Work/regex.md": (500, "A caret anchors the start."),
    "Resources/knots.md": (900, "- [ ] learn the bowline\n"),
    "Projects/Boat/hull.md": (700, "Sand it."),
    "Projects/Boat/mast.md": (600, "See [[hull]]."),
    "Projects/Bike/chain.md": (700, "Oil it."),
    "Projects/Bike/parts.csv": (2, "1"),
    "Journal/2019-01-01.md": (900, "A cold day."),
    ".obsidian/bookmarks.json": (1, '{"items": [{"type": "group", "items": [{"path": "Work/marked.md"}]}]}'),
}


def test_stale_notes_are_offered_unticked_and_reference_notes_are_not(root):
    aged(root, OLD)
    found = planned(root, archive=True).plan.entries
    assert lines(root) == {
        "Projects/Boat/": ("Archive/Projects", False),
        "Work/minutes.md": ("Archive/Work", False),
        "Work/move.md": ("Archive/Work", False),
    }
    assert {path: entry.reason.cause for path, entry in found.items() if entry.folder is None} == {
        "Work/move plan.md": Spared.LINKED,
        "Work/going.md": Spared.ACTIVE,
        "Work/marked.md": Spared.PINNED,
    }
    day = date.fromtimestamp((root / "Projects/Boat/mast.md").stat().st_mtime)
    assert f"stale; `mast.md` last changed {day}, by the file's date" in text(root, PLAN)


def test_an_age_ticks_what_is_older(root):
    aged(root, OLD)
    assert set(ticked(root, archive=True, older_than="1y")) == {
        "Projects/Boat/",
        "Work/minutes.md",
        "Work/move.md",
        "Work/regex.md",
    }
    assert lines(root)["Resources/knots.md"] == ("Archive/Resources", False)
    assert set(ticked(root, archive=True, older_than="18m")) == {"Projects/Boat/"}


@pytest.mark.parametrize(
    ("scope", "words"),
    [({"older_than": "1y"}, "Add --archive"), ({"archive": True, "older_than": "old"}, '"old" is not an age')],
)
def test_a_wrong_age_is_explained(root, scope, words):
    with pytest.raises(ArchiverError, match=words):
        planned(root, **scope)


def dates(root):
    found = entries(root, archive=True, older_than="30d")
    return {path: (entry.evidence[0].source, entry.evidence[0].day) for path, entry in found.items() if entry.ticked}


def test_after_a_clone_only_stated_dates_count_and_the_plan_says_so(root):
    write(root, tidy("Garden") | {"Work/a.md": note("updated: 2020-05-06", "created: 2011-01-01")})
    write(root, {"Work/2019-02-03 b.md": "x", "Work/2019-02-03 c.md": note("date: 2018-07-08")})
    for path in files(root):
        os.utime(root / path, (1.6e9, 1.6e9))
    assert dates(root) == {
        "Work/a.md": ("property", "2020-05-06"),
        "Work/2019-02-03 b.md": ("name", "2019-02-03"),
        "Work/2019-02-03 c.md": ("property", "2018-07-08"),
    }
    assert [remark.cause for remark in planned(root, archive=True).plan.remarks] == [AgeRemark.UNKNOWN]


def test_a_note_that_was_made_long_ago_and_edited_lately_is_not_old(root):
    aged(root, {"Work/a.md": (1, note("created: 2015-01-01")), "Work/b.md": (90, "x")})
    assert set(dates(root)) == {"Work/b.md"}


def test_our_own_link_edits_and_their_undo_are_not_use(root):
    aged(root, {"Work/a.md": (400, "[b](b.md)"), "Work/b.md": (500, "[a](a.md)")})
    before = dates(root)
    apply(root, {"Work/b.md": "Home/b.md"})
    assert dates(root) == {"Work/a.md": before["Work/a.md"], "Home/b.md": before["Work/b.md"]}
    undo(root)
    assert dates(root) == before


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_dates_a_note_through_moves_and_our_link_edits(root):
    def commit(day):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        for command in (["init"], ["add", "."], [*who, "commit", "-m", "save", f"--date={day}T12:00:00"]):
            subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)

    write(root, {"Work/a.md": "[b](b.md)", "Work/b.md": "one", "Work/c.md": "two", "Work/d.md": "three"})
    commit("2019-03-04")
    write(root, {"Work/c.md": "two more"})
    commit("2021-08-09")
    apply(root, {"Work/b.md": "Home/b.md"})
    commit(date.today())
    write(root, {"Work/d.md": "not yet committed"})
    assert dates(root) == {
        "Work/a.md": ("git", "2019-03-04"),
        "Home/b.md": ("git", "2019-03-04"),
        "Work/c.md": ("git", "2021-08-09"),
    }


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-15T09:30:00+01:00",
        "[[2024-03-15]]",
        "<2024-03-15 Fri>",
        "2024年3月15日 下午3:07",
        "March 15, 2024 9:28 AM",
        "Friday, March 15th 2024, 9:28 am",
        "15 Mar 2024",
        "15.03.2024",
        "03/15/2024",
        "202403150930",
    ],
)
def test_a_date_is_read_as_apps_write_it(written):
    assert date_in_value(written) == date(2024, 3, 15)


def test_what_only_looks_like_a_date_is_not_one():
    assert not any(map(date_in_value, ["03/04/2024", "2024-13-40", "{{date}}", "2024"]))
    assert not any(map(date_in_name, ["order 120240315.md", "Page a20240315bcdef0123456789abcdef01.md"]))


@pytest.mark.parametrize(
    ("path", "change", "words"),
    [
        ("Work/a.md", {"words": "cancelled"}, "is not in that note"),
        ("Work/a.md", {"path": "Work/todo.md"}, "is from another note"),
        ("Work/todo.md", {"day": "2001-01-01"}, "is not that note's date"),
        ("Work/todo.md", {"source": "git"}, "is not that note's date"),
    ],
)
def test_false_evidence_is_refused(root, path, change, words):
    aged(root, {"Work/a.md": (1, note("status: done")), "Work/todo.md": (500, "x")})
    plan = planned(root, archive=True).plan
    plan.entries[path] = replace(plan.entries[path], evidence=(replace(plan.entries[path].evidence[0], **change),))
    with pytest.raises(Refused, match=words):
        check(plan, Sandbox(root), {}, [])


@pytest.mark.parametrize("front_end", ["refine", "resort"])
def test_an_edited_archive_plan_survives_being_sorted_again(root, front_end):
    aged(root, OLD | {"Home/a.md": (1, note("status: done")), "loose.md": (1, about("Garden", 0))})
    write(root, {"Projects/Shed/Shed.md": note("status: done")})
    planned(root, archive=True, older_than="1y")
    edit_plan(root, "[x] `Projects/Boat/`", "[ ] `Projects/Boat/`")
    edit_plan(root, "## Archive/Home", "## Archive/House")
    before = lines(root)
    for _ in range(2):
        if front_end == "refine":
            planned(root, refine=True)
        else:
            steering = Archiver(root).steering()
            steering.editor.take(steering.resort())
        assert lines(root) == before


def test_a_finished_note_left_unticked_is_not_ticked_again_but_can_still_be_sorted(root):
    write(root, tidy("Garden", "Music") | {"a.md": note("status: done", body=about("Garden", 50))})
    write(root, {"Music/b.md": note("status: done")})
    planned(root, archive=True)
    edit_plan(root, "[x] `a.md`", "[ ] `a.md`")
    apply(root)
    assert ticked(root, archive=True) == {}
    assert ticked(root) == {"a.md": "Garden"}


def test_planning_changes_no_note_and_says_when_there_is_nothing_to_archive(root):
    write(root, {"a.md": "Fresh words."})
    before = snapshot(root)
    assert planned(root, archive=True).why_nothing.cause is AgeRemark.NOTHING
    assert snapshot(root) == before


def test_a_finished_overview_does_not_retire_a_folder_that_is_no_project(root):
    write(root, {"Work/overview.md": note("status: done"), "Work/plans.md": note()})
    assert ticked(root, archive=True) == {"Work/overview.md": "Archive/Work"}


def test_an_unreadable_new_file_keeps_a_project_from_being_stale(root):
    aged(root, {"Projects/Boat/hull.md": (700, "Sand it."), "Projects/Boat/scan.pdf": (1, b"not a PDF")})
    assert entries(root, archive=True) == {}


def test_a_new_note_with_the_name_of_an_archived_one_is_not_taken_for_it(root):
    write(root, tidy("Garden", "Music") | {"Music/spring.md": note("status: done")})
    planned(root, archive=True)
    apply(root)
    write(root, {"spring.md": about("Garden", 50)})
    assert ticked(root) == {"spring.md": "Garden"}


async def test_an_archive_plan_can_be_reviewed_in_the_tui(root):
    write(root, KITCHEN | {"2 Areas/Home/gutter.md": note("status: done")})
    planned(root, archive=True)
    async with launched(root, size=(120, 30)) as user:
        await user.sees("Kitchen")
        await user.does("right", "space")
    assert lines(root) == {
        "1 Projects/Kitchen/": ("4 Archive/1 Projects", False),
        "2 Areas/Home/gutter.md": ("4 Archive/2 Areas/Home", True),
    }


@pytest.mark.parametrize("settings", ["", DONE])
def test_a_project_joins_its_notes_that_were_archived_before_and_keeps_its_name(root, settings):
    write(root, {"Projects/Shed/Shed.md": note("status: done"), "Archive/Projects/Shed/timber.md": note()})
    write(root, {".note-archiver.toml": settings})
    planned(root, archive=True)
    apply(root)
    assert {"Archive/Projects/Shed/Shed/Shed.md", "Archive/Projects/Shed/timber.md"} <= files(root)
    shutil.move(root / "Archive/Projects/Shed/Shed", root / "Projects")
    assert ticked(root, archive=True) == {}
