"""A note, with why it goes where it does."""

import re

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from note_archiver.notes.names import base
from note_archiver.notes.text import printable, printable_lines
from note_archiver.plan.editor import Line

SHOWN = 2500
HARD_WRAP = re.compile(r"(?<=[^\n]{55}[a-z,.`])\n(?=[A-Za-z`(])")  # wrapping it again would leave it ragged


class NoteView(VerticalScroll):
    def compose(self) -> ComposeResult:
        yield Static(id="why")
        yield Static(id="text")

    def show(self, line: Line | None, text: str = "") -> None:
        self.border_title = Content(printable(line.path) if line else "Note")
        self.query_one("#why", Static).update(_why(line) if line else "")
        body = printable_lines(HARD_WRAP.sub(" ", text[:SHOWN].strip())) + (
            "\n… press e to open the rest" if len(text) > SHOWN else ""
        )
        content = Content(body.expandtabs(4))
        if line and line.quote and (start := content.plain.find(line.quote)) >= 0:
            content = content.stylize("bold underline $text-warning on $warning-muted", start, start + len(line.quote))
        self.query_one("#text", Static).update(content)
        self.scroll_home(animate=False, immediate=True)


def _why(line: Line) -> Content:
    known, is_planned = line.known, bool(line.known and line.known.folder == line.folder)
    if line.folder is None:
        facts = {"Stays": line.item.rest}
    else:
        strength = "" if not (known and is_planned) else f"  {known.confidence:.0%}" + ", sure" * known.sure
        facts = {
            "Goes to" if line.item.ticked else "Maybe": (line.folder or ".") + strength,
            "Because": (known.reason or "the model chose it" * (known.by == "model")) if known and is_planned else "",
            "Or else": line.runner_up or "",
            "Like": ", ".join(map(base, known.similar)) if known else "",
        }
    rows = (Content.assemble((f"{label:<9}", "dim"), printable(text)) for label, text in facts.items() if text)
    return Content("\n").join(rows)
