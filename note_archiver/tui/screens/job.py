"""Work in a thread, shown as progress, and with a model as its live trace."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import ProgressBar, Static

from note_archiver.errors import Cancelled, explain
from note_archiver.events import Event, Progress
from note_archiver.notes.text import printable
from note_archiver.tui.screens.dialogs import Confirm
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, as_is

T = TypeVar("T")


class Job(ModalScreen[T | None], SessionWidget, Generic[T]):
    """Dismissed with the work's result, or with None if it failed or was cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "cancel", "Cancel"),
        Binding("q", "app.quit", show=False),
    ]

    @dataclass
    class Reported(Message):
        event: Event

    @dataclass
    class Ended(Message):
        result: object = None
        error: Exception | None = None

    def __init__(self, title: str, task: Callable[["Job[T]"], T], *, can_cancel: bool = True) -> None:
        super().__init__()
        self._title = title
        self._work = task
        self._can_cancel = can_cancel
        self.failure = ""
        self._cancelled = threading.Event()
        self._lines: list[tuple[str, str]] = []
        self._trace = Rows(as_is, id="trace")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = self._title
            box.border_subtitle = "esc cancel" if self._can_cancel else ""
            yield Static("Starting…", id="stage", markup=False)
            yield ProgressBar(total=1, show_eta=False, show_percentage=False)
            yield self._trace

    def on_mount(self) -> None:
        self.call_after_refresh(self._run)

    def on_unmount(self) -> None:
        self._cancelled.set()

    def action_cancel(self) -> None:
        if self._can_cancel and not self._cancelled.is_set():
            self._cancelled.set()
            self.dismiss(None)

    def report(self, event: Event) -> None:
        """Called from the thread. Moving notes is never stopped part-way, not even to quit."""
        if self._cancelled.is_set() and self._can_cancel:
            raise Cancelled("Cancelled.")
        self.post_message(self.Reported(event))

    def confirm(self, question: str) -> bool:
        """Called from the thread, which waits for the answer."""
        answers: list[bool | None] = []
        self.app.call_from_thread(self.app.push_screen, Confirm(question), answers.append)
        while not answers:
            if self._cancelled.wait(0.02):
                raise Cancelled("Cancelled.")
        return bool(answers[0])

    @work(thread=True)
    def _run(self) -> None:
        try:
            self.post_message(self.Ended(self._work(self)))
        except Exception as error:  # even a fault of ours must not take the app down
            self.post_message(self.Ended(error=error))

    def on_job_reported(self, message: Reported) -> None:
        event = message.event
        if isinstance(event, Progress):
            self.query_one("#stage", Static).update(printable(str(event)))
            self.query_one(ProgressBar).update(total=event.total or 1, progress=event.done if event.total else 0)
        else:
            self._lines.append(("doubt" if event.is_warning else "plain", str(event)))
            self.add_class("tracing")
            self._trace.show(self._lines, len(self._lines))

    def on_job_ended(self, message: Ended) -> None:
        if self._cancelled.is_set():
            return
        if not self.is_active:  # a dialog is open above it
            self.set_timer(0.1, lambda: self.post_message(self.Ended(message.result, message.error)))
            return
        if message.error:
            self.failure = explain(message.error)
            self.say(self.failure, error=not isinstance(message.error, Cancelled))
        self._cancelled.set()
        self.dismiss(message.result)  # type: ignore[arg-type]
