"""A list that paints only the rows in view, so that its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Generic, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from note_archiver.notes.text import printable

T = TypeVar("T")
Spans = Sequence[tuple[str, str]]  # (tone, text). Text is never read as markup.
TONES = ("plain", "dim", "folder", "added", "removed", "doubt", "quote", "yours")


@lru_cache(maxsize=2048)
def fitted(text: str, width: int) -> str:
    """Exactly `width` cells, however wide its characters are."""
    text = printable(text).replace("\t", " ")
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


class Rows(ScrollView, Generic[T], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"rows--{name}" for name in (*TONES, "cursor")}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", show=False),
        Binding("up,k", "step(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home", "step(-1000000)", show=False),
        Binding("end", "step(1000000)", show=False),
        Binding("enter", "choose", show=False),
    ]

    has_cursor = True

    @dataclass
    class Highlighted(Message):
        rows: ScrollView

        @property
        def control(self) -> ScrollView:
            return self.rows

    @dataclass
    class Chosen(Message):
        rows: ScrollView
        column: int | None = None  # where a click fell

        @property
        def control(self) -> ScrollView:
            return self.rows

    def __init__(self, paint: Callable[[T, int], Spans], *, id: str, title: str = "", empty: str = "") -> None:
        super().__init__(id=id)
        self._paint = paint
        self.empty = empty
        self.border_title = title
        self._titles = (title, "")
        self._painted: dict[int, Spans] = {}
        self.items: Sequence[T] = ()
        self.cursor = 0
        self._tones: dict[str, Style] = {}

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[T], cursor: int | None = None) -> None:
        self.items = items
        self.virtual_size = Size(0, len(items))
        self.go_to(self.cursor if cursor is None else cursor)
        self.repaint()

    def repaint(self) -> None:
        """Only the rows that would now look different."""
        top = self.scroll_offset.y
        width = self.scrollable_content_region.width
        for y in range(self.size.height):
            if self._painted.get(y) != self._spans(top + y, width):
                self.refresh_line(top + y)

    def set_titles(self, title: str, subtitle: str = "") -> None:
        """As plain text, and only if they differ: a new title repaints the whole border."""
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self.border_title = Content(printable(title))
            self.border_subtitle = Content(printable(subtitle))

    def show_in_place(self, items: Sequence[T], cursor: int) -> None:
        """With the cursor on the same row of the screen as before, as far as the list can scroll."""
        top = self.scroll_offset.y + cursor - self.cursor
        self.virtual_size = Size(0, len(items))
        self.scroll_to(y=max(top, 0), animate=False, force=True, immediate=True)
        self.show(items, cursor)

    def go_to(self, cursor: int) -> None:
        before = self.cursor
        self.cursor = max(0, min(cursor, len(self.items) - 1))
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, force=True, immediate=True)
        if self.has_cursor:
            self.refresh_line(before)
            self.refresh_line(self.cursor)
        self.post_message(self.Highlighted(self))

    def action_step(self, by: int) -> None:
        self.go_to(self.cursor + by)

    def action_page(self, by: int) -> None:
        self.go_to(self.cursor + by * self.size.height)

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot is None:
            return
        row = spot.y + self.scroll_offset.y
        if row < len(self.items):
            self.go_to(row)
            self.post_message(self.Chosen(self, spot.x))

    def _spans(self, row: int, width: int) -> Spans:
        if row < len(self.items):
            return self._paint(self.items[row], width)
        return [] if self.items else [("dim", line) for line in self.empty.split("\n")[row : row + 1]]

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        width = self.scrollable_content_region.width
        spans = self._spans(row, width)
        self._painted[y] = spans
        is_cursor = self.has_cursor and row == self.cursor and bool(self.items)
        base = self._tone("cursor" if is_cursor else "plain")

        def style(tone: str) -> Style:
            if not is_cursor:
                return self._tone(tone)
            return base if self.has_focus else base + Style(color=self._tone(tone).color)

        segments = [Segment(printable(text).replace("\t", " "), style(tone)) for tone, text in spans if text]
        return Strip(segments).adjust_cell_length(width, base)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._tones = {}

    def _tone(self, tone: str) -> Style:
        if tone not in self._tones:
            self._tones[tone] = self.get_component_rich_style(f"rows--{tone}")
        return self._tones[tone]


def as_is(line: tuple[str, str], width: int) -> Spans:
    return [(line[0], fitted(line[1], width))]
