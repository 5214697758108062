"""The folders that the user wants, typed one to a line."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static, TextArea

from note_archiver.tui.screens.dialogs import Question

HOW_TO = "One to a line. A few words after a colon help, and / nests. Notes go only to these folders and to yours."
EXAMPLE = "Climbing\nMoney: tax, bank, pension\nWork/Meetings"


class NameFolders(Question):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "next_line", show=False, priority=True),
        Binding("ctrl+s", "done", show=False),
    ]

    def __init__(self, typed: Sequence[str], accept: Callable[[list[str]], None]) -> None:
        super().__init__("Which folders do you want?", lambda text: accept(_lines(text)))
        text = "".join(f"{line}\n" for line in typed)
        self._area = TextArea(text, placeholder=EXAMPLE, compact=True, highlight_cursor_line=False)

    def compose(self) -> ComposeResult:
        with self.box(self._title, "enter on an empty last line, or ^s: done · esc cancel"):
            yield Static(HOW_TO, classes="hint")
            yield self._area
            yield self._problem

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)

    def action_next_line(self) -> None:
        row, _ = self._area.cursor_location
        if self._area.cursor_at_last_line and not self._area.document.get_line(row).strip():
            self.action_done()
        else:
            self._area.insert("\n")

    def action_done(self) -> None:
        self.answer(self._area.text)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
