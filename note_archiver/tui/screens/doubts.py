"""The doubtful notes, one key each."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from note_archiver.notes.text import printable
from note_archiver.plan.editor import Line, PlanEditor
from note_archiver.tui.screens.dialogs import Dialog, PickFolder
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.note_view import NoteView


class Doubts(Dialog[None], SessionWidget):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "accept", "Accept"),
        Binding("o", "runner_up", "Runner-up"),
        Binding("m", "move", "Move"),
        Binding("s,right,space", "skip", "Skip"),
        Binding("u,left", "back", "Back"),
    ]

    def __init__(self, editor: PlanEditor, lines: list[Line]) -> None:
        super().__init__()
        self._editor = editor
        self._lines = lines
        self._edited: list[bool] = []  # for each note passed, whether the plan was changed

    @property
    def _line(self) -> Line:
        return self._lines[min(len(self._edited), len(self._lines) - 1)]

    def compose(self) -> ComposeResult:
        with self.box(""):
            yield NoteView()
            yield Static(id="keys")

    def on_mount(self) -> None:
        self.call_after_refresh(self._show)

    def action_accept(self) -> None:
        with self.explained():
            self._editor.tick([self._line.path], True)
            self._next(edited=True)

    def action_runner_up(self) -> None:
        with self.explained():
            if folder := self._line.runner_up:
                self._editor.move([self._line.path], folder)
                self._next(edited=True)

    def action_move(self) -> None:
        path = self._line.path
        editor = self._editor
        question = PickFolder(f"Move {path} to", partial(editor.move, [path]), editor.destinations())
        self.app.push_screen(question, lambda result: None if result is None else self._next(edited=True))

    def action_skip(self) -> None:
        self._next(edited=False)

    def action_back(self) -> None:
        with self.explained():
            if self._edited and self._edited.pop():
                self._editor.step_back()
            self._show()

    def _next(self, *, edited: bool) -> None:
        self._edited.append(edited)
        if len(self._edited) < len(self._lines):
            self._show()
        elif self.is_active:
            self.dismiss()

    def _show(self) -> None:
        line = self._line
        self.query_one(".dialog").border_title = f"Doubtful note {len(self._edited) + 1} of {len(self._lines)}"
        self.query_one(NoteView).show_note(line, self._editor.texts.of(line.path))
        keys = [("y", "accept", line.folder), ("o", "runner_up", line.runner_up), ("m", "move", "elsewhere")]
        keys += [("s", "skip", "skip"), ("u", "back", "back")]
        choices = (
            Content.assemble((f"{key}\N{NO-BREAK SPACE}", "bold $text-accent"), printable(label)).stylize(
                f"@click=screen.{action}"
            )
            for key, action, label in keys
            if label
        )
        self.query_one("#keys", Static).update(Content("   ").join(choices))
