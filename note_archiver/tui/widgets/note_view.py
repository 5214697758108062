"""A note, with why it goes where it does."""

import re
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text
from textual.content import Content

from note_archiver.notes.names import base
from note_archiver.notes.text import printable, printable_lines
from note_archiver.plan.editor import Line
from note_archiver.tui.widgets.rows import Rows, Spans, fitted

SHOWN = 3000
HARD_WRAP = re.compile(r"(?<=[^\n]{55}[a-z,.`])\n(?=[A-Za-z`(])")  # wrapping it again would leave it ragged


class NoteView(Rows[Spans]):
    """Painted by the line like the lists, so that the next note needs no new layout."""

    has_cursor = False

    def __init__(self) -> None:
        super().__init__(lambda spans, width: spans, id="note", title="Note")
        self._shown: tuple[Line | None, str] = (None, "")

    def show_note(self, line: Line | None, text: str = "") -> None:
        self._shown = (line, text)
        width = max(self.content_region.width - 1, 10)
        self.border_title = Content(printable(line.path) if line else "Note")
        rule: Spans = [("dim", "─" * width)]
        self.show([*_why(line, width), rule, *_wrapped(text, line.quote, width, self.app.console)] if line else [], 0)

    def on_resize(self) -> None:
        self.show_note(*self._shown)

    def action_step(self, by: int) -> None:
        self.scroll_relative(y=by, animate=False)

    def action_page(self, by: int) -> None:
        self.action_step(by * self.size.height)


def _why(line: Line, width: int) -> list[Spans]:
    facts = {"Stays": line.item.rest} if line.folder is None else _facts(line)
    return [[("dim", f"{label:<9}"), ("plain", fitted(text, width - 9))] for label, text in facts.items() if text]


def _facts(line: Line) -> dict[str, str]:
    known = line.known
    where = line.folder or "."
    because = ""
    if known and known.folder == line.folder:
        where += f"  {known.confidence:.0%}"
        if known.sure:
            where += ", sure"
        if known.reason:
            because = str(known.reason)
        elif known.by == "model":
            because = "the model chose it"
    return {
        "Goes to" if line.item.ticked else "Maybe": where,
        "Because": because,
        "Or else": line.runner_up or "",
        "Like": ", ".join(map(base, known.similar)) if known else "",
    }


def _wrapped(text: str, quote: str, width: int, console: Console) -> Iterator[Spans]:
    rest = "\n… press e to open the rest" if len(text) > SHOWN else ""
    body = Text(printable_lines(HARD_WRAP.sub(" ", text[:SHOWN].strip())).expandtabs(4) + rest)
    if quote and (start := body.plain.find(quote)) >= 0:
        body.stylize("quote", start, start + len(quote))
    for row in body.wrap(console, width):
        start, end = (row.spans[0].start, row.spans[0].end) if row.spans else (0, 0)
        tone = "folder" if re.match("#+ ", row.plain) else "plain"
        yield [(tone, row.plain[:start]), ("quote", row.plain[start:end]), (tone, row.plain[end:])]
