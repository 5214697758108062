"""A note, with why it goes where it does."""

from functools import lru_cache

from note_archiver.notes.names import base
from note_archiver.plan.line import Line
from note_archiver.tui.standing import RETIRED, standing
from note_archiver.tui.widgets.rows import Spans, fitted
from note_archiver.tui.widgets.text_view import MORE, SHOWN, TextView, readable
from note_archiver.tui.widgets.wrapping import wrapped

LABEL = 9  # cells
NEVER_CUT = ("Stays", "Evidence")


class NoteView(TextView):
    def __init__(self) -> None:
        super().__init__("note")
        self._shown: tuple[Line | None, str] = (None, "")

    def show_note(self, line: Line | None, text: str = "") -> None:
        top = self.scroll_offset.y if text == self._shown[1] else 0
        self._shown = (line, text)
        moves_whole = line is not None and line.path.endswith("/") and not line.is_left
        self.set_titles(line.path if line else "Note", "moves whole" if moves_whole else "")
        if line is None:
            self.show([], 0)
            return
        width = self.text_width
        rule: Spans = [("dim", "─" * width)]
        self.show_from([*_why(line, width), rule, *_body(text[: SHOWN + 1], line.quote, width)], top)

    def on_resize(self) -> None:
        self.show_note(*self._shown)


@lru_cache(maxsize=1)
def _body(text: str, quote: str, width: int) -> list[Spans]:
    body = readable(text[:SHOWN].strip()) + (f"\n{MORE}" if len(text) > SHOWN else "")
    start = body.find(quote) if quote else -1
    marks = [(start, start + len(quote))] if start >= 0 else []
    return [spans for _, spans in wrapped(body, marks, width)]


def _why(line: Line, width: int) -> list[Spans]:
    facts = {"Stays": line.item.rest, "Nearest": line.guess or ""} if line.is_left else _facts(line)
    rows: list[Spans] = []
    for label, text in facts.items():
        if label in NEVER_CUT and text:
            for place, (_, spans) in enumerate(wrapped(text, [], max(width - LABEL, 1))):
                rows.append([("dim", fitted("" if place else label, LABEL)), *spans])
        elif text:
            rows.append([("dim", fitted(label, LABEL)), ("plain", fitted(text, width - LABEL))])
    return rows


def _facts(line: Line) -> dict[str, str]:
    known = line.known
    where = f"{line.folder or '.'}  ({standing(line).word})"
    because = ""
    if known and known.folder == line.folder and not line.is_users:
        if known.accuracy and line.item.ticked:
            because = f"{known.accuracy:.0%} of your filed notes with such a match are placed rightly"
        if known.reason:
            because = "" if known.reason.cause in RETIRED else str(known.reason)  # the standing says that
        elif known.by == "model":
            because = "the model chose it"
    verdict = "Goes to" if line.item.ticked else "Maybe"
    if line.is_users and not line.item.ticked:
        verdict = "Not to"
    return {
        verdict: where,
        "Because": because,
        "Evidence": line.grounds,
        "Or else": line.runner_up or "",
        "Like": ", ".join(map(base, known.similar)) if known else "",
    }
