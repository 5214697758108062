"""A note's text as rows of a given width, with some stretches marked."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells

from note_archiver.tui.widgets.rows import Spans

Stretch = tuple[int, int]
HEADING = re.compile("#+ ")
UNBROKEN = re.compile(
    r"""
      [\u2e80-\u9fff\uff00-\uffef] [，。、；：！？）」』》”]*+ [ ]*+   # Chinese and Japanese break after any character
    | [^ \u2e80-\u9fff\uff00-\uffef]++ [ ]*+                        # other scripts after a word
    | [ ]++
    """,
    re.VERBOSE,
)


def wrapped(text: str, marks: Sequence[Stretch], width: int) -> Iterator[tuple[int, Spans]]:
    """Each row, with where it starts in the text. `marks` are in order and do not overlap."""
    start = 0
    for line in text.split("\n"):
        tone = "folder" if HEADING.match(line) else "plain"
        for row in _rows(line, width):
            yield start, _marked(row, start, marks, tone)
            start += len(row)
        start += 1


def _rows(line: str, width: int) -> Iterator[str]:
    if cell_len(line) <= width:
        yield line
        return
    row = ""
    used = 0
    for word in UNBROKEN.findall(line):
        needed = cell_len(word.rstrip())
        if row and used + needed > width:
            yield row
            row = ""
            used = 0
        if needed > width:
            *whole_rows, word = chop_cells(word, width)
            yield from whole_rows
        row += word
        used += cell_len(word)
    yield row


def _marked(row: str, start: int, marks: Sequence[Stretch], tone: str) -> Spans:
    spans = []
    done = 0
    for first, end in marks:
        if first < start + len(row) and end > start:
            begin = max(first - start, 0)
            spans += [(tone, row[done:begin]), ("quote", row[begin : end - start])]
            done = end - start
    return [*spans, (tone, row[done:])]
