"""Links in JSON: Obsidian's canvases, Jupyter's notebooks, and any other."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from note_archiver.notes.syntax.link import MAX_PATH, Link, is_local
from note_archiver.notes.syntax.markdown_links import markdown_links, obsidian_addresses

CONTENT = r'(?:[^"\\]++|\\.)*+'
STRING = re.compile(rf'"({CONTENT})"')
CANVAS_VALUE = re.compile(rf'"(file|background|text|url)"\s*+:\s*+"({CONTENT})"')
NOTEBOOK_FIELD = re.compile(
    rf"""
      "cell_type" \s*+ : \s*+ "(?P<type> \w++ )"
    | "source" \s*+ : \s*+ (?P<source> "{CONTENT}" | \[ (?: [\s,]*+ "{CONTENT}" )*+ )
    """,
    re.VERBOSE,
)
FILE_VALUE_END = re.compile(r'\.(?=\d?[a-zA-Z])\w{1,10}+"')
CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)

Span = tuple[int, int]


def canvas_links(text: str) -> Iterator[Link]:
    for found in CANVAS_VALUE.finditer(text):
        if found[1] == "text":
            yield from _links_in_strings(text, [found.span(2)])
        elif found[1] == "url":
            yield from (_shifted(link, found.start(2)) for link in obsidian_addresses(found[2]))
        elif path := _decoded(found[2]):
            yield Link("canvas", *found.span(2), path, path, in_json=True)


def notebook_links(text: str) -> Iterator[Link]:
    cell_type = ""  # Jupyter writes it before the cell's source
    for field in NOTEBOOK_FIELD.finditer(text):
        if field["type"]:
            cell_type = field["type"]
        elif cell_type == "markdown":
            lines = STRING.finditer(text, *field.span("source"))
            yield from _links_in_strings(text, [line.span(1) for line in lines])


def json_values(text: str) -> Iterator[Link]:
    """Each string that is a file's name. Looking for its end first is quick in a large file."""
    for ending in FILE_VALUE_END.finditer(text):
        end = ending.end() - 1
        start = text.rfind('"', max(0, end - MAX_PATH), end) + 1
        if start and is_local(path := _decoded(text[start:end])):
            yield Link("mention", start, end, text[start:end], path.replace("\\", "/"))


def _links_in_strings(text: str, strings: list[Span]) -> Iterator[Link]:
    """The links of the Markdown that these strings make up, at their places in the JSON."""
    links = markdown_links(_decoded("".join(text[start:end] for start, end in strings)))
    if not links:
        return
    places = [character.span() for span in strings for character in CHARACTER.finditer(text, *span)]
    for link in links:
        yield replace(link, start=places[link.start][0], end=places[link.end - 1][1], in_json=True)


def _shifted(link: Link, offset: int) -> Link:
    return replace(link, start=link.start + offset, end=link.end + offset)


def _decoded(content: str) -> str:
    try:
        return str(json.loads(f'"{content}"'))
    except ValueError:
        return ""
