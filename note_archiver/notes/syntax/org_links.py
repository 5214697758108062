"""Links in Org."""

import re
from collections.abc import Iterator

from note_archiver.notes.syntax.code import Org
from note_archiver.notes.syntax.html_links import attribute_links
from note_archiver.notes.syntax.link import Link, captured, path_link
from note_archiver.notes.syntax.mentions import quoted_paths

CHARACTER = r"(?: \\[\[\]] | (?! \\[\[\]] ) [^\[\]\n] )"
BRACKET_LINK = re.compile(
    rf"""
    \[\[ (?: file (?: \+sys | \+emacs )? : | (?= \.{{0,2}}/ | ~/ ) )
    (?P<path> (?: (?!::) {CHARACTER} )++ )
    (?P<tail> (?: :: {CHARACTER}*+ )? \] (?: (?=\]) | \[ ) )       # a search, then the end or a label's start
    """,
    re.VERBOSE,
)
INCLUDE = re.compile(
    r"""^ \ufeff? [ \t]*+ \#\+ (?: include | setupfile | bibliography ) : [ \t]*+ (?: "([^"\n:]++) | ([^\s":]++) )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
PLAIN_LINK = re.compile(r"(?<![\w\[])file:((?:[^\s\[\]()<>:]|:(?!:))*[\w/])")
IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|bmp|avif)$", re.IGNORECASE)


def org_links(text: str) -> Iterator[Link]:
    prose = Org(text).blanked
    for found in BRACKET_LINK.finditer(prose):
        path, tail = found.groups()
        shows_target = tail.endswith("]") and not IMAGE.search(path)  # a labelled image is not shown inline
        target = re.sub(r"\\([\[\]])", r"\1", path)
        yield Link("org", found.start("path"), found.end("tail"), path, target, tail, shows_target)
    for pattern in (INCLUDE, PLAIN_LINK):
        for found in pattern.finditer(prose):
            yield from path_link("bare", *captured(found))
    yield from attribute_links(prose)
    yield from quoted_paths(prose)
