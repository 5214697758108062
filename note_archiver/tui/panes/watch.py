"""Watch mode: a switch, what is settling, the decisions, and what waits for review."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from rich.cells import cell_len
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Checkbox, Static

from note_archiver.errors import explain
from note_archiver.events import Event
from note_archiver.notes.names import base
from note_archiver.notes.text import printable
from note_archiver.tui.panes.history import undo_run
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, Spans, fitted
from note_archiver.tui.widgets.tick_box import TickBox
from note_archiver.watching.reports import Decision, Queues

if TYPE_CHECKING:
    from note_archiver.watching.watcher import Watcher

FEED_KEPT = 2000
OFF = "Off. Press w, and new notes are filed as they arrive."


class Watch(Vertical, SessionWidget):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "flip('on')", "On/off", tooltip="Start or stop watching"),
        Binding("d", "flip('dry')", "Dry run/live", tooltip="Only report, or really move"),
        Binding("u", "undo", "Undo", tooltip="Put this note back"),
        Binding("r", "screen.plan", "Review queue", tooltip="Make a plan for the notes that wait"),
    ]

    @dataclass
    class Reported(Message):
        event: Event | Exception | None  # None once it has stopped

    def __init__(self) -> None:
        super().__init__()
        self._feed = Rows(
            _paint_decision, id="feed", title="Decisions", empty="Each note that arrives gets a line here."
        )
        self._decisions: list[Decision] = []
        self._watcher: Watcher | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="switches"):
            yield TickBox("Watch", id="on", compact=True)
            yield TickBox("Dry run", id="dry", compact=True)
            yield Static(OFF, id="status", markup=False)
        yield self._feed
        with Horizontal(id="queues"):
            yield Rows(_paint_waiting, id="settling", title="Settling", empty="No note is being written.")
            yield Rows(_paint_waiting, id="waiting", title="For review", empty="Nothing waits.")

    def enter(self) -> None:
        self._feed.focus()

    def on_unmount(self) -> None:
        if self._watcher:
            self._watcher.stop()

    def action_flip(self, name: str) -> None:
        self.query_one(f"#{name}", Checkbox).toggle()

    @work(group="undo")
    async def action_undo(self) -> None:
        decision = self._feed.current
        if not (decision and decision.run):
            self.say("Choose a line where a note was moved.")
        elif await undo_run(self, decision.run):
            self._decisions[self._decisions.index(decision)] = replace(decision, action="undone", run=None)
            self._feed.refresh()

    @on(Checkbox.Changed)
    def _switched(self) -> None:
        """Any change stops the watcher. It starts again, with the new options, once it has stopped."""
        from note_archiver.watching.watcher import Options, Watcher

        if self._watcher:
            self._watcher.stop()
        elif self.query_one("#on", Checkbox).value and self.session.folder:
            options = Options(dry_run=self.query_one("#dry", Checkbox).value)
            try:
                self._watcher = Watcher(self.session.folder, options, self._relay, lambda question: False)
                self._watch(self._watcher)
            except Exception as error:
                self._relay(error)

    def _relay(self, event: Event | Exception | None) -> None:
        self.post_message(self.Reported(event))

    @work(thread=True, group="watch")
    def _watch(self, watcher: "Watcher") -> None:
        try:
            watcher.run()
        except Exception as error:  # even a fault of ours must not take the app down
            self._relay(error)
        self._relay(None)

    def on_watch_reported(self, message: Reported) -> None:
        event, status = message.event, self.query_one("#status", Static)
        if isinstance(event, Decision):
            self._decisions[:] = [event, *self._decisions[:FEED_KEPT]]
            self._feed.show(self._decisions, self._feed.cursor + bool(self._feed.cursor))
        elif isinstance(event, Queues):
            for name, title, notes in (
                ("settling", "Settling", event.settling),
                ("waiting", "For review", event.review),
            ):
                rows = self.query_one(f"#{name}", Rows)
                rows.border_title = f"{title} {len(notes):,}"
                rows.show(list(notes.items()))
        elif isinstance(event, Exception):
            self.say(explain(event), error=True)
            self.query_one("#on", Checkbox).value = False
        elif event is None:
            self._watcher = None
            status.update(OFF)
            self._switched()
        else:
            status.update(printable(str(event)))


def _paint_decision(decision: Decision, width: int) -> Spans:
    tone = {"moved": "added", "would move": "folder", "waits": "doubt", "later": "doubt"}.get(decision.action, "dim")
    name, detail = base(decision.path), decision.detail
    if cell_len(f"{decision.path} {detail}") > width - 21:
        detail = detail.replace(f"/{name} (", "/ (")
    path = fitted(decision.path, max(16, width - 22 - cell_len(detail))).rstrip()
    return [
        ("dim", f"{decision.clock}  "),
        (tone, f"{decision.verb:<10} "),
        ("plain", fitted(f"{path} {detail}", width - 21)),
    ]


def _paint_waiting(note: tuple[str, str], width: int) -> Spans:
    return [("plain", note[0]), ("dim", fitted(f"  {note[1]}", max(1, width - cell_len(note[0]))))]
