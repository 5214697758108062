"""A note, with why it goes where it does."""

import re
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from note_archiver.notes.names import base
from note_archiver.notes.text import printable_lines
from note_archiver.plan.line import Line
from note_archiver.tui.standing import standing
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
        is_same_note = text == self._shown[1]
        self._shown = (line, text)
        width = max(self.content_region.width - 1, 10)
        self.set_titles(line.path if line else "Note")
        rule: Spans = [("dim", "─" * width)]
        top = self.scroll_offset.y if is_same_note else 0
        self.show([*_why(line, width), rule, *_wrapped(text, line.quote, width, self.app.console)] if line else [], top)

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
    where = f"{line.folder or '.'}  ({standing(line).word})"
    because = ""
    if known and known.folder == line.folder and not line.is_users:
        if known.accuracy and line.item.ticked:
            because = f"{known.accuracy:.0%} of your filed notes with such a match are placed rightly"
        if known.reason:
            because = str(known.reason)
        elif known.by == "model":
            because = "the model chose it"
    if line.is_users and not line.item.ticked:
        return {"Stays": "your choice"}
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
