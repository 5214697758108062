"""Archiving, moving whole folders and bringing things back, in the real app."""

import os
from datetime import date

import pytest

from note_archiver.archiving.origins import Origin, Origins
from note_archiver.moving.changes import Move
from note_archiver.tui.screens.dialogs import AskAge
from note_archiver.tui.screens.workbench import Workbench
from tests.folders import PLAN, about, apply, files, planned, snapshot, text, tidy, write
from tests.test_schemes import ticked
from tests.tui_user import launched

TODAY = f"---\nupdated: {date.today()}\n---\n"
KITCHEN = "1 Projects/Kitchen/"
BOAT = "1 Projects/Boat/"
SHELF = "4 Archive/1 Projects"


def kitchen(status):
    return {f"{KITCHEN}Kitchen.md": f"---\nstatus: {status}\n---\nNew worktops and a sink. See [[Tiles]].\n"}


@pytest.fixture
def vault(root):
    notes = {
        f"{KITCHEN}Tiles.md": f"{TODAY}Green zellige behind the hob.\n",
        f"{KITCHEN}Quotes/budget.csv": "sink,240\n",
        f"{BOAT}hull.md": "---\nupdated: 2019-05-02\n---\nSand the hull, then varnish it.\n",
        "1 Projects/Marathon/Marathon.md": "---\nstatus: active\n---\nLong runs on Sundays.\n",
        "2 Areas/Home/Home.md": f"{TODAY}The [refit](../../1%20Projects/Kitchen/Kitchen.md) is under way.\n",
        "3 Resources/Bread.md": f"{TODAY}Fold the dough four times.\n",
        "4 Archive/Areas/Choir.md": f"{TODAY}Rehearsals were on Tuesdays.\n",
    }
    write(root, notes | kitchen("done"))
    os.utime(root / KITCHEN / "Quotes/budget.csv", (1.7e9, 1.7e9))
    for place, note in enumerate(sorted(root.rglob("*.md"))):
        os.utime(note, (1.5e9 + place * 1e5,) * 2)
    os.utime(root / BOAT / "hull.md", (1.5e9, 1.5e9))
    return root


async def archives(user, age=""):
    await user.presses("A")
    await user.is_at(AskAge)
    await user.answers(age)
    await user.sees("goes to the archive")
    await user.waits()


async def applies(user):
    await user.applies()
    await user.sees("Done.")


async def test_a_project_is_finished_archived_found_and_brought_back(vault):
    write(vault, kitchen("active"))
    async with launched(vault) as user:
        await user.sees("Notes 7")
        write(vault, kitchen("done"))
        before = snapshot(vault)
        await archives(user)
        await user.presses("down")
        assert ticked(vault) == {KITCHEN: SHELF}
        await applies(user)
        assert f"{SHELF}/Kitchen/Quotes/budget.csv" in files(vault)
        assert "4%20Archive/1%20Projects/Kitchen/Kitchen.md" in text(vault, "2 Areas/Home/Home.md")

        await user.presses("/", *"zellige", "enter")
        await user.sees(f"─ {SHELF}/Kitchen/Tiles.md")
        await user.sees("Bring back")
        await user.does("b")
        await user.sees("Planned: Kitchen/ → 1 Projects.")
        await applies(user)
        assert {path: data for path, data in snapshot(vault).items() if path in before} == before
        assert files(vault) == {path for path in files(vault) if path in before}

        await archives(user)
        await user.presses("end")
        await user.sees("you brought it back before")
        assert ticked(vault) == {}


@pytest.mark.parametrize("age", ["", "2y"])
async def test_the_key_and_the_picker_make_the_plan_that_the_command_makes(vault, age):
    expected = planned(vault, archive=True, older_than=age).text
    (vault / PLAN).unlink(missing_ok=True)
    async with launched(vault) as user:
        await archives(user, age)
    assert text(vault, PLAN) == expected
    (vault / PLAN).unlink()
    async with launched() as user:
        user.app.screen.query_one("#path").value = str(vault)
        await user.presses("f6")
        user.app.screen.query_one("#age").focus()
        await user.pilot.pause()
        await user.presses(*age, "enter")
        await user.is_at(Workbench)
    assert text(vault, PLAN) == expected


async def test_a_folders_line_keeps_its_evidence_through_every_step(vault):
    async with launched(vault) as user:
        await user.presses("A")
        await user.is_at(AskAge)
        await user.answers("soon")
        await user.sees("is not an age")
        await user.presses("escape")
        await archives(user)
        first = text(vault, PLAN)
        await user.does("space")
        await user.sees("2 folders ticked")
        assert "hull.md last changed 2019-05-02" in user.screen_text()
        await user.does("m", *f"{BOAT}Old", "enter")
        await user.sees("cannot move into itself")
        await user.answers("Someday")
        await user.waits()
        await user.does("r", "end", *" 2019", "enter", "g")
        assert ticked(vault) == {KITCHEN: SHELF, BOAT: "Someday"}
        line = f"- [x] `{BOAT}` → `Boat 2019` your choice; `hull.md` last changed 2019-05-02, by its `updated`"
        assert line in text(vault, PLAN)
        for _ in range(3):
            await user.does("u")
        assert text(vault, PLAN) == first

        await user.does("end", "space", "p")
        await user.sees("goes to the archive")
        await archives(user, "2y")
        await user.until(lambda: ticked(vault) == {BOAT: SHELF})


async def test_a_whole_folder_is_moved_from_a_note_in_it_or_from_the_tree(vault):
    async with launched(vault) as user:
        await user.presses("/", *"varnish", "enter")
        await user.sees(f"─ {BOAT}hull.md")
        await user.presses("M")
        await user.does(*"2 Areas", "enter")
        assert ticked(vault) == {BOAT: "2 Areas"}
        await user.presses("left", "end")
        await user.does("m", *["down"] * 12, "enter")
        await user.presses("1")
        await applies(user)
    assert {"2 Areas/Boat/hull.md", "Areas/Choir.md"} <= set(files(vault))


async def test_what_was_archived_by_hand_is_offered_the_same_place_outside(vault):
    async with launched(vault) as user:
        await user.presses("/", *"rehearsals", "enter")
        await user.sees("─ 4 Archive/Areas/Choir.md")
        await user.presses("b")
        await user.does("enter")
        assert ticked(vault) == {"4 Archive/Areas/Choir.md": "2 Areas"}


async def test_a_loose_note_comes_back_to_the_top_under_its_old_name(root):
    write(root, tidy("Garden") | {"清单.md": "去年的搬家清单。", "归档/清单.md": "别的内容。"})
    apply(root, {"清单.md": "归档/清单.md"})
    async with launched(root) as user:
        await user.presses("5", "/", *"搬家", "enter")
        await user.sees("Found")
        await user.sees("去年的搬家清单")
        await user.does("b")
        await applies(user)
    assert text(root, "清单.md") == "去年的搬家清单。"
    assert text(root, "归档/清单.md") == "别的内容。"


async def test_a_folders_line_stays_while_loose_notes_are_sorted(root):
    write(root, tidy("Garden", "Music") | {"seeds.md": about("Garden", 77), "Shed/plan.md": "Four posts and a roof."})
    async with launched(root) as user:
        await user.waits()
        await user.presses("5", "/", *"posts", "enter")
        await user.sees("─ Shed/plan.md")
        await user.does("M", *"Garden", "enter", "1", "g")
        assert ticked(root)["Shed/"] == "Garden"
        await user.presses("ctrl+p", *"archive")
        await user.sees("Plan to archive")
        await user.presses("enter")
        await user.is_at(AskAge)
        await user.presses("enter")
        await user.sees("Nothing is finished or stale.")
        assert ticked(root)["Shed/"] == "Garden"


def is_archive(folder):
    return "Old" in folder.split("/")


@pytest.mark.parametrize(
    ("path", "moves", "origin"),
    [
        ("Old/a 2.md", [("a.md", "Old/a 2.md")], ("Old/a 2.md", "a.md")),
        ("Old/P/Shed/Shed/x/a.md", [("P/Shed", "Old/P/Shed/Shed")], ("Old/P/Shed/Shed/", "P/Shed/")),
        ("Old/2020/Shed/", [("P/Shed", "Old/Shed"), ("Old/Shed", "Old/2020/Shed")], ("Old/2020/Shed/", "P/Shed/")),
        ("Old/a.md", [("P/Shed", "Old/Shed"), ("Old/Shed/a.md", "Old/a.md")], ("Old/a.md", "P/Shed/a.md")),
        ("Old/Shed/a.md", [("P/Shed", "Old/Shed"), ("a.md", "Old/Shed/a.md")], ("Old/Shed/a.md", "a.md")),
        ("Old/b.md", [("a.md", "Old/a.md")], None),
    ],
)
def test_the_history_says_where_a_thing_was_before_the_archive(path, moves, origin):
    made = [Move(source, target, None) for source, target in moves]
    assert Origins(made, (), is_archive).of(path) == (origin and Origin(*origin))


def test_an_archive_inside_a_folder_gives_back_to_that_folder():
    origins = Origins([], {"Work", "Work/Clients"}, is_archive)
    assert origins.likely_home("Work/Old/Clients/Gone/a.md") == "Work/Clients"
