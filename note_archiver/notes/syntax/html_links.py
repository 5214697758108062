"""Links in HTML, XML and CSS, in a file of their own or inside a note."""

import re
from collections.abc import Iterator

from note_archiver.notes.syntax.link import Link, Syntax, captured, looks_like_file, url_link

TAG = re.compile(r"""<[a-zA-Z][\w:.-]*+\s(?:[^<>=]++|="[^"]*+"|='[^']*+'|=){0,100}+>""")
ATTRIBUTE = re.compile(
    r"""
    (?<=\s) (?P<name> [\w:@.-]++ ) \s*+ = \s*+ \{?           # JSX puts a brace before the quote
    (?: "([^"]*+)" | '([^']*+)' | (?P<unquoted> [^\s"'>]++ ) )
    """,
    re.VERBOSE,
)
URL_ATTRIBUTES = {"src", "href", "poster", "data", "xlink:href"}
# These are shown to a reader, even if they repeat a file's name.
LABEL_ATTRIBUTES = {"alt", "title", "download", "name", "id", "class", "label", "aria-label", "caption", "text"}
SRCSET_ITEM = re.compile(r"([^\s,]++)[^,]*+")  # a URL, then its size
STYLE_URL = re.compile(r"""url\(\s*+(?:"([^"\n()]++)"|'([^'\n()]++)'|([^\s"'()]++))\s*+\)""")


def attribute_links(text: str) -> Iterator[Link]:
    for tag in TAG.finditer(text):
        for attribute in ATTRIBUTE.finditer(text, *tag.span()):
            name = attribute["name"].lower()
            start, value = captured(attribute)
            syntax: Syntax = "url" if attribute["unquoted"] else "html"  # only quotes can hold a space
            if name.endswith("srcset"):
                for item in SRCSET_ITEM.finditer(text, start, start + len(value)):
                    yield from url_link("url", *captured(item))
            elif name in URL_ATTRIBUTES:
                yield from url_link(syntax, start, value)
            elif name not in LABEL_ATTRIBUTES:
                yield from (link for link in url_link(syntax, start, value) if looks_like_file(link.target))


def style_links(text: str) -> Iterator[Link]:
    for found in STYLE_URL.finditer(text):
        yield from url_link("url", *captured(found))
