"""Each journey through the real app, judged by the files on disk."""

import os
import shlex
import sys
import threading
from pathlib import Path

import pytest

from note_archiver.archiver import Archiver
from note_archiver.choices import ModelChoice
from note_archiver.plan.parser import parse
from note_archiver.tui.screens.dialogs import Confirm
from note_archiver.tui.screens.job import Job
from note_archiver.tui.screens.workbench import Workbench
from note_archiver.watching import settling
from tests.folders import PLAN, about, apply, files, posix_only, snapshot, text, tidy, write
from tests.scripted import call, diligent
from tests.tui_user import launched

SNAPSHOTS = Path(__file__).parent / "snapshots"
HAND_PLAN = "# Mine\n\nMy own remark.\n\n## A\n\n- [x] `a.md`\n- [x] `b.md`\n\n## B\n\n- [ ] `c.md`\n- [x] `笔记.md`\n"


def ticked(root):
    found = parse(text(root, PLAN)).items()
    return {item.path: f"{section.folder}/{item.rename or ''}".rstrip("/") for section, item in found if item.ticked}


@pytest.fixture
def small(root):
    write(
        root,
        {"a.md": "alpha [x](c.md)", "b.md": "beta", "c.md": "gamma needle", "笔记.md": "中文笔记", PLAN: HAND_PLAN},
    )
    return root


async def test_from_the_picker_to_a_tidy_folder_and_back(samples):
    before = snapshot(samples)
    async with launched() as user:
        user.app.screen.query_one("#path").value = f"'{samples}'"
        await user.sees("33 loose notes")
        await user.presses("enter")
        await user.sees("31 notes ticked")
        await user.presses("a")
        await user.sees("If applied: 31 notes moved")
        await user.presses("a")
        await user.is_at(Confirm)
        await user.presses("enter")
        assert snapshot(samples).keys() - before.keys() == {PLAN}, "the default is No"
        await user.presses("a")
        await user.is_at(Confirm)
        await user.presses("y")
        await user.sees("applied  31 notes")
        assert "Photography/IMG_0412.png" in files(samples)
        await user.presses("u")
        await user.is_at(Confirm)
        await user.presses("y")
        await user.sees("undone ")
        await user.is_at(Workbench)
        await user.presses("1")
        await user.sees("31 notes ticked")
    assert snapshot(samples) | {PLAN: b""} == before | {PLAN: b""}


async def test_edits_are_saved_around_the_users_own_lines_and_can_be_stepped_back(small):
    async with launched(small) as user:
        await user.presses("right", "space")
        assert ticked(small) == {"b.md": "A", "笔记.md": "B"}
        await user.presses("v", "v", "m", *"New/Deep", "enter")
        assert ticked(small) == {"a.md": "New/Deep", "b.md": "New/Deep", "笔记.md": "B"}
        await user.presses("left", "end", "right", "r")
        await user.answers("Gamma")
        await user.presses("left", "r")
        await user.answers("Bee")
        await user.presses("space")
        assert ticked(small).items() >= {"c.md": "Bee/Gamma.md", "笔记.md": "Bee"}.items()
        await user.presses("m", *"nwdp", "enter", "n")
        await user.answers("Empty")
        assert set(ticked(small).values()) == {"New/Deep", "New/Deep/Gamma.md"}
        assert all(part in text(small, PLAN) for part in ("My own remark.", "## Empty"))
        await user.presses(*"uuuuuuu")
        assert text(small, PLAN) == HAND_PLAN


async def test_a_hand_edit_shows_up_and_the_mouse_ticks(small):
    async with launched(small) as user:
        write(small, {PLAN: HAND_PLAN.replace("## A", "## An edit")})
        await user.sees("An edit")
        await user.pilot.click("#notes", offset=(4, 2))
        await user.until(lambda: ticked(small) == {"a.md": "An edit", "笔记.md": "B"})


async def test_search_finds_text_in_any_folder(small):
    async with launched(small) as user:
        await user.presses("slash", *"NEEDLE")
        await user.sees("Found 1")
        await user.presses("enter", "space")
    assert ticked(small)["c.md"] == "B"


async def test_a_note_opens_in_the_editor_and_a_missing_editor_is_a_message(small, monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    async with launched(small) as user:
        monkeypatch.setenv("EDITOR", "no-such-editor")
        await user.presses("e")
        await user.sees("no-such-editor")
        if os.name == "posix":
            script = "import sys; open(sys.argv[1], 'a').write(' typed')"
            monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
            await user.presses("e")
            assert text(small, "a.md").endswith(" typed")


@posix_only
async def test_names_and_text_are_never_markup_and_errors_are_messages(root):
    name = "[bold]x[@click=app.quit].md"
    write(root, {name: "[/nope] [red]text\x1b[2J" + " word" * 40, PLAN: f"## [b]F\n- [x] `{name}`\n"})
    async with launched(root, size=(160, 45)) as user:
        await user.sees("[/nope] [red]text")
        assert (user.screen_text().count(name), "\x1b" in user.screen_text()) == (2, False)
        await user.presses("r")
        await user.answers("../out")
        await user.sees("outside the notes folder")
        await user.presses("escape", "a")
        await user.sees("line 1: folder name [b]F")


async def test_the_model_is_chosen_traced_and_can_be_cancelled(samples, server):
    release = threading.Event()
    server.script = [[call("write_summary")], lambda request: release.wait(30) and diligent(request)]
    async with launched(samples) as user:
        await user.sees("Local only")
        local = text(samples, PLAN)
        await user.presses("f2")
        user.app.screen.query_one("#url").value = server.url
        await user.presses("enter")
        await user.sees("Connected: 2 models")
        await user.presses("down", "enter")
        await user.pilot.click("#save")
        await user.sees("tiny · notes stay here")
        assert Archiver(samples).settings.model == "tiny"
        await user.presses("p")
        await user.sees("✗ write_summary")
        await user.presses("escape")
        await user.is_at(Workbench)
        release.set()
    assert text(samples, PLAN) == local


async def test_it_shows_and_asks_when_notes_would_leave(samples, server):
    async with launched(samples, model=ModelChoice("big-cloud", server.url)) as user:
        await user.is_at(Confirm)
        await user.presses("n")
        await user.sees("Notes go to Ollama's cloud")
    assert server.requests == []


async def test_watch_files_a_note_and_undoes_it(root, monkeypatch):
    monkeypatch.setattr(settling, "ARRIVED_WHOLE", 0.2)
    write(root, tidy("Garden", "Music"))
    async with launched(root) as user:
        await user.sees("No loose notes")
        await user.presses("4", "d", "w")
        await user.sees("(dry run)")
        await user.presses("d")
        await user.sees("Watching notes.")
        write(root, {"n.md": about("Music", 90)})
        await user.sees("n.md → Music/n.md")
        await user.presses("u")
        await user.is_at(Confirm)
        await user.presses("y")
        await user.sees("For review 1")
        assert not isinstance(user.app.screen, Job)
    assert "n.md" in files(root)


async def test_the_palette_runs_what_applies_and_the_theme_switches(small):
    async with launched(small) as user:
        await user.presses("ctrl+p", *"Tick")
        await user.sees("Tick or untick")
        await user.presses("enter")
        await user.until(lambda: "a.md" not in ticked(small))
        await user.presses("f3")
        assert not user.app.current_theme.dark


@pytest.mark.parametrize(
    ("name", "keys", "ready"), [("review", [], "alpha"), ("dry-run", ["a"], "If applied"), ("help", ["f1"], "Help ")]
)
async def test_the_look_at_80_by_24(small, name, keys, ready):
    """Run with UPDATE_SNAPSHOTS=1 after changing the look on purpose."""
    async with launched(small) as user:
        await user.waits()
        await user.presses(*keys)
        await user.sees(ready)
        file = SNAPSHOTS / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            await user.pilot.pause(1)
            file.write_text(user.screen_text(), "utf-8")
        await user.until(lambda: user.screen_text() == file.read_text("utf-8"))


async def test_a_refused_name_stays_in_its_dialog_with_the_reason(small):
    async with launched(small) as user:
        await user.presses("r")
        await user.answers("Who?")
        await user.sees("contains '?'")
        await user.presses("backspace", "enter")
        await user.is_at(Workbench)
        assert ticked(small)["a.md"] == "Who"


async def test_search_sees_a_note_as_it_is_now(small):
    async with launched(small) as user:
        await user.presses("slash", *"needle")
        await user.sees("Found 1")
        write(small, {"b.md": "beta has a needle too"})
        await user.presses("escape", "slash", *"needle")
        await user.sees("Found 2")


async def test_undo_asks_about_unknown_links_first(small):
    apply(small)
    write(small, {".far.md.icloud": "", PLAN: "## B\n- [ ] `c.md`\n"})
    async with launched(small) as user:
        await user.presses("3", "u")
        await user.sees("are unknown")
        await user.presses("y")
        await user.sees("Undo run 1")
        await user.presses("y")
        await user.sees("undone ")
    assert "a.md" in files(small)
