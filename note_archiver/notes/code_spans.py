"""A note's text with its code blanked out, every other character where it was."""

import re
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAY_HAVE_BLOCKS = re.compile(r"[`$]|~~~|    |\t|\|[ :]*-|-[ :]*\|")
# Maths counts as code, unless a dot or a wikilink suggests two prices with a link between them.
INLINE_CODE = re.compile(
    r"\\[\\`$]|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(\$)(?![\s\d])(?:(?!\[\[)[^$.\n`])++(?<=\S)\$", re.DOTALL
)
HTML_CODE = re.compile(
    r"<(pre|code)[\s>](?:(?!<\1[\s>]).){0,20000}?</\1>|(?<![^\n])<pre[\s>].{0,20000}\Z", re.DOTALL | re.IGNORECASE
)
ORG_CODE = re.compile(
    r"^[ \t]*#\+begin_(src|example)\b(?s:.*?)(?:^[ \t]*#\+end_\1|\Z)|^[ \t]*: .*"
    r"""|(?<![^\s({'"-])([=~])\S(?:[^\n]{0,500}?\S)??\2(?![^\s.,;:!?')}"\[-])""",
    re.MULTILINE | re.IGNORECASE,
)


def blank_markdown_code(text: str, body_start: int) -> tuple[str, list[int]]:
    """The blanked text, and the start and end of each table."""
    pieces, tables, done = [], [], 0
    if MAY_HAVE_BLOCKS.search(text, body_start):
        body = text[body_start:]
        starts = list(accumulate(map(len, re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", body)), initial=body_start))
        for token in _block_parser().parse(body.removeprefix("\ufeff")):
            start, end = (starts[line] for line in token.map or (0, 0))
            if token.type == "table_open":
                tables += [start, end]
            if token.type in ("fence", "code_block", "inline", "html_block", "table_open") and start >= done:
                pieces += [text[done:start], _blank_block(token.type, text[start:end])]
                done = end
    return HTML_CODE.sub(_blank, "".join(pieces) + text[done:]), tables


def _blank_block(kind: str, block: str) -> str:
    if kind in ("fence", "code_block"):
        return "\n".join("\0" * len(line) for line in block.split("\n"))
    parts = re.split(r"((?<!\\)\||\n)", block) if kind == "table_open" else [block]  # a span ends with its cell
    return "".join(INLINE_CODE.sub(_blank_span, part) for part in parts)


def blank_org_code(text: str) -> str:
    return ORG_CODE.sub(_blank, text)


def _blank(found: re.Match[str]) -> str:
    return "\0" * len(found[0])


def _blank_span(found: re.Match[str]) -> str:
    return _blank(found) if found.lastindex else found[0]


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    # Without footnotes, the indented second paragraph of one would pass for code.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").use(footnote_plugin, move_to_end=False)
    return parser.disable(["inline", "text_join"])
