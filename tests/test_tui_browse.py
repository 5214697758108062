"""Browsing and searching the whole folder in the real app."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from note_archiver.tui.widgets.wrapping import wrapped
from tests.folders import PLAN, about, files, tidy, write
from tests.test_schemes import ticked
from tests.tui_user import launched

LONG = "".join(f"Filler line {n}.\n" for n in range(400)) + "The quince jelly set overnight.\n"


@pytest.fixture
def vault(root):
    write(root, tidy("Garden", "Music") | {"Garden/long.md": LONG, "Music/二胡.md": "每天练习长弓和揉弦。"})
    return root


async def test_a_tidy_folder_opens_on_its_notes_and_a_match_is_shown_where_it_is(vault):
    async with launched(vault) as user:
        await user.sees("Notes 18")
        await user.presses("/", *"quinc")
        await user.sees("line 401")
        assert "Filler line 399." in user.screen_text()
        await user.presses("escape", "/", *"揉弦")
        await user.sees("─ Music/二胡.md")
    assert PLAN not in files(vault)


async def test_a_folder_narrows_the_list_and_related_notes_are_of_its_kind(vault):
    async with launched(vault) as user:
        await user.sees("Notes 18")
        await user.presses("left", "end")
        await user.sees("Notes 9 in Music")
        await user.presses("/", *"guitar", "enter")
        await user.sees("Found")
        related = user.app.screen.query_one("#related")
        await user.until(lambda: related.items and related.items[0].path.startswith("Music/mu"))
        await user.presses("r")
        await user.sees(f"─ {related.current.path}")


async def test_a_move_begins_a_plan_that_can_be_taken_back_or_applied(vault):
    async with launched(vault) as user:
        await user.sees("Notes 18")
        await user.presses("/", *"quince", "enter")
        await user.sees("─ Garden/long.md")
        await user.does("m", *"Music", "enter", "u")
        assert PLAN not in files(vault)
        await user.does("m", *"Kitchen", "enter")
        assert ticked(vault) == {"Garden/long.md": "Kitchen"}
        await user.does("1", "g")
        assert ticked(vault) == {"Garden/long.md": "Kitchen"}
        await user.applies("If applied: 1 note")
        await user.sees("applied  Garden/long.md")
        await user.presses("/")
        await user.sees("─ Kitchen/long.md")
        await user.does("enter", "m", *"Garden", "enter")
        assert ticked(vault) == {"Kitchen/long.md": "Garden"}


async def test_a_filed_note_joins_the_plan_that_is_there(vault):
    write(vault, {"new.md": about("Music", 90)})
    async with launched(vault) as user:
        await user.does("5", "/", *"quince", "enter")
        await user.sees("─ Garden/long.md")
        await user.does("m", *"Music", "enter")
        assert ticked(vault) == {"new.md": "Music", "Garden/long.md": "Music"}


@given(st.text("ab 中，\n", max_size=80), st.integers(4, 20))
def test_wrapping_loses_nothing_and_fits(text, width):
    rows = [(start, "".join(words for _, words in spans)) for start, spans in wrapped(text, [(2, 9)], width)]
    assert "".join(row for _, row in rows) == text.replace("\n", "")
    assert all(text.startswith(row, start) and cell_len(row.rstrip()) <= width for start, row in rows)
