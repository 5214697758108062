"""What the user has chosen, shared by every screen."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from textual.widget import Widget

from note_archiver.choices import ModelChoice
from note_archiver.errors import ArchiverError, explain
from note_archiver.events import Report, silent
from note_archiver.notes.names import PLAN_NAME
from note_archiver.notes.text import printable_lines
from note_archiver.plan.model import Scope

if TYPE_CHECKING:
    from note_archiver.archiver import Archiver
    from note_archiver.tui.resorter import Resorter


@dataclass
class Session:
    folder: Path | None = None
    model: ModelChoice = field(default_factory=ModelChoice)
    scope: Scope = field(default_factory=Scope)
    resorter: "Resorter | None" = None  # of the plan under review

    def archiver(self, report: Report = silent, *, forgiving: bool = False) -> "Archiver":
        from note_archiver.archiver import Archiver

        return Archiver(self.folder or Path(), report, forgiving=forgiving, **asdict(self.model))

    def wait_for_resort(self, report: Report) -> None:
        """For a job's thread, before it reads the plan file."""
        if self.resorter:
            self.resorter.wait(report)

    def has_plan(self) -> bool:
        return self.folder is not None and os.path.isfile(self.folder / PLAN_NAME)

    def privacy(self) -> tuple[str, bool]:
        """Where notes go, in words, and whether that is off this machine."""
        try:
            choice = self.model.in_effect()
            recipient = choice.recipient() if choice.model else None
        except (ArchiverError, OSError):
            return "Check your settings", True
        if recipient:
            return f"Notes go to {recipient}", True
        return f"{choice.model or 'Local only'} · notes stay here", False


class SessionWidget(Widget):
    @property
    def session(self) -> Session:
        session: Session = self.app.session  # type: ignore[attr-defined]
        return session

    def say(self, message: str, *, error: bool = False) -> None:
        self.app.notify(
            printable_lines(message),
            severity="error" if error else "information",
            timeout=12 if error else 4,
            markup=False,
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        """An error is a message, never a dead app."""
        try:
            yield
        except (ArchiverError, OSError) as error:
            self.say(explain(error), error=True)
