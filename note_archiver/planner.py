"""One run of `plan`: the pipeline's draft, refined by a model if one is named, then checked and written."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from note_archiver.errors import ArchiverError
from note_archiver.events import Confirm, Progress, Report
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.survey import Survey
from note_archiver.pipeline import Pipeline
from note_archiver.plan.as_json import plan_as_json
from note_archiver.plan.details import remember_details
from note_archiver.plan.document import overview_in
from note_archiver.plan.model import Plan, Scope
from note_archiver.plan.summary import PlanFile, write_summary
from note_archiver.reasons import Reason
from note_archiver.reasons.amounts import file_count, note_count
from note_archiver.reasons.planning import NoPlan
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings

if TYPE_CHECKING:
    from note_archiver.agent.refine import Outcome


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


@dataclass(frozen=True)
class Planner:
    pipeline: Pipeline
    sandbox: Sandbox
    settings: Settings
    state: Path
    confirm: Confirm
    report: Report

    def plan(self, scope: Scope, output: Path | None) -> Planned:
        """With no `output` it is a dry run."""
        asks_model = bool(self.settings.model or scope.replay)
        if scope.goal and not asks_model:
            raise ArchiverError("A goal needs a model to follow it. Name one with --model, or leave the goal out.")
        file = PlanFile(output, self.sandbox.root, self.confirm, self.report) if output else None
        pipeline = self.pipeline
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
                outcome = refine(context, scope, pipeline.corrections.rejected, self.state, self.confirm, self.report)
                shown = context.shown if plan.model else None
        self.report(Progress(Stage.WRITING_PLAN()))
        text = write_summary(plan, self.sandbox, notes, found.loose, file, shown)
        if file:
            remember_details(self.state.name, plan)
        return Planned(plan, text, outcome=outcome)

    def _why_nothing(self, found: Survey, scope: Scope) -> Reason:
        if found.filed:
            cause = NoPlan.ALL_FIT if scope.everything else NoPlan.NONE_LOOSE
            return cause(notes=note_count(len(found.filed)))
        if not found.staying:
            return NoPlan.NO_NOTES(folder=str(self.sandbox.root))
        why, count = Counter(found.staying.values()).most_common(1)[0]
        return NoPlan.ALL_STAY(folder=str(self.sandbox.root), files=file_count(count), why=why)
