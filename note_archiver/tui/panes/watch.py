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
from note_archiver.notes.names import base, parent
from note_archiver.notes.text import printable
from note_archiver.reasons import Reason
from note_archiver.tui.panes.history import undo_run
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, Spans, fitted
from note_archiver.tui.widgets.tick_box import TickBox
from note_archiver.watching.reports import Action, Decision, Queues

if TYPE_CHECKING:
    from note_archiver.watching.watcher import Watcher

FEED_KEPT = 2000
OFF = "Off. Press w, and new notes are filed as they arrive."

TONES = {Action.MOVED: "added", Action.WOULD_MOVE: "folder", Action.WAITS: "doubt", Action.POSTPONED: "doubt"}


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
            self._decisions[self._decisions.index(decision)] = replace(decision, action=Action.UNDONE, run=None)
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
        event = message.event
        status = self.query_one("#status", Static)
        if isinstance(event, Decision):
            self._decisions[:] = [event, *self._decisions[:FEED_KEPT]]
            self._feed.show(self._decisions, self._feed.cursor + bool(self._feed.cursor))
        elif isinstance(event, Queues):
            self._show_queue("#settling", "Settling", event.settling)
            self._show_queue("#waiting", "For review", event.review)
        elif isinstance(event, Exception):
            self.say(explain(event), error=True)
            self.query_one("#on", Checkbox).value = False
        elif event is None:
            self._watcher = None
            status.update(OFF)
            self._switched()
        else:
            status.update(printable(str(event)))

    def _show_queue(self, selector: str, title: str, notes: dict[str, Reason]) -> None:
        rows = self.query_one(selector, Rows)
        rows.border_title = f"{title} {len(notes):,}"
        rows.show(list(notes.items()))


def _paint_decision(decision: Decision, width: int) -> Spans:
    detail = decision.detail
    is_too_wide = cell_len(f"{decision.path} {detail}") > width - 21
    if is_too_wide and decision.target and base(decision.target) == base(decision.path):
        detail = replace(decision, target=f"{parent(decision.target)}/").detail
    path = fitted(decision.path, max(16, width - 22 - cell_len(detail))).rstrip()
    return [
        ("dim", f"{decision.clock}  "),
        (TONES.get(decision.action, "dim"), f"{decision.verb:<10} "),
        ("plain", fitted(f"{path} {detail}", width - 21)),
    ]


def _paint_waiting(note: tuple[str, Reason], width: int) -> Spans:
    path, reason = note
    return [("plain", path), ("dim", fitted(f"  {reason}", max(1, width - cell_len(path))))]
