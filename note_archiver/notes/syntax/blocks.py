"""A Markdown text cut into code, tables and paragraphs.

This follows CommonMark's rules for containers and code, and is many times quicker than a full parser.
It differs where note apps do: what they render, such as an admonition, is not code.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from note_archiver.notes.syntax import marks

Kind = Literal["fence", "indented", "table", "paragraph"]

QUOTE = 0  # among the open containers; any other number is the indent of one's content
CODE_INDENT = 4
MAX_NESTING = 40


@dataclass(slots=True)
class Block:
    kind: Kind
    start: int
    end: int
    info: str = ""  # what follows a fence's opening mark


class Fence(NamedTuple):
    mark: str
    depth: int  # how many containers it lies in

    def is_closed_by(self, content: str) -> bool:
        return content.startswith(self.mark) and not content.strip(self.mark[0])


def find_blocks(text: str, start: int) -> list[Block]:
    scanner = Scanner(text, start)
    scanner.read_to(len(text))
    return scanner.blocks


def find_fences(text: str, start: int) -> list[Block]:
    """The fences among `find_blocks`, found sooner by skipping the lines that cannot bear on one."""
    scanner = Scanner(text, start)
    while sign := marks.FENCE_SIGN.search(text, scanner.position):
        if skipped := marks.UP_TO_FRESH_START.match(text, scanner.position, sign.end()):
            scanner.start_afresh(skipped.end())
        scanner.read_to(sign.end())
    return [block for block in scanner.blocks if block.kind == "fence"]


class Scanner:
    def __init__(self, text: str, start: int) -> None:
        self.blocks: list[Block] = []
        self.position = start
        if text.startswith("\ufeff", start):
            self.position += 1
        self._text = text
        self._containers: list[int] = []
        self._code_fence: Fence | None = None
        self._rendered_fences: list[Fence] = []
        self._open_text: Block | None = None  # the paragraph or table that the next line may continue
        self._last_line_start = 0
        self._indent_makes_code = True

    def start_afresh(self, position: int) -> None:
        self._close_containers(0)
        self.position = position

    def read_to(self, goal: int) -> None:
        """Read whole lines up to `goal`, and on to the end of any code that is open there."""
        while self.position < goal or self._code_fence:
            if self._code_fence and QUOTE not in self._containers:
                self._skip_code()
            line = marks.LINE.match(self._text, self.position)
            if not line:
                return
            start, self.position = line.span()
            self._read(line[0].rstrip().expandtabs(CODE_INDENT), start, self.position)

    def _skip_code(self) -> None:
        if lines := _code_lines(sum(self._containers)).match(self._text, self.position):
            self.position = lines.end()
            self.blocks[-1].end = lines.end()

    def _read(self, line: str, start: int, end: int) -> None:
        depth = 0
        if self._containers:
            line, depth = self._inside_containers(line)
        if self._code_fence and depth == self._code_fence.depth:
            self._read_code(self._code_fence, line, end)
            return
        self._code_fence = None
        if not line:
            self._close_containers(depth)
        elif line[0].isalpha():  # the usual line, which opens nothing
            self._read_text(line, depth, start, end)
        else:
            self._read_marked(line, depth, start, end)

    def _inside_containers(self, line: str) -> tuple[str, int]:
        """The line without the marks of the containers that it continues, and how many those are."""
        for depth, indent in enumerate(self._containers):
            if indent == QUOTE:
                mark = marks.QUOTE_MARK.match(line)
                if not mark:
                    return line, depth
                line = line[mark.end() :]
            elif line[:indent].strip(" "):
                return line, depth
            else:
                line = line[indent:]
        return line, len(self._containers)

    def _close_containers(self, depth: int) -> None:
        self._open_text = None
        del self._containers[depth:]
        while self._rendered_fences and self._rendered_fences[-1].depth > depth:
            self._rendered_fences.pop()

    def _read_code(self, fence: Fence, line: str, end: int) -> None:
        self.blocks[-1].end = end
        content = line.lstrip(" ")
        if fence.is_closed_by(content) and not self._is_indented(line):
            self._code_fence = None
            self._close_rendered_fence(content)

    def _close_rendered_fence(self, content: str) -> bool:
        if self._rendered_fences and self._rendered_fences[-1].is_closed_by(content):
            self._rendered_fences.pop()
            return True
        return False

    def _is_indented(self, line: str) -> bool:
        return self._indent_makes_code and line.startswith(" " * CODE_INDENT)

    def _read_marked(self, line: str, depth: int, start: int, end: int) -> None:
        while depth < MAX_NESTING and (opening := marks.CONTAINER.match(line)) and not marks.RULE.match(line):
            self._close_containers(depth)
            self._containers.append(_content_indent(opening))
            line = line[opening.end() :]
            depth += 1
        content = line.lstrip(" ")
        if self._is_indented(line) and self._open_text:
            self._open_text.end = end
        elif self._is_indented(line):
            self._close_containers(depth)
            self.blocks.append(Block("indented", start, end))
        elif not content or marks.RULE.match(line):
            self._close_containers(depth)
        elif fence := marks.FENCE_MARK.match(content):
            self._close_containers(depth)
            self._open_fence(fence, depth, start, end)
        elif marks.HEADING_MARK.match(content):
            self._close_containers(depth)
            self.blocks.append(Block("paragraph", start, end))
        else:
            self._read_text(content, depth, start, end)

    def _open_fence(self, opening: re.Match[str], depth: int, start: int, end: int) -> None:
        if self._close_rendered_fence(opening[0]):
            return
        fence = Fence(opening["mark"], depth)
        if marks.RENDERED_FENCE.match(opening["info"]):
            self._rendered_fences.append(fence)
        else:
            self._code_fence = fence
            self.blocks.append(Block("fence", start, end, opening["info"]))

    def _read_text(self, content: str, depth: int, start: int, end: int) -> None:
        if content[0] == "<" and marks.LAYOUT_TAG.match(content):
            self._indent_makes_code = False
        if not self._open_text:
            self._close_containers(depth)
            self._open_text = Block("paragraph", start, end)
            self.blocks.append(self._open_text)
        elif content[0] in "|-:" and self._open_text.kind == "paragraph" and marks.TABLE_RULE.match(content):
            self._open_text.end = self._last_line_start  # that line was the table's header
            self._open_text = Block("table", self._last_line_start, end)
            self.blocks.append(self._open_text)
        self._open_text.end = end
        self._last_line_start = start


def _content_indent(opening: re.Match[str]) -> int:
    if opening["quote"]:
        return QUOTE
    if opening["marker"]:
        return max(opening.end(), opening.end("marker") + 1)
    return CODE_INDENT


@cache
def _code_lines(indent: int) -> re.Pattern[str]:
    """Lines that surely neither close a fence nor leave its containers."""
    return re.compile(rf"(?:(?: {{{indent}}}(?![ \t]*+[`~])[^\r\n]*+)?\r?\n)++")
