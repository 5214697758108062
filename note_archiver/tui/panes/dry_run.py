"""What applying would change, and the way to apply it."""

from typing import TYPE_CHECKING, ClassVar, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Static

from note_archiver.archiver import Archiver
from note_archiver.tui.panes.changes import ChangesView, Described
from note_archiver.tui.screens.dialogs import Confirm
from note_archiver.tui.screens.job import Job
from note_archiver.tui.session import SessionWidget

if TYPE_CHECKING:
    from note_archiver.archiver import Preview


class Compiled(NamedTuple):
    archiver: Archiver
    preview: "Preview"
    described: Described


class DryRun(Vertical, SessionWidget):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "apply", "Apply", tooltip="Move the notes as shown"),
        Binding("escape", "screen.show('review')", "Back", tooltip="Back to the review"),
    ]

    class Applied(Message):
        pass

    _compiled: Compiled | None = None

    def compose(self) -> ComposeResult:
        yield ChangesView()
        yield Static(id="verdict", markup=False)

    @work(exclusive=True, group="preview")
    async def enter(self) -> None:
        def compile_plan(job: Job[Compiled]) -> Compiled:
            self.session.wait_for_resort(job.report)
            archiver = self.session.archiver(job.report)
            preview = archiver.preview()
            return Compiled(archiver, preview, Described.of(preview.changes))

        self._compiled = None
        has_plan = self.session.has_plan()
        job = Job("Dry run", compile_plan)
        self._compiled = await self.app.push_screen_wait(job) if has_plan else None
        if self._compiled:
            described = self._compiled.described
            verdict = f"If applied: {self._compiled.preview.changes.summary()}"
        else:
            described = Described([], [], [("removed", line) for line in job.failure.splitlines()])
            verdict = "No dry run: esc goes back to the plan."
        if not has_plan:
            verdict = "There is no plan yet. Press p to make one."
        if job.failure:
            self.app.clear_notifications()  # it stands in the pane instead
        self.query_one(ChangesView).show(described)
        self.query_one("#verdict", Static).update(verdict)
        self.query_one("#after").focus()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "apply" or bool(self._compiled and self._compiled.preview.changes.moves)

    @work(exclusive=True, group="apply")
    async def action_apply(self) -> None:
        if not self._compiled:
            return
        archiver, preview, _ = self._compiled
        changes = preview.changes

        def apply(job: Job[int]) -> int:
            archiver.report_to(job.report)
            return archiver.apply(preview, accept_unknown=True)

        questions = [Confirm(f"{changes.blind_spot()} Go on all the same?", "Accept that")] if changes.unknown else []
        for question in [*questions, Confirm(f"Apply the plan: {changes.summary()}? History can undo it.", "Apply")]:
            if not await self.app.push_screen_wait(question):
                return
        if await self.app.push_screen_wait(Job("Applying", apply, can_cancel=False)):
            self.post_message(self.Applied())
        else:
            self.enter()
