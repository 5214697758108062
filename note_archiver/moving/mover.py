"""Preview, apply and undo for one folder: locked, journaled first, and checked against the preview."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Notice, Progress, Report
from note_archiver.moving import disk
from note_archiver.moving.changes import Changes, PlanCopy
from note_archiver.moving.compile import compile_changes
from note_archiver.moving.fingerprint import fingerprints
from note_archiver.moving.folder_contents import record_folder_contents
from note_archiver.moving.journal import Journal
from note_archiver.moving.link_edits import record_link_edits
from note_archiver.moving.obsidian_settings import read_settings_files
from note_archiver.moving.requests import MoveRequest, PlanReader
from note_archiver.moving.runs import Origin, Phase, Run
from note_archiver.moving.undo import compile_undo
from note_archiver.moving.vault import Vault
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.survey import inboxes
from note_archiver.plan.parser import parse
from note_archiver.plan.summary import read_plan
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings

Compile = Callable[[Collection[str]], Changes]  # given the files that are known to be in use


@dataclass(frozen=True)
class Preview:
    changes: Changes
    again: Compile  # compiles them anew, to see whether they still hold
    undoes: Run | None = None


class NothingToTakeBack(ArchiverError):
    """All that is left of a run is out of reach for now."""

    def __init__(self, run: Run, changes: Changes) -> None:
        why = "; ".join(map(str, changes.skipped[:5]))
        super().__init__(
            f"Nothing was undone: {why}. Run {run.id} can still be undone once that is put right. "
            "To undo another run, give its number."
        )
        self.is_held = bool(changes.held)


class Mover:
    def __init__(self, sandbox: Sandbox, settings: Callable[[], Settings], state: Path, report: Report) -> None:
        self.vault = Vault(sandbox, settings, state)
        self.journal = Journal(state)
        self.report = report
        self._state = state
        self._lock = FileLock(state / "moving.lock")

    def preview_plan(self, file: Path) -> Preview:
        def compiled(in_use: Collection[str]) -> Changes:
            root = self.vault.sandbox.root
            place = file.resolve()
            inside = place.relative_to(root).as_posix() if place.is_relative_to(root) else None
            requests, skipped = PlanReader(self.vault, inside).requests(parse(read_plan(file)))
            changes = self.compile(requests, in_use)
            changes.skipped[:0] = skipped
            changes.plan = PlanCopy(inside if inside in self.vault.listing.files else None, file.read_bytes())
            return changes

        return self._preview(compiled)

    def preview_undo(self, run_id: int | None) -> Preview | None:
        """Of the given run, or else the latest. None if there is nothing to undo."""
        with self.turn():
            runs = self.journal.runs()
            if run_id is not None:
                runs = [run for run in runs if run.id == run_id]
                if not runs:
                    raise ArchiverError(f"There is no run {run_id}. `note-archiver history` lists the runs.")
            standing = [run for run in runs if run.state != "undone"]
            for run in sorted(standing, key=lambda run: (run.is_cut_short, run.id), reverse=True):
                self.refuse_if_cut_short(but=run)
                try:
                    return self._preview(partial(self._compile_undo, run), run)
                except NothingToTakeBack as error:
                    # Notes that were deleted never come back, and must not bar the way to earlier runs.
                    if run_id is not None or run.state != "partly undone" or error.is_held:
                        raise
            return None

    def compile(self, requests: list[MoveRequest], in_use: Collection[str] = ()) -> Changes:
        kept = inboxes(self.vault.settings, self.vault.listing)
        return compile_changes(requests, self.vault, kept, self.report, in_use)

    def _compile_undo(self, run: Run, in_use: Collection[str]) -> Changes:
        changes = compile_undo(run, self.journal, self.vault, self.report, in_use)
        if changes.remaining and not (changes.moves or changes.edits or run.is_cut_short):
            raise NothingToTakeBack(run, changes)
        return changes

    def apply(self, preview: Preview, *, accept_unknown: bool = False) -> Run:
        with self.turn():
            self.refuse_if_cut_short()
            return self._around_locks(preview, accept_unknown, partial(self._execute, origin="plan"))

    def undo(self, preview: Preview, accept_unknown: bool = False) -> None:
        with self.turn():
            run = preview.undoes
            if run is None or run not in self.journal.runs(run.state):
                raise ArchiverError("That run was undone meanwhile.")
            self.refuse_if_cut_short(but=run)
            self._around_locks(preview, accept_unknown, partial(self._take_back, run))

    def execute_or_revert(self, changes: Changes) -> Run:
        """For changes compiled in this turn with nobody watching, so a failure is not left half done."""
        try:
            return self._execute(changes, "watch")
        except ArchiverError as error:
            preview = self.preview_undo(None) if self.interruption() else None
            if preview is None:
                raise
            self.undo(preview, accept_unknown=True)  # as the move did
            raise ArchiverError(f"the move failed and was taken back: {explain(error.__cause__ or error)}") from error

    def _around_locks(self, preview: Preview, accept_unknown: bool, attempt: Callable[[Changes], Run]) -> Run:
        """An attempt that meets a locked file leaves no trace. The next holds back whatever needs that file."""
        changes = preview.changes
        if not accept_unknown:
            changes.refuse_if_blind()
        if preview.again(()) != changes:
            raise ArchiverError("The folder changed after the preview, so nothing was moved. Preview it again.")
        in_use: set[str] = set()
        while True:
            try:
                return attempt(changes)
            except disk.FilesInUse as error:
                if error.paths <= in_use:
                    raise
                in_use |= error.paths
                fewer = preview.again(in_use)
                asked_for = {move.source for move in changes.moves}
                if not fewer.moves or not asked_for.issuperset(move.source for move in fewer.moves):
                    raise ArchiverError(f"Nothing was moved: {error}.") from error
            if not accept_unknown:
                fewer.refuse_if_blind()
            for reason in fewer.skipped:
                if reason not in changes.skipped:
                    self.report(Notice(reason))
            changes.become(fewer)

    def _execute(self, changes: Changes, origin: Origin) -> Run:
        run = self.journal.begin(changes, origin, fingerprints(changes, self.vault))
        with _stopping(f"Run {run.id}"):
            self._carry_out(run, "apply", changes)
        return run

    def _take_back(self, run: Run, changes: Changes) -> Run:
        self.journal.begin_undo(run, changes)
        with _stopping(f"The undo of run {run.id}"):
            self._carry_out(run, "undo", changes)
        return run

    def _carry_out(self, run: Run, phase: Phase, changes: Changes) -> None:
        record_link_edits(self._state, changes, self.vault.listing)
        record_folder_contents(self._state, changes, self.vault)
        stage = Stage.MOVING() if phase == "apply" else Stage.MOVING_BACK()
        try:
            new_ids = disk.carry_out(changes, self.vault.sandbox, stage, self.report)
        except disk.FilesInUse:
            self.journal.withdraw(run, phase, changes)
            raise
        if changes.plan and phase == "apply":
            disk.retire_plan(changes.plan, self.vault.sandbox)
        elif changes.plan:
            disk.restore_plan(changes.plan, self.vault.sandbox)
        self.journal.finish(run, phase, changes, new_ids)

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

    def _preview(self, compiled: Compile, undoes: Run | None = None) -> Preview:
        with self.turn():
            self.vault.refresh(self.report)
            settings = read_settings_files(self.vault)
            changes = compiled(())
            seen = self.vault.listing

        def again(in_use: Collection[str]) -> Changes:
            self.vault.refresh(self.report)
            now = self.vault.listing
            is_unchanged = now == seen and now.changed_ns == seen.changed_ns and not in_use
            if is_unchanged and read_settings_files(self.vault) == settings:
                return changes
            return compiled(in_use)

        return Preview(changes, again, undoes)


@contextmanager
def _stopping(what: str) -> Iterator[None]:
    try:
        yield
    except disk.FilesInUse:
        raise
    except (OSError, ArchiverError, KeyboardInterrupt) as error:
        cause = "it was interrupted" if isinstance(error, KeyboardInterrupt | Cancelled) else explain(error).rstrip(".")
        raise ArchiverError(
            f"{what} stopped: {cause}. No note is lost; `note-archiver undo` puts everything back."
        ) from error
