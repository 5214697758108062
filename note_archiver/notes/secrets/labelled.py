"""The first net: the sentence, list, table or section that a credential word introduces.

Nobody can tell where a password ends, so what is withheld always runs to the end of a line.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, takewhile

from note_archiver.notes.secrets import words
from note_archiver.notes.secrets.mentions import Mention, mentions
from note_archiver.notes.secrets.phrasing import MARKS, POINTS_UP
from note_archiver.notes.secrets.shapes import Span, has_likely_value

NEARBY_LINES = 3
SHORT_LINE = 60

HEADING = re.compile(r"(#{1,6})[ \t]")
TITLE_PROPERTY = re.compile(r"(?:#\+)?title:", re.IGNORECASE)
PROPERTY_NAME = re.compile(r"[ \t]*(?:- |[\w -]{1,40}: )")
FENCE = re.compile(r"[ \t>]*(?:```|~~~|#\+(?:begin|end)_)", re.IGNORECASE)
RULE = re.compile(r"[\s|:=-]*$")  # or a blank line
BULLET = re.compile(r"[ \t]*(?:[-*+•]|\d+[.)])[ ]")
LIST_ITEM = re.compile(r"[ \t]*(?:[-*+•>|]|\d+[.)、])|[ \t]")
CELL_BORDER = re.compile(r"[|\t,;，]|[ ]{2}")
COLUMN_NAME = re.compile(r"[\w./#?()（）-]+(?: [\w./#?()（）-]+){0,2}")
USER_FIELD = re.compile(
    r"[ *-]{0,4}(?:user(?: ?name)?|login|ssid|[帐账帳賬][号號]|用[户戶]名)[ *]{0,3}[:：]", re.IGNORECASE
)
AFTER_USER = re.compile(r"[ *-]{0,4}(?:(?:key|code)[ *]{0,3}:.+|[^\s:：]{4,}\s*)", re.IGNORECASE)
PROSE = re.compile(r" (?:the|and|of|to|is|are) |[的了。]")


def labelled_spans(text: str) -> Iterator[Span]:
    hints = list(_hint_positions(words.lowered(text)))
    if not hints:
        return
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    page = _Page(lines)
    for row in sorted({bisect_right(starts, hint) - 1 for hint in hints}):
        page.examine(row)
    for row, column in page.withheld.items():
        yield starts[row] + column, starts[row] + len(lines[row])


def names_secrets(title: str) -> bool:
    """Whether all that stands under this title is secret. `Wifi` or `Login` alone may as well head a how-to."""
    return any(mention.is_strong and mention.is_title() for mention in mentions(title))


def _hint_positions(text: str) -> Iterator[int]:
    for hint in words.HINTS:
        position = text.find(hint)
        while position >= 0:
            yield position
            position = text.find(hint, position + 1)


class _Page:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._front_matter_end = _front_matter_end(lines)
        self.withheld: dict[int, int] = {}  # the column from which each row is withheld

    def examine(self, row: int) -> None:
        if row in self.withheld and not HEADING.match(self._lines[row]) and self._is_inside_block(row):
            return
        found = list(mentions(self._lines[row]))
        if not found:
            return
        for mention in found:
            if mention.stands_by_secret():
                self._withhold(row)
            elif mention.gives_secret():
                self._withhold(row, mention.sentence_start)
        for other in (*self._introduced(row, found), *self._captioned(row, found)):
            if not RULE.match(self._lines[other]) and not FENCE.match(self._lines[other]):
                self._withhold(other)

    def _is_inside_block(self, row: int) -> bool:
        """Such a row needs no look, which keeps a long list of labels from being walked once for each."""
        return row + 1 in self.withheld and row + 2 in self.withheld

    def _withhold(self, row: int, column: int = 0) -> None:
        name = PROPERTY_NAME.match(self._lines[row]) if row < self._front_matter_end else None
        if name:  # so that the other properties can still be read
            column = name.end()
        self.withheld[row] = min(column, self.withheld.get(row, column))

    def _introduced(self, row: int, found: list[Mention]) -> Iterator[int]:
        """The rows below that the labels of this one speak for."""
        line = self._lines[row]
        labels = [mention for mention in found if not mention.is_faint]
        titles = [mention for mention in labels if mention.is_title()]
        if any(mention.is_strong for mention in titles) and self._heads_section(row):
            yield from self._section(row)
        elif labels and self._heads_table(row):
            yield from self._table(row)
        elif any(mention.is_strong for mention in titles) or any(mention.announces_secret() for mention in labels):
            yield from self._block(row)
        elif titles:
            yield from (other for other in self._nearby(row) if not _is_prose(self._lines[other]))
        elif any(mention.may_announce_secret() for mention in labels):
            yield from takewhile(lambda other: _is_few_words(self._lines[other]), self._block(row))
        elif row in self.withheld and any(mention.has_many_values() for mention in labels):
            yield from self._continuation(row)
        if USER_FIELD.match(line):
            yield from (other for other in self._nearby(row)[:1] if AFTER_USER.fullmatch(self._lines[other]))
        if any(mention.is_strong for mention in labels) or len(line) <= SHORT_LINE:
            yield from (other for other in self._nearby(row) if _is_bare_value(self._lines[other]))

    def _captioned(self, row: int, found: list[Mention]) -> Iterator[int]:
        """The row above, if this one is its caption: it points up, or only names a secret and has none below."""
        line = self._lines[row]
        labels = [mention for mention in found if mention.is_strong]
        if not labels or len(line) > SHORT_LINE or HEADING.match(line):
            return
        above = next((other for other in (row - 1, row - 2) if other >= 0 and self._lines[other].strip()), None)
        if above is None or above <= self._front_matter_end > 0 or HEADING.match(self._lines[above]):
            return
        value = self._lines[above]
        is_title = any(mention.is_title() or mention.is_bracketed() for mention in labels)
        ends_paragraph = above == row - 1 and not "".join(self._lines[row + 1 : row + 2]).strip()
        is_caption = POINTS_UP.search(line.lower()) or (is_title and ends_paragraph and not line.endswith((":", "：")))
        if (is_caption and _is_jotting(value)) or (is_title and _is_bare_value(value)):
            yield above

    def _heads_section(self, row: int) -> bool:
        line = self._lines[row]
        is_first = row <= 2 and not "".join(self._lines[:row]).strip()
        return bool(is_first or HEADING.match(line) or TITLE_PROPERTY.match(line))

    def _section(self, row: int) -> Iterator[int]:
        """To the next heading that is no lower. The title of a note speaks for all of it."""
        heading = HEADING.match(self._lines[row])
        level = len(heading[1]) if heading else 0
        in_fence = False
        for other in range(row + 1, len(self._lines)):
            in_fence ^= bool(FENCE.match(self._lines[other]))
            later = HEADING.match(self._lines[other])
            if later and not in_fence and len(later[1]) <= level:
                return
            yield other

    def _heads_table(self, row: int) -> bool:
        cells = [cell.strip(MARKS) for cell in CELL_BORDER.split(self._lines[row].strip())]
        cells = [cell for cell in cells if cell]
        if len(cells) < 2 or not all(map(COLUMN_NAME.fullmatch, cells)):
            return False
        is_later_row = row > 0 and "|" in self._lines[row - 1]
        return not is_later_row and any(mention.is_title() for cell in cells for mention in mentions(cell))

    def _table(self, row: int) -> Iterator[int]:
        """Whole rows, since an empty cell or a border within a value shifts the columns."""
        for other in range(row + 1, len(self._lines)):
            line = self._lines[other]
            if not CELL_BORDER.search(line.strip()) and not RULE.match(line):
                return
            if not line.strip() and other > row + 1:
                return
            yield other

    def _block(self, row: int) -> Iterator[int]:
        """The next paragraph, and those after it that go on as a list or as jottings."""
        opening = self._lines[row]
        end = self._front_matter_end if row < self._front_matter_end else len(self._lines)
        has_begun = False
        after_gap = False
        in_fence = False
        for other in range(row + 1, end):
            line = self._lines[other]
            if FENCE.match(line):
                if has_begun or in_fence:
                    return
                in_fence = True
            elif not line.strip():
                after_gap = True
            elif not in_fence and _ends_block(opening, line, has_begun, after_gap):
                return
            else:
                has_begun = True
                after_gap = False
                yield other

    def _continuation(self, row: int) -> Iterator[int]:
        """The rest of the paragraph, until it turns into prose."""
        for other in range(row + 1, len(self._lines)):
            line = self._lines[other]
            if RULE.match(line) or HEADING.match(line) or FENCE.match(line) or PROSE.search(line):
                return
            yield other

    def _nearby(self, row: int) -> list[int]:
        rows = []
        for other in range(row + 1, min(len(self._lines), row + 1 + 2 * NEARBY_LINES)):
            line = self._lines[other]
            if HEADING.match(line) or FENCE.match(line):
                break
            if line.strip():
                rows.append(other)
        return rows[:NEARBY_LINES]


def _front_matter_end(lines: list[str]) -> int:
    if lines[0].strip("\ufeff ") == "---" and "---" in lines[1:]:
        return lines.index("---", 1)
    return 0


def _ends_block(opening: str, line: str, has_begun: bool, after_gap: bool) -> bool:
    if HEADING.match(line) or _indent(line) < _indent(opening):
        return True
    is_next_item = BULLET.match(opening) and BULLET.match(line) and _indent(line) == _indent(opening)
    if is_next_item:
        return has_begun or len(line.split()) > 2
    return has_begun and after_gap and not LIST_ITEM.match(line) and not _is_jotting(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_prose(line: str) -> bool:
    return bool(words.GRAMMAR.search(line.lower())) or line.endswith((".", "。"))


def _is_jotting(line: str) -> bool:
    return len(line) <= SHORT_LINE and not _is_prose(line)


def _is_few_words(line: str) -> bool:
    return len(line.split()) <= 3 and _is_jotting(line)


def _is_bare_value(line: str) -> bool:
    return len(line.split()) <= 4 and has_likely_value(line)
