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
from note_archiver.plan.baseline import Baselines
from note_archiver.plan.decisions import proposal_for
from note_archiver.plan.details import remember_details
from note_archiver.plan.document import overview_in
from note_archiver.plan.evidence import Shown
from note_archiver.plan.model import Plan, Scope
from note_archiver.plan.revision import Edited
from note_archiver.plan.summary import PlanFile, write_summary
from note_archiver.plan.versions import PlanVersion
from note_archiver.reasons import Reason
from note_archiver.reasons.amounts import file_count, note_count
from note_archiver.reasons.archiving import AgeRemark, Export
from note_archiver.reasons.planning import NoPlan
from note_archiver.reasons.stages import Stage
from note_archiver.refiner import Refiner
from note_archiver.rule import days_in
from note_archiver.settings import Settings

if TYPE_CHECKING:
    from note_archiver.agent.refine import Outcome
    from note_archiver.sorting.draft import Drafter

QUESTIONS = 50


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


@dataclass
class Planner:
    pipeline: Pipeline
    sandbox: Sandbox
    settings: Settings
    state: Path
    confirm: Confirm
    report: Report
    drafter: "Drafter | None" = None  # of the last plan, which can go on to re-sort it

    def plan(self, scope: Scope, path: Path, *, dry_run: bool) -> Planned:
        if scope.goal and not (self.settings.model or scope.replay):
            raise ArchiverError("A goal needs a model to follow it. Name one with --model, or leave the goal out.")
        baselines = Baselines(self.state)
        file = PlanFile(path, self.sandbox.root, self.confirm, self.report, baselines)
        earlier = PlanVersion.of(file.open_to_refine(), baselines) if scope.refine else None
        if earlier:
            scope = earlier.baseline.continued(scope)
        _check_options(scope)

        pipeline = self.pipeline
        pipeline.list_files(everything=scope.everything)
        found = pipeline.survey
        if scope.archive or (not found.loose and pipeline.selector.reaches_filed):
            pipeline.read_notes()
        elif found.loose or (scope.everything and found.filed):
            if not dry_run:
                file.make_way()
            pipeline.read_notes()
        else:
            pipeline.selector.catalogue.refresh_index()  # deleted notes leave it even so
        plan, edited = self._draft(scope, earlier)
        if (scope.archive or not found.loose) and not plan.by_folder():
            return Planned(plan, why_nothing=self._why_nothing(found, scope))
        outcome, shown = self._ask_model(plan, scope)

        self.report(Progress(Stage.WRITING_PLAN()))
        notes = pipeline.reading.notes
        text = write_summary(plan, self.sandbox, notes, found.loose, None if dry_run else file, shown, edited)
        if not dry_run:
            remember_details(pipeline.store, plan)
        return Planned(plan, text, outcome=outcome)

    def _draft(self, scope: Scope, earlier: PlanVersion | None) -> tuple[Plan, Edited | None]:
        scheme = self.pipeline.scheme(scope.into)
        if earlier is None:
            self.drafter = self.pipeline.drafter(scope, scheme)
            return self.drafter.plan(self.drafter.completed(scheme), QUESTIONS), None
        refiner = Refiner.of(self.sandbox, self.pipeline)
        edited = refiner.read(earlier.document, earlier.baseline)
        scheme = refiner.scheme(edited, scheme)
        self.drafter = self.pipeline.drafter(scope, scheme)
        scheme = refiner.completed(self.drafter, edited, scheme)
        return self.drafter.plan(scheme, QUESTIONS, refiner.decided(edited)), edited

    def _ask_model(self, plan: Plan, scope: Scope) -> "tuple[Outcome | None, Shown | None]":
        """It edits the plan in place. Returns how that went, and what it was shown."""
        if scope.archive or not (self.settings.model or scope.replay):
            return None, None
        from note_archiver.agent.context import ToolContext
        from note_archiver.agent.refine import refine

        pipeline = self.pipeline
        context = ToolContext(plan, pipeline.reading.notes, pipeline.survey, self.sandbox, self.settings)
        if not context.entries():
            return None, None
        drafted = dict(plan.entries)
        outcome = refine(context, scope, pipeline.corrections.rejected, self.state, self.confirm, self.report)
        for path, entry in plan.entries.items():
            if entry.folder != drafted[path].folder:  # so that refining the plan does not take the model's work back
                plan.proposals.pop(path, None)
                if entry.folder:
                    plan.proposals[path] = proposal_for(entry.folder, entry.ticked)
        plan.questions = [
            question for question in plan.questions if plan.entries[question.path] is drafted[question.path]
        ]
        return outcome, context.shown if plan.model else None

    def _why_nothing(self, found: Survey, scope: Scope) -> Reason:
        if scope.archive:
            return AgeRemark.NOTHING_OLDER(age=scope.older_than) if scope.older_than else AgeRemark.NOTHING()
        if not found.filed and any(remark.cause is Export.EVERNOTE_FOUND for remark in found.remarks):
            return NoPlan.NOT_YET()
        if found.filed:
            cause = NoPlan.ALL_FIT if scope.everything else NoPlan.NONE_LOOSE
            return cause(notes=note_count(len(found.filed)))
        if not found.staying:
            return NoPlan.NO_NOTES(folder=str(self.sandbox.root))
        why, count = Counter(found.staying.values()).most_common(1)[0]
        return NoPlan.ALL_STAY(folder=str(self.sandbox.root), files=file_count(count), why=why)


def _check_options(scope: Scope) -> None:
    if scope.older_than:
        days_in(scope.older_than)
        if not scope.archive:
            raise ArchiverError("--older-than says what to archive. Add --archive.")
    if scope.archive and (scope.into or scope.goal or scope.everything or scope.rename or scope.replay):
        raise ArchiverError("--archive sorts nothing, so it takes no --into, --goal, --all, --rename or --replay.")
