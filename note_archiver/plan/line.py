"""A note's line in the plan, as a front end shows it."""

from dataclasses import dataclass
from typing import Final

from note_archiver.notes.names import base
from note_archiver.plan.document import Item
from note_archiver.plan.markup import CODE_SPAN, span_text
from note_archiver.plan.model import Entry, Evidence
from note_archiver.plan.render import grounds

Place = str | None  # where a plan lists a note: a folder's path, or one of these
TOP_LEVEL: Final = ""  # the notes folder itself
LEFT_IN_PLACE: Final = None


def short_name(path: str) -> str:
    """Without the folders above it. A whole folder keeps its slash."""
    return f"{base(path[:-1])}/" if path.endswith("/") else base(path)


@dataclass(frozen=True, slots=True)
class Line:
    """A note's line in the plan, and what the planner knew of it."""

    item: Item
    folder: Place
    known: Entry | None
    is_users: bool = False  # else the planner may still move it

    @property
    def path(self) -> str:
        return self.item.path

    @property
    def is_left(self) -> bool:
        return self.folder is LEFT_IN_PLACE

    @property
    def evidence(self) -> list[Evidence]:
        """The properties, tags and dates that it rests on."""
        return [each for each in self.known.evidence if each.source != "rule"] if self.known else []

    @property
    def grounds(self) -> str:
        """The evidence in the plan's words, as plain text."""
        return "; ".join(CODE_SPAN.sub(span_text, grounds(each, self.path)) for each in self.evidence)

    @property
    def brief_grounds(self) -> str:
        """Only the first date, tag or property."""
        first = self.evidence[0]
        if first.day:
            return first.day
        return f"#{first.words}" if first.source == "tag" else f"{first.key}: {first.words}"

    @property
    def quote(self) -> str:
        """Without the planner's details, the code span that ends the line."""
        if self.known:
            return self.known.quote or ""
        if self.path.endswith("/"):
            return ""
        spans = list(CODE_SPAN.finditer(self.item.rest))
        return span_text(spans[-1]) if spans and spans[-1].end() == len(self.item.rest) else ""

    @property
    def runner_up(self) -> str | None:
        return self.known.runner_up if self.known and self.known.runner_up != self.folder else None

    @property
    def guess(self) -> str | None:
        """For a note left in place, the folder that was too faint a match to be listed."""
        return self.known.folder if self.known and self.is_left else None
