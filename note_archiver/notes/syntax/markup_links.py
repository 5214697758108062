"""Links in kinds of text that are not sorted: reStructuredText, AsciiDoc, LaTeX and Typst."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from note_archiver.notes.syntax.code import blank
from note_archiver.notes.syntax.link import Link, captured, looks_like_file, path_link, url_link
from note_archiver.notes.syntax.mentions import quoted_paths

FLAGS = re.VERBOSE | re.MULTILINE

RST_CODE = re.compile(
    r"""
      `` [^`\n]++ ``
    | ^ (?P<indent> [ ]*+ ) (?: \.\.[ ] (?: code | code-block | sourcecode ) :: .*+ | (?! \.\.[ ] ) .* :: \r? $ )
      (?: \n (?: (?P=indent) [ \t] .*+ | \r? $ ) )*+                  # what is indented below it
    """,
    FLAGS,
)
RST_URL = re.compile(
    r"""
      < ( [^<>`\n]++ ) >`_
    | ^ [ ]*+ (?: \.\.[ ] _[^:\n]++ | :target ) : [ ]++ ( \S++ )
    """,
    FLAGS,
)
RST_PATH = re.compile(
    r"""
      ^ [ ]*+ (?: \.\.[ ] (?: \|[^|\n]++\|[ ] )? (?: image | figure | \w*include ) :: | :file: )
      [ ]++ ( \S++ (?: [ ]\S++ )*+ )
    | : (?: doc | download ) :` (?: [^`<\n]*+ < )? ( [^`<>\n]++ )
    """,
    FLAGS,
)
RST_CONTENTS = re.compile(r"^\.\. toctree::.*+(?:\n(?:[ \t].*+|\r?$))*+", re.MULTILINE)
RST_ENTRY = re.compile(r"^[ \t]++(?:[^<\n]*+<)?([^\s:<>][^\r\n<>]*+)", re.MULTILINE)

ASCIIDOC_CODE = re.compile(r"^(-{4}|\.{4})\r?$(?s:.*?)(?:^\1\r?$|\Z)|`[^`\n]++`", re.MULTILINE)
ASCIIDOC_INCLUDE = re.compile(r"^include::([^\[\n]++)\[", re.MULTILINE)
ASCIIDOC_URL = re.compile(r"\b(?:link|xref):([^\s\[]{1,500}+)\[")
ASCIIDOC_PATH = re.compile(r"\b(?:image|video|audio)::?([^\s\[:][^\[\n:]*+)\[|<<([^\s<>#,]++)[#,>]")

TEX_CODE = re.compile(
    r"""
      \\begin\{ (verbatim | lstlisting | minted) \} (?s: .*? ) (?: \\end\{\1\} | \Z )
    | \\verb ([^\w\s]) .{0,200}? \2
    """,
    FLAGS,
)
TEX_PATH = re.compile(
    r"""
    \\ (?: \w{0,20} (?: input | include ) \w{0,20}+ | subfile | href | url | addbibresource | bibliography ) \*?
    (?: \[ [^\[\]]*+ \] )? \{ (?: run: )? ( [^{}\n]++ ) \}
    """,
    FLAGS,
)

TYPST_CODE = re.compile(r"```(?s:.*?)(?:```|\Z)|`[^`\n]++`")
TYPST_PATH = re.compile(r'\b(?:(?:include|import) |(?:image|read|link|bibliography|csv|json|yaml)\()"([^"\n]++)"')


def rst_links(text: str) -> Iterator[Link]:
    prose = RST_CODE.sub(blank, text)
    for found in RST_URL.finditer(prose):
        yield from url_link("url", *captured(found))
    paths = list(RST_PATH.finditer(prose))
    for contents in RST_CONTENTS.finditer(prose):
        paths += RST_ENTRY.finditer(prose, *contents.span())
    for found in paths:
        yield from _path_links(found, implied=(".md", ".rst"))
    yield from quoted_paths(prose)


def asciidoc_links(text: str) -> Iterator[Link]:
    prose = ASCIIDOC_CODE.sub(blank, text)
    for found in ASCIIDOC_INCLUDE.finditer(text):  # these work inside code too
        yield from _path_links(found)
    for found in ASCIIDOC_URL.finditer(prose):
        yield from url_link("url", *captured(found))
    for found in ASCIIDOC_PATH.finditer(prose):
        yield from _path_links(found)
    yield from quoted_paths(prose)


def tex_links(text: str) -> Iterator[Link]:
    prose = TEX_CODE.sub(blank, text)
    for found in TEX_PATH.finditer(prose):
        yield from _path_links(found, implied=(".tex", ".bib", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg"))
    yield from quoted_paths(prose)


def typst_links(text: str) -> Iterator[Link]:
    prose = TYPST_CODE.sub(blank, text)
    for found in TYPST_PATH.finditer(prose):
        yield from _path_links(found)
    yield from quoted_paths(prose)


def _path_links(found: re.Match[str], implied: Sequence[str] = ()) -> Iterator[Link]:
    """A path that leaves its extension out may mean a file with any of the `implied` ones."""
    for link in path_link("bare", *captured(found)):
        if looks_like_file(link.target):
            yield link
        else:
            yield from (replace(link, syntax="mention", target=link.target + ending) for ending in implied)
