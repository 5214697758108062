"""Text to read, which scrolls. A found note is shown at its match."""

import re

from note_archiver.notes.text import printable_lines
from note_archiver.tui.widgets.rows import Rows, Spans
from note_archiver.tui.widgets.wrapping import wrapped

SHOWN = 3000  # characters
MORE = "… press e to open the rest"
ROWS_ABOVE = 2
HARD_WRAP = re.compile(r"(?<=[^\n]{55}[a-z,.`])\n(?=[A-Za-z`(])")  # wrapping it again would leave it ragged
SOUGHT = re.compile(r"[\u2e80-\u9fff]{1,2}|[^\W\u2e80-\u9fff]{2,}")
FOLDER_FILTER = re.compile(r"(?<!\S)in[:：]\S*", re.IGNORECASE)


class TextView(Rows[Spans]):
    """Painted by the line like the lists, so that the next note needs no new layout."""

    has_cursor = False

    def __init__(self, id: str) -> None:
        super().__init__(lambda spans, width: spans, id=id, title="Note")

    @property
    def text_width(self) -> int:
        return max(self.content_region.width - 1, 10)

    def show_from(self, rows: list[Spans], top: int) -> None:
        self.show(rows, top)
        self.scroll_to(y=top, animate=False, force=True, immediate=True)

    def action_step(self, by: int) -> None:
        self.scroll_relative(y=by, animate=False)

    def action_page(self, by: int) -> None:
        self.action_step(by * self.size.height)


class MatchView(TextView):
    def __init__(self) -> None:
        super().__init__("match")
        self._shown = ("", "", 1, "")

    def show_match(self, path: str, text: str, line: int, query: str) -> None:
        self._shown = (path, text, line, query)
        self.set_titles(path or "Note", f"line {line:,}" if line > 1 else "")
        words = sorted(SOUGHT.findall(FOLDER_FILTER.sub("", query)), key=len, reverse=True)
        sought = re.compile("|".join(map(re.escape, words)) or "(?!)", re.IGNORECASE)
        *_, from_line = text.split("\n", line - 1)
        in_line = sought.search(from_line.partition("\n")[0])
        place = len(text) - len(from_line) + (in_line.start() if in_line else 0)

        start = max(place - SHOWN // 2, 0)
        above = readable(("…" if start else "") + text[start:place])
        shown = above + readable(text[place : place + SHOWN])
        if len(text) > place + SHOWN:
            shown += f"\n{MORE}"
        rows = list(wrapped(shown, [found.span() for found in sought.finditer(shown)], self.text_width))
        at_match = sum(offset <= len(above) for offset, _ in rows) - 1
        self.show_from([spans for _, spans in rows] if path else [], max(at_match - ROWS_ABOVE, 0))

    def on_resize(self) -> None:
        self.show_match(*self._shown)


def readable(text: str) -> str:
    return printable_lines(HARD_WRAP.sub(" ", text)).expandtabs(4)
