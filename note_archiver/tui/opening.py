"""Plan a folder, or resume its plan, behind a progress screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from note_archiver.reasons import Reason
from note_archiver.reasons.agent import ByModel
from note_archiver.tui.screens.job import Job
from note_archiver.tui.session import Session

if TYPE_CHECKING:
    from note_archiver.plan.editor import PlanEditor


@dataclass(frozen=True)
class Opened:
    editor: "PlanEditor"
    why_nothing: Reason | None = None  # why there is no plan
    remarks: Sequence[Reason] = ()
    interruption: str | None = None

    @property
    def has_failure(self) -> bool:
        return bool(self.interruption) or any(remark.cause is ByModel.FAILED for remark in self.remarks)


def opening(session: Session, *, anew: bool) -> Job[Opened]:
    def open_folder(job: Job[Opened]) -> Opened:
        archiver = session.archiver(job.report)
        interruption = archiver.interruption()
        if interruption or not anew:
            return Opened(archiver.editor(), interruption=interruption)
        planned = archiver.plan(session.scope, job.confirm)
        return Opened(archiver.editor(), planned.why_nothing, planned.plan.remarks)

    return Job("Planning" if anew else "Opening the plan", open_folder)
