"""Changes as before-and-after trees and link diffs."""

from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from note_archiver.archiver import Changes, describe
from note_archiver.tui.widgets.rows import Rows, as_is


@dataclass(frozen=True)
class Described:
    """Made in a worker, since a large run takes a while to draw."""

    before: list[describe.Line]
    after: list[describe.Line]
    links: list[describe.Line]

    @classmethod
    def of(cls, changes: Changes) -> "Described":
        remarks: list[describe.Line] = [("doubt", str(remark)) for remark in changes.skipped]
        return cls(describe.tree_before(changes), describe.tree_after(changes), remarks + describe.link_diff(changes))


class ChangesView(Vertical):
    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Rows(as_is, id="before", title="Before")
            yield Rows(as_is, id="after", title="After")
        yield Rows(as_is, id="links", title="Link edits and remarks", empty="No link needs editing.")

    def show(self, described: Described | None) -> None:
        described = described or Described([], [], [])
        self.query_one("#before", Rows).show(described.before, 0)
        self.query_one("#after", Rows).show(described.after, 0)
        self.query_one("#links", Rows).show(described.links, 0)
        self.query_one("#links").set_class(not described.links, "few")
