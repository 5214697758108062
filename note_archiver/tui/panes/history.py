"""Past runs, what each moved, and undo."""

from typing import TYPE_CHECKING, ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.worker import get_current_worker

from note_archiver.archiver import Archiver, Run
from note_archiver.errors import Cancelled
from note_archiver.tui.panes.changes import ChangesView, Described
from note_archiver.tui.screens.job import Job
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, Spans, fitted

if TYPE_CHECKING:
    from note_archiver.archiver import Preview


class Undone(Message):
    pass


async def undo_run(widget: SessionWidget, run: int) -> bool:
    """Preview, ask, and undo."""

    def prepare(job: Job[tuple[Archiver, "Preview"]]) -> tuple[Archiver, "Preview"]:
        widget.session.wait_for_resort(job.report)
        archiver = widget.session.archiver(job.report, forgiving=True)
        preview = archiver.preview_undo(run)
        if preview is None:
            raise Cancelled(f"Run {run} is already undone.")
        if preview.changes.unknown and not job.confirm(f"{preview.changes.blind_spot()} Go on all the same?"):
            raise Cancelled("Nothing was undone.")
        remarks = "".join(f"\n{remark}." for remark in preview.changes.skipped[:5])
        if not job.confirm(f"Undo run {run}: {preview.changes.summary()}? Edits made since are kept.{remarks}"):
            raise Cancelled("Nothing was undone.")
        return archiver, preview

    prepared = await widget.app.push_screen_wait(Job("Undo", prepare))
    if not prepared:
        return False
    archiver, preview = prepared

    def undo(job: Job[bool]) -> bool:
        archiver.report_to(job.report)
        archiver.undo(preview, accept_unknown=True)
        return True

    done = bool(await widget.app.push_screen_wait(Job[bool]("Undoing", undo, can_cancel=False)))
    if done:
        widget.say(f"Run {run} is partly undone." if preview.changes.remaining else f"Run {run} is undone.")
    widget.post_message(Undone())
    return done


class History(Vertical, SessionWidget):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("u", "undo", "Undo", tooltip="Put back what this run moved")]

    def __init__(self) -> None:
        super().__init__()
        self._runs = Rows(_paint_run, id="runs", title="Runs", empty="Nothing has been moved in this folder yet.")
        self._archiver: Archiver | None = None

    def compose(self) -> ComposeResult:
        yield self._runs
        yield ChangesView()

    def enter(self, cursor: int | None = 0) -> None:
        self._runs.focus()
        with self.explained():
            self._archiver = self.session.archiver(forgiving=True)
            self._runs.show(self._archiver.runs()[::-1], cursor)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._runs.current and self._runs.current.state != "undone")

    @work(group="undo")
    async def action_undo(self) -> None:
        if self._runs.current:
            await undo_run(self, self._runs.current.id)
            self.enter(None)

    @on(Rows.Highlighted, "#runs")
    def _highlighted(self) -> None:
        self.refresh_bindings()
        self._describe(self._runs.current)

    @work(thread=True, exclusive=True)
    def _describe(self, run: Run | None) -> None:
        with self.explained():
            described = Described.of(self._archiver.changes_of(run.id)) if run and self._archiver else None
            if not get_current_worker().is_cancelled:
                self.call_later(lambda: self.query_one(ChangesView).show(described))


def _paint_run(run: Run, width: int) -> Spans:
    tone = {"applied": "added", "undone": "dim"}.get(run.state, "removed")
    start = f"{run.id:>3}  {run.when}  {run.origin:<5}  "
    return [("dim", start), (tone, f"{run.status:<7}  "), ("plain", fitted(run.summary, width - len(start) - 9))]
