"""Preview, apply and undo for one folder: locked, journaled first, and checked against the preview."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Progress, Report
from note_archiver.moving import disk
from note_archiver.moving.changes import Changes, PlanCopy
from note_archiver.moving.compile import compile_changes
from note_archiver.moving.journal import Journal, Origin, Run
from note_archiver.moving.requests import MoveRequest, PlanReader
from note_archiver.moving.undo import compile_undo
from note_archiver.moving.vault import Vault
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.survey import inboxes
from note_archiver.plan.document import parse
from note_archiver.plan.summary import read_plan
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings


@dataclass(frozen=True)
class Preview:
    changes: Changes
    again: Callable[[], Changes]  # compiles them anew, to see whether they still hold
    undoes: Run | None = None


class Mover:
    def __init__(self, sandbox: Sandbox, settings: Callable[[], Settings], state: Path, report: Report) -> None:
        self.vault, self.journal, self.report = Vault(sandbox, settings), Journal(state), report
        self._lock = FileLock(state / "moving.lock")

    def preview_plan(self, file: Path) -> Preview:
        def compiled() -> Changes:
            document = parse(read_plan(file))
            requests, skipped = PlanReader(self.vault).requests(document)
            changes = self.compile(requests)
            changes.skipped[:0] = skipped
            root, place = self.vault.sandbox.root, file.resolve()
            inside = place.relative_to(root).as_posix() if place.is_relative_to(root) else None
            changes.plan = PlanCopy(inside if inside in self.vault.listing.files else None, file.read_bytes())
            return changes

        return self._preview(compiled)

    def preview_undo(self, run_id: int | None) -> Preview | None:
        """Of the given run, or else the latest. None if there is nothing to undo."""
        with self.turn():
            runs = self.journal.runs()
            standing = sorted((run for run in runs if run.state != "undone"), key=lambda run: run.is_cut_short)
            run = (
                next((run for run in runs if run.id == run_id), None)
                if run_id is not None
                else next(reversed(standing), None)
            )
            if run is None and run_id is not None:
                raise ArchiverError(f"There is no run {run_id}. `note-archiver history` lists the runs.")
            if run is None or run.state == "undone":
                return None
            self.refuse_if_cut_short(but=run)
            return self._preview(lambda: compile_undo(run, self.journal, self.vault, self.report), run)

    def compile(self, requests: list[MoveRequest]) -> Changes:
        return compile_changes(requests, self.vault, inboxes(self.vault.settings, self.vault.listing), self.report)

    def apply(self, preview: Preview, *, accept_unknown: bool = False) -> Run:
        with self.turn():
            self.refuse_if_cut_short()
            if not accept_unknown:
                preview.changes.refuse_if_blind()
            return self._execute(self._confirmed(preview), "plan")

    def execute_or_revert(self, changes: Changes) -> Run:
        """For changes compiled in this turn with nobody watching, so a failure is not left half done."""
        try:
            return self._execute(changes, "watch")
        except ArchiverError as error:
            if not (self.interruption() and (preview := self.preview_undo(None))):
                raise
            self.undo(preview, accept_unknown=True)  # as the move did
            raise ArchiverError(f"the move failed and was taken back: {explain(error.__cause__ or error)}") from error

    def _execute(self, changes: Changes, origin: Origin) -> Run:
        run = self.journal.begin(changes, origin)
        with _stopping(f"Run {run.id}"):
            disk.carry_out(changes, self.vault.sandbox, Stage.MOVING(), self.report)
            if changes.plan:
                disk.retire_plan(changes.plan, self.vault.sandbox)
            self.journal.finish(run, "applied")
        return run

    def undo(self, preview: Preview, accept_unknown: bool = False) -> None:
        with self.turn():
            run = preview.undoes
            if run is None or run not in self.journal.runs(run.state):
                raise ArchiverError("That run was undone meanwhile.")
            self.refuse_if_cut_short(but=run)
            if not accept_unknown:
                preview.changes.refuse_if_blind()
            changes = self._confirmed(preview)
            self.journal.begin_undo(run, changes)
            with _stopping(f"The undo of run {run.id}"):
                disk.carry_out(changes, self.vault.sandbox, Stage.MOVING_BACK(), self.report)
                if changes.plan:
                    disk.restore_plan(changes.plan, self.vault.sandbox)
                self.journal.finish(run, "undone")

    def interruption(self, but: Run | None = None) -> str | None:
        """What to tell the user if a run stopped part-way."""
        if not self.journal.runs("applying", "undoing"):
            return None
        with self.turn():  # it may just be under way
            run = next((run for run in self.journal.runs("applying", "undoing") if run != but), None)
        if run is None:
            return None
        what = f"Run {run.id} of {run.when}" if run.state == "applying" else f"The undo of run {run.id}"
        return f"{what} stopped part-way. No note is lost; `note-archiver undo` puts everything back."

    def refuse_if_cut_short(self, but: Run | None = None) -> None:
        if message := self.interruption(but):
            raise ArchiverError(message)

    @contextmanager
    def turn(self) -> Iterator[None]:
        while True:
            try:
                self._lock.acquire(timeout=0.5)
                break
            except Timeout:
                self.report(Progress(Stage.WAITING_TURN()))
        try:
            yield
        finally:
            self._lock.release()

    def _preview(self, compiled: Callable[[], Changes], undoes: Run | None = None) -> Preview:
        with self.turn():
            self.vault.refresh(self.report)
            changes, seen = compiled(), self.vault.listing

        def again() -> Changes:
            self.vault.refresh(self.report)
            return changes if self.vault.listing == seen else compiled()

        return Preview(changes, again, undoes)

    @staticmethod
    def _confirmed(preview: Preview) -> Changes:
        if preview.again() != preview.changes:
            raise ArchiverError("The folder changed after the preview, so nothing was moved. Preview it again.")
        return preview.changes


@contextmanager
def _stopping(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ArchiverError, KeyboardInterrupt) as error:
        cause = "it was interrupted" if isinstance(error, KeyboardInterrupt | Cancelled) else explain(error).rstrip(".")
        raise ArchiverError(
            f"{what} stopped: {cause}. No note is lost; `note-archiver undo` puts everything back."
        ) from error
