"""Where the links in a file are. Code is never looked at."""

import html
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from note_archiver.notes.code_spans import blank_markdown_code, blank_org_code
from note_archiver.notes.names import TEXT_SUFFIXES, base, folded, suffix
from note_archiver.notes.outline import FRONT_MATTER

Syntax = Literal["wiki", "url", "angle", "html", "org", "bare", "canvas"]

LINKING_SUFFIXES = TEXT_SUFFIXES | {".canvas", ".html", ".htm"}
IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|bmp|avif)$", re.IGNORECASE)
REMOTE = re.compile(r"(?!file:)[a-zA-Z][\w+.-]+:|//")
WIKI = re.compile(
    r"\[\[(?<!\\\[\[)[ \t]*+([^\[\]\n|#^]*?[^\[\]\s|#^\\])([ \t]*+(?:\\?[|#^](?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)?)\]\]"
)
PARENTHESES = r"\((?:[^()\n]|\([^()\n]*\))*\)"
TITLE = rf"""(?:\s+(?:"[^"]*"|'[^']*'|{PARENTHESES}|=\d*x\d*))?"""
INLINE = re.compile(
    rf"""\]\((?<!\\\]\()\s{{0,9}}(?:<([^<>\n]+)>|(?![\s<])((?:\\.|[^()\\\n]|{PARENTHESES}){{1,1000}}?)){TITLE}\s{{0,9}}\)"""
)
DEFINITION = re.compile(
    r"^[ \t>]*+(?:[-*+] )?\[(?!\^)[^\[\]\n]+\]:[ \t]*+\r?\n?[ \t]*+"
    rf"(?:<([^<>\n]+)>|(\S++)){TITLE}[ \t]*\r?$",
    re.MULTILINE,
)
HTML_TAG = re.compile(
    r"""<(?:a|img|video|audio|source|embed|iframe|object|link|script)\s(?:="[^"]*+"|='[^']*+'|[^<>])*+>""",
    re.IGNORECASE,
)
ATTRIBUTE = re.compile(r"""\s(?:src|href|poster|data)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'>]+))""", re.IGNORECASE)
PROPERTY = re.compile(
    r"^(?!(?:title|tags?|alias(?:es)?) *:)\w[\w -]*:(.*(?:\n[ \t-].*)*)", re.MULTILINE | re.IGNORECASE
)
FILE_VALUE = re.compile(  # a whole value, or an item of a list
    r"""(?:(?<=:)|(?<=\s-)|(?<=,)|(?<= \[))[ \t]*["']?([^\s\[\]"'{,][^\n\[\]",]*?\.\w{2,5})"""
    r"""(?=["']?[ \t]*(?:\r?$|,|\](?!\])| #))""",
    re.MULTILINE,
)
TYPORA_FOLDER = re.compile(
    r"""^typora-(?:root-url|copy-images-to):[ \t]*["']?([^\s"'][^\n"']*?)["']?[ \t]*\r?$""", re.MULTILINE
)
ORG_TEXT = r"(?:\\[\[\]]|[^\[\]\n])"
ORG = re.compile(rf"\[\[(?:file:|(?=\.{{0,2}}/|~/))({ORG_TEXT}+?)((?:::{ORG_TEXT}*+)?(?<!\\)\](?:(?=\])|\[))")
ORG_INCLUDE = re.compile(
    r"""^[ \t]*#\+(?:include|setupfile):[ \t]*(?:"([^"\n:]+)|([^\s":]+))""", re.MULTILINE | re.IGNORECASE
)
ORG_BARE = re.compile(r"(?<![\w\[])file:((?:[^\s\[\]()<>:]|:(?!:))*[\w/])")
BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
CANVAS_VALUE = re.compile(r'"(file|background|text)"\s*:\s*"((?:[^"\\]|\\.)*)"')
JSON_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Link:
    syntax: Syntax
    start: int
    end: int  # of `written` and `tail`, in the file's text
    written: str  # the path as it is spelled
    target: str  # the path that it means
    tail: str = ""  # a wikilink's heading and label, or an Org link's search and bracket
    shows_target: bool = False  # so a new target needs a label, to look the same
    in_table: bool = False
    in_json: bool = False
    is_root: bool = False  # Typora reads the note's other paths from this folder

    @property
    def key(self) -> str:
        return name_key(self.target.rstrip("/"))


def name_key(path: str) -> str:
    """Shared by a file and every link that could mean it."""
    return folded(base(path)).removesuffix(".md")


def find_links(path: str, text: str) -> list[Link]:
    kind = suffix(path)
    if kind == ".canvas":
        found = list(_canvas_links(text))
    elif kind == ".org":
        found = list(_org_links(blank_org_code(text)))
    elif kind in (".html", ".htm"):
        found = list(_html_links(text))
    else:
        found = _markdown_links(text)
    links: list[Link] = []
    for link in sorted(found, key=lambda link: link.start):
        if not links or link.start >= links[-1].end:
            links.append(link)
    return links


def _markdown_links(text: str) -> list[Link]:
    front = FRONT_MATTER.match(text)
    body_start = front.end() if front else 0
    values = (
        value for found in PROPERTY.finditer(text, 0, body_start) for value in FILE_VALUE.finditer(text, *found.span(1))
    )
    links = [_verbatim("bare", value) for value in values if not REMOTE.match(value[1])]
    links += [
        replace(_verbatim("bare", found), target=found[1].replace("\\", "/"), is_root="root-url" in found[0])
        for found in TYPORA_FOLDER.finditer(text, 0, body_start)
    ]
    # Finding the code is slow, so it stops at the paragraph of the last thing that might be a link.
    if last := max((link.end for link in _inline_links(text, [])), default=0):
        end = gap.end() if (gap := BLANK_LINE.search(text, max(last, body_start))) else len(text)
        links += _inline_links(*blank_markdown_code(text[:end], body_start))
    return [
        replace(link, tail=text[link.end - len(link.tail) : link.end]) if "\0" in link.tail else link for link in links
    ]


def _inline_links(text: str, tables: list[int]) -> Iterator[Link]:
    for found in WIKI.finditer(text):
        shows_target = "|" not in found[2] and text[found.start() - 1 : found.start()] != "!"
        in_table = bisect_right(tables, found.start()) % 2 == 1
        yield Link("wiki", found.start(1), found.end(2), found[1], found[1], found[2], shows_target, in_table)
    for pattern in (INLINE, DEFINITION):
        for found in pattern.finditer(text):
            yield from _url("angle" if found[1] else "url", found)
    yield from _html_links(text)


def _html_links(text: str) -> Iterator[Link]:
    for tag in HTML_TAG.finditer(text):
        for found in ATTRIBUTE.finditer(text, *tag.span()):
            yield from _url("url" if found[3] else "html", found)  # unquoted, it cannot hold a space


def _url(syntax: Syntax, found: re.Match[str]) -> Iterator[Link]:
    start, whole = found.start(found.lastindex or 0), found[found.lastindex or 0]
    written = re.split(r"(?<![&\\])#|\?(?=\w+=)", whole, maxsplit=1)[0]
    written = whole if re.fullmatch(r"[^#]*\w#\.assets[/\\][^#]*", whole) else written  # Typora's, for `C#.md`
    if written and not REMOTE.match(written) and "\0" not in written:
        yield Link(syntax, start, start + len(written), written, url_path(written))


def url_path(written: str) -> str:
    """Undo Markdown, HTML and URL escapes. A backslash that escapes nothing is from Windows."""
    path = re.sub(r"\\([ ()<>\[\]#&*])", r"\1", written)
    path = path.replace("\\_", "_") if "/" in path else path
    return unquote(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), path)).replace("\\", "/")


def _org_links(text: str) -> Iterator[Link]:
    for found in ORG.finditer(text):
        shows_target = found[2].endswith("]") and not IMAGE.search(found[1])  # a labelled image is not shown inline
        target = re.sub(r"\\([\[\]])", r"\1", found[1])
        yield Link("org", found.start(1), found.end(2), found[1], target, found[2], shows_target)
    yield from (_verbatim("bare", found) for found in ORG_INCLUDE.finditer(text))
    yield from (_verbatim("bare", found) for found in ORG_BARE.finditer(text))


def _canvas_links(text: str) -> Iterator[Link]:
    for found in CANVAS_VALUE.finditer(text):
        try:
            value = json.loads(f'"{found[2]}"')
        except ValueError:
            continue
        if found[1] != "text":
            yield Link("canvas", *found.span(2), value, value, in_json=True)
        elif links := _markdown_links(value):
            places = [piece.start() for piece in JSON_CHARACTER.finditer(text, *found.span(2))] + [found.end(2)]
            yield from (replace(link, start=places[link.start], end=places[link.end], in_json=True) for link in links)


def _verbatim(syntax: Syntax, found: re.Match[str]) -> Link:
    group = found.lastindex or 0
    return Link(syntax, *found.span(group), found[group], found[group])
