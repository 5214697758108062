"""All that a front end calls. The engine is imported only when a plan is made."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from note_archiver import cache
from note_archiver.errors import ArchiverError
from note_archiver.events import Confirm, Progress, Report, plural, silent
from note_archiver.moving.corrections import corrections, declined
from note_archiver.moving.mover import Mover, Preview
from note_archiver.notes.config import read_settings
from note_archiver.notes.names import PLAN_NAME
from note_archiver.notes.note import Reader, Reading, is_document
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, scan
from note_archiver.notes.survey import Survey, survey
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.model import Entry, Plan, Scope
from note_archiver.plan.summary import PlanFile, write_summary
from note_archiver.reasons import Reason
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting.rules import Corrections
from note_archiver.state import folder_state

if TYPE_CHECKING:
    from note_archiver.agent.refine import Outcome


@dataclass(frozen=True)
class Planned:
    plan: Plan
    text: str = ""  # empty if there was nothing to plan
    message: str = ""  # why there was nothing
    outcome: "Outcome | None" = None  # of the model's run

    @property
    def failed(self) -> bool:
        return bool(self.outcome and self.outcome.failure)


class Archiver:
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
        self.mover = Mover(self.sandbox, lambda: self.settings, self.state, lambda event: self.report(event))

    @cached_property
    def settings(self) -> Settings:
        try:
            return read_settings(self.sandbox, **self._flags)
        except ArchiverError:
            return Settings()

    @property
    def reader(self) -> Reader:
        return Reader(self.sandbox, self.settings.candidate_encodings)

    def reload_settings(self) -> None:
        self.settings = read_settings(self.sandbox, **self._flags)

    def look(self) -> tuple[Listing, Survey]:
        listing = scan(self.sandbox, self.report)
        return listing, survey(self.sandbox, self.settings, listing)

    def _study(self, listing: Listing, found: Survey) -> tuple[Reading, Corrections]:
        reading = self.reader.read([*found.loose, *found.filed], self.report)
        digests = {path: note.digest for path, note in reading.notes.items()}
        learnt = corrections(self.mover.journal, listing, digests, found.is_loose)
        return reading, replace(learnt, declined=declined(self.mover.journal, listing))

    def plan(self, scope: Scope, confirm: Confirm, *, output: Path | None = None, dry_run: bool = False) -> Planned:
        asks_model = bool(self.settings.model or scope.replay)
        if scope.goal and not asks_model:
            raise ArchiverError("A goal needs a model to follow it. Name one with --model, or leave the goal out.")
        listing, found = self.look()
        if any(map(is_document, movable := found.loose + found.filed * scope.everything)):
            self.mover.vault.refresh(self.report, listing)
            found.set_aside(self.mover.vault.linked_documents(movable))
        file = None if dry_run else PlanFile(output or self.plan_path, self.root, confirm, self.report)
        has_work = bool(found.loose or (scope.everything and found.filed))
        if file and has_work:
            file.make_way()
        reading, learnt = self._study(listing, found) if has_work else (Reading(), Corrections())

        from note_archiver.sorting.draft import draft

        plan = draft(found, reading, learnt, scope, self.settings, self.report)
        if not found.loose and not plan.by_folder():
            return Planned(plan, message=self._why_nothing(found, scope))
        outcome, shown = None, None
        if asks_model:
            from note_archiver.agent.context import ToolContext
            from note_archiver.agent.refine import refine

            desk = ToolContext(plan, reading.notes, found, self.sandbox, self.settings)
            if desk.entries():
                outcome = refine(desk, scope, learnt.rejected, self.state, confirm, self.report)
                shown = desk.shown if plan.model else None
        self.report(Progress(Stage.WRITING_PLAN()))
        text = write_summary(plan, self.sandbox, reading.notes, found.loose, file, shown)
        if file:
            details = [
                vars(entry) | {"reason": entry.reason and entry.reason.stored()} for entry in plan.entries.values()
            ]
            cache.remember({f"details {self.state.name}": json.dumps(details).encode()})
        return Planned(plan, text, outcome=outcome)

    def editor(self) -> PlanEditor:
        return PlanEditor(self.plan_path, self.sandbox, self.reader, self.look()[1].folders, self._details())

    def _details(self) -> dict[str, Entry]:
        """What the planner knew of each note beyond its line in the plan, for as long as the cache keeps it."""
        rows = json.loads(next(iter(cache.recall([f"details {self.state.name}"]).values()), "[]"))
        return {
            row["path"]: Entry(**row | {"reason": row["reason"] and Reason.restored(row["reason"])}) for row in rows
        }

    def preview(self, plan: Path | None = None) -> Preview:
        return self.mover.preview_plan(plan or self.plan_path)

    def apply(self, preview: Preview, *, accept_unknown: bool = False) -> int:
        """Returns the number of the run."""
        run = self.mover.apply(preview, accept_unknown=accept_unknown)
        folder_state(self.root)  # the names that it is recognised by have changed
        return run.id

    def undo(self, preview: Preview) -> None:
        self.mover.undo(preview)
        folder_state(self.root)

    def _why_nothing(self, found: Survey, scope: Scope) -> str:
        if found.filed and scope.everything:
            return f"All {plural(len(found.filed), 'note')} are where they fit. Nothing to plan."
        if found.filed:
            return f"No loose notes to sort. --all reviews the {plural(len(found.filed), 'note')} in folders."
        reasons = Counter(found.staying.values()).most_common(1)
        return (
            f"There are no notes to sort in {self.root}"
            + "".join(f" ({plural(n, 'file')}: {why})" for why, n in reasons)
            + "."
        )


def count_notes(folder: Path, report: Report = silent) -> tuple[int, int]:
    """How many are loose, and how many filed. It leaves no trace of the folder in the state."""
    sandbox = Sandbox(folder)
    found = survey(sandbox, read_settings(sandbox), scan(sandbox, report))
    return len(found.loose), len(found.filed)


def plan_as_json(planned: Planned) -> dict[str, object]:
    plan = planned.plan
    return {
        "model": plan.model or None,
        "usage": planned.outcome and asdict(planned.outcome.totals),
        "remarks": list(map(str, plan.remarks)),
        "notes": [
            vars(entry) | {"confidence": round(entry.confidence, 3), "reason": str(entry.reason or "")}
            for entry in plan.entries.values()
        ],
        "folders": [
            {"path": folder, "new": folder not in plan.existing, "notes": count}
            | (asdict(plan.folders[folder]) if folder in plan.folders else {})
            for folder, entries in plan.by_folder().items()
            if (count := sum(entry.is_a_lead for entry in entries))
        ],
        "other_files": {path: str(reason) for path, reason in plan.others.items()},
        "duplicates": plan.duplicates,
        "near_duplicates": plan.near_duplicates,
    }
