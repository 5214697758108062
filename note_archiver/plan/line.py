"""A note's line in the plan, as a front end shows it."""

from dataclasses import dataclass

from note_archiver.plan.document import Item
from note_archiver.plan.markup import CODE_SPAN, span_text
from note_archiver.plan.model import Entry


@dataclass(frozen=True, slots=True)
class Line:
    """A note's line in the plan, and what the planner knew of it."""

    item: Item
    folder: str | None  # None if it is left in place
    known: Entry | None
    is_users: bool = False  # else the planner may still move it

    @property
    def path(self) -> str:
        return self.item.path

    @property
    def quote(self) -> str:
        """Without the planner's details, the code span that ends the line."""
        if self.known:
            return self.known.quote or ""
        spans = list(CODE_SPAN.finditer(self.item.rest))
        return span_text(spans[-1]) if spans and spans[-1].end() == len(self.item.rest) else ""

    @property
    def runner_up(self) -> str | None:
        return self.known.runner_up if self.known and self.known.runner_up != self.folder else None

    @property
    def guess(self) -> str | None:
        """For a note left in place, the folder that was too faint a match to be listed."""
        return self.known.folder if self.known and self.folder is None else None
