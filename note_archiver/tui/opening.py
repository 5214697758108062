"""Plan a folder, or resume its plan, behind a progress screen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from note_archiver.plan.model import Scope
from note_archiver.reasons import Reason
from note_archiver.reasons.agent import ByModel
from note_archiver.tui.screens.job import Job
from note_archiver.tui.session import Session

if TYPE_CHECKING:
    from note_archiver.archiver import Archiver, Steering


@dataclass(frozen=True)
class Opened:
    archiver: "Archiver"
    steering: "Steering"
    why_nothing: Reason | None = None  # why there is no plan
    remarks: Sequence[Reason] = ()
    interruption: str | None = None

    @property
    def has_failure(self) -> bool:
        return bool(self.interruption) or any(remark.cause is ByModel.FAILED for remark in self.remarks)


def opening(session: Session, scope: Scope | None) -> Job[Opened]:
    """With no `scope`, the plan that is there is resumed."""

    def open_folder(job: Job[Opened]) -> Opened:
        session.wait_for_resort(job.report)
        archiver = session.archiver(job.report)
        interruption = archiver.interruption()
        if interruption or scope is None:
            return Opened(archiver, archiver.steering(), interruption=interruption)
        planned = archiver.plan(scope, job.confirm)
        session.scope = replace(
            session.scope, into=(), archive=False, older_than=""
        )  # from here on the plan holds them
        return Opened(archiver, archiver.steering(), planned.why_nothing, planned.plan.remarks)

    return Job("Planning" if scope else "Opening the plan", open_folder)
