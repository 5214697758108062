"""Steering a plan in the real app: a little is said, and the other notes follow."""

import re
import threading

import pytest

from note_archiver.steering import Steering
from note_archiver.tui.screens.dialogs import Confirm
from note_archiver.tui.screens.walk import Walk
from note_archiver.tui.screens.workbench import Workbench
from tests.folders import PLAN, about, files, planned, text, tidy, write
from tests.test_schemes import by_topic, move_line, pile, ticked
from tests.tui_user import launched


@pytest.fixture
def notes(root):
    write(root, pile("Garden", "Music", "Money", "Stars", each=8))
    return root


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, no re-sort ends."""
    gate = threading.Event()
    gate.set()
    revise = Steering._revise

    def held(*arguments, **options):
        revision = revise(*arguments, **options)
        gate.wait(30)
        return revision

    monkeypatch.setattr(Steering, "_revise", held)
    yield gate
    gate.set()


def lines(*typed):
    return [key for line in typed for key in (*line, "enter")]


def listed(user, name):
    return user.app.screen.query_one(f"#{name}")


async def go_to(user, folder):
    place = [row.folder for row in listed(user, "folders").items].index(folder)
    await user.does("left", "home", *["down"] * place)


async def move_two_stars(user):
    await go_to(user, "Astronomy")
    await user.presses("right", "v", "v", "m", *lines("Zork: telescope, galaxy, comet"))


async def test_folders_typed_after_the_plan_replace_the_proposed_ones(notes):
    async with launched(notes) as user:
        before = text(notes, PLAN)
        await user.does("i", *lines("Plants: soil, compost", "乐队：guitar, chord", ""))
        assert by_topic(ticked(notes)) == {"Garden": {"Plants"}, "Music": {"乐队"}}
        await user.sees("* 乐队")
        await user.presses("i")
        await user.sees("Plants: soil, compost")
        await user.does("escape", "u")
        assert text(notes, PLAN) == before


async def test_folders_can_be_typed_before_the_first_plan(notes):
    async with launched() as user:
        await user.presses(*str(notes), "f4", *lines("Plants: soil, compost", "Band: guitar, chord", ""), "enter")
        await user.is_at(Workbench)
    assert by_topic(ticked(notes)) == {"Garden": {"Plants"}, "Music": {"Band"}}


async def test_a_wrong_folder_name_stays_in_the_dialog(notes):
    async with launched(notes) as user:
        await user.presses("i", *lines("Why?", ""))
        await user.sees("contains '?'")


async def test_notes_follow_a_move_and_no_row_jumps_and_one_key_takes_all_back(notes):
    async with launched(notes) as user:
        before = text(notes, PLAN)
        await go_to(user, "Astronomy")
        rows = list(listed(user, "notes").items)
        await move_two_stars(user)
        await user.sees("6 more notes followed")
        assert by_topic(ticked(notes))["Stars"] == {"Zork"}
        assert (listed(user, "notes").items, listed(user, "notes").cursor) == (rows, 2)
        assert len(re.findall(r"\[x\] yours .*→ Zork", user.screen_text())) == 2
        assert "%" not in user.screen_text()
        await user.presses("f")
        await user.sees("Followed 6")
        await user.does("u")
        assert text(notes, PLAN) == before


async def test_folders_are_dissolved_merged_and_split_with_one_key_each(notes):
    async with launched(notes) as user:
        before = text(notes, PLAN)
        await user.does("-")
        assert len(set(ticked(notes).values())) == 3
        await user.does("+")
        assert [len(folders) for folders in by_topic(ticked(notes)).values()] == [1] * 4
        await user.does("u")
        (merged,) = {folder for folder in ticked(notes).values() if list(ticked(notes).values()).count(folder) > 8}
        await go_to(user, merged)
        await user.does("s")
        assert len(set(ticked(notes).values())) == 4
        await user.does("u", "u")
        await go_to(user, "Music")
        await user.does("x")
        assert "## Music" not in text(notes, PLAN)
        await user.does("u")
        assert text(notes, PLAN) == before


async def test_merged_notes_are_still_the_engines_to_sort(notes):
    async with launched(notes) as user:
        await go_to(user, "Music")
        await user.does("m", *lines("Astronomy"))
        assert by_topic(ticked(notes))["Music"] == {"Astronomy"}
        assert "yours " not in user.screen_text().replace("* yours", "")
        await user.does("s")
        assert by_topic(ticked(notes))["Music"].isdisjoint(by_topic(ticked(notes))["Stars"])


async def test_the_walk_takes_a_key_for_each_answer_and_says_when_to_stop(notes):
    async with launched(notes) as user:
        before = text(notes, PLAN)
        await user.does("d")
        first = user.app.screen._question
        await user.does("2")
        assert ticked(notes)[first.path] == first.options[1]
        await user.does("u")
        assert (user.app.screen._question, text(notes, PLAN)) == (first, before)
        await user.does("s")
        left = user.app.screen._question.path
        await user.does("x")
        assert left not in ticked(notes)
        assert "change little" not in user.screen_text()
        await user.does(*"1111111")
        assert text(notes, PLAN).count("your choice") == 8
        await user.sees("more will change little")
        asked = user.app.screen._question.path
        await user.does("m", *lines("Zork"))
        assert (ticked(notes)[asked], isinstance(user.app.screen, Walk)) == ("Zork", True)


async def test_opening_a_plan_never_rewrites_it(notes):
    planned(notes)
    for path in ("Stars0.md", "Stars1.md", "Stars2.md", "Stars3.md"):
        move_line(notes, path, "Sky")
    write(notes, {"Music9.md": about("Music", 90)})
    before = text(notes, PLAN)
    async with launched(notes) as user:
        await user.sees("could follow")
        assert text(notes, PLAN) == before
        await user.does("g")
        assert ticked(notes)["Music9.md"] == "Music"


async def test_a_hand_edit_is_sorted_around_only_once_the_user_is_back(notes):
    async with launched(notes) as user:
        await user.waits()
        for path in ("Stars0.md", "Stars1.md"):
            move_line(notes, path, "Sky\n> telescope, galaxy, comet")
        typed = text(notes, PLAN)
        await user.sees("will follow at your next key")
        assert text(notes, PLAN) == typed
        await user.does("down")
        assert by_topic(ticked(notes))["Stars"] == {"Sky"}
        await user.does("u")
        assert by_topic(ticked(notes))["Stars"] == {"Sky", "Astronomy"}


async def test_keys_stay_live_during_a_resort_and_the_dry_run_waits_for_it(notes, gate):
    async with launched(notes) as user:
        await go_to(user, "Astronomy")
        gate.clear()
        await user.presses("right", "v", "v", "m", *lines("Zork: telescope, galaxy, comet"))
        await user.presses("left", "home", *["down"] * 2, "right", "space")
        assert len(ticked(notes)) == 31
        await user.presses("a")
        assert "If applied" not in user.screen_text()
        gate.set()
        await user.sees("If applied")
        await user.presses("a", "y")
        await user.sees("applied  ")
    assert {f"Zork/Stars{n}.md" for n in range(8)} <= files(notes)


async def test_a_step_that_is_still_to_come_can_be_called_off(notes, gate):
    async with launched(notes) as user:
        await user.waits()
        before = text(notes, PLAN)
        gate.clear()
        await user.presses("x", "u")
        gate.set()
        await user.waits()
        assert text(notes, PLAN) == before


async def test_planning_again_keeps_the_decisions_and_starting_over_asks(notes):
    async with launched(notes) as user:
        await move_two_stars(user)
        write(notes, {"Stars9.md": about("Stars", 90)})
        await user.presses("p")
        await user.sees("33 notes ticked")
        assert by_topic(ticked(notes))["Stars"] == {"Zork"}
        await user.presses("P")
        await user.is_at(Confirm)
        await user.presses("n")
        await user.is_at(Workbench)
        assert by_topic(ticked(notes))["Stars"] == {"Zork"}


async def test_what_most_needs_a_look_comes_first_and_then_keeps_its_place(root, monkeypatch):
    monkeypatch.setattr("note_archiver.plan.model.FAINT", 0)
    arrivals = {"a.md": about("Garden", 90), "b.md": about("Music", 90), "z.md": about("Boats", 0)}
    write(root, tidy("Garden", "Music") | arrivals)
    async with launched(root) as user:
        await user.waits()
        folders = [row.folder for row in listed(user, "folders").items]
        assert listed(user, "notes").current == "z.md"
        await user.does("right", "y", "up")
        assert "z.md" in ticked(root)
        assert [row.folder for row in listed(user, "folders").items] == folders
        assert listed(user, "notes").current == "z.md"


async def test_the_nearest_folder_of_a_note_left_in_place_takes_one_key(root, monkeypatch):
    monkeypatch.setattr("note_archiver.plan.model.FAINT", 1)
    write(root, tidy("Garden", "Music") | {"a.md": about("Garden", 90), "z.md": about("Boats", 0)})
    async with launched(root) as user:
        await user.does("end", "right")
        nearest = re.search(r"z\.md.* (\w+)\?", user.screen_text())[1]
        await user.does("space")
    assert ticked(root) == {"a.md": "Garden", "z.md": nearest}
