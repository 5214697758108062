"""All that a front end calls, and the values that it gets back."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from note_archiver.errors import ArchiverError
from note_archiver.events import Confirm, Event, Progress, Report, silent
from note_archiver.known_notes.register import KnownNotes
from note_archiver.moving import describe
from note_archiver.moving.changes import Changes
from note_archiver.moving.mover import Mover, Preview
from note_archiver.moving.runs import Run
from note_archiver.notes.config import read_settings
from note_archiver.notes.names import PLAN_NAME
from note_archiver.notes.note import Reader, is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan
from note_archiver.notes.survey import Survey, survey
from note_archiver.pipeline import Pipeline
from note_archiver.plan.as_json import plan_as_json
from note_archiver.plan.details import recall_details, remember_details
from note_archiver.plan.document import overview_in
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.model import Plan, Scope
from note_archiver.plan.summary import PlanFile, write_summary
from note_archiver.reasons import Reason
from note_archiver.reasons.amounts import file_count, note_count
from note_archiver.reasons.planning import NoPlan
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.state import folder_state

if TYPE_CHECKING:
    from note_archiver.agent.refine import Outcome

__all__ = ["Archiver", "Changes", "Planned", "Preview", "Run", "count_notes", "describe"]


@dataclass(frozen=True)
class Planned:
    plan: Plan
    text: str = ""  # empty if there was nothing to plan
    why_nothing: Reason | None = None
    outcome: "Outcome | None" = None  # of the model's run

    @property
    def failed(self) -> bool:
        return bool(self.outcome and self.outcome.failure)

    @property
    def overview(self) -> str:
        return overview_in(self.text)

    def as_json(self) -> dict[str, object]:
        return plan_as_json(self.plan, asdict(self.outcome.totals) if self.outcome else None)


class Archiver:
    """One notes folder. `sandbox`, `state`, `mover` and `pipeline` are for the watcher, never for a front end."""

    def __init__(self, folder: Path | str, report: Report = silent, *, forgiving: bool = False, **flags: Any) -> None:
        """Undo is `forgiving`: a mistake in the settings must not stand between users and their notes."""
        self.sandbox = Sandbox(folder)
        self.root = self.sandbox.root
        self.report = report
        self._flags = flags
        if not forgiving:
            self.reload_settings()
        self.plan_path = self.root / PLAN_NAME
        self.state = folder_state(self.root)
        self.mover = Mover(self.sandbox, lambda: self.settings, self.state, self._relay)

    @cached_property
    def settings(self) -> Settings:
        try:
            return read_settings(self.sandbox, **self._flags)
        except ArchiverError:
            return Settings()

    def reload_settings(self) -> None:
        self.settings = read_settings(self.sandbox, **self._flags)

    def pipeline(self) -> Pipeline:
        return Pipeline(self.sandbox, self.mover, lambda: self.settings, self._relay)

    def plan(self, scope: Scope, confirm: Confirm, *, output: Path | None = None, dry_run: bool = False) -> Planned:
        asks_model = bool(self.settings.model or scope.replay)
        if scope.goal and not asks_model:
            raise ArchiverError("A goal needs a model to follow it. Name one with --model, or leave the goal out.")
        file = None if dry_run else PlanFile(output or self.plan_path, self.root, confirm, self.report)
        pipeline = self.pipeline()
        pipeline.list_files(everything=scope.everything)
        found = pipeline.survey
        if found.loose or (scope.everything and found.filed):
            if file:
                file.make_way()
            pipeline.read_notes()
        plan = pipeline.draft(scope)
        if not found.loose and not plan.by_folder():
            return Planned(plan, why_nothing=self._why_nothing(found, scope))
        notes = pipeline.reading.notes
        outcome = None
        shown = None
        if asks_model:
            from note_archiver.agent.context import ToolContext
            from note_archiver.agent.refine import refine

            context = ToolContext(plan, notes, found, self.sandbox, self.settings)
            if context.entries():
                outcome = refine(context, scope, pipeline.corrections.rejected, self.state, confirm, self.report)
                shown = context.shown if plan.model else None
        self.report(Progress(Stage.WRITING_PLAN()))
        text = write_summary(plan, self.sandbox, notes, found.loose, file, shown)
        if file:
            remember_details(self.state.name, plan)
        return Planned(plan, text, outcome=outcome)

    def editor(self) -> PlanEditor:
        found = survey(self.sandbox, self.settings, scan(self.sandbox, self.report))
        folders = [*found.folders, *found.archives]
        return PlanEditor(self.plan_path, self.sandbox, self._reader(), folders, recall_details(self.state.name))

    def preview(self, plan: Path | None = None) -> Preview:
        self.mover.refuse_if_cut_short()
        return self.mover.preview_plan(plan or self.plan_path)

    def apply(self, preview: Preview, *, accept_unknown: bool = False) -> int:
        """Returns the number of the run."""
        run = self.mover.apply(preview, accept_unknown=accept_unknown)
        folder_state(self.root)  # the names that it is recognised by have changed
        self._tell_watcher(preview.changes)
        return run.id

    def preview_undo(self, run: int | None = None) -> Preview | None:
        """Of this run, or else the latest. None if there is nothing to undo."""
        return self.mover.preview_undo(run)

    def undo(self, preview: Preview, *, accept_unknown: bool = False) -> None:
        self.mover.undo(preview, accept_unknown=accept_unknown)
        folder_state(self.root)

    def runs(self) -> list[Run]:
        """The oldest first."""
        return self.mover.journal.runs()

    def changes_of(self, number: int) -> Changes:
        run = next((run for run in self.runs() if run.id == number), None)
        if run is None:
            raise ArchiverError(f"There is no run {number}.")
        return self.mover.journal.changes(run)

    def interruption(self) -> str | None:
        """What to tell the user if a run stopped part-way."""
        return self.mover.interruption()

    def _reader(self) -> Reader:
        return Reader(self.sandbox, self.settings.candidate_encodings)

    def _relay(self, event: Event) -> None:
        """To whichever `report` is set by then."""
        self.report(event)

    def _tell_watcher(self, changes: Changes) -> None:
        """A watcher that is stopped must know these notes again, should the user take one back out."""
        known = KnownNotes(self.state)
        if known.load():
            moves = [move for move in changes.moves if is_note(move.target) and not move.is_attachment]
            notes = self._reader().read([move.target for move in moves]).notes
            for move in moves:
                known.moved(move, notes.get(move.target))
            with suppress(OSError):  # the run itself has succeeded
                known.save()

    def _why_nothing(self, found: Survey, scope: Scope) -> Reason:
        if found.filed:
            cause = NoPlan.ALL_FIT if scope.everything else NoPlan.NONE_LOOSE
            return cause(notes=note_count(len(found.filed)))
        if not found.staying:
            return NoPlan.NO_NOTES(folder=str(self.root))
        why, count = Counter(found.staying.values()).most_common(1)[0]
        return NoPlan.ALL_STAY(folder=str(self.root), files=file_count(count), why=why)


def count_notes(folder: Path, report: Report = silent) -> tuple[int, int]:
    """How many are loose, and how many filed. It leaves no trace of the folder in the state."""
    sandbox = Sandbox(folder)
    found = survey(sandbox, read_settings(sandbox), scan(sandbox, report))
    return len(found.loose), len(found.filed)
