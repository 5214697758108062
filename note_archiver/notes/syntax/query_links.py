"""Paths in the queries of Obsidian's Dataview and Bases: the only code that is searched for links."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from note_archiver.notes.syntax.code import BLANK, Markdown
from note_archiver.notes.syntax.link import Link, Syntax, captured, is_local
from note_archiver.notes.syntax.mentions import line_before, quoted_paths

# The quotes may be escaped, or in YAML doubled, since a query is often inside another string.
STRING = r"""(?: \\?" ( [^"\\\n]++ ) \\?" | ''? ( [^'"\\\n]++ ) ' | ` ( [^`"\\\n$]++ ) ` )"""
PATH_FIELD = r"\b file \. (?: folder | path )"
QUOTED_SOURCE = re.compile(r"""\\?" ( [^"\\\n]++ ) \\?" """, re.VERBOSE)
FROM_CLAUSE = re.compile(
    r"""
    \b FROM \s
    (?: [\s>()!&|-]++ | \b (?: and | or | outgoing | csv ) \b
      | \#[^\s()"]++ | \[\[ [^\[\]\n]*+ \]\] | \\?" [^"\\\n]*+ \\?"
    )++
    """,
    re.VERBOSE | re.IGNORECASE,
)
SCRIPT_STRING = re.compile(
    r"""
    (?P<pages> \. (?: pages | pagePaths ) \( \s*+ )?
    (?<!\\) (?: ' ( (?: [^'\\\n] | \\. )*+ ) ' | " ( (?: [^"\\\n] | \\. )*+ ) " | (?<!`) ` ( [^`]++ ) ` )
    """,
    re.VERBOSE,
)
FILTER = re.compile(
    rf"""
    (?: \b inFolder \(
      | \b startswith \( \s*+ {PATH_FIELD} \s*+ ,
      | {PATH_FIELD} \s*+ (?: [!=] =*+ | \.startsWith \( )
      # A lone name here may be a part of any path.
      | {PATH_FIELD} \s*+ (?: , | \. (?: contains | includes ) \( ) (?= \s*+ \\? ["'`] [^"`/\n]{{1,300}}+ / )
    ) \s*+ {STRING}
    """,
    re.VERBOSE,
)
BY_NAME = re.compile(
    rf"""
    \b (?: link | file | image | hasLink | linksTo | page | fileLink | sectionLink | blockLink | io\.load | io\.csv )
    \( \s*+ {STRING}
    """,
    re.VERBOSE,
)
WIKILINK = re.compile(r"""\[\[ ( [^\[\]\n|\#^"]++ ) (?: [|\#^] [^\[\]\n]*+ )? \]\]""", re.VERBOSE)
# Any other string that may be a path. Only the opening quote is consumed, since a closing one may pass for it.
PATH_STRING = re.compile(r"""["'`](?=([^"'`\\\n${]{1,300}+)(?:["'`\\]|(?<=/)\$\{))""")
ASSIGNMENT = re.compile(r"\b(?:const|let|var) [\w ]++= *+[\"'`]{0,2}\Z")
INLINE_QUERY = re.compile(r"(?<!`)`(\$?=[^`\n]++)`")
SIGNS = ("dataview", "```base", "~~~base", "`=", "`$=")


def query_links(note: Markdown) -> Iterator[Link]:
    if not any(sign in note.text for sign in SIGNS):
        return
    for block in note.blocks:
        text = note.text[block.start : block.end]
        if block.kind == "fence" and block.info.strip() in LANGUAGES:
            yield from _shifted(LANGUAGES[block.info.strip()](text), block.start)
        elif block.kind in ("paragraph", "table"):
            for found in INLINE_QUERY.finditer(text):
                start = block.start + found.start(1)
                is_code = note.blanked[start] == BLANK
                is_an_example = note.blanked[max(0, start - 2) : start] == BLANK * 2  # inside a longer span
                if is_code and not is_an_example:
                    finder = _script_links if found[1].startswith("$") else _dataview_links
                    yield from _shifted(finder(found[1]), start)


def base_links(text: str) -> Iterator[Link]:
    for link in (*_expression_links(text), *_wikilinks(text, 0, len(text))):
        yield replace(link, forbidden=f"{link.forbidden}#:")  # which YAML would read
    yield from quoted_paths(text)


def _dataview_links(code: str) -> Iterator[Link]:
    yield from _expression_links(code)
    yield from _wikilinks(code, 0, len(code))


def _script_links(code: str) -> Iterator[Link]:
    links = list(_expression_links(code))
    for string in SCRIPT_STRING.finditer(code):
        span = string.span(string.lastindex or 0)
        links += _wikilinks(code, *span)  # outside a string, it is a list in a list
        if string["pages"]:
            links += _sources(code, *span)
    yield from links
    known = {link.start for link in links}
    for found in PATH_STRING.finditer(code):
        if found.start(1) not in known:
            yield from _mentions(code, *captured(found))


def _mentions(code: str, start: int, written: str) -> Iterator[Link]:
    path = written.strip("/")
    if not is_local(path):
        return
    endings = []
    if "/" in path:
        endings = ["", ".md", ".js"]  # Dataview adds these itself
    elif written.endswith("/") or ASSIGNMENT.search(line_before(code, start)):
        endings = [""]
    for ending in endings:
        yield Link("mention", start, start + len(written), written, f"/{path}{ending}")


def _sources(code: str, start: int, end: int) -> Iterator[Link]:
    for found in QUOTED_SOURCE.finditer(code, start, end):
        yield from _link("source", found)


def _expression_links(code: str) -> Iterator[Link]:
    for clause in FROM_CLAUSE.finditer(code):
        yield from _sources(code, *clause.span())
    for found in FILTER.finditer(code):
        yield from _link("filter", found)
    for found in BY_NAME.finditer(code):
        if not captured(found)[1].startswith("[["):
            yield from _link("wiki", found)


def _wikilinks(code: str, start: int, end: int) -> Iterator[Link]:
    for found in WIKILINK.finditer(code, start, end):
        yield from _link("wiki", found)


def _link(syntax: Syntax, found: re.Match[str]) -> Iterator[Link]:
    start, path = captured(found)
    if syntax == "wiki":
        path = re.split("[#|]", path)[0].rstrip()
    if not is_local(path) or not path.strip("/") or "${" in path:
        return
    forbidden = '"`\\'
    if "'" in line_before(found.string, start):
        forbidden += "'"
    yield Link(syntax, start, start + len(path), path, path, forbidden=forbidden)


def _shifted(links: Iterable[Link], offset: int) -> Iterator[Link]:
    for link in links:
        yield replace(link, start=link.start + offset, end=link.end + offset)


LANGUAGES: dict[str, Callable[[str], Iterator[Link]]] = {
    "dataview": _dataview_links,
    "dataviewjs": _script_links,
    "base": base_links,
}
