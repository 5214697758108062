"""Plan a folder, or resume its plan, behind a progress screen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from note_archiver.reasons.agent import ByModel
from note_archiver.tui.screens.job import Job
from note_archiver.tui.session import Session

if TYPE_CHECKING:
    from note_archiver.plan.editor import PlanEditor


@dataclass(frozen=True)
class Opened:
    editor: "PlanEditor"
    message: str  # why there is no plan
    remarks: list[tuple[str, bool]]  # and whether each is an error


def opening(session: Session, *, anew: bool) -> Job[Opened]:
    def open_folder(job: Job[Opened]) -> Opened:
        from note_archiver.plan.model import Scope

        archiver = session.archiver(job.report)
        remarks = [(text, True) for text in filter(None, [archiver.mover.interruption()])]
        planned = archiver.plan(Scope(**session.scope), job.confirm) if anew and not remarks else None
        if planned:
            remarks += [(str(remark), remark.cause is ByModel.FAILED) for remark in planned.plan.remarks]
        return Opened(archiver.editor(), planned.message if planned else "", remarks)

    return Job("Planning" if anew else "Opening the plan", open_folder)
